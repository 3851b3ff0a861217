"""`check`: anybody's answer to any problem."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.arrays import as_positive
from svmqp.display.letters import symbol_of
from svmqp.display.table import Table
from svmqp.display.text import listing
from svmqp.errors import InfeasibleError, InputError, UnboundedError
from svmqp.formats.from_cvxpy import is_cvxpy_problem
from svmqp.grading import typed
from svmqp.grading.hints import HINTS
from svmqp.grading.judgement import AnswerPart, Judgement, Submitted
from svmqp.grading.key import AnswerKey, Held
from svmqp.grading.keys import key_of
from svmqp.grading.lines import LineReport
from svmqp.grading.numbers import judge_numbers, with_checks, yes_or_no
from svmqp.grading.parts import by_part, find_part, is_number, read_number
from svmqp.grading.rounding import is_long
from svmqp.grading.solvers import STOPPED_EARLY, held_by_program
from svmqp.grading.svm.answer import offset_sign
from svmqp.problems.conversion import ProblemLike
from svmqp.qp.report import Report
from svmqp.tolerances import DEFAULT_TOL, NEAR_OPTIMUM


def check(
    problem: ProblemLike,
    answer: object = None,
    *,
    require: Iterable[str] = (),
    offset: str = "plus",
    tol: float = DEFAULT_TOL,
    **parts: object,
) -> Report:
    """Judge an answer, and return a report that is true if it passed.

    Numbers are judged by the KKT conditions, and those that are left out are filled in.
    `report.parts` says which parts are right. If a known mistake explains a wrong answer, its name
    is in `report.mistakes`, and a sentence about it in `report.hints`.

    Args:
        problem: A text, a QP, a cvxpy Problem, an SVM or one of `svmqp.problems`. A solved cvxpy
            Problem needs no answer: the values that it holds are judged.
        answer: A mapping from parts to values, a solution, a model or a fitted SVC.
        require: Parts that fail if they are left out.
        offset: "minus" if the course writes f(x) = w·x − b.
        tol: The largest relative residual that passes.
        **parts: The parts by name, in place of `answer`: variables, `lam`, `nu`, `objective`,
            `status`, sets such as `active`, or formulas such as `lagrangian`.

    >>> from svmqp import QP, hard_margin
    >>> report = check(hard_margin([1, 3], [-1, 1]), w=1, b=2)
    >>> report.parts, report.mistakes
    ({'w': True, 'b': False}, ('sign_of_b',))
    >>> qp = QP(P=[[2]], c=[0], G=[[-3]], h=[-1])  # minimise x² subject to 3x ≥ 1
    >>> check(qp, x="1/3").passed, check(qp, x="1/3", lam="-2/9").mistakes
    (True, ('sign_of_lam',))
    """
    sign, tol, key = offset_sign(offset), as_positive(tol, "tol"), key_of(problem)
    if answer is not None and any(value is not None for value in parts.values()):
        raise InputError("Give either one answer, or its parts by name, but not both.")
    if sign < 0 and not key.has_offset:
        raise InputError(
            "offset='minus' is the sign of b, and this problem has none. Leave it out."
        )
    if is_cvxpy_problem(answer):
        held = held_by_program(key, answer, answer is problem)
    elif answer is None and not parts and is_cvxpy_problem(problem):
        held = held_by_program(key, problem, True)
    elif answer is None or isinstance(answer, Mapping):
        held = Held(parts if answer is None else answer)
    elif (
        isinstance(answer, list | tuple | str | np.ndarray | int | float)
        and not key.problem.lists_every_block
    ):
        held = Held({"x": answer})
    else:
        held, offset = key.held_by(answer), "plus"
    given, missing = _sorted_out(key, held, require)
    if not given and not missing:
        first = key.quantities.names()[0]
        raise InputError(f"There is too little to check. Give {first}, or another part by name.")
    submitted = Submitted(answers={p.name: v for p, v in given.items()}, offset=offset, tol=tol)
    numbers = {part: value for part, value in given.items() if is_number(key, part)}
    others = {part: _judged(part, v, submitted) for part, v in given.items() if part not in numbers}
    report = held.explain(_on_numbers(key, numbers, submitted, held.is_by_hand))
    return _with_missing(_with_others(report, others), missing)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PartsReport(Report):
    """A report on parts that have no residuals to show, such as a set or a formula."""

    def _tables(self) -> list[Table]:
        return []

    def _verdict(self) -> str:
        return "PASSED." if self.passed else "FAILED."


def _sorted_out(
    key: AnswerKey, held: Held, require: str | Iterable[str]
) -> tuple[dict[AnswerPart, Any], list[str]]:
    """The parts that were given, and the names of those that are required or left as `...`."""
    if not isinstance(require, Iterable):
        raise InputError(f"require={require!r} names no parts. Give names, as ('x', 'lam').")
    names = [require] if isinstance(require, str) else require
    wanted = [find_part(key, name, "require").name for name in names]
    stated = {name: value for name, value in held.parts.items() if value is not None}
    found = by_part(key, stated, "The answer")
    given = {part: value for part, value in found.items() if not typed.is_blank(value)}
    asked = [part.name for part in found] + (wanted if held.is_by_hand else [])
    missing = [name for name in dict.fromkeys(asked) if name not in {p.name for p in given}]

    def is_empty(name: str) -> bool:  # ν, where there are no equalities
        return (quantity := key.quantities.find(name)) is not None and not quantity.length

    for part in [part for part in given if is_empty(part.name)]:
        key.read(key.quantities[part.name], given.pop(part))  # to refuse any entries
    return given, [name for name in missing if not is_empty(name)]


def _judged(part: AnswerPart, value: Any, submitted: Submitted) -> Judgement:
    try:
        return part.judge(value, submitted)
    except (InfeasibleError, UnboundedError) as verdict:
        return Judgement(False, reason=f"No answer can pass. {verdict}")


def _on_numbers(
    key: AnswerKey, numbers: Mapping[AnswerPart, Any], submitted: Submitted, diagnose: bool
) -> Report:
    if not numbers:
        return PartsReport(title=key.problem.title, checks=())
    readings = {p.name: read_number(key, p.name, value, submitted) for p, value in numbers.items()}
    given = {reading.name: reading.values for reading in readings.values()}
    report = judge_numbers(key, given, submitted.tol, diagnose)
    remarks = []
    if submitted.offset == "minus" and "b" in given:
        remarks.append("b was read as in w·x − b. This report writes w·x + b, so its b is −b.")
    is_unexplained = diagnose and report.verdict == "fail" and report.parts and not report.mistakes
    if is_unexplained and "existence" not in report and any(map(is_long, given.values())):
        remarks += [STOPPED_EARLY] if key.distance(given) <= NEAR_OPTIMUM else []
    parts = {name: report.parts[r.name] for name, r in readings.items() if r.name in report.parts}
    return replace(report, parts=parts, remarks=(*report.remarks, *remarks))


def _with_others(report: Report, others: Mapping[AnswerPart, Judgement]) -> Report:
    """The report with the verdicts on the parts that are not numbers."""
    own = {part: found.report for part, found in others.items() if found.report is not None}
    if len(own) == len(others) == 1 and not report.checks:
        ((part, only),) = own.items()
        if only.passed == others[part].is_right:
            return replace(only, parts={part.name: only.passed})
    open_ = [part for part, found in others.items() if not found.is_right]
    if open_ and all(part in own and own[part].undecided for part in open_) and not report.failures:
        parts = {**report.parts, **{part.name: found.is_right for part, found in others.items()}}
        return replace(own[open_[0]], parts=parts)
    hints, remarks = dict(zip(report.mistakes, report.hints, strict=True)), list(report.remarks)
    for part, found in others.items():
        report = with_checks(
            report, yes_or_no(part.name, f"the right {part.label}", found.is_right)
        )
        hints |= {name: HINTS[name] for name in found.mistakes if name not in hints}
        said = f"Read as {found.reading}. " if found.reading else ""
        if found.follows_from:
            said += f"It is wrong, but it follows from your {found.follows_from}. "
        if said or found.reason:
            remarks.append(f"{part.label}: {said}{found.reason}".strip())
    return replace(
        next((r for r in own.values() if isinstance(r, LineReport)), report),
        checks=report.checks,
        parts={**report.parts, **{part.name: found.is_right for part, found in others.items()}},
        remarks=tuple(remarks),
        mistakes=tuple(hints),
        hints=tuple(hints.values()),
    )


def _with_missing(report: Report, missing: list[str]) -> Report:
    if not missing:
        return report
    formula = f"{listing('', [*map(symbol_of, missing)], most=len(missing))} given"
    report = with_checks(report, yes_or_no("answered", formula, False))
    parts = {**report.parts, **dict.fromkeys(missing, False)}
    return replace(report, parts=parts, missing=tuple(missing))
