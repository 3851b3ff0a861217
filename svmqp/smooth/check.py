"""The KKT conditions of a smooth problem, checked by substitution. No solver is imported here."""

from collections.abc import Mapping

import sympy
from sympy import Expr, Symbol

from svmqp.qp.report import Check, Report, measure
from svmqp.smooth.problem import SmoothProblem
from svmqp.tolerances import SUBSTITUTION, SUBSTITUTION_DIGITS


def check_point(
    problem: SmoothProblem,
    point: Mapping[Symbol, Expr | float],
    tol: float = SUBSTITUTION,
    is_regular: bool = True,
) -> Report:
    """Put `point` into the conditions.

    Unless it `is_regular` and has its multipliers, only feasibility is checked.
    Each residual is judged beside the size of its terms, with the tolerance `tol`.
    """
    values = {s: sympy.N(value, SUBSTITUTION_DIGITS) for s, value in point.items()}

    def at(formula: Expr) -> Expr:
        value = formula.xreplace(values).evalf(SUBSTITUTION_DIGITS)
        return value if value.is_real else sympy.nan

    def size(formula: Expr) -> Expr:
        """The value that the formula would have if nothing in it cancelled."""
        if formula.is_Add or formula.is_Mul:
            return formula.func(*map(size, formula.args))
        if formula.is_Pow and formula.exp.is_positive:
            return size(formula.base) ** formula.exp
        return abs(at(formula)) + (1 if isinstance(formula, sympy.log) else 0)

    def line(name: str, formula: str, rows: Mapping[str, tuple[Expr, Expr]]) -> Check:
        errors, sizes = ([float(row[i]) for row in rows.values()] for i in (0, 1))
        return measure(name, formula, errors, sizes, tol, names=list(rows))

    def above_zero(value: Expr) -> Expr:
        return value if value is sympy.nan else sympy.Max(value, 0)

    excess = {row: at(row.excess) for row in problem.constraints}
    scale = {row: size(row.left) + size(row.right) for row in problem.constraints}
    rows = {r.name: (e if r.is_equality else above_zero(e), scale[r]) for r, e in excess.items()}
    rows["the domain of the objective"] = (0 * at(problem.objective), sympy.S.One)
    checks = [line("primal_feasibility", "every constraint holds", rows)]
    if is_regular and all(symbol in point for symbol in problem.multipliers.values()):
        slopes = {v.name: problem.lagrangian.diff(v) for v in problem.variables}
        lam = {row: at(problem.multipliers[row]) for row in problem.inequalities}
        signs = {row.name: (above_zero(-value), abs(value)) for row, value in lam.items()}
        products = {r.name: (v * excess[r], abs(v) * scale[r]) for r, v in lam.items()}
        checks += [
            line("stationarity", "∇L = 0", {v: (at(s), size(s)) for v, s in slopes.items()}),
            line("dual_feasibility", "λ ≥ 0", signs),
            line("complementary_slackness", "λ × excess = 0", products),
        ]
    return Report(title="The KKT conditions, by substitution", checks=tuple(checks))
