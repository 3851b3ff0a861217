"""check on the answers that cvxpy's solvers leave in a program."""

import re

import cvxpy as cp
import numpy as np
import pytest

from svmqp import QP, check, soft_margin
from svmqp.homework import mark

SOLVERS = [name for name in ("CLARABEL", "SCS", "OSQP", "ECOS") if name in cp.installed_solvers()]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("costs", [[2, 3], [0, 0]])
def test_an_optimum_at_zero_is_ordinary(costs, solver):
    x = cp.Variable(2, name="x")
    program = cp.Problem(cp.Minimize(np.array(costs) @ x), [x >= 0, cp.sum(x) <= 4])
    program.solve(solver)
    report = check(program)
    assert report.passed == all(report.parts.values())
    assert report.passed or (solver in ("SCS", "OSQP") and report.mistakes == ("stopped_early",))


def test_a_maximum_is_a_maximum():
    x = cp.Variable(name="x")
    program = cp.Problem(cp.Maximize(x), [x <= 3])
    assert check(program, objective=3) and check(program, x=3).primal_objective == 3
    assert check(program, objective=-3).mistakes == ("objective_negated",)
    assert [mark(program, {"objective": v}, {"objective": 1}).total for v in (3, -3)] == [1, 0]
    assert check(program, {"price of constraint 1": 1})


def test_a_helper_variable_makes_no_row_active():
    x = cp.Variable(2, name="x")
    program = cp.Problem(cp.Minimize(cp.sum_squares(x - 1)), [cp.norm1(x) <= 5, x[0] <= 0.5])
    assert check(program, active=[2], x=[0.5, 1], lam=[0, 1])
    assert not check(program, active=[1, 2])
    assert check(program, x=[0, 6])["primal_feasibility"].culprits == "constraint 1"


def least_squares():
    rng = np.random.default_rng(1)
    X, t, w = rng.normal(size=(12, 6)), rng.normal(size=12), cp.Variable(6, name="w")
    return cp.Problem(cp.Minimize(cp.sum_squares(X @ w - t)), [w >= 0, cp.sum(w) == 1])


@pytest.mark.parametrize(
    ("solver", "loose"),
    [
        ("SCS", {"eps_abs": 1e-4, "eps_rel": 1e-4}),
        ("OSQP", {"eps_abs": 1e-4, "eps_rel": 1e-4, "polish": False}),
        ("CLARABEL", {"tol_gap_abs": 1e-4, "tol_gap_rel": 1e-4, "tol_feas": 1e-4}),
        ("ECOS", {"abstol": 1e-4, "reltol": 1e-4, "feastol": 1e-4}),
    ],
)
def test_the_advice_for_a_solver_that_stopped_early_works(solver, loose):
    if solver not in SOLVERS:
        pytest.skip(f"{solver} is not installed")
    program = least_squares()
    program.solve(solver, **loose)
    report = check(program)
    assert report.mistakes == ("stopped_early",) and not all(report.parts.values())
    numbers = check(QP.from_cvxpy(program), x=program.variables()[0].value, tol=1e-9)
    assert not numbers and "stopped early" in str(numbers)
    options = {
        name: float(value) for name, value in re.findall(r"(\w+)=([\de-]+)", report.hints[0])
    }
    program = least_squares()
    program.solve(solver, **{name: int(v) if v > 1 else v for name, v in options.items()})
    assert check(program)


@pytest.mark.parametrize(("C", "mistakes"), [(1, ("stopped_early",)), (1.003, ())])
def test_only_a_right_program_is_said_to_have_stopped_early(C, mistakes):
    X, y = (
        np.array([[0.0, 1], [1, 0], [0.5, 1], [1, 0.3], [0.2, 0.2]]),
        np.array([1, -1, 1, -1, -1]),
    )
    w, b = cp.Variable(2, name="w"), cp.Variable(name="b")
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    program = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * loss))
    program.solve("CLARABEL", tol_gap_abs=1e-3, tol_gap_rel=1e-3, tol_feas=1e-3)
    report = check(soft_margin(X, y, 1), program)
    assert not report and ("stopped_early" in report.mistakes) == bool(mistakes)
