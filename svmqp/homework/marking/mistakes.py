"""The known mistakes in an answer. Only their names are taken from a report, which has figures."""

from collections.abc import Collection, Iterator
from contextlib import suppress

import numpy as np

from svmqp.errors import SvmqpError
from svmqp.grading import HINTS
from svmqp.grading.numbers import check
from svmqp.grading.optima import Values
from svmqp.homework.marking.parts import SETS, Parts

SENTENCES = HINTS | {
    # On a sheet, nobody can pass an option.
    "sign_of_b": "b has the wrong sign: see whether the question writes w·x + b or w·x − b.",
    "other_form": "These are the matrices of the other form: see whether the question asks for "
    "the primal or the dual.",
    "margin_doubled": "You give the whole width of the band. The margin is the distance from the "
    "boundary to one edge of it.",
    "objective_negated": "Your objective has the wrong sign: a dual that is written as a "
    "minimisation has minus the optimal value.",
    "objective_doubled": "Your objective is twice the optimal value: look for a missing half.",
    "numbered_otherwise": "Your set would be right if the numbering began elsewhere: use the "
    "numbers of the question.",
}
_FACTORS = (
    ("margin", 0.5, "margin_doubled"),
    ("objective", -1, "objective_negated"),
    ("objective", 0.5, "objective_doubled"),
)
_MULTIPLIERS = {"alpha", "alpha_star", "lam", "nu"}


def number_mistakes(
    parts: Parts, given: Values, wrong: Collection[str], decimals: int
) -> Iterator[str]:
    """The names of the mistakes that explain the `wrong` parts."""
    for name, factor, mistake in _FACTORS:
        if name in wrong and parts.is_right(name, factor * given[name], decimals):
            yield mistake
    blocks = [name for name in given if name not in ("margin", "objective", *SETS)]
    if "alpha" in blocks or "w" in blocks:  # a wrong ξ would hide the mistake that led to it
        blocks = [name for name in blocks if not name.startswith("xi")]
    prices = [name for name in blocks if name in _MULTIPLIERS]
    halves = [[name for name in blocks if name not in prices], prices]
    found = _checked(parts, given, blocks, wrong)
    if not found and all(set(half) & set(wrong) for half in halves):  # they hide each other
        found = [name for half in halves for name in _checked(parts, given, half, wrong)]
    if not found and "b" in wrong and parts.is_right("b", -given["b"], decimals):
        found = ["sign_of_b"]  # check names it only where all else is right
    yield from found


def _checked(parts: Parts, given: Values, names: list[str], wrong: Collection[str]) -> list[str]:
    if any(name in wrong and np.any(given[name]) for name in names):
        with suppress(SvmqpError):  # too few parts for a diagnosis; the marks stand without one
            return list(check(parts.problem, {name: given[name] for name in names}).mistakes)
    return []
