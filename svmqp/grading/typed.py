"""Answers as students type them: numbers, lists, rows, columns, or text such as "(1, 1/2)"."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_floats
from svmqp.display.letters import symbol_of
from svmqp.display.text import listing
from svmqp.display.text import vector as shown_vector
from svmqp.errors import InputError
from svmqp.language.mistakes import MAX_CHARACTERS, TextError
from svmqp.language.numbers import Numbers, places_of, readings
from svmqp.tolerances import NEGLIGIBLE

_MOST_AXES = 8
_FULL_PLACES = 16  # of a float in an array, which was computed and not typed
_NOTHING = {"", "none", "no", "nothing", "empty", "∅", "-"}


def exact(value: Any, name: str = "The answer") -> np.ndarray:
    """An object array, with a Fraction for each entry that was given exactly and else a float.

    Text is read by the grammar of `svmqp.parse`, with commas or spaces between entries and
    semicolons between rows. What cannot be read raises `InputError`, which begins with `name`.

    >>> exact("(8, 4)/11").tolist(), exact(["0.25", 0.5]).tolist()
    ([Fraction(8, 11), Fraction(4, 11)], [Fraction(1, 4), 0.5])
    """
    return _exact(_readings(value, name)[0], name)


def floats(value: Any, name: str = "The answer") -> np.ndarray:
    """The answer in float64, in the shape that it was typed in.

    >>> floats("[1 -2; sqrt(9) 1/4]").tolist()
    [[1.0, -2.0], [3.0, 0.25]]
    """
    return as_floats(_readings(value, name)[0].values, name)


def is_decimal(value: Any, name: str = "The answer") -> np.ndarray:
    """For each entry of `floats(value)`, whether it is a decimal, which may have been rounded.

    >>> is_decimal(["1/3", "0.333", 0.5, 2]).tolist()
    [False, True, True, False]
    """
    return ~np.isnan(_readings(value, name)[0].places)


def number(value: Any, name: str = "The answer") -> float:
    """One number, which may come as a vector of one.

    >>> number("-7/4"), number([["sqrt(4)"]]), number("3,5"), number("1 1/2")
    (-1.75, 2.0, 3.5, 1.5)
    """
    return shaped(value, name, ()).item()


def vector(
    value: Any,
    name: str,
    length: int,
    meaning: str = "as a list",
    names: Sequence[str] = (),
    rest_zero: bool = False,
) -> np.ndarray:
    """A vector of this length, from a list, a row, a column, or entries under their `names`.

    0 is the zero vector. With `rest_zero`, so is each entry that is not named.

    >>> vector("[1; 0.5]", "w", 2).tolist(), vector("w2 = 2, w1 = 1", "w", 2).tolist()
    ([1.0, 0.5], [1.0, 2.0])
    """
    return entries(value, name, length, meaning, names, rest_zero)[0]


def entries(
    value: Any,
    name: str,
    length: int,
    meaning: str = "as a list",
    names: Sequence[str] = (),
    rest_zero: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """The `vector`, and for each entry whether it is a decimal."""
    found = fitted(value, name, (length,), meaning, names, rest_zero)
    return as_floats(found.values, name), ~np.isnan(found.places)


def shaped(value: Any, name: str, shape: tuple[int, ...]) -> np.ndarray:
    """An array of this shape. Axes of length 1 may be added or left out.

    >>> shaped("1, 2", "G", (1, 2)).tolist(), shaped("-I", "G", (2, 2)).tolist()
    ([[1.0, 2.0]], [[-1.0, 0.0], [0.0, -1.0]])
    """
    return as_floats(fitted(value, name, shape).values, name)


def fitted(
    value: Any,
    name: str,
    shape: tuple[int, ...],
    meaning: str = "",
    names: Sequence[str] = (),
    rest_zero: bool = False,
) -> Numbers:
    """The reading that has this shape, with the digits after the point of each decimal in it."""
    is_square = len(shape) == 2 and shape[0] == shape[1]
    found = _readings(value, name, shape[0] if is_square else None)
    wanted = tuple(length for length in shape if length != 1)
    for each in found:
        is_whole = (
            each.values.shape == () and each.labels and not _has_number(each.labels[0], names)
        )
        if each.labels and len(wanted) == 1 and not is_whole:
            each = _in_order(each, name, wanted[0], names, rest_zero)
        if each.values.squeeze().shape == wanted or each.values.size == 0 == math.prod(shape):
            return Numbers(each.values.reshape(shape), each.places.reshape(shape))
    first = found[0]
    if first.values.shape == () and first.values == 0:
        return Numbers(np.full(shape, Fraction(0)), np.full(shape, math.nan))
    raise InputError(
        f"{name} has {_counted(first.values.squeeze().shape)}. "
        f"Give {_counted(wanted)}{f', {meaning}' if meaning and shape else ''}."
    )


def members(value: Any, name: str, names: Sequence[str] = (), points: Any = None) -> set[int]:
    """The numbers, counted from 1, of the rows or `points` that an answer lists.

    It may give their numbers, their `names`, or the coordinates of the points.

    >>> members("4, 6 and 7", "support"), members("(2, 0)", "support", points=[[0, 0], [2, 0]])
    ({4, 6, 7}, {2})
    """
    if isinstance(value, str):
        if len(value) > MAX_CHARACTERS:
            raise InputError(f"{name} holds too much text. Give a list of numbers.")
        return _listed(value, name, names, points)
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
    items = items if isinstance(items, list | tuple | range) else np.atleast_1d(items).tolist()
    found: set[int] = set()
    for item in items:
        if isinstance(item, str):
            found |= _listed(item, name, names, points)
        else:
            found |= _at(item, name, points) if np.size(item) > 1 else {_whole(item, name)}
    return found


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


def _readings(value: Any, name: str, size_of_identity: int | None = None) -> list[Numbers]:
    """The readings of a text. Anything else has one, in which each piece of text is read too."""
    characters = 0

    def of_text(text: str) -> list[Numbers]:
        nonlocal characters
        characters += len(text)
        if len(text) < characters > 2 * MAX_CHARACTERS:
            raise InputError(f"{name} holds too much text. Give an array of numbers.")
        try:
            return readings(text, size_of_identity)
        except TextError as error:
            shown = text if len(text) <= 40 else text[:39] + "…"
            raise InputError(f"{name} is the text {shown!r}. {error.reason}") from None

    def read(item: Any, depth: int) -> tuple[Any, Any]:
        if isinstance(item, np.ndarray) and item.dtype.kind in "OU":
            item = item.tolist()
        if isinstance(item, list | tuple):
            if depth == _MOST_AXES:
                raise InputError(f"{name} is nested too deeply. Give a flat list of numbers.")
            pairs = [read(entry, depth + 1) for entry in item]
            return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        if has_gap(item) or (item is None and depth > 0):
            raise InputError(f"{name} has a blank in it. Give a number for each entry.")
        if isinstance(item, str):  # in a list, "0,5" and "1 1/2" are one entry
            found = of_text(item)
            best = next((each for each in found if each.values.size == 1), found[0])
            return best.values.tolist(), best.places.tolist()
        if np.ndim(item) == 0:
            return item, places_of(item[()] if isinstance(item, np.ndarray) else item)
        has_floats = getattr(getattr(item, "dtype", None), "kind", "f") == "f"
        return item, np.broadcast_to(_FULL_PLACES if has_floats else math.nan, np.shape(item))

    if isinstance(value, str) and not has_gap(value):
        return of_text(value)
    values, places = read(value, 0)
    rounded = as_floats(values, name)
    is_rounded = sp.issparse(values) or (
        isinstance(values, np.ndarray) and values.dtype.kind == "f"
    )
    kept = rounded if is_rounded else np.asarray(values, object)
    return [Numbers(kept, np.asarray(places, float).reshape(rounded.shape))]


def _exact(found: Numbers, name: str) -> np.ndarray:
    return np.asarray(
        np.frompyfunc(_entry, 2, 1)(found.values, as_floats(found.values, name)), object
    )


def _entry(given: Any, rounded: float) -> Fraction | float:
    if isinstance(given, Rational):
        return Fraction(int(given.numerator), int(given.denominator))
    # A Decimal past the range of float64 could take any amount of memory as a Fraction.
    if isinstance(given, Decimal) and 0 < abs(rounded) < math.inf:
        return Fraction(given)
    return float(rounded)


def _counted(shape: tuple[int, ...]) -> str:
    if len(shape) > 1:
        return f"a {' × '.join(map(str, shape))} table of numbers"
    return f"{shape[0]} numbers" if shape else "one number"


def _has_number(label: str, names: Sequence[str]) -> bool:
    """Whether a label is that of one entry, as w2 is, and not that of the whole vector."""
    return label[-1].isdigit() or label in map(symbol_of, names)


def _in_order(
    found: Numbers, name: str, length: int, names: Sequence[str], rest_zero: bool
) -> Numbers:
    """Entries that were given under their names, each in its place."""
    known = [symbol_of(each).replace("*", "") for each in names]
    labels = [label.replace("*", "") for label in found.labels]
    numbers = [re.fullmatch(r"(\D+)([0-9]{1,9})", label) for label in labels]
    if {*labels} <= {*known}:
        at = [known.index(label) for label in labels]
    elif len({each and each[1] for each in numbers}) == 1 and numbers[0]:
        at = [int(each[2]) - 1 for each in numbers if each]
    else:
        example = listing("", names) if names else "their numbers, as in w1 = 1, w2 = 2"
        raise InputError(f"{name} has other names for its entries. Use {example}.")
    if len({*at}) < len(at):
        raise InputError(f"{name} gives one entry twice. Give each entry once.")
    if outside := [label for label, k in zip(labels, at, strict=True) if not 0 <= k < length]:
        raise InputError(f"{name} has no entry {outside[0]}. They count from 1 to {length}.")
    if len(at) < length and not (rest_zero or found.others_are_zero):
        raise InputError(
            f"{name} has {_counted((len(at),) if at[1:] else ())}. Give {length} numbers, or end "
            'with "others 0".'
        )
    values, places = np.full(length, Fraction(0)), np.full(length, math.nan)
    values[at], places[at] = found.values.ravel(), found.places.ravel()
    return Numbers(values, places)


def _listed(text: str, name: str, names: Sequence[str], points: Any) -> set[int]:
    text, found = text.strip().strip("{}[]. "), set()
    if text.lower() in _NOTHING:
        return set()
    known = {_plain(each): number for number, each in enumerate(names, 1)}
    if points is not None and "(" in text and np.shape(points)[1:] > (1,):
        inside = r"\((?:[^()]|\([^()]*\))*\)"
        if not re.search(r"\d", re.sub(rf"(?:\w+ ?= ?)?{inside}", "", text)):
            return {k for each in re.findall(inside, text) for k in _at(each, name, points)}
    for item in re.split(r"[,;\n&]|\band\b", text):
        if _plain(item) in known:
            found.add(known[_plain(item)])
        elif re.fullmatch(r"(?:[^\d<>=≤≥.+/−-]{0,20}\d{1,9}(?!\d))*[\s)}]*", _plain(item, " ")):
            found |= {int(digits) for digits in re.findall(r"\d+", _plain(item, " "))}
        else:
            choice = f", or by names such as {names[0]}" if names else ""
            raise InputError(
                f"{name} lists {item.strip()[:40]!r}. List them by number, as in 2, 3{choice}."
            )
    return found


def _plain(text: str, space: str = "") -> str:
    signs = str.maketrans("₀₁₂₃₄₅₆₇₈₉−", "0123456789-", "_*")
    return text.translate(signs).replace("<=", "≤").replace(">=", "≥").replace(" ", space).lower()


def _at(coordinates: Any, name: str, points: Any) -> set[int]:
    if points is None:
        raise InputError(f"{name} holds a list inside a list. Give a flat list of numbers.")
    X = np.asarray(points, float).reshape(len(points), -1)
    point = vector(coordinates, f"A point in {name}", X.shape[1], "one for each coordinate")
    if not (found := np.flatnonzero(np.isclose(X, point, NEGLIGIBLE, 0).all(axis=1))).size:
        raise InputError(f"{name} lists {shown_vector(point)}, which is not one of the points.")
    return {int(k) + 1 for k in found}


def _whole(item: Any, name: str) -> int:
    if isinstance(item, bool | np.bool_) or not (value := number(item, name)).is_integer():
        raise InputError(f"{name} lists {item!r:.20}. List whole numbers, as in 2, 3.")
    return int(value)
