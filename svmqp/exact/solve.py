"""`solve_qp`: the exact verdict on any QP, checked from its data before it is given.

A convex QP has an optimum, is infeasible, or is unbounded. The active-set method, run in fractions
on the KKT conditions, ends at a KKT point or on a ray. A ray in the multipliers is a Farkas vector,
so the QP is infeasible. A ray in x lowers the objective without end, so the QP is unbounded if it
has a feasible point at all.
"""

from typing import Any

import numpy as np

from svmqp.arrays import as_vector, frozen
from svmqp.display.text import number, vector
from svmqp.errors import NotConvexError, SolverError
from svmqp.exact.check import check_kkt_exactly, proves_infeasible, proves_unbounded
from svmqp.exact.clock import Clock
from svmqp.exact.convexity import Plane
from svmqp.exact.definiteness import negative_direction
from svmqp.exact.kkt_point import NoKKTPoint, feasibility, feasible_point, kkt_point
from svmqp.exact.scaled import ZERO, Scaled, require_at_most, require_digits, shown, shown_vector
from svmqp.exact.solution import ExactQPSolution
from svmqp.matrices import Matrices
from svmqp.qp.certificates import Farkas, Ray, infeasible, unbounded
from svmqp.qp.problem import QP, exact_matrices, require_qp

MAX_VARIABLES = 600
MAX_ROWS = 1_500
MAX_ENTRIES = 400_000

_FAILED = "The exact solve failed its own check. Use certify."


def solve_qp(qp: QP, *, time_limit: float = 60.0, guess: Any = None) -> ExactQPSolution:
    """The optimum of `qp` in Fractions, or InfeasibleError, UnboundedError or NotConvexError.

    Their certificates hold Fractions. `guess` is a float (x, λ, ν) in one vector, which changes
    nothing but the time taken and, where there are several, which optimum is found. After
    `time_limit` seconds it raises SolverError.

    >>> exact = solve_qp(QP(P=[[3]], c=[0], G=[[-2]], h=[-1]))  # minimise 3x²/2 for 2x ≥ 1
    >>> print(*exact.x, *exact.lam, exact.objective, exact.x_is_unique)
    1/2 3/4 3/8 True
    """
    require_qp(qp)
    clock, M = Clock(time_limit), within_limits(qp)
    if guess is not None:
        guess = as_vector(guess, "guess", len(M.c) + len(M.h) + len(M.k), "those of x, λ and ν")
    data = Scaled.of(np.concatenate([np.ravel(part) for part in M]), "the QP")
    require_digits(data.digits(), int(np.count_nonzero(data.integers)), "the QP")
    try:
        convex = _convex_equivalent(M, clock)
        x, lam, nu = M.split(kkt_point(convex, clock, guess))
    except NoKKTPoint as end:
        raise _no_solution(qp, end, clock) from None
    if convex is not M:  # its gradient differs by a combination of the rows of A
        gradient = M.P @ x + M.c + lam @ M.G
        nu = feasible_point(M.A.T[:0], M.h[:0], M.A.T, -gradient, clock)  # type: ignore[assignment]
    return proved(qp, (x, lam, nu), convex, clock)


def within_limits(qp: QP) -> Matrices:
    """The matrices in Fractions. A QP that is too large is refused before they are formed."""
    n, rows = len(qp.c), len(qp.h) + len(qp.k)
    require_at_most(n, MAX_VARIABLES, "variables")
    require_at_most(rows, MAX_ROWS, "constraints")
    if n * (n + rows) > MAX_ENTRIES:
        entries = sum(matrix.nnz for matrix in (qp.sparse.P, qp.sparse.G, qp.sparse.A))
        require_at_most(entries, MAX_ENTRIES, "entries other than 0")
    return exact_matrices(qp)


def proved(qp: QP, optimum: Any, convex: Matrices, clock: Clock) -> ExactQPSolution:
    """The solution at (x, λ, ν), checked. `convex` is the QP's matrices, with a semidefinite P."""
    x, lam, nu = optimum
    parts = {"x": tuple(x), "lam": tuple(lam), "nu": tuple(nu)}
    report, primal, dual = check_kkt_exactly(qp, **parts)
    if not report.passed:
        raise SolverError(f"{_FAILED}\n{report}")
    return ExactQPSolution(
        qp=qp,
        **parts,
        objective=primal,
        gap=primal - dual,
        report=report,
        _convex=convex,
        _time_limit=clock.seconds,
    )


def feasible_start(qp: QP, clock: Clock) -> np.ndarray:
    """An x that satisfies every constraint, or an InfeasibleError."""
    _, c, _, G, h, A, k = exact_matrices(qp)
    try:
        return kkt_point(feasibility(G, h, A, k), clock)[: len(c)]
    except NoKKTPoint as contradiction:
        raise _no_solution(qp, contradiction, clock) from None


def require_convex(M: Matrices, clock: Clock) -> None:
    """Raise NotConvexError unless P is semidefinite where Ax = 0."""
    plane = Plane(Scaled.of(M.A).integers, clock)
    if curvature := plane.negative_curvature(Scaled.of(M.P), clock):
        raise NotConvexError(
            "The QP is not convex when its numbers are read exactly, each float as the decimal "
            f"that it prints as: P has the curvature {number(curvature.eigenvalue)} along "
            f"{vector(curvature.direction)}. It is slightly indefinite, as rounding often leaves "
            "a singular matrix. Give P in Fractions, or use certify.",
            curvature,
        )


def _convex_equivalent(M: Matrices, clock: Clock) -> Matrices:
    """M, or a QP with a semidefinite P whose objective differs by a constant where Ax = k."""
    P = Scaled.of(M.P)
    if negative_direction(P.integers, clock) is None:
        return M
    require_convex(M, clock)
    # With x = x₀ + v and v in the plane, ½xᵀPx = ½vᵀHv + x₀ᵀPv + a constant.
    x0 = kkt_point(feasibility(M.G[:0], M.h[:0], M.A, M.k), clock)[: len(M.c)]
    integers, denominator = Plane(Scaled.of(M.A).integers, clock).quadratic(P)
    H = (integers + ZERO) / denominator
    return M._replace(P=H, c=M.c + (M.P - H) @ x0)


def _no_solution(qp: QP, end: NoKKTPoint, clock: Clock) -> Exception:
    M = exact_matrices(qp)
    n, q = len(M.c), len(M.k)
    if not end.is_primal:
        if len(end.ray) < n + len(M.h) + q:  # the equalities contradict each other
            return _infeasible(qp, np.full(len(M.h), ZERO), end.ray[n:])
        return _infeasible(qp, *M.split(end.ray)[1:])
    point = feasible_start(qp, clock)
    direction = end.ray[:n] / abs(end.ray[:n]).max()
    if not proves_unbounded(M, point, direction):
        return SolverError(_FAILED)
    return unbounded(Ray(frozen(point), frozen(direction)), shown_vector)


def _infeasible(qp: QP, lam: np.ndarray, nu: np.ndarray) -> Exception:
    M = exact_matrices(qp)
    if not proves_infeasible(M, lam, nu):
        return SolverError(_FAILED)
    farkas = Farkas(frozen(lam), frozen(nu))
    return infeasible(qp, farkas, M.h @ lam + M.k @ nu, shown, shown_vector)
