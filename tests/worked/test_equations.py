"""The printed equations, read back: they hold at the solution, and state the right problem."""

import re
from functools import cache

import numpy as np
import pytest

from svmqp import QP, SVM, check_kkt, derive, fit, problems, solve
from svmqp.kernels import RBF
from svmqp.language.expressions import constant, half_square, total, variable
from svmqp.language.formulation import minimise, nonnegative, rows
from svmqp.problems.points import points_of
from svmqp.problems.problem import Problem
from tests.worked.examples import LINE, SOLVABLE, UNSOLVABLE, T
from tests.worked.reading import holds, steps, value

GREEK = {"α": "alpha", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi", "ρ": "rho"}
GREEK |= {"δ": "delta", "ε": "varepsilon", "*": "^*", "⁺": "^+", "⁻": "^-"}


def quantile_regression():
    """An eleventh problem, of which `derive` has never heard."""
    points, t = points_of(LINE), constant("t", np.array(T))
    w, b, over, under = points.variable("w"), variable("b"), variable("p", 4), variable("q", 4)
    f = points @ w + b
    primal = minimise(
        half_square(w) + constant("C", 3) * total(over) + total(under),
        [w, b, over, under],
        [
            rows("fit of point {}", (t - f).equals(over - under), "nu"),
            nonnegative(over, "mu"),
            nonnegative(under, "delta"),
        ],
    )
    return Problem("Quantile regression", primal, points=points, decision=f, target=t)


GRID = np.linspace(0, 1, 12)
EXAMPLES = SOLVABLE | {
    "eleventh": quantile_regression,
    "nearly singular K": lambda: problems.svr(GRID, np.sin(3 * GRID), kernel=RBF(gamma=0.5)),
    "long fractions": lambda: QP(P=[[np.pi, 1], [1, np.e]], c=[-(2**0.5), 1], lb=0),
}


NAMES = [
    pytest.param(name, marks=pytest.mark.slow) if name == "nearly singular K" else name
    for name in EXAMPLES
]


def spelled(name):
    return "".join(GREEK.get(character, character) for character in name)


@cache
def read(name):
    """The problem, its printed steps, the tolerance, and the printed solution by name."""
    problem = EXAMPLES[name]()
    markdown = derive(problem).to_markdown()
    found = steps(markdown)
    solution = {}
    for _, line in found.get("Its solution") or found["Its solutions"]:
        for pair in line.split(r",\quad"):
            if match := re.fullmatch(r"(.*?) = ([^a-z]*(?:\\tfrac|\\cdot)?[^a-z]*)", pair):
                unknown = re.sub(r"\\quad|[\\{}_ ]", "", match[1])
                solution[unknown] = value(match[2], {})
    return problem, found, 3e-4 if "are decimals" in markdown else 1e-9, solution


def symbols(problem, solution):
    """The value of every letter: the data from the problem, and the rest from the solution."""
    values, blocks = dict(solution), {}
    for name, entry in solution.items():
        if match := re.fullmatch(r"(\D+)\d+", name):
            blocks.setdefault(match[1], []).append(entry)
    values |= {name: np.array(entries) for name, entries in blocks.items()}
    values |= {f"u{i}": entry for i, entry in enumerate(solution.values(), 1)}  # u is x again
    if isinstance(problem, QP):
        x = np.array(list(solution.values())[: len(problem.c)])
        values |= {letter: getattr(problem, letter) for letter in "PcdGhA"} | {"x": x, "u": x}
        return values | {"k": problem.k, "#i": max(len(problem.h), 1), "#k": 1}
    if isinstance(problem, SVM):
        X, kernel = problem.X, problem.kernel
        values |= {
            "y": problem.y,
            "C": problem.C if np.ptp(problem.C.clip(0, 1e9)) else problem.C[0],
        }
    else:
        values |= {spelled(s.text): s.floats for s in problem.formulation.symbols()}
        if problem.points is None:
            size = len(values.get("h", values["x"]))
            return values | {"u": values["x"], "1": np.ones(len(values["x"])), "#i": size, "#k": 1}
        X, kernel = problem.points.X, problem.points.kernel
    if str(kernel) != "Linear()":
        eigenvalues, vectors = np.linalg.eigh(kernel(X))
        X = vectors * np.sqrt(eigenvalues.clip(0))
        beta = values["alpha"] * values.get("y", 1) - values.get("alpha^*", 0)
        values["w"] = values["a"] = beta @ X
    return values | {"x": X, "#i": len(X), "#k": X.shape[1]}


def optimum(problem):
    return (solve if isinstance(problem, QP) else fit)(problem).objective


@pytest.mark.parametrize("name", NAMES)
def test_every_equation_holds_at_the_solution(name):
    problem, found, tol, solution = read(name)
    values = symbols(problem, solution)
    values["L"] = values["g"] = best = optimum(problem)
    checked = 0
    for title, lines in found.items():
        if title in ("The data", "Other optima", "The answer"):
            continue
        for label, formula in lines:
            formula = re.sub(r"^\\nabla.*? L =|^\\partial L/.*? =", "", formula)
            if title == "The active set" and " = " not in formula:
                continue
            if (
                title == "The problem written out"
                and (label, formula) == lines[0]
                and ",\\" in formula
            ):
                continue  # the names of the variables
            if formula.startswith("f("):
                continue
            if not re.search(r"[=<>]|\\[lg]e\b", formula):  # an objective
                formula += " = g"
            if title == "Complementary slackness":
                formula = re.sub(r"\\quad$", "", label) + formula
            assert holds(formula, values, tol), (title, formula)
            checked += 1
    last = (found.get("Both objectives") or found["The objective"])[-1][1]
    assert value(last.rpartition("=")[2], {}) == pytest.approx(best, abs=tol)
    assert checked >= 8


@pytest.mark.parametrize("name", NAMES)
def test_away_from_the_solution_it_is_still_the_same_problem(name):
    """Equations can hold at one point by chance, as when a wrong term has the factor 0 there."""
    problem, found, tol, solution = read(name)
    rng = np.random.default_rng(0)
    moved = {unknown: rng.uniform(0.5, 2) for unknown in solution}
    values = symbols(problem, moved)
    written = [f for _, f in found["The problem written out"] if ",\\" not in f]
    objective = value(found["The primal"][0][1], values)
    assert value(written[0], values) == pytest.approx(objective, rel=tol)
    if len(written) == 1:
        return
    multipliers, excess = list(moved.values())[1 - len(written) :], []
    for constraint in written[1:]:
        left, sign, right = re.split(r"(=|\\[lg]e\b)", constraint)
        excess.append((value(left, values) - value(right, values)) * (-1 if sign == r"\ge" else 1))
    lagrangian = objective + np.dot(multipliers, excess)
    for title in {"The Lagrangian", "Substitution"} & set(found):
        assert value(found[title][0][1][3:], values) == pytest.approx(lagrangian, rel=tol)
    if "w" not in values or "w1" in values:  # no kernel
        qp = problem if isinstance(problem, QP) else problem.primal()
        if len(qp.c) + len(multipliers) == len(moved):
            x, lam, nu = qp.sparse.split(np.array(list(moved.values())))
            assert lagrangian == pytest.approx(qp.lagrangian(x, lam, nu), rel=tol)
            printed = qp.sparse.split(np.array(list(solution.values())))
            assert check_kkt(qp, *printed, tol=max(tol, 1e-6)).passed
    if "The dual" in found:
        g = value(found["The dual"][0][1], values)
        others = (f for lines in found.values() for _, f in lines if f.startswith("g = "))
        assert all(value(f[3:], values) == pytest.approx(g, rel=10 * tol) for f in others)


@pytest.mark.parametrize("name", ["free b", "free alpha", "lp edge", "svr", "unconstrained"])
def test_the_second_optimum_is_another_one(name):
    problem, found, _, solution = read(name)
    other = dict(solution)
    for _, line in found["Other optima"]:
        for pair in line.split(r",\quad"):
            if " = " in pair:
                unknown, number = pair.split(" = ")
                other[re.sub(r"\\quad|[\\{}_ ]", "", unknown)] = value(number, {})
    qp = problem if isinstance(problem, QP) else problem.primal()
    assert other != solution
    assert check_kkt(qp, *qp.sparse.split(np.array(list(other.values())))).passed


@pytest.mark.parametrize("name", ["soft", "xor", "lasso", "one_class", "svr kernel"])
def test_the_printed_function_predicts_as_the_model_does(name):
    problem, found, _, _ = read(name)
    points = problem if isinstance(problem, SVM) else problem.points
    z = np.array([0.3, -1.7])[: points.X.shape[1]]
    formula = re.sub(r"K\(x_\{(\d+)\},z\)", r"k_{\1}", found["The answer"][-1][1])
    values = {f"k{i}": k for i, k in enumerate(points.kernel(points.X, [z])[:, 0], 1)}
    values |= {f"z{i}": entry for i, entry in enumerate(z, 1)}
    expected = fit(problem).decision_function([z])[0]
    assert value(formula.removeprefix("f(z) = "), values) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", ["infeasible", "not separable", "not separable, kernel"])
def test_the_weighted_constraints_add_up_to_the_contradiction(name):
    markdown = derive(UNSOLVABLE[name]()).to_markdown()
    *lines, (_, false) = steps(markdown)["There is no solution"]
    weights = [value(w, {}) for w in re.findall(r"times \}\}(.*?)(?: \\\\)?\n", markdown)]
    unknowns = ["b", *(f"{letter}{i}" for letter in ("x", "w", "alpha") for i in range(5))]
    point = dict(zip(unknowns, np.random.default_rng(0).normal(size=16), strict=True))
    sides = [[value(side, point) for side in re.split(r"=|\\le\b", f)] for _, f in lines]
    left, right = np.array(weights) @ sides
    assert left == pytest.approx(0, abs=1e-9)
    assert right == pytest.approx(value(false.removeprefix(r"0 \le"), {})) and right < 0


def test_the_ray_is_feasible_and_the_objective_falls_along_it():
    qp = UNSOLVABLE["unbounded"]()
    *lines, (_, objective) = steps(derive(qp).to_markdown())["There is no optimum"]
    heights = []
    for t in (0, 1, 1000):
        x = [value(formula.partition("=")[2], {"t": t}) for _, formula in lines[:2]]
        assert np.all(qp.G @ x <= qp.h)
        assert all(holds(f, {"t": t, "#i": 1, "#k": 1}, 0) for _, f in lines[2:])
        heights.append(value(objective, {"t": t}))
        assert heights[-1] == qp.objective(x)
    assert heights[0] > heights[1] > heights[2]


@pytest.mark.parametrize("name", ["eleventh", "soft", "svr", "nu_svm", "l1_svm", "lasso"])
def test_the_printed_dual_leaves_no_constraint_out(name):
    problem, found, _, solution = read(name)
    values, printed = symbols(problem, solution), 0
    for _, formula in found["The dual"][1:]:
        index = re.search(r"for all \}\}(\w)", formula)
        size = values[f"#{index[1]}"] if index else 1
        printed += size * len(re.findall(r"=|\\[lg]e\b", formula))
    assert printed == len(problem.dual().h) + len(problem.dual().k)


def test_the_reader_notices_a_false_equation():
    values = {"alpha": np.array([1, 2]), "y": np.array([2, -1]), "#i": 2, "#k": 1}
    assert holds(r"\sum_{i} \alpha _{i}y_{i} = 0", values, 0)
    assert not holds(r"\sum_{i} \alpha _{i} = 0", values, 0)
    assert not holds(r"\alpha _{i} > 1 \;\Rightarrow\; y_{i} \ge 0", values, 0)
