"""Steps of SMO. An iterate is α."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

import numpy as np

from svmqp.display.text import listing, number, vector
from svmqp.errors import InputError
from svmqp.grading.steps.iterates import StepVerdict, WrittenIterate
from svmqp.tolerances import DEFAULT_TOL, NEGLIGIBLE
from svmqp.train.pair_rules import Pair, SMOState, as_pair, rule_name
from svmqp.train.smo import first_state, pair_update
from svmqp.train.svm_dual import as_svm


class SMOSteps:
    """The state is an `SMOState`. `rule` is None, a rule's name, or the pair for each update."""

    title = "Steps of SMO"

    def __init__(self, problem: Any, rule: str | Iterable[Pair] | None) -> None:
        self.zero = first_state(as_svm(problem))
        self.rule = rule_name(rule) if isinstance(rule, str) else None
        self.pairs = list(rule) if isinstance(rule, Iterable) and not self.rule else []
        if not (rule is None or self.pairs or self.rule in ("most-violating", "second-order")):
            raise InputError(
                f"Steps cannot be checked against rule={rule!r}. Choose 'most-violating', "
                "'second-order' or a list of pairs, or leave rule out to allow any pair."
            )

    def read(self, value: Any, name: str) -> tuple[WrittenIterate, str]:
        """The iterate, and how it is shown."""
        if isinstance(value, Mapping) and list(value) in (["alpha"], ["α"]):
            (value,) = value.values()
        alpha = WrittenIterate.read(getattr(value, "alpha", value), name)
        alpha = alpha.vector(name, len(self.zero.y), "one α for each point")
        return alpha, f"α = {vector(alpha.values, most=12)}"

    def start(self, alpha: WrittenIterate) -> StepVerdict:
        """SMO may start from any α that is feasible."""
        state = self._at(alpha.fractions().astype(float), 0)
        return self._infeasibility(state, alpha) or StepVerdict(state, reason="It is feasible.")

    def step(self, state: SMOState, alpha: WrittenIterate) -> StepVerdict:
        """Compare α with the update of each pair that it could have come from."""
        changed = np.flatnonzero(alpha.misses(state.alpha))
        own = np.where(alpha.misses(state.alpha), alpha.values, state.alpha)
        wrong = StepVerdict(self._at(own, state.updates + 1), "wrong")
        if len(changed) > 2:
            reason = f"It changes {listing('', [f'α{i + 1}' for i in changed])}, and not two α."
            return wrong._replace(reason=reason, mistake="not_a_pair")
        updates = {pair: pair_update(state, pair) for pair in self._pairs(state, alpha, changed)}
        fitting = [pair for pair, update in updates.items() if alpha.fits(update[0].alpha)]
        for p, q in fitting:
            if self._obeys_rule(state, (p, q)):
                return StepVerdict(updates[p, q][0], reason=f"It updates α{p + 1} and α{q + 1}.")
        if fitting:
            reason = "The update is right for its pair, but the rule chooses another pair."
            return StepVerdict(updates[fitting[0]][0], "wrong", reason, "pair_against_rule")
        if len(changed) < 2:
            reason = "It does not change two α, and SMO changes two so that Σαy stays the same."
            return wrong._replace(reason=reason, mistake="not_a_pair")
        ((pair, (right, eta, step)),) = updates.items()
        mistake, reason = self._diagnosis(state, alpha, pair, eta, step)
        p, q = pair
        values = f"α{p + 1} = {number(right.alpha[p])} and α{q + 1} = {number(right.alpha[q])}"
        return wrong._replace(reason=f"{reason} This pair gives {values}.", mistake=mistake)

    def point(self, state: SMOState) -> np.ndarray:
        """α."""
        return state.alpha

    def ending(self, state: SMOState) -> str:
        """The word "optimal" if α is."""
        return "optimal" if state.violation <= DEFAULT_TOL else ""

    def _at(self, alpha: np.ndarray, updates: int) -> SMOState:
        y, C, K = self.zero.y, self.zero.C, self.zero.K
        return SMOState(alpha=alpha, y=y, C=C, K=K, t=y - K @ (alpha * y), updates=updates)

    def _pairs(self, state: SMOState, alpha: WrittenIterate, changed: np.ndarray) -> Iterable[Pair]:
        if len(changed) == 2:
            return [(int(changed[0]), int(changed[1]))]
        # The step is 0, or smaller than the student's rounding.
        moved = np.argsort(-abs(alpha.values - state.alpha), kind="stable")[:30]
        return combinations(sorted(moved.tolist()), 2)

    def _obeys_rule(self, state: SMOState, pair: Pair) -> bool:
        if state.updates < len(self.pairs):
            return set(pair) == set(as_pair(self.pairs[state.updates], state))
        if self.rule is None:
            return True
        t, tie = state.t, NEGLIGIBLE * (1 + abs(state.t).max())
        p, q = sorted(pair, key=lambda i: -t[i])
        merit = state.gains(p) if self.rule == "second-order" else t[p] - t
        return bool(
            state.can_rise[p]
            and state.can_fall[q]
            and t[p] >= t[state.can_rise].max() - tie
            and merit[q] >= merit[state.can_fall].max() * (1 - NEGLIGIBLE)
        )

    def _diagnosis(
        self, state: SMOState, alpha: WrittenIterate, pair: Pair, eta: float, step: float
    ) -> tuple[str, str]:
        at, y = list(pair), state.y
        change = (alpha.values - state.alpha)[at]
        unclipped = state.alpha.copy()
        unclipped[at] += np.array([eta, -eta]) * y[at]
        box = "α ≥ 0" if np.isinf(state.C).all() else "0 ≤ α ≤ C"
        if eta != step and alpha.fits(unclipped):
            return "not_clipped", f"The step was not clipped to {box}."
        if eta != step and alpha.fits(unclipped.clip(0, state.C)):
            return "clipped_alone", "One α was clipped and the other was not, so Σαy changes."
        if abs(change @ y[at]) > alpha.room[at].sum():
            equal = abs(abs(change[0]) - abs(change[1])) <= alpha.room[at].sum()
            return "labels_in_update" if equal else "", "The step changes Σαy."
        if np.any((alpha.values < -alpha.room) | (alpha.values > state.C + alpha.room)):
            return "not_clipped", f"The step was not clipped to {box}."
        return "step_length", "The step does not go to the best point on its line."

    def _infeasibility(self, state: SMOState, alpha: WrittenIterate) -> StepVerdict | None:
        outside = (alpha.values < -alpha.room) | (alpha.values > state.C + alpha.room)
        if outside.any():
            reason = f"α{outside.argmax() + 1} is not between 0 and C."
        elif abs(alpha.values @ state.y) > alpha.room.sum():
            reason = f"Σαy is {number(alpha.values @ state.y)}, and it must be 0."
        else:
            return None
        return StepVerdict(state, "wrong", reason, "infeasible_start")
