import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_svmlight_file
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import svmqp
from svmqp import SolverError, fit, soft_margin
from svmqp.kernels import RBF
from tests.problems import (
    BACKENDS,
    CASES,
    EXACT,
    FORMS,
    assert_solves_case,
    awkward_problems,
    blobs,
    public_data,
)

AWKWARD = awkward_problems()


def floats(values):
    return pytest.approx([float(value) for value in values], abs=1e-12)


@pytest.mark.parametrize("backend", [*BACKENDS, "ipm"])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", EXACT)
def test_the_exact_problems(name, form, backend):
    exact = EXACT[name]
    model = fit(exact.svm(), backend, form=form)
    assert [model.objective] == floats([exact.objective])
    assert [*model.b_interval, model.b] == floats([*exact.b_interval, sum(exact.b_interval) / 2])
    assert model.report.worst < 1e-10
    for found, expected in ((model.w, exact.w), (model.alpha, exact.alpha)):
        if expected is not None:
            assert found.tolist() == floats(expected)
            assert (found == 0).tolist() == [value == 0 for value in expected]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", CASES)
def test_the_hard_cases_on_the_default_backend(name, form):
    assert_solves_case(name, lambda svm: fit(svm, form=form))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("backend", BACKENDS[1:])
def test_the_hard_cases_never_get_a_wrong_verdict(backend, form):
    refused = []
    for name in CASES:
        try:
            assert_solves_case(name, lambda svm: fit(svm, backend, form=form))
        except SolverError:
            refused.append(name)
    assert len(refused) <= 2


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.slow
def test_awkward_problems_certify(name):
    report = svmqp.certify(AWKWARD[name])
    report.assert_passed()
    for backend in (*BACKENDS[1:], "ipm"):
        try:
            objective = fit(AWKWARD[name], backend).objective
        except SolverError:
            assert backend != "ipm"
        else:
            assert objective == pytest.approx(report.dual_objective, rel=1e-6, abs=0)


@pytest.mark.parametrize("scale", [1e-6, 1e-2, 1e6])
@pytest.mark.parametrize("form", FORMS)
def test_answers_come_back_in_the_users_units(scale, form):
    exact = EXACT["at C"]
    model = fit(soft_margin(np.multiply(exact.X, scale), exact.y, 0.3 / scale**2), form=form)
    assert [*model.w * scale, model.b, *model.alpha * scale**2] == floats(
        [*exact.w, exact.b, *exact.alpha]
    )


def test_a_kernel_and_a_price_for_each_point_agree_with_libsvm():
    (X, y), weights = blobs(80, gap=1.5), np.linspace(0.2, 5, 80)
    peer = SVC(gamma=0.5, tol=1e-10).fit(X, y, sample_weight=weights)
    for shift in (0, 1e6):
        report = svmqp.certify(soft_margin(X + shift, y, weights, kernel=RBF(gamma=0.5)))
        assert report
        for model in (report.primal, report.dual):
            assert model.support.tolist() == sorted(peer.support_)
            f = model.decision_function(X + shift)
            assert f == pytest.approx(peer.decision_function(X), abs=1e-5)


@pytest.mark.parametrize(
    "backend", [name for name in BACKENDS if name in ("clarabel", "osqp", "ecos")]
)
def test_heart_scale(backend):
    X, y = load_svmlight_file(public_data("libsvm/heart_scale"))
    report = svmqp.certify(soft_margin(X, y, kernel=RBF(gamma=1 / 13)), backend)
    assert report
    for model in (report.primal, report.dual):
        assert (model.objective, model.b) == pytest.approx((100.877292, -0.424508), abs=1e-6)
        assert (len(model.support), len(model.at_bound)) == (132, 107)


def test_certify_solves_twice_and_checks_across(monkeypatch):
    posed, svm = [], EXACT["at C"].svm()

    def spy(qp):
        posed.append(len(qp.k))
        solution = svmqp.solve(qp)
        return solution.x, solution.lam, solution.nu

    monkeypatch.setattr("svmqp.backends.registry._registered", {})
    svmqp.register_backend("spy", spy)
    report = svmqp.certify(svm, "spy")
    assert [equalities > 0 for equalities in posed] == [False, True]
    assert (report.primal.form, report.dual.form) == FORMS
    assert {"primal.duality_gap", "dual.duality_gap", "duality_gap"} < {
        c.name for c in report.checks
    }
    assert report.gap == report.primal.objective - report.dual.objective


def test_compare_backends_has_a_row_for_each():
    table = svmqp.compare_backends(EXACT["at C"].svm())
    assert table["back-end"] == list(BACKENDS)
    assert table["objective"] == pytest.approx([0.42] * len(BACKENDS))
    assert set(table["verdict"]) == {"pass"}


@pytest.mark.parametrize(
    "options",
    [
        {"form": "both"},
        {"tol": 0},
        {"time_limit": -1},
        {"warm_start": [0, 0, 0]},
        {"backend": "ipm", "working_set": True},
    ],
)
def test_bad_options(options):
    with pytest.raises(svmqp.InputError):
        fit(EXACT["at C"].svm(), **options)


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("C", [0.1, 1, 10])
@pytest.mark.slow
def test_highs_solves_a_kernel_primal_without_cycling(first, C):
    X, y = load_breast_cancer(return_X_y=True)
    X, y = scale(X)[first::2], y[first::2]
    svm = soft_margin(X, y, C, kernel=RBF(gamma=1 / 30))
    model = fit(svm, "highs", form="primal", solver_options={"qp_iteration_limit": 5000})
    peer = SVC(C=C, gamma=1 / 30, tol=1e-8).fit(X, y)
    assert model.decision_function(X) == pytest.approx(peer.decision_function(X), abs=1e-5)
