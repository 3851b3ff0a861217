"""QP.from_cvxpy, against cvxpy's own evaluation and solution of the same problem."""

import inspect

import numpy as np
import pytest
import scipy.sparse as sp

import svmqp
from svmqp import QP, check
from svmqp.formats.from_cvxpy import read_cvxpy

cp = pytest.importorskip("cvxpy")

RNG = np.random.default_rng(0)
B, T, S = RNG.normal(size=(4, 3)), RNG.normal(size=4), RNG.normal(size=(2, 3))
PRICE = cp.Parameter(value=0.7, nonneg=True)


def near(x):
    return cp.sum_squares(x - [1, -2, 3])


MODELS = {
    "least squares": lambda x, W: (cp.sum_squares(B @ x - T), [x >= 0, cp.sum(x) == 1]),
    "quad_form": lambda x, W: (cp.quad_form(x - 1, B.T @ B) / 2 + T[:3] @ x, [x[::2] <= 0]),
    "norm squared": lambda x, W: (cp.norm(x - 1) ** 2 + cp.sum(cp.square(x @ B.T)), []),
    "sparse": lambda x, W: (near(x), [sp.csr_matrix(B) @ x <= abs(T), cp.NonNeg(x[1] + 1)]),
    "lasso": lambda x, W: (near(x) + PRICE * cp.norm1(x), []),
    "hinge": lambda x, W: (near(x) + 3 * cp.sum(cp.pos(1 - cp.multiply(T, B @ x))), []),
    "squared hinge": lambda x, W: (near(x) + cp.sum_squares(cp.pos(1 - B @ x)), []),
    "nested": lambda x, W: (near(x) + cp.sum(cp.pos(cp.abs(B @ x - T) - 0.3)), []),
    "kinks": lambda x, W: (near(x) + cp.max(x) + cp.sum(cp.neg(x)), [cp.min(x) >= -0.5]),
    "balls": lambda x, W: (near(x), [cp.norm_inf(x) <= 1.5, cp.norm(x, 1) <= 3]),
    "huber": lambda x, W: (near(x) + cp.sum(cp.huber(B @ x - T, 0.5)) + cp.sum_largest(x, 2), []),
    "matrix": lambda x, W: (
        cp.sum_squares(W - S) + cp.norm(W @ B.T, "fro") ** 2 + near(x),
        [cp.sum(W, axis=0) == x, W.T[1] >= 0.5, cp.max(W, axis=1) <= 0.6, W <= 0.55],
    ),
    "rearranged": lambda x, W: (
        near(cp.cumsum(x))
        + cp.sum_squares(cp.vstack([W, x[None, :], T[None, :3]]) - B)
        + cp.trace(W[:, :2]),
        [cp.diff(x) <= 0, cp.reshape(W, (3, 2), order="F")[0] == cp.hstack([x[0], 1])],
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_the_qp_has_the_optimum_that_cvxpy_finds(name):
    x, W = cp.Variable(3, name="x"), cp.Variable((2, 3), name="W")
    objective, constraints = MODELS[name](x, W)
    problem = cp.Problem(cp.Minimize(objective), constraints)
    problem.solve("CLARABEL")
    solution = svmqp.solve(qp := QP.from_cvxpy(problem))
    assert qp.variable_names[:3] == ("x1", "x2", "x3")
    assert solution.objective == pytest.approx(problem.value, rel=1e-6)
    assert solution.x[:3] == pytest.approx(x.value, abs=1e-3)
    if W.value is not None:
        assert solution.x[qp.variable_names.index("W(2, 1)")] == pytest.approx(W.value[1, 0], 1e-3)
    assert (report := check(problem, tol=1e-5)), report
    x.value = x.value + 0.1
    assert not check(problem).parts["x"]


def test_attributes_and_maximize():
    u, v = cp.Variable(nonneg=True, name="u"), cp.Variable(2, bounds=[-np.inf, 1], name="v")
    problem = cp.Problem(cp.Maximize(5 - cp.sum_squares(v - 3) - u), [v[0] + u == 0.5])
    qp = QP.from_cvxpy(problem)
    assert qp.G.tolist() == [[-1, 0, 0], [0, 1, 0], [0, 0, 1]] and qp.h.tolist() == [0, 1, 1]
    assert qp.c.tolist() == [1, -6, -6] and qp.d == 13 and qp.A.tolist() == [[1, 1, 0]]
    with pytest.raises(svmqp.InputError, match="was not solved"):
        check(problem)
    problem.solve("CLARABEL")
    assert check(problem).parts == {"u": True, "v": True, "dual of constraint 1": True}
    assert check(problem, u=0, v="(1/2, 1)")
    problem.constraints[0].save_dual_value(-5.0)
    assert check(problem).mistakes == ("sign_of_nu",)
    v.value = np.array([0.9, 1])
    assert "constraint 1" in check(problem)["primal_feasibility"].culprits


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (lambda x: (cp.norm(x), []), r"(?i)norm.*\(x, 2\) is a norm.*square.*same minimiser"),
        (lambda x: (cp.sum(cp.exp(x)), []), r"exp\(x\)"),
        (lambda x: (cp.sum(x**4), []), r"(?i)power.*\(x, 4"),
        (lambda x: (x[0], [cp.sum_squares(x) <= 1]), "quad_over_lin"),
        (lambda x: (x[0], [cp.abs(x) >= 1]), r"abs\(x\) does not describe a convex set"),
        (lambda x: (-cp.norm1(x), []), r"norm1\(x\) has the wrong sign"),
        (lambda x: (cp.square(cp.max(x)), []), "may change sign"),
        (lambda x: (x[0], [cp.SOC(x[0], x)]), "not a linear constraint"),
        (lambda x: (cp.Variable(integer=True, name="n"), []), "n is declared with integer"),
        (lambda x: (cp.Parameter(name="C") * x[0], []), "parameter C has no value"),
    ],
)
def test_what_is_no_qp_is_refused_by_name(model, words):
    objective, constraints = model(cp.Variable(2, name="x"))
    with pytest.raises(svmqp.InputError, match=words):
        QP.from_cvxpy(cp.Problem(cp.Minimize(objective), constraints))


def exact_square(e):
    if "approx" not in inspect.signature(cp.power).parameters:
        return cp.power(e, 2)
    return cp.power(e, 2, approx=False)


@pytest.mark.parametrize(
    "inner",
    [lambda x: cp.abs(x) - 2, lambda x: 2 - cp.abs(x), cp.max, cp.min, lambda x: cp.pos(x) - 1],
)
@pytest.mark.parametrize("outer", [exact_square, cp.square, cp.abs, cp.huber, cp.norm_inf])
def test_a_composition_that_is_not_convex_is_refused(outer, inner):
    problem = cp.Problem(cp.Minimize(cp.sum(outer(inner(cp.Variable(2))))))
    with pytest.raises(svmqp.InputError, match="may change sign"):
        QP.from_cvxpy(problem)


def test_random_compositions_keep_their_values():
    """With x fixed, the least over the helpers is what cvxpy evaluates, or it is refused."""
    rng, converted = np.random.default_rng(1), 0
    kinks = [cp.abs, cp.pos, cp.neg, lambda e: -e, lambda e: e - 1, lambda e: e + 1]
    kinks += [lambda e: cp.minimum(e, 0.5), lambda e: cp.multiply([2, 0, -1], e)]
    kinks += [lambda e, f=f: f(e) * np.ones(3) for f in (cp.max, cp.min, cp.norm1, cp.norm_inf)]
    kinks += [lambda e: cp.sum_largest(e, 2) * np.ones(3)]
    tops = [exact_square, cp.sum_squares, cp.huber, lambda e: e, lambda e: cp.norm(e) ** 2]
    for _ in range(120):
        e = x = cp.Variable(3, nonneg=bool(rng.integers(2)))
        for i in rng.integers(len(kinks), size=rng.integers(1, 4)):
            e = kinks[i](e)
        objective = cp.sum(tops[rng.integers(len(tops))](e))
        x.value = point = abs(rng.normal(size=3)) if x.is_nonneg() else rng.normal(size=3)
        try:
            found = read_cvxpy(cp.Problem(cp.Minimize(objective), [x == point]))
        except svmqp.InputError:
            assert not objective.is_convex() or "ower(" in str(objective), objective
            continue
        converted += 1
        qp, value = QP(**found.arguments), pytest.approx(objective.value, abs=1e-7)
        assert svmqp.solve(qp, "active-set").objective == value, objective
        assert qp.objective(found.completed(point)) == value, objective
    assert converted > 50


def test_the_problem_is_recorded_as_it_was_written():
    x, x1 = cp.Variable(2, name="x", nonneg=True), cp.Variable(name="x1")
    constraints = [x + x1 >= [1, 2], cp.sum(x) == 3, x1 <= 4]
    found = read_cvxpy(cp.Problem(cp.Maximize(x[0] - cp.abs(x1)), constraints))
    assert found.sense == "max" and found.arguments["c"].tolist() == [-1, 0, 0, 1]
    assert found.arguments["variable_names"] == ["x(1)", "x(2)", "x1", "abs"]
    assert [(name, v.shape, [*v.columns]) for name, v in found.variables.items()] == [
        ("x", (2,), [0, 1]),
        ("x1", (), [2]),
    ]
    assert [(name, c.sign, [*c.rows]) for name, c in found.constraints.items()] == [
        ("constraint 1", "≥", [0, 1]),
        ("constraint 2", "=", [0]),
        ("constraint 3", "≤", [2]),
        ("lower bound of x", "≥", [3, 4]),
    ]
    assert ([*found.helper_columns], [*found.helper_rows]) == ([3], [5, 6])


def test_a_symmetric_variable():
    W = cp.Variable((2, 2), symmetric=True)
    qp = QP.from_cvxpy(cp.Problem(cp.Minimize(cp.sum_squares(W - np.array([[1, 2], [4, 1]])))))
    assert svmqp.solve(qp).x == pytest.approx([1, 3, 3, 1])
