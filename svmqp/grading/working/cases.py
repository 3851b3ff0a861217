"""How a derivation begins and leaves a case, as in "suppose λ = 0"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sympy import Expr

from svmqp.errors import InputError
from svmqp.grading.deadline import Undecided, limited
from svmqp.grading.formulas.claims import StatedRelation
from svmqp.grading.working.consequences import LineVerdict
from svmqp.grading.working.notation import StudentNotation
from svmqp.language import tree
from svmqp.language.arithmetic import symbolic
from svmqp.language.evaluation import Evaluator
from svmqp.language.tree import Comparison, Node


class Cases:
    """The case at hand. `right` has the right equations so far, in our multipliers."""

    def __init__(self, notation: StudentNotation) -> None:
        self.notation, self.setting, self.facts = notation, notation.setting, notation.facts
        self.right: list[Expr] = []
        self._has_g_of_case = self._is_in_trial = False

    def assume(self, nodes: Sequence[Node], opens: str) -> None:
        """Take in an assumption that `opens` with "case", "suppose" or "if"."""
        if self._has_g_of_case:
            del self.notation.own["g"], self.notation.true["g"]
        claims, self._has_g_of_case, self._is_in_trial = None, False, False
        with suppress(InputError, Undecided), limited():
            claims = self._claims(nodes)
        with limited():
            self.facts.assume(claims or None, opens == "case")
            if opens == "case":  # what was found in another case says nothing here
                self.right = [
                    e for e in self.right if self.facts.stationary.always(StatedRelation(e, "="))
                ]

    def _claims(self, nodes: Sequence[Node]) -> list[StatedRelation]:
        return [c for node in nodes for c in self.notation.claims(node, self.notation.true)]

    def _leave_cases(self) -> None:
        self.assume((), "case")
        self.facts.assume([], is_new_case=True)

    def conclude(self, text: str) -> None:
        """Leave every case. In a minimum, a line on the maximum may be about any KKT point."""
        self._leave_cases()
        other = "max" if self.setting.smooth.sense == "min" else "min"
        self.facts.is_final = not re.search(rf"(?i)\b(?:{other}|local)", text)

    def is_premise(self, nodes: Sequence[Node]) -> bool:
        """Whether "A ⇒ B" only says that B holds if A does: A is like λ = 0, λ > 0 or x < 1."""
        for node in nodes:
            if not isinstance(node, Comparison):
                return False
            letters = {name.rstrip("0123456789") for name in self.notation.reader.letters}
            is_multiplier = any(
                (tree.names(side) or [""])[0].rstrip("0123456789") in letters
                and isinstance(side, tree.Name | tree.Indexed)
                for side in node.sides
            )
            is_plain = tree.numeral(0) in node.sides or bool(node.ranges)
            if not ({*node.signs} & {*"<>≠"} or (is_multiplier and is_plain)):
                return False
        return True

    def judge_rule(self, premises: Sequence[Node], conclusions: Sequence[Node]) -> LineVerdict:
        """A rule such as αᵢ > 0 ⇒ yᵢf(xᵢ) = 1 must hold for each i at an optimum."""
        first = premises[0]
        sample = next((each.sample for each in self.facts.optima[0]), None)
        if not sample or not all(isinstance(n, Comparison) for n in (*premises, *conclusions)):
            raise Undecided("This rule cannot be checked.")
        assert isinstance(first, Comparison)
        evaluator = Evaluator(self.notation.values(self.notation.true), symbolic())
        for _ in evaluator.each(first.ranges, first):
            if_, then = (
                all(
                    self.notation.translated(StatedRelation.of(*each)).replaced(sample).holds()
                    for node in nodes
                    for each in evaluator.instances(replace(node, ranges=()))  # type: ignore[arg-type,call-arg]
                )
                for nodes in (premises, conclusions)
            )
            if if_ and not then:
                return LineVerdict("wrong", "This rule does not hold at the optimum.")
        return LineVerdict("right", "It holds at an optimum.")
