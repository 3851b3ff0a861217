"""Checking anybody's numbers and matrices, and naming the mistake."""

from svmqp.svm.grading.formulation import check_formulation
from svmqp.svm.grading.numbers import check

__all__ = ["check", "check_formulation"]
