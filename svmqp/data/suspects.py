"""Columns that can be read, but are probably no features: indexes, identifiers and dates."""

import re

import numpy as np

from svmqp.data.cells import folded, is_number, plain
from svmqp.data.table import Column
from svmqp.data.values import Values, other_uses
from svmqp.data.wording import option
from svmqp.errors import InputError

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}(\D|$)|\d{{4}}[-/](0\d|1[012])$|\d+:-?\d"
    rf"|\d\d?\.?[ -]{_MONTH}\b|{_MONTH}\.?[ -]\d"
)
_DIGITS = re.compile(r"[+-]?[0-9][0-9.,]*+")
# With 0 for its digits: $0, 0%, 0 kg, (0), 0/0 and USD 0.
_QUANTITY = re.compile(r"[^\w]{0,3}0[^0]{0,8}|0/0|(usd|eur|gbp|chf) ?0")
_IDENTIFIER = re.compile(r"(?i:(.*[\W_])?id|idx|index|row(names?)?|nr\.?|no\.?|#)|.*[a-z]I[Dd]")
_COORDINATE = re.compile(r"(?i)[xt]_?\d*")


def is_index(column: Column) -> bool:
    """Whether the column, which begins a table with a header, is the index of pandas or R."""
    if not re.fullmatch(r"column \d+|Unnamed: 0(\.\d+)*|\.\.\.1", column.name):
        return False
    cells = column.cells
    # Row numbers may repeat, as they do after pandas.concat.
    return all(map(str.isdigit, cells)) or (
        len(set(cells)) == len(cells) and not all(map(is_number, cells))
    )


def refuse_suspect(parsed: Values, *, alone: bool) -> None:
    """Refuse a column of identifiers, dates or numbers with units, and name the ways on."""
    present = np.flatnonzero(~np.isnan(parsed.values))
    column = parsed.column
    if parsed.words is None:
        kind = _suspect_numbers(column.name, parsed.values[present], alone)
        ways = (
            f"Leave the column out with {option('drop', column.key)}, or keep it with "
            f"{option('numeric', column.key)}"
        )
    else:
        kind = _suspect_words(parsed.words, len(present))
        ways = f"Rewrite it as plain numbers, {other_uses(column)}"
    if kind:
        raise InputError(f"{column.at(int(present[0]))}, and seems to hold {kind}. {ways}.")


def mostly_distinct(distinct: int, rows: int) -> bool:
    """Whether there are too many different values for them to be categories."""
    return distinct > max(20, rows / 2)


def _suspect_numbers(name: str, x: np.ndarray, alone: bool) -> str | None:
    if (x != np.rint(x)).any():
        return None
    if folded(name).endswith("date") and (x > 10_000).all():
        return "dates"
    if _IDENTIFIER.fullmatch(name) and 2 * len(np.unique(x)) > len(x):
        return "identifiers"
    # A small example worked by hand may well have the coordinates 1, 2, 3, 4.
    if len(x) < 10 or alone or _COORDINATE.fullmatch(name):
        return None
    return "row numbers" if x[0] in (0, 1) and (x == x[0] + np.arange(len(x))).all() else None


def _suspect_words(words: list[str], rows: int) -> str | None:
    sample = [plain(word[:60]).lower() for word in words[:200]]
    if 2 * sum(bool(_DATE.match(word)) for word in sample) > len(sample):
        return "dates or times"
    shapes = {_DIGITS.sub("0", word).lstrip("+-") for word in sample}
    if len(words) > 1 and len(shapes) == 1 and _QUANTITY.fullmatch(shapes.pop()):
        return "numbers with a unit or a symbol"
    if len(words) == rows > 2 or mostly_distinct(len(words), rows):
        return f"identifiers or free text: {len(words):,} different values in {rows:,} rows"
    return None
