"""What is known at some line of a derivation, and whether a claim follows from it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple

from sympy import Expr, Symbol

from svmqp.errors import InputError, SolverError
from svmqp.grading.deadline import FORMULA_SECONDS, limited
from svmqp.grading.formulas import conditions
from svmqp.grading.formulas.claims import NOTHING, StatedRelation, System, degree, ratio
from svmqp.grading.formulas.setting import Setting
from svmqp.grading.working import solutions
from svmqp.grading.working.solutions import Solutions


class LineVerdict(NamedTuple):
    """The verdict on one line."""

    verdict: Literal["right", "wrong", "follows", "unchecked"]
    reason: str = ""
    mistake: str = ""


ARITHMETIC = LineVerdict("right", "It is true.")
CONSTRAINT = LineVerdict("right", "It follows from the constraints.")


class Facts:
    """The KKT conditions of a setting, and the `case` at hand. That is None if it is unreadable."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.case: list[StatedRelation] | None = []
        self.is_in_case = False  # the line itself names its case, so it is meant there alone
        self.is_final = False  # the line is a conclusion, so a mere KKT point will not do
        self._latest: list[StatedRelation] = []  # a student may mean it without the outer case
        self._outer: list[StatedRelation] | None = []
        self._of_case: list[Solutions] | None = None

    def assume(self, claims: list[StatedRelation] | None, is_new_case: bool) -> None:
        """Begin a case. What one only "supposes" is added to the case, if it fits with that."""
        self._of_case, self.case, self._latest = None, claims, claims or []
        if is_new_case:
            self._outer = claims
        elif claims and self._outer:
            both = [*self._outer, *claims]
            self.case = claims if solutions.equations_of(self.setting, both) is None else both

    def holds(self, claims: Sequence[StatedRelation]) -> LineVerdict:
        """The verdict on claims that are made together."""
        if self.case and all(map(self._restates, claims)):
            return LineVerdict("right", "It follows in this case.")
        is_settled = False  # by the equations of the case alone
        if self.case and any(claim.formula.free_symbols for claim in claims):
            place = Solutions(
                solutions.consistent(NOTHING, [c.formula for c in self.case if c.sign == "="])
            )
            if all(map(place.always, claims)):
                return LineVerdict("right", "It follows in this case.")
            is_settled = not any(place.solved.reduced(c.formula).free_symbols for c in claims)
            if is_settled and self.is_in_case and self.case == self._latest:
                return LineVerdict("wrong", "It does not hold at the point that the line is about.")
        if all(not claim.formula.free_symbols for claim in claims):
            is_true = all(claim.holds() for claim in claims)
            return ARITHMETIC if is_true else LineVerdict("wrong", "Worked out, it is not true.")
        if all(map(self._constraints.implies, claims)):
            return CONSTRAINT
        claims = [c for c in claims if not (self.stationary.always(c) or self._is_condition(c))]
        if not claims:
            return LineVerdict("right", "It follows from the KKT conditions.")
        if self.setting.stands_in:
            return LineVerdict("unchecked", "For this problem, only lines in letters are checked.")
        found, is_complete = self.optima
        if self.is_in_case and self.case is None:
            return LineVerdict("unchecked", "The case that it belongs to could not be read.")
        if self.is_final and any(each.is_global for each in found):
            found = [each for each in found if each.is_global]
        within = self._latest if self.is_in_case else []
        answers = [each.somewhere([*claims, *within]) for each in found]
        if self.is_final and any(answers) and not any(each.is_global for each in found):
            return LineVerdict("unchecked", "It holds at a KKT point, which may not be optimal.")
        if any(answers):
            return LineVerdict(
                "right",
                "It holds at an optimum." if self.setting.is_qp else "It holds at a KKT point.",
            )
        if self.case is None:
            return LineVerdict("unchecked", "The case that it belongs to could not be read.")
        if self.case:
            if self._of_case is None:
                self._of_case = solutions.of_case(self.setting, self.case)
                if self._latest != self.case:
                    self._of_case += solutions.of_case(self.setting, self._latest)
            case = System(self.case)
            claims = [
                claim for claim in claims if claim not in self.case and not case.implies(claim)
            ]
            if not claims or any(all(map(each.always, claims)) for each in self._of_case):
                return LineVerdict("right", "It follows in this case.")
            is_open = not self._of_case or any(each.solved.left for each in self._of_case)
            if is_open and not is_settled:
                return LineVerdict(
                    "unchecked", "The equations of this case have no single solution."
                )
        if None in answers or not is_complete or not found:
            return LineVerdict(
                "unchecked",
                "It could not be decided." if found else "The problem has no optimum to try it on.",
            )
        if self.case:
            return LineVerdict(
                "wrong", "It does not follow in this case, and it holds at no optimum."
            )
        return LineVerdict(
            "wrong", "It does not follow from the KKT conditions, and it holds at no optimum."
        )

    def case_gives(self, claims: Sequence[StatedRelation]) -> bool:
        """Whether there are claims, and some solution of the case at hand has them all."""
        found = solutions.of_case(self.setting, self.case or ()) if claims else []
        return any(all(map(each.always, claims)) for each in found)

    def _restates(self, claim: StatedRelation) -> bool:
        """Whether it is one KKT equation with the case put in, which may be as false as 0 = 3."""
        if claim.sign != "=":
            return False
        equations = [c.formula for c in self.case or () if c.sign == "="]
        case = solutions.consistent(NOTHING, sorted(equations, key=lambda e: len(e.args)))
        rows = (c.formula for c in (*self.setting.feasibility, *(self.case or ())) if c.sign == "=")
        own = case.reduced(claim.formula)
        for each in (*self.setting.stationarity, *rows):
            if claim.formula == each or (own.free_symbols and ratio(own, case.reduced(each))):
                return True
            if own != 0 and case.reduced(each) in (own, -own):
                return True
        return own == 0 and bool(claim.formula.free_symbols)

    def _is_condition(self, claim: StatedRelation) -> bool:
        if claim in self.setting.feasibility or self.setting.conditions.implies(claim):
            return True
        return degree(claim.formula) > 1 and not conditions.slack_rows(self.setting, [claim])[1]

    def samples(self) -> list[Mapping[Symbol, Expr]]:
        """One point of each set of optima. There are none if they cannot be found."""
        with suppress(InputError, SolverError), limited(FORMULA_SECONDS / 2):
            found = [] if self.setting.stands_in else self.optima[0]
            return [each.sample or each.solved.values for each in found]
        return []

    @cached_property
    def optima(self) -> tuple[list[Solutions], bool]:
        """The optima, and whether those are all."""
        return solutions.optima(self.setting)

    @cached_property
    def stationary(self) -> Solutions:
        """The points that satisfy stationarity and the equality constraints."""
        return Solutions(solutions.equations_of(self.setting, ()) or NOTHING)

    @cached_property
    def _constraints(self) -> System:
        return System(self.setting.feasibility)

    @cached_property
    def active(self) -> list[Expr]:
        """The rows that are active at an optimum, which a student may use without saying so."""
        found = self.optima[0][:1]
        return [
            e
            for e in self.setting.excesses
            if any(each.always(StatedRelation(e, "=")) for each in found)
        ]
