"""The verdict on any answer to any QP. `check_kkt`, `solve` and `check` all come here.

A point (x, λ, ν) solves a convex QP exactly when it satisfies the KKT conditions. In floating point
they are never satisfied exactly, so the verdict takes up to three steps.

1. Measure each residual against its scale (units.py). If one is too large: **fail**.
2. Look for a short step that removes the residuals (forward_error.py). If there is one: **pass**.
3. Look for a proof that the QP has no solution (certificates.py). If there is one: **fail**.

Otherwise, or if rounding alone exceeds the tolerance, the verdict is **undecided**.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from svmqp.arrays import as_positive
from svmqp.errors import InfeasibleError, UnboundedError
from svmqp.linalg import EPS
from svmqp.qp.certificates import raise_if_unsolvable
from svmqp.qp.exact_data import exact_residuals
from svmqp.qp.forward_error import SEARCH_SECONDS, has_short_steps
from svmqp.qp.problem import (
    QP,
    as_multipliers,
    as_point,
    float_matrices,
    has_semidefinite_P,
    require_qp,
)
from svmqp.qp.report import PRECISION, OptimalityReport, measure, precision_check, ratio
from svmqp.qp.units import KKTEntries, Scales, multiplier_scale, scales
from svmqp.tolerances import CANCELLATION, DEFAULT_TOL, LAST_DIGITS

# The dual function takes a dense solve, which a failing report is worth up to this size.
MAX_DUAL_FUNCTION_VARIABLES = 200

# The rounding of the objective is measured in fractions, in a QP with up to this many entries.
MAX_MEASURED_ENTRIES = 10_000


class Residuals(NamedTuple):
    """Step 1 at z = (x, λ, ν). `values` are Mz − r, and `report` measures them against `scale`."""

    qp: QP
    z: np.ndarray
    tol: float
    values: np.ndarray
    scale: Scales
    report: OptimalityReport


def check_kkt(
    qp: QP,
    x: ArrayLike,
    lam: ArrayLike | None = None,
    nu: ArrayLike | None = None,
    *,
    tol: float = DEFAULT_TOL,
) -> OptimalityReport:
    """Judge (x, λ, ν) as a solution of `qp`, with L = objective + λᵀ(Gx − h) + νᵀ(Ax − k).

        stationarity        Px + c + Gᵀλ + Aᵀν = 0
        feasibility         Gx ≤ h,  Ax = k,  λ ≥ 0
        slackness           λᵢ(Gx − h)ᵢ = 0 in every row

    `lam` is λ and `nu` is ν. Each error must be at most `tol` of the terms of its row. The report's
    `verdict` is "pass", "fail" or "undecided". These conditions prove a convex problem solved: Boyd
    and Vandenberghe, Convex Optimization (2004), section 5.5.3.

    >>> qp = QP(P=[[2]], c=[0], G=[[-1]], h=[-1])  # minimise x² subject to x ≥ 1
    >>> check_kkt(qp, x=[1], lam=[2]).verdict, check_kkt(qp, x=[2], lam=[4]).verdict
    ('pass', 'fail')
    """
    require_qp(qp)
    tol = as_positive(tol, "tol")
    z = np.concatenate([as_point(qp, x), *as_multipliers(qp, lam, nu)])
    return decide(residuals_at(qp, z, tol))


def check_residuals(qp: QP, z: np.ndarray, tol: float) -> OptimalityReport:
    """Step 1 alone, which is quick enough to rank many points. Its pass is not yet a verdict."""
    return residuals_at(qp, z, tol).report


def decide(residuals: Residuals) -> OptimalityReport:
    """Steps 2 and 3: the report of step 1, with one more line if it cannot stand as a pass."""
    qp, z, tol, values, scale, report = residuals
    with np.errstate(all="ignore"):
        if not report or has_short_steps(qp, z, values, scale, tol):
            return report
    try:
        raise_if_unsolvable(qp, SEARCH_SECONDS, near=z)
    except (InfeasibleError, UnboundedError) as proof:
        line, remark = measure("existence", "an optimum exists", np.inf, 1.0, tol), str(proof)
    else:
        line = measure("distance", "an optimum is near", np.inf, 1.0, tol, condition=PRECISION)
        remark = (
            "The residuals are small, but no small change of the answer removes them. "
            "So the answer may be far from the optimum, or there may be no optimum."
        )
    return replace(report, checks=(*report.checks, line)).with_remarks(remark)


def own_nu(qp: QP, x: np.ndarray, lam: np.ndarray, nu: np.ndarray) -> np.ndarray:
    """The QP's ν, from that of the convex equivalent which is solved where P is indefinite."""
    if has_semidefinite_P(qp) or not np.isfinite(np.concatenate([x, lam])).all():
        return nu
    # The two gradients differ by a combination of the rows of A.
    return np.linalg.lstsq(qp.A.T, -(qp.sparse.P @ x + qp.c + qp.sparse.G.T @ lam))[0]


@np.errstate(all="ignore")  # NaN and infinity fail their checks
def residuals_at(qp: QP, z: np.ndarray, tol: float) -> Residuals:
    """Step 1: each KKT condition, and the duality gap, against its scale."""
    P, c, d, G, h, A, k = matrices = float_matrices(qp)
    x, lam, nu = matrices.split(z)
    Px = P @ x
    gradient, slack, mismatch = Px + c + lam @ G + nu @ A, h - G @ x, A @ x - k
    values = np.concatenate([gradient, -slack, mismatch])
    costs, gaps = x * (0.5 * Px + c), np.concatenate([lam * slack, -nu * mismatch])
    value, gap = float(costs.sum()), float(gaps.sum())  # the gap is f(x) − L(x, λ, ν)

    scale = scales(matrices, z, values)
    whole_rows = scale.terms + scale.row_unit
    lam_scale = matrices.split(multiplier_scale(scale, scale.row))[1]
    whole_lam = matrices.split(multiplier_scale(scale, whole_rows))[1]
    sizes = _ObjectiveSizes(
        costs,
        work=scale.x_unit * scale.row_unit[: len(x)],
        most=scale.x_size * whole_rows[: len(x)],
        noise=LAST_DIGITS * (abs(z) * scale.whole_terms)[len(x) :],
    )
    value_scale = sizes.of_value(d)
    objective_scale = sizes.at_any_origin(value_scale)
    part_scale, part_gap = sizes.of_parts(gaps, scale.entries, tol)
    value_error = EPS * abs(z) @ scale.whole_terms
    if tol * value_scale < value_error < np.inf and len(scale.entries.size) <= MAX_MEASURED_ENTRIES:
        # That bound is for the worst case, and whole numbers are often not rounded at all.
        value_error = abs(z) @ abs(values - exact_residuals(qp, z)[0]) + EPS * abs(costs).sum()
    rounding = max(ratio(value_error, value_scale), EPS * ratio(scale.whole_terms, scale.row).max())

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
    row_products = np.fmin(whole_lam * matrices.split(whole_rows)[1], part_scale[: len(lam)])
    slackness = measure(
        "complementary_slackness",
        "λᵢ(Gx − h)ᵢ = 0",
        np.where(np.isinf(qp.h) & (lam != 0), np.inf, gaps[: len(lam)]),
        np.fmin(row_products, objective_scale),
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
    # L is g only where the gradient is 0, so what is left of that must not move the value either.
    other_gap = max(part_gap, abs(gap + x @ gradient) / value_scale)
    if other_gap > max(duality_gap.relative, tol):
        duality_gap = replace(duality_gap, relative=float(other_gap))
    checks = (
        stationarity,
        primal_feasibility,
        dual_feasibility,
        slackness,
        duality_gap,
        *precision_check(float(rounding), tol),
    )
    report = OptimalityReport(
        title="KKT conditions of the QP",
        checks=checks,
        primal_objective=value + d,
        dual_objective=float(dual),
    )
    return Residuals(qp, z, tol, values, scale, report)


class _ObjectiveSizes(NamedTuple):
    """What the duality gap is compared with. That is the size of the objective, within limits."""

    costs: np.ndarray  # each variable's term of the objective
    work: np.ndarray  # the cost of moving it by its unit, so that an optimum of 0 can pass
    most: np.ndarray  # the cost of moving it by its size, so that a far origin excuses nothing
    noise: np.ndarray  # for each constraint, the scale that excuses the rounding of its term

    def of_value(self, d: float) -> float:
        """The objective's size. The constant d cannot enlarge it, or cancel over 99.9% of it."""
        value = self.costs.sum()
        size = min(max(abs(value + d), abs(value) / CANCELLATION), abs(value))
        return float(max(size, self.work.min()))

    def at_any_origin(self, size: float) -> float:
        """That size, without what a far origin adds to it."""
        return float(min(size, max(self.most.sum(), self.work.min(), self.noise.sum())))

    def of_parts(
        self, gaps: np.ndarray, entries: KKTEntries, tol: float
    ) -> tuple[np.ndarray, float]:
        """For each constraint, the size of the objective of its part; and the worst gap of a part.

        Variables that share no row are separate problems, and a large one excuses no small one.
        """
        n, N = len(self.costs), len(self.costs) + len(gaps)
        if not tol * self.work.min() < abs(gaps).sum() < np.inf:  # no part can fail, or all do
            return np.full(len(gaps), np.inf), 0.0
        from scipy.sparse.csgraph import connected_components  # slow to import

        graph = sp.coo_array((entries.size, (entries.row, entries.column)), (N, N))
        count, part = connected_components(graph, directed=False)
        by_variable, by_row = (
            partial(np.bincount, at, minlength=count) for at in np.split(part, [n])
        )
        floor = np.full(count, np.inf)
        np.minimum.at(floor, part[:n], self.work)
        size = np.minimum(abs(by_variable(self.costs)), by_variable(self.most))
        size = np.maximum.reduce([size, floor, by_row(self.noise)])
        return size[part[n:]], float(np.max(abs(by_row(gaps)) / size))
