"""The rules by which SMO chooses its next pair of multipliers."""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmqp.errors import InputError

Pair = tuple[int, int]


@dataclass(frozen=True, kw_only=True, eq=False)
class SMOState:
    """What a rule sees before an update. The arrays are read-only, with an entry for each point.

    Attributes:
        alpha, y, C: The multipliers, the labels ±1 and the bounds.
        K: The Gram matrix.
        t: tᵢ = yᵢ − w·φ(xᵢ), the b that would put point i on its margin. It is the slope of W in
            αᵢyᵢ, and Platt's error is Eᵢ = b − tᵢ.
        updates: How many updates came before.

    >>> from svmqp import hard_margin
    >>> from svmqp.train import smo_steps
    >>> def rule(state):
    ...     return (state.t.argmax(), state.t.argmin()) if state.updates == 0 else None
    >>> [step.pair for step in smo_steps(hard_margin([1, 3], [-1, 1]), rule)]
    [(1, 0)]
    """

    alpha: np.ndarray
    y: np.ndarray
    C: np.ndarray
    K: np.ndarray
    t: np.ndarray
    updates: int

    @property
    def can_rise(self) -> np.ndarray:
        """A mask of the points whose αy has room to rise."""
        return np.where(self.y > 0, self.alpha < self.C, self.alpha > 0)

    @property
    def can_fall(self) -> np.ndarray:
        """A mask of the points whose αy has room to fall."""
        return np.where(self.y > 0, self.alpha > 0, self.alpha < self.C)

    @property
    def violation(self) -> float:
        """The steepest slope t_p − t_q of W along a pair that can move. It is 0 at an optimum."""
        p, q = most_violating(self)
        return float(max(self.t[p] - self.t[q], 0))

    def gains(self, p: int) -> np.ndarray:
        """For each q, how much W rises with the pair (p, q) if the step is not clipped.

        >>> from svmqp import hard_margin
        >>> from svmqp.train.smo import first_state
        >>> first_state(hard_margin([1, 3], [-1, 1])).gains(1).tolist()
        [0.5, -inf]
        """
        slope, curvature = self.t[p] - self.t, self.K[p, p] + self.K.diagonal() - 2 * self.K[p]
        endless = np.full(len(slope), np.inf)
        gain = np.divide(slope**2, 2 * curvature, out=endless, where=curvature > 0)
        return np.where(slope > 0, gain, -np.inf)


# A rule gives the next pair, or None to stop.
Rule = Callable[[SMOState], Any]


def most_violating(state: SMOState) -> Pair:
    """The pair along which W is steepest (Keerthi, Shevade, Bhattacharyya and Murthy, 2001)."""
    return (
        int(np.where(state.can_rise, state.t, -np.inf).argmax()),
        int(np.where(state.can_fall, state.t, np.inf).argmin()),
    )


def second_order(state: SMOState) -> Pair:
    """The same p, and the q with which W would gain most (Fan, Chen and Lin, 2005; LIBSVM).

    Before clipping, the gain is (t_p − t_q)² / 2(K_pp + K_qq − 2K_pq).
    """
    p, _ = most_violating(state)
    return p, int(np.where(state.can_fall, state.gains(p), -np.inf).argmax())


class Platt:
    """The heuristics of Platt (1998), "Sequential Minimal Optimization", section 2.2.

    The first point is the next in a sweep that violates its KKT condition, given the running
    threshold b. One sweep takes all points, and then sweeps take the free ones until none moves.
    Its partner is the free point with the largest |E₁ − E₂|; failing that, any free point, and
    then any point at all, from a random place (seeded here, so that a run repeats).
    """

    def __init__(self, tol: float) -> None:
        # If a pair violates the conditions by tol, one of the two is tol/2 from any b.
        self.tol, self.b = tol / 2, 0.0
        self.random = np.random.default_rng(0)
        self.pairs = self._sweeps()

    def __call__(self, state: SMOState) -> Pair | None:
        self.state, self.free = state, state.can_rise & state.can_fall
        return next(self.pairs, None)

    def _sweeps(self) -> Iterator[Pair]:
        examine_all = True
        while True:
            changed = False
            for i in range(len(self.free)):
                if (examine_all or self.free[i]) and (pair := self._examine(i)):
                    yield pair
                    # A free point lies on its margin. Without one, b is halfway between the two.
                    on_margin = [j for j in pair if self.free[j]] or list(pair)
                    self.b, changed = self.state.t[on_margin].mean(), True
            if examine_all and not changed:
                return
            examine_all = not examine_all and not changed

    def _examine(self, i: int) -> Pair | None:
        """A pair with point i on which W rises, if i violates its condition."""
        t, can_rise, can_fall = self.state.t, self.state.can_rise, self.state.can_fall
        error = self.b - t[i]
        if not ((error < -self.tol and can_rise[i]) or (error > self.tol and can_fall[i])):
            return None
        helps = can_rise[i] & can_fall & (t[i] - t > self.tol)
        helps |= can_fall[i] & can_rise & (t - t[i] > self.tol)
        free = np.flatnonzero(self.free)
        farthest = free[np.argsort(-abs(t[free] - t[i]))[:1]]
        everyone = np.roll(np.arange(len(t)), self.random.integers(len(t)))
        for j in (*farthest, *everyone[self.free[everyone]], *everyone):
            if helps[j]:
                return (i, int(j)) if t[i] > t[j] else (int(j), i)
        return None


def as_rule(rule: str | Rule | Iterable[Pair], tol: float) -> Rule:
    """A rule from its name, from a function or from a list of pairs."""
    if callable(rule):
        return rule
    if isinstance(rule, Iterable) and not isinstance(rule, str):
        pairs = iter(rule)
        return lambda _: next(pairs, None)
    named: dict[str, Rule] = {
        "most-violating": most_violating,
        "second-order": second_order,
        "platt": Platt(tol),
    }
    name = rule_name(rule)
    if name not in named:
        raise InputError(
            f"rule={rule!r} is unknown. Choose {', '.join(map(repr, named))}, a function from the "
            "state to a pair, or a list of pairs."
        )
    return named[name]


def rule_name(rule: object) -> str:
    """A name in its usual spelling: "second-order" for "Second order"."""
    return "-".join(str(rule).lower().replace("_", " ").split())


def as_pair(choice: Any, state: SMOState) -> Pair:
    """What a rule gave, as the numbers of two different points."""
    m, given = len(state.y), f"For update {state.updates + 1} the rule gave {choice!r:.60}."
    try:
        p, q = map(operator.index, choice)
    except (TypeError, ValueError):
        raise InputError(
            f"{given} Give two whole numbers (p, q) for each update, as in rule=[(0, 1), (1, 2)]."
        ) from None
    if not (0 <= p < m and 0 <= q < m):
        raise InputError(f"{given} A pair holds indices, from 0 to {m - 1}.")
    if p == q:
        raise InputError(f"{given} Give two different points, since Σαy must stay 0.")
    return p, q
