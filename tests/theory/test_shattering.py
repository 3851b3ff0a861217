import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmqp import InputError
from svmqp.kernels import RBF, Polynomial
from svmqp.theory import shatter

SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]


@pytest.mark.parametrize(
    ("X", "count"),
    [
        ([(5, 5)], 2),
        ([(0, 0), (0, 0)], 2),
        ([0, 1, 2], 6),
        (SQUARE, 14),
        ([(0, 0), (3, 0), (0, 3), (1, 1)], 14),
        ([(t, t * t) for t in range(5)], 22),  # Cover's count, m² − m + 2
    ],
)
def test_lines_separate_the_known_number_of_labellings_each_with_its_proof(X, count):
    result = shatter(X)
    assert result.n_separable == count
    for labelling in result.labellings:
        y, proof = labelling.y, labelling.proof
        if proof is None:
            assert np.ptp(y) == 0
        elif labelling.separable:
            assert proof.report.passed and proof.predict(result.X).tolist() == y.tolist()
        else:
            assert_allclose(proof.certificate.weights * y @ result.X, 0, atol=1e-12)


@pytest.mark.parametrize("kernel", [RBF(), Polynomial(degree=2)])
def test_a_kernel_shatters_the_square(kernel):
    result = shatter(SQUARE, kernel=kernel)
    assert result.shattered and "16 of 16" in repr(result)


def test_too_many_points_are_refused():
    with pytest.raises(InputError, match="at most 10"):
        shatter(np.arange(11))
