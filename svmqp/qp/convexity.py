"""Whether a QP is convex: P must be positive semidefinite on the null space of A."""

from dataclasses import dataclass

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from svmqp.arrays import ReadOnly, frozen
from svmqp.display.text import number, vector
from svmqp.errors import InputError, NotConvexError
from svmqp.linalg import (
    SINGLE_EPS,
    eigenvalue_noise,
    is_definite,
    lowest_eigenpair,
    pivoted_cholesky,
)
from svmqp.matrices import Matrices, Matrix
from svmqp.tolerances import UNDERFLOW

SINGLE_ADVICE = (
    "That is so near 0 that rounding may be the cause. If the matrix was computed in float32, or "
    "copied with few digits, compute it again in float64."
)

MAX_INDEFINITE_VARIABLES = 6000


@dataclass(frozen=True, eq=False)
class Curvature(ReadOnly):
    """A unit vector v = `direction` that the equalities allow, with vᵀPv = `eigenvalue` < 0."""

    eigenvalue: float
    direction: np.ndarray


def is_semidefinite(P: sp.csr_array | np.ndarray) -> bool:
    """Whether P is positive semidefinite up to rounding, whatever the units of x."""
    if isinstance(P, np.ndarray):
        # The quick way for a small P: a unit diagonal, after the rows of zeros are set aside.
        unit = np.where(P.diagonal() > 0, P.diagonal(), np.inf) ** -0.5
        if not P[unit == 0].any() and is_definite(
            P * unit * unit[:, None], eigenvalue_noise(len(P), 1.0)
        ):
            return True
    elif np.count_nonzero(P.diagonal() > 0) == P.nnz:  # a sum of squares
        return True
    S, _ = _balanced(sp.csr_array(P))
    n = S.shape[0]
    if S.nnz > n * n / 10:
        return is_definite(S.toarray(), eigenvalue_noise(n, 1.0))
    from scipy.sparse.linalg import splu

    # Elimination in a symmetric order meets only positive pivots if and only if S is definite.
    shifted = (S + eigenvalue_noise(np.diff(S.indptr).max() + 1, 1.0) * sp.eye_array(n)).tocsc()
    try:
        lu = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    except RuntimeError:  # a pivot of exactly 0
        return False
    return bool(np.array_equal(lu.perm_r, lu.perm_c) and np.all(lu.U.diagonal() > 0))


def convex_equivalent(M: Matrices) -> Matrices:
    """For an indefinite P: a convex objective that agrees on Ax = k, or a NotConvexError."""
    n = len(M.c)
    if n > MAX_INDEFINITE_VARIABLES:
        raise InputError(
            "P is not positive semidefinite, and the test on the null space of A is limited to "
            f"{MAX_INDEFINITE_VARIABLES:,} variables, not {n:,}. Check the signs in P."
        )
    S, unit = _balanced(M.P)
    A = M.A.toarray() * unit
    lengths = np.linalg.norm(A, axis=1).clip(min=UNDERFLOW)
    A, k = A / lengths[:, None], M.k / lengths
    N = scipy.linalg.null_space(A) if len(A) else np.eye(n)
    reduced = N.T @ (S @ N)
    if reduced.size:
        lowest, v = lowest_eigenpair(reduced)
        if lowest < -eigenvalue_noise(n, 1.0):
            raise _not_convex(M, unit[:, None] * N, v)
    # Every feasible x is x₀ + unit∘Nz, with z = Bx.
    x0 = unit * np.linalg.lstsq(A, k)[0]
    B = N.T / unit
    P = B.T @ reduced @ B
    slope = M.P @ x0
    return M._replace(P=sp.csr_array((P + P.T) / 2), c=M.c + slope, d=M.d - 0.5 * x0 @ slope)


def square_root(P: sp.csr_array) -> sp.csr_array:
    """F with FᵀF = P, for a semidefinite P. Only what is rounding in any units is dropped."""
    curved = np.flatnonzero(P.diagonal() > 0)
    root = np.sqrt(P.diagonal()[curved])
    pick = sp.csr_array((root, (np.arange(len(curved)), curved)), (len(curved), P.shape[0]))
    if P.nnz == len(curved):
        return pick
    block = P[curved][:, curved].toarray() / np.outer(root, root)
    return sp.csr_array(pivoted_cholesky(block, eigenvalue_noise(len(block), 1 / 16))[0].T) @ pick


def _balanced(P: sp.csr_array) -> tuple[sp.csr_array, np.ndarray]:
    """diag(unit) P diag(unit), with rows of about equal size and no entry above 1."""
    unit = np.ones(P.shape[0])
    for _ in range(4):
        largest = abs(P).max(axis=1).toarray()
        step = np.where(largest > 0, largest, 1.0) ** -0.5
        P = sp.csr_array(sp.diags_array(step) @ P @ sp.diags_array(step))
        unit *= step
    return P, unit


def is_single_rounding(eigenvalue: float, P: Matrix) -> bool:
    """Whether rounding the entries of P to float32 could have caused this negative eigenvalue."""
    return bool(-eigenvalue <= P.shape[0] * SINGLE_EPS * abs(P).max())


def _not_convex(M: Matrices, basis: np.ndarray, found: np.ndarray) -> NotConvexError:
    # Report the eigenpair in the user's units, unless rounding hides it there.
    N = np.linalg.qr(basis)[0]
    candidates = [N @ lowest_eigenpair(N.T @ (M.P @ N))[1], basis @ found]
    v = min((v / np.linalg.norm(v) for v in candidates), key=lambda v: v @ (M.P @ v))
    eigenvalue = float(v @ (M.P @ v))
    advice = "Check the signs in P; to maximise a concave objective, minimise its negative."
    if is_single_rounding(eigenvalue, M.P):
        advice = SINGLE_ADVICE
    return NotConvexError(
        f"The QP is not convex: P has the eigenvalue {number(eigenvalue)} along {vector(v)}"
        f"{', a direction that Ax = k allows' if len(M.k) else ''}. {advice}",
        Curvature(eigenvalue, frozen(v)),
    )
