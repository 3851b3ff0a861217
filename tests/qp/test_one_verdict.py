"""`check_kkt`, `solve` and `check` agree, whatever the size of the QP and wherever its origin."""

import json
import os
from fractions import Fraction
from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp

import svmqp
from svmqp import QP, InfeasibleError, InputError, UnboundedError, check, check_kkt, solve
from tests.problems import BACKENDS
from tests.random_qps import exact_verdict, random_qp, solved


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def data(*path):
    file = Path(os.environ.get("SVMQP_DATA", "no data"), *path)
    if not file.exists():
        pytest.skip(f"SVMQP_DATA has no {path[0]}")
    return file


def padded(qp, count):
    """Beside the QP stands: minimise ½t² + t for each of `count` new variables, so t = −1."""
    wider = [(0, 0), (0, count)]
    P, c = scipy.linalg.block_diag(qp.P, np.eye(count)), [*qp.c, *[1] * count]
    return QP(P=P, c=c, G=np.pad(qp.G, wider), h=qp.h, A=np.pad(qp.A, wider), k=qp.k)


def shifted(qp, s):
    """The same QP in x + s. Its multipliers stay as they are."""
    return QP(P=qp.P, c=qp.c - qp.P @ s, G=qp.G, h=qp.h + qp.G @ s, A=qp.A, k=qp.k + qp.A @ s)


@pytest.mark.parametrize(
    ("n", "T"), [(1, 1e6), (130, 1e6), (1, 1e15), slow(800, 1e9), slow(130, 1e15), slow(800, 1e15)]
)
def test_the_middle_of_a_contradiction_never_passes(n, T):
    qp = QP(P=2 * sp.eye_array(n), G=np.eye(1, n) * [[1], [-1]], h=[T, -T - 1])
    x = (T + 0.5) * np.eye(1, n)[0]
    assert not check_kkt(qp, x, [0, 2 * T + 1])
    assert not check(qp, x=x)


@pytest.mark.parametrize(
    ("n", "backend"), [(50, None), (400, None), *(slow(400, name) for name in BACKENDS[1:])]
)
def test_a_tiny_cost_that_was_given_makes_the_qp_unbounded(n, backend):
    P, c = sp.diags_array(np.r_[0, np.ones(n)]), np.r_[-1e-13, np.ones(n)]
    qp = QP(P=P, c=c, G=-2 * np.eye(1, n + 1), h=[1e-8])
    with pytest.raises(UnboundedError):
        solve(qp, backend)
    report = check_kkt(qp, np.r_[0, -np.ones(n)], [0])
    assert report.verdict == "fail" and "unbounded" in str(report)


@pytest.mark.parametrize("count", [0, 400])
def test_a_tiny_bound_that_was_given_makes_it_infeasible(count):
    qp = padded(QP(c=[0, 0], G=[[1, 1], [-1, 0], [0, -1]], h=[1, -1, -1e-15]), count)
    assert not check_kkt(qp, [1, 0, *[-1] * count], [0, 0, 0])


def test_but_the_error_of_a_subtraction_is_noise():
    qp = QP(P=np.eye(2), c=[-1, 0], G=[[0, 1], [0, -1], [1, 0]], h=[0, 0.3 - (0.1 + 0.2), 5])
    assert qp.h[1] < 0 and solve(qp).x == pytest.approx([1, 0])


def test_an_equality_that_is_missed_by_2_fails_far_from_the_origin():
    qp = QP(
        P=[[8, 0, -2], [0, 3, 0], [-2, 0, 2]],
        c=[-79999979, -13, 19999990],
        G=[[3, -1, -1], [-1, 2, 2]],
        h=[29999988, -9999991],
        A=[[1, -2, -2]],
        k=[9999991],
    )
    report = check(qp, x=[9999997, 3, 1])
    assert report.verdict == "fail" and report["primal_feasibility"].residual == 2
    assert check(qp, x=solve(qp).x)


@pytest.mark.parametrize("count", [0, 400])
def test_the_middle_of_a_flat_valley_is_undecided(count):
    # Along x1 + x2 = 1 the cost changes in its twelfth digit, and the optimum is (1, 0).
    qp = padded(QP(c=[1, 1 + 1e-12], A=[[1, 1]], k=[1], lb=0), count)
    report = check_kkt(qp, [0.5, 0.5, *[-1] * count], [0, 0], [-1])
    assert report.verdict == "undecided" and [line.name for line in report.failures] == ["distance"]
    assert check_kkt(qp, [1, 0, *[-1] * count], [0, 1e-12], [-1]).verdict == "pass"


def test_a_difference_that_only_fractions_hold_counts():
    qp = QP(c=[1, 1 + Fraction(1, 10**20)], G=[[-1, -1]], h=[-1])
    assert not check_kkt(qp, [0.5, 0.5], [1])


@pytest.mark.parametrize("seed", [*range(16), *map(slow, range(16, 100))])
def test_neither_more_variables_nor_a_shift_turns_a_fail_into_a_pass(seed):
    qp, _, (x, lam, nu) = solved(seed)
    rng, count = np.random.default_rng(seed), (130, 400)[seed % 8 == 0]
    wider, rest = padded(qp, count), -np.ones(count)
    shifts = [rng.integers(-9, 10, len(x)) * 10.0**power for power in (1, 3, 5, 7, 10)]
    moved = [(shifted(qp, s), s) for s in shifts]
    assert check_kkt(wider, [*x, *rest], lam, nu)
    assert all(check_kkt(far, x + s, lam, nu) for far, s in moved)
    # An error in the seventh digit of one of the problem's own lengths may pass, at any origin.
    length = max(1, *(qp.h - qp.G @ x), *abs(qp.P @ x + qp.c))
    for error in (1e-5, 1e-4, 3e-3, 1):
        wrong = x + error * rng.integers(-2, 3, len(x))
        # The multipliers keep the gradient at 0 where they can.
        fitted = np.linalg.lstsq(np.vstack([qp.G, qp.A]).T, -(qp.P @ wrong + qp.c))[0].round(12)
        for prices in ((lam, nu), np.split(fitted, [len(lam)])):
            if check_kkt(qp, wrong, *prices):
                continue
            assert not check_kkt(wider, [*wrong, *rest], *prices)
            for far, s in moved:
                if error > max(100 * np.spacing(abs(s).max()), 5e-6 * length):
                    assert not check_kkt(far, wrong + s, *prices)


@pytest.mark.parametrize("origin", [0, 30, 1e3, 1e6, 1e9])
@pytest.mark.parametrize("error", [-1e-5, 1e-5])
def test_the_fifth_decimal_counts_wherever_the_origin_is(origin, error):
    qp = QP(P=[[1]], c=[-origin], G=[[-1]], h=[-origin - 1])  # ½(x − origin)², x ≥ origin + 1
    assert check(qp, x=[origin + 1]) and not check(qp, x=[origin + 1 + error])
    assert check_kkt(qp, [origin + 1 + error], [1 + error]).verdict == "fail"


def test_seven_digits_pass_where_the_problem_itself_is_large():
    assert check_kkt(QP(P=[[2]], G=[[-3]], h=[-1000]), [333.3333], [222.2222])
    assert check_kkt(QP(c=[-3], G=[[3], [-1]], h=[1000, 0]), [333.3333], [1, 0])


@pytest.mark.parametrize("seed", range(12))
def test_a_shifted_qp_is_solved_and_its_report_is_the_checkers(seed):
    qp, exact, (x, _, _) = solved(seed)
    s = np.full(len(x), 10.0 ** (3 + seed % 6))
    far = shifted(qp, s)
    found = solve(far, BACKENDS[seed % len(BACKENDS)])
    assert qp.objective(found.x - s) == pytest.approx(float(exact.objective), abs=1e-5)
    assert check_kkt(far, *found.point).worst == found.report.worst and check(far, found)


@pytest.mark.parametrize(
    "objective",
    [lambda x: 2 * x[0] + 3 * x[1], lambda x: 0, lambda x: cp.sum_squares(x) + cp.sum(x)],
)
@pytest.mark.parametrize("bound", [4, 4e3])
def test_cvxpys_own_answer_passes_at_an_optimum_of_zero(objective, bound):
    x = cp.Variable(2)
    problem = cp.Problem(cp.Minimize(objective(x)), [x >= 0, cp.sum(x) <= bound])
    problem.solve("CLARABEL")
    assert check(problem, problem).verdict == "pass"


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_bound_of_1e12_is_certified(backend):
    qp = QP(P=[[1]], c=[3], G=[[3], [-3], [-1], [2]], h=[5, -3, 0, 1e12])
    report = svmqp.certify(qp, backend)
    assert report and report.dual_objective == pytest.approx(3.5)


@pytest.mark.parametrize("verb", [solve, svmqp.solve_exact])
def test_a_proof_of_infeasibility_has_no_row_to_spare(verb):
    angles = np.linspace(0, 2 * np.pi, 9, endpoint=False)
    normals = np.column_stack([np.cos(angles), np.sin(angles)]).round(2)
    candidates = (random_qp(seed, 4) for seed in range(0, 150, 5))
    qps = [qp for qp in candidates if exact_verdict(qp) is InfeasibleError]
    assert len(qps) > 5
    for qp in (QP(P=np.eye(2), G=normals, h=-np.ones(9)), *qps):
        with pytest.raises(InfeasibleError) as caught:
            verb(qp)
        proof = caught.value.certificate
        used = np.flatnonzero(np.append(proof.lam, proof.nu))
        # With any row fewer the rest are independent, and such rows can always be met.
        assert np.linalg.matrix_rank(np.vstack([qp.G, qp.A])[used]) == len(used) - 1


def test_vol1_is_infeasible():
    qp = QP.load(data("netlib", "vol1.mps.gz"))
    with pytest.raises(InfeasibleError) as caught:
        solve(qp)
    lam, nu = caught.value.certificate.lam, caught.value.certificate.nu
    assert lam.min() >= 0 and qp.h @ lam + qp.k @ nu < -1e-6
    assert abs(lam @ qp.G + nu @ qp.A).max() < 1e-12


@pytest.mark.slow
@pytest.mark.parametrize("name", ["QGFRDXPN", "QFFFFF80", "QFORPLAN", "QPCBLEND", "QSCFXM3"])
def test_the_hardest_maros_meszaros_problems_are_certified(name):
    folder = data("maros_meszaros" if name[1:3] in ("GF", "FF") else "maros_meszaros_more")
    report = svmqp.certify(QP.load(folder / f"{name}.npz"))
    published = json.loads((folder / "optima.json").read_text())[name]
    assert report and report.dual_objective == pytest.approx(published, rel=1e-6)


@pytest.mark.parametrize("name", ["P", "G"])
def test_a_huge_empty_matrix_is_refused_before_memory_is_taken(name):
    given = {"P": [[1]], "G": [[1]], "h": [1]} | {name: sp.coo_array((10**9, 10**9))}
    with pytest.raises(InputError, match="past the limit"):
        QP(**given)
    with pytest.raises(InputError, match="past the limit"):
        svmqp.parse("min ||X w||^2", X=given[name])


def test_whole_numbers_that_only_round_to_a_convex_P_are_refused():
    with pytest.raises(svmqp.NotConvexError):
        solve(QP(P=[[10**7, 10**7 + 1], [10**7 + 1, 10**7 + 2]]))  # the determinant is −1


def test_a_matrix_that_float32_made_indefinite_is_refused_with_that_cause():
    X = np.random.default_rng(0).normal(size=(20, 3)).astype("float32")
    with pytest.raises(svmqp.NotConvexError, match="float32"):
        QP(P=X @ X.T)
    with pytest.raises(svmqp.NotConvexError, match="float32"):
        svmqp.problems.portfolio(X @ X.T, np.arange(20), 1)
    with pytest.raises(svmqp.NotConvexError, match="signs"):
        QP(P=-X @ X.T)


@pytest.mark.parametrize("backend", ["scs", "clarabel", "active-set"])
def test_an_objective_that_rounding_has_spoilt_does_not_pass(backend):
    # The optimum is 10¹⁰ along a direction in which P is flat, so xᵀPx cancels 20 digits.
    qp = QP(
        P=[[9, 0, -3, 2], [0, 9, 3, 2], [-3, 3, 2, 0], [2, 2, 0, 1]],
        c=[-1, -3, 0, 0],
        G=[[2, 1, -2, -2], [0, -2, 3, 3], [-1, -2, 1, 1], [0, 3, 1, 0], [-1, -1, 1, 2]],
        h=[10**11, 3, 2, -2, 3],
    )
    answer = solve(qp, backend, strict=False)
    is_right = answer.objective == pytest.approx(-40_000_000_000.196, rel=2e-6)  # in fractions
    assert is_right or not answer.report.passed
