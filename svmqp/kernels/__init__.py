"""Kernels: inner products K(x, z) = φ(x)·φ(z) in a feature space.

Wherever a kernel is expected, a Python function of two points serves too.

Read `base.py` first, and then `standard.py`.
"""

from svmqp.kernels.base import Kernel
from svmqp.kernels.given import Function, Precomputed
from svmqp.kernels.mercer import MercerTest, mercer_test
from svmqp.kernels.standard import RBF, Linear, Polynomial, Sigmoid

__all__ = [
    "RBF",
    "Function",
    "Kernel",
    "Linear",
    "MercerTest",
    "Polynomial",
    "Precomputed",
    "Sigmoid",
    "mercer_test",
]
