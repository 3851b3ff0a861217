"""What a run of the command found, before it is printed or saved."""

from argparse import Namespace
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

import svmqp
from svmqp.display.table import Table
from svmqp.errors import SolverError
from svmqp.problems.solution import Solution
from svmqp.qp.report import to_json
from svmqp.verify.subject import Subject

SOLUTION = "solution"  # the back-end of an answer that the user brought
_FIGURES = ("primal_objective", "dual_objective", "relative_gap", "w", "b", "n_support")


@dataclass(frozen=True)
class Run:
    """The `report` on the answer of a back-end or on one `typed` in a `file`, or an `error`."""

    backend: str
    report: Any = None
    error: SolverError | None = None
    file: str = ""
    typed: dict[str, Any] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        """Whether there is an answer, and it passed."""
        return self.report is not None and self.report.passed

    def document(self) -> dict[str, Any]:
        """One entry of "runs", which has the same first keys whatever happened."""
        entry: dict[str, Any] = {"backend": self.backend, "passed": False}
        entry |= {**dict.fromkeys(_FIGURES), "checks": []}
        if self.report is None:
            return entry | {"error": {"kind": "SolverError", "message": str(self.error)}}
        answer = getattr(self.report, "primal", None)
        if answer is not None:
            entry |= _figures_of(answer, getattr(self.report, "dual", answer))
        return entry | self.report.to_dict() | ({"file": self.file} if self.file else {})


@dataclass(frozen=True, kw_only=True)
class Verification:
    """`blocks` are for the terminal and `document` for JSON.

    The files show the `subject`, the `runs` that gave an answer to it, and its exact `proof`.
    Where there is no answer, `failure` says why.
    """

    passed: bool
    blocks: list[str | Table]
    document: dict[str, Any]
    subject: Subject
    runs: list[Run]
    proof: list[str | Table] = field(default_factory=list)
    failure: list[str | Table] = field(default_factory=list)


def run_backend(problem: Any, backend: str, args: Namespace) -> Run:
    """One back-end's certificate. If it gives no answer, the others still get their turn."""
    options = {"polish": not args.raw, "tol": args.tol, "time_limit": args.time_limit}
    try:
        return Run(backend, svmqp.certify(problem, backend, **options))
    except SolverError as error:
        return Run(backend, error=error)


@singledispatch
def _figures_of(primal: Solution, dual: Solution) -> dict[str, Any]:
    figures: dict[str, Any] = {
        key: dict(getattr(primal, key)) for key in ("values", "multipliers", "prices")
    }
    if primal.problem.points is not None:
        figures |= {name: primal.values.get(name) for name in ("w", "b")}
        figures["n_support"] = len(dual.support) if "support" in dual.values else None
    elif primal.problem.is_convex_qp:
        figures |= primal.point._asdict()
    return to_json(figures)


@_figures_of.register
def _(primal: svmqp.Model, dual: Solution) -> dict[str, Any]:
    return {}  # its report has w and b
