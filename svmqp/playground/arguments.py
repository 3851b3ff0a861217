"""From the arguments of `Playground` to its board."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmqp.errors import InputError
from svmqp.kernels import Linear
from svmqp.playground.board import Board
from svmqp.playground.controls import WARM_BACKEND, Controls
from svmqp.playground.document import SCENES, Setup
from svmqp.playground.points import BoardPoints, own_points, preset_points
from svmqp.playground.program import PRESETS, own_program, preset_program
from svmqp.qp.problem import QP
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM


def board_for(
    X: Any, y: Any, *, scene: str | None, backend: str | None, time_limit: float, **settings: Any
) -> Board:
    """`settings` are preset, C, kernel and positive. Each is None unless it was given."""
    problem = X.svm if isinstance(X, Model) else X
    given = [name for name, value in {"y": y, **settings}.items() if value is not None]
    if isinstance(problem, SVM | QP) and given:
        raise InputError(
            f"A problem brings its own data and settings. Leave out {' and '.join(given)}."
        )
    natural = "QP" if isinstance(problem, QP) else "SVM"
    shown = natural if scene is None else str(scene).upper()
    if shown not in SCENES:
        raise InputError(f"scene={scene!r} is unknown. Choose 'SVM' or 'QP'.")
    if shown != natural and (problem is not None or set(given) - {"preset"}):
        raise InputError(f"These arguments belong to the scene {natural!r}. Leave out scene.")

    preset, C, kernel = settings["preset"], settings["C"], settings["kernel"]
    if shown == "QP":
        own_qp = own_program(problem) if isinstance(problem, QP) else None
        program = own_qp or preset_program(next(iter(PRESETS)) if preset is None else preset)
        program = program if backend is None else program.changed("backend", backend)
        setup = replace(Setup.first(), program=program, scene="QP")
        renumbered = isinstance(problem, QP) and len(problem.h) > len(program.h)
        left_out = "Constraints with h = ∞ are left out, and the rest are numbered again."
        notice = left_out if renumbered else ""
        return Board(setup, own=own_qp, time_limit=time_limit, notice=notice)
    own: BoardPoints | None
    if isinstance(problem, SVM):
        own, C, kernel = _points_of(problem), problem.C[0], problem.kernel
    else:
        own = None if X is None and y is None else own_points(X, y, settings["positive"])
    if own and preset is not None:
        raise InputError("X and y take the place of a preset. Give one or the other.")
    if not own and settings["positive"] is not None:
        raise InputError("positive names one of your own labels. Give X and y with it.")
    points = own or preset_points("separable" if preset is None else preset)
    kernel = Linear() if kernel is None else kernel
    backend = WARM_BACKEND if backend is None else backend
    controls = Controls.first(points.X, 1.0 if C is None else C, kernel, backend)
    return Board(Setup(points, controls), own=own, time_limit=time_limit)


def _points_of(svm: SVM) -> BoardPoints:
    Controls.first(np.empty((0, 2)), kernel=svm.kernel)  # a Gram matrix is not two features
    if np.any(svm.C[0] != svm.C):
        raise InputError(
            "This SVM has class weights, or a C for each point, and the playground has one C for "
            "all. Draw it with svmqp.plot.classifier, or give Playground(X, y, C=...)."
        )
    points = own_points(svm.X, svm.y)
    return replace(points, classes=svm.classes, axes=tuple(map(str, svm._columns or points.axes)))
