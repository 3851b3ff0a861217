from fractions import Fraction as F
from itertools import pairwise

import numpy as np
import pytest

from svmqp import InputError, fit, solve_exact
from svmqp.problems import lasso, portfolio
from svmqp.theory import path_frontier, path_lasso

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
