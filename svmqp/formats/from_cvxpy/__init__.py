"""A cvxpy Problem as a QP. Read conversion.py first.

The Problem is read by its own methods, so cvxpy is never imported here.
"""

from svmqp.formats.from_cvxpy.atoms import is_cvxpy_problem
from svmqp.formats.from_cvxpy.conversion import Conversion, read_cvxpy

__all__ = ["Conversion", "is_cvxpy_problem", "read_cvxpy"]
