"""Exercises of the kinds that courses set: each answer can be marked, and a wrong one fails."""

import numpy as np
import pytest

import svmqp
from svmqp import check, hard_margin, parse, soft_margin
from svmqp.homework import mark
from svmqp.kernels import Polynomial

QUADRATIC = Polynomial(degree=2)
POINTS = {"X": [[0, 0], [2, 0], [0, 2], [3, 3]], "y": [-1, 1, 1, 1]}
SQUARED = "min 1/2 ||w||^2 + C/2 sum_i xi_i^2 st alpha: y_i (w·x_i + b) {} 1 - xi_i for all i"
EDGE = "min x1 + x3 st x1 + 2x2 <= {}; x1 + 2x3 = 6; x >= 0"
T = [1, 4, 2, 6]
DOUBLE_SUM = "sum_i sum_j alpha_i alpha_j y_i y_j x_i·x_j"
TABLEAUX = """
1 2 1 0 4
3 1 0 1 6
-1 -1 0 0 0

0, 5/3, 1, -1/3, 2
1, 1/3, 0, 1/3, 2
0, -2/3, 0, 1/3, 2

0, 1, 3/5, -1/5, 6/5
1, 0, -1/5, 2/5, 8/5
0, 0, 2/5, 1/5, 14/5
"""
DUAL_MATRICES = {
    "P": "5 6 0 -4; 6 8 0 -2; 0 0 0 0; -4 -2 0 13",
    "c": "-1, -1, -1, -1",
    "G": np.vstack([-np.eye(4), np.eye(4)]),
    "h": "0, 0, 0, 0, 1, 1, 1, 1",
    "A": "1, 1, -1, -1",
    "k": "0",
}

# For each exercise, how to build it, and for each part a right answer and a wrong one.
EXERCISES = {
    1: (
        lambda: soft_margin([[1, 2], [2, 2], [0, 0], [-2, 3]], [1, 1, -1, -1], C=1),
        {
            "dual": (DUAL_MATRICES, DUAL_MATRICES | {"A": "1, 1, 1, 1"}),
            "alpha": ("(26, 0, 18, 8)/49", "(26, 0, 8, 18)/49"),
            "w": ("(6, 4)/7", "(4, 6)/7"),
            "b": ("-1", "1"),
        },
    ),
    2: (
        lambda: hard_margin([0, 1, 2], [1, -1, -1]),
        {
            "primal": (
                "min w^2/2 st b >= 1; -w - b >= 1; -2w - b >= 1",
                "min w^2/2 st b >= 1; w + b >= 1; 2w + b >= 1",
            ),
            "dual": (
                "max a1 + a2 + a3 - (a2 + 2a3)^2/2 st a1 = a2 + a3; a1, a2, a3 >= 0",
                "max a1 + a2 + a3 - (a2 + 2a3)^2 st a1 = a2 + a3; a1, a2, a3 >= 0",
            ),
            "w": ("-2", "2"),
            "b": ("1", "0"),
            "alpha": ("(2, 2, 0)", "(2, 0, 2)"),
        },
    ),
    3: (
        lambda: hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1]),
        {"w": ("w1 = 1, w2 = 1", "(1/2, 1/2)"), "b": ("-1", "-2")},
    ),
    4: (
        lambda: hard_margin([[2, 2], [4, 4], [4, 0], [0, 0], [2, 0], [0, 2]], [1] * 3 + [-1] * 3),
        {
            "boundary": ("2 x1 + 2 x2 = 6", "x1 + x2 = 2"),
            "width": ("√2", "1/√2"),
            "on_margin": ("1, 3, 5 and 6", "1, 3, 5"),
            "alpha": ("(1/2, 0, 1/2, 0, 1, 0)", "(1/2, 0, 1/2, 0, 0, 1)"),
        },
    ),
    5: (
        lambda: hard_margin(
            [[1, 0], [0, 1], [0, -1], [-1, 0], [0, 2], [0, -2], [-2, 0]],
            [-1, -1, -1, 1, 1, 1, 1],
            kernel=QUADRATIC,
        ),
        {"support_count": ("5", "6")},
    ),
    6: (
        lambda: hard_margin([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1], kernel=QUADRATIC),
        {"classifier": ("f = x1 x2", "f = -x1 x2")},
    ),
    7: (
        lambda: soft_margin(**POINTS, C=1),
        {
            "lagrangian": (
                "1/2 ||w||^2 + C sum_i xi_i - sum_i alpha_i (y_i (w·x_i + b) - 1 + xi_i)"
                " - sum_i mu_i xi_i",
                "1/2 ||w||^2 + C sum_i xi_i - sum_i alpha_i (y_i (w·x_i + b) - 1)"
                " - sum_i mu_i xi_i",
            ),
            "stationarity": (
                "w = sum_i alpha_i y_i x_i; sum_i alpha_i y_i = 0; C - alpha_i - mu_i = 0",
                "w = sum_i alpha_i x_i; sum_i alpha_i y_i = 0; C - alpha_i - mu_i = 0",
            ),
            "dual": (
                f"max sum_i alpha_i - 1/2 {DOUBLE_SUM} st 0 <= alpha_i <= C; sum_i alpha_i y_i = 0",
                f"max sum_i alpha_i - 1/2 {DOUBLE_SUM} st 0 <= alpha_i <= 1; sum_i alpha_i y_i = 0",
            ),
        },
    ),
    8: (
        lambda: parse(SQUARED.format(">="), **POINTS, C=2),
        {
            "dual": (
                "max sum(alpha) - 1/2 alpha' (Q + I/C) alpha st alpha >= 0; y' alpha = 0",
                "max sum(alpha) - 1/2 alpha' Q alpha st alpha >= 0; y' alpha = 0",
            )
        },
    ),
    9: (
        lambda: parse(SQUARED.format("="), **POINTS, C=1),
        {"w": ("(5, 5)/21", "(5, 5)/11"), "b": ("-2/21", "2/21"), "objective": ("19/21", "38/21")},
    ),
    10: (
        lambda: soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1], C=1),
        {"w(C)": ("(2C, 0) if C <= 1/2, (1, 0) otherwise", "(2C, 0) if C <= 1, (2, 0) otherwise")},
    ),
    11: (
        lambda: parse("min 2x + y st |x| <= 1; x + y >= 0; y >= 0"),
        {
            "lagrangian": (
                "2x + y + l1 (|x| - 1) - l2 (x + y) - l3 y",
                "2x + y + l1 (|x| - 1) - l2 (x - y) - l3 y",
            ),
            "x": ("-1", "1"),
            "y": ("1", "0"),
            "objective": ("-1", "1"),
        },
    ),
    12: (
        lambda: parse("max 8x - x^2 + 4y - y^2 st x + y <= 2 and x, y >= 0"),
        {"x": ("(2, 0)", "(4, 2)"), "objective": ("12", "-12"), "λ": ("4", "-4")},
    ),
    13: (
        lambda: parse("max x1 + x2 st x1 + 2x2 <= 4; 3x1 + x2 <= 6; x >= 0"),
        {
            "simplex_steps": (TABLEAUX, "(0, 0), (8/5, 6/5)"),
            "x": ("(8/5, 6/5)", "(2, 0)"),
            "objective": ("14/5", "-14/5"),
            "dual": (
                "min 4y1 + 6y2 st y1 + 3y2 >= 1; 2y1 + y2 >= 1; y1, y2 >= 0",
                "min 4y1 + 6y2 st y1 + 2y2 >= 1; 3y1 + y2 >= 1; y1, y2 >= 0",
            ),
            "prices": ("(2/5, 1/5)", "(1/5, 2/5)"),
        },
    ),
    14: (
        lambda: parse(EDGE.format(5)),
        {
            "all_optima": ("(0, t, 3) for 0 ≤ t ≤ 5/2", "(0, t, 3) for 0 ≤ t ≤ 5"),
            "dual": ("max -5u - 6v st u >= 0; v >= -1/2", "max -5u - 6v st u >= 0; v >= -1"),
        },
    ),
    15: (
        lambda: parse(EDGE.format(-5)),
        {"status": ("infeasible", "unbounded"), "dual_status": ("unbounded", "infeasible")},
    ),
    16: (
        lambda: parse(
            "min 1/2 x'Qx + c'x st A x <= b",
            Q=[[2, 1], [1, 3]],
            c=[1, -4],
            A=[[1, 2], [3, 1]],
            b=[1, 2],
        ),
        {
            "dual": (
                "max -1/2 (c + A'λ)' Q^-1 (c + A'λ) - b'λ st λ >= 0",
                "max -1/2 (c + A'λ)' Q (c + A'λ) - b'λ st λ >= 0",
            )
        },
    ),
    17: (
        lambda: parse("min 1/2 ||x - a||^2 st ||x||_1 <= 1", a=[1, 0.5, -0.25]),
        {"x": ("(3/4, 1/4, 0)", "(1, 0, 0)"), "lam": ("1/4", "1/2")},
    ),
    18: (
        lambda: parse("min x^2 + 2y^2 st x + y >= 3"),
        {
            "dual_function": ("g(λ) = 3λ - 3λ^2/8", "g(λ) = 3λ - 3λ^2/4"),
            "λ": ("4", "2"),
            "x": ("(2, 1)", "(1, 2)"),
            "objective": ("6", "9"),
        },
    ),
    19: (
        lambda: parse("min 1/2 ||x - t||^2 st x1 <= x2 <= x3 <= x4", t=T),
        {"x": ("(1, 3, 3, 6)", "(1, 2, 4, 6)"), "objective": ("1", "2")},
    ),
    20: (
        lambda: parse("min 1/2 ||x - t||^2 + sum_i |x[i+1] - x[i]|", t=T),
        {"x": ("(2, 3, 3, 5)", "(1, 3, 3, 6)"), "objective": ("5", "6")},
    ),
    21: (
        lambda: parse(
            "min 1/2 ||X w - t||^2 + ||w||_1 + 1/2 ||w||^2", X=[[1, 0], [1, 1], [1, 2]], t=[1, 2, 2]
        ),
        {"w": ("(3/5, 8/15)", "(5/6, 1/2)"), "objective": ("59/30", "19/12")},
    ),
    22: (
        lambda: parse("min 2(x1 - 1)^2 - x2^2 - 4 x1 x2 st x2 - x1 = 1; x1 + x2 <= 3; x >= 0"),
        {
            "x": ("(1, 2)", "(0, 1)"),
            "lam": ("8", "-8"),
            "objective": ("-12", "1"),
            "all_optima": ("(1, 2)", "(1, 2), (0, 1)"),
        },
    ),
}


@pytest.mark.parametrize("number", EXERCISES)
def test_the_right_answers_earn_everything(number):
    build, answers = EXERCISES[number]
    problem, right = build(), {name: pair[0] for name, pair in answers.items()}
    mark(problem, right, dict.fromkeys(right, 1)).assert_right()
    check(problem, right).assert_passed()


@pytest.mark.parametrize(
    ("number", "name"), [(n, name) for n, (_, answers) in EXERCISES.items() for name in answers]
)
@pytest.mark.slow
def test_a_wrong_answer_earns_nothing(number, name):
    build, answers = EXERCISES[number]
    problem, wrong = build(), {name: answers[name][1]}
    assert list(mark(problem, wrong, {name: 1}).verdicts.values()) == ["wrong"]
    assert not svmqp.check(problem, wrong)
