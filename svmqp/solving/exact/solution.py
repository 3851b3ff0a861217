"""An SVM's solution in fractions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from svmqp.display.table import Displayed, Table
from svmqp.exact.scaled import in_full, shown
from svmqp.exact.solution import ABRIDGED, PROVED
from svmqp.qp.report import OptimalityReport
from svmqp.svm.problem import SVM


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ExactSolution(Displayed):
    """The optimum of `svm` in Fractions, and the `report` that proves it with a tolerance of 0.

    `w` is None unless the kernel is linear. `b` is the midpoint of `b_interval`, and `gap` is the
    primal objective minus the dual one.
    """

    svm: SVM
    w: tuple[Fraction, ...] | None
    b: Fraction
    b_interval: tuple[Fraction, Fraction]
    alpha: tuple[Fraction, ...]
    xi: tuple[Fraction, ...]
    objective: Fraction
    gap: Fraction
    report: OptimalityReport

    @property
    def support(self) -> tuple[int, ...]:
        """The numbers of the points with α > 0."""
        return tuple(i for i, value in enumerate(self.alpha) if value)

    def to_dict(self) -> dict[str, Any]:
        """The solution as JSON values, with each fraction as a string such as "3/20"."""
        return {
            "w": None if self.w is None else [*map(in_full, self.w)],
            "b": in_full(self.b),
            "b_interval": [*map(in_full, self.b_interval)],
            "alpha": [*map(in_full, self.alpha)],
            "xi": [*map(in_full, self.xi)],
            "objective": in_full(self.objective),
            "gap": in_full(self.gap),
            "report": self.report.to_dict(),
        }

    def blocks(self) -> Sequence[str | Table]:
        w = "" if self.w is None else f"w = ({', '.join(map(shown, self.w))}), "
        figures = f"{w}b = {shown(self.b)}, objective = {shown(self.objective)}, gap = {self.gap}"
        labels = self.svm.classes[(self.svm.y > 0).astype(int)].tolist()
        rows = tuple(
            (i, label, shown(self.alpha[i]), shown(self.xi[i])) for i, label in enumerate(labels)
        )
        long = "≈" in figures or any("≈" in row[2] + row[3] for row in rows)
        return [
            self.report.title,
            figures,
            Table(("point", "label", "α", "ξ"), rows),
            *[ABRIDGED] * long,
            *self.report.notes,
            PROVED,
        ]
