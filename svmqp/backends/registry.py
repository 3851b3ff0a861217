"""Back-ends by name: cvxpy's solvers, and the user's own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from svmqp.backends.claim import Claim, Settings
from svmqp.backends.cvxpy_adapter import installed_solvers, known_solvers, run_solver
from svmqp.backends.cvxpy_settings import SOLVERS
from svmqp.errors import InputError, SolverError
from svmqp.qp.problem import QP

# These names belong to the algorithms that need an SVM rather than a QP.
SVM_ALGORITHMS = ("smo", "ipm")

_registered: dict[str, Callable[[QP], Any]] = {}


@dataclass(frozen=True)
class Backend:
    """A named way from a QP to an unchecked answer."""

    name: str
    run: Callable[[QP, Settings], Claim]


def register_backend(name: str, function: Callable[[QP], Any]) -> None:
    """Make `function(qp) -> (x, λ, ν)` a back-end for `solve`, `fit` and `certify`.

    The multipliers have the signs of L = objective + λᵀ(Gx − h) + νᵀ(Ax − k), and may be None
    where the QP has no such rows. The QP may be a rescaled form of the one that was asked for.
    Registering a name again replaces its function.
    """
    if not isinstance(name, str) or not name or not callable(function):
        raise InputError("A back-end needs a name and a function: register_backend('mine', f).")
    if name.lower() in (*SOLVERS, *SVM_ALGORITHMS, "auto", "exact"):
        raise InputError(f"{name!r} is the name of a built-in back-end. Choose another.")
    _registered[name.lower()] = function


def available_backends() -> tuple[str, ...]:
    """Those of Clarabel, OSQP, ECOS, SCS and HiGHS that are installed, then the registered ones."""
    return (*(name for name in SOLVERS if name in installed_solvers()), *_registered)


def find_backend(name: str) -> Backend:
    """The back-end of this name, in any letter case."""
    key = str(name).lower()
    if key in _registered:
        return Backend(key, partial(_run_registered, key))
    if key in installed_solvers():
        return Backend(key, partial(run_solver, key))
    if key in SVM_ALGORITHMS:
        raise InputError(
            f"{key} needs the structure of an SVM, not a QP. Use svmqp.fit(svm, backend={key!r})."
        )
    if key in SOLVERS:
        raise InputError(
            f"The back-end {key} is not installed. Run: pip install {SOLVERS[key].package}"
        )
    if key in known_solvers():
        raise InputError(
            f"The back-end {key} is not installed. "
            "https://www.cvxpy.org/install/ says how to install it."
        )
    raise InputError(
        f"Unknown back-end {name!r}. Choose from {', '.join(available_backends())}; "
        f"for an SVM, also {' and '.join(SVM_ALGORITHMS)}."
    )


def _run_registered(name: str, qp: QP, settings: Settings) -> Claim:
    try:
        result = _registered[name](qp)
    except Exception as error:
        raise SolverError(
            f"The back-end {name!r} raised {error!r}. Call its function on a small QP to debug it."
        ) from error
    if result is None:
        return Claim(None, "no answer")
    try:
        x, lam, nu = result
        z = np.concatenate([qp.sparse.as_point(x), *qp.sparse.as_multipliers(lam, nu)])
    except (TypeError, ValueError) as error:
        raise SolverError(
            f"The back-end {name!r} must return (x, λ, ν), or None if it finds nothing: {error}"
        ) from error
    return Claim(z, "returned")
