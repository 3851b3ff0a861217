"""`solve`: one solve of any problem, polished and checked."""

from svmqp.backends.solve import QPSolution as Solution
from svmqp.backends.solve import solve_qp as solve

__all__ = ["Solution", "solve"]
