"""Many classes as several two-class problems.

See Hsu and Lin (2002), "A comparison of methods for multiclass support vector machines".
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np

from svmqp.backends.smo.ascent import SMALL
from svmqp.backends.smo.cache import RowCache
from svmqp.backends.smo.entries import entries_for
from svmqp.backends.smo.gram import CachedGram, is_sparse, row_caches
from svmqp.kernels import Kernel
from svmqp.kernels.spaces import has_explicit_features

Strategy = Literal["ovo", "ovr"]


@dataclass(frozen=True)
class TwoClassProblem:
    """One two-class problem: the class number `positive` against the classes `negative`."""

    positive: int
    negative: tuple[int, ...]

    @property
    def classes(self) -> list[int]:
        """All that take part, in order."""
        return sorted([self.positive, *self.negative])

    @property
    def is_pair(self) -> bool:
        """Whether it is one class against one."""
        return len(self.negative) == 1


class SharedKernel:
    """The points class by class, with a cache of K for the columns of each class.

    A row of K against its own class serves every pair with that class, and any row serves every
    problem of one against the rest. Points with C = 0 are left out.
    """

    def __init__(
        self, kernel: Kernel, X: np.ndarray, codes: np.ndarray, C: np.ndarray, size: int
    ) -> None:
        self.kernel, self.X, self.size, self.largest_C = kernel, X, size, float(C.max())
        self.members = [np.flatnonzero((codes == c) & (C > 0)) for c in range(codes.max() + 1)]

    def rows(self, problem: TwoClassProblem) -> np.ndarray:
        """The rows of X that take part, class by class."""
        return np.concatenate([self.members[c] for c in problem.classes])

    def gram(self, problem: TwoClassProblem) -> CachedGram | None:
        """K on those rows, or None where SMO would use no cache."""
        m, n = len(self.rows(problem)), self.X.shape[-1]
        if m <= SMALL or not self.kernel.is_mercer or has_explicit_features(self.kernel, m, n):
            return None
        return CachedGram([self._caches[c] for c in problem.classes]) if self._caches else None

    @cached_property
    def _caches(self) -> list[RowCache]:
        if is_sparse(self.kernel, self.X):
            return []
        edges = np.cumsum([0, *map(len, self.members)]).tolist()
        X = self.X[np.concatenate(self.members)]
        return row_caches(entries_for(self.kernel, X, self.largest_C), edges, self.size)


def two_class_problems(n_classes: int, strategy: Strategy) -> Iterator[TwoClassProblem]:
    """The problems in scikit-learn's order, and with its signs."""
    classes = range(n_classes)
    if n_classes == 2:
        yield TwoClassProblem(1, (0,))
    elif strategy == "ovo":
        yield from (TwoClassProblem(i, (j,)) for i, j in combinations(classes, 2))
    else:
        yield from (TwoClassProblem(i, tuple(j for j in classes if j != i)) for i in classes)


def votes(f: np.ndarray, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """From the decision values of all pairs: each class's wins, and the sum of f in its favour."""
    first, second = (np.eye(n_classes)[side] for side in np.triu_indices(n_classes, 1))
    return (f > 0) @ first + (f <= 0) @ second, f @ (first - second)
