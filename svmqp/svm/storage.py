"""What a saved SVM holds: the problem and the answer. Its verdict is never stored."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, as_number, as_vector
from svmqp.display.text import printable
from svmqp.errors import InputError
from svmqp.kernels.given import KernelLike
from svmqp.kernels.spaces import FeatureSpace
from svmqp.kernels.stored import kernel_from_values, kernel_to_values
from svmqp.svm.candidate import Candidate, evaluate
from svmqp.svm.conditions import SVMReport, judge
from svmqp.svm.problem import SVM, as_given, soft_margin, space_of


def contents_of(report: SVMReport) -> dict[str, Any]:
    """The problem and the answer that the report is about."""
    answer, svm = report.candidate, report.candidate.svm
    X, C = as_given(svm)
    problem = {
        "X": X,
        "y": svm.y,
        "C": C,
        "kernel": kernel_to_values(svm.kernel),
        "classes": svm.classes,
        "columns": svm._columns,
        "problem_remarks": svm.remarks,
    }
    variables = {_name_of_w(svm): answer.w, "b": answer.b, "xi": answer.xi, "alpha": answer.alpha}
    return problem | variables | {"remarks": report.remarks}


def report_in(stored: dict[str, Any], kernel: KernelLike | None, tol: float) -> SVMReport:
    """The stored answer, checked against the stored data."""
    if stored["problem"] != "svm":
        raise InputError(
            f"It holds a model of {stored['problem']!r:.40}, and not of an SVM. "
            "Use svmqp.problems.ProblemModel.load."
        )
    report = judge(_answer(_problem(stored, kernel), stored), tol)
    return report.with_remarks(*_texts(stored["remarks"]))


def _problem(stored: dict[str, Any], own: KernelLike | None) -> SVM:
    y, classes, columns = np.asarray(stored["y"]), np.asarray(stored["classes"]), stored["columns"]
    if classes.shape != (2,) or not np.isin(y, (-1, 1)).all():
        raise ValueError("y must be ±1, with a label for each")
    kernel, labels = kernel_from_values(stored["kernel"], own), classes[(y > 0).astype(int)]
    svm = soft_margin(stored["X"], labels, stored["C"], kernel=kernel, positive=classes.tolist()[1])
    remarks = _texts(stored["problem_remarks"])
    return replace(svm, remarks=remarks, _columns=None if columns is None else tuple(columns))


def _answer(svm: SVM, stored: dict[str, Any]) -> Candidate:
    def vector(name: str, size: int) -> np.ndarray:
        return as_finite(as_vector(stored[name], name, size, "to match X"), name)

    space, m, name = space_of(svm), len(svm.y), _name_of_w(svm)
    size = space.Phi.shape[1] if isinstance(space, FeatureSpace) else m
    w = vector(name, size) if name in stored else None
    return evaluate(svm, vector("alpha", m), w, as_number(stored["b"], "b"), vector("xi", m))


def _name_of_w(svm: SVM) -> str:
    """Without explicit features, w = Σβᵢφ(xᵢ) is held as its coefficients."""
    return "w" if isinstance(space_of(svm), FeatureSpace) else "beta"


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(printable(str(value)) for value in values)
