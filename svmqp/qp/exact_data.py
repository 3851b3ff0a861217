"""The numbers of a QP that are meant exactly, and residuals that are computed from them unrounded.

Somebody who types x ≤ 10¹⁵ and x ≥ 10¹⁵ + 1 means both numbers, although they differ by no more
than rounding. A float with all its 16 digits was computed, and its last digits mean nothing.
"""

from fractions import Fraction

import numpy as np

from svmqp.arrays import as_fraction, as_fractions
from svmqp.qp.problem import QP, exact_matrices, float_matrices, given_matrices
from svmqp.qp.units import Scales, has_few_bits
from svmqp.tolerances import TINY_CONSTANT, TYPED_DIGITS

# Fractions take a few microseconds for each entry.
MAX_EXACT_ENTRIES = 300_000


def is_typed(entry: Fraction | float) -> bool:
    """Whether the number is anything but a float with more digits than anybody types."""
    rounded = float(entry)
    if float(f"{rounded:.{TYPED_DIGITS}g}") == rounded or (abs(rounded) < 2**53 and entry % 1 == 0):
        return True
    return as_fraction(rounded) != as_fraction(entry)


def is_all_typed(qp: QP) -> bool:
    """Whether every number of a small QP is meant exactly."""
    return all(map(is_typed, {entry for part in exact_matrices(qp) for entry in np.ravel(part)}))


def needs_fractions(qp: QP, z: np.ndarray, scale: Scales) -> bool:
    """Whether the data hold a difference so fine that the rounding of a row could hide it."""
    if len(scale.entries.size) > MAX_EXACT_ENTRIES:
        return False
    is_far_out = TINY_CONSTANT * abs(z[: len(qp.c)]).max() > 1
    # Beside the largest constant in play, the number 1 or another constant may be lost.
    constant = scale.constant
    is_lost = constant < TINY_CONSTANT * (largest := constant.max(initial=0, where=scale.in_play))
    is_wide = TINY_CONSTANT * largest > 1 or not has_few_bits(constant[is_lost]).all()
    return bool(is_far_out or is_wide or _has_long_fraction(qp))


def exact_residuals(qp: QP, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mz − r of `kkt_system`, rounded only at the end, and a mask of the typed rows."""
    floats, n = float_matrices(qp), len(qp.c)
    M = exact_matrices(qp) if _fractions_given(qp) else floats
    point = np.array([*map(Fraction, z)], dtype=object)
    residual = as_fractions(np.concatenate([M.c, -M.h, -M.k]))
    typed = _typed(residual)
    for name, first in (("P", 0), ("G", n), ("A", n + len(M.h))):
        row, column = getattr(floats, name).nonzero()
        if not len(row):
            continue
        entries = as_fractions(getattr(M, name)[row, column])
        row, computed = row + first, ~_typed(entries)
        np.add.at(residual, row, entries * point[column])
        typed[row[computed]] = False
        if name != "P":  # the transpose, in the gradient
            np.add.at(residual, column, entries * point[row])
            typed[column[computed]] = False
    return residual.astype(float), typed


def _typed(entries: np.ndarray) -> np.ndarray:
    verdicts = {entry: is_typed(entry) for entry in set(entries)}
    return np.array([verdicts[entry] for entry in entries], dtype=bool)


def _fractions_given(qp: QP) -> list[np.ndarray]:
    return [part for part in given_matrices(qp) if getattr(part, "dtype", None) == object]  # noqa: E721


def _has_long_fraction(qp: QP) -> bool:
    entries = (entry for part in _fractions_given(qp) for entry in part[part != 0])
    fractions = (as_fraction(entry) for entry in entries if entry != np.inf)
    return any(max(abs(f.numerator), f.denominator) > 1 / TINY_CONSTANT for f in fractions)
