"""The points on the board: a preset, or the user's own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, frozen
from svmqp.data import synthetic
from svmqp.errors import InputError
from svmqp.playground.window import SIZE, Window
from svmqp.problems.labels import encode_labels

MAX_POINTS = 500

# Every kernel squares the coordinates, and float64 ends near 1e308.
MAX_COORDINATE = 1e150

PRESETS: dict[str, Callable[[], tuple[np.ndarray, np.ndarray]]] = {
    "separable": synthetic.separable,
    "outlier": synthetic.outlier,
    "XOR": synthetic.xor,
    "moons": synthetic.moons,
    "degenerate": synthetic.degenerate,
    "empty": lambda: (np.empty((0, 2)), np.empty(0)),
}

_SIGNS = frozen(np.array([-1, 1]))
AXES = ("x₁", "x₂")
_LECTURE_WINDOW = Window(np.zeros(2), 6.6 * SIZE / SIZE[1])


@dataclass(frozen=True, kw_only=True, eq=False)
class BoardPoints:
    """X and y = ±1, with the labels of −1 and +1 in `classes`.

    The browser names a point by its key, because its number changes when another is removed.
    """

    X: np.ndarray
    y: np.ndarray
    keys: tuple[str, ...]
    classes: np.ndarray
    axes: tuple[str, ...]
    window: Window

    @property
    def labels(self) -> np.ndarray:
        """y in the user's own labels."""
        return frozen(self.classes[(self.y > 0).astype(int)])

    def added(self, key: str, x: np.ndarray, sign: float) -> "BoardPoints":
        """With one more point, at the end."""
        _require_room(len(self.y) + 1)
        X, y = np.vstack([self.X, x]), np.append(self.y, sign)
        return replace(self, X=frozen(X), y=frozen(y), keys=(*self.keys, key))

    def moved(self, key: str, x: np.ndarray) -> "BoardPoints":
        """With one point elsewhere."""
        X = self.X.copy()
        X[self.keys.index(key)] = x
        return replace(self, X=frozen(X))

    def removed(self, key: str) -> "BoardPoints":
        """Without one point."""
        kept = np.array(self.keys) != key
        keys = tuple(other for other in self.keys if other != key)
        return replace(self, X=frozen(self.X[kept]), y=frozen(self.y[kept]), keys=keys)


def preset_points(name: str) -> BoardPoints:
    """The preset of this name, in any letter case."""
    for known, generate in PRESETS.items():
        if known.lower() == str(name).lower():
            X, y = map(frozen, generate())
            keys = tuple(f"{known} {i}" for i in range(len(y)))
            return BoardPoints(
                X=X, y=y, keys=keys, classes=_SIGNS, axes=AXES, window=_LECTURE_WINDOW
            )
    raise InputError(f"There is no preset {name!r}. Choose from {', '.join(PRESETS)}.")


def own_points(X: Any, y: Any, positive: Any = None) -> BoardPoints:
    """The user's points, in their units. A data frame's columns name the axes."""
    if X is None or y is None:
        raise InputError("Give both X and y, or neither of them to start from a preset.")
    _require_room(X.shape[0] if getattr(X, "shape", ()) else 0)  # before the copy
    points = as_finite(X, "X")
    if points.size == 0 and np.size(y) == 0:
        return preset_points("empty")
    if points.ndim != 2 or points.shape[1] != 2:
        raise InputError(
            f"X has the shape {points.shape}, and the playground draws two features. "
            "Give one row for each point and two columns, such as X[:, :2]."
        )
    _require_room(len(points))
    signs, classes = _signs_and_classes(y, positive)
    if len(signs) != len(points):
        raise InputError(
            f"X has {len(points)} rows and y has {len(signs)} labels. Give one label for each row."
        )
    if (size := abs(points).max()) > MAX_COORDINATE or 0 < size < 1 / MAX_COORDINATE:
        raise InputError(f"X is of the size {size:.0e}, which float64 cannot square. Rescale it.")
    return BoardPoints(
        X=points,
        y=frozen(signs),
        keys=tuple(f"own {i}" for i in range(len(points))),
        classes=frozen(classes),
        axes=tuple(map(str, getattr(X, "columns", AXES))),
        window=Window.around(points),
    )


def _signs_and_classes(y: Any, positive: Any) -> tuple[np.ndarray, np.ndarray]:
    try:
        return encode_labels(y, positive)
    except InputError:
        # One class will do if it is −1 or +1, because then the other one's label is known.
        labels = np.asarray(y, dtype=object).ravel().tolist()
        if positive is None and set(map(str, labels)) in ({"1"}, {"1.0"}, {"-1"}, {"-1.0"}):
            return np.array(labels, dtype=float), _SIGNS
        raise


def _require_room(m: int) -> None:
    if m > MAX_POINTS:
        raise InputError(
            f"The playground holds at most {MAX_POINTS} points, and this makes {m:,}. "
            "Use fewer points. svmqp.plot draws larger problems."
        )
