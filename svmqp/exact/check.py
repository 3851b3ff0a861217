"""Optima and certificates, judged in rational arithmetic from the data alone.

(x, λ, ν) is optimal when Px + c + Gᵀλ + Aᵀν = 0, Gx ≤ h, Ax = k, λ ≥ 0 and λᵢ(Gx − h)ᵢ = 0 for
every i. Fractions have no rounding, so each condition holds or fails, and there is no tolerance.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from svmqp.exact.scaled import ZERO, Scaled, nearest_float
from svmqp.matrices import Matrices
from svmqp.qp.problem import QP, exact_matrices
from svmqp.qp.report import Check, OptimalityReport, measure


class Proof(NamedTuple):
    """A report with a tolerance of 0, and the two objectives as fractions."""

    report: OptimalityReport
    primal_objective: Fraction
    dual_objective: Fraction


def proof(title: str, checks: Sequence[Check], primal: Fraction, dual: Fraction) -> Proof:
    """The checks, and the duality gap after them."""
    report = OptimalityReport(
        title=title,
        checks=(*checks, exactly_zero("duality_gap", "primal = dual", [primal - dual])),
        primal_objective=nearest_float(primal),
        dual_objective=nearest_float(dual),
    )
    return Proof(report, primal, dual)


def exactly_zero(
    name: str,
    formula: str,
    violations: Sequence[Fraction],
    names: str | Sequence[str] | None = None,
) -> Check:
    """A line of a report that passes only if every violation is 0."""
    return measure(name, formula, np.array([*map(nearest_float, violations)]), 1, 0.0, names=names)


def check_kkt_exactly(
    qp: QP, x: Sequence[Fraction], lam: Sequence[Fraction], nu: Sequence[Fraction]
) -> Proof:
    """Judge (x, λ, ν) as a solution of `qp`. The dual objective is that of `qp.dual()` at u = x."""
    P, c, d, G, h, A, k = exact_matrices(qp)
    rows, right = Scaled.of(np.vstack([G, A])), Scaled.of([*h, *k])
    point, prices, cost = Scaled.of(x), Scaled.of([*lam, *nu]), Scaled.of(c)
    Px = Scaled.of(P).times(point)
    gradient = Px.plus(cost).plus(rows.T.times(prices)).fractions()
    excess = rows.times(point).plus(Scaled(-right.integers, right.denominator))
    slacks = Scaled(excess.integers[: len(h)] * prices.integers[: len(h)], excess.denominator)
    excess.integers[: len(h)] = np.maximum(excess.integers[: len(h)], 0)
    products = [value / prices.denominator if value else ZERO for value in slacks.fractions()]
    names = qp.inequality_names
    checks = (
        exactly_zero("stationarity", "Px + c + Gᵀλ + Aᵀν = 0", gradient, qp.variable_names),
        exactly_zero(
            "primal_feasibility", "Gx ≤ h, Ax = k", excess.fractions(), names + qp.equality_names
        ),
        exactly_zero("dual_feasibility", "λ ≥ 0", [min(value, ZERO) for value in lam], names),
        exactly_zero("complementary_slackness", "λᵢ(Gx − h)ᵢ = 0", products, names),
    )
    half = point.dot(Px) / 2
    title = "KKT conditions of the QP, in exact arithmetic"
    return proof(title, checks, half + cost.dot(point) + d, d - half - right.dot(prices))


def proves_infeasible(M: Matrices, lam: np.ndarray, nu: np.ndarray) -> bool:
    """Whether λ ≥ 0, Gᵀλ + Aᵀν = 0 and hᵀλ + kᵀν < 0."""
    weights = np.concatenate([lam, nu])
    total = _product(np.vstack([M.G, M.A]).T, weights)
    return bool(np.all(lam >= 0) and not total.any() and M.h @ lam + M.k @ nu < 0)


def proves_unbounded(M: Matrices, x: np.ndarray, v: np.ndarray) -> bool:
    """Whether x + tv is feasible for all t ≥ 0, with vᵀPv = 0 and (Px + c)ᵀv < 0."""
    P, c, _, G, h, A, k = M
    feasible = np.all(_product(G, x) <= h) and np.all(_product(A, x) == k)
    stays = np.all(_product(G, v) <= 0) and not _product(A, v).any()
    Pv = _product(P, v)
    return bool(feasible and stays and v @ Pv == 0 and x @ Pv + c @ v < 0)


def _product(matrix: np.ndarray, vector: np.ndarray) -> np.ndarray:
    return np.array(Scaled.of(matrix).times(Scaled.of(vector)).fractions(), dtype=object)
