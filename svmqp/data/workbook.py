"""From an Excel workbook to rows of cells."""

import io
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

from svmqp.data.limits import check_shape
from svmqp.data.options import Options
from svmqp.data.table import JOINT, Row
from svmqp.data.wording import listed, option, quoted
from svmqp.errors import InputError

if TYPE_CHECKING:
    from openpyxl import Workbook


def split_workbook(content: bytes, options: Options) -> tuple[list[Row], str]:
    """The rows of the sheet that holds the table, and its name."""
    try:
        import openpyxl
    except ImportError as error:
        raise InputError(
            "Reading an Excel workbook needs openpyxl. Install it with `pip install openpyxl` "
            "(the extra svmqp[course] has it), or save the sheet as CSV."
        ) from error
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and drawings, which are not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return _chosen_sheet(book, options)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise
        raise InputError(
            f"The workbook is damaged: {quoted(str(error))}. Save it again, or as CSV."
        ) from error


def _chosen_sheet(book: "Workbook", options: Options) -> tuple[list[Row], str]:
    names = [sheet.title for sheet in book.worksheets]
    wanted = names
    if options.sheet is not None:
        wanted = [name for name in names if name.casefold() == str(options.sheet).casefold()]
        if not wanted:
            raise InputError(
                f"{option('sheet', options.sheet)} names no sheet. Choose from {listed(names)}."
            )
    tables = {}
    for name in wanted:
        book[name].reset_dimensions()  # some programs record a wrong size
        rows = _rows(book[name].iter_rows(values_only=True), options.decimal or ".")
        if sum(sum(map(bool, row.cells)) > 1 for row in rows) > 1:
            tables[name] = rows
        if len(tables) > 1:
            raise InputError(
                f"More than one sheet holds a table; the sheets are {listed(names)}. "
                f"Choose one, as in {option('sheet', next(iter(tables)))}."
            )
    if not tables:
        raise InputError(
            f"There is no table in {listed(wanted)}. Give each point a row, "
            "with its features and its label in cells of their own."
        )
    name, rows = tables.popitem()
    return rows, name


def _rows(values: Iterable[tuple[object, ...]], mark: str) -> list[Row]:
    rows, width = [], 0
    for line, row in enumerate(values, start=1):
        width = max(width, len(row))
        check_shape(line - 1, width, "The sheet")
        cells = [_text(value, mark) for value in row]
        if any(cells):
            rows.append(Row(line, cells))
    for padded in rows:
        padded.cells.extend([""] * (width - len(padded.cells)))
    return rows


def _text(value: object, mark: str) -> str:
    if isinstance(value, float):
        # A fourth decimal keeps 1.234 from being taken for a thousand and more.
        text = repr(value)
        return (text + "0" if text[-4:-3] == "." else text).replace(".", mark)
    return "" if value is None else str(value).replace(JOINT, "").strip()
