"""An SVM's solution in fractions."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmqp.arrays import as_fractions
from svmqp.display.table import Table
from svmqp.exact import ExactQPSolution, solve_qp
from svmqp.exact.clock import Clock
from svmqp.exact.scaled import shown
from svmqp.exact.solve import proved, within_limits
from svmqp.problems.exact_solution import ExactProblemSolution
from svmqp.svm.problem import SVM, as_given


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ExactSolution(ExactProblemSolution):
    """The optimum of an SVM in Fractions, and the `report` that proves it with a tolerance of 0.

    `w` is None unless the kernel is linear. `b` is the midpoint of `b_interval`.
    """

    problem: SVM
    w: tuple[Fraction, ...] | None
    b: Fraction
    b_interval: tuple[Fraction, Fraction]
    alpha: tuple[Fraction, ...]
    xi: tuple[Fraction, ...]

    @property
    def svm(self) -> SVM:
        """The problem that was solved."""
        return self.problem

    @property
    def support(self) -> tuple[int, ...]:
        """The indices of the points with α > 0."""
        return tuple(i for i, value in enumerate(self.alpha) if value)

    @cached_property
    def solution(self) -> ExactQPSolution:
        svm = self.problem
        if not svm.has_kernel:
            return proved(svm.primal(), self._vectors, within_limits(svm.primal()), Clock(60))
        solved = solve_qp(svm.dual())
        wanted = {**dict(enumerate(self.alpha)), len(solved.z) - 1: self.b}  # b is its only ν
        return solved.moved_to(solved.optimum_with(wanted))

    def summary(self) -> str:
        """w and b in a line."""
        w = "" if self.w is None else f"w = ({', '.join(map(shown, self.w))}), "
        return f"{w}b = {shown(self.b)}"

    def _multipliers_shown(self) -> list[str | Table]:
        labels = self.svm.classes[(self.svm.y > 0).astype(int)].tolist()
        numbers = range(1, len(labels) + 1)
        rows = zip(numbers, labels, map(shown, self.alpha), map(shown, self.xi), strict=True)
        return [Table(("point", "label", "α", "ξ"), tuple(rows))]

    @cached_property
    def _everything(self) -> Mapping[str, Any]:
        names = ("w", "b", "b_interval", "alpha", "xi", "support")
        values = {name: getattr(self, name) for name in names}
        if self.svm.is_hard:
            return values
        return values | {"mu": tuple(as_fractions(as_given(self.svm)[1]) - np.array(self.alpha))}

    @property
    def _vectors(self) -> tuple[Any, Any, Any]:
        x = None if self.w is None else (*self.w, self.b, *(() if self.svm.is_hard else self.xi))
        return x, (*self.alpha, *self._everything.get("mu", ())), ()
