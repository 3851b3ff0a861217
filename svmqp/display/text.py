"""Numbers and users' words, made safe for a terminal and for LaTeX."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from svmqp.display.letters import GREEK, latex_letter

PASS, FAIL = "pass", "FAIL"

_ASCII = {
    **dict(zip("−–—·×∘’‘│─₀₁₂₃₄₅₆₇₈₉", "---*x*''|-0123456789", strict=True)),
    **{"²": "^2", "³": "^3", "ᵀ": "'", "ᵢ": "_i", "ⱼ": "_j", "½": "1/2 ", "‖": "||"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "⇒": "=>", "→": "->", "±": "+/-"},
    **{"Σ": "sum ", "∞": "inf", "√": "sqrt", "…": "...", "⋯": "...", "⋮": ":", "⋱": "."},
    **{"λ": "lambda", "ℓ": "l", "⁺": "+", "⁻": "-", "¹": "1"},
    **{"ₖ": "_k", "ₗ": "_l", "∂": "d", "∇": "grad", "ₚ": "_p", "ₘ": "_m", "ₙ": "_n"},
}
_LATEX = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{"\\": r"\backslash ", "^": r"\hat{\ }", "~": r"{\sim}", "<": r"{<}", ">": r"{>}"},
    **{"≤": r"{\le}", "≥": r"{\ge}", "−": "-", "·": r"{\cdot}", "|": "|"},
    **{letter: latex_letter(letter) for letter in GREEK.values()},
    **{"‖": r"\|", "½": r"\tfrac12 "},
    **{"ᵀ": r"{}^\top ", "⁺": "{}^+", "⁻": "{}^-", "²": "{}^2", "¹": "{}^1"},
}


def number(value: float | Fraction, digits: int = 6) -> str:
    """A number to a few significant digits; a fraction stays whole."""
    return str(value) if isinstance(value, Fraction) else f"{value + 0.0:.{digits}g}"


def vector(values: Sequence | np.ndarray, most: int = 6) -> str:
    """The first entries of a vector, as (1, 2, …)."""
    rest = f", … {len(values) - most} more" if len(values) > most else ""
    return f"({', '.join(number(value) for value in values[:most])}{rest})"


def listing(noun: str, items: Sequence | np.ndarray, most: int = 6) -> str:
    """A phrase such as "point 3" or "points 0, 4 and 7"."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most} more")
    if len(words) == 1:
        return f"{noun} {words[0]}".strip()
    return f"{noun and noun + 's'} {', '.join(words[:-1])} and {words[-1]}".strip()


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() or c == "\xa0" else ascii(c)[1:-1] for c in text)


def for_console(text: str) -> str:
    """The text, with whatever standard output cannot encode spelled in ASCII."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"

    def spell(match: re.Match[str]) -> str:
        character = match.group()
        if character.encode(encoding, "ignore"):
            return character
        name = unicodedata.name(character, "")
        spelled = name.split()[-1].lower() if name.startswith("GREEK") else ascii(character)[1:-1]
        return _ASCII.get(character, spelled)

    return re.sub(r"[^\x00-\x7f]", spell, text)


class Sentence(str):
    """Text that `print` can write to any console, by itself or inside a tuple."""

    def __new__(cls, text: str) -> "Sentence":
        return super().__new__(cls, str.__str__(text))  # str(text) would spell a Sentence out

    def __str__(self) -> str:
        return for_console(super().__str__())

    def __repr__(self) -> str:
        return repr(str(self))


def latex_text(text: str) -> str:
    r"""Words for use in mathematics, which both LaTeX and MathJax read as plain text.

    >>> print(latex_text("50% of ξ"))
    \text{50}\%\text{ of }\xi
    """
    # MathJax does not unescape inside \text, so each special character stands outside it.
    pieces = re.split(f"([{re.escape(''.join(_LATEX))}])", printable(text))
    return "".join(_LATEX.get(piece, rf"\text{{{piece}}}") for piece in pieces if piece)
