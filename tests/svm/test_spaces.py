"""Products with K, against scikit-learn's kernel."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from svmqp.kernels import RBF
from svmqp.kernels.spaces import MANY_POINTS, KernelSpace


@pytest.mark.parametrize("rows", [slice(None), np.array([7, 1900, 7, 3])])
def test_repeated_points_give_the_same_values_and_terms(rows):
    random = np.random.default_rng(0)
    X = random.integers(3, size=(MANY_POINTS, 6)).astype(float)
    X[:50, 0] = 1e20  # these share a key, and most of them differ
    beta = random.normal(size=len(X)) * (random.random(len(X)) < 0.5)
    K = rbf_kernel(X[:, 1:], gamma=0.3) * np.exp(-0.3 * np.subtract.outer(X[:, 0], X[:, 0]) ** 2)
    values, terms = KernelSpace(RBF(gamma=0.3), X).values(beta, rows)
    assert values == pytest.approx(K[rows] @ beta, abs=1e-11)
    assert terms == pytest.approx(K[rows] @ abs(beta), abs=1e-11)
