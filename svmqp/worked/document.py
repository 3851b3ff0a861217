"""`WorkedSolution`: a finished page, whole or step by step, in each format."""

import shutil
from dataclasses import dataclass

from svmqp.display.canvas import Canvas
from svmqp.language.printing import to_text
from svmqp.language.tree import Node
from svmqp.worked.page.formats import PAGE_WIDTH, as_html, as_latex, as_markdown, as_text
from svmqp.worked.page.items import Display, DisplayLine, Heading, Item, Paragraph
from svmqp.worked.page.layout import whole

_WIDEST = 100  # columns; longer lines of prose are hard to read


@dataclass(frozen=True, repr=False, eq=False)
class _Page:
    _items: tuple[Item, ...]

    def to_latex(self, standalone: bool = False) -> str:
        r"""LaTeX to `\input` into a document that loads amsmath, or a `standalone` document.

        >>> from svmqp import derive
        >>> print(derive("min x^2 - 2x").to_latex(standalone=True))
        \documentclass[10pt]{article}
        ...
        \end{document}
        """
        return as_latex(self._items, standalone)

    def to_markdown(self, width: float = PAGE_WIDTH) -> str:
        """Markdown, with its formulas between dollar signs and broken to this `width` in em.

        >>> from svmqp import derive
        >>> derive("min x^2 - 2x").to_markdown().splitlines()[0]
        '## Quadratic program'
        """
        return as_markdown(self._items, width)

    def to_html(self, width: float = PAGE_WIDTH) -> str:
        """HTML with MathML, which needs no script. Formulas are broken to this `width` in em.

        >>> from svmqp import derive
        >>> derive("min x^2 - 2x").to_html().splitlines()[0]
        '<h2>Quadratic program</h2>'
        """
        return as_html(self._items, width)

    @property
    def picture(self) -> str | None:
        """The picture of a problem in the plane, as SVG, or None."""
        return next((item.to_svg() for item in self._items if isinstance(item, Canvas)), None)

    def __repr__(self) -> str:
        return as_text(self._items, min(shutil.get_terminal_size((_WIDEST, 24)).columns, _WIDEST))

    def _repr_markdown_(self) -> str:
        return self.to_markdown()


@dataclass(frozen=True, repr=False, eq=False)
class WorkedStep(_Page):
    """One step, without its `title`. `section` is the heading above it.

    >>> from svmqp import derive
    >>> derive("min x^2 st x >= 1").steps[-1].title
    'The answer'
    """

    section: str
    title: str


@dataclass(frozen=True, repr=False, eq=False)
class WorkedSolution(_Page):
    """A derivation in numbered steps. It shows itself in a notebook and in a terminal.

    >>> from svmqp import derive
    >>> "Case 2" in str(derive("min x^2 st x >= 1"))
    True
    """

    @property
    def steps(self) -> tuple[WorkedStep, ...]:
        """The steps, for a page that opens them one at a time. An opening remark has no title."""
        found: list[tuple[list[Item], str, str]] = []
        section = ""
        for item in self._items:
            if isinstance(item, Heading):
                section = item.words
            elif isinstance(item, Paragraph) and item.title:
                found.append(([item._replace(title="")], section, item.title))
            elif found and found[-1][1] == section:
                found[-1][0].append(item)
            else:
                found.append(([item], section, ""))
        return tuple(WorkedStep(tuple(items), *names) for items, *names in found)

    def formulas(self) -> list[str]:
        """Each formula of the sentences, and each displayed line, as plain text.

        >>> from svmqp import derive
        >>> "L = x² + λ(1 − x)" in derive("min x^2 st x >= 1").formulas()
        True
        """
        found = []
        for item in self._items:
            if isinstance(item, Paragraph):
                found += [to_text(part) for part in item.parts if isinstance(part, Node)]
            elif isinstance(item, Display):
                found += map(whole, item.lines)
        return found

    def working(self) -> str:
        """The derivation without its words, as `check(problem, working=...)` takes it.

        The data and the iterations of an algorithm are left out.

        >>> from svmqp import derive
        >>> print(derive("min x^2 st x >= 1", sections="dual").working())
        L = x² + λ(1 − x)
        ∂L/∂x = 2x − λ = 0
        x = ½λ
        g = λ − (1/4)λ²
        maximise λ − (1/4)λ² subject to λ ≥ 0
        """
        lines, in_a_case = [], False
        for item in self._items:
            if isinstance(item, Paragraph) and item.title:
                if item.supposes:
                    lines.append(f"case {whole(DisplayLine(item.supposes))}:")
                elif in_a_case:
                    lines.append("at the optimum:")
                in_a_case = bool(item.supposes)
            elif isinstance(item, Display) and item.kind == "claim":
                lines += map(whole, item.lines)
            elif isinstance(item, Display) and item.kind == "dual":
                objective, *rows = map(whole, item.lines)
                rest = f" subject to {'; '.join(rows)}" if rows else ""
                lines.append(f"{item.lines[0].label[0]} {objective}{rest}")
        return "\n".join(lines)
