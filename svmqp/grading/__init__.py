"""Anybody's numbers and matrices, on any problem, with the mistakes that explain them."""

from svmqp.grading.exercises import Grader, expect, expect_close

__all__ = ["Grader", "expect", "expect_close"]
