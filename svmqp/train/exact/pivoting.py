"""An active-set method for the dual, in exact arithmetic.

With β = yα, the dual minimises ½βᵀKβ − yᵀβ subject to Σβ = 0 and a box. The method alternates:

1. Minimise over the free β, and fix each one that reaches a bound on the way.
2. If a pair of points violates KKT, take one SMO step on it.

Step 1 ends at the minimum of a face of the box, and step 2 lowers the objective strictly. So no
face comes twice, and the method cannot cycle, however degenerate the problem is.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from svmqp.svm.rational import RationalSVM, Scaled
from svmqp.train.exact.clock import Clock
from svmqp.train.exact.lifting import solve_or_null

Direction = Mapping[int, Fraction]


class Unbounded(Exception):
    """The dual falls for ever along `ray`, a change of β."""

    def __init__(self, ray: Direction) -> None:
        self.ray = ray


class ActiveSet:
    """A feasible β, which `minimise` moves to an optimum. A bound of None is infinite."""

    def __init__(self, problem: RationalSVM, alpha: Sequence[Fraction], clock: Clock) -> None:
        self.K, self.y, self.clock = problem.K, problem.y, clock
        C = problem.C or [None] * len(alpha)
        self.low = [0 if y > 0 else c and -c for y, c in zip(self.y, C, strict=True)]
        self.high = [c if y > 0 else 0 for y, c in zip(self.y, C, strict=True)]
        self.beta = [y * value for y, value in zip(self.y, alpha, strict=True)]

    def minimise(self) -> tuple[Scaled, Fraction, Fraction]:
        """Return tᵢ = yᵢ − w·φ(xᵢ) at the optimum, and the ends of the interval of optimal b."""
        K, points = self.K.integers, range(len(self.y))
        while True:
            self._minimise_on_face()
            t = self._t(self.beta, slice(None))
            p = max((i for i in points if self.beta[i] != self.high[i]), key=t.integers.item)
            q = min((i for i in points if self.beta[i] != self.low[i]), key=t.integers.item)
            if t.integers[p] <= t.integers[q]:
                return t, t.at(p), t.at(q)
            curvature = Fraction(K[p, p] + K[q, q] - 2 * K[p, q], self.K.denominator)
            step = None
            if curvature:  # any step up to the best one descends, and a power of 2 is short
                step = _power_of_two_below((t.at(p) - t.at(q)) / curvature)
            self._move({p: Fraction(1), q: Fraction(-1)}, step)

    def _minimise_on_face(self) -> None:
        while True:
            self.clock.check()
            free = [i for i, v in enumerate(self.beta) if v not in (self.low[i], self.high[i])]
            if len(free) < 2:
                return
            # Σβ = 0 gives the first free β from the others. At the minimum, t is equal on all.
            start = [Fraction(0) if i in free else v for i, v in enumerate(self.beta)]
            start[free[0]] = -sum(start, Fraction(0))
            t = self._t(start, free)
            H = differenced(self.K.integers[np.ix_(free, free)])
            x, singular = solve_or_null(H, t.integers[1:] - t.integers[0], self.clock)
            unit = x.denominator * (1 if singular else t.denominator // self.K.denominator)
            change = Scaled(np.array([-x.integers.sum(), *x.integers], dtype=object), unit)
            if singular:  # w stays as it is along this line, so go the way that Σα does not fall
                sign = 1 if self.y[free] @ change.integers >= 0 else -1
                self._move({i: sign * d for i, d in zip(free, change.fractions(), strict=True)})
                continue
            target = {i: start[i] + d for i, d in zip(free, change.fractions(), strict=True)}
            if all(self._within_bounds(i, value) for i, value in target.items()):
                self.beta = [target.get(i, value) for i, value in enumerate(self.beta)]
                return
            self._move({i: value - self.beta[i] for i, value in target.items()})

    def _t(self, beta: Sequence[Fraction], rows: list[int] | slice) -> Scaled:
        values, unit = Scaled(self.K.integers[rows], self.K.denominator).times(Scaled.of(beta))
        return Scaled(self.y[rows] * unit - values, unit)

    def _within_bounds(self, i: int, value: Fraction) -> bool:
        low, high = self.low[i], self.high[i]
        return (low is None or low <= value) and (high is None or value <= high)

    def _move(self, direction: Direction, longest: Fraction | None = None) -> None:
        """Go along `direction` to the first bound, or for the step `longest` if that is less."""
        steps = [] if longest is None else [longest]
        for i, d in direction.items():
            self.clock.check()
            bound = self.high[i] if d > 0 else self.low[i]
            if d and bound is not None:
                steps.append((bound - self.beta[i]) / d)
        if not steps:
            raise Unbounded(direction)
        step = min(steps)
        for i, d in direction.items():
            self.clock.check()
            self.beta[i] += step * d


def differenced(K: np.ndarray) -> np.ndarray:
    """The Gram matrix of φ(xᵢ) − φ(x₀) for i ≥ 1, which is K on the plane Σβ = 0."""
    return K[1:, 1:] - K[1:, :1] - K[:1, 1:] + K[0, 0]


def _power_of_two_below(value: Fraction) -> Fraction:
    return Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - 1)
