"""Judging anybody's numbers, formulas and steps, on any problem.

Read `parts` first: it is the table of all that can be asked. `check` sorts an answer by that table,
and `numbers` judges the numbers against the problem's answer `key`.
"""

from svmqp.grading.exercises import Grader, expect, expect_close
from svmqp.grading.hints import HINTS
from svmqp.grading.keys import optima_of

__all__ = ["HINTS", "Grader", "expect", "expect_close", "optima_of"]
