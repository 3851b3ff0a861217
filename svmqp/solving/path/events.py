"""What happens at a breakpoint, in the words of the problem: points, features or assets move."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from svmqp.display.table import Table
from svmqp.display.text import listing, number
from svmqp.errors import InputError
from svmqp.exact.scaled import shown

# By default a path is exact up to so many numbers in all, if none has more decimals than this.
_MOST_NUMBERS, _MOST_DIGITS = 5_000, 6


class Move(NamedTuple):
    """The index of a point, feature or asset, and where it is `before` and `after` a breakpoint."""

    which: int
    before: str
    after: str


@dataclass(frozen=True)
class Event:
    """What happens at one breakpoint. Where there is a tie, several things move at once.

    `entered` and `left` index the points that came onto the margin and went off it, or the
    features or assets that came into use and went out of it. One that passes through is in both.
    """

    breakpoint: Any
    entered: tuple[int, ...]
    left: tuple[int, ...]
    moves: tuple[Move, ...]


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


def event_table(
    events: Sequence[Event], parameter: str, noun: str, names: Sequence[str] | None = None
) -> Table:
    """Each breakpoint with its event in words. Without `names`, the things are counted from 1."""
    rows = []
    for event in events:
        groups: dict[tuple[str, str], list[Any]] = {}
        for which, before, after in event.moves:
            groups.setdefault((before, after), []).append(names[which] if names else which + 1)
        words = (
            f"{listing('' if names else noun, who)}: {a} → {b}" for (a, b), who in groups.items()
        )
        rows.append((written(event.breakpoint), "; ".join(words)))
    return Table((parameter, "event"), tuple(rows))


def is_small(arrays: Iterable[Any]) -> bool:
    """Whether a path with these floats is quick to follow in fractions, and short to print."""
    arrays = list(arrays)
    if sum(np.prod(np.shape(array)) for array in arrays) > _MOST_NUMBERS:
        return False
    dense = (array.toarray() if hasattr(array, "toarray") else array for array in arrays)
    values = np.unique(np.concatenate([np.ravel(array) for array in dense]))
    values = values[np.isfinite(values)].tolist()
    return all(float(Fraction(v).limit_denominator(10**_MOST_DIGITS)) == v for v in values)


def require_size(size: int, limit: int, what: str, instead: str) -> None:
    """Refuse a path that would not fit in memory."""
    if size > limit:
        raise InputError(
            f"A path is limited to {limit:,} {what}, and this problem has {size:,}. {instead}."
        )


def written(value: Any) -> str:
    """A fraction as it is, and a float to six digits."""
    return shown(value) if isinstance(value, Fraction) else number(value, 6)
