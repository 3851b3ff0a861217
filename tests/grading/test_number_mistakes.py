"""Each mistake in a student's numbers is named, on several data sets, and nothing else is."""

import re
from functools import cache

import numpy as np
import pytest
from sklearn import datasets
from sklearn.svm import SVC

import svmqp
from svmqp import check, hard_margin, soft_margin
from svmqp.kernels import RBF
from tests.grading.seeds import seeds
from tests.problems import EXACT, XOR, blobs

IRIS = datasets.load_iris()
PROBLEMS = {
    "triangle": EXACT["triangle"].svm(),
    "shifted": hard_margin(blobs()[0] + 3, blobs()[1]),
    "setosa": hard_margin(IRIS.data, IRIS.target == 0),
    "at C": EXACT["at C"].svm(),
    "overlap": soft_margin(blobs(gap=1.5)[0] + 1, blobs()[1], 0.5),
    "iris": soft_margin(IRIS.data[50:], IRIS.target[50:]),
    "rbf": soft_margin(*blobs(gap=1.5), kernel=RBF(gamma=0.5)),
}
HARD, SOFT = ["triangle", "shifted", "setosa"], ["at C", "overlap", "iris"]


@cache
def solved(name):
    return svmqp.fit(PROBLEMS[name])


def digits(values, count):
    return np.array([float(f"{value:.{count}g}") for value in np.atleast_1d(values)])


def assert_named(report, *names):
    assert not report.passed
    assert report.mistakes == names, report
    assert len(report.hints) == len(names)


@pytest.mark.parametrize("name", PROBLEMS)
def test_sign_of_b(name):
    model = solved(name)
    assert_named(check(model.svm, alpha=model.alpha, b=-model.b), "sign_of_b")
    if model.w is not None:
        assert_named(check(model.svm, w=model.w, b=model.b, offset="minus"), "sign_of_b")
        assert_named(check(model.svm, w=digits(model.w, 5), b=digits(-model.b, 5)), "sign_of_b")


@pytest.mark.parametrize("name", PROBLEMS)
def test_signed_alpha(name):
    model = solved(name)
    signed = model.alpha * model.svm.y
    assert_named(check(model.svm, alpha=signed), "signed_alpha")
    assert_named(check(model.svm, w=model.w, b=model.b, alpha=-signed), "signed_alpha")
    assert_named(check(model.svm, alpha=signed, b=-model.b), "signed_alpha", "sign_of_b")


def test_dual_coef_taken_for_alpha():
    svm = PROBLEMS["overlap"]
    svc, alpha = SVC(kernel="linear", C=0.5).fit(svm.X, svm.y), np.zeros(len(svm.y))
    alpha[svc.support_] = svc.dual_coef_[0]
    assert_named(check(svm, w=svc.coef_, b=svc.intercept_, alpha=alpha), "signed_alpha")


@pytest.mark.parametrize("name", HARD + SOFT)
def test_w_normalised_or_scaled(name):
    model = solved(name)
    svm, w, b = model.svm, model.w * model.margin, model.b * model.margin
    assert_named(check(svm, w=w, b=b), "w_normalised")
    assert_named(check(svm, w=digits(w, 5), b=digits(b, 5)), "w_normalised")
    assert_named(check(svm, w=w, b=model.b, alpha=model.alpha), "w_normalised")
    assert_named(check(svm, w=7 * model.w, b=7 * model.b), "w_scaled")


@pytest.mark.parametrize("name", [*SOFT, "rbf"])
def test_wrong_averages_for_b(name):
    model = solved(name)
    svm, support = model.svm, model.support
    K, beta, free = svm.kernel(svm.X), model.alpha * svm.y, np.setdiff1d(support, model.at_bound)
    b = np.mean((svm.y - K @ beta)[support])
    assert_named(check(svm, alpha=model.alpha, b=b), "b_averaged_over_bound")
    if model.w is not None:
        assert_named(check(svm, w=model.w, b=b), "b_averaged_over_bound")
    b = np.mean((svm.y - K[:, free] @ beta[free])[free])
    assert_named(check(svm, alpha=model.alpha, b=b), "b_from_free_only")


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize("factor", [0.4, 2, 1000])
def test_the_optimum_for_another_C(name, factor):
    svm = PROBLEMS[name]
    C = solved(name).alpha.max() / (2 + factor**0.25) if svm.is_hard else factor * svm.C
    other = svmqp.fit(soft_margin(svm.X, svm.y, C, kernel=svm.kernel))
    assert_named(check(svm, alpha=other.alpha), "other_C")
    if other.w is not None and not np.allclose(other.w, solved(name).w):
        assert_named(check(svm, w=other.w, b=other.b), "other_C")


@pytest.mark.parametrize("name", HARD)
def test_a_line_that_is_not_the_widest(name):
    model = solved(name)
    w = model.w.copy()
    w[0] += 0.02 * np.linalg.norm(w) + 0.1 * (name == "triangle")
    assert_named(check(model.svm, w=3 * w, b=3 * model.b), "not_widest")
    assert_named(check(model.svm, w=model.w, b=model.b + 0.37), "not_widest")


@pytest.mark.parametrize("count", [2, 3, 4, 5])
@pytest.mark.parametrize("keys", [("w", "b"), ("alpha",), ("w", "b", "alpha", "xi")], ids=str)
@pytest.mark.parametrize("name", ["shifted", "setosa", "overlap", "iris"])
@pytest.mark.parametrize("shorten", [digits, np.round])
def test_rounding_and_the_tolerance_that_passes(name, keys, count, shorten):
    model = solved(name)
    answer = {key: shorten(getattr(model, key), count) for key in keys}
    report = check(model.svm, answer, tol=1e-9)
    assert_named(report, "rounded")
    if stated := re.search(r"tol=([^,]+)", report.hints[0]):
        assert check(model.svm, answer, tol=float(stated[1])).passed
        assert check(model.svm, answer, tol=report.worst).passed
        assert not check(model.svm, answer, tol=0.9 * report.worst).passed
    else:
        assert count == 2


def test_rounding_on_many_points():
    model = svmqp.fit(soft_margin(*blobs(20_000, 5, gap=2)), "ipm")
    assert_named(check(model.svm, w=digits(model.w, 2), b=digits(model.b, 2)), "rounded")


def test_a_tilted_line_among_many_points_is_not_called_rescaled():
    model = svmqp.fit(soft_margin(*blobs(2000, 2, gap=2)), "ipm")
    assert_named(check(model.svm, w=3 * model.w, b=3 * model.b), "w_scaled")
    assert_named(check(model.svm, w=3 * model.w * [1.04, 0.96], b=3 * model.b))


@pytest.mark.parametrize("C", [1, 1e-6])
def test_no_direction_is_right_where_w_is_zero(C):
    assert_named(check(soft_margin(*XOR, C), w=[0.6, 0.8], b=0.3))


def test_rounding_of_another_optimum():
    svm = hard_margin([[0, 0], [3, -1], [3, 0], [3, 1]], [-1, 1, 1, 1])
    assert_named(check(svm, alpha=[0.222, 0.031, 0.159, 0.031]), "rounded")
    svm = soft_margin([-1, 1, 2], [-1, 1, 1], 1 / 7)  # w = 2/7, and b runs from 3/7 to 5/7
    assert_named(check(svm, w=0.286, b=0.45, xi=[1.164, 0.264, 0]), "rounded")
    assert_named(check(svm, w=0.285, b=0.7), "rounded")


@pytest.mark.parametrize("seed", seeds(20, quick=6))
@pytest.mark.parametrize("name", ["overlap", "iris", "rbf", "setosa"])
def test_an_unknown_mistake_draws_no_guess(name, seed):
    model, rng = solved(name), np.random.default_rng(seed)
    size = 10.0 ** -(seed % 4)

    def spoil(values):
        spoilt = values * (1 + size * rng.normal(size=np.shape(values)))
        return digits(spoilt, 6) if seed % 2 else spoilt

    assert_named(check(model.svm, alpha=abs(spoil(model.alpha))))
    assert_named(check(model.svm, alpha=model.alpha, b=model.b + 1 + rng.random()))
    if not model.svm.is_hard and model.w is not None:
        report = check(model.svm, w=spoil(model.w), b=spoil(model.b))
        assert_named(report)
        assert report.failures


def test_a_unit_w_is_recognised_when_it_is_rounded_and_C_is_large():
    svm = soft_margin([[1, 1], [2, 3]], [-1, 1], C=1000)  # w = (2, 4)/5, b = −11/5
    assert check(svm, w=[0.447, 0.894], b=-2.46).mistakes == ("w_normalised",)
