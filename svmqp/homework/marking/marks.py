"""`mark`, and the marks that it gives."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from svmqp.display.table import Displayed, Table
from svmqp.display.text import Sentence, listing, number
from svmqp.errors import InputError
from svmqp.grading import HINTS, typed
from svmqp.grading.judgement import AnswerPart, Submitted
from svmqp.grading.key import AnswerKey
from svmqp.grading.keys import key_of
from svmqp.grading.parts import askable, by_part, is_number, usual_names
from svmqp.grading.svm.answer import offset_sign
from svmqp.homework.marking.verdicts import BLANK, FOLLOWS, RIGHT, UNREADABLE, WRONG, Verdicts
from svmqp.problems.conversion import ProblemLike

__all__ = ["BLANK", "FOLLOWS", "RIGHT", "UNREADABLE", "WRONG", "Marks", "mark"]


@dataclass(frozen=True, repr=False)
class Marks(Displayed):
    """What an answer earned. Nothing in it is a figure from the key, so a student may see it all.

    `parts` has the points that each part earned, and `points` those that it could. Each of the
    `verdicts` is "right", "follows", "wrong", "blank" or "unreadable". `mistakes` are names, and
    `feedback` says all this in words.

    >>> from svmqp import hard_margin
    >>> marks = mark(hard_margin([1, 3], [-1, 1]), {"w": 1, "b": 2})
    >>> marks.parts, marks.out_of, marks.mistakes
    ({'w': 1.0, 'b': 0.0, 'alpha': 0.0}, 3.0, ('sign_of_b',))

    >>> from svmqp import hard_margin
    >>> marks = mark(hard_margin([1, 3], [-1, 1]), {"w": 1, "b": -2}, points={"w": 2, "b": 1})
    >>> marks.assert_right()
    >>> marks.total
    3.0
    """

    parts: dict[str, float]
    points: dict[str, float]
    verdicts: dict[str, str]
    mistakes: tuple[str, ...]
    feedback: str

    @property
    def total(self) -> float:
        """The points earned."""
        return math.fsum(self.parts.values())

    @property
    def out_of(self) -> float:
        """The points on offer."""
        return math.fsum(self.points.values())

    def assert_right(self, *parts: str) -> None:
        """Raise an AssertionError with the feedback, unless these parts, or all, are right."""
        if unknown := [name for name in parts if name not in self.verdicts]:
            raise InputError(f"{unknown[0]!r} was not marked. Choose from {list(self.verdicts)}.")
        if any(self.verdicts[name] != RIGHT for name in parts or self.verdicts):
            raise AssertionError(self.feedback)

    def blocks(self) -> Sequence[str | Table]:
        return [
            *self.feedback.splitlines(),
            f"Total: {number(self.total)} of {number(self.out_of)}",
        ]


def mark(
    problem: ProblemLike,
    answers: Mapping[str, object],
    points: Mapping[str, float] | None = None,
    *,
    follow_through: float = 0.5,
    decimals: int = 3,
    first_index: int = 1,
    offset: str = "plus",
) -> Marks:
    """Mark each part: all its points if some optimum has it, and otherwise none.

    A fraction must be exact. A decimal may be rounded or cut, but needs two significant digits. A
    wrong part can earn follow-through marks, if it follows correctly from an earlier wrong one.
    Trivial answers cannot: for example, α = (0, 0, 0).

    Args:
        problem: A text, a QP, a cvxpy Problem, an SVM or one of `svmqp.problems`.
        answers: The parts of `check`, as numbers, lists or text such as "(1, 1/2)".
        points: What each part is worth. By default 1, for the variables, the multipliers and any
            other part in `answers`.
        follow_through: The share of its points that a part earns if it follows from a mistake.
        decimals: The places to which a decimal may be rounded or cut.
        first_index: The number of the first point or row, in a set.
        offset: "minus" if the course writes f(x) = w·x − b.

    >>> from svmqp import hard_margin
    >>> svm = hard_margin([1, 3], [-1, 1])
    >>> marks = mark(svm, {"w": 2, "b": -2, "margin": "1/2"}, {"w": 4, "b": 2, "margin": 2})
    >>> marks.total, marks.verdicts
    (3.0, {'w': 'wrong', 'b': 'right', 'margin': 'follows'})
    """
    check_settings(follow_through, decimals)
    if first_index not in (0, 1):
        raise InputError(f"first_index={first_index!r} is neither 0 nor 1. Give one of those.")
    offset_sign(offset)
    key = key_of(problem)
    handed_in = by_part(key, answers, "answers")
    if points is None:
        points = dict.fromkeys([*_usual(key, handed_in), *(part.name for part in handed_in)], 1)
    asked = by_part(key, points, "points")
    worth = checked_points({part.name: value for part, value in asked.items()})
    labels = {part.name: askable(key, part).label for part in (*asked, *handed_in)}
    filled = {part: value for part, value in handed_in.items() if not _is_blank(value)}
    submitted = Submitted(
        answers={part.name: value for part, value in filled.items()},
        offset=offset,
        decimals=decimals,
        first_index=first_index,
    )

    found = Verdicts(key, filled, submitted, decimals)
    verdicts = {name: found.verdicts.get(name, BLANK) for name in worth}

    remarks = {name: f"could not be read. {cause}" for name, cause in found.causes.items()}
    remarks |= {name: f"wrong, first in {place}." for name, place in found.places.items()}
    for name, source in found.sources.items():
        remarks[name] = f"wrong, but it follows from your {labels.get(source, source)}."
    lines = [f"{labels[name]}: {remarks.get(name, verdicts[name] + '.')}" for name in worth]
    for mistake in found.mistakes:
        where = [labels[name] for name, own in found.own_mistakes.items() if mistake in own]
        lines.append(f"Hint{' for ' + listing('', where) if where else ''}: {HINTS[mistake]}")
    if any(verdicts[p.name] == UNREADABLE and p.sort in ("number", "vector", "set") for p in asked):
        lines.append("Put commas between entries, and write decimals with a point.")
    share = {RIGHT: 1.0, FOLLOWS: float(follow_through)}
    return Marks(
        parts={name: value * share.get(verdicts[name], 0.0) for name, value in worth.items()},
        points=worth,
        verdicts=verdicts,
        mistakes=tuple(found.mistakes),
        feedback=Sentence("\n".join(lines)),
    )


def _usual(key: AnswerKey, handed_in: Iterable[AnswerPart]) -> list[str]:
    """The usual parts, but for any that the student gave under other names, as λ by its prices."""
    table, (n, p, _) = key.quantities, key.quantities.sizes
    given = {part.name: np.zeros(0) for part in handed_in if is_number(key, part)}
    covered = table.covered(given)
    if covered[n:].any():  # the multipliers of sign constraints may be left out
        covered[n : n + p] |= table.is_sign_row
    usual = usual_names(key)
    return [
        name for name in usual if name in given or not covered[table.readout(name).indices].all()
    ]


def check_settings(follow_through: Any, decimals: Any) -> None:
    """Refuse a share or a number of places that makes no sense."""
    if not (_is_number(follow_through) and 0 <= follow_through <= 1):
        raise InputError(
            f"follow_through={follow_through!r} is out of range. Give a share from 0 to 1."
        )
    if not isinstance(decimals, int) or not 1 <= decimals <= 8:
        raise InputError(f"decimals={decimals!r} is out of range. Give a whole number from 1 to 8.")


def checked_points(points: Mapping[str, Any]) -> dict[str, float]:
    """The points as floats."""
    if not points:
        raise InputError("No part has any points. Name at least one, with what it is worth.")
    for name, value in points.items():
        if not (_is_number(value) and 0 <= value <= 1e6):
            raise InputError(f"{name} is worth {value!r}. Give a number of points, from 0.")
    return {name: float(value) for name, value in points.items()}


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_blank(value: Any) -> bool:
    if isinstance(value, Mapping):
        return all(map(_is_blank, value.values()))
    return typed.is_blank(value) or (isinstance(value, float) and math.isnan(value))
