"""The integer linear algebra under solve_exact, checked by substitution."""

import numpy as np
import pytest

from svmqp import InputError
from svmqp.train.exact.clock import Clock
from svmqp.train.exact.convexity import negative_direction
from svmqp.train.exact.lifting import _primes, solve_or_null


def long_integers(rng, shape, words):
    parts = rng.integers(-(10**9), 10**9, (words, *shape)).astype(object)
    return sum(part * 10 ** (9 * i) for i, part in enumerate(parts))


@pytest.mark.parametrize("seed", range(30))
def test_solutions_and_null_vectors(seed):
    rng = np.random.default_rng(seed)
    n, rank = rng.integers(1, 12, 2)
    B, r = long_integers(rng, (n, rank), 1 + seed % 4), long_integers(rng, (n,), 1 + seed % 7)
    x, singular = solve_or_null(B @ B.T, r, Clock(60))
    assert singular == (rank < n)
    assert x.integers.any()
    assert np.all(B @ B.T @ x.integers == (0 if singular else r * x.denominator))


def test_an_answer_too_long_is_refused():
    H = np.diag(np.full(100, 10**700 + 1, dtype=object))
    with pytest.raises(InputError, match="digits in each fraction"):
        solve_or_null(H, H.diagonal(), Clock(60))


def test_a_pivot_that_the_prime_divides():
    p = next(_primes())
    H, r = np.array([[p, 1], [1, 5]], dtype=object), np.array([1, 2], dtype=object)
    x, singular = solve_or_null(H, r, Clock(60))
    assert not singular and np.all(H @ x.integers == r * x.denominator)


@pytest.mark.parametrize("words", [1, 2, 6])
@pytest.mark.parametrize("rank", [0, 3, 7, 8])
def test_semidefinite_or_off_by_one(rank, words):
    B = long_integers(np.random.default_rng(rank), (8, rank), words)
    H = B @ B.T
    assert negative_direction(H, Clock(60)) is None
    for places in ([(7, 7)], [(6, 7), (7, 6)]) if rank < 7 else [[(7, 7)]] * (rank == 7):
        wrong = H.copy()
        for place in places:
            wrong[place] -= 1
        u = negative_direction(wrong, Clock(60))
        assert u @ wrong @ u < 0
