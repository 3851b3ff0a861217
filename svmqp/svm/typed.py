"""The SVM for a typed list of points, with the kernel that its formula states."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.errors import InputError
from svmqp.kernels import RBF, Kernel, Linear, Polynomial
from svmqp.kernels.given import KernelLike
from svmqp.language.evaluation import evaluate
from svmqp.language.listed import ListedPoints
from svmqp.language.printing import to_text
from svmqp.language.tree import Call, Node, Number, Power, names
from svmqp.svm.problem import SVM, hard_margin, soft_margin
from svmqp.tolerances import NEGLIGIBLE

# Pairs of points on which a formula must agree with the kernel that it is taken for.
_SAMPLES = (([1, -2], [3, 1]), ([2, 1], [0, -1]), ([1, 1], [2, 3]), ([-1, 3], [-1, 2]))


def listed_svm(read: ListedPoints, data: Mapping[str, Any], kernel: KernelLike | None) -> SVM:
    """The SVM for what was `read`. A C among the `data`, or a `kernel`, replaces the text's."""
    if others := [name for name in data if name != "C"]:
        raise InputError(f"A list of points takes C and kernel, and not {others[0]}. Leave it out.")
    C = data.get("C", read.C)
    is_whole = kernel is None and not data  # so the text alone states the problem
    if kernel is None:
        kernel = kernel_of(read.kernel) if read.kernel else Linear()
    if read.margin == "hard" and C is not None:
        raise InputError('A hard margin has no C. Leave it out, or write "soft margin".')
    if read.margin is None and C is None:
        raise InputError('Say which SVM this is: begin with "hard margin", or add C = 1.')
    if read.margin == "hard":
        svm = hard_margin(read.X, read.y, kernel=kernel)
    else:
        svm = soft_margin(read.X, read.y, 1 if C is None else C, kernel=kernel)
    return svm._with(_as_read=read.as_text()) if is_whole else svm


def kernel_of(formula: Node) -> Kernel:
    """The linear, polynomial or RBF kernel that a formula in two points states."""
    refusal = InputError(
        f"The kernel {to_text(formula):.60} is not known. Write x·z, (1 + x·z)^2 or "
        "exp(-||x - z||^2/2) with any numbers, or give kernel= as an argument."
    )
    if len(points := names(formula)) != 2:
        raise refusal

    def at(node: Node, x: list[Any], z: list[Any]) -> Any:
        if np.ndim(value := evaluate(node, dict(zip(points, (x, z), strict=True)))):
            raise refusal
        return value

    base, degree = formula, Fraction(1)
    if isinstance(formula, Power) and isinstance(formula.exponent, Number):
        base, degree = formula.base, formula.exponent.value
    if isinstance(formula, Call) and formula.function == "exp":
        kernel: Kernel = RBF(gamma=float(-at(formula.arguments[0], [1, 0], [0, 0])))
    else:
        constant = at(base, [0, 0], [0, 0])
        gamma = at(base, [1, 0], [1, 0]) - constant
        if gamma <= 0 or degree.denominator > 1:
            raise refusal
        is_linear = (degree, gamma, constant) == (1, 1, 0)
        gamma, constant = (int(n) if n == int(n) else n for n in (gamma, constant))
        kernel = (
            Linear() if is_linear else Polynomial(degree=int(degree), gamma=gamma, coef0=constant)
        )
    for x, z in _SAMPLES:
        if not np.isclose(float(at(formula, x, z)), kernel([x], [z])[0, 0], NEGLIGIBLE, 0):
            raise refusal
    return kernel
