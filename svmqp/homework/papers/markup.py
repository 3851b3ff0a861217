"""Text with formulas between dollar signs, for LaTeX, Markdown and HTML.

Only a lecturer's text and our own may hold formulas. A student's name goes through the `plain_`
functions, and stays text.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple

from svmqp.data.wording import quoted
from svmqp.display.letters import latex_letter
from svmqp.display.mathml import mathml, mathml_tree
from svmqp.display.text import latex_text, printable
from svmqp.errors import InputError

# As in Pandoc, "$5 and $6" is no formula. One with a space inside its $ needs a sign of LaTeX.
_FORMULA = re.compile(
    r"\\\$|\$\$(?P<displayed>.+?)\$\$"
    r"|\$(?P<inline>(?!\s)(?:\\.|[^$\\])+(?<!\s)|(?=[^$]*[\\^_=])(?:\\.|[^$\\])+)\$(?!\d)",
    re.DOTALL,
)
# What Python, JSON and TOML make of \frac, \beta or \theta between double quotes.
EATEN_BACKSLASH = re.compile(
    r"[\a\x08\f\v]|\t(?=frac|imes|op\b|ext|heta|au\b|ilde)|\r(?=ight|ho\b)|\n(?=abla)|(?<=\$)\n(?=u)"
)
_ENVIRONMENTS = r"array|aligned|cases|[pbvV]?matrix"
_NO_FORMULA = re.compile(
    r"\^\^|(?<!\\)[%#]|\\(def|newcommand|newenvironment|DeclareMathOperator|href|style|class|verb)"
    rf"(?![A-Za-z])|\\(begin|end)(?!\{{({_ENVIRONMENTS})\}})"
)
# The letters that pdfLaTeX's T1 fonts have.
_TYPESET = re.compile(r"(?![ĦħĸĿŀŉŦŧſ])[ -~\xa1-\xac\xae-\u017fȘșȚț–—‘’“”„…€]")
_SPECIAL = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "<{}", ">": ">{}", "`": "{}`"},
    **{"[": "{[}", "*": "{*}"},
}
_LONGEST_WORD = 30


class Span(NamedTuple):
    """Words, or a formula that is "inline" or "displayed"."""

    text: str
    formula: str = ""


def pieces(text: str) -> Iterator[Span]:
    r"""The words and the formulas, in turn. \$ is a dollar sign.

    >>> [piece.text for piece in pieces(r"Pay $5 or $6 for $\lambda$") if piece.formula]
    ['\\lambda']
    """
    start = 0
    for match in _FORMULA.finditer(text):
        yield Span(text[start : match.start()])
        sort = match.lastgroup
        yield Span(" ".join(match[sort].split()), sort) if sort else Span("$")
        start = match.end()
    yield Span(text[start:])


def paragraphs(text: str) -> list[str]:
    """The text between its blank lines."""
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text) if part.strip()]


def check_escapes(text: str) -> None:
    """Refuse LaTeX that was written between double quotes."""
    if "$" in text and EATEN_BACKSLASH.search(text):
        raise InputError(
            "TOML has changed a backslash in a formula. Put the text in 'single quotes'."
        )


def check_formulas(text: str) -> None:
    """Refuse a formula that would spoil every sheet, or that tells LaTeX to do more than print."""
    for latex in (p.text for part in paragraphs(text) for p in pieces(part) if p.formula):
        braces = re.sub(r"\\.|[^{}]", "", latex)
        while "{}" in braces:
            braces = braces.replace("{}", "")
        if odd := _NO_FORMULA.search(latex):
            cause = rf"{odd[0]} cannot stand in it. (Write \% for per cent.)"
        elif braces:
            cause = "its braces do not match."
        else:
            try:
                words = [e.text or "" for e in mathml_tree(latex).iter() if e.tag != "mtext"]
                words += re.findall(r"\\text\w*\s*\{[^}]*?(\\[A-Za-z]+)", latex)
            except Exception:  # latex2mathml's errors have no common class
                cause = "it is not complete."
            else:
                unknown = [word for word in words if re.match(r"\\[A-Za-z]|&$", word)]
                cause = f"{unknown[0]} is unknown, or out of place." if unknown else ""
        if cause:
            raise InputError(f"The formula {quoted(latex)} cannot be typeset: {cause}")


def as_latex(text: str) -> str:
    """For a document with our preamble, whose `\\fit` shrinks what is wider than the page."""

    def formula(latex: str) -> str:
        return re.sub(r"[^\x00-\x7f]", lambda m: rf"\text{{{plain_latex(m[0])}}}", latex)

    return _joined(
        text,
        plain_latex,
        lambda latex: rf"\fit{{${formula(latex)}$}}" if len(latex) > 40 else f"${formula(latex)}$",
        lambda latex: rf"\[\fit{{$\displaystyle {formula(latex)}$}}\]",
    )


def as_markdown(text: str) -> str:
    """For a notebook. Spaces round < keep Markdown from seeing a tag."""
    return _joined(
        text,
        plain_markdown,
        lambda latex: f"${latex.replace('<', '< ')}$",
        lambda latex: f"$${latex.replace('<', '< ')}$$",
    )


def as_html(text: str) -> str:
    """With MathML, which a browser typesets by itself."""
    return _joined(
        text,
        plain_html,
        lambda latex: f'<span class="inline"><math>{mathml(latex)}</math></span>',
        lambda latex: (
            f'<span class="displayed"><math displaystyle="true">{mathml(latex)}</math></span>'
        ),
    )


def as_mathjax(text: str) -> str:
    """HTML with LaTeX in it, as Moodle has it."""
    return _joined(
        text,
        lambda words: re.sub(r"[{}\\$]", lambda m: f"&#{ord(m[0])};", plain_html(words)),
        lambda latex: rf"\({escape(latex, quote=False)}\)",
        lambda latex: rf"\[{escape(latex, quote=False)}\]",
    )


def plain_latex(text: str) -> str:
    r"""Anybody's words, as text that pdfLaTeX can set. A long word may break across lines.

    >>> print(plain_latex("Nguyễn 100%"))
    Nguyen 100\%
    """

    def letter(character: str) -> str:
        if _TYPESET.fullmatch(character):
            return _SPECIAL.get(character, character)
        for symbol in (latex_letter(character), latex_text(character)):
            if symbol.isascii() and not symbol.startswith(r"\text{"):
                return rf"\ensuremath{{{symbol.strip()}}}"
        base = unicodedata.normalize("NFKD", character)[0]
        return (
            letter(base) if base != character else rf"{{[}}U+{ord(character):04X}]\allowbreak{{}}"
        )

    def word(match: re.Match[str]) -> str:
        joint = r"\allowbreak{}" if len(match[0]) > _LONGEST_WORD else ""
        return joint.join(map(letter, match[0]))

    spaced = re.sub(r"\s+", " ", unicodedata.normalize("NFC", text))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", re.sub(r"\S+", word, spaced))


def plain_markdown(text: str) -> str:
    """Text that neither Markdown, HTML nor MathJax acts on."""
    text = printable(re.sub(r"\s+", " ", text))
    spelled = "".join(c if c.isalnum() or c in " ,.'" else f"&#{ord(c)};" for c in text)
    plain = '<span class="tex2jax_ignore mathjax_ignore">{}</span>'
    return plain.format(spelled) if {"$", "\\"} & set(text) else spelled


def plain_html(text: str) -> str:
    """Text that a browser does not act on, in an element or in an attribute."""
    return escape(printable(re.sub(r"\s+", " ", text)))


def _joined(text: str, *writers: Callable[[str], str]) -> str:
    write = dict(zip(("", "inline", "displayed"), writers, strict=True))
    return "".join(write[piece.formula](piece.text) for piece in pieces(text))
