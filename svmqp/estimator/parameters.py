"""From scikit-learn's parameters to a kernel and a price C for each point."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, as_number, as_positive
from svmqp.errors import InputError
from svmqp.kernels import RBF, Function, Kernel, Linear, Polynomial, Precomputed, Sigmoid

KERNEL_NAMES = ("linear", "poly", "rbf", "sigmoid", "precomputed")


def require_choice(value: Any, name: str, choices: tuple[Any, ...]) -> None:
    """Refuse a parameter that is none of its choices."""
    if not isinstance(value, str | bool | np.bool_) or value not in choices:
        raise InputError(f"{name}={value!r} is unknown. Choose {' or '.join(map(repr, choices))}.")


def is_precomputed(kernel: Any) -> bool:
    """Whether X is a matrix of kernel values."""
    return isinstance(kernel, Precomputed) or (isinstance(kernel, str) and kernel == "precomputed")


def make_kernel(
    kernel: Any, degree: int, gamma: Any, coef0: float, X: np.ndarray, weights: np.ndarray
) -> Kernel:
    """The kernel that the parameters name. A function takes two arrays, as in scikit-learn."""
    if isinstance(kernel, Kernel):
        return kernel
    if callable(kernel):
        return Function(kernel, vectorised=True)
    require_choice(kernel, "kernel", KERNEL_NAMES)
    if kernel in ("linear", "precomputed"):
        return Linear() if kernel == "linear" else Precomputed()
    if isinstance(gamma, str):
        require_choice(gamma, "gamma", ("scale", "auto"))
        gamma = _scaled_gamma(X, weights) if gamma == "scale" else 1 / X.shape[1]
    if kernel == "rbf":
        return RBF(gamma=gamma)
    if kernel == "poly":
        return Polynomial(degree=degree, gamma=gamma, coef0=coef0)
    return Sigmoid(gamma=gamma, coef0=coef0)


def sample_weights(sample_weight: Any, m: int) -> np.ndarray:
    """One weight of 0 or more for each point."""
    weights = as_finite(1.0 if sample_weight is None else sample_weight, "sample_weight")
    if weights.shape not in ((), (m,)):
        raise InputError(
            f"sample_weight has the shape {weights.shape}. Give {m} weights, one for each point."
        )
    if weights.min() < 0 or weights.max() == 0:
        raise InputError(
            "sample_weight is negative somewhere, or every weight is zero. "
            "Give weights of 0 or more, and a positive one in each class."
        )
    return np.broadcast_to(weights, m)


def class_weights(class_weight: Any, classes: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The factor on C for each class, given the total sample weight of each."""
    if class_weight is None:
        return np.ones(len(classes))
    if not isinstance(class_weight, Mapping):
        require_choice(class_weight, "class_weight", ("balanced",))
        return totals.mean() / totals
    labels = classes.tolist()
    # A fold of cross-validation may lack a class, so a spare key alone is no mistake.
    unknown = [key for key in class_weight if key not in labels]
    if unknown and any(label not in class_weight for label in labels):
        raise InputError(
            f"class_weight names {unknown[0]!r}, which is not a class. Choose among {labels}."
        )
    return np.array([as_positive(class_weight.get(c, 1), f"class_weight[{c!r}]") for c in labels])


def prices(C: Any, weights: np.ndarray) -> np.ndarray:
    """C times each weight. A weight of 0 gives 0, even for a hard margin."""
    if as_number(C, "C") == np.inf:
        return np.where(weights > 0, np.inf, 0.0)
    for weight in (weights[weights > 0].min(), weights.max()):
        as_positive(as_positive(C, "C") * float(weight), "C times a point's weight")
    return as_number(C, "C") * weights


def _scaled_gamma(X: np.ndarray, weights: np.ndarray) -> float:
    """1 / (n·Var X), where a point of weight 2 counts as two points."""
    means = X.mean(axis=1)
    between = (means - np.average(means, weights=weights)) ** 2
    variance = np.average(X.var(axis=1) + between, weights=weights)
    return 1 / (X.shape[1] * variance) if variance > 0 and np.ptp(X) > 0 else 1.0
