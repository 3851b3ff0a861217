"""Named blocks of variables and of rows, and where each one lies in (x, λ, ν)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

from svmqp.display.letters import symbol_of

_COUNTED = re.compile(r"(?<![\w.])([^\W\d]+[*⁺⁻]? ?)(\d{1,9})(?![\w./])")


@dataclass(frozen=True)
class Block:
    """Variables or rows that belong together, such as the ξ of all points.

    Each of the `items` takes the place of {} in `label`: an index, which is shown counted from
    1, or a user's own name. A scalar has None for its items. A block of rows has a `multiplier`.
    A block has an entry for each feature (`per_feature`), as w has, or else for each point or row.
    A helper is a block that the user did not write: lifting adds one for |x|, for example.

    >>> Block("xi", "ξ{}", range(3)).names()
    ['ξ1', 'ξ2', 'ξ3']
    """

    name: str
    label: str
    items: Sequence[int] | Sequence[str] | None = None
    per_feature: bool = False
    multiplier: "Block | None" = None
    is_helper: bool = False

    @property
    def symbol(self) -> str:
        """The letter of a block of unknowns: ξ* for xi_star."""
        return self.label.replace("{}", "") or self.name

    @property
    def size(self) -> int:
        """The number of variables or rows."""
        return 1 if self.items is None else len(self.items)

    def names(self, first_index: int = 1) -> list[str]:
        """The name of each variable or row."""
        if self.items is None:
            return [self.label]
        before, _, after = self.label.partition("{}")
        numbers = (i if isinstance(i, str) else i + first_index for i in self.items)
        return [f"{before}{number}{after}" for number in numbers]


class Names(NamedTuple):
    """The names of the variables, of the rows of G, and of the rows of A."""

    variable_names: tuple[str, ...]
    inequality_names: tuple[str, ...]
    equality_names: tuple[str, ...]

    def renumbered(self, first_index: int) -> "Names":
        """Count from `first_index` whatever counts from 0 or 1: x1, x2 and x2 ≤ 3 move together."""
        found = [match.groups() for name in chain(*self) for match in _COUNTED.finditer(name)]
        starts = {"λ": 1, "ν": 1}
        for start in (1, 0):
            starts |= {stem: start for stem, index in found if index == str(start)}

        def moved(match: re.Match[str]) -> str:
            if match[1] not in starts:
                return match[0]
            return f"{match[1]}{int(match[2]) - starts[match[1]] + first_index}"

        return Names(*(tuple(_COUNTED.sub(moved, name) for name in names) for names in self))


class Layout(NamedTuple):
    """The blocks of a QP, in the order of x, of the rows of G, and of the rows of A."""

    variables: tuple[Block, ...]
    inequalities: tuple[Block, ...]
    equalities: tuple[Block, ...]

    def names(self, first_index: int = 1) -> Names:
        """The name of each variable and row."""
        return Names(*(tuple(n for b in blocks for n in b.names(first_index)) for blocks in self))

    def unknowns(self) -> Iterator[tuple[Block, slice]]:
        """Each block of variables and then of multipliers, with its slice of z = (x, λ, ν)."""
        return spans([block.multiplier or block for block in chain(*self)])

    def places(self) -> dict[str, slice]:
        """The slice of z = (x, λ, ν) under each name, such as "w", "b" or "alpha"."""
        return {block.name: place for block, place in self.unknowns()}


def numbered_block(
    name: str, size: int | None, per_feature: bool = False, symbol: str = ""
) -> Block:
    """Unknowns such as ξ1, ξ2, ξ3 for xi, or w⁺1, w⁺2 for w_plus. A size of None is a scalar."""
    symbol = symbol or symbol_of(name)
    return (
        Block(name, symbol)
        if size is None
        else Block(name, symbol + "{}", range(size), per_feature)
    )


def spans(blocks: Sequence[Block]) -> Iterator[tuple[Block, slice]]:
    """Each block with its slice, when they stand one after another."""
    start = 0
    for block in blocks:
        yield block, slice(start, start + block.size)
        start += block.size


def runs(names: Sequence[str]) -> list[int]:
    """The lengths of the runs of names that differ only in their digits, as ξ1 and ξ2 do.

    This is all that a QP has to go by when it is given names without blocks.
    """
    lengths = [len(list(run)) for _, run in groupby(re.sub(r"\d+", "", name) for name in names)]
    return lengths if len(lengths) <= 4 else [len(names)]
