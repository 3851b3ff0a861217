import numpy as np
import pytest

import svmqp
from svmqp import check, hard_margin, soft_margin
from svmqp.kernels import Precomputed
from tests.problems import EXACT, blobs, case_svm

SOFT = soft_margin([[1, 1], [1, -1], [-1, 0], [4, 0]], [1, 1, -1, 1], 0.3)
OPTIMUM = {"w": [0.6, 0], "b": 0.4, "alpha": [0.15, 0.15, 0.3, 0], "xi": [0, 0, 0.8, 0]}


def failing(report):
    return [line.name for line in report.failures]


@pytest.mark.parametrize(
    ("change", "name", "rows"),
    [
        ({"alpha": [0.2, 0.1, 0.3, 0]}, "stationarity", ()),
        ({"alpha": [0.1, 0.1, 0.3, 0]}, "balance", ()),
        ({"xi": [0, 0, 0.7, 0]}, "primal_feasibility", (2,)),
        ({"xi": [0, 0, 0.8, -0.1]}, "primal_feasibility", (3,)),
        ({"alpha": [0.2, 0.2, 0.4, 0]}, "dual_feasibility", (2,)),
        ({"alpha": [0.2, 0.2, 0.3, -0.1]}, "dual_feasibility", (3,)),
        ({"alpha": [0.1, 0.1, 0.3, 0.1]}, "complementary_slackness", (3,)),
        ({"xi": [0.1, 0, 0.8, 0]}, "complementary_slackness", (0,)),
        ({"xi": [0, 0, 0.9, 0]}, "duality_gap", ()),
    ],
)
def test_each_broken_condition_fails_its_line(change, name, rows):
    assert check(SOFT, **OPTIMUM)
    report = check(SOFT, **OPTIMUM | change)
    assert name in failing(report)
    assert report[name].rows == rows
    assert all(f"point {row + 1} (" in str(report) for row in rows)


def test_a_zero_gap_with_a_negative_alpha_is_no_optimum():
    svm = hard_margin([[0, 0], [2, 0], [3, 1]], [-1, 1, 1])
    report = check(svm, w=[1, -1], b=-1, alpha=[1, 2, -1])
    assert report.gap == pytest.approx(0, abs=1e-12)
    assert failing(report) == ["dual_feasibility"]


def test_slackness_products_that_cancel_still_fail():
    report = check(hard_margin([-1, 1, 3], [-1, 1, 1]), w=[10], b=0, alpha=[50, 95, -45])
    assert report.gap == pytest.approx(0, abs=1e-9)
    assert report["complementary_slackness"].rows == (0, 1, 2)
    assert report["complementary_slackness"].residual == pytest.approx(1305)


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("part", OPTIMUM)
def test_nan_fails(part, value):
    assert not check(SOFT, **OPTIMUM | {part: np.full(np.shape(OPTIMUM[part]), value)})


@pytest.mark.parametrize("error", [0, 1e-9, 1e-4])
@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e6, 0), (1, 1e6), (1e3, -1e8)])
def test_units_do_not_change_the_verdict(error, scale, shift):
    w, alpha = np.add(OPTIMUM["w"], error), np.multiply(OPTIMUM["alpha"], 1 - error)
    moved = soft_margin(SOFT.X * scale + shift, SOFT.y, 0.3 / scale**2)
    before = check(SOFT, w=w, b=0.4, alpha=alpha)
    after = check(moved, w=w / scale, b=0.4 - shift * w.sum() / scale, alpha=alpha / scale**2)
    assert failing(before) == failing(after)
    assert after.passed == (error < 1e-6)


@pytest.mark.parametrize(
    ("svm", "optimum"),
    [
        (hard_margin([0, 2000 * np.sqrt(2)], [-1, 1]), 2.5e-7),
        (case_svm("hard_thin_margin"), 5e7),
        (soft_margin([1, 3], [-1, 1], 1e8), 0.5),
        (EXACT["w zero"].svm(), 2),
    ],
)
def test_a_pass_bounds_the_error_of_the_objective(svm, optimum):
    model, rng, verdicts = svmqp.fit(svm), np.random.default_rng(0), set()
    for size in np.logspace(-16, -2, 120):
        w = model.w + size * rng.normal(size=model.w.shape) * (abs(model.w).max() or 1)
        alpha = model.alpha * (1 + size * rng.normal(size=len(svm.y)))
        report = check(svm, w=w, b=model.b, alpha=alpha, xi=model.xi)
        verdicts.add(report.passed)
        assert report.bracket[0] * (1 - 1e-12) <= optimum <= report.bracket[1] * (1 + 1e-12)
        if report:
            assert report.primal_objective == pytest.approx(optimum, rel=2e-6, abs=0)
    assert verdicts == {True, False}


def test_where_float64_cannot_decide_the_report_says_so():
    # This is the exact optimum, but f = x − (2⁴⁰ + 1) cancels twelve digits.
    report = check(
        hard_margin([2**40, 2**40 + 2], [-1, 1]), w=[1], b=-(2**40) - 1, alpha=[0.5, 0.5]
    )
    assert report.undecided and not report
    assert "float64 cannot decide" in str(report)


def test_a_kernel_is_checked_without_its_features():
    X, y = blobs(gap=1.5)
    model = svmqp.fit(soft_margin(X, y))
    gram = soft_margin(X @ X.T, y, kernel=Precomputed())
    assert check(gram, alpha=model.alpha, b=model.b)
    assert not check(gram, alpha=model.alpha, b=model.b + 1e-3)


@pytest.mark.parametrize("heavy", [1e6, 1e9, 1e12])
@pytest.mark.parametrize("others_too", [False, True])
def test_points_stuck_at_a_large_C_excuse_no_error_among_the_rest(heavy, others_too):
    # The two points at 0 cost 2C for any b in [−1, 1]. The rest make w = 1 and b = 0.
    C = heavy if others_too else [heavy, heavy, 1, 1, 1, 1]
    svm = soft_margin([0, 0, -2, -1, 1, 2], [-1, 1, -1, -1, 1, 1], C)
    alpha = [heavy, heavy, 0, 0.5, 0.5, 0]
    assert check(svm, w=[1], b=0, alpha=alpha)
    assert not check(svm, w=[1], b=0.9)
    assert not check(svm, w=[1], b=0.9, alpha=alpha)
    assert not check(svm, w=[2], b=0, alpha=[heavy, heavy, 0, 1, 1, 0])
    assert not check(svm, w=[1], b=0, alpha=[heavy, heavy, 0, 0.7, 0.3, 0])


def test_no_bound_is_shown_for_an_alpha_that_is_not_feasible():
    # W = 1 here, above the optimum of 1/2.
    svm = hard_margin([[0, 0], [2, 0], [3, 1]], [-1, 1, 1])
    assert "dual objective" not in str(check(svm, w=[1, -1], b=-1, alpha=[1, 2, -1]))
