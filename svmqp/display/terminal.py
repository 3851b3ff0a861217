"""Tables and sentences for a terminal of any width and encoding."""

import io
import shutil
import sys
from collections.abc import Sequence
from typing import IO, Protocol

import rich.table
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from svmqp.display.text import FAIL, PASS, for_console, printable

_VERDICT_STYLES = {PASS: "green", FAIL: "bold red"}
_COLUMN_GAP = 2


class Tabular(Protocol):
    """What is printed of a table."""

    @property
    def title(self) -> str: ...

    @property
    def columns(self) -> tuple[str, ...]: ...

    def cells(self) -> list[list[str]]: ...


def show(blocks: Sequence[str | Tabular], file: IO[str] | None = None) -> None:
    """Print the blocks, in colour where the terminal allows it and NO_COLOR is not set."""
    console = Console(file=file or sys.stdout, force_jupyter=False)
    console.width = shutil.get_terminal_size((110, 24)).columns
    for index, block in enumerate(blocks):
        if index and not (isinstance(block, str) and isinstance(blocks[index - 1], str)):
            console.print()
        if not isinstance(block, str):
            _print_table(console, block)
        else:
            # A file or a pipe gets each sentence on one line, where a search can find it.
            console.print(_text(block), soft_wrap=not console.is_terminal)


def as_text(blocks: Sequence[str | Tabular]) -> str:
    """What `show` prints, without colour."""
    buffer = io.StringIO()
    show(blocks, buffer)
    plain = Text.from_ansi(buffer.getvalue()).plain
    return "\n".join(line.rstrip() for line in plain.splitlines())


def _text(words: str, style: str = "") -> Text:
    # Text objects are never read as markup, so a label such as "[bold]" stays as it is.
    return Text(for_console(printable(words)), style=_VERDICT_STYLES.get(words, style))


def _print_table(console: Console, table: Tabular) -> None:
    if table.title:
        console.print(_text(table.title, "bold"))
    header = [_text(column, "bold") for column in table.columns]
    rows = [[_text(cell) for cell in cells] for cells in table.cells()]
    widths = _fit_widths(list(zip(header, *rows, strict=True)), console.width)
    if widths is None:
        # Too narrow for columns without cutting a number in two: one paragraph for each row.
        for first, *rest in rows:
            console.print(first)
            pairs = (
                name + ": " + cell for name, cell in zip(header[1:], rest, strict=True) if cell
            )
            console.print(Padding(Text("; ").join(pairs), (0, 0, 0, 2), expand=False))
        return
    grid = rich.table.Table.grid(padding=(0, _COLUMN_GAP, 0, 0))
    for width in widths:
        grid.add_column(max_width=width, overflow="fold")
    for row in (header, *rows):
        grid.add_row(*row)
    console.print(grid)


def _fit_widths(columns: list[tuple[Text, ...]], room: int) -> list[int] | None:
    """Narrow the widest columns, never below their longest word, until the table fits."""
    widths = [max(cell.cell_len for cell in column) for column in columns]
    least = [
        max((Text(word).cell_len for cell in column for word in cell.plain.split()), default=0)
        for column in columns
    ]
    room -= _COLUMN_GAP * len(columns)
    if sum(least) > room:
        return None
    while sum(widths) > room:
        widths[max(range(len(widths)), key=lambda j: (widths[j] > least[j], widths[j]))] -= 1
    return widths
