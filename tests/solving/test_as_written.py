"""A problem stays as it was written: its sense, the side of each row, and its names."""

from fractions import Fraction as F
from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest

import svmqp
from svmqp import QP
from svmqp.problems import ProblemModel

LP_FILE = """Maximize
 5 a + 4 b
Subject To
 room: a + b <= 5
 least: b >= 3
Bounds
 a free
 b free
End
"""

VERBS = {
    "solve": svmqp.solve,
    "fit": svmqp.fit,
    "dual": lambda problem: svmqp.fit(problem, form="dual"),
    "certify": lambda problem: svmqp.certify(problem).dual,
    "solve_exact": svmqp.solve_exact,
}


def in_cvxpy():
    a, b = cp.Variable(name="a"), cp.Variable(name="b")
    return cp.Problem(cp.Maximize(5 * a + 4 * b), [a + b <= 5, b >= 3])


@pytest.fixture(params=["cvxpy", "file"])
def maximum(request, tmp_path):
    if request.param == "cvxpy":
        return in_cvxpy()
    (tmp_path / "plan.lp").write_text(LP_FILE)
    return tmp_path / "plan.lp"


@pytest.mark.parametrize("verb", VERBS)
def test_a_maximum_has_its_value_multipliers_and_prices(maximum, verb):
    answer = VERBS[verb](maximum)
    assert answer.values == pytest.approx({"a": 2, "b": 3})
    assert answer.objective == pytest.approx(22)
    assert answer.report.dual_objective == pytest.approx(22)
    assert list(answer.multipliers.values()) == pytest.approx([5, 1])
    assert list(answer.prices.values()) == pytest.approx([5, -1])
    assert "22" in str(answer) and "-22" not in str(answer)


@pytest.mark.parametrize("sense", [cp.Minimize, cp.Maximize])
def test_a_price_is_the_slope_of_the_optimal_value(sense):
    def value(shift):
        x, sign = cp.Variable(3, name="x"), 1 if sense is cp.Minimize else -1
        rows = [x[0] <= -1 + shift[0], x[1] >= 2 + shift[1], x[2] == 3 + shift[2]]
        return cp.Problem(sense(sign * cp.sum_squares(x)), rows)

    step = 1e-3
    slopes = [(value(e).solve() - value(-e).solve()) / (2 * step) for e in step * np.eye(3)]
    prices = svmqp.solve(value(np.zeros(3))).prices
    assert list(prices.values()) == pytest.approx(slopes, abs=1e-4)


@pytest.mark.parametrize("verb", [svmqp.solve, svmqp.solve_exact])
def test_an_unbounded_maximum_increases(verb):
    x = cp.Variable(name="profit")
    with pytest.raises(svmqp.UnboundedError, match=r"increases without limit.*profit = "):
        verb(cp.Problem(cp.Maximize(x), [x >= 1]))


def test_helpers_are_not_listed_and_a_matrix_keeps_its_shape():
    W = cp.Variable((2, 2), name="W")
    problem = cp.Problem(cp.Minimize(cp.sum(cp.abs(W - np.array([[1, 2], [3, 4]])))))
    assert list(svmqp.solve(problem).values) == ["W"]
    assert pytest.approx(np.array([[1, 2], [3, 4]])) == svmqp.solve(problem).W
    assert svmqp.solve_exact(problem).values == {"W": ((1, 2), (3, 4))}


def test_the_x_of_a_qp_is_its_whole_vector_whatever_its_names():
    qp = QP(P=np.eye(2), c=[-1, -2], G=[[1, 0]] * 2, h=[0, 5], variable_names=["x", "y"])
    for answer in (svmqp.solve(qp), svmqp.solve_exact(qp)):
        assert list(answer.x) == pytest.approx([0, 2])
        assert answer.values == pytest.approx({"x": 0, "y": 2})
        assert answer.multipliers == pytest.approx({"inequality 1": 1, "inequality 2": 0})


def test_one_entry_is_found_by_its_name():
    model = svmqp.fit(svmqp.hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1]))
    assert (model.values["w2"], model.multipliers["margin of point 1"]) == pytest.approx((1, 1))
    assert svmqp.solve_exact(QP(P=np.eye(2), c=[-1, -2])).values["x2"] == 2
    with pytest.raises(KeyError, match="Choose from w, b"):
        model.values["v"]


def test_the_range_of_a_variable_by_name():
    a, b = cp.Variable(name="a"), cp.Variable(name="b")
    exact = svmqp.solve_exact(cp.Problem(cp.Maximize(a + 2 * b), [a + 2 * b <= 1, a >= 0, b >= 0]))
    assert exact.range_of("b") == (0, F(1, 2)) and not exact.x_is_unique


def test_a_model_of_matrices_opens_as_it_was_written(tmp_path):
    svmqp.fit(in_cvxpy()).save(tmp_path / "model")
    for path in (tmp_path / "model", Path(__file__).parent / "matrices_format_1.npz"):
        model = ProblemModel.load(path)
        assert model.values == pytest.approx({"a": 2, "b": 3})
        assert [model.objective, *model.prices.values()] == pytest.approx([22, 5, -1])


def test_a_back_end_with_the_other_sign_is_told_so(monkeypatch):
    monkeypatch.setattr("svmqp.backends.registry._registered", {})

    def turned(qp):
        x, lam, nu = svmqp.solve(qp, "active-set").point
        return x, -lam, nu

    svmqp.register_backend("turned", turned)
    with pytest.raises(svmqp.SolverError, match="other sign of λ:"):
        svmqp.solve("min x^2 + 2y^2 st x + y >= 3", "turned")
