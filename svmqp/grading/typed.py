"""Answers as students type them: numbers, lists, rows, columns, or text such as "(1, 1/2)"."""

import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np

from svmqp.arrays import as_floats, as_number, as_vector
from svmqp.errors import InputError
from svmqp.grading.notation import MAX_CHARACTERS, Unreadable, parse

_MOST_AXES = 8


def exact(value: Any, name: str = "The answer") -> np.ndarray:
    """An object array, with a Fraction for each entry that was given exactly and else a float.

    Text is parsed and never evaluated. It may use + − * / ^, sqrt, pi and brackets, with commas or
    spaces between entries and semicolons between rows. What cannot be read raises `InputError`.

    >>> exact("(8, 4)/11").tolist(), exact(["0.25", 0.5]).tolist()
    ([Fraction(8, 11), Fraction(4, 11)], [Fraction(1, 4), 0.5])
    """
    parsed = _parsed(value, name)
    rounded = as_floats(parsed, name)
    entries = np.asarray(parsed, dtype=object)
    if entries.shape != rounded.shape:  # a sparse matrix
        return rounded.astype(object)
    return np.asarray(np.frompyfunc(_entry, 2, 1)(entries, rounded), dtype=object)


def floats(value: Any, name: str = "The answer") -> np.ndarray:
    """The answer in float64, in the shape that it was typed in.

    >>> floats("[1 -2; sqrt(9) 1/4]").tolist()
    [[1.0, -2.0], [3.0, 0.25]]
    """
    return as_floats(_parsed(value, name), name)


def number(value: Any, name: str = "The answer") -> float:
    """One number, which may come as a vector of one.

    >>> number("-7/4"), number([["sqrt(4)"]])
    (-1.75, 2.0)
    """
    array = floats(value, name)
    _refuse_decimal_commas(value, name, array.size, 1)
    return as_number(array, name)


def vector(value: Any, name: str, length: int, meaning: str = "as a list") -> np.ndarray:
    """A vector of this length, from a list, a row, a column, or a scalar if the length is 1.

    >>> vector("[1; 0.5]", "w", 2).tolist(), vector(3, "w", 1).tolist()
    ([1.0, 0.5], [3.0])
    """
    array = floats(value, name)
    _refuse_decimal_commas(value, name, array.size, length)
    return as_vector(array, name, length, meaning)


def shaped(value: Any, name: str, shape: tuple[int, ...]) -> np.ndarray:
    """An array of this shape. Axes of length 1 may be added or left out.

    >>> shaped("1, 2", "G", (1, 2)).tolist()
    [[1.0, 2.0]]
    """
    array = floats(value, name)
    _refuse_decimal_commas(value, name, array.size, math.prod(shape))
    if array.squeeze().shape != tuple(length for length in shape if length != 1):
        raise InputError(f"{name} has the shape {array.shape}, and should have {shape}.")
    return array.reshape(shape)


def is_blank(value: Any) -> bool:
    """Whether nothing was answered: None, empty text, or anything that still holds `...`.

    >>> is_blank(None), is_blank(" "), is_blank([1, ...]), is_blank(0)
    (True, True, True, False)
    """
    return value is None or has_gap(value)


def has_gap(value: Any, depth: int = 0) -> bool:
    """Whether the value is, or holds, `...` or empty text."""
    if isinstance(value, str):
        return value.strip() in ("", "...", "…")
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple) and depth < _MOST_AXES:
        return any(has_gap(item, depth + 1) for item in value)
    return value is ...


def _parsed(value: Any, name: str) -> Any:
    """The value with each piece of text in it replaced by its numbers."""
    characters = 0

    def read(item: Any, depth: int) -> Any:
        nonlocal characters
        if isinstance(item, np.ndarray) and item.dtype.kind in "OU":
            item = item.tolist()
        if isinstance(item, list | tuple):
            if depth == _MOST_AXES:
                raise InputError(f"{name} is nested too deeply. Give a flat list of numbers.")
            return [read(entry, depth + 1) for entry in item]
        if has_gap(item) or (item is None and depth > 0):
            raise InputError(f"{name} has a blank in it. Give a number for each entry.")
        if not isinstance(item, str):
            return item
        characters += len(item)
        if len(item) < characters > 20 * MAX_CHARACTERS:
            raise InputError(f"{name} holds too much text. Give an array of numbers.")
        try:
            return parse(item).tolist()
        except Unreadable as reason:
            shown = item if len(item) <= 40 else item[:39] + "…"
            raise InputError(f"{name} is the text {shown!r}, and {reason}.") from None

    return read(value, 0)


def _entry(given: Any, rounded: float) -> Fraction | float:
    if isinstance(given, Rational):
        return Fraction(int(given.numerator), int(given.denominator))
    # A Decimal past the range of float64 could take any amount of memory as a Fraction.
    if isinstance(given, Decimal) and 0 < abs(rounded) < math.inf:
        return Fraction(given)
    return float(rounded)


def _refuse_decimal_commas(value: Any, name: str, found: int, wanted: int) -> None:
    if isinstance(value, str) and wanted < found <= 2 * wanted:
        pieces = value.split(",")
        if "." not in value and any(piece[:1].isdigit() for piece in pieces[1:]):
            raise InputError(
                f"{name} has {found} entries, and needs {wanted}. A comma separates entries, so "
                "write decimals with a point, as in 0.5."
            )
