"""What is drawn, against scikit-learn's classifier and against answers worked by hand."""

import re

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.svm import SVC

from svmqp import data
from svmqp.kernels import RBF, Linear, Polynomial
from tests.playground.boards import (
    HARD,
    TRIANGLE,
    board_of,
    move,
    place,
    polylines,
    send,
    shows_no_classifier,
    vertices,
)

KERNELS = [
    (Linear(), {"kernel": "linear"}),
    (Polynomial(gamma=0.3), {"kernel": "poly", "gamma": 0.3, "coef0": 1}),
    (RBF(gamma=0.7), {"kernel": "rbf", "gamma": 0.7}),
]


def in_region(scene, name):
    """For each point, whether the even-odd rule fills it."""
    at = [point["at"] for point in scene["points"]]
    return sum(Path(line).contains_points(at) for line in polylines(scene["paths"][name])) % 2 == 1


@pytest.mark.parametrize(("kernel", "options"), KERNELS)
def test_lines_regions_and_rings_are_the_classifier(kernel, options):
    X, y = data.moons()
    board, peer = board_of(X, y, 2.0, kernel), SVC(C=2, tol=1e-10, **options).fit(X, y)
    for name, level in [("margin negative", -1), ("boundary", 0), ("margin positive", 1)]:
        assert peer.decision_function(vertices(board, name)) == pytest.approx(level, abs=0.02)
    assert np.array_equal(in_region(board.scene, "region positive"), peer.predict(X) > 0)
    assert np.array_equal(in_region(board.scene, "region negative"), peer.predict(X) < 0)
    roles = np.array([point["role"] for point in board.scene["points"]])
    assert set(np.flatnonzero(roles != "")) == set(peer.support_)
    assert set(np.flatnonzero(roles == "bound")) == set(peer.support_[abs(peer.dual_coef_[0]) == 2])


@pytest.mark.parametrize("seed", range(6))
def test_the_regions_have_the_sign_of_f_all_over_the_frame(seed):
    rng = np.random.default_rng(seed)
    kernel = [Linear(), Polynomial(degree=5), RBF(gamma=2)][seed % 3]
    board = board_of(rng.normal(size=(14, 2)), [-1, 1] * 7, 50, kernel, "smo")
    at = rng.uniform(size=(500, 2)) * board.scene["size"]
    f = board.result.model.decision_function(board.setup.points.window.from_drawing(at))
    probes = board.scene | {"points": [{"at": place} for place in at]}
    assert np.mean(in_region(probes, "region positive") == (f > 0)) > 0.99
    assert np.mean(in_region(probes, "region negative") == (f < 0)) > 0.99


def test_years_keep_their_digits_and_the_printed_line_is_the_drawn_one():
    X, y = np.array([[2011, 1], [2012, 3], [2013, 1.5], [2014, 3.3]]), [-1, -1, 1, 1]
    board = board_of(X, y, HARD)
    assert [row[0] for row in board.scene["matrix"]["cells"]] == ["2011", "2012", "-2013", "-2014"]
    printed = re.match(r"w = \((.+), (.+)\), b = (.+?),", board.scene["verdict"]["sentence"])
    *w, b = map(float, printed.groups())
    assert vertices(board, "boundary") @ w + b == pytest.approx(0, abs=0.02)


def test_islands_smaller_than_the_grid_are_drawn():
    X, y = data.overlapping(m=41)
    scene = board_of(X, y, HARD, RBF(gamma=1e4)).scene
    assert np.array_equal(in_region(scene, "region positive"), y > 0)


def test_a_vertical_boundary_and_idle_points_on_the_margin():
    board = board_of(*data.degenerate(), HARD)
    assert vertices(board, "boundary")[:, 0] == pytest.approx(0, abs=1e-3)
    assert [board.scene["points"][i]["role"] for i in (2, 4, 5)] == ["", "free", ""]
    assert any("not unique" in note for note in board.scene["notes"])
    assert "1, 2" in [label for _, label in board.scene["numbers"]]


@pytest.mark.parametrize(
    ("X", "y", "paths"),
    [
        ([[0, 0], [1, 0], [2, 0]], [1, -1, 1], ["region positive"]),
        ([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1], []),
    ],
)
def test_no_boundary_is_drawn_where_w_is_zero(X, y, paths):
    scene = board_of(X, y).scene
    assert list(scene["paths"]) == paths
    assert any("w = 0" in note for note in scene["notes"])


def test_a_drag_into_the_other_class_shows_the_hulls():
    board = board_of([[0, 0], [4, 0], [0, 4], [1, 1], [4, 4], [5, 5]], [0, 0, 0, 0, 1, 1], HARD)
    scene = move(board, 4, [1.5, 1.5])
    assert shows_no_classifier(scene) and "convex hulls" in scene["verdict"]["sentence"]
    corners = {name: vertices(board, f"hull {name}").round(2) for name in ("negative", "positive")}
    assert set(map(tuple, corners["negative"])) == {(0, 0), (4, 0), (0, 4)}
    assert set(map(tuple, corners["positive"])) == {(1.5, 1.5), (5, 5)}
    u, v = board.setup.points.window.from_drawing(np.array(scene["shared"]))
    assert u == pytest.approx(v, abs=0.01) and 1.49 < u < 2.01
    scene = send(board, "undo")
    assert scene["shared"] is None and "hull negative" not in scene["paths"]


def test_hulls_in_a_feature_space_are_not_drawn_in_the_plane():
    scene = board_of([[0, 0], [1, 1], [1, 1]], [1, 1, -1], HARD, RBF()).scene
    assert (scene["paths"], scene["shared"], scene["marked"]) == ({}, None, [1, 2])
    assert "feature space" in scene["verdict"]["sentence"]


@pytest.mark.parametrize("C", [0.05, 1.0, 1e4, HARD])
def test_every_point_lies_on_the_staircase(C):
    staircase = board_of(*data.outlier(), C).scene["staircase"]
    (corners,) = polylines(staircase["path"])
    starts, ends = np.minimum(corners[:-1], corners[1:]), np.maximum(corners[:-1], corners[1:])
    for at in staircase["places"]:
        assert np.all((starts - 0.11 <= at) & (at <= ends + 0.11), axis=1).any()
    assert staircase["offenders"] == []
    assert (corners[-2, 0], "1") in staircase["ticks"][0]


def test_a_small_problem_shows_its_G():
    scene = board_of(*TRIANGLE, HARD).scene
    assert scene["matrix"]["columns"] == ["w1", "w2", "b", "h"]
    G_and_h = [[0, 0, 1, -1], [-2, 0, -1, -1], [0, -2, -1, -1]]
    assert np.array(scene["matrix"]["cells"], dtype=float).tolist() == G_and_h
    assert scene["rows"][2].endswith("primal's G: − 2 w2 − b ≤ -1")
    dual = board_of(*TRIANGLE, 3.0, RBF()).scene["matrix"]
    assert [dual["cells"][i] for i in (1, 4)] == [["0", "-1", "0", "0"], ["0", "1", "0", "3"]]
    assert board_of(*data.moons()).scene["matrix"] is None


@pytest.mark.parametrize(
    ("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e6), ([1e3, 1e-2], [5e4, 0]), (1e-100, 0)]
)
def test_any_units_fill_the_picture(scale, shift):
    X, y = data.separable()
    X = X * scale + shift
    board = board_of(X, y, HARD)
    scene = board.scene
    at = np.array([point["at"] for point in scene["points"]])
    assert np.all((at > 0) & (at < scene["size"])) and np.all(np.ptp(at, axis=0) > 400)
    assert np.array_equal(in_region(scene, "region positive"), y > 0)
    assert scene["stretched"] == (np.ndim(scale) == 1)
    for axis, ticks in enumerate(scene["ticks"]):
        assert len(ticks) >= 2
        for position, label in ticks:
            assert place(board, [float(label)] * 2)[axis] == pytest.approx(position, abs=0.1)
    key = board.setup.points.keys[0]
    assert send(board, "move", key=key, at=[700, 100])["points"][0]["at"] == pytest.approx(
        [700, 100], abs=1
    )
    assert len(send(board, "set", name="kernel", value="RBF")["paths"]["boundary"]) > 100


def test_points_that_coincide_still_get_a_window():
    assert board_of([[3, 3], [3, 3]], [0, 1]).scene["points"][0]["at"] == [500, 380]
