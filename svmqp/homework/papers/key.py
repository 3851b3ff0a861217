"""The key: each student's answers as a row of a table, and worked out in LaTeX."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from svmqp import derive, parse
from svmqp.errors import InputError, SvmqpError
from svmqp.homework.papers.latex import document, labelled, opening, question_latex
from svmqp.homework.papers.markup import as_latex, plain_latex
from svmqp.homework.papers.sheet import Sheet, heading
from svmqp.homework.papers.statement import typeset
from svmqp.homework.planting.variant import Variant
from svmqp.homework.question import Question
from svmqp.language.printing import to_latex
from svmqp.language.reading import read_line, read_problem
from svmqp.problems.problem import Problem
from svmqp.qp.problem import exact_matrices
from svmqp.worked import methods

GENERAL = "_derivations.tex"  # no student's file begins with _
# Elimination is the shortest working. These parts ask for another.
_METHODS = {
    "simplex_steps": "simplex",
    "active_set_steps": "active-set",
    "smo_steps": "smo",
    "kkt": "cases",
}


def key_row(sheet: Sheet) -> list[str]:
    """The right answer for each box, as a student would type it."""
    return [
        typed_answer(variant, part, letter)
        for question, variant in sheet
        for part, letter in question.fields.values()
    ]


def typed_answer(variant: Variant, part: str, letter: str) -> str:
    """The right answer for one box."""
    if letter:
        return "; ".join(", ".join(map(str, row)) for row in _matrix(variant, part, letter))
    return variant.model(part)


def typeset_answers(question: Question, variant: Variant) -> Iterator[tuple[str, list[str]]]:
    """Each box, with the lines of its right answer."""
    for box, (part, letter) in question.fields.items():
        if not letter:
            yield box, _typeset(variant, part)
        elif rows := _matrix(variant, part, letter):
            yield box, [f"${typeset(rows)}$"]


def key_latex(sheet: Sheet) -> str:
    """The questions again with their answers, and after them the working in numbers."""
    body, working = opening(sheet, "Key: "), [r"\clearpage\small"]
    for question, variant in sheet:
        body += question_latex(question, variant)
        for box, lines in typeset_answers(question, variant):
            body += [labelled(box, as_latex(lines[0])), *map(as_latex, lines[1:])]
        method = next((_METHODS[p] for p in question.marks if p in _METHODS), "elimination")
        # The dual in numbers is long, and is left out unless it was asked for.
        asks_dual = any(part.startswith("dual") for part in question.marks)
        working.append(rf"\section*{{Working for {question.name}}}")
        working.append(_worked(variant.as_problem, "numbers" if asks_dual else "solution", method))
    return document(body + working)


def general_latex(sheet: Sheet) -> str:
    """The derivation of each question in symbols, which is the same for every student."""
    body = [rf"\section*{{Derivations: {plain_latex(sheet.assignment.title)}}}"]
    for question, variant in sheet:
        data, problem = variant.data, variant.as_problem
        if "text" in data:  # with its letters, and not with one student's numbers
            problem = parse(data["text"], **data["values"])
        body += [rf"\section*{{{heading(question)}}}", _worked(problem, "symbols")]
    return document(body)


@lru_cache(maxsize=256)
def _worked(problem: Problem, section: str, method: str | None = None) -> str:
    try:
        worked = derive(
            problem, method=method if method in methods(problem) else None, sections=section
        )
    except SvmqpError as error:  # the answers above are proved all the same
        return plain_latex(f"There is no worked solution. {error}")
    # Its headings stand below ours.
    return rf"{{\let\section\subsection {worked.to_latex(standalone=False)}}}"


@lru_cache(maxsize=1024)
def _typeset(variant: Variant, name: str) -> list[str]:
    part, model = variant.part(name), variant.model(name)
    if part.sort in ("number", "vector", "set"):
        remark = "" if part.is_unique() else " (one of several right answers)"
        values = part.values()
        if part.sort == "set":
            members = ", ".join(str(i) for i, flag in enumerate(values, start=1) if flag)
            return [rf"$\{{{members}\}}${remark}"]
        if all(isinstance(value, Fraction | int) for value in values):
            return [f"${typeset(values)}${remark}"]
        return [rf"{_formula(model)} $\approx {typeset([*map(float, values)])}${remark}"]
    with suppress(InputError):
        return [f"${to_latex(read_problem(model))}$"]
    return (
        [model]
        if part.sort == "word"
        else [_formula(line) for line in model.splitlines() if line.strip()]
    )


def _formula(line: str) -> str:
    try:
        return ", ".join(f"${to_latex(node)}$" for node in read_line(line))
    except InputError:
        return line


@lru_cache(maxsize=64)
def _matrices(variant: Variant, form: str) -> Any:
    return exact_matrices(getattr(variant.as_problem, form)())


def _matrix(variant: Variant, form: str, letter: str) -> list[list[Any]]:
    rows = np.atleast_2d(getattr(_matrices(variant, form), letter)).tolist()
    # The features of a polynomial kernel hold square roots.
    return [[v if v.denominator < 10**6 else float(v) for v in row] for row in rows if row]
