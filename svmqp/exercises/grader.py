"""The grader of the course, and what its checks share."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any, Literal

import numpy as np

import svmqp
from svmqp.arrays import as_points
from svmqp.grading import Grader, expect, typed
from svmqp.problems import Problem
from svmqp.qp.report import Report
from svmqp.tolerances import BY_HAND

grade = Grader()


# The library's own hints for these mistakes name arguments that an exercise does not take.
_HINTS = {
    "rounded": "That is the optimum, rounded. Give fractions, or at least five digits.",
    "sign_of_b": "b has the wrong sign. This course writes f(x) = w·x + b.",
    "other_form": "You have swapped the primal and the dual: these matrices state the other one.",
    "other_C": "That is the optimum of another problem, one with a bound on α or a price on slack.",
}


def clouds(m: int, n: int, *, gap: float, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Points that the student has not seen, so that only a general answer passes."""
    y = np.where(np.arange(m) % 3 == 0, -1.0, 1.0)
    return np.random.default_rng(seed).normal(1, 1, (m, n)) + gap * y[:, None], y


def call(function: Any, *arguments: Any) -> Any:
    """The result of a student's function. It gets copies, which it is free to overwrite."""
    expect(callable(function), "Hand in the function itself: its name, with no brackets after it.")
    return function(*deepcopy(arguments))


def as_text(answer: Any, name: str, example: str) -> str:
    """A formula, a problem or a list of steps, which a student types in quotes."""
    expect(isinstance(answer, str), f'Give {name} as text in quotes, such as "{example}".')
    return str(answer)


def parts(answer: Any, *names: str) -> dict[str, Any]:
    """The values that a function returned in a tuple, a list, an array or a dict, by name."""
    if isinstance(answer, Mapping) and set(answer) == set(names):
        return {name: answer[name] for name in names}
    if isinstance(answer, np.ndarray):
        answer = list(np.atleast_1d(answer.squeeze()))
    complete = isinstance(answer, tuple | list) and len(answer) == len(names)
    expect(complete, f"Return {len(names)} values: {', '.join(names)}.")
    return dict(zip(names, answer, strict=True))


def hinted(report: Report, hint: str) -> Report:
    """The report with hints that a student can follow. `hint` serves if no mistake is known."""
    if report:
        return report
    expect(not report.undecided, hint)
    known = zip(report.mistakes, report.hints, strict=False)
    return replace(report, hints=tuple(_HINTS.get(name, own) for name, own in known) or (hint,))


def formulation(
    problem: svmqp.SVM | Problem, form: Literal["primal", "dual"], answer: Any, hint: str
) -> Report:
    """The report on the matrices of `problem`. One number for c, h or k stands for all entries."""
    names = "PcGh" if form == "primal" else "PcGhAk"
    if isinstance(answer, svmqp.QP):
        answer = [getattr(answer, name) for name in names]
    given = {name: typed.floats(value, name) for name, value in parts(answer, *names).items()}
    for vector, matrix in zip(names[1::2], names[::2], strict=True):
        if given[vector].size == 1:
            given[vector] = np.full(len(np.atleast_2d(given[matrix])), given[vector].item())
    report = svmqp.check_formulation(problem, given, form=form)
    if report:
        # check_formulation allows any multiple of the objective. Lesson 2 does not.
        factor = given["P"].trace() / getattr(problem, form)().P.trace()
        expect(
            abs(factor - 1) < BY_HAND,
            f"Your objective is {factor:.3g} times the lesson's, and so are its optimum and its "
            "multipliers. The ½ is already in the general form, so P holds the second derivatives.",
        )
    return hinted(report, hint)


def in_the_plane(X: Any, y: Any, *, least: int) -> svmqp.SVM:
    """The hard margin of a student's own points, with at least `least` of each class."""
    points = as_points(typed.floats(X, "X"))
    expect(points.shape[1] == 2, "Give points in the plane, as a row of two numbers for each.")
    labels = np.array(typed.floats(y, "y") if isinstance(y, str) else y, dtype=object).ravel()
    expect(len(set(map(str, labels))) == 2, "Give labels of two classes, such as −1 and +1.")
    svm = svmqp.hard_margin(points, labels)
    expect(min(sum(svm.y > 0), sum(svm.y < 0)) >= least, f"Give at least {least} of each class.")
    return svm


def separable(X: Any, y: Any, kernel: Any = None) -> bool:
    """Whether a hard margin exists."""
    try:
        svmqp.fit(svmqp.hard_margin(X, y, kernel=kernel or svmqp.kernels.Linear()))
    except svmqp.NotSeparableError:
        return False
    return True
