"""Many spellings of one thing, from Unicode, LaTeX, NumPy and MATLAB, made into one."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from svmqp.display.letters import SPELLINGS

SUBSCRIPTS = dict(zip("0123456789+-=ijklmnpt", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₗₘₙₚₜ", strict=True))
SUPERSCRIPTS = dict(zip("0123456789+-()imn", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱᵐⁿ", strict=True))

_SIGNS = {
    "-": "− – — ‐ ‑",
    "*": r"× ∗ \times \ast \star",
    "·": r"⋅ ∙ • @ \cdot \bullet",
    "∘": r"⊙ .* \circ \odot",
    "/": r"÷ ⁄ ∕ \div",
    "^": "** .^ ˆ",
    "'": "’ ′ ᵀ ⊤ \\top \\intercal \\prime",
    "≤": r"<= =< ⩽ ≦ ⪯ ≼ \le \leq \leqslant \leqq \preceq",
    "≥": r">= ⩾ ≧ ⪰ ≽ \ge \geq \geqslant \geqq \succeq",
    "=": r"== := ≔ \coloneqq",
    "≠": r"!= <> \ne \neq",
    "≈": r"~= ≃ \approx",
    "<": r"\lt",
    ">": r"\gt",
    "⇒": r"=> ==> <=> -> → ⟹ ⇔ ⟺ ∴ \Rightarrow \implies \iff \to \rightarrow \Leftrightarrow",
    "±": r"+/- \pm",
    "∓": r"\mp",
    "‖": r"∥ \| \Vert \lVert \rVert",
    "|": r"∣ \vert \lvert \rvert \mid",
    "⟨": r"〈 \langle",
    "⟩": r"〉 \rangle",
    "(": r"\{ \lbrace",
    ")": r"\} \rbrace",
    "∑": r"\sum",
    "√": r"\sqrt",
    "∞": r"\infty",
    "∂": r"\partial",
    "∇": r"\nabla",
    "∈": r"\in",
    "∀": r"\forall",
    "…": r"... .. ⋯ \dots \ldots \cdots",
    "⌹": r"\frac \dfrac \tfrac",
    "1": "𝟙 𝟏",
    "ℝ": r"ℝ \R",
    "ℤ": "ℤ ℕ",
    "l": r"\ell",
    "%": r"\%",
    "_": r"\_",
    " ": r"\, \; \: \quad \qquad ~",
    "": r"$ \[ \] \( \) \! \left \right \big \Big \bigl \bigr \Bigl \Bigr \bigg \Bigg \biggl "
    r"\biggr \limits \displaystyle \textstyle \nonumber \notag \bf \rm",
}
_PLAIN = {other: sign for sign, others in _SIGNS.items() for other in others.split()}
# Cyrillic and Greek letters that look like Latin ones.
_TWINS = dict(
    zip("аеіјорсухАВЕКМНОРСТХУΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "aeijopcyxABEKMHOPCTXYABEZHIKMNOPTYXo", strict=True)
)
_TWIN, _OTHER = f"[{''.join(_TWINS)}]", r"[^\W\d_A-Za-z²³¹⁰-ₜ]"
_FONTS = "mathbf|boldsymbol|bm|vec|mathcal|mathit|mathsf|mathbb|mathrm|operatorname|text[a-z]*|mbox"
_Rule = str | Callable[[re.Match[str]], str]


def _script(mark: str) -> _Rule:
    return lambda match: f"{mark}{{{unicodedata.normalize('NFKC', match[0]).replace('−', '-')}}}"


def _command(match: re.Match[str]) -> str:
    word = match[0][1:]
    if word in ("min", "max", "log", "ln", "exp", "inf", "sup"):
        return f" {word}"
    return _PLAIN.get(match[0], SPELLINGS.get(word, match[0]))


def _character(match: re.Match[str]) -> str:
    if unicodedata.category(match[0]) == "Cf":  # such as a zero-width space
        return ""
    plain = unicodedata.normalize("NFKC", match[0])
    if "⁄" in plain:
        return "⌹{{{}}}{{{}}}".format(*plain.split("⁄"))
    return _PLAIN.get(plain, plain)


def _matrix(match: re.Match[str]) -> str:
    return "[" + match[1].replace("&", ",").replace("\\\\", ";").replace("\n", " ") + "]"


# Each pass is one scan of the text, in which the first pattern that matches is taken.
_PASSES: tuple[dict[str, _Rule], ...] = (
    {
        r"\r\n?|[\u2028\u2029]": "\n",
        r"#[^\n]*|\\(?:label|tag)\{[^{}]*\}|\\(?:left|right)\.": "",
        r"\\mathbb\s*\{?([RZN])\}?": lambda match: "ℝ" if match[1] == "R" else "ℤ",
        r"\\begin\{[pb]?matrix\}((?:(?!\\begin)[\s\S])*?)\\end\{[pb]?matrix\}": _matrix,
        r"\\(?:begin|end)\{[a-z]+\*?\}(?:\{[lcr]+\})?": " ",
        rf"\\(?:{_FONTS})\*?\s*\{{([^{{}}]*)\}}": lambda match: f"\a{match[1]}\a",
        r"\b(?:np|numpy|math|cp)\.(?:linalg\.)?": "",
        r"\bFraction\((-?\d{1,999}), ?(\d{1,999})\)": lambda match: f"({match[1]}/{match[2]})",
    },
    {
        r"\\underset\s*\{([^{}]*)\}\s*\{\W*(m[a-z]+)\W*\}": lambda m: f"{m[2]}_{{{m[1]}}}",
        r"\b(?:array|float64|int64)(?=\()": "",
        # One or two of them, or any beside a Latin letter. A Russian word stays as it is.
        rf"(?<!{_OTHER}){_TWIN}{{1,2}}(?!{_OTHER})|(?<=[A-Za-z]){_TWIN}+"
        rf"|(?<!{_TWIN}){_TWIN}+(?=[A-Za-z])": lambda match: "".join(
            map(_TWINS.__getitem__, match[0])
        ),
    },
    {
        r"\\\\(?:\[\w+\])?": "\n",
        r"\\ |&|\t": " ",
        r"\\[dt]?frac\s*(\d)\s*(\d)": lambda match: f"⌹{{{match[1]}}}{{{match[2]}}}",
        r"\\[A-Za-z]+": _command,
        f"[{''.join(SUBSCRIPTS.values())}]+": _script("_"),
        f"[{''.join(SUPERSCRIPTS.values())}]+": _script("^"),
        "|".join(map(re.escape, sorted(_PLAIN, key=len, reverse=True))): lambda m: _PLAIN[m[0]],
        r"[^\x00-\x7f…]": _character,
    },
)


@cache
def _compiled() -> list[tuple[re.Pattern[str], list[tuple[re.Pattern[str], _Rule]]]]:
    return [
        (re.compile("|".join(rules)), [(re.compile(each), rule) for each, rule in rules.items()])
        for rules in _PASSES
    ]


def plain(text: str) -> tuple[str, list[int]]:
    r"""The text in one spelling, and for each of its characters the place that it came from.

    ⌹ stands for \frac, and the bell character for the end of a word that takes no room.

    >>> plain(r"x₁² \le \alpha")[0]
    'x_{1}^{2} ≤ α'
    """
    places = list(range(len(text) + 1))
    for any_rule, rules in _compiled():
        pieces, moved, done = [], [], 0
        for match in any_rule.finditer(text):
            own, rule = next(
                (found, rule)
                for pattern, rule in rules
                if (found := pattern.match(text, match.start()))
            )
            new = rule if isinstance(rule, str) else rule(own)
            pieces += [text[done : match.start()], new]
            moved += places[done : match.start()] + [places[match.start()]] * len(new)
            done = match.end()
        text, places = "".join(pieces) + text[done:], moved + places[done:]
    return text, places
