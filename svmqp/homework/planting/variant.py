"""One student's problem, with the answer that it was built round."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any

import numpy as np

from svmqp.errors import InputError, SolverError
from svmqp.exact.clock import Clock
from svmqp.exact.elimination import reduce_rows
from svmqp.exact.scaled import Scaled
from svmqp.grading.judgement import AnswerPart
from svmqp.grading.parts import part_of
from svmqp.problems.conversion import as_problem
from svmqp.problems.problem import Problem
from svmqp.solving.exact import shown_optimum

MAX_DENOMINATOR = 12
FORMS = ("primal", "dual")


@dataclass(frozen=True, eq=False)
class Variant:
    """`build(**data)` is the problem. For a built-in kind, `answer` is the planted optimum.

    A lecturer's own question has a `text` instead, and the `picks` that chose its numbers.
    """

    kind: str
    build: Callable[..., Any]
    data: dict[str, Any]
    answer: dict[str, Any]
    is_unique: bool
    text: str = ""
    picks: tuple[int, ...] = ()
    shows_problem: bool = True
    has_picture: bool = True
    _parts: dict[str, AnswerPart] = field(default_factory=dict, init=False)
    _models: dict[str, str] = field(default_factory=dict, init=False)

    @cached_property
    def problem(self) -> Any:
        """The problem, which may be a bare QP."""
        return self.build(**self.data)

    @cached_property
    def as_problem(self) -> Problem:
        """The same as a `Problem`."""
        return as_problem(self.problem)

    @property
    def has_optimum(self) -> bool:
        """Whether the problem is neither infeasible nor unbounded."""
        return bool(self.answer) or self.model("status") == "optimal"

    @property
    def inequalities(self) -> list[str]:
        """The label of each inequality, in the order in which they are numbered."""
        return list(self.as_problem.primal().inequality_names)

    def part(self, name: str) -> AnswerPart:
        """One thing that can be asked about the problem."""
        if name not in self._parts:
            self._parts[name] = part_of(self.as_problem, name)
        return self._parts[name]

    def model(self, name: str) -> str:
        """A right answer to that part, as a student would type it."""
        if name not in self._models:
            self._models[name] = self.part(name).model()
        return self._models[name]

    def prove(self) -> None:
        """Solve the problem afresh in fractions, and insist on the planted answer."""
        if not self.answer:  # a lecturer's own question was solved when it was drawn
            return
        exact = shown_optimum(self.as_problem)
        names = self.answer.keys() - {"support", "active", "norm²"}
        for name in names if self.is_unique else ["objective"]:
            if getattr(exact, name) != self.answer[name]:
                raise SolverError(
                    f"The planted {name} of a {self.kind} problem is not its optimum. That is a "
                    "fault in svmqp: please report it, and use another seed."
                )


def is_tidy(values: Iterable[Fraction]) -> bool:
    """Whether every denominator is small."""
    return all(value.denominator <= MAX_DENOMINATOR for value in values)


def dot(u: Iterable[Any], v: Iterable[Any]) -> Any:
    """u·v, in whatever numbers they hold."""
    return sum(map(mul, u, v))


def echelon(rows: Sequence[Sequence[int]]) -> tuple[Scaled, list[int]]:
    """The reduced row echelon form, and its pivots."""
    return reduce_rows(np.array(rows, dtype=object), Clock(np.inf))


def require(condition: object, message: str) -> None:
    """Refuse a setting that makes no sense."""
    if not condition:
        raise InputError(message)
