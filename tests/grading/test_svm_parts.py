"""Which parts of an answer to an SVM are right, and hints that are true of it."""

import numpy as np
import pytest
from sklearn.svm import SVC, NuSVC

from svmqp import check, hard_margin, soft_margin
from svmqp.grading import optima_of
from tests.problems import EXACT, blobs

SIX = hard_margin([[0, 0], [-1, 0], [-1, -1], [3, 0], [0, 3], [3, 3]], [-1, -1, -1, 1, 1, 1])
W, ALPHA = np.array([2, 2]) / 3, np.array([4, 0, 0, 2, 2, 0]) / 9


def test_a_wrong_b_is_not_blamed_on_w():
    report = check(SIX, w=W, b=-2)
    assert report.parts == {"w": True, "b": False}
    assert str(report).startswith("w is right; b is not right.")
    assert report["stationarity"].passed and not report["primal_feasibility"].passed
    assert check(SIX, w=[1, 2], b=-1, alpha=ALPHA).parts == {"w": False, "b": True, "alpha": True}


def test_parts_where_the_optimum_is_not_unique():
    interval, many = EXACT["interval"].svm(), EXACT["many alphas"].svm()
    assert check(interval, w=1, b=0.7).parts == {"w": False, "b": True}
    apart = check(interval, w="1/4", b="1/2", xi=[1.5, 0, 0])  # that ξ goes with b = 3/4
    assert not apart and all(apart.parts.values()) and "do not fit together" in str(apart)
    assert check(many, b=3, alpha=[0.5, 0.1, 0.3, 0.1]).parts == {"b": False, "alpha": True}
    assert check(many, b=-1, alpha=[0.5, 0.2, 0.2, 0.1]).parts == {"b": True, "alpha": False}
    optima = optima_of(many)
    supports = ([0, 2], [0, 1, 3], [0, 1, 2, 3], [0, 1], [1, 2, 3])
    assert [optima.has_support("alpha", s) for s in supports] == [True, True, True, False, False]
    assert optima.has(margin=1, objective="1/2", alpha="(3, 1, 1, 1)/6")


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        ({"w": W, "b": -1, "alpha": ALPHA / 2}, "alpha_halved"),
        ({"w": W, "b": -1, "alpha": ALPHA * 2}, "alpha_doubled"),
        ({"alpha": ALPHA / 2}, "alpha_halved"),
        ({"w": W / 2, "b": -1, "alpha": ALPHA / 2}, "alpha_halved"),
        ({"w": -W, "b": 1}, "w_and_b_negated"),
        ({"w": -W, "b": 1, "alpha": ALPHA}, "w_and_b_negated"),
        ({"w": W, "b": -1, "alpha": [1, 0, 0, 0.5, 0.5, 0]}, "alpha_normalised"),
        ({"alpha": [1, 0, 0, 0.5, 0.5, 0]}, "alpha_normalised"),
    ],
)
def test_mistakes(answer, name):
    assert check(SIX, answer).mistakes == (name,)


def test_halved_alpha_on_a_soft_margin():
    report = check(EXACT["at C"].svm(), w=[0.6, 0], b=0.4, alpha="(3, 3, 6)/40")
    assert report.mistakes == ("alpha_halved",)


def test_require():
    assert check(SIX, w="(2/3, 2/3)", b="-1", require=("w", "b"))
    assert check(SIX, w=W, b=None) and not check(SIX, w=W, b=...)
    for answer, parts in [
        ({"w": W, "b": None}, {"w": True, "b": False}),
        ({"b": -1}, {"w": False, "b": True}),
        ({"w": None, "b": None}, {"w": False, "b": False}),
    ]:
        report = check(SIX, answer, require=("w", "b"))
        assert not report and report.parts == parts and "missing" in str(report)


@pytest.mark.parametrize("C", [1e6, 1e9, 1e12])
def test_a_large_price_excuses_no_wrong_b(C):
    svm = soft_margin([0, 0, -2, -1, 1, 2], [-1, 1, -1, -1, 1, 1], [C, C, 1, 1, 1, 1])
    assert check(svm, w=[1], b=0.9).parts == {"w": True, "b": False}
    assert not check(svm, w=[3], b=0)


def test_a_smaller_tol_is_advised_only_where_it_helps():
    X, y = blobs(gap=1.5)
    svm = soft_margin(X, y)
    assert "smaller tol" in str(check(svm, SVC(kernel="linear", tol=0.1).fit(X, y)))
    nu = check(svm, NuSVC(kernel="linear").fit(X, y))
    assert nu.mistakes == ("other_problem",) and "smaller tol" not in str(nu)
    weighted = SVC(kernel="linear").fit(X, y, sample_weight=np.full(len(y), 0.3))
    assert "smaller tol" not in str(check(svm, weighted))


def test_a_point_at_fault_is_counted_from_one_and_has_its_coordinates():
    assert check(SIX, w=W, b=-2)["primal_feasibility"].culprits == "points 4 (3, 0) and 5 (0, 3)"
