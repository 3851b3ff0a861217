import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import svmqp
from benchmarks import playground as benchmark
from svmqp import InputError, data
from tests.playground.boards import HARD, TRIANGLE


@pytest.fixture
def Playground():
    pytest.importorskip("anywidget")
    from svmqp.playground import Playground

    return Playground


def test_without_anywidget_the_import_says_what_to_install():
    code = (
        "import sys; sys.modules['anywidget'] = None; import svmqp.playground.board\n"
        "try: from svmqp.playground import Playground\n"
        "except ImportError as error: print(error)"
    )
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "pip install anywidget" in output


def test_a_message_is_answered_with_its_ticket(Playground):
    playground = Playground(*TRIANGLE)
    events = [{"type": "set", "name": "margin", "value": "hard"}]
    content = {"method": "custom", "content": {"ticket": "t", "events": events}}
    playground.comm.handle_msg({"content": {"data": content}, "buffers": []})
    assert playground.get_state()["_scene"]["ticket"] == "t"
    assert playground.svm.is_hard and playground.model.w == pytest.approx([1, 1])
    assert repr(playground).startswith("Playground: Hard margin, 3 points")


def test_labels_and_column_names_come_back(Playground):
    X = pd.DataFrame(TRIANGLE[0], columns=["<b>", "50%\x1b"])
    playground = Playground(X, ["ill", "well", "well"], C=HARD, positive="ill")
    assert playground.y.tolist() == ["ill", "well", "well"]
    assert playground.model.w == pytest.approx([-1, -1])
    assert playground.model.predict([[0, 0]]).tolist() == ["ill"]
    scene = playground.get_state()["_scene"]
    assert (scene["classes"], scene["axes"]) == (["well", "ill"], ["<b>", "50%\\x1b"])
    assert not playground.X.flags.writeable


def test_the_reason_for_no_model_can_be_read(Playground):
    playground = Playground(preset="xor", C=HARD)
    assert playground.model is None and isinstance(playground.error, svmqp.NotSeparableError)
    assert np.array_equal(playground.svm.X, data.xor()[0])


@pytest.mark.parametrize(("X", "y"), [([], []), ([[1, 2]], [-1])])
def test_it_starts_without_both_classes(Playground, X, y):
    playground = Playground(X, y)
    assert playground.svm is None and playground.y.tolist() == y
    assert "Nothing to separate" in repr(playground)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"X": np.eye(3), "y": [0, 1, 1]}, "two features"),
        ({"X": np.eye(2)}, "both X and y"),
        ({"X": np.eye(2), "y": [0, 1, 1]}, "2 rows and y has 3"),
        ({"X": np.eye(2), "y": ["a", "a"]}, "only one class"),
        ({"X": np.eye(2), "y": [0, 1], "preset": "xor"}, "one or the other"),
        ({"X": [[0, np.nan], [1, 1]], "y": [0, 1]}, "NaN in row 1"),
        ({"X": 1e200 * np.eye(2), "y": [0, 1]}, "Rescale"),
        ({"X": np.broadcast_to(0.0, (10**10, 2)), "y": [0, 1]}, "at most 500"),
        ({"preset": "spiral"}, "Choose from separable"),
        ({"positive": 1}, "your own labels"),
        ({"C": 0}, "C must be positive"),
        ({"kernel": "rbf"}, "no controls for the kernel"),
        ({"kernel": svmqp.kernels.Polynomial(degree=50)}, "up to 9"),
        ({"backend": "none"}, "Unknown back-end"),
        ({"time_limit": -1}, "time_limit must be positive"),
    ],
)
def test_bad_arguments_are_refused(Playground, arguments, reason):
    with pytest.raises(InputError, match=reason):
        Playground(**arguments)


def test_the_front_end_loads_nothing_and_parses_no_markup(Playground):
    source = Playground._esm.replace("http://www.w3.org/2000/svg", "") + Playground._css
    assert not re.search(r"https?:|\bimport\b|fetch\(|url\(|innerHTML|insertAdjacentHTML", source)


def test_it_is_saved_and_loaded(Playground, tmp_path):
    Playground(TRIANGLE[0], ["no", "yes", "yes"], C=HARD).save(tmp_path / "week 2.json")
    playground = Playground.load(tmp_path / "week 2.json")
    assert playground.y.tolist() == ["no", "yes", "yes"]
    assert playground.model.w == pytest.approx([1, 1]) and playground.qp is None
    with pytest.raises(InputError, match="Cannot read"):
        Playground.load(tmp_path / "week 3.json")


def test_it_opens_a_problem(Playground):
    X = pd.DataFrame(TRIANGLE[0], columns=["u", "v"])
    svm = svmqp.soft_margin(X, list("abb"), 7, kernel=svmqp.kernels.RBF(gamma=3), positive="a")
    playground = Playground(svm)
    assert str(playground.svm) == str(svm) and np.array_equal(playground.svm.y, svm.y)
    assert playground.get_state()["_scene"]["axes"] == ["u", "v"]
    with pytest.raises(InputError, match="class weights"):
        Playground(svmqp.soft_margin(*TRIANGLE, [1, 2, 2]))
    playground = Playground(svmqp.QP(P=np.eye(2), c=[0, 0], lb=[1, -1]))
    assert playground.solution.x == pytest.approx([1, 0]) and playground.model is None


@pytest.mark.parametrize("case", benchmark.CASES)
def test_the_benchmark_times_a_warm_start(case):
    assert "smo, from its last answer" in benchmark.dragging(case, "smo")()
