"""Lessons 5 to 8: the soft margin, kernels, algorithms and generalisation."""

from itertools import permutations, product
from typing import Any

import numpy as np

import svmqp
from svmqp.arrays import as_finite
from svmqp.data import outlier
from svmqp.exercises.grader import (
    as_text,
    call,
    clouds,
    formulation,
    grade,
    hinted,
    in_the_plane,
    parts,
    separable,
)
from svmqp.grading import expect, expect_close, typed
from svmqp.kernels import RBF, Polynomial
from svmqp.qp.report import Report
from svmqp.theory import leave_one_out
from svmqp.tolerances import DEFAULT_TOL, EXACT, NEGLIGIBLE, STEP_ROUNDING, THREE_DIGITS


@grade.exercise("5.1")
def slacks(xi: Any) -> None:
    x, y = np.array([-2, 0.5, 1.5, 2, 6]), np.array([-1, -1, -1, 1, 1])
    yf = y * (x - 1) / 2
    right, errors_only = np.maximum(0, 1 - yf), np.where(yf < 0, 1 - yf, 0)
    mistakes = {
        "Slack is never negative.": 1 - yf,
        "A correctly classified point still needs slack if it is inside the margin.": errors_only,
        "The constraint is on yf, so the label counts.": np.maximum(0, 1 - y * yf),
        "Those are distances along the line. Slack is measured in units of f.": 2 * right,
    }
    hint = "Compute yf for each point. How far does it fall short of its constraint?"
    expect_close(typed.vector(xi, "xi", 5, "one for each point"), right, hint, mistakes=mistakes)


@grade.exercise("5.2")
def soft_matrices(primal: Any) -> Report:
    X, y = clouds(5, 3, gap=0.3)
    hint = "x = (w, b, ξ). Each point has two rows: yᵢf(xᵢ) ≥ 1 − ξᵢ, and ξᵢ ≥ 0. C goes into c."
    return formulation(svmqp.soft_margin(X, y, 2.5), "primal", call(primal, X, y, 2.5), hint)


@grade.exercise("5.3")
def offset_from_alpha(offset: Any) -> Report:
    X, y = clouds(20, 2, gap=0.6)
    svm = svmqp.soft_margin(X, y, 0.5)
    alpha = np.array(svmqp.solve_exact(svm).alpha, dtype=float)  # so that 0 and C are exact
    b = typed.number(call(offset, X, y, alpha, 0.5), "b")
    hint = "Build w from all the points. Then solve yf = 1 for b at a point with 0 < α < C."
    return hinted(svmqp.check(svm, alpha=alpha, b=b), hint)


@grade.exercise("5.4")
def least_hard_price(C: Any) -> None:
    alpha = svmqp.fit(svmqp.hard_margin(*outlier(seed=1))).alpha
    hint = "For which C does the hard margin's α satisfy α ≤ C?"
    mistakes = {"The box bounds each α alone, and not their sum.": alpha.sum()}
    expect_close(C, alpha.max(), hint, mistakes=mistakes, tol=THREE_DIGITS)


@grade.exercise("5.5")
def w_for_every_C(w: Any) -> Report:
    formula = as_text(w, "w", "2C if C <= 1/2; 1 otherwise")
    report = svmqp.check(svmqp.soft_margin([-2, 2], [-1, 1]), {"w(C)": formula})
    hint = "Take b = 0, and write the objective in w alone. From which C on is the slack 0?"
    return hinted(report, hint)


@grade.exercise("6.1")
def feature_map(phi: Any) -> None:
    X, _ = clouds(8, 2, gap=0)
    Phi = np.array([as_finite(typed.shaped(call(phi, x), "φ(x)", (6,)), "φ(x)") for x in X])
    plain = np.column_stack([np.ones(8), X, X**2, X.prod(axis=1)])
    doubled = plain * [1, 2, 2, 1, 1, 2]
    mistakes = {
        "The monomials are right, but some of them need a weight.": plain @ plain.T,
        "A weight appears twice in φ(x)·φ(z), once from each side.": doubled @ doubled.T,
    }
    hint = "Multiply (1 + x·z)² out, and split each term into a part in x and the same part in z."
    expect_close(Phi @ Phi.T, Polynomial(degree=2)(X), hint, mistakes=mistakes, tol=THREE_DIGITS)


@grade.exercise("6.2")
def not_a_kernel(x: Any, v: Any) -> None:
    x = as_finite(typed.floats(x, "x"), "x").ravel()
    expect(len(x) and x.min() > 0, "Choose positive numbers for x.")
    v, K = typed.vector(v, "v", len(x), "one for each number in x"), np.maximum.outer(x, x)
    hint = "vᵀKv is not negative. Two different numbers are enough, with opposite signs in v."
    expect(v @ K @ v < -STEP_ROUNDING * abs(v) @ K @ abs(v), hint)


@grade.exercise("6.3")
def kernel_expansion(f: Any) -> None:
    (X, y), (Z, _), kernel = clouds(12, 2, gap=0.5), clouds(5, 2, gap=0, seed=1), RBF(gamma=0.5)
    model = svmqp.fit(svmqp.soft_margin(X, y, kernel=kernel))
    right = model.decision_function(Z)
    mistakes = {
        "The labels are missing from the sum.": kernel(Z, X) @ model.alpha + model.b,
        "The offset is missing.": right - model.b,
        "This course adds b, and does not subtract it.": right - 2 * model.b,
        "Those are the predictions. Return f itself, and not its sign.": np.sign(right),
    }
    hint = "Put w = Σαyφ(x) into w·φ(z) + b. There is one value for each row of Z."
    expect_close(call(f, Z, X, y, model.alpha, model.b, kernel), right, hint, mistakes=mistakes)


@grade.exercise("7.1")
def one_update(update: Any) -> None:
    X, y = clouds(6, 2, gap=0.5)
    K, alpha, C = X @ X.T, np.array([0.6, 0.2, 0.3, 0.4, 0.1, 0.4]), 0.9
    Q, unit = K * np.outer(y, y), np.eye(6)
    for p, q in permutations(range(6), 2):
        new = typed.vector(call(update, K, y, C, alpha, p, q), "The new α", 6, "one for each point")
        moved = as_finite(new, "The new α") - alpha
        expect(np.allclose(np.delete(moved, [p, q]), 0), "Only α_p and α_q may change.")
        expect(abs(new @ y) < NEGLIGIBLE, _balance_hint(new[[p, q]], moved.sum(), C))
        expect(
            abs(new - C / 2).max() <= C / 2 + NEGLIGIBLE, "α left the box. Clip η for both of them."
        )
        # Along the line, W is a parabola in η, and each multiplier allows an interval.
        line = y[p] * unit[p] - y[q] * unit[q]
        low, high = np.sort([(np.array([0, C]) - alpha[i]) / line[i] for i in (p, q)]).T
        eta = np.clip(line @ (1 - Q @ alpha) / (line @ Q @ line), low.max(), high.min())
        hint = "The new α is feasible, but W could be higher. Check η, and that it may be negative."
        expect(np.allclose(moved, eta * line, atol=DEFAULT_TOL), hint)


def _balance_hint(pair: np.ndarray, change_of_sum: float, C: float) -> str:
    """Why an update lost Σαy = 0."""
    if abs(change_of_sum) < NEGLIGIBLE:
        return "Σαy is no longer 0. With different labels, both multipliers rise or both fall."
    if np.isclose(abs(pair - C / 2), C / 2).any():
        return (
            "Σαy is no longer 0 at the edge of the box. Clip the step η, and not each α by itself."
        )
    return "Σαy is no longer 0. α_p moves by y_p·η, and α_q by −y_q·η, with the same η."


@grade.exercise("7.2")
def two_bounds(bracket: Any) -> None:
    X, y = clouds(9, 2, gap=0.8)
    alpha, b, C = np.where(y > 0, 0.05, 0.1), -0.3, 2.0
    w = (alpha * y) @ X
    shortfall = 1 - y * (X @ w + b)
    dual, slack = alpha.sum() - w @ w / 2, shortfall.clip(min=0).sum()
    lower, upper = parts(call(bracket, X, y, C, alpha, b), "lower", "upper").values()
    mistakes = {
        "That is −W, which the QP minimises.": -dual,
        "Return the lower bound first.": w @ w / 2 + C * slack,
    }
    expect_close(lower, dual, "Weak duality gives the lower bound: W(α).", mistakes=mistakes)
    mistakes = {
        "Without slack, this (w, b) is not feasible and bounds nothing.": w @ w / 2,
        "Slack is never negative.": w @ w / 2 + C * shortfall.sum(),
        "Each unit of slack costs C.": w @ w / 2 + slack,
    }
    hint = "Any feasible (w, b, ξ) gives an upper bound. Keep w and b, and take the least ξ."
    expect_close(upper, w @ w / 2 + C * slack, hint, mistakes=mistakes)


@grade.exercise("7.3")
def central_path(path: Any) -> None:
    for mu in (2.0, 0.1, 0.001):
        root = np.sqrt(1 + 4 * mu)
        mistakes = {"That root is outside the feasible set.": (1 - root) / 2}
        hint = "Stationarity gives λ in terms of x. Put that into λ·slack = μ."
        expect_close(call(path, mu), (1 + root) / 2, hint, mistakes=mistakes)


@grade.exercise("7.4")
def two_updates(first: Any, second: Any) -> Report:
    svm = svmqp.soft_margin([[0, 0], [2, 0], [0, 1]], [-1, 1, 1], C=1)
    steps = [typed.vector(alpha, "α", 3, "one for each point") for alpha in (first, second)]
    report = svmqp.check_steps(svm, "smo", [np.zeros(3), *steps], rule=[(0, 1), (0, 2)])
    return hinted(report, "Compute t and then η for the pair. Clip η so that 0 ≤ α ≤ C.")


@grade.exercise("8.1")
def shattered_in_space(points: Any) -> None:
    X = typed.shaped(points, "points", (4, 3))
    for y in product([-1, 1], repeat=4):
        hint = f"No plane gives the labels {y}. Your four points lie in one plane themselves."
        expect(abs(sum(y)) == 4 or separable(X, y), hint)


@grade.exercise("8.2")
def tight_bound(X: Any, y: Any) -> None:
    svm = in_the_plane(X, y, least=2)
    expect(separable(svm.X, svm.y), "No line separates these points. Move the classes apart.")
    result = leave_one_out(svmqp.fit(svm))
    expect(
        len(result.refitted) == 3,
        f"The number of essential vectors is {len(result.refitted)}. For three, let one point face "
        "the inside of an edge of the other class's hull, with no other point on the margins.",
    )
    expect(
        len(result.errors) == 3,
        f"Only {len(result.errors)} of the three are errors. Without an essential vector, the "
        "boundary must move so far that this point is on the wrong side.",
    )


@grade.exercise("8.3")
def enough_points(size: Any) -> None:
    size = typed.number(size, "size")
    expect(size not in (899, 900), "How many essential vectors can there be in 9 dimensions?")
    mistakes = {"The bound divides by ℓ + 1.": 1000}
    hint = "Bound K by the dimension, and solve K/(ℓ + 1) ≤ 0.01 for ℓ."
    expect_close(size, 999, hint, mistakes=mistakes, tol=EXACT)
