"""The printed formulas are read back, and evaluated at numbers that `derive` had no part in."""

import re
from fractions import Fraction

import numpy as np
import pytest

from svmqp import QP, check, derive, solve, solve_exact
from svmqp.errors import InfeasibleError, UnboundedError
from svmqp.language.arithmetic import FLOATS
from svmqp.language.evaluation import evaluate, instances
from svmqp.language.reading import read_formula, read_line, read_problem
from svmqp.worked import methods
from tests.worked.examples import SOLVABLE, UNSOLVABLE

KNOWN = [*"LgfKXxywbtCAGPQchkφ"]
NO_EXACT_DUAL = {"unconstrained", "convex on a plane", "rbf", "enclosing_ball rbf"}


def random_qp(seed):
    """Small whole numbers, so that singular, degenerate and infeasible problems are common."""
    rng = np.random.default_rng(seed)
    n, p, q = rng.integers(1, 4), rng.integers(1, 4), rng.integers(0, 2)
    R = rng.integers(-2, 3, (rng.integers(0, n + 1), n))
    G, A = rng.integers(-2, 3, (p, n)), rng.integers(1, 3, (q, n))
    h, k, c = (rng.integers(-2, 5, size) for size in (p, q, n))
    return QP(P=R.T @ R, c=c, d=1, G=G, h=h, A=A, k=k, lb=0 if seed % 2 else None)


def optimum_of(qp):
    try:
        return solve_exact(qp)
    except (InfeasibleError, UnboundedError):
        return None


def dual_lines(problem):
    return [line for line in derive(problem).working().splitlines() if re.match("m..imise", line)]


@pytest.mark.parametrize("name", [*SOLVABLE, *UNSOLVABLE])
def test_every_formula_can_be_read(name):
    for formula in {*derive((SOLVABLE | UNSOLVABLE)[name]()).formulas()}:
        assert read_line(formula, KNOWN)


@pytest.mark.parametrize("name", sorted({*SOLVABLE} - NO_EXACT_DUAL))
def test_the_dual_in_numbers_has_the_optimal_value_of_the_primal(name):
    problem = SOLVABLE[name]()
    assert solve_exact(dual_lines(problem)[-1]).objective == solve_exact(problem).objective


@pytest.mark.parametrize("seed", range(40))
def test_the_dual_function_is_the_least_value_of_the_lagrangian(seed):
    """Each side is computed at the optimal multipliers, and then at some others."""
    qp = random_qp(seed)
    lines = derive(qp, sections="dual").working().splitlines()
    g = read_formula(next(line for line in lines if line.startswith("g =")))
    best = optimum_of(qp)
    start = np.array([*best.lam, *best.nu] if best else [0] * (len(qp.h) + len(qp.k)), float)
    for step in (0, 1):
        lam, nu = np.split(start + step * np.arange(1, len(start) + 1), [len(qp.h)])
        c, d = qp.c + qp.G.T @ lam + qp.A.T @ nu, qp.d - qp.h @ lam - qp.k @ nu
        x = np.linalg.lstsq(qp.P, -c, rcond=None)[0]
        least = d + c @ x / 2 if np.allclose(qp.P @ x, -c) else -np.inf
        values = {
            f"{letter}{i}": Fraction(value).limit_denominator(10**6)
            for letter, block in (("λ", lam), ("ν", nu))
            for i, value in enumerate(block, 1)
        }
        assert float(evaluate(g, values)) == pytest.approx(least, abs=1e-8)


@pytest.mark.parametrize("seed", range(40))
def test_each_method_makes_only_true_claims(seed):
    qp = random_qp(seed)
    best = optimum_of(qp)
    for method in methods(qp):
        if method == "cases" and len(qp.h) > 4:
            continue
        worked = derive(qp, method=method, sections="solution")
        if best is None:
            assert re.search("is infeasible|is unbounded", " ".join(str(worked).split()))
        if best is None or not (best.x_is_unique and best.lam_is_unique and best.nu_is_unique):
            continue
        values = {
            f"{letter}{i}": value
            for letter, block in (("x", best.x), ("λ", best.lam), ("ν", best.nu))
            for i, value in enumerate(block, 1)
        }
        outside_cases = re.sub(r"(?s)case .*at the optimum:\n", "", worked.working())
        for line in outside_cases.splitlines():
            for claim in read_line(re.sub(r"^(∂L/∂\S+|L) = ", "", line)):
                if line.startswith("L ="):
                    assert evaluate(claim, values) == best.objective
                else:
                    assert all(left == right for left, _, right in instances(claim, values)), line


@pytest.mark.parametrize(
    "name", ["hard", "soft", "weights", "squared_hinge", "nu_svm", "l1_svm", "svr", "one_class"]
)
def test_the_dual_in_symbols_is_tight_at_the_solution(name):
    problem = SOLVABLE[name]()
    answer, dual = solve(problem), read_problem(dual_lines(problem)[0], KNOWN)
    values = {symbol.text: symbol.floats.tolist() for symbol in problem.formulation.symbols()}
    values["x"] = values["X"]
    z = np.concatenate(answer.point)
    for block, place in problem.layout:
        values[block.symbol] = z[place].item() if block.items is None else z[place].tolist()
    assert evaluate(dual.objective, values, FLOATS) == pytest.approx(answer.objective, abs=1e-6)
    for constraint in dual.constraints:
        for left, sign, right in instances(constraint, values, FLOATS):
            assert {"≤": left - right, "≥": right - left, "=": abs(left - right)}[sign] < 1e-6


@pytest.mark.parametrize("name", ["soft", "xor", "svr", "svr kernel", "lasso", "one_class"])
def test_the_printed_function_predicts_as_the_model_does(name):
    problem = SOLVABLE[name]()
    f = read_formula([line for line in derive(problem).formulas() if line.startswith("f(x) =")][-1])
    z = [Fraction(3, 10), Fraction(-17, 10)][: problem.points.X.shape[1]]
    printed = evaluate(f, {"x": z if z[1:] else z[0]})
    assert printed == solve_exact(problem).decision_function([z])[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["hard", "soft", "xor", "lasso", "one row", "tableaux", "by cases"]
)
def test_the_grader_accepts_the_working(name):
    problem = SOLVABLE[name]()
    report = check(problem, working=derive(problem).working())
    lines = [line for line in report.lines if not line.text.startswith(("case", "at the optimum"))]
    assert report.passed and {line.verdict for line in lines} == {"right"}
