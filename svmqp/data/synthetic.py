"""The lecture sets: seeded points in the plane, within about [−3, 3]², with y = ±1."""

import math
from numbers import Integral, Real

import numpy as np

from svmqp.data.limits import MAX_ROWS
from svmqp.errors import InputError

Points = tuple[np.ndarray, np.ndarray]

# The unit normal of the line that divides the linear sets, and a unit vector along it.
_ACROSS = np.array([0.8, 0.6])
_ALONG = np.array([-0.6, 0.8])


def separable(*, m: int = 40, seed: int = 0) -> Points:
    """Two clouds that a line separates, with a geometric margin of at least 0.5.

    Args:
        m: The number of points.
        seed: The same seed gives the same points.

    >>> X, y = separable(m=6)
    >>> X.shape, y.tolist()
    ((6, 2), [1.0, -1.0, 1.0, -1.0, 1.0, -1.0])
    """
    rng, y = _start(m, seed)
    # Uniform in an ellipse on each side, so that no seed can bring the classes closer.
    disc = np.sqrt(rng.uniform(size=(m, 1))) * _on_circle(rng.uniform(0, 2 * np.pi, m))
    return np.outer(1.45 * y + 0.95 * disc[:, 0], _ACROSS) + np.outer(1.9 * disc[:, 1], _ALONG), y


def overlapping(*, m: int = 60, seed: int = 0) -> Points:
    """Two Gaussians with one covariance, so that the best boundary is a line, and makes errors.

    The means are ±(0.72, 0.54). The standard deviation is 0.7 along them and 1 across them.

    Args:
        m: The number of points.
        seed: The same seed gives the same points.

    >>> X, y = overlapping(m=100_000)
    >>> X[y > 0].mean(axis=0).round(1)
    array([0.7, 0.5])
    """
    rng, y = _start(m, seed)
    z = rng.standard_normal((m, 2))
    return np.outer(0.9 * y + 0.7 * z[:, 0], _ACROSS) + np.outer(z[:, 1], _ALONG), y


def outlier(*, m: int = 41, seed: int = 0) -> Points:
    """`separable(m=m - 1)`, and one last point of class +1 that lies beside the other class.

    A line still separates the classes, but the margin falls from at least 0.5 to at most 0.15.

    Args:
        m: The number of points, with the outlier.
        seed: The same seed gives the same points.

    >>> X, y = outlier(m=7)
    >>> np.array_equal(X[:-1], separable(m=6)[0]), float(y[-1])
    (True, 1.0)
    """
    _start(m, seed, least=3)
    X, y = separable(m=m - 1, seed=seed)
    negatives = X[y < 0]
    foremost = negatives[np.argmax(negatives @ _ACROSS)]
    return np.vstack([X, foremost + 0.3 * _ACROSS]), np.append(y, 1.0)


def xor(*, m: int = 60, seed: int = 0) -> Points:
    """Four clouds, one in each quadrant, with y = sign(x₁x₂). No line separates them.

    Args:
        m: The number of points.
        seed: The same seed gives the same points.

    >>> X, y = xor()
    >>> np.array_equal(y, np.sign(X[:, 0] * X[:, 1]))
    True
    """
    rng, y = _start(m, seed, least=4)
    side = np.where(np.arange(m) % 4 < 2, 1.0, -1.0)
    quadrant = np.column_stack([side, side * y])
    return quadrant * (0.2 + 2.6 * rng.beta(3, 3, (m, 2))), y


def moons(*, m: int = 80, noise: float = 0.2, seed: int = 0) -> Points:
    """Two interlocking half circles, blurred by Gaussian noise.

    A point is y·(1.7 cos θ − 0.85, 1.7 sin θ − 0.4) plus the noise, with θ from 0 to π.

    Args:
        m: The number of points.
        noise: The standard deviation of the noise.
        seed: The same seed gives the same points.

    >>> X, y = moons(m=3, noise=0)
    >>> X.round(2).tolist()
    [[0.85, -0.4], [0.85, -1.3], [-2.55, -0.4]]
    """
    rng, y = _start(m, seed, noise=noise)
    upper = 1.7 * _on_circle(np.linspace(0, np.pi, m)) - [0.85, 0.4]
    return y[:, None] * upper + noise * rng.standard_normal((m, 2)), y


def circles(*, m: int = 80, noise: float = 0.2, seed: int = 0) -> Points:
    """Class +1 on a circle of radius 1 and class −1 on one of radius 2.3, with Gaussian noise.

    Args:
        m: The number of points.
        noise: The standard deviation of the noise.
        seed: The same seed gives the same points.

    >>> X, y = circles(m=4, noise=0)
    >>> np.linalg.norm(X, axis=1)
    array([1. , 2.3, 1. , 2.3])
    """
    rng, y = _start(m, seed, noise=noise)
    radius = np.where(y > 0, 1.0, 2.3)
    angle = np.linspace(0, 2 * np.pi, m, endpoint=False)
    return radius[:, None] * _on_circle(angle) + noise * rng.standard_normal((m, 2)), y


def degenerate() -> Points:
    """Seven points whose hard margin has w = (1, 0) and b = 0, but more than one optimal α.

    Points 0 and 1 coincide, and share α₀ + α₁ = ½ in any way; α₄ = ½. Points 2 and 5 lie on the
    margin, yet have α = 0 in every optimum. Points 3 and 6 lie beyond it.

    >>> X, y = degenerate()
    >>> (y * X[:, 0]).tolist()  # the margins y(w·x + b)
    [1.0, 1.0, 1.0, 2.5, 1.0, 1.0, 2.5]
    """
    X = np.array([[1, 0], [1, 0], [1, 2], [2.5, -1], [-1, 0], [-1, -2], [-2.5, 1]], dtype=float)
    return X, np.sign(X[:, 0])


def quadratic(*, m: int = 12, noise: float = 0.4, seed: int = 0) -> Points:
    """Points (x, t) for regression: t = x²/2 − 2, plus Gaussian noise.

    x is sorted, with one point at random in each of m equal parts of [−3, 3].

    Args:
        m: The number of points.
        noise: The standard deviation of the noise.
        seed: The same seed gives the same points.

    >>> x, t = quadratic(noise=0)
    >>> bool(np.allclose(t, x**2 / 2 - 2))
    True
    """
    rng, _ = _start(m, seed, noise=noise)
    x = -3 + 6 * (np.arange(m) + rng.uniform(size=m)) / m
    return x, x**2 / 2 - 2 + noise * rng.standard_normal(m)


def _on_circle(angle: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _start(
    m: int, seed: int, *, least: int = 2, noise: float = 0.0
) -> tuple[np.random.Generator, np.ndarray]:
    """A generator, and labels that alternate, so that the first few points hold both classes."""
    if not (isinstance(m, Integral) and least <= m <= MAX_ROWS):
        raise InputError(f"m={m!r}. Give a whole number of points, from {least} to {MAX_ROWS:,}.")
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"seed={seed!r}. Give a whole number, from 0.")
    if not (isinstance(noise, Real) and 0 <= noise < math.inf):
        raise InputError(f"noise={noise!r}. Give a standard deviation, from 0.")
    return np.random.default_rng(seed), np.where(np.arange(m) % 2 == 0, 1.0, -1.0)
