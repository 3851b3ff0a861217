"""Each verb takes each kind of input, and gives the optimum that was worked out by hand."""

import subprocess
import sys
from fractions import Fraction as F

import cvxpy as cp
import pytest
from matplotlib.figure import Figure

import svmqp
from svmqp import homework, plot, problems
from svmqp.problems.conversion import as_problem

FARM = "Maximize\n 4 corn + 3 oats\nSubject To\n land: corn + oats <= 8\n least: oats >= 2\nEnd\n"
v = cp.Variable(2, name="v")
KINDS = {
    "text": (FARM, 30),
    "LP file": (None, 30),
    "cvxpy": (cp.Problem(cp.Maximize(5 - cp.sum_squares(v) - cp.norm1(v)), [v >= 1]), 1),
    "QP": (svmqp.QP(P=[[2, 0], [0, 4]], G=[[-1, -1]], h=[-3]), 6),
    "SVM": (svmqp.soft_margin([[0, 0], [2, 0], [0, 2], [3, 3]], [-1, 1, 1, 1], 2), 1),
    "named": (problems.svr([0, 1, 2, 3], [0, 1, 1, 4], 1, 0.5), F(3, 2)),
    "typed with data": (svmqp.parse("min w'Σw st sum(w) = 1", Sigma=[[2, 1], [1, 3]]), F(5, 3)),
}


@pytest.fixture(params=KINDS)
def case(request, tmp_path):
    problem, optimum = KINDS[request.param]
    (tmp_path / "farm.lp").write_text(FARM)
    return problem or tmp_path / "farm.lp", optimum


def test_the_verbs_that_solve(case):
    problem, optimum = case
    report = svmqp.certify(problem)
    found = [svmqp.solve(problem).objective, svmqp.fit(problem, form="dual").objective]
    found += [report.primal_objective, report.dual_objective]
    found += svmqp.compare_backends(problem, ["clarabel", "active-set"])["objective"]
    assert report.passed and found == pytest.approx([optimum] * 6)
    assert svmqp.solve_exact(problem).objective == optimum


def test_the_verbs_that_judge(case):
    problem, optimum = case
    assert svmqp.check(problem, objective=optimum) and not svmqp.check(problem, objective=-optimum)
    exact = svmqp.solve_exact(problem)
    assert svmqp.check(problem, prices=exact.prices)
    assert svmqp.check(problem, multipliers=exact.multipliers)
    for form in ("primal", "dual"):
        assert svmqp.check_formulation(problem, getattr(as_problem(problem), form)(), form=form)
    assert homework.mark(problem, {"objective": str(optimum)}, {"objective": 2}).total == 2


def test_the_verbs_that_show(case):
    problem, optimum = case
    assert str(optimum) in str(svmqp.derive(problem))
    assert plot.problem(problem, ax=Figure().add_subplot()).has_data()


@pytest.mark.slow
def test_a_model_opens_in_a_fresh_process(tmp_path):
    kinds = ("text", "cvxpy", "QP", "named", "typed with data")
    for kind in kinds:
        svmqp.fit(KINDS[kind][0]).save(tmp_path / f"{kind}.npz")
    load = "svmqp.problems.ProblemModel.load(f'{kind}.npz')"
    code = f"import svmqp\nfor kind in {kinds}: print({load}.objective)"
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert [*map(float, shown.split())] == pytest.approx([KINDS[kind][1] for kind in kinds])
