"""Sets of points or of rows, as students write them."""

import re
from typing import Any

import numpy as np

from svmqp.errors import InputError
from svmqp.grading import typed

_EMPTY_SET = re.compile(r"(?i)\s*(none|empty|∅|\{\s*\}|\[\s*\]|\(\s*\)|set\(\))\s*")


def members(value: Any, name: str) -> set[int]:
    """The numbers in a set, as they were typed."""
    if isinstance(value, str) and _EMPTY_SET.fullmatch(value):
        value = []
    numbers = typed.floats(list(value) if isinstance(value, set | frozenset) else value, name)
    if not (np.all(abs(numbers) < 1e15) and np.array_equal(numbers, numbers.round())):
        raise InputError(f"{name} holds a number that is not whole.")
    return set(numbers.astype(int).ravel().tolist())
