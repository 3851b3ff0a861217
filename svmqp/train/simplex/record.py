"""One step of the simplex method, as it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmqp.arrays import frozen
from svmqp.display.table import Displayed, Table
from svmqp.errors import InfeasibleError, UnboundedError
from svmqp.exact.scaled import shown, shown_vector
from svmqp.qp.certificates import Farkas, Ray
from svmqp.train.simplex.standard_form import StandardForm
from svmqp.train.simplex.tableau import Tableau


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SimplexStep(Displayed):
    """A tableau, and the pivot that is made in it.

    Attributes:
        form: The standard form, which ties the tableau to the problem.
        tableau: The tableau before the pivot.
        column, row: The place of the pivot, counted from 0. Both are None in the last tableau of a
            phase, and `row` alone is None if the problem is unbounded.
        rule: The rule that chose the column. It is None for a pivot that only takes an artificial
            variable out of the basis.

    >>> from svmqp import QP
    >>> from svmqp.train import simplex_steps
    >>> step = next(simplex_steps(QP(c=[-1, -1], G=[[1, 2], [3, 1]], h=[4, 6], lb=0)))
    >>> step.leaving, step.ratios
    ('s2', {0: Fraction(4, 1), 1: Fraction(2, 1)})
    """

    form: StandardForm
    tableau: Tableau
    column: int | None = None
    row: int | None = None
    rule: str | None = None

    @property
    def phase(self) -> int:
        """1 during the search for a feasible vertex, and then 2."""
        return self.tableau.phase

    @property
    def x(self) -> np.ndarray:
        """The vertex, in the variables of the problem."""
        return self.form.point(self.tableau.values)

    @property
    def objective(self) -> Fraction:
        """The objective at `x`. In phase I it is the sum of the artificial variables."""
        is_maximum = self.phase == 2 and self.form.problem.sense == "max"
        return self.tableau.entries[-1, -1] * (1 if is_maximum else -1)

    @property
    def entering(self) -> str | None:
        """The name of the variable that enters the basis."""
        return None if self.column is None else self.tableau.columns[self.column]

    @property
    def leaving(self) -> str | None:
        """The name of the variable that leaves the basis."""
        return None if self.row is None else self.tableau.columns[self.tableau.basis[self.row]]

    @property
    def ratios(self) -> dict[int, Fraction]:
        """The ratio test: right side ÷ entry, for each row with a positive entry in `column`."""
        return {} if self.column is None or not self.rule else self.tableau.ratios(self.column)

    @property
    def is_optimal(self) -> bool:
        """Whether this is the last tableau of phase II."""
        return self.phase == 2 and self.column is None

    @property
    def lam(self) -> np.ndarray | None:
        """The multiplier of each inequality, if the tableau is optimal."""
        return self.form.multipliers(self.tableau)[0] if self.is_optimal else None

    @property
    def nu(self) -> np.ndarray | None:
        """The multiplier of each equality, if the tableau is optimal."""
        return self.form.multipliers(self.tableau)[1] if self.is_optimal else None

    def blocks(self) -> Sequence[str | Table]:
        (table,) = self.tableau.blocks()
        assert isinstance(table, Table)
        if ratios := self.ratios:
            rows = tuple((*row, ratios.get(i)) for i, row in enumerate(table.rows))
            table = Table((*table.columns, "ratio"), rows)
        place = f"x = {shown_vector(self.x)}"
        if self.phase == 1:
            place = f"Phase I: {place}, and the artificial variables sum to {shown(self.objective)}"
        else:
            place += f", objective {shown(self.objective)}"
        return [f"{place}.", table, self._action()]

    def _action(self) -> str:
        if self.row is not None:
            return f"{self.entering} enters the basis, and {self.leaving} leaves."
        if self.column is not None:
            return f"No row limits {self.entering}, so the problem is unbounded."
        if self.is_optimal:
            return "No reduced cost is negative, so this vertex is optimal."
        if self.objective == 0:
            return "This vertex is feasible, so phase II can start from it."
        return "That sum cannot fall to 0, so the problem is infeasible."


def infeasible(form: StandardForm, tableau: Tableau) -> InfeasibleError:
    """The error for a phase I that ends above 0. Its multipliers are the certificate."""
    return InfeasibleError(
        "The problem is infeasible: in phase I, the least sum of the artificial variables is "
        f"{shown(-tableau.entries[-1, -1])} and not 0. Look for constraints that contradict "
        "each other.",
        Farkas(*map(frozen, form.multipliers(tableau))),
    )


def unbounded(form: StandardForm, tableau: Tableau, column: int) -> UnboundedError:
    """The error for an entering variable that no row limits."""
    change = 0 * tableau.values
    change[column] += 1
    change[list(tableau.basis)] = -tableau.entries[:-1, column]
    x, direction = form.point(tableau.values), form.point(change)
    return UnboundedError(
        f"The problem is unbounded: from the vertex {shown_vector(x)}, the objective improves "
        f"without limit along {shown_vector(direction)}. Look for a missing constraint or a "
        "wrong sign.",
        Ray(frozen(x), frozen(direction)),
    )
