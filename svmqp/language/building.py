"""The node that each rule of the grammar builds, and the refusal of what has two readings."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal

from svmqp.language.mistakes import MAX_BITS, MAX_EXPONENT, TextError, two_readings
from svmqp.language.printing import to_text
from svmqp.language.scanning.scanner import Lexeme
from svmqp.language.tree import (
    Branch,
    Call,
    Comparison,
    Declaration,
    Derivative,
    Indexed,
    Iterated,
    Name,
    Negative,
    Node,
    Norm,
    Number,
    Power,
    Quotient,
    Range,
    Sum,
    Times,
    Transpose,
    Vector,
    name_of,
    names,
    numeral,
    unsigned_terms,
    walk,
    with_children,
)

_ARGUMENTS = {"max": 0, "min": 0, "diag": 0, "norm": 0, "dot": 2, "quad_form": 2}  # 0 is any number
_MARKS = {"*": "*", "+": "⁺", "-": "⁻"}


@dataclass(frozen=True)
class Bracket(Node):
    """A part in brackets. It lasts only until the text is read, since 1/(2x) is not 1/2x."""

    inside: Node
    opening: str = "("
    rows: int = 1


@dataclass(frozen=True)
class Goal(Node):
    """min or max, the objective, and the unknowns that are written below the word."""

    sense: Literal["min", "max"]
    objective: Node
    unknowns: tuple[Node, ...]


@dataclass(frozen=True)
class Labelled(Node):
    """The first name of a list with its label, as in "sign: x, y ≥ 0"."""

    label: str
    inside: Node


def bare(node: Node) -> Node:
    """The node without the brackets around it."""
    return bare(node.inside) if isinstance(node, Bracket) else node


def unbracketed(node: Node) -> Node:
    """The node without any brackets in it."""
    return with_children(bare(node), unbracketed)


class Builder:
    """One method for each rule. Its argument is the list of the rule's parts."""

    def __init__(self) -> None:
        self.spaced: set[int] = set()  # the places of the tokens that follow a space
        self.is_problem = False

    def text(self, parts: list[Any]) -> list[Any]:
        return parts

    row = text

    def clause(self, parts: list[Any]) -> Any:
        return parts[0]

    def goal(self, parts: list[Any]) -> Node:
        sense, below, objective = parts
        return Goal(sense.text, objective, _entries(below) if below else (), at=sense.at)

    def stated(self, parts: list[Any]) -> Node:
        label, node = parts[0], bare(parts[1])
        if label and isinstance(node, Name | Indexed):
            return Labelled(label.text, node, at=label.at)
        if label and not isinstance(node, Comparison | Declaration):
            raise TextError(f"A constraint must follow the label {label.text}.", label.at)
        return replace(node, label=label.text) if label and isinstance(node, Comparison) else node

    def branch(self, parts: list[Any]) -> Node:
        return Branch(parts[0], (bare(parts[2]),), at=parts[0].at)  # type: ignore[arg-type]

    def last_branch(self, parts: list[Any]) -> Node:
        value = next(part for part in parts if isinstance(part, Node))
        return Branch(value, (), at=value.at)

    def declared(self, parts: list[Any]) -> Node:
        name, word, *size = parts
        if word.text == "+":
            return Comparison((name, numeral(0)), ("≥",), at=name.at)
        if not name_of(name):
            raise TextError("Only an unknown can be declared, as in x in R^3.", name.at)
        return Declaration(name, (size[0] or numeral(0)) if size else None, at=name.at)

    def interval(self, parts: list[Any]) -> Node:
        inside, ends = parts[0], _entries(parts[1])
        if len(ends) != 2 or parts[1].opening != "[":
            raise TextError("Write a closed interval, as in x in [0, 1].", parts[1].at)
        return Comparison((ends[0], inside, ends[1]), ("≤", "≤"), at=inside.at)

    def quantifier(self, parts: list[Any]) -> Node:
        word, *ends = parts
        ranges = (Range(index, *ends, at=word.at) for index in word.text.split(","))
        return Vector(tuple(ranges), at=word.at)

    def generated(self, parts: list[Any]) -> Node:
        return Iterated("for", parts[1].entries, parts[0], at=parts[0].at)

    def chain(self, parts: list[Any]) -> Node:
        sides, signs = tuple(parts[::2]), tuple(sign.text for sign in parts[1::2])
        for before, side in pairwise(sides[:-1]):
            if (self.is_problem or "=" not in signs) and names(before):
                self._require_one_constraint(side)
        return Comparison(sides, signs, at=sides[0].at)

    def _require_one_constraint(self, middle: Node) -> None:
        """In x ≥ 0 y ≥ 0 a comma was left out, and 0 y is no product."""
        for term in unsigned_terms(middle):
            match term:
                case Times(Number(value) as left, right, "") if right.at in self.spaced:
                    if not value or len((names(right) or [""])[0].rstrip("0123456789")) == 1:
                        raise two_readings(
                            f"one chain with {_shown(Times(left, right))} in the middle",
                            f"two constraints with a comma after {_shown(left)}",
                            right.at,
                        )

    def sum(self, parts: list[Any]) -> Node:
        others = (self.signed(parts[k : k + 2]) for k in range(1, len(parts), 2))
        return Sum((parts[0], *others), at=parts[0].at)

    def signed(self, parts: list[Any]) -> Node:
        sign, inside = parts
        return Negative(inside, at=sign.at) if sign.text == "-" else inside

    def side_by_side(self, parts: list[Any]) -> Node:
        left, right = parts
        is_tight, last = right.at not in self.spaced, left.right if type(left) is Times else left
        if isinstance(left, Number) and _is_fraction(right) and _is_whole(left):
            value = right.inside.value
            if right.opening == "⌹" and value < 1:
                return Bracket(Number(left.value + value, at=left.at), at=left.at)
            if right.opening == "⌹" or (is_tight and value < 1):
                raise two_readings(f"{left.value} + {value}", f"{left.value} * {value}", left.at)
        first = right.base if isinstance(right, Power) else right
        if isinstance(first, Number) and (self.is_problem or not isinstance(last, Bracket)):
            raise TextError(
                f"A sign is missing before {_shown(first)}. Write *, ^, + or a comma.", right.at
            )
        if isinstance(left, Quotient) or (isinstance(left, Number) and not _is_whole(left, True)):
            is_clear = isinstance(bare(first), Norm | Iterated | Vector)
            if is_tight and not is_clear:
                top, bottom = _shown(left).rsplit("/", 1)
                after = _shown(Times(Name("α"), right))[1:]
                raise two_readings(f"({top}/{bottom}){after}", f"{top}/({bottom}{after})", left.at)
        match last:
            case Power(Name("e"), Number() as power) | Call("exp", (Negative(Number()) as power,)):
                is_open = (power.at or 0) - (last.at or 0) == len("e^")  # and not exp(−2)x
                if is_tight and is_open and names(right):
                    inside, after = _shown(power), _shown(right)
                    raise two_readings(f"exp({inside}{after})", f"exp({inside}) {after}", last.at)
        if isinstance(last, Call) and last.function == "log" and last.at is None and is_tight:
            inside, after = _shown(last.arguments[0]), _shown(right)
            raise two_readings(f"log({inside}{after})", f"log({inside}) {after}", right.at)
        sign = _row_times_column(left, right)
        return Times(left, right, sign, not is_tight, _is_row(last), at=left.at)

    def times(self, parts: list[Any]) -> Node:
        left, sign, right = parts
        return Times(
            left, right, sign.text.strip("*") or _row_times_column(left, right), at=left.at
        )

    def over(self, parts: list[Any]) -> Node:
        top, bottom = parts
        if isinstance(top, Power) and top.exponent == numeral(1) and isinstance(bottom, Number):
            base, below = _shown(top.base), _shown(bottom)
            raise two_readings(f"{base}^(1/{below})", f"{base}/{below}", top.at)
        above, below_node = bare(top), bare(bottom)
        if _is_partial(above) and _is_partial(below_node):
            return Bracket(Derivative(above.arguments[0], below_node.arguments[0]), at=top.at)  # type: ignore[attr-defined]
        if type(top) is Times and _is_partial(top.right) and _is_partial(below_node):  # λ ∂g/∂x
            return Times(top.left, self.over([top.right, bottom]), top.sign, at=top.at)
        if below_node == numeral(0):
            raise TextError("This divides by 0. Check the denominator.", bottom.at)
        if _is_whole(above) and _is_whole(below_node):
            value = above.value / below_node.value  # type: ignore[attr-defined]
            if value.denominator > 1:
                return Number(value, at=top.at)
        return Quotient(top, bottom, at=top.at)

    def fraction(self, parts: list[Any]) -> Node:
        return Bracket(self.over([Bracket(parts[1]), parts[2]]), "⌹", at=parts[0].at)

    def root(self, parts: list[Any]) -> Node:
        word, degree, inside = parts
        return Bracket(Power(inside, self.over([numeral(1), degree]), at=word.at), at=word.at)

    def iterated(self, parts: list[Any]) -> Node:
        word, below, last, body = parts
        ranges = tuple(_range(entry, last) for entry in _entries(below)) if below else ()
        return Iterated(word.text, ranges, body, at=word.at)

    def prefixed(self, parts: list[Any]) -> Node:
        word, inside = parts
        if word.text not in ("sqrt", "log", "exp", "∂"):
            raise TextError(f"{word.text} needs brackets, as in {word.text}(x).", word.at)
        return Call(word.text, (inside,), at=None if word.text == "log" else word.at)

    def gradient(self, parts: list[Any]) -> Node:
        word, below, of = parts
        return Derivative(of, below, True, at=word.at)

    def power(self, parts: list[Any]) -> Node:
        base, exponent = parts
        if isinstance(base, Power):  # 2^3^2 is 2^(3^2)
            return replace(base, exponent=self.power([base.exponent, exponent]))
        if isinstance(base, Call) and _is_power_of_e(base):
            return replace(base, arguments=(self.power([base.arguments[0], exponent]),))
        if isinstance(base, Iterated) and any(isinstance(n, Indexed) for n in walk(base)):
            inside, power = _shown(base.body), _shown(exponent)
            raise two_readings(f"(Σ({inside}))^{power}", f"Σ({inside})^{power}", base.at)
        if base == Name("e") and not isinstance(bare(exponent), Number):
            return Call("exp", (exponent,), at=base.at)
        return Power(base, exponent, at=base.at)

    def indexed(self, parts: list[Any]) -> Node:
        base, indices = parts[0], _entries(parts[1])
        base = bare(base) if isinstance(bare(base), Number | Indexed) else base
        if isinstance(base, Power):
            return replace(base, base=self.indexed([base.base, parts[1]]))
        if isinstance(base, Transpose) and isinstance(base.inside, Name):
            return replace(base, inside=self.indexed([base.inside, parts[1]]))
        if isinstance(base, Norm):
            return replace(base, order=_order(indices[0]))
        if isinstance(base, Call) and base.function == "abs" and not names(indices[0]):
            return Norm(base.arguments[0], _order(indices[0]), at=base.at)
        if isinstance(base, Indexed):
            return replace(base, indices=base.indices + indices)
        if isinstance(base, Number):
            raise TextError("A number cannot have an index. Leave the index out.", base.at)
        return Indexed(base, indices, at=base.at)

    def transposed(self, parts: list[Any]) -> Node:
        return Transpose(parts[0], at=parts[0].at)

    def marked(self, parts: list[Any]) -> Node:
        base, mark = parts
        if isinstance(base, Name):
            return replace(base, text=base.text.rstrip("*⁺⁻") + _MARKS[mark.text])
        if isinstance(base, Indexed):
            return replace(base, base=self.marked([base.base, mark]))
        if mark.text != "+":
            raise TextError(f"Something is missing after {mark.text}. Finish the term.", mark.at)
        return Call("max", (numeral(0), base), at=base.at)

    def number(self, parts: list[Lexeme]) -> Node:
        text, at = parts[0].text.lower(), parts[0].at
        if len(text) > MAX_BITS // 4 or abs(int(text.partition("e")[2] or 0)) > MAX_EXPONENT:
            raise TextError("This number is too large or too long. Use fewer digits.", at)
        return Number(Fraction(text), None if text.rstrip(".").isdigit() else text, at=at)

    def name(self, parts: list[Lexeme]) -> Node:
        return Name(parts[0].text, at=parts[0].at)

    def bars(self, parts: list[Any]) -> Node:
        bar, inside = parts
        return Norm(inside, at=bar.at) if bar.text == "‖" else Call("abs", (inside,), at=bar.at)

    def group(self, parts: list[Any]) -> Node:
        opening, *rows, comma = parts
        if opening.text == "⟨" and [len(row) for row in rows] == [2] and not _is_literal(rows[0]):
            return Bracket(Times(rows[0][0], rows[0][1], "·", at=opening.at), "⟨", at=opening.at)
        if len({*map(len, rows)}) > 1:
            raise TextError("These rows differ in length. Give rows of equal length.", opening.at)
        lines = [row[0] if len(row) == 1 else Vector(tuple(row), at=opening.at) for row in rows]
        inside = lines[0] if len(lines) == 1 else Vector(tuple(lines), at=opening.at)
        is_nested = opening.text == "[" and _is_list(inside)
        if len(rows) == 1 == len(rows[0]) and (comma or is_nested):
            inside = Vector((inside,), at=opening.at)  # (3,) has one entry, and [[1, 2]] one row
        return Bracket(inside, opening.text, len(rows), at=opening.at)

    def call(self, parts: list[Any]) -> Node:
        function, arguments, at = parts[0].text, _entries(parts[1]), parts[0].at
        first = arguments[0]
        if isinstance(first, Iterated) and first.operator == "for":
            operator = "Σ" if function == "sum" else function
            return Bracket(replace(first, operator=operator), at=at)
        if len(function.rstrip("'")) == 1:
            call = Call(function[0], arguments, at=at)
            return Derivative(call, None, at=at) if function.endswith("'") else call
        if _ARGUMENTS.get(function, 1) not in (0, len(arguments)):
            count = "two arguments" if function in _ARGUMENTS else "one argument"
            raise TextError(f"{function} takes {count}, and this has {len(arguments)}.", at)
        return replace(_called(function, arguments), at=at)


def _called(function: str, arguments: tuple[Node, ...]) -> Node:
    """Functions that are other spellings of a sign, such as inv(Q), become that sign."""
    first, last = arguments[0], arguments[-1]
    match function:
        case "sum":
            return Iterated("Σ", (), first)
        case "norm" | "norm1":
            default = "1" if function == "norm1" else "2"
            return Norm(first, _order(last) if len(arguments) > 1 else default)
        case "hinge":
            return Call("max", (numeral(0), first))
        case "inv":
            return Bracket(Power(first, numeral(-1)))
        case "transpose":
            return Transpose(first)
        case "dot":
            return Bracket(Times(first, last, "·"))
        case "sum_squares":
            return Bracket(Power(Norm(first), numeral(2)))
        case "quad_form":
            return Bracket(Times(Times(Transpose(first), last), first))
    return Call(function, arguments)


def _entries(group: Bracket) -> tuple[Node, ...]:
    return group.inside.entries if isinstance(group.inside, Vector) else (group.inside,)


def _range(entry: Node, last: Node | None) -> Range:
    """i, or i = 1 with the `last` value above the Σ, or 1 ≤ i ≤ m."""
    match entry:
        case Range():
            return entry
        case Name(index):
            return Range(index, last and numeral(1), last, at=entry.at)
        case Comparison((Name(index), first), ("=",)):
            return Range(index, first, last, at=entry.at)
        case Comparison((first, Name(index), end), ("≤", "≤")):
            return Range(index, first, end, at=entry.at)
    raise TextError("Write the index as in sum_i, or sum_{i=1}^{m}.", entry.at)


def _order(node: Node) -> str:
    order = str(node.value) if isinstance(node, Number) else name_of(node)
    if order not in ("1", "2", "∞"):
        raise TextError("A norm can have the order 1, 2 or inf. Choose one of them.", node.at)
    return order


def _is_whole(node: Node, or_decimal: bool = False) -> bool:
    if not isinstance(node, Number):
        return False
    return or_decimal if node.decimal else node.value.denominator == 1


def _is_fraction(node: Node) -> bool:
    inside = node.inside if isinstance(node, Bracket) else None
    return isinstance(inside, Number) and not _is_whole(inside, True)


def _is_literal(entries: list[Node]) -> bool:
    """⟨1, 2⟩ is a vector, and ⟨w, x⟩ an inner product."""
    return not any(isinstance(node, Name | Vector) for entry in entries for node in walk(entry))


def _is_list(node: Node) -> bool:
    return isinstance(node, Bracket) and node.opening == "[" and isinstance(node.inside, Vector)


def _is_row(node: Node) -> bool:
    match node:
        case Bracket(Vector(entries), "[", 1):
            return not any(isinstance(bare(each), Vector) for each in entries)
    return False


def _row_times_column(left: Node, right: Node) -> str:
    """The sign of [1 2][x; y] is that of an inner product."""
    match left, right:
        case Bracket(Vector(row), _, 1), Bracket(Vector(column), _, rows) if rows > 1:
            return "" if any(isinstance(each, Vector) for each in row + column) else "·"
    return ""


def _is_power_of_e(node: Call) -> bool:
    """Whether it was typed as e^x, which leaves no room for the letters of exp(x)."""
    return node.function == "exp" and (node.arguments[0].at or 0) - (node.at or 0) <= len("e^")


def _is_partial(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "∂"


def _shown(node: Node) -> str:
    return to_text(unbracketed(node))
