"""Where a table begins: which of the first rows are titles, which is the header, which are data."""

from collections import Counter
from dataclasses import dataclass

from svmqp.data.cells import folded, is_missing, is_number
from svmqp.data.table import Row
from svmqp.data.wording import listed, option
from svmqp.errors import InputError

_LABEL_NAMES = {"label", "labels", "class", "target", "y", "outcome", "category", "species"}


@dataclass(frozen=True)
class Head:
    """The first rows of a table, sorted out."""

    header: Row | None
    skipped: list[Row]
    data: list[Row]
    width: int  # the usual number of cells in a row
    least: int  # the same, without the empty cells that trailing separators make


@dataclass(frozen=True)
class _Evidence:
    """How one row compares with the body of the table."""

    fits: bool  # it is as wide, and mostly filled
    numbers: int  # numbers in columns of numbers
    words: int  # words in columns of numbers
    known: int  # words that come again in their column
    new: int  # words that do not

    @property
    def is_data(self) -> bool:
        return self.fits and not self.words and (self.numbers > 0 or self.known > self.new)

    @property
    def is_names(self) -> bool:
        return self.fits and not self.numbers and (self.words > 1 or not self.known)


class _Body:
    """What the rows of a table are like, judged below the first of them."""

    def __init__(self, sample: list[Row]) -> None:
        lower = [row.cells for row in sample[len(sample) // 2 :]]
        self.width = Counter(map(len, lower)).most_common(1)[0][0]
        columns = list(zip(*(row for row in lower if len(row) == self.width), strict=True))
        self.used = [j for j, column in enumerate(columns) if any(column)]
        self.least = self.used[-1] + 1
        self.numeric = {j for j in self.used if _mostly_numbers(columns[j])}
        self.words = Counter(
            (j, folded(cell))
            for row in sample
            for j, cell in enumerate(row.cells)
            if j not in self.numeric
        )

    def compare(self, cells: list[str]) -> _Evidence:
        filled = [(j, cell) for j, cell in enumerate(cells) if cell]
        present = [
            cell
            for j, cell in filled
            if j in self.numeric and not is_missing(cell, among_numbers=True)
        ]
        numbers = sum(map(is_number, present))
        again = [self.words[j, folded(cell)] > 1 for j, cell in filled if j not in self.numeric]
        fits = len(cells) >= self.least and not any(cells[self.width :])
        return _Evidence(
            fits=fits and 2 * len(filled) > len(self.used),
            numbers=numbers,
            words=len(present) - numbers,
            known=sum(again),
            new=len(again) - sum(again),
        )


def _mostly_numbers(column: tuple[str, ...]) -> bool:
    present = [cell for cell in column if not is_missing(cell, among_numbers=True)]
    return 2 * sum(map(is_number, present)) >= max(len(present), 1)


def find_head(sample: list[Row], header: bool | None, comment: Row | None) -> Head:
    """Sort out the first rows. `header` is the user's word on it, if there is one."""
    sample = [Row(row.line, [cell.strip() for cell in row.cells]) for row in sample]
    body = _Body(sample)
    seen = [body.compare(row.cells) for row in sample]
    start = next((i for i, evidence in enumerate(seen) if evidence.is_data), len(sample) - 1)
    at = None if header is False else _header_position(sample, seen, start, header)

    if at is None and header is not False and start > 0:
        # R leaves the column of row names without even an empty name.
        shifted = Row(sample[start - 1].line, ["", *sample[start - 1].cells])
        if body.compare(shifted.cells).is_names and _has_row_names(sample[start:]):
            return Head(shifted, sample[: start - 1], sample[start:], body.width, body.least)
    if at is None:
        first = 0
        while first < start and _is_title(sample, seen, first, start):
            first += 1
        names = None
        if header is not False and comment and body.compare(comment.cells).is_names:
            names = comment
        return Head(names, sample[:first], sample[first:], body.width, body.least)

    first = at + 1
    while first < start and _is_units(sample[first], seen[first]):
        first += 1
    skipped = sample[:at] + sample[at + 1 : first]
    return Head(sample[at], skipped, sample[first:], body.width, body.least)


def _header_position(
    sample: list[Row], seen: list[_Evidence], start: int, header: bool | None
) -> int | None:
    def merit(i: int) -> tuple[bool, int]:
        # A title has an empty line below it, and a row of groups or units has fewer names.
        touches_next = i + 1 == len(sample) or sample[i + 1].line == sample[i].line + 1
        return touches_next, len(set(sample[i].cells) - {""})

    named = [i for i in range(max(start, 1)) if seen[i].is_names]
    if named:
        return max(named, key=merit)
    first = next((i for i in range(start + 1) if seen[i].fits), None)
    if first is None or any(
        len(row.cells) == len(sample[first].cells) - 1 for row in sample[:first]
    ):
        return None
    return first if header or _is_header_with_numbers(sample[first], seen[first:]) else None


def _is_header_with_numbers(row: Row, seen: list[_Evidence]) -> bool:
    """Names may be numbers: years, or the 0, 1, 2 that pandas gives columns that have none."""
    evidence, *below = seen
    cells = [cell for cell in row.cells if cell]
    numbers = [cell for cell in cells if is_number(cell)]
    counting = bool(numbers) and numbers == [str(j) for j in range(len(numbers))]
    names_the_label = not evidence.known and any(folded(cell) in _LABEL_NAMES for cell in cells)
    if counting and (not row.cells[0] or (len(numbers) > 1 and evidence.words)):
        return True
    if names_the_label and all(len(cell) > 1 or cell in numbers for cell in cells):
        return True
    years = [int(cell) for cell in numbers if cell.isdecimal() and len(cell) < 9]
    rising = len(years) == len(numbers) > 1 and years == sorted(set(years))
    lone_word = evidence.new > 0 and len(below) > 3 and all(other.known for other in below)
    doubtful = (counting and len(numbers) > 2) or (rising and lone_word)
    if evidence.is_data and (evidence.known or not doubtful):
        return False
    raise InputError(
        f"Line {row.line} ({listed(cells, 5)}) could be the names of the columns or the first "
        f"point. Say which, with {option('header', True)} or {option('header', False)}."
    )


def _is_units(row: Row, evidence: _Evidence) -> bool:
    no_units = set(row.cells) <= {"", "-", "–", "—"}
    return not (evidence.numbers or evidence.known) and (evidence.words > 0 or no_units)


def _has_row_names(rows: list[Row]) -> bool:
    names = [row.cells[0] for row in rows]
    distinct = len(set(names)) == len(names)
    return distinct and (all(map(str.isdigit, names)) or not any(map(is_number, names)))


def _is_title(sample: list[Row], seen: list[_Evidence], i: int, start: int) -> bool:
    """With no header to end them, titles must be plain: one cell, or an empty line below."""
    first, *others = sample[i].cells
    if seen[i].fits or seen[i].known or not first or is_number(first):
        return False
    return not any(others) or sample[start].line - sample[i].line > start - i
