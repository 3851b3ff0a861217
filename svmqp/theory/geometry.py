"""The geometry of a margin: distances from a plane, ρ(φ), and the nearest points of two hulls."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmqp.arrays import ArrayLike, ReadOnly, as_finite, as_number, frozen
from svmqp.errors import InputError
from svmqp.kernels import Linear
from svmqp.kernels.spaces import FeatureSpace
from svmqp.labelled import by_labels
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, require_svm, space_of


@dataclass(frozen=True, kw_only=True, eq=False)
class DirectionalMargin(ReadOnly):
    """The best plane φ·x + b = 0 with the unit normal `phi`, and its margin `rho`.

    ρ is negative where the classes overlap along φ.
    """

    phi: np.ndarray
    rho: float
    b: float


@dataclass(frozen=True, kw_only=True, eq=False)
class NearestPoints(ReadOnly):
    """The point of each convex hull that is nearest to the other, and the `distance` between them.

    `weights` sum to 1 in each class and mix it into its point. The points are in the feature
    space, and are None where the kernel has no explicit features.
    """

    weights: np.ndarray
    positive: np.ndarray | None
    negative: np.ndarray | None
    distance: float


def signed_distance(X: ArrayLike, w: ArrayLike, b: float) -> np.ndarray:
    """(w·x + b)/‖w‖ for each row of X: positive on the side to which w points.

    >>> signed_distance([[3, 4], [0, 0]], w=[3, 4], b=-5)
    array([ 4., -1.])
    """
    normal, length = _unit(by_labels("w", w, getattr(X, "columns", None)), "w")
    return _points(X, normal, "w") @ normal + as_finite(as_number(b, "b"), "b") / length


def project_on_plane(X: ArrayLike, w: ArrayLike, b: float) -> np.ndarray:
    """x − (w·x + b) w/‖w‖² for each row of X: the nearest point of the plane w·x + b = 0.

    >>> project_on_plane([[3, 4]], w=[1, 0], b=-1)
    array([[1., 4.]])
    """
    normal, _ = _unit(by_labels("w", w, getattr(X, "columns", None)), "w")
    return _points(X, normal, "w") - np.outer(signed_distance(X, w, b), normal)


def directional_margin(svm: SVM, phi: ArrayLike) -> DirectionalMargin:
    """ρ(φ) = ½(min₊ φ·x − max₋ φ·x), and the b that puts the plane midway between the classes.

    The points x are those of `svm`, and `phi` is scaled to unit length. For separable classes ρ is
    greatest at w/‖w‖, where it is 1/‖w‖.

    >>> from svmqp import hard_margin
    >>> directional_margin(hard_margin([1, 3], [-1, 1]), [5])
    DirectionalMargin(phi=array([1.]), rho=1.0, b=-2.0)
    """
    require_svm(svm)
    space = space_of(svm)
    if not isinstance(space, FeatureSpace):
        raise InputError(f"{svm.kernel} has no explicit directions here. Use the linear kernel.")
    phi, _ = _unit(by_labels("phi", phi, svm._columns), "phi")
    heights = _points(space.Phi, phi, "phi") @ phi
    lowest, highest = float(heights[svm.y > 0].min()), float(heights[svm.y < 0].max())
    return DirectionalMargin(phi=frozen(phi), rho=(lowest - highest) / 2, b=-(lowest + highest) / 2)


def nearest_points(model: Model) -> NearestPoints:
    """The nearest points of the two hulls, from a hard-margin `model`: the weights are 2α/Σα.

    The boundary bisects the segment between them, whose length is 2/‖w‖. See Bennett and
    Bredensteiner (2000), "Duality and geometry in SVM classifiers".

    >>> from svmqp import fit, hard_margin
    >>> nearest = nearest_points(fit(hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1])))
    >>> nearest.positive.round(9), nearest.weights.round(9)
    (array([1., 1.]), array([1. , 0.5, 0.5]))
    """
    if not (isinstance(model, Model) and model.svm.is_hard):
        raise InputError("Only a hard margin has nearest points. Give fit(hard_margin(X, y)).")
    if not model.report.passed:
        raise InputError("This model failed its checks, so its α is not optimal. Fit it again.")
    y, space = model.svm.y, space_of(model.svm)
    weights = 2 * model.alpha / model.alpha.sum()
    positive = negative = None
    if isinstance(space, FeatureSpace):
        positive, negative = (frozen((weights * side) @ space.Phi) for side in (y > 0, y < 0))
    return NearestPoints(
        weights=frozen(weights), positive=positive, negative=negative, distance=2 * model.margin
    )


def _unit(vector: Any, name: str) -> tuple[np.ndarray, float]:
    """The vector's direction and its length."""
    values = np.atleast_1d(as_finite(vector, name))
    if values.ndim != 1 or not values.any():
        raise InputError(f"{name} has no direction. Give one vector that is not 0.")
    length = float(np.hypot.reduce(abs(values)))  # no square can overflow
    return values / length, length


def _points(X: Any, normal: np.ndarray, name: str) -> np.ndarray:
    points = np.atleast_1d(as_finite(X, "X"))
    if len(normal) > 1 or points.ndim > 1:
        columns = points.shape[-1]
        if columns != len(normal):
            raise InputError(
                f"{name} has {len(normal)} entries, and the points have {columns} features. "
                "Give one entry for each feature."
            )
    return Linear().as_queries(points, normal[None])
