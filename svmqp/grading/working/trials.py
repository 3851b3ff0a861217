"""Cases that a student tries without naming them, such as the optimum without constraints."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from sympy import Dummy

from svmqp.errors import InputError
from svmqp.grading.deadline import Undecided, limited
from svmqp.grading.formulas.claims import NOTHING, StatedRelation
from svmqp.grading.working.cases import Cases
from svmqp.grading.working.notation import name_in
from svmqp.grading.working.solutions import consistent
from svmqp.language import tree
from svmqp.language.tree import Comparison, Node


class Trials(Cases):
    """A line that would be wrong is right if it belongs to a trial that is given up later."""

    def begin_trial(self, nodes: Sequence[Node], last: Sequence[Node] | None) -> bool:
        """Begin a case in which a line is right, if the student tries one without naming it.

        They must give it up again: in words, or else by a `last` line that only an optimum has.
        """
        facts, earlier = self.facts, self.facts.case or []
        if facts.case != [] and not self._is_in_trial:
            return False
        facts.assume([], is_new_case=True)
        with suppress(InputError, Undecided), limited():
            claims, ending = self._claims(nodes), self._claims(last or ())
            is_given_up = last is None or facts.holds(ending).reason.startswith("It holds at")
            trials = [*self._trials(nodes, claims, earlier, last is None)] if is_given_up else []
            if is_given_up and self._has_other_scale(claims, ending):
                trials.append(claims)
            for trial in trials:
                facts.assume(trial, is_new_case=True)
                if facts.holds(claims).verdict == "right" and not facts.case_gives(ending):
                    self._is_in_trial = True
                    return True
        facts.assume(earlier, is_new_case=True)
        return False

    def end_trial(self) -> None:
        """Leave the case that `begin_trial` has begun, if there is one."""
        if self._is_in_trial:
            self._leave_cases()

    def _trials(
        self,
        nodes: Sequence[Node],
        claims: list[StatedRelation],
        earlier: list[StatedRelation],
        is_rejected: bool,
    ) -> Iterator[list[StatedRelation]]:
        """What a student tries: λ = 0, no inequalities, a derivative of 0, or a boundary."""
        setting, equations = self.setting, [c for c in claims if c.sign == "="]
        if equations and all(each.formula in setting.multipliers for each in equations):
            yield equations
        # After a Lagrangian, a line without its multipliers is more likely a slip.
        if is_rejected or "L" not in self.notation.own:
            yield [StatedRelation(-each.formula, "=") for each in setting.signs]
        match nodes[0]:
            case Comparison((tree.Derivative() as slope, *others)) if tree.numeral(0) in others:
                if name_in(slope.of) != "L":
                    yield equations
            case _ if not self.notation.reader.letters:
                if self._is_contour(nodes, claims):
                    yield equations
                yield from filter(self._is_on_boundaries, ([*earlier, *equations], equations))

    def _is_on_boundaries(self, equations: list[StatedRelation]) -> bool:
        """Whether they only say that some constraints are active, or that a variable is 0."""
        place = NOTHING.given([each.formula for each in equations])
        lines = (*self.setting.excesses, *self.setting.smooth.variables)
        if place is None or not equations:
            return False
        active = consistent(NOTHING, [each for each in lines if place.reduced(each) == 0])
        return all(active.reduced(each.formula) == 0 for each in equations)

    def _is_contour(self, nodes: Sequence[Node], claims: list[StatedRelation]) -> bool:
        """Whether the line is as 3x + 2y = 6 for the objective 3x + 2y, before a point is known."""
        match nodes, self.facts.samples():
            case [Comparison((tree.Sum(), tree.Number()), ("=",))], [best, *_]:
                found = consistent(NOTHING, [e for e in self.right if e.xreplace(best) == 0])
                objective = self.setting.objective
                is_objective = (claims[0].formula - objective).expand().is_number
                return is_objective and not found.reduced(objective).is_number
        return False

    def _has_other_scale(self, claims: list[StatedRelation], ending: list[StatedRelation]) -> bool:
        """Whether they give the best line of a classifier, whose w the `ending` scales."""
        variables = self.setting.variables
        if self.setting.problem.classes is None or not {"w", "b"} <= variables.keys():
            return False
        w, t = {*np.ravel(variables["w"])}, Dummy()
        if not all(any(c.formula.has(v) for c in each) for each in (claims, ending) for v in w):
            return False
        scaled = {v: t * best[v] for best in self.facts.samples() for v in (*w, variables["b"])}
        found = NOTHING.given([each.replaced(scaled).formula for each in claims])
        factor = found.values.get(t) if found and len(w) > 1 else None
        return bool(factor is not None and factor.is_positive)
