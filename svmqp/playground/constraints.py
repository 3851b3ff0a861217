"""Gx ≤ h, read from the problem's own QP. Row i belongs to point i, and so does row m + i."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.display.text import number
from svmqp.errors import NotSeparableError
from svmqp.kernels import Linear
from svmqp.playground.outcome import Outcome
from svmqp.playground.picture import SMALL


def describe_constraints(outcome: Outcome) -> dict[str, Any]:
    """Each point's row as an inequality, and for a small problem all of G and h.

    They are the primal's for the linear kernel, and the dual's otherwise, as `fit` solves them.
    """
    svm, nothing = outcome.svm, {"rows": None, "matrix": None}
    if svm is None or not (outcome.model or isinstance(outcome.error, NotSeparableError)):
        return nothing
    m, linear = len(svm.y), isinstance(svm.kernel, Linear)
    if m > SMALL and not linear:  # the dual's rows are only the bounds on α
        return nothing
    form, qp = ("primal", svm.primal()) if linear else ("dual", svm.dual())
    G, h, names = sp.csr_array(qp.sparse.G).sorted_indices(), qp.h, list(qp.variable_names)
    rows = []
    for i in range(m):
        entries = slice(G.indptr[i], G.indptr[i + 1])
        terms = _sum(G.data[entries], [names[j] for j in G.indices[entries]])
        rows.append(f"Row {i} of the {form}'s G: {terms} ≤ {number(h[i], 3)}")
    if m > SMALL:
        return {"rows": rows, "matrix": None}
    cells = [[number(v, 3) for v in row] for row in np.column_stack([G.toarray(), h])]
    matrix = {
        "title": f"G and h of the {form}",
        "columns": [*names, "h"],
        "names": list(qp.inequality_names),
        "cells": cells,
    }
    return {"rows": rows, "matrix": matrix}


def _sum(coefficients: np.ndarray, names: list[str]) -> str:
    terms = []
    for value, name in zip(coefficients.tolist(), names, strict=True):
        if value:
            factor = "" if abs(value) == 1 else f"{number(abs(value), 3)} "
            terms.append(f"{'−' if value < 0 else '+'} {factor}{name}")
    return " ".join(terms).removeprefix("+ ")
