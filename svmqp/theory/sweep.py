"""How the solution moves as the price C of slack changes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmqp.arrays import ArrayLike, ReadOnly, as_floats, frozen
from svmqp.errors import InputError
from svmqp.solving.fit import fit
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, require_svm, soft_margin, with_C


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Sweep(ReadOnly):
    """One certified model for each value of `C`, in rising order."""

    C: np.ndarray
    models: tuple[Model, ...]

    @property
    def alpha(self) -> np.ndarray:
        """The multipliers, with a row for each C and a column for each point."""
        return frozen(np.array([model.alpha for model in self.models]))

    @property
    def margin(self) -> np.ndarray:
        """1/‖w‖ for each C. It never grows with C."""
        return frozen(np.array([model.margin for model in self.models]))

    @property
    def n_support(self) -> np.ndarray:
        """The number of support vectors for each C."""
        return frozen(np.array([len(model.support) for model in self.models]))

    @property
    def margin_errors(self) -> np.ndarray:
        """The number of points with ξ > 0, for each C."""
        inside = (np.setdiff1d(np.flatnonzero(m.xi > 0), m.on_margin) for m in self.models)
        return frozen(np.array([len(points) for points in inside]))

    @property
    def errors(self) -> np.ndarray:
        """The number of training points that are misclassified, for each C."""
        y = self.models[0].svm.y
        return frozen(np.array([np.sum((m.yf * y > 0) != (y > 0)) for m in self.models]))

    def __repr__(self) -> str:
        return f"Sweep of {len(self.C)} models, C from {self.C[0]:g} to {self.C[-1]:g}"


def sweep_C(svm: SVM, C: ArrayLike, *, backend: str | None = None) -> Sweep:
    """Fit the points and the kernel of `svm` at each value in `C`, which replaces its own.

    Fractions are kept. So are class weights: each value is the least price, and the other points'
    prices keep their ratios to it. inf gives the hard margin. Each fit runs on `backend`.

    >>> from svmqp import soft_margin
    >>> sweep_C(soft_margin([-1, 1], [-1, 1]), [0.125, 0.25, 8]).margin.round(9)  # w = min(2C, 1)
    array([4., 2., 1.])
    """
    require_svm(svm)
    prices, places = np.unique(as_floats(C, "C"), return_index=True)
    if len(prices) == 0:
        raise InputError("C is empty. Give the values to try, such as np.logspace(-2, 2, 21).")
    without_slack: dict[str, Any] = {**svm.arguments, "C": np.inf}
    hard = soft_margin(**without_slack) if np.inf in prices else svm
    problems = [hard if c == np.inf else with_C(svm, c) for c in np.asarray(C).ravel()[places]]
    return Sweep(C=frozen(prices), models=tuple(fit(problem, backend) for problem in problems))
