"""The quadratic program, its Lagrangian and its dual."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import MAX_DENSE_BYTES, frozen
from svmqp.errors import InputError
from svmqp.files import PathLike
from svmqp.linalg import EPS
from svmqp.qp import exchange, printing
from svmqp.qp.convexity import convex_equivalent, is_semidefinite
from svmqp.qp.matrices import Matrices, checked_matrices, checked_names, numbered
from svmqp.qp.units import natural_units


@dataclass(frozen=True, init=False, repr=False, eq=False)
class QP:
    """minimise ½xᵀPx + cᵀx + d  subject to  Gx ≤ h, Ax = k.

    P must be symmetric, and positive semidefinite on the null space of A. A pair that is left out
    has zero rows. `qp.P`, `qp.G` and `qp.A` are NumPy arrays, and `qp.sparse.P` and so on are how
    they are stored.

    >>> qp = QP(P=[[2]], c=[0], G=[[-1]], h=[-1])  # minimise x² subject to x ≥ 1
    >>> qp.objective([1]), qp.dual_function([1]), qp.dual_function([2])
    (1.0, 0.75, 1.0)
    """

    sparse: Matrices
    variable_names: tuple[str, ...]
    inequality_names: tuple[str, ...]
    equality_names: tuple[str, ...]
    _convex: Matrices

    def __init__(
        self,
        *,
        P: Any = None,
        c: Any = None,
        d: float = 0.0,
        G: Any = None,
        h: Any = None,
        A: Any = None,
        k: Any = None,
        variable_names: Sequence[str] | None = None,
        inequality_names: Sequence[str] | None = None,
        equality_names: Sequence[str] | None = None,
    ) -> None:
        M = checked_matrices(P, c, d, G, h, A, k)
        vars(self).update(
            sparse=M,
            variable_names=checked_names(variable_names, "variable_names", "x{}", len(M.c)),
            inequality_names=checked_names(
                inequality_names, "inequality_names", "inequality {}", len(M.h)
            ),
            equality_names=checked_names(equality_names, "equality_names", "equality {}", len(M.k)),
        )
        object.__setattr__(self, "_convex", self._convex_form(M))

    @staticmethod
    def _convex_form(M: Matrices) -> Matrices:
        return M if is_semidefinite(M.P) else convex_equivalent(M)

    @cached_property
    def P(self) -> np.ndarray:
        """The quadratic term."""
        return _dense(self.sparse.P, "P")

    @cached_property
    def G(self) -> np.ndarray:
        """The rows of Gx ≤ h."""
        return _dense(self.sparse.G, "G")

    @cached_property
    def A(self) -> np.ndarray:
        """The rows of Ax = k."""
        return _dense(self.sparse.A, "A")

    @property
    def c(self) -> np.ndarray:
        """The linear term."""
        return self.sparse.c

    @property
    def d(self) -> float:
        """The constant term."""
        return self.sparse.d

    @property
    def h(self) -> np.ndarray:
        """The right side of Gx ≤ h."""
        return self.sparse.h

    @property
    def k(self) -> np.ndarray:
        """The right side of Ax = k."""
        return self.sparse.k

    def objective(self, x: Any) -> float:
        """½xᵀPx + cᵀx + d."""
        x = self.sparse.as_point(x)
        return float(0.5 * x @ (self.sparse.P @ x) + self.c @ x + self.d)

    def lagrangian(self, x: Any, lam: Any = None, nu: Any = None) -> float:
        """L(x, λ, ν) = ½xᵀPx + cᵀx + d + λᵀ(Gx − h) + νᵀ(Ax − k)."""
        _, _, _, G, h, A, k = self.sparse
        x, (lam, nu) = self.sparse.as_point(x), self.sparse.as_multipliers(lam, nu)
        return float(self.objective(x) + lam @ (G @ x - h) + nu @ (A @ x - k))

    def dual_function(self, lam: Any = None, nu: Any = None) -> float:
        """g(λ, ν) = inf L(x, λ, ν) over all x. For λ ≥ 0 it is a lower bound on the optimum.

        It is −inf unless q = c + Gᵀλ + Aᵀν lies in the range of P, to 1e-9 of the terms of q.
        """
        P, c, d, G, h, A, k = self.sparse
        lam, nu = self.sparse.as_multipliers(lam, nu)
        if self._convex is not self.sparse:
            return -np.inf
        q = c + G.T @ lam + A.T @ nu
        if not np.isfinite(q).all():
            return np.nan
        # L is least where Px = −q. A unit diagonal keeps the rank of P free of the units of x.
        curved = np.flatnonzero(P.diagonal() > 0)
        unit = P.diagonal()[curved] ** -0.5
        block = _dense(P[curved][:, curved], "P") * np.outer(unit, unit)
        x = np.zeros(len(c))
        x[curved] = unit * np.linalg.lstsq(block, -unit * q[curved], 16 * len(block) * EPS)[0]
        terms = abs(c) + abs(G).T @ abs(lam) + abs(A).T @ abs(nu)
        terms += 1e-3 * natural_units(*self.sparse.kkt_system())[1][: len(c)]  # if all are noise
        if np.any(abs(P @ x + q) > 1e-9 * terms + 64 * EPS * (abs(P) @ abs(x))):
            return -np.inf
        return float(d + 0.5 * q @ x - h @ lam - k @ nu)

    def dual(self) -> "QP":
        """The Lagrangian dual, as a QP in (u, λ, ν) whose minimum is minus this QP's minimum:

            minimise ½uᵀPu + hᵀλ + kᵀν − d  subject to  Pu + Gᵀλ + Aᵀν = −c, λ ≥ 0.

        u is the x that minimises L. Keeping it as a variable needs no inverse of P. Where P is
        semidefinite only on the null space of A, this is the dual of the equivalent convex QP.
        """
        P, c, d, G, h, A, k = self._convex
        n, p, q = len(c), len(h), len(k)
        return ConvexQP(
            P=sp.block_diag([P, sp.csr_array((p + q, p + q))]),
            c=np.concatenate([np.zeros(n), h, k]),
            d=-d,
            G=-sp.eye_array(p, n + p + q, k=n),
            h=np.zeros(p),
            A=sp.hstack([P, G.T, A.T]),
            k=-c,
            variable_names=[*numbered("u{}", n), *numbered("λ{}", p), *numbered("ν{}", q)],
            inequality_names=numbered("λ{} ≥ 0", p),
            equality_names=[f"stationarity in {name}" for name in self.variable_names],
        )

    def save(self, path: PathLike) -> None:
        """Write the QP and its names to an npz file, which carries a format version."""
        exchange.save(self, path)

    @classmethod
    def load(cls, path: PathLike) -> "QP":
        """Read what `save` wrote, or an npz file of dense arrays named P, c, d, G, h, A and k."""
        return QP(**exchange.load(path))

    def save_mat(self, path: PathLike) -> None:
        """Write a MATLAB file, to be solved with `quadprog(P, c, G, h, A, k)`."""
        exchange.save_mat(self, path)

    def to_qpsolvers(self, *, sparse: bool = False) -> dict[str, Any]:
        """The arguments P, q, G, h, A, b of `qpsolvers.solve_qp`, which has no constant d."""
        return exchange.common_letters(self, sparse)

    def to_cvxopt(self) -> dict[str, Any]:
        """The arguments P, q, G, h, A, b of `cvxopt.solvers.qp`, which has no constant d."""
        return exchange.cvxopt_arguments(self)

    def to_latex(self) -> str:
        """LaTeX for a slide, to be set as displayed mathematics with amsmath."""
        return printing.as_latex(self)

    def __repr__(self) -> str:
        return printing.as_text(self)

    def _repr_latex_(self) -> str:
        return f"$$\n{self.to_latex()}\n$$"


class ConvexQP(QP):
    """A QP whose P is semidefinite by the way it was built, so that the costly test is skipped."""

    @staticmethod
    def _convex_form(M: Matrices) -> Matrices:
        return M


def convex_matrices(qp: QP) -> Matrices:
    """The matrices of `qp`, or of an equivalent problem if its P is not semidefinite."""
    return qp._convex


def require_qp(qp: Any) -> None:
    """Refuse anything but a QP, with the likely remedy."""
    if not isinstance(qp, QP):
        raise InputError(
            f"Expected a QP, not {type(qp).__name__}. "
            "Build one with svmqp.QP(P=..., c=...), svm.primal() or svm.dual()."
        )


def _dense(matrix: sp.csr_array, name: str) -> np.ndarray:
    rows, columns = matrix.shape
    if 8 * rows * columns > MAX_DENSE_BYTES:
        raise InputError(
            f"{name} is {rows:,} × {columns:,}, which is past the limit of 1 GiB for a dense "
            f"array. Use qp.sparse.{name}."
        )
    return frozen(matrix.toarray())
