"""From matrices of Fractions to a KKT point, or to the ray that shows there is none."""

from dataclasses import replace

import numpy as np

from svmqp.active_set.box import BoxLayout
from svmqp.active_set.walk import NoSolution
from svmqp.arrays import as_fractions
from svmqp.exact.basis import optimum
from svmqp.exact.clock import Clock
from svmqp.exact.scaled import ZERO, Scaled
from svmqp.matrices import Matrices


class NoKKTPoint(Exception):
    """`ray` is laid out like (x, λ, ν). It is a descent if `is_primal`, or else Farkas's vector."""

    def __init__(self, ray: np.ndarray, is_primal: bool) -> None:
        self.ray, self.is_primal = (ray + ZERO) / abs(ray).max(), is_primal


def kkt_point(M: Matrices, clock: Clock, guess: np.ndarray | None = None) -> np.ndarray:
    """An optimal (x, λ, ν) in one vector, for a semidefinite P."""
    layout = BoxLayout(M)
    used, integers = layout.box.M.nonzero(), np.zeros_like(layout.box.M)  # most entries are 0
    integers[used], denominator = Scaled.of(layout.box.M[used])
    box = replace(layout.box, M=Scaled(integers, denominator))
    try:
        z, w = optimum(box, clock, None if guess is None else layout.contract(guess))
    except NoSolution as end:
        raise NoKKTPoint(layout.expand(end.dz, end.dw), end.is_primal) from None
    return layout.expand(z, w) + ZERO


def feasibility(G: np.ndarray, h: np.ndarray, A: np.ndarray, k: np.ndarray) -> Matrices:
    """The QP that has these constraints and nothing to minimise."""
    n = G.shape[1]
    G, h, A, k = map(as_fractions, (G, h, A, k))
    return Matrices(np.full((n, n), ZERO), np.full(n, ZERO), ZERO, G, h, A, k)


def feasible_point(
    G: np.ndarray, h: np.ndarray, A: np.ndarray, k: np.ndarray, clock: Clock
) -> np.ndarray | None:
    """An x with Gx ≤ h and Ax = k, if there is one."""
    if G.shape[1] == 0:
        return np.full(0, ZERO) if np.all(h >= 0) and not k.any() else None
    try:
        return kkt_point(feasibility(G, h, A, k), clock)[: G.shape[1]]
    except NoKKTPoint:
        return None
