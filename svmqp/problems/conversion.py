"""`as_problem`: whatever a user gives becomes a `Problem` here, and nowhere else."""

from os import PathLike
from pathlib import Path
from typing import TypeAlias

from svmqp.errors import InputError
from svmqp.files import decode
from svmqp.formats import is_typed, naming, read_file
from svmqp.formats.from_cvxpy import read_cvxpy
from svmqp.formats.from_cvxpy.atoms import is_cvxpy_problem
from svmqp.problems.matrix_problem import MatrixProblem
from svmqp.problems.problem import Problem
from svmqp.problems.typed import parse, parse_with_parameter
from svmqp.qp.problem import QP

# A cvxpy Problem is one too. It is not named here, so that cvxpy need not be imported.
ProblemLike: TypeAlias = Problem | QP | str | PathLike[str]

# Far more than `parse` accepts, so that it is `parse` that names the limit.
MAX_TYPED_BYTES = 2**22


def as_problem(given: object, parameter: str = "") -> Problem:
    """A text, a cvxpy Problem, a QP or the `Path` of a file as a `Problem`.

    A text may leave the `parameter` without a value.
    """
    if isinstance(given, Problem):
        return given
    if isinstance(given, str):
        return parse_with_parameter(given, parameter) if parameter else parse(given)
    if isinstance(given, QP):
        return MatrixProblem(given)
    if is_cvxpy_problem(given):
        return MatrixProblem.imported(read_cvxpy(given))
    if isinstance(given, PathLike):
        return _in_file(given, parameter)
    advice = (
        "For the problem of an answer, use its .problem."
        if hasattr(given, "problem")
        else 'Give a text such as "min x^2 st x >= 1", a QP, a cvxpy Problem, or an SVM such as '
        "svmqp.soft_margin(X, y)."
    )
    raise InputError(f"Expected a problem, not {type(given).__name__}. {advice}")


def _in_file(path: PathLike[str], parameter: str) -> Problem:
    file, name = Path(path), str(path)
    is_short = file.is_file() and file.stat().st_size <= MAX_TYPED_BYTES
    if is_short and is_typed(content := file.read_bytes(), name):
        with naming(name):
            return as_problem(decode(content)[0], parameter)
    source = read_file(path)
    with naming(name):
        return MatrixProblem.imported(source)
