import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from svmqp import InputError, data
from svmqp.theory import gaussian_discriminant


def test_it_agrees_with_scikit_learn_on_unequal_classes():
    X, y = data.overlapping(m=61)
    labels = np.where((y > 0) & (X[:, 1] > 0), "yes", "no")
    ours = gaussian_discriminant(X, labels)
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(X, labels)
    assert_allclose([*ours.w, ours.b], [*theirs.coef_[0], *theirs.intercept_])
    assert_allclose(ours.probability(X), theirs.predict_proba(X)[:, 1])
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


def test_units_do_not_matter_and_positive_turns_the_sign():
    X, y = data.overlapping()
    scaled = X * [1e-9, 1e9]
    f = gaussian_discriminant(scaled, y, positive=-1).decision_function(scaled)
    assert_allclose(f, -gaussian_discriminant(X, y).decision_function(X))


@pytest.mark.parametrize("X", [[0.1, 0.1, 0.7, 0.7], [(0, 0), (1, 2), (2, 4), (5, 10)]])
def test_a_singular_covariance_is_refused(X):
    with pytest.raises(InputError, match="singular"):
        gaussian_discriminant(X, [-1, -1, 1, 1])
