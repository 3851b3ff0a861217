"""Slips that still parse: a unit, a label or a missing number as an unknown, or X for x.

Every name without a value is an unknown, so such a slip gives another problem, which would then
be solved without a warning. A name that is declared, as in "kg in R", is always an unknown.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

from svmqp.language.mistakes import TextError, two_readings
from svmqp.language.tree import (
    Call,
    Name,
    Negative,
    Node,
    Number,
    Power,
    Program,
    Quotient,
    Range,
    Sum,
    Times,
    Transpose,
    children,
    name_of,
    names,
    walk,
)

_UNITS = {*"ghklmL"}  # as in 40h. Any other letter, as in 2u or 2t, is a parameter
_UNITS_AFTER_A_SPACE = {*"dstJKMNTVW"}
_LABEL = re.compile(r"[CcR]\d+")  # as in C1 x + y <= 4
_OFFSETS = {"w0", "β0", "θ0"}  # by custom a number of its own, beside the vector


def ambiguities(
    program: Program, unknowns: Mapping[str, tuple[int, ...]], text: str = ""
) -> Iterator[TextError]:
    """An error for each such name among the `unknowns` of the program read from `text`."""
    usage = _Usage(program, unknowns, text)
    yield from usage.second_spellings()
    for name in usage.free:
        if readings := usage.other_reading(name):
            yield two_readings(readings, f"an unknown, with {name} in R", usage.places.get(name))
    for doubt in (usage.left_out, usage.no_unknown, usage.without_value, usage.only_bounded):
        for name in usage.free:
            if reason := doubt(name):
                advice = f"If it is an unknown, add {name} in R."
                yield TextError(f"{reason} {advice}", usage.places.get(name))


class _Usage:
    """How often each name is used, and in what way. The `free` unknowns are not declared."""

    def __init__(self, program: Program, unknowns: Mapping[str, tuple[int, ...]], text: str):
        self.program, self.unknowns = program, unknowns
        declared = {name_of(each.name) for each in program.declarations}
        self.free = [name for name in unknowns if name not in declared]
        # The rows that "all >= 0" stands for have no place, and say nothing about a name.
        self.rows = [each for each in program.constraints if each.sides[0].at is not None]
        self.clauses = [program.objective, *self.rows]
        self.nodes = [node for clause in self.clauses for node in walk(clause)]
        self.uses = Counter(map(name_of, self.nodes))
        self.places = {name_of(node): node.at for node in self.nodes[::-1]}
        self.in_rows = {name for row in self.rows for name in names(row)}
        sides = [side for row in self.rows for side in row.sides]
        self.in_sums = {name for side in sides if isinstance(side, Sum) for name in names(side)}
        bounds = (row for row in self.rows if len(names(row)) == 1 and "=" not in row.signs)
        self.as_bounded = Counter(name_of(side) for row in bounds for side in row.sides)
        self.as_unit = Counter(unit for side in sides for unit in _units(side, text))
        self.as_factor = Counter(n for each in self.clauses for n in _cofactors(each, {*unknowns}))

    def second_spellings(self) -> Iterator[TextError]:
        """X in the objective with x in the constraints."""
        alike: dict[str, list[str]] = {}
        for name in self.free:
            alike.setdefault(_spelling(name), []).append(name)
        for first, second in (pair for group in alike.values() for pair in combinations(group, 2)):
            if not any({first, second} <= {*names(clause)} for clause in self.clauses):
                yield TextError(
                    f"{first} and {second} would be two different unknowns. Write both in the same "
                    f"way. If they do differ, add {first}, {second} in R.",
                    self.places.get(first),
                )

    def other_reading(self, name: str) -> str | None:
        """What else the name may stand for."""
        if re.fullmatch(r"\w2", name) and sum(each[0] == name[0] for each in self.unknowns) == 1:
            return f"{name[0]}^2"
        if name == "e" and sum("e" in names(clause) for clause in self.clauses) == 1:
            return "the number exp(1)" if any(map(_suggests_e, self.nodes)) else None
        if name in ("O", "o"):
            as_bound = sum(row.sides[-1] == Name(name) for row in self.rows)
            return "the number 0" if as_bound == self.uses[name] > 0 else None
        return None

    def left_out(self, name: str) -> str | None:
        """What is not listed below the min. Books leave out the slacks, and the b of w·x + b."""
        listed = self.program.listed
        usual = {*listed, "ξ", "ξ*", *(["b", "w0"] if "w" in listed else [])}
        is_left_out = listed and not {name, name.rstrip("0123456789_")} & usual
        return _no_value(name) if is_left_out else None

    def no_unknown(self, name: str) -> str | None:
        """An index, a unit, a word or a label."""
        uses = self.uses[name]
        if name.endswith("0") and self.unknowns.get(name[:-1]) and name not in _OFFSETS:
            return f"The entries of {name[:-1]} count from 1, so {name} is not one of them."
        for each in (node for node in self.nodes if isinstance(node, Range)):
            if name == each.index:
                return f"{name} is an index. Write its range as in {name} = 1..3."
            if any(name in names(end) for end in children(each)):
                return f'{name} is the last value of an index. Give it, as in "where {name} = 3".'
        if self.as_unit[name] == uses > 0:
            return f'"{name}" looks like a unit. Leave it out, or put it after a #.'
        if _is_word(name) and self.as_factor[name] == uses > 0:
            return f'"{name}" is not a known word or function. Leave it out, or give its value.'
        is_term = name.isalpha() and len(name) > 1 and name in self.in_sums
        is_label = _LABEL.fullmatch(name) and self.as_factor[name] and name in self.in_rows
        if uses == 1 and (is_term or is_label):
            return (
                f'"{name}" occurs only once, so it may be a label or misspelt. Write a label as in '
                f'"{name}: x <= 4".'
            )
        return None

    def without_value(self, name: str) -> str | None:
        """A letter that nothing ties down, as the p of min x² + px, and the b of x + y ≥ b."""
        if name[0] in "xyz" and not any(map(_is_word, self.in_rows)):
            return None
        uses, has_vectors = self.uses[name], any(self.unknowns.values())
        has_others = self.rows or has_vectors or any(each[0] in "xyz" for each in self.free)
        is_in_both = name in self.in_rows and name in names(self.program.objective)
        is_factor = self.as_factor[name] == uses > 0 and has_others and not is_in_both
        is_bound = any(names(r.sides[-1]) == [name] and names(r.sides[0]) for r in self.rows)
        is_constant = has_vectors and Name(name) in getattr(self.program.objective, "terms", ())
        return _no_value(name) if is_factor or (uses == 1 and (is_bound or is_constant)) else None

    def only_bounded(self, name: str) -> str | None:
        """x ≥ 0 beside the unknowns u and v, which it was meant for and does not bound."""
        is_stem = any(re.fullmatch(rf"{re.escape(name)}[\d_]+", each) for each in self.unknowns)
        if self.as_bounded[name] != self.uses[name] or not self.uses[name] or is_stem:
            return None
        if other := next((each for each in self.unknowns if not self.as_bounded[each]), None):
            return f"{name} occurs only in its own bound, which does not hold for {other}."
        return None


def _no_value(name: str) -> str:
    return f'{name} has no value. Give one, as in "where {name} = 1".'


def _spelling(name: str) -> str:
    """What chair, Chair and chairs have in common, and likewise x_A and xA, or x1 and xl."""
    name = re.sub(r"(?<=^\w)[lI]$", "1", name).translate(str.maketrans("αχω", "axw"))
    return re.sub(r"(?<=[a-z])_(?=[a-z])|(?<=[a-z]{3})s$", "", name.lower())


def _is_word(name: str) -> bool:
    return len(name.rstrip("0123456789_*⁺⁻")) > 1


def _factors(node: Node) -> list[Node]:
    """The factors of a product or a quotient, without their signs and powers."""
    if isinstance(node, Times | Quotient | Negative):
        return [factor for child in children(node) for factor in _factors(child)]
    return _factors(children(node)[0]) if isinstance(node, Power | Transpose) else [node]


def _units(side: Node, text: str) -> list[str]:
    """The names after the number in 4 kg, 3 m^2 or 8 hours/day."""
    number, *others = _factors(side)
    found = [each for each in others if isinstance(each, Name)]
    if not (isinstance(number, Number) and found):
        return []
    at = found[0].at or 0
    letters = _UNITS | _UNITS_AFTER_A_SPACE if text[at - 1 : at] == " " else _UNITS
    return [each.text for each in found if _is_word(each.text) or each.text in letters]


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


def _suggests_e(node: Node) -> bool:
    """A logarithm, or a power of e times an unknown."""
    if isinstance(node, Times) and len(names(node)) > 1:
        return any(isinstance(each, Power) and each.base == Name("e") for each in children(node))
    return isinstance(node, Call) and node.function in ("log", "exp")
