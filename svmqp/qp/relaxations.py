"""A QP without its far constraints, such as x ≤ 1e20, which upset a solver though they are slack.

If the answer to such a relaxation satisfies the rows left out, it solves the QP. Those rows then
have λ = 0.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svmqp.matrices import Matrices
from svmqp.tolerances import TINY_CONSTANT

# A constraint is far if it lies this many times further from the origin than the nearer ones.
FAR = 1e3
MAX_RELAXATIONS = 4


@dataclass(frozen=True, eq=False)
class Relaxation:
    """`matrices` hold the rows of Gx ≤ h that the mask `kept` marks."""

    matrices: Matrices
    kept: np.ndarray

    @classmethod
    def of(cls, matrices: Matrices, kept: np.ndarray) -> "Relaxation":
        """Only these rows of Gx ≤ h."""
        if not kept.all():
            matrices = matrices._replace(G=matrices.G[kept], h=matrices.h[kept])
        return cls(matrices, kept)

    def completed(self, z: np.ndarray) -> np.ndarray:
        """(x, λ, ν) of the whole QP, from those of the relaxation."""
        x, lam, nu = self.matrices.split(z)
        whole = np.zeros(len(self.kept))
        whole[self.kept] = lam
        return np.concatenate([x, whole, nu])


def relaxations(matrices: Matrices) -> Iterator[Relaxation]:
    """One for each wide gap between the constraints' distances, the smallest QP first."""
    _, _, _, G, h, _, _ = matrices.as_sparse()
    with np.errstate(all="ignore"):
        distance = np.where(h > 0, h / abs(G).max(axis=1).toarray(), 0)
    steps = np.unique(distance[distance >= TINY_CONSTANT])
    nearer = np.append(1.0, steps[:-1])
    for far in steps[steps / FAR >= nearer[: len(steps)]][:MAX_RELAXATIONS]:
        yield Relaxation.of(matrices, distance < far)
