"""Many classes as several two-class problems."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

Strategy = Literal["ovo", "ovr"]


@dataclass(frozen=True)
class Contest:
    """One two-class problem: the class number `positive` against the classes `negative`."""

    positive: int
    negative: tuple[int, ...]

    @property
    def classes(self) -> list[int]:
        """All that take part, in order."""
        return sorted([self.positive, *self.negative])


def contests(n_classes: int, strategy: Strategy) -> Iterator[Contest]:
    """The problems in scikit-learn's order, and with its signs."""
    classes = range(n_classes)
    if n_classes == 2:
        yield Contest(1, (0,))
    elif strategy == "ovo":
        yield from (Contest(i, (j,)) for i, j in combinations(classes, 2))
    else:
        yield from (Contest(i, tuple(j for j in classes if j != i)) for i in classes)


def votes(f: np.ndarray, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """From the decision values of all pairs: each class's wins, and the sum of f in its favour."""
    first, second = (np.eye(n_classes)[side] for side in np.triu_indices(n_classes, 1))
    return (f > 0) @ first + (f <= 0) @ second, f @ (first - second)
