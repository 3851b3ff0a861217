"""A proposed solution (w, b, ξ, α), with everything that follows from it and the data.

The KKT conditions tie the four parts together. Stationarity gives w = Σ αᵢyᵢφ(xᵢ). For a given w
and b, the best slack is ξᵢ = max(0, 1 − yᵢf(xᵢ)). For a given w, the objective is piecewise linear
in b, so the best b fill an interval. A part that is missing is computed by these rules.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmqp.arrays import ReadOnly, frozen
from svmqp.kernels.spaces import FeatureSpace, absolute_product
from svmqp.linalg import EPS
from svmqp.svm.problem import SVM, space_of
from svmqp.tolerances import LAST_BITS


@dataclass(frozen=True, kw_only=True, eq=False)
class Candidate(ReadOnly):
    """Made by `evaluate`. `w` is in the coordinates of the problem's space."""

    svm: SVM
    w: np.ndarray
    b: float
    xi: np.ndarray
    alpha: np.ndarray
    yf: np.ndarray
    rounding: np.ndarray  # how far float64 may have moved each yf
    squared_norm: float  # ‖w‖²
    distance: float  # from w to Σαyφ(x)
    dual_objective: float
    lower_bound: float
    best_offsets: tuple[float, float]

    @cached_property
    def primal_objective(self) -> float:
        """½‖w‖² + Σ Cᵢξᵢ."""
        return 0.5 * self.squared_norm + (0.0 if self.svm.is_hard else float(self.svm.C @ self.xi))

    @cached_property
    def upper_bound(self) -> float:
        """The objective of a feasible point made from (w, b), whatever ξ was claimed."""
        # Dividing (w, b) by s < 1 clears the slack that rounding left, which a large C magnifies.
        grazing = (self.yf >= 1 - 1e3 * self.rounding) & (self.yf > 0.5)
        return min(
            upper_bound(self.squared_norm / s**2, self.yf / s, self.svm.C)
            for s in {1.0, self.yf[grazing].min(initial=1.0)}
        )

    @cached_property
    def support(self) -> np.ndarray:
        """A mask of the support vectors: points whose α is positive and outweighs their slack.

        Complementary slackness makes one of the two 0. So this is α > 0 for a polished answer,
        and for a solver's raw answer it needs no threshold on α.
        """
        return frozen(self._outweighs(self.alpha, self.yf - 1))

    @cached_property
    def at_bound(self) -> np.ndarray:
        """A mask of the support vectors at C, by the same rule for C − α."""
        return frozen(self.support & ~self._outweighs(self.svm.C - self.alpha, 1 - self.yf))

    @property
    def free(self) -> np.ndarray:
        """A mask of the support vectors below C."""
        return self.support & ~self.at_bound

    @property
    def b_interval(self) -> tuple[float, float]:
        """Every b that is optimal with this w. A free support vector pins it to one value."""
        low, high = self.best_offsets
        pinned = self.free.any() or high - low <= 16 * self.rounding.max()
        return (self.b, self.b) if pinned else (low, high)

    def _outweighs(self, multiplier: np.ndarray, slack: np.ndarray) -> np.ndarray:
        unit = np.minimum(self.svm.C, abs(self.alpha).max())
        return (multiplier > 0) & (multiplier > unit * (slack - 1e3 * self.rounding))


def evaluate(
    svm: SVM,
    alpha: np.ndarray,
    w: np.ndarray | None = None,
    b: float | None = None,
    xi: np.ndarray | None = None,
) -> Candidate:
    """Measure a proposal against the data. A missing w, b or ξ is derived from the rest."""
    space, y = space_of(svm), svm.y
    with np.errstate(all="ignore"):  # NaN and infinity fail their checks
        feasible = feasible_alpha(alpha, y, svm.C)
        derived = w is None
        w = space.combine(alpha * y) if w is None else w
        values, terms, (norm, alpha_norm, feasible_norm), distance = space.compare(
            w, alpha * y, feasible * y
        )
        if derived and isinstance(space, FeatureSpace):
            terms = terms + absolute_product(space.centred, space.combination_terms(alpha))
        offsets = best_offsets(y - values, y, svm.C)
        b = (offsets[0] + offsets[1]) / 2 if b is None else b
        yf, rounding = y * (values + b), EPS * (terms + abs(b))
        if xi is None:
            xi = np.where(svm.is_hard | (1 - yf <= 4 * rounding), 0.0, 1 - yf)
        return Candidate(
            svm=svm,
            w=frozen(w + 0.0),
            b=float(b) + 0.0,
            xi=frozen(xi + 0.0),
            alpha=frozen(alpha + 0.0),
            yf=frozen(yf),
            rounding=frozen(rounding),
            squared_norm=norm,
            distance=distance,
            dual_objective=float(alpha.sum() - 0.5 * alpha_norm),
            lower_bound=float(feasible.sum() - 0.5 * feasible_norm),
            best_offsets=offsets,
        )


def upper_bound(squared_norm: float, yf: np.ndarray, C: np.ndarray) -> float:
    """½‖w‖² + Σ Cᵢ max(0, 1 − yᵢfᵢ), or for a hard margin ½‖w‖² once (w, b) is scaled to fit."""
    if C[0] < np.inf:
        return float(0.5 * squared_norm + C @ np.maximum(0, 1 - yf))
    least = float(yf.min())
    return float(0.5 * squared_norm) / least / least if least > 0 else np.inf


def feasible_alpha(alpha: np.ndarray, y: np.ndarray, C: np.ndarray) -> np.ndarray:
    """α clipped to its box, with the heavier class scaled down until Σαy = 0."""
    clipped = np.minimum(np.maximum(alpha, 0.0), C)
    is_positive = y > 0
    positive, negative = (clipped * is_positive).sum(), (clipped * ~is_positive).sum()
    if positive != negative:
        heavier = is_positive if positive > negative else ~is_positive
        clipped *= heavier * (min(positive, negative) / max(positive, negative)) + ~heavier
    return clipped


def best_offsets(t: np.ndarray, y: np.ndarray, C: np.ndarray) -> tuple[float, float]:
    """The ends of the interval of b that minimises Σ Cᵢξᵢ, given tᵢ = yᵢ − w·φ(xᵢ).

    The slope of that sum starts at minus the total C of the positive class, and rises by Cᵢ as b
    passes tᵢ. So the minimum is a weighted quantile of t, and no threshold on α is needed.
    """
    if C[0] == np.inf:
        middle = float(t[y > 0].max() + t[y < 0].min()) / 2
        return middle, middle
    order = t.argsort()
    weights = (C / C.max()).astype(np.longdouble)
    start = weights[y > 0].sum()
    slopes, noise = weights[order].cumsum() - start, LAST_BITS * start
    first, last = slopes[:-1].searchsorted((-noise, noise))
    return float(t[order[first]]), float(t[order[last]])
