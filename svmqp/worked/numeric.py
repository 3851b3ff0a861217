"""A small problem solved in numbers, or the reason why that cannot be shown."""

from collections.abc import Iterator
from contextlib import suppress

from svmqp.errors import InputError, NotConvexError
from svmqp.qp.certificates import Ray
from svmqp.worked.active import solving
from svmqp.worked.answer import meaning, uniqueness
from svmqp.worked.arithmetic import Arithmetic, TooLong
from svmqp.worked.checks import kkt_conditions, objectives
from svmqp.worked.data import the_data, written_out
from svmqp.worked.instance import Instance, instance_of
from svmqp.worked.no_optimum import infeasible, unbounded
from svmqp.worked.notation import DIGITS, numeral
from svmqp.worked.optima import Contradiction, Optima, Verdict, verdict_on
from svmqp.worked.page import Item, say
from svmqp.worked.subject import NUDGE, Subject, nudged

_LARGEST_WITH_ROUNDED_K = 10**5


def in_numbers(subject: Subject, first_index: int) -> Iterator[Item]:
    """Every step that needs the data."""
    if excess := subject.excess():
        yield say(
            "This problem is too large to write out in numbers: it has {}. To solve it and check "
            "the answer, use svmqp.certify.",
            excess,
        )
        return
    try:
        instance, verdict = _solved(subject, first_index)
    except (InputError, NotConvexError) as error:
        yield say("This problem cannot be worked in numbers. {}", str(error))
        return
    reason = "The values of this kernel are not fractions"
    if subject.is_rational:
        with suppress(TooLong):
            yield from [*_steps(instance, verdict, Arithmetic(True, instance.names))]
            return
        reason = "The fractions of this problem are too long to read"
    yield say(
        f"{reason}, so the numbers below are decimals, rounded to {DIGITS} significant digits. "
        "The equations hold up to that rounding."
    )
    if instance.subject is not subject:
        yield say(
            "Rounding has left $K$ with a negative eigenvalue, so its diagonal was raised by {}. "
            "That is below the digits shown.",
            numeral(NUDGE, exact=False),
        )
    yield from _steps(instance, verdict, Arithmetic(False, instance.names))


def _solved(subject: Subject, first_index: int) -> tuple[Instance, Verdict]:
    instance = instance_of(subject, first_index)
    if subject.is_rational:
        return instance, verdict_on(instance)
    try:
        verdict = verdict_on(instance)
    except NotConvexError:
        instance = instance_of(nudged(subject), first_index)
        verdict = verdict_on(instance)
    if isinstance(verdict, Optima) and abs(verdict.chosen).max() > _LARGEST_WITH_ROUNDED_K:
        raise InputError(
            "Its multipliers are so large that the answer rests on digits of K that are not "
            "shown. Choose a smaller C or a narrower kernel, or use svmqp.certify."
        )
    return instance, verdict


def _steps(instance: Instance, verdict: Verdict, write: Arithmetic) -> Iterator[Item]:
    yield from the_data(instance, write)
    yield from written_out(instance, write)
    if isinstance(verdict, Contradiction):
        yield from infeasible(instance, write, verdict.weights)
    elif isinstance(verdict, Ray):
        yield from unbounded(instance, write, verdict)
    else:
        yield from solving(instance, write, verdict.chosen)
        yield from kkt_conditions(instance, write, verdict.chosen)
        yield from objectives(instance, write, verdict.chosen)
        yield from uniqueness(verdict, write)
        yield from meaning(instance, write, verdict.chosen)
