"""The widget: it passes the browser's events to a board, and the board's scene back."""

from pathlib import Path
from typing import Any

import numpy as np

from svmqp.errors import InputError
from svmqp.kernels import Kernel, Linear
from svmqp.playground.board import Board, Setup
from svmqp.playground.controls import Controls
from svmqp.playground.points import own_points, preset_points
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

_HERE = Path(__file__).parent


class Playground(anywidget.AnyWidget):
    """Points to add, drag and remove, with their SVM solved and checked after every change.

    Start from your own `X` (two columns, in any units) and `y`, or from a `preset`: "separable"
    (the default), "outlier", "xor", "moons", "degenerate" or "empty". `C`, `kernel` and `backend`
    set the controls, and C = inf is the hard margin. `positive` names the +1 class, and
    `time_limit` bounds each solve, in seconds.

    >>> playground = Playground([[0, 0], [2, 0], [0, 2]], [-1, 1, 1], C=float("inf"))
    >>> playground.model.alpha.round(9)
    array([1. , 0.5, 0.5])
    """

    # As text, because anywidget would start a thread to watch a path.
    _esm = (_HERE / "playground.js").read_text(encoding="utf-8")
    _css = (_HERE / "playground.css").read_text(encoding="utf-8")
    _scene = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        preset: str | None = None,
        C: float = 1.0,
        kernel: Kernel | None = None,
        backend: str | None = None,
        positive: Any = None,
        time_limit: float = 5.0,
    ) -> None:
        own = None if X is None and y is None else own_points(X, y, positive)
        if own and preset is not None:
            raise InputError("X and y take the place of a preset. Give one or the other.")
        if not own and positive is not None:
            raise InputError("positive names one of your own labels. Give X and y with it.")
        points = own or preset_points("separable" if preset is None else preset)
        controls = Controls.first(points.X, C, Linear() if kernel is None else kernel, backend)
        self._board = Board(Setup(points, controls), own=own, time_limit=time_limit)
        super().__init__(_scene=self._board.scene)
        self.on_msg(self._receive)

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
        return self._board.outcome.svm

    @property
    def model(self) -> Model | None:
        """The model on screen, or None. While SMO is stepped, it is the present iterate."""
        return self._board.outcome.model

    @property
    def error(self) -> Exception | None:
        """Why there is no model, such as a NotSeparableError with its certificate, or None."""
        return self._board.outcome.error

    def __repr__(self) -> str:
        # This is what a notebook shows where widgets do not run.
        headline = self._board.scene["verdict"]["headline"]
        return f"Playground: {self.svm or 'no problem yet'}. {headline}."

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        self._board.handle(message["events"])
        # The browser holds back further events until its ticket returns.
        self._scene = self._board.scene | {"ticket": message["ticket"]}
