"""One student's problem, with the answer that it was built round."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any

import numpy as np

from svmqp.errors import InputError, SolverError
from svmqp.exact.clock import Clock
from svmqp.exact.elimination import reduce_rows
from svmqp.exact.scaled import Scaled
from svmqp.solving.exact import solve_exact

MAX_DENOMINATOR = 12


@dataclass(frozen=True, eq=False)
class Variant:
    """`build(**data)` is the problem, and `answer` is one optimum, in Fractions.

    `answer` also has "support" or "active", counted from 0, and for a classifier "norm²", ‖w‖².
    """

    kind: str
    build: Callable[..., Any]
    data: dict[str, Any]
    answer: dict[str, Any]
    is_unique: bool

    @cached_property
    def problem(self) -> Any:
        """The SVM, QP or named problem."""
        return self.build(**self.data)

    def prove(self) -> None:
        """Solve the problem afresh in fractions, and insist on the planted answer."""
        exact = solve_exact(self.problem)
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
    """Refuse a structure that no problem has."""
    if not condition:
        raise InputError(message)
