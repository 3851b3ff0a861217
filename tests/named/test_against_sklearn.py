"""Real data as it comes and scaled, repeated points, and points on one line."""

import numpy as np
import pytest

import svmqp
from svmqp import problems
from svmqp.kernels import RBF, Linear

svm = pytest.importorskip("sklearn.svm")
datasets = pytest.importorskip("sklearn.datasets")
linear_model = pytest.importorskip("sklearn.linear_model")


def sample(name):
    """X, labels and numeric targets."""
    rng = np.random.default_rng(0)
    if name == "repeated":
        X = np.repeat(rng.integers(1, 5, (11, 2)), 3, axis=0).astype(float)
        t = X.sum(axis=1) + rng.normal(size=33)
    elif name == "collinear":
        X = np.outer(np.arange(31), [0.1, 0.2, -0.1]) + 1
        t = X[:, 0] + 0.3 * rng.normal(size=31)
    else:
        X, t = (part[:61] for part in datasets.load_diabetes(return_X_y=True, scaled=False))
        X = X if name == "unscaled" else X / X.std(axis=0) - (X / X.std(axis=0)).mean(axis=0) + 1
    return X, np.where(t > np.median(t), 1, -1), t


@pytest.fixture(
    params=[
        "repeated",
        *(pytest.param(n, marks=pytest.mark.slow) for n in ("collinear", "scaled", "unscaled")),
    ]
)
def data(request):
    return sample(request.param)


@pytest.fixture(params=["linear", "rbf"])
def kernels(request, data):
    """Our kernel, and scikit-learn's arguments for it."""
    gamma = 1 / data[0].var(axis=0).sum()
    ours = Linear() if request.param == "linear" else RBF(gamma=gamma)
    return ours, {"kernel": request.param, "gamma": gamma, "tol": 1e-7, "max_iter": 10**7}


def certified(problem):
    report = svmqp.certify(problem)
    report.assert_passed()
    return report.dual


def test_svr(data, kernels):
    X, _, t = data
    model = certified(problems.svr(X, t, 0.5, 0.2, kernel=kernels[0]))
    theirs = svm.SVR(C=0.5, epsilon=0.2, **kernels[1]).fit(X, t).predict(X)
    assert model.predict(X) == pytest.approx(theirs, abs=1e-2 * np.ptp(theirs))


def test_nu_svm(data, kernels):
    X, y, _ = data
    model = certified(problems.nu_svm(X, y, 0.8, kernel=kernels[0]))
    theirs = svm.NuSVC(nu=0.8, **kernels[1]).fit(X, y).decision_function(X)
    assert model.decision_function(X) / model.rho == pytest.approx(
        theirs, abs=2e-2 * np.ptp(theirs)
    )


def test_one_class_and_the_ball(data, kernels):
    X, (kernel, arguments), scale = data[0], kernels, 0.3 * len(data[0])
    theirs = svm.OneClassSVM(nu=0.3, **arguments).fit(X).decision_function(X)
    close = pytest.approx(theirs, abs=1e-3 * np.ptp(theirs))
    assert (
        scale * certified(problems.one_class(X, 0.3, kernel=kernel)).decision_function(X) == close
    )
    ball = certified(problems.enclosing_ball(X, 1 / scale, kernel=kernel))
    if isinstance(kernel, RBF):  # K(x, x) is constant, so the two problems are one
        assert scale * ball.decision_function(X) / 2 == close


def test_squared_hinge(data, kernels):
    # It is the hard margin on K + I/(2C).
    (X, y, _), K = data, kernels[0](data[0], data[0])
    theirs = svm.SVC(C=1e6, kernel="precomputed", tol=1e-7).fit(K + 10 * np.eye(len(y)), y)
    f = certified(problems.squared_hinge(X, y, 0.05, kernel=kernels[0])).decision_function(X)
    assert f == pytest.approx(theirs.decision_function(K), abs=2e-2 * np.ptp(f))


@pytest.mark.filterwarnings("ignore:Liblinear failed")
def test_origin_svm(data):
    X, y, _ = data
    theirs = svm.LinearSVC(C=0.01, loss="hinge", fit_intercept=False, dual=True, random_state=0)
    w = theirs.set_params(tol=1e-8, max_iter=10**6).fit(X, y).coef_[0]
    objective = w @ w / 2 + 0.01 * np.maximum(0, 1 - y * (X @ w)).sum()
    assert certified(problems.origin_svm(X, y, 0.01)).objective == pytest.approx(
        objective, rel=1e-3
    )


def test_lasso(data):
    X, _, t = data
    theirs = linear_model.Lasso(3 / len(t), fit_intercept=False, tol=1e-12, max_iter=10**6).fit(
        X, t
    )
    assert certified(problems.lasso(X, t, 3)).predict(X) == pytest.approx(
        theirs.predict(X), rel=1e-5
    )


def test_l1_svm(data):
    # scikit-learn has no hinge with the 1-norm, so cvxpy states it, without splitting w.
    cp = pytest.importorskip("cvxpy")
    X, y, _ = data
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    optimum = cp.Problem(cp.Minimize(cp.norm1(w) + 2 * loss)).solve("CLARABEL")
    assert certified(problems.l1_svm(X, y, 2)).objective == pytest.approx(optimum, rel=1e-6)
