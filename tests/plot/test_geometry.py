import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmqp import InputError, NotSeparableError, data, fit, hard_margin, plot, soft_margin, theory
from svmqp.kernels import RBF
from tests.plot.drawn import arrows, artists, coordinates, legend, new_axes, texts

CORNER = hard_margin([(0, 0), (2, 0), (0, 2), (3, 3), (2, 2)], [-1, 1, 1, 1, 1])  # x₁ + x₂ = 1


def test_hulls_that_are_apart_show_their_nearest_points():
    ax = plot.hulls(CORNER, fit(CORNER), ax=new_axes())
    assert set(map(tuple, coordinates(ax, "positive hull"))) == {(2, 0), (0, 2), (3, 3)}
    assert_allclose(coordinates(ax, "nearest"), [(1, 1), (0, 0)], atol=1e-9)
    assert_allclose(coordinates(ax, "boundary").sum(axis=1), 1)


@pytest.mark.parametrize(
    ("X", "y", "point"),
    [([(0, 0), (2, 2), (2, 0), (0, 2)], [1, 1, -1, -1], (1, 1)), ([0, 3, 5], [1, -1, 1], (3, 0))],
)
def test_hulls_that_meet_show_the_shared_point(X, y, point):
    svm = hard_margin(X, y)
    with pytest.raises(NotSeparableError) as caught:
        fit(svm)
    ax = plot.hulls(svm, caught.value, ax=new_axes())
    assert_allclose(coordinates(ax, "shared"), [point])
    assert not artists(ax, "boundary")


def test_other_lines_are_named_with_their_margins():
    ax = plot.separators(fit(CORNER), [(3, 4), (1, -1)], ax=new_axes())
    assert_allclose(coordinates(ax, "rival")[:2] @ (0.6, 0.8), 0.6)
    assert legend(ax)[2:] == ["margin 0.6", "does not separate", "widest margin, 0.707"]


def test_rho_peaks_in_the_direction_of_w():
    curve = coordinates(plot.directions(fit(CORNER), ax=new_axes()), "rho")
    assert_allclose(curve[curve[:, 1].argmax()], (45, 0.5**0.5))


@pytest.mark.parametrize("x", [(3, 4), (-3, -4), (1.2, 1.6)])
def test_the_distance_joins_a_point_to_its_projection(x):
    ax = plot.distance(x, (3, 4), -10, ax=new_axes())
    assert_allclose(coordinates(ax, "distance"), [(1.2, 1.6), x])
    assert_allclose(coordinates(ax, "boundary") @ (3, 4), 10)
    assert np.ptp(ax.get_xlim()) > 1


def test_the_discriminant_lies_at_equal_odds_between_the_ellipses():
    X, y = data.overlapping()
    fitted = theory.gaussian_discriminant(X, y)
    ax = plot.discriminant(soft_margin(X, y), fitted, ax=new_axes())
    assert_allclose(fitted.probability(coordinates(ax, "boundary")), 0.5)
    offsets = coordinates(ax, "positive ellipse") - X[y > 0].mean(axis=0)
    squares = np.sum(offsets @ np.linalg.inv(fitted.covariance) * offsets, axis=1)
    assert set(squares.round(9)) == {1, 4}


def test_the_contours_touch_the_circle_where_the_gradient_is_normal_to_it():
    ax = plot.circle([[1, 0], [0, 2]], ax=new_axes())
    assert_allclose(abs(coordinates(ax, "optimum")), [(1, 0), (1, 0)])
    assert_allclose(coordinates(ax, "global maximum contour") ** 2 @ (1, 2), 2, atol=1e-3)
    tails, tips = arrows(ax, "gradient").transpose(1, 0, 2)
    assert_allclose(tips / np.hypot(*tips.T)[:, None], tails)
    assert ax.get_title() == "Contours of f = x² + 2y²"


def test_the_curve_on_the_surface_is_above_the_circle():
    ax = plot.surface([[1, -1], [0, 2]], ax=new_axes("3d"))
    x, y, f = artists(ax, "curve")[0].get_data_3d()
    assert_allclose([x**2 + y**2 - 1, f - (x**2 - x * y + 2 * y**2)], 0, atol=1e-12)
    assert ax.get_title() == "f = x² − xy + 2y²"


def test_each_labelling_has_a_boundary_or_a_shared_point():
    ax = plot.shattering(theory.shatter([(0, 0), (2, 0), (2, 2), (0, 2)]), ax=new_axes())
    failed = [panel for panel in ax.child_axes if "not separable" in texts(panel)]
    assert len(ax.child_axes) == 16 and len(failed) == 2
    assert_allclose(coordinates(failed[0], "shared"), [(1, 1)])
    assert sum(bool(artists(panel, "boundary")) for panel in ax.child_axes) == 12


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.hulls(CORNER, fit(soft_margin(CORNER.X, CORNER.y))), "hard margin"),
        (lambda: plot.hulls(CORNER, fit(hard_margin(-CORNER.X, CORNER.y))), "other points"),
        (lambda: plot.hulls(CORNER, NotSeparableError("No proof.")), "other points"),
        (lambda: plot.directions(fit(hard_margin(CORNER.X, CORNER.y, kernel=RBF()))), "feature"),
        (lambda: plot.points(hard_margin(np.eye(3), [1, 1, -1])), "one or two features"),
        (lambda: plot.distance((1, 1), (0, 0), 1), "no direction"),
        (lambda: plot.shattering(theory.shatter([0, 1])), "in the plane"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
