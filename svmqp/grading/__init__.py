"""Anybody's numbers and matrices, on any problem, with the mistakes that explain them."""

from svmqp.grading.exercises import Grader, expect, expect_close
from svmqp.grading.hints import HINTS
from svmqp.grading.keys import optima_of

__all__ = ["HINTS", "Grader", "expect", "expect_close", "optima_of"]
