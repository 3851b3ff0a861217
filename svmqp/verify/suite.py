"""The built-in suite: problems solved by hand, and real data that scikit-learn ships."""

from argparse import Namespace
from dataclasses import replace
from fractions import Fraction

import numpy as np
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.preprocessing import scale

from svmqp.data import Dataset
from svmqp.display.table import FAIL, PASS, Table
from svmqp.display.text import number
from svmqp.errors import SolverError
from svmqp.kernels import RBF, Polynomial
from svmqp.qp.report import measure
from svmqp.svm.problem import SVM, hard_margin, soft_margin
from svmqp.train.certify import Certification
from svmqp.verify.outcome import Outcome, run_backend, run_document

_IRIS = "iris, hard margin"

_INTRODUCTION = (
    "Each problem is solved twice on each back-end: as the primal (find w and b) and as the dual "
    "(find α). It passes if both answers meet the KKT conditions and have the same objective, "
    "which proves that they are optimal. A fraction is the optimum found by hand, which they must "
    "also match."
)


def verify_suite(args: Namespace, backends: list[str]) -> Outcome:
    """Certify every problem on every back-end."""
    iris = _iris()
    rows, documents, details, pictured, worst = [], [], [], [], 0.0
    skipped = []
    for name, (svm, known) in _problems(iris).items():
        if "ipm" in backends and isinstance(svm.kernel, RBF):
            skipped.append(f"Left out, because ipm takes no RBF kernel: {name}.")
            continue
        runs = {backend: _compared(run_backend(svm, backend, args), known) for backend in backends}
        reports = [run for run in runs.values() if isinstance(run, Certification)]
        verdicts = [
            PASS if isinstance(run, Certification) and run else FAIL for run in runs.values()
        ]
        objective = known or (number(reports[0].primal_objective) if reports else "")
        rows.append((name, len(svm.y), objective, *verdicts))
        documents += [{"problem": name} | run_document(*item) for item in runs.items()]
        details += [
            f"{name}, on {backend}: {_fault(run)}"
            for (backend, run), verdict in zip(runs.items(), verdicts, strict=True)
            if verdict == FAIL
        ]
        worst = max([worst, *(report.worst for report in reports)])
        pictured += reports if name == _IRIS else []

    verdict = (
        f"FAILED: {len(details)} of {len(documents)} runs."
        if details
        else f"PASSED: all {len(documents)} runs. The worst relative residual is {worst:.1e}, "
        f"and the tolerance is {args.tol:g}."
    )
    table = Table(("problem", "points", "objective", *backends), tuple(rows))
    further = "For your own data, give a FILE. --help has examples."
    return Outcome(
        passed=not details,
        blocks=[_INTRODUCTION, table, *skipped, *details, verdict, further],
        document={"runs": documents},
        data=iris,
        notes=list(iris.notes),
        reports=list(pictured),
    )


def _problems(iris: Dataset) -> dict[str, tuple[SVM, str]]:
    """Each problem, with its exact optimum where that is known."""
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


def _compared(run: Certification | SolverError, known: str) -> Certification | SolverError:
    """The certificate with one more check, against the optimum found by hand."""
    if isinstance(run, SolverError) or not known:
        return run
    optimum, tol = float(Fraction(known)), run.checks[0].tolerance
    errors = [run.primal_objective - optimum, run.dual_objective - optimum]
    check = measure("known_optimum", f"objective = {known}", errors, optimum, tol)
    return replace(run, checks=(*run.checks, check))


def _fault(run: Certification | SolverError) -> str:
    if isinstance(run, SolverError):
        return str(run)
    check = max(run.failures, key=lambda check: check.relative)
    return f"{check.formula} fails, with a relative residual of {check.relative:.1e}."
