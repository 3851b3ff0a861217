"""Lessons 5 to 8: the soft margin, kernels, algorithms and generalisation."""

from itertools import product

import numpy as np

import svmqp
from svmqp.arrays import as_finite, as_points
from svmqp.kernels import RBF, Polynomial
from svmqp.theory import expect, expect_close, leave_one_out

from .grader import clouds, grade, numbers, parts, separable


@grade.exercise("5.1")
def slacks(xi):
    x, y = np.array([-2, 0.5, 1.5, 2, 6]), np.array([-1, -1, -1, 1, 1])
    yf = y * (x - 1) / 2
    errors_only = np.where(yf < 0, 1 - yf, 0)
    mistakes = {
        "Slack is never negative.": 1 - yf,
        "A point on the right side still needs slack if it is inside the margin.": errors_only,
    }
    hint = "Compute yf for each point. How far does it fall short of its constraint?"
    expect_close(xi, np.maximum(0, 1 - yf), hint, mistakes=mistakes)


@grade.exercise("5.2")
def soft_matrices(primal):
    X, y = clouds(5, 2, gap=0.3)
    matrices = parts(primal(X.copy(), y.copy(), 2.5), "P", "c", "G", "h")
    return svmqp.check_formulation(svmqp.soft_margin(X, y, 2.5), matrices, form="primal")


@grade.exercise("5.3")
def offset_from_alpha(offset):
    X, y = clouds(20, 2, gap=0.6)
    svm = svmqp.soft_margin(X, y, 1.0)
    alpha = np.array(svmqp.solve_exact(svm).alpha, dtype=float)  # so that 0 and C are exact
    return svmqp.check(svm, alpha=alpha, b=offset(X, y, alpha.copy(), 1.0))


@grade.exercise("5.4")
def least_hard_price(C):
    alpha = svmqp.fit(svmqp.hard_margin(*svmqp.data.outlier(seed=1))).alpha
    hint = "When does the hard margin's α fit into the box?"
    mistakes = {"The box bounds each α alone, and not their sum.": alpha.sum()}
    expect_close(C, alpha.max(), hint, mistakes=mistakes, tol=1e-3)


@grade.exercise("6.1")
def feature_map(phi):
    X, _ = clouds(8, 2, gap=0)
    Phi = numbers([phi(x.copy()) for x in X], "The table of φ(x) for 8 points", (8, 6))
    plain = np.column_stack([np.ones(8), X, X**2, X.prod(axis=1)])
    mistakes = {"The monomials are right, but some of them need a weight.": plain @ plain.T}
    hint = "Multiply (1 + x·z)² out, and split each term into a part in x and the same part in z."
    expect_close(Phi @ Phi.T, Polynomial(degree=2)(X), hint, mistakes=mistakes)


@grade.exercise("6.2")
def not_a_kernel(x, v):
    x = as_finite(x, "x").ravel()
    expect(len(x) and x.min() > 0, "Choose positive numbers for x.")
    v, K = numbers(v, "v", x.shape), np.maximum.outer(x, x)
    hint = "vᵀKv is not negative. Two points are enough: look at the determinant of their K."
    expect(v @ K @ v < -1e-12 * abs(v) @ K @ abs(v), hint)


@grade.exercise("6.3")
def kernel_expansion(f):
    (X, y), (Z, _), kernel = clouds(12, 2, gap=0.5), clouds(5, 2, gap=0, seed=1), RBF(gamma=0.5)
    model = svmqp.fit(svmqp.soft_margin(X, y, kernel=kernel))
    right = model.decision_function(Z)
    mistakes = {
        "The labels are missing from the sum.": kernel(Z, X) @ model.alpha + model.b,
        "The offset is missing.": right - model.b,
    }
    hint = "Put w = Σαyφ(x) into w·φ(z) + b."
    expect_close(f(Z, X, y, model.alpha, model.b, kernel), right, hint, mistakes=mistakes)


@grade.exercise("7.1")
def one_update(update):
    X, y = clouds(6, 2, gap=0.5)
    K, alpha, C = X @ X.T, np.array([0.6, 0.2, 0.3, 0.4, 0.1, 0.4]), 1.0
    Q = K * np.outer(y, y)
    for p, q in product(range(6), repeat=2):
        if p == q:
            continue
        new = numbers(update(K.copy(), y.copy(), C, alpha.copy(), p, q), "The new α", (6,))
        held = np.setdiff1d(range(6), [p, q])
        expect(np.allclose(new[held], alpha[held]), "Only α_p and α_q may change.")
        expect(abs(new @ y) < 1e-9, "Σαy = 0 is lost. Think of a pair with different labels.")
        expect(abs(new - C / 2).max() <= C / 2 + 1e-9, "α left the box. Clip the step.")
        # The best point on the line, by a QP that holds the other multipliers where they are.
        line = svmqp.QP(
            P=Q,
            c=-np.ones(6),
            G=np.vstack([-np.eye(6), np.eye(6)]),
            h=np.repeat([0, C], 6),
            A=np.vstack([y, np.eye(6)[held]]),
            k=np.append(0, alpha[held]),
        )
        hint = "The new α is feasible, but W could be higher. Check η, and that it may be negative."
        expect_close(new, svmqp.solve(line).x, hint)


@grade.exercise("7.2")
def two_bounds(bracket):
    X, y = clouds(9, 2, gap=0.8)
    alpha, b, C = np.where(y > 0, 0.05, 0.1), -0.3, 2.0
    w = (alpha * y) @ X
    shortfall = 1 - y * (X @ w + b)
    lower, upper = parts(bracket(X, y, C, alpha, b), "lower", "upper").values()
    mistakes = {"That is −W, which the QP minimises.": w @ w / 2 - alpha.sum()}
    hint = "Weak duality gives the lower bound."
    expect_close(lower, alpha.sum() - w @ w / 2, hint, mistakes=mistakes)
    mistakes = {
        "Without slack, this (w, b) is not feasible and bounds nothing.": w @ w / 2,
        "Slack is never negative.": w @ w / 2 + C * shortfall.sum(),
    }
    hint = "Any feasible (w, b, ξ) gives an upper bound. Take the least feasible ξ."
    expect_close(upper, w @ w / 2 + C * shortfall.clip(min=0).sum(), hint, mistakes=mistakes)


@grade.exercise("7.3")
def central_path(path):
    for mu in (2.0, 0.1, 0.001):
        root = np.sqrt(1 + 4 * mu)
        mistakes = {"That root is outside the feasible set.": (1 - root) / 2}
        hint = "Stationarity gives λ in terms of x. Put that into λ·slack = μ."
        expect_close(path(mu), (1 + root) / 2, hint, mistakes=mistakes)


@grade.exercise("8.1")
def shattered_in_space(points):
    X = numbers(points, "points", (4, 3))
    for y in product([-1, 1], repeat=4):
        expect(abs(sum(y)) == 4 or separable(X, y), f"No plane gives the labels {y}.")


@grade.exercise("8.2")
def tight_bound(X, y):
    svm = svmqp.hard_margin(as_points(X), y)
    expect(svm.X.shape[1] == 2, "Give points in the plane.")
    expect(min(sum(svm.y > 0), sum(svm.y < 0)) >= 2, "Give at least two points of each class.")
    result = leave_one_out(svmqp.fit(svm))
    expect(len(result.refitted) == 3, f"There are {len(result.refitted)} essential vectors.")
    expect(
        len(result.errors) == 3,
        f"Only {len(result.errors)} of the three are errors. Without an essential vector, the "
        "boundary must swing or slide right past it.",
    )


@grade.exercise("8.3")
def enough_points(size):
    mistakes = {
        "How many essential vectors can there be in 9 dimensions?": 899,
        "The bound divides by ℓ + 1.": 1000,
    }
    expect_close(size, 999, "Bound K by the dimension, and solve for ℓ.", mistakes=mistakes)
