"""Answers that are wrong for a student's own problem, and right for a classmate's.

One small number fits somebody in a large class by chance. So a match is weighed: each entry other
than 0 counts 1, a fraction or a number above 9 counts 1.5, a set 1 and a formula 3.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from svmqp.errors import InputError
from svmqp.grading import typed
from svmqp.grading.judgement import AnswerPart
from svmqp.homework.batch.roster import Student

_ENOUGH = 3
_ENOUGH_WITH_A_SLIP = 6
_SHORTEST_FORMULA = 8

Value = tuple[float, ...] | str


class Attempt(NamedTuple):
    """One student at one question: the model answers, what they gave, and which parts are right."""

    key: dict[str, Value]
    given: dict[str, Value]
    right: frozenset[str]
    sets: frozenset[str]


def comparable(answer: Any, sort: str) -> Value:
    """The numbers in an answer of this sort, or else its text without spaces."""
    with suppress(InputError):
        if sort in ("number", "vector", "set"):
            entries = typed.floats(answer, "It").ravel().tolist()
            return tuple(sorted(entries) if sort == "set" else entries)
    return "".join(str(answer).split())


def model_value(part: AnswerPart) -> Value:
    """The same for the model answer to a number, a vector or a set."""
    values = tuple(map(float, part.values()))
    if part.sort == "set":
        return tuple(float(i) for i, flag in enumerate(values, start=1) if flag)
    return values


def lookalikes(
    attempts: Mapping[Student, Mapping[str, Attempt]], decimals: int
) -> dict[Student, tuple[list[Student], list[str]]]:
    """For each student in doubt, the classmates whose problems fit best, and in which questions."""
    students, found = list(attempts), {}
    known: dict[tuple[str, str, int], list[tuple[int, Value]]] = defaultdict(list)
    for i, own in enumerate(attempts.values()):
        for question, one in own.items():
            right = [(part, one.given[part]) for part in one.right & one.given.keys()]
            for part, value in [*one.key.items(), *right]:
                known[question, part, _length(value)].append((i, value))
    tables = {
        name: (np.array([i for i, _ in entries]), np.array([value for _, value in entries]))
        for name, entries in known.items()
    }

    def fits(question: str, part: str, value: Value) -> set[int]:
        if not (table := tables.get((question, part, _length(value)))):
            return set()
        owners, values = table
        if isinstance(value, str):
            return set(owners[values == value].tolist())
        return set(owners[(abs(values - value) <= 10.0**-decimals).all(axis=1)].tolist())

    for student, own in attempts.items():
        weights: dict[int, dict[str, float]] = defaultdict(dict)
        for question, one in own.items():
            fitting = {part: fits(question, part, value) for part, value in one.given.items()}
            for i, weight in _weighed(one, fitting).items():
                if students[i] != student:
                    weights[i][question] = weight
        totals = {i: sum(by_question.values()) for i, by_question in weights.items()}
        if (most := max(totals.values(), default=0)) >= _ENOUGH:
            best = [i for i, total in sorted(totals.items()) if total == most]
            found[student] = [students[i] for i in best], [*weights[best[0]]]
    return found


def _weighed(one: Attempt, fitting: Mapping[str, set[int]]) -> dict[int, float]:
    """The weight of the wrong parts, for each classmate whose problem fits the whole answer."""
    wrong = one.given.keys() - one.right
    numbers = [part for part, value in one.given.items() if not isinstance(value, str)]
    hits = Counter(i for part in numbers for i in fitting[part])
    found = {}
    for i in set().union(*(fitting[part] for part in wrong)):
        parts = [part for part in wrong if i in fitting[part]]
        weight = sum(1 if part in one.sets else _weight(one.given[part]) for part in parts)
        if len(parts) > 1 and hits[i] > 2:  # several parts agree with each other too
            weight += 1
        slips = len(numbers) - hits[i]
        if slips == 0 or (slips == 1 and weight >= _ENOUGH_WITH_A_SLIP):
            found[i] = weight
    return found


def _weight(value: Sequence[float] | str) -> float:
    if isinstance(value, str):
        return _ENOUGH if len(value) >= _SHORTEST_FORMULA and not value.isalpha() else 0
    return sum(1 if entry.is_integer() and abs(entry) < 10 else 1.5 for entry in value if entry)


def _length(value: Value) -> int:
    return -1 if isinstance(value, str) else len(value)
