import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.svm import SVC

from svmqp import data
from svmqp.errors import InputError

SETS = [data.separable, data.overlapping, data.outlier, data.xor, data.moons, data.circles]


def is_separable(X, y):
    rows = y[:, None] * np.column_stack([X, np.ones(len(y))])
    return linprog(np.zeros(3), A_ub=-rows, b_ub=-np.ones(len(y)), bounds=(None, None)).success


def margin(X, y):
    return 1 / np.linalg.norm(SVC(kernel="linear", C=1e6, tol=1e-8).fit(X, y).coef_)


@pytest.mark.parametrize("make", SETS)
def test_shape_labels_and_seed(make):
    X, y = make(m=9, seed=3)
    assert X.shape == (9, 2) and set(y) == {-1, 1}
    assert np.array_equal(X, make(m=9, seed=3)[0])
    assert not np.array_equal(X, make(m=9, seed=4)[0])
    assert np.abs(make()[0]).max() < 3.3


@pytest.mark.parametrize("make", SETS)
def test_which_sets_a_line_separates(make):
    assert is_separable(*make()) == (make in (data.separable, data.outlier))


@pytest.mark.parametrize("seed", range(10))
def test_the_outlier_squeezes_the_margin(seed):
    X, y = data.outlier(seed=seed)
    assert np.array_equal(X[:-1], data.separable(seed=seed)[0]) and is_separable(X, y)
    assert margin(X[:-1], y[:-1]) >= 0.5
    assert margin(X, y) == pytest.approx(0.15, rel=1e-3)  # half the way to the nearest point


def test_the_overlapping_classes_share_a_covariance():
    X, y = data.overlapping(m=40_000)
    assert np.cov(X[y > 0].T) == pytest.approx(np.cov(X[y < 0].T), abs=0.03)
    assert X[y > 0].mean(axis=0) == pytest.approx([0.72, 0.54], abs=0.02)


def test_the_range_of_each_degenerate_multiplier():
    X, y = data.degenerate()
    assert (y * X[:, 0]).tolist() == [1, 1, 1, 2.5, 1, 1, 2.5]
    # The optimal α: Σαyx = (1, 0), Σαy = 0 and Σα = ‖w‖² = 1.
    optimal = {"A_eq": np.vstack([y * X.T, y, np.ones(7)]), "b_eq": [1, 0, 0, 1]}
    assert [linprog(e, **optimal).fun for e in np.eye(7)] == pytest.approx([0, 0, 0, 0, 0.5, 0, 0])
    highest = [-linprog(-e, **optimal).fun for e in np.eye(7)]
    assert highest == pytest.approx([0.5, 0.5, 0, 0, 0.5, 0, 0])


def test_quadratic_points():
    x, t = data.quadratic(m=5000, noise=0.3)
    assert np.polyfit(x, t, 2) == pytest.approx([0.5, 0, -2], abs=0.02)
    assert np.std(t - (x**2 / 2 - 2)) == pytest.approx(0.3, rel=0.05)


@pytest.mark.parametrize("bad", [{"m": 1}, {"m": 2.5}, {"m": 10**9}, {"seed": -1}, {"noise": -1}])
def test_bad_arguments(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        data.moons(**bad)
