"""Small integer QPs full of ties: singular, degenerate, redundant, infeasible or unbounded."""

import numpy as np

from svmqp import QP, InfeasibleError, UnboundedError, solve_exact


def random_qp(seed, most=6):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, most + 1)

    def integers(*shape):
        return rng.integers(-2, 3, shape)

    B, x = integers(rng.integers(n + 1), n), integers(n)
    G = np.vstack(
        [integers(rng.integers(2 * n + 1), n), np.diag(integers(n))[: rng.integers(n + 1)]]
    )
    A = integers(rng.integers(min(n, 3) + 1) * (seed % 2), n)
    if seed % 3 == 0:
        G, A = np.vstack([G, 2 * G[:2]]), np.vstack([A, -A[:1]])
    h, k = G @ x + rng.choice([0, 0, 1, 3], len(G)), A @ x
    if seed % 5 == 0:
        h, k = h - rng.integers(3, size=len(h)), k + (seed % 4 == 1)
    P = B.T @ B
    if seed % 7 == 0:  # convex only where Ax = k
        mix = A.T @ integers(len(A), n)
        P = P + mix + mix.T
    return QP(P=P, c=integers(n), G=G, h=h, A=A, k=k)


def exact_verdict(qp):
    try:
        return solve_exact(qp)
    except (InfeasibleError, UnboundedError) as error:
        return type(error)


def solved(seed):
    """A small QP that has an optimum, and that optimum in floats."""
    while isinstance(exact := exact_verdict(qp := random_qp(seed)), type):
        seed += 1000
    return qp, exact, [np.array(part, float) for part in (exact.x, exact.lam, exact.nu)]
