"""The rational check fails each condition on its own, however small the violation."""

from fractions import Fraction as F

import pytest

from svmqp import hard_margin
from svmqp.svm.exact_check import check_exactly
from svmqp.svm.rational import rational_svm
from tests.problems import EXACT

TINY = F(1, 10**400)


def failures(svm, w, b, xi, alpha):
    report = check_exactly(rational_svm(svm), w, F(b), [*map(F, xi)], [*map(F, alpha)]).report
    return {check.name for check in report.failures}


@pytest.mark.parametrize(
    ("change", "failed"),
    [
        ({}, set()),
        ({"b": F(2, 5) + TINY}, {"primal_feasibility", "complementary_slackness"}),
        ({"xi": [0, 0, F(4, 5) + TINY]}, {"complementary_slackness", "duality_gap"}),
        ({"alpha": [F(3, 20) + TINY, F(3, 20) - TINY, F(3, 10)]}, {"stationarity", "duality_gap"}),
    ],
)
def test_a_violation_too_small_for_float64(change, failed):
    known = EXACT["at C"]
    answer = {"w": [F(3, 5), F(0)], "b": known.b, "xi": [0, 0, F(4, 5)], "alpha": known.alpha}
    assert failures(known.svm(), **answer | change) == failed


def test_false_optima_with_a_gap_of_zero():
    svm = hard_margin([[0, 0], [2, 0], [3, 1]], [-1, 1, 1])
    assert failures(svm, [F(1), F(-1)], -1, [0] * 3, [1, 2, -1]) == {"dual_feasibility"}
    svm = hard_margin([-1, 1, 3], [-1, 1, 1])
    assert "complementary_slackness" in failures(svm, [F(10)], 0, [0] * 3, [50, 95, -45])


def test_balance_and_the_upper_bound():
    failed = failures(EXACT["xor"].svm(), None, 0, [1] * 4, [1 + TINY, 1, 1, 1])
    assert {"balance", "dual_feasibility"} <= failed
