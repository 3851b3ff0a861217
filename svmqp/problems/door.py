"""`as_problem`: whatever a user gives becomes a `Problem` here, and nowhere else."""

from os import PathLike
from typing import Any, TypeAlias

from svmqp.errors import InputError
from svmqp.formats import naming, read_file
from svmqp.formats.from_cvxpy import read_cvxpy
from svmqp.formats.from_cvxpy.atoms import is_cvxpy_problem
from svmqp.problems.matrix_problem import MatrixProblem
from svmqp.problems.problem import Problem
from svmqp.problems.typed import parse
from svmqp.qp.problem import QP

# A cvxpy Problem is one too. It is not named here, so that cvxpy need not be imported.
ProblemLike: TypeAlias = Problem | QP | str | PathLike[str]


def as_problem(given: ProblemLike | Any) -> Problem:
    """A text, a cvxpy Problem, a QP or the `Path` of a QP's file as a `Problem`."""
    if isinstance(given, Problem):
        return given
    if isinstance(given, str):
        return parse(given)
    if isinstance(given, QP):
        return MatrixProblem(given)
    if is_cvxpy_problem(given):
        return MatrixProblem.imported(read_cvxpy(given))
    if isinstance(given, PathLike):
        source = read_file(given)
        with naming(str(given)):
            return MatrixProblem.imported(source)
    advice = (
        "For the problem of an answer, use its .problem."
        if hasattr(given, "problem")
        else 'Give a text such as "min x^2 st x >= 1", a QP, a cvxpy Problem, or an SVM such as '
        "svmqp.soft_margin(X, y)."
    )
    raise InputError(f"Expected a problem, not {type(given).__name__}. {advice}")
