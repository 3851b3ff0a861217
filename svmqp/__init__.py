"""Support vector machines as explicit quadratic programs: solved, checked and explained."""

from importlib import import_module
from typing import TYPE_CHECKING

from svmqp import kernels
from svmqp.backends.cvxpy_adapter import to_cvxpy
from svmqp.backends.registry import available_backends, register_backend
from svmqp.backends.solve import Solution, solve
from svmqp.errors import (
    CheckFailed,
    InfeasibleError,
    InputError,
    NotConvexError,
    NotSeparableError,
    SolverError,
    SvmqpError,
    UnboundedError,
)
from svmqp.qp.kkt import check_kkt
from svmqp.qp.problem import QP
from svmqp.qp.report import Check, Report
from svmqp.svm.check import check
from svmqp.svm.grading.formulation import check_formulation
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, hard_margin, soft_margin
from svmqp.train.certify import certify
from svmqp.train.compare import compare_backends
from svmqp.train.exact import solve_exact
from svmqp.train.fit import fit

if TYPE_CHECKING:
    from svmqp.estimator import SVC

__version__ = "0.1.0"

__all__ = [
    "QP",
    "SVC",
    "SVM",
    "Check",
    "CheckFailed",
    "InfeasibleError",
    "InputError",
    "Model",
    "NotConvexError",
    "NotSeparableError",
    "Report",
    "Solution",
    "SolverError",
    "SvmqpError",
    "UnboundedError",
    "available_backends",
    "certify",
    "check",
    "check_formulation",
    "check_kkt",
    "compare_backends",
    "fit",
    "hard_margin",
    "kernels",
    "register_backend",
    "soft_margin",
    "solve",
    "solve_exact",
    "to_cvxpy",
]


def __getattr__(name: str) -> object:
    # These need scikit-learn or matplotlib, which take seconds to import.
    if name == "SVC":
        return import_module("svmqp.estimator").SVC
    if name in ("data", "plot", "theory"):
        return import_module(f"svmqp.{name}")
    raise AttributeError(f"module 'svmqp' has no attribute {name!r}")
