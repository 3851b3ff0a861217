"""What the lectures demonstrate: geometry, sensitivity and generalisation."""

from svmqp.theory.active import ActiveRun, active_learning
from svmqp.theory.generalisation import LeaveOneOut, leave_one_out, simulate_risk
from svmqp.theory.grading import Grader, expect, expect_close
from svmqp.theory.mistake_driven import Perceptron, perceptron
from svmqp.theory.prices import sensitivity
from svmqp.theory.spectrum import spectrum_kernel

__all__ = [
    "ActiveRun",
    "Grader",
    "LeaveOneOut",
    "Perceptron",
    "active_learning",
    "expect",
    "expect_close",
    "leave_one_out",
    "perceptron",
    "sensitivity",
    "simulate_risk",
    "spectrum_kernel",
]
