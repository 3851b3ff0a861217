"""Random choices that depend on the seed alone: SHA-256 of the seed and a counter."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import count
from struct import unpack
from typing import TypeVar

_Item = TypeVar("_Item")


class Draws:
    """Python and NumPy may change what their generators' methods return. This cannot change.

    >>> len({Draws("seed").point(3, 5) for _ in range(2)})
    1
    """

    def __init__(self, seed: str) -> None:
        self._words = _words(sha256(seed.encode(errors="backslashreplace")).digest())

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + next(self._words) % (high - low + 1)

    def choice(self, items: Sequence[_Item]) -> _Item:
        """One of the items."""
        return items[next(self._words) % len(items)]

    def point(self, dimension: int, reach: int) -> tuple[int, ...]:
        """Whole coordinates from −`reach` to `reach`."""
        return tuple(next(self._words) % (2 * reach + 1) - reach for _ in range(dimension))

    def shuffled(self, items: Sequence[_Item]) -> list[_Item]:
        """The items in any order."""
        return sorted(items, key=lambda _: next(self._words))


def _words(key: bytes) -> Iterator[int]:
    for block in count():
        yield from unpack(">8I", sha256(key + block.to_bytes(8, "big")).digest())
