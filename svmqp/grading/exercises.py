"""Exercises that check themselves, and answer a mistake with a hint."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import wraps

import numpy as np

from svmqp.arrays import ArrayLike
from svmqp.display.table import Table
from svmqp.errors import CheckFailed, InputError, SvmqpError
from svmqp.grading import typed
from svmqp.qp.report import Report, measure
from svmqp.tolerances import BY_HAND

Checker = Callable[..., Report | None]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Verdict(Report):
    """A report without its table, because a residual would give the expected value away."""

    def blocks(self) -> Sequence[str | Table]:
        if not self.checks:
            return [f"{self.title} is not answered yet: replace each ... with your answer."]
        hints = [f"Hint: {hint}" for hint in self.hints]
        return [f"{self.title}: {'PASSED' if self else 'FAILED'}.", *hints]


class Grader:
    """A set of exercises. `grade("1", x=...)` returns a report, whatever the answer.

    A checker takes the answers by name. It calls `expect` and `expect_close`, and may return one
    of svmqp's reports. An answer that holds `...` or empty text, or a function that returns it, is
    a blank. Other text reaches the checker as it was typed, for `expect_close`, `check` or
    `svmqp.grading.typed` to read.

    >>> grade = Grader()
    >>> @grade.exercise("1")
    ... def margin_of_3_4(margin):
    ...     expect_close(margin, 1 / 5, "Start from ‖w‖.", mistakes={"That is the width.": 2 / 5})
    >>> grade("1", margin=0.4)
    Exercise 1: FAILED.
    Hint: That is the width.
    >>> grade("1", margin="1/5").passed, grade("1", margin=...).passed
    (True, False)
    """

    def __init__(self) -> None:
        self._checkers: dict[str, Checker] = {}

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the exercises."""
        return tuple(self._checkers)

    def exercise(self, name: str) -> Callable[[Checker], Checker]:
        """A decorator that makes a function the checker of the exercise `name`."""

        def register(checker: Checker) -> Checker:
            self._checkers[name] = checker
            return checker

        return register

    def __call__(self, name: str, /, **answers: object) -> Report:
        if name not in self._checkers:
            raise InputError(f"There is no exercise {name!r}. Choose from {list(self.names)}.")
        checker, title = self._checkers[name], f"Exercise {name}"
        wanted = list(inspect.signature(checker).parameters)
        if set(answers) != set(wanted):
            raise InputError(f"{title} takes its answers under the names {wanted}.")
        try:
            report = checker(**{key: _filled_in(value) for key, value in answers.items()})
        except _Blank:
            return Verdict(title=title, checks=())
        except SvmqpError as error:
            return _verdict(title, str(error))
        if report is None:
            return _verdict(title)
        return replace(report, title=f"{title}: {report.title}")


def expect(condition: object, hint: str) -> None:
    """In a checker: fail the exercise with `hint` unless `condition` holds.

    >>> grade = Grader()
    >>> @grade.exercise("C")
    ... def price(C):
    ...     expect(C > 0, "A price is positive.")
    >>> grade("C", C=-1).hints
    ('A price is positive.',)
    """
    if not condition:
        raise CheckFailed(hint)


def expect_close(
    answer: ArrayLike,
    expected: ArrayLike,
    hint: str,
    *,
    mistakes: Mapping[str, ArrayLike] | None = None,
    tol: float = BY_HAND,
) -> None:
    """In a checker: fail unless `answer` is `expected`, to `tol` of its largest entry.

    The answer may be a list, a row, a column, or text such as "(1, sqrt(2)/2)".
    `mistakes` maps a hint to the wrong value that earns it. Any other wrong value gets `hint`.

    >>> grade = Grader()
    >>> @grade.exercise("w")
    ... def weights(w):
    ...     expect_close(w, [1, 0.5], "Use w = Σαyx.", mistakes={"Mind the labels.": [-1, -0.5]})
    >>> grade("w", w="(1, 1/2)").passed, grade("w", w=[-1, -0.5]).hints
    (True, ('Mind the labels.',))
    """
    given, right = typed.floats(answer).squeeze(), typed.floats(expected).squeeze()

    def matches(value: ArrayLike, within: float) -> bool:
        target = typed.floats(value, "The expected value").squeeze()
        scale = abs(target).max(initial=0) or 1.0
        return given.shape == target.shape and bool(np.all(abs(given - target) <= within * scale))

    if matches(right, tol):
        return
    for diagnosis, value in (mistakes or {}).items():
        expect(not matches(value, tol), diagnosis)
    expect(given.shape == right.shape, f"The answer has the wrong shape, {given.shape}. {hint}")
    expect(not matches(right, 50 * tol), f"That is close. If you rounded, give more digits. {hint}")
    raise CheckFailed(hint)


class _Blank(BaseException):
    """Not an Exception, so that it passes through a solver that is calling the answer."""


def _filled_in(answer: object) -> object:
    """The answer, unless it is blank. A function is watched for blanks and errors."""
    if typed.has_gap(answer):
        raise _Blank
    if not inspect.isfunction(answer):
        return answer

    @wraps(answer)
    def watched(*arguments: object) -> object:
        try:
            result = answer(*arguments)
        except Exception as error:
            raise CheckFailed(f"{answer.__name__} raised {error!r}.") from error
        expect(result is not None, f"{answer.__name__} returned nothing. End it with return.")
        return _filled_in(result)

    return watched


def _verdict(title: str, *hints: str) -> Verdict:
    wrong = measure("answer", "the answer is right", float(len(hints)), 1.0, 0.0)
    return Verdict(title=title, checks=(wrong,), hints=hints)
