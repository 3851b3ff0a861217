"""A student's matrices beside the textbook's, under one reading of their variables."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from svmqp.grading.matrices.objective import Term, common_factor
from svmqp.grading.matrices.rows import RowMatch, Rows
from svmqp.grading.matrices.submission import Submission
from svmqp.grading.svm.factor import Factor, find_factor
from svmqp.kernels import Linear
from svmqp.kernels.mercer import centred, gram_matrix, noise_of
from svmqp.linalg import is_definite
from svmqp.qp.problem import QP
from svmqp.svm.formulations import dual_qp, primal_qp
from svmqp.svm.problem import SVM


@dataclass(frozen=True)
class Reading:
    """Where a primal has b ("last", "first" or "absent"), its sign in f(x), and the labels used."""

    b: str = "last"
    sign: int = 1
    labels_01: bool = False


@dataclass(frozen=True, eq=False)
class Comparison:
    """Everything here is in the standard order of variables. A block of a wrong shape is None."""

    svm: SVM
    form: str
    submission: Submission
    reading: Reading
    tol: float

    @cached_property
    def y(self) -> np.ndarray:
        """The labels of this reading."""
        return (self.svm.y + 1) / 2 if self.reading.labels_01 else self.svm.y

    @cached_property
    def K(self) -> np.ndarray:
        """The Gram matrix."""
        return gram_matrix(self.svm.kernel, self.svm.X)

    @cached_property
    def n(self) -> int:
        """The length of w, which with a kernel is the student's choice."""
        if isinstance(self.svm.kernel, Linear):
            return self.svm.X.shape[1]
        return max(0, self.submission.matrices.P.shape[0] - self._others)

    @cached_property
    def columns(self) -> np.ndarray:
        """The student's column of each variable."""
        if self.form == "dual":
            return np.arange(len(self.y))
        columns = np.arange(self.n + self._others)
        if self.reading.b == "first":
            columns[: self.n + 1] = np.roll(columns[: self.n + 1], -1)
        return columns

    @cached_property
    def factor(self) -> Factor | None:
        """The student's features, for a kernel primal."""
        if self.form == "dual" or isinstance(self.svm.kernel, Linear) or self.G is None:
            return None
        K, sign = self.K, None if self.reading.b == "absent" else self.reading.sign
        if not (self.svm.kernel.is_mercer or is_definite(K, noise_of(K))):
            K = centred(K)
        return find_factor(self.G.matrix, self.n, sign, K, self.y, self.tol)

    @cached_property
    def textbook(self) -> QP:
        """The right QP for these labels, with b last and f = w·x + b."""
        if self.form == "dual":
            return dual_qp(self.K, self.y, self.svm.C)
        if isinstance(self.svm.kernel, Linear):
            return primal_qp(self.svm.X, self.y, self.svm.C)
        Phi = np.zeros((len(self.y), self.n)) if self.factor is None else self.factor.Phi
        return primal_qp(Phi, self.y, self.svm.C)

    @cached_property
    def P(self) -> Term | None:
        """The quadratic terms."""
        P, columns, kept = self.submission.matrices.P, self.columns, self._kept
        if P.shape != (len(columns),) * 2 or len(columns) == 0:
            return None
        return Term.quadratic(P[columns][:, columns], self.textbook.sparse.P[kept][:, kept])

    @cached_property
    def c(self) -> Term | None:
        """The linear terms."""
        c = self.submission.matrices.c
        if c.shape != self.columns.shape:
            return None
        return Term.linear(c[self.columns], self.textbook.c[self._kept])

    @cached_property
    def multiple(self) -> float:
        """The number by which the student's objective is multiplied."""
        return common_factor([term for term in (self.P, self.c) if term], self.tol)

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
        """The right inequalities, with b as this reading has it."""
        qp = self.textbook
        signs = np.ones(len(qp.c))
        if self.form == "primal":
            signs[self.n] = self.reading.sign
        G = (qp.sparse.G @ sp.diags_array(signs))[:, self._kept]
        return Rows.of(G, qp.h, qp.inequality_names)

    @cached_property
    def expected_A(self) -> Rows:
        """The right equalities."""
        qp = self.textbook
        return Rows.of(qp.sparse.A[:, self._kept], qp.k, qp.equality_names)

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

    @property
    def _others(self) -> int:
        return (self.reading.b != "absent") + (0 if self.svm.is_hard else len(self.y))

    @cached_property
    def _kept(self) -> np.ndarray:
        variables = np.arange(len(self.textbook.c))
        return np.delete(variables, self.n) if self.reading.b == "absent" else variables

    @cached_property
    def _constraints(self) -> tuple[Rows | None, Rows | None]:
        _, _, _, G, h, A, k = self.submission.matrices
        size, names = len(self.columns), [str(i) for i in range(G.shape[0])]
        equalities = self._rows(A, k, k == 0, [str(i) for i in range(A.shape[0])])
        if self._rows(G, h, h >= 0, names) is None:
            return None, equalities
        G = G if G.shape[0] else sp.csr_array((0, size))
        for name, sign, bounds in (("lb", -1, self.submission.lb), ("ub", 1, self.submission.ub)):
            if bounds.size and bounds.shape not in ((size,), (1,)):
                return None, equalities
            if bounds.size:
                G = sp.vstack([G, sign * sp.eye_array(size)], format="csr")
                h = np.append(h, sign * np.broadcast_to(bounds, size))
                names += [f"{name}[{i}]" for i in range(size)]
        inequalities = self._rows(G, h, h >= 0, names)
        if self.form == "primal" or inequalities is None or equalities is None:
            return inequalities, equalities
        return self._with_pairs_joined(inequalities, equalities)

    def _rows(
        self, left: sp.csr_array, right: np.ndarray, holds: np.ndarray, names: list[str]
    ) -> Rows | None:
        """The rows that constrain anything. A row of zeros does not, if its right side `holds`."""
        size = len(self.columns)
        if right.shape != left.shape[:1] or (left.shape[0] and left.shape[1] != size):
            return None
        left = left[:, self.columns] if left.shape[0] else sp.csr_array((0, size))
        idle = np.isinf(right) | (holds & (abs(left).sum(axis=1) == 0))
        return Rows.of(left, right, names).pick(np.flatnonzero(~idle))

    def _with_pairs_joined(self, G: Rows, A: Rows) -> tuple[Rows, Rows]:
        """Σαy ≤ 0 together with −Σαy ≤ 0 is the equality."""
        balance = self.expected_A
        sides = [
            np.flatnonzero(RowMatch(G, side, self.tol).given_errors <= self.tol)
            for side in (balance, Rows(-balance.matrix, ()))
        ]
        if not all(map(len, sides)):
            return G, A
        rest = np.setdiff1d(np.arange(len(G)), np.concatenate(sides))
        joined = sp.vstack([A.matrix, balance.matrix], format="csr")
        return G.pick(rest), Rows(joined, [*A.names, *balance.names])
