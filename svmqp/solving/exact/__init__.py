"""`solve_exact`, which hands each kind of problem to `svmqp.exact`."""

from typing import Any

from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.exact import solve_qp
from svmqp.exact.clock import Clock
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP
from svmqp.solving.exact.named import solve_problem
from svmqp.solving.exact.solution import ExactSolution
from svmqp.solving.exact.svm import solve_svm
from svmqp.svm.problem import SVM

__all__ = ["ExactSolution", "solve_exact"]


def solve_exact(svm: SVM | QP | Problem, *, time_limit: float = 60.0) -> Any:
    """Solve an SVM, a QP or a named problem in fractions, and verify KKT and a gap of exactly 0.

    `svm` is the problem. Integers, Fractions and Decimals are kept, and a float is read as the
    decimal that it prints as. A problem without an optimum raises its usual error, with a
    certificate in fractions. An SVM's kernel is linear, polynomial or precomputed. After
    `time_limit` seconds it raises SolverError.

    >>> from svmqp import soft_margin
    >>> exact = solve_exact(soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1], C=0.3))
    >>> print(*exact.w, exact.b, exact.objective, exact.gap)
    3/5 0 2/5 21/50 0
    >>> print(*solve_exact(QP(P=[[2, 0], [0, 4]], c=[0, 0], A=[1, 1], k=1)).x)
    2/3 1/3
    """
    with progress("Solving in exact arithmetic"):
        if isinstance(svm, SVM):
            return solve_svm(svm, Clock(time_limit))
        if isinstance(svm, Problem):
            return solve_problem(svm, time_limit)
        if isinstance(svm, QP):
            return solve_qp(svm, time_limit=time_limit)
    raise InputError(
        f"Expected an SVM, a QP or a named problem, not {type(svm).__name__}. "
        "Build one with svmqp.soft_margin(X, y) or svmqp.QP(P=..., c=...)."
    )
