"""An SVM's KKT conditions and the duality gap in rational arithmetic, with a tolerance of 0."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from svmqp.exact.check import Proof, exactly_zero, proof
from svmqp.exact.scaled import ZERO, Scaled
from svmqp.svm.rational import RationalSVM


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
    alpha_norm = squared_norm = beta.dot(values)
    stationarity: list[Fraction] = []
    if w is not None and problem.X is not None:
        stationarity = [u - v for u, v in zip(w, problem.combine(beta) or (), strict=True)]
        weights = Scaled.of(w)
        values, squared_norm = problem.X.times(weights), weights.dot(weights)

    # yf − 1 + ξ, over one denominator.
    (to_values, to_b, to_slack), unit = Scaled.of(
        [Fraction(1, values.denominator), b, Fraction(1, slack.denominator)]
    )
    surplus = y * (to_values * values.integers + to_b) - unit + to_slack * slack.integers
    primal = [
        max(Fraction(max(-s, 0), unit), abs(x) if hard else -x)
        for s, x in zip(surplus, xi, strict=True)
    ]
    dual = [max(-value, ZERO) for value in alpha]
    products = [
        abs(value * Fraction(s, unit)) if value and s else ZERO
        for value, s in zip(alpha, surplus, strict=True)
    ]
    primal_objective = squared_norm / 2
    if (C := problem.C) is not None:
        primal_objective += Scaled.of(C).dot(slack)
        dual = [max(-value, value - c, ZERO) for value, c in zip(alpha, C, strict=True)]
        products = [max(p, abs((C[i] - alpha[i]) * xi[i])) for i, p in enumerate(products)]
    dual_objective = Fraction(a.integers.sum(), a.denominator) - alpha_norm / 2

    balance = exactly_zero("balance", "Σαy = 0", [Fraction(beta.integers.sum(), beta.denominator)])
    slackness = "α(yf − 1) = 0" if hard else "α(yf − 1 + ξ) = (C − α)ξ = 0"
    checks = (
        exactly_zero("stationarity", "w = Σαyx", stationarity),
        replace(balance, condition="stationarity"),
        exactly_zero(
            "primal_feasibility", "yf ≥ 1" if hard else "yf ≥ 1 − ξ, ξ ≥ 0", primal, "point"
        ),
        exactly_zero("dual_feasibility", "α ≥ 0" if hard else "0 ≤ α ≤ C", dual, "point"),
        exactly_zero("complementary_slackness", slackness, products, "point"),
    )
    return proof(f"{problem.svm}, in exact arithmetic", checks, primal_objective, dual_objective)
