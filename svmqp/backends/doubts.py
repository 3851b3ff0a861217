"""A second look at an answer that passed, or that no back-end could give.

Small residuals show only that x solves a nearby problem. Where its KKT equations are singular or
are not met to rounding, the problem itself may have no solution, or one far away. A small QP is
then decided in fractions, and a large one is searched for a certificate.
"""

from typing import Any

import numpy as np
from scipy.linalg.lapack import dgecon, dgetrf

from svmqp.arrays import as_fraction, frozen
from svmqp.errors import InfeasibleError, InputError, NotConvexError, SolverError, UnboundedError
from svmqp.matrices import Matrices
from svmqp.qp.certificates import ROUNDING, Farkas, Ray
from svmqp.qp.polish import dense_kkt_system
from svmqp.qp.problem import QP, exact_matrices, float_matrices
from svmqp.qp.units import scales

# A relative residual up to this is rounding.
ROUNDED = 1e-13

# Fractions get this long. They are used unasked on a QP whose rows and twice its variables number
# at most the first size, or the second where polishing left more than rounding.
EXACT_SECONDS = 3.0
SMALL, MODERATE = 250, 700

# A slack, a multiplier or a reciprocal condition number below this share may as well be 0.
_DEGENERATE = 1e-9

_DWARFED = 1e6


def size_of(qp: QP) -> int:
    """What `SMALL` and `MODERATE` count."""
    return 2 * len(qp.c) + len(qp.h) + len(qp.k)


def is_met_to_rounding(matrices: Matrices, z: np.ndarray) -> bool:
    """Whether each KKT equation holds to the rounding of its terms, and they dwarf no constant.

    A report can read 1e-10 on such a z: the tiny entries of a Gram matrix give it tiny units.
    """
    P, c, _, G, h, A, k = matrices
    x, lam, nu = matrices.split(z)
    if lam.min(initial=0) < 0:
        return False
    excess, (P_sizes, G_sizes, A_sizes) = G @ x - h, (abs(P), abs(G), abs(A))
    errors = (P @ x + c + lam @ G + nu @ A, np.where(lam > 0, excess, excess.clip(0)), A @ x - k)
    pulls = P_sizes @ abs(x) + lam @ G_sizes + abs(nu) @ A_sizes
    terms = np.concatenate([pulls, G_sizes @ abs(x), A_sizes @ abs(x)])
    constants = abs(np.concatenate([c, h, k]))
    # Huge multipliers that cancel are the mark of an infeasible problem.
    is_modest = abs(z) @ terms <= _DWARFED * (abs(x @ (P @ x)) + abs(z) @ constants)
    return bool(
        is_modest
        and np.all(abs(np.concatenate(errors)) <= ROUNDED * (terms + constants))
        and np.all((constants == 0) | (terms <= _DWARFED * constants))
    )


def is_regular(matrices: Matrices, z: np.ndarray) -> bool:
    """Whether z is a strictly complementary solution of well-conditioned KKT equations.

    Then every QP within rounding has one solution, and it is near z. The matrices are dense.
    """
    P, c, _, G, h, A, _ = matrices
    x, lam, nu = matrices.split(z)
    sizes = abs(G)
    tight = h - G @ x <= _DEGENERATE * (sizes @ abs(x) + abs(h))
    gradient = abs(P) @ abs(x) + abs(c) + lam @ sizes + abs(nu) @ abs(A)
    pulls = (lam[:, None] * sizes > _DEGENERATE * gradient).any(axis=1)
    if (tight != pulls).any():
        return False
    K = dense_kkt_system(matrices, tight)[0]
    for _ in range(2):
        unit = abs(K).max(axis=1).clip(min=1e-300) ** -0.5
        K = K * unit * unit[:, None]
    factors, _, singular = dgetrf(K)
    return not singular and dgecon(factors, abs(K).sum(axis=0).max())[0] > _DEGENERATE


def decide_exactly(qp: QP, z: np.ndarray | None, tol: float) -> np.ndarray | None:
    """Raise if the QP has no solution, or give an optimum (x, λ, ν) if z is far from every one.

    Data that were computed in floats are known only to rounding, and then a verdict that hangs on
    their last digits does not count.
    """
    from svmqp.exact import solve_qp  # most solves never need it

    try:
        exact = solve_qp(qp, time_limit=EXACT_SECONDS, guess=z)
        if z is None or _is_near(qp, exact, z, tol):
            return None
        return np.array([*exact.x, *exact.lam, *exact.nu], dtype=float)
    except (InputError, SolverError, OverflowError):  # past its limits
        return None
    except NotConvexError:
        if is_as_typed(qp):
            raise
    except (InfeasibleError, UnboundedError) as verdict:
        verdict.certificate = _in_floats(verdict.certificate)
        if is_as_typed(qp) or (z is not None and _is_clear(qp, verdict.certificate, z)):
            raise
    return None


def is_as_typed(qp: QP) -> bool:
    """Whether no entry is a float with more digits than anybody types."""
    for entry in {entry for part in exact_matrices(qp) for entry in np.ravel(part)}:
        rounded = float(entry)
        is_short = float(f"{rounded:.14g}") == rounded or (abs(entry) < 2**53 and entry % 1 == 0)
        if not is_short and as_fraction(rounded) == entry:
            return False
    return True


def _is_near(qp: QP, exact: Any, z: np.ndarray, tol: float) -> bool:
    """At a degenerate optimum, residuals of `tol` move x by about √tol."""
    matrices = float_matrices(qp)
    x = matrices.split(z)[0]
    with np.errstate(all="ignore"):
        unit = scales(matrices, z, matrices.h - matrices.G @ x).x_unit
    optimum = np.array(exact.x, dtype=float)
    reach = 10 * tol**0.5 * (abs(x) + unit) + ROUNDED * abs(x).max()
    if np.all(abs(x - optimum) <= reach):
        return True
    return exact.optimum_with(x=dict(enumerate(zip(x - reach, x + reach, strict=True)))) is not None


def _in_floats(certificate: Farkas | Ray) -> Farkas | Ray:
    first, second = (frozen(np.array(part, dtype=float)) for part in vars(certificate).values())
    return type(certificate)(first, second)


def _is_clear(qp: QP, certificate: Farkas | Ray, z: np.ndarray) -> bool:
    """Whether the certificate's margin is more than the rounding of the rows that it adds up."""
    _, c, _, G, h, _, k = matrices = float_matrices(qp)
    with np.errstate(all="ignore"):
        terms = scales(matrices, z, h - G @ z[: len(c)]).terms
    if isinstance(certificate, Ray):
        v = certificate.direction
        return bool(-c @ v > ROUNDING * (terms[: len(c)] @ abs(v)))
    weights = np.concatenate([certificate.lam, certificate.nu])
    return bool(-np.concatenate([h, k]) @ weights > ROUNDING * (terms[len(c) :] @ abs(weights)))
