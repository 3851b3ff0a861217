"""A column of cells as numbers or as words."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from svmqp.data.cells import folded, is_missing, is_number, number, plain, tidy
from svmqp.data.table import JOINT, Column
from svmqp.data.wording import counted, option, quoted
from svmqp.errors import InputError
from svmqp.svm.labels import label_order

_SIMPLE = {mark: re.compile(rf"[0-9eE+\-{mark}\0]*+") for mark in ".,"}


@dataclass(frozen=True, eq=False)
class Values:
    """A column, read. With `words`, each value is a position among them. NaN is a missing cell."""

    column: Column
    values: np.ndarray
    words: list[str] | None = None
    merged: tuple[tuple[str, str], ...] = ()  # each other spelling, and the word it was read as


def parse(column: Column, mark: str, *, is_label: bool = False) -> Values:
    """The column as numbers if it has any, else as words. A mixture is an error."""
    values = _simple_numbers(column, mark)
    if values is None:
        cells = column.cells
        distinct = set(cells)
        read = {cell: number(cell, mark) for cell in distinct}
        if not any(map(is_number, distinct)):
            return as_words(column)
        # Any two labels will do, even a number and a word.
        if is_label and None in read.values():
            labels = {folded(cell) for cell in distinct if not is_missing(cell)}
            if len(labels) == 2 and not all(map(is_number, labels)):
                return as_words(column)
        strays = {c for c in distinct if read[c] is None and not is_missing(c, among_numbers=True)}
        if strays:
            raise _mixture(column, strays, mark)
        values = np.array([read[cell] for cell in cells], dtype=float)  # None becomes NaN
    if np.isinf(values).any():
        raise InputError(
            f"{column.at(int(np.isinf(values).argmax()))}, which is not a finite number. "
            "Correct it, or remove the row."
        )
    return Values(column, values)


def _simple_numbers(column: Column, mark: str) -> np.ndarray | None:
    """The quick way, for a column of nothing but plain numbers."""
    text = plain(column.text)
    if _SIMPLE[mark].fullmatch(text):
        with suppress(ValueError):
            return np.fromiter(map(float, text.replace(mark, ".").split(JOINT)), dtype=float)
    return None


def _mixture(column: Column, strays: set[str], mark: str) -> InputError:
    cells = column.cells
    rows = [i for i, cell in enumerate(cells) if cell in strays]
    if is_number(cells[rows[0]]):
        return InputError(
            f"{column.at(rows[0])}, but its decimal mark is taken to be {mark!r}. Write its "
            f"numbers in one way, or name the mark with {option('decimal')}."
        )
    numbers = [i for i, cell in enumerate(cells) if is_number(cell)]
    odd, usual, kind = (
        (rows, numbers, "number") if len(numbers) >= len(rows) else (numbers, rows, "word")
    )
    return InputError(
        f"{column.at(odd[0])} among {counted(len(usual), kind)}. Correct it, {other_uses(column)}."
    )


def other_uses(column: Column) -> str:
    """The end of a message about a column that cannot be used as it is."""
    return (
        f"leave the column out with {option('drop', column.key)}, or read it as categories "
        f"with {option('categorical', column.key)}"
    )


def as_words(column: Column, *, as_written: bool = False, keep_missing: bool = False) -> Values:
    """The column as words. Letter case and a final full stop count only if `as_written`."""
    cells = column.cells
    identity = tidy if as_written else _stem
    spelling: dict[str, str] = {}
    kept = [
        cell for cell, _ in Counter(cells).most_common() if keep_missing or not is_missing(cell)
    ]
    for cell in kept:
        spelling.setdefault(identity(cell), tidy(cell))  # the commonest comes first
    # Sorted without regard to case, so that a stray capital cannot change which label is +1.
    order = sorted(spelling, key=lambda key: (label_order(folded(key)), key))
    position = {key: k for k, key in enumerate(order)}
    code = {cell: position[identity(cell)] for cell in kept}
    pairs = dict.fromkeys((tidy(cell), spelling[identity(cell)]) for cell in kept)
    return Values(
        column,
        np.array([code.get(cell, np.nan) for cell in cells], dtype=float),
        [spelling[key] for key in order],
        tuple(pair for pair in pairs if pair[0] != pair[1]),
    )


def _stem(cell: str) -> str:
    return folded(cell).removesuffix(".")


def spelling_notes(parsed: Values) -> list[str]:
    """A note on the spellings that were taken for one word, if there are any."""
    if not parsed.merged:
        return []
    pairs = ", ".join(f"{quoted(other)} as {quoted(word)}" for other, word in parsed.merged[:5])
    more = f" and {len(parsed.merged) - 5:,} more" if len(parsed.merged) > 5 else ""
    return [f"In {parsed.column.title}, spellings are merged: read {pairs}{more}."]
