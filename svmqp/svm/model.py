"""A solved SVM."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from svmqp.arrays import ArrayLike, frozen
from svmqp.display.table import Table
from svmqp.display.text import number, vector
from svmqp.errors import SolverError
from svmqp.kernels.base import multiply
from svmqp.kernels.given import KernelLike
from svmqp.kernels.spaces import FeatureSpace, absolute_product
from svmqp.language.blocks import Block
from svmqp.language.expressions import Matrix
from svmqp.language.formulation import Formulation
from svmqp.language.symbols import Symbol
from svmqp.problems.model import ProblemModel
from svmqp.problems.solution import PrimalDualPoint
from svmqp.problems.values import ByName
from svmqp.svm.candidate import Candidate
from svmqp.svm.conditions import SVMReport
from svmqp.svm.degeneracy import alpha_is_unique, has_boundary, on_margin, support_range
from svmqp.svm.formulations import primal_formulation
from svmqp.svm.history import Iterate
from svmqp.svm.problem import SVM, as_queries, space_of
from svmqp.svm.storage import contents_of, report_in
from svmqp.tolerances import ROUNDING


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Model(ProblemModel):
    """The classifier f(x) = w·φ(x) + b, with its multipliers and the report on them.

    It is the answer to the SVM `problem`. `form` is the QP that was solved.
    If the answer was polished, `raw` is the model as the
    back-end gave it. `history` holds the iterates of an algorithm that records them.

    `status` is the claim of the `backend`, which took `iterations` and `seconds`, without polish or
    check.

    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([1, 3], ["no", "yes"]), "smo")
    >>> model.summary()
    'w = (1), b = -2, margin 1, 2 support vectors'
    """

    problem: SVM = field(init=False)
    candidate: Candidate = field(init=False)  # the problem, with (w, b, ξ, α)
    report: SVMReport
    history: tuple[Iterate, ...] = ()

    def __post_init__(self) -> None:
        # Not an argument, so that no model can pair its numbers with the verdict on others.
        object.__setattr__(self, "candidate", self.report.candidate)
        object.__setattr__(self, "problem", self.report.candidate.svm)

    def _improved(self, report: SVMReport) -> "Model":
        """The model that `report` is about, which polishing made of this one."""
        raw = self.raw or self
        report = report.with_remarks(*self.report.remarks).polished_from(raw.report)
        return replace(self, report=report, _raw=partial(replace, raw))

    @property
    def svm(self) -> SVM:
        """The problem that was solved."""
        return self.candidate.svm

    @property
    def w(self) -> np.ndarray | None:
        """w = Σαᵢyᵢφ(xᵢ), or None where the kernel has no explicit features."""
        return self.candidate.w if isinstance(space_of(self.svm), FeatureSpace) else None

    @property
    def b(self) -> float:
        """The offset. After polishing it is the midpoint of `b_interval`."""
        return self.candidate.b

    @property
    def b_interval(self) -> tuple[float, float]:
        """The least and the greatest optimal b. They are equal where b is unique."""
        return self.candidate.b_interval

    @property
    def alpha(self) -> np.ndarray:
        """The multipliers α of the margin constraints."""
        return self.candidate.alpha

    @property
    def xi(self) -> np.ndarray:
        """The slacks, ξᵢ = max(0, 1 − yᵢf(xᵢ))."""
        return self.candidate.xi

    @property
    def yf(self) -> np.ndarray:
        """The functional margins yᵢf(xᵢ) of the training points."""
        return self.candidate.yf

    @property
    def margin(self) -> float:
        """1/‖w‖, the distance from the boundary to either margin. It is inf where w = 0."""
        optimum = self.candidate
        return optimum.squared_norm**-0.5 if has_boundary(optimum) else np.inf

    @property
    def support(self) -> np.ndarray:
        """The indices of the support vectors: the points with α > 0 after polishing."""
        return frozen(np.flatnonzero(self.candidate.support))

    @property
    def at_bound(self) -> np.ndarray:
        """The indices of the support vectors with α = C."""
        return frozen(np.flatnonzero(self.candidate.at_bound))

    @property
    def on_margin(self) -> np.ndarray:
        """The indices of the points with yf = 1, whatever their α."""
        return frozen(np.flatnonzero(on_margin(self.candidate)))

    @cached_property
    def alpha_is_unique(self) -> bool:
        """Whether no other α is optimal."""
        return alpha_is_unique(self._optimum)

    @cached_property
    def essential_support(self) -> np.ndarray:
        """The indices of the points that are support vectors in every optimum."""
        return frozen(self._support_range[0])

    @cached_property
    def possible_support(self) -> np.ndarray:
        """The indices of the points that are support vectors in some optimum."""
        return frozen(self._support_range[1])

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """f(x) = Σαᵢyᵢ K(xᵢ, x) + b for each row of X.

        >>> from svmqp import fit, hard_margin
        >>> model = fit(hard_margin([1, 3], ["no", "yes"]), "smo")
        >>> model.decision_function([0, 5]).round(9)
        array([-2.,  3.])
        """
        return self._f_and_terms(X)[0]

    def predict(self, X: ArrayLike) -> np.ndarray:
        """For each row of X, the positive label where f(x) > 0, and the other one elsewhere.

        >>> from svmqp import fit, hard_margin
        >>> model = fit(hard_margin([1, 3], ["no", "yes"]), "smo")
        >>> model.predict([0, 5]).tolist()
        ['no', 'yes']
        """
        f, terms = self._f_and_terms(X)
        # A sign that is only rounding counts as 0, as it would in fractions.
        return self.svm.classes[(f > ROUNDING * terms).astype(int)]

    def _f_and_terms(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """f on new points, and the sum of its absolute terms."""
        svm, w = self.svm, self.candidate.w
        Z = as_queries(svm, X)
        if self.w is not None:
            parts = map(svm.kernel.features, np.array_split(Z, 1 + len(Z) * len(w) // 2**24))
            f, terms = np.hstack([(Phi @ w, absolute_product(Phi, w)) for Phi in parts if len(Phi)])
        else:
            used = np.flatnonzero(w)
            f, terms = (sums[:, 0] for sums in multiply(svm.kernel, Z, svm.X, used, w[used, None]))
        return f + self.b, terms + abs(self.b)

    def points(self) -> Table:
        """A table of the training points: label, yf, α, ξ and role.

        >>> from svmqp import fit, hard_margin
        >>> fit(hard_margin([1, 3, 5], [-1, 1, 1]), "smo").points()["role"]
        ['free support vector', 'free support vector', 'outside the margin']
        """
        optimum, y = self.candidate, self.svm.y
        cases = {
            "misclassified": (self.yf * y > 0) != (y > 0),
            "at C": optimum.at_bound,
            "free support vector": optimum.support,
            "on the margin with α = 0": on_margin(optimum),
            "inside the margin with α = 0": self.yf < 1,  # never at an optimum
        }
        roles = np.select(list(cases.values()), list(cases), "outside the margin")
        labels = self.svm.classes[(y > 0).astype(int)]
        columns = (np.arange(1, len(y) + 1), labels, self.yf, self.alpha, self.xi, roles)
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return Table(("point", "label", "yf", "α", "ξ", "role"), tuple(rows))

    @cached_property
    def values(self) -> ByName:
        return ByName(self._everything, self._blocks)

    @cached_property
    def multipliers(self) -> ByName:
        rows = [row.rows for row in self._outline.constraints]
        found = {row.name: self._everything[row.multiplier.name] for row in rows if row.multiplier}
        return ByName(found, rows)

    @property
    def prices(self) -> ByName:
        return self.multipliers  # a minimum with ≥ rows

    @cached_property
    def point(self) -> PrimalDualPoint:
        svm, w, b = self.svm, self.w, self.b
        if w is None:  # the candidate has the β of w = Σβφ(x), and the primal has a factor of K
            Phi = svm.points.features.symbol.floats
            w = self.candidate.w @ Phi
            b = float(np.median(self.yf * svm.y - Phi @ w))  # a centred factor moves b
        if svm.is_hard:
            return PrimalDualPoint(frozen(np.append(w, b)), self.alpha, np.zeros(0))
        x, lam = np.concatenate([w, [b], self.xi]), np.append(self.alpha, svm.C - self.alpha)
        return PrimalDualPoint(frozen(x), frozen(lam), np.zeros(0))

    def summary(self) -> str:
        """w, b, the margin and the number of support vectors, in a line."""
        w = "" if self.w is None else f"w = {vector(self.w)}, "
        margin = f"margin {number(self.margin)}" if self.margin < np.inf else "no margin"
        at_bound = "" if self.svm.is_hard else f", {len(self.at_bound)} of them at C"
        return f"{w}b = {number(self.b)}, {margin}, {len(self.support)} support vectors{at_bound}"

    _is_on_points = True

    @cached_property
    def _everything(self) -> dict[str, Any]:
        names = ("w", "b", "b_interval", "xi", "alpha", "support")
        values = {name: getattr(self, name) for name in names}
        return values if self.svm.is_hard else values | {"mu": frozen(self.svm.C - self.alpha)}

    @cached_property
    def _outline(self) -> Formulation:
        """The names of the primal. The primal itself may be too large to form."""
        shape = (len(self.alpha), 0 if self.w is None else len(self.w))
        return primal_formulation(Matrix(Symbol("Φ", shape)), self.svm.y, self.svm.C)

    @property
    def _blocks(self) -> list[Block]:
        return [block for block, _ in self._outline.layout.unknowns()]

    def _contents(self) -> tuple[str, dict[str, Any]]:
        return "svm", contents_of(self.report)

    @classmethod
    def _from_contents(
        cls, stored: dict[str, Any], kernel: KernelLike | None, tol: float, origin: dict[str, Any]
    ) -> Self:
        return cls(report=report_in(stored, kernel, tol), **origin)

    @cached_property
    def _support_range(self) -> tuple[np.ndarray, np.ndarray]:
        return support_range(self._optimum)

    @property
    def _optimum(self) -> Candidate:
        if not self.report.passed:
            raise SolverError(
                "This model failed its checks, so it says nothing about the other optima. "
                "Fit again with polish=True, or with another back-end."
            )
        return self.candidate
