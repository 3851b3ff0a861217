"""The state of the ascent: the multipliers, their box and the gradient."""

from dataclasses import dataclass

import numpy as np


@dataclass(eq=False)
class Dual:
    """The dual on some points, with all other multipliers held. It is changed in place.

    The unknowns are β = αy, in the box low ≤ β ≤ high, and their sum stays as it is. The gradient
    of W is tᵢ = yᵢ − w·φ(xᵢ), which is also the b that would put point i on its margin.
    """

    beta: np.ndarray
    t: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def part(self, points: np.ndarray) -> "Dual":
        """A copy of the state of these points."""
        return Dual(self.beta[points], self.t[points], self.low[points], self.high[points])

    def free(self) -> np.ndarray:
        """A mask of the points that can move both ways."""
        return (self.low < self.beta) & (self.beta < self.high)

    def below_C(self) -> np.ndarray:
        """A mask of the points with α < C. Most of the others never move again."""
        return abs(self.beta) < self.high - self.low

    def rising(self) -> np.ndarray:
        """t, with −∞ where β cannot rise."""
        return np.where(self.beta < self.high, self.t, -np.inf)

    def falling(self) -> np.ndarray:
        """t, with +∞ where β cannot fall."""
        return np.where(self.beta > self.low, self.t, np.inf)

    def violation(self) -> float:
        """The steepest slope of W along a pair. The KKT conditions say that it is at most 0."""
        return float(self.rising().max() - self.falling().min())
