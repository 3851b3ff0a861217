import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from svmqp import InputError
from svmqp.theory import perceptron
from tests.problems import XOR, blobs


@pytest.mark.parametrize("seed", range(3))
def test_it_takes_the_steps_of_scikit_learn(seed):
    X, y = blobs(seed=seed)
    ours = perceptron(X + 3, y)
    theirs = Perceptron(shuffle=False, tol=None, max_iter=2000).fit(X + 3, y)
    assert ours.converged
    assert [*ours.w, ours.b] == pytest.approx([*theirs.coef_[0], *theirs.intercept_])


def test_it_predicts_the_labels_it_was_given():
    assert perceptron([1, 3], ["no", "yes"]).predict([0, 9]).tolist() == ["no", "yes"]


def test_it_says_when_it_gave_up():
    result = perceptron(*XOR, max_updates=50)
    assert (result.converged, result.updates) == (False, 50)
    assert "still makes mistakes" in repr(result)


def test_bad_input_is_refused():
    with pytest.raises(InputError, match="max_updates"):
        perceptron(*XOR, max_updates=0.5)
    with pytest.raises(InputError, match="NaN"):
        perceptron([1, np.nan], [-1, 1])
