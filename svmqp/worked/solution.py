"""`derive`, and the worked solution that it returns."""

import shutil
from dataclasses import dataclass
from numbers import Integral

from svmqp.errors import InputError
from svmqp.problems.door import ProblemLike, as_problem
from svmqp.problems.matrix_problem import MatrixProblem
from svmqp.worked.formats import as_latex, as_markdown, as_text
from svmqp.worked.numeric import in_numbers
from svmqp.worked.page import Heading, Item, Paragraph, say
from svmqp.worked.subject import subject_of
from svmqp.worked.symbolic import in_symbols

_WIDEST = 100  # columns; longer lines of prose are hard to read


@dataclass(frozen=True, repr=False, eq=False)
class WorkedStep:
    """One step, with its `title` and the heading of its `section`."""

    section: str
    title: str
    _items: tuple[Item, ...]

    def to_markdown(self, width: float = 32.0) -> str:
        """The step without its title."""
        return as_markdown(self._items)


@dataclass(frozen=True, repr=False, eq=False)
class WorkedSolution:
    """A derivation in numbered steps. It shows itself in a notebook and in a terminal.

    >>> from svmqp import QP
    >>> "Stationarity" in str(derive(QP(P=[[2]], G=[[-1]], h=[-1])))
    True
    """

    _items: tuple[Item, ...]

    @property
    def steps(self) -> tuple[WorkedStep, ...]:
        """The steps, for a page that opens them one at a time."""
        found: list[tuple[str, str, list[Item]]] = []
        section = ""
        for item in self._items:
            if isinstance(item, Heading):
                section = item.words
            elif isinstance(item, Paragraph) and item.title:
                found.append((section, item.title, [item._replace(title="")]))
            elif found and found[-1][0] == section:
                found[-1][2].append(item)
            else:
                found.append((section, "", [item]))
        return tuple(WorkedStep(section, title, tuple(items)) for section, title, items in found)

    def to_latex(self, standalone: bool = False) -> str:
        r"""LaTeX to `\input` into a document that loads amsmath, or a `standalone` document.

        >>> from svmqp import QP
        >>> print(derive(QP(P=[[2]], c=[-2])).to_latex(standalone=True))
        \documentclass[11pt]{article}
        ...
        \end{document}
        """
        return as_latex(self._items, standalone)

    def to_markdown(self) -> str:
        """Markdown, with its formulas between dollar signs.

        >>> from svmqp import QP
        >>> derive(QP(P=[[2]], c=[-2])).to_markdown().splitlines()[0]
        '## Quadratic program'
        """
        return as_markdown(self._items)

    def __repr__(self) -> str:
        return as_text(self._items, min(shutil.get_terminal_size((_WIDEST, 24)).columns, _WIDEST))

    def _repr_markdown_(self) -> str:
        return self.to_markdown()


def methods(problem: ProblemLike) -> tuple[str, ...]:
    """The values of `method` that suit the `problem`, the default first."""
    as_problem(problem)
    return ("elimination",)


def derive(
    problem: ProblemLike,
    first_index: int = 1,
    *,
    method: str | None = None,
    sections: str = "both",
) -> WorkedSolution:
    """Derive the dual of an SVM, a named problem or a QP, and solve a small one step by step.

    With L = objective + Σ multiplier × constraint, the dual maximises g = min L (Boyd and
    Vandenberghe, 2004, chapter 5). The numbers are fractions, checked against the KKT conditions.
    A problem without an optimum gets the proof of that. Points, variables and constraints are
    numbered from `first_index`, which is 1 as in books or 0 as in Python.

    >>> from svmqp import hard_margin
    >>> derive(hard_margin([1, 3], [-1, 1]))
    Hard-margin SVM
    ...
        maximise     Σᵢαᵢ − ½ΣᵢΣⱼαᵢαⱼyᵢyⱼ xᵢ·xⱼ
    ...
        w1 = 1
        b = −2
        α1 = 1/2,  α2 = 1/2
    ...
    """
    if not isinstance(first_index, Integral) or first_index not in (0, 1):
        raise InputError(f"first_index={first_index!r} is not possible. Choose 0 or 1.")
    if method is not None and method not in methods(problem):
        raise InputError(f"method={method!r} is not possible. Choose 'elimination'.")
    stated = as_problem(problem)
    subject = subject_of(stated.primal() if isinstance(stated, MatrixProblem) else stated)
    items: list[Item] = [Heading(subject.problem.description, level=0)]
    items += (say("{}", remark) for remark in stated.remarks)
    if sections in ("both", "symbols"):
        items += [Heading("In symbols"), *in_symbols(subject)]
    if sections != "symbols":
        items += [Heading("In numbers"), *in_numbers(subject, int(first_index))]
    return WorkedSolution(tuple(items))
