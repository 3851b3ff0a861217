"""Iterative refinement: the error of an answer solves another QP, which a solver sees magnified.

After Weber, Sager and Gleixner, Solving quadratic programs to high precision using scaled iterative
refinement, Mathematical Programming Computation 11 (2019).
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from svmqp.matrices import Matrices

# A row is settled if the share of its multiplier or of its slack is this many times the other.
SETTLED = 1e4


@dataclass(frozen=True, eq=False)
class Correction:
    """The QP `matrices` in the step from x to the optimum.

    Rows that are plainly `active` at x are equalities in it, and plainly slack ones are left out.
    So its constants are all as small as the error, and only the `open` rows remain inequalities.
    """

    matrices: Matrices
    start: tuple[np.ndarray, np.ndarray, np.ndarray]
    active: np.ndarray
    open: np.ndarray

    @classmethod
    def at(cls, original: Matrices, z: np.ndarray) -> "Correction":
        """The correction to z = (x, λ, ν)."""
        P, c, _, G, h, A, k = original.as_sparse()
        x, lam, nu = original.split(z)
        slack, lam = h - G @ x, lam.clip(min=0)
        # A typical entry of x, and of the gradient, stands in where the terms of a row vanish.
        gradient = abs(P) @ abs(x) + abs(c) + lam @ abs(G) + abs(nu) @ abs(A)
        with np.errstate(all="ignore"):
            slack_share = slack.clip(min=0) / (abs(G) @ (abs(x) + np.median(abs(x))) + abs(h))
            pull = abs(G) * (1 / (gradient + np.median(gradient)))
            lam_share = lam * pull.max(axis=1).toarray()
        active = lam_share > SETTLED * slack_share
        open_ = ~active & ~(slack_share > SETTLED * lam_share)
        lam = np.where(active, lam, 0)
        step = Matrices(
            P,
            P @ x + c + lam @ G + nu @ A,
            0.0,
            G[open_],
            slack[open_],
            sp.vstack([G[active], A], format="csr"),
            np.concatenate([slack[active], k - A @ x]),
        )
        return cls(step, (x, lam, nu), active, open_)

    def applied(self, z: np.ndarray) -> np.ndarray:
        """(x, λ, ν) of the original QP, from a solution of this one."""
        step, open_lam, shifts = self.matrices.split(z)
        x, lam, nu = self.start
        lam, count = lam.copy(), np.count_nonzero(self.active)
        lam[self.open], lam[self.active] = open_lam, lam[self.active] + shifts[:count]
        return np.concatenate([x + step, lam, nu + shifts[count:]])
