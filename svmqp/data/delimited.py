"""Tables of text: comments, the separator and quotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from svmqp.data.assemble import from_table
from svmqp.data.cells import is_number, unquoted
from svmqp.data.dataset import Dataset
from svmqp.data.header import FileRow
from svmqp.data.limits import check_shape
from svmqp.data.options import Options
from svmqp.data.table import to_columns
from svmqp.data.wording import option, places, quoted
from svmqp.errors import InputError

# In order of preference. A space stands for any run of spaces and tabs.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
# A comment, a code fence or a rule. "#N/A" and "#,x1,x2" begin rows of the table.
_REMARK = re.compile(r" *+(#( |$|#+ |[^\s,;|]*+$)|```|[|+: ]*+(---|===)[-=|+: ]*+$)")


def read_text(lines: list[str], encoding: str, options: Options, notes: list[str]) -> Dataset:
    """The data set in a table of text."""
    options.refuse("a table of text", "sheet n_features")
    separator = options.separator
    if declared := re.fullmatch(r'(?i)"?sep=([\t;|, ])"?[,;\t]*', lines[0]):  # as Excel reads it
        separator, lines[0] = separator or declared[1], ""
    remarks = {i: line for i, line in enumerate(lines, 1) if _REMARK.match(line)}
    for i in remarks:
        lines[i - 1] = ""
    if separator is None:
        separator = max(_SEPARATORS, key=lambda candidate: _merit(lines, candidate))
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator, separator)
    if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n\0':
        raise InputError(
            f"{option('separator')} is {quoted(separator)}. Give one character, 'tab' or 'space'."
        )
    between = _SEPARATORS.get(separator, repr(separator))
    notes.append(f"Read as a table in {encoding}, separated by {between}.")
    if remarks:
        notes.append(f"Not read as data: comments on {places(list(remarks))}.")
    # numpy.savetxt writes its header as a comment, just above the first row.
    above, comment = next((i for i, line in enumerate(lines) if line.strip()), 0), None
    if remarks.get(above, "").strip().startswith("#"):
        with suppress(InputError, StopIteration):
            comment = FileRow(
                above, next(split([remarks[above].strip().lstrip("# ")], separator)).cells
            )
    columns, named = to_columns(split(lines, separator), options, comment, notes)
    return from_table(columns, options, notes, separator, named)


def _merit(lines: list[str], separator: str) -> float:
    """The share of rows with the usual width, less the share of cells that look unsplit."""
    sample: list[list[str]] = []
    with suppress(InputError):  # reported later, if this is the separator
        sample.extend(row.cells[:50] for row in islice(split(lines, separator, sampling=True), 60))
    body = sample[len(sample) // 3 :]  # below any titles
    widths = Counter(len(cells) for cells in body if sum(map(bool, cells)) > 1)
    if not widths:
        return -1.0
    cells = [unquoted(cell)[:200] for row in body for cell in row if cell.strip()]
    others = set("\t;|,") - {separator}
    unsplit = sum(
        bool(others & set(cell)) or all(map(is_number, cell.split()))
        for cell in cells
        if not is_number(cell) or cell.endswith(",")
    )
    return max(widths.values()) / len(body) - unsplit / max(len(cells), 1)


def split(lines: list[str], separator: str, *, sampling: bool = False) -> Iterator[FileRow]:
    """The rows that hold anything, each with the number of its first line."""
    edge = re.escape(separator)
    single = re.compile(rf"(?<![^{edge} ])'((?:[^'\"\\]|\\.|'')*+)'(?= *(?:{edge}|$))|\"[^\"]*+\"")

    def prepared(line: str) -> str:
        line = line[:20_000] if sampling else line
        if separator == " ":
            line = re.sub(r"\s{2,}|[^\S ]", " ", line).strip()
        check_shape(1, line.count(separator), "A line")
        if "'" in line:  # csv knows only one kind of quotation mark
            line = single.sub(lambda m: m[0] if m[1] is None else f'"{m[1]}"', line)
        return line + "\n"

    reader = csv.reader(map(prepared, lines), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A stray quote would otherwise swallow whole rows into one cell.
            long = cells if reader.line_num > line and not sampling else ()
            if any("\n" in cell and cell.count(separator) >= len(cells) - 1 for cell in long):
                raise csv.Error(f"a quoted cell runs on to line {reader.line_num}")
            if any(map(str.strip, cells)):
                yield FileRow(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Cannot split line {line} into cells: {error}. Look there for a quotation mark "
            f"that is not closed, or set {option('separator')}."
        ) from error
