"""The key: each student's answers as a row of a table, and as a page of LaTeX."""

from fractions import Fraction
from math import isqrt
from typing import Any

import numpy as np

from svmqp import derive
from svmqp.homework.marking.parts import FORMS, SETS
from svmqp.homework.papers.sheet import Sheet, document, plain_latex, question_latex
from svmqp.homework.papers.statement import coordinates, fraction
from svmqp.homework.planting.variant import Variant
from svmqp.qp.problem import QP, exact_matrices


def key_row(sheet: Sheet) -> list[str]:
    """The right answer for each box, as a student would type it."""
    return [
        _typed(variant, part, letter)
        for question, variant in sheet
        for part, letter in question.fields.values()
    ]


def key_latex(sheet: Sheet) -> str:
    """The questions again, each with its answers and its worked solution."""
    body = []
    for question, variant in sheet:
        body += question_latex(question, variant, solved=True)
        for box, (part, letter) in question.fields.items():
            if shown := _shown(variant, part, letter):
                body.append(rf"\texttt{{{plain_latex(box)}}}\quad ${shown}$")
        if not variant.is_unique:
            body.append("This is one of several optima, and any of them earns the marks.")
        body += [derive(variant.problem, first_index=1).to_latex(standalone=False), r"\clearpage"]
    return document(sheet, "Key: ", body)


def _typed(variant: Variant, part: str, letter: str) -> str:
    if part in FORMS:
        return "; ".join(", ".join(map(str, row)) for row in _matrix(variant, part, letter))
    if part == "margin":
        square = 1 / variant.answer["norm²"]
        return str(_root(square) or f"sqrt({square})")
    value = variant.answer[part]
    if part in SETS:
        return "{" + ", ".join(str(i + 1) for i in value) + "}"
    return f"({', '.join(map(str, value))})" if isinstance(value, tuple) else str(value)


def _shown(variant: Variant, part: str, letter: str) -> str:
    if part in FORMS:
        rows = r" \\ ".join(" & ".join(map(_entry, r)) for r in _matrix(variant, part, letter))
        return rows and rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    if part == "margin":
        square = 1 / variant.answer["norm²"]
        root = _root(square)
        return fraction(root) if root else rf"\sqrt{{{fraction(square)}}} \approx {square**0.5:.4f}"
    value = variant.answer[part]
    if part in SETS:
        return rf"\{{{', '.join(str(i + 1) for i in value)}\}}"
    return coordinates(value) if isinstance(value, tuple) else fraction(value)


def _matrix(variant: Variant, form: str, letter: str) -> list[list[Any]]:
    problem = variant.problem
    if isinstance(problem, QP):
        qp = problem if form == "primal" else problem.dual(reduced=True)
    else:
        qp = getattr(problem, form)()
    rows = np.atleast_2d(getattr(exact_matrices(qp), letter)).tolist()
    # The features of a polynomial kernel hold square roots.
    return [[v if v.denominator < 10**6 else float(v) for v in row] for row in rows if row]


def _entry(value: Fraction | float) -> str:
    return f"{value:.4f}" if isinstance(value, float) else fraction(value)


def _root(square: Fraction) -> Fraction | None:
    root = Fraction(isqrt(square.numerator), isqrt(square.denominator))
    return root if root**2 == square else None
