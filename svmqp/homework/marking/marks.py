"""`mark`, and the marks that it gives."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from svmqp import check_formulation
from svmqp.display.table import Displayed, Table
from svmqp.display.text import Sentence, number, printable
from svmqp.errors import InputError
from svmqp.formats.from_cvxpy import is_cvxpy_problem
from svmqp.grading import typed
from svmqp.grading.svm.answer import offset_sign
from svmqp.homework.marking.following import followers
from svmqp.homework.marking.mistakes import SENTENCES, number_mistakes
from svmqp.homework.marking.parts import FORMS, SETS, label, parts_of
from svmqp.qp.problem import QP
from svmqp.qp.report import DEFAULT_TOL

RIGHT, FOLLOWS, WRONG, BLANK, UNREADABLE = "right", "follows", "wrong", "blank", "unreadable"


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
    problem: Any,
    answers: Mapping[str, Any],
    points: Mapping[str, float] | None = None,
    *,
    follow_through: float = 0.5,
    decimals: int = 3,
    first_index: int = 0,
    offset: str = "plus",
) -> Marks:
    """Mark each part: all its points if some optimum has it, and otherwise none.

    A wrong part that follows correctly from an earlier wrong one earns a share, unless either is
    trivial, as zeros are.

    Args:
        problem: An SVM, a QP, one of `svmqp.problems` or a cvxpy Problem.
        answers: Numbers, lists or text such as "(1, 1/2)" for the parts of `check`, for "margin"
            and "objective", and for the sets "support" and "active". "primal" and "dual" take
            matrices, as `check_formulation` does.
        points: What each part is worth. By default 1, for w, b and α or for x, λ and ν, and for
            any other part in `answers`.
        follow_through: That share.
        decimals: The places to which a number may be rounded or cut.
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
    problem, sign = (
        QP.from_cvxpy(problem) if is_cvxpy_problem(problem) else problem,
        offset_sign(offset),
    )
    if not hasattr(problem, "dual"):
        raise InputError(f"Expected a problem, not {type(problem).__name__}. Give it first.")
    parts = parts_of(problem)
    answers = parts.named(answers, "answers")
    points = dict.fromkeys([*parts.usual, *answers], 1) if points is None else points
    worth = checked_points(parts.named(points, "points"))

    verdicts, remarks, given = dict.fromkeys(worth, BLANK), {}, {}
    mistakes: list[str] = []
    for name, value in answers.items():
        if _is_blank(value):
            continue
        try:
            if name in FORMS:
                is_right, names = _matrices(problem, name, value, offset, decimals)
            else:
                given[name] = parts.read(name, value, first_index) * (sign if name == "b" else 1)
                is_right, names = parts.is_right(name, given[name], decimals), ()
                if name in SETS and not is_right:
                    shifted = parts.read(name, value, 1 - first_index)
                    names = ("numbered_otherwise",) * parts.is_right(name, shifted, decimals)
        except InputError as error:
            # The advice that follows the cause has examples, which could pass for the key.
            cause = re.split(r"(?<=\.) (?=[A-Z])", printable(str(error)))[0]
            verdicts[name], remarks[name] = UNREADABLE, f"could not be read. {cause}"
        else:
            verdicts[name] = RIGHT if is_right else WRONG
            mistakes += names
    wrong = [name for name in given if verdicts[name] == WRONG]
    for name, source in followers(parts, given, wrong, decimals).items():
        verdicts[name] = FOLLOWS
        remarks[name] = f"wrong, but it follows from your {label(source)}."
    mistakes += number_mistakes(parts, given, wrong, decimals)

    share = {RIGHT: 1.0, FOLLOWS: float(follow_through)}
    lines = [f"{label(name)}: {remarks.get(name, verdicts[name] + '.')}" for name in worth]
    lines += [f"Hint: {SENTENCES[name]}" for name in dict.fromkeys(mistakes)]
    if UNREADABLE in map(verdicts.get, worth):
        lines.append("Put commas between entries, and write decimals with a point.")
    return Marks(
        parts={name: value * share.get(verdicts[name], 0.0) for name, value in worth.items()},
        points=worth,
        verdicts={name: verdicts[name] for name in worth},
        mistakes=tuple(dict.fromkeys(mistakes)),
        feedback=Sentence("\n".join(lines)),
    )


def check_settings(follow_through: Any, decimals: Any) -> None:
    """Refuse a share or a number of places that makes no sense."""
    if not (_is_number(follow_through) and 0 <= follow_through <= 1):
        raise InputError(f"follow_through={follow_through!r} is no share. Give one from 0 to 1.")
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


def _matrices(
    problem: Any, form: str, work: Any, offset: str, decimals: int
) -> tuple[bool, tuple[str, ...]]:
    tol = DEFAULT_TOL
    if isinstance(work, Mapping):
        work = {key: value for key, value in work.items() if not _is_blank(value)}
        typed_out = [typed.floats(v, k) for k, v in work.items() if isinstance(v, str | list)]
        entries = np.concatenate([[0.0], *map(np.ravel, typed_out)])
        if np.any(entries.round(decimals - 1) != entries):  # whole numbers were not rounded
            tol = 10.0**-decimals
    report = check_formulation(problem, work, form=form, offset=offset, tol=tol)
    return report.passed, report.mistakes
