"""Rational arithmetic on any QP: its optimum, or a proof that it has none."""

from svmqp.exact.solution import ExactQPSolution
from svmqp.exact.solve import solve_qp

__all__ = ["ExactQPSolution", "solve_qp"]
