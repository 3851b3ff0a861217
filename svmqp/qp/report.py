"""Checks and reports: what was measured, against which tolerance, and the verdict."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np

from svmqp.display.letters import SPELLINGS
from svmqp.display.table import FAIL, PASS, Displayed, Table
from svmqp.display.text import Sentence, listing, number
from svmqp.errors import CheckFailed
from svmqp.tolerances import SOLVE_ROUNDING

# The condition of a line that appears, and fails, where the verdict is undecided.
PRECISION = "precision"


@dataclass(frozen=True, kw_only=True)
class Check:
    """One line of a report. It passes when `relative` ≤ `tolerance`, so NaN fails.

    The line `name` tests `formula`, under the heading `section` if the report has several.
    `residual` is the error, and `relative` is that over its scale. `rows` are the rows or points at
    fault, and `culprits` names them. Several lines may test one `condition`. `raw_relative` is what
    the line read before polishing.

    >>> from svmqp import QP, check_kkt
    >>> qp = QP(P=[[2]], G=[[-1]], h=[-1])  # minimise x² subject to x ≥ 1
    >>> line = check_kkt(qp, x=[1], lam=[3])["stationarity"]  # 2x − λ = −1
    >>> line.residual, line.passed, line.to_dict()["name"]
    (1.0, False, 'stationarity')
    """

    name: str
    formula: str
    residual: float
    relative: float
    tolerance: float
    condition: str
    rows: tuple[int, ...] = ()
    culprits: str = ""
    section: str = ""
    raw_relative: float | None = None

    @property
    def passed(self) -> bool:
        """The verdict."""
        return bool(self.relative <= self.tolerance)

    def __bool__(self) -> bool:
        return self.passed

    @property
    def label(self) -> str:
        """The name in words, without its section."""
        return self.name.rpartition(".")[2].replace("_", " ")

    def to_dict(self) -> dict[str, Any]:
        """The line as JSON values."""
        return to_json({**vars(self), "passed": self.passed})


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Report(Displayed):
    """Checks with a verdict. `report["stationarity"]` is the worst line of that condition.

    It has a `title`, its `checks`, and `remarks` on how the answer was reached. A grader adds the
    names of known `mistakes` with their `hints`, the verdict on each of the answer's `parts`, and
    the names of those that are `missing`.

    >>> from svmqp import QP, check_kkt
    >>> qp = QP(P=[[2]], G=[[-1]], h=[-1])  # minimise x² subject to x ≥ 1
    >>> check_kkt(qp, x=[1], lam=[2]).assert_passed()
    >>> report = check_kkt(qp, x=[2], lam=[4])
    >>> report["complementary_slackness"].passed, report.to_dict()["passed"]
    (False, False)
    """

    title: str
    checks: tuple[Check, ...]
    remarks: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    mistakes: tuple[str, ...] = ()  # a short, stable name for each hint
    parts: Mapping[str, bool] = field(default_factory=dict)  # whether some optimum has each
    missing: tuple[str, ...] = ()  # parts that were asked for, and not given

    def __post_init__(self) -> None:
        object.__setattr__(self, "hints", tuple(map(Sentence, self.hints)))

    @property
    def passed(self) -> bool:
        """Whether every check passed."""
        return bool(self.checks) and all(self.checks)

    def __bool__(self) -> bool:
        return self.passed

    def __getitem__(self, name: str) -> Check:
        matches = [check for check in self.checks if name in (check.name, check.condition)]
        if not matches:
            raise KeyError(f"{name!r} is not among {[check.name for check in self.checks]}")
        return max(matches, key=_badness)

    def __contains__(self, name: str) -> bool:
        return any(name in (check.name, check.condition) for check in self.checks)

    @property
    def failures(self) -> tuple[Check, ...]:
        """The checks that failed."""
        return tuple(check for check in self.checks if not check)

    @property
    def worst(self) -> float:
        """The smallest tolerance at which the report would pass."""
        return max(map(_badness, self.checks))

    @property
    def undecided(self) -> bool:
        """Whether float64 can show neither that the answer is right nor that it is wrong."""
        return PRECISION in self

    @property
    def verdict(self) -> Literal["pass", "fail", "undecided"]:
        """The verdict in one word."""
        return "pass" if self.passed else "undecided" if self.undecided else "fail"

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on how the answer was reached, and on what is special about the problem."""
        return tuple(map(Sentence, self.remarks))

    def assert_passed(self) -> None:
        """Raise `CheckFailed`, an AssertionError with this report as its text, unless it passed."""
        __tracebackhide__ = True  # pytest then points at the caller
        if not self.passed:
            raise CheckFailed(str(self), self)

    def to_dict(self) -> dict[str, Any]:
        """The report as JSON values. What is not finite becomes None."""
        return {
            "passed": self.passed,
            "verdict": self.verdict,
            "checks": [check.to_dict() for check in self.checks],
            "notes": list(self.notes),
            "hints": list(self.hints),
            "mistakes": list(self.mistakes),
            **({"parts": dict(self.parts), "missing": list(self.missing)} if self.parts else {}),
        }

    def blocks(self) -> Sequence[str | Table]:
        faults = [
            f"{check.section and check.section + ': '}{check.formula} fails at {check.culprits}."
            for check in self.failures
            if check.culprits
        ]
        hints = ["Hint: " + hint for hint in self.hints]
        summary = [*self._figures(), *faults, *self.notes, *hints, self._verdict()]
        return [*self._opening(), self.title, *self._tables(), *summary]

    def _opening(self) -> list[str]:
        """Which parts of the answer are right."""
        groups: dict[str, list[str]] = {"right": [], "not right": [], "missing": []}
        for name, right in self.parts.items():
            verdict = "missing" if name in self.missing else "right" if right else "not right"
            groups[verdict].append(symbol(name))
        clauses = [
            f"{listing('', names, most=len(names))} {'are' if names[1:] else 'is'} {verdict}"
            for verdict, names in groups.items()
            if names
        ]
        if groups["right"][1:] and all(self.parts.values()) and not (self or self.undecided):
            return [f"{clauses[0]} one by one, but do not fit together to this tolerance."]
        return [f"{'; '.join(clauses)}."] if clauses else []

    def _figures(self) -> list[str]:
        return []

    def _tables(self) -> list[Table]:
        polished = any(check.raw_relative is not None for check in self.checks)
        before = ("unpolished",) if polished else ()
        columns = ("check", "formula", "residual", "relative", *before, "tolerance", "verdict")
        sections: dict[str, list[tuple[str, ...]]] = {}
        for check in self.checks:
            figures = (check.residual, check.relative, *([check.raw_relative] if polished else []))
            cells = [short(figure) for figure in (*figures, check.tolerance)]
            row = (check.label, check.formula, *cells, PASS if check else FAIL)
            sections.setdefault(check.section, []).append(row)
        return [Table(columns, tuple(rows), title) for title, rows in sections.items()]

    def _verdict(self) -> str:
        if self.passed:
            return f"PASSED: all {len(self.checks)} checks hold."
        failed = list(dict.fromkeys(check.label for check in self.failures))
        if self.undecided:
            if self[PRECISION].name.endswith("distance"):
                return "NOT PASSED: undecided. Small residuals do not show that this is optimal."
            return (
                "NOT PASSED: undecided. The rounding errors are larger than the tolerance, so "
                "float64 cannot decide. Scale the data, or raise tol."
            )
        return f"FAILED: {listing('', failed)}."


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class OptimalityReport(Report):
    """A report on the KKT conditions and the duality gap.

    The objectives are those of the problem as it was written, whose `sense` is "min" or "max".
    """

    primal_objective: float
    dual_objective: float
    sense: Literal["min", "max"] = "min"

    @property
    def gap(self) -> float:
        """How far the dual's bound is from the primal objective. Weak duality makes it ≥ 0."""
        difference = self.primal_objective - self.dual_objective
        return difference if self.sense == "min" else 0.0 - difference

    @property
    def relative_gap(self) -> float:
        """The relative residual of the duality gap."""
        return self["duality_gap"].relative

    def in_sense(self, sense: Literal["min", "max"]) -> Self:
        """The same report for the problem written in this `sense`: max f is min −f.

        >>> from svmqp import QP, check_kkt
        >>> report = check_kkt(QP(c=[-1], G=[[1]], h=[3]), x=[2], lam=[1]).in_sense("max")
        >>> report.primal_objective, report.dual_objective, report.gap
        (2.0, 3.0, 1.0)
        """
        if sense == self.sense:
            return self
        primal, dual = 0.0 - self.primal_objective, 0.0 - self.dual_objective
        return replace(self, primal_objective=primal, dual_objective=dual, sense=sense)

    def with_remarks(self, *remarks: str) -> Self:
        """The same report with more notes."""
        return replace(self, remarks=(*self.remarks, *remarks))

    def polished_from(self, raw: "OptimalityReport") -> Self:
        """The same report, with the residuals of the unpolished answer beside its own."""
        before = {check.name: check.relative for check in raw.checks}
        checks = (replace(check, raw_relative=before.get(check.name)) for check in self.checks)
        return replace(self, checks=tuple(checks))

    def to_dict(self) -> dict[str, Any]:
        names = ("primal_objective", "dual_objective", "gap", "relative_gap")
        return super().to_dict() | to_json({name: getattr(self, name) for name in names})

    def _figures(self) -> list[str]:
        if math.isnan(self.dual_objective) or not self._bounds_the_optimum():
            primal = number(self.primal_objective, 9)
            side = "lower" if self.sense == "min" else "upper"
            return [f"Primal objective {primal}. These multipliers give no {side} bound."]
        is_rounding = "duality_gap" in self and self.relative_gap <= SOLVE_ROUNDING
        return [
            f"Primal objective {number(self.primal_objective, 9)}, "
            f"dual objective {number(self.dual_objective, 9)}, "
            f"gap {short(0 if is_rounding else self.gap)}."
        ]

    def _bounds_the_optimum(self) -> bool:
        """Weak duality holds only for multipliers that are feasible in the dual."""
        own = (check for check in self.checks if check.name in ("dual_feasibility", "balance"))
        return all(own) and math.isfinite(self.dual_objective)


def measure(
    name: str,
    formula: str,
    violations: Any,
    scales: Any,
    tol: float,
    *,
    names: Sequence[str] | Callable[[list[int]], str] | None = None,
    condition: str | None = None,
) -> Check:
    """A check from each row's violation and the scale it is judged against.

    `names` has a name for each row, or is a function from the rows at fault to a phrase.
    """
    if isinstance(scales, float) and isinstance(violations, float):
        residual = abs(float(violations))
        relative = ratio(residual, scales)
        worst = float(relative)
    else:
        relative = np.abs(violations)
        residual = worst = float(relative.max(initial=0.0))
        if residual != 0:  # no scale changes a 0
            relative = ratio(relative, scales)
            worst = float(relative.max(initial=0.0))
    at_fault = names is not None and not worst <= tol
    rows = np.flatnonzero(~np.less_equal(relative, tol)).tolist() if at_fault else []
    culprits = ""
    if rows and names is not None:
        culprits = names(rows) if callable(names) else listing("", [names[i] for i in rows])
    return Check(
        name=name,
        formula=formula,
        residual=residual,
        relative=worst,
        tolerance=tol,
        condition=condition or name,
        rows=tuple(rows),
        culprits=culprits,
    )


def precision_check(rounding: float, tol: float) -> tuple[Check, ...]:
    """A failing line if the relative rounding error is itself above `tol`, and otherwise none."""
    if not tol < rounding < np.inf:
        return ()
    return (measure(PRECISION, "float64 rounding ≤ tolerance", rounding, 1.0, tol),)


def ratio(violations: Any, scales: Any) -> Any:
    """violations / scales, where 0/0 is 0 and an infinite scale excuses nothing."""
    if isinstance(scales, float) and isinstance(violations, float) and 0 < scales < math.inf:
        return float(violations) / float(scales)  # one number, for which NumPy is slow
    if isinstance(scales, float) and 1 <= scales < math.inf:  # nothing can go wrong
        return np.divide(violations, scales)
    with np.errstate(all="ignore"):
        quotient = np.where(np.isfinite(scales), np.divide(violations, scales), np.nan)
    return np.where(np.equal(violations, 0), 0.0, quotient)


def symbol(name: str) -> str:
    """The letter of a part: ξ for xi."""
    return SPELLINGS.get(name, name)


def short(value: float | None) -> str:
    """A residual to two digits.

    >>> short(0.5), short(1234), short(2.04e-9)
    ('0.5', '1200', '2e-09')
    """
    if value is None:
        return ""
    if value == 0 or -3 <= np.log10(abs(value)) < 4:
        return number(float(f"{value:.2g}"))
    return f"{value:.1e}".replace(".0e", "e")


def to_json(value: Any) -> Any:
    """Plain Python values, with None for infinity and NaN."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _badness(check: Check) -> float:
    return math.inf if math.isnan(check.relative) else check.relative
