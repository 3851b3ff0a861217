"""A typed problem keeps its names, takes data as people hold it, predicts, and saves."""

import pickle
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
import sympy

from svmqp import (
    InputError,
    UnboundedError,
    derive,
    fit,
    parse,
    problems,
    soft_margin,
    solve,
    solve_exact,
    train,
)
from svmqp.kernels import RBF, Linear, Polynomial
from svmqp.problems import ProblemModel
from svmqp.theory import path

BAKERY = """
    max 3 bread + 2 cake
    flour: 2 bread + cake <= 10
    oven:  bread + 3 cake <= 15
    bread, cake >= 0
"""
SOFT = "min 1/2 ||w||^2 + C sum(xi) st alpha: y * (X w + b) >= 1 - xi; xi >= 0"
DRAW = np.random.default_rng(0)
X, Z = DRAW.normal(size=(30, 2)), DRAW.normal(size=(5, 2))
Y = np.where(X[:, 0] * X[:, 1] + X[:, 0] > 0, "yes", "no")


def test_a_maximum_stays_one_under_its_own_names():
    answer = solve_exact(BAKERY)
    assert (answer.objective, dict(answer.values)) == (17, {"bread": 3, "cake": 4})
    assert dict(answer.prices) == {"flour": F(7, 5), "oven": F(1, 5), "bread ≥ 0": 0, "cake ≥ 0": 0}


def test_the_side_of_a_row_sets_the_sign_of_its_price():
    answer = solve_exact("max 5a + 4b st a + b <= 5, b >= 3")
    assert [*answer.multipliers.values(), *answer.prices.values()] == [5, 1, 5, -1]


def test_a_label_may_be_the_name_of_a_variable():
    answer = solve_exact("max 2 bread st bread: bread <= 4")
    assert (answer.values["bread"], answer.multipliers["bread"]) == (4, 2)


def test_helpers_are_marked_and_not_listed():
    problem = parse("min 1/2 ||X w - t||^2 + ||w||_1", X=X, t=X[:, 0])
    assert [(block.name, block.is_helper) for block in problem.formulation.variables] == [
        ("w", False),
        ("u", True),
        ("r", True),
    ]
    assert list(solve(problem, "active-set").values) == ["w"]


def test_a_keyword_replaces_a_definition():
    problem = parse("min x^2 st x >= lambda where lambda = 3")
    assert solve_exact(problem.with_arguments(lam=F(1, 2))).objective == F(1, 4)
    with pytest.raises(InputError, match="does not use mu"):
        parse("min x^2", mu=1)


def test_an_irrational_number_is_said_to_be_rounded():
    assert "√2" in solve("min x st x >= sqrt(2)").notes[0]


def test_no_exact_verdict_rests_on_a_rounded_number():
    point = "min x st x >= sqrt(2); sqrt(2) x <= 2"  # rounded, it has no feasible point
    assert solve_exact(point).objective == sympy.sqrt(2)
    assert "x = √2" in str(derive(point)) and "infeasible" not in str(derive(point))
    with pytest.raises(UnboundedError):
        solve_exact("max pi x st x >= 0")
    with pytest.raises(InputError, match="irrational"):
        solve_exact("min |x - 1| + sqrt(2) x^2")
    assert not path("min x^2 st sqrt(2) x >= u", "u").exact
    assert [*train.active_set_steps(point)][-1].x == pytest.approx([2**0.5])
    with pytest.raises(InputError, match="fractions"):
        train.simplex_steps(point)


@pytest.mark.parametrize("kernel", [None, Polynomial(degree=2), RBF()], ids=str)
@pytest.mark.parametrize("form", ["primal", "dual"])
def test_the_typed_svm_predicts_as_the_svm_does(kernel, form, tmp_path):
    model = fit(parse(SOFT, X=X, y=Y, C=2, kernel=kernel), "active-set", form=form)
    expected = fit(soft_margin(X, Y, 2, kernel=kernel or Linear()), "smo")
    model.save(tmp_path / "model.npz")
    for each in (model, ProblemModel.load(tmp_path / "model.npz")):
        assert each.decision_function(Z) == pytest.approx(expected.decision_function(Z), abs=1e-5)
        assert each.predict(Z).tolist() == expected.predict(Z).tolist()


def test_a_stored_model_of_a_typed_problem_opens():
    model = ProblemModel.load(Path(__file__).with_name("typed_format_1.npz"))
    assert model.values["w"] == pytest.approx([3 / 5, 8 / 15])
    assert model.predict([[1, 3]]) == pytest.approx([11 / 5])


def test_the_elastic_net_is_scikit_learns():
    linear_model = pytest.importorskip("sklearn.linear_model")
    t = X @ [2, 0.05] + 1 + 0.1 * np.sin(np.arange(30))
    model = fit(parse("min 1/2 ||t - X w - b||^2 + 3||w||_1 + ||w||^2", X=X, t=t), "active-set")
    peer = linear_model.ElasticNet(alpha=5 / 30, l1_ratio=3 / 5, tol=1e-12).fit(X, t)
    assert model.predict(Z) == pytest.approx(peer.predict(Z))


def test_kernel_ridge_regression_has_its_closed_form():
    t, kernel = np.sin(X[:, 0]), RBF()
    model = fit(parse("min ||X w - t||^2 + p ||w||^2", X=X, t=t, p=0.5, kernel=kernel))
    expected = kernel(Z, X) @ np.linalg.solve(kernel(X, X) + 0.5 * np.eye(30), t)
    assert model.predict(Z) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("inner", ["K(x_i, x_j)", "x_i·x_j"])
def test_the_dual_may_be_typed_with_a_kernel(inner):
    text = f"max Σα - 1/2 sum_ij α_i α_j y_i y_j {inner} st α >= 0; Σαy = 0"
    xor = {"X": [[1, 1], [-1, -1], [1, -1], [-1, 1]], "y": [1, 1, -1, -1]}
    answer = solve(parse(text, **xor, kernel=Polynomial(degree=2)), "active-set")
    assert answer.values["alpha"] == pytest.approx([1 / 8] * 4)


@pytest.mark.parametrize("term", ["||w||_1", "||w||^2 + w1", "||w||^2 + ||X'(X w)||_1"])
def test_a_kernel_gives_the_entries_of_w_no_meaning(term):
    with pytest.raises(InputError, match="With a kernel"):
        parse(f"min ||X w - t||^2 + {term}", X=X, t=X[:, 0], kernel=RBF())


def test_pandas_objects_are_matched_by_label():
    pd = pytest.importorskip("pandas")
    A = pd.DataFrame([[2, 1], [1, 3]], index=["flour", "oven"], columns=["bread", "cake"])
    b, c = pd.Series({"oven": 15, "flour": 10}), pd.Series({"cake": 2, "bread": 3})
    text = "max c'x st A x <= b; x >= 0"
    assert solve_exact(parse(text, A=A, b=b, c=c)).objective == 17
    with pytest.raises(InputError, match="cannot be matched"):
        parse(text, A=A, b=b, c=c.rename({"cake": "pie"}))


def test_data_is_copied_and_may_be_sparse_or_a_column():
    A, b = sp.csr_array([[2.0, 1], [1, 3]]), np.array([[10.0], [15]])
    problem = parse("max c'x st A x <= b; x >= 0", A=A, b=b, c=[3, 2])
    A.data[:], b[:] = 0, 0
    assert solve_exact(pickle.loads(pickle.dumps(problem))).objective == 17
    assert solve_exact(str(problem)).objective == 17


def test_data_that_is_too_long_to_print_is_named():
    data = {"X": DRAW.normal(size=(300, 2)), "t": np.ones(300)}
    problem = parse("min ||X w - t||^2", **data)
    assert "# X is a 300 × 2 matrix" in str(problem)
    assert str(parse(str(problem), **data)) == str(problem)


@pytest.mark.parametrize(
    "problem",
    [
        problems.lasso([[1, 0], [1, 1], [1, 2]], [1, 2, 2]),
        problems.svr([0, 1, 2, 3], [0, 1, 1, 4], [1, 2, 3, 4], 0.5),
        problems.nu_svm([[0, 0], [2, 0], [0, 2], [3, 3]], [-1, 1, 1, 1], 0.25),
        problems.l1_svm([[0, 0], [2, 1], [3, 3]], [-1, 1, 1], 2),
        problems.origin_svm([[1, 0], [0, 2], [3, 3]], [-1, 1, 1]),
        problems.one_class([[1, 2], [2, 1], [3, 3], [4, 2]], 0.25),
        problems.enclosing_ball([[0, 0], [4, 0], [1, 3], [2, 1]], 0.5),
        problems.portfolio(np.diag([1, 2, 4]), [1, 2, 3], 2.8),
        problems.projection([1, 0.5, -1], A=[1, 1, 1], k=1, lb=0),
    ],
    ids=lambda problem: problem.name,
)
def test_a_shipped_problem_prints_as_a_text_with_its_optimum(problem):
    assert solve_exact(str(problem)).objective == solve_exact(problem).objective


@pytest.mark.parametrize(
    ("formula", "kernel"),
    [("(2 x'z + 1)^3", Polynomial(gamma=2)), ("exp(-||u - v||^2/4)", RBF(gamma=0.25))],
)
def test_a_list_of_points_names_its_kernel_by_a_formula(formula, kernel):
    assert parse(f"SVM, C = 1, K = {formula}: (0, 1): +1, (1, 0): -1").kernel == kernel
    with pytest.raises(InputError, match="is not known"):
        parse("hard margin, K = x·z + ||x||^2: (0, 1)+, (1, 0)-")


def test_the_objective_keeps_its_name():
    problem = parse("max profit = 40x + 30y st x + y <= 4; x, y >= 0")
    for again in (problem, parse(str(problem)), parse(problem.to_latex())):
        assert (again.statement.program.name, solve_exact(again).objective) == ("profit", 160)


@pytest.mark.parametrize(
    "text",
    [
        "hard margin: 0+, 1−, −1/2−",
        "soft margin, C = 1/2, K = (1 + x·z)²: (1, 2)+, (0, −3/2)−",
        "soft margin, C = (1, 2): 1+, 0−",
    ],
)
def test_a_list_of_points_prints_as_it_was_read(text):
    assert str(parse(text.replace(", ", ",").replace("−", "-"))) == text


def test_a_line_is_fitted_with_one_slope_and_one_intercept():
    line = parse("min ||m a + k - t||^2 st m, k in R", a=[0, 1, 2], t=[1, 2, 2])
    assert solve_exact(line).values == {"m": F(1, 2), "k": F(7, 6)}
