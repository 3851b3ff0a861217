"""Every pivot that can be made in a tableau, with what is wrong with it, if anything."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from svmqp.exact.scaled import shown
from svmqp.grading.steps.iterates import MOST_STATES
from svmqp.train.simplex import Tableau
from svmqp.train.simplex.standard_form import StandardForm


class PivotChoice(NamedTuple):
    """A pivot in the tableau `before`. It is allowed if `mistake` is empty."""

    before: Tableau
    row: int
    column: int
    mistake: str
    reason: str

    def after(self) -> Tableau:
        """The next tableau."""
        return self.before.pivot(self.row, self.column)

    def values(self) -> np.ndarray:
        """The value of each variable in the next tableau, without the rest of it."""
        entries, values = self.before.entries, self.before.values
        rise = entries[self.row, -1] / entries[self.row, self.column]
        values[list(self.before.basis)] -= rise * entries[:-1, self.column]
        values[self.column] = rise
        return values


def pivots(form: StandardForm, tableau: Tableau, rule: str | None) -> list[PivotChoice]:
    """All pivots on entries that are not 0. Those that are allowed come first."""
    found = [
        PivotChoice(tableau, row, column, *_fault(form, tableau, row, column, rule))
        for column in range(len(tableau.columns))
        for row in range(len(tableau.basis))
        if column not in tableau.basis and tableau.entries[row, column] != 0
    ]
    return sorted(found, key=lambda pivot: (bool(pivot.mistake), pivot.mistake != "ratio_test"))


def _fault(
    form: StandardForm, tableau: Tableau, row: int, column: int, rule: str | None
) -> tuple[str, str]:
    names, costs = tableau.columns, tableau.costs
    enters, leaves = names[column], names[tableau.basis[row]]
    allowed = "", f"{enters} enters, and {leaves} leaves."
    ends_phase_one = tableau.phase == 1 and tableau.entries[-1, -1] == 0
    if ends_phase_one and tableau.basis[row] in tableau.artificial:
        return allowed
    if costs[column] >= 0 or (tableau.phase == 2 and column in tableau.artificial):
        return (
            "entering_variable",
            f"{enters} enters, but raising it does not improve the objective.",
        )
    improving = tableau.improving() or [column]
    if rule == "dantzig" and costs[column] > min(costs[improving]):
        return "entering_against_rule", f"{enters} enters, but another variable improves faster."
    if rule == "bland" and column != improving[0]:
        return "entering_against_rule", f"{enters} enters, but {names[improving[0]]} comes first."
    ratios = tableau.ratios(column)
    if row not in ratios:
        return (
            "ratio_test",
            f"The pivot is negative, so the row of {leaves} is not in the ratio test.",
        )
    # A free variable may change its sign, and after an earlier slip a right side may be negative.
    limits = [i for i in ratios if ratios[i] >= 0 and not form.is_split(tableau.basis[i])]
    least = min([row, *limits], key=lambda i: (ratios[i], tableau.basis[i]))
    if ratios[least] < ratios[row]:
        return "ratio_test", (
            f"{leaves} leaves with the ratio {shown(ratios[row])}, but the ratio test chooses "
            f"{names[tableau.basis[least]]}, with {shown(ratios[least])}."
        )
    if rule == "bland" and least != row:
        first = names[tableau.basis[least]]
        return "ratio_test", f"The ratios tie, and then Bland's rule lets {first} leave."
    return allowed


def ending(tableau: Tableau) -> str:
    """The word "optimal", "infeasible" or "unbounded", if the method may end with this tableau."""
    if tableau.phase == 1:
        return "" if tableau.improving() or tableau.entries[-1, -1] == 0 else "infeasible"
    if tableau.is_optimal:
        return "optimal"
    return "" if all(map(tableau.ratios, tableau.improving())) else "unbounded"


def tableaux_at(form: StandardForm, x: np.ndarray) -> list[Tableau]:
    """The tableaux of phase II whose vertex is x. There are none if x is not a vertex."""
    values, tableau = form.values_at(x), form.start
    if np.any(values < 0) or np.any(form.matrices.A @ x != form.matrices.k):
        return []
    needed = np.flatnonzero(values).tolist()
    for column in [*needed, *range(len(values))]:
        spare = [j for j in tableau.basis if j not in needed]
        if column not in needed:  # only to take the place of an artificial variable
            spare = [j for j in spare if j in tableau.artificial]
        rows = [i for i, j in enumerate(tableau.basis) if j in spare and tableau.entries[i, column]]
        if column not in tableau.basis and rows:
            tableau = tableau.pivot(rows[0], column)
    if not set(needed) <= set(tableau.basis):
        return []
    return same_vertex(form, [form.phase_two(tableau)], None)


def same_vertex(form: StandardForm, tableaux: list[Tableau], rule: str | None) -> list[Tableau]:
    """These tableaux, and those that pivots of length 0 lead to. A rule allows only its own."""
    found, seen = list(tableaux), {frozenset(tableau.basis) for tableau in tableaux}
    for tableau in islice(found, MOST_STATES):
        for pivot in _degenerate(form, tableau, rule):
            basis = frozenset(tableau.basis) - {tableau.basis[pivot.row]} | {pivot.column}
            if basis not in seen and len(found) < MOST_STATES:
                seen.add(basis)
                found.append(pivot.after())
    return found


def _degenerate(form: StandardForm, tableau: Tableau, rule: str | None) -> Iterator[PivotChoice]:
    if not tableau.entries[:-1, -1].all():
        for pivot in pivots(form, tableau, rule):
            is_allowed = not (rule and pivot.mistake) and pivot.column not in tableau.artificial
            if is_allowed and tableau.entries[pivot.row, -1] == 0:
                yield pivot
