"""The row cache, the Newton step and the threads of the tuned SMO."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import threadpool_info, threadpool_limits

import svmqp
from svmqp.kernels import RBF
from svmqp.train.smo import ascent, cache
from svmqp.train.smo.dual import Dual
from svmqp.train.smo.gram import CachedGram, row_caches
from svmqp.train.smo.newton import newton_step
from tests.problems import blobs


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


@pytest.mark.parametrize(("C", "accuracy"), [(1, 1e-5), (np.inf, 1e-12)])
@pytest.mark.parametrize("size", [3000, 10**6])
def test_cache_is_right_and_within_its_budget(size, C, accuracy):
    rng, X = np.random.default_rng(0), blobs(90, 12)[0]
    caches = row_caches(RBF(gamma=0.1), X, [0, 20, 50, 90], size, C)
    gram, numbers = CachedGram([caches[0], caches[2]]), np.r_[0:20, 50:90]
    K = rbf_kernel(X[numbers], gamma=0.1)
    for _ in range(30):
        points, weights = np.sort(rng.choice(60, 15, replace=False)), rng.normal(size=15)
        assert gram.square(points) == pytest.approx(K[np.ix_(points, points)], abs=accuracy)
        assert gram.combine(points, weights) == pytest.approx(weights @ K[points], abs=accuracy)
        gram.retire(points[:4])
    assert sum(part.store.nbytes for part in caches) <= size


def test_cached_rows_are_not_computed_again():
    X, computed = blobs(30)[0], []

    def counting(rows, *rest):
        computed.extend(rows.tolist())
        cache.in_double(RBF(), X)(rows, *rest)

    rows = cache.RowCache(counting, 30, slice(0, 30), np.float64, 4 * 30 * 8)  # room for all four
    for points in ([0, 1], [0, 2], [0, 3], [0, 2], [1]):
        rows.combine(np.array(points), np.ones(len(points)))
    assert sorted(computed) == [0, 1, 2, 3]


def test_a_corrupt_cache_cannot_produce_a_pass(monkeypatch):
    svm = svmqp.soft_margin(*blobs(600, gap=2), kernel=RBF())
    in_double = cache.in_double
    monkeypatch.setattr("svmqp.train.smo.gram.in_single", lambda *_: None)
    monkeypatch.setattr("svmqp.train.smo.gram.in_double", lambda _, X: in_double(RBF(gamma=9), X))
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
