"""A QP as labelled block matrices, in text and in LaTeX."""

from collections.abc import Sequence

import scipy.sparse as sp

from svmqp.display.matrix import LabelledMatrix
from svmqp.display.text import for_console, number
from svmqp.qp.matrices import Matrices

# The matrices, with the names of the variables, the inequalities and the equalities.
Labelled = tuple[Matrices, Sequence[str], Sequence[str], Sequence[str]]


def as_text(qp: Labelled) -> str:
    """The problem in a line, then [P | c], [G | h] and [A | k]."""
    M = qp[0]
    constraints = ", ".join(["Gx ≤ h"] * bool(len(M.h)) + ["Ax = k"] * bool(len(M.k)))
    statement = (
        f"minimise ½xᵀPx + cᵀx + d{constraints and '  subject to  '}{constraints}\n"
        f"variables: {len(M.c)}, inequalities: {len(M.h)}, equalities: {len(M.k)}, "
        f"d = {number(M.d)}"
    )
    return "\n\n".join([for_console(statement), *(matrix.text() for matrix in _augmented(qp))])


def as_latex(qp: Labelled) -> str:
    """The same as one `aligned` environment."""
    M = qp[0]
    constraints = r",\ ".join([r"Gx \le h"] * bool(len(M.h)) + ["Ax = k"] * bool(len(M.k)))
    statement = (
        r"\text{minimise}\ \tfrac12 x^\top P x + c^\top x"
        + (rf" + d \quad (d = \text{{{number(M.d)}}})" if M.d else "")
        + (constraints and rf" \quad \text{{subject to}}\ {constraints}")
    )
    lines = [statement, *(matrix.latex() for matrix in _augmented(qp))]
    return "\\begin{aligned}\n& " + " \\\\[1ex]\n& ".join(lines) + "\n\\end{aligned}"


def _augmented(qp: Labelled) -> list[LabelledMatrix]:
    (P, c, _, G, h, A, k), variables, inequalities, equalities = qp
    parts = [
        ("P", "c", P, c, variables),
        ("G", "h", G, h, inequalities),
        ("A", "k", A, k, equalities),
    ]
    return [
        LabelledMatrix(
            f"[{left} | {right}]",
            sp.hstack([matrix, sp.csr_array(column[:, None])], format="csr"),
            names,
            [*variables, right],
        )
        for left, right, matrix, column, names in parts
        if len(column)
    ]
