"""The tuned SMO against exact answers, the explicit QP and published figures."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics.pairwise import rbf_kernel

import svmqp
from svmqp.backends.smo import ascent, driver
from svmqp.backends.smo.gram import is_sparse
from svmqp.kernels import RBF, Linear, Polynomial, Precomputed, Sigmoid
from tests.problems import CASES, EXACT, assert_solves_case, awkward_problems, blobs, public_data

AWKWARD = awkward_problems()


def smo(svm, **options):
    return svmqp.fit(svm, "smo", **options)


def moons(m, C=10, kernel=None):
    X, y = datasets.make_moons(m, noise=0.25, random_state=0)
    return svmqp.soft_margin(X, y, C, kernel=kernel or RBF())


def assert_same_optimum(model, reference):
    assert model.report.passed and model.report.relative_gap <= 1e-8
    assert model.dual_objective == pytest.approx(reference.dual_objective, rel=1e-8, abs=0)


def assert_optimal_by_hand(model, gamma):
    """The duality gap, from scikit-learn's kernel and none of the library's checks."""
    X, y, C, alpha = model.svm.X, model.svm.y, model.svm.C, model.alpha
    values = rbf_kernel(X, gamma=gamma) @ (alpha * y)
    norm = values @ (alpha * y)
    primal = norm / 2 + C @ np.maximum(0, 1 - y * (values + model.b))
    assert np.all((alpha >= 0) & (alpha <= C)) and abs(alpha @ y) <= 1e-10 * alpha.sum()
    assert primal == pytest.approx(alpha.sum() - norm / 2, rel=1e-8)


@pytest.mark.parametrize("polish", [True, False])
@pytest.mark.parametrize("name", EXACT)
def test_exact_answers(name, polish):
    exact = EXACT[name]
    model = smo(exact.svm(), polish=polish)
    assert model.objective == pytest.approx(float(exact.objective), rel=1e-9)
    assert model.b_interval == pytest.approx(np.array(exact.b_interval, float), abs=1e-8)
    if exact.alpha is not None:
        assert model.alpha == pytest.approx(np.array(exact.alpha, float), abs=1e-8)


@pytest.mark.parametrize("name", [name for name in EXACT if EXACT[name].alpha is not None])
def test_support_is_exact_from_a_gram_matrix(name):
    svm = EXACT[name].svm()
    model = smo(svmqp.soft_margin(svm.kernel(svm.X), svm.y, svm.C, kernel=Precomputed()))
    assert model.support.tolist() == np.flatnonzero(EXACT[name].alpha).tolist()


@pytest.mark.parametrize("name", CASES)
def test_hard_cases(name):
    assert_solves_case(name, smo)


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_problems(name):
    assert_same_optimum(smo(AWKWARD[name]), svmqp.fit(AWKWARD[name]))


@pytest.mark.parametrize("C", [1e-4, 1, 1e4, "each"])
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), RBF(), RBF(gamma=100), RBF(gamma=0.01)])
def test_agrees_with_the_explicit_qp(kernel, C):
    svm = moons(120, np.geomspace(0.01, 100, 120) if C == "each" else C, kernel)
    assert_same_optimum(smo(svm), svmqp.fit(svm))


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), RBF()])
def test_several_blocks_agree_with_the_explicit_qp(kernel):
    svm = moons(ascent.SMALL + 100, kernel=kernel)
    assert_same_optimum(smo(svm), svmqp.fit(svm))


@pytest.mark.parametrize(
    ("C", "options"),
    [
        (10, {}),
        (1e5, {}),  # too large for float32
        (1, {"solver_options": {"cache_size": 0.05}}),
        (1, {"polish": False}),
        (1, {"solver_tol": 1e-7}),
    ],
)
def test_large_problem_with_duplicates(C, options):
    X, y = blobs(700, 12, gap=2)
    svm = svmqp.soft_margin(
        np.vstack([X, X[:300]]), np.r_[y, y[:250], -y[250:300]], C, kernel=RBF(gamma=0.1)
    )
    assert_optimal_by_hand(smo(svm, **options), 0.1)


def test_free_set_too_large_for_the_budget():
    svm = svmqp.soft_margin(*blobs(2200, 10, gap=1), 10, kernel=RBF())
    model = smo(svm, solver_options={"cache_size": 20})
    assert len(model.support) - len(model.at_bound) > 2048
    assert_optimal_by_hand(model, 1)


def test_function_of_strings():
    words = ["aab", "abb", "aaa", "bbc", "cbc", "ccb", "abc"]
    y = [1, 1, 1, -1, -1, -1, 1]
    counts = [[word.count(letter) for letter in "abc"] for word in words]

    def shared_letters(u, v):
        return sum(u.count(letter) * v.count(letter) for letter in "abc")

    model = smo(svmqp.hard_margin(words, y, kernel=shared_letters))
    assert_same_optimum(model, svmqp.fit(svmqp.hard_margin(counts, y)))


def test_kernel_that_is_convex_only_when_centred():
    X, y = blobs(60, gap=2)
    K = -np.linalg.norm(X[:, None] - X, axis=2)
    svm = svmqp.soft_margin(K, y, 5, kernel=Precomputed())
    assert_same_optimum(smo(svm), svmqp.fit(svm))


def test_raw_answer_is_kept_and_judged_on_its_own():
    svm = moons(800)
    model = smo(svm)
    alone = svmqp.check(svm, alpha=model.raw.alpha)
    assert model.raw.report.relative_gap == pytest.approx(alone.relative_gap, rel=1e-6)
    assert model.report.relative_gap < 1e-10 < alone.relative_gap
    assert smo(moons(50), polish=False).raw is None


def test_warm_start():
    svm = moons(700)
    cold = smo(svm)
    assert smo(svm, warm_start=cold).iterations < cold.iterations / 20
    for start in (smo(moons(700, C=30)), np.full(700, 1e9), -np.ones(700)):
        assert_same_optimum(smo(svm, warm_start=start), cold)


@pytest.mark.parametrize("start", [[1, 2], np.full(20, np.nan), "cold"])
def test_bad_warm_start(start):
    with pytest.raises(svmqp.InputError, match="warm_start"):
        smo(moons(20), warm_start=start)


@pytest.mark.parametrize("polish", [True, False])
@pytest.mark.parametrize("m", [30, 600])
@pytest.mark.parametrize("precomputed", [False, True])
def test_not_separable_comes_with_a_witness(m, precomputed, polish):
    X, y = blobs(m, gap=0.5)
    svm = svmqp.hard_margin(
        X @ X.T if precomputed else X, y, kernel=Precomputed() if precomputed else Linear()
    )
    with pytest.raises(svmqp.NotSeparableError) as refusal:
        smo(svm, polish=polish, solver_options={"max_iter": 20_000})
    weights = refusal.value.certificate.weights
    assert weights.min() >= 0 and weights[y > 0].sum() == pytest.approx(1)
    assert (weights * y) @ np.column_stack([X, np.ones(m)]) == pytest.approx(0, abs=1e-10)


def test_indefinite_kernel_gives_a_labelled_stationary_point():
    svm = moons(80, 1, Sigmoid())
    with pytest.raises(svmqp.NotConvexError):
        smo(svm)
    model = smo(svm, allow_indefinite=True)
    assert [check.name for check in model.report.failures] == ["convexity"]
    assert any("not proven optimal" in note for note in model.notes)
    yf = svm.y * (np.tanh(svm.X @ svm.X.T) @ (model.alpha * svm.y) + model.b)
    assert yf[model.alpha < 1].min() > 1 - 1e-8 and yf[model.alpha > 0].max() < 1 + 1e-8


def test_allow_indefinite_leaves_a_convex_problem_alone():
    model = smo(moons(40), allow_indefinite=True)
    assert model.report.passed and not any("proven" in note for note in model.notes)


def test_unbounded_indefinite_problem_ends():
    with pytest.raises((svmqp.SolverError, svmqp.NotSeparableError)):
        smo(moons(30, np.inf, Sigmoid()), allow_indefinite=True)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"time_limit": 1e-9}, "out of time"),
        ({"solver_options": {"max_iter": 3}}, "iteration limit"),
    ],
)
def test_limits(options, status):
    with pytest.raises(svmqp.SolverError, match=status) as failure:
        smo(moons(100), **options)
    assert not failure.value.result.report.passed


@pytest.mark.parametrize("options", [{"cache": 1}, {"cache_size": 0}, {"max_iter": -1}])
def test_bad_options(options):
    with pytest.raises(svmqp.InputError, match=next(iter(options))):
        smo(moons(20), solver_options=options)


def test_heart_scale_as_libsvm_solves_it():
    X, y = datasets.load_svmlight_file(public_data("libsvm/heart_scale"))
    model = smo(svmqp.soft_margin(X, y, kernel=RBF(gamma=1 / 13)))
    assert (model.objective, model.b) == pytest.approx((100.877292, -0.424508), abs=1e-6)
    assert (len(model.support), len(model.at_bound)) == (132, 107)


def far_apart(name):
    """Points of which few are near each other, so that K is nearly the identity."""
    random = np.random.default_rng(0)
    X = {
        "scattered": 20 * random.normal(size=(700, 2)),
        "repeated": 3.0 * random.integers(12, size=(700, 3)),
        "on a line": np.sort(random.uniform(0, 300, size=(700, 1)), axis=0),
        "many columns": random.normal(size=(700, 60)),
    }[name]
    return X, np.sin(X[:, 0] / 20) + random.normal(size=700) * (name != "on a line") > 0.3


@pytest.mark.parametrize("C", [0.01, 1, 1000])
@pytest.mark.parametrize("name", ["scattered", "repeated", "on a line", "many columns"])
def test_a_nearly_diagonal_kernel_matrix(name, C, monkeypatch):
    svm = svmqp.soft_margin(*far_apart(name), C, kernel=RBF())
    assert is_sparse(svm.kernel, svm.X)
    model = smo(svm)
    assert_optimal_by_hand(model, gamma=1)
    assert model.raw.dual_objective <= model.dual_objective * (1 + 1e-12)
    monkeypatch.setattr(driver, "is_sparse", lambda kernel, X: False)
    plain = smo(svm)
    assert model.objective == pytest.approx(plain.objective, rel=1e-10)
    assert model.yf == pytest.approx(plain.yf, abs=1e-7)


def test_a_nearly_diagonal_kernel_matrix_with_a_hard_margin_or_a_limit():
    svm = svmqp.hard_margin(*far_apart("many columns"), kernel=RBF())
    # K = I to rounding, so yᵢαᵢ = yᵢ − b, and Σαy = 0 makes b the mean of y.
    assert smo(svm).alpha == pytest.approx(1 - svm.y * svm.y.mean(), abs=1e-10)
    svm = svmqp.soft_margin(*far_apart("scattered"), kernel=RBF())
    assert smo(svm, strict=False, solver_options={"max_iter": 1}).status == "iteration limit"
