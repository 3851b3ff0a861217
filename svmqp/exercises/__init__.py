"""The checks behind `grade`. They hold the answers, so reading on spoils the exercises."""

from . import applications, machines, optimization
from .grader import grade

__all__ = ["applications", "grade", "machines", "optimization"]
