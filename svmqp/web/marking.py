"""A verdict on each line of a student's working, without any figure of the answer."""

import re
from dataclasses import replace
from functools import singledispatch
from typing import cast

from svmqp import check
from svmqp.errors import InputError, SvmqpError
from svmqp.grading import HINTS
from svmqp.grading.lines import CheckedLine, LineReport
from svmqp.grading.working.prose import MAX_LINES
from svmqp.playground.wording import without_code
from svmqp.problems.problem import Problem
from svmqp.svm.problem import SVM
from svmqp.web.blocks import Block, verdict

_WORDS = {
    "right": "Right.",
    "wrong": "Not right.",
    "follows": "Follows.",
    "unchecked": "Not checked.",
}


_STATUS = re.compile(r"(?i)(?:(?:it|the problem) is )?(infeasible|unbounded)\.?")
_POINT = re.compile(r"\([-−+\d./ ]+(?:,[-−+\d./ ]+)+\)")
_NUMBERS = re.compile(r" *([^\W\d][\w ]*?) *= *([-−+]?[\d./]+|\([-−+\d./, ]+\)) *(?:[,;]|$)")
_PART = re.compile(r"([^=:]+?) *[=:] *([^=]+)")


def marks(problem: Problem, working: str) -> list[Block]:
    """A headline, and then each line with its verdict."""
    if not working.strip():
        raise InputError("Write some working first, such as x = 2.")
    lines = _numbers_alone(problem, working) or [
        _as_a_part(problem, line)
        for line in cast(LineReport, check(problem, working=working)).lines
    ]
    verdicts = [line.verdict for line in lines]
    if "wrong" in verdicts:
        headline = verdict("failed", f"Look again at line {lines[verdicts.index('wrong')].number}")
    elif "right" not in verdicts:
        headline = verdict("open", "No line could be checked")
    elif "unchecked" in verdicts:
        headline = verdict("open", "Every line that could be checked is right")
    else:
        headline = verdict("passed", "Every line is right")
    return [headline, *map(_line, lines)]


@singledispatch
def sample(problem: Problem) -> str:
    """What may be written about this problem, for the empty box."""
    first = [f"{name} = …" for name in problem.statement.unknowns][:2]
    return "\n".join(["L = …", ", ".join(first), "objective = …"])


@sample.register
def _(svm: SVM) -> str:
    return "alpha = (…)\nb = …" if svm.has_kernel else "w = (…)\nb = …\nalpha = (…)"


def _numbers_alone(problem: Problem, working: str) -> list[CheckedLine]:
    """The verdicts, if each line only gives numbers by name. These need no SymPy.

    Each line is judged with the right ones before it, so that all belong to one optimum.
    """
    rows = [(i, text.strip()) for i, text in enumerate(working.splitlines(), 1) if text.strip()]
    is_numeric = not any(_NUMBERS.sub("", text) for _, text in rows)
    if not (is_numeric and problem.is_convex_qp) or len(rows) > MAX_LINES:
        return []
    right: dict[str, str] = {}
    lines = []
    for number, text in rows:
        parts = right | dict(_NUMBERS.findall(text))
        line = _judged(problem, CheckedLine(number=number, text=text, verdict="unchecked"), parts)
        # Working may round its decimals, which a bare number may not.
        if line.verdict == "unchecked" or (line.verdict == "wrong" and "." in text):
            return []
        right = parts if line.verdict == "right" else right
        lines.append(line)
    return lines


def _as_a_part(problem: Problem, line: CheckedLine) -> CheckedLine:
    """A line that is no formula may be a part of an answer, as "price of flour = 2" is."""
    text = line.text.strip()
    if line.verdict != "unchecked" or line.reading:
        return line
    if status := _STATUS.fullmatch(text):
        return _judged(problem, line, {"status": status[1].lower()})
    if _POINT.fullmatch(text) and problem.statement:
        reading = f"({', '.join(problem.statement.unknowns)}) = {text}"
        return _judged(problem, replace(line, reading=reading), text)
    part = _PART.fullmatch(text)
    return _judged(problem, line, {part[1]: part[2]}) if part else line


def _judged(problem: Problem, line: CheckedLine, answer: object) -> CheckedLine:
    """The line with the verdict on this answer, or unchanged if there is none."""
    try:
        report = check(problem, answer)
    except SvmqpError:
        return line
    if report.undecided or not report.parts:
        return line
    judged = replace(line, reason="", mistake=next(iter(report.mistakes), ""))
    return replace(judged, verdict="right" if report.passed else "wrong")


def _line(line: CheckedLine) -> Block:
    # The reason for a wrong line may quote the right answer. A known mistake's hint does not.
    hint = HINTS.get(line.mistake, "") if line.verdict == "wrong" else line.reason
    return "line", {
        "verdict": line.verdict,
        "words": _WORDS[line.verdict],
        "text": line.text,
        "reading": "" if line.reading == line.text.strip() else line.reading,
        "hint": without_code(hint),
    }
