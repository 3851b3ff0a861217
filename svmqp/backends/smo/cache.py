"""Rows of the kernel matrix, computed many at a time and kept within a memory budget."""

import numpy as np

from svmqp.arrays import slices
from svmqp.backends.smo.entries import Entries
from svmqp.kernels.base import TILE
from svmqp.kernels.threads import spread


class RowCache:
    """K[i, columns] for the points i that were used most recently, in at most `size` bytes."""

    def __init__(self, entries: Entries, m: int, columns: slice, size: int) -> None:
        self.entries, self.columns = entries, columns
        width = columns.stop - columns.start
        capacity = min(m, max(1, size // (width * np.dtype(entries.dtype).itemsize)))
        self.store: np.ndarray = np.empty((capacity, width), entries.dtype)  # no memory until used
        self.slot_of = np.full(m, -1)
        self.last_used = np.zeros(m, dtype=int)
        self.clock = 0
        self.spare = list(range(capacity))[::-1]

    def combine(self, points: np.ndarray, weights: np.ndarray, keep: np.ndarray) -> np.ndarray:
        """Σ weightsᵢ K[pointsᵢ, columns]. The mask `keep` says which rows are worth storing."""
        total, weights = np.zeros(self.store.shape[1]), weights.astype(self.store.dtype)
        for part in slices(len(points), 2 * TILE):
            order = part.start + np.lexsort((~keep[part], self.slot_of[points[part]] < 0))
            self._add(points[order], weights[order], keep[order], total)
        return total

    def copy_block(self, rows: np.ndarray, columns: np.ndarray, out: np.ndarray) -> None:
        """Write K[rows, columns] to `out`. Rows that are missing are not stored for it."""
        slots = self.slot_of[rows]
        held, missing = np.flatnonzero(slots >= 0), np.flatnonzero(slots < 0)
        places = (slots[held] * self.store.shape[1] - self.columns.start)[:, None]
        for part in slices(len(held), 64):
            out[held[part]] = self.store.take(places[part] + columns, mode="clip")

        def fill(part: slice) -> None:
            out[missing[part]] = self.entries(rows[missing[part]], columns)

        threads = self.entries.worth_threads(len(missing) * len(columns))
        spread(fill, slices(len(missing), len(missing) // 2 + 1 if threads else 4 * TILE), threads)

    def _add(
        self, points: np.ndarray, weights: np.ndarray, keep: np.ndarray, total: np.ndarray
    ) -> None:
        """Add these rows to `total`. The stored ones come first, and then those to store."""
        slots = self.slot_of[points]
        held = int(np.count_nonzero(slots >= 0))
        self.clock += 1
        self.last_used[points] = self.clock
        self._drop(points[:held][~keep[:held]])
        missing, first = points[held:], self.columns.start
        room = self._make_room(missing[keep[held:]][: len(self.store)])

        def add(part: slice) -> None:
            # The stored rows are read before a new row can take the slot of one.
            total[part] += weights[:held] @ self.store[slots[:held], part]
            if len(missing):
                K = self.entries(missing, slice(first + part.start, first + part.stop))
                total[part] += weights[held:] @ K
                self.store[room, part] = K[: len(room)]

        threads = self.entries.worth_threads(len(missing) * len(total))
        width = max(TILE, TILE**2 // len(points))
        spread(add, slices(len(total), min(width, len(total) // (1 + threads) + 1)), threads)

    def _make_room(self, points: np.ndarray) -> np.ndarray:
        """A slot for each of these points, if need be in place of the rows unused for longest."""
        if (lacking := len(points) - len(self.spare)) > 0:
            held = np.flatnonzero(self.slot_of >= 0)
            self._drop(held[np.argsort(self.last_used[held])[:lacking]])
        self.slot_of[points] = [self.spare.pop() for _ in range(len(points))]
        return self.slot_of[points]

    def _drop(self, points: np.ndarray) -> None:
        self.spare += self.slot_of[points].tolist()
        self.slot_of[points] = -1
