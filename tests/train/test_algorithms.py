"""The plain SMO, the interior-point method and working sets, against the explicit QP."""

from itertools import pairwise

import numpy as np
import pytest

import svmqp
from svmqp import fit, hard_margin, soft_margin
from svmqp.backends.ipm import shrinking
from svmqp.kernels import RBF, Linear, Polynomial
from svmqp.train import coordinate_ascent, smo_steps
from tests.problems import BACKENDS, CASES, EXACT, assert_solves_case, awkward_problems, blobs

AWKWARD = awkward_problems()


def test_coordinate_ascent_moves_one_coordinate_to_its_peak():
    path = np.array(list(coordinate_ascent([[2, 1], [1, 2]], [3, 3], [0, 0])))
    assert path[:3].tolist() == [[0, 0], [1.5, 0], [1.5, 0.75]]
    assert path[-1] == pytest.approx([1, 1])


@pytest.mark.parametrize("name", EXACT)
def test_plain_smo_closes_in_on_the_exact_optimum(name):
    svm, optimum = EXACT[name].svm(), float(EXACT[name].objective)
    steps = list(smo_steps(svm))
    assert all(s.dual_objective - 1e-12 <= optimum <= s.primal_objective + 1e-12 for s in steps)
    assert all(b.dual_objective >= a.dual_objective - 1e-15 for a, b in pairwise(steps))
    assert svmqp.check(svm, alpha=steps[-1].alpha)


def test_a_step_records_its_clipping():
    (step,) = smo_steps(soft_margin([-1, 1], [-1, 1], 0.25))
    assert (step.pair, step.eta, step.step, step.clipped) == ((1, 0), 0.5, 0.25, True)
    (between_duplicates,) = smo_steps(soft_margin([1, 1], [-1, 1], 3))
    assert (between_duplicates.eta, between_duplicates.step) == (np.inf, 3)


@pytest.mark.parametrize(
    "run",
    [lambda s: next(smo_steps(s)), lambda s: fit(s, "ipm"), lambda s: fit(s, working_set=True)],
)
def test_each_detects_that_no_hard_margin_exists(run):
    with pytest.raises(svmqp.NotSeparableError) as caught:
        run(hard_margin(*blobs(400, gap=2)))
    assert len(caught.value.certificate.weights) == 400


@pytest.mark.parametrize("name", [n for n in CASES if CASES[n]["kernel"] in ("linear", "poly")])
def test_ipm_on_the_hard_cases(name):
    assert_solves_case(name, lambda svm: fit(svm, "ipm"))


@pytest.mark.parametrize(("C", "gap"), [(1, 1.5), (np.linspace(0.1, 9, 600), 1.5), (np.inf, 8)])
def test_ipm_records_a_path_that_brackets_the_optimum(C, gap):
    svm = soft_margin(*blobs(600, 5, gap=gap), C)
    report, explicit = svmqp.certify(svm, "ipm"), fit(svm)
    path = report.primal.history
    assert report.relative_gap < 1e-8 and "One solve gave both sides" in str(report)
    assert report.primal.w == pytest.approx(explicit.w)
    assert all(
        p.dual_objective - 1e-9 <= explicit.objective <= p.primal_objective + 1e-9 for p in path
    )
    assert path[-1].mu < 1e-8 * path[0].mu and len(path) < 40


def test_ipm_points_to_smo_for_a_kernel():
    with pytest.raises(svmqp.InputError, match="smo"):
        fit(soft_margin(*blobs(), kernel=RBF()), "ipm")


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("kernel", [Linear(), RBF(gamma=0.5), Polynomial(degree=2)], ids=str)
@pytest.mark.parametrize(
    ("C", "gap"), [(np.linspace(0.5, 2, 400), 2), (np.inf, 8)], ids=["soft", "hard"]
)
@pytest.mark.slow
def test_a_working_set_gives_the_whole_optimum(backend, kernel, C, gap):
    svm = soft_margin(*blobs(400, gap=gap), C, kernel=kernel)
    model, whole = fit(svm, backend, working_set=True), fit(svm)
    assert model.report.relative_gap < 1e-8
    assert model.yf == pytest.approx(whole.yf, abs=1e-6)
    assert model.support.tolist() == whole.support.tolist()


@pytest.mark.parametrize("name", CASES)
def test_a_working_set_on_the_hard_cases(name):
    assert_solves_case(name, lambda svm: fit(svm, working_set=True))


@pytest.mark.parametrize("name", AWKWARD)
def test_a_working_set_on_awkward_problems(name):
    objective = fit(AWKWARD[name], working_set=True).objective
    assert objective == pytest.approx(fit(AWKWARD[name]).objective, rel=1e-8, abs=0)


def test_a_working_set_passes_the_limit_of_the_explicit_qp():
    svm = soft_margin(*blobs(6000, gap=5), kernel=RBF(gamma=0.2))
    assert fit(svm, working_set=True).report.relative_gap < 1e-8


@pytest.mark.parametrize("near", [1 / 8, 1 / 2000], ids=["enough points", "too few points"])
def test_ipm_holds_far_points_and_still_ends_at_the_optimum(near, monkeypatch):
    svm = soft_margin(*blobs(4000, 5, gap=1.5), np.linspace(0.5, 2, 4000))
    whole = fit(svm, "ipm")
    started, follow = [], shrinking.follow
    monkeypatch.setattr("svmqp.backends.ipm.driver.MAX_RECORDED_POINTS", 0)
    monkeypatch.setattr(shrinking, "follow", lambda *given: started.append(1) or follow(*given))
    monkeypatch.setattr(shrinking, "NEAR", near)
    monkeypatch.setattr(shrinking, "SAFETY", 3 if near > 0.1 else 0)
    model = fit(svm, "ipm", polish=False)
    assert (len(started) == 1) if near > 0.1 else (len(started) > 1)
    assert model.w == pytest.approx(whole.w, abs=1e-6)
    for point in model.history:
        assert point.dual_objective - 1e-9 <= whole.objective <= point.primal_objective + 1e-9
