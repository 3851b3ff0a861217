"""A cvxpy Problem as a QP. It is read by its own methods, so cvxpy is never imported here."""

from svmqp.formats.from_cvxpy.atoms import is_cvxpy_problem
from svmqp.formats.from_cvxpy.conversion import Conversion

__all__ = ["Conversion", "is_cvxpy_problem"]
