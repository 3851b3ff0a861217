"""The four SVM problems as QPs. A hard margin has C = inf, and so no ξ and no bound on α."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError
from svmqp.qp.matrices import numbered
from svmqp.qp.problem import QP, ConvexQP

MAX_KERNEL_POINTS = 5_000
MAX_PRIMAL_POINTS = 200_000
MAX_ENTRIES = MAX_KERNEL_POINTS**2


class Variables(NamedTuple):
    """The SVM's own unknowns. w is None where the kernel has no explicit features."""

    w: np.ndarray | None
    b: float
    xi: np.ndarray
    alpha: np.ndarray


def primal_qp(X: np.ndarray, y: np.ndarray, C: np.ndarray, weights: np.ndarray | None = None) -> QP:
    """minimise ½‖w‖² + Σ Cᵢξᵢ  subject to  yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ, ξᵢ ≥ 0.

    `weights` turns ‖w‖² into Σ weightⱼ wⱼ², which a rescaled w needs.
    """
    m, n = X.shape
    Z = sp.csr_array(y[:, None] * np.column_stack([X, np.ones(m)]))
    curvature = np.append(np.ones(n) if weights is None else weights, 0.0)  # b is not penalised
    w_and_b = [*(f"w{j}" for j in range(1, n + 1)), "b"]
    margins = numbered("margin of point {}", m)
    if np.isinf(C).all():
        return ConvexQP(
            P=sp.diags_array(curvature),
            c=np.zeros(n + 1),
            G=-Z,
            h=-np.ones(m),
            variable_names=w_and_b,
            inequality_names=margins,
        )
    identity, zeros = sp.eye_array(m, format="csr"), sp.csr_array(Z.shape)
    return ConvexQP(
        P=sp.diags_array(np.concatenate([curvature, np.zeros(m)])),
        c=np.concatenate([np.zeros(n + 1), C]),
        G=sp.block_array([[-Z, -identity], [zeros, -identity]]),
        h=np.concatenate([-np.ones(m), np.zeros(m)]),
        variable_names=w_and_b + numbered("ξ{}", m),
        inequality_names=margins + numbered("ξ{} ≥ 0", m),
    )


def dual_qp(
    K: np.ndarray | sp.csr_array, y: np.ndarray, C: np.ndarray, kind: type[QP] = ConvexQP
) -> QP:
    """minimise −W(α) = ½αᵀQα − Σαᵢ  subject to  0 ≤ αᵢ ≤ Cᵢ, Σαᵢyᵢ = 0, with Qᵢⱼ = yᵢyⱼKᵢⱼ."""
    m = len(y)
    Q = y[:, None] * K * y
    G, h, bounds = -sp.eye_array(m, format="csr"), np.zeros(m), numbered("α{} ≥ 0", m)
    if not np.isinf(C).all():
        G, h, bounds = sp.vstack([G, -G]), np.concatenate([h, C]), bounds + numbered("α{} ≤ C", m)
    return kind(
        P=Q,
        c=-np.ones(m),
        G=G,
        h=h,
        A=y,
        k=0,
        variable_names=numbered("α{}", m),
        inequality_names=bounds,
        equality_names=["Σαy = 0"],
    )


def primal_variables(x: np.ndarray, lam: np.ndarray, m: int) -> Variables:
    """The map back from `primal_qp`: x = (w, b, ξ), and λ begins with α."""
    n = len(x) - 1 - (len(lam) - m)
    xi = x[n + 1 :] if len(lam) > m else np.zeros(m)
    return Variables(w=x[:n], b=float(x[n]), xi=xi, alpha=lam[:m])


def dual_variables(x: np.ndarray, lam: np.ndarray, nu: np.ndarray, m: int) -> Variables:
    """The map back from `dual_qp`: x = α, ν = b, and the multipliers of α ≤ C are ξ."""
    xi = lam[m:] if len(lam) > m else np.zeros(m)
    return Variables(w=None, b=float(nu[0]), xi=xi, alpha=x[:m])


def require_explicit_size(m: int, n: int | None) -> None:
    """Refuse a primal with n explicit features, or for None an m × m matrix, that is too large."""
    if n is None and m > MAX_KERNEL_POINTS:
        limit = f"{MAX_KERNEL_POINTS:,} points for a dual or a kernel, and this has {m:,}"
    elif n is not None and (m > MAX_PRIMAL_POINTS or m * n > MAX_ENTRIES):
        limit = (
            f"{MAX_PRIMAL_POINTS:,} points and {MAX_ENTRIES:,} entries of X for a primal, "
            f"and this has {m:,} × {n:,}"
        )
    else:
        return
    raise InputError(
        f"An explicit QP is limited to {limit}. Use backend='smo' for a kernel, backend='ipm' "
        "for the linear kernel, or working_set=True: none of them forms the whole QP."
    )
