"""The plain active-set method, against a textbook's walk and the exact optimum."""

from fractions import Fraction as F
from itertools import islice, pairwise

import numpy as np
import pytest
import scipy.sparse as sp

import svmqp
from svmqp import QP, solve_exact
from svmqp.kernels import RBF, Linear
from svmqp.train import active_set_steps
from tests.random_qps import random_qp

TEXTBOOK = QP(P=2 * np.eye(2), c=[-2, -5], G=[[-1, 2], [1, 2], [1, -2]], h=[2, 6, 2], lb=0)


def outcome(run):
    try:
        return run()
    except (svmqp.InfeasibleError, svmqp.UnboundedError) as error:
        return type(error)


def test_nocedal_and_wright_example_16_4():
    steps = list(active_set_steps(TEXTBOOK, [2, 0]))
    directions = [(0, 0), (-1, 0), (0, 0), (0, F(5, 2)), (F(2, 5), F(1, 5)), (0, 0)]
    assert [tuple(step.direction) for step in steps] == directions
    assert steps[0].lam.tolist() == [0, 0, -2, 0, -1] and steps[2].lam[4] == -5
    assert (steps[3].length, steps[3].blocking) == (F(3, 5), 0)
    assert [step.is_optimal for step in steps] == [False] * 5 + [True]
    assert steps[-1].lam[0] == F(4, 5) and "x = (7/5, 17/10)" in repr(steps[-1])
    assert "Drop row 5 (x2 ≥ 0)" in steps[2]._repr_html_()
    assert next(active_set_steps(TEXTBOOK, [2, 0], working_set=[])).length == F(2, 3)


@pytest.mark.parametrize("unit", [F(1), 1.1])
def test_beales_lp_does_not_cycle(unit):
    G = np.array([[F(1, 4), -60, F(-1, 25), 9], [F(1, 2), -90, F(-1, 50), 3], [0, 0, 1, 0]])
    c = np.array([F(-3, 4), 150, F(-1, 50), 6])
    qp = QP(c=(c * unit).tolist(), G=(G * unit).tolist(), h=[0, 0, unit], lb=0)
    last = list(islice(active_set_steps(qp, working_set=[3, 4, 5, 6]), 100))[-1]
    assert last.is_optimal and last.objective == pytest.approx(-unit / 20)


@pytest.mark.parametrize("seed", range(60))
def test_random_walks_in_both_arithmetics(seed):
    qp = random_qp(seed, most=4)
    floats = QP(P=0.3 * qp.P, c=0.3 * qp.c, d=0.5, G=0.7 * qp.G, h=0.7 * qp.h, A=qp.A, k=qp.k)
    exact, steps = outcome(lambda: solve_exact(qp)), outcome(lambda: list(active_set_steps(qp)))
    rounded = outcome(lambda: list(active_set_steps(floats)))
    if isinstance(exact, type):
        assert steps is exact and rounded is exact
        return
    assert steps[-1].objective == exact.objective
    assert rounded[-1].objective == pytest.approx(0.3 * exact.objective + 0.5)
    assert exact.optimum_with(lam=dict(enumerate(steps[-1].lam)), nu=dict(enumerate(steps[-1].nu)))
    for step, following in pairwise(steps):
        assert all(type(value) is F for value in (*step.x, *step.direction, step.objective))
        assert all(following.x == step.x + (step.length or 0) * step.direction)
        assert (following.objective < step.objective) == bool(step.length)
        changed = set(step.working_set) ^ set(following.working_set)
        assert changed == {step.blocking, step.dropped} - {None}
        assert all(qp.G.astype(int) @ following.x <= qp.h)


@pytest.mark.parametrize("kernel", [Linear(), RBF(gamma=0.5)])
def test_an_svm_in_floats(kernel):
    y = np.resize([-1, 1], 12)
    X = np.random.default_rng(0).normal(size=(12, 2)) + 0.5 * y[:, None]
    svm = svmqp.soft_margin(X, y, kernel=kernel)
    best = svmqp.fit(svm, "smo").objective
    for qp, sign in ((svm.primal(), 1), (svm.dual(), -1)):
        assert list(active_set_steps(qp))[-1].objective == pytest.approx(sign * best)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((TEXTBOOK, [-1, 0]), "violates row 'x1 ≥ 0'"),
        ((TEXTBOOK, [1, 2, 3]), "length 2"),
        ((TEXTBOOK, [np.nan, 0]), "NaN"),
        ((TEXTBOOK, [2, 0], [0]), r"active at the start are \[2, 4\]"),
        ((TEXTBOOK, [2, 0], 4), "list of rows"),
        ((QP(c=[1], G=[[-1]], h=[0], lb=0), [0], [0, 1]), "depends"),
        ((QP(P=sp.eye_array(5000)),), "200 variables"),
        ((np.eye(2),), "Expected a problem"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(svmqp.InputError, match=message):
        next(active_set_steps(*arguments))
