"""Tables of text, read and written so that no cell changes: 007 keeps its zeros."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from svmqp.data.cells import folded
from svmqp.data.delimited import split
from svmqp.data.header import FileRow
from svmqp.data.limits import check_shape
from svmqp.data.reader import is_workbook
from svmqp.data.source import Source, load, text_lines
from svmqp.data.wording import listed
from svmqp.data.workbook import opened_sheets, rows_of
from svmqp.display.text import printable
from svmqp.errors import InputError

Rows = Sequence[Sequence[Any]]

_MOST_TITLES = 30


class TextTable(NamedTuple):
    """Each row has a cell for each column, unless it spills over into more."""

    header: list[str]
    rows: list[FileRow]

    def is_ragged(self, row: FileRow) -> bool:
        """Whether the row has cells that stand under no column."""
        return any(row.cells[len(self.header) :])


def heading(cell: str) -> str:
    """What the spellings of a column's name have in common.

    >>> heading("Q1.alpha_star (5 numbers)"), heading(" ID  Number:")
    ('q1 alpha star', 'id number')
    """
    words = re.sub(r"(?<=\w)\s*[(\[].*", "", folded(cell))
    return " ".join(re.findall(r"[^\W_]+\*?", words))


def read_grid(source: Source, merit: Callable[[list[str]], int], wanted: str) -> TextTable:
    """The table under the row with the most `merit`, on whichever sheet or separator gives it."""
    best, seen = (0, 0, [FileRow(0, [])]), list[str]()
    for rows in _readings(load(source, [])):
        for i, row in enumerate(rows[:_MOST_TITLES]):
            filled = [cell for cell in row.cells if cell]
            seen = max(seen, filled, key=len)
            if (score := merit([*map(heading, row.cells)])) and (score, len(filled)) > best[:2]:
                best = score, len(filled), rows[i:]
    if not best[0]:
        raise InputError(f"No row names {wanted} The longest row has {listed(seen)}.")
    (_, header), *body = best[2]
    header = header[: max(j for j, cell in enumerate(header) if cell) + 1]
    check_shape(len(body), len(header))
    rows = [FileRow(line, cells + [""] * (len(header) - len(cells))) for line, cells in body]
    # Two exports that were pasted together repeat the header.
    return TextTable(header, [r for r in rows if any(r.cells) and r.cells[: len(header)] != header])


def _readings(content: bytes) -> Iterator[list[FileRow]]:
    if content.startswith(b"PK\x03\x04") and is_workbook(content):
        with opened_sheets(content) as sheets:
            tables = [rows_of(sheet, _as_shown) for sheet in sheets.values()]
        yield from tables
        return
    lines, errors = text_lines(content, None)[0], []
    lines = ["" if line.startswith(("# ", "```")) else line for line in lines]
    separators = [mark for mark in ",;\t|" if any(mark in line for line in lines[:_MOST_TITLES])]
    for separator in separators or [","]:
        try:
            rows = [*split(lines, separator)]
        except InputError as error:
            if not (rows := _regular(lines, separator)):
                errors.append(error)
        yield [FileRow(n, [*map(_unguarded, cells)]) for n, cells in rows]
    if len(errors) == max(len(separators), 1):
        raise errors[0]


def _regular(lines: list[str], separator: str) -> list[FileRow]:
    """The rows of faultless CSV. `split` takes an answer of many lines for an unclosed quote."""
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, strict=True)
    try:
        rows = [FileRow(reader.line_num - "".join(r).count("\n"), r) for r in reader if r]
    except csv.Error:
        return []
    return rows if len({len(row.cells) for row in rows}) == 1 else []


def _shown(text: str) -> str:
    """Without control characters, but with the lines of a long answer."""
    return "\n".join(map(printable, text.split("\n")))


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and re.fullmatch("00+", cell.number_format or ""):
        return f"{value:0{len(cell.number_format)}.0f}" if value == int(value) else str(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


def _unguarded(cell: str) -> str:
    """The text inside what keeps a spreadsheet from computing it."""
    match = re.fullmatch(r"""="(.*)"|'([-+=@\d].*)""", cell := cell.strip(), re.DOTALL)
    return (match[1] or match[2] or "") if match else cell


def as_csv(rows: Rows) -> bytes:
    """UTF-8 with the mark that Excel needs. An apostrophe keeps text from being a formula."""

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value if value is None else f"{value:.10g}"
        if value.lstrip().startswith(tuple("=+-@")) and value != "-":  # Moodle's empty cell
            return f"'{_shown(value)}"
        return _shown(value)

    text = io.StringIO()
    csv.writer(text).writerows([*map(cell, row)] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """A workbook in which text stays text, even when it is typed into a cell that holds ""."""
    from openpyxl import Workbook  # slow to import
    from openpyxl.styles import Font
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "B2"
        for i, row in enumerate(rows, start=1):
            for j, value in enumerate(row, start=1):
                cell = sheet.cell(i, j)
                cell.value = _shown(value) or None if isinstance(value, str) else value
                if isinstance(value, str):
                    cell.data_type, cell.number_format = "s" if value else "n", "@"
        for top, column in zip(sheet[1], zip(*rows, strict=True), strict=True):
            top.font = Font(bold=True)
            width = max(len(str(value or "")) for value in column)
            sheet.column_dimensions[top.column_letter].width = min(max(width, 8) + 3, 60)
    # Without the time of day in it, the same table is the same file.
    book.properties.created = book.properties.modified = datetime(2000, 1, 1)
    dated, timeless = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(dated, "w")).save()
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(timeless, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return timeless.getvalue()
