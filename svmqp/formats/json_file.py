"""A QP as a JSON object of arrays, in which a fraction is text such as "1/3"."""

import json
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.arrays import MAX_DIGITS
from svmqp.errors import InputError
from svmqp.formats.imported import ImportedQP
from svmqp.formats.letters import NAMES, from_letters, is_remark

# The exponent is short, since a fraction writes all its zeros out.
_DECIMAL = r"[+-]?(\d{1,1000}\.?\d{0,1000}|\.\d{1,1000})(e[+-]?\d{1,3})?"
# JSON has no infinity, so programs write null for a bound that is not there.
_NO_BOUND = {"lb": -np.inf, "l": -np.inf, "ub": np.inf, "u": np.inf}


def parse_object(text: str, **options: Any) -> dict[str, Any]:
    """A JSON object. A repeated key raises ValueError, where json would keep its last value."""

    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise ValueError(f"the key {key!r:.60} appears twice")
            found[key] = value
        return found

    try:
        document = json.loads(text, object_pairs_hook=once_each, **options)
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    if not isinstance(document, dict):
        raise ValueError("it does not hold an object")
    return document


def read_json(text: str) -> ImportedQP:
    """The QP, with every number exactly as it is written."""
    try:
        document = parse_object(text, parse_float=_decimal, parse_int=_integer)
    except ValueError as error:
        raise InputError(
            f"It is not valid JSON: {error}. Write a QP as "
            '{"P": [[2, 0], [0, 2]], "c": [0, "-1/3"], "G": [[1, 1]], "h": [1]}.'
        ) from error
    arrays = {
        key: _names(key, value) if key in NAMES else _array(key, value)
        for key, value in document.items()
        if value is not None and not is_remark(key)
    }
    return from_letters(arrays, "JSON")


def _decimal(text: str) -> float | Fraction:
    """A float where that prints as the same number, which is how floats are read exactly."""
    if not re.fullmatch(_DECIMAL, text, re.I):
        raise ValueError(f"the number {text:.30} is out of range")
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else Fraction(text)


def _integer(text: str) -> int:
    if len(text) > MAX_DIGITS:
        raise ValueError(f"the number {text:.30}… is past the limit of {MAX_DIGITS:,} digits")
    return int(text)


def _names(key: str, value: Any) -> np.ndarray:
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise InputError(f'{key} is not a list of words. Write it as ["x", "y"].')
    return np.array(value, dtype=object)


def _array(key: str, value: Any) -> np.ndarray:
    rows = value if isinstance(value, list) else [value]
    if not (rows and all(isinstance(row, list) for row in rows)):
        return _packed([_entry(key, entry) for entry in rows], (len(rows),))
    for i, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {i} of {key:.60} has {len(row)} entries, and row 1 has {len(rows[0])}. "
                "Give rows of equal length."
            )
    return _packed([_entry(key, entry) for row in rows for entry in row], (len(rows), len(rows[0])))


def _packed(entries: list[Any], shape: tuple[int, ...]) -> np.ndarray:
    floats = all(type(e) is float or (type(e) is int and abs(e) < 2**53) for e in entries)
    return np.array(entries, dtype=float if floats else object).reshape(shape)


def _entry(key: str, entry: Any) -> int | float | Fraction:
    if type(entry) in (int, float, Fraction):
        return entry
    if entry is None and key.lower() in _NO_BOUND:
        return _NO_BOUND[key.lower()]
    if isinstance(entry, str):
        text = entry.strip().replace("−", "-").replace("∞", "inf").lower()
        if re.fullmatch(r"[+-]?inf(inity)?", text):
            return float(text)
        parts = [part.strip() for part in text.split("/", 1)]
        if all(re.fullmatch(_DECIMAL, part) for part in parts):
            numerator, denominator = (Fraction(part) for part in [*parts, "1"][:2])
            if denominator:
                return numerator / denominator
    raise InputError(
        f"{key:.60} holds {json.dumps(entry, default=str):.40}, which is not a number. "
        'Give numbers, or fractions as text such as "-7/3", in a list or a list of rows.'
    )
