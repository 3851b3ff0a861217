"""An iterate as a student wrote it, and the verdict on a step."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from svmqp.arrays import as_fraction
from svmqp.errors import InputError
from svmqp.grading import typed
from svmqp.grading.rounding import digits, typed_number
from svmqp.grading.steps import big_m
from svmqp.qp.problem import QP
from svmqp.tolerances import DEFAULT_TOL, NEGLIGIBLE, TWO_DIGITS

MAX_ITERATES = 1000
MAX_VARIABLES, MAX_ROWS = 20, 40

# At a degenerate point, no more than this many bases or working sets are tried.
MOST_STATES = 256


class StepVerdict(NamedTuple):
    """The verdict on a step. The next step is judged from `state`."""

    state: Any
    verdict: str = "right"
    reason: str = ""
    mistake: str = ""


@dataclass(frozen=True, eq=False)
class WrittenIterate:
    """Numbers that stand for any value within `room` of them. A fraction has no room."""

    values: np.ndarray
    room: np.ndarray

    @classmethod
    def read(cls, value: Any, name: str, *, has_M: bool = False) -> "WrittenIterate":
        """A decimal must be right to the digits that it shows, and to at least two places."""
        if has_M and isinstance(value, list | tuple) and "M" in str(value):
            texts = np.array(value, dtype=object)
            is_big = np.vectorize(lambda entry: isinstance(entry, str) and "M" in entry)(texts)
            if texts.ndim != 2 or texts.size > (MAX_ROWS + 1) * (MAX_VARIABLES + MAX_ROWS):
                raise InputError(f"{name} is not a table. Put commas between entries with spaces.")
            plain = cls.read(np.where(is_big, 0, texts), name)
            values, room = plain.values.astype(complex), plain.room
            values[is_big] = [*map(big_m.read_entry, texts[is_big])]
            room[is_big] += [TWO_DIGITS if "." in text else 0 for text in texts[is_big]]
            return cls(values, room)
        values = typed.floats(value, name)
        if not np.all(abs(values) < 1e100):
            raise InputError(f"{name} holds a number that is too large. Give finite numbers.")
        size = abs(values).max(initial=0)
        rounding = max(
            min(TWO_DIGITS, 2 * 10.0 ** -digits(values)[1], size / 20), DEFAULT_TOL * size
        )
        return cls(values, np.where(typed.is_decimal(value), rounding, 0) + NEGLIGIBLE * size)

    def vector(self, name: str, length: int, meaning: str) -> "WrittenIterate":
        """The same numbers as a vector of this length."""
        return WrittenIterate(typed.vector(self.values, name, length, meaning), self.room.ravel())

    def misses(self, values: Any) -> np.ndarray:
        """A mask of the entries that do not stand for these values."""
        return ~(abs(self.values - np.asarray(values, dtype=complex)) <= self.room)

    def fits(self, values: Any) -> bool:
        """Whether every entry stands for its value."""
        return not self.misses(values).any()

    def fractions(self) -> np.ndarray:
        """For each entry, a simple fraction that it may stand for: 1/3 for 0.333."""
        simple = np.frompyfunc(_simple_fraction, 2, 1)
        b, a = (simple(part, self.room / 2) for part in (self.values.real, self.values.imag))
        return a * big_m.M + b


def _simple_fraction(value: float, room: float) -> Fraction:
    exact = as_fraction(float(value))
    nearby = (exact.limit_denominator(10**power) for power in range(1, 7))
    return next((fraction for fraction in nearby if abs(fraction - exact) <= room), exact)


def point_text(values: Iterable[Any]) -> str:
    """A point in full, as (1/2, 3)."""
    return f"({', '.join(map(typed_number, values))})"


def listed(iterates: Any) -> list[Any]:
    """The iterates one by one. In text each has a line, and each tableau has a paragraph."""
    if isinstance(iterates, str):
        paragraphs = [text.strip().splitlines() for text in re.split(r"\n\s*\n", iterates.strip())]
        if paragraphs[1:] and all(lines[1:] for lines in paragraphs):
            iterates = ["; ".join(lines) for lines in paragraphs]
        else:
            pieces = re.split(r"\n|→|->|\\to\b|(?<=\))\s*[,;]?\s*(?=\()", iterates)
            iterates = [piece.strip() for piece in pieces if piece.strip()]
    if isinstance(iterates, Mapping) or not isinstance(iterates, Iterable):
        raise InputError("The iterates are not a list. Give them in order, as [(0, 0), (2, 0)].")
    found = list(islice(iterates, MAX_ITERATES + 1))
    if not found:
        raise InputError("There are no iterates. Give the start, and the result of each step.")
    if len(found) > MAX_ITERATES:
        raise InputError(f"There are more than {MAX_ITERATES:,} iterates. Give the first ones.")
    return found


def require_hand_size(qp: QP) -> None:
    """Refuse a problem that nobody works through by hand."""
    n, rows = len(qp.c), len(qp.h) + len(qp.k)
    if n > MAX_VARIABLES or rows > MAX_ROWS:
        raise InputError(
            f"Steps are checked for up to {MAX_VARIABLES} variables and {MAX_ROWS} constraints, "
            f"and this problem has {n:,} and {rows:,}. Check the last point with svmqp.check."
        )
