"""fit agrees with solve_exact on small integer data, where ties and duplicates are common."""

from fractions import Fraction as F

import numpy as np
import pytest

import svmqp
from svmqp.exact.clock import Clock
from svmqp.kernels import Linear, Polynomial
from svmqp.solving.exact_svm import solve_svm

KERNELS = (Linear(), Linear(), Polynomial(degree=2), Polynomial(degree=3, gamma=F(1, 2), coef0=0))


def random_problem(seed):
    rng = np.random.default_rng(seed)
    m, n, reach = rng.integers(2, 13), rng.integers(1, 4), rng.choice([1, 2, 5])
    X, y = rng.integers(-reach, reach + 1, (m, n)), rng.choice([-1, 1], m)
    if rng.random() < 0.4:
        y = np.where(X @ rng.integers(-2, 3, n) > rng.integers(-1, 2), 1, -1)
    y[0] = -y[1] if len(set(y)) == 1 else y[0]
    prices = [np.inf, np.inf, F(1, 8), F(1, 3), 1, 100, rng.integers(1, 5, m) / 4]
    return svmqp.soft_margin(X, y, prices[rng.integers(7)], kernel=KERNELS[rng.integers(4)])


def near(values):
    return pytest.approx(np.array(values, dtype=float), rel=1e-7, abs=1e-8)


@pytest.mark.parametrize("seed", range(150))
def test_fit_agrees_with_fractions(seed):
    svm, form = random_problem(seed), ("primal", "dual")[seed % 2]
    try:
        # From α = 0, so that the exact answer owes nothing to fit.
        exact = solve_svm(svm, Clock(60), np.zeros(len(svm.y) + 1))
    except svmqp.NotSeparableError:
        for solve in (svmqp.fit, svmqp.solve_exact):
            with pytest.raises(svmqp.NotSeparableError):
                solve(svm)
        return
    model, warm = svmqp.fit(svm, form=form), svmqp.solve_exact(svm)
    for name in ("w", "b_interval", "xi", "objective"):
        assert getattr(warm, name) == getattr(exact, name)
    assert model.objective == pytest.approx(float(exact.objective), rel=1e-9)
    assert np.array(model.b_interval) == near(exact.b_interval)
    assert model.xi == near(exact.xi)
    assert exact.w is None or model.w == near(exact.w)
    if model.alpha_is_unique:
        assert model.alpha == near(exact.alpha)
        assert tuple(model.support) == exact.support
        assert warm.alpha == exact.alpha
