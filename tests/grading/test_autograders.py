"""The examples, run in otter and in nbgrader on a right, a wrong and a blank submission."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"
ANSWERS = {
    "right": 'w, b, alpha = [0.6667, 0.6667], -1, "(4/9, 2/9, 2/9)"',
    "wrong": 'w, b, alpha = [0.6667, 0.6667], 1, "(4/9, 2/9, 2/9)"',
    "blank": None,
}
SCORES = {"right": 3, "wrong": 1, "blank": 0}


def run(folder, *arguments):
    # As in an activated environment, since nbgrader starts alembic by name.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "-m", *arguments],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def hand_in(sheet, answer, path):
    notebook = json.loads(sheet.read_text(encoding="utf-8"))
    for cell in notebook["cells"]:
        if answer and cell["id"] == "answer":
            cell["source"] = answer
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def test_otter(tmp_path):
    pytest.importorskip("otter")
    course, results = shutil.copytree(EXAMPLES / "otter", tmp_path / "otter"), {}
    run(course, "otter", "generate")
    for student, answer in ANSWERS.items():
        hand_in(course / "margin.ipynb", answer, course / student / "margin.ipynb")
        run(course, "otter", "run", "-o", student, f"{student}/margin.ipynb")
        results[student] = json.loads((course / student / "results.json").read_text())["tests"]
    assert {who: sum(t.get("score", 0) for t in tests) for who, tests in results.items()} == SCORES
    assert "b has the wrong sign" in str(results["wrong"])
    assert "w: blank." in str(results["blank"])


def test_nbgrader(tmp_path):
    pytest.importorskip("nbgrader")
    course = shutil.copytree(EXAMPLES / "nbgrader", tmp_path / "nbgrader")
    run(course, "nbgrader", "generate_assignment", "week1")
    sheet = course / "release/week1/margin.ipynb"
    assert "2/3" not in sheet.read_text(encoding="utf-8")
    for student, answer in ANSWERS.items():
        hand_in(sheet, answer, course / f"submitted/{student}/week1/margin.ipynb")
    run(course, "nbgrader", "autograde", "week1")
    run(course, "nbgrader", "export")
    with (course / "grades.csv").open() as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == SCORES | {"wrong": 2}  # nbgrader gives w its point, though b is wrong
    marked = (course / "autograded/wrong/week1/margin.ipynb").read_text(encoding="utf-8")
    assert "b has the wrong sign" in marked
