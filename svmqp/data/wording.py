"""Pieces of the reader's notes and messages. What a user wrote is always quoted and escaped."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

_AS_FLAGS = ContextVar("as_flags", default=False)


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


def ordinal(number: int) -> str:
    """A place in a row of things: "1st", "12th", "23rd"."""
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"


@contextmanager
def options_as_flags() -> Iterator[None]:
    """Inside it, messages spell an option as the command takes it."""
    token = _AS_FLAGS.set(True)
    try:
        yield
    finally:
        _AS_FLAGS.reset(token)


def option(keyword: str, value: object = ...) -> str:
    """An option as its user would type it: a keyword of `read`, or a flag of the command.

    >>> option("drop", "id"), option("header", False), option("label")
    ("drop='id'", 'header=False', 'the option label')
    >>> with options_as_flags():
    ...     option("drop", "id"), option("header", False), option("label")
    ('--drop id', '--no-header', '--label')
    """
    if not _AS_FLAGS.get():
        return f"the option {keyword}" if value is ... else f"{keyword}={quoted(value)}"
    if (keyword, value) == ("target", "numbers"):
        return "--problem svr"
    flag = keyword.replace("_", "-")
    if value is ... or value is True:
        return f"--{flag}"
    if value is False:
        return f"--no-{flag}"
    typed = value if re.fullmatch(r"\w[\w.-]{0,59}", str(value)) else quoted(value)
    return f"--{flag} {typed}"
