"""The kind of a KKT point, from the Hessian of the Lagrangian on the critical cone.

The cone holds the directions d that keep the active rows to first order: ∇g·d = 0 for an equality
or a row with λ > 0, and ∇g·d ≤ 0 for an active row with λ = 0. If dᵀ∇²L d > 0 on all of it, the
point is a strict local minimum. If it is negative somewhere, the point is no minimum.

Nocedal and Wright, "Numerical Optimization", theorems 12.5 and 12.6.
"""

from itertools import combinations

import mpmath
import sympy

from svmqp.smooth.numbers import decimal_at, sign
from svmqp.smooth.problem import Point, SmoothProblem
from svmqp.tolerances import HESSIAN_NOISE

_DIGITS = 50


def local_kind(problem: SmoothProblem, point: Point, is_regular: bool) -> tuple[str, str]:
    """The kind and its reason. A point `is_regular` if the constraint qualification holds there."""
    best, worst = ("minimum", "maximum") if problem.sense == "min" else ("maximum", "minimum")
    good, bad = ("positive", "negative") if problem.sense == "min" else ("negative", "positive")
    active = [row for row in problem.constraints if sign(row.excess, point) == 0]
    weak = [r for r in active if not r.is_equality and sign(problem.multipliers[r], point) == 0]
    strong = [row for row in active if row not in weak]
    hessian = [problem.gradient(slope) for slope in problem.stationarity]
    with mpmath.workdps(_DIGITS):
        H = mpmath.matrix([_decimals(row, point) for row in hessian])
        fixed, one_sided = (
            [_unit(_decimals(problem.gradient(row.excess), point)) for row in rows]
            for rows in (strong, weak)
        )
        signs = _curvatures(H if problem.sense == "min" else -H, fixed, one_sided)
        free = len(_null_space([*fixed, *one_sided], H.rows))
    subject = "The Hessian of L" if problem.constraints else "The Hessian"
    where = " on the directions that the active constraints allow" if active else ""
    if not signs:
        return f"local {best}", "The active constraints leave no direction that could improve it."
    if signs == {1}:
        return f"local {best}", f"{subject} is {good} definite{where}."
    if -1 in signs and is_regular:
        if 1 in signs:
            return "saddle", f"{subject} is indefinite{where}."
        is_priced = any(not row.is_equality for row in strong)
        if signs == {-1} and not is_priced:
            return f"local {worst}", f"{subject} is {bad} definite{where}."
        if is_priced and free == len(problem.variables) - len(active):
            return "saddle", "It improves along the boundary, and gets worse towards the inside."
        return "undecided", f"It is no local {best}. The second derivatives say no more."
    if -1 in signs:
        return "undecided", "The test with second derivatives needs the constraint qualification."
    return "undecided", f"{subject} is singular{where}, so the second derivatives do not decide."


def _curvatures(H: mpmath.matrix, fixed: list, one_sided: list) -> set[int]:
    """Signs of dᵀHd on the cone, those of its least and greatest value among them.

    Each of these two is reached at an eigenvector of H on one face of the cone.
    """
    signs, noise = set(), HESSIAN_NOISE * max(map(abs, H))
    for size in range(len(one_sided) + 1):
        for face in combinations(one_sided, size):
            if basis := _null_space([*fixed, *face], H.rows):
                Z = mpmath.matrix(basis)
                values, vectors = mpmath.eigsy(Z * H * Z.T)
                for k, value in enumerate(values):
                    rates = [mpmath.fdot(row, Z.T * vectors[:, k]) for row in one_sided]
                    highest, lowest = max(rates, default=0), min(rates, default=0)
                    if highest < HESSIAN_NOISE or lowest > -HESSIAN_NOISE:
                        signs.add(0 if abs(value) <= noise else int(mpmath.sign(value)))
    return signs


def _null_space(rows: list, n: int) -> list[list]:
    A = mpmath.matrix([*rows, *[[0] * n] * n])
    _, singular, V = mpmath.svd_r(A)
    return [list(V[k, :]) for k in range(n) if singular[k] < HESSIAN_NOISE]


def _decimals(formulas: list[sympy.Expr], point: Point) -> list:
    return [
        mpmath.mpf(decimal_at(f, point).evalf(_DIGITS) if sign(f, point) else 0) for f in formulas
    ]


def _unit(row: list) -> list:
    length = mpmath.norm(row) or 1
    return [entry / length for entry in row]
