"""Rows of the kernel matrix, computed in blocks and kept within a memory budget."""

import math
from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from svmqp.kernels import RBF, Kernel
from svmqp.kernels.base import TILE, assemble
from svmqp.kernels.threads import slices, spread

# evaluate(rows, columns, store, slots) writes K[rows, columns] to store[slots].
Evaluate = Callable[[np.ndarray, np.ndarray | slice, np.ndarray, np.ndarray], None]

# float32 keeps four digits of K while γ‖x − mean‖² is below this.
MAX_SINGLE_EXPONENT = 100


class RowCache:
    """K[i, columns] for the points i that were used most recently."""

    def __init__(self, evaluate: Evaluate, m: int, columns: slice, dtype: type, size: int) -> None:
        self.evaluate, self.columns = evaluate, columns
        width = columns.stop - columns.start
        capacity = min(m, max(1, size // (width * np.dtype(dtype).itemsize)))
        self.store: np.ndarray = np.empty((capacity, width), dtype)  # takes memory only once used
        self.slot_of = np.full(m, -1)
        self.owner = np.full(capacity, -1)
        self.last_used = np.zeros(capacity, dtype=int)

    def combine(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Σ weightsᵢ K[pointsᵢ, columns]."""
        total = np.zeros(self.store.shape[1])
        order = np.argsort(self.slot_of[points] < 0, kind="stable")  # use rows before they go
        for part in slices(len(points), min(len(self.store), 4 * TILE)):
            slots = self._load(points[order[part]])
            # As a sparse row, the weights pick their rows out of the store without a copy.
            values = weights[order[part]].astype(self.store.dtype)
            picker = sp.csr_array((values, slots, [0, len(slots)]), shape=(1, len(self.store)))
            total += (picker @ self.store)[0]
        return total

    def retire(self, points: np.ndarray) -> None:
        """Let these rows be the first to go, even before fresh memory is taken."""
        slots = self.slot_of[points]
        self.last_used[slots[slots >= 0]] = -1

    def copy_block(self, rows: np.ndarray, columns: np.ndarray, out: np.ndarray) -> None:
        """Write K[rows, columns] to `out`. Rows that are missing are not loaded for it."""
        slots = self.slot_of[rows]
        held, missing = np.flatnonzero(slots >= 0), np.flatnonzero(slots < 0)
        places = (slots[held] * self.store.shape[1] - self.columns.start)[:, None]
        for part in slices(len(held), 64):
            out[held[part]] = self.store.take(places[part] + columns, mode="clip")
        self.evaluate(rows[missing], columns, out, missing)

    def _load(self, points: np.ndarray) -> np.ndarray:
        """The slots of these points, after computing the missing rows in the stalest slots."""
        slots, now = self.slot_of[points], self.last_used.max(initial=0) + 1
        self.last_used[slots[slots >= 0]] = now
        missing = points[slots < 0]
        if len(missing):
            stale = np.argsort(self.last_used, kind="stable")[: len(missing)]
            evicted = self.owner[stale]
            self.slot_of[evicted[evicted >= 0]] = -1
            self.evaluate(missing, self.columns, self.store, stale)
            self.owner[stale], self.slot_of[missing], self.last_used[stale] = missing, stale, now
        return self.slot_of[points]


def in_double(kernel: Kernel, X: np.ndarray) -> Evaluate:
    """Any kernel, in float64."""
    numbers = np.arange(len(X))

    def evaluate(
        rows: np.ndarray, columns: np.ndarray | slice, store: np.ndarray, slots: np.ndarray
    ) -> None:
        for part in slices(len(numbers[columns]) if len(rows) else 0, 8 * TILE):
            store[slots, part] = assemble(kernel, X[rows], X, numbers[columns][part])

    return evaluate


def in_single(kernel: RBF, X: np.ndarray) -> Evaluate | None:
    """The RBF kernel in float32, or None where that would be too coarse.

    With u = √(2γ)(x − mean), the exponent is (u, 1, −½‖u‖²)·(v, −½‖v‖², 1): one matrix product.
    """
    centre, varying = X.mean(axis=0), np.flatnonzero((X[0] != X).any(axis=0))
    V = np.ones((len(X), len(varying) + 2), dtype=np.float32)
    with np.errstate(over="ignore", invalid="ignore"):
        for part in slices(len(X), 128):
            u = (X[part] - centre).take(varying, axis=1)
            u *= math.sqrt(2 * kernel.gamma)
            V[part, :-2], V[part, -2] = u, -0.5 * np.einsum("ij,ij->i", u, u)
    if not V[:, -2].min() > -MAX_SINGLE_EXPONENT:
        return None

    def evaluate(
        rows: np.ndarray, columns: np.ndarray | slice, store: np.ndarray, slots: np.ndarray
    ) -> None:
        if len(rows) == 0:
            return
        left, right = V[rows], V[columns]
        left[:, -2:] = left[:, :-3:-1]
        left *= np.float32(math.log2(math.e))  # 2ˣ is quicker than eˣ

        def fill(part: slice) -> None:
            exponent = left @ right[part].T
            store[slots, part] = np.exp2(exponent, out=exponent)

        worth_threads = left.size * len(right) > 2**25
        width = max(TILE, min(TILE**2 // len(left), len(right) // 2 + 1))
        spread(fill, slices(len(right), width), worth_threads)

    return evaluate
