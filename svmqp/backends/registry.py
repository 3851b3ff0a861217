"""Every method by name: cvxpy's solvers, our own three, and the user's."""

from collections.abc import Callable
from functools import partial, singledispatch
from typing import Any

import numpy as np

from svmqp.backends.active_set import MAX_VARIABLES, run_active_set
from svmqp.backends.attempts import Claim, Method, Settings
from svmqp.backends.cvxpy_adapter import (
    SOLVERS,
    SolverWords,
    installed_solvers,
    known_solvers,
    run_solver,
)
from svmqp.errors import InputError, SolverError
from svmqp.kernels.spaces import FeatureSpace
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP
from svmqp.svm.problem import SVM, space_of

MAX_IPM_UNKNOWNS = 5000


@singledispatch
def _is_small(problem: Problem) -> bool:
    return len(problem.primal().c) <= MAX_VARIABLES


@_is_small.register
def _(svm: SVM) -> bool:
    return 2 * len(svm.y) < MAX_VARIABLES  # its largest form has two variables for each point


@singledispatch
def _svm_methods(problem: object) -> tuple[str, ...]:
    """Those of "smo" and "ipm" that can take the problem."""
    return ()


@_svm_methods.register
def _(svm: SVM) -> tuple[str, ...]:
    space = space_of(svm)
    has_few_features = isinstance(space, FeatureSpace) and min(space.Phi.shape) <= MAX_IPM_UNKNOWNS
    return ("smo", "ipm") if has_few_features else ("smo",)


ACTIVE_SET = Method("active-set", run_active_set, _is_small, "a QP of moderate size")
# These two count their iterations and stop at Ctrl-C, so they need no time limit.
SMO = Method(
    "smo",
    supports=lambda problem: "smo" in _svm_methods(problem),
    needs="the structure of an SVM",
    options=("warm_start", "allow_indefinite"),
    time_limit=np.inf,
)
IPM = Method(
    "ipm",
    supports=lambda problem: "ipm" in _svm_methods(problem),
    needs="an SVM with explicit features, as the linear kernel has, and at most "
    f"{MAX_IPM_UNKNOWNS:,} of them",
    options=(),
    time_limit=np.inf,
)

_OWN = {method.name: method for method in (ACTIVE_SET, SMO, IPM)}
_registered: dict[str, Method] = {}


def register_backend(name: str, function: Callable[[QP], Any]) -> None:
    """Make `function(qp) -> (x, λ, ν)` a back-end for `solve`, `fit` and `certify`.

    The multipliers have the signs of L = objective + λᵀ(Gx − h) + νᵀ(Ax − k), and may be None
    where the QP has no such rows. The QP may be a rescaled form of the one that was asked for.
    Registering a name again replaces its function.

    >>> from svmqp import solve
    >>> def newton(qp):  # right only where there are no constraints
    ...     return np.linalg.solve(qp.P, -qp.c), None, None
    >>> register_backend("newton", newton)  # doctest: +SKIP
    >>> solve(QP(P=[[2]], c=[-6]), "newton").x  # doctest: +SKIP
    array([3.])
    """
    if not isinstance(name, str) or not name or not callable(function):
        raise InputError("A back-end needs a name and a function: register_backend('mine', f).")
    key = name.lower()
    # A student's own "active-set" is allowed, and takes the place of ours.
    if key in (*SOLVERS, SMO.name, IPM.name, "auto", "exact"):
        raise InputError(f"{name!r} is the name of a built-in back-end. Choose another.")
    _registered[key] = Method(key, partial(_run_function, key, function))


def default_backend() -> str:
    """The name that `backend=None` stands for: Clarabel, or active-set where cvxpy is missing."""
    return "clarabel" if "clarabel" in installed_solvers() else ACTIVE_SET.name


def available_backends() -> tuple[str, ...]:
    """The QP solvers: those of cvxpy's five that are installed, active-set, and the registered.

    >>> "active-set" in available_backends()
    True
    """
    installed = (name for name in SOLVERS if name in installed_solvers())
    return tuple(dict.fromkeys((*installed, ACTIVE_SET.name, *_registered)))


def all_methods() -> tuple[Method, ...]:
    """The available QP solvers, and then the two algorithms for an SVM."""
    return (*map(find_method, available_backends()), SMO, IPM)


def find_method(name: str | None) -> Method:
    """The method of this name, in any letter case. None gives the default."""
    key = default_backend() if name is None else str(name).lower()
    if method := _registered.get(key) or _OWN.get(key):
        return method
    if key in installed_solvers():
        even = SOLVERS.get(key, SolverWords()).needs_even_columns
        return Method(key, partial(run_solver, key), needs_even_columns=even)
    if key in SOLVERS and not installed_solvers():
        raise InputError(
            f"The back-end {key} needs cvxpy, which cannot be imported here. "
            "Use backend='active-set', or run: pip install cvxpy"
        )
    if key in SOLVERS:
        raise InputError(
            f"The back-end {key} is not installed, or is too old. "
            f"Run: pip install {SOLVERS[key].package} --upgrade"
        )
    if key in known_solvers():
        raise InputError(
            f"The back-end {key} is not installed. "
            "https://www.cvxpy.org/install/ says how to install it."
        )
    raise InputError(
        f"Unknown back-end {name!r}. Choose from {', '.join(available_backends())}; "
        "for an SVM, also smo and ipm."
    )


def method_for(problem: Any, name: str | None) -> Method:
    """The method of this name, or an InputError if it cannot take the problem.

    A QP solver is asked only later, since it may be given a smaller form of the problem.
    """
    method = find_method(name)
    if method.is_general or method.supports(problem):
        return method
    if SMO.supports(problem):
        advice = "Use backend='smo' for this problem"
    else:
        advice = f"Use svmqp.fit(svm, {method.name!r}), or a QP solver such as {default_backend()}"
    raise InputError(f"{method.name} needs {method.needs}. {advice}.")


def _run_function(name: str, function: Callable[[QP], Any], qp: QP, settings: Settings) -> Claim:
    try:
        result = function(qp)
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
