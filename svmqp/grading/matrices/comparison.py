"""A student's matrices beside the right ones, under one order of their variables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.grading.matrices.objective import ObjectiveTerm, common_factor
from svmqp.grading.matrices.rows import RowMatch, Rows
from svmqp.grading.matrices.submission import Submission
from svmqp.matrices import Matrices
from svmqp.qp.problem import QP, formulation_of


class FeatureFactor(NamedTuple):
    """The student's `columns` of w, in our order of rows.

    `error` is how far their features are from giving K. It is worst at two `rows` of their G.
    """

    columns: np.ndarray
    error: float
    rows: tuple[int, ...]


class Expected(NamedTuple):
    """The right matrices, sparse, with the names of their variables and rows.

    `sizes` are those of the blocks of variables. With a kernel, the first block is w. Any features
    that give K may then stand in its columns, and `find_factor` reads them from the student's rows.
    """

    matrices: Matrices
    variables: Sequence[str]
    inequalities: Sequence[str]
    equalities: Sequence[str]
    sizes: Sequence[int]
    find_factor: "Callable[[MatrixComparison], FeatureFactor] | None" = None

    @classmethod
    def of(cls, qp: QP) -> "Expected":
        """Those of a QP."""
        symbols = formulation_of(qp)
        sizes = [block.size for block in symbols.variables] if symbols else [len(qp.c)]
        return cls(qp.sparse, qp.variable_names, qp.inequality_names, qp.equality_names, sizes)

    def with_sign(self, column: int, sign: int) -> "Expected":
        """The same problem in `sign` times one variable."""
        M = self.matrices
        S = sp.diags_array(np.where(np.arange(len(M.c)) == column, sign, 1.0))
        M = M._replace(P=S @ M.P @ S, c=S @ M.c, G=M.G @ S, A=M.A @ S)
        return self._replace(matrices=M.as_sparse())

    def with_features(self, columns: np.ndarray) -> "Expected":
        """The same problem with these columns of G for w."""
        M, n, rest = self.matrices, columns.shape[1], slice(self.sizes[0], None)
        M = M._replace(
            P=sp.block_diag([M.P[0, 0] * sp.eye_array(n), M.P[rest, rest]], "csr"),
            c=np.append(np.zeros(n), M.c[rest]),
            G=sp.hstack([sp.csr_array(columns), M.G[:, rest]], "csr"),
            A=sp.hstack([sp.csr_array((len(M.k), n)), M.A[:, rest]], "csr"),
        )
        names = [*(f"w{i + 1}" for i in range(n)), *self.variables[rest]]
        return self._replace(matrices=M, variables=names, sizes=[n, *self.sizes[1:]])

    def sizes_for(self, submission: Submission) -> list[int]:
        """The sizes that the student's blocks should have. A kernel's w may have any length."""
        if self.find_factor is None:
            return list(self.sizes)
        return [max(0, submission.matrices.P.shape[0] - sum(self.sizes[1:])), *self.sizes[1:]]


@dataclass(frozen=True, kw_only=True, eq=False)
class MatrixComparison:
    """Everything here is in the standard order of variables. A block of a wrong shape is None.

    `columns` has the student's column of each variable.
    """

    submission: Submission
    right: Expected
    columns: np.ndarray
    tol: float

    @property
    def width(self) -> int:
        """The length of the first block, such as w."""
        return self.right.sizes_for(self.submission)[0]

    @cached_property
    def factor(self) -> FeatureFactor | None:
        """The student's features, where any factor of K will do."""
        find = self.right.find_factor
        return None if find is None or self.stated_G is None else find(self)

    @cached_property
    def expected(self) -> Expected:
        """The right QP, with the student's own features if it has a kernel."""
        if self.right.find_factor is None:
            return self.right
        none = np.zeros((len(self.right.matrices.h), self.width))
        return self.right.with_features(none if self.factor is None else self.factor.columns)

    @cached_property
    def given_P(self) -> sp.csr_array | None:
        """The student's P."""
        P, columns = self.submission.matrices.P, self.columns
        return P[columns][:, columns] if P.shape == (len(columns),) * 2 and len(columns) else None

    @cached_property
    def P(self) -> ObjectiveTerm | None:
        """The quadratic terms."""
        given = self.given_P
        return None if given is None else ObjectiveTerm.quadratic(given, self.expected.matrices.P)

    @cached_property
    def c(self) -> ObjectiveTerm | None:
        """The linear terms."""
        c = self.submission.matrices.c
        if c.shape != self.columns.shape:
            return None
        return ObjectiveTerm.linear(c[self.columns], self.expected.matrices.c)

    @cached_property
    def multiple(self) -> float:
        """The number by which the student's objective is multiplied."""
        return common_factor([term for term in (self.P, self.c) if term], self.tol)

    @cached_property
    def objective_faults(self) -> float:
        """A count of the terms of the objective that differ, and of their rows that do."""
        if self.P is None or self.c is None:
            return np.inf
        wrong = (t.places[0][~(t.errors(self.multiple) <= self.tol)] for t in (self.P, self.c))
        return sum(bool(len(rows)) + len(np.unique(rows)) for rows in wrong)

    @cached_property
    def faults(self) -> float:
        """The same count for all the blocks."""
        count = self.objective_faults + bool(self.factor and not self.factor.error <= self.tol)
        for match in (self.inequalities, self.equalities):
            rows = (
                len(self.columns) + 1
                if match is None
                else max(len(match.wrong), len(match.missing))
            )
            count += bool(rows) + rows
        return count

    @property
    def G(self) -> Rows | None:
        """The student's inequalities."""
        return self._constraints[0]

    @property
    def A(self) -> Rows | None:
        """The student's equalities."""
        return self._constraints[1]

    @cached_property
    def expected_G(self) -> Rows:
        """The right inequalities."""
        M = self.expected.matrices
        return _in_force(M.G, M.h, M.h >= 0, self.expected.inequalities)

    @cached_property
    def expected_A(self) -> Rows:
        """The right equalities."""
        M = self.expected.matrices
        return _in_force(M.A, M.k, M.k == 0, self.expected.equalities)

    @cached_property
    def inequalities(self) -> RowMatch | None:
        """The two sets of inequalities."""
        return None if self.G is None else RowMatch(self.G, self.expected_G, self.tol)

    @cached_property
    def equalities(self) -> RowMatch | None:
        """The two sets of equalities."""
        if self.A is None:
            return None
        return RowMatch(self.A, self.expected_A, self.tol, any_sign=True)

    @cached_property
    def stated_G(self) -> Rows | None:
        """The student's inequalities with their bounds, before any pair becomes an equality."""
        _, _, _, G, h, _, _ = self.submission.matrices
        size, names = len(self.columns), list(self.submission.inequality_names)
        if self._rows(G, h, h >= 0, names) is None:
            return None
        G = G if G.shape[0] else sp.csr_array((0, size))
        for name, sign, bounds in (("lb", -1, self.submission.lb), ("ub", 1, self.submission.ub)):
            if bounds.size and bounds.shape not in ((size,), (1,)):
                return None
            if bounds.size:
                G = sp.vstack([G, sign * sp.eye_array(size)], format="csr")
                h = np.append(h, sign * np.broadcast_to(bounds, size))
                names += [f"entry {i + 1} of {name}" for i in range(size)]
        return self._rows(G, h, h >= 0, names)

    @cached_property
    def _constraints(self) -> tuple[Rows | None, Rows | None]:
        *_, A, k = self.submission.matrices
        G, equalities = self.stated_G, self._rows(A, k, k == 0, self.submission.equality_names)
        if G is None or equalities is None or not self.right.equalities:
            return G, equalities
        return self._with_pairs_joined(G, equalities)

    def _rows(
        self, left: sp.csr_array, right: np.ndarray, holds: np.ndarray, names: Sequence[str]
    ) -> Rows | None:
        size = len(self.columns)
        if right.shape != left.shape[:1] or (left.shape[0] and left.shape[1] != size):
            return None
        left = left[:, self.columns] if left.shape[0] else sp.csr_array((0, size))
        return _in_force(left, right, holds, names)

    def _with_pairs_joined(self, G: Rows, A: Rows) -> tuple[Rows, Rows]:
        """a·x ≤ k together with −a·x ≤ −k is the equality."""
        if len(A) >= len(self.expected_A):
            return G, A
        sides = [self.expected_A, Rows(-self.expected_A.matrix, ())]
        paired = np.all(
            [RowMatch(G, side, self.tol).expected_errors <= self.tol for side in sides], 0
        )
        if not paired.any():
            return G, A
        both = self.expected_A.pick(np.flatnonzero(paired))
        used = RowMatch(G, both, self.tol, any_sign=True).given_errors <= self.tol
        used &= ~(RowMatch(G, self.expected_G, self.tol).given_errors <= self.tol)
        joined = sp.vstack([A.matrix, both.matrix], format="csr")
        return G.pick(np.flatnonzero(~used)), Rows(joined, [*A.names, *both.names])


def _in_force(
    left: sp.csr_array, right: np.ndarray, holds: np.ndarray, names: Sequence[str]
) -> Rows:
    """The rows that constrain anything. A row of zeros does not, if its right side `holds`."""
    idle = np.isinf(right) | (holds & (abs(left).sum(axis=1) == 0))
    return Rows.of(left, right, names).pick(np.flatnonzero(~idle))
