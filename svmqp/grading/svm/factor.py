"""A kernel primal may use any Φ with ΦΦᵀ = K. This finds the student's Φ, and tests it."""

from itertools import product

import numpy as np

from svmqp.grading.matrices.comparison import FeatureFactor, MatrixComparison
from svmqp.grading.matrices.features import gram_errors
from svmqp.grading.matrices.objective import entry_units


def find_factor(
    comparison: MatrixComparison, *, sign: int | None, K: np.ndarray, y: np.ndarray
) -> FeatureFactor:
    """Read Φ from the rows [G h] in (w, b, ξ), of which a margin is a multiple of −(yφ, y, e, 1).

    `sign` is that of b in f(x), or None where b has no column.
    """
    assert comparison.stated_G is not None
    rows, n, tol = comparison.stated_G.matrix, comparison.width, comparison.tol
    columns = np.zeros((len(comparison.right.matrices.h), n))
    m, first_slack = len(y), n + (sign is not None)
    h = rows[:, [-1]].toarray().ravel()
    b = rows[:, [n]].toarray().ravel() if sign is not None else np.zeros(len(h))
    scales = np.where(h != 0, abs(h), abs(b))
    margins = np.flatnonzero(scales)
    U = np.zeros((max(m, len(margins)), n))
    U[: len(margins)] = rows[margins][:, :n].toarray() / scales[margins, None]
    if len(margins) != m:
        columns[:m] = U[:m]
        return FeatureFactor(columns, np.inf, ())
    Q = y[:, None] * K * y
    gram, units = U @ U.T, entry_units(Q)

    def errors(order: np.ndarray) -> np.ndarray:
        return gram_errors(gram[np.ix_(order, order)], Q, y if sign else 0 * y)

    # Each order gives the row of each point. A slack variable names its point outright.
    slacks = abs(rows[margins][:, first_slack:-1])
    order = np.argsort(slacks.argmax(axis=1), kind="stable") if slacks.shape[1] else np.arange(m)
    labels = -np.sign(b[margins]) * (sign or 0)
    if not slacks.shape[1]:
        shift = (Q.trace() - gram.trace()) / m  # K may have lost a constant, which b makes up for
        for theirs, target in product((labels, -labels), (Q, Q - shift * np.outer(y, y))):
            if errors(order).max() <= tol and abs(labels[order] @ y) == abs(labels) @ abs(y):
                break
            found = _matching(gram, theirs, target, y * labels.any(), tol * units.max() ** 2)
            order = order if found is None else found
    error = np.nan_to_num(errors(order), nan=np.inf)
    worst = np.unravel_index(error.argmax(), error.shape)
    at_fault = tuple(sorted({int(margins[order[i]]) for i in worst}))
    columns[:m] = U[order] * abs(y)[:, None]
    return FeatureFactor(columns, float(error.max()), at_fault)


def _matching(
    gram: np.ndarray, labels: np.ndarray, Q: np.ndarray, y: np.ndarray, noise: float
) -> np.ndarray | None:
    """An order of the rows that turns `gram` into Q and `labels` into y, or None."""

    def close(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        return abs(ours[:, None] - theirs) <= noise

    # possible[i, j]: row j may be point i. Quantiles of a row do not depend on the order.
    possible = (y[:, None] == labels) & close(Q.diagonal(), gram.diagonal())
    ranks = np.unique(np.linspace(0, len(y) - 1, 24).astype(int))
    for ours, theirs in zip(np.sort(Q)[:, ranks].T, np.sort(gram)[:, ranks].T, strict=True):
        possible &= close(ours, theirs)
    order, mismatch = np.full(len(y), -1), abs(Q.sum(axis=1)[:, None] - gram.sum(axis=1))
    counts = possible.sum(axis=1)
    for _ in y:
        i = np.where(order < 0, counts, len(y) + 1).argmin()
        if counts[i] == 0:
            return None
        # Symmetric data leave a choice, and making it narrows the others.
        order[i] = j = np.where(possible[i], mismatch[i], np.inf).argmin()
        counts -= possible[:, j]
        possible[:, j] = False
        undecided = np.flatnonzero((counts > 1) & (order < 0))
        possible[undecided] &= close(Q[undecided, i], gram[:, j])
        counts[undecided] = possible[undecided].sum(axis=1)
    return order
