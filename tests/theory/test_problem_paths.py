from fractions import Fraction as F
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from svmqp import InputError, SolverError, fit, soft_margin, solve_exact
from svmqp.active_set import factors, parametric
from svmqp.active_set.floats import FloatBasis
from svmqp.problems import lasso, portfolio
from svmqp.theory import path_C, path_frontier, path_lasso

SEEDS = [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 24))]


def test_the_lasso_with_known_answers():
    path = path_lasso(lasso([[1, 0], [1, 1], [1, 2]], [1, 2, 2]), exact=True)
    assert path.breakpoints == (6, F(7, 2), 0)
    assert [event.entered for event in path.events] == [(1,), (0,), ()]
    assert (path.at(4).w, path.at(4).objective) == ((0, F(2, 5)), F(41, 10))
    assert (path.at(1).w, path.at(1).objective) == ((F(5, 6), F(1, 2)), F(19, 12))
    assert path.at(1000).w == (0, 0) and path.w[-1] == (F(7, 6), F(1, 2))


@pytest.mark.parametrize("shape", ["diabetes", (12, 30), (40, 25)])
def test_the_lasso_against_lars_path(shape):
    linear_model = pytest.importorskip("sklearn.linear_model")
    if shape == "diabetes":
        X, t = pytest.importorskip("sklearn.datasets").load_diabetes(return_X_y=True)
    else:
        random = np.random.default_rng(0)
        X, t = random.normal(size=shape), random.normal(size=shape[0])
    alphas, _, coefficients = linear_model.lars_path(X, t, method="lasso")
    path = path_lasso(lasso(X, t))
    assert path.breakpoints == pytest.approx(len(t) * alphas, rel=1e-8, abs=1e-9)
    assert path.w == pytest.approx(coefficients.T, rel=1e-7, abs=1e-8)
    assert path.at(path.breakpoints[3]).w == pytest.approx(coefficients[:, 3], abs=1e-8)
    if shape == "diabetes":
        assert [event.left for event in path.events if event.left] == [(6,)]


def compare(follow, problem, name):
    """Floats have the events of fractions, and both have the optimum of a separate exact solve."""
    exact, floats = follow(problem, exact=True), follow(problem)
    assert floats.breakpoints == pytest.approx(np.array(exact.breakpoints, float), abs=1e-9)
    ends = sorted(exact.breakpoints)
    outside = ends[-1] + 9 if name == "penalty" else ends[0] - 9
    for value in (outside, *ends, *((a + b) / 2 for a, b in pairwise(ends))):
        expected = solve_exact(problem.with_arguments(**{name: value})).objective
        assert exact.at(value).objective == expected
        assert floats.at(float(value)).objective == pytest.approx(float(expected), abs=1e-9)
    return exact


@pytest.mark.parametrize("seed", SEEDS)
def test_the_lasso_with_ties_and_repeated_columns(seed):
    random = np.random.default_rng(seed)
    X = random.integers(-1, 2, (random.integers(2, 6), 4))
    compare(path_lasso, lasso(X[:, [0, 1, 2, 3, 0]], random.integers(-2, 3, len(X))), "penalty")


def test_the_frontier_with_known_answers():
    path = path_frontier(portfolio(np.diag([1, 2, 4]), [1, 2, 3], 1), exact=True)
    assert path.x[0] == (F(4, 7), F(2, 7), F(1, 7)) and path.x[-1] == (0, 0, 1)
    assert [event.left for event in path.events] == [(), (0,), (1,)]
    answer = path.at(F(14, 5))
    assert (answer.x, answer.objective) == ((0, F(1, 5), F(4, 5)), F(33, 25))
    assert answer.price == F(14, 5) and path.at(-5).price == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_the_frontier_with_a_singular_covariance_and_equal_returns(seed):
    random = np.random.default_rng(seed)
    n = random.integers(1, 6)
    B = random.integers(-2, 3, (random.integers(1, 6), n))
    compare(path_frontier, portfolio(B.T @ B, random.integers(-1, 3, n), -1), "target")


def test_a_frontier_in_the_units_of_daily_returns():
    returns = np.random.default_rng(0).normal(3e-4, 1e-2, (60, 30))
    problem = portfolio(np.cov(returns.T), returns.mean(axis=0), 0)
    path = path_frontier(problem)
    assert path.x @ returns.mean(axis=0) == pytest.approx(path.breakpoints)
    for target in np.linspace(*path.breakpoints[[0, -1]], 4):
        expected = fit(problem.with_arguments(target=target)).objective
        assert path.at(target).objective == pytest.approx(expected, rel=1e-7)


def factor_model(n, seed):
    random = np.random.default_rng(seed)
    B = random.normal(size=(n, 3))
    return B @ B.T / 3 + np.diag(random.uniform(0.5, 1, n)), random.uniform(0, 1, n)


@pytest.mark.parametrize("gap", [1e-3, 1e-5, 1e-7, 1e-8, 1e-9, 1e-10])
def test_a_frontier_ends_with_the_best_asset_however_close_the_next_is(gap):
    for seed in range(8):
        V, returns = factor_model(12, seed)
        returns[returns.argmin()] = returns.max() - gap
        try:
            path = path_frontier(portfolio(V, returns, 0))
        except SolverError:
            assert gap < 1e-7
        else:
            assert path.x[-1] == pytest.approx(1.0 * (returns == returns.max()), abs=1e-6)


@pytest.mark.parametrize("kind", ["frontier", "lasso", "SVM"])
def test_updated_factors_give_the_path_of_the_plain_method(kind, monkeypatch):
    """The plain method solves with all of M, and factors it anew at each pivot."""
    V, returns = factor_model(100, seed=0)
    X = np.random.default_rng(0).normal(size=(120, 90))
    follow = {
        "frontier": partial(path_frontier, portfolio(V, returns, 0)),
        "lasso": partial(path_lasso, lasso(X, X[:, 0] ** 2)),
        "SVM": partial(path_C, soft_margin(X, X[:, 0] * X[:, 1] > 0)),
    }[kind]
    sizes, factor = [], factors.Factors.__init__

    def counted(self, M, basic):
        sizes.append(basic.sum())
        factor(self, M, basic)

    monkeypatch.setattr(factors.Factors, "__init__", counted)
    fast, few = follow(), sum(size > factors.SMALL for size in sizes)
    monkeypatch.setattr(factors, "SMALL", 10**6)
    monkeypatch.setattr(parametric, "SmallBasis", FloatBasis)
    monkeypatch.setattr(FloatBasis, "forget", lambda self: None, raising=False)
    sizes.clear()
    plain = follow()
    assert 0 < 5 * few < sum(size > 64 for size in sizes)
    assert [event.moves for event in fast.events] == [event.moves for event in plain.events]
    assert fast.breakpoints == pytest.approx(plain.breakpoints, rel=1e-8)


def test_bad_input_is_named():
    mix = portfolio([[1]], [1], 1)
    with pytest.raises(InputError, match="Expected a lasso, not portfolio"):
        path_lasso(mix)
    with pytest.raises(InputError, match="Expected a portfolio, not list"):
        path_frontier([1])
    with pytest.raises(InputError, match="not possible"):
        path_frontier(mix).at(2)
    with pytest.raises(InputError, match="penalty"):
        path_lasso(lasso([[1]], [1])).at(-1)


def test_the_table_names_features_as_the_plot_does():
    pandas = pytest.importorskip("pandas")
    X, t = [[1, 0], [1, 1], [1, 2]], [1, 2, 2]
    assert "feature 2: zero → positive" in str(path_lasso(lasso(X, t)))
    named = pandas.DataFrame(X, columns=["age", "weight"])
    assert "weight: zero → positive" in str(path_lasso(lasso(named, t)))
