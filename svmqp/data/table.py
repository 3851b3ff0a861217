"""From rows of cells to named columns."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from svmqp.data.cells import JOINT, is_number, joined, tidy, unquoted
from svmqp.data.columns import Column
from svmqp.data.header import Body, FileRow, header_and_first_point
from svmqp.data.limits import check_shape
from svmqp.data.options import Options
from svmqp.data.wording import counted, listed, option, places, quoted
from svmqp.errors import InputError


def to_columns(
    rows: Iterator[FileRow], options: Options, comment: FileRow | None, notes: list[str]
) -> tuple[list[Column], bool]:
    """The columns of the table, and whether it has a header, which may be the `comment`."""
    sample, size = [], 0
    for row in islice(rows, 200):
        sample.append(FileRow(row.line, list(map(unquoted, row.cells))))
        if (size := size + len(row.cells)) > 20_000 and len(sample) >= 16:
            break
    if not sample:
        raise InputError("The file holds no rows of data. Save the data again.")
    body = Body(sample)
    header, first = header_and_first_point(sample, body, options.header, comment)
    if body.least < 2 and options.target != "none":
        raise InputError(
            f"There is only one column: line {sample[-1].line} holds "
            f"{quoted(sample[-1].cells[0])}. Each point needs features and a label. "
            f"If they are there, set {option('separator')}."
        )
    titles = [row for row in sample[:first] if not header or row.line != header.line]
    for row in titles:
        values = re.split(r"[\s,;|]+", " ".join(row.cells).strip())
        if len(values) == body.least and all(map(is_number, values)):
            raise InputError(
                f"Line {row.line} ({listed(row.cells, 6)}) looks like a point with another "
                "separator. Correct the line, or begin it with '# ' if it is not data."
            )
    if titles:
        where = places([row.line for row in titles])
        beginnings = listed([next(filter(None, row.cells), "") for row in titles], 3)
        notes.append(f"Not read as data: titles or units on {where} ({beginnings}).")
    notes.append(f"Line {header.line} names the columns." if header else "No header.")
    names = header.cells if header else []
    return transposed(chain(sample[first:], rows), names, body.least, body.width), bool(header)


def transposed(rows: Iterator[FileRow], names: list[str], least: int, width: int) -> list[Column]:
    """The columns of rows that have from `least` to `width` cells, apart from empty ones."""

    def padded(line: int, cells: list[str]) -> list[str]:
        if len(cells) < least or any(map(str.strip, cells[width:])):
            raise InputError(
                f"Line {line} has {counted(len(cells), 'cell')} ({listed(cells, 6)}), but the "
                f"table has {least} columns. Correct the line, or begin it with '# ' if it is not "
                f"data. A cell that holds the separator needs quotes; {option('separator')} "
                "sets another."
            )
        return (cells + [""] * width)[:width]

    parts, lines = [list[str]() for _ in range(width)], list[int]()
    while block := list(islice(rows, max(200_000 // width, 16))):
        lines.extend(row.line for row in block)
        check_shape(len(lines), width)
        even = (row.cells if len(row.cells) == width else padded(*row) for row in block)
        for part, cells in zip(parts, zip(*even, strict=True), strict=True):
            part.append(joined(cells))
    if not lines:
        raise InputError("There is a header, but no data below it. Save the data again.")
    names = [tidy(name) for name in names] + [""] * (width - len(names))
    uses, numbers = Counter(names), np.array(lines)
    # Separators and margins leave columns with neither a name nor a cell. They do not count.
    texts = zip(names, map(JOINT.join, parts), strict=False)
    kept = [(name, text) for name, text in texts if name or text.strip(JOINT)]
    return [
        Column(name or f"column {j + 1}", name if name and uses[name] == 1 else j, text, numbers)
        for j, (name, text) in enumerate(kept)
    ]
