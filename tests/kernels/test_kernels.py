import numpy as np
import pytest
from sklearn.metrics import pairwise

import svmqp
from svmqp import InputError
from svmqp.kernels import RBF, Function, Linear, Polynomial, Precomputed, Sigmoid, mercer_test


@pytest.mark.parametrize("n", [2, 20])
@pytest.mark.parametrize(
    ("kernel", "metric", "parameters"),
    [
        (Linear(), "linear", {}),
        (Polynomial(), "poly", {"degree": 3, "gamma": 1, "coef0": 1}),
        (
            Polynomial(degree=9, gamma=0.1, coef0=-2),
            "poly",
            {"degree": 9, "gamma": 0.1, "coef0": -2},
        ),
        (RBF(), "rbf", {"gamma": 1}),
        (RBF(sigma=2), "rbf", {"gamma": 1 / 8}),
        (Sigmoid(), "sigmoid", {"gamma": 1, "coef0": 0}),
        (Function(np.dot), "linear", {}),
        (Function(pairwise.laplacian_kernel, vectorised=True), "laplacian", {}),
    ],
)
def test_values_match_scikit_learn(kernel, metric, parameters, n):
    X, Z = np.random.default_rng(n).normal(size=(2, 6, n))
    expected = pairwise.pairwise_kernels(X, Z[:4], metric=metric, **parameters)
    np.testing.assert_allclose(kernel(X, Z[:4]), expected, rtol=1e-10)


@pytest.mark.parametrize(
    "kernel", [Linear(), Polynomial(degree=4, gamma=0.3, coef0=2), Polynomial(degree=2, coef0=0)]
)
def test_features_reproduce_the_kernel(kernel):
    X = np.random.default_rng(0).normal(size=(7, 3))
    Phi = kernel.features(X)
    assert Phi.shape[1] == kernel.n_features(3)
    np.testing.assert_allclose(Phi @ Phi.T, kernel(X), atol=1e-12)


@pytest.mark.parametrize("n", [2, 20])
def test_rbf_is_accurate_far_from_the_origin(n):
    X = np.random.default_rng(0).normal(size=(10, n)) + np.repeat([1e8, -1e6], 5)[:, None]
    expected = np.exp(-0.1 * ((X[:, None] - X) ** 2).sum(axis=2))
    np.testing.assert_allclose(RBF(gamma=0.1)(X), expected, rtol=1e-12)


def test_mercer_test():
    assert mercer_test(RBF(), np.linspace(0, 1, 200))
    assert mercer_test(Sigmoid(), [1, 2]).smallest_eigenvalue == pytest.approx(-0.0909, abs=1e-4)
    only_centred = mercer_test(Sigmoid(gamma=0.1, coef0=-1), [0, 1, 2])
    assert only_centred.convex and not only_centred.passed


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: RBF(gamma=0), "gamma must be positive"),
        (lambda: RBF(gamma=1, sigma=1), "only one"),
        (lambda: Sigmoid(gamma=-1), "gamma must be positive"),
        (lambda: Polynomial(degree=2.5), "whole number"),
        (lambda: Polynomial(coef0=np.nan), "NaN"),
        (lambda: RBF().features([1, 2]), "no finite feature map"),
        (lambda: Polynomial(degree=9).features(np.ones((2, 256))), "too many"),
        (lambda: Polynomial(degree=90)([1e9, 1]), "overflows"),
        (lambda: Precomputed()(np.ones((2, 3))), "square"),
        (lambda: Precomputed()([[1, 0], [1, 1]]), "not symmetric"),
        (lambda: Function(np.add)(np.eye(2)), "vectorised=True"),
        (lambda: svmqp.soft_margin([1, 2], [0, 1], kernel="rbf"), "not a kernel"),
        (lambda: mercer_test(lambda x, z: x[0], [1, 2]), "not symmetric"),
    ],
)
def test_bad_kernels_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_function_of_strings_is_a_kernel():
    words = ["abc", "abd", "xyz", "xyw"]
    svm = svmqp.hard_margin(words, [1, 1, 0, 0], kernel=lambda s, t: len(set(s) & set(t)))
    assert svmqp.fit(svm).predict(["cab", "zyx"]).tolist() == [1, 0]
