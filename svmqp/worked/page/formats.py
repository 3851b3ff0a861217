"""A page as plain text, as Markdown, as HTML and as LaTeX."""

import html
import re
import textwrap
import unicodedata
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from svmqp.display.letters import latex_letter
from svmqp.display.mathml import mathml
from svmqp.display.text import for_console, latex_text, printable
from svmqp.language.printing import to_latex, to_text
from svmqp.worked.page.items import Display, Grid, Heading, Item, Paragraph
from svmqp.worked.page.layout import LATEX, TEXT, clipped, rows, tables

# In em. The text of LaTeX's article class is a little wider, at each of its sizes.
PAGE_WIDTH = 32.0
_OWN_PAGE_WIDTH = 44.0
_MOST_ROWS = 20  # of one table, which cannot break across pages
_KEPT_TOGETHER = 5  # a display of up to so many rows stays on one page

_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage{amsmath,amssymb}
\usepackage{tikz}
\usepackage[a4paper, margin=22mm]{geometry}
\begin{document}
"""
_SETTINGS = (
    r"\allowdisplaybreaks\sloppy\parindent=0pt\abovedisplayskip=5pt\belowdisplayskip=5pt"
    r"\providecommand{\mathbb}{\mathbf}"
)
# The letters beyond ASCII that pdfLaTeX's T1 fonts lack.
_UNSET = re.compile(r"[^\x00-\x7f¡-ÿ]")
_LATIN = re.compile(
    r"[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]|[AaEe]\u0328|[ŁłŒœıĐđ]"
)


def as_text(items: Sequence[Item], columns: int) -> str:
    """For a terminal of so many columns, in whatever it can encode. It has no pictures."""

    def aligned(table: Sequence[Sequence[str]], pad: Callable[[str, int], str]) -> str:
        table = [[*map(for_console, row)] for row in table]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        cells = ([pad(c, w) for c, w in zip(row, widths, strict=True) if w] for row in table)
        return "\n".join(("    " + "   ".join(row)).rstrip() for row in cells)

    found, steps = [], count(1)
    for item in items:
        if isinstance(item, Heading):
            title = textwrap.fill(for_console(printable(item.words)), columns)
            found.append(f"{title}\n{'=-'[item.level] * min(len(title), columns)}")
        elif isinstance(item, Paragraph):
            text = _step(item, steps, "{} ") + "".join(
                printable(p) if isinstance(p, str) else to_text(p).replace(" ", "\0")
                for p in item.parts
            )
            text = textwrap.fill(for_console(text), columns, break_on_hyphens=False)
            found.append(text.replace("\0", " "))
        elif isinstance(item, Display):
            found.append(aligned([*rows(item, TEXT, columns - 4)], str.ljust))
        elif isinstance(item, Grid):
            found += [aligned(table, str.rjust) for table in tables(item, TEXT, columns - 1)]
    return "\n\n".join(found)


def as_markdown(items: Sequence[Item], width: float) -> str:
    """With formulas between dollar signs, as Jupyter and Pandoc read them."""

    def escaped(text: str) -> str:
        # Jupyter takes an escaped dollar sign for the start of a formula all the same.
        return re.sub(r"([\\`*_\[\]<>#|&~])", r"\\\1", printable(text)).replace("$", r"${\$}$")

    found, steps = [], count(1)
    for item in items:
        if isinstance(item, Heading):
            found.append(f"{'#' * (2 + item.level)} {escaped(item.words)}")
        elif isinstance(item, Paragraph):
            found.append(_step(item, steps, "**{}** ") + _sentences(item, escaped, "${}$".format))
        elif isinstance(item, Display):
            found.append(f"$$\n{_aligned(item, width, 'alignedat', 0)}\n$$")
        elif isinstance(item, Grid):
            found += [f"$$\n{array}\n$$" for array in _arrays(item, width)]
        else:
            found += [_image(item.to_svg()), escaped(item.caption)]
    return "\n\n".join(filter(None, found)) + "\n"


def as_html(items: Sequence[Item], width: float) -> str:
    """A part of a web page. Its formulas are MathML, so it needs no script."""

    def convert(latex: str) -> str:
        return f"<math>{mathml(latex)}</math>"

    def escaped(text: str) -> str:
        return html.escape(printable(text))

    def table(cells: Sequence[Sequence[str]], align: str) -> str:
        start = f'<td style="padding:0.15em 0.5em;text-align:{align}">'
        body = "".join(
            f"<tr>{''.join(start + (c and convert(c)) + '</td>' for c in row)}</tr>"
            for row in cells
        )
        return f'<table style="margin:0.5em auto">{body}</table>'

    found, steps = [], count(1)
    for item in items:
        if isinstance(item, Heading):
            found.append(f"<h{2 + item.level}>{escaped(item.words)}</h{2 + item.level}>")
        elif isinstance(item, Paragraph):
            start = _step(item, steps, "<strong>{}</strong> ")
            found.append(f"<p>{start}{_sentences(item, escaped, convert)}</p>")
        elif isinstance(item, Display):
            found.append(table([*rows(item, LATEX, width)], "left"))
        elif isinstance(item, Grid):
            found += [table(cells, "right") for cells in tables(item, LATEX, width)]
        else:
            caption = f"<figcaption>{escaped(item.caption)}</figcaption>"
            found.append(f"<figure>{_image(item.to_svg())}{caption}</figure>")
    return "\n".join(found) + "\n"


def as_latex(items: Sequence[Item], standalone: bool) -> str:
    """A part of a document that loads amsmath, or a whole document."""

    def escaped(text: str) -> str:
        return re.sub(
            r"[#$%&_{}\\^~<>|−≤≥·‖½²ᵀ⁺⁻]", lambda m: f"${latex_text(m[0])}$", printable(text)
        )

    body, steps, width = "", count(1), _OWN_PAGE_WIDTH if standalone else PAGE_WIDTH
    for item in items:
        if isinstance(item, Heading):
            body += f"\n\\{'sub' if item.level else ''}section*{{{escaped(item.words)}}}\n"
        elif isinstance(item, Paragraph):
            step = _step(item, steps, "\n\\medskip\\textbf{{{}}}\n")
            body += f"{step}{_sentences(item, escaped, '${}$'.format)}\n"
        elif isinstance(item, Display):
            body += _aligned(item, width, "alignat*", _KEPT_TOGETHER) + "\n"
        elif isinstance(item, Grid):
            body += "".join(f"\\[{array}\\]\n" for array in _arrays(item, width))
        else:
            body += (
                "\\begin{center}\\ifdefined\\tikzpicture\\tikzset{every picture/.style={scale=0.8}}"
                f"\n{item.to_tikz()}\\\\*\n\\small "
                f"{escaped(item.caption)}\n\\else(Load the package tikz to see the picture.)"
                "\\fi\\end{center}\n"
            )
    body = f"\\begingroup{_SETTINGS}\n{_UNSET.sub(_settable, body)}\\par\\endgroup\n"
    return f"{_PREAMBLE}{body}\\end{{document}}\n" if standalone else body


def _step(paragraph: Paragraph, steps: Iterator[int], style: str) -> str:
    return paragraph.title and style.format(f"{next(steps)}. {paragraph.title}.")


def _sentences(
    paragraph: Paragraph, words: Callable[[str], str], formula: Callable[[str], str]
) -> str:
    return "".join(
        words(re.sub(r"\S{20,}", lambda word: clipped(word[0]), p))  # it could not be broken
        if isinstance(p, str)
        else formula(to_latex(p).strip())
        for p in paragraph.parts
    )


def _image(svg: str) -> str:
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<img src="{source}" alt="A picture of the problem">'


def _aligned(display: Display, width: float, environment: str, kept_together: int) -> str:
    found = [
        "&" + (label and label + r"\quad") + f" &&{formula}" + (note and rf" &&\qquad {note}")
        for label, formula, note in rows(display, LATEX, width)
    ]
    row_end = r"\\*" if len(found) <= kept_together else r"\\"
    body = f" {row_end}\n".join(found)
    return f"\\begin{{{environment}}}{{3}}\n{body}\n\\end{{{environment}}}"


def _arrays(grid: Grid, width: float) -> Iterator[str]:
    for cells in tables(grid, LATEX, width):
        head, *lines = (r"\vphantom{\big|^1_1}" + " & ".join(row) for row in cells)
        if grid.foot:
            lines[-1] = rf"\hline {lines[-1]}"
        for start in range(0, len(lines), _MOST_ROWS):
            body = " \\\\\n".join(lines[start : start + _MOST_ROWS])
            columns = "l|" + "r" * (len(cells[0]) - 1)
            yield f"\\begin{{array}}{{{columns}}}\n{head} \\\\ \\hline\n{body}\n\\end{{array}}"


def _settable(match: re.Match[str]) -> str:
    """A letter of a user's label, or where pdfLaTeX has none, its code in two rows."""
    character = match[0]
    if _LATIN.fullmatch(unicodedata.normalize("NFD", character)):
        return character
    if (command := latex_letter(character)) != character:
        return rf"\ensuremath{{{command}}}"
    code = f"{ord(character):04X}"
    top, bottom = (rf"\scriptscriptstyle\mathrm{{{half}}}" for half in (code[:-2], code[-2:]))
    return rf"\ensuremath{{\substack{{{top}\\{bottom}}}}}"
