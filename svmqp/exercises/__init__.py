"""The course's exercises: `grade("1.1", functional=..., geometric=...)` judges an answer.

These files hold the answers, so reading on spoils the exercises.
"""

from svmqp.exercises import applications, general, machines, optimization
from svmqp.exercises.grader import grade

__all__ = ["applications", "general", "grade", "machines", "optimization"]
