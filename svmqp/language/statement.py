"""A problem as it was typed: its tree, its data, and the shape of each unknown."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.arrays import ReadOnly, as_fractions
from svmqp.display.letters import spelled, symbol_of
from svmqp.display.text import listing
from svmqp.language.algebra import described
from svmqp.language.ambiguities import ambiguities
from svmqp.language.mistakes import TextError
from svmqp.language.printing import to_text
from svmqp.language.ranks import declared_scalars, entrywise_names, rank, ranks_of
from svmqp.language.shapes import Inference, Shape
from svmqp.language.tree import (
    Call,
    Comparison,
    Declaration,
    Indexed,
    Name,
    Negative,
    Node,
    Number,
    Program,
    Times,
    Vector,
    name_of,
    named,
    names,
    numeral,
    unsigned_terms,
    walk,
    with_children,
)

MAX_PRINTED_ENTRIES = 200


@dataclass(frozen=True, eq=False)
class Statement(ReadOnly):
    """The `program` that was read from a `text`, and the `data` under each of its letters.

    `unknowns` has the shape of each other name, in the order of the variables. x₁ and x₂ are two
    unknowns "x1" and "x2", unless the text uses x as a vector. `evaluate` takes `values()`.
    """

    text: str
    program: Program
    data: Mapping[str, Any]
    unknowns: Mapping[str, tuple[int, ...]]
    rows: Mapping[str, str]  # x for X, where xᵢ is a row of X
    features: frozenset[str]  # the unknowns with an entry for each column of X

    def values(self) -> dict[str, Any]:
        """The data in Fractions. A float is read as the decimal that it prints as."""
        return {name: as_fractions(value)[()] for name, value in self.data.items()}

    def links(self) -> Iterator[tuple[str, Comparison]]:
        """Each sign of each constraint with its two sides, under its label or else its formula."""
        seen: Counter[str] = Counter()
        for whole in self.program.constraints:
            for at, sign in enumerate(whole.signs):
                label = whole.label
                if label and len(whole.signs) > 1:
                    label += f"{at + 1}" if len(label) == 1 else f" {at + 1}"
                link = replace(whole, sides=whole.sides[at : at + 2], signs=(sign,), label=label)
                name = spelled(label) if label else formula_of(link)
                seen[name] += 1
                if label and seen[name] > 1:
                    raise TextError(f"The label {label} is used twice. Choose another.", link.at)
                yield name if seen[name] == 1 else f"{name} ({seen[name]})", link

    @property
    def row_names(self) -> list[str]:
        """The name of each link."""
        return [name for name, _ in self.links()]

    def as_read(self, unsized: frozenset[str] = frozenset()) -> Program:
        """The program with the size of each unknown, and with all data that is short enough."""
        declarations = tuple(
            Declaration(
                named(name), None if name in unsized or shape[1:] else numeral((*shape, 0)[0])
            )
            for name, shape in self.unknowns.items()
        )
        is_plain = not any(self.unknowns.values()) and [*self.unknowns] == _ordered(
            [n for n in names(replace(self.program, declarations=())) if n in self.unknowns], set()
        )
        if is_plain and self.program.declarations:  # one of them may be what settles a name
            bare = replace(self.program, declarations=(), listed=())
            has_vectors = any(isinstance(node, Vector) for node in walk(bare))
            has_vectors |= any(map(np.ndim, self.data.values()))
            is_plain = not (has_vectors or any(ambiguities(bare, self.unknowns)))
        definitions = tuple(
            Comparison((named(name), literal(self._shortened(name, value))), ("=",))
            for name, value in self.data.items()
            if name not in self.left_out
        )
        return replace(
            self.program, declarations=() if is_plain else declarations, definitions=definitions
        )

    def _shortened(self, name: str, value: Any) -> Any:
        """Points on a line are listed flat, as they may be given beside y or t."""
        is_line = name == "X" and np.shape(value)[1:] == (1,) and {"y", "t"} & self.data.keys()
        return value[:, 0] if is_line and np.shape(value)[0] > 1 else value

    @property
    def left_out(self) -> dict[str, str]:
        """The data that is too long to print, each in words."""
        shapes = {name: np.shape(value) for name, value in self.data.items()}
        return {n: described(s) for n, s in shapes.items() if np.prod(s) > MAX_PRINTED_ENTRIES}


def formula_of(link: Comparison) -> str:
    """A constraint as a name. It has x1 for x₁, as the names of variables do."""
    formula = to_text(replace(link, label=None, ranges=()))
    return re.sub("(?<![ᵢ-ᵪⱼₖ-ₜ₊₋‖])[₀-₉]+", lambda digits: symbol_of(digits[0]), formula)


def with_inner_products(program: Program, data: Mapping[str, Any]) -> Program:
    """Two vectors side by side as an inner product, where nothing else can be meant.

    That is so in [1 2] x, and in a term of the objective such as cx, which must be one number.
    """
    terms = unsigned_terms(program.objective)
    rows = [node for node in walk(program) if isinstance(node, Times) and node.is_after_row]
    products = {id(n): n for n in (*terms, *rows) if isinstance(n, Times) and not n.sign}
    ranks = {name: np.ndim(value) for name, value in data.items()}
    if not (products and (rows or any(ranks.values()))):
        return program
    for term in terms:
        if isinstance(term, Times) and term.is_after_row and isinstance(term.right, Name):
            ranks.setdefault(term.right.text, 1)
    nodes = (program.objective, *program.constraints, *program.declarations)
    scalars = declared_scalars(nodes) | {*entrywise_names(program.objective, ranks)}
    ranks = ranks_of(nodes, ranks, scalars)

    def read(node: Node) -> Node:
        new = with_children(node, read)
        if not (id(node) in products and isinstance(new, Times)):
            return new
        are_vectors = {rank(each, ranks) for each in (new, new.left, new.right)} == {1}
        return replace(new, sign="·") if are_vectors else new

    return with_children(program, read)


def inferred(program: Program, data: Mapping[str, Any]) -> Inference:
    """The axes of every name in the program."""
    numbers = {name: as_fractions(value)[()] for name, value in data.items() if not np.shape(value)}
    nodes = (program.objective, *program.constraints, *program.declarations)
    shapes = {name: np.shape(value) for name, value in data.items()}
    return Inference(nodes, shapes, numbers, program.objective)


def statement_of(
    text: str, program: Program, data: Mapping[str, Any], found: Inference
) -> Statement:
    """The statement, once each unknown is seen to have a size."""
    shapes = {name: Shape(axes).sizes for name, axes in found.unknowns.items()}
    if unsized := [name for name, shape in shapes.items() if 0 in shape]:
        raise TextError(
            f"The size of {listing('', unsized)} is not known. Give each letter that is data by "
            f"keyword or as in a = (1, 2), and declare an unknown as in {unsized[0]} in R^3.",
            _place_of(unsized[0], program),
        )
    if (shape := found.shape(program.objective).sizes) not in ((), (1,)):
        raise TextError(
            f"The objective must be one number, and this is {described(shape)}. "
            "Write an inner product as in c'x, or a sum as in sum(x).",
            program.objective.at,
        )
    for node in walk(program):
        if isinstance(node, Call) and len(f := node.function) == 1 and f not in {*"KkφΦ", *data}:
            reason = f"The function {f} has no formula. Write it out, or a product as in {f}*(…)."
            raise TextError(reason, node.at)
    for ambiguity in ambiguities(program, shapes, text):
        raise ambiguity

    def is_counted(name: str) -> bool:  # x12 is no x₁² where the names go on to x10
        return name.rstrip("0123456789") + "10" in shapes

    families = {
        stem: members
        for stem, shape in shapes.items()
        if not shape
        and not (stem[-1].isdigit() and is_counted(stem))
        and (members := [n for n in shapes if re.fullmatch(rf"{re.escape(stem)}[\d_]+", n)])
    }
    constraints = tuple(each for one in program.constraints for each in _expanded(one, families))
    program = replace(program, constraints=constraints)
    used = names(Vector((program.objective, *constraints)))
    shapes = {name: shape for name, shape in shapes.items() if name in used or name not in families}
    if stem := next((n for n in shapes if {*families.get(n, ())} - {f"{n}0"}), None):
        raise TextError(
            f"Both {stem} and {families[stem][-1]} occur as single numbers. Write a power as in "
            f"{stem}^2, or declare a vector as in {stem} in R^2.",
            _place_of(stem, program),
        )
    if not shapes:
        raise TextError("Every letter here is data, so nothing is left to find.", 0)
    columns = found.axes["X"][-1].root if found.axes.get("X") else None
    features = {name for name in shapes if [a.root for a in found.axes[name]] == [columns]}
    declared = list(dict.fromkeys(name_of(each.name) or "" for each in program.declarations))
    order = declared if {*declared} == {*shapes} else _ordered([*shapes], features)
    unknowns = {name: shapes[name] for name in order}
    return Statement(text, program, data, unknowns, found.rows, frozenset(features))


def _ordered(unknowns: list[str], features: set[str]) -> list[str]:
    """Words keep the order of the text. Letters go by the alphabet, but w comes before b."""
    parts = {name: re.findall(r"\d+|[^\d_]+", name) for name in unknowns}
    stems = list(dict.fromkeys(part[0] for part in parts.values()))
    if all(len(stem.rstrip("*⁺⁻")) == 1 for stem in stems):
        stems.sort()

    def key(name: str) -> tuple[Any, ...]:
        numbers = [int(each) for each in parts[name] if each.isdecimal()]
        return name not in features, stems.index(parts[name][0]), numbers

    return sorted(unknowns, key=key)


def _expanded(comparison: Comparison, families: Mapping[str, list[str]]) -> Iterator[Comparison]:
    """x ≥ 0 as x₁ ≥ 0 and x₂ ≥ 0, where those are the unknowns."""
    stems = [side for side in comparison.sides if isinstance(side, Name) and side.text in families]
    if len(stems) != 1:
        yield comparison
        return
    for name in _ordered(families[stems[0].text], set()):
        stem, numbers = stems[0].text, name[len(stems[0].text) :].split("_")
        member = Indexed(Name(stem), tuple(numeral(int(n)) for n in numbers), at=stems[0].at)
        sides = tuple(member if side is stems[0] else side for side in comparison.sides)
        label = comparison.label and comparison.label + name[len(stem) :]
        yield replace(comparison, sides=sides, label=label)


def _place_of(name: str, program: Program) -> int | None:
    return next((node.at for node in walk(program) if name_of(node) == name), None)


def literal(value: Any) -> Node:
    """The tree of a number, a vector or a matrix."""
    if np.ndim(value):
        rows = value.toarray() if hasattr(value, "toarray") else value
        return Vector(tuple(map(literal, rows)))
    number = as_fractions(value).item()
    is_decimal = np.asarray(value).dtype != object and number.denominator > 1
    size = Number(abs(number), str(abs(np.asarray(value)[()])) if is_decimal else None)
    return Negative(size) if number < 0 else size
