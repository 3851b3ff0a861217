"""From rows of cells to named columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from svmqp.data.cells import is_number, tidy
from svmqp.data.header import Head, find_head
from svmqp.data.limits import check_shape
from svmqp.data.table import JOINT, Column, Row
from svmqp.data.wording import counted, listed, option, places, quoted
from svmqp.errors import InputError

_BLOCK_CELLS = 200_000


def to_columns(
    rows: Iterable[Row], header: bool | None, comment: Row | None, notes: list[str]
) -> tuple[list[Column], bool]:
    """The columns of the table, and whether it has a header."""
    rows = iter(rows)
    sample = _sample(rows)
    if not sample:
        raise InputError("The file holds no rows of data. Save the data again.")
    head = find_head(sample, header, comment)
    if head.least < 2:
        raise InputError(
            f"There is only one column: line {sample[-1].line} holds "
            f"{quoted(sample[-1].cells[0])}. Each point needs features and a label. "
            f"If they are there, set {option('separator')}."
        )
    for row in head.skipped:
        values = re.split(r"[\s,;|]+", " ".join(row.cells).strip())
        if len(values) == head.least and all(map(is_number, values)):
            raise InputError(
                f"Line {row.line} ({listed(row.cells, 6)}) looks like a point with another "
                "separator. Mend the line, or begin it with '# ' if it is no data."
            )
    if head.skipped:
        skipped = places([row.line for row in head.skipped])
        beginnings = listed([next(filter(None, row.cells)) for row in head.skipped], 3)
        notes.append(f"Not read as data: titles or units on {skipped} ({beginnings}).")
    notes.append(f"Line {head.header.line} names the columns." if head.header else "No header.")

    texts, lines = _transpose(chain(head.data, rows), head)
    if not len(lines):
        raise InputError("There is a header, but no data below it. Save the data again.")
    given = [tidy(name) for name in head.header.cells] if head.header else []
    given += [""] * (head.width - len(given))
    uses = Counter(given)
    # Separators and margins leave columns with neither a name nor a cell. They do not count.
    kept = [pair for pair in zip(given, texts, strict=False) if pair[0] or pair[1].strip(JOINT)]
    columns = [
        Column(name or f"column {j}", name if name and uses[name] == 1 else j, text, lines)
        for j, (name, text) in enumerate(kept)
    ]
    return columns, head.header is not None


def _sample(rows: Iterator[Row]) -> list[Row]:
    """Enough rows to tell the top of a table from its body; fewer where they are long."""
    sample, cells = [], 0
    for row in islice(rows, 200):
        sample.append(row)
        cells += len(row.cells)
        if cells > 20_000 and len(sample) >= 16:
            break
    return sample


def _transpose(rows: Iterator[Row], head: Head) -> tuple[list[str], np.ndarray]:
    parts: list[list[str]] = [[] for _ in range(head.width)]
    lines: list[int] = []
    while block := list(islice(rows, max(_BLOCK_CELLS // head.width, 16))):
        lines.extend(row.line for row in block)
        check_shape(len(lines), head.width)
        even = (row.cells if len(row.cells) == head.width else _evened(row, head) for row in block)
        for part, cells in zip(parts, zip(*even, strict=True), strict=True):
            part.append(JOINT.join(map(str.strip, cells)))
    return [JOINT.join(part) for part in parts], np.array(lines, dtype=int)


def _evened(row: Row, head: Head) -> list[str]:
    """Add or remove empty cells at the end of a row. Any other difference is an error."""
    if len(row.cells) < head.least or any(map(str.strip, row.cells[head.width :])):
        raise InputError(
            f"Line {row.line} has {counted(len(row.cells), 'cell')} ({listed(row.cells, 6)}), "
            f"but the table has {head.least} columns. Mend the line, or begin it with '# ' if it "
            f"is no data. A cell that holds the separator needs quotes; {option('separator')} "
            "sets another."
        )
    return (row.cells + [""] * head.width)[: head.width]
