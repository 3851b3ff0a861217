"""check and mark on problems that are curved or not convex. The answers are from textbooks."""

import pytest

import svmqp
from svmqp import check
from svmqp.grading.parts import part_of
from svmqp.homework import mark

CIRCLE = "min x^2 + 2y^2 st circle: x^2 + y^2 = 1"
DISC = "min x + 2y st disc: x^2 + y^2 <= 1"
RING = "min x^2 + y^2 st x^2 + y^2 >= 1"
CUSP = "min -x st y <= (1 - x)^3; x >= 0; y >= 0"
BOX = "max x y z st x + 2y + 3z = 18; x, y, z >= 0"


@pytest.mark.parametrize(
    ("problem", "name", "right", "wrong"),
    [
        (CIRCLE, "x", ["(1, 0)", "(-1, 0)", "1"], ["(0, 1)", "(2, 0)", "0"]),
        (CIRCLE, "nu", ["-1"], ["-2", "1"]),
        (CIRCLE, "price of circle", ["1"], ["-1"]),
        (CIRCLE, "all_optima", ["(±1, 0)", "x = ±1, y = 0"], ["(1, 0)", "(t, 0), -1 <= t <= 1"]),
        (CIRCLE, "status", ["optimal"], ["infeasible"]),
        (DISC, "x", ["(-1, -2)/sqrt(5)"], ["(1, 2)/sqrt(5)"]),
        (DISC, "λ", ["sqrt(5)/2"], ["sqrt(5)"]),
        (DISC, "objective", ["-sqrt(5)"], ["sqrt(5)"]),
        (DISC, "active", ["disc"], ["none"]),
        (RING, "x", ["(3/5, 4/5)", "(0, -1)", "1/2"], ["(1/2, 1/2)", "2"]),
        (RING, "lam", ["1"], ["2"]),
        (CUSP, "x", ["(1, 0)"], ["(2, -1)"]),
        (BOX, "x", ["(6, 3, 2)"], ["(18, 0, 0)"]),
        (BOX, "objective", ["36"], ["-36"]),
        ("min x st x^2 <= -1", "status", ["infeasible"], ["optimal"]),
    ],
)
@pytest.mark.slow
def test_only_a_global_optimum_is_right(problem, name, right, wrong):
    for value in [*right, *wrong, part_of(problem, name).model()]:
        expected = value not in wrong
        assert check(problem, {name: value}).passed == expected, value
        assert mark(problem, {name: value}, {name: 1}).total == expected, value


def test_mistakes():
    assert check(CIRCLE, x=0, y=1).mistakes == ("not_global",)
    assert check(CIRCLE, x=1, y=0, nu=1).mistakes == ("sign_of_nu",)
    assert check(DISC, x=-0.447, y=-0.894).mistakes == ("rounded",)
    assert mark(DISC, {"x": -0.447, "y": -0.894, "lam": 1.118}).total == 3
    assert mark(CIRCLE, {"x": 0.6, "y": 0.8, "objective": 1.64}).verdicts["objective"] == "follows"


def test_points_of_a_curve_are_marked_together():
    points = {"x": 1, "y": 1}
    assert mark(RING, {"x": 0.707, "y": 0.707}, points).total == 2
    assert mark(RING, {"x": 1, "y": 1}, points).total == 1


def test_an_optimum_without_multipliers():
    report = check(CUSP, x=1, y=0, lam=[1, 0, 1])
    assert report.parts == {"x": True, "y": True, "lam": False} and "no multipliers" in str(report)


def test_a_solution_passes():
    assert check(DISC, svmqp.solve(DISC)) and check(DISC, svmqp.solve_exact(DISC))
    assert not check(CIRCLE, svmqp.solve(DISC))


def test_without_a_proved_optimum_nothing_passes():
    assert check("min x^3 - 3x", x=1).verdict == "undecided"
    assert check("min x^3 - 3x st x <= 0", x=1).verdict == "fail"
    with pytest.raises(svmqp.SolverError, match="No point is proved"):
        mark("min x^3 - 3x", {"x": 1})
