"""Every lesson runs from top to bottom in a real kernel, without a warning or the network."""

import os
import subprocess
import sys

import pytest

from tests.notebooks.claims import CLAIMS
from tests.notebooks.course import FOLDER, LESSONS, cells_of, has_tag, is_exercise, solutions_of
from tests.problems import public_data

NEEDS = {
    "10_digits": ["usps/zip.train.gz", "usps/zip.test.gz"],
    "11_proteins": ["protein/extracell.fasta", "protein/mitochondrion.fasta"],
}

SAYS_IN_A_BROWSER = {
    "02_qp": "cvxpy is not loaded",
    "10_digits": "Using 8x8 digits",
    "11_proteins": "Using Made-up sequences",
}

# The kernel's first cell. With it, a download fails as it does without a network.
OFFLINE = """
import pooch

def _refuse(*arguments):
    raise ConnectionError("offline")

pooch.HTTPDownloader.__call__ = _refuse
"""


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Run a lesson, its claims and its solutions. Gives the lesson's and the solutions' cells."""
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    pytest.importorskip("ipykernel")
    pytest.importorskip("matplotlib.font_manager")  # builds the font cache, which says so on stderr
    monkeypatch.setenv("SVMQP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("MPLBACKEND", raising=False)  # the kernel then draws into the notebook

    def run(lesson):
        notebook = nbformat.read(FOLDER / f"{lesson}.ipynb", as_version=4)
        nbformat.validate(notebook)
        # Slow cells, and the claims about them, are left to the other test unless the data differ.
        own = [cell for cell in notebook.cells if lesson in NEEDS or not has_tag(cell, "slow")]
        claims = CLAIMS[lesson] if len(own) == len(notebook.cells) else ""
        solutions = [nbformat.v4.new_code_cell(code) for code in solutions_of(lesson).values()]
        offline, claims = map(nbformat.v4.new_code_cell, (OFFLINE, claims))
        notebook.cells = [offline, *own, claims, *solutions]
        nbclient.NotebookClient(notebook, timeout=900).execute(cwd=str(FOLDER))
        for cell in notebook.cells:
            warnings = [out.text for out in cell.get("outputs", ()) if out.get("name") == "stderr"]
            assert not warnings, cell.source
        return own, solutions

    return run


def text_of(*cells):
    outputs = (output for cell in cells for output in cell.get("outputs", ()))
    return "".join(out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs)


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_lesson_runs(lesson, run):
    for file in NEEDS.get(lesson, ()):
        public_data(file)
    if lesson == "12_playground":
        pytest.importorskip("anywidget")
    cells, solutions = run(lesson)
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert all("not answered yet" in text_of(cell) for cell in cells if is_exercise(cell))
    assert all(
        "PASSED" in text_of(cell) and "NOT PASSED" not in text_of(cell) for cell in solutions
    )
    if lesson == "10_digits":
        assert "Using USPS digits" in text_of(*cells)


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_lesson_runs_twice_without_cvxpy_threads_or_downloads(lesson, tmp_path):
    pytest.importorskip("anywidget")
    command = [sys.executable, "-m", "tests.notebooks.student", lesson]
    bare = os.environ | {"SVMQP_DATA": "", "SVMQP_CACHE": str(tmp_path), "PYTHONUTF8": "1"}
    done = subprocess.run(
        command, cwd=FOLDER.parent, env=bare, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    assert SAYS_IN_A_BROWSER.get(lesson, "not answered yet") in done.stdout


@pytest.mark.parametrize("lesson", LESSONS)
def test_lesson_is_stored_without_outputs(lesson):
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells_of(lesson))


def test_the_syllabus_lists_every_lesson():
    syllabus = (FOLDER / "README.md").read_text(encoding="utf-8")
    assert list(CLAIMS) == LESSONS
    assert [lesson for lesson in LESSONS if f"({lesson}.ipynb)" not in syllabus] == []
