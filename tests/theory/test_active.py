import numpy as np
import pytest

from svmqp import InputError, hard_margin, soft_margin
from svmqp.kernels import RBF, Precomputed
from svmqp.theory import active_learning
from tests.problems import blobs

LINE = hard_margin(np.arange(256), np.arange(256) >= 100)


@pytest.mark.parametrize("seed", range(3))
def test_on_a_line_it_needs_as_few_labels_as_bisection(seed):
    run = active_learning(LINE, 2 + 8, seed=seed)
    assert {99, 100} <= set(run.asked)
    assert [len(model.yf) for model in run.models] == list(range(2, 11))


def test_both_strategies_start_alike_and_never_ask_twice():
    pool = soft_margin(*blobs(10))
    margin, random = (active_learning(pool, 10, strategy=name) for name in ("margin", "random"))
    assert margin.asked[:2].tolist() == random.asked[:2].tolist()
    assert margin.asked.tolist() != random.asked.tolist()
    assert sorted(margin.asked) == sorted(random.asked) == list(range(10))


def test_a_gram_matrix_gives_the_same_queries():
    X, y = blobs(gap=2)
    kernel = RBF(gamma=0.2)
    pools = soft_margin(X, y, kernel=kernel), soft_margin(kernel(X), y, kernel=Precomputed())
    direct, precomputed = (active_learning(pool, 7).asked.tolist() for pool in pools)
    assert direct == precomputed


def test_bad_options_are_refused():
    with pytest.raises(InputError, match="from 2 to 256"):
        active_learning(LINE, 257)
    with pytest.raises(InputError, match="'margin' or 'random'"):
        active_learning(LINE, 5, strategy="best")
