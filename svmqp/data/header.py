"""Where a table begins: which of the first rows are titles, which is the header, which are data."""

from collections import Counter
from typing import NamedTuple

from svmqp.data.cells import folded, is_missing, is_number
from svmqp.data.wording import listed, option
from svmqp.errors import InputError

_LABEL_NAMES = {"label", "labels", "class", "target", "y", "outcome", "category", "species"}


class FileRow(NamedTuple):
    """The cells that begin on one line of a file."""

    line: int
    cells: list[str]


class Body:
    """What the rows of a table are like, judged below the first of them."""

    def __init__(self, sample: list[FileRow]) -> None:
        lower = [row.cells for row in sample[len(sample) // 2 :]]
        self.width = Counter(map(len, lower)).most_common(1)[0][0]
        columns = list(zip(*(row for row in lower if len(row) == self.width), strict=True))
        self.used = [j for j, column in enumerate(columns) if any(column)] or [0]
        self.least = self.used[-1] + 1  # the width without trailing separators
        self.numeric = set()
        for j in self.used:
            present = [cell for cell in columns[j] if not is_missing(cell, among_numbers=True)]
            if 2 * sum(map(is_number, present)) >= max(len(present), 1):
                self.numeric.add(j)
        cells = (pair for row in sample for pair in enumerate(row.cells))
        self.words = Counter((j, folded(cell)) for j, cell in cells if j not in self.numeric)


class _TopRow:
    """One of the first rows, compared with the body."""

    def __init__(self, row: FileRow, body: Body) -> None:
        self.line, self.cells = row
        filled = {j: cell for j, cell in enumerate(row.cells) if cell}
        as_wide = len(row.cells) >= body.least and not any(row.cells[body.width :])
        self.fits = as_wide and 2 * len(filled) > len(body.used)
        # In the columns of numbers, it has so many numbers and words.
        above = [filled[j] for j in body.numeric & set(filled)]
        self.numbers = sum(map(is_number, above))
        self.words = sum(not is_missing(cell, among_numbers=True) for cell in above) - self.numbers
        # In the other columns, so many of its words come again, and so many do not.
        again = [body.words[j, folded(filled[j])] > 1 for j in set(filled) - body.numeric]
        self.known, self.new = sum(again), len(again) - sum(again)
        self.is_data = self.fits and not self.words and (self.numbers or self.known > self.new)
        self.is_names = self.fits and not self.numbers and (self.words > 1 or not self.known)
        no_units = set(row.cells) <= {"", "-", "–", "—"}
        self.is_units = not (self.numbers or self.known) and (self.words or no_units)


def header_and_first_point(
    sample: list[FileRow], body: Body, header: bool | None, comment: FileRow | None
) -> tuple[FileRow | None, int]:
    top = [_TopRow(row, body) for row in sample]
    start = next((i for i, row in enumerate(top) if row.is_data), len(top) - 1)
    if header is not False and (at := _header_position(top, start, header)) is not None:
        return sample[at], next(
            (i for i in range(at + 1, start) if not top[i].is_units), max(at + 1, start)
        )
    if header is not False and start > 0:
        # R leaves the column of row names without even an empty name.
        shifted = FileRow(top[start - 1].line, ["", *top[start - 1].cells])
        names = [row.cells[0] for row in top[start:]]
        alike = all(map(str.isdigit, names)) or not any(map(is_number, names))
        if _TopRow(shifted, body).is_names and alike and len(set(names)) == len(names):
            return shifted, start

    def is_title(i: int) -> bool:
        # With no header to end them, titles must be plain: one cell, or an empty line below.
        first, *others = top[i].cells
        apart = not any(others) or top[start].line - top[i].line > start - i
        return apart and not (top[i].fits or top[i].known or not first or is_number(first))

    named = header is not False and comment and _TopRow(comment, body).is_names
    return comment if named else None, next((i for i in range(start) if not is_title(i)), start)


def _header_position(top: list[_TopRow], start: int, header: bool | None) -> int | None:
    def merit(i: int) -> tuple[bool, int]:
        # A title has an empty line below it, and a row of groups or units has fewer names.
        touches_next = i + 1 == len(top) or top[i + 1].line == top[i].line + 1
        return touches_next, len(set(top[i].cells) - {""})

    if named := [i for i in range(max(start, 1)) if top[i].is_names]:
        return max(named, key=merit)
    at = next((i for i in range(start + 1) if top[i].fits), None)
    if at is None or any(len(row.cells) == len(top[at].cells) - 1 for row in top[:at]):
        return None
    # Names may be numbers: years, or the 0, 1, 2 that pandas gives columns that have none.
    row, *below = top[at:]
    cells = [cell for cell in row.cells if cell]
    numbers = [cell for cell in cells if is_number(cell)]
    counting = bool(numbers) and numbers == [str(j) for j in range(len(numbers))]
    if header or (counting and (not row.cells[0] or (len(numbers) > 1 and row.words))):
        return at
    names_the_label = not row.known and any(folded(cell) in _LABEL_NAMES for cell in cells)
    if names_the_label and all(len(cell) > 1 or cell in numbers for cell in cells):
        return at
    years = [int(cell) for cell in numbers if cell.isdecimal() and len(cell) < 9]
    rising = len(years) == len(numbers) > 1 and years == sorted(set(years))
    lone_word = row.new > 0 and len(below) > 3 and all(other.known for other in below)
    doubtful = (counting and len(numbers) > 2) or (rising and lone_word)
    if row.is_data and (row.known or not doubtful):
        return None
    raise InputError(
        f"Line {row.line} ({listed(cells, 5)}) could be the names of the columns or the first "
        f"point. Say which, with {option('header', True)} or {option('header', False)}."
    )
