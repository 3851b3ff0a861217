"""Text that holds numbers: one, a list or a matrix, perhaps under names, as in "w2 = 2, w1 = 1".

Some text has two readings with different counts of numbers: 3,5 and 1 1/2 are one number or two.
So `readings` gives each, and the caller takes the one that has as many numbers as it asked for.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from svmqp.language import tree
from svmqp.language.evaluation import Evaluator
from svmqp.language.mistakes import MAX_CHARACTERS, MAX_STEPS, TextError, two_readings
from svmqp.language.printing import to_text
from svmqp.language.reading import parsed
from svmqp.language.scanning.scanner import Mode
from svmqp.language.tree import Comparison, Node, name_of, names, numeral, walk

_SHORT = 200  # characters

_OTHERS = re.compile(
    r"(?:[,;]|\band)? ?(?:all )?(?:the )?(?:others?|rest|otherwise|else)\b[^\d,;]{0,12}0\.?$", re.I
)
_MIXED = re.compile(r"(?<![\d./^])(\d{1,9}) (\d{1,9})/(\d{1,9})(?![\d.])")
_RECURRING = re.compile(r"(?<!\d)(\d{1,9})[.,](\d{0,9})(?:\((\d{1,9})\)|\\overline\{(\d{1,9})\})")


class Numbers(NamedTuple):
    """The `values` are Fractions, or floats where they are irrational.

    `places` has the digits after the point for an entry that holds a decimal, and else NaN.
    `labels` has the name of each entry, if each had one. `others_are_zero` if the text says so.
    """

    values: np.ndarray
    places: np.ndarray
    labels: tuple[str, ...] = ()
    others_are_zero: bool = False


def readings(text: str, size_of_identity: int | None = None) -> list[Numbers]:
    """Each way to read the text, the plainest first. If there is none, `TextError` says why.

    >>> print(*readings("3,5")[0].values, "or", readings("3,5")[-1].values)
    3 5 or 7/2
    """
    read = _remembered if len(text) <= _SHORT and (size_of_identity or 0) <= 10 else _readings
    return [
        each._replace(values=each.values.copy(), places=each.places.copy())
        for each in read(text, size_of_identity)
    ]


def _readings(text: str, size_of_identity: int | None) -> list[Numbers]:
    text = _respelled(text)
    others = _OTHERS.search(text)
    text = text[: others.start()] if others else text
    found: list[Numbers] = []
    errors = []
    for spelling, mode in dict.fromkeys(_spellings(text)):
        if found and mode == "numbers" and " " not in spelling:
            continue
        try:
            found.append(
                _read(spelling, mode, size_of_identity)._replace(others_are_zero=bool(others))
            )
        except TextError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return found


_remembered = lru_cache(maxsize=256)(_readings)  # marking reads each answer several times


def _respelled(text: str) -> str:
    """Decimals as people write them: 50%, 0.333..., 0.(3) and 0·5."""
    if len(text) > MAX_CHARACTERS:
        raise TextError(f"This is past the limit of {MAX_CHARACTERS:,} characters. Give an array.")
    text = re.sub(r"[^\S\n]+", " ", text).strip().lstrip("=≈~ ")
    text = re.sub(r"(?<=\d) ?\\?%", "e-2", text)
    text = re.sub(r"(?<=\d)(?:\.\.\.|…|\\l?dots)(?![\d,])", "", text)
    text = re.sub(r"(?<![\d.])0[·⋅](?=\d)", "0.", text).replace("{,}", ".")
    if dot := re.search(r"(?<![\d.])(\d+)·(\d+)(?![\d^⁰¹²³⁴-⁹⁻.])", text):
        raise two_readings(f"{dot[1]}.{dot[2]}", f"{dot[1]} * {dot[2]}", None)
    if thousand := re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d00", text):
        raise two_readings(text.replace(",", ""), thousand[0].replace(",", "."), None)
    return _RECURRING.sub(_recurring, text)


def _recurring(match: re.Match[str]) -> str:
    whole, fixed, period = match[1], match[2], match[3] or match[4]
    if "," in match[0] and not fixed:  # the list 1,(2)
        return match[0]
    value = (int(whole + fixed) + Fraction(int(period), 10 ** len(period) - 1)) / 10 ** len(fixed)
    if fixed and match[3]:
        raise two_readings(str(value), f"{whole}.{fixed} * {period}", None)
    return f"({value})"


def _spellings(text: str) -> Iterator[tuple[str, Mode]]:
    """Spaces separate entries in the mode "list", and only factors in the mode "numbers"."""
    is_plain_list = re.fullmatch(r"[^;\s]*[)\]}]", text.rpartition("=")[2].strip())
    with_points = re.sub(r"(?<=\d),(?=\d)", ".", text) if "." not in text else text
    if not re.search(r"\d,0\d", text):
        yield text, "list"
        yield text, "numbers"
        yield _MIXED.sub(r"\1\\frac{\2}{\3}", text), "list"
    if not is_plain_list or re.search(r"\d,0\d", text):
        yield with_points, "list"


def _read(text: str, mode: Mode, size_of_identity: int | None) -> Numbers:
    if re.fullmatch(r"[\[({] ?[\])}]", text):
        return Numbers(np.empty(0, object), np.empty(0))
    parts = parsed(text, (), mode)
    rows: list[list[np.ndarray]] = [[]]
    labels: list[str | None] = []
    for separator, clause in zip((None, *parts[1::2]), parts[::2], strict=True):
        if separator and separator.text == ";":
            rows.append([])
        own, value = _labelled(clause)
        if unknown := [name for name in names(value) if name not in ("e", "I")]:
            raise TextError(
                f'"{unknown[0]:.20}" is out of place. Give a number such as -7/3, 0.25 or '
                "sqrt(2)/2, or a list such as (1, 1/2)."
            )
        entries = _entries(value, size_of_identity)
        is_shared = len(own) > 1 and not entries.shape  # α2 = α3 = 1/2
        rows[-1] += [entries] * (len(own) if is_shared else 1)
        labels += own if is_shared or len(own) == entries.size else [None]
    nodes = _stacked([_stacked(row) for row in rows]) if None in labels else _flat(rows)
    if None in labels and any(labels[1:]):
        raise TextError("Some numbers have a name and some have none. Name all of them, or none.")
    if nodes.size > MAX_STEPS // 10:
        raise TextError("These are too many numbers for a text. Give an array.")
    evaluator = Evaluator({})
    values = np.array([evaluator.value(node) for node in nodes.flat], object).reshape(nodes.shape)
    if any(isinstance(value, Fraction) and abs(value) > 1e308 for value in values.flat):
        raise TextError("A number here is too large or too long. Use fewer digits.")
    places = np.array([_places(node) for node in nodes.flat], float).reshape(nodes.shape)
    return Numbers(values, places, () if None in labels else tuple(map(str, labels)))


def _labelled(clause: Node) -> tuple[list[str | None], Node]:
    """The names before the = signs, and the number. Of 1/3 ≈ 0.333 it is the exact one."""
    if not isinstance(clause, Comparison):
        return [], clause
    if {*clause.signs} - {"=", "≈"}:
        raise TextError("A number is needed here, and not an inequality.")
    values = [side for side in clause.sides[1:] if not _is_label(side)] or [clause.sides[-1]]
    values = values if _is_label(clause.sides[0]) else [clause.sides[0], *values]
    for other in values[1:]:
        _require_equal(values[0], other)
    labels = [
        name_of(entry) or to_text(entry)
        for side in clause.sides[:-1]
        if _is_label(side)
        for entry in (side.entries if isinstance(side, tree.Vector) else (side,))
    ]
    return [*labels], next((each for each in values if math.isnan(_places(each))), values[0])


def _is_label(side: Node) -> bool:
    return bool({*names(side)} - {"I", "e"}) or side == tree.Name("e")


def _require_equal(first: Node, second: Node) -> None:
    pairs = [_entries(each, None) for each in (first, second)]
    if pairs[0].size == pairs[1].size:
        value = Evaluator({}).value
        for a, b in zip(pairs[0].flat, pairs[1].flat, strict=True):
            places = np.nanmin([_places(a), _places(b), 12])
            if abs(value(a) - value(b)) > Fraction(10) ** -int(places):
                break
        else:
            return
    raise TextError(f"{to_text(first):.40} is not {to_text(second):.40}. Give only one of them.")


def _entries(node: Node, size: int | None) -> np.ndarray:
    """The formula of each entry: (8, 4)/11 has 8/11 and 4/11."""
    match node:
        case tree.Vector(entries):
            return _stacked([_entries(entry, size) for entry in entries], squeeze=False)
        case tree.Transpose(inside):
            return _entries(inside, size).T
        case tree.Name("I") if size:
            return _diagonal([numeral(1)] * size)
        case tree.Call("diag", arguments):
            return _diagonal([each for part in arguments for each in _entries(part, size).flat])
        case tree.Negative(inside):
            return _each(tree.Negative, _entries(inside, size))
        case tree.Quotient(top, bottom) if not _has_entries(bottom):
            return _each(lambda entry: replace(node, top=entry), _entries(top, size))
        case tree.Times(left, right) if not _has_entries(left):
            return _each(lambda entry: replace(node, right=entry), _entries(right, size))
        case tree.Times(left, right) if not _has_entries(right):
            return _each(lambda entry: replace(node, left=entry), _entries(left, size))
    if _has_entries(node):
        raise TextError("This does arithmetic on vectors. Work out each entry.")
    return np.array(node, object)


def _has_entries(node: Node) -> bool:
    return any(
        isinstance(each, tree.Vector)
        or each == tree.Name("I")
        or getattr(each, "function", "") == "diag"
        for each in walk(node)
    )


def _each(change: Any, nodes: np.ndarray) -> np.ndarray:
    return np.array([*map(change, nodes.flat)], object).reshape(nodes.shape)


def _diagonal(entries: list[Node]) -> np.ndarray:
    if len(entries) ** 2 > MAX_STEPS // 10:
        raise TextError("These are too many numbers for a text. Give an array.")
    matrix = np.full((len(entries),) * 2, numeral(0), object)
    matrix[np.diag_indices(len(entries))] = entries
    return matrix


def _stacked(items: list[np.ndarray], squeeze: bool = True) -> np.ndarray:
    if len({item.shape for item in items}) > 1:
        raise TextError("These rows differ in length. Give rows of equal length.")
    return items[0] if squeeze and len(items) == 1 else np.stack(items)


def _flat(rows: list[list[np.ndarray]]) -> np.ndarray:
    items = [item for row in rows for item in row]
    return items[0] if len(items) == 1 else np.concatenate([item.ravel() for item in items])


def _places(node: Node) -> float:
    found = [each.places for each in walk(node) if isinstance(each, tree.Number) and each.decimal]
    return min((each for each in found if each is not None), default=math.nan)


def places_of(number: Any) -> float:
    """The digits after the point of a float or a Decimal as it prints, and NaN for other types."""
    if not isinstance(number, float | np.floating | Decimal) or not math.isfinite(number):
        return math.nan
    return -int(Decimal(str(number)).as_tuple().exponent)
