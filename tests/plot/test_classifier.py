import numpy as np
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose, assert_array_equal

import svmqp
from svmqp import InputError, data, fit, hard_margin, plot, soft_margin
from svmqp.kernels import RBF, Linear, Polynomial, Precomputed
from tests.plot.drawn import artists, coordinates, legend, new_axes

XOR = [(1, 1), (-1, -1), (1, -1), (-1, 1)], [1, 1, -1, -1]


def drawn(svm):
    model = fit(svm)
    return model, plot.classifier(model, ax=new_axes())


@pytest.fixture(
    scope="module",
    params=[Linear(), Polynomial(degree=2), RBF(gamma=0.5), lambda x, z: (1 + x @ z) ** 2],
    ids=["linear", "polynomial", "rbf", "function"],
)
def picture(request):
    return drawn(soft_margin(*data.moons(m=24, noise=0.5), C=2, kernel=request.param))


@pytest.mark.parametrize(
    ("gid", "level"), [("boundary", 0), ("positive margin", 1), ("negative margin", -1)]
)
def test_the_lines_lie_on_their_levels_of_f(picture, gid, level):
    model, ax = picture
    assert_allclose(model.decision_function(coordinates(ax, gid)), level, atol=2e-3)


def test_rings_and_squares_are_the_support_vectors_and_grow_with_alpha(picture):
    model, ax = picture
    free = np.setdiff1d(model.support, model.at_bound)
    assert_array_equal(coordinates(ax, "free"), model.svm.X[free])
    assert_array_equal(coordinates(ax, "at C"), model.svm.X[model.at_bound])
    sizes = artists(ax, "free")[0].get_sizes()
    assert np.corrcoef(sizes, model.alpha[free])[0, 1] == pytest.approx(1)


def test_slack_runs_from_each_point_to_its_own_margin(picture):
    model, ax = picture
    ends, rows = coordinates(ax, "slack"), model.xi > 1e-6
    assert_array_equal(ends[::2], model.svm.X[rows])
    assert_allclose(model.decision_function(ends[1::2]), model.svm.y[rows], atol=2e-3)


def test_each_region_has_the_colour_of_the_class_that_it_predicts(picture):
    model, ax = picture
    (regions,) = artists(ax, "regions")
    for path, (red, _, blue, _) in zip(regions.get_paths(), regions.get_facecolor(), strict=True):
        f = model.decision_function(path.vertices)
        assert np.all(f * np.sign(blue - red) > -2e-3)


def test_classes_differ_in_colour_and_in_shape():
    model, ax = drawn(hard_margin(*data.separable()))
    (positive,), (negative,) = artists(ax, "positive"), artists(ax, "negative")
    assert_array_equal(positive.get_offsets(), model.svm.X[model.svm.y > 0])
    assert [to_hex(m.get_facecolor()[0]) for m in (positive, negative)] == ["#0072b2", "#d55e00"]
    assert len(negative.get_paths()[0]) == 4 < len(positive.get_paths()[0])


def test_a_vertical_boundary_spans_the_window_and_an_idle_point_has_no_ring():
    _, ax = drawn(hard_margin([(0, 0), (2, 0), (2, 1)], [-1, 1, 1]))
    x, y = coordinates(ax, "boundary").T
    assert_allclose(x, 1)
    assert_allclose(sorted(y), ax.get_ylim())
    assert_array_equal(coordinates(ax, "free"), [(0, 0), (2, 0)])


def test_a_narrow_kernel_loses_no_island():
    X, y = [(0, 0), (1, 0.3), (0.41, 1), (0.63, 0.52)], [-1, -1, -1, 1]
    _, ax = drawn(hard_margin(X, y, kernel=RBF(gamma=1e8)))
    boundary = coordinates(ax, "boundary")
    assert len(boundary) and abs(boundary - X[3]).max() < 0.01


def test_one_dimension_shows_every_root_of_f():
    model, ax = drawn(hard_margin([0, 1, 2, 3], [1, -1, 1, -1], kernel=RBF()))
    roots = coordinates(ax, "boundary")[::2, 0]
    assert len(roots) == 3
    assert_allclose(model.decision_function(roots), 0, atol=1e-4)
    assert_allclose(coordinates(ax, "positive"), [(0, 1), (2, 1)])


def test_an_interval_of_b_on_a_line():
    _, ax = drawn(soft_margin([-1, 1, 2], [-1, 1, 1], C=1 / 8))  # w = 1/4, b in [1/2, 3/4]
    x, f = artists(ax, "b interval")[0].get_paths()[0].vertices.T
    assert set((f - x / 4).round(9)) == {0.5, 0.75}
    assert_allclose(coordinates(ax, "boundary")[:, 0], -2.5)
    assert "b in [0.5, 0.75]" in ax.get_title()


def test_an_interval_of_b_in_the_plane():
    _, ax = drawn(soft_margin([(-1, 0), (1, 0)], [-1, 1], C=0.3))  # w = (0.6, 0), |b| ≤ 0.4
    x = coordinates(ax, "b interval")[:, 0]
    assert_allclose([x.min(), x.max()], [-2 / 3, 2 / 3])


@pytest.mark.parametrize("points", [XOR, ([0, 1, 2], [1, -1, 1]), ([(3, 3), (3, 3)], [1, -1])])
def test_w_zero_has_no_boundary_and_says_so(points):
    _, ax = drawn(soft_margin(*points))
    assert not artists(ax, "boundary")
    assert ax.get_title().startswith("w = 0")


def test_many_features_give_the_distribution_of_yf():
    rng, y = np.random.default_rng(0), np.tile([1, -1], 40)
    model, ax = drawn(soft_margin(rng.normal(size=(80, 5)) + y[:, None] / 3, y))
    for gid, sign in (("positive", 1), ("negative", -1)):
        tops, edges, bottoms = artists(ax, gid)[0].get_data()
        assert_array_equal(tops - bottoms, np.histogram(model.yf[y == sign], edges)[0])
        assert (tops - bottoms).sum() == 40
    assert 0 in edges and abs(edges - 1).min() > 0.01
    assert f"misclassified: {np.sum(model.predict(model.svm.X) != y)} of 80" in legend(ax)


@pytest.mark.parametrize(
    ("X", "kernel"),
    [
        (np.eye(2), Precomputed()),
        (["ab", "cd"], lambda s, t: len(set(s) & set(t))),
        ([(0, 1), (1, 0)], lambda x, z: np.sqrt(x) @ np.sqrt(z)),
    ],
    ids=["precomputed", "strings", "no value below 0"],
)
def test_where_f_has_no_graph_the_distribution_is_drawn(X, kernel):
    _, ax = drawn(soft_margin(X, [-1, 1], kernel=kernel))
    assert "yf" in ax.get_xlabel()


def test_thousands_of_points_are_all_drawn():
    ax = plot.classifier(fit(soft_margin(*data.overlapping(m=4000)), "ipm"), ax=new_axes())
    assert len(coordinates(ax, "positive")) == len(coordinates(ax, "negative")) == 2000
    assert artists(ax, "boundary")[0].zorder > artists(ax, "at C")[0].zorder


def test_wrong_numbers_are_not_called_optimal():
    svm = soft_margin([(-1, 0), (1, 0), (4, 1)], [-1, 1, 1], C=0.3)
    ax = plot.classifier(svmqp.check(svm, w=[1, 0], b=0, alpha=[0.3, 0.29, 0.01]), ax=new_axes())
    assert ax.get_title().startswith("Not certified")
    assert_array_equal(coordinates(ax, "free"), [(1, 0), (4, 1)])
    assert not any("support" in entry or "optimal" in entry for entry in legend(ax))


def test_bad_arguments_are_refused():
    svm = hard_margin(*data.separable(m=6))
    with pytest.raises(InputError, match=r"svmqp\.fit"):
        plot.classifier(svm)
    with pytest.raises(InputError, match="feature_names has 1"):
        plot.classifier(fit(svm), feature_names="ab")
    with pytest.raises(InputError, match="one flat Axes"):
        plot.classifier(fit(svm), ax=np.array([new_axes(), new_axes()]))
