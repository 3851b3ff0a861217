"""Small problems of every kind, each built when it is asked for."""

from fractions import Fraction

import numpy as np

from svmqp import QP, hard_margin, problems, soft_margin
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
UNSOLVABLE = {
    "infeasible": lambda: QP(P=np.eye(2), G=[[1, 2]], h=[-1], A=[[1, -1]], k=[3], lb=0),
    "unbounded": lambda: QP(P=[[2, 0], [0, 0]], c=[1, -1], G=[[1, -1]], h=[-2], lb=0),
    "not separable": lambda: hard_margin(XOR, XOR_Y),
    "not separable, kernel": lambda: hard_margin([0, 1, 2, 3], [1, -1, 1, -1], kernel=SQUARE),
}
