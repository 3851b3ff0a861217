"""A matrix with named rows and columns, ruled into blocks, as text and as LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from svmqp.arrays import as_fraction
from svmqp.display.table import Table
from svmqp.display.text import for_console, latex_text, number, printable

# The indices shown of one block of rows or columns. None stands for those left out.
Block = list[int | None]

MOST_SHOWN = 12

# A fraction with a longer numerator or denominator is shown as a decimal.
_LONGEST = 10**20


@dataclass(frozen=True)
class LabelledMatrix:
    """A matrix, dense or sparse, with its right-hand side as a last column.

    `row_blocks` and `column_blocks` are the sizes of the blocks of `left`. If the entries are
    `exact`, they are shown as fractions.
    """

    symbol: str
    left: Any
    right: np.ndarray
    row_names: Sequence[str]
    column_names: Sequence[str]
    row_blocks: Sequence[int]
    column_blocks: Sequence[int]
    exact: bool = False

    def entry(self, i: int, j: int) -> Any:
        """The number in row i and column j. The right-hand side is column −1, or the last."""
        return self.right[i] if j in (-1, self.left.shape[1]) else self.left[i, j]

    def text(self) -> str:
        """Aligned columns, with rules between the blocks."""
        rows, columns = shown_indices(self.row_blocks), self._column_blocks()
        header = [[f"{self.symbol} ="], *(_names(self.column_names, b, "⋯") for b in columns)]
        body = [
            [[_names(self.row_names, [i], "⋮"), *self._cells(i, columns)] for i in block]
            for block in rows
        ]
        lines = _align([header, *(line for block in body for line in block)])
        rule = for_console("─") * max(map(len, lines))
        for end in np.cumsum([len(block) for block in rows[:-1]])[::-1]:
            lines.insert(1 + end, rule)
        return "\n".join(lines)

    def latex(self, most: float = MOST_SHOWN) -> str:
        """An array with its names along the top and the right side. It needs amsmath only."""
        rows, columns = shown_indices(self.row_blocks, most), self._column_blocks(most)
        layout = "|" + "|".join("r" * len(block) for block in columns) + "|l"
        top = [_latex_name(name) for b in columns for name in _names(self.column_names, b, "⋯")]
        lines = [" & ".join([*top, ""]) + r" \\ \hline"]
        for block in rows:
            for i in block:
                cells = [_latex_number(cell) for part in self._cells(i, columns) for cell in part]
                name = "" if i is None else _latex_name(self.row_names[i])
                tall = any("frac" in cell for cell in cells)
                lines.append(
                    " & ".join([*cells, name + (r"\vphantom{\Big|}" if tall else "")]) + r" \\"
                )
            lines[-1] += r" \hline"
        array = "\n".join([rf"\begin{{array}}{{{layout}}}", *lines, r"\end{array}"])
        return f"{self.symbol} = {array}"

    def table(self, most: int) -> Table:
        """A table with up to about `most` rows and columns."""
        columns = [[j for block in self._column_blocks(most) for j in block]]
        rows = [i for block in shown_indices(self.row_blocks, most) for i in block]
        body = ((*_names(self.row_names, [i], "⋮"), *self._cells(i, columns)[0]) for i in rows)
        return Table(("", *_names(self.column_names, columns[0], "⋯")), tuple(body), self.symbol)

    def _column_blocks(self, most: float = MOST_SHOWN) -> list[Block]:
        return [*shown_indices(self.column_blocks, most), [len(self.column_names) - 1]]

    def _cells(self, i: int | None, columns: list[Block]) -> list[list[str]]:
        if i is None:
            return [["⋱" if j is None else "⋮" for j in block] for block in columns]
        return [
            ["⋯" if j is None else entry_text(self.entry(i, j), self.exact) for j in block]
            for block in columns
        ]


def entry_text(value: Any, exact: bool, digits: int = 4) -> str:
    """A fraction if the number is exact and not too long, and else a few significant digits."""
    if exact and value != np.inf:
        fraction = as_fraction(value)
        if max(abs(fraction.numerator), fraction.denominator) < _LONGEST:
            is_noise = isinstance(value, float) and fraction.denominator > 10**6
            return number(value, digits) if is_noise else str(fraction)
    return number(float(value), digits)


def shown_indices(sizes: Sequence[int], most: float = MOST_SHOWN) -> list[Block]:
    """The indices of blocks of these sizes. Past `most` in all, each block loses its middle.

    >>> shown_indices([1, 20])
    [[0], [1, 2, None, 20]]
    """
    ranges = [range(*ends) for ends in pairwise(accumulate(sizes, initial=0)) if ends[0] < ends[1]]
    if sum(sizes) <= most:
        return [list(block) for block in ranges]
    room = max(4, int(most) // len(ranges) - 2)
    return [list(b) if len(b) <= room else [*b[: room - 2], None, b[-1]] for b in ranges]


def _names(names: Sequence[str], block: Block, gap: str) -> list[str]:
    return [gap if i is None else printable(names[i]) for i in block]


def _align(lines: list[list[list[str]]]) -> list[str]:
    flat = [[for_console(cell) for part in line for cell in (*part, "│")] for line in lines]
    widths = [max(map(len, column)) for column in zip(*flat, strict=True)]
    return [
        "  ".join([cells[0].ljust(widths[0]), *map(str.rjust, cells[1:], widths[1:])])
        for cells in flat
    ]


def _latex_number(cell: str) -> str:
    dots = {"⋯": r"\cdots", "⋮": r"\vdots", "⋱": r"\ddots"}
    cell = re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", cell)
    return dots.get(cell) or re.sub(r"e\+?(-?)0*(\d+)", r"{\\cdot}10^{\1\2}", cell)


def _latex_name(name: str) -> str:
    if name == "⋯":
        return r"\cdots"
    # A symbol such as w1, alone or compared with one character, is mathematics. The rest is text.
    if symbol := re.fullmatch(r"([A-Za-zαβδλμνξρ])([*⁺⁻]?)(\d*)(?: ([≤≥]) ([A-Z0-9]))?", name):
        letter, mark, index, relation, bound = symbol.groups(default="")
        base = letter if letter.isascii() else latex_text(letter)
        mark = {"*": "^*", "⁺": "^+", "⁻": "^-", "": ""}[mark]
        relation = {"≤": r" \le ", "≥": r" \ge ", "": ""}[relation]
        return base + mark + (index and f"_{{{index}}}") + relation + bound
    return latex_text(name)
