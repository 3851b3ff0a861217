import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmqp import QP, InputError, data, hard_margin, plot, soft_margin, solve
from tests.plot.drawn import arrows, artists, coordinates, new_axes

PARABOLA = QP(P=[[2]], c=[0], G=[[-1]], h=[-1])  # x* = 1, λ* = 2 and g(λ) = λ − λ²/4
TRIANGLE = {"G": [[1, 1], [-1, 0], [0, -1]], "h": [2, 0, 0]}


def entries(ax, name):
    return [text.get_text() for text in artists(ax, name)]


def test_the_matrices_are_those_of_the_textbook():
    ax = plot.matrices(hard_margin([1, 3], [-1, 1]).primal(), ax=new_axes())
    assert entries(ax, "P") == ["1", "0", "0", "0"]
    assert entries(ax, "G") == ["1", "1", "−3", "−1"]
    assert entries(ax, "h") == ["−1", "−1"] and not entries(ax, "A")
    assert [label.get_text() for label in ax.get_xticklabels()] == ["w1", "b"]


def test_large_matrices_lose_their_middle_and_names_stay_text():
    ax = plot.matrices(soft_margin(*data.overlapping(m=3000), C=7).primal(), ax=new_axes())
    assert entries(ax, "c") == ["0", "0", "0", "7", "7", "⋮", "7"]
    ax = plot.matrices(QP(P=[[1]], c=[0], variable_names=[r"$\nope$"]), ax=new_axes())
    ax.figure.draw_without_rendering()
    assert ax.get_xticklabels()[0].get_text() == r"$\nope$"


def test_a_qp_shows_its_region_its_optimum_and_the_contour_that_touches():
    ax = plot.quadratic_program(solve(QP(P=2 * np.eye(2), c=[-4, -4], **TRIANGLE)), ax=new_axes())
    assert {tuple(p) for p in coordinates(ax, "feasible").round(9)} == {(0, 0), (2, 0), (0, 2)}
    assert_allclose(coordinates(ax, "optimum"), [(1, 1)])
    assert_allclose(np.hypot(*(coordinates(ax, "optimal contour") - 2).T), 2**0.5, atol=1e-3)


@pytest.mark.parametrize(
    ("qp", "count"),
    [
        (hard_margin([1, 3], [-1, 1]).primal(), 3),
        (soft_margin([1, 3], [-1, 1]).dual(), 2),
        (QP(c=[-1, -2], **TRIANGLE), 3),
        (QP(P=2 * np.eye(2), c=[-1, -1], **TRIANGLE), 0),
    ],
    ids=["corner", "equality", "linear", "interior"],
)
def test_the_arrows_balance(qp, count):
    solution = solve(qp)
    ax = plot.quadratic_program(solution, ax=new_axes())
    drawn = np.vstack(
        [arrows(ax, gid) for gid in ("gradient", "inequality force", "equality force")]
    )
    assert len(drawn) == count
    assert_allclose(drawn[:, 0] - solution.x, 0)
    assert_allclose((drawn[:, 1] - drawn[:, 0]).sum(axis=0), 0, atol=1e-9)


def test_a_path_is_drawn_inside_the_window():
    path = [(-9, 4), (0, 4), (0, 0)]
    ax = plot.quadratic_program(solve(QP(P=np.eye(2), c=[0, 0])), path=iter(path), ax=new_axes())
    assert_allclose(coordinates(ax, "path"), path)
    assert ax.get_xlim()[0] < -9 and ax.get_ylim()[1] > 4


def test_the_saddle_is_least_in_x_and_level_in_lambda():
    ax = plot.saddle(solve(PARABOLA), ax=new_axes("3d"))
    x, lam, L = artists(ax, "over x")[0].get_data_3d()
    assert_allclose(lam, 2)
    assert_allclose(L, x**2 + 2 * (1 - x))
    _, lam, L = artists(ax, "over λ")[0].get_data_3d()
    assert lam.min() >= 0
    assert_allclose(L, 1)


def test_the_dual_function_touches_the_objective_from_below():
    ax = plot.dual_function(solve(PARABOLA), ax=new_axes())
    lam, g = coordinates(ax, "dual").T
    assert_allclose(g, lam - lam**2 / 4, atol=1e-12)
    assert np.nanmin(coordinates(ax, "primal")[:, 1]) == pytest.approx(1)


def test_an_svm_is_drawn_along_multiples_of_its_optimum():
    ax = plot.dual_function(solve(hard_margin([1, 3], [-1, 1]).primal()), ax=new_axes())
    t, g = coordinates(ax, "dual").T
    assert_allclose(g, t - t**2 / 2, atol=1e-9)


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_a_soft_margin_has_a_finite_dual_function_below_its_optimum(form):
    solution = solve(getattr(soft_margin(*data.overlapping(m=20)), form)())
    g = coordinates(plot.dual_function(solution, ax=new_axes()), "dual")[:, 1]
    assert np.isfinite(g).all() and np.ptp(g) > 0.1
    assert g.max() == pytest.approx(solution.objective)
    ax = plot.saddle(solution, ax=new_axes("3d"))
    assert max(artists(ax, "over λ")[0].get_data_3d()[2]) == pytest.approx(solution.objective)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.matrices(hard_margin([1, 3], [-1, 1])), "Expected a QP"),
        (lambda: plot.quadratic_program(PARABOLA), r"svmqp\.solve"),
        (lambda: plot.quadratic_program(solve(PARABOLA)), "with two"),
        (lambda: plot.quadratic_program(solve(QP(c=[1, 1], **TRIANGLE)), limits=(0, 1)), "window"),
        (lambda: plot.saddle(solve(PARABOLA), ax=new_axes()), "projection='3d'"),
        (lambda: plot.dual_function(solve(QP(P=[[1]], c=[0]))), "no constraint"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
