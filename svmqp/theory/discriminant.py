"""Gaussian discriminant analysis: model each class, and let the boundary follow."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svmqp.arrays import ArrayLike, ReadOnly, frozen
from svmqp.errors import InputError
from svmqp.svm.problem import SVM, as_queries, hard_margin
from svmqp.tolerances import LAST_BITS


@dataclass(frozen=True, kw_only=True, eq=False)
class Discriminant(ReadOnly):
    """Two Gaussians with one `covariance`, for which the log odds of y = +1 are w·x + b.

    `means` and `classes` have the negative class first, and `prior` is P(y = +1).
    """

    means: np.ndarray
    covariance: np.ndarray
    prior: float
    w: np.ndarray
    b: float
    classes: np.ndarray
    _data: SVM = field(repr=False)

    def decision_function(self, X: Any) -> np.ndarray:
        """log P(+1 | x)/P(−1 | x) for each row of X."""
        return as_queries(self._data, X) @ self.w + self.b

    def probability(self, X: Any) -> np.ndarray:
        """P(+1 | x), the logistic function of the log odds."""
        return np.exp(-np.logaddexp(0, -self.decision_function(X)))

    def predict(self, X: Any) -> np.ndarray:
        """The likelier label."""
        return self.classes[(self.decision_function(X) > 0).astype(int)]


def gaussian_discriminant(X: ArrayLike, y: ArrayLike, *, positive: Hashable = None) -> Discriminant:
    """Fit the means μ₋ and μ₊, the shared covariance Σ and the prior p by maximum likelihood.

        w = Σ⁻¹(μ₊ − μ₋),  b = −½ w·(μ₊ + μ₋) + log p/(1 − p)

    The points are the rows of X. y holds any two labels, of which `positive` is +1.

    >>> fitted = gaussian_discriminant([0, 2, 4, 6], [-1, -1, 1, 1])
    >>> fitted.w, fitted.b
    (array([4.]), -12.0)
    """
    data = hard_margin(X, y, positive=positive)  # reads points and labels as an SVM does
    X, is_positive = data.X, data.y > 0
    means = np.array([X[~is_positive].mean(axis=0), X[is_positive].mean(axis=0)])
    deviations = X - means[is_positive.astype(int)]
    covariance = deviations.T @ deviations / len(X)
    # The correlation matrix has the same rank in any units.
    spread = np.sqrt(covariance.diagonal())
    flat = np.any(spread <= LAST_BITS * abs(X).max(axis=0))
    if flat or np.linalg.matrix_rank(covariance / np.outer(spread, spread)) < len(spread):
        raise InputError(
            "The covariance is singular: along some direction neither class varies, so they have "
            "no Gaussian density. Add points, or drop a feature that the others determine."
        )
    prior = float(is_positive.mean())
    w = np.linalg.solve(covariance, means[1] - means[0])
    return Discriminant(
        means=frozen(means),
        covariance=frozen(covariance),
        prior=prior,
        w=frozen(w),
        b=float(-0.5 * w @ (means[1] + means[0]) + np.log(prior / (1 - prior))),
        classes=data.classes,
        _data=data,
    )
