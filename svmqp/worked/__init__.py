"""Worked solutions: a problem's dual derived in symbols, and a small one solved in fractions."""

from svmqp.worked.solution import WorkedSolution, WorkedStep, derive, methods

__all__ = ["WorkedSolution", "WorkedStep", "derive", "methods"]
