"""Rational arithmetic on any QP: its optimum, or a proof that it has none.

Read `solve.py` first. It runs the active-set method in fractions (`basis.py`), and `check.py` then
recomputes every KKT condition from the data. `optima.py` describes all the optima.
"""

from svmqp.exact.solution import ExactQPSolution
from svmqp.exact.solve import solve_qp

__all__ = ["ExactQPSolution", "solve_qp"]
