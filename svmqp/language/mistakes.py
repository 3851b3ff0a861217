"""A mistake in a text, with its place, and the limits on what is read."""

from collections.abc import Iterator
from contextlib import contextmanager

from svmqp.display.text import printable
from svmqp.errors import InputError

MAX_CHARACTERS = 50_000
MAX_NESTING = 30  # brackets inside brackets
MAX_DEPTH = 100  # of the tree, which a long product also adds to
MAX_EXPONENT = 400
MAX_BITS = 4_000  # of a numerator or a denominator
MAX_STEPS = 200_000  # operations in one evaluation

STRICT = "With a strict inequality there may be no optimum: no x > 0 is the smallest."


class TextError(InputError):
    """Text cannot be read, or has no value. `reason` is the sentence without the place.

    `at` indexes the text, and `line` and `column` count from 1. Each is None if there is no place.

    >>> from svmqp.language.reading import read_formula
    >>> try:
    ...     read_formula("2x + (y")
    ... except TextError as error:
    ...     print(error.column, error.reason)
    6 This bracket is never closed. Add ).
    """

    def __init__(self, reason: str, at: int | None = None, text: str | None = None) -> None:
        self.reason, self.at, self.text = reason, at, text
        self.line: int | None = None
        self.column: int | None = None
        if text is not None and at is not None:
            before = text[:at].rpartition("\n")[2]
            self.line, self.column = text.count("\n", 0, at) + 1, len(before) + 1
            left = printable(before.replace("\t", " ").lstrip()[-50:])
            right = printable(text[at:].partition("\n")[0].replace("\t", " ").rstrip()[:30])
            place = f"Line {self.line}, column {self.column}"
            reason = f"{place}: {reason}\n    {left}{right}\n    {' ' * len(left)}^"
        super().__init__(reason)


def two_readings(first: str, second: str, at: int | None) -> TextError:
    """The error for text that could mean either."""
    return TextError(f"This has two readings: {first}, or {second}. Write the one you mean.", at)


@contextmanager
def located(text: str) -> Iterator[None]:
    """Give each `TextError` inside the block its line and column in this text."""
    try:
        yield
    except TextError as error:
        if error.text is not None:
            raise
        raise TextError(error.reason, error.at, text) from None
