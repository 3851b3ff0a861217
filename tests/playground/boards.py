"""Boards to test, and ways to read a scene back in the user's units."""

import json

import numpy as np

from svmqp.kernels import Linear
from svmqp.playground.arguments import board_for
from svmqp.playground.board import Board, Setup
from svmqp.playground.controls import Controls
from svmqp.playground.points import own_points

HARD = np.inf

# Its hard margin has w = (1, 1), b = −1, α = (1, ½, ½) and the objective 1.
TRIANGLE = ([[0, 0], [2, 0], [0, 2]], [-1, 1, 1])


def board_of(X, y, C=1.0, kernel=None, backend="clarabel"):
    points = own_points(X, y)
    controls = Controls.first(points.X, C, kernel or Linear(), backend)
    return Board(Setup(points, controls), own=points, time_limit=60)


def started(X=None, y=None, **arguments):
    """The board that `Playground` makes of these arguments."""
    defaults = dict.fromkeys(["scene", "backend", "preset", "C", "kernel", "positive"])
    return board_for(X, y, time_limit=60, **defaults | arguments)


def send(board, kind, **fields):
    """Handle one event, and return the scene as the browser would get it."""
    board.handle([{"type": kind, **fields}])
    return json.loads(json.dumps(board.scene, allow_nan=False))


def place(board, x):
    return board.setup.points.window.to_drawing(np.array(x, dtype=float)).tolist()


def move(board, i, x, **fields):
    return send(board, "move", key=board.setup.points.keys[i], at=place(board, x), **fields)


def polylines(path):
    return [np.array(piece.split(), dtype=float).reshape(-1, 2) for piece in path.split("M")[1:]]


def vertices(board, name):
    """The corners of one of the scene's paths, in the user's units."""
    at = np.vstack(polylines(board.scene["paths"][name]))
    return board.setup.points.window.from_drawing(at)


def shows_no_classifier(scene):
    ringed = any(point["role"] for point in scene["points"])
    return not ("boundary" in scene["paths"] or ringed or scene["figures"] or scene["staircase"])
