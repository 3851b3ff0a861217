"""A small problem solved in numbers, or the reason why that cannot be shown."""

from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from svmqp.errors import InputError, NotConvexError, UnboundedError
from svmqp.svm.points import is_rational
from svmqp.worked.active import solving
from svmqp.worked.answer import meaning, uniqueness
from svmqp.worked.arithmetic import Arithmetic, is_short
from svmqp.worked.checks import kkt_conditions, objectives
from svmqp.worked.data import the_data, written_out
from svmqp.worked.instance import Instance, instance_of
from svmqp.worked.no_optimum import infeasible, unbounded
from svmqp.worked.notation import DIGITS
from svmqp.worked.optima import Contradiction, optima_of
from svmqp.worked.page import Item, say
from svmqp.worked.subject import Subject


def in_numbers(subject: Subject, first_index: int) -> Iterator[Item]:
    """Every step that needs the data."""
    if excess := subject.excess():
        yield say(
            "This problem is too large to write out in numbers: it has {}. To solve it and check "
            "the answer, use svmqp.certify.",
            excess,
        )
        return
    instance = instance_of(subject, first_index)
    try:
        optima = optima_of(instance)
    except Contradiction as contradiction:
        write = yield from _opening(instance, contradiction.weights)
        yield from infeasible(instance, write, contradiction.weights)
    except UnboundedError as error:
        ray = error.certificate
        write = yield from _opening(instance, [*ray.point, *ray.direction])
        yield from unbounded(instance, write, ray)
    except (InputError, NotConvexError) as error:
        yield say("This problem cannot be worked in numbers. {}", str(error))
    else:
        z = optima.chosen
        write = yield from _opening(instance, [*z, optima.solution.objective])
        yield from solving(instance, write, z)
        yield from kkt_conditions(instance, write, z)
        yield from objectives(instance, write, z)
        yield from uniqueness(optima, write)
        yield from meaning(instance, write, z)


def _opening(instance: Instance, results: Any) -> Generator[Item, None, Arithmetic]:
    """The data and the problem. It returns the way of writing numbers that suits the results."""
    points, reason = instance.subject.problem.points, ""
    sides = [*instance.gradient, *(side for row in instance.rows for side in (row.left, row.right))]
    if points is not None and not is_rational(points.kernel):
        reason = "The values of this kernel are not fractions"
    elif not (is_short(results) and is_short(np.ravel(sides))):
        reason = "The fractions of this problem are too long to read"
    if reason:
        yield say(
            f"{reason}, so the numbers below are decimals, rounded to {DIGITS} significant digits. "
            "The equations hold up to that rounding."
        )
    write = Arithmetic(not reason, instance.names)
    yield from the_data(instance, write)
    yield from written_out(instance, write)
    return write
