"""What all exact paths share: breakpoints, their events, and straight lines between them."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

import numpy as np

from svmqp.active_set.parametric import TIE, Trace
from svmqp.arrays import ReadOnly, frozen
from svmqp.display.table import Displayed, Table
from svmqp.display.text import listing, number
from svmqp.errors import InputError
from svmqp.exact.scaled import shown

# A path in floats holds a dense square matrix of this size, and a row as long for each corner.
MAX_UNKNOWNS = 2_500


class Move(NamedTuple):
    """One point, feature or asset, and where it is `before` and `after` a breakpoint."""

    which: int
    before: str
    after: str


@dataclass(frozen=True)
class Event:
    """What happens at one breakpoint. Where there is a tie, several things move at once.

    `entered` and `left` number the points that came onto the margin and went off it, or the
    features or assets that came into use and went out of it. One that passes through is in both.
    """

    breakpoint: Any
    entered: tuple[int, ...]
    left: tuple[int, ...]
    moves: tuple[Move, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Path(Displayed, ReadOnly):
    """One event for each breakpoint, in the order in which the path meets them."""

    parameter: ClassVar[str]
    noun: ClassVar[str]

    events: tuple[Event, ...]
    exact: bool
    # Rising values of the parameter, and a row of unknowns for each. Between them it is linear.
    _knots: np.ndarray
    _rows: np.ndarray

    @property
    def breakpoints(self) -> Any:
        """An array of floats, or a tuple of Fractions if the path is exact."""
        return self._given([event.breakpoint for event in self.events])

    def table(self) -> Table:
        """Each breakpoint, with its event in words."""
        rows = tuple((written(event.breakpoint), self._words(event)) for event in self.events)
        return Table((self.parameter, "event"), rows)

    def _words(self, event: Event) -> str:
        groups: dict[tuple[str, str], list[int]] = {}
        for which, before, after in event.moves:
            groups.setdefault((before, after), []).append(which)
        return "; ".join(f"{listing(self.noun, who)}: {a} → {b}" for (a, b), who in groups.items())

    def _row(self, value: Any) -> np.ndarray:
        """The unknowns at one value of the parameter. Past the knots they stay as they are."""
        knots, rows = self._knots, self._rows
        k = bisect_right(knots, value) - 1
        if not 0 <= k < len(knots) - 1:
            return rows[max(k, 0)]
        return rows[k] + (value - knots[k]) / (knots[k + 1] - knots[k]) * (rows[k + 1] - rows[k])

    def _given(self, values: Any) -> Any:
        """Numbers or rows of them, as tuples of Fractions or as a read-only array."""
        if not self.exact:
            return frozen(np.array(values, dtype=float))
        return tuple(tuple(each) if np.ndim(each) else each for each in values)

    def _count(self) -> str:
        return f"{len(self.events):,} breakpoint{'s' * (len(self.events) != 1)}"


def changes(found: Trace, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners at which a row of `states` differs from the last, and the rows between them.

    A piece of no length, which the walk needs to get through a tie, has no say.
    """
    t = found.t[: len(states) + 1]
    pieces = np.flatnonzero(t[1:] < (t[:-1] if t.dtype == object else t[:-1] * (1 - TIE)))
    states = states[pieces]
    new = np.flatnonzero((states[1:] != states[:-1]).any(axis=1)) + 1
    return pieces[new], np.concatenate([states[:1], states[new]])


def events_of(
    breakpoints: Sequence[Any], states: np.ndarray, names: Mapping[int, str], active: set[int]
) -> tuple[Event, ...]:
    """The events between rows of `states`. To enter is to reach one of the `active` states."""
    events = []
    for value, old, new in zip(breakpoints, states[:-1], states[1:], strict=True):
        moved = [(i, int(old[i]), int(new[i])) for i in (old != new).nonzero()[0].tolist()]
        entered = tuple(i for i, a, b in moved if b in active or a not in active)
        left = tuple(i for i, a, b in moved if a in active or b not in active)
        moves = tuple(Move(i, names[a], names[b]) for i, a, b in moved)
        events.append(Event(value, entered, left, moves))
    return tuple(events)


def require_size(size: int, limit: int, what: str, instead: str) -> None:
    """Refuse a path that would not fit in memory."""
    if size > limit:
        raise InputError(
            f"A path is limited to {limit:,} {what}, and this problem has {size:,}. {instead}."
        )


def written(value: Any) -> str:
    """A fraction as it is, and a float to six digits."""
    return shown(value) if isinstance(value, Fraction) else number(value, 6)
