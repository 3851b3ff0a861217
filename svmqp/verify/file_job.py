"""Verifying the problem in a user's file. Every kind of problem goes this way."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import svmqp
from svmqp.display.table import FAIL, PASS, Table
from svmqp.display.text import number
from svmqp.errors import InputError, SolverError
from svmqp.files import decode
from svmqp.formats import MAX_TEXT_BYTES, naming, parse_object
from svmqp.qp.report import short
from svmqp.verify.status import JSON_FORMAT_OF_A_MAXIMUM
from svmqp.verify.subject import Subject
from svmqp.verify.verification import SOLUTION, Run, Verification, run_backend


def verify_file(subject: Subject, args: Namespace, backends: list[str]) -> Verification:
    """Judge each solution, prove the optimum if that is asked for, and certify on each back-end."""
    problem = subject.problem
    runs = [_judge(problem, name, args) for name in dict.fromkeys(args.solution or ())]
    limit = {} if args.time_limit is None else {"time_limit": args.time_limit}
    exact = svmqp.solve_exact(problem, **limit) if args.exact else None
    runs += [run_backend(problem, name, args) for name in backends]
    answered = [run for run in runs if run.report is not None]
    if not answered and exact is None:
        raise SolverError(" ".join(str(run.error) for run in runs))

    # The first report is shown in full, and any other only if it has a failure to show.
    blocks: list[str | Table] = [*subject.notes, ""]
    for run in runs:
        if run.report is None:
            blocks.append(str(run.error))
        elif run is answered[0] or not run.passed:
            blocks += [*_answer_of(run), *run.report.blocks()]
    if len(runs) > 1:
        blocks.append(_side_by_side(runs))
    proof = [] if exact is None else ["", *exact.blocks()]
    blocks += proof
    document: dict[str, Any] = {"input": subject.notes, "runs": [run.document() for run in runs]}
    if exact is not None:
        document["exact"] = exact.to_dict()
    if problem.sense == "max":
        maxima = [exact.objective] if exact is not None and exact.report else []
        maxima += [run.document()["primal_objective"] for run in runs if run.passed]
        document |= {"format": JSON_FORMAT_OF_A_MAXIMUM, "maximum": next(iter(maxima), None)}
    passed = all(run.passed for run in runs) and (exact is None or exact.report.passed)
    return Verification(
        passed=passed, blocks=blocks, document=document, subject=subject, runs=answered, proof=proof
    )


def _answer_of(run: Run) -> list[Table]:
    """The values, multipliers and prices of a small problem that has names of its own."""
    answer = getattr(run.report, "primal", None)
    if answer is None or answer.problem.came_as_qp or answer.problem.lists_every_block:
        return []
    return list(answer.tables())


def _judge(problem: svmqp.Problem, name: str, args: Namespace) -> Run:
    answer = _read_solution(name, problem)
    offset = {"offset": args.offset} if args.offset else {}
    with naming(name):
        report = svmqp.check(problem, answer, tol=args.tol, **offset)
    if len(args.solution) > 1:
        report = replace(report, title=f"{name}: {report.title}")
    return Run(SOLUTION, report, file=name, typed=answer)


def _read_solution(name: str, problem: svmqp.Problem) -> dict[str, Any]:
    try:
        with Path(name).open("rb") as file:
            content = file.read(MAX_TEXT_BYTES + 1)
        if len(content) > MAX_TEXT_BYTES:
            raise ValueError(f"it is past the limit of {MAX_TEXT_BYTES // 2**20} MiB")
        return parse_object(decode(content)[0])
    except (OSError, ValueError) as error:
        example = (
            '{"x": [1, "1/2"]}, with any of x, lam and nu'
            if problem.came_as_qp
            else '{"w": [1, 0], "b": -1}, with any of the unknowns and their multipliers'
        )
        raise InputError(
            f"Cannot read {name!r} as JSON: {error}. Write it as {example}."
        ) from error


def _side_by_side(runs: list[Run]) -> Table:
    documents = [run.document() for run in runs]
    shown = {"primal": "primal_objective", "dual": "dual_objective", "worst residual": ""}
    shown |= {
        column: key
        for column, key in (("b", "b"), ("support", "n_support"))
        if any(document[key] is not None for document in documents)
    }
    rows = []
    for run, document in zip(runs, documents, strict=True):
        worst = "" if run.report is None else short(run.report.worst)
        figures = [_figure(document[key]) if key else worst for key in shown.values()]
        rows.append((run.file or run.backend, *figures, PASS if run.passed else FAIL))
    return Table(("back-end", *shown, "verdict"), tuple(rows), "Side by side")


def _figure(value: float | None) -> str:
    return "" if value is None else number(value, 9)
