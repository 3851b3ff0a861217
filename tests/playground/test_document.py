"""The text that a file or an address holds."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmqp import InputError, data
from svmqp.kernels import RBF
from svmqp.playground import document
from svmqp.playground.board import Board
from tests.playground.boards import send, started

STORED = Path(__file__).with_name("format_1.json")


def altered(part, name, value):
    content = json.loads(STORED.read_text())
    (content[part] if part else content)[name] = value
    return json.dumps(content)


def places(scene):
    return [(point["at"], point["role"]) for point in scene["points"]]


def test_the_stored_example_opens():
    board = Board.from_document(document.load(STORED))
    assert board.result.model.alpha == pytest.approx([1, 0.5, 0.5])
    assert (board.scene["classes"], board.scene["axes"]) == (["no", "yes"], ["height", "âge"])
    send(board, "set", name="scene", value="QP")
    assert board.program_result.x == pytest.approx([1.4, 1.7])


@pytest.mark.parametrize("labels", [["a", "b"], [True, False], [2.5, 7], ["a", 1]])
def test_everything_comes_back(labels):
    X, y = data.moons(m=20)
    frame = pd.DataFrame(X * 1e-3 + 2011, columns=["<b>", "é"])
    board = started(frame, [labels[int(s > 0)] for s in y], C=3, kernel=RBF(gamma=1e6 / 3))
    loaded = Board.from_document(board.scene["document"])
    assert np.array_equal(loaded.setup.points.X, frame)
    assert loaded.setup.points.labels.tolist() == board.setup.points.labels.tolist()
    assert loaded.setup.controls == board.setup.controls
    assert places(loaded.scene) == places(board.scene)


def test_a_full_board_fits_the_limit(tmp_path):
    X, y = data.separable(m=500)
    document.save(started(X * 1e-100 / 3, y, C=np.inf).setup, tmp_path / "full.json")
    assert len(document.read(document.load(tmp_path / "full.json"))[0].points.y) == 500


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_again_by_an_editor_opens(tmp_path, encoding):
    text = json.dumps(json.loads(STORED.read_text()), indent=2, ensure_ascii=False)
    (tmp_path / "edited").write_text(text, encoding=encoding, newline="\r\n")
    assert document.read(document.load(tmp_path / "edited"))[0].points.axes[1] == "âge"


def test_a_back_end_that_is_missing_is_named():
    scene = Board.from_document(altered("SVM", "backend", "mine")).scene
    assert "'mine' is not here" in scene["refusal"] and "by smo" in scene["verdict"]["sentence"]


BAD = [
    ("", "not JSON"),
    ("[" * 50_000, "not JSON"),
    (" " * 100_001, "longer than"),
    ("{}", "does not say"),
    (("", "version", 2), "Upgrade"),
    (("", "SVM", None), "cannot be opened"),
    (("SVM", "x", [0, 0, 2, 0, 0, float("nan")]), "NaN"),
    (("SVM", "x", [0, 0, 2, 0, 0, 1e9]), "outside the window"),
    (("SVM", "y", "+-"), "two numbers for each"),
    (("SVM", "classes", [{}, []]), "two different"),
    (("SVM", "axes", ["x" * 1001, "y"]), "at most 1,000"),
    (("SVM", "window", [0, 0, 0, 0]), "window"),
    (("SVM", "units", [10**9, 0]), "units"),
    (("SVM", "C", -1), "positive"),
    (("QP", "P", [[1, 0], [0, -1]]), "positive definite"),
    (("QP", "rows", [[1, 0, 1]] * 13), "at most 12"),
    (("QP", "centre", [1e9, 0]), "outside the window"),
]


@pytest.mark.parametrize(("change", "reason"), BAD, ids=range(len(BAD)))
def test_a_bad_document_is_refused_and_changes_nothing(change, reason):
    text = change if isinstance(change, str) else altered(*change)
    with pytest.raises(InputError, match=reason):
        Board.from_document(text)
    board = Board()
    before = board.setup
    assert reason in send(board, "load", text=text)["refusal"] and board.setup is before


def test_no_value_of_the_wrong_kind_gets_past_the_reader():
    content = json.loads(STORED.read_text())
    for part in ("", "SVM", "QP"):
        for name in content.get(part, content):
            for value in (None, "x", [], [[]], {}, 10**400, float("inf"), [1e308] * 4):
                try:
                    board = Board.from_document(altered(part, name, value))
                except InputError:
                    continue
                assert send(board, "solve")["verdict"]["tone"] == "passed", (name, value)


def test_a_board_needs_only_numpy_and_scipy_and_no_thread():
    absent = "anywidget matplotlib cvxpy sklearn pandas rich threadpoolctl charset_normalizer"
    code = f"""
import sys, threading
sys.modules.update(dict.fromkeys({absent.split()}))
threading.Thread.start = None
from svmqp.playground.board import Board
board = Board.from_document({STORED.read_text()!r})
for name, value in ("kernel", "RBF"), ("backend", "active-set"), ("scene", "QP"):
    for event in dict(type="set", name=name, value=value), dict(type="step", by=10**6):
        print(board.answer(dict(ticket=1, events=[event]))["verdict"]["tone"])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == 6 * [
        "passed"
    ]
