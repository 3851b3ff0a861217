"""`svmqp.SVC` against scikit-learn's protocol and its own `SVC`."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn import datasets, svm
from sklearn.metrics.pairwise import chi2_kernel, rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

import svmqp
from svmqp import SVC
from svmqp.backends.smo.entries import SingleRBF
from svmqp.estimator.choice import fastest_method
from svmqp.kernels import RBF, Linear
from tests.problems import BACKENDS, public_data

# LIBSVM keeps its kernel rows in float32.
CLOSE = {"abs": 2e-3}


def clouds(k, m=90):
    X, codes = datasets.make_blobs(m, 10, centers=k, cluster_std=9, random_state=1)
    return X / 10, np.array(["pear", "fig", "apple", "lime"])[codes]


def libsvm(**parameters):
    return svm.SVC(tol=1e-10, **parameters)


@parametrize_with_checks([SVC(), SVC(multiclass="ovr"), SVC(kernel="linear")])
def test_scikit_learn_protocol(estimator, check):
    check(estimator)


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"kernel": "linear"},
        {"kernel": "poly", "coef0": 1, "degree": 2, "gamma": "auto"},
        {"kernel": "poly", "degree": 7, "coef0": 0.5},
        {"decision_function_shape": "ovo", "C": 5},
        {"class_weight": "balanced", "break_ties": True},
        {"class_weight": {"pear": 3}},
        {"kernel": rbf_kernel},
    ],
    ids=lambda parameters: "-".join(parameters),
)
def test_same_attributes_and_signs_as_scikit_learn(k, parameters):
    X, y = clouds(k, 91)
    ours, theirs = SVC(**parameters).fit(X, y), libsvm(**parameters).fit(X, y)
    for name in ("classes_", "support_", "n_support_"):
        assert getattr(ours, name).tolist() == getattr(theirs, name).tolist()
    linear = parameters.get("kernel") == "linear"
    assert hasattr(ours, "coef_") == linear
    for name in ("dual_coef_", "intercept_", "class_weight_", *["coef_"] * linear):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), **CLOSE)
    Z = np.random.default_rng(0).normal(size=(50, 10))
    assert ours.decision_function(Z) == pytest.approx(theirs.decision_function(Z), **CLOSE)
    assert ours.predict(Z).tolist() == theirs.predict(Z).tolist()
    assert np.array_equal(ours.support_vectors_, X[ours.support_])
    assert [report.passed for report in ours.reports_] == [True] * (k * (k - 1) // 2)


def test_has_every_parameter_of_scikit_learn():
    assert set(svm.SVC().get_params()) <= set(SVC().get_params())
    X, y = clouds(3)
    twin = SVC(**svm.SVC().get_params()).fit(X, y)
    assert twin.decision_function(X) == pytest.approx(
        libsvm().fit(X, y).decision_function(X), **CLOSE
    )


@pytest.mark.parametrize("k", [2, 3])
def test_a_compiled_kernel_gets_writable_arrays(k):
    X, y = clouds(k)
    ours, theirs = (kind(kernel=chi2_kernel).fit(abs(X), y) for kind in (SVC, libsvm))
    Z = X**2
    assert ours.decision_function(Z) == pytest.approx(theirs.decision_function(Z), **CLOSE)


@pytest.mark.parametrize("m", [90, 900])
def test_one_against_the_rest(m):
    X, y = clouds(3, m)
    ours = SVC(multiclass="ovr").fit(X, y)
    theirs = OneVsRestClassifier(libsvm()).fit(X, y)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), **CLOSE)
    assert ours.reports_[0].title.startswith("'apple' against the rest")


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_no_kernel_row_is_computed_twice(multiclass, monkeypatch):
    times_computed, compute = np.zeros((900, 900)), SingleRBF.__call__

    def counting(self, rows, columns):
        if isinstance(columns, slice):
            times_computed[rows, columns] += 1
        return compute(self, rows, columns)

    monkeypatch.setattr(SingleRBF, "__call__", counting)
    X, y = clouds(3, 900)
    ours = SVC(C=1000, gamma=0.5, multiclass=multiclass).fit(X, y)
    assert times_computed.max() == 1
    assert ours.score(X, y) == 1


def test_shared_rows_give_the_same_pairs():
    X, y = clouds(4, 1200)
    ours, theirs = (kind(decision_function_shape="ovo").fit(X, y) for kind in (SVC, libsvm))
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), **CLOSE)


def test_pairs_side_by_side_give_the_same_digits_on_any_number_of_threads():
    X, y = clouds(4, 1120)
    fitted = []
    for threads in (1, 2, 4):
        with threadpool_limits(threads):
            fitted.append(SVC(backend="smo").fit(X, y))
    for other in fitted[1:]:
        assert np.array_equal(other.dual_coef_, fitted[0].dual_coef_)
    assert fitted[0].intercept_ == pytest.approx(libsvm().fit(X, y).intercept_, abs=1e-5)
    with threadpool_limits(2), pytest.raises(svmqp.SolverError, match="against"):
        SVC(backend="smo", max_iter=1).fit(X, y)  # a pair that fails leaves no other waiting


def test_sample_weights_and_zeros():
    X, y = clouds(3)
    weights = np.arange(90) % 4
    kept = np.flatnonzero(weights)
    ours = SVC(gamma=0.2).fit(X, y, sample_weight=weights)
    theirs = libsvm(gamma=0.2).fit(X[kept], y[kept], sample_weight=weights[kept])
    assert ours.support_.tolist() == kept[theirs.support_].tolist()
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), **CLOSE)
    assert SVC().fit(X, y, sample_weight=y != "pear").classes_.tolist() == ["apple", "fig"]


@pytest.mark.parametrize("backend", ["auto", "smo", "ipm", *BACKENDS])
def test_hard_margin_on_each_backend(backend):
    X, y = [[0, 0], [2, 0], [0, 2], [0, 0]], [0, 1, 1, 1]
    fitted = SVC(C=np.inf, kernel="linear", backend=backend).fit(X, y, sample_weight=[1, 2, 1, 0])
    assert [*fitted.coef_[0], *fitted.intercept_] == pytest.approx([1, 1, -1])
    assert fitted.dual_coef_[0] == pytest.approx([-1, 0.5, 0.5])


def test_not_separable_names_the_pair_and_its_rows():
    X, y = datasets.load_iris(return_X_y=True)
    with pytest.raises(svmqp.NotSeparableError, match="1 against 2") as refusal:
        SVC(C=np.inf, kernel="linear").fit(X, y)
    error = pickle.loads(pickle.dumps(refusal.value))
    signs = np.where(y[error.rows] == 1, 1, -1)
    assert (error.certificate.weights * signs) @ X[error.rows] == pytest.approx(0, abs=1e-10)


@pytest.mark.parametrize("k", [2, 3])
def test_sigmoid_needs_consent(k):
    X, y = clouds(k)
    with pytest.raises(svmqp.NotConvexError, match=r"Sigmoid.*allow_indefinite=True") as refusal:
        SVC(kernel="sigmoid").fit(X, y)
    assert "project" not in str(refusal.value)
    report = SVC(kernel="sigmoid", allow_indefinite=True).fit(X, y).reports_[0]
    assert not report.passed and "not proven optimal" in report.notes[0]


def test_auto_backend():
    X, y = clouds(2, 2000)
    assert SVC(kernel="linear").fit(X, y).backend_ == "ipm"
    assert SVC(kernel="linear").fit(X[:8], y[:8]).backend_ == "smo"
    assert SVC().fit(X, y).backend_ == "smo"


@pytest.mark.parametrize(
    ("m", "n", "C", "quicker"),
    [
        (4000, 1900, 0.1, "smo"),
        (4000, 300, 0.01, "smo"),
        (4000, 300, 100, "ipm"),
        (9, 9000, 1, "smo"),
    ],
)
def test_auto_weighs_the_shape_and_C(m, n, C, quicker):
    words = np.random.default_rng(0).random((min(m, 200), n)) < 30 / n
    assert fastest_method(Linear(), words, np.full(len(words), C), m).name == quicker


def test_precomputed_sparse_and_kernel_objects_agree():
    X, y = clouds(3)
    expected = cross_val_score(libsvm(gamma=0.3), X, y).tolist()
    K = rbf_kernel(X, gamma=0.3)
    assert cross_val_score(SVC(kernel="precomputed"), K, y).tolist() == expected
    assert cross_val_score(SVC(gamma=0.3), sp.csr_array(X), y).tolist() == expected
    assert cross_val_score(SVC(kernel=RBF(gamma=0.3)), X, y).tolist() == expected


def test_strings():
    def shared_letters(words, others):
        return [[len(set(u) & set(v)) for v in others] for u in words]

    fitted = SVC(kernel=shared_letters, C=10).fit(["ab", "ac", "xy", "xz", "pq"], [0, 0, 1, 1, 2])
    assert fitted.predict(["abc", "xyz", "qp"]).tolist() == [0, 1, 2]


def test_grid_search_in_two_processes():
    X, y = clouds(3)
    grid = {"svc__C": [0.1, 10], "svc__gamma": [0.01, 1]}
    ours = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid, cv=3, n_jobs=2).fit(X, y)
    theirs = GridSearchCV(make_pipeline(StandardScaler(), libsvm()), grid, cv=3).fit(X, y)
    assert ours.cv_results_["mean_test_score"] == pytest.approx(
        theirs.cv_results_["mean_test_score"]
    )


def test_reports_hold_no_data():
    fitted = pickle.loads(pickle.dumps(SVC().fit(*clouds(3, 900))))
    assert len(pickle.dumps(fitted.reports_)) < 10_000
    assert "PASSED" in str(fitted.reports_[0])


@pytest.mark.parametrize(
    "parameters",
    [
        {"C": 0},
        {"kernel": "gauss"},
        {"gamma": "wide"},
        {"gamma": -1},
        {"tol": 0},
        {"cache_size": 0},
        {"max_iter": 0},
        {"multiclass": "all"},
        {"class_weight": {"plum": 2}},
        {"class_weight": "even"},
        {"probability": True},
        {"break_ties": True, "decision_function_shape": "ovo"},
    ],
    ids=str,
)
def test_bad_parameters_are_named(parameters):
    with pytest.raises(svmqp.InputError, match=next(iter(parameters))):
        SVC(**parameters).fit(*clouds(2))


@pytest.mark.parametrize(("C", "gamma", "published"), [(1, 0.25, 0.9615), (2, 2, 0.96875)])
def test_svmguide1(C, gamma, published):
    files = [public_data(f"libsvm/svmguide1{end}") for end in ("", ".t")]
    X, y, Z, labels = datasets.load_svmlight_files(files)
    pipeline = make_pipeline(MinMaxScaler((-1, 1)), SVC(C=C, gamma=gamma)).fit(X.toarray(), y)
    exact = make_pipeline(MinMaxScaler((-1, 1)), libsvm(C=C, gamma=gamma)).fit(X.toarray(), y)
    assert pipeline.predict(Z.toarray()).tolist() == exact.predict(Z.toarray()).tolist()
    # The published runs stopped at a violation of 1e-3, which decides a point with |f| below that.
    f = pipeline.decision_function(Z.toarray())
    right, open_calls = (f > 0) == labels, abs(f) < 1e-3
    assert np.mean(right & ~open_calls) <= published <= np.mean(right | open_calls)
