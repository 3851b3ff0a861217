import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmqp import InputError, plot, soft_margin, theory
from tests.plot.drawn import artists, coordinates, new_axes


def test_the_curves_against_C_follow_the_exact_solution():
    C = np.array([0.125, 0.25, 2, 8])  # w = min(2C, 1) and α = min(C, 1/2)
    sweep = theory.sweep_C(soft_margin([-1, 1], [-1, 1]), C)
    alpha = coordinates(plot.alpha_against_C(sweep, ax=new_axes()), "negative")
    margin = coordinates(plot.margin_against_C(sweep, ax=new_axes()), "margin")
    slack = coordinates(plot.errors_against_C(sweep, ax=new_axes()), "with slack")
    assert_allclose(alpha.T, [C, np.minimum(C, 0.5)])
    assert_allclose(margin.T, [C, [4, 2, 1, 1]])
    assert_allclose(slack.T, [C, [2, 2, 0, 0]])


@pytest.mark.parametrize("shape", [(2, 3), (6,)])
def test_the_map_frames_the_lowest_error(shape):
    errors = np.reshape([0.3, np.nan, 0.2, 0.4, 0.5, 0.1], shape)
    ax = plot.validation_map([1, 10], [0.5, 2, 8], errors, ax=new_axes())
    assert artists(ax, "best")[0].get_xy() == (1.5, 0.5)
    assert ax.get_title() == "Lowest error: 10.0% at C = 10, γ = 8"
    assert [text.get_text() for text in ax.texts] == ["30.0", "20.0", "40.0", "50.0", "10.0"]


def test_the_best_complexity_has_the_lowest_validation_error():
    ax = plot.complexity([3, 1, 2], [0, 0.3, 0.1], [0.4, 0.3, 0.2], name="degree", ax=new_axes())
    assert_allclose(coordinates(ax, "training"), [(1, 0.3), (2, 0.1), (3, 0)])
    assert_allclose(coordinates(ax, "optimum"), [(2, 0.2)])
    assert (ax.get_xlabel(), ax.get_xscale(), ax.get_yscale()) == ("degree", "linear", "linear")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.margin_against_C([1, 2]), "sweep_C"),
        (lambda: plot.validation_map([1, 2], [1, 2, 3], np.zeros((3, 2))), "a row for each C"),
        (lambda: plot.validation_map([1], [1], [[12]]), "fractions"),
        (lambda: plot.complexity([1, 2], [0.1], [0.1, 0.2]), "the length 2"),
        (lambda: plot.complexity([], [], []), "empty"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
