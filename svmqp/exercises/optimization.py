"""Lessons 1 to 4: margins, the QP, multipliers and duality."""

from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

import svmqp
from svmqp.exercises.grader import as_text, call, clouds, formulation, grade, hinted, parts
from svmqp.grading import expect, expect_close, typed
from svmqp.qp.report import Report
from svmqp.tolerances import BY_HAND, EXACT, THREE_DIGITS

_PRIMAL = "x = (w, b). Multiply each yᵢ(w·xᵢ + b) ≥ 1 by −1 to get a row of Gx ≤ h."


@grade.exercise("1.1")
def two_margins(functional: Any, geometric: Any) -> None:
    w = np.array([3, 4])
    yf, length = -(w @ [1, -2] - 10), np.linalg.norm(w)
    mistakes = {
        "That is f(x). A margin also takes the label into account.": -yf,
        "That is the geometric margin. The functional one is not divided by ‖w‖.": yf / length,
    }
    hint = "For the functional margin, start by evaluating f at the point."
    expect_close(functional, yf, hint, mistakes=mistakes, tol=EXACT)
    mistakes = {
        "Check the sign: the geometric margin takes the label into account too.": -yf / length,
        "You divided by ‖w‖². Does that stay the same when w and b double?": yf / length**2,
        "That is the functional margin again. Remove the scale of w from it.": yf,
    }
    hint = "The geometric margin is a distance. Divide by the Euclidean length of w, without b."
    expect_close(geometric, yf / length, hint, mistakes=mistakes, tol=EXACT)


@grade.exercise("1.2")
def half_gap(rho: Any) -> None:
    X, y = clouds(9, 3, gap=2)
    for phi in np.array([[0.6, 0, 0.8], [0, -1, 0]]):
        projections = X @ phi
        begins, ends = projections[y > 0].min(), projections[y < 0].max()
        gap = begins - ends
        mistakes = {
            "That is the whole gap. The boundary lies in the middle of it.": gap,
            "Check the sign: ρ > 0 only if the positive class has the higher projections.": -gap
            / 2,
            "That is the midpoint c. ρ is the distance from there to a class.": ends + gap / 2,
        }
        hint = "Project the points on φ. Where does the positive class begin, and the other end?"
        expect_close(call(rho, phi, X, y), gap / 2, hint, mistakes=mistakes)


@grade.exercise("1.3")
def widest_by_hand(w: Any, b: Any) -> Report:
    svm = svmqp.hard_margin([[0, 0], [1, 1], [4, 5], [6, 5]], [-1, -1, 1, 1])
    report = svmqp.check(svm, w=typed.vector(w, "w", 2), b=typed.number(b, "b"), tol=BY_HAND)
    hint = "Find the nearest two points of different classes. w points from the negative one to "
    return hinted(report, hint + "the positive one, and f is −1 and +1 there.")


@grade.exercise("2.1")
def general_form(P: Any, c: Any, d: Any, G: Any, h: Any) -> None:
    P, right = typed.shaped(P, "P", (2, 2)), np.array([[2, 1], [1, 4]])
    expect(np.allclose(P, P.T), "P must be symmetric: share x₁x₂ between two equal entries.")
    mistakes = {
        "The general form has ½ in front of xᵀPx.": right / 2,
        "The term x₁x₂ comes from two entries of P, and both are halved.": [[2, 2], [2, 4]],
        "The diagonal of P is right. What does ½xᵀPx make of the rest?": [[2, 0.5], [0.5, 4]],
    }
    hint = "P holds the second derivatives of the objective."
    expect_close(P, right, hint, mistakes=mistakes, tol=EXACT)
    hint = "Multiply the square out. c holds the terms of degree 1, with their signs."
    expect_close(typed.vector(c, "c", 2), [-6, 0], hint, tol=EXACT)
    expect_close(d, 9, "d is the objective at x = 0.", tol=EXACT)
    row, side = typed.shaped(G, "G", (1, 2))[0], typed.number(h, "h")
    scale = abs(row).max()  # a positive multiple of a row is the same constraint
    expect(0 < scale < np.inf, "G holds the coefficients of x₁ and x₂ in the constraint.")
    mistakes = {"The rows read Gx ≤ h, and this constraint is given with ≥.": [1, -1]}
    hint = "For G, put the variables on the left of a ≤ sign."
    expect_close(row / scale, [-1, 1], hint, mistakes=mistakes, tol=EXACT)
    mistakes = {"G is right. Turning ≥ into ≤ changes the sign of h as well.": 1}
    hint = "G is right. Do to the right side, h, just what you did to the left."
    expect_close(side / scale, -1, hint, mistakes=mistakes, tol=EXACT)


@grade.exercise("2.2")
def four_points(P: Any, c: Any, G: Any, h: Any) -> Report:
    svm = svmqp.hard_margin([[1, 0], [0, 2], [3, 3], [5, 1]], [-1, -1, 1, 1])
    return formulation(svm, "primal", (P, c, G, h), _PRIMAL)


@grade.exercise("2.3")
def any_points(primal: Any) -> Report:
    X, y = clouds(7, 3, gap=2)
    return formulation(svmqp.hard_margin(X, y), "primal", call(primal, X, y), _PRIMAL)


@grade.exercise("3.1")
def on_the_circle(x: Any, nu: Any) -> None:
    M, x = np.array([[1, 2], [2, 1]]), typed.vector(x, "x", 2)
    expect(
        abs(np.hypot(*x) - 1) < THREE_DIGITS,
        "The point is not on the unit circle, to three digits.",
    )
    value = x @ M @ x / (x @ x)
    expect(
        np.allclose(M @ x, value * x, atol=3 * THREE_DIGITS),
        "The two gradients are not parallel there.",
    )
    expect(value < M.trace() / 2, "That point is stationary, but it is a maximum.")
    mistakes = {"Check the sign: the lesson writes L = f + νg.": value}
    hint = "The point is right. For ν, put it into ∇f + ν∇g = 0."
    expect_close(nu, -value, hint, mistakes=mistakes, tol=THREE_DIGITS)


_NEAREST = svmqp.QP(
    P=2 * np.eye(2),
    c=[-4, -6],
    d=13,
    G=[[1, 1], [-1, 0], [0, 1]],
    h=[3, 0, 1.5],
    inequality_names=["x1 + x2 ≤ 3", "x1 ≥ 0", "x2 ≤ 1.5"],
)


@grade.exercise("3.2")
def kkt_by_hand(x: Any, lam: Any) -> Report:
    x, lam = typed.vector(x, "x", 2), typed.vector(lam, "lam", 3, "one for each constraint")
    report = svmqp.check_kkt(_NEAREST, x, lam, tol=BY_HAND)
    expect(not report.undecided, "These numbers are far too large. Sketch the feasible set.")
    return report if report else replace(report, hints=(_next_step(report, x, lam),))


def _next_step(report: Report, x: np.ndarray, lam: np.ndarray) -> str:
    """What to correct first, in the order in which one works by hand."""

    def mended_by(multipliers: Any) -> bool:
        return svmqp.check_kkt(_NEAREST, x, multipliers, tol=BY_HAND).passed

    def row(condition: str) -> str:
        return _NEAREST.inequality_names[report[condition].rows[0]]

    if not report["primal_feasibility"]:
        return f"Your x violates {row('primal_feasibility')}. Guess again, with that row active."
    if mended_by(-lam):
        return "x is right, and λ has the wrong sign. The lesson writes L = f + λᵀ(Gx − h)."
    if mended_by(2 * lam):
        return "x is right, and λ is half of what it should be. The gradient of a square has a 2."
    if any(map(mended_by, permutations(lam))):
        return "x is right. Give the multipliers in the order of the constraints."
    if not report["complementary_slackness"]:
        return (
            f"{row('complementary_slackness')} is inactive at your x, so its multiplier must be 0."
        )
    if not report["stationarity"]:
        return "∇f + Gᵀλ is not 0. Solve that for the multipliers of the rows active at your x."
    if not report["dual_feasibility"]:
        return f"{row('dual_feasibility')} has λ < 0. Make it inactive, and solve again."
    return "That is close. If you rounded, give more digits."


@grade.exercise("3.3")
def prices(change: Any) -> None:
    optimum, moves = svmqp.solve(_NEAREST), np.array([-0.01, 0.5, 0.02])
    lam, saving = optimum.lam, optimum.lam @ moves
    moved = svmqp.QP(P=_NEAREST.P, c=_NEAREST.c, d=13, G=_NEAREST.G, h=_NEAREST.h + moves)
    exact = svmqp.solve(moved).objective - optimum.objective
    mistakes = {
        "Check the sign: relaxing a constraint cannot raise a minimum.": saving,
        "One of the three changes makes its constraint tighter.": -lam @ abs(moves),
        "That is the new minimum. Give the change.": optimum.objective - saving,
        "That is the exact change. Give the prediction that the multipliers make.": exact,
    }
    hint = "To first order the three effects add up. What is λ of an inactive constraint?"
    expect_close(change, -saving, hint, mistakes=mistakes)


@grade.exercise("3.4")
def kkt_formulas(lagrangian: Any, kkt: Any) -> Report:
    report = svmqp.check(
        "min x^2 + 3y^2 st x + y >= 4",
        lagrangian=as_text(lagrangian, "lagrangian", "x^2 + l (1 - x)"),
        kkt=as_text(kkt, "kkt", "2x - l = 0; x >= 1"),
    )
    hint = "L is the objective plus a multiplier times the constraint. The conditions are "
    return hinted(report, hint + "stationarity, feasibility, a sign, and complementary slackness.")


@grade.exercise("4.1")
def alpha_by_hand(alpha: Any) -> Report:
    svm = svmqp.hard_margin([[0, 0], [4, 0], [0, 2]], [-1, 1, 1])
    alpha = typed.vector(alpha, "alpha", 3, "one for each point")
    hint = "Find w and b from yf = 1 at all three points. Then solve w = Σαyx and Σαy = 0 for α."
    return hinted(svmqp.check(svm, alpha=alpha, tol=BY_HAND), hint)


@grade.exercise("4.2")
def dual_matrices(dual: Any) -> Report:
    X, y = clouds(7, 3, gap=2)
    hint = "x = α. Write −W as ½αᵀPα + cᵀα, α ≥ 0 as Gα ≤ h, and Σαy = 0 as Aα = k."
    return formulation(svmqp.hard_margin(X, y), "dual", call(dual, X, y), hint)


@grade.exercise("4.3")
def nearest_points(nearest: Any) -> None:
    # Each class has two support vectors with different α, and one other point.
    X = np.array([[3.0, 0, 3], [1, 1, 2], [3, 4, 3], [1, 1, 5], [6, 2, 1], [-2, 3, 3]])
    y = np.array([1.0, -1, 1, -1, 1, -1])
    alpha = svmqp.fit(svmqp.hard_margin(X, y)).alpha
    sums = np.array([(alpha * (y == sign)) @ X for sign in (1, -1)])
    right = 2 * sums / alpha.sum()
    mistakes = {
        "The weights of a point in a hull must sum to 1.": sums,
        "Your weights sum to 1 over both classes together, and not in each.": right / 2,
        "Return the point of the positive class first.": right[::-1],
        "The weights are positive in both classes: leave the labels out.": right * [[1], [-1]],
    }
    ends = parts(call(nearest, X, y, alpha), "x₊", "x₋")
    points = [typed.vector(end, name, 3, "as a point of X has") for name, end in ends.items()]
    expect_close(points, right, "Each point is a weighted mean of one class.", mistakes=mistakes)


@grade.exercise("4.4")
def dual_formula(lagrangian: Any, dual_function: Any) -> Report:
    report = svmqp.check(
        "min x^2 + y^2 st x + 2y >= 5",
        lagrangian=as_text(lagrangian, "lagrangian", "x^2 + l (1 - x)"),
        dual_function=as_text(dual_function, "dual_function", "l - l^2/4"),
    )
    return hinted(report, "Set the derivatives of L in x and y to 0, and put that x and y into L.")
