"""The files that the command writes: a picture, and one self-contained HTML page."""

import base64
import io
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from pathlib import Path

import numpy as np

from svmqp import __version__, plot
from svmqp.display.table import Table, as_html
from svmqp.display.text import number, printable
from svmqp.errors import InputError
from svmqp.files import atomic_path
from svmqp.qp.problem import augmented
from svmqp.svm.conditions import SVMReport
from svmqp.svm.model import Model
from svmqp.train.certify import Certification
from svmqp.verify.outcome import Outcome

MOST_POINTS = 1000
MOST_COLUMNS = 30

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 68em; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 1px solid #bbb; margin-top: 2em }
img { max-width: 100% }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
@media screen { table { display: block; overflow: auto; max-height: 32em } }
th { position: sticky; top: 0; background: #e8eef3 }
th, td { padding: 0.15em 0.7em; white-space: nowrap }
tbody tr:nth-child(even) { background: #f5f5f5 }
"""


def save_plot(outcome: Outcome, path: str) -> None:
    """The classifier and its checks, in the format that the suffix names."""
    picture = _picture(outcome, Path(path).suffix[1:].lower())
    with atomic_path(path) as scratch:
        scratch.write_bytes(picture)


def save_page(outcome: Outcome, path: str) -> None:
    """The data, the matrices, both solutions and every check."""
    picture = base64.b64encode(_picture(outcome, "png")).decode()
    title = escape(printable(f"SVM report: {outcome.data.name}"))
    verdict = "Every check passed." if outcome.passed else "Not every check passed."
    sections: dict[str, Sequence[str | Table]] = {
        "Checks": [block for report in outcome.reports for block in report.blocks()],
        "Solutions": [block for report in outcome.reports for block in _solutions(report)],
        "Exact proof": outcome.extras,
        "Matrices": _matrices(outcome.reports[0]),
        "Data": [*outcome.notes, _data(outcome)],
    }
    body = "\n".join(
        f"<h2>{heading}</h2>\n{as_html(blocks, MOST_POINTS)}"
        for heading, blocks in sections.items()
        if blocks
    )
    page = (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>\n'
        f'<meta name="generator" content="svmqp {__version__}"><style>{_STYLE}</style></head>\n'
        f"<body><h1>{title}</h1>\n<p><b>{verdict}</b></p>\n"
        f'<img alt="The classifier and its checks" src="data:image/png;base64,{picture}">\n'
        f"{body}\n</body></html>\n"
    )
    with atomic_path(path) as scratch:
        scratch.write_text(page, encoding="utf-8")


def _picture(outcome: Outcome, file_format: str) -> bytes:
    buffer = io.BytesIO()
    figure = plot.overview(outcome.reports[0], feature_names=outcome.data.feature_names)
    figure.savefig(buffer, format=file_format, dpi=110)
    return buffer.getvalue()


def _solutions(report: SVMReport) -> Sequence[str | Table]:
    if isinstance(report, Certification):
        models = {f"The {m.form} on {m.backend}": m for m in (report.primal, report.dual)}
    else:
        models = {"Your solution": Model(report=report, form="primal", backend="", status="")}
    blocks: list[str | Table] = []
    for name, model in models.items():
        blocks.append(f"{name}: objective {number(model.objective, 9)}, {model.summary()}.")
        if model.w is not None and len(model.w) > 6:
            blocks.append(f"w = ({', '.join(map(number, model.w[:MOST_POINTS]))})")
        blocks.append(replace(model.points(), title=name))
    return blocks


def _matrices(report: SVMReport) -> Sequence[str | Table]:
    svm = report.candidate.svm
    blocks: list[str | Table] = ["Each QP is: minimise ½xᵀPx + cᵀx subject to Gx ≤ h, Ax = k."]
    for name, build in (("primal", svm.primal), ("dual", svm.dual)):
        try:
            tables = [matrix.table(MOST_COLUMNS) for matrix in augmented(build())]
        except InputError:
            blocks.append(f"The {name} is too large to write out, and was never formed.")
        else:
            blocks += [replace(table, title=f"The {name}'s {table.title}") for table in tables]
    return blocks


def _data(outcome: Outcome) -> Table:
    data = outcome.data
    more = ("⋯",) * (data.X.shape[1] > MOST_COLUMNS)
    values = (np.arange(len(data.y)), data.y, data.X[:, :MOST_COLUMNS])
    rows = zip(*(column.tolist() for column in values), strict=True)
    return Table(
        ("point", data.label_name, *data.feature_names[:MOST_COLUMNS], *more),
        tuple((i, label, *(number(value, 15) for value in x), *more) for i, label, x in rows),
    )
