"""Marks on problems whose answers were worked by hand."""

import pickle
import re

import numpy as np
import pytest

import svmqp
from svmqp import QP, InputError, problems
from svmqp.homework import mark

# w = (2/3, 2/3), b = −1, α = (4, 2, 2, 0)/9
HARD = svmqp.hard_margin([[0, 0], [3, 0], [0, 3], [4, 4]], [-1, 1, 1, 1])
# w = (3/5, 0), b = 2/5, α = (3/20, 3/20, 3/10), ξ = (0, 0, 4/5)
SOFT = svmqp.soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1], C=0.3)
# x = (1/2, 1/2), λ = (3/2, 0)
PROGRAM = QP(P=np.eye(2), c=[-2, -2], G=[[1, 1], [1, 0]], h=[1, 3])
# w = 1/2, b = 1/2, α = (0, 0, 1/4), α* = (1/4, 0, 0)
TUBE = problems.svr([0, 1, 2], [0, 1, 2], C=1, epsilon=0.5)
XOR = svmqp.hard_margin(
    [[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1], kernel=svmqp.kernels.Polynomial(degree=2)
)
MATRICES = {"P": "1 0 0; 0 1 0; 0 0 0", "G": "0 0 1; -3 0 -1; 0 -3 -1; -4 -4 -1", "h": [-1] * 4}


def verdicts(problem, **answers):
    return " ".join(mark(problem, answers, dict.fromkeys(answers, 1)).verdicts.values())


@pytest.mark.parametrize(
    ("problem", "answers"),
    [
        (HARD, {"w": "(2/3, 2/3)", "b": -1, "alpha": "(4, 2, 2, 0)/9", "support": {1, 2, 3}}),
        (HARD, {"w": [0.667, 0.666], "margin": 1.061, "objective": "4/9", "primal": MATRICES}),
        (SOFT, {"ξ": [0, 0, 0.8], "margin": "5/3", "objective": 0.42, "support vectors": "1 2 3"}),
        (XOR, {"alpha": [0.125] * 4, "b": 0, "margin": "sqrt(2)"}),
        (PROGRAM, {"x": "1/2, 1/2", "lambda": [1.5, 0], "active": 1, "objective": -1.75}),
        (
            PROGRAM,
            {"primal": {"P": np.eye(2), "c": "-2, -2", "G": "2 2; 1 0", "h": "2, 3", "A": None}},
        ),
        (QP(P=[[2]], c=[-2], G=[[1]], h=[5]), {"x": 1, "lam": 0, "active": "none"}),
        (QP(P=2 * np.eye(2), c=[0, 0], A=[1, 1], k=1), {"x": [0.5, 0.5], "nu": -1}),
        (
            TUBE,
            {
                "w": 0.5,
                "b": 0.5,
                "alpha": [0, 0, 0.25],
                "alpha_star": [0.25, 0, 0],
                "support": [1, 3],
            },
        ),
        (problems.projection([2, 2], G=[1, 1], h=1), {"x": [0.5, 0.5], "lam": 1.5, "active": [1]}),
        (problems.lasso([[1, 0], [1, 1], [1, 2]], [1, 2, 2], 4), {"w": "0, 2/5", "objective": 4.1}),
    ],
)
def test_right_answers_earn_everything(problem, answers):
    marks = mark(problem, answers, dict.fromkeys(answers, 2))
    assert (marks.total, marks.mistakes) == (2 * len(answers), ())
    marks.assert_right()


def test_any_optimum_will_do():
    interval = svmqp.soft_margin([-1, 1, 2], [-1, 1, 1], 1 / 8)  # 1/2 ≤ b ≤ 3/4
    assert [verdicts(interval, b=b) for b in (0.5, "2/3", 0.76)] == ["right", "right", "wrong"]
    line = svmqp.hard_margin([[0, 0], [2, -1], [2, 0], [2, 1]], [-1, 1, 1, 1])
    assert verdicts(line, alpha="(1/2, 1/4, 0, 1/4)", support=[1, 3]) == "right right"
    assert verdicts(line, support=[1, 2]) == "wrong"


def test_the_sign_of_b_costs_only_b_and_zeros_earn_nothing():
    points = {"w": 4, "b": 2, "alpha": 4}
    slip = mark(HARD, {"w": "(2/3, 2/3)", "b": 1, "alpha": "(4, 2, 2, 0)/9"}, points)
    assert (slip.parts, slip.mistakes) == ({"w": 4, "b": 0, "alpha": 4}, ("sign_of_b",))
    zeros = {"w": [0, 0], "b": 0, "alpha": [0] * 4, "objective": 0, "support": [], "margin": 0}
    assert mark(HARD, zeros).total == 0
    assert mark(SOFT, {"w": [0, 0], "b": 0, "xi": [1, 1, 1], "objective": 0.9}).total == 0
    assert mark(PROGRAM, {"x": [0, 0], "lam": [0, 0], "objective": 0, "active": []}).total == 0
    assert mark(svmqp.hard_margin([0, 1000], [-1, 1]), {"alpha": [0, 0]}).total == 0


@pytest.mark.parametrize(
    ("problem", "answers", "expected"),
    [
        (HARD, {"alpha": [2, 1, 1, 0], "w": [3, 3], "margin": 0.236}, "wrong follows follows"),
        (HARD, {"alpha": [2, 1, 1, 0], "w": [3, 2], "objective": -5}, "wrong wrong follows"),
        (
            HARD,
            {"w": [1, 2], "b": -2, "objective": 2.5, "margin": 0.45},
            "wrong follows follows wrong",
        ),
        (HARD, {"alpha": [2, 1, 1, 0], "w": "(2/3, 2/3)", "b": -8}, "wrong right wrong"),
        (HARD, {"w": [1, 2], "b": 7}, "wrong wrong"),
        (HARD, {"w": [0.111, 0.111], "margin": 6.364}, "wrong follows"),  # from 1/9
        (HARD, {"w": "(2/3, 2/3)", "margin": 2}, "right wrong"),
        (HARD, {"alpha": [2, 2, 0, 0], "support": [1, 2]}, "wrong follows"),
        (HARD, {"alpha": [1] * 4, "w": [7, 7], "support": [1, 2, 3, 4]}, "wrong wrong wrong"),
        (HARD, {"w": [1, 1], "objective": 1}, "wrong wrong"),
        (SOFT, {"w": [0.6, 0], "b": -0.4, "xi": [0.8, 0.8, 0]}, "right wrong follows"),
        (XOR, {"alpha": [0.25, 0.5, 0.5, 0.25], "margin": 0.4472}, "wrong follows"),
        (PROGRAM, {"x": [3, 2], "active": [2], "objective": -3.5}, "wrong follows follows"),
        (PROGRAM, {"lam": [0.5, 0], "x": [1.5, 1.5], "objective": -3.75}, "wrong follows follows"),
        (PROGRAM, {"x": [3, -2], "lam": [4, -5]}, "wrong follows"),
        (PROGRAM, {"lam": [0, 0], "x": [2, 2]}, "wrong wrong"),
        (TUBE, {"alpha": [0, 0, 1], "alpha_star": [0, 0.25, 0], "w": 1.75}, "wrong wrong follows"),
        (TUBE, {"w": 0.25, "b": 0.5, "xi": [0, 0, 0.5]}, "wrong right follows"),
        (TUBE, {"w": 0.25, "b": 0.5, "objective": "17/32"}, "wrong right follows"),
        (TUBE, {"w": 0.25, "alpha": [0, 0, 0.25], "b": 1}, "wrong right follows"),
    ],
)
def test_what_follows_from_a_mistake(problem, answers, expected):
    assert verdicts(problem, **answers) == expected


def test_the_lecturer_sets_the_share():
    answers, points = {"w": [3, 4], "margin": "1/5"}, {"w": 4, "margin": 4}
    assert mark(HARD, answers, points).total == 2
    assert mark(HARD, answers, points, follow_through=0.25).total == 1


@pytest.mark.parametrize(
    ("answers", "mistake"),
    [
        ({"w": [0.67, 0.67], "b": -1}, "rounded"),
        ({"b": 1}, "sign_of_b"),
        ({"margin": 2.121}, "margin_doubled"),
        ({"objective": "-4/9"}, "objective_negated"),
        ({"support": [0, 1, 2]}, "numbered_otherwise"),
        ({"alpha": "(-4, 2, 2, 0)/9", "w": [5, 1], "b": 3}, "signed_alpha"),
        ({"primal": MATRICES | {"P": np.eye(3)}}, "b_penalised"),
    ],
)
def test_known_mistakes_are_named(answers, mistake):
    marks = mark(HARD, answers)
    assert marks.mistakes == (mistake,) and "right" not in map(
        marks.verdicts.get, set(answers) - {"b"}
    )


def test_other_conventions():
    assert mark(HARD, {"b": 1, "support": [0, 1, 2]}, offset="minus", first_index=0).total == 2
    assert verdicts(HARD, support=[1, 2, 3, 9]) == "wrong"


@pytest.mark.parametrize("blank", [None, "", " ", ..., [1, ...], float("nan")])
def test_a_blank_earns_nothing(blank):
    assert verdicts(XOR, b=blank, support=blank, dual=blank) == "blank blank blank"


@pytest.mark.parametrize("junk", ["abc", [1, 2, 3], "1/0", {"a": 1}, "__import__('os')", [[1], 2]])
def test_junk_costs_only_its_own_part(junk):
    assert verdicts(HARD, w=junk, b=-1, primal=junk) == "unreadable right unreadable"


@pytest.mark.parametrize(
    "answers", [{}, {"w": [0, 0], "b": 0, "alpha": [0] * 3}, {"w": "?", "b": -0.4}]
)
def test_marks_hold_no_figure_from_the_key(answers):
    marks = mark(SOFT, answers, {"w": 1, "b": 1, "alpha": 1, "xi": 1, "margin": 1, "objective": 1})
    assert not re.search(r"\d", marks.feedback)
    assert set(marks.parts.values()) == {0} and set(marks.points.values()) == {1}
    assert set(vars(marks)) == {"parts", "points", "verdicts", "mistakes", "feedback"}
    assert b"numpy" not in pickle.dumps(marks)
    with pytest.raises(AssertionError, match="w: ") as caught:
        marks.assert_right("w")
    assert caught.value.args == (marks.feedback,)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"answers": {"W": 1}}, "no part of this problem"),
        ({"answers": [1, 2]}, "must map parts"),
        ({"points": {"z": 1}}, "no part of this problem"),
        ({"points": {"w": -1}}, "Give a number of points"),
        ({"follow_through": 50}, "from 0 to 1"),
        ({"problem": {}}, "Expected a problem"),
    ],
)
def test_a_lecturers_slip_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        mark(**{"problem": HARD, "answers": {}} | arguments)


def test_the_dual_of_a_linear_program_with_P_typed_as_0():
    lp, dual = QP(c=[1, 2], A=[[1, 1]], k=[4], lb=0), {"P": "0", "c": "-4", "G": "1; 1"}
    assert verdicts(lp, dual=dual | {"h": "1, 2"}) == "right"
    assert verdicts(lp, dual=dual | {"h": "2, 2"}) == "wrong"


def test_a_hint_names_the_part_that_it_is_about():
    answers = {"lagrangian": "x^2 + l(1 - x)", "dual": "min l - l^2/4 st l >= 0"}
    marks = mark("min x^2 st x >= 1", answers, dict.fromkeys(answers, 1))
    assert marks.mistakes == ("min_for_max",) and "Hint for dual: You have min" in marks.feedback
