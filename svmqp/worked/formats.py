"""A page as plain text, as Markdown and as LaTeX."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from svmqp.display.text import for_console, latex_text, printable
from svmqp.worked.notation import Math
from svmqp.worked.page import Display, Grid, Heading, Item, Paragraph

# In em. The text of LaTeX's article class is a little wider, at each of its sizes.
PAGE_WIDTH = 32.0
MOST_ROWS = 20  # of one table, which cannot break across pages

_KEPT_TOGETHER = 5  # a display of up to so many rows stays on one page

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage{amsmath}
\usepackage[a4paper, margin=28mm]{geometry}
\begin{document}
"""
# The letters beyond ASCII that pdfLaTeX's T1 fonts lack.
_UNSET = re.compile(r"[^\x00-\x7f¡-ÿ]")
_LATIN = re.compile(
    r"[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]|[AaEe]\u0328|[ŁłŒœıĐđ]"
)


def as_text(items: Sequence[Item], columns: int) -> str:
    """For a terminal of so many columns, in whatever it can encode."""

    def spelled(formula: Math) -> str:
        return for_console(formula.text)

    def measure(formula: Math) -> int:
        return len(spelled(formula))

    def aligned(rows: Sequence[Sequence[Math]], pad: Callable[[str, int], str]) -> str:
        widths = [max(map(measure, column)) for column in zip(*rows, strict=True)]
        cells = (
            [pad(spelled(c), w) for c, w in zip(row, widths, strict=True) if w] for row in rows
        )
        return "\n".join(("    " + "   ".join(row)).rstrip() for row in cells)

    found, steps = [], count(1)
    for item in items:
        if isinstance(item, Heading):
            title = textwrap.fill(for_console(printable(item.words)), columns)
            found.append(f"{title}\n{'=-'[item.level] * min(len(title), columns)}")
        elif isinstance(item, Paragraph):
            parts = (p if isinstance(p, str) else p.text.replace(" ", "\0") for p in item.parts)
            text = for_console(_step(item, steps, "{} ") + "".join(parts))
            found.append(textwrap.fill(text, columns, break_on_hyphens=False).replace("\0", " "))
        elif isinstance(item, Display):
            rows = item.rows(columns - 4, measure, 3)
            found.append(aligned([(r.label, r.formula, r.note) for r in rows], str.ljust))
        else:
            found += [
                aligned(part.cells, str.rjust) for part in item.parts(columns - 1, measure, 3)
            ]
    return "\n\n".join(found)


def as_markdown(items: Sequence[Item]) -> str:
    """With formulas between dollar signs, as Jupyter and Pandoc read them."""

    def escaped(text: str) -> str:
        # Jupyter takes an escaped dollar sign for the start of a formula all the same.
        return re.sub(r"([\\`*_\[\]<>#|&~])", r"\\\1", printable(text)).replace("$", r"${\$}$")

    found, steps = [], count(1)
    for item in items:
        if isinstance(item, Heading):
            found.append(f"{'#' * (2 + item.level)} {escaped(item.words)}")
        elif isinstance(item, Paragraph):
            found.append(_step(item, steps, "**{}** ") + _sentences(item, escaped))
        elif isinstance(item, Display):
            found.append(f"$$\n{_aligned(item, 'alignedat', 0)}\n$$")
        else:
            found += [f"$$\n{array}\n$$" for array in _arrays(item)]
    return "\n\n".join(found) + "\n"


def as_latex(items: Sequence[Item], standalone: bool) -> str:
    """A part of a document that loads amsmath, or a whole document."""

    def escaped(text: str) -> str:
        return re.sub(
            r"[#$%&_{}\\^~<>|−≤≥αβδελμνξρ]", lambda m: f"${latex_text(m[0])}$", printable(text)
        )

    body, steps = "", count(1)
    for item in items:
        if isinstance(item, Heading):
            body += f"\n\\{'sub' * item.level}section*{{{escaped(item.words)}}}\n"
        elif isinstance(item, Paragraph):
            step = _step(item, steps, "\n\\medskip\\noindent\\textbf{{{}}}\n")
            body += f"{step}{_sentences(item, escaped)}\n"
        elif isinstance(item, Display):
            body += _aligned(item, "alignat*", _KEPT_TOGETHER) + "\n"
        else:
            body += "".join(
                f"\\begin{{center}}\n${array}$\n\\end{{center}}\n" for array in _arrays(item)
            )
    body = (
        f"\\begingroup\\allowdisplaybreaks\\sloppy\n{_UNSET.sub(_settable, body)}\\par\\endgroup\n"
    )
    return f"{_PREAMBLE}{body}\\end{{document}}\n" if standalone else body


def _step(paragraph: Paragraph, steps: Iterator[int], style: str) -> str:
    return paragraph.title and style.format(f"{next(steps)}. {paragraph.title}.")


def _sentences(paragraph: Paragraph, escaped: Callable[[str], str]) -> str:
    return "".join(
        escaped(p) if isinstance(p, str) else f"${p.latex.strip()}$" for p in paragraph.parts
    )


def _aligned(display: Display, environment: str, kept_together: int) -> str:
    rows = [
        "&" + (label.latex and label.latex + r"\quad") + f" &&{formula.latex}"
        + (note.latex and rf" &&\qquad {note.latex}")
        for formula, label, note in display.rows(PAGE_WIDTH, _width, 1.5)
    ]  # fmt: skip
    row_end = r"\\*" if len(rows) <= kept_together else r"\\"
    body = f" {row_end}\n".join(rows)
    return f"\\begin{{{environment}}}{{3}}\n{body}\n\\end{{{environment}}}"


def _arrays(grid: Grid) -> Iterator[str]:
    for part in grid.parts(PAGE_WIDTH, _width, 1.0):
        head, *rows = (" & ".join(cell.latex for cell in row) for row in part.cells)
        for start in range(0, len(rows), MOST_ROWS):
            body = " \\\\[4pt]\n".join(rows[start : start + MOST_ROWS])
            yield (
                f"\\begin{{array}}{{l|{'r' * (len(part.cells[0]) - 1)}}}\n"
                f"{head} \\\\[2pt] \\hline\n\\vphantom{{\\Big|}}{body}\n\\end{{array}}"
            )


def _width(formula: Math) -> float:
    return formula.width


def _settable(match: re.Match[str]) -> str:
    """A letter of a user's label, or where pdfLaTeX has none, its code in two rows."""
    character = match[0]
    if _LATIN.fullmatch(unicodedata.normalize("NFD", character)):
        return character
    if character in "γζηθικπστυχψωΓΔΘΞΠΨΩ":
        name = unicodedata.name(character).split()[-1]
        return rf"\ensuremath{{\{name.title() if character.isupper() else name.lower()}}}"
    code = f"{ord(character):04X}"
    top, bottom = (rf"\scriptscriptstyle\mathrm{{{half}}}" for half in (code[:-2], code[-2:]))
    return rf"\ensuremath{{\substack{{{top}\\{bottom}}}}}"
