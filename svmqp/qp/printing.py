"""A QP as labelled block matrices, in text and in LaTeX."""

from typing import TYPE_CHECKING

import scipy.sparse as sp

from svmqp.display.matrix import LabelledMatrix
from svmqp.display.text import for_console, number

if TYPE_CHECKING:
    from svmqp.qp.problem import QP


def as_text(qp: "QP") -> str:
    """The problem in a line, then [P | c], [G | h] and [A | k]."""
    M = qp.sparse
    constraints = ", ".join(["Gx ≤ h"] * bool(len(M.h)) + ["Ax = k"] * bool(len(M.k)))
    statement = (
        f"minimise ½xᵀPx + cᵀx + d{constraints and '  subject to  '}{constraints}\n"
        f"variables: {len(M.c)}, inequalities: {len(M.h)}, equalities: {len(M.k)}, "
        f"d = {number(M.d)}"
    )
    return "\n\n".join([for_console(statement), *(matrix.text() for matrix in augmented(qp))])


def as_latex(qp: "QP") -> str:
    """The same as one `aligned` environment."""
    M = qp.sparse
    constraints = r",\ ".join([r"Gx \le h"] * bool(len(M.h)) + ["Ax = k"] * bool(len(M.k)))
    statement = (
        r"\text{minimise}\ \tfrac12 x^\top P x + c^\top x"
        + (rf" + d \quad (d = \text{{{number(M.d)}}})" if M.d else "")
        + (constraints and rf" \quad \text{{subject to}}\ {constraints}")
    )
    lines = [statement, *(matrix.latex() for matrix in augmented(qp))]
    return "\\begin{aligned}\n& " + " \\\\[1ex]\n& ".join(lines) + "\n\\end{aligned}"


def augmented(qp: "QP") -> list[LabelledMatrix]:
    """[P | c], [G | h] and [A | k], leaving out any that has no rows."""
    P, c, _, G, h, A, k = qp.sparse
    parts = [
        ("P", "c", P, c, qp.variable_names),
        ("G", "h", G, h, qp.inequality_names),
        ("A", "k", A, k, qp.equality_names),
    ]
    return [
        LabelledMatrix(
            f"[{left} | {right}]",
            sp.hstack([matrix, sp.csr_array(column[:, None])], format="csr"),
            names,
            [*qp.variable_names, right],
        )
        for left, right, matrix, column, names in parts
        if len(column)
    ]
