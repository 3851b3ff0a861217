"""Otter hands each case the student's variables of these names, or None for one never defined."""

from otter.test_files import test_case

import svmqp
from svmqp import homework

OK_FORMAT = False
name = "margin"

SVM = svmqp.hard_margin([[0, 0], [3, 0], [0, 3]], [-1, 1, 1])


# A bare @test_case would take the function for the name of the case, and pass everybody.
@test_case(points=2)
def test_w_and_b(w, b):
    homework.mark(SVM, {"w": w, "b": b}, {"w": 1, "b": 1}).assert_right()


@test_case(points=1)
def test_alpha(alpha):
    homework.mark(SVM, {"alpha": alpha}, {"alpha": 1}).assert_right()
