"""Failures that are not the student's fault, or not the fault that they resemble."""

import numpy as np
import pytest
from sklearn.svm import SVC, NuSVC

from svmqp import check, check_formulation, hard_margin, soft_margin
from svmqp.kernels import RBF
from tests.problems import EXACT, XOR, blobs


def test_a_problem_without_a_solution_is_blamed():
    report = check(hard_margin(*XOR), w=[1, 1], b=-1)
    assert not report and not report.mistakes and "not separable" in str(report)


@pytest.mark.parametrize(("given", "asked"), [("dual", "primal"), ("primal", "dual")])
@pytest.mark.parametrize("name", ["triangle", "interval"])
def test_the_right_matrices_of_the_other_form(name, given, asked):
    svm = EXACT[name].svm()
    assert check_formulation(svm, getattr(svm, given)(), form=asked).mistakes == ("other_form",)


def test_what_an_svc_does_not_reveal_is_not_guessed():
    X, y = blobs(gap=1.5)
    as_function = soft_margin(X, y, kernel=lambda x, z: np.exp(-((x - z) ** 2).sum()))
    assert check(as_function, SVC(gamma=1).fit(X, y)).mistakes == ()
    assert "C = 0" not in str(check(soft_margin(X, y, kernel=RBF()), NuSVC(gamma=1).fit(X, y)))
    line, labels = [[0], [1], [2], [3]], [0, 0, 1, 1]
    weighted = SVC(kernel="linear", C=0.1).fit(line, labels, [1, 5, 1, 1])
    assert "SVC has" not in str(check(soft_margin(line, labels, [0.1, 0.5, 0.1, 0.1]), weighted))


def test_an_absurd_tolerance_is_not_recommended():
    report = check(
        hard_margin([[170, 60], [173, 60], [170, 63]], [-1, 1, 1]), w=[0.67] * 2, b=-154.33
    )
    assert report.mistakes == ("rounded",) and "tol=" not in report.hints[0]
