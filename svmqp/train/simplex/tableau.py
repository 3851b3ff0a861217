"""The simplex tableau of: minimise cᵀv subject to Mv = r and v ≥ 0.

A basis is one variable for each row. The tableau is the system Mv = r solved for those variables,
so their columns are columns of the identity. With the other variables at 0, the last column gives
a vertex. The last row holds the reduced costs: how fast the objective changes as each variable
rises from 0. Its last entry is minus the objective. To maximise f we minimise −f, so for a maximum
that entry is f itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from svmqp.display.table import Displayed, Table


@dataclass(frozen=True, repr=False, eq=False)
class Tableau(Displayed):
    """A simplex tableau.

    Attributes:
        entries: An array of Fractions. Its last row is the objective's, and its last column is the
            right side.
        columns: The name of each variable.
        basis: For each row, the column of its basic variable.
        artificial: The columns of the artificial variables. They never enter the basis.
        phase: 1 while the objective is the sum of the artificial variables, and then 2.

    >>> from svmqp import QP
    >>> from svmqp.train import simplex_steps
    >>> tableau = next(simplex_steps(QP(c=[-1], G=[[2]], h=[3], lb=0))).tableau
    >>> tableau.improving(), tableau.ratios(0)
    ([0], {0: Fraction(3, 2)})
    >>> print(*tableau.pivot(0, 0).values)
    3/2 0
    """

    entries: np.ndarray
    columns: tuple[str, ...]
    basis: tuple[int, ...]
    artificial: tuple[int, ...] = ()
    phase: int = 2

    @property
    def costs(self) -> np.ndarray:
        """The reduced cost of each variable."""
        return self.entries[-1, :-1]

    @property
    def values(self) -> np.ndarray:
        """The value of each variable at this vertex."""
        values = np.full(len(self.columns), Fraction(0))
        values[list(self.basis)] = self.entries[:-1, -1]
        return values

    @property
    def is_optimal(self) -> bool:
        """Whether this is a tableau of phase II in which no variable can improve the objective."""
        return self.phase == 2 and not self.improving()

    def improving(self) -> list[int]:
        """The columns that may enter the basis: those with a negative reduced cost."""
        return [j for j, cost in enumerate(self.costs) if cost < 0 and j not in self.artificial]

    def ratios(self, column: int) -> dict[int, Fraction]:
        """For each row that limits the variable of `column`, how far it lets that variable rise."""
        rows = self.entries[:-1]
        return {i: row[-1] / row[column] for i, row in enumerate(rows) if row[column] > 0}

    def pivot(self, row: int, column: int) -> "Tableau":
        """The tableau in which the variable of `column` is the basic variable of `row`."""
        scaled = self.entries[row] / self.entries[row, column]
        entries = self.entries - np.outer(self.entries[:, column], scaled)
        entries[row] = scaled
        basis = (*self.basis[:row], column, *self.basis[row + 1 :])
        return replace(self, entries=entries, basis=basis)

    def with_objective(self, costs: np.ndarray, phase: int) -> "Tableau":
        """The tableau for the last row `costs`, with the basic variables eliminated from it.

        `phase` is the phase whose objective that is.

        >>> tableau = Tableau(np.array([[1, 1, 4], [0, 0, 0]]), ("x", "s"), basis=(0,))
        >>> tableau.with_objective(np.array([2, 0, 0]), phase=2).entries[-1].tolist()
        [0, -2, -8]
        """
        rows = self.entries[:-1]
        last = costs - costs[list(self.basis)] @ rows
        return replace(self, entries=np.vstack([rows, last]), phase=phase)

    def blocks(self) -> Sequence[str | Table]:
        names = [*(self.columns[j] for j in self.basis), "objective"]
        rows = tuple((name, *row) for name, row in zip(names, self.entries, strict=True))
        return [Table(("basis", *self.columns, "right side"), rows)]
