import json
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import svmqp
from svmqp import QP, InputError, SolverError
from svmqp.backends import registry
from tests.problems import BACKENDS, EXACT, blobs, case_svm, public_data
from tests.qp.test_kkt import OPTIMUM, PROBLEM, planted

on_every_backend = pytest.mark.parametrize("backend", BACKENDS)


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})


@on_every_backend
@pytest.mark.parametrize("polish", [True, False])
def test_signs_of_the_multipliers(backend, polish, capfd):
    solution = svmqp.solve(PROBLEM, backend.upper(), polish=polish, tol=1e-4)
    for name, expected in OPTIMUM.items():
        assert getattr(solution, name) == pytest.approx(expected, abs=1e-4)
    assert solution.backend == backend
    assert capfd.readouterr().out == ""


@on_every_backend
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("units", [(1, 1), (1e-6, 1e5), (1e8, 1e-4)])
def test_a_planted_optimum_is_polished_to_exact_zeros(backend, seed, units):
    (P, c, G, h, A, k), (x, lam, _) = planted(seed)
    s, D = units
    qp = QP(P=s * P * D * D, c=s * c * D, G=G * D, h=h, A=A * D, k=k)
    solution = svmqp.solve(qp, backend)
    assert solution.x * D == pytest.approx(x, abs=1e-9)
    assert np.array_equal(solution.lam == 0, lam == 0)
    assert solution.report.worst < 1e-10


@on_every_backend
@pytest.mark.parametrize("size", [1, 1e-8, 1e8])
def test_infeasible_comes_with_a_farkas_vector(backend, size):
    qp = QP(P=np.eye(2), G=[[-1, 0], [0, -3]], h=[-size, -size], A=[0.7, 0.1], k=0)
    with pytest.raises(svmqp.InfeasibleError) as caught:
        svmqp.solve(qp, backend)
    lam, nu = caught.value.certificate.lam, caught.value.certificate.nu
    assert lam.min() >= 0
    assert qp.G.T @ lam + qp.A.T @ nu == pytest.approx([0, 0], abs=1e-14)
    assert qp.h @ lam + qp.k @ nu < -0.1 * size


@on_every_backend
@pytest.mark.parametrize(
    "qp",
    [
        QP(P=np.diag([1, 0]), c=[0, -1], G=[[1, -1]], h=[-2]),
        QP(c=[1e-7, 0]),
        svmqp.hard_margin(*blobs(30, gap=0.5)).dual(),
    ],
    ids=["singular", "tiny slope", "not separable"],
)
def test_unbounded_comes_with_a_ray(backend, qp):
    with pytest.raises(svmqp.UnboundedError) as caught:
        svmqp.solve(qp, backend)
    x, v = caught.value.certificate.point, caught.value.certificate.direction
    assert np.all(qp.G @ x <= qp.h + 1e-12) and np.all(qp.G @ v <= 1e-12)
    assert abs(np.concatenate([qp.P @ v, qp.A @ v, qp.A @ x - qp.k])).max() < 1e-12
    assert qp.c @ v < 0


def test_rounding_noise_in_a_constant_is_no_proof_of_infeasibility():
    svmqp.register_backend("mute", lambda qp: None)
    qp = QP(c=[1, 1], G=[[1, -1], [-1, 1], [-1, 0]], h=[0, 0.3 - (0.1 + 0.2), -1])
    with pytest.raises(SolverError, match="no point"):
        svmqp.solve(qp, "mute")


def test_a_registered_backend_works_everywhere():
    from scipy.optimize import minimize

    def slsqp(qp):
        constraints = [
            {"type": "eq", "fun": lambda x: qp.k - qp.A @ x},
            {"type": "ineq", "fun": lambda x: qp.h - qp.G @ x},
        ]
        found = minimize(qp.objective, 0 * qp.c, method="SLSQP", constraints=constraints, tol=1e-12)
        return found.x, found.multipliers[len(qp.k) :], found.multipliers[: len(qp.k)]

    svmqp.register_backend("SLSQP", slsqp)
    assert svmqp.solve(PROBLEM, "slsqp").x == pytest.approx(OPTIMUM["x"])
    assert svmqp.fit(EXACT["at C"].svm(), "slsqp").b == pytest.approx(0.4)
    assert svmqp.certify(EXACT["xor kernel"].svm(), "slsqp")
    assert "slsqp" in svmqp.compare_backends(PROBLEM)["back-end"]


@pytest.mark.parametrize("value", [0.0, 1.0, np.nan])
def test_a_wrong_answer_is_neither_believed_nor_polished_into_a_right_one(value):
    svmqp.register_backend("liar", lambda qp: [np.full(len(v), value) for v in (qp.c, qp.h, qp.k)])
    svm = EXACT["at C"].svm()
    for run in (
        lambda **k: svmqp.solve(PROBLEM, "liar", **k),
        lambda **k: svmqp.fit(svm, "liar", **k),
    ):
        with pytest.raises(SolverError, match="relative residual") as caught:
            run()
        assert not caught.value.result.report
        assert not run(strict=False).report
    assert not svmqp.certify(svm, "liar")


@pytest.mark.parametrize(
    ("function", "message"), [(lambda qp: 1 / 0, "ZeroDivision"), (lambda qp: qp.c, "must return")]
)
def test_a_broken_backend_is_reported(function, message):
    svmqp.register_backend("broken", function)
    with pytest.raises(SolverError, match=message):
        svmqp.solve(PROBLEM, "broken")
    assert svmqp.compare_backends(PROBLEM, ["broken", "osqp"])["verdict"] == ["FAIL", "pass"]


def test_unknown_and_missing_backends(monkeypatch):
    with pytest.raises(InputError, match="Choose from clarabel"):
        svmqp.solve(PROBLEM, "magic")
    with pytest.raises(InputError, match="built-in"):
        svmqp.register_backend("OSQP", print)
    monkeypatch.setattr(registry, "installed_solvers", lambda: ("clarabel",))
    with pytest.raises(InputError, match="pip install highspy"):
        svmqp.solve(PROBLEM, "highs")


def test_any_installed_cvxpy_solver_works_by_name():
    assert svmqp.solve(QP(c=[1], G=[[-1]], h=[-2]), "scipy").x == pytest.approx([2])


@pytest.mark.parametrize(
    "backend", [name for name in BACKENDS if name not in ("highs", "active-set")]
)
def test_the_tolerance_reaches_the_solver(backend):
    qp = svmqp.soft_margin(*blobs(gap=1.5)).primal()
    loose, tight = (
        svmqp.solve(qp, backend, solver_tol=tol, polish=False, tol=1e6) for tol in (1e-2, 1e-9)
    )
    assert loose.iterations < tight.iterations


def test_options_reach_the_solver():
    qp = svmqp.soft_margin(*blobs(300, gap=1.5)).primal()
    assert svmqp.solve(qp, solver_options={"max_iter": 2}, strict=False).iterations == 2
    with pytest.raises(InputError, match="no_such"):
        svmqp.solve(qp, solver_options={"no_such": 1})


def test_a_failure_is_not_blamed_on_the_option_verbose(monkeypatch):
    import cvxpy
    from cvxpy.reductions.solvers.solving_chain import SolvingChain

    def give_up(*arguments):
        raise cvxpy.SolverError("It failed. Try another solver, or solve with verbose=True.")

    monkeypatch.setattr(SolvingChain, "solve_via_data", give_up)
    with pytest.raises(SolverError, match="It failed"):
        svmqp.solve(PROBLEM, solver_options={"verbose": True})


@pytest.mark.parametrize(
    "backend", [name for name in BACKENDS if name not in ("ecos", "active-set")]
)
def test_the_time_limit_reaches_the_solver(backend, monkeypatch):
    import cvxpy
    from cvxpy.reductions.solvers.solving_chain import SolvingChain

    def give_up(chain, problem, data, warm_start, verbose, options):
        limits.extend(value for name, value in options.items() if name.startswith("time_limit"))
        raise cvxpy.SolverError("gave up")

    limits = []
    monkeypatch.setattr(SolvingChain, "solve_via_data", give_up)
    with pytest.raises(SolverError, match="raise time_limit"):
        svmqp.solve(PROBLEM, backend, time_limit=1e-9)
    assert len(limits) == 1 and limits[0] <= 1e-3


def test_to_cvxpy_can_be_solved_by_cvxpy():
    assert svmqp.to_cvxpy(PROBLEM).solve("CLARABEL") == pytest.approx(2.5)


@pytest.mark.slow
def test_maros_meszaros_against_the_published_optima():
    folder = public_data("maros_meszaros")
    for name, optimum in json.loads((folder / "optima.json").read_text()).items():
        solution = svmqp.solve(QP.load(folder / f"{name}.npz"))
        assert solution.objective == pytest.approx(optimum, rel=1e-5, abs=1e-5), name


@pytest.mark.slow
@on_every_backend
@pytest.mark.parametrize("name", ["linear_unscaled", "poly_unscaled"])
def test_a_dual_whose_Q_has_lost_its_digits_is_refused(backend, name):
    # Q has entries of 1e13 and more, and the optimum is below 10.
    with pytest.raises(SolverError):
        svmqp.solve(case_svm(name).dual(), backend)


@on_every_backend
@pytest.mark.parametrize(
    ("qp", "x"),
    [
        (QP(P=[[2]], G=[[-1]], h=[0]), [0]),
        (QP(P=[[2, 1], [1, 3]], G=[[-1, 2], [1, 1]], h=[0, 0]), [0, 0]),
        (QP(P=[[2]], c=[-2]), [1]),
    ],
)
def test_no_constants_and_no_constraints(backend, qp, x):
    assert svmqp.solve(qp, backend).x == pytest.approx(x, abs=1e-15)


@on_every_backend
def test_a_row_of_zeros_crashes_no_backend(backend):
    with pytest.raises(svmqp.UnboundedError):
        svmqp.solve(QP(c=[1], G=[[0]], h=[1]), backend)


def test_osqp_at_its_iteration_limit_still_gives_its_point():
    qp = svmqp.soft_margin(*blobs(gap=1.5)).primal()
    solution = svmqp.solve(qp, "osqp", solver_options={"max_iter": 5}, polish=False, strict=False)
    assert (solution.status, solution.iterations) == ("user_limit", 5)


@on_every_backend
def test_an_unknown_option_is_named(backend):
    with pytest.raises(InputError, match="no_such"):
        svmqp.fit(EXACT["at C"].svm(), backend, solver_options={"no_such": 1})


@pytest.mark.parametrize(
    ("backend", "options", "name"),
    [
        ("highs", {"solver_tol": 1e-11}, "solver_tol=1e-11"),
        ("highs", {"solver_options": {"presolve": "maybe"}}, "presolve"),
        ("clarabel", {"solver_options": {"verbose": False, "max_iter": -1}}, "max_iter"),
        ("osqp", {"solver_options": {"alpha": 5.0}}, "alpha"),
        ("scs", {"solver_options": {"max_iters": "many"}}, "max_iters"),
    ],
)
def test_an_option_out_of_range_is_named(backend, options, name):
    if backend == "highs":
        pytest.importorskip("cvxpy", "1.7", reason="an earlier cvxpy ignores what HiGHS refuses")
    for verb, problem in ((svmqp.solve, PROBLEM), (svmqp.fit, EXACT["at C"].svm())):
        with pytest.raises(InputError, match=name):
            verb(problem, backend, **options)


@on_every_backend
def test_solving_in_threads_leaves_the_warning_filters_alone(backend):
    svmqp.solve(PROBLEM, backend)  # a solver's import may add a filter
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: svmqp.solve(PROBLEM, backend).report, range(8)))
    assert warnings.filters == before


@on_every_backend
def test_an_inaccurate_answer_is_not_warned_about(backend, recwarn):
    svmqp.solve(PROBLEM, backend, solver_tol=1e-10, strict=False)
    assert [str(warning.message) for warning in recwarn if warning.category is UserWarning] == []
