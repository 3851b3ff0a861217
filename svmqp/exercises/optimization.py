"""Lessons 1 to 4: margins, the QP, multipliers and duality."""

import numpy as np

import svmqp
from svmqp.arrays import as_finite, as_number
from svmqp.theory import expect, expect_close

from .grader import BY_HAND, clouds, grade, numbers, parts


@grade.exercise("1.1")
def two_margins(functional, geometric):
    w = np.array([3, 4])
    yf, length = -(w @ [1, -2] - 10), np.linalg.norm(w)
    mistakes = {"That is f(x). A margin also takes the label into account.": -yf}
    expect_close(functional, yf, "Start by evaluating f at the point.", mistakes=mistakes)
    mistakes = {"You divided by ‖w‖². Does that stay the same when w and b double?": yf / length**2}
    expect_close(geometric, yf / length, "Remove the scale of w from yf.", mistakes=mistakes)


@grade.exercise("1.2")
def half_gap(rho):
    X, y = clouds(9, 3, gap=2)
    for phi in np.array([[0.6, 0, 0.8], [0, -1, 0]]):
        shadows = X @ phi
        gap = shadows[y > 0].min() - shadows[y < 0].max()
        mistakes = {
            "That is the whole gap. The boundary lies in the middle of it.": gap,
            "Mind the sign: ρ is negative where the shadows overlap or swap sides.": -gap / 2,
        }
        hint = "Project the points on φ. Which shadow of each class faces the other class?"
        expect_close(rho(phi, X, y), gap / 2, hint, mistakes=mistakes)


@grade.exercise("1.3")
def widest_by_hand(w, b):
    svm = svmqp.hard_margin([[0, 0], [1, 1], [4, 5], [6, 5]], [-1, -1, 1, 1])
    return svmqp.check(svm, w=w, b=b, tol=BY_HAND)


@grade.exercise("2.1")
def general_form(P, c, d, G, h):
    right = np.array([[2, 1], [1, 4]])
    mistakes = {
        "The general form has ½ in front of xᵀPx.": right / 2,
        "The term x₀x₁ comes from two entries of P, and both are halved.": [[2, 2], [2, 4]],
    }
    expect_close(P, right, "P holds the second derivatives of the objective.", mistakes=mistakes)
    expect_close(c, [-6, 0], "Multiply the square out. c holds the terms of degree 1.")
    expect_close(d, 9, "d is the objective at x = 0.")
    row = numbers(np.append(as_finite(G, "G"), as_finite(h, "h")), "G beside h", (3,))
    expect(row.any(), "G and h are 0, which constrains nothing.")
    mistakes = {"The rows read Gx ≤ h, and this constraint is given with ≥.": [1, -1, 1]}
    hint = "Put the variables on the left of a ≤ sign."
    expect_close(row / abs(row).max(), [-1, 1, -1], hint, mistakes=mistakes)


@grade.exercise("2.2")
def four_points(P, c, G, h):
    svm = svmqp.hard_margin([[1, 0], [0, 2], [3, 3], [5, 1]], [-1, -1, 1, 1])
    return svmqp.check_formulation(svm, {"P": P, "c": c, "G": G, "h": h}, form="primal")


@grade.exercise("2.3")
def any_points(primal):
    X, y = clouds(7, 3, gap=2)
    matrices = parts(primal(X.copy(), y.copy()), "P", "c", "G", "h")
    return svmqp.check_formulation(svmqp.hard_margin(X, y), matrices, form="primal")


@grade.exercise("3.1")
def on_the_circle(x, nu):
    M, x, nu = np.array([[1, 2], [2, 1]]), numbers(x, "x", (2,)), as_number(nu, "nu")
    expect(abs(x @ x - 1) < 1e-3, "The point is not on the unit circle, to three digits.")
    value = x @ M @ x / (x @ x)
    expect(np.allclose(M @ x, value * x, atol=1e-3), "The two gradients are not parallel there.")
    expect(value < M.trace() / 2, "That point is stationary, but it is a maximum.")
    mistakes = {"Mind the sign: the lesson writes L = f + νg.": value}
    expect_close(nu, -value, "Put your point into ∇f + ν∇g = 0.", mistakes=mistakes, tol=1e-3)


_NEAREST = svmqp.QP(
    P=2 * np.eye(2),
    c=[-4, -6],
    d=13,
    G=[[1, 1], [-1, 0], [0, 1]],
    h=[3, 0, 1.5],
    inequality_names=["x0 + x1 ≤ 3", "x0 ≥ 0", "x1 ≤ 1.5"],
)


@grade.exercise("3.2")
def kkt_by_hand(x, lam):
    return svmqp.check_kkt(_NEAREST, x, lam, tol=BY_HAND)


@grade.exercise("3.3")
def prices(change):
    lam, moves = svmqp.solve(_NEAREST).lam, np.array([-0.01, 0.5, 0.02])
    mistakes = {
        "Mind the sign: more room can only lower a minimum.": lam @ moves,
        "One of the three moves takes room away.": -lam @ abs(moves),
    }
    hint = "To first order the three effects add up. What is an inactive constraint worth?"
    expect_close(change, -lam @ moves, hint, mistakes=mistakes)


@grade.exercise("4.1")
def alpha_by_hand(alpha):
    svm = svmqp.hard_margin([[0, 0], [4, 0], [0, 2]], [-1, 1, 1])
    return svmqp.check(svm, alpha=alpha, tol=BY_HAND)


@grade.exercise("4.2")
def dual_matrices(dual):
    X, y = clouds(7, 3, gap=2)
    matrices = parts(dual(X.copy(), y.copy()), "P", "c", "G", "h", "A", "k")
    return svmqp.check_formulation(svmqp.hard_margin(X, y), matrices, form="dual")


@grade.exercise("4.3")
def nearest_points(nearest):
    X, y = clouds(12, 3, gap=2)
    alpha = svmqp.fit(svmqp.hard_margin(X, y)).alpha
    sums = np.array([(alpha * (y == sign)) @ X for sign in (1, -1)])
    right = 2 * sums / alpha.sum()
    mistakes = {
        "The weights of a point in a hull must sum to 1.": sums,
        "Your weights sum to 1 over both classes together, and not in each.": right / 2,
        "Return the point of the positive class first.": right[::-1],
    }
    hint = "Each point is a weighted mean of one class."
    expect_close(nearest(X, y, alpha), right, hint, mistakes=mistakes)
