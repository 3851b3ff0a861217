"""What is not unique about an optimum, computed and put into words.

The objective is strictly convex in w, so w is unique. The other parts need not be. If no support
vector has α < C, nothing fixes b, and an interval of b may be optimal. If the points on the margin
are affinely dependent, several α give the same w, and they form a polytope.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from svmqp.display.text import number
from svmqp.qp.optima import Optima, Varying, varying
from svmqp.svm.candidate import Candidate
from svmqp.svm.faces import face_of
from svmqp.svm.problem import named_points, space_of
from svmqp.tolerances import LP_TOL, TIE

# With more points on the margin than this, the notes do not look into the uniqueness of α.
MAX_EXPLAINED_POINTS = 3000


def on_margin(optimum: Candidate) -> np.ndarray:
    """A mask of the points with yf = 1, as accurately as the free support vectors have it."""
    distance, f = abs(optimum.yf - 1), optimum.yf * optimum.svm.y
    accuracy = 10 * distance[optimum.free].max(initial=0) + TIE * min(np.ptp(f), 1.0)
    return distance <= accuracy + 16 * optimum.rounding


def has_boundary(optimum: Candidate) -> bool:
    """Whether w ≠ 0, beyond rounding."""
    f = optimum.yf * optimum.svm.y
    return bool(optimum.squared_norm > 0 and np.ptp(f) > 4 * optimum.rounding.max())


def explain(optimum: Candidate) -> Iterator[str]:
    """A sentence for each way in which the optimum is degenerate."""
    low, high = optimum.b_interval
    if low < high:
        digits = next(n for n in range(6, 18) if number(low, n) != number(high, n))
        ends = f"[{number(low, digits)}, {number(high, digits)}]"
        yield (
            f"b is not unique: every b in the interval {ends} is optimal, "
            "because no support vector has 0 < α < C."
        )
    if not has_boundary(optimum):
        yield "w = 0, so there is no boundary: f is the constant b, and the margin is undefined."
    margin = on_margin(optimum)
    if len(idle := np.flatnonzero(margin & ~optimum.support)):
        yield (
            f"On the margin with α = 0: {named_points(optimum.svm, idle)}. "
            "Lying on the margin does not make a point a support vector."
        )
    if margin.sum() <= MAX_EXPLAINED_POINTS and not alpha_is_unique(optimum):
        yield (
            "α is not unique: other multipliers for "
            f"{named_points(optimum.svm, np.flatnonzero(margin))} on the margin give the same w."
        )


def optimal_alphas(optimum: Candidate, most: float = np.inf) -> Optima:
    """The polytope of all optimal α. They agree off the margin, and keep w and Σαy = 0 on it.

    With `most` points or more on the margin, it is only this α.
    """
    svm, points, m = optimum.svm, np.flatnonzero(on_margin(optimum)), len(optimum.alpha)
    alpha = np.where(optimum.at_bound, svm.C, optimum.alpha * optimum.support)
    unit = np.minimum(svm.C, alpha.max())
    face = face_of(space_of(svm), points) if 0 < len(points) <= most else None
    if face is None or len(face.dependent) == 0:  # the usual case: α cannot move
        return replace(Optima.one_point(alpha), unit=unit)
    points = np.concatenate([[face.anchor], face.basis, face.dependent])
    mix = face.null_directions()
    mix = sp.csr_array(np.where(abs(mix) > LP_TOL, mix, 0))
    # Each column is a change of α on `points` that leaves w and Σαy as they are.
    shares = sp.diags_array(svm.y[points]) @ sp.vstack([mix, sp.eye_array(mix.shape[1])])
    shares, capped = sp.csr_array(shares), np.isfinite(svm.C[points])
    unit[points] = size = alpha[points].max() or unit[points].max()
    return Optima(
        alpha,
        unit,
        sp.csr_array(size * sp.eye_array(m, format="csr")[points].T @ shares),
        sp.csr_array((0, shares.shape[1])),
        sp.vstack([-shares, shares[capped]], format="csr"),
        np.concatenate([alpha[points], (svm.C - alpha)[points][capped]]) / size,
    )


def alpha_is_unique(optimum: Candidate) -> bool:
    """Whether no other α is optimal."""
    alphas, free = optimal_alphas(optimum), np.flatnonzero(optimum.free)
    if alphas.size and len(free) and len(face_of(space_of(optimum.svm), free).dependent):
        return False  # the free α can move among themselves
    return alphas.is_fixed(varying(alphas.z, alphas.unit, alphas.moves))


def support_range(optimum: Candidate) -> tuple[np.ndarray, np.ndarray]:
    """The points with α > 0 in every optimum, and those with α > 0 in some."""
    alphas = optimal_alphas(optimum)
    # A positive α is judged against its own size, however small that is.
    own = Varying(alphas.z, np.where(alphas.z > 0, alphas.z, alphas.unit), alphas.moves)
    always, sometimes = alphas.zeros(own)
    return np.flatnonzero(~sometimes), np.flatnonzero(~always)
