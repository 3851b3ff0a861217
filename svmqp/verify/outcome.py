"""What a run of the command found, before it is printed or saved."""

from argparse import Namespace
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from svmqp.display.table import Table
from svmqp.errors import SolverError
from svmqp.svm.conditions import SVMReport
from svmqp.svm.problem import SVM
from svmqp.train.certify import Certification, certify

if TYPE_CHECKING:
    from svmqp.data import Dataset

_FIGURES = ("primal_objective", "dual_objective", "relative_gap", "w", "b", "n_support")


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """`blocks` are for the terminal and `document` for JSON.

    --plot and --report show `reports`, which are about `data`, with its `notes` on how it was read.
    """

    passed: bool
    blocks: list[str | Table]
    document: dict[str, Any]
    data: "Dataset"
    notes: list[str]
    reports: list[SVMReport]
    extras: list[str | Table] = field(default_factory=list)


def run_backend(svm: SVM, backend: str, args: Namespace) -> Certification | SolverError:
    """One back-end's certificate. If it gives no answer, the others still get their turn."""
    try:
        return certify(svm, backend, polish=not args.raw, tol=args.tol, time_limit=args.time_limit)
    except SolverError as error:
        return error


def run_document(backend: str, run: SVMReport | SolverError) -> dict[str, Any]:
    """One entry of "runs", with the same keys whatever happened."""
    blank: dict[str, Any] = {
        "backend": backend,
        "passed": False,
        **dict.fromkeys(_FIGURES),
        "checks": [],
    }
    if isinstance(run, SolverError):
        return blank | {"error": {"kind": "SolverError", "message": str(run)}}
    return blank | run.to_dict()
