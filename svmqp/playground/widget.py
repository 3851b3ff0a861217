"""The widget: it passes the browser's events to a board, and the board's scene back."""

import uuid
from typing import Any

import numpy as np

from svmqp.arrays import ArrayLike
from svmqp.files import PathLike
from svmqp.kernels import Kernel
from svmqp.playground import assets, document
from svmqp.playground.arguments import board_for
from svmqp.playground.board import Board
from svmqp.qp.problem import QP
from svmqp.solving.solve import Solution
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM

try:
    import anywidget
    import traitlets
except ImportError as error:
    raise ImportError(
        "The playground needs anywidget. Run: pip install anywidget (or install svmqp with its "
        "extra 'course'). Then restart Jupyter."
    ) from error


class Playground(anywidget.AnyWidget):
    """Points to add, drag and remove, with their SVM solved and checked after every change.

    Start from your own `X` (two columns, in any units) and `y`, from an `SVM` or a two-variable
    `QP` in place of both, or from a `preset`: "separable" (the default), "outlier", "xor", "moons",
    "degenerate" or "empty". `C` (1 by default), `kernel` and `backend` ("smo" by default) set the
    controls, and C = inf is the hard margin. `positive` names the +1 class, and `time_limit` bounds
    each solve, in seconds. `scene="QP"` opens the second scene. Its presets are "pentagon",
    "corner", "degenerate", "infeasible" and "unconstrained", and its solver is "active-set".

    A saved file holds both problems and every control, and is solved again when it opens. During a
    drag SMO starts from its last answer, so an α that is not unique can depend on the drag.

    >>> playground = Playground([[0, 0], [2, 0], [0, 2]], [-1, 1, 1], C=float("inf"))
    >>> playground.model.alpha.round(9)
    array([1. , 0.5, 0.5])
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     playground.save(f"{folder}/scene.json")
    ...     len(Playground.load(f"{folder}/scene.json").X)
    3
    """

    # As text, because anywidget would start a thread to watch a path.
    _esm = assets.script()
    _css = assets.style()
    _scene = traitlets.Dict().tag(sync=True)
    _id = traitlets.Unicode().tag(sync=True)  # by which browser/jupyter.js finds this widget

    def __init__(
        self,
        X: ArrayLike | SVM | Model | QP | None = None,
        y: ArrayLike | None = None,
        *,
        preset: str | None = None,
        C: float | None = None,
        kernel: Kernel | None = None,
        backend: str | None = None,
        positive: object = None,
        time_limit: float = 5.0,
        scene: str | None = None,
    ) -> None:
        settings = {"preset": preset, "C": C, "kernel": kernel, "positive": positive}
        self._show(board_for(X, y, scene=scene, backend=backend, time_limit=time_limit, **settings))

    @classmethod
    def load(cls, path: PathLike, *, time_limit: float = 5.0) -> "Playground":
        """The playground that `save` or the Save button wrote to `path`, solved and checked again.

        `time_limit` bounds each solve, in seconds.
        """
        playground = cls.__new__(cls)
        playground._show(Board.from_document(document.load(path), time_limit=time_limit))
        return playground

    def save(self, path: PathLike) -> None:
        """Write the points, the QP and every control to the JSON file `path`."""
        document.save(self._board.setup, path)

    @property
    def X(self) -> np.ndarray:
        """The points on screen, one in each row."""
        return self._board.setup.points.X

    @property
    def y(self) -> np.ndarray:
        """Their labels."""
        return self._board.setup.points.labels

    @property
    def svm(self) -> SVM | None:
        """The problem on screen, or None until it has points of both classes."""
        return self._board.result.svm

    @property
    def model(self) -> Model | None:
        """The model on screen, or None. While SMO is stepped, it is the present iterate."""
        return self._board.result.model

    @property
    def qp(self) -> QP | None:
        """The QP on screen, or None in the SVM's scene."""
        return self._board.program_result.qp

    @property
    def solution(self) -> Solution | None:
        """Its checked solution. None if it has none, and while the method is stepped."""
        return self._board.program_result.solution

    @property
    def error(self) -> Exception | None:
        """Why there is no answer, such as a NotSeparableError with its certificate, or None."""
        return self._board.result.error or self._board.program_result.error

    def __repr__(self) -> str:
        # This is what a notebook shows where widgets do not run.
        headline = self._board.scene["verdict"]["headline"]
        problem = "a QP in two variables" if self.qp else self.svm or "no problem yet"
        return f"Playground: {problem}. {headline}."

    def _show(self, board: Board) -> None:
        self._board, name = board, uuid.uuid4().hex
        super().__init__(model_id=name, _id=name, _scene=board.scene)
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        self._scene = self._board.answer(message)
