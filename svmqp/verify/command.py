"""From the command's arguments to its output and its exit status."""

import json
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from svmqp.arrays import as_positive
from svmqp.backends.registry import available_backends, default_backend, find_method
from svmqp.display.table import Table
from svmqp.display.terminal import show
from svmqp.errors import InputError, NotConvexError, NotSeparableError, SolverError, SvmqpError
from svmqp.qp.report import to_json
from svmqp.verify.arguments import PROBLEM_OPTIONS, READER_OPTIONS, parse
from svmqp.verify.outcome import Outcome

JSON_FORMAT = 1
PASSED, FAILED, BAD_INPUT, NO_SOLUTION, INTERRUPTED = 0, 1, 2, 3, 130


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    as_json = "--json" in argv
    notes: list[str] = []
    try:
        args = parse(argv)
        with redirect_stdout(sys.stderr):  # some solvers print unasked
            outcome = _verify(args, notes)
            saved = _save_files(outcome, args)
    except SvmqpError as error:
        if not isinstance(error, InputError) and (args.plot or args.report):
            notes.append("No file was written, because there is no solution to show.")
        return _refuse(error, notes, as_json)
    except MemoryError:
        advice = "Use fewer points, or --backend smo or ipm, which never form the whole QP."
        return _refuse(InputError(f"This does not fit in memory. {advice}"), notes, as_json)
    except KeyboardInterrupt:
        show(["Interrupted."], sys.stderr)
        return INTERRUPTED
    if as_json:
        _print_json(outcome.passed, outcome.document)
    else:
        show([*outcome.blocks, *saved])
    return PASSED if outcome.passed else FAILED


def _verify(args: Namespace, notes: list[str]) -> Outcome:
    _check_arguments(args)
    backends = list(dict.fromkeys(name.lower() for name in args.backend or ()))
    for name in backends:
        find_method(name)
    # Both jobs import scikit-learn, for which --help and a mistyped option should not wait.
    if args.file is None:
        from svmqp.verify.suite import verify_suite

        return verify_suite(args, backends or list(available_backends()))
    from svmqp.verify.file_job import verify_file

    return verify_file(args, backends or ([] if args.solution else [default_backend()]), notes)


def _check_arguments(args: Namespace) -> None:
    """Refuse what would otherwise be ignored, or would fail only after the solve."""
    as_positive(args.tol, "tol")
    given = [
        name
        for name in (*READER_OPTIONS, *PROBLEM_OPTIONS, "solution")
        if vars(args)[name] is not None
    ]
    given += ["exact"] * args.exact
    if args.file is None and given:
        flag = "-C" if given[0] == "C" else f"--{given[0].replace('_', '-')}"
        raise InputError(f"{flag} is about your own data. Give a FILE, or leave it out.")
    if args.offset and not args.solution:
        raise InputError("--offset describes your own solution. Add --solution FILE.")
    if args.plot and Path(args.plot).suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"Cannot tell the format of {args.plot!r}. End it in .png, .pdf or .svg.")
    taken = [Path(name).resolve() for name in (args.file, args.solution) if name]
    for name in filter(None, (args.plot, args.report)):
        path = Path(name).resolve()
        if path in taken:
            raise InputError(f"Writing {name!r} would replace a file of this run. Name another.")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {name!r}. Name a file in a folder that exists.")
        taken.append(path)


def _save_files(outcome: Outcome, args: Namespace) -> list[str]:
    if not (args.plot or args.report):
        return []
    if not outcome.reports:
        return ["No file was written, because no back-end gave an answer."]
    from svmqp.verify.page import save_page, save_plot  # matplotlib is slow to import

    saved = []
    for path, save in ((args.plot, save_plot), (args.report, save_page)):
        if path:
            save(outcome, path)
            saved.append(f"Wrote {path}, about {outcome.data.name}.")
    return saved


def _refuse(error: SvmqpError, notes: list[str], as_json: bool) -> int:
    certificate = getattr(error, "certificate", None)
    if as_json:
        details: dict[str, Any] = {"kind": type(error).__name__, "message": str(error)}
        if certificate is not None:
            details["certificate"] = to_json(vars(certificate))
        _print_json(False, {"input": notes, "error": details})
    elif certificate is not None:  # a verdict about the problem is a result, not a complaint
        show([*notes, "", str(error), *_certificate_table(error)])
    else:
        show(notes)
        show([f"error: {error}"], sys.stderr)
    if isinstance(error, InputError):
        return BAD_INPUT
    return FAILED if isinstance(error, SolverError) else NO_SOLUTION


def _certificate_table(error: SvmqpError) -> list[Table]:
    if isinstance(error, NotSeparableError):
        title, values = "Certificate: weights λ with Σλyx = 0", error.certificate.weights
    elif isinstance(error, NotConvexError):
        title, values = "Certificate: a direction v with Σv = 0 and vᵀKv < 0", error.direction
    else:
        return []
    rows = tuple((int(i), values[i]) for i in np.flatnonzero(values))
    return [Table(("point", "value"), rows, title)]


def _print_json(passed: bool, document: dict[str, Any]) -> None:
    # Fractions become strings such as "1/3".
    print(json.dumps({"format": JSON_FORMAT, "passed": passed, **document}, indent=2, default=str))
