"""Shattering: which labellings of some points a hard margin can separate."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from svmqp.arrays import ArrayLike, ReadOnly, frozen
from svmqp.display.table import Displayed, Table
from svmqp.errors import InputError, NotSeparableError
from svmqp.kernels import Kernel, Linear
from svmqp.kernels.given import KernelLike, as_kernel
from svmqp.solving.fit import fit
from svmqp.svm.model import Model
from svmqp.svm.problem import hard_margin

MAX_POINTS = 10

_LINEAR = Linear()


@dataclass(frozen=True, kw_only=True, eq=False)
class Labelling(ReadOnly):
    """Labels `y` = ±1, with the `proof` of their verdict: a certified model, or the error.

    Labels of one class have None, because the constant f = y needs no solver.
    """

    y: np.ndarray
    proof: Model | NotSeparableError | None

    @property
    def separable(self) -> bool:
        """Whether some f has yf > 0 at every point."""
        return not isinstance(self.proof, NotSeparableError)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Shattering(Displayed, ReadOnly):
    """All 2ᵐ `labellings` of the points `X`, under one `kernel`."""

    X: np.ndarray
    kernel: Kernel
    labellings: tuple[Labelling, ...]

    @property
    def n_separable(self) -> int:
        """How many of the labellings are separable."""
        return sum(labelling.separable for labelling in self.labellings)

    @property
    def shattered(self) -> bool:
        """Whether all of them are."""
        return self.n_separable == len(self.labellings)

    def summary(self) -> str:
        """The count and the verdict, in a line."""
        verdict = "shattered" if self.shattered else "not shattered"
        return f"{self.n_separable} of {len(self.labellings)} labellings are separable: {verdict}"

    def blocks(self) -> Sequence[str | Table]:
        rows = tuple(
            (" ".join(np.where(each.y > 0, "+", "−")), "yes" if each.separable else "no")
            for each in self.labellings
        )
        return [Table(("labels", "separable"), rows), f"{self.summary()}."]


def shatter(X: ArrayLike, *, kernel: KernelLike = _LINEAR) -> Shattering:
    """Try a hard margin on every labelling of up to 10 points, the rows of X, under `kernel`.

    >>> shatter([[0, 0], [1, 0], [0, 1]]).shattered
    True
    >>> shatter([[0, 0], [1, 0], [2, 0]]).n_separable  # on a line
    6
    """
    kernel = as_kernel(kernel)
    points = kernel.as_points(X)
    if len(points) > MAX_POINTS:
        raise InputError(
            f"{len(points):,} points are too many: each one doubles the labellings to solve. "
            f"Give at most {MAX_POINTS}."
        )
    labels = (frozen(np.array(y)) for y in product((-1.0, 1.0), repeat=len(points)))
    labellings = tuple(Labelling(y=y, proof=_proof(points, y, kernel)) for y in labels)
    return Shattering(X=points, kernel=kernel, labellings=labellings)


def _proof(X: np.ndarray, y: np.ndarray, kernel: Kernel) -> Model | NotSeparableError | None:
    if np.all(y == y[0]):
        return None
    try:
        return fit(hard_margin(X, y, kernel=kernel))
    except NotSeparableError as error:
        return error
