"""Sets of points or of rows: the support vectors, the points on the margin, the active rows.

Each is given by the zeros of a vector. Where the optimum is not unique, a set is right if some
optimum has it.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from svmqp.errors import SolverError
from svmqp.grading import typed
from svmqp.grading.judgement import AnswerPart, Judgement, Submitted
from svmqp.grading.key import COEFFICIENTS, OFF_MARGIN, SLACK, AnswerKey

# No more sets than this are tried for one number of support vectors.
_MOST_CHOICES = 500


class _Kind(NamedTuple):
    name: str
    label: str
    prompt: str
    pattern: str
    members_are_zero: bool


_KINDS = (
    _Kind(
        "support",
        "support vectors",
        r"the support vectors: the numbers $i$ with $\alpha_i > 0$",
        COEFFICIENTS,
        members_are_zero=False,
    ),
    _Kind(
        "on_margin",
        "points on the margin",
        "the numbers of the points that lie on the margin, or the word none",
        OFF_MARGIN,
        members_are_zero=True,
    ),
    _Kind(
        "active",
        "active set",
        "the numbers of the inequalities that hold with equality, or the word none",
        SLACK,
        members_are_zero=True,
    ),
)

SETS = tuple(kind.name for kind in _KINDS)


def set_parts(key: AnswerKey) -> Iterator[AnswerPart]:
    """The sets that this problem has."""
    for kind in _KINDS:
        if key.patterns.get(kind.pattern):
            yield _set_part(key, kind)
    if COEFFICIENTS in key.patterns:
        yield AnswerPart(
            name="support_count",
            label="number of support vectors",
            prompt="the number of support vectors",
            sort="number",
            judge=partial(_judge_count, key),
            model=lambda: str(_count(key)),
            values=lambda: (Fraction(_count(key)),),
            is_unique=partial(key.is_unique, COEFFICIENTS),
        )


def read_set(key: AnswerKey, name: str, value: Any, first_index: int) -> np.ndarray:
    """1 for each member and 0 for each other item, or all −1 if a number names no item."""
    kind = next(kind for kind in _KINDS if kind.name == name)
    indices = {
        number - first_index for number in typed.members(value, "The set", *key.items(kind.pattern))
    }
    length = key.patterns[kind.pattern]
    if not indices <= set(range(length)):
        return np.full(length, -1.0)
    return np.isin(np.arange(length), list(indices)) * 1.0


def _set_part(key: AnswerKey, kind: _Kind) -> AnswerPart:
    def judge(value: Any, submitted: Submitted) -> Judgement:
        chosen = read_set(key, kind.name, value, submitted.first_index)
        if chosen.min() < 0:
            # This hint rests on the student's numbers alone, so it gives nothing away.
            first = submitted.first_index
            reason = f"The numbers run from {first} to {len(chosen) - 1 + first}."
            return Judgement(False, ("numbered_otherwise",), reason)
        return Judgement(key.zeros_are_optimal(kind.pattern, (chosen > 0) == kind.members_are_zero))

    def values() -> tuple[int, ...]:
        return tuple((key.model_zeros(kind.pattern) == kind.members_are_zero).astype(int).tolist())

    def model() -> str:
        numbers = [str(i) for i, is_member in enumerate(values(), 1) if is_member]
        return f"{{{', '.join(numbers)}}}" if numbers else "none"

    prompt = kind.prompt
    if key.quantities.find("alpha_star"):
        prompt = prompt.replace(r"\alpha_i", r"\alpha_i + \alpha_i^*")
    return AnswerPart(
        name=kind.name,
        label=kind.label,
        prompt=prompt,
        sort="set",
        judge=judge,
        model=model,
        values=values,
        is_unique=partial(key.is_unique, kind.pattern),
    )


def _count(key: AnswerKey) -> int:
    return int(np.sum(~key.model_zeros(COEFFICIENTS)))


def _judge_count(key: AnswerKey, value: Any, submitted: Submitted) -> Judgement:
    """Right if some optimum has that many support vectors."""
    count = typed.number(value, "The number of support vectors")
    always, sometimes = key.optima.zeros(key.view(COEFFICIENTS))
    optional = np.flatnonzero(sometimes & ~always)
    dropped = np.sum(~always) - count  # of the points that are a support vector in some optimum
    if dropped not in range(len(optional) + 1):
        return Judgement(False)
    for tried, chosen in enumerate(combinations(optional, int(dropped))):
        if tried == _MOST_CHOICES:
            raise SolverError(
                "This problem has too many optimal α to tell which numbers of support vectors are "
                "possible. Ask for the set of support vectors instead."
            )
        if key.zeros_are_optimal(COEFFICIENTS, always | np.isin(np.arange(len(always)), chosen)):
            return Judgement(True)
    return Judgement(False)
