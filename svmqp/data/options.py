"""The options of `read`, checked once, and how they name columns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral

from svmqp.data.cells import folded
from svmqp.data.wording import listed, option, quoted
from svmqp.errors import InputError

ColumnKey = str | int
ColumnKeys = ColumnKey | Iterable[ColumnKey] | None
FOR_TABLES = "categorical numeric header separator decimal"


@dataclass(frozen=True)
class Options:
    """What the user said about a file. `read` describes each field."""

    target: str
    label: ColumnKey | None
    positive: object
    drop: tuple[ColumnKey, ...]
    drop_missing: bool
    categorical: tuple[ColumnKey, ...]
    numeric: tuple[ColumnKey, ...]
    header: bool | None
    separator: str | None
    decimal: str | None
    encoding: str | None
    sheet: str | None
    n_features: int | None

    def __post_init__(self) -> None:
        if self.target not in ("classes", "numbers", "none"):
            raise InputError(f"target={quoted(self.target)}: give 'classes', 'numbers' or 'none'.")
        if self.target != "classes":
            self.refuse("a problem without classes", "positive")
        if self.header not in (None, True, False):
            raise InputError(f"header={quoted(self.header)} is neither True nor False.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"{option('decimal')} is {quoted(self.decimal)}. Give '.' or ','.")
        count = self.n_features
        if count is not None and not (isinstance(count, Integral) and count >= 1):
            raise InputError(f"{option('n_features')} is {quoted(count)}. Give a count, from 1.")

    def refuse(self, kind: str, keywords: str) -> None:
        """Refuse options that this kind of file would otherwise ignore."""
        for keyword in keywords.split():
            if getattr(self, keyword) not in (None, ()):
                raise InputError(f"{option(keyword)} does not apply to {kind}. Leave it out.")

    def columns(self, keyword: str, names: list[str]) -> set[int]:
        """The positions of the columns that an option names."""
        return {find_column(key, names, keyword) for key in getattr(self, keyword)}


def as_keys(keys: ColumnKeys) -> tuple[ColumnKey, ...]:
    """One column or several, as a tuple."""
    if keys is None:
        return ()
    return tuple(keys) if isinstance(keys, Iterable) and not isinstance(keys, str) else (keys,)


def find_column(key: ColumnKey, names: list[str], keyword: str) -> int:
    """The position of a column: by its name if there is one, else by its number from 0."""
    if isinstance(key, str):
        found = [j for j, name in enumerate(names) if name == key]
        found = found or [j for j, name in enumerate(names) if folded(name) == folded(key)]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                f"{len(found)} columns are called {quoted(key)}. "
                f"Name one by its index, from 0, as in {option(keyword, found[0])}."
            )
    if re.fullmatch(r"-?[0-9]{1,9}", str(key)) and -len(names) <= int(key) < len(names):
        return int(key) % len(names)
    raise InputError(
        f"{option(keyword, key)} names no column. The columns are {listed(names, 12)}; "
        f"their indices run from 0 to {len(names) - 1}."
    )
