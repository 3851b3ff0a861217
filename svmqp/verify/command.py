"""From the command's arguments to its output and its exit status."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

from svmqp.arrays import as_positive
from svmqp.backends.registry import available_backends, default_backend, find_method
from svmqp.display.terminal import show
from svmqp.errors import (
    InfeasibleError,
    InputError,
    NotConvexError,
    SolverError,
    SvmqpError,
    UnboundedError,
)
from svmqp.process import reader_may_leave
from svmqp.verify.advice import with_flags
from svmqp.verify.arguments import PROBLEM_OPTIONS, READER_OPTIONS, parse, refuse_options
from svmqp.verify.file_job import verify_file
from svmqp.verify.outputs import check_outputs, save_outputs
from svmqp.verify.refusal import explanation, refuse
from svmqp.verify.status import FAILED, PASSED, interrupted, print_json
from svmqp.verify.subject import Subject, read_subject
from svmqp.verify.verification import Verification


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    as_json, subject = "--json" in argv, Subject()
    try:
        args = parse(argv)
        with redirect_stdout(sys.stderr):  # some solvers print unasked
            verification = _verify(args, subject)
            saved = save_outputs(verification, args)
    except SvmqpError as error:
        return refuse(error, subject, as_json)
    except MemoryError:
        advice = "Use a smaller problem, or for an SVM --backend smo or ipm, which form no QP."
        return refuse(InputError(f"This does not fit in memory. {advice}"), subject, as_json)
    except KeyboardInterrupt:
        return interrupted(as_json, subject.notes)
    with reader_may_leave():
        if as_json:
            print_json(verification.passed, verification.document)
        else:
            show([*map(with_flags, verification.blocks), *saved])
    return PASSED if verification.passed else FAILED


def _verify(args: Namespace, subject: Subject) -> Verification:
    _check_arguments(args)
    backends = list(dict.fromkeys(find_method(name).name for name in args.backend or ()))
    if args.file is None:
        from svmqp.verify.suite import verify_suite  # its data need scikit-learn

        return verify_suite(args, backends or list(available_backends()))
    backends = backends or ([] if args.solution else [default_backend()])
    try:
        read_subject(args, subject)
        return verify_file(subject, args, backends)
    except (InfeasibleError, UnboundedError, NotConvexError, SolverError) as error:
        failure = explanation(error, subject)
        nothing = Verification(
            passed=False, blocks=[], document={}, subject=subject, runs=[], failure=failure
        )
        subject.notes += save_outputs(nothing, args)
        raise


def _check_arguments(args: Namespace) -> None:
    """Refuse what would otherwise be ignored, or would fail only after the solve."""
    as_positive(args.tol, "--tol")
    if args.time_limit is not None and not args.time_limit > 0:
        raise InputError("--time-limit must be positive. Give it in seconds, or leave it out.")
    if args.file is None:
        options = (*READER_OPTIONS, *PROBLEM_OPTIONS, "solution", "exact")
        refuse_options(args, options, "is about your own problem. Give a FILE, or leave it out.")
    if not args.solution:
        refuse_options(args, ["offset"], "describes your own solution. Add --solution FILE.")
    check_outputs(args)
