"""A student's matrices beside the SVM's, under one reading of b and of the labels."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.grading.matrices.comparison import Comparison, Expected, Factor
from svmqp.grading.matrices.order import block_orders, matched_orders
from svmqp.grading.matrices.submission import Submission
from svmqp.grading.svm.factor import find_factor
from svmqp.grading.svm.key import SVMKey
from svmqp.kernels import Linear
from svmqp.kernels.mercer import centred, gram_matrix, noise_of
from svmqp.linalg import is_definite
from svmqp.svm.formulations import dual_qp, primal_qp
from svmqp.svm.problem import SVM


@dataclass(frozen=True)
class Reading:
    """The sign of b in f(x), whether b has a column and the label in it, and the labels used."""

    sign: int = 1
    has_b: bool = True
    label_on_b: bool = True
    labels_01: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class SVMComparison(Comparison):
    """The primal in (w, b, ξ), or the dual in α."""

    svm: SVM
    form: str
    reading: Reading
    shared: dict[Any, Any] = field(default_factory=dict)  # what no order of variables changes

    @cached_property
    def y(self) -> np.ndarray:
        """The labels of this reading."""
        return (self.svm.y + 1) / 2 if self.reading.labels_01 else self.svm.y

    @property
    def K(self) -> np.ndarray:
        """The Gram matrix."""
        if "K" not in self.shared:
            self.shared["K"] = gram_matrix(self.svm.kernel, self.svm.X)
        return self.shared["K"]

    @property
    def n(self) -> int:
        """The length of w, which with a kernel is the student's choice."""
        return _sizes(self.svm, self.submission, self.reading)[0]

    @cached_property
    def factor(self) -> Factor | None:
        if self.form == "dual" or isinstance(self.svm.kernel, Linear) or self.G is None:
            return None
        K, sign = self.K, self.reading.sign if self.reading.has_b else None
        if not (self.svm.kernel.is_mercer or is_definite(K, noise_of(K, self.svm.kernel))):
            K = centred(K)
        return find_factor(self.G.matrix, self.n, sign, K, self.y, self.tol)

    @cached_property
    def expected(self) -> Expected:
        if self.factor is not None:
            return self._written_out()
        if self.reading not in self.shared:
            self.shared[self.reading] = self._written_out()
        return self.shared[self.reading]

    def _written_out(self) -> Expected:
        if self.form == "dual":
            return Expected.of(dual_qp(self.K, self.y, self.svm.C))
        if isinstance(self.svm.kernel, Linear):
            Phi = self.svm.X
        else:
            Phi = np.zeros((len(self.y), self.n)) if self.factor is None else self.factor.Phi
        right, reading, n = Expected.of(primal_qp(Phi, self.y, self.svm.C)), self.reading, self.n
        M = right.matrices
        b = np.zeros((len(M.h), 1))
        b[: len(self.y), 0] = -reading.sign * (self.y if reading.label_on_b else 1)
        G = sp.hstack([M.G[:, :n], sp.csr_array(b), M.G[:, n + 1 :]], format="csr")
        kept = np.delete(np.arange(len(M.c)), [] if reading.has_b else [n])
        matrices = M._replace(P=M.P[kept][:, kept], c=M.c[kept], G=G[:, kept], A=M.A[:, kept])
        return right._replace(
            matrices=matrices, variables=[right.variables[i] for i in kept.tolist()]
        )

    def optimum(self) -> np.ndarray:
        if self.form == "primal":
            return super().optimum()
        return SVMKey(self.svm).optimum.alpha

    @property
    def _has_equalities(self) -> bool:
        return self.form == "dual"


def in_standard_order(
    svm: SVM, form: str, submission: Submission, reading: Reading, tol: float
) -> SVMComparison:
    """The comparison in (w, b, ξ), or in α."""
    size = len(svm.y) if form == "dual" else sum(_sizes(svm, submission, reading))
    return SVMComparison(
        submission=submission, columns=np.arange(size), tol=tol, svm=svm, form=form, reading=reading
    )


def comparisons(
    svm: SVM, form: str, submission: Submission, sign: int, tol: float
) -> Iterator[SVMComparison]:
    """The comparison under each likely order of the variables, the standard one first."""
    plain = in_standard_order(svm, form, submission, Reading(sign), tol)
    yield plain
    if plain.c is None or plain.given_P is None:
        return
    if form == "primal":
        n, _, m = sizes = _sizes(svm, submission, plain.reading)
        # The objective tells w from ξ, but may have its own mistake about b.
        priced = plain.c.given != 0
        for columns in block_orders(sizes):
            if not m or not priced.any() or priced[columns[n + 1 :]].mean() >= priced.mean():
                yield replace(plain, columns=columns)
        roles = np.where(priced, 2, plain.given_P.diagonal() == 0)
        yield replace(plain, columns=np.argsort(roles, kind="stable"))
        if plain.G is not None and len(plain.G):  # each slack goes with its first margin's row
            left, right = plain.G.sides()
            places = abs(left[right != 0]).argmax(axis=0) if right.any() else 0
            yield replace(plain, columns=np.lexsort((np.ravel(places) * priced, roles)))
    if plain.factor is None:
        yield from (replace(plain, columns=columns) for columns in matched_orders(plain))


def _sizes(svm: SVM, submission: Submission, reading: Reading) -> tuple[int, int, int]:
    """Those of w, b and ξ."""
    b, xi = int(reading.has_b), 0 if svm.is_hard else len(svm.y)
    if isinstance(svm.kernel, Linear):
        return svm.X.shape[1], b, xi
    return max(0, submission.matrices.P.shape[0] - b - xi), b, xi
