"""Lessons 13 to 15: the active-set method, linear programs, other losses and other problems."""

from typing import Any

import numpy as np

import svmqp
from svmqp import problems
from svmqp.exercises.grader import as_text, call, clouds, formulation, grade, hinted, parts
from svmqp.grading import expect, expect_close, typed
from svmqp.kernels import Polynomial
from svmqp.qp.report import Report
from svmqp.tolerances import BY_HAND, EXACT, TWO_DIGITS


@grade.exercise("13.1")
def step_direction(direction: Any) -> None:
    X, _ = clouds(9, 4, gap=0)
    P, g = X[:6].T @ X[:6], X[6]
    for rows in (X[7:], X[8:]):
        right = svmqp.solve(svmqp.QP(P=P, c=g, A=rows, k=np.zeros(len(rows))))
        given = parts(call(direction, P, g, rows), "p", "λ")
        p = typed.vector(given["p"], "p", 4, "one for each variable")
        mistakes = {
            "That direction raises f. The right side of the system holds −g.": -right.x,
            "That is the step with no row held. It must have G_W p = 0.": np.linalg.solve(P, -g),
        }
        hint = "Build the lesson's matrix with np.block, and solve. The first entries are p."
        expect_close(p, right.x, hint, mistakes=mistakes)
        lam = typed.vector(given["λ"], "λ", len(rows), "one for each row")
        mistakes = {"p is right, and λ has the wrong sign: Pp + g + G_Wᵀλ = 0.": -right.nu}
        hint = "p is right. λ is the rest of the solution, after the entries of p."
        expect_close(lam, right.nu, hint, mistakes=mistakes)


@grade.exercise("13.2")
def ratio_test(length: Any) -> None:
    G, h = np.array([[1.0, 2], [3, -1], [-1, 0], [0, -1]]), np.array([8.0, 10, 0, 0])
    cases = [
        ([1, 1], [6, 2], 1 / 2, "Divide each row's slack, h − Gx, by its rate Gp."),
        ([1, 1], [4, 8], 1 / 4, "Several rows can block. Take the least ratio of them all."),
        ([1, 1], [6, -2], 2 / 5, "Several rows can block. Take the least ratio of them all."),
        ([1, 1], [-2, -4], 1 / 4, "Several rows can block. Take the least ratio of them all."),
        ([1, 1], [-4, -2], 1 / 4, "Several rows can block. Take the least ratio of them all."),
        ([0.125, 1], [-0.5, 2], 1 / 4, "A row with any positive rate can block, also a small one."),
        ([1, 1], [1, 0.5], 1, "No row is reached before the full step, which has the length 1."),
        ([0, 1], [2, 6], 3 / 7, "An active row does not block a step that leads away from it."),
        ([0, 1], [0, 4], 3 / 4, "A row with the rate 0 never blocks, even if it is active."),
        ([0, 1], [-1, 1], 0, "An active row with a positive rate blocks at once, at the length 0."),
    ]
    for x, p, right, hint in cases:
        s = typed.number(call(length, G, h, np.array(x, float), np.array(p, float)), "The length")
        expect(
            not s < 0, "The length is negative. Only rows with Gp > 0 count, and slack is h − Gx."
        )
        expect_close(s, right, f"For x = {x} and p = {p}, that is not the length. {hint}")
    s = typed.number(call(length, G[2:], h[2:], np.ones(2), np.ones(2)), "The length")
    expect_close(s, 1, "If no row has Gp > 0, take the full step.")


@grade.exercise("13.3")
def prices_and_plan(prices: Any, x: Any) -> None:
    profit, needs, stock = np.array([5, 4, 3]), np.array([[1, 2, 1], [3, 1, 2]]), np.array([8, 9])
    best = svmqp.solve(svmqp.QP(c=-profit, G=needs, h=stock, lb=0))
    lam, x = typed.vector(prices, "prices", 2, "one for each row"), typed.vector(x, "x", 3)
    mistakes = {
        "Prices are not negative: the dual has λ ≥ 0.": -best.lam[:2],
        "Give the prices in the order of the rows.": best.lam[1::-1],
    }
    short = np.flatnonzero(~(lam @ needs >= profit * (1 - BY_HAND)))
    hint = "These prices are feasible, but others give a lower hᵀλ. Compare the dual's vertices."
    if len(short):
        hint = f"These prices violate the dual's constraint for product {short[0] + 1}."
    elif lam.min() < 0:
        hint = "The dual also has λ ≥ 0."
    expect_close(lam, best.lam[:2], hint, mistakes=mistakes)
    hint = "The prices are right. Both are positive, so both rows are active. And which product is "
    expect_close(x, best.x, hint + "not made, since its materials are worth more than its profit?")


@grade.exercise("13.4")
def farkas(lam: Any) -> None:
    G, h = np.array([[1, 2], [-1, 1], [1, 0], [0, -1]]), np.array([2, -3, 5, 0])
    lam = typed.vector(lam, "lam", 4, "one for each row")
    scale = abs(lam).max()  # a positive multiple of a proof is a proof
    expect(0 < scale < np.inf, "Give finite weights, of which at least one is positive.")
    lam = lam / scale
    expect(lam.min() >= 0, "No weight may be negative. First turn each ≥ into ≤, by negating it.")
    for j, left in enumerate(lam @ G, start=1):
        expect(
            abs(left) < BY_HAND,
            f"x{j} does not cancel in your weighted sum of the rows. Did you negate those with ≥? "
            "If you rounded, give fractions.",
        )
    expect(
        lam @ h < -EXACT,
        "The variables cancel, but hᵀλ is not negative, so the sum is no contradiction. "
        "One of the rows does not help: give it the weight 0.",
    )


@grade.exercise("13.5")
def simplex_by_hand(vertices: Any) -> Report:
    lp = "max 2 x1 + 3 x2 st x1 + x2 <= 5; x1 + 3 x2 <= 9; x1 <= 4; x1, x2 >= 0"
    steps = as_text(vertices, "vertices", "(0, 0), (1, 0), (1, 2)")
    hint = "Start at (0, 0). Follow an edge that raises the objective, until no edge does."
    report = svmqp.check_steps(lp, "simplex", steps)
    if report:
        expect(report.lines[0].reading == "(0, 0)", "Give every vertex, starting with (0, 0).")
        expect(report.lines[-1].reading == "(3, 2)", "So far it is right. Go on to the optimum.")
    return hinted(report, hint)


@grade.exercise("14.1")
def squared_hinge_dual(dual: Any) -> Report:
    (X, y), C = clouds(6, 2, gap=0.3), 2.5
    answer, Q = call(dual, X, y, C), np.outer(y, y) * (X @ X.T)
    P = answer.P if isinstance(answer, svmqp.QP) else parts(answer, *"PcGhAk")["P"]
    mistakes = {
        "P is that of the hinge. Putting ξ = α/(2C) back into L adds to its diagonal.": Q,
        "I/C belongs to the loss ½Cξ². Ours is Cξ².": Q + np.eye(6) / C,
        "The term is α²/(4C), and the general form has ½ in front of P.": Q + np.eye(6) / (4 * C),
        "C belongs in the denominator. Write 1 / (2 * C), with brackets.": Q + np.eye(6) * C / 2,
        "1/(2C) is added to the diagonal only.": Q + 1 / (2 * C),
        "P needs the labels: Qᵢⱼ = yᵢyⱼ xᵢ·xⱼ.": X @ X.T + np.eye(6) / (2 * C),
    }
    hint = "P is Q with a term on its diagonal. Negate the lesson's objective to minimise it."
    expect_close(P, Q + np.eye(6) / (2 * C), hint, mistakes=mistakes)
    hint = "P is right. c, G, h, A and k are those of a hard margin's dual: α has no upper bound."
    return formulation(problems.squared_hinge(X, y, C), "dual", answer, hint)


@grade.exercise("14.2")
def shares_of_nu(largest: Any, with_slack: Any, support: Any) -> None:
    mistakes = {
        "The α of the smaller class have to sum to only half of ν.": 30 / 200,
        "The limit comes from the smaller class.": 2 * 170 / 200,
    }
    hint = "For the largest ν: the α of each class sum to ν/2, and each α is at most 1/m."
    expect_close(largest, 2 * 30 / 200, hint, mistakes=mistakes, tol=EXACT)
    load = 0.123 * 200 / 2  # of one class, in full points
    for given, right, other, reason in [
        (with_slack, np.floor, np.ceil, "with_slack: a point with slack has α = 1/m."),
        (support, np.ceil, np.floor, "support: no α is above 1/m."),
    ]:
        mistakes = {
            f"{reason} That counts both classes. Count the positive one.": right(2 * load),
            f"{reason} Give a whole number of points.": load,
            f"{reason} So round the other way.": other(load),
        }
        hint = f"{reason} The α of the positive points sum to ν/2."
        expect_close(given, right(load), hint, mistakes=mistakes, tol=EXACT)


@grade.exercise("14.3")
def tube_by_hand(w: Any, b: Any, beta: Any) -> None:
    x, t = [0, 1, 4], [1, 2, 4]
    model = svmqp.fit(problems.svr(x, t, C=10, epsilon=0.5))
    mistakes = {
        "That is the slope of least squares. The tube allows a flatter line.": np.polyfit(x, t, 1)[
            0
        ],
        "That line meets the outer targets. It may miss each of them by ε.": 3 / 4,
    }
    hint = "For w: how high may f be at the first point, and how low at the last?"
    expect_close(w, model.w, hint, mistakes=mistakes)
    expect_close(b, model.b, "w is right. For b, put the first point on the tube's lower edge.")
    right = model.alpha - model.alpha_star
    mistakes = {
        "β has the wrong sign. It is positive for a target above f.": -right,
        "Those are the sizes. β is negative for a target below f.": abs(right),
    }
    hint = "The line is right. β is 0 inside the tube. For the rest, solve Σβ = 0 and w = Σβx."
    expect_close(
        typed.vector(beta, "beta", 3, "one for each point"), right, hint, mistakes=mistakes
    )


@grade.exercise("14.4")
def radius_from_alpha(radius: Any) -> None:
    X, kernel = clouds(12, 2, gap=0.5)[0], Polynomial(degree=2)
    ball, K = svmqp.fit(problems.enclosing_ball(X, kernel=kernel)), kernel(X, X)
    alpha = ball.alpha
    mistakes = {
        "That is R². Take its root.": ball.radius**2,
        "That is ‖a‖, the distance of the centre from the origin.": np.sqrt(alpha @ K @ alpha),
    }
    hint = "Multiply ‖φ(xᵢ) − Σαⱼφ(xⱼ)‖² out, at a point with α > 0. Kᵢᵢ need not be 1."
    expect_close(call(radius, K, alpha), ball.radius, hint, mistakes=mistakes)


@grade.exercise("15.1")
def on_the_simplex(project: Any) -> None:
    # In the last point, entries become 0 in several rounds.
    points = (
        [0.3, 1.1, -0.5, 0.35, 0.9],
        [0.1, 0.3, 0.2],
        [-40, -7, -7.5, -9],
        [2, 1.3, 1, 0, -9, -99],
    )
    for p in (np.array(point, dtype=float) for point in points):
        best = svmqp.fit(problems.projection(p, A=np.ones(len(p)), k=1, lb=0))
        x = typed.vector(call(project, p), "x", len(p), "one for each entry of p")
        clipped, shifted = np.maximum(0, p), p - (p.sum() - 1) / len(p)
        mistakes = {
            "That clips and divides. Subtract one number from all the entries, and then clip.": (
                clipped / (clipped.sum() or 1)
            ),
            "That sums to 1, but has negative entries.": shifted,
            "Clipping changed the sum. Find ν from the entries that stay positive.": shifted.clip(
                0
            ),
            "Return the entries in the order of p.": np.sort(best.x)[::-1],
        }
        hint = f"For p = {p.tolist()}, that is not the projection. Choose ν so that the "
        hint += "max(0, pᵢ − ν) sum to 1. It may be negative."
        expect_close(x, best.x, hint, mistakes=mistakes)


@grade.exercise("15.2")
def soft_threshold(w: Any, least: Any) -> None:
    t = np.array([3, -1, 0.5, -4])
    right = svmqp.fit(problems.lasso(np.eye(4), t, 2)).w
    mistakes = {
        "The zeros are right. The penalty also shrinks the other entries.": t * (abs(t) > 2),
        "w has the signs of t.": -right,
        "A negative target gives a negative coefficient, or 0.": abs(right),
        "An entry stops at 0, and does not pass through it.": t - 2 * np.sign(t),
        "The squares have ½ in front, so the shift is τ and not τ/2.": t - t.clip(-1, 1),
    }
    hint = "Minimise ½(w − tⱼ)² + τ|w| for each j. Try w > 0, w < 0 and w = 0 in turn."
    expect_close(typed.vector(w, "w", 4, "one for each target"), right, hint, mistakes=mistakes)
    mistakes = {"At that τ one coefficient is left. Negative targets count too.": t.max()}
    hint = "w is right. For the least τ: which entry is the last to reach 0?"
    expect_close(least, abs(t).max(), hint, mistakes=mistakes, tol=EXACT)


@grade.exercise("15.3")
def lasso_conditions(is_optimal: Any) -> None:
    # With this X, Xᵀr = Xᵀ(Xw − t) can be set at will by the choice of t.
    X, tau = np.array([[1.0, 2, 0], [0, 1, 1], [1, 0, 3], [2, 1, 1]]), 2.0
    cases: list[tuple[list[float], list[float], bool, str]] = [
        ([1, 0, -2], [-2, 1, 2], True, "Where w ≠ 0, Xᵀr = −τ·sign(w), with r = Xw − t."),
        ([0, 0, 0], [1, -2, 0], True, "Where w = 0, |Xᵀr| may be anything up to τ, or τ itself."),
        ([1, 0, -2], [-1, 1, 2], False, "Where w ≠ 0, |Xᵀr| must reach τ."),
        ([1, 0, -2], [-2, 1, 1], False, "Where w < 0 too, |Xᵀr| must reach τ."),
        ([1, 0, -2], [-2, 1, -2], False, "Where w < 0, Xᵀr must be +τ."),
        ([1, 0, -2], [-3, 1, 2], False, "Where w > 0, Xᵀr must be exactly −τ."),
        ([1, 0, -2], [-2, 1, 3], False, "Where w < 0, Xᵀr must be exactly +τ."),
        ([1, 0, -2], [-1.999, 1, 2], False, "A difference of 0.001 is more than rounding."),
        ([1, 0, -2], [-2 - 1e-9, 2 + 1e-9, 2], True, "Do not compare floats exactly."),
        ([0, 0, 0], [1, 3, 0], False, "Where w = 0, |Xᵀr| must be at most τ."),
        ([1, 0, -2], [2, 1, 2], False, "Where w ≠ 0, Xᵀr must have the sign opposite to w."),
        ([1, 0, -2], [-2, 3, 2], False, "Where w = 0, |Xᵀr| must be at most τ."),
        ([1, 0, -2], [-2, -3, 2], False, "Where w = 0, Xᵀr is bounded from below too."),
        ([1, 0, -2], [-2, 2.001, 2], False, "A difference of 0.001 is more than rounding."),
    ]
    for w, products, right, reason in cases:
        t = X @ w - X @ np.linalg.solve(X.T @ X, products)
        verdict = np.array(call(is_optimal, X, t, tau, np.array(w, float)), dtype=object)
        expect(verdict.size == 1 and verdict.item() in (True, False), "Return one True or False.")
        fault = "refused an optimal w" if right else "accepted a w that is not optimal"
        expect(verdict.item() == right, f"You {fault}. {reason} Allow 10⁻⁶ for rounding.")


@grade.exercise("15.4")
def portfolio_by_hand(x: Any, price: Any) -> None:
    returns = np.array([1, 2, 4])
    best = svmqp.fit(problems.portfolio(np.diag([1, 1, 2]), returns, 3.5))
    x = typed.vector(x, "x", 3, "one for each asset")
    expect(abs(x.sum() - 1) < TWO_DIGITS, "The shares must sum to 1.")
    expect(x.min() >= 0, "A share is negative. Hold none of that asset, and solve again.")
    expect(returns @ x > 3.5 - 2 * TWO_DIGITS, "That portfolio does not reach the target.")
    hint = "Another portfolio has less risk. The target is active. Draw the line through the "
    expect_close(
        x, best.x, hint + "(μᵢ, (Vx)ᵢ) of two assets that you hold: none may lie below it."
    )
    mistakes = {
        "The price is not negative: a higher target costs more risk.": -best.price,
        "That is the slope of the variance. The objective is half of it.": 2 * best.price,
        "That is ν, the multiplier of the budget.": best.nu,
    }
    hint = "x is right. Solve (Vx)ᵢ = λμᵢ − ν for the two assets that you hold."
    expect_close(price, best.price, hint, mistakes=mistakes)
