"""A column of cells, and how it is read as numbers or as words."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from svmqp.data.cells import (
    JOINT,
    NUMBER,
    OTHER_MARK,
    folded,
    is_missing,
    is_number,
    number,
    plain,
    tidy,
)
from svmqp.data.wording import counted, option, ordinal, quoted
from svmqp.errors import InputError
from svmqp.problems.labels import label_order

# A cell that is a number with this mark and none with the other, such as 0,5 or 1.234,5.
_PROOF = {
    mark: re.compile(rf"\0(?!{NUMBER[other].pattern}\0){NUMBER[mark].pattern}\0")
    for mark, other in OTHER_MARK.items()
}


@dataclass(eq=False)
class Column:
    """One column: its text and, once that is read, its values."""

    name: str
    key: str | int  # its name, or its number where it has no name of its own
    text: str
    lines: np.ndarray
    unit: str = "line"
    nominal: bool = False  # an ARFF header declares it to hold categories
    categorical: bool = False  # it does by that header, or by the word of the user

    def __post_init__(self) -> None:
        named = isinstance(self.key, str)
        self.title = (
            f"column {quoted(self.key)}" if named else f"the {ordinal(int(self.key) + 1)} column"
        )
        self.values = np.empty(0)  # numbers, or positions among the words; NaN where missing
        self.words: list[str] | None = None

    @property
    def cells(self) -> list[str]:
        """The cells, from top to bottom."""
        return self.text.split(JOINT)

    def at(self, row: int | np.integer) -> str:
        """How a message begins that is about one cell."""
        cell = self.cells[row] if self.text or not self.values.size else str(self.values[row])
        content = f"holds {quoted(cell)}" if cell else "is empty"
        return f"On {self.unit} {self.lines[row]}, {self.title} {content}"

    def other_uses(self) -> str:
        """The end of a message about a column that cannot be used as it is."""
        return (
            f"leave the column out with {option('drop', self.key)}, or read it as categories "
            f"with {option('categorical', self.key)}."
        )


def read_values(column: Column, mark: str, notes: list[str], *, is_label: bool = False) -> None:
    """Read the column as numbers if it has any, else as words. A mixture is an error."""
    text = plain(column.text)
    if re.fullmatch(rf"[0-9eE+\-{mark}\0]*+", text):  # the quick way
        with suppress(ValueError):
            column.values = np.fromiter(map(float, text.replace(mark, ".").split(JOINT)), float)
            return
    cells = column.cells
    read = {cell: number(cell, mark) for cell in set(cells)}
    # Any two labels will do, even a number and a word.
    labels = {folded(cell) for cell in read if is_label and not is_missing(cell)}
    if not any(map(is_number, read)) or (len(labels) == 2 and not all(map(is_number, labels))):
        return read_words(column, notes)
    strays = {c for c in read if read[c] is None and not is_missing(c, among_numbers=True)}
    if strays:
        words = [i for i, cell in enumerate(cells) if cell in strays]
        if is_number(cells[words[0]]):
            raise InputError(
                f"{column.at(words[0])}, but its decimal mark is taken to be {mark!r}. Write its "
                f"numbers in one way, or name the mark with {option('decimal')}."
            )
        numbers = [i for i, cell in enumerate(cells) if is_number(cell)]
        odd, usual = sorted([words, numbers], key=len)
        among = counted(len(usual), "word" if usual is words else "number")
        raise InputError(f"{column.at(odd[0])} among {among}. Correct it, {column.other_uses()}")
    column.values = np.array([read[cell] for cell in cells], dtype=float)  # None becomes NaN
    thousands = rf"\0([+-]?[1-9][0-9]{{0,2}}[{OTHER_MARK[mark]}' ][0-9]{{3}}[^\0]*)"
    if found := re.search(thousands, JOINT + text):
        notes.append(f"In {column.title}, {found[1]!r} is read as {number(found[1], mark)}.")


def read_words(
    column: Column, notes: list[str], *, as_written: bool = False, keep_missing: bool = False
) -> None:
    """Read the column as words. Letter case and a final full stop count only if `as_written`."""
    cells = column.cells
    stem = {
        cell: tidy(cell) if as_written else folded(cell).removesuffix(".")
        for cell, _ in Counter(cells).most_common()
        if (cell not in ("", "?") if column.nominal else keep_missing or not is_missing(cell))
    }
    spelling = {stem[cell]: tidy(cell) for cell in reversed(stem)}  # the commonest wins
    # Sorted without regard to case, so that a stray capital cannot change which label is +1.
    order = sorted(spelling, key=lambda key: (label_order(folded(key)), key))
    position: dict[str | None, int] = {key: k for k, key in enumerate(order)}
    column.values = np.array([position.get(stem.get(cell)) for cell in cells], dtype=float)
    column.words = [spelling[key] for key in order]
    merged = {tidy(c): spelling[stem[c]] for c in stem if tidy(c) != spelling[stem[c]]}
    if pairs := [f"{quoted(other)} as {quoted(word)}" for other, word in merged.items()]:
        more = f" and {len(pairs) - 5:,} more" if len(pairs) > 5 else ""
        notes.append(f"In {column.title}, spellings are merged: read {', '.join(pairs[:5])}{more}.")


def decimal_marks(columns: list[Column], separator: str | None) -> list[str]:
    """Whether 1,234 is about one or a thousand: by the column's own cells, else by the others'."""
    if not any("," in plain(column.text) or _pads_with_zeros(column) for column in columns):
        return ["."] * len(columns)
    proofs = [[m for m in ".," if _PROOF[m].search(f"\0{plain(c.text)}\0")] for c in columns]
    in_file = set().union(*proofs)

    def mark(column: Column, proven: list[str]) -> str:
        if proven or len(in_file) == 1:
            return max(proven or in_file, key=column.text.count)
        doubtful = "." if _pads_with_zeros(column) else ","
        for i, cell in enumerate(column.cells):
            if doubtful in plain(cell) and number(cell) is not None:
                if separator == ";" and not in_file and "," in column.text:
                    return ","  # the reason why spreadsheets write semicolons
                raise InputError(
                    f"{column.at(i)}, where the mark could separate decimals or thousands. Name "
                    f"the decimal mark, with {option('decimal', ',')} or {option('decimal', '.')}."
                )
        return "."

    return list(map(mark, columns, proofs))


def _pads_with_zeros(column: Column) -> bool:
    """Whether it has both 5.000 and 4: whoever wrote that may well have meant five thousand."""
    text = f"\0{plain(column.text)}\0"
    padded = re.search(r"\0[+-]?[1-9][0-9]{0,2}\.[0-9]{2}0\0", text)
    return bool(padded and re.search(r"\0[+-]?[0-9]++\0", text))
