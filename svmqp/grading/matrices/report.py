"""The report on a student's matrices, under the order of variables that suits them best."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.display.table import FAIL, PASS, Table
from svmqp.display.text import number
from svmqp.grading.matrices.comparison import MatrixComparison
from svmqp.grading.matrices.differences import block_checks
from svmqp.grading.matrices.optimum import effect_on_optimum
from svmqp.grading.matrices.order import described
from svmqp.qp.report import Report, measure, short
from svmqp.tolerances import REORDERED_SUM

UNDECIDED = "undecided"

_CANCELS = (
    "Each entry is within the tolerance, but your problem has another optimum, because large terms "
    "cancel. Look for a small term that is missing or wrong, and give every digit."
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FormulationReport(Report):
    """A check for each block of a QP: `report["G"]` and so on.

    `order` has the names of the variables, in the order in which the student's were read.
    """

    order: tuple[str, ...] = ()
    form: str = "primal"
    reading: str = ""  # how a text was read

    @property
    def undecided(self) -> bool:
        """Whether the comparison met a limit, so that the work is neither right nor wrong."""
        return UNDECIDED in self

    def blocks(self) -> Sequence[str | Table]:
        rows = tuple(
            (line.condition, line.formula, short(line.relative), PASS if line else FAIL)
            for line in self.checks
        )
        ending = "UNDECIDED." if self.undecided else f"FAILED: your {self.form} is wrong."
        if self.passed:
            ending = f"PASSED: your {self.form} is right."
        elif "P" in self:
            ending = f"FAILED: {', '.join(line.condition for line in self.failures)}."
        by_entry = [Table(("block", "meaning", "relative difference", "verdict"), rows)]
        return [
            self.title,
            *(["Your text was read as:", *self.reading.splitlines()] if self.reading else []),
            *(by_entry if "P" in self else []),
            *(line.culprits for line in self.failures),
            *self.notes,
            *(f"Hint: {hint}" for hint in self.hints),
            ending,
        ]


def ranked(comparisons: Iterable[MatrixComparison]) -> list[MatrixComparison]:
    """The first comparison in which every entry agrees, alone. Or else all, the closest first."""
    found: dict[tuple[Any, ...], MatrixComparison] = {}
    for comparison in comparisons:
        first = found.setdefault(tuple(comparison.columns), comparison)
        if first.objective_faults == 0 and first.faults == 0:
            return [first]
    # Rows are slow to compare, so they decide only among the orders that suit the objective.
    least = min(comparison.objective_faults for comparison in found.values())
    likely = [c for i, c in enumerate(found.values()) if i == 0 or c.objective_faults <= least + 2]
    return sorted(likely, key=lambda comparison: comparison.faults)


def report_on(comparison: MatrixComparison, title: str, is_dual: bool) -> FormulationReport:
    """A line for each block, and one for the optimum if that differs though the blocks agree."""
    names = comparison.expected.variables
    report = FormulationReport(
        title=title,
        checks=block_checks(comparison),
        remarks=tuple(_remarks(comparison)),
        order=tuple(names[i] for i in np.argsort(comparison.columns)),
    )
    if report and is_dual and (fault := _scale_fault(comparison)):
        line = replace(measure("value", "the value of g", 1.0, 1.0, 0.0), culprits=fault[1])
        return replace(report, checks=(*report.checks, line), remarks=(), mistakes=fault[:1])
    return _with_effect(report, comparison) if report and report.worst > REORDERED_SUM else report


def by_meaning(
    title: str,
    fault: str = "",
    *,
    is_decided: bool = True,
    mistake: str = "",
    remarks: Sequence[str] = (),
    reading: str = "",
) -> FormulationReport:
    """The report on work that was not compared entry by entry. It passes if it has no `fault`."""
    name, formula = "equivalence" if is_decided else UNDECIDED, "the same set and objective"
    line = replace(measure(name, formula, float(bool(fault)), 1.0, 0.0), culprits=fault)
    mistakes = (mistake,) if mistake else ()
    return FormulationReport(
        title=title, checks=(line,), remarks=tuple(remarks), mistakes=mistakes, reading=reading
    )


def _scale_fault(comparison: MatrixComparison) -> tuple[str, str] | None:
    """A dual's objective is a bound on the primal's, so it can be neither scaled nor shifted."""
    work, tol = comparison.submission, comparison.tol
    if abs(comparison.multiple - 1) > tol:
        return "dual_scaled", "Your objective is a multiple of the dual's."
    if work.states_constant and not np.isclose(
        work.matrices.d, comparison.expected.matrices.d, tol
    ):
        return "constant_wrong", "Your constant d is not that of the dual."
    return None


def _with_effect(report: FormulationReport, comparison: MatrixComparison) -> FormulationReport:
    # An error of ε in the entries may move the optimum of a sound problem by √ε.
    effect = effect_on_optimum(comparison)
    line = measure("optimum", "(change in the optimum)²", effect**2, 1.0, comparison.tol)
    return (
        report
        if line
        else replace(report, checks=(*report.checks, replace(line, culprits=_CANCELS)))
    )


def _remarks(comparison: MatrixComparison) -> Iterator[str]:
    names, columns = comparison.expected.variables, comparison.columns
    if np.any(np.diff(columns) < 0):
        first = " with b first," if names[int(columns.argmin())] == "b" else ""
        yield f"The variables were read{first} in the order {described(names, columns)}."
    terms = (comparison.P, comparison.c)
    fits = all(term and term.fits(comparison.multiple, comparison.tol) for term in terms)
    if fits and comparison.multiple != 1:
        yield (
            f"Your objective is {number(comparison.multiple)} times the standard one. The solution "
            "is the same, but the optimal value and the multipliers scale by that factor too."
        )
    d, right = comparison.submission.matrices.d, comparison.expected.matrices.d
    if d and not np.isclose(d, comparison.multiple * right, comparison.tol, 0):
        yield f"The constant d = {number(d)} shifts the optimal value, and changes nothing else."
