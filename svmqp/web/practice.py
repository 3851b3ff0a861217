"""An exercise from `homework.generate`, written as a student would type it."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import singledispatch
from itertools import combinations_with_replacement
from typing import Any

from svmqp.homework import generate
from svmqp.playground.digits import linear_terms
from svmqp.problems.conversion import as_problem
from svmqp.problems.problem import Problem
from svmqp.qp.problem import exact_matrices
from svmqp.svm.problem import SVM

_OF_A_PROGRAM = "Find the optimal point, the optimal value, and the multiplier of each constraint."

# The name in the menu: the kind, its structure, and what is asked.
KINDS: dict[str, tuple[str, dict[str, Any], str]] = {
    "Quadratic program": ("qp", {}, _OF_A_PROGRAM),
    "Linear program": ("lp", {}, _OF_A_PROGRAM),
    "Lagrange multipliers": (
        "qp",
        {"inequalities": 0, "active": 0, "equalities": 1},
        _OF_A_PROGRAM,
    ),
    "Equality and inequalities": ("qp", {"variables": 3, "equalities": 1}, _OF_A_PROGRAM),
    "Hard-margin SVM": ("hard_margin", {"points": 5}, "Find w, b and α of the hard margin."),
    "Soft-margin SVM": ("soft_margin", {"points": 5, "C": 1}, "With C = 1, find w, b, α and ξ."),
}


def exercise(name: str, seed: int) -> tuple[str, str]:
    """The text of a problem of this kind, and the task."""
    kind, structure, task = KINDS[name]
    return as_text(as_problem(generate(kind, seed=seed, **structure))), task


@singledispatch
def as_text(problem: Problem) -> str:
    """A text that `parse` reads as the same problem."""
    P, c, d, G, h, A, k = exact_matrices(problem.primal())
    names = "xyz"[: len(c)]

    def total(coefficients: Iterable[Fraction], names: Iterable[str]) -> str:
        text = linear_terms([*map(str, coefficients)], [*names]).replace("−", "-")
        return re.sub(r"^- ", "-", re.sub(r"(?<![/\d])(\d+) (?=[xyz])", r"\1", text))

    squares = {
        f"{names[i]}^2" if i == j else f"{names[i]} {names[j]}": P[i, j] / (2 if i == j else 1)
        for i, j in combinations_with_replacement(range(len(c)), 2)
    }
    objective = total([*squares.values(), *c], [*squares, *names])
    lines = [f"minimise {objective}" + (f" + {d}" if d else ""), "subject to"]
    lines += [f"  {total(row, names)} <= {bound}" for row, bound in zip(G, h, strict=True)]
    lines += [f"  {total(row, names)} = {bound}" for row, bound in zip(A, k, strict=True)]
    return "\n".join(lines)


@as_text.register
def _(svm: SVM) -> str:
    points = (
        f"({', '.join(f'{value:g}' for value in x)}){'+' if y > 0 else '-'}"
        for x, y in zip(svm.X, svm.y, strict=True)
    )
    heading = "hard margin" if svm.is_hard else f"soft margin, C = {svm.C[0]:g}"
    return f"{heading}:\n{', '.join(points)}"
