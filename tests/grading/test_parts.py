"""Every kind of part, through check and through mark. The answers were worked by hand."""

import re

import numpy as np
import pandas as pd
import pytest

import svmqp
from svmqp import QP, check, problems
from svmqp.grading.parts import part_of, usual_parts
from svmqp.homework import generate, mark
from svmqp.kernels import Polynomial

NAMES = {"variable_names": ["bread", "cake"], "inequality_names": ["flour", "oven"]}
# (3, 4), with λ = (7/5, 1/5)
BAKERY = QP(c=[-3, -2], G=[[2, 1], [1, 3]], h=[10, 15], lb=0, **NAMES)
# (0, t, 3) for 0 ≤ t ≤ 5/2
EDGE = QP(c=[1, 0, 1], G=[[1, 2, 0]], h=[5], A=[[1, 0, 2]], k=[6], lb=0)
NOTHING = QP(c=[1, 0, 1], G=[[1, 2, 0]], h=[-5], A=[[1, 0, 2]], k=[6], lb=0)
ENDLESS = QP(c=[-1, 0], G=[[0, 1]], h=[1], lb=0)
SQUARE = QP(c=[0, 0, 1], lb=0, ub=[1, 1, 5])
RAY = QP(c=[0, 1], lb=[1, 0])
# w = (1, 1), b = −3. α is not unique.
SIX = svmqp.hard_margin([[2, 2], [4, 4], [4, 0], [0, 0], [2, 0], [0, 2]], [1, 1, 1, -1, -1, -1])
SEVEN = svmqp.hard_margin(
    [[1, 0], [0, 1], [0, -1], [-1, 0], [0, 2], [0, -2], [-2, 0]],
    [-1, -1, -1, 1, 1, 1, 1],
    kernel=Polynomial(degree=2),
)
# w = (3/5, 0), b = 2/5, α = (3/20, 3/20, 3/10), ξ = (0, 0, 4/5)
SOFT = svmqp.soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1], C=0.3)
# w = 1/4, and b runs from 1/2 to 3/4
INTERVAL = svmqp.soft_margin([-1, 1, 2], [-1, 1, 1], 1 / 8)
# w = (−1, 4/3), α = (7/3, 0, 4/9)
ORIGIN = problems.origin_svm([[1, 0], [0, 2], [3, 3]], [-1, 1, 1], np.inf)
# w = (1, 1), b = −1
TYPED = svmqp.parse(
    "min 1/2 ||w||^2 st y_i (w·x_i + b) >= 1", X=[[0, 0], [2, 0], [0, 2], [3, 3]], y=[-1, 1, 1, 1]
)

CASES = [
    (TYPED, "width", ["sqrt(2)"], ["2"]),
    (TYPED, "on_margin", ["1, 2, 3"], ["1, 2"]),
    (BAKERY, "bread", [3], [4]),
    (BAKERY, "x", ["(3, 4)"], ["(4, 3)"]),
    (BAKERY, "x2", [4], [3]),
    (BAKERY, "λ", ["7/5, 1/5", "7/5, 1/5, 0, 0"], ["1/5, 7/5", "7/5, 1/5, 1, 0"]),
    (BAKERY, "lam", ["λ2 = 1/5, λ1 = 7/5"], ["λ1 = 7/5", "0"]),
    (BAKERY, "x", ["cake = 4, bread = 3"], ["cake = 3, bread = 4"]),
    (BAKERY, "active", ["flour and oven"], ["oven"]),
    (SIX, "alpha", ["α1 = 1/2, α3 = 1/2, α5 = 1"], ["α1 = 1/2, α3 = 1/2"]),
    (SIX, "support", ["(2, 2), (4, 0), (2, 0)", "x1, x3, x5"], ["(2, 2), (2, 0)"]),
    ("min x + 2y st x + y <= 4; x, y >= 0", "lam", ["0", "0, 1, 2"], ["1", "0, 0, 0"]),
    ("max x st x <= 3", "objective", ["3"], ["-3"]),
    ("max 5a + 4b st a + b <= 5; b >= 3", "prices", ["5, -1"], ["5, 1"]),
    ("max 5a + 4b st a + b <= 5; b >= 3", "multipliers", ["5, 1"], ["5, -1"]),
    ("max 5a + 4b st a + b <= 5; b >= 3", "price of constraint 2", ["-1"], ["1"]),
    ("min x^2 + 2y^2 st x + y >= 3", "x", ["2", "(2, 1)", "y = 1, x = 2"], ["1", "(2, 2)"]),
    ("min (x - 1/2)^2 st |x| <= 1", "active", ["none"], ["1"]),
    (BAKERY, "lambda_2", ["1/5"], ["7/5"]),
    (BAKERY, "multiplier of flour", ["7/5"], ["-7/5"]),
    (BAKERY, "price of flour", ["-7/5"], ["7/5"]),
    (BAKERY, "price of cake >= 0", [0], [1]),
    (BAKERY, "prices", ["-7/5, -1/5"], ["7/5, 1/5"]),
    (BAKERY, "active", ["1, 2"], ["1", "0, 1", "none"]),
    (BAKERY, "status", ["optimal", "It has an optimum."], ["unbounded"]),
    (BAKERY, "all_optima", ["(3, 4)", "bread = 3, cake = 4"], ["(3, t), 0 <= t <= 4"]),
    (BAKERY, "simplex_steps", ["(0, 0)\n(5, 0)\n(3, 4)"], ["(0, 0)\n(3, 4)"]),
    (BAKERY, "active_set_steps", ["(0, 0)\n(0, 5)\n(3, 4)"], ["(0, 0)\n(0, 10)"]),
    (EDGE, "x2", [0, 1, "5/2"], [3]),
    (EDGE, "active", [[2], [1, 2], [2, 3]], [[1, 2, 3], [1]]),
    (
        EDGE,
        "all_optima",
        [
            "(0, t, 3) for 0 ≤ t ≤ 5/2",
            "x = (0, 5s, 3), s in [0, 0.5]",
            "x1 = 0, x3 = 3, 0 <= x2 <= 2.5",
            "{(0, t, 3) : 0 <= t <= 5/2}",
            "the segment between (0, 0, 3) and (0, 5/2, 3)",
        ],
        ["(0, 0, 3)", "(0, t, 3)", "(0, t, 3), 0 <= t <= 2", "(0, t, 3), 0 <= t <= 3"],
    ),
    (SQUARE, "all_optima", ["(s, t, 0), 0 <= s <= 1, 0 <= t <= 1"], ["(t, t, 0), 0 <= t <= 1"]),
    (RAY, "all_optima", ["(t, 0) for t >= 1"], ["(t, 0)", "(t, 0) for 1 <= t <= 99"]),
    (NOTHING, "status", ["infeasible", "Not feasible"], ["optimal", "unbounded"]),
    (NOTHING, "dual_status", ["unbounded"], ["infeasible"]),
    (ENDLESS, "status", ["The problem is unbounded"], ["infeasible"]),
    (ENDLESS, "dual_status", ["infeasible"], ["unbounded"]),
    (svmqp.hard_margin([0, 1, 2], [1, -1, 1]), "status", ["not separable"], ["optimal"]),
    (SIX, "width", ["sqrt(2)"], ["1/sqrt(2)"]),
    (SIX, "objective", [1], [2]),
    (SIX, "b", [-3], [3]),
    (SIX, "w1", [1], [2]),
    (SIX, "on_margin", ["1, 3, 5, 6"], ["1, 3, 5", "1, 3, 4, 5, 6"]),
    (SIX, "support", ["1, 3, 5, 6", "1, 5, 6", "1, 3, 5"], ["1, 5", "3, 5, 6"]),
    (SIX, "support_count", [3, 4], [2, 5, 3.5]),
    (SEVEN, "number of support vectors", [5, 4], [3, 6]),
    (SOFT, "x", ["3/5, 0, 2/5, 0, 0, 4/5"], ["3/5, 0, 2/5, 0, 0, 0"]),
    (SOFT, "lam", ["(3, 3, 6)/20", "(3, 3, 6, 3, 3, 0)/20"], ["(3, 3, 6, 3, 3, 1)/20"]),
    (SOFT, "mu", ["(3, 3, 0)/20"], ["(3, 3, 3)/20"]),
    (SOFT, "α3", [0.3], [0.15]),
    (SOFT, "price of margin of point 1", [0.15], [-0.15]),
    (SOFT, "active", ["1, 2, 3, 4, 5"], ["1, 2, 3"]),
    (SOFT, "smo_steps", ["0, 0, 0\n0.3, 0, 0.3\n0.15, 0.15, 0.3"], ["0, 0, 0\n0.4, 0, 0.4"]),
    (INTERVAL, "on_margin", ["none", [2], [3]], [[1], [2, 3]]),
    (ORIGIN, "margin", ["3/5"], ["6/5"]),
    (ORIGIN, "on_margin", [[1, 3]], [[1, 2, 3]]),
    (ORIGIN, "support_count", [2], [3]),
]


@pytest.mark.parametrize(("problem", "name", "right", "wrong"), CASES, ids=[c[1] for c in CASES])
def test_check_and_mark_agree_on_each_part(problem, name, right, wrong):
    part = part_of(problem, name)
    for value in [*right, *wrong, part.model()]:
        expected = not any(value is each for each in wrong)
        report, marks = check(problem, {name: value}), mark(problem, {name: value}, {name: 1})
        assert (report.passed, report.parts) == (expected, {part.name: expected}), (value, report)
        assert marks.verdicts == {part.name: "right" if expected else "wrong"}, (value, marks)
        assert not re.search(r"\d", marks.feedback.replace(part.label, "").replace("x² is 2x", ""))


def test_multipliers_and_prices_by_the_names_of_the_rows():
    answer = {"values": {"bread": 3, "cake": 4}, "prices": {"flour": -1.4, "oven": -0.2}}
    assert check(BAKERY, answer) and mark(BAKERY, answer).feedback.count("right") == 4
    assert mark(BAKERY, answer).out_of == 4
    assert check(BAKERY, {"price of flour": 1.4}).mistakes == ("sign_of_price",)
    both = check(BAKERY, {"price of flour": 9, "multiplier of flour": 1.4})
    assert not both and list(both.parts.values()) == [False, True]
    with pytest.raises(svmqp.InputError, match="Ask for 'price of flour'"):
        check(BAKERY, flour=1.4)


def test_a_series_is_matched_by_its_labels():
    assert check(BAKERY, x=pd.Series({"cake": 4, "bread": 3}))
    assert not check(BAKERY, x=pd.Series({"cake": 3, "bread": 4}))
    svm = svmqp.hard_margin(pd.DataFrame({"u": [0, 2], "v": [0, 0]}), [-1, 1])
    assert check(svm, w=pd.Series({"v": 0, "u": 1}))


def test_no_number_is_right_without_an_optimum():
    marks = mark(NOTHING, {"x": [0, 0, 3], "objective": 3, "status": "infeasible"})
    assert [name for name, points in marks.parts.items() if points] == ["status"]
    assert "infeasible" in str(check(NOTHING, objective=3)) and not check(NOTHING, active=[1])


def test_as_a_part_the_steps_must_start_and_end_where_the_question_says():
    for steps, mistake in [("(0, 0)\n(5, 0)", "unfinished"), ("(5, 0)\n(3, 4)", "other_start")]:
        assert svmqp.check_steps(BAKERY, "simplex", steps)
        assert mark(BAKERY, {"simplex_steps": steps}).mistakes == (mistake,)
        report = check(BAKERY, simplex_steps=steps)
        assert (report.verdict, report.mistakes) == ("fail", (mistake,))
    assert check(BAKERY, active_set_steps="(0, 0)\n(0, 5)").mistakes == ("unfinished",)
    assert check(SOFT, smo_steps="0, 0, 0\n0.3, 0, 0.3").mistakes == ("unfinished",)
    assert not check(BAKERY, simplex_steps="(3, 4)")


@pytest.mark.parametrize(
    ("alpha", "verdict"),
    [
        ("(1/5000, 1/5000)", "right"),
        ("(0.0002, 0.0002)", "right"),
        ([2.00001e-4, 2e-4], "right"),
        ("(-1/9999, 1/2500)", "wrong"),
        ("(1/4999, 1/4999)", "wrong"),
        ("(0.0004, 0.0004)", "wrong"),
        ("(0.00023, 0.0002)", "wrong"),
        ("(0.000, 0.000)", "wrong"),
    ],
)
def test_a_small_number_needs_its_digits(alpha, verdict):
    svm = svmqp.hard_margin([100, 200], [-1, 1])
    assert mark(svm, {"alpha": alpha}, {"alpha": 1}).verdicts == {"alpha": verdict}


def test_a_fraction_is_exact_and_a_decimal_may_be_rounded():
    third = QP(P=[[3]], c=[-1])
    totals = [mark(third, {"x": x}).total for x in ("1/3", "0.333", "333/1000", "1000/3001")]
    assert totals == [1, 1, 0, 0]
    assert mark(third, {"x": 0.3}, decimals=1).total == 1


def test_a_wrong_set_is_not_said_to_be_numbered_otherwise():
    answers, points = {"active": "1", "lam": [97, 0, 0]}, {"active": 2, "lam": 3}
    marks = mark(generate("qp", seed=0), answers, points)
    assert marks.verdicts["active"] != "right" and "numbered_otherwise" not in marks.mistakes


def test_the_usual_parts_are_the_variables_and_the_multipliers():
    assert usual_parts(EDGE) == ["x", "lam", "nu"] and usual_parts(SEVEN) == ["b", "alpha"]
    assert not part_of(SIX, "alpha").is_unique() and part_of(SIX, "w").is_unique()
    assert part_of(SIX, "on_margin").values() == (1, 0, 1, 0, 1, 1)


def test_variables_that_are_asked_one_by_one_must_belong_to_one_optimum():
    edge, points = QP(c=[1, 1], G=[[-1, -1]], h=[-1], lb=0), {"x1": 1, "x2": 1}
    assert mark(edge, {"x1": 0.333, "x2": 0.667}, points).total == 2
    marks = mark(edge, {"x1": 1, "x2": 1}, points)
    assert (marks.total, marks.mistakes) == (1, ("different_optima",))
    assert not check(edge, x1=1, x2=1)


@pytest.mark.parametrize(
    ("lagrangian", "right", "wrong"),
    [
        ("x^2 + 2y^2 + l (3 - x - y)", 4, -4),
        ("x^2 + 2y^2 + l (x + y - 3)", -4, 4),
        ("x^2 + 2y^2 + 2l (3 - x - y)", 2, 4),
    ],
)
def test_the_students_lagrangian_sets_the_sign_of_their_multipliers(lagrangian, right, wrong):
    problem, answer = "min x^2 + 2y^2 st x + y >= 3", {"lagrangian": lagrangian, "prices": 4}
    assert check(problem, answer | {"lam": right}) and not check(problem, answer | {"lam": wrong})
    assert mark(problem, answer | {"lam": right}).verdicts["lam"] == "right"
    assert mark(problem, answer | {"lam": wrong}).verdicts["lam"] == "wrong"
