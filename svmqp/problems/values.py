"""An answer by name: from z = (x, λ, ν) to the values, multipliers and prices as written."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from svmqp.arrays import frozen
from svmqp.language.blocks import Block
from svmqp.language.expressions import Expression, Objective
from svmqp.matrices import numbered
from svmqp.problems.problem import Problem
from svmqp.tolerances import NEGLIGIBLE


class ByName(dict[str, Any]):
    """Numbers and vectors by name. One entry of a vector is found by its own name too, as "w2" is.

    >>> w = Block("w", "w{}", range(2))
    >>> values = ByName({"w": (3, 4)}, [w])
    >>> values, values["w2"]
    ({'w': (3, 4)}, 4)
    """

    def __init__(self, values: Mapping[str, Any], blocks: Iterable[Block] = ()) -> None:
        super().__init__(values)
        self._blocks = tuple(blocks)

    def __missing__(self, name: str) -> Any:
        for block in self._blocks:
            if (value := self.get(block.name)) is None:
                continue
            if block.items is not None and name in (names := block.names()):
                return np.ravel(value).tolist()[names.index(name)]
            if name in (block.symbol, block.multiplier and block.multiplier.name):
                return value
        for key, value in self.items():  # a result that is no block, such as the lasso's w
            if np.ndim(value) == 1 and name in (names := numbered(key + "{}", len(value))):
                return np.ravel(value).tolist()[names.index(name)]
        raise KeyError(f"There is no {name!r}. Choose from {', '.join(list(self)[:20])}.")


def values_of(problem: Problem, unknowns: Mapping[str, Any], exact: bool) -> dict[str, Any]:
    """The unknowns with all that follows from them. w may be missing: K then does its work."""
    values, weights, points = dict(unknowns), problem.weights, problem.points
    for name, result in problem.results.items():
        if not isinstance(result, Expression | Objective):
            values[name] = result(values)
            continue
        if weights and weights.name not in unknowns:
            result = result.substitute(weights, problem.derivation.recovery[weights.name])
        values[name] = result.value(values, exact)
    if weights and points:
        beta = problem.coefficients.value(values, exact)
        least = 0 if exact else NEGLIGIBLE * abs(beta).max()
        values = {"beta": beta, "support": np.flatnonzero(abs(beta) > least)} | values
        if weights.name not in unknowns or not points.explicit:
            values[weights.name] = None
    return {name: read_only(value, exact) for name, value in values.items()}


def listed_values(problem: Problem, values: Mapping[str, Any]) -> ByName:
    """What an answer lists: the variables that were written, and the results."""
    hidden = set() if problem.lists_every_block else set(problem.places)
    names = [block.name for block in problem.variables]
    names += [name for name in values if name not in hidden]
    return ByName({name: values[name] for name in names}, (block for block, _ in problem.layout))


def multipliers_of(problem: Problem, values: Mapping[str, Any]) -> ByName:
    """The multiplier of each row that was written."""
    rows = [row.block for row in problem.rows]
    return ByName({row.name: values[row.multiplier.name] for row in rows if row.multiplier}, rows)


def prices_of(problem: Problem, multipliers: ByName, exact: bool) -> ByName:
    """The change of the optimal value for each unit that is added to the right side of a row."""
    prices = {}
    for row in problem.rows:
        value = multipliers[row.name]
        value = np.array(value, object if exact else float) if np.ndim(value) else value
        prices[row.name] = read_only(row.price_sign * value + 0, exact)
    return ByName(prices, (row.block for row in problem.rows))


def read_only(value: Any, exact: bool) -> Any:
    """A vector as a tuple of Fractions or as a frozen array, and a number without the sign of 0."""
    if isinstance(value, np.ndarray):
        return _nested(value.tolist()) if exact else frozen(value + 0)
    return value + 0.0 if isinstance(value, float) else value


def _nested(entries: list[Any]) -> tuple[Any, ...]:
    return tuple(_nested(entry) if isinstance(entry, list) else entry for entry in entries)
