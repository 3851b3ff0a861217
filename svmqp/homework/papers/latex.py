"""Sheets for pdfLaTeX: one student's, or the whole class in one document."""

from collections.abc import Iterable

from svmqp.homework.papers.markup import as_latex, plain_latex
from svmqp.homework.papers.sheet import Sheet, heading, requests
from svmqp.homework.papers.sketch import sketch
from svmqp.homework.papers.statement import statement
from svmqp.homework.planting.variant import Variant
from svmqp.homework.question import Question

_PREAMBLE = r"""% To print on both sides, write [11pt,twoside]. Each student then gets a new leaf.
\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath,amssymb,tikz}
\usepackage[a4paper,margin=2cm,includehead,headheight=14pt,headsep=18pt]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setcounter{MaxMatrixCols}{100}
\renewcommand{\arraystretch}{1.25}
\allowdisplaybreaks
\raggedbottom
% \fit shrinks what is wider or taller than the page.
\newsavebox{\fitted}
\DeclareRobustCommand{\fit}[2][\linewidth]{\sbox{\fitted}{#2}%
  \ifdim\wd\fitted>#1\sbox{\fitted}{\resizebox{#1}{!}{\usebox{\fitted}}}\fi
  \ifdim\dimexpr\ht\fitted+\dp\fitted>0.9\textheight
    \sbox{\fitted}{\resizebox*{!}{0.9\textheight}{\usebox{\fitted}}}\fi
  \usebox{\fitted}}
\newcommand{\together}[1]{\parbox{\linewidth}{\raggedright #1}}
\newcommand{\answerline}{\\[2ex]\null\dotfill\null}
\newcommand{\student}{}
\makeatletter
\def\@oddhead{\fit[0.9\textwidth]{\student}\hfil\thepage}
\let\@evenhead\@oddhead \def\@oddfoot{} \def\@evenfoot{}
\makeatother
\begin{document}
\raggedright
"""


def document(bodies: Iterable[str]) -> str:
    """A whole document."""
    return _PREAMBLE + "\n\n".join(bodies) + "\n\\end{document}\n"


def sheet_pages(sheet: Sheet) -> str:
    """One student's pages, with room for each answer."""
    body = [*opening(sheet, ""), *map(as_latex, sheet.instructions)]
    for question, variant in sheet:
        body += question_latex(question, variant)
        if drawn := sketch(variant, solved=False):
            picture = f"{drawn.to_tikz()}\\\\*\n\\small {as_latex(drawn.caption)}"
            body.append(f"\\begin{{center}}\n{picture}\n\\end{{center}}")
        for name, words, boxes, lines in requests(question, variant):
            room = r"\answerline" * lines if boxes else rf"\\\rule{{0pt}}{{{lines}cm}}"
            body.append(labelled(name, as_latex(words) + room))
        body.append(r"\filbreak")  # the next question begins a new page, unless it fits on this one
    return "\n\n".join(body)


def labelled(name: str, latex: str) -> str:
    """A paragraph that stays on one page, after the name of its box."""
    return rf"\smallskip\together{{\texttt{{{plain_latex(name)}}}\quad {latex}}}"


def opening(sheet: Sheet, prefix: str) -> list[str]:
    """A new page, with the title and the student. Every page from here on has their identifier."""
    identifier, name = map(plain_latex, sheet.student)
    return [
        rf"\cleardoublepage\setcounter{{page}}{{1}}\renewcommand{{\student}}{{\texttt{{{identifier}}}}}",
        rf"\section*{{\raggedright {prefix}{plain_latex(sheet.assignment.title)}}}",
        rf"\texttt{{{identifier}}}\quad {name}",
    ]


def question_latex(question: Question, variant: Variant) -> list[str]:
    """The heading and the statement."""
    paragraphs = statement(variant, question.marks)
    return [rf"\subsection*{{{heading(question)}}}", *map(as_latex, paragraphs)]
