"""Which multipliers are shown where several are optimal: those with the least sum of squares.

The optimal multipliers form a polyhedron, and exactly one of its points is nearest to the origin.
That point depends neither on the solver nor on the order of the rows, so every function shows the
same one. The multipliers of sign constraints and of helper rows follow from the others, and are
left out of the sum. A large problem keeps the multipliers that its solver found.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np
from scipy.linalg.lapack import dpotrf

from svmqp.backends.solve import QPSolution, solve_qp
from svmqp.errors import SvmqpError
from svmqp.exact import solve_qp as solve_qp_exactly
from svmqp.problems.degeneracy import with_exact_zero
from svmqp.problems.problem import Problem
from svmqp.qp.kkt import check_kkt, check_residuals
from svmqp.qp.problem import ConvexQP, float_matrices
from svmqp.tolerances import CLEAR_PIVOT, NEGLIGIBLE, SOLVE_ROUNDING

MAX_ROWS = 100


def least_norm(
    E: np.ndarray, start: np.ndarray, lb: list, ub: list, counted: np.ndarray
) -> np.ndarray:
    """The v with Ev = E·start and lb ≤ v ≤ ub whose `counted` entries have the least norm.

    It works in Fractions if `start` holds them. In floats, the rows of E are orthonormal.
    """
    P = np.diag(counted.astype(int))
    if start.dtype == object:
        nearest = ConvexQP(P=P, A=E, k=E @ start, lb=lb, ub=ub)
        return np.array(solve_qp_exactly(nearest).x, dtype=object)
    unit = abs(start).max() or 1.0
    lb, ub = ([bound / unit for bound in bounds] for bounds in (lb, ub))
    try:
        v = solve_qp(ConvexQP(P=P, A=E, k=E @ start / unit, lb=lb, ub=ub), "active-set").x
    except SvmqpError:
        return start
    return unit * np.where(abs(v) > SOLVE_ROUNDING, v, 0.0)


def are_independent(rows: np.ndarray) -> bool:
    """A quick test for the usual case, in which the multipliers of these rows are unique."""
    if len(rows) > rows.shape[1]:
        return False
    products = rows @ rows.T
    L, fails = dpotrf(products) if len(rows) else (products, False)
    return not fails and bool((L.diagonal() ** 2 > CLEAR_PIVOT * products.diagonal()).all())


def row_space(E: np.ndarray) -> np.ndarray:
    """Orthonormal rows that span the rows of E."""
    lengths = np.linalg.norm(E, axis=1)
    _, sizes, rows = np.linalg.svd(E[lengths > 0] / lengths[lengths > 0, None], full_matrices=False)
    return rows[sizes > NEGLIGIBLE * sizes.max(initial=0)]


def counted_multipliers(problem: Problem, G: np.ndarray, h: np.ndarray, size: int) -> np.ndarray:
    """A mask over (λ, ν) of the rows that were written, other than those of the form xⱼ ≥ 0."""
    n, counted = G.shape[1], np.zeros(G.shape[1] + size, dtype=bool)
    for row in problem.rows:
        counted[row.place] = True
    counted[n : n + len(h)] &= (np.count_nonzero(G, axis=1) != 1) | (h != 0)
    return counted[n:]


def with_least_multipliers(problem: Problem, found: QPSolution) -> QPSolution:
    """The same optimum with those multipliers, if they check as well as the solver's."""
    _, _, _, G, h, A, _ = M = float_matrices(found.qp)
    start = np.concatenate([found.lam, found.nu])
    if not (len(start) <= MAX_ROWS and start.any() and isinstance(G, np.ndarray) and found.report):
        return found
    x = found.x
    if problem.weights is not None:
        x = M.split(with_exact_zero(problem, np.concatenate([x, start]), found.report)[0])[0]
    is_active = h - G @ x <= NEGLIGIBLE * (abs(G).sum(axis=1) * abs(x).max() + abs(h))
    is_active |= found.lam > 0
    normals = np.concatenate([G[is_active], A])
    if are_independent(normals):
        return found
    moving, E = np.flatnonzero(np.append(is_active, np.ones(len(A), bool))), row_space(normals.T)
    if len(E) == len(moving):
        return found
    lb = [0.0 if i < len(h) else -np.inf for i in moving]
    counted = counted_multipliers(problem, G, h, len(start))[moving]
    least = start.copy()
    least[moving] = least_norm(E, start[moving], lb, [np.inf] * len(moving), counted)
    _, lam, nu = M.split(np.concatenate([x, least]))
    report = check_kkt(found.qp, x, lam, nu, tol=found.report.checks[0].tolerance)
    if not report.passed or report.worst > max(found.report.worst, SOLVE_ROUNDING):
        return found
    raw = np.concatenate([found.x, start]) if found.unpolished is None else found.unpolished
    report = report.polished_from(check_residuals(found.qp, raw, report.checks[0].tolerance))
    report = report.with_remarks(*found.report.remarks)
    return replace(found, x=x, lam=lam, nu=nu, report=report, unpolished=raw)


def bounds_of(C: tuple[Fraction, ...] | np.ndarray | None, points: np.ndarray) -> tuple[list, list]:
    """0 ≤ αᵢ ≤ Cᵢ for these points of an SVM."""
    return [0] * len(points), [np.inf if C is None else C[i] for i in points]
