"""check on a general QP. The optima here were worked out by hand."""

import numpy as np
import pytest

import svmqp
from svmqp import QP, check
from svmqp.grading import optima_of

# Nocedal and Wright's Example 16.4: x = (7/5, 17/10), with λ = 4/5 on the first row.
ROWS = {"G": [[-1, 2], [1, 2], [1, -2]], "h": [2, 6, 2], "lb": 0}
PENTAGON = QP(P=2 * np.eye(2), c=[-2, -5], d=7.25, **ROWS)
X, LAM = "(7/5, 17/10)", np.array([0.8, 0, 0, 0, 0])
# x = (1, 1/3, 1/3), λ = (4/3, 0), ν = −2/9
MIXED = QP(P=2 * np.eye(3), G=[[-1, 0, 0], [0, 1, 0]], h=[-1, 5], A=[[3, 3, 3]], k=[5])
EDGE = QP(c=[1, 1], G=[[-1, -1]], h=[-1], lb=0)


@pytest.mark.parametrize(
    "answer",
    [{"x": X}, {"x": "[1.4; 1.7]", "lam": LAM}, {"λ": LAM}, X, {"x": X, "objective": "4/5"}],
    ids=str,
)
def test_any_parts_of_the_optimum_pass(answer):
    report = check(PENTAGON, answer)
    assert report.passed and all(report.parts.values()) and not report.hints


def test_solutions_pass_as_objects():
    for solution in (svmqp.solve(MIXED, polish=False), svmqp.solve_exact(MIXED)):
        assert check(MIXED, solution).parts == {"x": True, "lam": True, "nu": True}
        assert not check(QP(P=np.eye(3), G=MIXED.G, h=MIXED.h, A=MIXED.A, k=[6]), solution)


def test_the_report_opens_with_the_parts():
    report = check(PENTAGON, x=X, lam=[3, 1, 0, 0, 0], objective=1)
    assert report.parts == {"x": True, "lam": False, "objective": False}
    assert str(report).startswith("x is right; λ and objective are not right.")
    assert report.to_dict()["parts"] == report.parts and not report.mistakes
    assert check(PENTAGON, x=[1, 1], lam=LAM).parts == {"x": False, "lam": True}


@pytest.mark.parametrize(
    ("answer", "names"),
    [
        ({"x": X, "lam": -LAM}, ["sign_of_lam"]),
        ({"x": X, "lam": LAM / 2}, ["multipliers_halved"]),
        ({"lam": -2 * LAM}, ["sign_of_lam", "multipliers_doubled"]),
        ({"x": X, "lam": LAM[::-1]}, ["multiplier_order"]),
        ({"x": [1, 2.5]}, ["unconstrained_minimum"]),
        ({"x": [1, 2.5], "lam": [0] * 5}, ["unconstrained_minimum"]),
        ({"x": [2, 2]}, ["wrong_active_set"]),
        ({"x": [1, 0], "lam": [0, 0, 0, 0, -5]}, ["wrong_active_set"]),
        ({"x": [0.5, 1.25]}, ["gradient_doubled"]),
        ({"x": [1.3, 0.9]}, []),
        ({"x": [1.4, 1.712]}, []),
        ({"x": [1, 0], "lam": [1, 0, 0, 0, 3]}, []),
        ({"x": [np.nan, 1e300]}, []),
    ],
    ids=str,
)
def test_mistakes(answer, names):
    report = check(PENTAGON, answer)
    assert not report and list(report.mistakes) == names


def test_mistakes_with_an_equality():
    x = "(1, 1/3, 1/3)"
    assert check(MIXED, x=x, lam="4/3, 0", nu="-2/9")
    assert check(MIXED, x=x, lam="4/3, 0", nu="2/9").mistakes == ("sign_of_nu",)
    assert check(MIXED, lam=[-1.333, 0], nu=0.2222).mistakes == ("sign_of_lam", "sign_of_nu")
    assert check(MIXED, x=[0, 0, 0]).mistakes == ("unconstrained_minimum",)
    assert check(MIXED, x="(5, 5, 5)/9").mistakes == ("wrong_active_set",)
    assert check(QP(P=[[2]], c=[-3]), x=3).mistakes == ("gradient_halved",)
    rounded = check(MIXED, x=[1, 0.333, 0.333])
    assert rounded.mistakes == ("rounded",)
    assert check(MIXED, x=[1, 0.333, 0.333], tol=rounded.worst)


def test_every_one_of_many_optima_is_right():
    assert check(EDGE, x=[0.25, 0.75]) and check(EDGE, x=[1, 0], lam=[1, 0, 0])
    assert check(EDGE, x=[0.3, 0.7], lam=[5, 0, 1]).parts == {"x": True, "lam": False}
    assert check(EDGE, x=[1.5, -0.5], lam=[1, 0, 0]).parts == {"x": False, "lam": True}
    twice = QP(P=[[2]], G=[[1], [-1], [-2]], h=[9, -1, -2])  # λ1 + 2λ2 = 2
    assert check(twice, lam=[0, 1, 0.5])
    assert check(twice, x=1, lam=[1, 0.5, 0]).mistakes == ("multiplier_order",)


def test_asking_whether_some_optimum_has_a_part():
    optima = optima_of(MIXED)
    assert optima.has(x=[1, 0.333, 0.333], nu=-0.222) and optima.has(objective="11/9")
    assert not optima.has(x=[1, 0.334, 0.333]) and not optima.has(x=[1, 0.33, 0.33])
    assert optima.has(x=[1, 0.33, 0.33], decimals=2) and not optima.has(x=[1.001, 0.333, 0.333])
    thirds = optima_of(QP(P=[[3]], c=[-2]))
    assert [thirds.has(x=x) for x in (0.665, 0.666, 0.667, 0.668)] == [False, True, True, False]
    supports = [optima_of(EDGE).has_support("x", entries) for entries in ([], [0], [1], [0, 1])]
    assert supports == [False, True, True, True]
    assert optima.has_support("slack", [1]) and not optima.has_support("slack", [0, 1])


@pytest.mark.parametrize("blank", [None, ..., "", [1, ...]])
def test_require(blank):
    report = check(PENTAGON, x=X, lam=blank, require=("x", "lam"))
    assert not report and report.parts == {"x": True, "lam": False} and report.missing == ("lam",)
    assert str(report).startswith("x is right; λ is missing.")
    assert check(PENTAGON, x=X, lam=blank).passed == (blank is None)
    assert str(check(PENTAGON, x=blank, require="x")).startswith("x is missing.")


@pytest.mark.parametrize(
    ("qp", "x", "word"),
    [
        (QP(P=[[2]], c=[-3.4e9], G=[[1], [-1]], h=[1.7e9, -1.7e9 - 1]), [1.7e9], "infeasible"),
        (QP(P=[[2]], G=[[1], [-1]], h=[1, -1.000000001]), [1], "infeasible"),
        (QP(P=[[1, -1], [-1, 1]], c=[1, -1.000000001]), [0, 1], "unbounded"),
    ],
)
def test_no_answer_passes_where_there_is_no_optimum(qp, x, word):
    report = check(qp, x=x)
    assert not report and report.parts == {"x": False} and not report.mistakes
    assert word in str(report)


def test_small_residuals_far_from_the_optimum_fail():
    flat = QP(P=[[1, 1], [1, 1.000000001]], c=[-2, -2.000000001])
    assert check(flat, x=[1, 1]) and not check(flat, x=[2, 0])


def test_rounded_data_do_not_make_a_right_answer_wrong():
    row = np.array([1 / 3, 1 / 7])
    assert check(QP(P=np.outer(row, row), c=-row), x=[3, 0])
    assert check(QP(c=row, G=[-3 * row], h=[-3], lb=0), x=[1.5, 3.5])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "too little"),
        ({"w": 1}, "'w', which is no part of this problem. Choose from x, lam, objective"),
        ({"x": [1]}, "one for each variable"),
        ({"x": X, "lam": [1, 2]}, "one for each inequality"),
        ({"x": X, "require": "b"}, "require names 'b'"),
        ({"x": X, "require": True}, "names no parts"),
        ({"x": X, "offset": "minus"}, "has none"),
        ({"answer": object()}, "Cannot check"),
    ],
)
def test_bad_input(arguments, words):
    with pytest.raises(svmqp.InputError, match=words):
        check(PENTAGON, **arguments)
