"""Gx ≤ h in words and as a table. Row i belongs to point i, and so does row m + i."""

from functools import lru_cache
from typing import Any

from svmqp.errors import NotSeparableError
from svmqp.kernels import Linear
from svmqp.playground.digits import coordinate, figure, linear_terms
from svmqp.playground.picture import SMALL
from svmqp.playground.points import MAX_POINTS
from svmqp.playground.result import SVMResult
from svmqp.playground.window import Window
from svmqp.svm.problem import SVM


def describe_constraints(result: SVMResult, window: Window) -> dict[str, Any]:
    """Each point's row as an inequality, and for a small problem all of G and h.

    They are the primal's for the linear kernel, and the dual's otherwise.
    """
    svm = result.svm
    if svm is None or not (result.model or isinstance(result.error, NotSeparableError)):
        return {"rows": None, "matrix": None}
    m, linear = len(svm.y), isinstance(svm.kernel, Linear)
    rows = _margin_rows(svm, window) if linear else None
    if m > SMALL:
        return {"rows": rows, "matrix": None}
    form, qp = ("primal", svm.primal()) if linear else ("dual", svm.dual())
    spans = window.span.tolist() if linear else []
    cells = [
        [*map(coordinate, row, spans), *(figure(v, 6) for v in (*row[len(spans) :], h))]
        for row, h in zip(qp.G.tolist(), qp.h.tolist(), strict=True)
    ]
    matrix = {
        "title": f"G and h of the {form}",
        "columns": [*qp.variable_names, "h"],
        "names": list(qp.inequality_names),
        "cells": cells,
    }
    rows = rows or [f"Row {i} of the dual's G: − α{i} ≤ 0" for i in range(1, m + 1)]
    return {"rows": rows, "matrix": matrix}


def _margin_rows(svm: SVM, window: Window) -> list[str]:
    """Building the primal for these would take as long as solving it."""
    span, soft = window.span.tolist(), not svm.is_hard
    points = enumerate(zip(svm.X.tolist(), svm.y.tolist(), strict=True), 1)
    return [_margin_row(i, *x, y, *span, soft) for i, (x, y) in points]


@lru_cache(maxsize=2 * MAX_POINTS)
def _margin_row(
    i: int, u: float, v: float, y: float, width: float, height: float, soft: bool
) -> str:
    """−yᵢ(w·xᵢ + b) − ξᵢ ≤ −1."""
    G = [coordinate(-y * u, width), coordinate(-y * v, height), "-1" if y > 0 else "1"]
    slack = f" − ξ{i}" if soft else ""
    return f"Row {i} of the primal's G: {linear_terms(G, ['w1', 'w2', 'b'])}{slack} ≤ -1"
