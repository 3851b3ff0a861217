"""The command that opens the course, with stand-ins for pip and JupyterLab."""

import subprocess
import venv

import pytest

from notebooks import start

# As `python -m pip`, it records its arguments and "installs" empty modules beside itself.
PIP = """
import pathlib, sys
here = pathlib.Path(__file__).parent
if "install" in sys.argv:
    with open("pip.log", "a") as log:
        print(*sys.argv[1:], file=log)
    if pathlib.Path("offline").exists():
        sys.exit(1)
    for name in ("anywidget", "cvxpy", "sklearn", "svmqp"):
        (here / f"{name}.py").touch()
    (here / "jupyterlab.py").write_text(
        "import sys\\nif __name__ == '__main__': open('lab.log', 'w').write(sys.argv[1])"
    )
"""


@pytest.fixture
def clone(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    monkeypatch.setattr(start, "PYTHON", tmp_path / start.PYTHON.relative_to(start.ROOT))
    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(start, "ROOT", tmp_path)
    venv.create(start.ENVIRONMENT, symlinks=start.PYTHON.suffix != ".exe")
    where = [start.PYTHON, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]
    packages = subprocess.check_output(where, text=True).strip()
    (tmp_path / packages / "pip.py").write_text(PIP)
    return tmp_path


def test_it_installs_once_and_opens_the_lessons(clone):
    assert start.main(["--first"]) == start.main(["--no-browser"]) == 0
    assert (clone / "pip.log").read_text() == "install -e .[course]\n"
    assert (clone / "notebooks" / "lab.log").read_text() == "--no-browser"


def test_a_failed_installation_is_taken_up_again(clone):
    (clone / "offline").touch()
    with pytest.raises(SystemExit, match="run this again"):
        start.main(["--no-browser"])
    (clone / "offline").unlink()
    assert start.main(["--no-browser"]) == 0
