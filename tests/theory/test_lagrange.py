import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmqp import InputError
from svmqp.theory import circle_stationary_points


def test_xy_is_stationary_on_the_diagonals():
    points = circle_stationary_points([[0, 1], [0, 0]])
    assert [point.kind for point in points] == ["minimum", "minimum", "maximum", "maximum"]
    assert_allclose([point.value for point in points], [-0.5, -0.5, 0.5, 0.5])
    assert len({tuple(np.sign(point.x)) for point in points}) == 4
    for point in points:
        assert_allclose(abs(point.x), 0.5**0.5)
        assert_allclose(point.x[::-1] + 2 * point.nu * point.x, 0, atol=1e-15)


@pytest.mark.parametrize(("M", "message"), [(3 * np.eye(2), "every point"), (np.eye(3), "2 × 2")])
def test_other_matrices_are_refused(M, message):
    with pytest.raises(InputError, match=message):
        circle_stationary_points(M)
