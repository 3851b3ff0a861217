"""The numbers that can be asked about a problem, by name.

An answer to any problem is one vector z = (x, λ, ν). Most quantities are some entries of z, perhaps
with a sign: a variable, the multipliers of a row, or its price. The others, such as the objective,
are functions of z.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal
from unicodedata import normalize

import numpy as np
import scipy.sparse as sp

from svmqp.display.letters import latex_letter, spelled, symbol_of
from svmqp.display.text import latex_text
from svmqp.errors import InputError
from svmqp.language.blocks import Block
from svmqp.language.printing import to_latex
from svmqp.language.reading import read_line
from svmqp.problems.problem import Place, WrittenRow
from svmqp.tolerances import TINY, UNDERFLOW

Values = dict[str, np.ndarray]

_OF_A_ROW = re.compile(r"(?i)(?:shadow[ _])?(price|multiplier|dual)[ _]of[ _](.+)")
_ENTRY = re.compile(r"(.*?)[_ ]?[\[{]?([0-9]{1,9})[\]}]?")


@dataclass(frozen=True, kw_only=True, eq=False)
class Quantity:
    """A number or a vector. It is Rz for the matrix R in `readout`, or else `function`(z).

    Attributes:
        label: What feedback calls it.
        prompt: What a sheet asks for.
        role: Which part of z it is made of. A function of z has none.
        entries: The name of each entry, as "w2". A number has none.
        meaning: What the entries stand for, for a message about their number.
        variants: The names of other quantities that a student may mean by the same name. Their
            lengths tell them apart, as for λ with and without the multipliers of x ≥ 0.
    """

    name: str
    label: str
    prompt: str
    readout: sp.csr_array | None = None
    function: Callable[[np.ndarray], Any] | None = None
    role: Literal["x", "lam", "nu", ""] = ""
    entries: Callable[[], list[str]] = list
    meaning: str = "as a list"
    variants: tuple[str, ...] = ()

    @property
    def length(self) -> int:
        """The number of entries."""
        return 1 if self.readout is None else self.readout.shape[0]


class Quantities:
    """The table of one problem. `quantities[name]` is one, and `find` takes any spelling.

    Args:
        sizes: The lengths of x, λ and ν.
        blocks: Gives each named block of z with its place, the variables first.
        rows: Gives the constraints as they were written.
        is_sign_row: For each λ, whether its row only says that a variable is ≥ 0 or ≤ 0.
        is_plain: Whether "x", "lam" and "nu" are the whole vectors, as for a `QP`. Such a problem
            may be large, so its blocks and rows are looked at only for other names.
    """

    def __init__(
        self,
        sizes: tuple[int, int, int],
        blocks: Callable[[], Sequence[tuple[Block, Place]]],
        rows: Callable[[], Sequence[WrittenRow]],
        is_sign_row: np.ndarray,
        is_plain: bool = False,
    ) -> None:
        self.sizes, self.size, self.is_plain = sizes, sum(sizes), is_plain
        self._blocks, self._rows, self.is_sign_row = blocks, rows, is_sign_row
        self._table: dict[str, Quantity] = {}
        self.results: list[str] = []

    def __getitem__(self, name: str) -> Quantity:
        if (quantity := self._table.get(name) or self.find(name)) is None:
            raise KeyError(name)
        return quantity

    @cached_property
    def blocks(self) -> dict[str, tuple[Block, np.ndarray]]:
        """Each block with its entries in z, by name."""
        return {block.name: (block, self._all[place]) for block, place in self._blocks()}

    @cached_property
    def rows(self) -> dict[str, tuple[WrittenRow, np.ndarray]]:
        """Each constraint with the entries of its multipliers in z, by name."""
        return {row.name: (row, self._all[row.place]) for row in self._rows()}

    @cached_property
    def written(self) -> np.ndarray:
        """A mask of the entries of z that are not those of helper variables and helper rows."""
        mask = np.full(self.size, self.is_plain)
        if not self.is_plain:
            for block, at in self.blocks.values():
                mask[at[at < self.sizes[0]]] = not block.is_helper
            for _, at in self.rows.values():
                mask[at] = True
        return mask

    @cached_property
    def own(self) -> list[str]:
        """The names that make up a whole answer: the variables, and the multipliers."""
        if self.is_plain:
            return ["x", "lam", "nu"]
        return [name for name, (_, at) in self.blocks.items() if self.written[at].all()]

    @cached_property
    def point(self) -> str:
        """The name of the quantity that holds all the variables that were written."""
        x, count = self["x"], self.written[: self.sizes[0]].sum()
        return next(name for name in (x.name, *x.variants) if self[name].length == count)

    def entry_names(self, name: str) -> list[str]:
        """The name of each variable in a quantity that is made of variables."""
        return self._entry_names(self.readout(name).indices)

    def names(self) -> list[str]:
        """The usual names, for a list of choices."""
        names = [name for name in self.own if not _OF_A_ROW.fullmatch(self[name].label)]
        names = [name for name in names if not re.fullmatch(r"(lam|nu)\d+", name)]
        if self.is_plain and "x" not in self.blocks:
            names += [name for name, (_, at) in self.blocks.items() if at[0] < self.sizes[0]][:8]
        if "alpha" not in names:
            names += ["x", "lam", "nu"]
        names = [name for name in names if (found := self.find(name)) and found.length]
        prices = [f"price of {name}" for name in list(self.rows)[:2] if "alpha" not in names]
        return list(dict.fromkeys([*names, *self.results, *prices]))

    def add(self, quantity: Quantity) -> Quantity:
        """Put a quantity into the table."""
        self._table[quantity.name] = quantity
        return quantity

    def add_result(self, name: str, prompt: str = "", **how: Any) -> None:
        """Add something that follows from z, unless the user has a variable of that name."""
        if self.is_plain or name not in self.blocks:
            label = name.replace("_", " ")
            prompt = prompt or (f"the {label}" if name[1:] else f"${name}$")
            self.add(Quantity(name=name, label=label, prompt=prompt, **how))
            self.results.append(name)

    def find(self, name: str) -> Quantity | None:
        """The quantity that a name stands for, as "α", "alpha2" or "price of flour"."""
        for spelling in dict.fromkeys((name, spelled(name), symbol_of(name))):
            if found := self._table.get(spelling):
                return found
            if found := self._whole(spelling) or self._block(spelling):
                return self.add(found)
        if found := self._of_a_row(name) or self._entry(name):
            return self._table.get(found.name) or self.add(found)
        return None

    def overwritten(self, z: np.ndarray, given: Values) -> np.ndarray:
        """z with these quantities. One such as w = w⁺ − w⁻ is shared out in proportion to z."""
        z = z.copy()
        for name in sorted(given, key=self._is_outright):
            if (R := self[name].readout) is None:
                continue
            if self._is_outright(name):
                z[R.indices] = given[name] / R.data
            else:
                spread = R * (abs(z) + TINY)
                z += (given[name] - R @ z) / (spread * R).sum(axis=1).clip(min=UNDERFLOW) @ spread
        return z

    def covered(self, given: Values) -> np.ndarray:
        """A mask of the entries of z that these quantities give outright."""
        mask = np.zeros(self.size, dtype=bool)
        for name in filter(self._is_outright, given):
            mask[self.readout(name).indices] = True
        return mask

    def readout(self, name: str) -> sp.csr_array:
        """The R of a quantity that has one."""
        R = self[name].readout
        assert R is not None
        return R

    def picking(self, at: np.ndarray, signs: Any = 1.0) -> dict[str, Any]:
        """The readout and the role of these entries of z."""
        R = sp.csr_array(
            (np.ones(len(at)) * signs, at, np.arange(len(at) + 1)), (len(at), self.size)
        )
        n, p, _ = self.sizes
        first = at.min(initial=self.size)
        return {"readout": R, "role": "x" if first < n else "lam" if first < n + p else "nu"}

    def with_variants(
        self, quantity: Quantity, *choices: np.ndarray, signs: Any = None
    ) -> Quantity:
        """The quantity, which may also be given as each of these other lists of entries of z."""
        names, lengths = [], {0, quantity.length}
        for at in choices:
            if len(at) not in lengths:
                lengths.add(len(at))
                names.append(f"{quantity.name} with {len(at)} entries")
                picked = self.picking(at, 1.0 if signs is None else signs[at])
                entries = partial(self._entry_names, at)
                self.add(replace(quantity, name=names[-1], entries=entries, variants=(), **picked))
        return replace(quantity, variants=tuple(names))

    @cached_property
    def _all(self) -> np.ndarray:
        return np.arange(self.size)

    def _is_outright(self, name: str) -> bool:
        R = self[name].readout
        return R is not None and bool(np.all(np.diff(R.indptr) == 1))

    def _without_sign_rows(self, at: np.ndarray) -> np.ndarray:
        n, _, q = self.sizes
        return at[~np.concatenate([np.zeros(n, bool), self.is_sign_row, np.zeros(q, bool)])[at]]

    def _whole(self, name: str) -> Quantity | None:
        """x, λ or ν, or the multipliers or the prices of all rows in the order of the problem."""
        if not self.is_plain and name in self.blocks:
            return None
        n, p, _ = self.sizes
        if name in ("multipliers", "prices"):
            at = np.concatenate([self._all[:0], *(at for _, at in self.rows.values())])
            signs = np.ones(self.size)
            for row, places in self.rows.values():
                signs[places] = row.price_sign if name == "prices" else 1
            meaning, picked = "one for each constraint", self.picking(at, signs[at])
            prompt = f"the {name}, with an entry for each constraint"
            quantity = Quantity(name=name, label=name, prompt=prompt, meaning=meaning, **picked)
            return self.with_variants(quantity, self._without_sign_rows(at), signs=signs)
        kinds = {
            "x": (self._all[:n], "variable"),
            "lam": (self._all[n : n + p], "inequality"),
            "nu": (self._all[n + p :], "equality"),
        }
        if name not in kinds:
            return None
        (everything, noun), symbol = kinds[name], symbol_of(name)
        at = everything[self.written[everything]]
        quantity = Quantity(
            name=name,
            label=symbol,
            prompt=f"{_math(symbol)}, with an entry for each {noun}" if name != "x" else "$x$",
            entries=partial(self._entry_names, at),
            meaning=f"one for each {noun}",
            **self.picking(at),
        )
        return self.with_variants(quantity, self._without_sign_rows(at), everything)

    def _entry_names(self, at: np.ndarray) -> list[str]:
        """The name of each of these entries of z. λ and ν are numbered as they were written."""
        n, p, _ = self.sizes
        names: dict[int, str] = {}
        for letter, places in (("λ", self._all[n : n + p]), ("ν", self._all[n + p :])):
            names |= {i: f"{letter}{k}" for k, i in enumerate(places[self.written[places]], 1)}
        for block, places in self.blocks.values() if at.min(initial=n) < n else ():
            names |= dict(zip(places, block.names(), strict=True))
        return [names.get(i, f"entry {i + 1}") for i in at]

    def _block(self, name: str) -> Quantity | None:
        if name not in self.blocks or _OF_A_ROW.fullmatch(name):
            return None
        block, at = self.blocks[name]
        is_short = len(block.symbol.rstrip("*⁺⁻0123456789")) == 1 and block.symbol.isprintable()
        is_letter = is_short and spelled(block.symbol) in (name, name.rstrip("0123456789"))
        label = block.symbol if is_letter else name
        prompt, meaning = _math(label), "as a list"
        if not is_letter and at[0] >= self.sizes[0] and name in self.rows:
            label, prompt = f"multiplier of {name}", f"the multiplier of {_row_math(name)}"
        if block.per_feature:
            meaning = "one for each feature"
        elif spelled(name).startswith(("alpha", "xi")) and block.items is not None:
            prompt, meaning = f"{prompt}, with an entry for each point", "one for each point"
        quantity = Quantity(
            name=name,
            label=label,
            prompt=prompt,
            entries=list if block.items is None else block.names,
            meaning=meaning,
            **self.picking(at),
        )
        if name == "x":  # where the variables are x and y, a student may still call the point x
            return self.with_variants(quantity, np.flatnonzero(self.written[: self.sizes[0]]))
        return quantity

    def _of_a_row(self, name: str) -> Quantity | None:
        if not (match := _OF_A_ROW.fullmatch(name.strip())):
            return None
        word, wanted = match[1].lower(), _plain(match[2])
        for title, row, at in self._rows_and_their_entries():
            if _plain(title) == wanted:
                noun = "shadow price" if word == "price" else word
                each = ", with an entry for each of its rows" if len(at) > 1 else ""
                return Quantity(
                    name=f"{word} of {title}",
                    label=f"{word} of {title}",
                    prompt=f"the {noun} of {_row_math(title)}{each}",
                    meaning="one for each of its rows",
                    **self.picking(at, row.price_sign if word == "price" else 1),
                )
        return None

    def _rows_and_their_entries(self) -> Iterator[tuple[str, WrittenRow, np.ndarray]]:
        yield from ((name, row, at) for name, (row, at) in self.rows.items())
        for number, (row, at) in enumerate(self.rows.values(), 1):
            yield from ((name, row, at[[i]]) for i, name in enumerate(row.block.names()[: len(at)]))
            yield f"constraint {number}", row, at

    def _entry(self, name: str) -> Quantity | None:
        """One entry of a vector: by its number from 1, as in "w2", or by its own name."""
        if (match := _ENTRY.fullmatch(spelled(name))) and not match[1][-1:].isdigit():
            whole, i = self.find(match[1]), int(match[2]) - 1
            is_vector = whole is not None and whole.readout is not None and whole.entries()
            is_a_point = match[1] == "x" and not self.is_plain and "w" in self.blocks  # of the data
            if whole and is_vector and not is_a_point and 0 <= i < whole.length:
                return self._one_of(whole, i, f"{whole.name}{i + 1}", f"{whole.label}{i + 1}")
        for vector, (block, _) in self.blocks.items():
            if block.items is not None and name in (names := block.names()):
                return self._one_of(self[vector], names.index(name), name, name)
        return None

    def _one_of(self, whole: Quantity, i: int, name: str, label: str) -> Quantity:
        R = self.readout(whole.name)[[i]]
        return Quantity(name=name, label=label, prompt=_math(label), readout=R, role=whole.role)


def _plain(title: str) -> str:
    """The name of a row without what people type in different ways."""
    title = re.sub(r"\*(?= *[^\W_ᵢⱼₖₗ]| *\()", "", title)  # that of a product, and not of ξ*
    title = re.sub(r"[\s_]", "", normalize("NFKC", title)).replace("−", "-").replace("||", "‖")
    return title.replace(">=", "≥").replace("<=", "≤").replace("==", "=")


def _row_math(title: str) -> str:
    """The same for the name of a row, which may be its formula."""
    if set(title) & set("≤≥=") and "‖" not in title:  # there a name has lost its subscript
        with suppress(InputError):
            return f"the constraint ${', '.join(map(to_latex, read_line(title)))}$"
    return f"${latex_text(title)}$"


def _math(label: str) -> str:
    """A name between $ signs: $\\alpha^*$ for α*, and $\\text{bread}$ for bread."""
    if not (match := re.fullmatch(r"([^\W\d_])([*⁺⁻]?)([0-9]*)", label)):
        return f"${latex_text(label)}$"
    mark = {"*": "^*", "⁺": "^+", "⁻": "^-", "": ""}[match[2]]
    index = f"_{{{match[3]}}}" if match[3] else ""
    return f"${latex_letter(match[1]).strip()}{mark}{index}$"
