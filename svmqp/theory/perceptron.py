"""Rosenblatt's perceptron: any separating plane, where the SVM finds the widest."""

from dataclasses import dataclass

import numpy as np

from svmqp.arrays import ArrayLike, ReadOnly, frozen
from svmqp.svm.problem import SVM, as_queries, hard_margin
from svmqp.theory.counts import as_count


@dataclass(frozen=True, kw_only=True, eq=False)
class Perceptron(ReadOnly):
    """f(x) = w·x + b after `updates` corrections. If it `converged`, every point has yf > 0.

    >>> result = perceptron([1, 3], ["no", "yes"])
    >>> result.decision_function([0, 5]), result.predict([0, 5]).tolist()
    (array([-4.,  6.]), ['no', 'yes'])
    """

    w: np.ndarray
    b: float
    updates: int
    converged: bool
    _problem: SVM

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """f(x) for each row of X."""
        return as_queries(self._problem, X) @ self.w + self.b

    def predict(self, X: ArrayLike) -> np.ndarray:
        """For each row of X, the positive label where f(x) > 0, and the other one elsewhere."""
        return self._problem.classes[(self.decision_function(X) > 0).astype(int)]

    def __repr__(self) -> str:
        outcome = "separates the classes" if self.converged else "still makes mistakes"
        return f"Perceptron that {outcome} after {self.updates:,} updates"


def perceptron(X: ArrayLike, y: ArrayLike, *, max_updates: int = 10_000) -> Perceptron:
    """Cycle through the points from w = 0, b = 0. Where yf ≤ 0, set w += yx and b += y.

    The points are the rows of X, with the labels y. On separable data the method (Rosenblatt, 1958)
    stops within (R/γ)² updates, where R bounds ‖(x, 1)‖ and γ is the margin of a plane through the
    origin among the points (x, 1) (Novikoff, 1962). Otherwise it stops at `max_updates`.

    >>> result = perceptron([1, 3], [-1, 1])
    >>> result.w, result.b, result.updates
    (array([2.]), -4.0, 10)
    """
    max_updates = as_count(max_updates, "max_updates", 1, 10**9)
    problem = hard_margin(X, y)
    Z = problem.y[:, None] * np.column_stack([problem.X, np.ones(len(problem.y))])
    v, updates, last = np.zeros(Z.shape[1]), 0, -1  # v = (w, b), so that Zv = yf
    while len(mistakes := np.flatnonzero(~(Z @ v > 0))) and updates < max_updates:
        last = mistakes[mistakes.searchsorted(last, "right") % len(mistakes)]
        v += Z[last]
        updates += 1
    return Perceptron(
        w=frozen(v[:-1]),
        b=float(v[-1]),
        updates=updates,
        converged=len(mistakes) == 0,
        _problem=problem,
    )
