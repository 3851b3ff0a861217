"""The comparison with any QP, and with a kernel's primal under any factor of K."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from svmqp.grading.matrices.comparison import Comparison, Expected, Factor
from svmqp.grading.matrices.objective import entry_units
from svmqp.grading.matrices.order import block_orders, matched_orders
from svmqp.grading.matrices.submission import Submission
from svmqp.qp.problem import QP, formulation_of


@dataclass(frozen=True, kw_only=True, eq=False)
class QPComparison(Comparison):
    """The reference is `right`, as it stands."""

    right: Expected

    @property
    def expected(self) -> Expected:
        return self.right


@dataclass(frozen=True, kw_only=True, eq=False)
class KernelComparison(Comparison):
    """The first `rank` variables of `right` are w, in whose place the student has their own."""

    right: Expected
    rank: int

    @cached_property
    def factor(self) -> Factor | None:
        """A row with features is told from the others by the rest of it, or else by its place."""
        from scipy.optimize import linear_sum_assignment  # slow to import

        if self.stated_G is None:
            return None
        M, n = self.right.matrices, self._width
        ours, theirs = sp.hstack([M.G, sp.csr_array(M.h[:, None])], "csr"), self.stated_G.matrix
        used = np.flatnonzero(np.diff(M.G[:, : self.rank].indptr))
        Phi = np.zeros((len(M.h), n))
        if theirs.shape[0] < len(M.h):
            return Factor(Phi, np.inf, ())
        rests = [rows[:, first:].toarray() for rows, first in ((ours, self.rank), (theirs, n))]
        mine, yours = (np.linalg.norm(rest, axis=1).clip(min=1e-300) for rest in rests)
        likeness = (rests[0] / mine[:, None]) @ (rests[1] / yours[:, None]).T
        rows = linear_sum_assignment(
            np.nan_to_num(likeness) + 1e-9 * np.eye(*likeness.shape), True
        )[1]
        Phi[used] = (theirs[rows][:, :n].toarray() * (mine / yours[rows])[:, None])[used]
        features = M.G[used][:, : self.rank].toarray()
        Q = features @ features.T
        units = entry_units(Q)
        error = np.nan_to_num(abs(Phi[used] @ Phi[used].T - Q) / units[:, None] / units, nan=np.inf)
        worst = np.unravel_index(error.argmax(), error.shape)
        return Factor(Phi, float(error.max()), tuple(sorted({int(rows[used[i]]) for i in worst})))

    @cached_property
    def expected(self) -> Expected:
        right, n, rest = self.right, self._width, slice(self.rank, None)
        M = right.matrices
        Phi = np.zeros((len(M.h), n)) if self.factor is None else self.factor.Phi
        matrices = M._replace(
            P=sp.block_diag([M.P[0, 0] * sp.eye_array(n), M.P[rest, rest]], "csr"),
            c=np.append(np.zeros(n), M.c[rest]),
            G=sp.hstack([sp.csr_array(Phi), M.G[:, rest]], "csr"),
            A=sp.hstack([sp.csr_array((len(M.k), n)), M.A[:, rest]], "csr"),
        )
        names = [*(f"w{i + 1}" for i in range(n)), *right.variables[rest]]
        return right._replace(matrices=matrices, variables=names)

    @property
    def _width(self) -> int:
        return len(self.columns) - len(self.right.variables) + self.rank

    @property
    def _has_equalities(self) -> bool:
        return len(self.right.equalities) > 0


def comparisons(
    qp: QP,
    submission: Submission,
    tol: float,
    *,
    has_kernel: bool = False,
    flipped: int | None = None,
) -> Iterator[Comparison]:
    """The submission beside `qp` under each likely order of its variables, the standard first.

    The variable `flipped` has the other sign in the student's notation.
    """
    right = Expected.of(qp)
    if flipped is not None:
        M, S = right.matrices, sp.diags_array(np.where(np.arange(len(qp.c)) == flipped, -1.0, 1.0))
        M = M._replace(P=S @ M.P @ S, c=S @ M.c, G=M.G @ S, A=M.A @ S)
        right = right._replace(matrices=M.as_sparse())
    formulation, n, given = formulation_of(qp), len(qp.c), len(submission.matrices.c)
    sizes = [block.size for block in formulation.variables] if formulation else [n]
    if has_kernel and (width := given - n + sizes[0]) > 0:
        for columns in block_orders([width, *sizes[1:]]):
            yield KernelComparison(
                submission=submission, columns=columns, tol=tol, right=right, rank=sizes[0]
            )
    plain = QPComparison(submission=submission, columns=np.arange(n), tol=tol, right=right)
    if not has_kernel or given == n or width <= 0:
        yield plain
    if given == n:
        for orders in (matched_orders(plain), block_orders([1] * n if n <= 4 else sizes)):
            yield from (replace(plain, columns=columns) for columns in orders)
