"""Numbers that were written down with few digits, and what they may stand for."""

from decimal import Decimal
from fractions import Fraction

import numpy as np

from svmqp.grading.quantities import Values
from svmqp.tolerances import NEGLIGIBLE, REORDERED_SUM, STEP_ROUNDING

Box = tuple[np.ndarray, np.ndarray]

# A repair that leaves a residual below NEARLY must also make it this many times smaller.
GAIN = 50

# Numbers with more significant digits than this were not rounded by hand.
_MOST_DIGITS = 12


def rounding_interval(values: np.ndarray, is_decimal: np.ndarray, decimals: int) -> Box:
    """The middle and the half-width of the numbers that each entry may stand for.

    A fraction stands only for itself. A decimal or a whole number may have been rounded or cut to
    `decimals` places. But each entry that is not 0 needs a significant digit, and from three places
    on the largest needs two. So 0.0004 does not stand for 0.0002, and nor do zeros alone.
    """
    with np.errstate(divide="ignore"):
        leading = 10.0 ** np.floor(np.log10(abs(values)) + STEP_ROUNDING)
    unit = np.minimum(10.0**-decimals, leading.max(initial=0) / (10 if decimals > 2 else 1))
    unit = np.where(values != 0, np.minimum(unit, leading), unit)
    unit = unit * (is_decimal | (values == values.round()))
    steps = np.divide(values, unit, out=np.zeros(len(values)), where=unit > 0)
    # Cutting off digits moves a number towards 0 by up to a whole unit of the last place.
    cut = np.sign(values) * (abs(steps - steps.round()) <= REORDERED_SUM * abs(steps)) * 0.249995
    return values + cut * unit, (0.5 + abs(cut)) * unit * (1 + NEGLIGIBLE)


def is_long(values: np.ndarray) -> bool:
    """Whether the numbers have more digits than anybody writes by hand."""
    return digits(values)[0] > _MOST_DIGITS


def is_far(distance: float, tol: float) -> bool:
    """An error of ε in the objective can move its minimiser by √ε. Ten times that is too far."""
    return not distance <= 10 * tol**0.5


def typed_number(value: Fraction | float) -> str:
    """A number as a student would type it.

    >>> typed_number(0.5), typed_number(-(2**0.5)), typed_number(np.pi)
    ('1/2', '-sqrt(2)', '3.141592654')
    """
    if not isinstance(value, float):
        return str(value)
    value = float(value)
    for power, form in ((1, "{}"), (2, "sqrt({})")):
        near = Fraction(abs(value) ** power).limit_denominator(10**4)
        if abs(float(near) - abs(value) ** power) <= STEP_ROUNDING * (
            1 if power == 1 else min(float(near), 1.0)
        ):
            return ("-" if value < 0 and near else "") + form.format(near)
    return np.format_float_positional(
        value, 9 if abs(value) >= 1 else 10, fractional=abs(value) >= 1
    )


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
    hint = "Your answer is the optimum with too few digits. Give more digits, or fractions."
    if not worst < 0.1:  # such a tolerance would pass wrong answers too
        return hint
    return f"{hint} With tol={passing_tolerance(worst)}, it passes as it is."


def passing_tolerance(worst: float) -> str:
    """`worst` rounded up to two digits, so that the printed tolerance does pass.

    >>> passing_tolerance(3.3301e-4)
    '0.00034'
    """
    step = Decimal(1).scaleb(Decimal(worst).adjusted() - 1)
    return f"{float(Decimal(worst).quantize(step, 'ROUND_CEILING')):.2g}"


def digits(values: np.ndarray) -> tuple[int, int]:
    """The most significant digits, and the most decimal places, that any of the values has."""
    distinct = np.unique(abs(values[(values != 0) & np.isfinite(values)]))[:1000]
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
