"""`backend="auto"`: the method whose estimated time is less.

The constants are microseconds on one core, fitted to timings of dense and of bag-of-words data.
Only the ratio of the two estimates matters. `python -m benchmarks auto-grid` tests the choice.
"""

import numpy as np

from svmqp.backends.attempts import Method
from svmqp.backends.registry import IPM, MAX_IPM_UNKNOWNS, SMO
from svmqp.kernels import Kernel, Linear


def fastest_method(kernel: Kernel, X: np.ndarray, C: np.ndarray, m: int) -> Method:
    """The method for two-class problems on m of the points X, whose prices are C.

    >>> X = np.random.default_rng(0).normal(size=(1000, 500))
    >>> [fastest_method(Linear(), X[:, :n], np.full(1000, 0.1), 1000).name for n in (10, 500)]
    ['ipm', 'smo']
    """
    n = X.shape[-1]
    if not isinstance(kernel, Linear) or min(m, n) > MAX_IPM_UNKNOWNS:
        return SMO
    with np.errstate(all="ignore"):
        hardness = C[C > 0].mean() * X[:: 1 + len(X) // 500].var(axis=0).sum()
    return SMO if smo_time(m, n, hardness) < ipm_time(m, n) else IPM


def ipm_time(m: int, n: int) -> float:
    """A dozen Newton systems, whatever C is."""
    return 10_000 + m * (8 + 0.1 * n + 0.0009 * n * min(m, n))


def smo_time(m: int, n: int, hardness: float) -> float:
    """Rounds multiply with `hardness`, C·mean‖x − mean x‖², until the classes come apart.

    That happens the sooner, the fewer points there are for each feature. With more than a few, the
    classes may never part, and at a vast `hardness` pair updates then crawl.
    """
    rounds = 1 + min(0.5 * hardness**0.5, np.inf if hardness > 1e5 and m > 3 * n else 0.4 * m / n)
    return 6_000 + rounds * m * (14 + 0.1 * n + 1e-5 * m * n)
