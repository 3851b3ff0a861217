"""The page of --report: one self-contained file of HTML."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from functools import singledispatch
from pathlib import Path
from textwrap import shorten
from typing import Any

import numpy as np

from svmqp.data import Dataset
from svmqp.display.page import html_page
from svmqp.display.table import Table, as_html
from svmqp.display.text import number
from svmqp.errors import InputError, NotConvexError
from svmqp.problems import Problem
from svmqp.qp.problem import augmented
from svmqp.svm.conditions import SVMReport
from svmqp.svm.model import Model
from svmqp.verify import picture
from svmqp.verify.advice import with_flags
from svmqp.verify.verification import Run, Verification

MOST_POINTS = 1000
MOST_COLUMNS = 30
_FORMS = ("primal", "dual")


def render(verification: Verification, suffix: str) -> bytes:
    """The data, the matrices, both solutions and every check."""
    subject, reports = verification.subject, [run.report for run in verification.runs]
    verdict = "Every check passed." if verification.passed else "Not every check passed."
    sections: dict[str, Sequence[str | Table]] = {
        "Why there is no answer": verification.failure,
        "Checks": [with_flags(block) for report in reports for block in report.blocks()],
        "Solutions": [block for run in verification.runs for block in _solutions(run)],
        "Exact proof": verification.proof,
        "Matrices": _matrices(subject.problem),
        "Data": [*subject.notes, *([] if subject.data is None else [_data(subject.data)])],
    }
    body = "\n".join(
        f"<h2>{heading}</h2>\n{as_html(blocks, MOST_POINTS)}"
        for heading, blocks in sections.items()
        if blocks
    )
    top = f"<p><b>{'No optimum was found.' if verification.failure else verdict}</b></p>\n"
    if verification.runs:
        image = base64.b64encode(picture.render(verification, ".png")).decode()
        top += f'<img alt="The answer and its checks" src="data:image/png;base64,{image}">\n'
    return html_page(f"Report: {subject.name}", top + body).encode()


def _solutions(run: Run) -> Sequence[str | Table]:
    # A curved problem is solved by cases, without its dual.
    answers = {form: getattr(run.report, form) for form in _FORMS if hasattr(run.report, form)}
    found = (_answer(each, f"The {form} on {each.backend}") for form, each in answers.items())
    return [block for blocks in found for block in blocks] or _own_solution(run.report, run)


@singledispatch
def _own_solution(report: Any, run: Run) -> Sequence[str | Table]:
    parts = tuple((name, shorten(str(value), 2000)) for name, value in run.typed.items())
    return [Table(("part", "value"), parts, f"Your solution, in {Path(run.file).name}")]


@_own_solution.register
def _(report: SVMReport, run: Run) -> Sequence[str | Table]:
    return _answer(Model(report=report, form="primal", backend="", status=""), "Your solution")


def _answer(answer: Any, name: str) -> Sequence[str | Table]:
    heading = f"{name}: objective {number(answer.objective, 9)}, {answer.summary()}."
    return [heading, *_details(answer, name)]


@singledispatch
def _details(answer: Any, name: str) -> Sequence[str | Table]:
    return [*answer.tables()]


@_details.register
def _(model: Model, name: str) -> Sequence[str | Table]:
    table = replace(model.points(), title=name)
    if model.w is None or len(model.w) <= 6:  # the summary has all of it
        return [table]
    return [f"w = ({', '.join(map(number, model.w[:MOST_POINTS]))})", table]


def _matrices(problem: Problem | None) -> Sequence[str | Table]:
    if problem is None or not problem.is_convex_qp:
        return []
    blocks: list[str | Table] = ["Each QP is: minimise ½xᵀPx + cᵀx + d subject to Gx ≤ h, Ax = k."]
    if problem.sense == "max":
        blocks.append("The primal's matrices minimise minus the objective that you maximise.")
    else:
        blocks.append("The dual's matrices minimise minus the dual objective that is shown above.")
    for name, build in zip(_FORMS, (problem.primal, problem.dual), strict=True):
        try:
            qp = build()
            tables = [matrix.table(MOST_COLUMNS) for matrix in augmented(qp)]
        except NotConvexError:
            return []
        except InputError:
            blocks.append(f"The {name} is too large to write out, and was never formed.")
        else:
            blocks += [replace(table, title=f"The {name}'s {table.title}") for table in tables]
            blocks += [f"The {name} has d = {number(qp.d, 15)}."] if qp.d else []
    return blocks


def _data(data: Dataset) -> Table:
    more = ["⋯"] if data.X.shape[1] > MOST_COLUMNS else []
    values = (np.arange(1, len(data.y) + 1), data.y, data.X[:, :MOST_COLUMNS])
    rows = zip(*(column.tolist() for column in values), strict=True)
    labels = [data.label_name] if data.label_name else []
    return Table(
        ("point", *labels, *data.feature_names[:MOST_COLUMNS], *more),
        tuple(
            (i, *([label] if labels else []), *(number(value, 15) for value in x), *more)
            for i, label, x in rows
        ),
    )
