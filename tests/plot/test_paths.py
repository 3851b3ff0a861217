import numpy as np
import pytest

from svmqp import InputError, plot, soft_margin, theory
from svmqp.problems import lasso, portfolio
from tests.plot.drawn import coordinates, new_axes


@pytest.mark.parametrize("exact", [False, True])
def test_the_curves_along_a_path_follow_the_exact_solution(exact):
    path = theory.path_C(soft_margin([-1, 1, 2], [-1, 1, 1]), exact=exact)
    C, margin = coordinates(plot.margin_against_C(path, ax=new_axes()), "margin").T
    corner = float(path.breakpoints[0])
    assert corner in C and margin == pytest.approx(1 / np.minimum(2 * C, 1))
    C, alpha = coordinates(plot.alpha_against_C(path, ax=new_axes()), "negative").T
    assert alpha == pytest.approx(np.minimum(C, 0.5))
    C, slack = coordinates(plot.errors_against_C(path, ax=new_axes()), "with slack").T
    assert (slack == 2 * (corner > C)).all()
    ax = plot.validation_against_C(path, [-0.5, 3], [-1, 1], ax=new_axes())
    C, error = coordinates(ax, "validation").T  # f(−0.5) = 1 − 4C
    assert C[1] == pytest.approx(0.25) and error.tolist() == [0.5, 0, 0]
    with pytest.raises(InputError, match="path_C"):
        plot.validation_against_C(path.svm, [1], [1])


def test_a_short_stretch_of_C_is_told_with_enough_digits():
    path = theory.path_C(soft_margin([-1, 1, 2], [-1, 1, 1]))
    # Below C = 1/3, w = 2C and b = 1 − 3C, so f(x) = 0 at C = 1/(3 − 2x).
    ax = plot.validation_against_C(path, [-0.5, -0.4997], [-1, 1], ax=new_axes())
    assert ax.get_title().endswith("from C = 0.25 to 0.25004")


def test_a_path_without_breakpoints_is_drawn():
    path = theory.path_C(soft_margin([0, 1, 2], [1, -1, 1]))
    assert np.isnan(coordinates(plot.margin_against_C(path, ax=new_axes()), "margin")[:, 1]).all()
    assert "1 of 1" in plot.validation_against_C(path, [1], [-1], ax=new_axes()).get_title()


def test_the_lasso_and_the_frontier_are_drawn_through_their_corners():
    path = theory.path_lasso(lasso([[1, 0], [1, 1], [1, 2]], [1, 2, 2]))
    drawn = coordinates(plot.coefficients(path, ax=new_axes()), "w1")
    assert drawn[1:] == pytest.approx(np.array([[6, 0], [3.5, 0.5], [0, 0.5]]))
    mix = portfolio(np.diag([1, 2, 4]), [1, 2, 3], 2.8)
    for given in (mix, theory.path_frontier(mix, exact=True)):
        corners = coordinates(plot.frontier(given, ax=new_axes()), "corners")
        assert corners == pytest.approx(np.array([[11 / 7, 2 / 7], [2.5, 0.75], [3, 2]]))
