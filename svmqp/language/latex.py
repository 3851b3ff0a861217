"""Each node in LaTeX, where that differs from plain text."""

import re

from svmqp.display.letters import GREEK, latex_letter
from svmqp.display.text import latex_text
from svmqp.language.notation import ATOM, POWER, PRODUCT, QUOTIENT, PlainNotation
from svmqp.language.tree import (
    Call,
    Derivative,
    Indexed,
    Iterated,
    Name,
    Node,
    Number,
    Piecewise,
    Power,
    Quotient,
    Transpose,
    Vector,
    walk,
)

_LATEX_SIGNS = {
    **{"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "·": r"\cdot", "∘": r"\circ"},
    **{"∞": r"\infty ", "Σ": r"\sum", "max": r"\max", "min": r"\min", "×": r"\times"},
    **{"log": r"\log", "exp": r"\exp", "diag": r"\mathrm{diag}", "sign": r"\mathrm{sign}"},
}
_LATEX_MARKS = {"*": "^{*}", "⁺": "^{+}", "⁻": "^{-}"}


class LatexNotation(PlainNotation):
    """For LaTeX with amsmath and amssymb, and for MathJax."""

    minus, space, dots, reals = "-", r"\,", r"\dots", r"\in \mathbb{R}"

    def tightness(self, node: Node) -> int:
        tightness = super().tightness(node)
        return POWER if tightness == QUOTIENT else tightness  # \frac holds together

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
        text = self.show(node, ATOM)
        is_marked = any(isinstance(n, Name) and n.text[-1] in _LATEX_MARKS for n in walk(node))
        return f"({text})" if is_marked and isinstance(node, Name | Indexed) else text

    def indexed(self, node: Indexed) -> str:
        if isinstance(node.base, Name) and "_" in node.base.text:
            return f"{{{self.show(node.base)}}}_{{{self.listed(node.indices)}}}"
        return super().indexed(node)

    def factor(self, node: Node) -> str:
        return self.show(node, PRODUCT)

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
        if min(len(widths), *widths) == 1 or max(widths) > 10:  # amsmath has ten columns
            return super().vector(node)
        rows = (" & ".join(map(self.show, row.entries)) for row in node.entries)  # type: ignore[attr-defined]
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"

    def iterated(self, node: Iterated) -> str:
        return re.sub(r"^\\sum(?=[A-Za-z])", r"\\sum ", super().iterated(node))

    def derivative(self, node: Derivative) -> str:
        if node.is_gradient:
            below = " " if node.by is None else f"_{{{self.show(node.by)}}}"
            return rf"\nabla{below}{self.show(node.of, POWER)}"
        if node.by is None:
            return super().derivative(node)
        of, by = self.show(node.of, POWER), self.show(node.by, POWER)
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
