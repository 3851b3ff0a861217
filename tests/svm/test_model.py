import pickle

import numpy as np
import pandas as pd
import pytest

import svmqp
from svmqp import fit, hard_margin, soft_margin
from svmqp.kernels import RBF, Polynomial, Precomputed, Sigmoid, mercer_test
from tests.problems import BACKENDS, CASES, EXACT, FORMS, blobs, case_svm

SENTENCES = ("b is not unique", "α is not unique", "w = 0", "On the margin with α = 0")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("triangle", []),
        ("idle point", ["On the margin with α = 0"]),
        ("interval", ["b is not unique"]),
        ("w zero", ["w = 0"]),
        ("xor", ["b is not unique", "w = 0"]),
        ("many alphas", ["α is not unique"]),
    ],
)
def test_degeneracy_is_explained_and_passes(name, said):
    report = svmqp.certify(EXACT[name].svm())
    assert report
    for text in (str(report), str(report.primal)):
        assert [sentence for sentence in SENTENCES if sentence in text] == said


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("svm", "essential", "possible"),
    [
        (EXACT["triangle"].svm(), [0, 1, 2], [0, 1, 2]),
        (EXACT["idle point"].svm(), [0, 1], [0, 1]),
        (EXACT["many alphas"].svm(), [0], [0, 1, 2, 3]),
        (hard_margin([[0, 0], [2, 0], [2, 1], [2, 2]], [-1, 1, 1, 1]), [0, 1], [0, 1]),
        (hard_margin([0, 2, 2, 5], [-1, 1, 1, 1], kernel=RBF(gamma=0.01)), [0], [0, 1, 2]),
    ],
)
def test_essential_and_possible_support_vectors(svm, essential, possible, backend):
    model = fit(svm, backend)
    assert model.essential_support.tolist() == essential
    assert model.possible_support.tolist() == possible
    assert model.alpha_is_unique == (essential == possible)


def test_the_table_of_points_has_every_role():
    svm = soft_margin([-1, 1, 1, 5, 0.5, -2], [-1, 1, 1, 1, 1, 1], [100, 100, 100, 1, 0.01, 0.01])
    roles = fit(svm).points()["role"]
    assert roles[0] == "free support vector"
    assert roles[3:] == ["outside the margin", "at C", "misclassified"]
    assert fit(EXACT["idle point"].svm()).points()["role"][2] == "on the margin with α = 0"


def test_margin_and_decision_function():
    model = fit(EXACT["triangle"].svm())
    assert model.margin == pytest.approx(0.5**0.5)
    assert model.decision_function([[3, 3], [0, 0]]) == pytest.approx([5, -1])
    assert model.decision_function([3, 3]) == pytest.approx([5])
    assert fit(EXACT["xor"].svm()).margin == np.inf
    with pytest.raises(svmqp.InputError, match="3 columns"):
        model.predict([[1, 2, 3]])


def test_a_raw_answer_has_the_same_support_vectors_without_a_threshold():
    svm = soft_margin(*blobs(gap=1.5), kernel=RBF())
    raw, polished = fit(svm, polish=False), fit(svm)
    assert raw.alpha.min() > 0 and raw.raw is None
    assert raw.support.tolist() == np.flatnonzero(polished.alpha).tolist()
    assert np.array_equal(polished.raw.alpha, raw.alpha)
    assert polished.report["duality_gap"].raw_relative == raw.report["duality_gap"].relative


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1e6, 0), (1, 1e6)])
def test_not_separable_comes_with_a_point_in_both_hulls(backend, form, scale, shift):
    X, y = blobs(gap=1.5)
    X = X * scale + shift
    with pytest.raises(svmqp.NotSeparableError, match="soft margin") as caught:
        fit(hard_margin(X, y), backend, form=form)
    error = pickle.loads(pickle.dumps(caught.value))
    weights = error.certificate.weights
    assert weights.min() >= 0
    for members in (y > 0, y < 0):
        assert weights[members].sum() == pytest.approx(1)
        assert weights[members] @ X[members] == pytest.approx(error.point, abs=1e-14 * abs(X).max())


@pytest.mark.parametrize(
    "svm",
    [
        hard_margin([0, 1, 1], [1, 1, -1], kernel=RBF()),
        hard_margin([0, 1, 2, 3], [1, -1, 1, -1], kernel=Polynomial(degree=2)),
        hard_margin([0, 1, 2], [1, -1, 1], kernel=np.dot),
    ],
    ids=str,
)
def test_a_kernel_that_cannot_separate(svm):
    with pytest.raises(svmqp.NotSeparableError) as caught:
        fit(svm)
    assert abs(svm.kernel(svm.X) @ (svm.y * caught.value.certificate.weights)).max() < 1e-12


@pytest.mark.parametrize(
    "svm",
    [
        hard_margin(np.linspace(0, 1, 40), np.arange(40) % 2, kernel=RBF()),
        hard_margin(1e6 + np.arange(4), [1, -1, 1, -1], kernel=Polynomial(degree=3)),
        hard_margin([[1, 1], [0, 2], [2, 0], [1 + 1e-12, 1 + 1e-12]], [-1, -1, -1, 1]),
    ],
    ids=str,
)
def test_separable_data_beyond_float64_is_never_called_inseparable(svm):
    with pytest.raises(svmqp.SolverError):
        fit(svm)


@pytest.mark.parametrize("name", ["sigmoid", "rounded_kernel"])
def test_an_indefinite_kernel_is_refused_and_can_be_projected(name):
    svm = case_svm(name)
    with pytest.raises(svmqp.NotConvexError, match="projected") as caught:
        fit(svm)
    v, K = caught.value.direction, svm.kernel(svm.X)
    assert v.sum() == pytest.approx(0, abs=1e-12)
    assert v @ K @ v == pytest.approx(CASES[name]["expected"]["min_eigenvalue_centred"])

    projected = svm.projected()
    H = np.eye(len(K)) - 1 / len(K)
    distance = np.linalg.norm(np.linalg.eigvalsh(H @ K @ H).clip(max=0))
    assert np.linalg.norm(projected.kernel(projected.X) - K) == pytest.approx(distance)
    report = svmqp.certify(projected)
    assert report and "projected" in str(report)
    assert report.dual.decision_function(projected.X) * svm.y == pytest.approx(report.dual.yf)


def test_a_sigmoid_that_is_semidefinite_only_when_centred_is_solved():
    kernel = Sigmoid(gamma=0.1, coef0=-1)
    assert not mercer_test(kernel, [0, 1, 2])
    report = svmqp.certify(hard_margin([0, 1, 2], [-1, 1, 1], kernel=kernel))
    K = kernel([0, 1])
    assert report and report.primal_objective == pytest.approx(2 / (K.trace() - 2 * K[0, 1]))


def test_a_precomputed_model_predicts_from_rows_of_the_kernel():
    (X, y), Z = blobs(gap=1.5), blobs(5, seed=1)[0]
    direct = fit(soft_margin(X, y, kernel=RBF()))
    given = fit(soft_margin(RBF()(X), y, kernel=Precomputed()))
    assert given.w is None
    assert given.decision_function(RBF()(Z, X)) == pytest.approx(direct.decision_function(Z))


def test_columns_are_matched_by_name_and_others_are_refused():
    frame = pd.DataFrame({"height": [0, 2], "weight": [0, 0]})
    model = fit(hard_margin(frame, [-1, 1]))
    assert model.predict(frame).tolist() == [-1, 1]
    assert model.predict(frame[["weight", "height"]]).tolist() == [-1, 1]
    with pytest.raises(svmqp.InputError, match=r"'age'.*same columns"):
        model.predict(frame.rename(columns={"weight": "age"}))


def test_the_ends_of_a_narrow_interval_are_told_apart():
    # w = 2C, so b runs from 1 − 4C to 1 − 2C.
    assert "[0.9999996, 0.9999998]" in fit(soft_margin([-1, 1, 2], [-1, 1, 1], 1e-7)).notes[0]
