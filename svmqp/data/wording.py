"""Pieces of the reader's notes and messages. What a user wrote is always quoted and escaped."""

import re
from collections.abc import Sequence


def quoted(value: object) -> str:
    """The repr of a cell or a name, cut short."""
    return repr(value[:57] + "..." if isinstance(value, str) and len(value) > 60 else value)


def listed(values: Sequence[object], most: int = 8) -> str:
    """The first few values, quoted, and how many more there are."""
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(quoted, values[:most])) + more


def counted(number: int, noun: str) -> str:
    """A count with its noun: "1 row", "2,000 rows"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def places(numbers: Sequence[int], unit: str = "line") -> str:
    """Where something stands: "line 4", "lines 4, 9"."""
    return f"{unit}{'' if len(numbers) == 1 else 's'} {listed(numbers, 12)}"


def option(keyword: str, value: object = ...) -> str:
    """An option, spelled both as the command's flag and as the keyword of `read`.

    >>> option("drop", "id"), option("header", False), option("label")
    ("--drop id (drop='id')", '--no-header (header=False)', '--label (label=)')
    """
    flag = keyword.replace("_", "-")
    if value is ...:
        return f"--{flag} ({keyword}=)"
    if isinstance(value, bool):
        return f"--{'' if value else 'no-'}{flag} ({keyword}={value})"
    typed = value if re.fullmatch(r"\w[\w.-]{0,59}", str(value)) else quoted(value)
    return f"--{flag} {typed} ({keyword}={quoted(value)})"
