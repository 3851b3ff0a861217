import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmqp import InputError, data, fit, hard_margin, soft_margin
from svmqp.kernels import RBF
from svmqp.theory import directional_margin, nearest_points, project_on_plane, signed_distance


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_distance_and_projection_ignore_the_scale_of_the_plane(scale):
    X, w, b = [(3, 4), (0, 0)], scale * np.array([3, 4]), -10 * scale
    assert_allclose(signed_distance(X, w, b), [3, -2])
    assert_allclose(project_on_plane(X, w, b), [(1.2, 1.6), (1.2, 1.6)])


def test_a_flat_list_is_one_point_or_points_on_a_line():
    assert_allclose(signed_distance([3, 4], [0, 2], 0), [4])
    assert_allclose(signed_distance([3, 4], -2, 2), [-2, -3])


def test_rho_is_greatest_at_w_where_it_gives_the_hard_margin():
    svm = hard_margin(*data.separable())
    model = fit(svm)
    best = directional_margin(svm, model.w)
    assert_allclose([best.rho, best.b], [model.margin, model.b * model.margin])
    others = np.random.default_rng(0).normal(size=(200, 2))
    assert max(directional_margin(svm, phi).rho for phi in others) < best.rho
    assert directional_margin(svm, -model.w).rho < 0


def test_nearest_points_lie_on_the_margins_and_differ_along_w():
    model = fit(hard_margin(*data.separable()))
    nearest = nearest_points(model)
    assert_allclose(model.decision_function([nearest.positive, nearest.negative]), [1, -1])
    assert_allclose(nearest.positive - nearest.negative, 2 * model.w / (model.w @ model.w))


def test_a_kernel_gives_the_distance_without_the_points():
    nearest = nearest_points(fit(hard_margin([0, 1], [-1, 1], kernel=RBF())))
    assert nearest.positive is None
    assert nearest.distance == pytest.approx(np.sqrt(2 - 2 / np.e))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: signed_distance([(1, 2)], [0, 0], 1), "no direction"),
        (lambda: signed_distance([(1, 2)], [1, 2, 3], 1), "3 entries"),
        (lambda: project_on_plane([(1, 2)], [1, 2], np.nan), "NaN"),
        (lambda: directional_margin(hard_margin([1, 3], [-1, 1]), [1, 1]), "2 entries"),
        (lambda: directional_margin(hard_margin([1, 3], [-1, 1], kernel=RBF()), [1]), "linear"),
        (lambda: nearest_points(fit(soft_margin([1, 3], [-1, 1]))), "hard margin"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
