import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from svmqp import InputError, NotSeparableError, fit, hard_margin, soft_margin
from svmqp.kernels import RBF, Precomputed
from svmqp.theory import leave_one_out, simulate_risk
from tests.problems import EXACT, blobs


def errors_of_libsvm(X, y, **options):
    predicted = cross_val_predict(SVC(tol=1e-9, **options), X, y, cv=LeaveOneOut())
    return np.flatnonzero(predicted != y).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_hard_margin_agrees_with_refitting_every_point(seed):
    X, y = blobs(16, n=10, gap=2, seed=seed)
    result = leave_one_out(fit(hard_margin(X, y)))
    assert result.errors.tolist() == errors_of_libsvm(X, y, kernel="linear", C=1e6)
    assert len(result.refitted) <= 11
    assert result.rate == len(result.errors) / 16


@pytest.mark.parametrize("precomputed", [False, True])
def test_soft_margin_agrees_with_refitting_every_point(precomputed):
    X, y = blobs(24, gap=2)
    points, kernel = (RBF()(X), Precomputed()) if precomputed else (X, RBF())
    result = leave_one_out(fit(soft_margin(points, y, 2, kernel=kernel)))
    assert result.errors.tolist() == errors_of_libsvm(X, y, gamma=1, C=2) != []


def test_a_point_with_zero_alpha_is_refitted_where_it_bounds_b():
    assert leave_one_out(fit(EXACT["interval"].svm())).refitted.tolist() == [0, 1, 2]


def test_only_the_essential_vector_is_refitted():
    assert leave_one_out(fit(EXACT["many alphas"].svm())).refitted.tolist() == [0]


def test_the_bound_is_tight_on_two_points():
    assert leave_one_out(fit(hard_margin([-1, 1], [-1, 1]))).rate == 1


def test_leave_one_out_needs_a_model():
    with pytest.raises(InputError, match="fit"):
        leave_one_out(hard_margin([-1, 1], [-1, 1]))


def coin(m, rng):
    y = rng.choice([-1, 1], m)
    return y, y


def test_simulation_matches_the_exact_expectations():
    # With ℓ tosses the risk is 1/2 if all agree, so its mean is 2^−ℓ. The bound equals it.
    table = simulate_risk(coin, [1, 3], trials=150, backend="smo")
    for row in table.to_records():
        for name in ("bound", "SVM", "perceptron"):
            assert abs(row[name] - 2.0 ** -row["ℓ"]) < 4 * row[f"{name} ±"] < 0.2
    assert table["bound ±"][0] == pytest.approx(0.5 / 150**0.5, rel=0.05)
    assert table["unconverged"] == [0, 0]


def test_simulation_is_repeatable():
    first, again, other = (simulate_risk(coin, [2], trials=4, seed=seed) for seed in (1, 1, 2))
    assert first.rows == again.rows != other.rows


def test_simulation_refuses_noise_and_bad_options():
    with pytest.raises(NotSeparableError):
        simulate_risk(lambda m, rng: (rng.normal(size=m), rng.choice([-1, 1], m)), [30])
    with pytest.raises(InputError, match="draw"):
        simulate_risk(lambda m, rng: np.zeros(m), [3])
    with pytest.raises(InputError, match="trials=1"):
        simulate_risk(coin, [3], trials=1)
