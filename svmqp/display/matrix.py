"""A matrix with named rows and columns, ruled into blocks, as text and as LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import scipy.sparse as sp

from svmqp.display.table import Table
from svmqp.display.text import for_console, latex_text, number, printable

# The indices shown of one block of rows or columns. None stands for those left out.
Block = list[int | None]

MOST_SHOWN = 12


@dataclass(frozen=True)
class LabelledMatrix:
    """A matrix with its right-hand side as the last column.

    Neighbouring names that differ only in their numbers, such as ξ0 and ξ1, form a block.
    """

    symbol: str
    values: sp.csr_array | np.ndarray
    row_names: Sequence[str]
    column_names: Sequence[str]

    def text(self) -> str:
        """Aligned columns, with rules between the blocks."""
        rows, columns = blocks_of(self.row_names), self._column_blocks()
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

    def latex(self) -> str:
        """An array with its names along the top and the right side. It needs amsmath only."""
        rows, columns = blocks_of(self.row_names), self._column_blocks()
        layout = "|" + "|".join("r" * len(block) for block in columns) + "|l"
        top = [_latex_name(name) for b in columns for name in _names(self.column_names, b, "⋯")]
        lines = [" & ".join([*top, ""]) + r" \\ \hline"]
        for block in rows:
            for i in block:
                cells = [_latex_number(cell) for part in self._cells(i, columns) for cell in part]
                name = "" if i is None else _latex_name(self.row_names[i])
                lines.append(" & ".join([*cells, name]) + r" \\")
            lines[-1] += r" \hline"
        array = "\n".join([rf"\begin{{array}}{{{layout}}}", *lines, r"\end{array}"])
        return f"{self.symbol} = {array}"

    def table(self, most: int) -> Table:
        """A table with up to about `most` rows and columns."""
        columns = [[j for block in self._column_blocks(most) for j in block]]
        rows = [i for block in blocks_of(self.row_names, most) for i in block]
        body = ((*_names(self.row_names, [i], "⋮"), *self._cells(i, columns)[0]) for i in rows)
        return Table(("", *_names(self.column_names, columns[0], "⋯")), tuple(body), self.symbol)

    def _column_blocks(self, most: int = MOST_SHOWN) -> list[Block]:
        return [*blocks_of(self.column_names[:-1], most), [len(self.column_names) - 1]]

    def _cells(self, i: int | None, columns: list[Block]) -> list[list[str]]:
        if i is None:
            return [["⋱" if j is None else "⋮" for j in block] for block in columns]
        return [
            ["⋯" if j is None else number(float(self.values[i, j]), 4) for j in block]
            for block in columns
        ]


def blocks_of(names: Sequence[str], most: int = MOST_SHOWN) -> list[Block]:
    """The indices grouped into blocks. Past `most` in all, each block loses its middle."""
    groups = groupby(range(len(names)), key=lambda i: re.sub(r"\d+", "", names[i]))
    blocks: list[Block] = [list(indices) for _, indices in groups]
    if len(blocks) > 4:  # names without a pattern
        blocks = [list(range(len(names)))]
    if len(names) <= most:
        return blocks
    room = max(4, most // len(blocks) - 2)
    return [b if len(b) <= room else [*b[: room - 2], None, b[-1]] for b in blocks]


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
    return dots.get(cell) or re.sub(r"e\+?(-?)0*(\d+)", r"{\\cdot}10^{\1\2}", cell)


def _latex_name(name: str) -> str:
    if name == "⋯":
        return r"\cdots"
    # A symbol such as w1, or a bound such as α3 ≤ C, is mathematics. Anything else is text.
    if symbol := re.fullmatch(r"([A-Za-zαλνξ])(\d*)(?: ([≤≥]) ([0C]))?", name):
        letter, index, relation, bound = symbol.groups(default="")
        base = letter if letter.isascii() else latex_text(letter)
        relation = {"≤": r" \le ", "≥": r" \ge ", "": ""}[relation]
        return base + (index and f"_{{{index}}}") + relation + bound
    return latex_text(name)
