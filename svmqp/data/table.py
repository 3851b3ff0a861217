"""A table of text cells, on its way from a file to numbers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmqp.data.options import ColumnKey
from svmqp.data.wording import quoted

# Joins the cells of a column into one string, which takes a fraction of the memory of a list.
JOINT = "\0"


class Row(NamedTuple):
    """The cells that begin on one line of a file."""

    line: int
    cells: list[str]


@dataclass(frozen=True, eq=False)
class Column:
    """One column. `key` is its name, or its number where it has no name of its own."""

    name: str
    key: ColumnKey
    text: str
    lines: np.ndarray
    unit: str = "line"

    @property
    def cells(self) -> list[str]:
        """The cells, from top to bottom."""
        return self.text.split(JOINT)

    @property
    def title(self) -> str:
        """How a message refers to the column."""
        return f"column {quoted(self.key)}"

    def at(self, row: int) -> str:
        """How a message begins that is about one cell."""
        cell = self.cells[row]
        content = f"holds {quoted(cell)}" if cell else "is empty"
        return f"On {self.unit} {self.lines[row]}, {self.title} {content}"
