"""Whether an answer fails only because it was written down with few digits."""

from decimal import Decimal

import numpy as np
import scipy.sparse as sp

from svmqp.grading.svm.answer import Answer
from svmqp.grading.svm.multipliers import assess
from svmqp.svm.candidate import Candidate
from svmqp.svm.degeneracy import MAX_EXPLAINED_POINTS, OptimalAlphas, has_boundary, on_margin

Box = tuple[np.ndarray, np.ndarray]

# Numbers with more significant digits than this were not rounded by hand.
_MOST_DIGITS = 12


def has_few_digits(answer: Answer) -> bool:
    """Whether any part of the answer looks rounded."""
    given = (np.atleast_1d(values) for values in vars(answer).values() if values is not None)
    return any(_digits(values)[0] <= _MOST_DIGITS for values in given)


def is_rounded(answer: Answer, optimum: Candidate, tol: float) -> bool:
    """Whether some numbers that round to the answer pass. They are sought next to `optimum`."""
    given = {name: np.atleast_1d(v) for name, v in vars(answer).items() if v is not None}
    digits = {name: _digits(values) for name, values in given.items()}
    if not given.get("alpha", np.ones(1)).any():
        return False
    if not given.get("w", np.ones(1)).any() and has_boundary(optimum):
        return False
    # A b of 1 beside a w of 0.67 is 1.00, so a short number is not taken to be a vague one.
    least = int(np.clip(max(decimals for _, decimals in digits.values()), 1, 2))
    boxes = {
        name: _box(given[name], max(significant, 2), max(decimals, least))
        for name, (significant, decimals) in digits.items()
    }
    b = optimum.b if answer.b is None else float(np.clip(answer.b, *optimum.b_interval))
    y = optimum.svm.y
    if "b" in boxes and "xi" in boxes:  # within its interval, b must suit the slacks too
        b = _offset_for_slacks(optimum, boxes["b"], boxes["xi"])
    nearest = {
        "w": optimum.w,
        "b": b,
        "xi": np.maximum(0, 1 - optimum.yf - y * (b - optimum.b)) * optimum.at_bound,
        "alpha": _alpha_within(optimum, boxes["alpha"]) if "alpha" in boxes else optimum.alpha,
    }
    inside = {name: np.clip(nearest[name], *box) for name, box in boxes.items()}
    unrounded = Answer(
        w=inside.get("w"),
        b=inside["b"].item() if "b" in inside else None,
        alpha=inside.get("alpha", nearest["alpha"]),
        xi=inside.get("xi"),
    )
    return assess(optimum.svm, unrounded, tol).passed


def passing_tolerance(worst: float) -> str:
    """`worst` rounded up to two digits, so that the printed tolerance does pass.

    >>> passing_tolerance(3.3301e-4)
    '3.4e-04'
    """
    step = Decimal(1).scaleb(Decimal(worst).adjusted() - 1)
    return f"{float(Decimal(worst).quantize(step, 'ROUND_CEILING')):.1e}"


def _digits(values: np.ndarray) -> tuple[int, int]:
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


def _offset_for_slacks(optimum: Candidate, b: Box, xi: Box) -> float:
    low, high = optimum.b_interval
    if low == high:
        return low
    y, inside = optimum.svm.y, optimum.at_bound
    t = optimum.b + y * (1 - optimum.yf)  # ξ = y(t − b) for the points at C
    ends = np.sort([(t - y * end)[inside] for end in xi], axis=0)
    return float(max(low, *b[0], *ends[0]) + min(high, *b[1], *ends[1])) / 2


def _alpha_within(optimum: Candidate, box: Box) -> np.ndarray:
    """An optimal α in the box if the polytope of optimal α meets it, or else the present one."""
    from scipy.optimize import linprog  # slow to import

    if on_margin(optimum).sum() > MAX_EXPLAINED_POINTS:
        return optimum.alpha
    polytope, alpha = OptimalAlphas(optimum), optimum.alpha.copy()
    points, moves = polytope.points, polytope.moves
    if moves.shape[1] == 0:
        return alpha
    low, high = (np.clip(end, 0, optimum.svm.C)[points] - alpha[points] for end in box)
    unit = (high - low).max() or 1.0
    limits = np.concatenate([high, -low]) / unit
    result = linprog(
        np.zeros(moves.shape[1]), sp.vstack([moves, -moves]), limits, bounds=(None, None)
    )
    if result.x is not None:
        alpha[points] += unit * (moves @ result.x)
    return alpha
