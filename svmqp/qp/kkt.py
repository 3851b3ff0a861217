"""The KKT conditions and the duality gap of any QP."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmqp.arrays import as_positive
from svmqp.display.text import listing
from svmqp.linalg import EPS
from svmqp.qp.problem import QP, float_matrices, has_semidefinite_P, require_qp
from svmqp.qp.report import OptimalityReport, measure, precision_check, ratio
from svmqp.qp.units import Scales, multiplier_scale, scales
from svmqp.tolerances import CANCELLATION, DEFAULT_TOL

# The dual function takes a dense solve, which a failing report is worth up to this size.
MAX_DUAL_FUNCTION_VARIABLES = 200


def check_kkt(
    qp: QP, x: Any, lam: Any = None, nu: Any = None, *, tol: float = DEFAULT_TOL
) -> OptimalityReport:
    """Judge (x, λ, ν) as a solution of `qp`, with L = objective + λᵀ(Gx − h) + νᵀ(Ax − k).

        stationarity        Px + c + Gᵀλ + Aᵀν = 0
        feasibility         Gx ≤ h,  Ax = k,  λ ≥ 0
        slackness           λᵢ(Gx − h)ᵢ = 0 in every row

    `lam` is λ and `nu` is ν. Each row passes if its error is at most `tol` of its own terms. These
    conditions prove a convex problem solved: Boyd and Vandenberghe, Convex Optimization (2004),
    section 5.5.3.

    >>> qp = QP(P=[[2]], c=[0], G=[[-1]], h=[-1])  # minimise x² subject to x ≥ 1
    >>> check_kkt(qp, x=[1], lam=[2]).passed, check_kkt(qp, x=[2], lam=[4]).passed
    (True, False)
    """
    require_qp(qp)
    tol, matrices = as_positive(tol, "tol"), float_matrices(qp)
    x, (lam, nu) = matrices.as_point(x), matrices.as_multipliers(lam, nu)
    with np.errstate(all="ignore"):  # NaN and infinity fail their checks
        return _judge(qp, x, lam, nu, tol)


def own_nu(qp: QP, x: np.ndarray, lam: np.ndarray, nu: np.ndarray) -> np.ndarray:
    """The QP's ν, from that of the convex equivalent which is solved where P is indefinite."""
    if has_semidefinite_P(qp) or not np.isfinite(np.concatenate([x, lam])).all():
        return nu
    # The two gradients differ by a combination of the rows of A.
    return np.linalg.lstsq(qp.A.T, -(qp.sparse.P @ x + qp.c + qp.sparse.G.T @ lam))[0]


def _judge(qp: QP, x: np.ndarray, lam: np.ndarray, nu: np.ndarray, tol: float) -> OptimalityReport:
    P, c, d, G, h, A, k = matrices = float_matrices(qp)
    z, Px = np.concatenate([x, lam, nu]), P @ x
    gradient, slack, mismatch = Px + c + lam @ G + nu @ A, h - G @ x, A @ x - k
    value = float(x @ (0.5 * Px + c))
    gap = x @ gradient + lam @ slack - nu @ mismatch  # primal − dual, with less rounding

    scale = scales(matrices, z, slack)
    whole_rows = scale.terms + scale.row_unit
    lam_scale = matrices.split(multiplier_scale(scale.entries, scale.row))[1]
    whole_lam = matrices.split(multiplier_scale(scale.entries, whole_rows))[1]
    size = abs(z) @ scale.terms
    objective_scale = _objective_scale(value, d, scale, size)
    rounding = EPS * max(ratio(size, objective_scale), ratio(scale.terms, scale.row).max())

    rows = qp.inequality_names
    stationarity = measure(
        "stationarity",
        "Px + c + Gᵀλ + Aᵀν = 0",
        gradient,
        scale.row[: len(x)],
        tol,
        names=qp.variable_names,
    )
    primal_feasibility = measure(
        "primal_feasibility",
        "Gx ≤ h, Ax = k",
        np.concatenate([np.minimum(slack, 0), mismatch]),
        scale.row[len(x) :],
        tol,
        names=rows + qp.equality_names,
    )
    dual_feasibility = measure(
        "dual_feasibility",
        "λ ≥ 0",
        np.minimum(lam, 0),
        np.where(lam_scale < np.inf, lam_scale, 0),
        tol,
        names=rows,
    )
    # The multiplier's share of the gradient, times the slack's share of its row.
    slackness = measure(
        "complementary_slackness",
        "λᵢ(Gx − h)ᵢ = 0",
        np.where(np.isinf(qp.h) & (lam != 0), np.inf, lam * slack),
        np.fmin(whole_lam * matrices.split(whole_rows)[1], objective_scale),
        tol,
        names=rows,
    )
    # Weak duality holds for g(λ, ν) with λ ≥ 0, and L is g only at the x that minimises it.
    if not dual_feasibility or slackness.residual == np.inf:
        dual = np.nan
    elif stationarity and gap > -tol * objective_scale:
        dual = value + d - gap
    elif len(x) <= MAX_DUAL_FUNCTION_VARIABLES:
        dual = qp.dual_function(lam, nu)
    else:
        dual = np.nan
    duality_gap = measure("duality_gap", "primal = dual", gap, objective_scale, tol)
    if not stationarity and np.isfinite(dual):  # show the gap to g, and pass only if both do
        to_g = measure("duality_gap", "primal = dual", value + d - dual, objective_scale, tol)
        duality_gap = replace(to_g, relative=max(to_g.relative, duality_gap.relative))
    checks = (
        stationarity,
        primal_feasibility,
        dual_feasibility,
        slackness,
        duality_gap,
        *precision_check(float(rounding), tol),
    )
    return OptimalityReport(
        title="KKT conditions of the QP",
        checks=checks,
        remarks=() if all(checks) else _no_scale(qp, z, scale),
        primal_objective=value + d,
        dual_objective=float(dual),
    )


def _objective_scale(value: float, d: float, scale: Scales, size: float) -> float:
    """The objective itself, which d neither stretches nor wholly cancels.

    So that an optimum of 0 can pass, it is at least the work of moving one variable by its unit.
    """
    work = scale.x_unit * scale.row_unit[: len(scale.x_unit)]
    floor = work[work > 0].min() if work.any() else size / CANCELLATION
    return float(max(min(max(abs(value + d), abs(value) / CANCELLATION), abs(value)), floor))


def _no_scale(qp: QP, z: np.ndarray, scale: Scales) -> tuple[str, ...]:
    """A note on the variables whose failure may be nothing but a solver's 1e-12 for 0."""
    n = len(qp.c)
    stray = (z[:n] != 0) | ((scale.row_unit[:n] == 0) & (scale.terms[:n] > 0))
    idle = np.flatnonzero((scale.unscaled[:n] | (scale.row_unit[:n] == 0)) & stray)
    if not len(idle):
        return ()
    return (
        f"There is no scale to judge {listing('', [qp.variable_names[j] for j in idle])} by: "
        "neither the objective nor an active constraint gives one, and 1e-12 is 1 in other units. "
        "Set what should be 0 to exactly 0.",
    )
