"""Slips that still parse: a unit, a label or a word as an unknown, X for x, or a lost comma.

Every name without a value is an unknown, so such a slip gives another problem, which would then
be solved without a warning. A name that is declared, as in "kg in R", is always an unknown.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations

from svmqp.language.mistakes import TextError, two_readings
from svmqp.language.tree import (
    Call,
    Comparison,
    Name,
    Negative,
    Node,
    Number,
    Power,
    Program,
    Quotient,
    Sum,
    Times,
    children,
    name_of,
    names,
    walk,
)

_UNITS = {*"ghklmL"}  # as in 40h. Any other letter, as in 2u or 2t, is a parameter
_UNITS_AFTER_A_SPACE = {*"dstJKMNTVW"}
_LABEL = re.compile(r"[CcR]\d+")  # as in C1 x + y <= 4
_NUMBERED_ROW = re.compile(r"\b\d+ *\[\d+\] *(?=[,;\n]|$)")  # as in x <= 3 [2]
_JOINED_ROWS = re.compile(r"[=≤≥] *[\d.]+ +(?=[-−]\w[^,;\n]*[=≤≥])")  # as in x <= 4 -x <= 5


def ambiguities(program: Program, unknowns: Iterable[str], text: str = "") -> Iterator[TextError]:
    """An error for each such name among the `unknowns` of the program read from `text`."""
    declared = {name_of(each.name) for each in program.declarations}
    free = [name for name in unknowns if name not in declared]
    # The rows that "all >= 0" stands for have no place, and say nothing about a name.
    rows = [each for each in program.constraints if each.sides[0].at is not None]
    clauses = [program.objective, *rows]
    nodes = [node for clause in clauses for node in walk(clause)]
    uses = Counter(map(name_of, nodes))
    places = {name_of(node): node.at for node in nodes[::-1]}

    units = [unit for row in rows for side in row.sides for unit in _units(side, text)]
    for name, count in Counter(units).items():
        if name in free and count == uses[name]:
            yield TextError(
                f'"{name}" looks like a unit. Leave it out, or put it after a #. If it is an '
                f"unknown, add {name} in R.",
                places[name],
            )
    factors = Counter(name for clause in clauses for name in _cofactors(clause, {*unknowns}))
    for name in free:
        if _is_word(name) and factors[name] == uses[name] > 0:
            yield TextError(
                f'"{name}" is not a known word or function, so it would be an unknown in a '
                f"product. Leave it out, or give its value. If it is an unknown, add {name} in R.",
                places[name],
            )
    together = [{*names(clause)} for clause in clauses]
    if "e" in free and sum("e" in each for each in together) == 1:
        has_logs = any(isinstance(n, Call) and n.function in ("log", "exp") for n in nodes)
        if has_logs or any(_is_power_of_e_times(node) for node in nodes):
            yield two_readings("the number exp(1)", "an unknown, with e in R", places["e"])
    for letter in {*"Oo"} & {*free}:
        if uses[letter] == sum(row.sides[-1] == Name(letter) for row in rows) > 0:
            yield two_readings("the number 0", f"an unknown, with {letter} in R", places[letter])
    alike: dict[str, list[str]] = {}
    for name in free:
        alike.setdefault(_spelling(name), []).append(name)
    for first, second in (pair for group in alike.values() for pair in combinations(group, 2)):
        if not any({first, second} <= each for each in together):
            yield TextError(
                f"{first} and {second} would be two different unknowns. Write both in the same "
                f"way. If they do differ, add {first}, {second} in R.",
                places.get(first),
            )
    yield from _labels_and_lost_commas(rows, [n for n in free if uses[n] == 1], text)


def _labels_and_lost_commas(
    rows: list[Comparison], used_once: list[str], text: str
) -> Iterator[TextError]:
    """Labels that would be read as terms or factors, and two constraints that would be a chain."""
    in_sums = {
        name
        for row in rows
        if "=" not in row.signs
        for side in row.sides
        if isinstance(side, Sum)
        for name in names(side)
    }
    in_products = {name for row in rows for name in _cofactors(row, {*names(row)})}
    for name in used_once:
        is_word = name.isalpha() and len(name) > 3 and name in in_sums
        is_label = _LABEL.fullmatch(name) and name in in_products
        if is_word or is_label:
            yield TextError(
                f'"{name}" occurs only once, so it looks like a label. Write a label as in '
                f'"{name}: x <= 4". If it is an unknown, add {name} in R.',
                next(node.at for row in rows for node in walk(row) if name_of(node) == name),
            )
    text = re.sub("#.*", lambda comment: " " * len(comment[0]), text)  # places stay as they are
    if found := _NUMBERED_ROW.search(text):
        yield TextError('Write a label before its constraint, as in "c2: x <= 4".', found.start())
    if any(len(row.sides) > 2 for row in rows) and (found := _JOINED_ROWS.search(text)):
        yield two_readings(
            "two constraints, with a comma here",
            "one chain, with a space after the minus sign",
            found.end(),
        )


def _spelling(name: str) -> str:
    """What chair, Chair and chairs have in common, and likewise x_A and xA."""
    return re.sub(r"(?<=[a-z])_(?=[a-z])|(?<=[a-z]{3})s$", "", name.lower())


def _is_word(name: str) -> bool:
    return len(name.rstrip("0123456789_*⁺⁻")) > 1


def _factors(node: Node) -> list[Node]:
    """The factors of a product or a quotient, without their signs and powers."""
    if isinstance(node, Times | Quotient | Negative):
        return [factor for child in children(node) for factor in _factors(child)]
    return _factors(node.base) if isinstance(node, Power) else [node]


def _units(side: Node, text: str) -> list[str]:
    """The names after the number in 4 kg, 3 m^2 or 8 hours/day."""
    number, *others = _factors(side)
    found = [each.text for each in others if isinstance(each, Name)]
    if not (isinstance(number, Number) and found):
        return []
    at = next(each.at for each in others if isinstance(each, Name)) or 0
    letters = _UNITS | _UNITS_AFTER_A_SPACE if text[at - 1 : at] == " " else _UNITS
    return [name for name in found if _is_word(name) or name in letters]


def _cofactors(node: Node, unknowns: set[str]) -> Iterator[str]:
    """Each name that is multiplied by another unknown."""
    if not isinstance(node, Times):
        for child in children(node):
            yield from _cofactors(child, unknowns)
        return
    factors, inside = _factors(node), {*names(node)} & unknowns
    for factor in factors:
        if name := name_of(factor):
            yield from [name] if inside - {name} else []
        elif isinstance(factor, Sum | Call):
            yield from _cofactors(factor, unknowns)


def _is_power_of_e_times(node: Node) -> bool:
    return (
        isinstance(node, Times)
        and any(isinstance(each, Power) and each.base == Name("e") for each in children(node))
        and len(names(node)) > 1
    )
