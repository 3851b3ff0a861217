"""Comparing two sets of constraints, whatever the order and the scale of their rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.tolerances import NEGLIGIBLE, UNDERFLOW

# A wrong row is compared with this many of the rows that it may have been meant for.
_NEIGHBOURS = 20
_MANY_ROWS = 100


class WrongEntry(NamedTuple):
    """A place in the student's rows [G h]. A column of None is a row that should not be there."""

    row: int
    column: int | None


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows [G h] or [A k], each with a name."""

    matrix: sp.csr_array
    names: Sequence[str]

    @classmethod
    def of(cls, left: sp.csr_array, right: np.ndarray, names: Sequence[str] = ()) -> "Rows":
        """Join the two sides."""
        return cls(sp.hstack([left, sp.csr_array(right[:, None])], format="csr"), names)

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def sides(self) -> tuple[sp.csr_array, np.ndarray]:
        """The left and the right side."""
        return self.matrix[:, :-1], self.matrix[:, [-1]].toarray().ravel()

    def pick(self, rows: np.ndarray) -> "Rows":
        """Some of the rows, by number."""
        return Rows(self.matrix[rows], [self.names[i] for i in rows] if self.names else ())


class RowMatch:
    """Each given row must be a multiple of an expected one, and the other way round.

    The multiple is positive, unless `any_sign`. An entry is measured against its own size. One
    near 0 is measured against the usual size in its column or the largest in its row, whichever is
    less, and never against more than 1. So neither small units nor a large neighbour excuse it.
    """

    def __init__(self, given: Rows, expected: Rows, tol: float, *, any_sign: bool = False) -> None:
        self.tol, self.any_sign = tol, any_sign
        units = _column_units(expected.matrix)
        per_unit, self._floors = sp.diags_array(1 / units), np.minimum(1, 1 / units)
        self.given, self.expected = given.matrix @ per_unit, expected.matrix @ per_unit
        self._given_keys, self._expected_keys = map(self._keys, (self.given, self.expected))

    @cached_property
    def given_errors(self) -> np.ndarray:
        """How far each given row is from the nearest expected one."""
        if 0 in (self.given.shape[0], self.expected.shape[0]):
            return np.ones(self.given.shape[0])
        nearest = _nearest(self._expected_keys, self._given_keys, 1)
        return self._errors(self.given, self.expected[nearest])

    @cached_property
    def expected_errors(self) -> np.ndarray:
        """How far each expected row is from the nearest given one."""
        if 0 in (self.given.shape[0], self.expected.shape[0]):
            return np.ones(self.expected.shape[0])
        nearest = _nearest(self._given_keys, self._expected_keys, 1)
        return self._errors(self.given[nearest], self.expected)

    @property
    def wrong(self) -> np.ndarray:
        """The given rows that match none."""
        return np.flatnonzero(~(self.given_errors <= self.tol))

    @property
    def missing(self) -> np.ndarray:
        """The expected rows that none matches."""
        return np.flatnonzero(~(self.expected_errors <= self.tol))

    @property
    def agrees(self) -> bool:
        """Whether the two sets of rows are the same."""
        return not self._sample_differs() and len(self.wrong) == len(self.missing) == 0

    def _sample_differs(self) -> bool:
        """A few rows refute most guesses at a mistake, long before all rows could be matched."""
        if min(self.given.shape[0], self.expected.shape[0]) < _MANY_ROWS:
            return False
        rows = np.linspace(0, self.given.shape[0] - 1, 8).astype(int)
        nearest = [_nearest(self._expected_keys, self._given_keys[[i]], 1)[0] for i in rows]
        return not np.all(self._errors(self.given[rows], self.expected[nearest]) <= self.tol)

    def pair_off(self, most: int) -> tuple[list[WrongEntry], np.ndarray]:
        """The entries at fault in the first wrong rows, and the missing rows left unpaired."""
        entries, missing = [], self.missing
        for row in self.wrong[:most]:
            if len(missing) == 0:
                entries.append(WrongEntry(row, None))
                continue
            count = min(_NEIGHBOURS, len(missing))
            near = _nearest(self._expected_keys[missing], self._given_keys[[row]], count)
            options = [*missing[missing == row], *missing[near.ravel()]]
            given = self.given[[row]].toarray()[0]
            faults = [self._faults(given, e) for e in self.expected[options].toarray()]
            best = min(range(len(options)), key=lambda i: len(faults[i]))
            entries += [WrongEntry(row, column) for column in faults[best]]
            missing = missing[missing != options[best]]
        return entries, missing

    def _faults(self, given: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """The columns that differ, under the multiple that leaves the fewest."""
        columns = np.flatnonzero((given != 0) | (expected != 0))
        given, expected = given[columns], expected[columns]
        shared = np.flatnonzero(given * expected)
        shared = np.concatenate([shared[:-9:-1], shared[:8]])
        ratios = given[shared] / expected[shared]
        factors = [1.0, *(ratios if self.any_sign else ratios[ratios > 0])]
        floors = self._floors[columns] * min(1, abs(expected).max(initial=0) or 1)
        allowed = self.tol * np.maximum(abs(expected), floors)
        faults = [columns[abs(given / f - expected) > allowed] for f in factors]
        # A row just past the tolerance may fit under one of these multiples.
        return min((f for f in faults if len(f)), key=len, default=columns[:1])

    def _errors(self, given: sp.csr_array, expected: sp.csr_array) -> np.ndarray:
        given = _unit_rows(given)
        lengths, overlap = given.multiply(given).sum(axis=1), given.multiply(expected).sum(axis=1)
        factors = overlap / np.where(lengths > 0, lengths, 1)
        factors = factors if self.any_sign else factors.clip(min=0)
        both = sp.coo_array(sp.diags_array(factors) @ given + 1j * expected)
        (i, j), sizes, errors = both.coords, abs(both.data.imag), np.zeros(len(factors))
        largest = abs(expected).max(axis=1).toarray().ravel()
        floors = self._floors[j] * np.where((largest > 0) & (largest < 1), largest, 1)[i]
        np.maximum.at(errors, i, abs(both.data.real - both.data.imag) / np.maximum(sizes, floors))
        return errors

    def _keys(self, rows: sp.csr_array) -> np.ndarray:
        """A few random projections of each row's direction: equal rows have equal keys."""
        keys = _unit_rows(rows) @ np.random.default_rng(0).normal(size=(rows.shape[1], 6))
        return keys * np.sign(keys[:, :1]) if self.any_sign else keys


def _column_units(matrix: sp.csr_array) -> np.ndarray:
    """The geometric mean of each column's entries, leaving out zeros and rounding noise."""
    n = matrix.shape[1]
    sizes, largest = abs(matrix.data), np.zeros(n)
    np.maximum.at(largest, matrix.indices, sizes)
    real = sizes > NEGLIGIBLE * largest[matrix.indices]
    counts = np.bincount(matrix.indices[real], minlength=n)
    return np.exp(np.bincount(matrix.indices[real], np.log(sizes[real]), n) / counts.clip(min=1))


def _unit_rows(matrix: sp.csr_array) -> sp.csr_array:
    if matrix.shape[0] == 0:
        return matrix
    sizes = abs(matrix).max(axis=1).toarray().ravel()
    return sp.diags_array(1 / sizes.clip(min=UNDERFLOW)) @ matrix


def _nearest(keys: np.ndarray, queries: np.ndarray, count: int) -> np.ndarray:
    from scipy.spatial import KDTree  # slow to import

    keys, queries = np.nan_to_num(keys), np.nan_to_num(queries)
    if len(queries) == 1:
        return np.argsort(((keys - queries) ** 2).sum(axis=1), kind="stable")[:count]
    # A row that matches is all but at distance 0, so a rough search finds it as well.
    return KDTree(keys).query(queries, count, eps=0 if len(keys) < _MANY_ROWS else 4)[1]
