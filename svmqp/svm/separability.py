"""The proof that no hard margin exists: a point that lies in the convex hulls of both classes.

See Bennett and Bredensteiner (2000), "Duality and geometry in SVM classifiers".
"""

from dataclasses import dataclass

import numpy as np

from svmqp.arrays import ReadOnly, frozen
from svmqp.display.text import vector
from svmqp.errors import NotSeparableError
from svmqp.kernels import RBF, Linear, Polynomial
from svmqp.kernels.mercer import MAX_GRAM_POINTS, gram_matrix
from svmqp.kernels.spaces import FeatureSpace, space_for
from svmqp.linalg import EPS
from svmqp.svm.problem import SVM, named_points, space_of
from svmqp.tolerances import ROUNDING


@dataclass(frozen=True, eq=False)
class SharedPoint(ReadOnly):
    """`weights` λ ≥ 0 sum to 1 in each class, and Σλᵢyᵢφ(xᵢ) = 0 to within rounding.

    So each class mixes to the same `point`, which is None without explicit features. λ is also a
    Farkas vector of the primal, and a ray on which the dual is unbounded.
    """

    weights: np.ndarray
    point: np.ndarray | None


def require_separable(svm: SVM) -> None:
    """Raise NotSeparableError if a shared point is found. Finding none proves nothing."""
    if (shared := find_shared_point(svm)) is None:
        return
    mixes = []
    for sign, label in zip((-1, 1), svm.classes.tolist(), strict=True):
        rows = np.flatnonzero(shared.weights * (svm.y == sign))
        mixes.append(
            f"{named_points(svm, rows)} of class {label!r} by {vector(shared.weights[rows])}"
        )
    where, other = "one point of the feature space", "another"
    if isinstance(svm.kernel, Linear) and shared.point is not None:
        where, other = f"the point {vector(shared.point)}", "a"
    raise NotSeparableError(
        f"The classes are not separable, so no hard margin exists: {where} lies in both convex "
        f"hulls, to within rounding. To reach it, weight {mixes[0]}, or {mixes[1]}. "
        f"Use a soft margin, or {other} kernel.",
        shared,
    )


def find_shared_point(svm: SVM) -> SharedPoint | None:
    """A checked point in both hulls, or None."""
    weights = _duplicate_with_both_labels(svm)
    # Under an RBF kernel distinct points are always separable, even if float64 cannot show it.
    if weights is None and not isinstance(svm.kernel, RBF):
        coordinates = _coordinates(svm)
        weights = None if coordinates is None else _mix_to_same_point(coordinates, svm.y)
    if weights is None:
        return None
    space = space_of(svm)
    point = frozen((weights * (svm.y > 0)) @ space.Phi) if isinstance(space, FeatureSpace) else None
    return SharedPoint(frozen(weights), point)


def _duplicate_with_both_labels(svm: SVM) -> np.ndarray | None:
    rows = svm.X if svm.X.ndim == 1 else [row.tobytes() for row in svm.X + 0.0]
    negatives = {rows[i]: i for i in np.flatnonzero(svm.y < 0)}
    for i in np.flatnonzero(svm.y > 0):
        if rows[i] in negatives:
            return np.isin(np.arange(len(rows)), [i, negatives[rows[i]]]) * 1.0
    return None


def _coordinates(svm: SVM) -> np.ndarray | None:
    """Rows whose hulls meet if and only if those of the features do: Φ, or else K."""
    kernel, X = svm.kernel, svm.X
    if isinstance(kernel, Polynomial) and kernel.coef0 > 0:
        # The polynomials of a degree are the same in any units, and these lose the fewest digits.
        spread = np.ptp(X, axis=0)
        X = 2 * (X - X.mean(axis=0)) / np.where(spread > 0, spread, 1)
        kernel = Polynomial(degree=kernel.degree)
    space = space_for(kernel, X)
    if isinstance(space, FeatureSpace):
        return space.Phi
    return gram_matrix(kernel, X) if len(X) <= MAX_GRAM_POINTS else None


def _mix_to_same_point(Phi: np.ndarray, y: np.ndarray) -> np.ndarray | None:
    from scipy.optimize import nnls  # slow to import

    centred = FeatureSpace(Phi).centred
    size = abs(centred).max(axis=0)
    columns = centred[:, size > 0] / size[size > 0]
    system = np.vstack([(y[:, None] * columns).T, y > 0, y < 0])
    right = np.append(np.zeros(columns.shape[1]), [1.0, 1.0])
    try:
        weights = nnls(system, right, maxiter=30 * len(y))[0]
    except RuntimeError:  # the iteration limit
        return None
    used = np.flatnonzero(weights > ROUNDING)
    refined = (
        weights[used] + np.linalg.lstsq(system[:, used], right - system[:, used] @ weights[used])[0]
    )
    weights = np.zeros(len(y))
    weights[used] = refined.clip(min=0)
    if not (weights[y > 0].any() and weights[y < 0].any()):
        return None
    for members in (y > 0, y < 0):
        weights[members] /= weights[members].sum()
    # Two hulls count as meeting if they are apart by no more than the rounding of these points.
    rounding = EPS * (weights @ abs(Phi) + 4 * abs(centred[used]).max(axis=0))
    return weights if np.all(abs((weights * y) @ centred) <= rounding) else None
