"""check on right answers, in every form in which they come, and on bad input."""

import json

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.svm import SVC, LinearSVC

import svmqp
from svmqp import check, hard_margin, soft_margin
from svmqp.kernels import RBF, Linear, Polynomial, Precomputed, Sigmoid
from tests.grading.seeds import seeds
from tests.problems import EXACT, awkward_problems, blobs
from tests.train.test_exact_agreement import random_problem

AWKWARD = awkward_problems()


def assert_clean(report):
    assert report.passed, report
    assert report.hints == report.mistakes == ()


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.slow
def test_w_and_b_alone_pass_in_any_units(name):
    model = svmqp.fit(AWKWARD[name])
    assert_clean(check(model.svm, w=model.w, b=model.b))
    assert_clean(check(model.svm, w=model.w))
    assert not check(model.svm, w=model.w + 0.01 * abs(model.w).max(), b=model.b + 2)


@pytest.mark.parametrize("gap", [0, 2])  # with no gap, w = 0 and a whole class is on the margin
def test_w_and_b_alone_pass_on_many_points(gap):
    model = svmqp.fit(soft_margin(*blobs(5000, 5, gap)), "ipm")
    assert_clean(check(model.svm, w=model.w, b=model.b))


@pytest.mark.parametrize("seed", seeds(60, quick=6))
def test_no_optimum_draws_a_diagnosis(seed):
    svm, rng = random_problem(seed), np.random.default_rng(seed)
    try:
        exact = svmqp.solve_exact(svm)
    except svmqp.NotSeparableError:
        assert not check(svm, alpha=np.ones(len(svm.y)))
        return
    # Solving in another order reaches another α, where there is one.
    order = rng.permutation(len(svm.y))
    other = svmqp.fit(svm.subset(order), "smo").alpha[np.argsort(order)]
    share, w = rng.random(), svmqp.fit(svm).w
    alpha = share * np.array(exact.alpha, dtype=float) + (1 - share) * other
    for b in (*exact.b_interval, rng.uniform(*map(float, exact.b_interval))):
        assert_clean(check(svm, w=w, b=b))
        assert_clean(check(svm, alpha=alpha, b=b))
        assert_clean(check(svm, {"w": w, "b": -b, "alpha": alpha}, offset="minus"))
    assert_clean(check(svm, alpha=alpha))


def test_json_with_fractions_nulls_and_columns():
    text = '{"w": [["3/5"], [0]], "b": "2/5", "alpha": [0.15, 0.15, 0.3], "xi": null}'
    report = check(EXACT["at C"].svm(), json.loads(text))
    assert_clean(report)
    assert json.loads(json.dumps(report.to_dict()))["mistakes"] == []


def test_assert_passed_raises_with_the_hint():
    with pytest.raises(AssertionError, match="Hint: b has the wrong sign"):
        check(EXACT["two points"].svm(), w=1, b=2).assert_passed()


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e300, 1e-300, 0])
@pytest.mark.parametrize("name", ["at C", "triangle"])
def test_wild_numbers_fail_with_no_guess(name, value):
    svm = EXACT[name].svm()
    for report in (check(svm, w=[value, -value], b=value), check(svm, alpha=[value, 0, 0])):
        assert not report.passed and report.mistakes == ()
        assert "Hint" not in str(report)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "too little"),
        ({"answer": {"w": [1], "bias": 1}}, "'bias', which is no part"),
        ({"answer": {"w": [1]}, "b": 1}, "not both"),
        ({"answer": [0.5, 0.5]}, "by name"),
        ({"answer": SVC()}, "not fitted"),
        ({"answer": LinearSVC().fit([[1], [3]], [0, 1])}, "Cannot check"),
        ({"w": [1, 2]}, "one for each feature"),
        ({"alpha": [1]}, "one for each point"),
        ({"w": "1/0"}, "divides by 0"),
        ({"w": 1, "xi": [1, 0]}, "no slack"),
        ({"w": 1, "offset": "-"}, "'plus'"),
        ({"w": 1, "tol": 0}, "tol"),
    ],
)
def test_bad_input(arguments, words):
    with pytest.raises(svmqp.InputError, match=words):
        check(hard_margin([1, 3], [-1, 1]), **arguments)


X, Y = blobs(gap=1.5)
WORDS = np.where(Y > 0, "cat", "dog")


@pytest.mark.parametrize("positive", ["cat", "dog"])
@pytest.mark.parametrize(
    ("options", "kernel"),
    [
        ({"kernel": "linear"}, Linear()),
        ({"kernel": "rbf"}, RBF(gamma=1 / (2 * X.var()))),
        ({"kernel": "poly", "gamma": 0.5, "coef0": 1}, Polynomial(gamma=0.5)),
    ],
)
def test_how_far_from_optimal_an_svc_stopped(options, kernel, positive):
    svm = soft_margin(X, WORDS, 2, kernel=kernel, positive=positive)
    report = check(svm, SVC(C=2, tol=0.1, **options).fit(X, WORDS))
    low, high = report.bracket
    assert low < svmqp.fit(svm).objective < high < 1.1 * low
    assert not report and report.mistakes == ()
    assert "the SVC stopped within" in str(report)
    assert ("other class as +1" in str(report)) == (positive == "cat")
    assert_clean(check(svm, SVC(C=2, tol=1e-9, **options).fit(X, WORDS), tol=1e-4))
    assert_clean(check(svm, svmqp.SVC(C=2, **options).fit(X, WORDS), tol=1e-2))


def test_svc_with_sparse_points_weights_or_a_gram_matrix():
    options = {"kernel": "linear", "tol": 1e-9}
    weights = 1 + np.arange(len(Y)) % 3
    for svm, svc in [
        (soft_margin(X, Y), SVC(**options).fit(sp.csr_matrix(X), Y > 0)),
        (soft_margin(X, Y, 2 + Y), SVC(class_weight={1: 3}, **options).fit(X, Y)),
        (soft_margin(X, Y, weights), SVC(**options).fit(X, Y, sample_weight=weights)),
        (soft_margin(X @ X.T, Y, kernel=Precomputed()), SVC(**options).fit(X, Y)),
        (soft_margin(X, Y), SVC(kernel="precomputed", tol=1e-9).fit(X @ X.T, Y)),
    ]:
        assert_clean(report := check(svm, svc, tol=1e-4))
        assert "the problem has" not in str(report)


def test_an_svc_for_another_problem():
    svm = soft_margin(X, Y)
    report = check(svm, SVC(kernel="linear", C=5).fit(X, Y))
    assert report.mistakes == ("other_C",) and "C = 5, and the problem has C = 1" in str(report)
    assert check(svm, SVC().fit(X, Y)).mistakes == ("other_kernel",)
    assert "Sigmoid" in str(check(svm, SVC(kernel="sigmoid").fit(X, Y)))
    assert check(soft_margin(X, Y, kernel=RBF()), SVC(gamma=2).fit(X, Y)).mistakes
    for svc, words in [
        (SVC().fit(2 * X, Y), "other points"),
        (SVC().fit(X[1:], Y[1:]), "39 points"),
        (SVC().fit(X, np.roll(Y, 1)), "other labels"),
        (SVC().fit(X, np.arange(40) % 3), "3 classes"),
    ]:
        with pytest.raises(svmqp.InputError, match=words):
            check(svm, svc)


def test_a_large_C_that_never_binds_is_no_mistake():
    report = check(hard_margin(*blobs()), SVC(kernel="linear", C=1e6).fit(*blobs()), tol=1e-12)
    assert not report and report.mistakes == ()
    assert "the problem has a hard margin" in str(report)


def test_a_model():
    model = svmqp.fit(soft_margin(X, Y))
    assert_clean(check(model.svm, model))
    assert_clean(check(soft_margin(X, Y, positive=-1), model))
    assert check(soft_margin(X, Y, 3), model).mistakes == ("other_C",)
    assert check(soft_margin(X, Y, kernel=RBF()), model).mistakes == ("other_kernel",)
    with pytest.raises(svmqp.NotConvexError):
        check(soft_margin(X, Y, kernel=Sigmoid()), model)
