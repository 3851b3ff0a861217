"""Which columns are features, and how words become numbers."""

import re

import numpy as np

from svmqp.data.cells import folded, is_number, plain
from svmqp.data.columns import Column
from svmqp.data.limits import check_shape
from svmqp.data.wording import counted, listed, option
from svmqp.errors import InputError

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NO_CATEGORIES = {
    "dates or times": r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(\D|$)|\d{4}[-/](0\d|1[012])$|\d\d?:[0-5]\d"
    rf"|\d\d?\.?[ -]{_MONTH}\b|{_MONTH}\.?[ -]\d",
    "pairs of numbers": r"\d+:-?\d",
}
# With 0 for its digits: $0, 0%, 0 kg, (0), 0/0 and USD 0.
_QUANTITY = re.compile(r"[^\w]{0,3}0[^0]{0,8}|0/0|(usd|eur|gbp|chf) ?0")
_IDENTIFIER = re.compile(r"(?i:(.*[\W_])?id|idx|index|row(names?)?|nr\.?|no\.?|#)|.*[a-z]I[Dd]")


def is_index(column: Column) -> bool:
    """Whether the column, which begins a table with a header, is the index of pandas or R."""
    if not re.fullmatch(r"column \d+|Unnamed: 0(\.\d+)*|\.\.\.1", column.name):
        return False
    cells = column.cells
    names = len(set(cells)) == len(cells) and not all(map(is_number, cells))
    return names or all(map(str.isdigit, cells))  # numbers may repeat, after pandas.concat


def mostly_distinct(distinct: int, rows: int) -> bool:
    """Whether there are too many different values for them to be categories."""
    return distinct > max(20, rows / 2)


def check_feature(column: Column, *, alone: bool) -> None:
    """Refuse a column of identifiers, dates or numbers with units, and name the ways on."""
    present = np.flatnonzero(~np.isnan(column.values))
    if column.words is None:
        kind = _kind_of_numbers(column.name, column.values[present], alone)
        drop, keep = option("drop", column.key), option("numeric", column.key)
        ways = f"Leave the column out with {drop}, or keep it with {keep}."
    else:
        kind = _kind_of_words(column.words, len(present))
        ways = f"Rewrite it as plain numbers, {column.other_uses()}"
    if kind:
        raise InputError(f"{column.at(present[0])}, and seems to hold {kind}. {ways}")


def _kind_of_numbers(name: str, x: np.ndarray, alone: bool) -> str | None:
    if (x != np.rint(x)).any():
        return None
    if folded(name).endswith("date") and (x > 10_000).all():
        return "dates"
    if _IDENTIFIER.fullmatch(name) and 2 * len(np.unique(x)) > len(x):
        return "identifiers"
    # A small example worked by hand may well have the coordinates 1, 2, 3, 4.
    if len(x) < 10 or alone or re.fullmatch(r"(?i)[xt]_?\d*", name):
        return None
    return "row numbers" if x[0] in (0, 1) and (np.diff(x) == 1).all() else None


def _kind_of_words(words: list[str], rows: int) -> str | None:
    sample = [plain(word[:60]).lower() for word in words[:200]]
    for kind, pattern in _NO_CATEGORIES.items():
        if 2 * sum(bool(re.match(pattern, word)) for word in sample) > len(sample):
            return kind
    shapes = {re.sub(r"[+-]?[0-9][0-9.,]*+", "0", word).lstrip("+-") for word in sample}
    if len(words) > 1 and len(shapes) == 1 and _QUANTITY.fullmatch(shapes.pop()):
        return "numbers with a unit or a symbol"
    if len(words) == rows > 2 or mostly_distinct(len(words), rows):
        return f"identifiers or free text: {len(words):,} different values in {rows:,} rows"
    return None


def one_hot(X: np.ndarray, columns: list[Column], notes: list[str]) -> tuple[np.ndarray, list[str]]:
    """X and its names, once each column of k words has become k columns of 0 and 1."""
    levels = {j: np.unique(X[:, j]) for j, column in enumerate(columns) if column.words}
    if not levels:
        return X, [column.name for column in columns]
    width = len(columns) + sum(len(found) - 1 for found in levels.values())
    check_shape(len(X), width, "One-hot encoded, the table")
    blocks, names = [], list[str]()
    for j, column in enumerate(columns):
        words = [column.words[int(k)] for k in levels[j]] if column.words else []
        blocks.append(X[:, [j]] == levels[j] if words else X[:, j])
        names += [f"{column.name}={word}" for word in words] or [column.name]
        if words:
            count = counted(len(words), "feature")
            notes.append(f"One-hot encoded {column.title} as {count}: {listed(words)}.")
    return np.column_stack(blocks).astype(float, copy=False), names
