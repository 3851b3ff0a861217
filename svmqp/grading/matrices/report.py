"""The report on a student's matrices, under the order of variables that suits them best."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from svmqp.display.table import FAIL, PASS, Table
from svmqp.display.text import number
from svmqp.grading.matrices.comparison import Comparison
from svmqp.grading.matrices.differences import block_checks
from svmqp.grading.matrices.effect import ROUNDING, effect_on_optimum
from svmqp.grading.matrices.order import described
from svmqp.qp.report import Report, measure, short

_Comparison = TypeVar("_Comparison", bound=Comparison)

_CANCELS = (
    "Each entry is within the tolerance, yet your problem has another optimum: large terms cancel "
    "here, and leave the small ones to decide. Look for a small term that is missing or wrong, and "
    "give every digit."
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FormulationReport(Report):
    """A check for each block of a QP: `report["G"]` and so on.

    `order` has the names of the variables, in the order in which the student's were read.
    """

    order: tuple[str, ...] = ()

    def blocks(self) -> Sequence[str | Table]:
        rows = tuple(
            (line.condition, line.formula, short(line.relative), PASS if line else FAIL)
            for line in self.checks
        )
        failed = ", ".join(line.condition for line in self.failures)
        return [
            self.title,
            Table(("block", "meaning", "relative difference", "verdict"), rows),
            *(line.culprits for line in self.failures),
            *self.notes,
            *(f"Hint: {hint}" for hint in self.hints),
            f"FAILED: {failed}." if failed else "PASSED: these matrices state the problem.",
        ]


def ranked(comparisons: Iterable[_Comparison]) -> list[_Comparison]:
    """The first comparison in which every entry agrees, alone. Or else all, the closest first."""
    found: dict[tuple[Any, ...], _Comparison] = {}
    for comparison in comparisons:
        first = found.setdefault((type(comparison), *comparison.columns), comparison)
        if first.objective_faults == 0 and first.faults == 0:
            return [first]
    # Rows are slow to compare, so they decide only among the orders that suit the objective.
    least = min(comparison.objective_faults for comparison in found.values())
    likely = [c for i, c in enumerate(found.values()) if i == 0 or c.objective_faults <= least + 2]
    return sorted(likely, key=lambda comparison: comparison.faults)


def report_on(comparison: Comparison, title: str) -> FormulationReport:
    """A line for each block, and one for the optimum if that differs though the blocks agree."""
    names = comparison.expected.variables
    report = FormulationReport(
        title=title,
        checks=block_checks(comparison),
        remarks=tuple(_remarks(comparison)),
        order=tuple(names[i] for i in np.argsort(comparison.columns)),
    )
    return _with_effect(report, comparison) if report and report.worst > ROUNDING else report


def multiple_remark(multiple: float) -> str:
    """The note on an objective that is a multiple of the standard one."""
    return (
        f"Your objective is {number(multiple)} times the standard one. The solution is the same, "
        "but the optimal value and the multipliers scale by that factor too."
    )


def _with_effect(report: FormulationReport, comparison: Comparison) -> FormulationReport:
    # An error of ε in the entries may move the optimum of a sound problem by √ε.
    effect = effect_on_optimum(comparison)
    line = measure("optimum", "(change in the optimum)²", effect**2, 1.0, comparison.tol)
    return (
        report
        if line
        else replace(report, checks=(*report.checks, replace(line, culprits=_CANCELS)))
    )


def _remarks(comparison: Comparison) -> Iterator[str]:
    names, columns = comparison.expected.variables, comparison.columns
    if np.any(np.diff(columns) < 0):
        first = " with b first," * (names[int(columns.argmin())] == "b")
        yield f"The variables were read{first} in the order {described(names, columns)}."
    terms = (comparison.P, comparison.c)
    fits = all(term and term.fits(comparison.multiple, comparison.tol) for term in terms)
    if fits and comparison.multiple != 1:
        yield multiple_remark(comparison.multiple)
    d, right = comparison.submission.matrices.d, comparison.expected.matrices.d
    if d and not np.isclose(d, comparison.multiple * right, comparison.tol, 0):
        yield f"The constant d = {number(d)} shifts the optimal value, and changes nothing else."
