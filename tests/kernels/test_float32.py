"""A Gram matrix that was computed in float32 is convex to that precision."""

import numpy as np
import pytest
from sklearn import svm as libsvm
from sklearn.datasets import load_iris
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel

import svmqp
from svmqp.kernels import Precomputed

X, y = load_iris(return_X_y=True)
K = linear_kernel(X.astype("float32"))


@pytest.mark.parametrize("kernel", [linear_kernel, rbf_kernel])
def test_the_estimator_predicts_as_scikit_learn_does(kernel):
    K = kernel(X.astype("float32"))
    ours, theirs = (make(kernel="precomputed").fit(K, y) for make in (svmqp.SVC, libsvm.SVC))
    assert np.array_equal(ours.predict(K), theirs.predict(K))


@pytest.mark.parametrize("backend", ["clarabel", "smo"])
def test_fit_finds_the_optimum_of_the_points_themselves(backend):
    model = svmqp.fit(svmqp.soft_margin(K, y == 2, kernel=Precomputed()), backend)
    expected = svmqp.fit(svmqp.soft_margin(X, y == 2)).objective
    assert model.objective == pytest.approx(expected, rel=1e-4)
    assert str(model.report).count("came in float32") == 1


def test_so_does_a_named_problem():
    ours = svmqp.fit(svmqp.problems.squared_hinge(K, y == 2, 1, kernel=Precomputed()))
    expected = svmqp.fit(svmqp.problems.squared_hinge(X, y == 2, 1)).objective
    assert ours.objective == pytest.approx(expected, rel=1e-4)


def test_the_same_numbers_in_float64_and_a_real_fault_are_refused():
    for wrong in (K.astype(float), K - np.eye(len(K), dtype="float32")):
        with pytest.raises(svmqp.NotConvexError):
            svmqp.fit(svmqp.soft_margin(wrong, y == 2, kernel=Precomputed()))
