"""--problem. The expected answers are worked by hand, or are scikit-learn's."""

import json
from fractions import Fraction

import numpy as np
import pytest

from svmqp.verify.arguments import LEARNERS
from tests.verify.test_process import shell

POINTS = "x,y\n0,0\n4,0\n1,3\n2,1\n"
CLASSES = "x,y,class\n0,0,no\n1,-1,no\n2,1,yes\n3,3,yes\n"
NUMBERS = "a,b,t\n1,0,1\n1,1,2\n1,2,2\n"
FILES = {"none": POINTS, "classes": CLASSES, "numbers": NUMBERS}
ANOTHER = """
from svmqp.problems import lasso
from svmqp.problems.catalogue import named
@named
def shrunk(X, t, strength):
    return lasso(X, t, 2 * strength)
"""


@pytest.mark.parametrize("name", LEARNERS)
def test_each_problem_is_certified_and_proved(run, write, name):
    path = write("data.csv", FILES[LEARNERS[name].target])
    status, document = run(path, "--problem", name, "--exact", "--json")
    assert status == 0
    optimum = float(Fraction(document["exact"]["objective"]))
    assert document["runs"][0]["primal_objective"] == pytest.approx(optimum)


def test_a_parameter_reaches_the_problem_as_a_fraction(run, write):
    # With w₁ = 0, stationarity in w₂ is 5w₂ − 6 + 13/3 = 0.
    argv = ["--problem", "lasso", "--penalty", "13/3", "--exact", "--json"]
    status, document = run(write("data.csv", NUMBERS), *argv)
    assert (status, document["exact"]["w"]) == (0, ["0", "1/3"])
    assert document["runs"][0]["w"] == pytest.approx([0, 1 / 3])


def test_points_without_a_target_keep_their_last_column(run, write):
    _, document = run(write("data.csv", POINTS), "--problem", "Enclosing-Ball", "--json")
    assert document["runs"][0]["values"]["centre"] == pytest.approx([2, 1])


def test_regression_agrees_with_scikit_learn(run, write):
    from sklearn.svm import SVR

    x = np.linspace(0, 3, 12).round(3)
    t = np.sin(2 * x).round(3)
    path = write("data.csv", "x,t\n" + "".join(f"{a},{b}\n" for a, b in zip(x, t, strict=True)))
    options = ["--epsilon", "0.2", "-C", "3", "--kernel", "rbf", "--gamma", "2"]
    (found,) = run(path, "--problem", "svr", *options, "--json")[1]["runs"]
    peer = SVR(epsilon=0.2, C=3, gamma=2, tol=1e-10).fit(x[:, None], t)
    assert found["b"] == pytest.approx(peer.intercept_[0], abs=1e-6)
    assert found["n_support"] == len(peer.support_)


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["--problem", "magic"], "Choose from"),
        (["--problem", "portfolio"], "learns from no points"),
        (["--nu", "0.5"], "Add --problem"),
        (["--problem", "nu_svm", "-C", "1"], "-C is not an option of nu_svm, which takes --nu"),
        (["--problem", "l1_svm", "--gamma", "1"], "--gamma is not an option"),
        (["--problem", "nu_svm", "--nu", "-1/2"], "0 < nu ≤ 1"),
        (["--problem", "nu_svm", "--backend", "smo"], "Use a QP solver"),
        (["--problem", "svr"], "'no'"),
    ],
)
def test_bad_options(run, write, argv, message):
    status, text = run(write("data.csv", CLASSES), *argv)
    assert status == 2 and message in text


def test_numbers_as_labels_point_to_a_regression(run, write):
    status, text = run(write("data.csv", "x,t\n1,2\n2,3.5\n3,4\n4,6\n"))
    assert status == 2 and "--problem svr" in text


def test_a_students_answer(run, write):
    argv = [write("data.csv", NUMBERS), "--problem", "lasso", "--penalty", "4", "--solution"]
    assert run(*argv, write("right.json", {"w": "(0, 2/5)"}))[0] == 0
    assert run(*argv, write("wrong.json", {"w": [0.4, 0]}))[0] == 1


@pytest.mark.slow
def test_a_new_problem_brings_its_own_options(write):
    argv = [write("data.csv", NUMBERS), "--problem", "shrunk"]
    assert b"Give --strength" in shell(*argv, first=ANOTHER).stderr
    done = shell(*argv, "--strength", "2", "--json", first=ANOTHER)
    assert json.loads(done.stdout)["runs"][0]["w"] == pytest.approx([0, 0.4])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["svr", "one_class", "l1_svm"])
def test_the_page(run, write, tmp_path, name):
    path, page = write("data.csv", FILES[LEARNERS[name].target]), tmp_path / "out.html"
    assert run(path, "--problem", name, "--report", page)[0] == 0
    assert "The dual on " in page.read_text(encoding="utf-8")
