"""Multipliers that are not unique, and a w that is 0."""

from fractions import Fraction as F

import numpy as np
import pytest

import svmqp
from svmqp import problems
from svmqp.kernels import RBF, Polynomial
from svmqp.problems import ProblemModel

SIX = np.array([[2, 2], [4, 4], [4, 0], [0, 0], [2, 0], [0, 2]]), np.array([1, 1, 1, -1, -1, -1])
SEVEN = [[1, 0], [0, 1], [0, -1], [-1, 0], [0, 2], [0, -2], [-2, 0]], [-1, -1, -1, 1, 1, 1, 1]


def least_alpha():
    """By hand, α = (1 − t, 0, t, 0, ½ + t, ½ − t) for 0 ≤ t ≤ ½, and Σα² is least at t = ¼."""
    t = F(1, 4)
    return [1 - t, 0, t, 0, F(1, 2) + t, F(1, 2) - t]


@pytest.mark.parametrize("backend", [*svmqp.available_backends(), "smo", "ipm"])
@pytest.mark.parametrize("form", ["primal", "dual"])
def test_every_solver_shows_the_alpha_of_least_norm(backend, form):
    model = svmqp.fit(svmqp.hard_margin(*SIX), backend, form=form)
    assert model.alpha == pytest.approx(np.array(least_alpha(), float), abs=1e-12)
    assert model.support.tolist() == [0, 2, 4, 5] and not model.alpha_is_unique


def test_so_do_fractions_in_any_order_of_the_points():
    order = [5, 2, 0, 1, 4, 3]
    exact = svmqp.solve_exact(svmqp.hard_margin(SIX[0][order], SIX[1][order]))
    assert list(exact.alpha) == [least_alpha()[i] for i in order]


def test_so_does_the_same_problem_as_matrices():
    qp = svmqp.hard_margin(*SIX).primal()
    assert list(svmqp.solve_exact(qp).lam) == least_alpha()
    assert svmqp.solve(qp).lam == pytest.approx(np.array(least_alpha(), float))


@pytest.mark.parametrize(
    "build", [svmqp.hard_margin, lambda *a, **k: problems.nu_svm(*a, 0.3, **k)]
)
def test_floats_and_fractions_agree_with_a_kernel(build):
    problem = build(*SEVEN, kernel=Polynomial(degree=2))
    exact = np.array(svmqp.solve_exact(problem).alpha, float)
    for backend in ("clarabel", "active-set"):
        assert svmqp.fit(problem, backend).alpha == pytest.approx(exact, abs=1e-9)


@pytest.mark.parametrize("backend", svmqp.available_backends())
@pytest.mark.parametrize("seed", [2, 3])
def test_a_w_of_zero_predicts_as_in_fractions(backend, seed):
    X = np.random.default_rng(seed).normal(size=(30, 2)).round(2)
    for problem in (problems.one_class(X, 0.2), problems.nu_svm(X, np.arange(30) % 2, 0.2)):
        exact, model = svmqp.solve_exact(problem), svmqp.fit(problem, backend)
        assert not any(exact.w) and not model.w.any()
        assert model.predict(X).tolist() == exact.predict(X).tolist()
        assert "w = 0" in " ".join(model.notes) and "w = 0" in " ".join(exact.notes)


def test_a_point_on_the_boundary_gets_the_label_that_fractions_give():
    X, y = [[0.1, 0.3], [0.7, 0.9], [0.9, 1.3]], ["no", "yes", "yes"]
    on_the_line = [[0.4 + t, 0.6 - t] for t in np.arange(-5, 6) / 8]
    for problem in (svmqp.hard_margin(X, y), problems.nu_svm(X, y, 0.5)):
        assert set(svmqp.fit(problem).predict(on_the_line)) == {"no"}


@pytest.mark.parametrize("seed", range(8))
def test_what_was_saved_opens(seed, tmp_path):
    X, y = [3, -3, -2, -2, -2, 1, -1, 0, -2, 3], [1, -1, 1, 1, -1, -1, 1, -1, 1, 1]
    if seed:
        X = np.random.default_rng(seed).integers(-3, 4, 10)
    model = svmqp.fit(problems.nu_svm(X, y, 0.2, kernel=RBF(gamma=0.5)))
    model.save(tmp_path / "model")
    assert ProblemModel.load(tmp_path / "model").predict(X).tolist() == model.predict(X).tolist()


def test_a_tiny_f_far_from_the_points_keeps_its_sign():
    model = svmqp.fit(problems.origin_svm([-1, 1], ["no", "yes"], 1, kernel=RBF()))
    assert model.predict([-15, 15]).tolist() == ["no", "yes"]
