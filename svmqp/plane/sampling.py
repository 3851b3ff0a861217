"""A typed formula at many points at once, through the language's own evaluator.

So a problem with norms or hinges is drawn as it was typed, and a browser need not load SymPy.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.language.arithmetic import FLOATS, Arithmetic
from svmqp.language.evaluation import evaluate, instances
from svmqp.language.statement import Statement
from svmqp.language.tree import Comparison


class Samples:
    """One number at each point of a grid. To the evaluator, a bare array would be a vector."""

    def __init__(self, values: np.ndarray) -> None:
        self.values = values

    def __neg__(self) -> "Samples":
        return Samples(-self.values)


def _values_of(number: Any) -> np.ndarray:
    """The array inside `Samples`, or any other number as a float."""
    return number.values if isinstance(number, Samples) else np.asarray(float(number))


def _pointwise(function: Callable[..., Any]) -> Callable[..., Any]:
    def applied(*numbers: Any) -> Any:
        if not all(isinstance(each, Samples | Fraction | float | int) for each in numbers):
            return NotImplemented  # a vector, which then takes the operation entry by entry
        result = function(*map(_values_of, numbers))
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
_ON_A_GRID = Arithmetic(
    lambda number: number if isinstance(number, Samples) else float(number),
    {name: _pointwise(function) for name, function in _FUNCTIONS.items()},
    FLOATS.constants,
)


def objective_at(statement: Statement, points: np.ndarray) -> np.ndarray:
    """The objective at these points, whose coordinates are along the last axis."""
    value = evaluate(statement.program.objective, _letters(statement, points), _ON_A_GRID)
    return _filled(np.ravel(value)[0], points)


def excesses_at(statement: Statement, link: Comparison, points: np.ndarray) -> list[np.ndarray]:
    """The excess of each row that one comparison stands for."""
    return [
        (_filled(left, points) - _filled(right, points)) * (-1 if sign == "≥" else 1)
        for left, sign, right in instances(link, _letters(statement, points), _ON_A_GRID)
    ]


def _letters(statement: Statement, points: np.ndarray) -> dict[str, Any]:
    values, coordinates = statement.values(), map(Samples, np.moveaxis(points, -1, 0))
    for name, shape in statement.unknowns.items():
        entries = [next(coordinates) for _ in range(int(np.prod(shape)))]
        values[name] = np.array(entries, dtype=object).reshape(shape)[()]
    return values


def _filled(number: Any, points: np.ndarray) -> np.ndarray:
    """A value for each point, also where the formula is a constant."""
    return _values_of(number) + np.zeros(points.shape[:-1])
