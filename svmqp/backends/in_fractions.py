"""What floating point cannot settle about a small QP is settled in fractions."""

from contextlib import suppress

import numpy as np

from svmqp.arrays import frozen
from svmqp.errors import InfeasibleError, InputError, NotConvexError, SolverError, UnboundedError
from svmqp.linalg import eigenvalue_noise, is_definite
from svmqp.qp.certificates import Farkas, Ray
from svmqp.qp.exact_data import is_all_typed
from svmqp.qp.problem import QP, exact_matrices, float_matrices, has_fractions
from svmqp.tolerances import ROUNDING

EXACT_SECONDS = 3.0

# The rows and twice the variables may number this many: the first without a good guess at the
# optimum, and the second with one.
MAX_SIZE, MAX_SIZE_WITH_GUESS = 250, 700


def require_convex_in_fractions(qp: QP) -> None:
    """Raise NotConvexError for a P of long whole numbers or fractions that only rounds to convex.

    [[10⁷, 10⁷ + 1], [10⁷ + 1, 10⁷ + 2]] has the determinant −1, which float64 cannot tell from 0.
    """
    P = float_matrices(qp).P
    if not isinstance(P, np.ndarray) or np.count_nonzero(P) == np.count_nonzero(P.diagonal()):
        return
    if is_definite(P, -eigenvalue_noise(len(P), abs(P).max())) or _size(qp) > MAX_SIZE:
        return
    if has_fractions(qp) and is_all_typed(qp):
        from svmqp.exact.clock import Clock
        from svmqp.exact.solve import require_convex

        with suppress(InputError, SolverError):  # past the limits
            require_convex(exact_matrices(qp), Clock(EXACT_SECONDS))


def optimum_in_fractions(qp: QP, guess: np.ndarray | None) -> np.ndarray | None:
    """An exact optimum (x, λ, ν) rounded to floats, or None past the limits. `guess` is near one.

    It raises if the QP has no solution. But data that were computed in floats are known only to
    rounding, and a verdict that depends on their last digits does not count.
    """
    if _size(qp) > (MAX_SIZE if guess is None else MAX_SIZE_WITH_GUESS):
        return None
    from svmqp.exact import solve_qp  # most solves never need it

    try:
        exact = solve_qp(qp, time_limit=EXACT_SECONDS, guess=guess)
        return np.array([*exact.x, *exact.lam, *exact.nu], dtype=float)
    except (InputError, SolverError, OverflowError):
        return None
    except NotConvexError:
        if is_all_typed(qp):
            raise
    except (InfeasibleError, UnboundedError) as verdict:
        verdict.certificate = _in_floats(verdict.certificate)
        if is_all_typed(qp) or (guess is not None and _is_clear(qp, verdict.certificate, guess)):
            raise
    return None


def _size(qp: QP) -> int:
    return 2 * len(qp.c) + len(qp.h) + len(qp.k)


def _in_floats(certificate: Farkas | Ray) -> Farkas | Ray:
    first, second = (frozen(np.array(part, dtype=float)) for part in vars(certificate).values())
    return type(certificate)(first, second)


def _is_clear(qp: QP, certificate: Farkas | Ray, z: np.ndarray) -> bool:
    """Whether the certificate's margin is more than the rounding of the rows that it adds up."""
    M, r = float_matrices(qp).kkt_system()
    terms, n = abs(M) @ abs(z) + abs(r), len(qp.c)
    if isinstance(certificate, Ray):
        v = certificate.direction
        return bool(r[:n] @ v > ROUNDING * (terms[:n] @ abs(v)))
    weights = np.concatenate([certificate.lam, certificate.nu])
    return bool(-r[n:] @ weights > ROUNDING * (terms[n:] @ abs(weights)))
