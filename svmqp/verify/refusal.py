"""An error as the command's output: a complaint, or a verdict with its certificate."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from svmqp.display.table import Table
from svmqp.display.terminal import show
from svmqp.errors import (
    InfeasibleError,
    InputError,
    NotConvexError,
    NotSeparableError,
    SolverError,
    SvmqpError,
    UnboundedError,
)
from svmqp.process import reader_may_leave
from svmqp.qp.report import to_json
from svmqp.verify.advice import reworded
from svmqp.verify.status import BAD_INPUT, FAILED, NO_SOLUTION, print_json
from svmqp.verify.subject import Subject


def refuse(error: SvmqpError, subject: Subject, as_json: bool) -> int:
    """Print the error after the notes on the file, and return the exit status."""
    certificate, message = getattr(error, "certificate", None), reworded(str(error))
    with reader_may_leave():
        if as_json:
            details: dict[str, Any] = {"kind": type(error).__name__, "message": message}
            if certificate is not None:
                details["certificate"] = to_json(vars(certificate))
            print_json(False, {"input": subject.notes, "error": details})
        elif certificate is not None:  # a verdict about the problem is a result, not a complaint
            show([*subject.notes, "", *explanation(error, subject)])
        else:
            show(subject.notes)
            show([f"error: {message}"], sys.stderr)
    if isinstance(error, InputError):
        return BAD_INPUT
    return FAILED if isinstance(error, SolverError) else NO_SOLUTION


def explanation(error: SvmqpError, subject: Subject) -> list[str | Table]:
    """Why there is no answer, with the certificate if the error has one."""
    has_certificate = getattr(error, "certificate", None) is not None
    return [reworded(str(error)), *(_certificate_tables(error, subject) if has_certificate else [])]


def _certificate_tables(error: Any, subject: Subject) -> list[Table]:
    certificate = error.certificate
    if isinstance(error, NotSeparableError):
        return [_nonzero("weights λ with Σλyx = 0", "point", certificate.weights)]
    if isinstance(error, NotConvexError):
        if subject.data is None:
            return [_nonzero("a direction v with Av = 0 and vᵀPv < 0", "variable", error.direction)]
        return [_nonzero("a direction v with vᵀKv < 0", "point", error.direction)]
    problem = subject.problem
    qp = problem.primal() if problem.is_convex_qp and not problem.has_kernel else None
    if qp and isinstance(error, InfeasibleError):
        title = "weights λ ≥ 0 and ν with Gᵀλ + Aᵀν = 0 and hᵀλ + kᵀν < 0"
        weights, rows = [*certificate.lam, *certificate.nu], qp.inequality_names + qp.equality_names
        return [_nonzero(title, "row", weights, rows)]
    if qp and isinstance(error, UnboundedError):
        values = zip(qp.variable_names, certificate.point, certificate.direction, strict=True)
        title = "Certificate: x + tv is feasible for all t ≥ 0, and the objective improves"
        return [Table(("variable", "x", "v"), tuple(values), title)]
    return []


def _nonzero(title: str, noun: str, values: Any, names: Sequence[str] = ()) -> Table:
    rows = tuple((names[i] if names else i + 1, values[i]) for i in np.flatnonzero(values).tolist())
    return Table((noun, "value"), rows, f"Certificate: {title}")
