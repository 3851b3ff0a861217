import re

import numpy as np
import pytest

import svmqp
from svmqp import data
from svmqp.kernels import RBF, Linear, Polynomial, Sigmoid
from svmqp.playground import result as result_module
from svmqp.playground.board import Board, Setup
from svmqp.playground.controls import Controls
from svmqp.playground.points import MAX_POINTS, PRESETS, own_points
from tests.playground.boards import (
    HARD,
    TRIANGLE,
    board_of,
    move,
    place,
    send,
    shows_no_classifier,
)


def test_the_scene_gives_the_exact_answer():
    scene = board_of(*TRIANGLE, HARD).scene
    assert scene["verdict"]["tone"] == "passed"
    assert "w = (1, 1), b = -1, margin 0.707" in scene["verdict"]["sentence"]
    assert scene["figures"][:2] == [("primal", "1"), ("dual", "1")]
    assert scene["captions"][1] == "Point 2 at (2, 0): α = 0.5, yf = 1"
    assert [check["passed"] for check in scene["checks"]] == [True] * 6


def test_adding_moving_and_removing_change_the_problem():
    board = board_of(*TRIANGLE, HARD)
    send(board, "add", key="new", at=place(board, [0.5, 0.5]), sign=1)
    assert board.result.model.w == pytest.approx([2, 2])
    move(board, 3, [0.25, 0.25])
    assert board.result.model.w == pytest.approx([4, 4])
    send(board, "remove", key=board.setup.points.keys[0])
    assert board.setup.points.X.tolist() == [[2, 0], [0, 2], [0.25, 0.25]]


def test_a_point_keeps_its_key_when_its_number_changes():
    board = board_of(*TRIANGLE)
    _, gone, kept = board.setup.points.keys
    at = place(board, [1, 1])
    events = [{"type": "move", "key": key, "at": at} for key in (kept, gone)]
    board.handle([{"type": "remove", "key": gone}, *events])
    assert board.setup.points.X.tolist() == [[0, 0], [1, 1]]
    assert board.scene["refusal"] == ""


def test_a_drag_is_undone_and_redone_whole():
    board = board_of(*TRIANGLE)
    for x in (1.8, 1.6, 1.4):
        move(board, 1, [x, 0], gesture="drag")
    send(board, "set", name="C", value=5, gesture="slide")
    send(board, "undo")
    assert (board.result.svm.C[0], board.result.svm.X[1, 0]) == (1, 1.4)
    assert send(board, "undo")["can"] == {"undo": False, "redo": True, "step": True}
    send(board, "undo")
    assert board.result.svm.X.tolist() == TRIANGLE[0]
    send(board, "redo")
    assert board.result.svm.X[1, 0] == 1.4
    assert not move(board, 0, [0.1, 0])["can"]["redo"]


def test_a_backlog_of_events_costs_one_solve(monkeypatch):
    board, solved = board_of(*TRIANGLE), []

    def fit(svm, backend, time_limit):
        solved.append(svm.X[1, 0])
        return svmqp.fit(svm, backend)

    monkeypatch.setattr(result_module, "fit", fit)
    key = board.setup.points.keys[1]
    board.handle([{"type": "move", "key": key, "at": place(board, [x, 0])} for x in (2, 1.5, 1)])
    assert solved == [1]


@pytest.mark.parametrize("C", [1.0, HARD])
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(degree=2), RBF()])
def test_a_start_from_the_last_answer_ends_where_clarabel_does(kernel, C):
    board, warm = board_of(*data.separable(m=16), C, kernel, "smo"), 0
    for angle in np.linspace(0, 6, 7):
        scene = move(board, 0, [1.5 * np.cos(angle), 1.5 * np.sin(angle)])
        try:
            peer = svmqp.fit(board.result.svm, "clarabel")
        except svmqp.NotSeparableError:
            assert shows_no_classifier(scene) and scene["marked"]
            continue
        assert board.result.model.yf == pytest.approx(peer.yf, rel=1e-6, abs=1e-6)
        assert board.result.model.report.passed and board.result.model.backend == "smo"
        warm += "Solved by smo, from its last answer" in scene["verdict"]["sentence"]
    assert warm
    send(board, "set", name="backend", value="clarabel")
    assert move(board, 0, [-2, -2])["verdict"]["sentence"].endswith(("by clarabel.", "kernel."))


def test_an_infinite_C_is_the_hard_margin():
    scene = send(board_of(*TRIANGLE), "set", name="C", value="inf")
    assert (scene["menus"]["margin"]["value"], scene["refusal"]) == ("hard", "")


def test_the_controls_set_the_problem_and_remember():
    board = board_of([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1])
    for name, value in [("C", "7"), ("kernel", "polynomial"), ("degree", 2), ("margin", "hard")]:
        scene = send(board, "set", name=name, value=value)
    assert board.result.model.alpha == pytest.approx([1 / 8] * 4)
    assert list(scene["sliders"]) == ["degree", "gamma", "coef0"]
    for name, value in [("kernel", "RBF"), ("margin", "soft"), ("kernel", "polynomial")]:
        send(board, "set", name=name, value=value)
    assert (board.result.svm.kernel, board.result.svm.C[0]) == (Polynomial(degree=2), 7)


@pytest.mark.parametrize("backend", [*svmqp.available_backends(), "smo", "ipm"])
def test_every_back_end_solves_and_proves_inseparability(backend):
    board = board_of(*TRIANGLE, HARD)
    send(board, "set", name="backend", value=backend)
    assert board.result.model.backend == backend
    assert board.result.model.alpha == pytest.approx([1, 0.5, 0.5])
    assert move(board, 0, [1, 1])["shared"] == pytest.approx(place(board, [1, 1]), abs=0.1)


def test_a_back_end_that_cannot_serve_is_not_replaced():
    board = board_of(*TRIANGLE, backend="ipm")
    scene = send(board, "set", name="kernel", value="RBF")
    assert scene["menus"]["backend"]["value"] == "ipm"
    assert "explicit features" in scene["verdict"]["sentence"]
    assert shows_no_classifier(scene)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_in_view_and_keeps_the_controls(name):
    board = board_of(*data.moons(), 3.0, RBF(gamma=0.4))
    scene = send(board, "preset", name=name)
    X, _ = PRESETS[name]()
    assert np.array_equal(board.setup.points.X, X)
    assert all(0 < u < 1000 and 0 < v < 760 for u, v in (p["at"] for p in scene["points"]))
    assert (scene["sliders"]["C"]["value"], scene["sliders"]["gamma"]["value"]) == (3, 0.4)
    send(board, "preset", name="your data")
    assert np.array_equal(board.result.svm.X, data.moons()[0])


def test_one_class_and_no_points_get_a_sentence():
    board = board_of(*TRIANGLE)
    scene = send(board, "remove", key=board.setup.points.keys[0])
    assert "only one class" in scene["verdict"]["sentence"]
    assert shows_no_classifier(scene) and board.result.svm is None
    assert "no points" in send(board, "preset", name="empty")["verdict"]["sentence"]
    assert "no points" in send(board, "step", by=1)["verdict"]["sentence"]


def test_a_sigmoid_is_solved_only_where_it_is_convex():
    board = board_of([[0, 0], [1, 0], [2, 0]], [-1, 1, 1], kernel=Sigmoid(gamma=0.1, coef0=-1))
    assert board.scene["verdict"]["tone"] == "passed"
    scene = send(board, "preset", name="moons")
    assert scene["verdict"]["headline"] == "Not convex"
    assert shows_no_classifier(scene) and board.result.error.eigenvalue < 0


def wrong(qp):
    return np.ones(len(qp.c)), np.ones(len(qp.h)), None


@pytest.mark.parametrize("solver", [wrong, lambda qp: None, lambda qp: 1 / 0])
def test_a_failing_solver_leaves_no_picture(solver, monkeypatch):
    monkeypatch.setattr("svmqp.backends.registry._registered", {})
    svmqp.register_backend("mine", solver)
    board = board_of(*TRIANGLE)
    scene = send(board, "set", name="backend", value="mine")
    assert scene["verdict"]["headline"] == "No certified answer"
    assert shows_no_classifier(scene) and board.result.model is None
    assert any(not check["passed"] for check in scene["checks"]) == (solver is wrong)
    assert send(board, "undo")["verdict"]["tone"] == "passed"


def test_an_unforeseen_error_gets_a_sentence_and_is_kept(monkeypatch):
    board = board_of(*TRIANGLE)
    monkeypatch.setattr(result_module, "fit", lambda *_, time_limit: 1 / 0)
    scene = move(board, 0, [0.1, 0.1])
    assert "division by zero" in scene["verdict"]["sentence"]
    assert shows_no_classifier(scene) and isinstance(board.result.error, ZeroDivisionError)


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        ({"type": "set", "name": "C", "value": "0"}, "C must be positive"),
        ({"type": "set", "name": "C", "value": "ten"}, "Type a number"),
        ({"type": "set", "name": "gamma", "value": "nan"}, "γ must be positive"),
        ({"type": "set", "name": "degree", "value": 2.5}, "whole number from 1 up to 9"),
        ({"type": "set", "name": "C", "value": "1e300"}, "1e-100 to 1e100"),
        ({"type": "set", "name": "degree", "value": 100}, "up to 9"),
        ({"type": "set", "name": "backend", "value": "none"}, "Unknown solver"),
        ({"type": "preset", "name": "spiral"}, "no preset"),
        ({"type": "add", "key": "k", "at": [None, 1], "sign": 1}, "NaN"),
        ({"type": "jump"}, "makes no sense"),
    ],
)
def test_a_bad_event_is_refused_and_changes_nothing(event, reason):
    board = board_of(*TRIANGLE, kernel=Polynomial())
    before = board.setup
    board.handle([event])
    assert reason in board.scene["refusal"]
    assert board.setup is before and board.scene["verdict"]["tone"] == "passed"


def test_a_full_board_takes_no_more():
    board = board_of(*data.separable(m=MAX_POINTS))
    assert "at most 500" in send(board, "add", key="k", at=[5, 5], sign=1)["refusal"]
    assert len(board.setup.points.y) == MAX_POINTS


def test_smo_moves_one_pair_at_a_time_and_back():
    board = board_of(*TRIANGLE, HARD)
    scene = send(board, "step", by=0)
    assert not board.result.model.alpha.any()
    assert scene["figures"][0] == ["primal, infeasible", "0"]
    scene = send(board, "step", by=1)
    # η = (t_p − t_q)/‖x_p − x_q‖² = 2/4.
    assert board.result.model.alpha.tolist() == [0.5, 0.5, 0]
    assert scene["marked"] == [1, 0] and "η = 0.5" in scene["verdict"]["sentence"]
    assert scene["verdict"]["headline"] == "SMO step 1: not yet optimal"
    assert [point["role"] for point in scene["points"]] == ["free", "free", ""]
    assert 2 in scene["staircase"]["offenders"]
    send(board, "step", by=1)
    assert send(board, "step", by=-1) == scene
    assert send(board, "step", by=-5)["step"]["number"] == 0


def test_smo_ends_at_the_optimum_and_an_edit_leaves_it():
    board = board_of(*TRIANGLE, HARD, backend="osqp")
    scene = send(board, "step", by=1000)
    assert scene["step"]["last"] and scene["verdict"]["tone"] == "passed"
    assert board.result.model.alpha == pytest.approx([1, 0.5, 0.5], abs=1e-5)
    assert send(board, "step", by=1) == scene
    assert move(board, 0, [0.1, 0])["step"] is None
    assert board.result.model.backend == "osqp"
    send(board, "step", by=1)
    assert send(board, "solve")["step"] is None


def test_smo_says_when_the_box_clips_a_step():
    scene = send(board_of(*TRIANGLE, 0.1), "step", by=1)
    assert "η = 0.5, cut to 0.1 by a bound on α" in scene["verdict"]["sentence"]
    assert [point["role"] for point in scene["points"]] == ["bound", "bound", ""]


def test_smo_says_why_it_stops_before_the_optimum(monkeypatch):
    for module in ("result", "readout"):
        monkeypatch.setattr(f"svmqp.playground.{module}.MAX_STEPS", 3)
    verdict = send(board_of(*data.moons(), 100), "step", by=50)["verdict"]
    assert verdict["headline"] == "SMO step 3: stopped early"
    assert "shows 3 steps at most" in verdict["sentence"]


@pytest.mark.parametrize("name", ["separable", "outlier", "XOR", "moons", "degenerate"])
def test_a_gap_of_rounding_alone_reads_0(name):
    assert board_of(*PRESETS[name](), backend="smo").scene["figures"][2] == ("gap", "0")


@pytest.mark.parametrize("backend", ["smo", "ipm", "active-set", "clarabel"])
def test_no_message_speaks_of_python(backend):
    points = own_points(*data.overlapping(m=200))
    board = Board(Setup(points, Controls.first(points.X, 1e9, RBF(), backend)), time_limit=1e-4)
    assert board.result.error and not board.scene["can"]["step"]
    assert not re.search(r"\w=|_|svmqp\.", board.scene["verdict"]["sentence"])


def test_the_introduction_follows_the_controls():
    board = board_of(*TRIANGLE)
    assert "ξ" in board.scene["introduction"]["problem"][0]
    hard = send(board, "set", name="margin", value="hard")["introduction"]
    assert hard["problem"] == ["minimise ½‖w‖²", "subject to yᵢf(xᵢ) ≥ 1"]


def test_smo_explains_a_problem_without_an_optimum():
    scene = send(board_of(*data.xor(), HARD), "step", by=0)
    assert scene["shared"] and scene["step"] is None


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_events_shows_the_present_problem(seed):
    rng, board = np.random.default_rng(seed), board_of(*data.degenerate())
    settings = [("margin", "hard"), ("margin", "soft"), ("C", 1e-3), ("C", 1e3), ("gamma", 30)]
    settings += [("kernel", name) for name in ("linear", "polynomial", "RBF", "sigmoid")]
    for turn in range(40):
        key = rng.choice([*board.setup.points.keys, "gone"]).item()
        at = (rng.integers(1, 5, 2) * [200, 150]).tolist()  # a coarse grid makes ties
        name, value = settings[rng.integers(len(settings))]
        kind = rng.choice(["add", "move", "remove", "set", "set", "step", "undo"]).item()
        key, sign = f"new {turn}" if kind == "add" else key, rng.choice([-1, 1]).item()
        scene = send(board, kind, key=key, at=at, sign=sign, name=name, value=value, by=2)
        if board.result.model is None:
            assert isinstance(board.result.error, svmqp.SvmqpError) and shows_no_classifier(scene)
        else:
            assert np.array_equal(board.result.model.svm.X, board.setup.points.X)
            assert board.result.model.svm.kernel == board.setup.controls.kernel
