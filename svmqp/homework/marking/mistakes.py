"""The known mistakes in an answer. Only their names are taken from a report, which has figures."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np

from svmqp.errors import SvmqpError
from svmqp.grading.key import AnswerKey, GivenNumbers
from svmqp.grading.numbers import judge_numbers
from svmqp.grading.quantities import Values
from svmqp.tolerances import DEFAULT_TOL


def number_mistakes(
    key: AnswerKey, given: Values, wrong: Collection[str], decimals: int
) -> list[str]:
    """The names of the mistakes that explain the `wrong` variables and multipliers."""
    roles = {name: own.role for name in given if (own := key.quantities.find(name))}
    names = [name for name, role in roles.items() if role]
    if "alpha" in names or "w" in names:  # a wrong ξ would hide the mistake that led to it
        names = [name for name in names if name not in ("xi", "xi_star")]
    halves = [[name for name in names if (roles[name] == "x") == is_x] for is_x in (True, False)]
    found = _checked(key, given, names, wrong)
    if not found and all(set(half) & set(wrong) for half in halves):  # they hide each other
        found = [name for half in halves for name in _checked(key, given, half, wrong)]
    if not found and "b" in wrong and key.has_offset:  # check needs all else to be right
        negated = GivenNumbers("b", -given["b"], np.ones(1, bool))
        found = ["sign_of_b"] if key.has_all([negated], decimals) else []
    return found


def _checked(key: AnswerKey, given: Values, names: list[str], wrong: Collection[str]) -> list[str]:
    if any(name in wrong and np.any(given[name]) for name in names):
        with suppress(SvmqpError):  # the marks stand without a diagnosis
            chosen = {name: given[name] for name in names}
            return list(judge_numbers(key, chosen, DEFAULT_TOL).mistakes)
    return []
