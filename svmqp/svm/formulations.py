"""The four SVM problems as QPs. A hard margin has C = inf, and so no ξ and no bound on α.

The primal has one margin constraint for each point, with the multiplier αᵢ. Setting the derivatives
of the Lagrangian to 0 gives w = Σ αᵢyᵢxᵢ, Σ αᵢyᵢ = 0 and αᵢ ≤ Cᵢ. Putting these back leaves the
dual, in α alone. The multipliers of either QP are the variables of the other.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.language.duality import derive_dual
from svmqp.language.expressions import Matrix, constant, half_square, total, variable
from svmqp.language.formulation import Formulation, minimise, nonnegative, rows
from svmqp.language.symbols import Symbol
from svmqp.qp.problem import QP, ConvexQP, qp_of


class Variables(NamedTuple):
    """The SVM's own unknowns. w is None where the kernel has no explicit features."""

    w: np.ndarray | None
    b: float
    xi: np.ndarray
    alpha: np.ndarray


def primal_formulation(
    X: Matrix, labels: np.ndarray, prices: np.ndarray, weights: np.ndarray | None = None
) -> Formulation:
    """minimise ½‖w‖² + Σ Cᵢξᵢ  subject to  yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ, ξᵢ ≥ 0.

    `weights` turns ‖w‖² into Σ weightⱼ wⱼ², which a rescaled w needs.
    """
    m, n = X.symbol.shape
    w, b, xi = variable("w", n, per_feature=True), variable("b"), variable("xi", m)
    y, C = (
        constant("y", labels),
        constant("C", prices if np.any(prices != prices[0]) else prices[0]),
    )
    norm = half_square(w, 1 if weights is None else constant("weights", weights))
    if prices[0] == np.inf:
        return minimise(norm, [w, b], [rows("margin of point {}", y * (X @ w + b) >= 1, "alpha")])
    return minimise(
        norm + total(C * xi),
        [w, b, xi],
        [rows("margin of point {}", y * (X @ w + b) >= 1 - xi, "alpha"), nonnegative(xi, "mu")],
    )


def primal_qp(X: np.ndarray, y: np.ndarray, C: np.ndarray, weights: np.ndarray | None = None) -> QP:
    """That primal for the features X, as matrices."""
    return qp_of(primal_formulation(Matrix(Symbol("X", X.shape, X)), y, C, weights))


def dual_qp(
    K: np.ndarray | sp.csr_array | Symbol, y: np.ndarray, C: np.ndarray, kind: type[QP] = ConvexQP
) -> QP:
    """Its dual: minimise ½αᵀQα − Σαᵢ  subject to  0 ≤ αᵢ ≤ Cᵢ, Σαᵢyᵢ = 0, with Qᵢⱼ = yᵢyⱼKᵢⱼ."""
    gram = K if isinstance(K, Symbol) else Symbol("K", K.shape, K)
    features = Matrix(Symbol("Φ", K.shape, gram=gram))  # the dual needs only their products
    return qp_of(derive_dual(primal_formulation(features, y, C)).dual, kind)


def primal_variables(x: np.ndarray, lam: np.ndarray, m: int) -> Variables:
    """The map back from `primal_qp`: x = (w, b, ξ), and λ begins with α."""
    n = len(x) - 1 - (len(lam) - m)
    xi = x[n + 1 :] if len(lam) > m else np.zeros(m)
    return Variables(w=x[:n], b=float(x[n]), xi=xi, alpha=lam[:m])


def dual_variables(x: np.ndarray, lam: np.ndarray, nu: np.ndarray, m: int) -> Variables:
    """The map back from `dual_qp`: x = α, ν = b, and the multipliers of α ≤ C are ξ."""
    xi = lam[m:] if len(lam) > m else np.zeros(m)
    return Variables(w=None, b=float(nu[0]), xi=xi, alpha=x[:m])
