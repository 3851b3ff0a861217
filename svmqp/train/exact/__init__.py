"""Solving an SVM in rational arithmetic."""

from svmqp.train.exact.solution import ExactSolution
from svmqp.train.exact.solve import solve_exact

__all__ = ["ExactSolution", "solve_exact"]
