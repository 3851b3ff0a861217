"""A kernel's primal may use any features Φ with ΦΦᵀ = K. This reads them from G."""

import numpy as np
import scipy.sparse as sp

from svmqp.grading.matrices.comparison import FeatureFactor, MatrixComparison
from svmqp.grading.matrices.objective import entry_units
from svmqp.tolerances import NEGLIGIBLE, UNDERFLOW


def gram_errors(given: np.ndarray, right: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """How far the products of the student's rows are from the right ones, entry by entry.

    `offset` is the column of b. A constant feature has the weight 0 beside b, so it may be left out
    or added. That changes the products by a multiple of offset·offsetᵀ.
    """
    gaps, constant, units = given - right, np.outer(offset, offset), entry_units(right)
    if constant.any():
        gaps = gaps - np.median(gaps[constant != 0] / constant[constant != 0]) * constant
    return np.nan_to_num(abs(gaps) / units[:, None] / units, nan=np.inf)


def features_by_row(comparison: MatrixComparison) -> FeatureFactor:
    """A row with features is told from the others by the rest of it, or else by its place."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    assert comparison.stated_G is not None
    M, rank, n = comparison.right.matrices, comparison.right.sizes[0], comparison.width
    ours, theirs = sp.hstack([M.G, sp.csr_array(M.h[:, None])], "csr"), comparison.stated_G.matrix
    used = np.flatnonzero(np.diff(M.G[:, :rank].indptr))
    columns = np.zeros((len(M.h), n))
    if theirs.shape[0] < len(M.h):
        return FeatureFactor(columns, np.inf, ())
    rests = [rows[:, first:].toarray() for rows, first in ((ours, rank), (theirs, n))]
    mine, yours = (np.linalg.norm(rest, axis=1).clip(min=UNDERFLOW) for rest in rests)
    likeness = np.nan_to_num((rests[0] / mine[:, None]) @ (rests[1] / yours[:, None]).T)
    rows = linear_sum_assignment(likeness + NEGLIGIBLE * np.eye(*likeness.shape), maximize=True)[1]
    columns[used] = (theirs[rows][:, :n].toarray() * (mine / yours[rows])[:, None])[used]
    features, G = M.G[used][:, :rank].toarray(), M.G.toarray()
    is_free = (M.P.diagonal() == 0) & (M.c == 0) & (abs(M.A).sum(axis=0) == 0)
    is_free &= ~np.delete(G, used, axis=0).any(axis=0)
    offset = G[used, is_free.argmax()] if is_free.any() else np.zeros(len(used))
    error = gram_errors(columns[used] @ columns[used].T, features @ features.T, offset)
    worst = np.unravel_index(error.argmax(), error.shape)
    return FeatureFactor(
        columns, float(error.max()), tuple(sorted({int(rows[used[i]]) for i in worst}))
    )
