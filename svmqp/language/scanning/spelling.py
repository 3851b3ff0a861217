"""Many spellings of one thing, from Unicode, LaTeX, NumPy and MATLAB, made into one."""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial

from svmqp.display.letters import SPELLINGS
from svmqp.language.mistakes import TextError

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
    "\a1\a": "𝟙 𝟏",
    ".": "。",
    " and ": r"∧ \wedge \land",
    " st ": r"\st \suchthat",
    "\n": r"\cr \newline",
    "ℝ": r"ℝ \R",
    "ℤ": "ℤ ℕ",
    "l": r"\ell",
    "%": r"\%",
    "_": r"\_",
    "\t": r"& \quad \qquad",
    " ": r"\, \; \: ~ \enspace ▒",
    "": r"$ £ € ¥ ₹ ` ⎧ ⎨ ⎩ ⎪ \$ \[ \] \( \) \! \left \right \big \Big \bigl \bigr \Bigl \Bigr "
    r"\bigg \Bigg \biggl \biggr \limits \displaystyle \textstyle \nonumber \notag \bf \rm "
    r"\nolimits \hline \arg \middle \mathbf \boldsymbol \bm \vec \mathsf \mathrm",
}
_PLAIN = {other: sign for sign, others in _SIGNS.items() for other in others.split()}
# Cyrillic and Greek letters that look like Latin ones.
_TWINS = dict(
    zip("аеіјорсухАВЕКМНОРСТХУΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "aeijopcyxABEKMHOPCTXYABEZHIKMNOPTYXo", strict=True)
)
_TWIN, _OTHER = f"[{''.join(_TWINS)}]", r"[^\W\d_A-Za-z²³¹⁰-ₜ]"
_FONTS = "mathbf|boldsymbol|bm|vec|mathcal|mathit|mathsf|mathbb|mathrm|operatorname|text[a-z]*|mbox"
_BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_CELLS = r"((?:(?!\\begin)[\s\S])*?)"
_COLUMNS = r"(?:\[[tbc]\])?(?:\{(?:[lcr| ]|@\{[^{}]*\})+\})?"
Rule = str | Callable[[re.Match[str]], str]


def _script(mark: str) -> Rule:
    return lambda match: f"{mark}{{{unicodedata.normalize('NFKC', match[0]).replace('−', '-')}}}"


def _command(match: re.Match[str]) -> str:
    word = match[0][1:]
    if word in ("log", "ln", "exp", "inf", "sup") or re.fullmatch(
        "(arg)?m(in|ax)(imi[sz]e)?", word
    ):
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
_PASSES: tuple[dict[str, Rule], ...] = (
    {
        r"\r\n?|[\u2028\u2029]": "\n",
        r"  +": "\t",
        r"#[^\n]*|\\(?:left|right)\.|(?<![\^_])\{\}": "",
        rf"\\(?:label|tag|[hv]?phantom)\*?{_BRACED}|\\multicolumn\{{\d+\}}{_COLUMNS}": "",
        r"\\left\\\{(?=(?:(?!\\right|\\left\\\{)[\s\S])*\\right\.)": " ",  # a brace before rows
        r"(?<=\d)\{,\}(?=\d)": ",",
        r"\\hspace\*?\{[^{}]*\}": " ",
        r"(?<!\S)\*\*([A-Za-z][A-Za-z .:]{2,30})\*\*": lambda match: match[1],  # Markdown's bold
        r"&(?:[lg][et]|amp|nbsp|minus);": lambda match: html.unescape(match[0]),
        r"\\mathbb\s*\{?([RZN])\}?": lambda match: "ℝ" if match[1] == "R" else "ℤ",
        rf"\\begin\{{[pb]?matrix\}}{_CELLS}\\end\{{[pb]?matrix\}}": _matrix,
        rf"\\left[\[(]\s*\\begin\{{array\}}{_COLUMNS}{_CELLS}\\end\{{array\}}\s*\\right.": _matrix,
        rf"\\begin\{{alignat\*?\}}\{{\d\}}|\\(?:begin|end)\{{[a-z]+\*?\}}{_COLUMNS}": " ",
        r"\b(?:np|numpy|math|cp)\.(?:linalg\.)?": "",
        r"\bFraction\((-?\d{1,999}), ?(\d{1,999})\)": lambda match: f"({match[1]}/{match[2]})",
    },
    {
        rf"\\(?:{_FONTS})\*?\s*\{{([^{{}}]*)\}}": lambda match: f"\a{match[1]}\a",
        r"\{([^{}\\]*)\\over\b([^{}]*)\}": lambda match: f"⌹{{{match[1]}}}{{{match[2]}}}",
    },
    {
        rf"\\underset\s*{_BRACED}\s*\{{\W*(m[a-z]+)\W*\}}": lambda m: f"{m[2]}_{{{m[1]}}}",
        rf"\\mathop{_BRACED}": lambda match: match[1],
        rf"\\substack{_BRACED}": lambda match: match[1].replace("\\\\", ","),
        r"\\(?=(?:norm|abs)\{)": " ",
        r"\. \. \.": "…",
        r"<[^\W\d][^<>=,\n]{0,40},[^<>=,\n]{1,40}> =": lambda match: match[0],  # <a, x> = 1
        r"([<>]) =": lambda match: f"{match[1]}=",
        r"\b(?:array|float64|int64)(?=\()": "",
        # One or two of them, or any beside a Latin letter. A Russian word stays as it is.
        rf"(?<!{_OTHER}){_TWIN}{{1,2}}(?!{_OTHER})|(?<=[A-Za-z]){_TWIN}+"
        rf"|(?<!{_TWIN}){_TWIN}+(?=[A-Za-z])": lambda match: "".join(
            map(_TWINS.__getitem__, match[0])
        ),
    },
    {
        r"\\\\(?:\[\w+\])?": "\n",
        r"\\ |[\"“”]": " ",
        r"\\[dt]?frac\s*(\d)\s*(\d)": lambda match: f"⌹{{{match[1]}}}{{{match[2]}}}",
        r"\\[A-Za-z]+": _command,
        f"[{''.join(SUBSCRIPTS.values())}]+": _script("_"),
        f"[{''.join(SUPERSCRIPTS.values())}]+": _script("^"),
        "|".join(map(re.escape, sorted(_PLAIN, key=len, reverse=True))): lambda m: _PLAIN[m[0]],
        r"[^\x00-\x7f…]": _character,
    },
)


@cache
def _compiled() -> list[tuple[re.Pattern[str], list[tuple[re.Pattern[str], Rule]]]]:
    return [
        (re.compile("|".join(rules)), [(re.compile(each), rule) for each, rule in rules.items()])
        for rules in _PASSES
    ]


class Source:
    r"""The `text` in one spelling, and for each of its characters the place where it was `typed`.

    ⌹ stands for \frac, a tab for a wide gap, and the bell character for the end of a word that
    takes no room.

    >>> Source(r"x₁² \le \alpha").text
    'x_{1}^{2} ≤ α'
    """

    def __init__(self, typed: str) -> None:
        self.typed = self.text = typed
        self.places = list(range(len(typed) + 1))
        for any_rule, rules in _compiled():
            self.replace(any_rule, partial(_first_that_matches, rules))

    def replace(self, pattern: re.Pattern[str] | str, rule: Rule) -> None:
        """Put the rule's text in the place of each match."""
        pieces, moved, done = [], [], 0
        for match in re.finditer(pattern, self.text):
            new = rule if isinstance(rule, str) else rule(match)
            if new != match[0]:
                pieces += [self.text[done : match.start()], new]
                moved += self.places[done : match.start()] + [self.places[match.start()]] * len(new)
                done = match.end()
        if pieces:
            self.text, self.places = "".join(pieces) + self.text[done:], moved + self.places[done:]

    def edit(self, start: int, end: int, new: str) -> None:
        """Put a new text in the place of one slice."""
        self.text = self.text[:start] + new + self.text[end:]
        self.places[start:end] = [self.places[start]] * len(new)

    def refuse(self, pattern: re.Pattern[str] | str, reason: str) -> None:
        """Raise an error at the first match, if there is one."""
        if match := re.search(pattern, self.text):
            raise TextError(reason, self.places[match.start()])


def _first_that_matches(rules: list[tuple[re.Pattern[str], Rule]], match: re.Match[str]) -> str:
    for pattern, rule in rules:
        if own := pattern.match(match.string, match.start()):
            return rule if isinstance(rule, str) else rule(own)
    return match[0]
