"""Whether an answer fails only because it was written down with few digits."""

from collections.abc import Callable
from decimal import Decimal

import numpy as np

from svmqp.grading import typed
from svmqp.grading.optima import Optima, Values

Box = tuple[np.ndarray, np.ndarray]

# A mistake often comes with rounded numbers. So a repair also counts if it leaves a residual
# below NEARLY, and that is at least GAIN times less than before.
NEARLY, GAIN = 5e-3, 50

# Numbers with more significant digits than this were not rounded by hand.
_MOST_DIGITS = 12


def is_rounded(given: Values, optima: Optima, passes: Callable[[Values], bool]) -> bool:
    """Whether some numbers that round to the answer pass."""
    if all(digits(values)[0] > _MOST_DIGITS for values in given.values()):
        return False
    limits = boxes(given)
    nearest = optima.nearest(
        {name: (low + high) / 2 for name, (low, high) in limits.items()},
        {
            name: np.maximum((high - low) / 2, 1e-9 * optima.parts[name].scale)
            for name, (low, high) in limits.items()
        },
    )
    for name, values in given.items():  # zeros are no answer, however small the right one is
        if len(values) > 1 and not values.any() and optima.distance({name: values}) > 0.1:
            return False
    return passes({name: np.clip(nearest[name], *box) for name, box in limits.items()})


def is_decimal(value: object) -> np.ndarray:
    """A mask of the entries that were written as decimals, and so may have been rounded."""
    floats = np.frompyfunc(lambda entry: isinstance(entry, float), 1, 1)(typed.exact(value))
    return np.asarray(floats, dtype=bool) | ("." in str(value))


def boxes(given: Values) -> dict[str, Box]:
    """For each part, the least and the greatest numbers that round to it."""
    counts = {name: digits(values) for name, values in given.items()}
    # A b of 1 beside a w of 0.67 is 1.00, so a short number is not taken to be a vague one.
    least = int(np.clip(max(decimals for _, decimals in counts.values()), 1, 2))
    return {
        name: _box(given[name], max(significant, 2), max(decimals, least))
        for name, (significant, decimals) in counts.items()
    }


def rounded_hint(worst: float) -> str:
    """The hint, with the tolerance at which the answer would pass."""
    hint = "Your answer is the optimum rounded to a few digits, and fails only for that: "
    if not worst < 0.1:  # such a tolerance would pass wrong answers too
        return hint + "give more digits."
    return hint + f"it passes at tol={passing_tolerance(worst)}, or with more digits."


def passing_tolerance(worst: float) -> str:
    """`worst` rounded up to two digits, so that the printed tolerance does pass.

    >>> passing_tolerance(3.3301e-4)
    '3.4e-04'
    """
    step = Decimal(1).scaleb(Decimal(worst).adjusted() - 1)
    return f"{float(Decimal(worst).quantize(step, 'ROUND_CEILING')):.1e}"


def digits(values: np.ndarray) -> tuple[int, int]:
    """The most significant digits, and the most decimal places, that any of the values has."""
    distinct = np.unique(abs(values[values != 0]))
    single = distinct.max(initial=0) < 1e38 and np.all(distinct.astype(np.float32) == distinct)
    # Fifteen digits hide the noise of np.round, and float32 holds six or seven.
    written = [Decimal(f"{value:.15g}").normalize() for value in distinct]
    if single and any(len(value.as_tuple().digits) > _MOST_DIGITS for value in written):
        written = [Decimal(f"{value:.6g}").normalize() for value in distinct]
    significant = max((len(value.as_tuple().digits) for value in written), default=0)
    return significant, max((-int(value.as_tuple().exponent) for value in written), default=0)


def _box(values: np.ndarray, significant: int, decimals: int) -> Box:
    """The numbers that round to these, whether to significant digits or to decimal places."""
    with np.errstate(divide="ignore"):
        unit = 10.0 ** np.maximum(np.floor(np.log10(abs(values))) + 1 - significant, -decimals)
    outwards = 1.0 if significant >= 3 else 0.5  # 0.666 for 2/3 was cut off
    low, high = np.where(values < 0, outwards, 0.5), np.where(values > 0, outwards, 0.5)
    return values - low * unit, values + high * unit
