"""A playground update, from the event to the scene as JSON, while one of 100 points is dragged.

SMO starts from its last answer. Its peer is the same update on Clarabel, which cannot.
"""

import itertools
import json
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks import table
from svmqp import data
from svmqp.kernels import RBF, Linear, Polynomial
from svmqp.playground.arguments import board_for

CASES = {
    "linear": (data.overlapping, 1.0, Linear()),
    "polynomial": (data.moons, 1.0, Polynomial()),
    "RBF": (data.moons, 1.0, RBF()),
    "RBF, hard margin": (data.moons, np.inf, RBF()),
}


def dragging(case: str, backend: str) -> Callable[[], str]:
    """Each call moves point 0 a hundredth of the way round a circle, and returns the reply."""
    generate, C, kernel = CASES[case]
    settings = {"C": C, "kernel": kernel, "preset": None, "positive": None}
    board = board_for(*generate(m=100), scene=None, backend=backend, time_limit=5, **settings)
    points, angles = board.setup.points, np.linspace(0, 2 * np.pi, 100, endpoint=False)
    circle = points.window.to_drawing(1.5 * np.column_stack([np.cos(angles), np.sin(angles)]))
    places = itertools.cycle(circle.tolist())

    def update() -> str:
        move = {"type": "move", "key": points.keys[0], "at": next(places)}
        scene = board.answer({"ticket": 0, "events": [move]})
        assert scene["verdict"]["tone"] == "passed", scene["verdict"]
        return json.dumps(scene)

    return update


def _lines() -> Iterator[str]:
    for case in CASES:
        calls = {"smo, from its last answer": dragging(case, "smo")}
        calls["clarabel"] = dragging(case, "clarabel")
        yield from table.side_by_side(f"playground update, {case}", calls)


LINES = {"playground": _lines}
