"""Steps of the simplex method, given as tableaux.

The columns are the variables, the slack variables, any artificial ones, and the right side. Books
differ in the rest, so the objective's row may be first or last, with either sign, and the objective
may have a column of its own. The other rows may come in any order.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from svmqp.errors import InputError
from svmqp.exact.scaled import shown
from svmqp.grading.steps.iterates import StepVerdict, WrittenIterate
from svmqp.grading.steps.pivots import ending, pivots, tableaux_at
from svmqp.train.simplex import SimplexStep, Tableau
from svmqp.train.simplex.standard_form import StandardForm


class TableauConvention(NamedTuple):
    """Whether the objective's row is first, the sign of its costs, and that of its last entry."""

    on_top: bool
    sign: int
    corner: int


CONVENTIONS = [TableauConvention(*choice) for choice in product((False, True), (1, -1), (1, -1))]


class Standing(NamedTuple):
    """The student's tableau, and the conventions that fit all of their tableaux so far."""

    tableau: Tableau
    conventions: list[TableauConvention]


class Mismatch(NamedTuple):
    """How a student's tableau differs from one of ours.

    `own` is our tableau with their wrong entries in it, and `remark` is about the first of those.
    """

    errors: int
    convention: TableauConvention
    own: Tableau
    remark: str


class TableauSteps:
    """The state is a `Standing`."""

    title = "Tableaux of the simplex method"

    def __init__(self, form: StandardForm, rule: str | None) -> None:
        self.form, self.rule = form, rule
        self.width = len(form.parts) + len(form.slacks)  # without the artificial variables

    def read(self, value: Any, name: str) -> tuple[WrittenIterate, str]:
        """The tableau, and how it is shown."""
        value = value.tableau if isinstance(value, SimplexStep) else value
        written = WrittenIterate.read(value.entries if isinstance(value, Tableau) else value, name)
        first, shape = self.form.start, written.values.shape
        rows, columns = first.entries.shape
        if len(shape) != 2 or shape[0] != rows or not self.width < shape[1] <= columns + 1:
            raise InputError(
                f"{name} is not a tableau of this problem. Give {rows} rows, one of them for the "
                f"objective, with the columns {', '.join(first.columns)} and the right side."
            )
        return written, "; ".join(" ".join(map(shown, row)) for row in written.fractions())

    def start(self, written: WrittenIterate) -> StepVerdict:
        """The first tableau is that of the slack variables, or that of any other vertex."""
        options = [self.form.start, *self._with_same_basis(written)]
        best = min(
            (self._compare(written, tableau, CONVENTIONS) for tableau in options), key=_errors
        )
        if best[0].errors:
            return StepVerdict(_standing(best), "wrong", best[0].remark, "first_tableau")
        return StepVerdict(_standing(best), reason="It is a tableau of this problem.")

    def step(self, standing: Standing, written: WrittenIterate) -> StepVerdict:
        """Find the pivot that gives this tableau, or else the one that comes closest."""
        tried = []
        for tableau, mistake, reason in self._successors(standing.tableau):
            same_phase = tableau.phase == standing.tableau.phase
            found = self._compare(
                written, tableau, standing.conventions if same_phase else CONVENTIONS
            )
            if not found[0].errors:
                return StepVerdict(
                    _standing(found), "wrong" if mistake else "right", reason, mistake
                )
            tried.append((found, mistake, reason))
        if not tried or not self._compare(written, *standing)[0].errors:
            return StepVerdict(standing, "wrong", "No pivot leads to it from the tableau before.")
        found, mistake, reason = min(tried, key=lambda attempt: _errors(attempt[0]))
        reason = f"{reason} {found[0].remark}"
        return StepVerdict(_standing(found), "wrong", reason, mistake or "row_operations")

    def point(self, standing: Standing) -> np.ndarray:
        """x."""
        return self.form.point(standing.tableau.values)

    def ending(self, standing: Standing) -> str:
        """The status that the tableau shows, if it does."""
        return ending(standing.tableau)

    def _successors(self, tableau: Tableau) -> Iterator[tuple[Tableau, str, str]]:
        sources = [tableau]
        is_feasible = tableau.phase == 1 and tableau.entries[-1, -1] == 0
        if is_feasible and max(tableau.basis) < len(self.form.parts) + len(self.form.rows):
            sources.append(self.form.phase_two(tableau))
            yield sources[1], "", "Phase II starts."
        options = [pivot for source in sources for pivot in pivots(self.form, source, self.rule)]
        for pivot in sorted(options, key=lambda pivot: bool(pivot.mistake)):
            yield pivot.after(), pivot.mistake, pivot.reason

    def _with_same_basis(self, written: WrittenIterate) -> Iterator[Tableau]:
        for on_top in (False, True):
            for values, room in self._layouts(written, on_top):
                rows = WrittenIterate(values, room).fractions()[:-1]
                is_unit = (np.count_nonzero(rows, axis=0) == 1) & (rows.sum(axis=0) == 1)
                is_basic = is_unit & (values[-1] == 0)
                yield from tableaux_at(self.form, self.form.point(rows[:, -1] @ rows * is_basic))

    def _layouts(
        self, written: WrittenIterate, on_top: bool
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The values and their room, with the objective's row last and without its column."""
        values, room = (np.roll(M, -on_top, axis=0) for M in (written.values, written.room))
        yield values, room
        for j in (0, -2):
            is_objectives = abs(values[-1, j]) == 1 and not values[:-1, j].any()
            if is_objectives and values.shape[1] > self.width + 1:
                yield np.delete(values, j, axis=1), np.delete(room, j, axis=1)

    def _compare(
        self, written: WrittenIterate, tableau: Tableau, conventions: list[TableauConvention]
    ) -> list[Mismatch]:
        """The comparisons with the fewest errors, one for each convention that has so few."""
        ours = tableau.entries.astype(float)
        found = [
            self._comparison(WrittenIterate(*layout), tableau, ours, convention)
            for convention in conventions
            for layout in self._layouts(written, convention.on_top)
        ]
        least = min(comparison.errors for comparison in found)
        return [comparison for comparison in found if comparison.errors == least]

    def _comparison(
        self,
        written: WrittenIterate,
        tableau: Tableau,
        ours: np.ndarray,
        convention: TableauConvention,
    ) -> Mismatch:
        from scipy.optimize import linear_sum_assignment  # slow to import

        # Books drop the column of an artificial variable at different times.
        shared = ours.shape[1] - 1 if ours.shape == written.values.shape else self.width
        columns = [*range(shared), -1]
        signs = np.ones((len(ours), len(columns)), int)
        signs[-1], signs[-1, -1] = convention.sign, convention.sign * convention.corner
        values, room = written.values[:, columns] * signs, written.room[:, columns]
        misses = abs(values[None] - ours[:, None, columns]) > room[None]
        order = [*linear_sum_assignment(misses[:-1, :-1].sum(axis=2))[1], len(ours) - 1]
        wrong = np.argwhere(misses[range(len(ours)), order])
        if not len(wrong):
            return Mismatch(0, convention, tableau, "")
        entries, theirs = tableau.entries.copy(), WrittenIterate(values[order], room[order])
        if len(wrong) <= ours.size // 2 + 1:
            at = tuple(wrong.T)
            entries[wrong[:, 0], np.array(columns)[wrong[:, 1]]] = WrittenIterate(
                theirs.values[at], theirs.room[at]
            ).fractions()
        i, j = wrong[0]
        row = "the objective" if i == len(ours) - 1 else tableau.columns[tableau.basis[i]]
        column = "the right side" if columns[j] < 0 else f"the entry under {tableau.columns[j]}"
        right = shown(tableau.entries[i, columns[j]] * int(signs[i, j]))
        remark = f"In the row of {row}, {column} should be {right}."
        return Mismatch(len(wrong), convention, replace(tableau, entries=entries), remark)


def _errors(comparisons: list[Mismatch]) -> int:
    return comparisons[0].errors


def _standing(comparisons: list[Mismatch]) -> Standing:
    conventions = list(dict.fromkeys(comparison.convention for comparison in comparisons))
    return Standing(comparisons[0].own, conventions)
