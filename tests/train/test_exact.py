"""solve_exact against answers worked by hand, and on input that floating point gets wrong."""

import json
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest

import svmqp
from svmqp import hard_margin, soft_margin, solve_exact
from svmqp.exact.clock import Clock
from svmqp.kernels import RBF, Linear, Polynomial, Precomputed
from svmqp.solving.exact_svm import solve_svm
from tests.problems import CASES, EXACT, REFUSALS, XOR, blobs, case_svm


@pytest.mark.parametrize("cold", [False, True])
@pytest.mark.parametrize("name", EXACT)
def test_blackboard_answers(name, cold):
    known = EXACT[name]
    svm, zero = known.svm(), np.zeros(len(known.y) + 1)
    exact = solve_svm(svm, Clock(60), zero) if cold else solve_exact(svm)
    assert exact.w == (None if known.w is None else tuple(known.w))
    assert exact.b_interval == known.b_interval
    assert exact.b == F(sum(known.b_interval), 2)
    assert (exact.objective, exact.gap) == (known.objective, 0)
    assert known.alpha is None or exact.alpha == tuple(known.alpha)
    assert all(type(value) is F for value in (*exact.alpha, *exact.xi, exact.b, exact.gap))
    assert exact.report.passed and exact.report.worst == 0
    assert svmqp.check(svm, exact).passed


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name]["kernel"] != "sigmoid"])
def test_hard_cases(name):
    expected = CASES[name]["expected"]
    if "refusal" in expected or name == "rounded_kernel":
        with pytest.raises(REFUSALS[expected.get("refusal", "kernel_not_psd")]):
            solve_exact(case_svm(name))
    else:
        objective = solve_exact(case_svm(name)).objective
        assert float(objective) == pytest.approx(expected["objective"], rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("x", "value"),
    [
        (F(1, 3), F(1, 3)),
        (0.1, F(1, 10)),
        (np.float32(0.1), F(1, 10)),
        (Decimal("0.7"), F(7, 10)),
        (np.uint8(200), 200),
        (np.True_, 1),
        (2**53 + 1, 2**53 + 1),
    ],
)
def test_numbers_are_read_as_written(x, value):
    assert solve_exact(hard_margin(np.array([type(x)(0), x]), [-1, 1])).w == (2 / F(value),)


def test_fractions_are_kept_in_C_gamma_and_K():
    assert solve_exact(soft_margin([-1, 1], [-1, 1], [F(1, 7), F(1, 3)])).w == (F(2, 7),)
    # Two points have α = 2 / (K₀₀ + K₁₁ − 2K₀₁).
    kernel = Polynomial(degree=2, gamma=F(1, 3), coef0=F(1, 7))
    alpha = 2 / (F(10, 21) ** 2 - F(1, 49))
    assert solve_exact(hard_margin([0, 1], [-1, 1], kernel=kernel)).alpha == (alpha, alpha)
    K = [[F(1, 3), F(1, 7)], [F(1, 7), 1]]
    assert solve_exact(hard_margin(K, [-1, 1], kernel=Precomputed())).alpha[0] == F(21, 11)


def test_points_that_float64_cannot_tell_apart():
    gap = F(1, 10**30)
    svm = hard_margin([0, 1, 1 + gap, 2], [-1, -1, 1, 1])
    with pytest.raises(svmqp.NotSeparableError):
        svmqp.fit(svm)
    exact = solve_exact(svm)
    assert (exact.w, exact.b, exact.support) == ((2 / gap,), -1 - 2 / gap, (1, 2))


def test_a_support_vector_that_float64_misses():
    exact = solve_exact(hard_margin([[0, 0], [2, 0], [2 - F(1, 10**25), 1]], [-1, 1, 1]))
    assert exact.support == (0, 1, 2)
    assert exact.w == (1, F(1, 10**25))


def test_an_overlap_that_float64_misses():
    tiny = F(1, 10**30)
    with pytest.raises(svmqp.NotSeparableError):
        solve_exact(hard_margin([0, 1 + tiny, 1, 2], [-1, -1, 1, 1]))


@pytest.mark.parametrize("scale", [1e-150, 1e150])
def test_sizes_whose_squares_leave_float64(scale):
    exact = solve_exact(hard_margin([0, scale], [-1, 1]))
    assert exact.objective == 2 / F(str(scale)) ** 2
    assert "PROVED" in repr(exact)


@pytest.mark.parametrize("X, y", [XOR, blobs(60, 3, gap=1), ([0, 1, 1], [-1, -1, 1])])
def test_the_witness_of_overlap_is_exact(X, y):
    with pytest.raises(svmqp.NotSeparableError, match="exactly") as error:
        solve_exact(hard_margin(X, y))
    weights, y = np.array(error.value.certificate.weights), np.array(y)
    points = np.array([[F(str(v)) for v in row] for row in np.reshape(X, (len(y), -1))])
    assert min(weights) >= 0
    for members in (y > 0, y < 0):
        assert sum(weights[members]) == 1
        assert tuple(weights[members] @ points[members]) == error.value.point


@pytest.mark.parametrize("m", [6, 80])
def test_a_gram_matrix_that_rounding_made_indefinite(m):
    X, y = blobs(m)
    svm = soft_margin(Linear()(X), y, kernel=Precomputed())
    with pytest.raises(svmqp.NotConvexError, match="decimal that it prints as") as error:
        solve_exact(svm)
    assert -1e-12 < error.value.eigenvalue < 0


def test_precomputed_agrees_with_the_points():
    X, y = blobs(30, gap=1.5)
    X = np.round(4 * X).astype(int)
    exact = solve_exact(soft_margin(X @ X.T, y, kernel=Precomputed()))
    assert exact.w is None
    assert exact.objective == solve_exact(soft_margin(X, y)).objective


def test_only_the_centred_matrix_need_be_semidefinite():
    kernel = Polynomial(degree=1, coef0=-100)
    assert solve_exact(hard_margin([1, 3], [-1, 1], kernel=kernel)).objective == F(1, 2)


def test_a_grid_full_of_ties_does_not_cycle():
    X = [[i, j] for i in range(4) for j in range(4)] * 2
    y = [(-1) ** (i + j) for i, j in X]
    exact = solve_svm(soft_margin(X, y), Clock(60), np.full(33, 0.5))
    assert (exact.w, exact.objective) == ((0, 0), 32)


def test_long_fractions_can_be_shown_and_saved():
    exact = solve_exact(soft_margin(*blobs(60, 6, gap=0), kernel=Polynomial(degree=4)))
    saved = json.loads(json.dumps(exact.to_dict()))
    numerator, denominator = (int(Decimal(part)) for part in saved["objective"].split("/"))
    assert denominator > 10**4300
    assert F(numerator, denominator) == exact.objective
    assert "≈" in repr(exact) and len(exact._repr_html_()) < 20_000


def test_degeneracies_are_explained():
    assert "[1/2, 3/4]" in repr(solve_exact(EXACT["interval"].svm()))
    assert "w = 0" in solve_exact(EXACT["w zero"].svm()).report.notes[0]
    assert "point 3 (2, 1)" in solve_exact(EXACT["idle point"].svm()).report.notes[0]


@pytest.mark.parametrize(
    ("svm", "words"),
    [
        (soft_margin(*blobs(501)), "500 points"),
        (soft_margin(*blobs(500, 100)), "products"),
        (soft_margin(*blobs(), kernel=Polynomial(degree=100)), "digits in an entry"),
        (soft_margin(*blobs(), kernel=RBF()), "precomputed kernel"),
        ([1, 2], "Expected a problem"),
    ],
)
def test_refusals(svm, words):
    with pytest.raises(svmqp.InputError, match=words):
        solve_exact(svm)


def test_time_limit():
    with pytest.raises(svmqp.SolverError, match="time limit"):
        solve_exact(soft_margin(*blobs()), time_limit=1e-9)
