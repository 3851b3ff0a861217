"""Worked solutions: a problem's dual derived in symbols, and a small one solved in fractions."""

from svmqp.worked.solution import WorkedSolution, derive

__all__ = ["WorkedSolution", "derive"]
