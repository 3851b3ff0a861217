import numpy as np
import pytest
from matplotlib.figure import Figure

import svmqp
from svmqp import plot, problems
from svmqp.kernels import Precomputed
from tests.named.examples import EXAMPLES


def drawn(problem):
    ax = plot.problem(svmqp.fit(problem, "active-set"), ax=Figure().add_subplot())
    return ax, {artist.get_gid(): artist for artist in ax.get_children()}


def test_the_ball_is_round():
    _, parts = drawn(EXAMPLES["enclosing_ball"][0])
    edge = np.vstack(parts["boundary"].allsegs[0])
    assert ((edge - [2, 1]) ** 2).sum(axis=1) == pytest.approx(5, rel=1e-3)
    assert parts["support"].get_offsets().tolist() == [[0, 0], [4, 0], [1, 3]]


def test_the_tube_is_epsilon_high():
    x, height = drawn(EXAMPLES["svr"][0])[1]["tube"].get_paths()[0].vertices.T
    assert abs(height - x) == pytest.approx(0.5)


def test_the_margins_of_the_nu_svm_are_at_rho():
    _, parts = drawn(EXAMPLES["nu_svm"][0])
    assert np.vstack(parts["positive margin"].allsegs[0]).sum(axis=1) == pytest.approx(2)


def test_the_region_of_one_class():
    _, parts = drawn(EXAMPLES["one_class"][0])
    assert np.vstack(parts["boundary"].allsegs[0]).sum(axis=1) == pytest.approx(3)


def test_the_lasso_marks_its_zeros():
    _, parts = drawn(EXAMPLES["lasso"][0].with_arguments(penalty=4))
    assert parts["zeros"].get_xdata().tolist() == [1]
    assert parts["coefficients"].get_height() == pytest.approx(0.4)


def test_the_price_is_the_slope_of_the_frontier():
    _, parts = drawn(EXAMPLES["portfolio"][0])
    target, risk = parts["frontier"].get_data()
    assert np.interp(2.8, target, np.gradient(risk, target)) == pytest.approx(2.8)
    assert np.polyfit(*parts["tangent"].get_data(), 1)[0] == pytest.approx(2.8)


def test_a_projection_joins_the_point_to_its_foot():
    _, parts = drawn(problems.projection([2, 2], G=[1, 1], h=2))
    assert parts["point"].get_xydata() == pytest.approx(np.array([[2, 2], [1, 1]]))
    assert parts["plane"].get_xydata().sum(axis=1) == pytest.approx(2)


def test_without_coordinates_f_is_drawn_point_by_point():
    problem = problems.squared_hinge(np.eye(2), ["$a$", "b"], 0.5, kernel=Precomputed())
    ax, parts = drawn(problem)
    assert ax.get_xlabel() == "point"
    assert parts["positive"].get_offsets().tolist()[0] == pytest.approx([2, 0.5])
    with pytest.raises(svmqp.InputError, match="no explicit w"):
        plot.coefficients(problem)
