import copy
import json
import pickle
from fractions import Fraction as F

import numpy as np
import pytest

import svmqp
from svmqp import problems
from svmqp.kernels import RBF, Polynomial, Precomputed
from svmqp.language.expressions import half_square, matrix, variable
from svmqp.language.formulation import minimise, rows
from svmqp.problems.problem import Problem
from tests.named.examples import EXAMPLES, X

WITH_KERNELS = [name for name, entry in problems.CATALOGUE.items() if "kernel" in entry.parameters]


def test_every_problem_has_an_example():
    assert set(EXAMPLES) == set(problems.CATALOGUE)


@pytest.mark.parametrize("name", EXAMPLES)
def test_exact_answers(name):
    problem, expected = EXAMPLES[name]
    exact = svmqp.solve_exact(problem)
    assert {key: getattr(exact, key) for key in expected} == expected
    assert exact.gap == 0
    assert json.dumps(exact.to_dict())
    assert f"objective = {expected['objective']}" in str(exact)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize(
    "backend",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name not in ("clarabel", "active-set")))
        for name in svmqp.available_backends()
    ],
)
def test_both_forms_give_the_answer(name, backend):
    problem, expected = EXAMPLES[name]
    report = svmqp.certify(problem, backend)
    report.assert_passed()
    for model in (report.primal, report.dual):
        for key, value in expected.items():
            assert getattr(model, key) == pytest.approx(np.array(value, float), abs=1e-7), key
        assert json.dumps(model.to_dict())
        assert "passed every check" in str(model)


@pytest.mark.parametrize("name", WITH_KERNELS)
def test_a_kernel_in_fractions_and_in_floats(name):
    kernel = Polynomial(degree=2, gamma=0.5, coef0=1)
    problem = EXAMPLES[name][0].with_arguments(kernel=kernel)
    points = problem.points.X
    gram = problem.with_arguments(X=kernel(points, points), kernel=Precomputed())
    exact = svmqp.solve_exact(problem)
    f = exact.decision_function(points)
    assert isinstance(f[0], F)
    assert exact.report.primal_objective == pytest.approx(exact.objective)
    for each in (problem, gram):
        report = svmqp.certify(each, "active-set")
        report.assert_passed()
        assert report.primal_objective == pytest.approx(exact.objective)
        for model in (report.primal, report.dual):
            found = model.decision_function(each.points.X)
            assert found == pytest.approx(f.astype(float), abs=1e-7)
    with pytest.raises(svmqp.InputError, match="not fractions"):
        svmqp.solve_exact(problem.with_arguments(kernel=RBF()))


def test_labels_come_back_and_a_region_includes_its_edge():
    words = ["no", "yes", "yes", "yes"]
    assert svmqp.fit(problems.nu_svm(X, words, 0.25)).predict(X).tolist() == words
    for solver in (svmqp.fit, svmqp.solve_exact):
        ball = solver(EXAMPLES["enclosing_ball"][0])
        assert ball.predict([[0, 0], [4, 0], [1, 3], [4, 3]]).tolist() == [1, 1, 1, -1]
    with pytest.raises(svmqp.InputError, match="predicts nothing"):
        svmqp.fit(EXAMPLES["portfolio"][0]).predict([1])


def test_backends_side_by_side():
    table = svmqp.compare_backends(EXAMPLES["lasso"][0], ["clarabel", "active-set"], form="dual")
    assert [model.objective for model in table.results.values()] == pytest.approx([19 / 12] * 2)


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_a_wrong_solver_is_not_believed(form, monkeypatch):
    monkeypatch.setattr("svmqp.backends.registry._registered", {})
    svmqp.register_backend("ones", lambda qp: [np.ones(len(v)) for v in (qp.c, qp.h, qp.k)])
    problem = EXAMPLES["svr"][0]
    assert not svmqp.fit(problem, "ones", form=form, strict=False).report
    with pytest.raises(svmqp.SolverError):
        svmqp.fit(problem, "ones", form=form)


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_the_verdict_is_about_the_primal(form):
    with pytest.raises(svmqp.InfeasibleError, match="margin of point"):
        svmqp.fit(problems.origin_svm([1, 2], [-1, 1], np.inf), form=form)
    with pytest.raises(svmqp.InfeasibleError):
        svmqp.fit(problems.projection([0], G=[[1], [-1]], h=[-1, -1]), form=form)


def test_an_exact_certificate_through_a_kernel():
    problem = problems.origin_svm([1, 1], [-1, 1], np.inf, kernel=Polynomial(degree=2))
    with pytest.raises(svmqp.InfeasibleError) as error:
        svmqp.solve_exact(problem)
    assert error.value.certificate.lam.tolist() == [1, 1]


def test_a_model_survives_a_pickle_and_stays_read_only():
    model = svmqp.fit(EXAMPLES["svr"][0].with_arguments(kernel=RBF()))
    for twin in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert twin.predict([1.5]) == model.predict([1.5])
        assert not twin.alpha.flags.writeable


def test_the_arguments_are_copied():
    t = [1, 2, 2]
    problem = problems.lasso([1, 2, 3], t)
    t[0] = 9
    assert problem.with_arguments(penalty=2).arguments == {
        "X": [1, 2, 3],
        "t": [1, 2, 2],
        "penalty": 2,
    }


def test_an_eleventh_problem_needs_only_its_primal():
    x = variable("x", 2)
    shortest = [rows("plane {}", (matrix("A", np.array([[1, 2]])) @ x).equals(1), "nu")]
    problem = Problem("Least norm", minimise(half_square(x), [x], shortest))
    assert svmqp.solve_exact(problem).x == (F(1, 5), F(2, 5))
    assert svmqp.certify(problem).dual.x == pytest.approx([0.2, 0.4])
