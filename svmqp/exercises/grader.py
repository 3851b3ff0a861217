"""The grader of the course, and what its checks share."""

import numpy as np

import svmqp
from svmqp.arrays import as_finite
from svmqp.theory import Grader, expect

grade = Grader()

# Answers worked by hand come with a few digits.
BY_HAND = 1e-4


def clouds(m, n, *, gap, seed=0):
    """Points that the student has not seen, so that only a general answer passes."""
    y = np.where(np.arange(m) % 3 == 0, -1.0, 1.0)
    return np.random.default_rng(seed).normal(1, 1, (m, n)) + gap * y[:, None], y


def numbers(answer, name, shape):
    """The answer as an array of this shape."""
    array = as_finite(answer, name)
    expect(array.shape == shape, f"{name} has the shape {array.shape}, and should have {shape}.")
    return array


def parts(answer, *names):
    """The values that a function returned, by name."""
    complete = isinstance(answer, tuple | list) and len(answer) == len(names)
    expect(complete, f"Return {len(names)} values: {', '.join(names)}.")
    return dict(zip(names, answer, strict=True))


def separable(X, y, kernel=None):
    """Whether a hard margin exists."""
    try:
        svmqp.fit(svmqp.hard_margin(X, y, kernel=kernel or svmqp.kernels.Linear()))
    except svmqp.NotSeparableError:
        return False
    return True
