"""From lines of text to rows of cells: comments, the separator and quotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from svmqp.data.cells import is_number
from svmqp.data.limits import check_shape
from svmqp.data.table import Row
from svmqp.data.wording import option, places, quoted
from svmqp.errors import InputError

# In order of preference. A space stands for any run of spaces and tabs.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " "}
_SAMPLE_ROWS = 60
# A comment, a code fence or a rule. "#N/A" and "#,x1,x2" begin rows of the table.
_REMARK = re.compile(r" *+(#( |$|#+ |[^\s,;|]*+$)|```|[|+: ]*+(---|===)[-=|+: ]*+$)")
_DECLARED = re.compile(r'(?i)"?sep=([\t;|, ])"?[,;\t]*')


def split_text(
    lines: list[str], separator: str | None, notes: list[str]
) -> tuple[Iterator[Row], str, Row | None]:
    """The rows, their separator, and the comment above them, which may hold their names."""
    lines = list(lines)
    if declared := _DECLARED.fullmatch(lines[0]):  # Excel's way to name the separator
        separator, lines[0] = separator or declared[1], ""
    remarks = {i: line for i, line in enumerate(lines) if _REMARK.match(line)}
    for i in remarks:
        lines[i] = ""
    if remarks:
        notes.append(f"Not read as data: comments on {places([i + 1 for i in remarks])}.")
    if separator is None:
        separator = max(SEPARATORS, key=lambda candidate: _merit(lines, candidate))
    else:
        separator = _checked(separator)

    # numpy.savetxt writes its header as a comment.
    first = next((i for i, line in enumerate(lines) if line.strip()), 0)
    above = remarks.get(first - 1, "").strip()
    comment = None
    if above.startswith("#"):
        with suppress(InputError, StopIteration):
            comment = Row(first, next(_rows([above.lstrip("# ")], separator)).cells)
    return _rows(lines, separator), separator, comment


def _checked(separator: str) -> str:
    separator = _SPELLED.get(separator, separator)
    if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n\0':
        raise InputError(
            f"{option('separator')} is {quoted(separator)}. Give one character, 'tab' or 'space'."
        )
    return separator


def _merit(lines: list[str], separator: str) -> float:
    """The share of rows with the usual width, less the share of cells that look unsplit."""
    sample = []
    with suppress(InputError):  # reported later, if this is the separator
        for row in _rows(lines, separator, sampling=True):
            sample.append(row.cells[:50])
            if len(sample) == _SAMPLE_ROWS:
                break
    body = sample[len(sample) // 3 :]  # below any titles
    widths = Counter(len(cells) for cells in body if sum(map(bool, cells)) > 1)
    if not widths:
        return -1.0
    cells = [cell.strip() for row in body for cell in row if cell.strip()]
    unsplit = sum(_looks_unsplit(cell[:200], separator) for cell in cells)
    return max(widths.values()) / len(body) - unsplit / max(len(cells), 1)


def _looks_unsplit(cell: str, separator: str) -> bool:
    if is_number(cell) and not cell.endswith(","):
        return False
    others = (mark for mark in "\t;|," if mark != separator)
    return any(mark in cell for mark in others) or all(map(is_number, cell.split()))


def _rows(lines: list[str], separator: str, *, sampling: bool = False) -> Iterator[Row]:
    """The rows that hold anything, each with the number of its first line."""
    prepared = (_prepared(line[:20_000] if sampling else line, separator) for line in lines)
    reader = csv.reader(prepared, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A stray quote would otherwise swallow whole rows into one cell.
            if reader.line_num > line and not sampling and _holds_a_row(cells, separator):
                raise csv.Error(f"a quoted cell runs on to line {reader.line_num}")
            if any(map(str.strip, cells)):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Cannot split line {line} into cells: {error}. Look there for a quotation mark "
            f"that is not closed, or set {option('separator')}."
        ) from error


def _prepared(line: str, separator: str) -> str:
    if separator == " ":
        line = re.sub(r"\s{2,}|[^\S ]", " ", line).strip()
    check_shape(1, line.count(separator), "A line")
    return line + "\n"


def _holds_a_row(cells: list[str], separator: str) -> bool:
    return any("\n" in cell and cell.count(separator) >= len(cells) - 1 for cell in cells)
