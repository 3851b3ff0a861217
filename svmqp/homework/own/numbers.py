"""The numbers of a question: those that are drawn, and those that follow from them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import isfinite, prod
from typing import Any

import numpy as np

from svmqp.data.wording import quoted
from svmqp.errors import InputError
from svmqp.homework.planting.variant import require
from svmqp.language.evaluation import evaluate
from svmqp.language.reading import read_formula

MAX_ENTRIES = 400
MAX_CHOICES = 10**6

Picks = tuple[int, ...]  # for each number that is drawn, the place of its value among the choices

_formula = lru_cache(maxsize=1024)(read_formula)


def value_of(entry: Any, known: Mapping[str, Any]) -> Any:
    """A Fraction or nested lists of them, from a number, a list or a formula in what is `known`.

    >>> print(*value_of([0.1, "1/3", "2a"], {"a": 4}))
    1/10 1/3 8
    """
    if isinstance(entry, str):
        entry = evaluate(_formula(entry, tuple(known)), known)
        entry = entry.tolist() if isinstance(entry, np.ndarray) else entry
    if isinstance(entry, list):
        values = [value_of(item, known) for item in entry]
        shapes = {np.shape(value) for value in values}
        require(len(shapes) == 1, "A list is empty, or its rows differ in length.")
        shape = np.shape(values)
        require(
            len(shape) <= 2 and prod(shape) <= MAX_ENTRIES,
            f"Give a vector or a matrix of at most {MAX_ENTRIES} numbers.",
        )
        return values
    is_number = isinstance(entry, int | float | Fraction) and not isinstance(entry, bool)
    require(
        is_number and (not isinstance(entry, float) or isfinite(entry)),
        f'{quoted(entry)} is no number. Give one such as 2, 0.5 or "1/3".',
    )
    return Fraction(str(entry))


class Choice:
    """One name in `draw`. `counts` has the number of choices for each pick that it takes."""

    def __init__(self, choices: Any) -> None:
        self._listed: list[Any] = []
        self._shape: Sequence[int] = ()
        if isinstance(choices, list) and choices:
            self._listed = [value_of(choice, {}) for choice in choices]
            self.counts = [len(choices)]
            return
        require(
            isinstance(choices, dict)
            and {"from", "to"} <= choices.keys() <= {"from", "to", "step", "size"},
            "Give a list to choose from, such as [2, 3], or a range, such as { from = 1, to = 9 }. "
            "A range may also have a step and a size. A fixed number goes in data.",
        )
        ends = [value_of(choices.get(key, 1), {}) for key in ("from", "to", "step")]
        require(not any(map(np.ndim, ends)), "from, to and step must be single numbers.")
        self._first, last, self._step = ends
        require(self._step > 0 and last >= self._first, "The range is empty. It must go upwards.")
        count, size = (last - self._first) // self._step + 1, choices.get("size", [])
        require(count <= MAX_CHOICES, f"The range has more than {MAX_CHOICES:,} values.")
        self._shape = size if isinstance(size, list) else [size]
        require(
            len(self._shape) <= 2
            and all(type(n) is int and n > 0 for n in self._shape)
            and prod(self._shape) <= MAX_ENTRIES,
            f"size is a length, such as 4, or [rows, columns], with at most {MAX_ENTRIES} entries.",
        )
        self.counts = [count] * prod(self._shape)

    def value(self, picks: Iterator[int]) -> Any:
        """The value that the next picks give."""
        places = [next(picks, 0) % count for count in self.counts]
        if self._listed:
            return self._listed[places[0]]
        entries = [self._first + place * self._step for place in places]
        return np.array(entries, dtype=object).reshape(self._shape).tolist()


class QuestionNumbers:
    """The tables `draw` and `data` of a question."""

    def __init__(self, draw: Any, data: Any) -> None:
        require(isinstance(draw, dict), "draw must be a table, as in draw = { p = [2, 3] }.")
        require(isinstance(data, dict), "data must be a table, as in data = { t = [1, 4, 2] }.")
        self.names, self._data = [*draw, *data], data
        for name in self.names:
            require(re.fullmatch(r"[^\W\d_]\w*", name), f"{quoted(name)} cannot name a number.")
            require(self.names.count(name) == 1, f"{name} is in both draw and data. Keep one.")
        self._choices = {}
        for name in sorted(draw):  # so that their order in the file changes nobody's problem
            try:
                self._choices[name] = Choice(draw[name])
            except InputError as error:
                raise InputError(f"draw.{name}: {error}") from None
        self.counts = [count for choice in self._choices.values() for count in choice.counts]

    def values(self, picks: Picks) -> dict[str, Any]:
        """Each name's value."""
        remaining = iter(picks)
        found = {name: choice.value(remaining) for name, choice in self._choices.items()}
        for name, entry in self._data.items():
            try:
                found[name] = value_of(entry, found)
            except InputError as error:
                raise InputError(f"data.{name}: {error}") from None
        return found
