"""`from exercises import grade`, for notebooks in this folder. The checks are svmqp.exercises."""

from svmqp.exercises import applications, grade, machines, optimization

__all__ = ["applications", "grade", "machines", "optimization"]
