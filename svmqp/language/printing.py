"""The one printer: a tree as plain text or as LaTeX. Both read back as the same tree."""

import re
from collections.abc import Iterable
from fractions import Fraction

from svmqp.display.letters import GREEK, latex_letter
from svmqp.display.text import latex_text, printable
from svmqp.language.spelling import SUBSCRIPTS, SUPERSCRIPTS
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
    numeral,
    walk,
)
from svmqp.language.words import FUNCTIONS, KEYWORDS, Vocabulary

# How tightly a node holds together. A part that is looser than its place needs gets brackets.
_SUM, _SIGNED, _ITERATED, _QUOTIENT, _PRODUCT, _POWER, _ATOM = range(7)
_JOINT = "\0"  # between two Latin letters, until it is known whether they need a space
_LATEX_SIGNS = {
    **{"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "·": r"\cdot", "∘": r"\circ"},
    **{"∞": r"\infty ", "Σ": r"\sum", "max": r"\max", "min": r"\min", "×": r"\times"},
    **{"log": r"\log", "exp": r"\exp", "diag": r"\mathrm{diag}", "sign": r"\mathrm{sign}"},
}
_LATEX_MARKS = {"*": "^{*}", "⁺": "^{+}", "⁻": "^{-}"}
_SENSES = {"min": "minimise", "max": "maximise"}


def to_text(node: Node) -> str:
    """The tree in Unicode.

    >>> from svmqp.language.reading import read_formula
    >>> to_text(read_formula("1/2 ||w||^2 + C sum_i xi_i"))
    '½‖w‖² + CΣᵢξᵢ'
    """
    text = _Text().show(node)
    words = Vocabulary(text.replace(_JOINT, ""))

    def joined(match: re.Match[str]) -> str:
        letters = match[0].split(_JOINT)
        word = "".join(letters)
        is_clear = words.splits(word) == [letters] and word.lower() not in KEYWORDS | FUNCTIONS
        return word if is_clear else " ".join(letters)

    return re.sub(rf"[A-Za-z](?:{_JOINT}[A-Za-z])+", joined, text)


def to_latex(node: Node) -> str:
    r"""The tree for LaTeX with amsmath, or for MathJax, without the $ around it.

    >>> from svmqp.language.reading import read_formula
    >>> print(to_latex(read_formula("3 lambda - lambda^2/8")))
    3\lambda - \frac{\lambda^{2}}{8}
    """
    return re.sub(r"(?<!\\) +(?=[ _^),]|$)", "", _Latex().show(node))


def _is_word(node: Node) -> bool:
    while isinstance(node, Indexed | Power | Transpose):
        node = node.inside if isinstance(node, Transpose) else node.base
    return isinstance(node, Name) and len(node.text.rstrip("*⁺⁻")) > 1


def _edge(node: Node, side: str) -> Node:
    """The first or the last factor of a product."""
    return _edge(getattr(node, side), side) if isinstance(node, Times) else node


class _Text:
    minus, space, comma = "−", " ", ", "

    def show(self, node: Node, least: int = _SUM) -> str:
        text: str = getattr(self, type(node).__name__.lower())(node)
        return self.fenced("(", text, ")") if self.tightness(node) < least else text

    def tightness(self, node: Node) -> int:
        match node:
            case Sum() | Piecewise() | Comparison():
                return _SUM
            case Negative():
                return _SIGNED
            case Iterated() | Times(right=Iterated()):
                return _ITERATED
            case Quotient() | Derivative():
                return _QUOTIENT
            case Number(value, None) if value.denominator > 1:
                return _QUOTIENT
            case Times():
                return _PRODUCT
            case Power() | Transpose() | Call("sqrt"):
                return _POWER
        return _ATOM

    def sign(self, sign: str) -> str:
        return sign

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
        return self.show(node.base, _ATOM) + self.script("_", indices)

    def negative(self, node: Negative) -> str:
        return self.minus + self.show(node.inside, _ITERATED)

    def sum(self, node: Sum) -> str:
        text = self.show(node.terms[0], _SIGNED)
        for term in node.terms[1:]:
            sign, size = (self.minus, term.inside) if isinstance(term, Negative) else ("+", term)
            text += f" {sign} {self.show(size, _ITERATED)}"
        return text

    def factor(self, node: Node) -> str:
        return (
            "½"
            if node == Number(Fraction(1, 2)) and not node.decimal
            else self.show(node, _PRODUCT)
        )  # type: ignore[attr-defined]

    def times(self, node: Times) -> str:
        left = self.factor(node.left)
        right = self.show(node.right, _ITERATED if isinstance(node.right, Iterated) else _POWER)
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
        looks_called = isinstance(last, Name) and last.text in "LgfhqWDFJKkφΦθ" and right[0] == "("
        is_exponent = isinstance(last, Number) and right[0] in "eE"
        if _is_word(last) or _is_word(first) or is_call or looks_called or is_exponent:
            return left + self.space + right
        return self.adjacent(left, right)

    def adjacent(self, left: str, right: str) -> str:
        are_letters = (left[-1] + right[0]).isascii() and (left[-1] + right[0]).isalpha()
        return left + _JOINT + right if are_letters else left + right

    def quotient(self, node: Quotient) -> str:
        return f"{self.show(node.top, _PRODUCT)}/{self.show(node.bottom, _POWER)}"

    def power(self, node: Power) -> str:
        return self.show(node.base, _ATOM) + self.script("^", self.show(node.exponent))

    def transpose(self, node: Transpose) -> str:
        return self.show(node.inside, _ATOM) + "ᵀ"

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
        operator, body = self.sign(node.operator), self.show(node.body, _ITERATED)
        if all(each.first is None for each in node.ranges):
            indices = ",".join(each.index for each in node.ranges)
            head = operator + (self.script("_", indices) if indices else "")
        else:
            head = "".join(operator + self.limits(each) for each in node.ranges)
        is_tight = node.operator == "Σ" and not _is_word(_edge(node.body, "left"))
        return head + body if is_tight and not body[0].isdigit() else f"{head} {body}"

    def limits(self, node: Range) -> str:
        first = "" if node.first is None else f"={self.show(node.first)}"
        last = "" if node.last is None else self.script("^", self.show(node.last))
        return self.script("_", node.index + first) + last

    def derivative(self, node: Derivative) -> str:
        if node.is_gradient:
            below = "" if node.by is None else f"_{{{self.show(node.by)}}}"
            below = re.sub(r"_\{(\w)\}", r"_\1 ", below)
            return f"∇{below}{self.show(node.of, _POWER)}"
        if node.by is None:
            return self.show(node.of).replace("(", "'(", 1)
        return f"∂{self.show(node.of, _POWER)}/∂{self.show(node.by, _POWER)}"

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
        size = "" if node.size == numeral(1) else self.script("^", self.show(node.size))
        return f"{self.show(node.name)} {self.reals}{size}"

    reals = "∈ ℝ"

    def program(self, node: Program) -> str:
        lines = [(_SENSES[node.sense], self.show(node.objective))]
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


class _Latex(_Text):
    minus, space, dots, reals = "-", r"\,", r"\dots", r"\in \mathbb{R}"

    def tightness(self, node: Node) -> int:
        tightness = super().tightness(node)
        return _POWER if tightness == _QUOTIENT else tightness  # \frac holds together

    def sign(self, sign: str) -> str:
        return f" {_LATEX_SIGNS[sign]} " if sign in "·∘" else _LATEX_SIGNS.get(sign, sign)

    def words(self, words: str) -> str:
        return rf"\text{{{words}}}"

    def fenced(self, opening: str, inside: str, closing: str) -> str:
        opening, closing = (r"\Vert " if each == "‖" else each for each in (opening, closing))
        if r"\sum" in inside or r"\frac" in inside:
            return rf"\left{opening}{inside}\right{closing}"
        return f"{opening}{inside}{closing}"

    def script(self, mark: str, text: str) -> str:
        return f"{mark}{{{text.replace(',', '') if re.fullmatch('[i-l,]+', text) else text}}}"

    def number(self, node: Number) -> str:
        if node.decimal and "e" in node.decimal:
            digits, _, power = node.decimal.partition("e")
            return rf"\text{{{digits}e{int(power)}}}"
        if node.decimal or node.value.denominator == 1:
            return super().number(node)
        return rf"\tfrac{{{node.value.numerator}}}{{{node.value.denominator}}}"

    def name(self, node: Name) -> str:
        stem = node.text.rstrip("*⁺⁻") or node.text
        mark = _LATEX_MARKS.get(node.text[len(stem) :], "")
        if stem == "∞":
            return _LATEX_SIGNS[stem]
        if stem in GREEK.values() or (len(stem) == 1 and stem.isascii() and stem.isalpha()):
            return latex_letter(stem) + mark
        if match := re.fullmatch(r"([A-Za-zα-ω])_([A-Za-z]+)", stem):
            return rf"{latex_letter(match[1])}_{{\text{{{match[2]}}}}}{mark}"
        return latex_text(stem) + mark

    def label(self, label: str) -> str:
        return self.name(Name(label))

    def raised(self, node: Node) -> str:
        """The base of a power. LaTeX refuses a second superscript, as on ξ*."""
        text = self.show(node, _ATOM)
        is_marked = any(isinstance(n, Name) and n.text[-1] in _LATEX_MARKS for n in walk(node))
        return f"({text})" if is_marked and isinstance(node, Name | Indexed) else text

    def indexed(self, node: Indexed) -> str:
        if isinstance(node.base, Name) and "_" in node.base.text:
            return f"{{{self.show(node.base)}}}_{{{self.listed(node.indices)}}}"
        return super().indexed(node)

    def factor(self, node: Node) -> str:
        return self.show(node, _PRODUCT)

    def adjacent(self, left: str, right: str) -> str:
        return f"{left} {right}" if left[-1].isalpha() and right[0].isalpha() else left + right

    def quotient(self, node: Quotient) -> str:
        return rf"\frac{{{self.show(node.top)}}}{{{self.show(node.bottom)}}}"

    def power(self, node: Power) -> str:
        return f"{self.raised(node.base)}^{{{self.show(node.exponent)}}}"

    def transpose(self, node: Transpose) -> str:
        return self.raised(node.inside) + r"^{\top}"

    def call(self, node: Call) -> str:
        inside = self.listed(node.arguments)
        if node.function == "abs":
            return self.fenced("|", f"{{{inside}}}" if "|" in inside else inside, "|")
        if node.function == "sqrt":
            return rf"\sqrt{{{inside}}}"
        name = _LATEX_SIGNS.get(node.function, latex_letter(node.function).strip())
        return (
            f"{name}({inside})" if len(node.function) == 1 else name + self.fenced("(", inside, ")")
        )

    def vector(self, node: Vector) -> str:
        widths = [len(row.entries) if isinstance(row, Vector) else 1 for row in node.entries]
        if min(len(widths), *widths) == 1:
            return super().vector(node)
        rows = (" & ".join(map(self.show, row.entries)) for row in node.entries)  # type: ignore[attr-defined]
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"

    def iterated(self, node: Iterated) -> str:
        return re.sub(r"^\\sum(?=[A-Za-z])", r"\\sum ", super().iterated(node))

    def derivative(self, node: Derivative) -> str:
        if node.is_gradient:
            below = " " if node.by is None else f"_{{{self.show(node.by)}}}"
            return rf"\nabla{below}{self.show(node.of, _POWER)}"
        if node.by is None:
            return super().derivative(node)
        of, by = self.show(node.of, _POWER), self.show(node.by, _POWER)
        return rf"\frac{{\partial {of}}}{{\partial {by}}}"

    def piecewise(self, node: Piecewise) -> str:
        if len(node.branches) == 1:
            return super().piecewise(node)
        rows = (
            re.sub(r"\\text\{ (?=if |other)", r" & \\text{", self.show(b), count=1)
            for b in node.branches
        )
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"

    def table(self, lines: list[tuple[str, str]]) -> str:
        rows = (rf"{self.words(word) if word else ''}\quad & {formula}" for word, formula in lines)
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"
