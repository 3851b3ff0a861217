"""The command on a QP. POLYGON is Example 16.4 of Nocedal and Wright (2006)."""

import re

import numpy as np
import pytest

from svmqp import QP
from tests.problems import public_data

POLYGON = {
    "P": [[2, 0], [0, 2]],
    "c": [-2, -5],
    "d": "29/4",
    "G": [[-1, 2], [1, 2], [1, -2]],
    "h": [2, 6, 2],
}
PLAN = "Maximize\n 3 x + 2 y\nSubject To\n wood: x + y <= 4\n time: x + 3 y <= 6\nEnd\n"


@pytest.fixture
def polygon(write):
    return write("polygon.json", POLYGON)


def test_every_backend_and_the_proof_agree(run, polygon):
    backends = ["--backend", "osqp", "--backend", "Active-Set"]
    status, document = run(polygon, *backends, "--exact", "--json")
    assert status == 0 and [entry["backend"] for entry in document["runs"]] == [
        "osqp",
        "active-set",
    ]
    for entry in document["runs"]:
        figures = [entry["dual_objective"], *entry["x"], *entry["lam"]]
        assert figures == pytest.approx([0.8, 1.4, 1.7, 0.8, 0, 0])
    assert (document["exact"]["x"], document["exact"]["objective"]) == (["7/5", "17/10"], "4/5")


@pytest.mark.parametrize("how", ["save", "savez", "savemat"])
def test_arrays_are_a_qp_and_not_points(run, tmp_path, how):
    from scipy.io import savemat

    arrays, path = {"P": 2 * np.eye(2), "c": [-2.0, 2.0]}, tmp_path / "qp.npz"
    if how == "save":
        QP(**arrays).save(path)
    elif how == "savez":
        np.savez(path, **arrays)
    else:
        savemat(path := tmp_path / "qp.mat", arrays)
    status, document = run(path, "--json")
    assert status == 0 and document["runs"][0]["x"] == pytest.approx([1, -1])


def test_a_maximum_is_given_with_its_own_sign(run, write):
    pytest.importorskip("highspy")
    status, document = run(write("plan.lp", PLAN), "--json")
    assert (status, document["maximum"]) == (0, pytest.approx(12))
    assert (document["format"], document["runs"][0]["dual_objective"]) == (2, pytest.approx(12))
    text = run(write("plan.lp", PLAN))[1]
    assert "objective 12" in text and "objective -12" not in text


def test_a_published_optimum(run):
    status, document = run(public_data("maros_meszaros/HS76.npz"), "--json")
    assert status == 0 and document["runs"][0]["primal_objective"] == pytest.approx(-4.6818182)


def test_each_solution_is_judged(run, polygon, write):
    right, wrong = write("right.json", {"x": ["7/5", 1.7]}), write("wrong.json", {"x": [1, 2.5]})
    assert run(polygon, "--solution", right)[0] == 0
    for first, second in ((right, wrong), (wrong, right)):
        status, document = run(polygon, "--solution", first, "--solution", second, "--json")
        verdicts = {entry["file"]: entry["passed"] for entry in document["runs"]}
        assert (status, verdicts) == (1, {str(right): True, str(wrong): False})
    status, text = run(polygon, "--solution", right, "--solution", write("b.json", {"w": [1, 1]}))
    assert status == 2 and "b.json" in text


@pytest.mark.parametrize("exact", [[], ["--exact"]])
@pytest.mark.parametrize(
    ("arrays", "kind", "shown"),
    [
        ({"c": [1], "G": [[1], [-1]], "h": [0, -1]}, "InfeasibleError", "weights λ"),
        ({"c": [1], "ub": [0]}, "UnboundedError", "x + tv"),
        ({"P": [[1, 0], [0, -1]], "c": [0, 0]}, "NotConvexError", "vᵀPv < 0"),
    ],
)
def test_no_solution_is_status_3_with_a_certificate(run, write, arrays, kind, shown, exact):
    path = write("qp.json", arrays)
    status, text = run(path, *exact)
    assert status == 3 and shown in text
    error = run(path, *exact, "--json")[1]["error"]
    assert error["kind"] == kind and error["certificate"]


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["--hard"], "--hard is for a file of points"),
        (["--kernel", "rbf"], "--kernel is for a file of points"),
        (["--backend", "smo"], "Use a QP solver"),
    ],
)
def test_options_for_points_are_refused(run, polygon, argv, message):
    status, text = run(polygon, *argv)
    assert status == 2 and message in text


def test_an_ambiguous_a_is_not_guessed(run, write):
    status, text = run(write("qp.json", {"P": [[1]], "c": [1], "A": [[1]], "b": [1]}))
    assert status == 2 and "could mean" in text


@pytest.mark.slow
@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize("n", [1, 2, 40])
def test_the_page_and_the_picture(run, write, tmp_path, n, own):
    names = ["<script>$\\x$", *(f"x{j}" for j in range(1, n))]
    path = write("qp.json", {"P": np.eye(n).tolist(), "lb": [1] * n, "variable_names": names})
    solution = ["--solution", write("answer.json", {"x": [1] * n})] * own
    page, picture = tmp_path / "out.html", tmp_path / "out.pdf"
    assert run(path, *solution, "--exact", "--report", page, "--plot", picture)[0] == 0
    html = page.read_text(encoding="utf-8")
    assert picture.read_bytes().startswith(b"%PDF") and "<script" not in html
    headings = re.findall("<h2>(.*?)</h2>", html)
    assert headings == ["Checks", "Solutions", "Exact proof", "Matrices", "Data"]
