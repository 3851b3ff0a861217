"""Small problems of every kind, each built when it is asked for."""

from fractions import Fraction
from functools import partial

import numpy as np

from svmqp import QP, hard_margin, parse, problems, soft_margin
from svmqp.kernels import RBF, Polynomial

X, Y = [[0, 0], [2, 0], [0, 2], [3, 3]], [-1, 1, 1, 1]
XOR, XOR_Y = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [-1, -1, 1, 1]
LINE, T = [0, 1, 2, 3], [0, 1, 1, 4]
SQUARE = Polynomial(degree=2)

SOLVABLE = {
    "hard": lambda: hard_margin(X, Y),
    "soft": lambda: soft_margin(X, Y, Fraction(1, 2)),
    "weights": lambda: soft_margin(X, ["no_$", "50% & up", "50% & up", "50% & up"], [2, 1, 1, 1]),
    "free b": lambda: soft_margin([-1, 1], [-1, 1], 0.25),
    "free alpha": lambda: hard_margin([[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1]),
    "xor": lambda: hard_margin(XOR, XOR_Y, kernel=SQUARE),
    "rbf": lambda: soft_margin(X, Y, 2, kernel=RBF(gamma=0.25)),
    "squared_hinge": lambda: problems.squared_hinge(X, Y),
    "squared_hinge weights": lambda: problems.squared_hinge(X, Y, [1, 2, 3, 4], kernel=SQUARE),
    "origin_svm": lambda: problems.origin_svm([[1, 0], [0, 2], [3, 3]], [-1, 1, 1]),
    "origin_svm, only w": lambda: problems.origin_svm(XOR, XOR_Y, np.inf, kernel=SQUARE),
    "nu_svm": lambda: problems.nu_svm(X, Y, 0.25),
    "l1_svm": lambda: problems.l1_svm([[0, 0], [2, 1], [3, 3]], [-1, 1, 1], 2),
    "svr": lambda: problems.svr(LINE, T, C=1, epsilon=0.5),
    "svr kernel": lambda: problems.svr(LINE, T, C=1, epsilon=0.5, kernel=SQUARE),
    "one_class": lambda: problems.one_class([[1, 2], [2, 1], [3, 3], [4, 2]], 0.5),
    "enclosing_ball": lambda: problems.enclosing_ball([[0, 0], [4, 0], [1, 3], [2, 1]]),
    "enclosing_ball rbf": lambda: problems.enclosing_ball(X, 0.3, kernel=RBF(gamma=0.25)),
    "lasso": lambda: problems.lasso([[1, 0], [1, 1], [1, 2]], [1, 2, 2], 4),
    "portfolio": lambda: problems.portfolio(np.diag([1, 2, 4]), [1, 2, 3], 2.8),
    "portfolio singular": lambda: problems.portfolio([[1, 1], [1, 1]], [1, 2], 1.5),
    "projection": lambda: problems.projection([1, 0.5, -1], A=[1, 1, 1], k=1, lb=0),
    "qp": lambda: QP(P=[[2, 1], [1, 2]], c=[-6, -4], d=3, G=[[1, 1]], h=[1], lb=0),
    "lp edge": lambda: QP(c=[1, 1], G=[[-1, -1]], h=[-1], lb=0),
    "singular": lambda: QP(P=[[1, -1], [-1, 1]], c=[1, 0], A=[[1, 1]], k=[2]),
    "unconstrained": lambda: QP(P=[[2, 0], [0, 0]], c=[-2, 0]),
    "convex on a plane": lambda: QP(P=[[2, 0], [0, -1]], c=[0, 0], A=[[0, 1]], k=[1], lb=0),
    "svm dual": lambda: soft_margin(X, Y, 1).dual(),
    "dual of a qp": lambda: QP(P=[[2]], c=[0], G=[[-1]], h=[-1]).dual(),
}

A = {"X": X, "y": Y, "C": 2}
# Exercises of the kinds that courses set, each with its optimal value.
COURSE = {
    "soft svm": ("SVM: (1,2)+, (2,2)+, (0,0)−, (−2,3)−, C = 1", {}, "26/49"),
    "line": ("hard margin: 0+, 1−, 2−", {}, "2"),
    "six points": ("hard margin: (2,2)+, (4,4)+, (4,0)+, (0,0)−, (2,0)−, (0,2)−", {}, "1"),
    "xor typed": ("hard margin, K = (1 + x·z)²: (1,1)+, (−1,−1)+, (1,−1)−, (−1,1)−", {}, "1/4"),
    "squared slack": ("min ½‖w‖² + (C/2)Σξᵢ² with yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ", A, "8/11"),
    "least squares": ("min ½‖w‖² + (C/2)Σξᵢ² with yᵢ(w·xᵢ + b) = 1 − ξᵢ", A | {"C": 1}, "19/21"),
    "absolute": ("min 2x + y with |x| ≤ 1, x + y ≥ 0, y ≥ 0", {}, "-1"),
    "by cases": ("max 8x − x² + 4y − y² with x + y ≤ 2 and x, y ≥ 0", {}, "12"),
    "tableaux": ("max x₁ + x₂ with x₁ + 2x₂ ≤ 4, 3x₁ + x₂ ≤ 6, x ≥ 0", {}, "14/5"),
    "edge": ("min x₁ + x₃ with x₁ + 2x₂ ≤ 5, x₁ + 2x₃ = 6, x ≥ 0", {}, "3"),
    "lp in letters": (
        "max c'x st Ax <= b; x >= 0",
        {"c": [3, 5], "A": [[1, 0], [0, 2], [3, 2]], "b": [4, 12, 18]},
        "36",
    ),
    "qp in letters": (
        "min ½xᵀQx + cᵀx with Ax ≤ b",
        {"Q": [[2, 1], [1, 2]], "c": [-6, -4], "A": [[1, 1], [1, 0]], "b": [1, 3]},
        "-21/4",
    ),
    "ball": ("min ½‖x − a‖² with ‖x‖₁ ≤ 1, a = (1, ½, −¼)", {}, "3/32"),
    "one row": ("min x² + 2y² with x + y ≥ 3", {}, "6"),
    "rising": ("min ½‖x − t‖² with x₁ ≤ x₂ ≤ x₃ ≤ x₄, t = (1, 4, 2, 6)", {}, "1"),
    "variation": ("min ½‖x − t‖² + Σ|xᵢ₊₁ − xᵢ|, t = (1, 4, 2, 6)", {}, "5"),
    "elastic net": (
        "min ½‖Xw − t‖² + ‖w‖₁ + ½‖w‖², X = [1 0; 1 1; 1 2], t = (1, 2, 2)",
        {},
        "59/30",
    ),
}
SOLVABLE |= {name: partial(parse, text, **data) for name, (text, data, _) in COURSE.items()}
CURVED = {
    "not convex": "min 2(x₁ − 1)² − x₂² − 4x₁x₂ with x₂ − x₁ = 1, x₁ + x₂ ≤ 3, x ≥ 0",
    "circle": "min x² + 2y² st x² + y² = 1",
    "disc": "min x + 2y st x² + y² ≤ 1",
    "cusp": "min -x st y <= (1 - x)^3; x, y >= 0",
    "outside": "min x² + y² st x² + y² ≥ 1",
    "quintic": "min x^6/6 - x^2/2 + x",
}
UNSOLVABLE = {
    "typed infeasible": lambda: parse("min x₁ + x₃ with x₁ + 2x₂ ≤ −5, x₁ + 2x₃ = 6, x ≥ 0"),
    "typed unbounded": lambda: parse("max x + y st x - y <= 1; x, y >= 0"),
    "infeasible": lambda: QP(P=np.eye(2), G=[[1, 2]], h=[-1], A=[[1, -1]], k=[3], lb=0),
    "unbounded": lambda: QP(P=[[2, 0], [0, 0]], c=[1, -1], G=[[1, -1]], h=[-2], lb=0),
    "not separable": lambda: hard_margin(XOR, XOR_Y),
    "not separable, kernel": lambda: hard_margin([0, 1, 2, 3], [1, -1, 1, -1], kernel=SQUARE),
}
