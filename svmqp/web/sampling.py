"""A typed formula at many points at once, through the language's own evaluator."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.language.arithmetic import FLOATS, Arithmetic


class Samples:
    """One number at each point of a grid. To the evaluator, a bare array would be a vector."""

    def __init__(self, values: np.ndarray) -> None:
        self.values = values

    def __neg__(self) -> "Samples":
        return Samples(-self.values)


def values_of(number: Any) -> np.ndarray:
    """The array inside `Samples`, or any other number as a float."""
    return number.values if isinstance(number, Samples) else np.asarray(float(number))


def _pointwise(function: Callable[..., Any]) -> Callable[..., Any]:
    def applied(*numbers: Any) -> Any:
        if not all(isinstance(each, Samples | Fraction | float | int) for each in numbers):
            return NotImplemented  # a vector, which then takes the operation entry by entry
        result = function(*map(values_of, numbers))
        return Samples(result) if np.ndim(result) else float(result)

    return applied


def _define(name: str) -> None:
    forwards = _pointwise(getattr(operator, name))
    setattr(Samples, f"__{name}__", forwards)
    setattr(Samples, f"__r{name}__", lambda right, left: forwards(left, right))


for _name in ("add", "sub", "mul", "truediv"):
    _define(_name)

_FUNCTIONS = {"power": np.power, "log": np.log, "exp": np.exp, "abs": np.abs, "sign": np.sign}
_FUNCTIONS |= {"max": np.maximum, "min": np.minimum}

# Where a formula has no value, as log x has none for x < 0, it gives NaN.
ON_A_GRID = Arithmetic(
    lambda number: number if isinstance(number, Samples) else float(number),
    {name: _pointwise(function) for name, function in _FUNCTIONS.items()},
    FLOATS.constants,
)
