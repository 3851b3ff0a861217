"""The part of the plane that is on screen, and the way between its units and the drawing's."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmqp.playground.digits import coordinate

# The browser knows only these coordinates, with the origin at the top left.
SIZE = np.array([1000.0, 760.0])

# Past this ratio of the features' ranges, one common scale would flatten the points into a line.
MAX_ELONGATION = 8


@dataclass(frozen=True, eq=False)
class Window:
    """A rectangle in the user's units. `span` holds its width and its height."""

    centre: np.ndarray
    span: np.ndarray

    @classmethod
    def around(cls, X: np.ndarray) -> "Window":
        """A window with room beside the points, and with right angles kept where it can be."""
        centre, span = (X.min(axis=0) + X.max(axis=0)) / 2, np.ptp(X, axis=0)
        span = np.where(span > 0, span, span.max() or abs(centre).max() or 1.0)
        if span.max() <= MAX_ELONGATION * span.min():
            span = (span / SIZE).max() * SIZE
        return cls(centre, 1.3 * np.maximum(span, 1e-12 * abs(centre)))

    @property
    def is_stretched(self) -> bool:
        """Whether the two axes have different scales."""
        return not math.isclose(*(self.span / SIZE))

    @property
    def corners(self) -> np.ndarray:
        """The four corners, in order round the frame."""
        return self.centre + self.span / 2 * [[-1, -1], [1, -1], [1, 1], [-1, 1]]

    def holds(self, X: np.ndarray) -> bool:
        """Whether all these points are in view."""
        return bool(np.all(abs(X - self.centre) <= self.span / 2))

    def to_drawing(self, X: np.ndarray) -> np.ndarray:
        """Where points appear."""
        return SIZE * (0.5 + (X - self.centre) / self.span * [1, -1])

    def from_drawing(self, at: np.ndarray) -> np.ndarray:
        """The points that appear at these places."""
        return self.centre + (at / SIZE - 0.5) * [1, -1] * self.span

    def under_pointer(self, at: np.ndarray) -> np.ndarray:
        """The nearest point in the window, without the digits that a pointer cannot mean."""
        x = self.from_drawing(at.clip(0.01 * SIZE, 0.99 * SIZE))
        decimals = [3 - math.floor(math.log10(2 * span)) for span in self.span]
        return np.array([round(float(v), d) for v, d in zip(x, decimals, strict=True)]) + 0.0

    def spell(self, value: float, axis: int) -> str:
        """A coordinate, with enough digits to tell it from its neighbours on screen."""
        return coordinate(float(value), float(self.span[axis]))

    def spell_point(self, x: np.ndarray) -> str:
        """Both coordinates, in brackets."""
        return f"({self.spell(x[0], 0)}, {self.spell(x[1], 1)})"

    @cached_property
    def ticks(self) -> list[list[tuple[float, str]]]:
        """For each axis, the places and the labels of a few round values."""
        return [self._ticks(0), self._ticks(1)]

    def _ticks(self, axis: int) -> list[tuple[float, str]]:
        centre, span = self.centre[axis], self.span[axis]
        decade = 10.0 ** math.floor(math.log10(span / 6))
        step = next(k * decade for k in (1, 2, 5, 10) if span / (k * decade) <= 6)
        first, last = (centre - 0.47 * span) / step, (centre + 0.47 * span) / step
        values = step * np.arange(math.ceil(first), math.floor(last) + 1)
        places = self.to_drawing(np.column_stack([values, values]))[:, axis].round(1).tolist()
        # Rounding takes off what the product leaves, as in 0.30000000000000004.
        decimals = 1 - round(math.log10(decade))
        labels = [self.spell(round(v, decimals), axis) for v in values.tolist()]
        return list(zip(places, labels, strict=True))
