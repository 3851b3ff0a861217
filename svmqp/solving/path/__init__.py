"""The optimum of a problem for every value of one number, which is piecewise linear in it.

Read `general` first. `parameter` finds where the number enters the matrices, `segments` follows the
optimum with the parametric active-set method, and `result` turns that into formulas. An SVM's C has
a quicker way through the dual, in `svm`.
"""

from svmqp.solving.path.general import path
from svmqp.solving.path.result import Path, Piece

__all__ = ["Path", "Piece", "path"]
