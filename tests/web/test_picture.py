"""The picture on the page solve/, read back through its own axes."""

import numpy as np
import pytest

from tests.playground.boards import polylines
from tests.web.requests import ask, of_kind


def picture(problem):
    (scene,) = of_kind("picture", ask("solve", problem=problem))
    return scene


def in_units(scene, at):
    lines = [np.polyfit(*np.array(ticks, dtype=float).T, 1) for ticks in scene["ticks"]]
    return np.array([np.polyval(line, v) for line, v in zip(lines, np.transpose(at), strict=True)])


def vertices(scene, name):
    return in_units(scene, np.vstack(polylines(scene["paths"][name])))


@pytest.mark.parametrize("scale", [1, 1000, 0.001])
def test_the_feasible_set_and_the_optimum_fill_the_picture(scale):
    scene = picture(f"max 3x + 2y st 2x + y <= {10 * scale}; x + 3y <= {15 * scale}; x, y >= 0")
    (mark,) = scene["marks"]
    assert in_units(scene, mark["at"]) / scale == pytest.approx([3, 4], abs=0.01)
    (outline,) = polylines(scene["paths"]["feasible"])
    assert np.ptp(outline, axis=0).min() > 300
    x, y = vertices(scene, "feasible") / scale
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(17.5, rel=0.01)
    x, y = vertices(scene, "wall active") / scale
    assert np.minimum(abs(2 * x + y - 10), abs(x + 3 * y - 15)).max() < 0.02


def test_vectors_and_norms_are_drawn_as_they_were_typed():
    scene = picture("t = (2, 1)\nmin ||w - t||^2 st ||w||_1 <= 1")
    assert scene["axes"] == ["w1", "w2"]
    assert abs(vertices(scene, "wall active")).sum(axis=0) == pytest.approx(1, abs=0.03)


def test_one_variable_gets_a_graph_with_its_feasible_part():
    scene = picture("min x^2 - 2x st 2 <= x <= 4")
    x, f = vertices(scene, "allowed")
    assert (x.min(), x.max()) == pytest.approx((2, 4), abs=0.02)
    assert f == pytest.approx(x**2 - 2 * x, abs=0.02)


def test_a_curve_is_drawn_with_all_its_kkt_points():
    scene = picture("min x^2 + 2y^2 st x^2 + y^2 = 1")
    assert np.hypot(*vertices(scene, "wall active")) == pytest.approx(1, abs=0.005)
    assert [mark["kind"] for mark in scene["marks"]] == ["optimum", "optimum", "point", "point"]


@pytest.mark.parametrize("problem", ["hard margin: 1e-170-, 3e-170+", "min x st x >= 1e305"])
def test_numbers_too_extreme_to_draw_still_get_their_answer(problem):
    reply = ask("solve", problem=problem)
    assert of_kind("verdict", reply) or "fault" not in of_kind("mistake", reply)[0]["words"]


def test_a_pole_is_not_drawn_as_a_constraint():
    x, y = vertices(picture("min x + y st 1/x <= y; x >= 1/10"), "wall active")
    assert x * y == pytest.approx(1, abs=0.02)


def test_an_infeasible_problem_shows_constraints_that_are_far_away():
    scene = picture("min x + y st x + y <= 100; x + y >= 300")
    assert not scene["paths"]["feasible"] and len(polylines(scene["paths"]["wall"])) == 2


@pytest.mark.parametrize("problem", ["min x^2 + y^2 + z^2", "hard margin: (0,0,0)-, (1,1,1)+"])
def test_three_dimensions_have_no_picture(problem):
    reply = ask("solve", problem=problem)
    assert of_kind("verdict", reply) and not of_kind("picture", reply)


def test_a_constraint_that_always_holds_is_not_drawn():
    plain, padded = (picture(f"min x^2 + y^2 st x + y >= 1{more}") for more in ("", "; 0x <= 2"))
    assert padded["paths"] == plain["paths"]
