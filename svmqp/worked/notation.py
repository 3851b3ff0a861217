"""Mathematics that is written once, and read both as plain text and as LaTeX."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from typing import Any, NamedTuple

from svmqp.display.text import latex_text, printable

DIGITS = 6
WIDEST_LABEL = 15.0  # in em, as every width is

_OPERATORS = {
    **{" + ": " + ", " − ": " - ", " = ": " = ", " < ": " < ", " > ": " > "},
    **{" ≤ ": r" \le ", " ≥ ": r" \ge ", " ≈ ": r" \approx ", " ⇒ ": r" \;\Rightarrow\; "},
    **{", ": r",\ ", ",  ": r",\quad "},
}
_SIGNS = {
    **{"−": "{-}", "·": r" \cdot ", "‖": r"\Vert ", "²": "^2", "ᵀ": r"^\top ", "⁻¹": "^{-1}"},
    **{"∂": r"\partial ", "∇": r"\nabla ", "∞": r"\infty ", " ": r"\,", "ᵢ": "_i", "ⱼ": "_j"},
}
_TOKEN = re.compile("|".join(map(re.escape, ["{}", *sorted(_OPERATORS)[::-1], "⁻¹"])) + "|.")
_LETTER = r"([A-Za-zαβδελμνξρ])([*⁺⁻]?)"
_MARKS = {"": "", "*": "^*", "⁺": "^+", "⁻": "^-"}
_OURS = "αβδελμνξρφ−≤≥‖⁺⁻ᵀᵢⱼ∂"
_SUBSCRIPTS = str.maketrans("ijkl", "ᵢⱼₖₗ")


class Atom(NamedTuple):
    """The smallest piece of a formula. No line breaks inside one."""

    text: str
    latex: str
    width: float


@dataclass(frozen=True)
class Math:
    """A formula. `+` sets two side by side.

    >>> half = math("{} ≤ {}", letter("α", "i"), fraction(math("1"), math("2")))
    >>> half.text, half.latex
    ('αᵢ ≤ 1/2', '\\\\alpha _{i} \\\\le \\\\tfrac{1}{2}')
    """

    atoms: tuple[Atom, ...] = ()

    def __add__(self, other: "Math") -> "Math":
        return Math(self.atoms + other.atoms)

    def __bool__(self) -> bool:
        return bool(self.atoms)

    @property
    def text(self) -> str:
        """For a terminal."""
        return "".join(atom.text for atom in self.atoms)

    @property
    def latex(self) -> str:
        """For LaTeX with amsmath, and for MathJax."""
        return "".join(atom.latex for atom in self.atoms)

    @property
    def width(self) -> float:
        """About how wide LaTeX sets it, and rather too much than too little."""
        return sum(atom.width for atom in self.atoms)

    def unbroken(self) -> "Math":
        """The same, with no line break inside it."""
        return atom(self.text, self.latex, self.width)

    def pieces(self) -> Iterator[tuple[int, "Math"]]:
        """The parts between which a line may break, each with the brackets open at its start."""
        start = depth = opened = 0
        for at, each in enumerate(self.atoms):
            after_comma = at and self.atoms[at - 1].text in (", ", ",  ")
            if at and (after_comma or (each.text in _OPERATORS and each.text[0] != ",")):
                yield opened, Math(self.atoms[start:at])
                start, opened = at, depth
            depth += (each.text == "(") - (each.text == ")")
        yield opened, Math(self.atoms[start:])


def atom(text: str, latex: str, width: float) -> Math:
    """A formula of one piece."""
    return Math((Atom(text, latex, width),))


def math(template: str, *parts: Math) -> Math:
    """Our own notation, with the parts in the places of {}. Users' words never go in `template`."""
    found, rest = Math(), iter(parts)
    for token in _TOKEN.findall(template):
        if token == "{}":
            found += next(rest)
        elif token in _OPERATORS:
            found += atom(token, _OPERATORS[token], 2.2 if token == " ⇒ " else 1.35)
        else:
            latex = token if token.isascii() else latex_text(token)
            found += atom(token, _SIGNS.get(token, latex), 0.75 if token == "·" else _width(token))
    return found


def letter(symbol: str, index: str = "") -> Math:
    """A symbol such as ξ* or a word such as "penalty", with a subscript."""
    match = re.fullmatch(_LETTER, symbol)
    base = math(match[1]).latex + _MARKS[match[2]] if match else words(symbol).latex
    text = symbol + index.translate(_SUBSCRIPTS)
    return atom(text, base + (index and f"_{{{index}}}"), _width(symbol) + 0.1 + 0.42 * len(index))


def as_letter(name: str) -> Math | None:
    """A name such as w1 or α*3 as a symbol, or None if it is not one."""
    match = re.fullmatch(_LETTER + r"([0-9]{0,4})", name)
    return letter(match[1] + match[2], match[3]) if match else None


def words(text: str) -> Math:
    """Text that stays text, such as a user's label. A very long one loses its middle."""
    shown, keep = printable(text), 20
    while _width(shown) > WIDEST_LABEL:
        shown, keep = f"{printable(text[:keep])}...{printable(text[-keep:])}", keep - 1
    # The braces keep a last \$ apart from the $ that ends a formula in Markdown.
    return atom(shown, f"{{{latex_text(shown)}}}", _width(shown))


def is_clipped(text: str) -> bool:
    """Whether `words` shortens this text."""
    return _width(printable(text)) > WIDEST_LABEL


def fraction(top: Math, bottom: Math) -> Math:
    """top/bottom, in one piece."""
    plain = len(bottom.atoms) == 1 or bottom.text.isdigit()
    text = f"{top.text}/{bottom.text if plain else f'({bottom.text})'}"
    small = (top.text + bottom.text).isdigit()
    latex = rf"\{'t' * small}frac{{{top.latex}}}{{{bottom.latex}}}"
    return atom(text, latex, 0.3 + max(top.width, bottom.width) * (0.8 if small else 1))


def fenced(opening: str, inside: Math, closing: str) -> Math:
    """The formula in brackets or norm bars, which are tall if it has a Σ."""
    left, right = math(opening), math(closing)
    if r"\sum" in inside.latex:
        left, right = (
            atom(fence.text, size + fence.latex, fence.width + 0.25)
            for fence, size in ((left, r"\Bigl"), (right, r"\Bigr"))
        )
    return left + inside + right


def numeral(value: Any, exact: bool = True) -> Math:
    """A number as a fraction, or else as a decimal of a few significant digits."""
    if value < 0:
        return math("−") + numeral(-value, exact)
    if value == float("inf"):
        return math("∞")
    top, bottom = Fraction(value).as_integer_ratio()
    if exact:
        return math(str(top)) if bottom == 1 else fraction(math(str(top)), math(str(bottom)))
    context = Context(prec=DIGITS)
    rounded = context.divide(top, bottom).normalize(context)
    if -5 < rounded.adjusted() < DIGITS:
        return math(f"{rounded:f}")
    digits, _, power = f"{rounded:e}".replace("+", "").partition("e")
    return atom(f"{digits}e{power}", rf"{digits}{{\cdot}}10^{{{power}}}", 3 + len(digits) / 2)


def joined(separator: str, parts: Iterable[Math]) -> Math:
    """The parts, with a separator of our own notation between them."""
    found = Math()
    for part in parts:
        found += math(separator) + part if found else part
    return found


def signed_sum(terms: Iterable[tuple[bool, Math]]) -> Math:
    """The sum of terms, each given as (is it subtracted, its size)."""
    found = Math()
    for minus, term in terms:
        found += math((" − " if minus else " + ") if found else "−" * minus) + term
    return found or math("0")


def _width(text: str) -> float:
    def one(character: str) -> float:
        if character in "MWmw%@&#" or (character > "ſ" and character not in _OURS):
            return 1.0
        if character in " (),.:;iljtfrᵢⱼ":
            return 0.38
        return 0.8 if character.isupper() or character in "−+<>=≤≥~" else 0.53

    return sum(map(one, text))
