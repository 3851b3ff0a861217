"""Steps of the simplex method, given as the vertices that it visits."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from svmqp.display.text import listing
from svmqp.grading.steps.big_m import with_penalty
from svmqp.grading.steps.iterates import MOST_STATES, StepVerdict, WrittenIterate, point_text
from svmqp.grading.steps.pivots import PivotChoice, ending, pivots, same_vertex, tableaux_at
from svmqp.train.simplex import Tableau
from svmqp.train.simplex.standard_form import StandardForm


class VertexSteps:
    """The state is a list of the tableaux that the student may have, all at one vertex.

    A vertex is x, or x followed by the slack variables.
    """

    title = "Vertices of the simplex method"

    def __init__(self, form: StandardForm, rule: str | None) -> None:
        self.form, self.rule, self.n = form, rule, len(form.qp.c)

    def read(self, value: Any, name: str) -> tuple[WrittenIterate, str]:
        """The vertex, and how it is shown."""
        point = WrittenIterate.read(value, name)
        with_slacks = self.n + len(self.form.slacks)
        length = with_slacks if point.values.size == with_slacks else self.n
        point = point.vector(name, length, "one for each variable")
        return point, point_text(point.fractions())

    def start(self, point: WrittenIterate) -> StepVerdict:
        """The method starts at the origin, or at any vertex."""
        first = self.form.start
        if self._is_at(point, first.values):
            return StepVerdict(self._state(first), reason="It is the origin.")
        if tableaux := self._tableaux(point):
            return StepVerdict(tableaux, reason="It is a vertex.")
        return StepVerdict([], "wrong", self._why_no_vertex(point), "infeasible_start")

    def step(self, tableaux: list[Tableau], point: WrittenIterate) -> StepVerdict:
        """Look for the pivot that leads to the point."""
        options = [pivot for tableau in tableaux for pivot in pivots(self.form, tableau, self.rule)]
        fitting = [pivot for pivot in options if self._is_at(point, pivot.values())]
        if allowed := [pivot for pivot in fitting if not pivot.mistake]:
            return StepVerdict(
                self._state(*map(PivotChoice.after, allowed)), reason=allowed[0].reason
            )
        there = self._tableaux(point)
        if not tableaux:
            return self._resumed(point, there)
        if tableaux[0].phase == 1:  # books have several forms of phase I
            if there and any(self._is_at(point, end.values) for end in self._ends(tableaux[0])):
                return StepVerdict(there, reason="Phase I can end at this vertex.")
            reason = "No pivot of the usual phase I leads to it, but books have other forms."
            return StepVerdict(there or tableaux, "unchecked", reason)
        if self._is_at(point, tableaux[0].values):
            # A pivot at a degenerate vertex may stay there, and so does the change of phase.
            if self.form.start.phase == 1 or not tableaux[0].entries[:-1, -1].all():
                return StepVerdict(tableaux, reason="The vertex stays the same.")
            return StepVerdict(tableaux, "wrong", "It is the same vertex as before.")
        if fitting:
            pivot = fitting[0]
            return StepVerdict(there or [pivot.after()], "wrong", pivot.reason, pivot.mistake)
        if there:
            reason = "It is a vertex, but no edge joins it to the one before."
            return StepVerdict(there, "wrong", reason, "not_adjacent")
        return StepVerdict([], "wrong", self._why_no_vertex(point))

    def point(self, tableaux: list[Tableau]) -> np.ndarray:
        """x, or nothing if the student is not at a vertex."""
        return self.form.point(tableaux[0].values) if tableaux else np.zeros(0)

    def ending(self, tableaux: list[Tableau]) -> str:
        """The status that one of the tableaux shows, if any does."""
        return next(filter(None, map(ending, tableaux)), "")

    def _ends(self, tableau: Tableau) -> Iterator[Tableau]:
        """The first feasible tableau on each path of phase I, or of the big-M method."""
        found = [with_penalty(self.form, tableau)]
        for each in islice(found, MOST_STATES):
            if not each.values[list(each.artificial)].any():
                yield each
                continue
            for pivot in pivots(self.form, each, None):
                if not pivot.mistake and {*pivot.after().basis} not in ({*t.basis} for t in found):
                    found.append(pivot.after())

    def _resumed(self, point: WrittenIterate, there: list[Tableau]) -> StepVerdict:
        if there:
            return StepVerdict(there, "unchecked", "The point before it is not a vertex.")
        return StepVerdict([], "wrong", self._why_no_vertex(point))

    def _state(self, *tableaux: Tableau) -> list[Tableau]:
        first = tableaux[0]
        # Phase I is over, or a free variable has changed its sign.
        if (first.phase == 1 and first.entries[-1, -1] == 0) or np.any(first.values < 0):
            return tableaux_at(self.form, self.form.point(first.values)) or [first]
        return same_vertex(self.form, list(tableaux), self.rule)

    def _tableaux(self, point: WrittenIterate) -> list[Tableau]:
        tableaux = tableaux_at(self.form, point.fractions()[: self.n])
        return tableaux if tableaux and self._is_at(point, tableaux[0].values) else []

    def _is_at(self, point: WrittenIterate, values: np.ndarray) -> bool:
        slacks = values[list(self.form.slacks.values())]
        return point.fits(np.append(self.form.point(values), slacks)[: len(point.values)])

    def _why_no_vertex(self, point: WrittenIterate) -> str:
        qp, M, x = self.form.qp, self.form.matrices, point.fractions()[: self.n]
        broken = np.flatnonzero(np.append(M.G @ x > M.h, M.A @ x != M.k))
        if len(broken):
            names = qp.inequality_names + qp.equality_names
            return f"It violates {listing('', [names[i] for i in broken])}."
        if tableaux_at(self.form, x):
            return "Its slack variables do not belong to its x."
        return "It is feasible, but it is not a vertex."
