"""Each named problem on a few points, with its answer as worked out by hand."""

from fractions import Fraction as F

import numpy as np

from svmqp import problems

X, Y = [[0, 0], [2, 0], [0, 2], [3, 3]], [-1, 1, 1, 1]
LINE, T = [[1, 0], [1, 1], [1, 2]], [1, 2, 2]


def over(denominator, *numerators):
    return tuple(F(numerator, denominator) for numerator in numerators)


EXAMPLES = {
    "squared_hinge": (
        problems.squared_hinge(X, Y, 1),
        {"w": over(11, 8, 8), "b": F(-7, 11), "alpha": over(11, 8, 4, 4, 0), "objective": F(8, 11)},
    ),
    "origin_svm": (
        problems.origin_svm([[1, 0], [0, 2], [3, 3]], [-1, 1, 1], np.inf),
        {"w": over(3, -3, 4), "alpha": over(9, 21, 0, 4), "objective": F(25, 18)},
    ),
    "nu_svm": (
        problems.nu_svm(X, Y, F(1, 4)),
        {"w": over(8, 1, 1), "b": F(-1, 8), "rho": F(1, 8), "objective": F(-1, 64)},
    ),
    "l1_svm": (
        problems.l1_svm([[0, 0], [2, 1], [3, 3]], [-1, 1, 1], 2),
        {"w": (1, 0), "b": -1, "objective": 1},
    ),
    "svr": (
        problems.svr([0, 1, 2, 3], [0, 1, 1, 4], 1, 0.5),
        {"w": (1,), "b": 0, "b_interval": over(2, -1, 1), "objective": F(3, 2)},
    ),
    "one_class": (
        problems.one_class([[1, 2], [2, 1], [3, 3], [4, 2]], 0.25),
        {"w": over(2, 3, 3), "objective": F(-9, 4)},
    ),
    "enclosing_ball": (
        problems.enclosing_ball([[0, 0], [4, 0], [1, 3], [2, 1]]),
        {"centre": (2, 1), "radius_squared": 5, "alpha": over(12, 3, 5, 4, 0), "objective": 5},
    ),
    "lasso": (problems.lasso(LINE, T, 1), {"w": over(6, 5, 3), "objective": F(19, 12)}),
    "portfolio": (
        problems.portfolio(np.diag([1, 2, 4]), [1, 2, 3], F(14, 5)),
        {"x": over(5, 0, 1, 4), "price": F(14, 5), "objective": F(33, 25)},
    ),
    "projection": (
        problems.projection([1, 0.5, -1], A=[1, 1, 1], k=1, lb=0),
        {"x": over(4, 3, 1, 0), "objective": F(9, 16)},
    ),
}
