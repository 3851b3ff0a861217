"""A worked solution as steps for the page, to read or as hints."""

import re
from collections.abc import Iterator
from typing import Any

from svmqp.problems.problem import Problem
from svmqp.web.blocks import Block
from svmqp.worked import WorkedSolution, derive, methods

__all__ = ["dual", "hints", "methods", "solution"]

# Markdown escapes a sign with a backslash, and has formulas between dollar signs.
_PIECE = re.compile(r"\\(.)|\$((?:\\.|[^$\\])+)\$", re.DOTALL)


def solution(problem: Problem, method: str | None, width: float) -> dict[str, Any]:
    """The steps of this method, with formulas at most `width` em wide, and all of it as LaTeX."""
    worked = derive(problem, method=method, sections="numbers")
    return {"steps": _steps(worked, width), "latex": worked.to_latex(standalone=True)}


def hints(problem: Problem, width: float) -> dict[str, Any]:
    """The steps that lead to the answer, without the dual's derivation."""
    method = "elimination" if "elimination" in methods(problem) else None  # it has the fewest steps
    return {"steps": _steps(derive(problem, method=method, sections="solution"), width)}


def dual(problem: Problem, width: float) -> list[Block]:
    """The dual written out: the step of its derivation that has this title."""
    steps = _steps(derive(problem, sections="dual"), width)
    return next((step["blocks"] for step in steps if step["title"] == "The dual"), [])


def _steps(worked: WorkedSolution, width: float) -> list[dict[str, Any]]:
    width = min(max(width, 26.0), 36.0)  # a phone had better scroll than break every line
    return [
        {
            "section": step.section,
            "title": step.title,
            "blocks": list(blocks_of(step.to_markdown(width=width))),
        }
        for step in worked.steps
    ]


def blocks_of(markdown: str) -> Iterator[Block]:
    r"""The paragraphs, formulas and pictures in a worked solution's Markdown.

    >>> list(blocks_of("So $x = 1$ for a\\_b.\n\n$$\ny = 2\n$$\n"))
    [('sentence', ['So ', 'x = 1', ' for a_b.']), ('formula', 'y = 2')]
    """
    for paragraph in filter(None, markdown.strip().split("\n\n")):
        if paragraph.startswith("$$"):
            yield "formula", paragraph[2:-2].strip()
        elif image := re.match(r'<img src="(data:image/svg[^"]*)" alt="([^"]*)"', paragraph):
            yield "image", {"src": image[1], "alt": image[2]}
        else:
            yield "sentence", _words_and_formulas(paragraph)


def _words_and_formulas(paragraph: str) -> list[str]:
    parts, start = [""], 0
    for match in _PIECE.finditer(paragraph):
        parts[-1] += paragraph[start : match.start()] + (match[1] or "")
        parts += [match[2], ""] if match[2] else []
        start = match.end()
    parts[-1] += paragraph[start:]
    return parts
