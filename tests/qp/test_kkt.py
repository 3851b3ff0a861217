import json

import numpy as np
import pytest

from svmqp import QP, CheckFailed, InputError, check_kkt

# minimise ½‖x‖² subject to x₀ ≥ 1, x₁ ≤ 5 and x₂ = 2
PROBLEM = QP(P=np.eye(3), G=[[-1, 0, 0], [0, 1, 0]], h=[-1, 5], A=[0, 0, 1], k=2)
OPTIMUM = {"x": [1, 0, 2], "lam": [1, 0], "nu": [-2]}


def planted(seed):
    """Matrices built around a known optimum."""
    rng = np.random.default_rng(seed)
    F, G, A, x, nu = (rng.normal(size=shape) for shape in [(3, 5), (8, 5), (2, 5), 5, 2])
    active = np.arange(8) < 3
    lam, P = active * (0.5 + rng.random(8)), F.T @ F
    c = -(P @ x + G.T @ lam + A.T @ nu)
    return (P, c, G, G @ x + ~active * (0.5 + rng.random(8)), A, A @ x), (x, lam, nu)


def test_the_optimum_passes():
    report = check_kkt(PROBLEM, **OPTIMUM)
    assert report and report.passed
    assert (report.primal_objective, report.dual_objective, report.gap) == (2.5, 2.5, 0)
    report.assert_passed()


@pytest.mark.parametrize(
    ("change", "name", "rows"),
    [
        ({"nu": [-3]}, "stationarity", (2,)),
        ({"x": [0.5, 0, 2], "lam": [0.5, 0]}, "primal_feasibility", (0,)),
        ({"x": [1, 0, 3], "nu": [-3]}, "primal_feasibility", (2,)),
        ({"x": [1, 5, 2], "lam": [1, -5]}, "dual_feasibility", (1,)),
        ({"x": [1, -1, 2], "lam": [1, 1]}, "complementary_slackness", (1,)),
        ({"x": [2, 0, 2], "lam": [2, 0]}, "duality_gap", ()),
    ],
)
def test_each_broken_condition_fails_its_line(change, name, rows):
    report = check_kkt(PROBLEM, **OPTIMUM | change)
    assert not report[name].passed
    assert report[name].rows == rows
    with pytest.raises(CheckFailed, match=name.replace("_", " ")):
        report.assert_passed()


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e300])
@pytest.mark.parametrize("part", OPTIMUM)
def test_nan_and_overflow_fail(part, value):
    report = check_kkt(PROBLEM, **OPTIMUM | {part: [value, *OPTIMUM[part][1:]]})
    assert not report
    json.dumps(report.to_dict(), allow_nan=False)


def test_missing_multipliers_are_refused():
    with pytest.raises(InputError, match="lam"):
        check_kkt(PROBLEM, OPTIMUM["x"])


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("error", [0, 1e-9, 1e-3])
def test_units_do_not_change_the_verdict(seed, error):
    (P, c, G, h, A, k), (x, lam, nu) = planted(seed)
    rng = np.random.default_rng(seed)
    x = x + error * rng.normal(size=5)
    before = check_kkt(QP(P=P, c=c, G=G, h=h, A=A, k=k), x, lam, nu)
    D, E, F, s = (10 ** rng.uniform(-6, 6, size) for size in (5, 8, 2, None))

    def in_units(D):
        rescaled = QP(
            P=s * P * np.outer(D, D),
            c=s * c * D,
            G=G * np.outer(E, D),
            h=h * E,
            A=A * np.outer(F, D),
            k=k * F,
        )
        return check_kkt(rescaled, x / D, s * lam / E, s * nu / F)

    assert in_units(np.ones(5)).worst == pytest.approx(before.worst, rel=1e-3, abs=1e-12)
    # A step of 1 limits what the origin can excuse, so the units of x matter within a factor.
    after = in_units(D)
    assert before.passed == after.passed == (error < 1e-6)
    assert before.worst / 10 - 1e-12 < after.worst < 10 * before.worst + 1e-12


@pytest.mark.parametrize(
    ("qp", "x", "lam"),
    [
        (QP(P=[[2]], c=[-2], d=1), 1, None),
        (QP(P=[[1]], c=[1], G=[[-1], [1]], h=[0, 1]), 0, [1, 0]),
    ],
)
def test_the_scales_survive_an_optimum_of_zero(qp, x, lam):
    assert check_kkt(qp, [x], lam)
    assert check_kkt(qp, [x + 1e-10], lam)
    assert not check_kkt(qp, [x + 1e-3], lam)


@pytest.mark.parametrize(
    ("qp", "lam"),
    [(QP(c=[1], G=[[-1], [1]], h=[0, 1]), [1, 0]), (QP(P=[[1]], G=[[1]], h=[1]), [0])],
)
def test_an_optimum_of_zero_that_no_constant_reaches_has_the_unit_one(qp, lam):
    assert check_kkt(qp, [0], lam) and check_kkt(qp, [1e-10], lam)
    assert not check_kkt(qp, [1e-5], lam)


def test_a_narrow_box_makes_that_unit_smaller():
    qp = QP(c=[1], lb=0, ub=1e-9)
    assert check_kkt(qp, [1e-19], [1, 0]) and not check_kkt(qp, [1e-10], [1, 0])


@pytest.mark.parametrize("distraction", [{"d": 1e12}, {"h": [-1, 1e15]}])
def test_a_large_constant_or_bound_hides_nothing(distraction):
    qp = QP(**{"c": [1], "G": [[-1], [1]], "h": [-1, 5]} | distraction)
    assert check_kkt(qp, [1], [1, 0])
    assert not check_kkt(qp, [1.01], [1, 1e-18])
    assert not check_kkt(qp, [0.99], [1, 1e-18])


def test_large_terms_that_cancel_hide_nothing():
    infeasible = QP(c=[0, 0], G=[[-1, 1], [1, -1]], h=[-1, 0])
    assert not check_kkt(infeasible, [1e9, 1e9], [0, 0])
    # x₀ + x₁ = 1 as two inequalities lets both multipliers be huge. (1, 0) is the wrong corner.
    qp = QP(c=[2, 1], G=[[1, 1], [-1, -1], [-1, 0], [0, -1]], h=[1, -1, 0, 0])
    assert not check_kkt(qp, [1, 0], [1e8, 1e8 + 2, 0, 0])


@pytest.mark.parametrize(
    ("qp", "lam"),
    [(QP(P=np.eye(2), c=[-1, 0]), None), (QP(P=np.diag([1, 0]), c=[-1, 1], G=[0, -1], h=0), [1])],
)
def test_a_variable_without_constants_takes_its_scale_from_the_objective(qp, lam):
    assert check_kkt(qp, [1, -1e-10], lam)
    assert not check_kkt(qp, [1, -1e-3], lam)
