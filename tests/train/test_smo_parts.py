"""The row cache, the Newton step and the threads of the tuned SMO."""

from functools import partial

import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from threadpoolctl import threadpool_info, threadpool_limits

import svmqp
from svmqp.backends.smo import ascent
from svmqp.backends.smo.dual import Dual
from svmqp.backends.smo.entries import Entries, entries_for
from svmqp.backends.smo.gram import CachedGram, row_caches
from svmqp.backends.smo.newton import newton_step
from svmqp.kernels import RBF, Polynomial
from tests.problems import blobs


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


KERNELS = {
    RBF(gamma=0.1): partial(rbf_kernel, gamma=0.1),
    Polynomial(degree=5, gamma=0.01, coef0=0.5): partial(
        polynomial_kernel, degree=5, gamma=0.01, coef0=0.5
    ),
}


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize(("C", "dtype"), [(1, np.float32), (np.inf, np.float64)])
@pytest.mark.parametrize("size", [3000, 10**6])
def test_cache_is_right_and_within_its_budget(size, C, dtype, kernel):
    rng, X = np.random.default_rng(0), blobs(90, 12)[0]
    caches = row_caches(entries_for(kernel, X, C), [0, 20, 50, 90], size)
    gram, numbers = CachedGram([caches[0], caches[2]]), np.r_[0:20, 50:90]
    K, close = KERNELS[kernel](X[numbers]), {"abs": 100 * float(np.finfo(dtype).eps), "rel": 0}
    for _ in range(30):
        points, weights = np.sort(rng.choice(60, 15, replace=False)), rng.normal(size=15)
        assert gram.square(points) == pytest.approx(K[np.ix_(points, points)], **close)
        combination = gram.combine(points, weights, rng.random(15) < 0.8)
        assert combination == pytest.approx(weights @ K[points], **close)
    assert caches[0].store.dtype == dtype
    assert sum(part.store.nbytes for part in caches) <= size


@pytest.mark.parametrize("kernel", [RBF(), Polynomial(), Polynomial(gamma=1e-30, coef0=0)], ids=str)
def test_float32_is_not_used_where_it_is_too_coarse(kernel):
    assert entries_for(kernel, 1000 * blobs(50)[0], 1.0).dtype == np.float64


def test_rows_that_fit_are_computed_once():
    computed = []

    class Counting(Entries):
        def __call__(self, rows, columns):
            computed.extend(rows.tolist())
            return super().__call__(rows, columns)

    gram = CachedGram(row_caches(Counting(RBF(), blobs(30)[0]), [0, 30], 10**6))
    for points in np.random.default_rng(0).permuted(np.tile(np.arange(8), (20, 1)), axis=1)[:, :3]:
        gram.combine(points, np.ones(3), np.ones(3, dtype=bool))
    assert sorted(computed) == list(range(8))


def test_a_corrupt_cache_cannot_produce_a_pass(monkeypatch):
    svm = svmqp.soft_margin(*blobs(600, gap=2), kernel=RBF())
    monkeypatch.setattr(
        "svmqp.backends.smo.driver.entries_for", lambda *_: Entries(RBF(gamma=9), svm.X)
    )
    with pytest.raises(svmqp.SolverError):
        svmqp.fit(svm, "smo", polish=False)


@pytest.mark.parametrize(("cap", "expected"), [(9, [2, 0, -2]), (1, [1, 0.5, -1.5])])
def test_newton_step_holds_a_point_at_its_bound(cap, expected):
    # With K = I the optimum is the nearest point to t that sums to 0 and lies in the box.
    dual = Dual(np.zeros(3), np.array([3.0, 1, -1]), np.full(3, -9.0), np.array([cap, 9.0, 9]))
    newton_step(np.eye(3), dual, 0.0)
    assert dual.beta == pytest.approx(expected, abs=1e-12)
    assert dual.t == pytest.approx(np.array([3, 1, -1]) - expected, abs=1e-12)


def test_threads_do_not_change_the_answer():
    svm = svmqp.soft_margin(*blobs(1500, 300, gap=3), kernel=RBF(gamma=0.002))
    answers = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            answers.append(svmqp.fit(svm, "smo").alpha)
    assert answers[0] == pytest.approx(answers[1], abs=1e-9)


def test_ctrl_c_leaves_blas_as_it_was(monkeypatch):
    def interrupt(*_):
        assert min(blas_threads()) == 1
        raise KeyboardInterrupt

    monkeypatch.setattr(ascent, "update_pairs", interrupt)
    with threadpool_limits(2):
        before = blas_threads()
        with pytest.raises(KeyboardInterrupt):
            svmqp.fit(svmqp.soft_margin(*blobs()), "smo")
        assert blas_threads() == before
