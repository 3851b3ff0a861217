"""The QP's scene. The pentagon is example 16.4 of Nocedal and Wright, whose walk they print."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path

import svmqp
from svmqp import QP, InputError
from svmqp.playground.board import Board
from svmqp.playground.program import MAX_CONSTRAINTS, PRESETS, program_of
from tests.playground.boards import polylines, send, started

FAR = ([0, 0], [[-1, 0, -20]], [0, 0])  # the centre, the row x₁ ≥ 20, and the start


def at(board, x):
    return board.setup.program.window.to_drawing(np.array(x, dtype=float)).tolist()


def test_the_pentagon_has_its_published_answer():
    board = started(scene="QP")
    scene = board.scene
    assert "x = (1.4, 1.7). Active: constraint 1." in scene["verdict"]["sentence"]
    assert scene["multipliers"][0] == {
        "cells": ("1", "− x₁ + 2 x₂ ≤ 2", "0", "0.8"),
        "role": "active",
        "key": "row 0",
    }
    assert scene["figures"][:2] == [("primal", "0.8"), ("dual", "0.8")]
    assert scene["x"] == pytest.approx(at(board, [1.4, 1.7]), abs=0.1)
    (corners,) = polylines(scene["paths"]["feasible"].rstrip("Z"))
    corners = board.setup.program.window.from_drawing(corners).round(2)
    assert set(map(tuple, corners)) == {(0, 0), (2, 0), (4, 1), (2, 2), (0, 1)}


def test_next_and_back_follow_the_published_walk():
    board = started(scene="QP")
    walk = [((2, 0), [2, 4]), ((2, 0), [4]), ((1, 0), [4]), ((1, 0), []), ((1, 1.5), [0])]
    scenes = []
    for number, (x, held) in enumerate([*walk, ((1.4, 1.7), [0])]):
        scenes.append(scene := send(board, "step", by=int(number > 0)))
        assert scene["x"] == pytest.approx(at(board, x), abs=0.1)
        assert [wall["row"] for wall in scene["walls"] if wall["role"]] == held
        assert (scene["verdict"]["tone"] == "passed") == scene["step"]["last"] == (number == 5)
    assert "λ3 = -2 is negative" in scenes[0]["verdict"]["sentence"]
    assert "Constraint 1 stops x at 0.6 of the way" in scenes[3]["verdict"]["sentence"]
    assert send(board, "step", by=-2) == scenes[3]
    assert send(board, "solve")["step"] is None


def test_moving_the_start_begins_again_from_the_nearest_feasible_point():
    board = started(scene="QP")
    send(board, "step", by=3)
    scene = send(board, "move", key="start", at=at(board, [4, 3]))
    assert scene["step"]["number"] == 0
    assert board.program_result.x == pytest.approx([3.2, 1.4])


def test_the_arrows_at_a_corner_add_up_to_nothing():
    board = started(scene="QP")
    scene = send(board, "move", key="centre", at=at(board, [2, 3]))
    assert board.program_result.lam == pytest.approx([0.5, 0.5, 0, 0, 0])
    arrows = np.array([np.subtract(a["to"], a["from"]) for a in scene["arrows"]])
    assert len(arrows) == 3 and arrows.sum(axis=0) == pytest.approx(0, abs=0.3)
    assert arrows[0, 0] == 0 and arrows[0, 1] > 50  # ∇f points down, away from the centre


def test_a_constraint_is_added_slid_turned_and_removed():
    board = started(scene="QP", preset="unconstrained")
    assert "No constraint is active" in board.scene["verdict"]["sentence"]

    def row():
        return [*board.setup.program.G[0], board.setup.program.h[0]]

    send(board, "add", key="k", at=at(board, [1, 1.5]))
    assert row() == [1, 0, 1]
    assert board.program_result.x == pytest.approx([1, 1.5 + 1 / 3])
    scene = send(board, "move", key="k", at=at(board, [0.5, 1]))
    assert row() == [1, 0, 0.5]
    (turning,) = [point["at"] for point in scene["points"] if point["kind"] == "turn"]
    send(board, "move", key="turn k", at=turning)
    assert row() == [1, 0, 0.5]
    send(board, "move", key="turn k", at=at(board, [-0.5, 1]))
    assert row() == [0, 1, 1]
    assert send(board, "remove", key="turn k")["walls"] == []


def test_an_empty_region_shows_the_rows_that_contradict():
    board = started(scene="QP", preset="infeasible")
    for scene in (board.scene, send(board, "step", by=1)):
        assert "add up to 0 ≤ -1.5" in scene["verdict"]["sentence"]
        assert [wall["role"] for wall in scene["walls"]] == ["conflict"] * 3
        assert scene["x"] is None and "feasible" not in scene["paths"]


def test_multipliers_that_are_not_unique_are_said_to_be():
    board = started(scene="QP", preset="degenerate")
    assert sum("λ is not unique" in note for note in board.scene["notes"]) == 1
    assert send(board, "remove", key="row 2")["notes"] == []


def test_an_optimum_outside_the_picture_is_named_and_can_be_shown():
    board = started(scene="QP", preset="unconstrained")
    board.setup = replace(
        board.setup, program=program_of(np.eye(2), *FAR, board.setup.program.window)
    )
    assert send(board, "solve")["outside"]
    scene = send(board, "show")
    assert not scene["outside"] and board.program_result.x == pytest.approx([20, 0])
    assert Board.from_document(scene["document"]).scene["x"] == scene["x"]


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("x1 + x2 <= 1", [0.75, 0.25]),
        ("x₁ + x₂ ≤ 1", [0.75, 0.25]),
        ("1 >= x + y", [0.75, 0.25]),
        ("2 <= y <= 3", [2, 2]),
        ("x1, x2 <= 1/2", [0.5, 0.5]),
    ],
)
def test_a_constraint_can_be_typed(text, x):
    board = started(QP(P=np.eye(2), c=[-2, -1.5]))
    assert send(board, "type", key="k", text=text)["refusal"] == ""
    assert board.program_result.x == pytest.approx(x)
    assert send(board, "undo")["multipliers"] == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x1 + x2", "not an inequality"),
        ("x1 + x2 = 1", "only inequalities"),
        ("x1^2 <= 1", "not linear"),
        ("|x1| + |x2| <= 1", "not linear"),
        ("x >= 0", "x1 and x2"),
        ("x3 <= 1", "x1 and x2"),
        ("x1 + (x2 <= 1", "bracket"),
        ("0 x1 <= 1", "draws no line"),
    ],
)
def test_a_constraint_that_cannot_be_drawn_says_why(text, reason):
    scene = send(started(scene="QP", preset="unconstrained"), "type", key="k", text=text)
    assert reason in scene["refusal"] and scene["multipliers"] == []


def test_a_proof_of_infeasibility_needs_three_constraints_at_most():
    angles = np.linspace(0, 2 * np.pi, 9, endpoint=False)
    G = np.column_stack([np.cos(angles), np.sin(angles)]).round(2)
    for backend in svmqp.available_backends():
        scene = started(QP(P=np.eye(2), c=[0, 0], G=G, h=-np.ones(9)), backend=backend).scene
        assert 2 <= sum(row["role"] == "conflict" for row in scene["multipliers"]) <= 3


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_ones_own_qp_keeps_its_objective_and_is_in_view(scale):
    qp = QP(P=2 * np.eye(2), c=[0, 0], d=7, G=[[-1, -1], [1, 0]], h=[-2 * scale, 1e4 * scale])
    board = started(qp)
    assert board.program_result.solution.objective == pytest.approx(7 + 2 * scale**2)
    centre = board.scene["points"][-1]["at"]
    assert Path([(0, 0), (1000, 0), (1000, 760), (0, 760)]).contains_point(board.scene["x"])
    assert np.hypot(*np.subtract(board.scene["x"], centre)) > 100


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"X": QP(P=np.eye(3), c=[0, 0, 0])}, "3 variables"),
        ({"X": QP(P=np.eye(2), c=[0, 0], A=[[1, 1]], k=[1])}, "rows in A"),
        ({"X": QP(P=np.zeros((2, 2)), c=[1, 1], lb=0)}, "positive definite"),
        ({"X": QP(P=np.eye(2), c=[0, 0], G=[[0, 0]], h=[1])}, "draws no line"),
        ({"X": QP(P=np.eye(2), c=[0, 0]), "C": 2}, "Leave out C"),
        ({"scene": "QP", "backend": "smo"}, "structure of an SVM"),
        ({"scene": "LP"}, "Choose 'SVM' or 'QP'"),
    ],
)
def test_what_cannot_be_drawn_is_refused(arguments, reason):
    with pytest.raises(InputError, match=reason):
        started(**arguments)


def test_a_change_of_the_rows_numbers_is_named():
    scene = started(QP(P=np.eye(2), c=[0, 0], G=np.eye(2), h=[np.inf, -1])).scene
    assert "numbered again" in scene["refusal"] and len(scene["multipliers"]) == 1


def test_limits_are_refused_and_change_nothing():
    board = started(scene="QP", preset="unconstrained")
    assert "positive definite" in send(board, "set", name="P12", value=9)["refusal"]
    add = [{"type": "add", "key": i, "at": [30 * i, 40]} for i in range(MAX_CONSTRAINTS + 1)]
    board.handle(add)
    assert "at most 12" in board.scene["refusal"] and len(board.scene["walls"]) == 12


def test_each_scene_waits_while_the_other_is_shown():
    board = started(preset="moons")
    first = board.scene["points"]
    send(board, "set", name="scene", value="QP")
    assert board.result.model is None and board.program_result.solution.report.passed
    assert send(board, "set", name="scene", value="SVM")["points"] == first


@pytest.mark.parametrize("preset", PRESETS)
def test_any_run_of_events_agrees_with_clarabel(preset):
    rng, board = np.random.default_rng(len(preset)), started(scene="QP", preset=preset)
    for turn in range(12):
        key = rng.choice([point["key"] for point in board.scene["points"]]).item()
        kind = rng.choice(["add", "move", "move", "remove"]).item()
        place = (rng.integers(1, 5, 2) * [200, 150]).tolist()  # a coarse grid makes ties
        send(board, kind, key=f"new {turn}" if kind == "add" else key, at=place)
        found = board.program_result
        send(board, "step", by=10**6)
        try:
            x = svmqp.solve(board.setup.program.qp, "clarabel").x
        except svmqp.InfeasibleError:
            assert isinstance(found.error, svmqp.InfeasibleError)
            assert board.scene["verdict"]["headline"] == "Infeasible"
        else:
            assert [*found.x, *board.program_result.x] == pytest.approx([*x, *x], abs=1e-6)
            assert board.scene["verdict"]["tone"] == "passed"
        send(board, "solve")
