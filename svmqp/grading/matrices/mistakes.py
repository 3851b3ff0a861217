"""The known mistakes in the matrices of any QP. One is named only if it gives the student's."""

from functools import singledispatch
from itertools import product

import scipy.sparse as sp

from svmqp.grading.matrices.comparison import Expected, MatrixComparison
from svmqp.grading.matrices.features import features_by_row
from svmqp.grading.matrices.rows import RowMatch, Rows
from svmqp.problems.problem import Problem


@singledispatch
def standard_form(problem: Problem, form: str, sign: int) -> Expected:
    """The matrices of the "primal" or the "dual". `sign` is that of b in f(x)."""
    if form == "dual":
        return Expected.of(problem.dual())
    right = Expected.of(problem.primal())
    if sign < 0 and "b" in right.variables:
        right = right.with_sign(right.variables.index("b"), sign)
    if problem.has_kernel and problem.weights == problem.formulation.variables[0]:
        return right._replace(find_factor=features_by_row)
    return right


@singledispatch
def known_mistakes(
    problem: Problem, form: str, sign: int, comparisons: list[MatrixComparison]
) -> list[str]:
    """The mistakes that explain every block at fault, in one of the closest comparisons."""
    for comparison in comparisons:
        if comparison.faults != comparisons[0].faults or comparison.inequalities is None:
            continue
        objective, rows = _in_objective(comparison), _in_inequalities(comparison)
        is_explained = (objective or not comparison.objective_faults) and (
            rows or comparison.inequalities.agrees
        )
        if is_explained and comparison.equalities and comparison.equalities.agrees:
            return objective + rows
    return []


def weight_mistake(ratio: float, tol: float) -> list[str] | None:
    """The mistake in a P that has this weight beside c, or None if it is not a known one."""
    for known, names in ((1, []), (0.5, ["P_halved"]), (2, ["P_doubled"])):
        if abs(ratio / known - 1) <= tol:
            return names
    return None


def mirrored(P: sp.csr_array) -> sp.csr_array | None:
    """The symmetric matrix of which P is one triangle, if it is one."""
    above, below = (sp.csr_array(side).count_nonzero() for side in (sp.triu(P, 1), sp.tril(P, -1)))
    if P.shape[0] != P.shape[1] or bool(above) == bool(below):
        return None
    return sp.csr_array(P + P.T - sp.diags_array(P.diagonal()))


def _in_objective(comparison: MatrixComparison) -> list[str]:
    terms, tol = (comparison.P, comparison.c), comparison.tol
    factors = []
    for term in terms:
        if term is None or not term.fits(term.factor or 1.0, tol):
            return []
        factors += [term.factor] if term.factor else []
    if any(factor < 0 for factor in factors):
        same_size = len(factors) == 1 or weight_mistake(abs(factors[0] / factors[1]), tol) == []
        return ["objective_sign"] if same_size else []
    return (weight_mistake(factors[0] / factors[1], tol) or []) if len(factors) == 2 else []


def _in_inequalities(comparison: MatrixComparison) -> list[str]:
    given, match = comparison.G, comparison.inequalities
    if given is None or match is None or match.agrees:
        return []
    (G, h), (left, right) = comparison.expected_G.sides(), given.pick(match.wrong).sides()
    # Some rows may have been turned round, and the others not.
    for G_sign, h_sign in list(product((1, -1), repeat=2))[1:]:
        undone = Rows.of(G_sign * left, h_sign * right)
        missing = Rows.of(G, h).pick(match.missing)
        if len(undone) and RowMatch(undone, missing, comparison.tol).agrees:
            return [name for name, sign in (("G_sign", G_sign), ("h_sign", h_sign)) if sign < 0]
    return []
