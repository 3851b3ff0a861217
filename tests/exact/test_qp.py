"""solve_exact on general QPs. Every verdict is substituted back here, in plain Fractions."""

import json
import os
import pickle
from decimal import Decimal
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.optimize import linprog

import svmqp
from svmqp import QP, solve_exact
from svmqp.exact import solve_qp
from svmqp.exact.check import check_kkt_exactly
from svmqp.qp.problem import exact_matrices
from tests.random_qps import random_qp

TINY = F(1, 10**40)


def verdict(qp, **options):
    """The solution or the kind of error, once its proof has been substituted."""
    P, c, d, G, h, A, k = exact_matrices(qp)
    try:
        exact = solve_qp(qp, **options)
    except svmqp.InfeasibleError as error:
        lam, nu = error.certificate.lam, error.certificate.nu
        assert all(lam >= 0) and not any(lam @ G + nu @ A) and h @ lam + k @ nu < 0
        assert all(type(value) is F for value in (*lam, *nu))
        return "infeasible"
    except svmqp.UnboundedError as error:
        x, v = error.certificate.point, error.certificate.direction
        assert all(G @ x <= h) and all(A @ x == k) and all(G @ v <= 0) and not any(A @ v)
        assert v @ P @ v == 0 and (P @ x + c) @ v < 0
        assert all(type(value) is F for value in (*x, *v))
        return "unbounded"
    x, lam, nu = (np.array(part, dtype=object) for part in (exact.x, exact.lam, exact.nu))
    assert all(type(value) is F for value in (*x, *lam, *nu, exact.objective, exact.gap))
    assert not any(P @ x + c + lam @ G + nu @ A) and not any(lam * (G @ x - h))
    assert all(G @ x <= h) and all(A @ x == k) and all(lam >= 0)
    assert (exact.objective, exact.gap) == (x @ P @ x / 2 + c @ x + d, 0)
    return exact


def varies(entries, **constraints):
    """Whether HiGHS finds two values for one of these entries of a polyhedron."""
    for i in entries:
        cost = np.eye(constraints["A_eq"].shape[1])[i]
        low, high = (linprog(sign * cost, **constraints) for sign in (1, -1))
        if low.status or high.status or -high.fun - low.fun > 1e-7:
            return True
    return False


@pytest.mark.parametrize(
    "block", [0, *(pytest.param(b, marks=pytest.mark.slow) for b in (1, 2, 3))]
)
def test_random_verdicts_with_and_without_a_guess(block):
    kinds = set()
    for seed in range(50 * block, 50 * block + 50):
        qp = random_qp(seed)
        guess = np.random.default_rng(seed).normal(size=len(qp.c) + len(qp.h) + len(qp.k))
        first, second = verdict(qp), verdict(qp, guess=guess)
        assert getattr(first, "objective", first) == getattr(second, "objective", second)
        kinds.add(first if isinstance(first, str) else "optimal")
    assert kinds == {"optimal", "infeasible", "unbounded"}


@pytest.mark.slow
def test_uniqueness_agrees_with_linear_programs():
    seen = set()
    for seed in (seed for seed in range(70) if seed % 7):
        qp = random_qp(seed, most=4)
        if isinstance(exact := verdict(qp), str):
            continue
        x, p = np.array(exact.x, float), len(qp.h)
        E = np.vstack([qp.A, qp.P, qp.c])
        points = {"A_ub": qp.G, "b_ub": qp.h, "A_eq": E, "b_eq": E @ x, "bounds": (None, None)}
        assert exact.x_is_unique != varies(range(len(x)), **points)
        bounds = [(0, 0 if slack > 1e-9 else None) for slack in qp.h - qp.G @ x]
        prices = {
            "A_eq": np.vstack([qp.G, qp.A]).T,
            "b_eq": -qp.P @ x - qp.c,
            "bounds": bounds + [(None, None)] * len(qp.k),
        }
        assert exact.lam_is_unique != varies(range(p), **prices)
        assert exact.nu_is_unique != varies(range(p, p + len(qp.k)), **prices)
        seen |= {("x", exact.x_is_unique), ("λ", exact.lam_is_unique), ("ν", exact.nu_is_unique)}
    assert len(seen) == 6


def test_nocedal_and_wright_example():
    G, h = [[-1, 2], [1, 2], [1, -2]], [2, 6, 2]
    exact = solve_exact(QP(P=2 * np.eye(2), c=[-2, -5], d=Decimal("7.25"), G=G, h=h, lb=0))
    assert (exact.x, exact.objective) == ((F(7, 5), F(17, 10)), F(4, 5))
    assert exact.lam == (F(4, 5), 0, 0, 0, 0)
    assert (
        "The optimal point is unique. The multipliers are unique." in repr(exact)
        and "17/10" in exact._repr_html_()
    )
    assert json.loads(json.dumps(exact.to_dict()))["x"] == ["7/5", "17/10"]
    assert pickle.loads(pickle.dumps(exact)).x == exact.x


def test_a_guess_in_the_middle_of_a_face():
    qp = QP(c=np.ones(12), G=-np.ones((1, 12)), h=[-3], lb=0, ub=1)
    assert verdict(qp, guess=[*[0.25] * 12, 1, *[0] * 24]).objective == 3


def test_beales_cycling_lp():
    G = [[F(1, 4), -60, F(-1, 25), 9], [F(1, 2), -90, F(-1, 50), 3], [0, 0, 1, 0]]
    qp = QP(c=[F(-3, 4), 150, F(-1, 50), 6], G=G, h=[0, 0, 1], lb=0)
    assert verdict(qp).objective == F(-1, 20)


def test_what_float64_cannot_see():
    assert verdict(QP(c=[0], G=[[1], [-1]], h=[1, -1 - TINY])) == "infeasible"
    assert verdict(QP(c=[1, -1 - TINY], G=[[-1, 1]], h=[0])) == "unbounded"
    assert verdict(QP(P=[[1, 1], [1, 1 + TINY]], c=[0, -1])).x == (-1 / TINY, 1 / TINY)
    P = np.array([[1, 1], [1, 1 - TINY]])
    with pytest.raises(svmqp.NotConvexError, match="read exactly") as error:
        solve_exact(QP(P=P, c=[0, 0]))
    v = np.array(error.value.certificate.vector)
    assert v @ P @ v == error.value.certificate.value < 0 and error.value.eigenvalue < 0


def test_an_optimum_with_given_entries():
    exact = solve_exact(QP(c=[1, 1], G=[[-1, -1], [-2, -2]], h=[-1, -2], lb=0))
    x, lam, _ = exact.optimum_with(x={1: F(1, 3)}, lam={0: F(1, 2)})
    assert (x, lam) == ((F(2, 3), F(1, 3)), (F(1, 2), F(1, 4), 0, 0))
    assert exact.optimum_with(x={0: (0.995, 1.5)})
    for wrong in ({"x": {0: 1 + TINY}}, {"lam": {2: TINY}}, {"x": {0: 0.5, 1: 0.4}}):
        assert exact.optimum_with(**wrong) is None
    with pytest.raises(svmqp.InputError, match="indices below 2"):
        exact.optimum_with(x={2: 0})


def test_ranges_over_the_optima():
    exact = solve_exact(QP(c=[1, 1, 0], G=[[-1, -1, 0], [-2, -2, 0]], h=[-1, -2], lb=0))
    assert [exact.range_of("x", j) for j in range(3)] == [(0, 1), (0, 1), (0, np.inf)]
    assert [exact.range_of("lam", i) for i in range(3)] == [(0, 1), (0, F(1, 2)), (0, 0)]
    pinned = solve_exact(QP(P=[[1]], A=[[1]], k=[1], lb=1))  # 1 − λ + ν = 0
    assert (pinned.range_of("nu", 0), pinned.range_of("x", 0)) == ((-1, np.inf), (1, 1))
    with pytest.raises(svmqp.InputError, match="no entry 3"):
        exact.range_of("x", 3)


@pytest.mark.parametrize(
    ("x", "lam", "failed"),
    [
        (1, [2, 0], set()),
        (1, [2 + TINY, 0], {"stationarity", "duality_gap"}),
        (0, [0, 0], {"primal_feasibility"}),
        (3, [0, -6], {"dual_feasibility"}),
        (2, [4, 0], {"complementary_slackness", "duality_gap"}),
    ],
)
def test_the_check_fails_each_condition(x, lam, failed):
    qp = QP(P=[[2]], c=[0], lb=1, ub=3)
    assert {
        c.name for c in check_kkt_exactly(qp, [F(x)], [*map(F, lam)], []).report.failures
    } == failed


def test_limits():
    with pytest.raises(svmqp.InputError, match="600 variables"):
        solve_exact(QP(P=sp.eye_array(50_000)))
    with pytest.raises(svmqp.InputError, match="constraints"):
        solve_exact(QP(c=[1], G=np.ones((2000, 1)), h=np.ones(2000)))
    with pytest.raises(svmqp.InputError, match="entries"):
        solve_exact(QP(c=np.ones(500), G=np.ones((1000, 500)), h=np.ones(1000)))
    with pytest.raises(svmqp.InputError, match="digits"):
        solve_exact(QP(c=[1 + F(1, 10**3000)]))
    with pytest.raises(svmqp.SolverError, match="time limit"):
        solve_exact(random_qp(1), time_limit=1e-9)


@pytest.mark.slow
def test_small_maros_meszaros_problems():
    folder = Path(os.environ.get("SVMQP_DATA", "")) / "maros_meszaros"
    if not folder.is_dir():
        pytest.skip("SVMQP_DATA has no maros_meszaros")
    optima = json.loads((folder / "optima.json").read_text())
    for name in [
        "DUAL2",
        "DUAL4",
        "DUALC2",
        "DUALC8",
        "HS118",
        "HS268",
        "HS35MOD",
        "HS52",
        "HS76",
        "QAFIRO",
        "TAME",
    ]:
        exact = solve_exact(QP.load(folder / f"{name}.npz"))
        assert float(exact.objective) == pytest.approx(optima[name], rel=1e-6, abs=1e-6)
