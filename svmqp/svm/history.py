"""The iterates that an algorithm records on its way to the optimum."""

from dataclasses import dataclass

import numpy as np

from svmqp.arrays import ReadOnly


@dataclass(frozen=True, kw_only=True, eq=False)
class Iterate(ReadOnly):
    """Both objectives and the largest KKT violation after one iteration.

    The two objectives bound the optimum: the primal is inf until a hard margin's (w, b) separates
    the classes. `alpha` and `w` are None where they are too large to keep, or w is not explicit.
    """

    primal_objective: float
    dual_objective: float
    violation: float
    b: float
    alpha: np.ndarray | None = None
    w: np.ndarray | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class PairUpdate(Iterate):
    """One SMO step on `pair` = (p, q): α_p += y_p·step and α_q −= y_q·step.

    `eta` is the best step on that line, and `step` is what the box leaves of it.
    """

    pair: tuple[int, int]
    eta: float
    step: float

    @property
    def clipped(self) -> bool:
        """Whether the box cut the step short."""
        return self.step != self.eta


@dataclass(frozen=True, kw_only=True, eq=False)
class PathPoint(Iterate):
    """One point near the central path, where the mean complementarity product is `mu`."""

    mu: float
