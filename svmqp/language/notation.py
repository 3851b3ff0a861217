"""Each node in Unicode, with the fewest brackets that keep its meaning."""

import re
from collections.abc import Iterable
from fractions import Fraction

from svmqp.display.letters import spelled
from svmqp.display.text import printable
from svmqp.language.scanning.spelling import SUBSCRIPTS, SUPERSCRIPTS
from svmqp.language.tree import (
    Branch,
    Call,
    Comparison,
    Declaration,
    Derivative,
    Either,
    Indexed,
    Iterated,
    Name,
    Negative,
    Node,
    Norm,
    Number,
    Piecewise,
    Power,
    Program,
    Quotient,
    Range,
    Sum,
    Times,
    Transpose,
    Vector,
    named,
    numeral,
)
from svmqp.language.words import FUNCTION_LETTERS

# How tightly a node holds together. A part that is looser than its place needs gets brackets.
SUM, SIGNED, ITERATED, QUOTIENT, PRODUCT, POWER, ATOM = range(7)
JOINT = "\0"  # between two Latin letters, until it is known whether they need a space
_ASCII_SIGNS = {
    **{"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~=", "·": " @ ", "∘": " .* ", "×": "*"},
    **{"‖": "||", "∞": "inf", "Σ": "sum"},
}
_SENSES = {"min": "minimise", "max": "maximise"}


def _is_word(node: Node) -> bool:
    while isinstance(node, Indexed | Power | Transpose):
        node = node.inside if isinstance(node, Transpose) else node.base
    return isinstance(node, Name) and len(node.text.rstrip("*⁺⁻")) > 1


def _edge(node: Node, side: str) -> Node:
    """The first or the last factor of a product."""
    return _edge(getattr(node, side), side) if isinstance(node, Times) else node


class PlainNotation:
    """A method for each kind of node. Another notation replaces those that differ."""

    minus, space, comma = "−", " ", ", "
    sum_sign = "Σ"

    def show(self, node: Node, least: int = SUM) -> str:
        text: str = getattr(self, type(node).__name__.lower())(node)
        return self.fenced("(", text, ")") if self.tightness(node) < least else text

    def tightness(self, node: Node) -> int:
        match node:
            case Sum() | Piecewise() | Comparison():
                return SUM
            case Negative():
                return SIGNED
            case Iterated() | Times(right=Iterated()):
                return ITERATED
            case Quotient() | Derivative():
                return QUOTIENT
            case Number(value, None) if value.denominator > 1:
                return QUOTIENT
            case Times():
                return PRODUCT
            case Power() | Transpose() | Call("sqrt"):
                return POWER
        return ATOM

    def sign(self, sign: str) -> str:
        return self.sum_sign if sign == "Σ" else sign

    def words(self, words: str) -> str:
        return printable(words)

    def fenced(self, opening: str, inside: str, closing: str) -> str:
        return f"{opening}{inside}{closing}"

    def listed(self, nodes: Iterable[Node]) -> str:
        return self.comma.join(map(self.show, nodes))

    def script(self, mark: str, text: str) -> str:
        small = SUBSCRIPTS if mark == "_" else SUPERSCRIPTS
        tight = text.replace(" ", "").replace("−", "-")
        if re.fullmatch(r"[i-l](,[i-l])+", tight):
            tight = tight.replace(",", "")
        if all(character in small for character in tight) and "(" not in tight:
            return "".join(small[character] for character in tight)
        if mark == "^":
            return f"^{text}" if text.isdigit() else f"^({text})"
        return f"_{text}" if text == "∞" else f"_{{{text}}}"

    def number(self, node: Number) -> str:
        return node.decimal or str(node.value)

    def name(self, node: Name) -> str:
        return printable(node.text)

    def indexed(self, node: Indexed) -> str:
        indices = ",".join(map(self.show, node.indices))
        least = ATOM + 1 if isinstance(node.base, Call | Norm) else ATOM  # |x|₁ is a norm
        return self.show(node.base, least) + self.script("_", indices)

    def negative(self, node: Negative) -> str:
        return self.minus + self.show(node.inside, ITERATED)

    def sum(self, node: Sum) -> str:
        text = self.show(node.terms[0], SIGNED)
        for term in node.terms[1:]:
            sign, size = (self.minus, term.inside) if isinstance(term, Negative) else ("+", term)
            text += f" {sign} {self.show(size, ITERATED)}"
        return text

    def factor(self, node: Node) -> str:
        is_half = isinstance(node, Number) and node.value == Fraction(1, 2) and not node.decimal
        return "½" if is_half else self.show(node, PRODUCT)

    def times(self, node: Times) -> str:
        left = self.factor(node.left)
        right = self.show(node.right, ITERATED if isinstance(node.right, Iterated) else POWER)
        last, first = _edge(node.left, "right"), node.right
        if node.sign:
            return f"{left}{self.sign(node.sign)}{right}"
        if isinstance(first.base if isinstance(first, Power) else first, Number):
            return f"{left} {self.sign('×')} {right}"
        if left.endswith("*") and isinstance(last, Name):
            left = f"{left[:-1]}^*"
        is_call = (
            isinstance(first, Call)
            and len(first.function) > 1
            and first.function not in ("abs", "sqrt")
        )
        looks_called = isinstance(last, Name) and last.text in FUNCTION_LETTERS and right[0] == "("
        is_exponent = isinstance(last, Number) and right[0] in "eE"
        is_apart = is_call or looks_called or is_exponent or right[0].isdigit()
        if _is_word(last) or _is_word(first) or is_apart:
            return left + self.space + right
        return self.adjacent(left, right)

    def adjacent(self, left: str, right: str) -> str:
        are_letters = (left[-1] + right[0]).isascii() and (left[-1] + right[0]).isalpha()
        return left + JOINT + right if are_letters else left + right

    def quotient(self, node: Quotient) -> str:
        return f"{self.show(node.top, PRODUCT)}/{self.show(node.bottom, POWER)}"

    def power(self, node: Power) -> str:
        return self.show(node.base, ATOM) + self.script("^", self.show(node.exponent))

    def transpose(self, node: Transpose) -> str:
        return self.show(node.inside, ATOM) + "ᵀ"

    def call(self, node: Call) -> str:
        inside = self.listed(node.arguments)
        if node.function == "abs":
            return f"abs({inside})" if "|" in inside else self.fenced("|", inside, "|")
        if node.function == "sqrt":
            return f"√{inside}" if inside.isdigit() else f"√({inside})"
        return node.function + self.fenced("(", inside, ")")

    def norm(self, node: Norm) -> str:
        order = "" if node.order == "2" else self.script("_", self.sign(node.order))
        inside = self.show(node.inside)
        return self.fenced("‖", f"({inside})" if "‖" in inside else inside, "‖") + order

    def vector(self, node: Vector) -> str:
        if not all(isinstance(row, Vector) for row in node.entries):
            comma = "" if node.entries[1:] else ","
            return self.fenced("(", self.listed(node.entries) + comma, ")")
        if any(len(row.entries) == 1 for row in node.entries if isinstance(row, Vector)):
            return f"({self.listed(node.entries)}{'' if node.entries[1:] else ','})"
        rows = [self.listed(row.entries) for row in node.entries if isinstance(row, Vector)]
        return f"[{'; '.join(rows)}]" if len(rows) > 1 else f"[[{rows[0]}]]"

    def iterated(self, node: Iterated) -> str:
        operator, body = self.sign(node.operator), self.show(node.body, ITERATED)
        if all(each.first is None for each in node.ranges):
            indices = ",".join(each.index for each in node.ranges)
            head = operator + (self.script("_", indices) if indices else "")
        else:
            head = "".join(operator + self.limits(each) for each in node.ranges)
        is_tight = operator in ("Σ", "∑", r"\sum") and not _is_word(_edge(node.body, "left"))
        return head + body if is_tight and not body[0].isdigit() else f"{head} {body}"

    def limits(self, node: Range) -> str:
        first = "" if node.first is None else f"={self.show(node.first)}"
        last = "" if node.last is None else self.script("^", self.show(node.last))
        return self.script("_", node.index + first) + last

    def derivative(self, node: Derivative) -> str:
        if node.is_gradient:
            below = "" if node.by is None else f"_{{{self.show(node.by)}}}"
            below = re.sub(r"_\{(\w)\}", r"_\1 ", below)
            return f"∇{below}{self.show(node.of, POWER)}"
        if node.by is None:
            return self.show(node.of).replace("(", "'(", 1)
        return f"∂{self.show(node.of, POWER)}/∂{self.show(node.by, POWER)}"

    def comparison(self, node: Comparison) -> str:
        text = self.show(node.sides[0])
        for sign, side in zip(node.signs, node.sides[1:], strict=True):
            text += f" {self.sign(sign)} {self.show(side)}"
        if node.label:
            text = f"{self.label(node.label)}:{self.space}{text}"
        return text + "".join(map(self.show, node.ranges))

    def label(self, label: str) -> str:
        return printable(label)

    def range(self, node: Range) -> str:
        if node.first is None or node.last is None:
            return self.words(" for all ") + node.index
        ends = self.comma.join([self.show(node.first), self.dots, self.show(node.last)])
        return f"{self.words(' for ')}{node.index} = {ends}"

    dots = "…"

    def either(self, node: Either) -> str:
        return self.words(" or ").join(map(self.show, node.options))

    def branch(self, node: Branch) -> str:
        where = self.words(" if ") + self.listed(node.conditions)
        return self.show(node.value) + (where if node.conditions else self.words(" otherwise"))

    def piecewise(self, node: Piecewise) -> str:
        return "; ".join(map(self.show, node.branches))

    def declaration(self, node: Declaration) -> str:
        if node.size is None:
            return self.show(node.name) + self.words(" free")
        size = "" if node.size == numeral(0) else self.script("^", self.show(node.size))
        return f"{self.show(node.name)} {self.reals}{size}"

    reals = "∈ ℝ"

    def program(self, node: Program) -> str:
        name = f"{self.show(named(node.name))} = " if node.name else ""
        lines = [(_SENSES[node.sense], name + self.show(node.objective))]
        declarations = [self.listed(node.declarations)] if node.declarations else []
        parts = {
            "subject to": [*map(self.show, node.constraints)],
            "where": [*declarations, *map(self.show, node.definitions)],
        }
        for word, formulas in parts.items():
            lines += [("" if k else word, formula) for k, formula in enumerate(formulas)]
        return self.table(lines)

    def table(self, lines: list[tuple[str, str]]) -> str:
        width = max(len(word) for word, _ in lines) + 2
        return "\n".join(word.ljust(width) + formula for word, formula in lines)


class AsciiNotation(PlainNotation):
    """For a console that has no Unicode."""

    minus, dots, reals = "-", "...", "in R"

    def sign(self, sign: str) -> str:
        return _ASCII_SIGNS.get(sign, sign)

    def fenced(self, opening: str, inside: str, closing: str) -> str:
        return self.sign(opening) + inside + self.sign(closing)

    def script(self, mark: str, text: str) -> str:
        return mark + text if text.isdigit() else f"{mark}{{{text}}}"

    def name(self, node: Name) -> str:
        return self.sign(spelled(node.text))

    def label(self, label: str) -> str:
        return spelled(label)

    def factor(self, node: Node) -> str:
        return self.show(node, PRODUCT)

    def adjacent(self, left: str, right: str) -> str:
        return left + right if right[0] == "(" else f"{left} {right}"

    def transpose(self, node: Transpose) -> str:
        return self.show(node.inside, ATOM) + "'"

    def call(self, node: Call) -> str:
        return f"{spelled(node.function)}({self.listed(node.arguments)})"
