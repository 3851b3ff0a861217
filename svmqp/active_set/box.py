"""The KKT conditions of a QP, written so that variables and multipliers look alike.

A row of G with one entry is a bound on its variable. With the other rows, and z = (x, λ, ν), let

    w = Nz + q = (Px + Gᵀλ + Aᵀν + c,  h − Gx,  k − Ax).

Each zᵢ has a range: x its bounds, λ ≥ 0, and ν none. Then z is optimal when, for every i,

    wᵢ ≥ 0 unless zᵢ is at the top of its range,  and  wᵢ ≤ 0 unless it is at the bottom.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.matrices import Matrices


@dataclass(frozen=True, eq=False)
class Box:
    """N is the symmetric M = [P Gᵀ Aᵀ; G 0 0; A 0 0], negated below its first `n` rows."""

    M: Any
    q: np.ndarray
    low: np.ndarray
    high: np.ndarray
    n: int


class BoxLayout:
    """Which rows of a QP become bounds, and the maps between (x, λ, ν) and the z of its `box`.

    The matrices hold floats, dense or sparse, or Fractions.
    """

    def __init__(self, matrices: Matrices) -> None:
        P, c, _, G, h, A, k = self.matrices = matrices
        n = len(c)
        low, high = np.full(n, -np.inf, c.dtype), np.full(n, np.inf, c.dtype)
        self.general = np.ones(len(h), bool)
        self.bounds: dict[tuple[int, bool], tuple[int, Any]] = {}  # the tightest row of each side
        for row, j, entry in _single_entries(G):
            bound, is_upper = h[row] / entry, bool(entry > 0)
            if bound < low[j] if is_upper else bound > high[j]:
                continue  # a contradiction stays a row, and the method finds it
            self.general[row] = False
            if bound < high[j] if is_upper else bound > low[j]:
                (high if is_upper else low)[j] = bound
                self.bounds[j, is_upper] = row, entry
        p, q = int(self.general.sum()), len(k)
        if sp.issparse(P):
            rows = sp.vstack([G[self.general], A])
            M = sp.block_array([[P, rows.T], [rows, None]], format="csr")
        else:
            M = np.zeros((n + p + q, n + p + q), c.dtype)
            M[:n, :n], M[n : n + p, :n], M[n + p :, :n] = P, G[self.general], A
            M[:n, n:] = M[n:, :n].T
        self.box = Box(
            M=M,
            q=np.concatenate([c, h[self.general], k]),
            low=np.concatenate([low, np.zeros(p, c.dtype), np.full(q, -np.inf)]),
            high=np.concatenate([high, np.full(p + q, np.inf)]),
            n=n,
        )

    def expand(self, z: np.ndarray, w: np.ndarray) -> np.ndarray:
        """(x, λ, ν) in one vector. The multiplier of a bound balances the w of its variable."""
        n, p = self.box.n, int(self.general.sum())
        lam = np.zeros(len(self.general), z.dtype)
        lam[self.general] = z[n : n + p]
        for (j, is_upper), (row, entry) in self.bounds.items():
            if w[j] < 0 if is_upper else w[j] > 0:
                lam[row] = -w[j] / entry
        return np.concatenate([z[:n], lam, z[n + p :]])

    def contract(self, full: np.ndarray) -> np.ndarray:
        """The z of (x, λ, ν)."""
        x, lam, nu = self.matrices.split(full)
        return np.concatenate([x, lam[self.general], nu])


def _single_entries(G: Any) -> list[tuple[int, int, Any]]:
    """The row, the column and the value of each entry that is alone in its row."""
    rows, columns = G.nonzero()
    alone = np.bincount(rows)[rows] == 1
    rows, columns = rows[alone], columns[alone]
    if len(rows) == 0:
        return []
    return list(zip(rows.tolist(), columns.tolist(), G[rows, columns].tolist(), strict=True))
