from fractions import Fraction as F

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVC

from svmqp import InputError, data, hard_margin, soft_margin, solve_exact
from svmqp.kernels import RBF
from svmqp.theory import sweep_C


def test_a_sweep_agrees_with_scikit_learn():
    X, y = data.moons(m=30, noise=0.6)
    sweep = sweep_C(hard_margin(X, y, kernel=RBF(gamma=0.5)), [10, 0.5, 2])
    assert sweep.C.tolist() == [0.5, 2, 10]
    for i, C in enumerate(sweep.C):
        peer = SVC(C=C, gamma=0.5, tol=1e-9).fit(X, y)
        assert_allclose(sweep.alpha[i, peer.support_], abs(peer.dual_coef_[0]), atol=1e-4)
        assert sweep.n_support[i] == len(peer.support_)
        assert sweep.errors[i] == np.sum(peer.predict(X) != y)
        assert sweep.margin_errors[i] == np.sum(y * peer.decision_function(X) < 1 - 1e-4)


def test_the_labels_and_the_positive_class_are_kept():
    (model,) = sweep_C(soft_margin([1, 3], ["a", "b"], positive="a"), 5).models
    assert model.predict([0, 4]).tolist() == ["a", "b"] and model.w[0] < 0


def test_fractions_and_class_weights_are_kept():
    svm = soft_margin([F(-1, 3), F(1, 3), 1], [-1, 1, 1], [7, 3, 3])
    small, large = sweep_C(svm, [100, F(1, 7)]).models
    assert_allclose(large.svm.C, [700 / 3, 100, 100])
    assert solve_exact(large.svm).w == (3,)
    assert solve_exact(small.svm).alpha == (F(2, 7), F(1, 7), F(1, 7))
    (even,) = sweep_C(soft_margin([-1, 1], [-1, 1]), F(1, 3)).models
    assert solve_exact(even.svm).w == (F(2, 3),)


@pytest.mark.parametrize("C", [[], [1, 0], [1, np.nan]])
def test_bad_values_of_C_are_refused(C):
    with pytest.raises(InputError, match="C"):
        sweep_C(soft_margin([1, 3], [-1, 1]), C)


def test_inf_is_the_hard_margin():
    sweep = sweep_C(soft_margin([-1, 1], [-1, 1]), [np.inf, 0.25])
    assert sweep.margin == pytest.approx([2, 1]) and sweep.models[-1].svm.is_hard
