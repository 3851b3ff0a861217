"""A table of results, and the base class of all that shows itself as tables and sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING, Any

from svmqp.display.text import FAIL, PASS, number, printable

if TYPE_CHECKING:
    import pandas

__all__ = ["FAIL", "PASS", "Displayed", "Table", "as_html"]

MOST_ROWS = 40

# The classes keep MathJax, in JupyterLab and in nbconvert, from typesetting a user's "$x$".
_PLAIN_TEXT = 'class="svmqp tex2jax_ignore mathjax_ignore"'
_VERDICT_STYLES = {PASS: "color:#009e73;font-weight:bold", FAIL: "color:#d55e00;font-weight:bold"}


class Displayed:
    """Prints as text in a terminal and as HTML in a notebook, both made from `blocks`."""

    def blocks(self) -> Sequence["str | Table"]:
        """The sentences and tables to show, in order."""
        raise NotImplementedError

    def __repr__(self) -> str:
        from svmqp.display.terminal import as_text  # rich is slow to import

        return as_text(self.blocks())

    def _repr_html_(self) -> str:
        return as_html(self.blocks())


@dataclass(frozen=True, repr=False)
class Table(Displayed):
    """Rows of values under named columns. `table["name"]` is a column; long tables are elided.

    `rows` are tuples, with a value for each of `columns`, and the `title` stands above them.

    >>> table = Table(("point", "α"), ((0, 0.5), (1, 0.0)))
    >>> table["α"], table.to_records()[0]
    ([0.5, 0.0], {'point': 0, 'α': 0.5})
    """

    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    title: str = ""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> list[Any]:
        return [record[column] for record in self.to_records()]

    def to_records(self) -> list[dict[str, Any]]:
        """One dictionary for each row."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def to_pandas(self) -> "pandas.DataFrame":
        """The whole table as a DataFrame.

        >>> Table(("point", "α"), ((0, 0.5), (1, 0.0))).to_pandas().shape
        (2, 2)
        """
        import pandas  # slow to import

        return pandas.DataFrame(list(self.rows), columns=list(self.columns))

    def blocks(self) -> Sequence["str | Table"]:
        return [self]

    def cells(self, most: int = MOST_ROWS) -> list[list[str]]:
        """The rows that are shown, as text."""
        rows = self.rows
        if len(rows) > most:
            rows = (*rows[: most - 10], ("⋮",) * len(self.columns), *rows[-9:])
        return [[_cell(value) for value in row] for row in rows]


def as_html(blocks: Sequence[str | Table], most_rows: int = MOST_ROWS) -> str:
    """An HTML fragment, in which every cell and sentence is escaped."""
    parts = (
        _html_table(block, most_rows)
        if isinstance(block, Table)
        else f"<p>{escape(printable(block))}</p>"
        for block in blocks
    )
    return f"<div {_PLAIN_TEXT}>{''.join(parts)}</div>"


def _cell(value: Any) -> str:
    if isinstance(value, float | Fraction):
        return number(value)
    return "" if value is None else printable(str(value))


def _html_table(table: Table, most_rows: int) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        items = (
            f'<{tag} style="text-align:left;{_VERDICT_STYLES.get(cell, "")}">{escape(cell)}</{tag}>'
            for cell in cells
        )
        return f"<tr>{''.join(items)}</tr>"

    title = f"<p><b>{escape(printable(table.title))}</b></p>" if table.title else ""
    head = row("th", [printable(column) for column in table.columns])
    body = "".join(row("td", cells) for cells in table.cells(most_rows))
    return (
        f'{title}<table style="margin-left:0;table-layout:auto">'
        f"<thead>{head}</thead><tbody>{body}</tbody></table>"
    )
