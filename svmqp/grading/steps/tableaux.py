"""Steps of the simplex method, given as tableaux: in two phases, or with a big M.

The columns are the variables, then the slack and artificial variables, and the right side. Books
differ in the rest, so the objective's row may be first or last, with either sign, and the objective
may have a column of its own. The other rows may come in any order. Some books avoid fractions, and
leave each row as a multiple of ours.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice, product
from typing import Any, NamedTuple

import numpy as np

from svmqp.errors import InputError
from svmqp.grading.steps import big_m
from svmqp.grading.steps.iterates import MOST_STATES, StepVerdict, WrittenIterate
from svmqp.grading.steps.pivots import ending, pivots, tableaux_at
from svmqp.train.simplex import SimplexStep, Tableau
from svmqp.train.simplex.standard_form import StandardForm

_NAME = re.compile(r"(?!M)[^\W\d]\w*[⁺⁻']?:?")


class TableauConvention(NamedTuple):
    """Whether the objective's row is first, the sign of its costs, and that of its last entry.

    `order` has our number for each of the student's columns.
    """

    on_top: bool
    sign: int
    corner: int
    order: tuple[int, ...]


class Standing(NamedTuple):
    """The student's tableau, and the conventions that fit all of their tableaux so far.

    If it `is_unreduced`, they have yet to eliminate the basic variables from the objective's row.
    """

    tableau: Tableau
    conventions: list[TableauConvention]
    is_unreduced: bool = False


class Mismatch(NamedTuple):
    """The number of `errors` in a student's tableau, and a `remark` about the first.

    The tableau of `standing` is ours, with their wrong entries in it.
    """

    errors: int
    standing: Standing
    remark: str = ""


def rows_in(value: Any) -> Any:
    """The rows of a tableau that has M or names in it, without its header and its labels."""
    if not isinstance(value, str) or not re.search(r"M|^\W*[^\W\d]\w*[\s,|]+[^\W\d]", value):
        return value
    rows = []
    for line in re.split(r"[;\n]", value.strip("[] ")):
        entries = [each.strip() for each in re.split(r"[,|]" if "," in line else r"[\s|]", line)]
        entries = [each for each in entries if each.strip("-=") and not _NAME.fullmatch(each)]
        rows += [entries] if entries else []
    return rows


class TableauSteps:
    """The state is a `Standing`."""

    title = "Tableaux of the simplex method"

    def __init__(self, form: StandardForm, rule: str | None) -> None:
        self.form, self.rule = form, rule
        self.width = len(form.parts) + len(form.slacks)  # without the artificial variables

    def read(self, value: Any, name: str) -> tuple[WrittenIterate, str]:
        """The tableau, and how it is shown."""
        value = value.tableau if isinstance(value, SimplexStep) else value
        value = value.entries if isinstance(value, Tableau) else rows_in(value)
        written, first = WrittenIterate.read(value, name, has_M=True), self.form.start
        (rows, columns), shape = first.entries.shape, written.values.shape
        if len(shape) != 2 or shape[0] != rows or not self.width < shape[1] <= columns + 1:
            raise InputError(
                f"{name} is not a tableau of this problem. Give {rows} rows, one of them for the "
                f"objective, with the columns {', '.join(first.columns)} and the right side."
            )
        lines = (" ".join(map(big_m.entry_text, row)) for row in written.fractions())
        return written, "; ".join(lines)

    def start(self, written: WrittenIterate) -> StepVerdict:
        """The first tableau is that of the slack variables, or that of any other vertex."""
        form, first = self.form, self.form.start
        conventions = _conventions({tuple(range(len(first.columns))), *self._orders(written)})
        options = [Standing(each, conventions) for each in (first, *self._with_same_basis(written))]
        found = [self._compare(written, each) for each in options]
        for cost, penalty in (
            [(0, 1), *product([1], big_m.USUAL_VALUES)] if form.artificials else ()
        ):
            row = big_m.objective_row(form, cost, penalty)
            standing = Standing(first.with_objective(row, phase=1 + cost), conventions)
            found += [self._compare(written, standing), self._compare(written, standing, row)]
        errors, standing, remark = min(found, key=lambda each: each.errors)
        if errors:
            return StepVerdict(standing, "wrong", remark, "first_tableau")
        return StepVerdict(standing, reason="It is a tableau of this problem.")

    def step(self, standing: Standing, written: WrittenIterate) -> StepVerdict:
        """Find the pivot that gives this tableau, or else the one that comes closest."""
        divided = _divided(written)
        if divided and (plain := self.step(standing, divided)).verdict == "right":
            return plain
        tried = []
        for found, mistake, reason in self._successors(standing, written):
            if not found.errors:
                return StepVerdict(found.standing, "wrong" if mistake else "right", reason, mistake)
            tried.append((found, mistake, reason))
        if not tried or not self._compare(written, standing).errors:
            return StepVerdict(standing, "wrong", "No pivot leads to it from the tableau before.")
        found, mistake, reason = min(tried, key=lambda attempt: attempt[0].errors)
        reason = f"{reason} {found.remark}"
        return StepVerdict(found.standing, "wrong", reason, mistake or "row_operations")

    def point(self, standing: Standing) -> np.ndarray:
        """x."""
        return self.form.point(standing.tableau.values)

    def ending(self, standing: Standing) -> str:
        """The status that the tableau shows, if it does."""
        tableau = standing.tableau
        status = "" if standing.is_unreduced else ending(tableau)
        if status and tableau.phase == 2 and tableau.values[list(tableau.artificial)].any():
            if tableau.columns != self.form.start.columns:
                return ""
            return ending(tableau.with_objective(big_m.objective_row(self.form, 0, 1), phase=1))
        return status

    def _successors(
        self, standing: Standing, written: WrittenIterate
    ) -> Iterator[tuple[Mismatch, str, str]]:
        """The comparison with each tableau that may come next, its mistake, and its reason."""
        tableau, sources = standing.tableau, [Standing(standing.tableau, standing.conventions)]
        if standing.is_unreduced:
            reason = "The basic variables are eliminated from the objective's row."
            yield self._compare(written, sources[0]), "", reason
        is_feasible = tableau.phase == 1 and tableau.entries[-1, -1] == 0
        if is_feasible and max(tableau.basis) < len(self.form.parts) + len(self.form.rows):
            orders = {each.order for each in standing.conventions}
            sources.append(Standing(self.form.phase_two(tableau), _conventions(orders)))
            for row in (None, big_m.objective_row(self.form, 1, 0)):
                yield self._compare(written, sources[1], row), "", "Phase II starts."
        options = [(p, each) for each in sources for p in pivots(self.form, each[0], self.rule)]
        for pivot, source in sorted(options, key=lambda option: bool(option[0].mistake)):
            after = source._replace(tableau=pivot.after())
            yield self._compare(written, after), pivot.mistake, pivot.reason

    def _with_same_basis(self, written: WrittenIterate) -> Iterator[Tableau]:
        for on_top in (False, True):
            for layout in self._layouts(written, on_top):
                rows = layout.fractions()[:-1]
                is_unit = (np.count_nonzero(rows, axis=0) == 1) & (rows.sum(axis=0) == 1)
                is_basic = is_unit & (layout.values[-1] == 0)
                yield from tableaux_at(self.form, self.form.point(rows[:, -1] @ rows * is_basic))

    def _orders(self, written: WrittenIterate) -> Iterator[tuple[int, ...]]:
        """In a first tableau, each added variable has one entry, which tells which it is."""
        form, n = self.form, len(self.form.parts)
        ours, given = form.start.entries[:-1].astype(float), [*range(n), -1]
        for layout in (each for top in (False, True) for each in self._layouts(written, top)):
            theirs = layout.values[:-1]
            if theirs.shape == ours.shape:
                theirs = theirs[_matched(abs(theirs[None, :, given] - ours[:, None, given]))]
                added = _matched(abs(ours.T[None, n:-1] - theirs.T[n:-1, None]))
                yield (*range(n), *(n + j for j in added))

    def _layouts(self, written: WrittenIterate, on_top: bool) -> Iterator[WrittenIterate]:
        """The tableau with the objective's row last, with and without a column of its own."""
        values, room = (np.roll(M, -on_top, axis=0) for M in (written.values, written.room))
        yield WrittenIterate(values, room)
        for j in (0, -2):
            is_objectives = abs(values[-1, j]) == 1 and not values[:-1, j].any()
            if is_objectives and values.shape[1] > self.width + 1:
                yield WrittenIterate(np.delete(values, j, axis=1), np.delete(room, j, axis=1))

    def _columns(self, order: tuple[int, ...], count: int, ours: Tableau) -> Iterator[list[int]]:
        """Our number for each of `count` columns. An artificial one may go once it is not basic."""
        spare = sorted(self.form.start.artificial, key=lambda j: (j in ours.basis, -j))
        if count <= len(order):
            for dropped in islice(combinations(spare, len(order) - count), MOST_STATES // 16):
                yield [j for j in order if j not in dropped]

    def _compare(
        self, written: WrittenIterate, standing: Standing, row: np.ndarray | None = None
    ) -> Mismatch:
        """The closest reading. With a `row`, that is the objective's row before elimination."""
        tableau, entries = standing.tableau, standing.tableau.entries.copy()
        if row is not None:
            entries[-1] = row[[*range(len(tableau.columns)), -1]]
        ours, found = big_m.as_pairs(entries), []
        for convention in standing.conventions:
            for layout in self._layouts(written, convention.on_top):
                for columns in self._columns(convention.order, layout.values.shape[1] - 1, tableau):
                    theirs, signs = _aligned(layout, convention, columns, ours)
                    found.append((theirs.misses(ours), convention, theirs, signs))
        if not found:
            return Mismatch(ours.size + 1, standing, "It has one column too many.")
        wrong, _, theirs, signs = min(found, key=lambda each: each[0].sum())
        fitting = list(dict.fromkeys(c for misses, c, *_ in found if misses.sum() == wrong.sum()))
        if not wrong.any():
            return Mismatch(0, Standing(tableau, fitting, row is not None))
        i, j = np.argwhere(wrong)[0]
        line = "the objective" if i == len(ours) - 1 else tableau.columns[tableau.basis[i]]
        column = [*(f"the entry under {name}" for name in tableau.columns), "the right side"][j]
        right = big_m.entry_text(entries[i, j] * int(signs[i, j]))
        if wrong.sum() <= ours.size // 2 + 1:
            entries[wrong] = theirs.fractions()[wrong]
        own = replace(tableau, entries=entries)
        own = own if row is None else own.with_objective(entries[-1], own.phase)
        remark = f"In the row of {line}, {column} should be {right}."
        return Mismatch(int(wrong.sum()), Standing(own, fitting, row is not None), remark)


def _divided(written: WrittenIterate) -> WrittenIterate | None:
    """Each row divided by the entry of its basic variable, or None if all those entries are 1."""
    body = written.values[:, :-1]
    alone = np.where(np.count_nonzero(body, axis=0) == 1, body.real, 0)
    factors = np.array([[1 if 1 in row or row.max() <= 0 else row.max()] for row in alone])
    if (factors == 1).all():
        return None
    return WrittenIterate(written.values / factors, written.room / factors)


def _conventions(orders: set[tuple[int, ...]]) -> list[TableauConvention]:
    choices = product((False, True), (1, -1), (1, -1), sorted(orders))
    return [TableauConvention(*choice) for choice in choices]


def _aligned(
    written: WrittenIterate, convention: TableauConvention, columns: list[int], ours: np.ndarray
) -> tuple[WrittenIterate, np.ndarray]:
    """The student's tableau in our order and signs. A column that they dropped fits anything."""
    signs = np.ones(ours.shape, int)
    signs[-1], signs[-1, -1] = convention.sign, convention.sign * convention.corner
    shared = [k for k, j in enumerate(columns) if j < ours.shape[1] - 1]
    values, room = np.zeros_like(ours), np.full(ours.shape, np.inf)
    for target, source in ((values, written.values), (room, written.room)):
        target[:, [*(columns[k] for k in shared), -1]] = source[:, [*shared, -1]]
    values *= signs
    rows = [*_matched(abs(values[None, :-1] - ours[:-1, None]) > room[None, :-1]), -1]
    return WrittenIterate(values[rows], room[rows]), signs


def _matched(differences: np.ndarray) -> list[int]:
    """For each i, its own j, such that the sum of all differences[i, j, :] is least."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    return linear_sum_assignment(differences.sum(axis=2))[1].tolist()
