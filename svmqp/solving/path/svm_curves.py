"""What follows from α along an SVM's path: the margin, b, and the errors on any points."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmqp.display.table import Table
from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.kernels.spaces import FeatureSpace
from svmqp.labelled import by_labels, labels_of
from svmqp.svm.candidate import best_offsets
from svmqp.svm.problem import SVM, as_queries, space_of, with_C
from svmqp.tolerances import SOLVE_ROUNDING, TIE


@dataclass(frozen=True, eq=False)
class Curves:
    """α is `rows` at the `knots`, linear between them, and has this `slope` after the last."""

    svm: SVM
    knots: np.ndarray
    rows: np.ndarray
    slope: np.ndarray
    inside: np.ndarray  # how many points have slack, from each knot on
    up_to: float

    def alpha(self, C: np.ndarray) -> np.ndarray:
        """A row of multipliers for each C."""
        return self._between(self.rows, C) + np.outer((C - self.knots[-1]).clip(0), self.slope)

    def margin(self, C: np.ndarray) -> np.ndarray:
        """1/‖w‖ for each C, which is inf where w = 0."""
        beta = self._between(self.rows, C) * self.svm.y
        squared = np.einsum("ij,ij->i", beta, self._between(self._values, C))
        with np.errstate(divide="ignore"):
            return np.where(squared > SOLVE_ROUNDING * abs(beta).sum(axis=1), squared, 0) ** -0.5

    def margin_errors(self, C: np.ndarray) -> np.ndarray:
        """The number of points with ξ > 0, for each C."""
        return self.inside.take(np.searchsorted(self.knots, C, side="right") - 1, mode="clip")

    def errors(self, X: Any, y: Any) -> Table:
        """The intervals of C on which the number of errors on these points stays the same."""
        Z = as_queries(self.svm, X)
        is_positive = self._is_positive(by_labels("y", y, labels_of(X), 0), len(Z))
        C = np.unique(np.concatenate([self.knots, self._kinks_of_b()]))
        b = np.array([self._offset(values) for values in self._between(self._values, C)])
        f = self._between(self._products(Z), C) + b[:, None]
        f[abs(f) <= SOLVE_ROUNDING * (1 + abs(b[:, None]) + abs(f).max(axis=1, keepdims=True))] = 0
        # After the last knot f stands still, which one more piece shows.
        C, f = np.append(C, np.inf), np.vstack([f, f[-1]])
        starts, ends = np.where(f[:-1] != 0, f[:-1], f[1:]), np.where(f[1:] != 0, f[1:], f[:-1])
        first, last = (starts > 0) != is_positive, (ends > 0) != is_positive
        k, i = (first != last).nonzero()
        crossings = C[k] + (C[k + 1] - C[k]) * f[k, i] / (f[k, i] - f[k + 1, i])
        at_knots = first.sum(axis=1) - np.append(0, last.sum(axis=1)[:-1])
        where = np.concatenate([C[:-1], crossings])
        order = np.argsort(where, kind="stable")
        counts = np.concatenate([at_knots, np.where(last[k, i], 1, -1)])[order].cumsum()
        where = where[order]
        lasting = (where < np.append(where[1:], np.inf) * (1 - TIE)) & (where < self.up_to)
        where, counts = where[lasting], counts[lasting]
        new = np.diff(counts, prepend=-1) != 0
        edges = [*where[new].tolist(), self.up_to]
        rows = zip(edges[:-1], edges[1:], counts[new].tolist(), strict=True)
        return Table(("from", "to", "errors"), tuple(rows))

    @cached_property
    def _values(self) -> np.ndarray:
        """w·φ(xᵢ) for the training points, at each knot."""
        return self._products(self.svm.X)

    @cached_property
    def _weights(self) -> np.ndarray:
        return with_C(self.svm, 1).C

    def _products(self, Z: np.ndarray) -> np.ndarray:
        """w·φ(z) at each knot, but for a constant that b takes up."""
        svm, space, beta = self.svm, space_of(self.svm), self.rows * self.svm.y
        if isinstance(space, FeatureSpace):
            return (beta @ space.centred) @ (svm.kernel.features(Z) - space.centre).T
        blocks = svm.kernel.blocks(Z, svm.X, np.arange(len(svm.y)))
        return np.hstack([beta @ K.T for _, K in blocks])

    def _offset(self, values: np.ndarray) -> float:
        return sum(best_offsets(self.svm.y - values, self.svm.y, self._weights)) / 2

    def _kinks_of_b(self) -> list[float]:
        """Where the margin is empty, each end of b's interval follows one point after another."""
        y, kinks = self.svm.y, []
        for k in range(len(self.knots) - 1):
            t, rate = y - self._values[k], self._values[k] - self._values[k + 1]
            low, high = best_offsets(t + rate / 2, y, self._weights)
            if high - low > TIE:
                below = t + rate / 2 < (low + high) / 2
                shares = _envelope(t[below], rate[below]) + _envelope(-t[~below], -rate[~below])
                kinks += [self.knots[k] + s * (self.knots[k + 1] - self.knots[k]) for s in shares]
        return kinks

    def _between(self, rows: np.ndarray, C: np.ndarray) -> np.ndarray:
        k = np.searchsorted(self.knots, C, side="right") - 1
        following = np.minimum(k + 1, len(self.knots) - 1)
        length = np.where(following > k, self.knots[following] - self.knots[k], np.inf)
        return rows[k] + ((C - self.knots[k]) / length)[:, None] * (rows[following] - rows[k])

    def _is_positive(self, y: Any, count: int) -> np.ndarray:
        labels, classes = np.ravel(y).tolist(), self.svm.classes.tolist()
        if len(labels) != count:
            raise InputError(
                f"X has {count} rows and y has {len(labels)} labels. Give one label for each point."
            )
        if unknown := [label for label in labels if label not in classes]:
            raise InputError(
                f"The label {unknown[0]!r} is not one that was trained on. "
                f"Use {listing('', [*map(repr, classes)])}."
            )
        return np.array([label == classes[1] for label in labels])


def _envelope(values: np.ndarray, rates: np.ndarray) -> list[float]:
    """The s between 0 and 1 at which another of the lines valuesᵢ + s·ratesᵢ takes the lead."""
    kinks, top = [], values.argmax()
    while len(steeper := np.flatnonzero(rates > rates[top])):
        meetings = (values[top] - values[steeper]) / (rates[steeper] - rates[top])
        if meetings.min() >= 1:
            break
        kinks.append(max(float(meetings.min()), 0.0))
        top = steeper[meetings.argmin()]
    return kinks
