"""The order of the steps for a small QP, or the reason why it cannot be worked in numbers."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from svmqp.errors import InputError, NotConvexError
from svmqp.language.tree import numeral
from svmqp.problems.gram import is_rational
from svmqp.problems.problem import Problem
from svmqp.qp.certificates import Ray
from svmqp.tolerances import SOLVE_ROUNDING
from svmqp.worked.numbers.answer import answer, checks, picture
from svmqp.worked.numbers.arithmetic import DIGITS, Numerals, TooLong
from svmqp.worked.numbers.data import the_data, written_out
from svmqp.worked.numbers.dual import dual_in_numbers, lagrangian_in_numbers
from svmqp.worked.numbers.instance import Instance, instance_of
from svmqp.worked.numbers.no_optimum import infeasible, unbounded
from svmqp.worked.numbers.optimum import Contradiction, Optimum, Verdict, verdict_on, with_matrix
from svmqp.worked.page.items import Item, say
from svmqp.worked.solving import METHODS
from svmqp.worked.symbols.stated import (
    MAX_CONSTRAINTS,
    MAX_VARIABLES,
    in_letters,
    with_signs_changed,
)

_MAX_KERNEL_POINTS = 12
_LARGEST_WITH_ROUNDED_K = 10**5


class Plan(NamedTuple):
    """What was asked for. Without an optimum, only a `method` that `is_chosen` is shown."""

    sections: Collection[str]
    method: str
    is_chosen: bool
    negated: frozenset[str]
    first_index: int


def excess(stated: Problem) -> str:
    """What makes the problem too large to write out in numbers, or nothing."""
    primal, w = stated.formulation, stated.weights if stated.has_kernel else None
    sizes = [
        (len(stated.points or ()) if w else 0, _MAX_KERNEL_POINTS, "points with a kernel"),
        (sum(each.rows.size for each in primal.constraints), MAX_CONSTRAINTS, "constraints"),
        (sum(block.size for block in primal.variables if block != w), MAX_VARIABLES, "variables"),
    ]
    past = (f"{n:,} {what}, and the limit is {most}" for n, most, what in sizes if n > most)
    return next(past, "")


def in_numbers(problem: Problem, stated: Problem, plan: Plan) -> Iterator[Item]:
    """Every step that needs the data."""
    if too_large := excess(stated):
        text = "This problem is too large to write out in numbers: it has {}. To solve it and "
        yield say(text + "check the answer, use svmqp.certify.", too_large)
        return
    is_exact = stated.points is None or is_rational(stated.points.kernel)
    try:
        if is_exact:
            instance, remark = instance_of(problem, stated, plan.first_index), list[Item]()
            verdict = verdict_on(instance, plan.negated) if "solution" in plan.sections else None
        else:
            instance, verdict, remark = _with_rounded_kernel(problem, stated, plan)
    except (InputError, NotConvexError) as error:
        yield say("This problem cannot be worked in numbers. {}", str(error))
        return
    reason = "The values of this kernel are not fractions"
    if is_exact:
        with suppress(TooLong):
            yield from [*_steps(problem, instance, verdict, Numerals(True, instance.names), plan)]
            return
        reason = "The fractions of this problem are too long to read"
    yield say(
        f"{reason}, so the numbers below are decimals, rounded to {DIGITS} significant digits. "
        "The equations hold up to that rounding."
    )
    yield from remark
    yield from _steps(problem, instance, verdict, Numerals(False, instance.names), plan)


def _with_rounded_kernel(
    problem: Problem, stated: Problem, plan: Plan
) -> tuple[Instance, Verdict, list[Item]]:
    points, remark = stated.points, list[Item]()
    assert points is not None

    def solved(nudge: float) -> tuple[Instance, Verdict]:
        is_same = (points.X[:, None] == points.X).reshape(len(points), len(points), -1).all(axis=2)
        rounded = with_matrix(problem, points.gram.floats + nudge * is_same)
        letters = with_signs_changed(in_letters(rounded), plan.negated)
        instance = instance_of(rounded, letters, plan.first_index)
        return instance, verdict_on(instance, plan.negated)

    try:
        instance, verdict = solved(0)
    except NotConvexError:
        instance, verdict = solved(SOLVE_ROUNDING)
        text = "Rounding has left $K$ with a negative eigenvalue, so its diagonal was raised by {}."
        remark = [say(text + " That is below the digits shown.", numeral(SOLVE_ROUNDING))]
    if isinstance(verdict, Optimum) and abs(verdict.z).max() > _LARGEST_WITH_ROUNDED_K:
        raise InputError(
            "Its multipliers are so large that the answer depends on digits of K that are not "
            "shown. Choose a smaller C or a narrower kernel, or use svmqp.certify."
        )
    return instance, verdict, remark


def _steps(
    problem: Problem, instance: Instance, verdict: Verdict | None, write: Numerals, plan: Plan
) -> Iterator[Item]:
    """`problem` is the one that was given. That of the instance may have a rounded kernel."""
    yield from the_data(problem, instance, write)
    yield from written_out(instance, write, is_stated="symbols" in plan.sections)
    needs_gradient = plan.method in ("cases", "elimination") and "solution" in plan.sections
    if needs_gradient or "dual" in plan.sections:
        yield from lagrangian_in_numbers(instance, write)
    if "dual" in plan.sections:
        yield from dual_in_numbers(instance, write)
    if "solution" not in plan.sections or verdict is None:
        return
    z = verdict.z if isinstance(verdict, Optimum) else None
    canvas = picture(problem, instance, verdict if isinstance(verdict, Optimum) else None)
    sketch: list[Item] = [canvas] if canvas else []
    if z is not None or plan.is_chosen:
        steps = [*METHODS[plan.method](instance, write, z)]
        if plan.method == "elimination" and steps:  # the guess is read from the picture
            steps[1:1], sketch = sketch, []
        yield from steps
    if isinstance(verdict, Contradiction):
        yield from infeasible(instance, write, verdict.weights)
    elif isinstance(verdict, Ray):
        yield from unbounded(instance, write, verdict)
    else:
        yield from checks(verdict, write, plan.method)
        yield from answer(problem, verdict, write)
    yield from sketch
