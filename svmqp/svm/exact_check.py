"""The KKT conditions and the duality gap in rational arithmetic, with a tolerance of 0."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from svmqp.qp.report import Check, OptimalityReport, measure
from svmqp.svm.rational import RationalSVM, Scaled

_ZERO = Fraction(0)


@dataclass(frozen=True)
class Proof:
    """A report, with the two objectives as fractions."""

    report: OptimalityReport
    primal_objective: Fraction
    dual_objective: Fraction


def check_exactly(
    problem: RationalSVM,
    w: Sequence[Fraction] | None,
    b: Fraction,
    xi: Sequence[Fraction],
    alpha: Sequence[Fraction],
) -> Proof:
    """Judge (w, b, ξ, α) from the data alone. Where w is None, it stands for Σαyφ(x)."""
    y, hard = problem.y, problem.C is None
    a, slack = Scaled.of(alpha), Scaled.of(xi)
    beta = Scaled(y * a.integers, a.denominator)
    values = problem.K.times(beta)
    alpha_norm = squared_norm = _dot(beta, values)
    stationarity: list[Fraction] = []
    if w is not None and problem.X is not None:
        stationarity = [u - v for u, v in zip(w, problem.combine(beta) or (), strict=True)]
        weights = Scaled.of(w)
        values, squared_norm = problem.X.times(weights), _dot(weights, weights)

    # yf − 1 + ξ, over one denominator.
    (to_values, to_b, to_slack), unit = Scaled.of(
        [Fraction(1, values.denominator), b, Fraction(1, slack.denominator)]
    )
    surplus = y * (to_values * values.integers + to_b) - unit + to_slack * slack.integers
    primal = [
        max(Fraction(max(-s, 0), unit), abs(x) if hard else -x)
        for s, x in zip(surplus, xi, strict=True)
    ]
    dual = [max(-value, _ZERO) for value in alpha]
    products = [
        abs(value * Fraction(s, unit)) if value and s else _ZERO
        for value, s in zip(alpha, surplus, strict=True)
    ]
    primal_objective = squared_norm / 2
    if (C := problem.C) is not None:
        primal_objective += _dot(Scaled.of(C), slack)
        dual = [max(-value, value - c, _ZERO) for value, c in zip(alpha, C, strict=True)]
        products = [max(p, abs((C[i] - alpha[i]) * xi[i])) for i, p in enumerate(products)]
    dual_objective = Fraction(a.integers.sum(), a.denominator) - alpha_norm / 2

    balance = _zero("balance", "Σαy = 0", [Fraction(beta.integers.sum(), beta.denominator)])
    slackness = "α(yf − 1) = 0" if hard else "α(yf − 1 + ξ) = (C − α)ξ = 0"
    checks = (
        _zero("stationarity", "w = Σαyx", stationarity),
        replace(balance, condition="stationarity"),
        _zero("primal_feasibility", "yf ≥ 1" if hard else "yf ≥ 1 − ξ, ξ ≥ 0", primal, "point"),
        _zero("dual_feasibility", "α ≥ 0" if hard else "0 ≤ α ≤ C", dual, "point"),
        _zero("complementary_slackness", slackness, products, "point"),
        _zero("duality_gap", "primal = dual", [primal_objective - dual_objective]),
    )
    report = OptimalityReport(
        title=f"{problem.svm}, in exact arithmetic",
        checks=checks,
        primal_objective=nearest_float(primal_objective),
        dual_objective=nearest_float(dual_objective),
    )
    return Proof(report, primal_objective, dual_objective)


def nearest_float(value: Fraction) -> float:
    """The value as a float that is 0 only if the value is, so that no violation underflows."""
    size = float(abs(value)) if abs(value) <= sys.float_info.max else math.inf
    return 0.0 if value == 0 else max(size, math.ulp(0.0)) * (1 if value > 0 else -1)


def _dot(u: Scaled, v: Scaled) -> Fraction:
    return Fraction(u.integers @ v.integers, u.denominator * v.denominator)


def _zero(
    name: str, formula: str, violations: Sequence[Fraction], names: str | None = None
) -> Check:
    return measure(name, formula, np.array([*map(nearest_float, violations)]), 1, 0.0, names=names)
