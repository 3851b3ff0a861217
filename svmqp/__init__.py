"""Convex optimization and SVMs as explicit quadratic programs: solved, checked and explained.

Read `solving/solve.py` first. docs/architecture.md has a reading order, and the job of each layer.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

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
from svmqp.version import __version__ as __version__

if TYPE_CHECKING:
    from svmqp import kernels
    from svmqp.backends.cvxpy_adapter import to_cvxpy
    from svmqp.backends.registry import available_backends, register_backend
    from svmqp.estimator import SVC
    from svmqp.grading.check import check
    from svmqp.grading.formulation import check_formulation
    from svmqp.grading.steps.check import check_steps
    from svmqp.problems.problem import Problem
    from svmqp.problems.solution import Solution
    from svmqp.problems.typed import parse
    from svmqp.qp.kkt import check_kkt
    from svmqp.qp.problem import QP
    from svmqp.qp.report import Check, Report
    from svmqp.solving.certify import certify
    from svmqp.solving.compare import compare_backends
    from svmqp.solving.exact import solve_exact
    from svmqp.solving.fit import fit
    from svmqp.solving.smooth import kkt_points
    from svmqp.solving.solve import solve
    from svmqp.svm.model import Model
    from svmqp.svm.problem import SVM, hard_margin, soft_margin
    from svmqp.worked import derive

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
    "Problem",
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
    "check_steps",
    "compare_backends",
    "derive",
    "fit",
    "hard_margin",
    "kernels",
    "kkt_points",
    "parse",
    "register_backend",
    "soft_margin",
    "solve",
    "solve_exact",
    "to_cvxpy",
]

# Each name is imported from its module on first use. So nobody waits for scikit-learn or matplotlib
# unless they need it, and a command can prepare for Ctrl-C before NumPy loads.
_EXPORTS = {
    "backends.cvxpy_adapter": "to_cvxpy",
    "backends.registry": "available_backends register_backend",
    "solving.fit": "fit",
    "solving.smooth": "kkt_points",
    "solving.solve": "solve",
    "problems.solution": "Solution",
    "problems.problem": "Problem",
    "problems.typed": "parse",
    "estimator": "SVC",
    "qp.kkt": "check_kkt",
    "qp.problem": "QP",
    "qp.report": "Check Report",
    "grading.check": "check",
    "grading.steps.check": "check_steps",
    "grading.formulation": "check_formulation",
    "svm.model": "Model",
    "svm.problem": "SVM hard_margin soft_margin",
    "solving.certify": "certify",
    "solving.compare": "compare_backends",
    "solving.exact": "solve_exact",
    "worked": "derive",
}


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names.split():
            globals()[name] = getattr(import_module(f"svmqp.{module}"), name)
            return globals()[name]
    if name.isidentifier() and not name.startswith("_") and find_spec(f"svmqp.{name}"):
        return import_module(f"svmqp.{name}")
    raise AttributeError(f"module 'svmqp' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
