"""A linear program in the standard form Mv = r, v ≥ 0, with r ≥ 0.

A constraint x ≥ 0 needs no row. A variable without one is split, as x = x⁺ − x⁻. Each other
inequality gets a slack variable, and a row with a negative right side is multiplied by −1. A row
whose slack variable cannot start in the basis gets an artificial variable.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmqp.errors import InputError
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP, exact_matrices
from svmqp.train.simplex.tableau import Tableau

MAX_VARIABLES = 100
MAX_ROWS = 200

ZERO = Fraction(0)


class StandardForm:
    """The first tableau of `problem`, and the way back from any tableau to x, λ and ν.

    The constraints are numbered as (λ, ν) is: the rows of G, and then those of A. The tableau
    has them in the order in which they were written.

    Attributes:
        sign_rows: For each variable with x ≥ 0 or x ≤ 0, the number of that constraint.
        parts: For each of the first columns, its variable and its sign in that variable.
        rows: For each row of the tableau, the number of its constraint.
        signs: For each row of the tableau, −1 if Gx ≤ h or Ax = k was multiplied by −1, or else 1.
        slacks, artificials: The column of each such variable, by the row of the tableau.
        start: The first tableau.
    """

    def __init__(self, problem: Problem) -> None:
        _require_small_lp(qp := problem.primal())
        if problem.is_rounded:
            raise InputError("A tableau holds fractions. Write a decimal, such as 1.414 for √2.")
        self.problem, self.qp, self.matrices = problem, qp, exact_matrices(qp)
        _, _, _, G, h, A, k = self.matrices
        self.sign_rows: dict[int, int] = {}
        for i, row in enumerate(G):
            if h[i] == 0 and np.count_nonzero(row) == 1:
                self.sign_rows.setdefault(int(np.flatnonzero(row)[0]), i)
        self.parts = [(j, sign) for j in range(len(qp.c)) for sign in self._signs_of(j)]
        numbers = np.arange(-len(qp.c), len(h) + len(k))
        written = [i for row in problem.rows for i in numbers[row.place].tolist()]
        stated = dict.fromkeys([*written, *range(len(h) + len(k))])
        self.rows = [i for i in stated if i not in self.sign_rows.values()]

        left, right = np.vstack([G, A])[self.rows], np.concatenate([h, k])[self.rows]
        self.signs = [-1 if side < 0 else 1 for side in right]
        loose = [r for r, i in enumerate(self.rows) if i < len(h)]
        # Those of the equalities come first, because phase II keeps them to show ν.
        needy = [r for r in range(len(right)) if r not in loose]
        needy += [r for r in loose if right[r] < 0]
        self.slacks = {r: j for j, r in enumerate(loose, len(self.parts))}
        self.artificials = {r: j for j, r in enumerate(needy, len(self.parts) + len(loose))}
        self.start = self._first_tableau(left, right)

    def phase_two(self, tableau: Tableau) -> Tableau:
        """The tableau with the problem's own objective, once phase I has found a vertex."""
        width = len(self.parts) + len(self.rows)
        costs = np.full(width + 1, ZERO)
        costs[: len(self.parts)] = [sign * self.matrices.c[j] for j, sign in self.parts]
        costs[-1] = -self.matrices.d
        kept = replace(
            tableau,
            entries=tableau.entries[:, [*range(width), -1]],
            columns=tableau.columns[:width],
            artificial=tuple(j for j in tableau.artificial if j < width),
        )
        return kept.with_objective(costs, phase=2)

    def point(self, values: np.ndarray) -> np.ndarray:
        """The x that these values of the tableau's variables stand for."""
        x = np.full(len(self.qp.c), ZERO)
        for value, (j, sign) in zip(values, self.parts, strict=False):
            x[j] += sign * value
        return x

    def values_at(self, x: np.ndarray) -> np.ndarray:
        """The values that stand for x, without those of the artificial variables."""
        slacks = self.matrices.h - self.matrices.G @ x
        parts = [sign * x[j] for j, sign in self.parts]
        parts = [max(v, ZERO) if self.is_split(j) else v for j, v in enumerate(parts)]
        return np.array([*parts, *(slacks[self.rows[r]] for r in self.slacks)], dtype=object)

    def is_split(self, column: int) -> bool:
        """Whether the column is x⁺ or x⁻ of a free variable."""
        return column < len(self.parts) and self.parts[column][0] not in self.sign_rows

    def multipliers(self, tableau: Tableau) -> tuple[np.ndarray, np.ndarray]:
        """λ and ν, read from the last row.

        The reduced cost of a slack variable is the λ of its row, and that of x is the λ of x ≥ 0.
        An equality's ν stands under its artificial variable, which costs 1 in phase I.
        """
        G, found = self.matrices.G, np.full(len(self.qp.h) + len(self.qp.k), ZERO)
        for column, (j, _) in enumerate(self.parts):
            if (i := self.sign_rows.get(j)) is not None:
                found[i] = tableau.costs[column] / abs(G[i, j])
        for r, i in enumerate(self.rows):
            if r in self.slacks:
                found[i] = tableau.costs[self.slacks[r]]
            else:
                own_cost = 1 if tableau.phase == 1 else 0
                found[i] = self.signs[r] * (tableau.costs[self.artificials[r]] - own_cost)
        return found[: len(G)], found[len(G) :]

    def _signs_of(self, j: int) -> tuple[int, ...]:
        if j not in self.sign_rows:
            return (1, -1)
        return (1,) if self.matrices.G[self.sign_rows[j], j] < 0 else (-1,)

    def _first_tableau(self, left: np.ndarray, right: np.ndarray) -> Tableau:
        columns = self._names()
        entries = np.full((len(right) + 1, len(columns) + 1), ZERO)
        for r, sign in enumerate(self.signs):
            entries[r, : len(self.parts)] = [sign * part * left[r, j] for j, part in self.parts]
            entries[r, -1] = sign * right[r]
            if r in self.slacks:
                entries[r, self.slacks[r]] += sign
            if r in self.artificials:
                entries[r, self.artificials[r]] += 1
        basic = self.slacks | self.artificials
        basis = tuple(basic[r] for r in range(len(right)))
        tableau = Tableau(entries, columns, basis, tuple(self.artificials.values()))
        if not self.artificials:
            return self.phase_two(tableau)
        costs = np.full(len(columns) + 1, ZERO)
        costs[list(tableau.artificial)] += 1
        return tableau.with_objective(costs, phase=1)

    def _names(self) -> tuple[str, ...]:
        taken, names = self.qp.variable_names, []
        for j, sign in self.parts:
            mark = "⁻" if sign < 0 else "" if j in self.sign_rows else "⁺"
            names.append(taken[j] + mark)
        for letter, rows in (("s", self.slacks), ("a", self.artificials)):
            while any(f"{letter}{r + 1}" in taken for r in rows):
                letter += letter[0]
            names += [f"{letter}{r + 1}" for r in rows]
        return tuple(names)


def _require_small_lp(qp: QP) -> None:
    if qp.sparse.P.count_nonzero():
        raise InputError(
            "The simplex method needs a linear objective, and this one has a quadratic term. "
            "Use the active-set method instead."
        )
    n, rows = len(qp.c), len(qp.h) + len(qp.k)
    if n > MAX_VARIABLES or rows > MAX_ROWS:
        raise InputError(
            f"Simplex tableaux are limited to {MAX_VARIABLES} variables and {MAX_ROWS} "
            f"constraints, and this problem has {n:,} and {rows:,}. Use svmqp.solve instead."
        )
