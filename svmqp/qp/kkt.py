"""The KKT conditions and the duality gap of any QP."""

from typing import Any

import numpy as np

from svmqp.arrays import as_positive
from svmqp.linalg import EPS
from svmqp.qp.problem import QP, has_semidefinite_P, require_qp
from svmqp.qp.report import DEFAULT_TOL, OptimalityReport, measure, precision_check, ratio
from svmqp.qp.units import natural_units, objective_unit, real_constants

# Large terms that cancel can stretch a scale by this factor at the most.
CANCELLATION = 1e3

_NO_SCALE = (
    "c, h and k are all 0, so this QP has no scale: 1e-12 is 1 in other units, and is not taken "
    "for 0. Set what should be 0 to exactly 0."
)


def check_kkt(
    qp: QP, x: Any, lam: Any = None, nu: Any = None, *, tol: float = DEFAULT_TOL
) -> OptimalityReport:
    """Judge (x, λ, ν) as a solution of `qp`, with L = objective + λᵀ(Gx − h) + νᵀ(Ax − k).

    Each row is judged against the size of its own terms, so no change of units alters the verdict.

    >>> qp = QP(P=[[2]], c=[0], G=[[-1]], h=[-1])  # minimise x² subject to x ≥ 1
    >>> check_kkt(qp, x=[1], lam=[2]).passed, check_kkt(qp, x=[2], lam=[4]).passed
    (True, False)
    """
    require_qp(qp)
    tol = as_positive(tol, "tol")
    x, (lam, nu) = qp.sparse.as_point(x), qp.sparse.as_multipliers(lam, nu)
    with np.errstate(all="ignore"):  # NaN and infinity fail their checks
        return _judge(qp, x, lam, nu, tol)


def own_nu(qp: QP, x: np.ndarray, lam: np.ndarray, nu: np.ndarray) -> np.ndarray:
    """The QP's ν, from that of the convex equivalent which is solved where P is indefinite."""
    if has_semidefinite_P(qp) or not np.isfinite(np.concatenate([x, lam])).all():
        return nu
    # The two gradients differ by a combination of the rows of A.
    return np.linalg.lstsq(qp.A.T, -(qp.sparse.P @ x + qp.c + qp.sparse.G.T @ lam))[0]


def _judge(qp: QP, x: np.ndarray, lam: np.ndarray, nu: np.ndarray, tol: float) -> OptimalityReport:
    P, c, d, G, h, A, k = qp.sparse
    gradient = P @ x + c + G.T @ lam + A.T @ nu
    excess, mismatch = G @ x - h, A @ x - k
    primal = qp.objective(x)
    dual = float(d - 0.5 * x @ (P @ x) - h @ lam - k @ nu)
    gap = x @ gradient - lam @ excess - nu @ mismatch  # primal − dual, with less rounding

    row_scale, objective_scale, rounding = _scales(qp, np.concatenate([x, lam, nu]))
    gradient_scale, excess_scale, mismatch_scale = qp.sparse.split(row_scale)
    # A negative λᵢ is as bad as the share of a row of the gradient that it carries.
    lam_share = (abs(G) * (1 / gradient_scale.clip(min=1e-300))).max(axis=1).toarray()

    checks = (
        measure(
            "stationarity",
            "Px + c + Gᵀλ + Aᵀν = 0",
            gradient,
            gradient_scale,
            tol,
            names=qp.variable_names,
        ),
        measure(
            "primal_feasibility",
            "Gx ≤ h, Ax = k",
            np.concatenate([np.maximum(excess, 0), mismatch]),
            np.concatenate([excess_scale, mismatch_scale]),
            tol,
            names=qp.inequality_names + qp.equality_names,
        ),
        measure(
            "dual_feasibility",
            "λ ≥ 0",
            np.minimum(lam, 0),
            np.where(lam_share > 0, 1 / lam_share, 0),
            tol,
            names=qp.inequality_names,
        ),
        measure(
            "complementary_slackness",
            "λᵢ(Gx − h)ᵢ = 0",
            lam * excess,
            objective_scale,
            tol,
            names=qp.inequality_names,
        ),
        measure("duality_gap", "primal = dual", gap, objective_scale, tol),
        *precision_check(rounding, tol),
    )
    return OptimalityReport(
        title="KKT conditions of the QP",
        checks=checks,
        remarks=() if all(checks) or c.any() or h.any() or k.any() else (_NO_SCALE,),
        primal_objective=primal,
        dual_objective=dual,
    )


def _scales(qp: QP, z: np.ndarray) -> tuple[np.ndarray, float, float]:
    """The scale of each KKT row and of the objective, and the relative rounding of the gap."""
    M, r = qp.sparse.kkt_system()
    _, row_unit = natural_units(M, real_constants(M, r, z))
    terms = abs(M) @ abs(z) + abs(r)
    row_scale = row_unit + np.clip(CANCELLATION * row_unit, terms / CANCELLATION**2, terms)

    P, c, d, *_ = qp.sparse
    x = z[: len(c)]
    value = 0.5 * x @ (P @ x) + c @ x
    # d neither stretches the scale nor cancels all of it. At an optimum of 0, the units give one.
    # Here every constant counts: one that was taken for noise must not loosen the gap as well.
    floor = objective_unit(*natural_units(M, r)) or abs(z) @ terms / CANCELLATION
    scale = max(np.clip(abs(value + d), abs(value) / CANCELLATION, abs(value)), floor)
    if P.nnz == 0 and not c.any():  # nothing to minimise: only the multipliers give a scale
        scale = abs(z) @ terms
    rounding = EPS * max(ratio(abs(z) @ terms, scale), ratio(terms, row_scale).max())
    return row_scale, scale, float(rounding)
