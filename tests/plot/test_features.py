import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from svmqp import InputError, data, fit, hard_margin, plot
from svmqp.kernels import Linear, Polynomial, Sigmoid
from tests.plot.drawn import artists, coordinates, new_axes


def test_the_gram_matrix_is_sorted_by_class_and_has_its_eigenvalues():
    matrix, values = plot.gram(Linear()([1, 2]), y=["b", "a"], ax=new_axes()).child_axes
    assert_array_equal(matrix.images[0].get_array(), [[4, 2], [2, 1]])
    assert_allclose(coordinates(values, "positive"), [(0, 5)])
    assert_allclose(coordinates(values, "zero"), [(1, 0)])


def test_a_negative_eigenvalue_is_marked():
    _, values = plot.gram(Sigmoid()([1, 2]), ax=new_axes()).child_axes
    assert_allclose(coordinates(values, "negative"), [(1, -0.0909)], atol=1e-4)
    assert values.get_ylim()[0] < -0.0909 and values.get_title().startswith("1 below 0")


def test_the_lifted_plane_is_the_boundary(monkeypatch):
    outlines, polygons = [], plot.features.Poly3DCollection

    def recorded(corners, **style):  # matplotlib has no getter for corners in 3D
        outlines.extend(corners)
        return polygons(corners, **style)

    monkeypatch.setattr(plot.features, "Poly3DCollection", recorded)
    X, y = data.circles(m=20)
    model = fit(hard_margin(X, y, kernel=Polynomial(degree=2, coef0=0)))
    ax = plot.lift(model, ax=new_axes("3d"))
    assert artists(ax, "plane") and len(outlines[0]) >= 3
    assert_allclose(outlines[0] @ model.w + model.b, 0, atol=1e-9)
    u, v = X[y > 0].T
    assert_allclose(coordinates(ax, "positive").T, [u**2, 2**0.5 * u * v])
    assert ax.get_zlabel() == "x₂²"


def test_digits_are_upright_and_mistakes_are_framed():
    X = np.arange(12).reshape(3, 4)
    ax = plot.digits(X, [3.0, 8.0, 3.0], predicted=[3, 3, 3], columns=2, ax=new_axes())
    assert_array_equal([image.get_array() for image in ax.images], X.reshape(3, 2, 2))
    *_, bottom, top = ax.images[0].get_extent()
    assert ax.yaxis_inverted() and top < bottom and ax.images[0].origin == "upper"
    assert [text.get_text() for text in ax.texts] == ["3", "8 → 3", "3"]
    assert len(artists(ax, "wrong")) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.gram(np.ones((2, 3))), "square"),
        (lambda: plot.gram([[1, 2], [0, 1]]), "not symmetric"),
        (lambda: plot.gram(np.broadcast_to(1.0, (10**5, 10**5))), "at most 3,000"),
        (lambda: plot.gram(np.eye(2), y=[1]), "one for each row"),
        (lambda: plot.lift(fit(hard_margin([1, 3], [-1, 1]))), "three explicit features"),
        (lambda: plot.digits(np.ones((2, 5))), "square image"),
        (lambda: plot.digits(np.ones((401, 4))), "at most 400"),
        (lambda: plot.digits(np.ones((2, 4)), columns=0), "whole number"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
