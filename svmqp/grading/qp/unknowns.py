"""A QP together with the names under which its answer is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import scipy.sparse as sp

from svmqp.grading.optima import Values
from svmqp.qp.problem import QP


@dataclass(frozen=True, eq=False)
class Unknowns:
    """Each part is Rz for its matrix R in `readouts`, where z = (x, λ, ν).

    `figures` are functions of z that all optima share, such as the objective.
    """

    qp: QP
    title: str
    readouts: Mapping[str, sp.csr_array]
    figures: Mapping[str, Callable[[np.ndarray], float]] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """The parts that an answer may have."""
        return [*self.readouts, *self.figures]

    def length(self, name: str) -> int:
        """The number of entries in a part."""
        return self.readouts[name].shape[0] if name in self.readouts else 1

    def role(self, name: str) -> str:
        """Whether a part is made of "x", "lam" or "nu". A figure or an empty part has no role."""
        if name not in self.readouts or not self.readouts[name].nnz:
            return ""
        first, n = self.readouts[name].indices.min(), len(self.qp.c)
        return "x" if first < n else "lam" if first < n + len(self.qp.h) else "nu"

    def overwritten(self, z: np.ndarray, given: Values) -> np.ndarray:
        """z with these parts. One such as w = w⁺ − w⁻ is shared out in proportion to z."""
        z = z.copy()
        for name in filter(given.__contains__, reversed(list(self.readouts))):
            R = self.readouts[name]
            if self._is_block(name):
                z[R.indices] = given[name] / R.data
            else:
                spread = R * (abs(z) + 1e-100)
                z += (given[name] - R @ z) / (spread * R).sum(axis=1).clip(min=1e-300) @ spread
        return z

    def covered(self, given: Values) -> np.ndarray:
        """A mask of the entries of z that these parts give outright."""
        mask = np.zeros(len(self.qp.c) + len(self.qp.h) + len(self.qp.k), dtype=bool)
        for name in given.keys() & self.readouts:
            mask[self.readouts[name].indices] |= self._is_block(name)
        return mask

    def _is_block(self, name: str) -> bool:
        return bool(np.all(np.diff(self.readouts[name].indptr) == 1))


def of_qp(qp: QP) -> Unknowns:
    """x, lam and nu, and the objective."""
    n, size = len(qp.c), len(qp.c) + len(qp.h) + len(qp.k)
    identity, places = sp.eye_array(size, format="csr"), qp.sparse.split(np.arange(size))
    readouts = {name: identity[at] for name, at in zip(("x", "lam", "nu"), places, strict=True)}
    figures = {"objective": lambda z: qp.objective(z[:n])}
    return Unknowns(qp, "KKT conditions of the QP", readouts, figures)
