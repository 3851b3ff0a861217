import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import svmqp
from svmqp import InputError, hard_margin, soft_margin
from svmqp.kernels import RBF, Linear, Polynomial, Sigmoid
from tests.problems import blobs


def assert_matrices(qp, **expected):
    for name, value in expected.items():
        assert_array_equal(getattr(qp, name), value, err_msg=name)


def test_the_four_problems_entry_for_entry():
    hard, soft = hard_margin([1, 3], [-1, 1]), soft_margin([1, 3], [-1, 1], C=[2, 5])
    assert_matrices(
        hard.primal(), P=[[1, 0], [0, 0]], c=[0, 0], G=[[1, 1], [-3, -1]], h=[-1, -1], k=[]
    )
    assert_matrices(
        soft.primal(),
        P=np.diag([1, 0, 0, 0]),
        c=[0, 0, 2, 5],
        d=0,
        G=[[1, 1, -1, 0], [-3, -1, 0, -1], [0, 0, -1, 0], [0, 0, 0, -1]],
        h=[-1, -1, 0, 0],
        variable_names=["w1", "b", "ξ1", "ξ2"],
    )
    both = {"P": [[1, -3], [-3, 9]], "c": [-1, -1], "A": [[-1, 1]], "k": [0]}
    assert_matrices(hard.dual(), **both, G=-np.eye(2), h=[0, 0])
    assert_matrices(soft.dual(), **both, G=[[-1, 0], [0, -1], [1, 0], [0, 1]], h=[0, 0, 2, 5])


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(degree=2), RBF(gamma=0.5)], ids=str)
@pytest.mark.parametrize(("C", "gap"), [(np.inf, 6), (2.0, 1.5)])
def test_the_mechanical_dual_is_the_written_dual(kernel, C, gap):
    svm = soft_margin(*blobs(15, gap=gap), C, kernel=kernel)
    primal = svm.primal()
    mechanical, written = svmqp.solve(primal.dual()), svmqp.solve(svm.dual())
    assert mechanical.objective == pytest.approx(written.objective)
    assert mechanical.x[len(primal.c) :][:15] == pytest.approx(written.x, abs=1e-6)


@pytest.mark.parametrize(
    "svm",
    [
        hard_margin(*blobs(15)),
        soft_margin(*blobs(15, gap=1.5)),
        soft_margin(*blobs(15, gap=1.5), kernel=RBF()),
        soft_margin([0, 1, 2], [-1, 1, 1], 100, kernel=Sigmoid(gamma=0.1, coef0=-1)),
    ],
    ids=str,
)
def test_the_maps_back_give_an_optimum(svm):
    primal, dual = svmqp.solve(svm.primal()), svmqp.solve(svm.dual())
    for variables in (
        svm.from_primal(primal.x, primal.lam),
        svm.from_dual(dual.x, dual.lam, dual.nu),
    ):
        svmqp.check(svm, **variables._asdict()).assert_passed()


@pytest.mark.parametrize(
    ("X", "y", "C", "message"),
    [
        ([[1, 2], [3, np.nan]], [0, 1], 1, "NaN in row 2"),
        ([np.inf, 1], [0, 1], 1, "infinite value in row 1"),
        ([1, 2, 3], [0, 1, np.nan], 1, "row 3"),
        ([1, 2, 3], ["a", np.nan, "a"], 1, "row 2"),
        ([1, 2, 3], pd.array(["a", "b", None], dtype="string"), 1, "row 3"),
        ([1, 2, 3], [0, 1], 1, "3 rows and y has 2"),
        ([], [], 1, "no rows"),
        ([[1, 2], [3]], [0, 1], 1, "equal length"),
        (["a", "b"], [0, 1], 1, "real numbers"),
        ([1, 2], [1, 1], 1, "only one class"),
        ([1, 2, 3], [1, 2, 3], 1, "3 classes"),
        ([1, 2], [0, 1], 0, "C must be positive"),
        ([1, 2], [0, 1], np.nan, "C must be positive"),
        ([1, 2], [0, 1], 1e300, "too extreme"),
        ([1, 2], [0, 1], "1/3", "Give a number"),
        (None, None, 1, "X is None"),
        ([1, 2], [0, 1], [1, -1], r"C\[1\] must be positive"),
        ([1, 2], [0, 1], [1, 1, 1], "needs the length 2"),
    ],
)
def test_bad_input_is_named(X, y, C, message):
    with pytest.raises(InputError, match=message):
        soft_margin(X, y, C)


@pytest.mark.parametrize(
    "X",
    [
        [100, 250],
        np.array([100, 250], dtype=np.uint8),
        np.array([[100], [250]], dtype=np.float32),
        pd.DataFrame({"size": [100.0, 250.0]}),
        np.array([[100.0], [250.0]]),
    ],
)
def test_any_container_works_and_is_left_alone(X):
    before = np.array(X)
    assert svmqp.fit(hard_margin(X, pd.Series(["no", "yes"]))).w == pytest.approx([1 / 75])
    assert_array_equal(X, before)
    assert not isinstance(X, np.ndarray) or X.flags.writeable


@pytest.mark.parametrize(
    ("labels", "positive", "y"),
    [
        (["dog", "cat"], None, [1, -1]),
        (["dog", "cat"], "cat", [-1, 1]),
        (["+1", "-1"], None, [1, -1]),
        (["+", "-"], None, [1, -1]),
        (["10", "9"], None, [1, -1]),
        ([True, False], None, [1, -1]),
        ([0, 1], 0, [1, -1]),
    ],
)
def test_which_label_is_positive(labels, positive, y):
    svm = hard_margin([1, 3], labels, positive=positive)
    assert svm.y.tolist() == y
    assert svmqp.fit(svm).predict([1, 3]).tolist() == labels


@pytest.mark.parametrize(
    "attempt",
    [
        lambda X, y: soft_margin(X[:5001], y[:5001]).dual(),
        lambda X, y: soft_margin(X[:5001], y[:5001], kernel=RBF()).primal(),
        lambda X, y: svmqp.fit(soft_margin(X[:5001], y[:5001], kernel=Sigmoid())),
        lambda X, y: svmqp.certify(soft_margin(X[:5001], y[:5001])),
        lambda X, y: svmqp.fit(soft_margin(X, y)),
    ],
)
def test_an_oversized_qp_is_refused_before_it_is_allocated(attempt):
    X, y = blobs(200_001)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"limited to.*smo.*ipm"):
            attempt(X, y)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()
