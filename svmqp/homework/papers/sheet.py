"""One student's sheet, and its LaTeX."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from svmqp.display.text import latex_text, number
from svmqp.homework.assignment import Assignment, Question
from svmqp.homework.batch.roster import Student
from svmqp.homework.folder import sheet_code
from svmqp.homework.marking.parts import FORMS
from svmqp.homework.papers.sketch import sketch
from svmqp.homework.papers.statement import request, statement
from svmqp.homework.planting.variant import Variant

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath,amssymb,tikz}
\usepackage[a4paper,margin=2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setcounter{MaxMatrixCols}{100}
\renewcommand{\arraystretch}{1.25}
\allowdisplaybreaks
\begin{document}
"""
# What pdfLaTeX has letters for, with those that latex_text turns into symbols.
_TYPESET = re.compile(r"(?![ĦħĸĿŀŉŦŧſ])[ -~\xa1-\xac\xae-\u017fȘșȚț–—‘’“”„…€≤≥−αλνξβδεμρφΦΣ‖]")


@dataclass(frozen=True)
class Sheet:
    """A student, and their variant of each question."""

    assignment: Assignment
    student: Student
    variants: list[Variant]

    def __iter__(self) -> Iterator[tuple[Question, Variant]]:
        return zip(self.assignment.questions, self.variants, strict=True)

    @cached_property
    def code(self) -> str:
        """The digest of these problems."""
        return sheet_code([question.name for question, _ in self], self.variants)

    @property
    def how_to_answer(self) -> str:
        """The notation that is marked."""
        text = (
            f"Give each number as a fraction, or to {self.assignment.decimals} decimal places, and "
            "put commas between the entries of a vector."
        )
        if any(part in FORMS for question, _ in self for part in question.marks):
            text += " Put semicolons between the rows of a matrix, and leave out one that is empty."
        return text


def worth(points: float) -> str:
    """As in "2 marks"."""
    return f"{number(points)} mark{'s' * (points != 1)}"


def sheet_latex(sheet: Sheet) -> str:
    """A document for pdfLaTeX, with a line for each answer."""
    body = [plain_latex(sheet.assignment.instructions), sheet.how_to_answer]
    for question, variant in sheet:
        body += [r"\filbreak", *question_latex(question, variant, solved=False)]
        for part, points in question.marks.items():
            room = r"\\[4cm]" if part in FORMS else r" \dotfill"
            box = rf"\texttt{{{plain_latex(f'{question.name}.{part}')}}}"
            body.append(rf"{box}\quad {request(variant, part)} ({worth(points)}){room}")
    return document(sheet, "", body)


def question_latex(question: Question, variant: Variant, *, solved: bool) -> list[str]:
    """The heading, the statement and the plot."""
    heading = rf"\subsection*{{{question.name} ({worth(sum(question.marks.values()))})}}"
    text = "\n".join(re.sub(r"^\$\$(.*)\$\$$", r"\\[\1\\]", line) for line in statement(variant))
    if drawn := sketch(variant, solved=solved):
        text += f"\n\\begin{{center}}\n{drawn[0].to_tikz()}\n\n\\small {drawn[1]}\n\\end{{center}}"
    return [heading, text]


def document(sheet: Sheet, prefix: str, paragraphs: list[str]) -> str:
    """The paragraphs under the title and the student's name."""
    identifier, name = map(plain_latex, sheet.student)
    head = [
        rf"\section*{{{prefix}{plain_latex(sheet.assignment.title)}}}",
        rf"\texttt{{{identifier}}}\quad {name}",
    ]
    return _PREAMBLE + "\n\n".join([*head, *paragraphs]) + "\n\\end{document}\n"


def plain_latex(text: str) -> str:
    r"""Anybody's words, as text that pdfLaTeX can set.

    >>> print(plain_latex("Nguyễn 100%"))
    $\text{Nguyen}$ $\text{100}\%$
    """

    def letter(character: str) -> str:
        base = unicodedata.normalize("NFKD", character)[0]
        return next(filter(_TYPESET.fullmatch, (character, base)), f"[U+{ord(character):04X}]")

    words = unicodedata.normalize("NFC", text).split()
    return " ".join(f"${latex_text(''.join(map(letter, word)))}$" for word in words)
