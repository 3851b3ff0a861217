"""The course's exercises: `grade("1.1", functional=..., geometric=...)` judges an answer.

Read `grader.py` first. It has what the checks share, and each other file has the checks of some
lessons. These files hold the answers, so reading on spoils the exercises.
"""

from svmqp.exercises import applications, general, machines, modelling, optimization
from svmqp.exercises.grader import grade

__all__ = ["applications", "general", "grade", "machines", "modelling", "optimization"]
