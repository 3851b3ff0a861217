"""What every answer has, in floats or in fractions: values, multipliers and prices by name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from svmqp.arrays import ReadOnly
from svmqp.display.table import Displayed, Table
from svmqp.display.text import number, vector
from svmqp.exact.scaled import shown, shown_vector
from svmqp.language.blocks import Block
from svmqp.problems.problem import Problem
from svmqp.problems.values import ByName, listed_values, multipliers_of, prices_of
from svmqp.qp.problem import QP
from svmqp.qp.report import OptimalityReport


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Answer(Displayed, ReadOnly):
    """An optimum of `problem`, with the `report` that checks it.

    Each variable and each multiplier is an attribute too. `x`, `lam` and `nu` are the vectors of
    `problem.primal()`, unless the problem has an unknown of its own under that name.
    """

    is_exact: ClassVar[bool]

    problem: Problem
    report: OptimalityReport

    @cached_property
    def values(self) -> ByName:
        """Each variable by its name, and whatever the problem computes from them."""
        return listed_values(self.problem, self._everything)

    @cached_property
    def multipliers(self) -> ByName:
        """The Lagrange multiplier of each row. That of an inequality is never negative."""
        return multipliers_of(self.problem, self._everything)

    @cached_property
    def prices(self) -> ByName:
        """For each row, the change of the optimal value per unit added to its right side."""
        return prices_of(self.problem, self.multipliers, self.is_exact)

    @property
    def qp(self) -> QP:
        """The matrices of the problem: `problem.primal()`."""
        return self.problem.primal()

    @property
    def notes(self) -> tuple[str, ...]:
        """The report's sentences, which explain a degenerate problem."""
        return self.report.notes

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or hasattr(type(self), name) or "problem" not in vars(self):
            return object.__getattribute__(self, name)
        vectors = ("x", "lam", "nu")
        if name in vectors and (self.problem.came_as_qp or name not in self._everything):
            return self._vectors[vectors.index(name)]
        if name in self._everything:
            return self._everything[name]
        raise AttributeError(f"This answer has no {name!r}. It has {', '.join(self.values)}.")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name for name in self._everything if name.isidentifier())]

    def summary(self) -> str:
        """The variables and results in a line, without those that have an entry for each point.

        >>> from svmqp import fit, problems
        >>> model = fit(problems.lasso([1, 2], [2, 4], penalty=5), "active-set")
        >>> model.summary()
        'w = (1)'
        """
        problem, parts = self.problem, []
        for block in problem.variables:
            per_point = problem.points and block.items and not block.per_feature
            value, is_half = self._everything[block.name], block.name.endswith(("_plus", "_minus"))
            if value is not None and not per_point and not is_half:
                parts.append(f"{_label(block)} = {self._shown(value)}")
        parts = parts if len(parts) <= 12 else [*parts[:12], f"… {len(parts) - 12} more"]
        for name in problem.results:
            parts.append(f"{name.replace('_', ' ')} = {self._shown(self._everything[name])}")
        if problem.weights:
            parts.append(f"{len(self._everything['support']):,} support vectors")
        if problem.came_as_qp:
            multipliers = zip("λν", self._vectors[1:], strict=True)
            parts += [f"{letter} = {self._shown(v)}" for letter, v in multipliers if len(v)]
        return ", ".join(parts)

    @property
    def _everything(self) -> Mapping[str, Any]:
        """Every block of variables and of multipliers, helpers too, and every result."""
        raise NotImplementedError

    @property
    def _vectors(self) -> tuple[Any, Any, Any]:
        """x, λ and ν of the primal."""
        raise NotImplementedError

    def tables(self) -> Iterator[Table]:
        """A table of the variables, and one of the rows with their multipliers and prices.

        >>> from svmqp import QP, solve_exact
        >>> variables, rows = solve_exact(QP(P=[[2]], G=[[-1]], h=[-1])).tables()
        >>> rows.to_records()
        [{'constraint': 'inequality 1', 'multiplier': '2', 'price': '-2'}]
        """
        problem = self.problem
        variables = [
            (name, self._shown(value))
            for block in problem.variables
            for name, value in _entries(block, self._everything[block.name])
        ]
        rows = [
            (name, self._shown(value), self._shown(row.price_sign * value))
            for row in problem.rows
            for name, value in _entries(row.block, self.multipliers[row.name])
        ]
        yield Table(("variable", "value"), tuple(variables))
        if rows:
            yield Table(("constraint", "multiplier", "price"), tuple(rows))

    def _shown(self, value: Any) -> str:
        if isinstance(value, tuple | Fraction) and self.is_exact:
            return shown_vector(np.ravel(value)) if isinstance(value, tuple) else shown(value)
        return vector(np.ravel(value)) if np.ndim(value) else number(value)


def _label(block: Block) -> str:
    return block.symbol if len(block.name) < 4 else block.name.replace("_", " ")


def _entries(block: Block, value: Any) -> Iterator[tuple[str, Any]]:
    return iter(()) if value is None else zip(block.names(), np.ravel(value), strict=True)
