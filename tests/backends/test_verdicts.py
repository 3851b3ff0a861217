"""No wrong answer passes and no right one is refused, however the sizes in a QP are mixed."""

from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg

import svmqp
from svmqp import QP, InfeasibleError, SolverError, UnboundedError, check_kkt
from svmqp.kernels import Polynomial
from svmqp.qp.polish import polished_points
from tests.problems import BACKENDS
from tests.random_qps import exact_verdict, random_qp, solved

on_every_backend = pytest.mark.parametrize("backend", BACKENDS)
SEEDS = range(30)


@pytest.mark.parametrize("B", [1e7, 1e20, np.inf])
def test_a_far_bound_excuses_nothing(B):
    box = QP(c=[1, 1], G=[[-1, 0], [0, -1], [1, 0], [0, 1]], h=[0, 0, B, B])
    assert check_kkt(box, [0, 0], [1, 1, 0, 0])
    assert check_kkt(box, [-5, 7], [1, 1, 0, 0])["primal_feasibility"].rows == (0,)
    assert not check_kkt(QP(P=[[2]], G=[[1], [-1]], h=[B, B]), [5], [0, 0])["stationarity"]


@pytest.mark.parametrize("far", [1e4, 1e12])
def test_a_multiplier_on_a_slack_row_fails_beside_a_large_objective(far):
    qp = QP(P=2 * np.eye(2), c=[-2 * far, 0], G=[[0, -1]], h=[1])
    assert check_kkt(qp, [far, 0], [0])
    assert check_kkt(qp, [far, 5], [10])["complementary_slackness"].rows == (0,)


def test_a_row_without_a_limit_has_no_multiplier():
    qp = QP(P=[[2]], c=[-2], G=[[1]], h=[np.inf])
    assert check_kkt(qp, [1], [0]) and not check_kkt(qp, [1], [1e-9])


def test_the_dual_objective_is_the_dual_function():
    qp = QP(P=[[2]], G=[[-1]], h=[-1])
    assert check_kkt(qp, [1], [3]).dual_objective == pytest.approx(0.75)  # 3 − 9/4
    assert check_kkt(qp, [1], [3])["duality_gap"].residual == pytest.approx(0.25)
    negative = check_kkt(QP(P=[[2]], G=[[1]], h=[1]), [1], [-2])
    assert np.isnan(negative.dual_objective) and "dual objective" not in str(negative)


@on_every_backend
@pytest.mark.parametrize("B", [1e8, 1e12, 1e16, 1e19, 1e30, np.inf])
def test_far_bounds_refuse_no_answer(backend, B):
    qp = QP(P=np.eye(2), c=[-1, -2], G=[[1, 1], [1, 0], [-1, 0]], h=[1, B, B])
    assert svmqp.solve(qp, backend).x == pytest.approx([0, 1], abs=1e-12)
    rows = [[-3, -2, -3, 2], [1, -1, -2, 1], [3, -1, 2, 1]]
    solution = svmqp.solve(QP(c=[4, 5, 5, -5], G=rows, h=[0, 0, 0], lb=0, ub=B), backend)
    # The last row gives x₃ ≤ x₁, so no cost is below 0.
    assert solution.x.min() >= 0 and abs(solution.objective) <= 1e-12 * solution.x.max()
    with pytest.raises(InfeasibleError):
        svmqp.solve(QP(c=[0], G=[[-1], [1], [1]], h=[-1, 0, B]), backend)


@on_every_backend
@pytest.mark.parametrize("T", [1e6, 1.7e9, 1e15])
def test_a_contradiction_far_from_the_origin_is_found(backend, T):
    qp = QP(P=[[2]], c=[-2 * T], d=T * T, G=[[1], [-1]], h=[T, -T - 1])
    for verb in (svmqp.solve, svmqp.certify):
        with pytest.raises(InfeasibleError) as caught:
            verb(qp, backend)
        assert caught.value.certificate.lam == pytest.approx([1, 1])


@pytest.mark.slow
@on_every_backend
def test_and_so_it_is_in_a_qp_too_large_for_fractions(backend):
    n, T = 300, 1.7e9
    G = np.vstack([np.eye(n)[0], -np.eye(n)[0]])
    with pytest.raises(InfeasibleError):
        svmqp.solve(QP(P=2 * np.eye(n), c=np.full(n, -2 * T), G=G, h=[T, -T - 1]), backend)


@on_every_backend
@pytest.mark.parametrize("slope", [Fraction(1, 10**9), Fraction(1, 10**20)])
def test_a_slope_beside_large_costs_is_unbounded(backend, slope):
    with pytest.raises(UnboundedError):
        svmqp.solve(QP(c=[1, 1 + slope], G=[[-1, -1]], h=[-1]), backend)


@on_every_backend
def test_a_flat_valley_is_followed_to_its_end(backend):
    # Along x₀ + x₁ = 1 the cost changes in its twelfth digit.
    qp = QP(c=[1, 1 + Fraction(1, 10**12)], A=[[1, 1]], k=[1], lb=0)
    assert svmqp.solve(qp, backend).x == pytest.approx([1, 0], abs=1e-9)


@pytest.mark.slow
@on_every_backend
@pytest.mark.parametrize(("m", "optimum"), [(40, 10585.3), (150, 30745.7)])  # as `fit` brackets it
def test_a_dual_that_cancels_its_digits_is_right_or_refused(backend, m, optimum):
    X, y = svmqp.data.overlapping(m=m)
    qp = svmqp.soft_margin(X + 1e5, y, 1e3, kernel=Polynomial(degree=2)).primal().dual()
    try:
        assert svmqp.solve(qp, backend, time_limit=3).objective == pytest.approx(-optimum, abs=0.1)
    except SolverError as error:
        assert error.result is None or not error.result.report


def with_rows(qp, G, h):
    return QP(P=qp.P, c=qp.c, G=np.vstack([qp.G, G]), h=np.append(qp.h, h), A=qp.A, k=qp.k)


def assert_optimal(exact, x):
    near = {
        j: (value - 1e-6 * (1 + abs(value)), value + 1e-6 * (1 + abs(value)))
        for j, value in enumerate(x)
    }
    assert exact.optimum_with(x=near)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_slack_row_never_turns_a_fail_into_a_pass(seed):
    qp, _, (x, lam, nu) = solved(seed)
    rng = np.random.default_rng(seed)
    for error in (0, 1e-7, 1e-5, 1e-3, 1):
        moved, rows = x + error * rng.normal(size=len(x)), rng.integers(-3, 4, (3, len(x)))
        wider = with_rows(qp, rows, abs(rows) @ abs(moved) + 10.0 ** rng.integers(0, 25, 3))
        before, after = check_kkt(qp, moved, lam, nu), check_kkt(wider, moved, [*lam, 0, 0, 0], nu)
        assert after.passed <= before.passed
        assert after.passed or error


@pytest.mark.parametrize("seed", SEEDS)
def test_a_large_part_excuses_no_error_in_another(seed):
    qp, exact, (x, lam, nu) = solved(seed)
    rng, T = np.random.default_rng(seed), 10.0 ** (3 + seed % 12)
    # Beside it stands: minimise ½t² − 2Tt subject to t ≤ T, where t = λ = T.
    both = QP(
        P=scipy.linalg.block_diag(qp.P, 1),
        c=[*qp.c, -2 * T],
        G=scipy.linalg.block_diag(qp.G, 1),
        h=[*qp.h, T],
        A=np.pad(qp.A, [(0, 0), (0, 1)]),
        k=qp.k,
    )
    assert check_kkt(both, [*x, T], [*lam, T], nu)
    for _ in range(10):
        # The error is carried by multipliers that keep the gradient at 0 where they can.
        wrong = x + rng.integers(-1, 2, len(x)) / 4
        rows = np.vstack([qp.G, qp.A]).T
        prices = np.linalg.lstsq(rows, -(qp.P @ wrong + qp.c))[0].round(12)
        if check_kkt(both, [*wrong, T], [*prices[: len(lam)], T], prices[len(lam) :]):
            assert_optimal(exact, wrong)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_dual_objective_is_above_the_optimum(seed):
    qp, exact, (x, lam, nu) = solved(seed)
    rng = np.random.default_rng(seed)
    for _ in range(5):
        wrong = [part + rng.integers(-1, 3, len(part)) * rng.integers(2) for part in (x, lam, nu)]
        assert not check_kkt(qp, *wrong).dual_objective > exact.objective + 1e-9


@pytest.mark.parametrize("seed", SEEDS)
def test_a_right_answer_passes_when_rounded(seed):
    qp, _, optimum = solved(seed)
    assert check_kkt(qp, *([float(f"{value:.9g}") for value in part] for part in optimum))


@pytest.mark.parametrize("seed", range(2 * len(SEEDS)))
def test_solve_agrees_with_fractions_with_or_without_far_rows(seed):
    rng, backend = np.random.default_rng(seed), BACKENDS[seed % len(BACKENDS)]
    qp = random_qp(seed + 100)
    rows = rng.integers(-3, 4, (2, len(qp.c)))
    far = with_rows(qp, rows, 10.0 ** rng.integers(4, 25, 2))
    verdict = exact_verdict(qp)
    if verdict is UnboundedError:  # the far rows would not be slack
        far = qp
    for problem in (qp, far):
        if isinstance(verdict, type):
            with pytest.raises(verdict):
                svmqp.solve(problem, backend)
        else:
            assert_optimal(verdict, svmqp.solve(problem, backend).x)


@on_every_backend
def test_a_dual_with_free_variables_and_a_singular_P(backend):
    # With x₁ = 2 − x₀ the objective is 2(x₀ − 1)² + x₀, which is least at 3/4.
    report = svmqp.certify(QP(P=[[1, -1], [-1, 1]], c=[1, 0], A=[[1, 1]], k=[2]), backend)
    assert report.passed and report.dual_objective == pytest.approx(7 / 8)


@pytest.mark.parametrize("seed", range(12))
def test_certify_solves_the_dual_apart(seed):
    qp, exact, _ = solved(seed)
    report = svmqp.certify(qp, BACKENDS[seed % len(BACKENDS)])
    assert report.passed and report.dual.form == "dual"
    assert report.dual_objective == pytest.approx(float(exact.objective), abs=1e-9)
    assert report.dual.objective == pytest.approx(float(exact.objective), abs=1e-9)


@on_every_backend
def test_a_variable_on_its_bound_is_exactly_there(backend):
    # The portfolio (0, 1, 4)/5, with the least risk for a return of 14/5.
    qp = QP(P=np.diag([1, 2, 4]), G=[[-1, -2, -3]], h=[-2.8], A=[[1, 1, 1]], k=[1], lb=0)
    assert svmqp.solve(qp, backend).x[0] == 0


def test_the_tiny_entries_of_a_kernel_refuse_no_raw_answer():
    X, _ = svmqp.data.overlapping(m=60)
    problem = svmqp.problems.one_class(X, 0.2, kernel=svmqp.kernels.RBF(gamma=2))
    assert svmqp.fit(problem, polish=False).report.passed


@pytest.mark.parametrize("B", [1e8, 1e16, 1e30])
def test_a_far_bound_does_not_blunt_the_polish(B):
    rows = [[-3, -2, -3, 2], [1, -1, -2, 1], [3, -1, 2, 1]]
    qp = QP(c=[4, 5, 5, -5], G=rows, h=[0, 0, 0], lb=0, ub=B)
    lam = np.r_[1.7364, 0.529, 0.9982, 2.3144, 0, 0.7292, np.zeros(5)]
    x = next(polished_points(qp.sparse, np.r_[0, 6, 0, 6 + 1e-7, lam]))[:4]
    assert x[1] == pytest.approx(x[3], rel=1e-14) and x[1] == pytest.approx(6)


@on_every_backend
def test_an_empty_row_does_not_blunt_the_polish(backend):
    P, G = [[12, 4, 0], [4, 12, 8], [0, 8, 6]], [[0, 0, 0], [0, -2, 0]]
    qp = QP(P=P, c=[0, 2, -1], G=G, h=[0, 1], lb=[-np.inf, -1, 0], ub=[1, 1e12, 1e12])
    # With x₁ = −1/2 on its bound, 12x₀ = 2 and 6x₂ = 5.
    assert svmqp.solve(qp, backend).x == pytest.approx([1 / 6, -1 / 2, 5 / 6], abs=1e-12)
