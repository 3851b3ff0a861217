"""The built-in suite: problems solved by hand, and real data that scikit-learn ships."""

from argparse import Namespace
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.preprocessing import scale

from svmqp.backends.registry import find_method
from svmqp.data import Dataset
from svmqp.display.table import FAIL, PASS, Table
from svmqp.display.text import number
from svmqp.kernels import RBF, Polynomial
from svmqp.problems.conversion import as_problem
from svmqp.qp.problem import QP
from svmqp.qp.report import measure
from svmqp.svm.problem import SVM, hard_margin, soft_margin
from svmqp.verify.subject import Subject
from svmqp.verify.verification import Run, Verification, run_backend

_IRIS = "iris, hard margin"

_INTRODUCTION = (
    "Each problem is solved twice on each back-end, as the primal and as the dual. It passes if "
    "both answers satisfy the KKT conditions and have the same objective, which proves that they "
    "are optimal. A fraction is the optimum found by hand, which they must also match."
)


def verify_suite(args: Namespace, backends: list[str]) -> Verification:
    """Certify every problem on every back-end."""
    iris = _iris()
    problems = _svms(iris) | _qps()
    rows, runs = [], []
    for name, (problem, known) in problems.items():
        row = {
            backend: _compared(run_backend(problem, backend, args), known)
            for backend in backends
            if find_method(backend).supports(as_problem(problem))
        }
        objectives = [number(run.report.primal_objective) for run in row.values() if run.passed]
        verdicts = [(PASS if row[b].passed else FAIL) if b in row else "" for b in backends]
        if row:
            rows.append((name, known or next(iter(objectives), ""), *verdicts))
        runs += [(name, run) for run in row.values()]

    documents = [{"problem": name} | run.document() for name, run in runs]
    details = [f"{name}, on {run.backend}: {_fault(run)}" for name, run in runs if not run.passed]
    worst = max((run.report.worst for _, run in runs if run.passed), default=0.0)
    skipped = [
        f"{method.name} was not asked for every problem, since it needs {method.needs}."
        for method in map(find_method, backends)
        if sum(run.backend == method.name for _, run in runs) < len(problems)
    ]
    verdict = (
        f"FAILED: {len(details)} of {len(documents)} runs."
        if details
        else f"PASSED: all {len(documents)} runs. The worst relative residual is {worst:.1e}, "
        f"and the tolerance is {args.tol:g}."
    )
    table = Table(("problem", "optimum", *backends), tuple(rows))
    further = "For your own points or QP, give a FILE. --help has examples."
    return Verification(
        passed=not details,
        blocks=[_INTRODUCTION, table, *skipped, *details, verdict, further],
        document={"runs": documents},
        subject=Subject(iris.name, list(iris.notes), problems[_IRIS][0], iris),
        runs=[run for name, run in runs if name == _IRIS and run.report is not None],
    )


def _qps() -> dict[str, tuple[SVM | QP, str]]:
    """Each with its exact optimum, and the x that has it."""
    polygon: dict[str, Any] = {"G": [[-1, 2], [1, 2], [1, -2]], "h": [2, 6, 2], "lb": 0}
    simplex: dict[str, Any] = {"A": [[1, 1, 1]], "k": [1], "lb": 0}
    twice: dict[str, Any] = {"A": [[1, 1], [2, 2]], "k": [2, 4]}
    return {
        # Example 16.4 of Nocedal and Wright, Numerical Optimization (2006): x = (7/5, 17/10).
        "QP: a polygon": (QP(P=2 * np.eye(2), c=[-2, -5], d=7.25, **polygon), "4/5"),
        # The point of the simplex that is nearest to (1, 1/2, −1): x = (3/4, 1/4, 0).
        "QP: a projection": (QP(P=np.eye(3), c=[-1, -0.5, 1], d=1.125, **simplex), "9/16"),
        # P is singular, and the second equality repeats the first: x = (3/4, 5/4).
        "QP: a redundant row": (QP(P=[[1, -1], [-1, 1]], c=[1, 0], **twice), "7/8"),
        # Three rows meet at x = (1, 1).
        "LP: degenerate vertex": (QP(c=[-1, -1], G=[[1, 1]], h=[2], lb=0, ub=1), "-2"),
    }


def _svms(iris: Dataset) -> dict[str, tuple[SVM | QP, str]]:
    """Each with its exact optimum, where that is known."""
    xor = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1]
    tumours, benign = load_breast_cancer(return_X_y=True)
    tumours = scale(tumours)
    return {
        "two points": (hard_margin([1, 3], [-1, 1]), "1/2"),
        "a triangle": (hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1]), "1"),
        "on the margin, α = 0": (hard_margin([[0, 0], [2, 0], [2, 1]], [-1, 1, 1]), "1/2"),
        "α is not unique": (hard_margin([[0, 0], [2, -1], [2, 0], [2, 1]], [-1, 1, 1, 1]), "1/2"),
        "b is an interval": (soft_margin([-1, 1, 2], [-1, 1, 1], 1 / 8), "7/32"),
        "w = 0": (soft_margin([0, 1, 2], [1, -1, 1], 1), "2"),
        "an α at C": (soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1], 0.3), "21/50"),
        "XOR, linear": (soft_margin(*xor, 1), "4"),
        "XOR, quadratic kernel": (hard_margin(*xor, kernel=Polynomial(degree=2)), "1/4"),
        _IRIS: (hard_margin(iris.X, iris.y), ""),
        "breast cancer, linear": (soft_margin(tumours, benign, 1), ""),
        # Every second point, because a kernel's primal is dense and some solvers take seconds.
        "breast cancer, RBF": (
            soft_margin(tumours[::2], benign[::2], kernel=RBF(gamma=1 / 30)),
            "",
        ),
    }


def _iris() -> Dataset:
    iris = load_iris()
    return Dataset(
        X=iris.data[:100, 2:],
        y=iris.target_names[iris.target[:100]],
        positive="versicolor",
        feature_names=tuple(iris.feature_names[2:]),
        label_name="species",
        lines=np.arange(100),
        notes=("The petals of Fisher's irises: 50 setosa (−1) and 50 versicolor (+1).",),
        name="iris",
    )


def _compared(run: Run, known: str) -> Run:
    """The run with one more check, against the optimum found by hand."""
    report = run.report
    if report is None or not known:
        return run
    optimum, tol = float(Fraction(known)), report.checks[0].tolerance
    errors = [report.primal_objective - optimum, report.dual_objective - optimum]
    check = measure("known_optimum", f"objective = {known}", errors, abs(optimum), tol)
    return replace(run, report=replace(report, checks=(*report.checks, check)))


def _fault(run: Run) -> str:
    if run.report is None:
        return str(run.error)
    check = max(run.report.failures, key=lambda check: check.relative)
    return f"{check.formula} fails, with a relative residual of {check.relative:.1e}."
