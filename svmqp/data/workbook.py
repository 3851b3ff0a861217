"""Excel workbooks."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from svmqp.data.assemble import from_table
from svmqp.data.cells import JOINT
from svmqp.data.dataset import Dataset
from svmqp.data.header import FileRow
from svmqp.data.limits import MAX_BLANK_CELLS, check_shape
from svmqp.data.options import Options
from svmqp.data.table import to_columns
from svmqp.data.wording import listed, option, quoted
from svmqp.errors import InputError


def read_workbook(content: bytes, options: Options, notes: list[str]) -> Dataset:
    """The data set in the one sheet that holds a table."""
    options.refuse("a workbook", "encoding separator n_features")
    with opened_sheets(content) as sheets:
        name, rows = _chosen_sheet(sheets, options)
    notes.append(f"Read as an Excel workbook, from the sheet {quoted(name)}.")
    columns, named = to_columns(iter(rows), options, None, notes)
    return from_table(columns, options, notes, None, named)


@contextmanager
def opened_sheets(content: bytes) -> Iterator[dict[str, Any]]:
    """The sheets by name. They are read lazily, so damage shows while they are in use."""
    import openpyxl  # slow to import

    try:
        with warnings.catch_warnings():
            # About styles and drawings. No wider, since threads can leave a filter in place.
            warnings.filterwarnings("ignore", module="openpyxl")
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            yield {sheet.title: sheet for sheet in book.worksheets}
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise
        raise InputError(
            f"The workbook is damaged: {quoted(str(error))}. Save it again, or as CSV."
        ) from error


def _chosen_sheet(sheets: dict[str, Any], options: Options) -> tuple[str, list[FileRow]]:
    names, sheet = list(sheets), options.sheet
    wanted = [name for name in names if sheet is None or name.casefold() == str(sheet).casefold()]
    if not wanted:
        raise InputError(f"{option('sheet', sheet)} names no sheet. Choose from {listed(names)}.")
    tables = (
        (name, rows)
        for name in wanted
        for rows in [rows_of(sheets[name], lambda cell: _text(cell.value, options.decimal or "."))]
        if sum(sum(map(bool, row.cells)) > (options.target != "none") for row in rows) > 1
    )
    if not (table := next(tables, None)):
        raise InputError(
            f"There is no table in {listed(wanted)}. Give each point a row, "
            "with its features and its label in cells of their own."
        )
    if next(tables, None):
        raise InputError(
            f"More than one sheet holds a table; the sheets are {listed(names)}. "
            f"Choose one, as in {option('sheet', table[0])}."
        )
    return table


def rows_of(sheet: Any, text: Callable[[Any], str]) -> list[FileRow]:
    """The rows that hold anything, with the `text` of each cell."""
    sheet.reset_dimensions()  # some programs record a wrong size
    rows: list[tuple[int, dict[int, str]]] = []
    reach = width = filled = 0
    for line, cells in enumerate(sheet.iter_rows(), start=1):
        # A cell that has only a colour costs time to pass, but is no part of the table.
        check_shape(line - 1, reach := max(reach, len(cells)), "The sheet")
        texts = ((cell.column, text(cell)) for cell in cells if cell.value is not None)
        if not (row := {column: words for column, words in texts if words}):
            continue
        rows.append((line, row))
        filled += len(row)
        if max(row) > width:
            width, farthest = max(row), cells[max(row) - 1].coordinate
        if len(rows) * width > max(MAX_BLANK_CELLS, 20 * filled):
            raise InputError(
                f"The sheet is almost empty, but it reaches out to the cell {farthest}. That is "
                f"past the limit of {MAX_BLANK_CELLS:,} cells for such a sheet. Delete the cells "
                "that lie far from the table, or copy the table to a new workbook."
            )
    return [FileRow(line, [row.get(j, "") for j in range(1, width + 1)]) for line, row in rows]


def _text(value: object, mark: str) -> str:
    if isinstance(value, float):
        # A fourth decimal keeps 1.234 from being taken for a thousand and more.
        text = repr(value)
        return (text + "0" if text[-4:-3] == "." else text).replace(".", mark)
    return "" if value is None else str(value).replace(JOINT, "").strip()
