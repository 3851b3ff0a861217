"""The integer linear algebra under solve_exact, checked by substitution."""

import numpy as np
import pytest

from svmqp import InputError
from svmqp.exact.clock import Clock
from svmqp.exact.definiteness import negative_direction
from svmqp.exact.lifting import _primes, has_null_vector, independent_columns, solve_nonsingular


def long_integers(rng, shape, words):
    parts = rng.integers(-(10**9), 10**9, (words, *shape)).astype(object)
    return sum(part * 10 ** (9 * i) for i, part in enumerate(parts))


@pytest.mark.parametrize("seed", range(30))
def test_solutions_and_null_vectors(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 22)
    rank = n if seed % 3 else rng.integers(n)
    B, r = long_integers(rng, (n, rank), 1 + seed % 3), long_integers(rng, (n,), 1 + seed % 7)
    H = B @ long_integers(rng, (rank, n), 1)
    assert has_null_vector(np.vstack([H, 3 * H[:2]]), Clock(60)) == (rank < n)
    assert len(independent_columns(B @ B.T, Clock(60))) == rank
    if rank == n:
        x = solve_nonsingular(H, r, Clock(60))
        assert x.denominator > 0 and np.all(H @ x.integers == r * x.denominator)


def test_an_answer_too_long_is_refused():
    H = np.diag(np.full(100, 10**700, dtype=object)) + 1
    with pytest.raises(InputError, match="digits in each fraction"):
        solve_nonsingular(H, H.diagonal(), Clock(60))


def test_a_determinant_that_the_prime_divides():
    H, r = np.eye(20, dtype=int).astype(object), np.arange(20).astype(object)
    H[:2, :2] = [[next(_primes()) + 1, 1], [1, 1]]
    x = solve_nonsingular(H, r, Clock(60))
    assert np.all(H @ x.integers == r * x.denominator) and not has_null_vector(H, Clock(60))


@pytest.mark.parametrize("n", [8, 14])
@pytest.mark.parametrize("words", [1, 2, 6])
@pytest.mark.parametrize("rank", [0, 3, -1, None])
def test_semidefinite_or_off_by_one(rank, words, n):
    rank = n if rank is None else rank % n
    B = long_integers(np.random.default_rng(rank), (n, rank), words)
    H = B @ B.T
    assert negative_direction(H, Clock(60)) is None
    for places in ([(7, 7)], [(6, 7), (7, 6)])[: n - rank]:
        wrong = H.copy()
        for place in places:
            wrong[place] -= 1
        u = negative_direction(wrong, Clock(60))
        assert u @ wrong @ u < 0
