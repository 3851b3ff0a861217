"""Worked solutions: a problem's dual derived in symbols, and a small one solved by hand.

Read `solution` first. `symbols` derives the dual, `numbers` puts the data in, and `solving` has a
file for each method. All of them make the items of a `page`, whose formulas are syntax trees.
"""

from svmqp.worked.document import WorkedSolution, WorkedStep
from svmqp.worked.solution import derive, methods

__all__ = ["WorkedSolution", "WorkedStep", "derive", "methods"]
