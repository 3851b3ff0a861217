"""Open the course in JupyterLab: `python3 notebooks/start.py`.

The first run makes the environment `.venv` and installs svmqp there. Any arguments go to
JupyterLab, as in `python3 notebooks/start.py --no-browser`.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)

# Open the welcome page, and show Markdown files rendered.
WELCOME = [
    "--LabApp.default_url=/lab/tree/README.md",
    f"--LabApp.app_settings_dir={ROOT / 'notebooks' / '.lab'}",
]


def succeeds(*arguments: str) -> bool:
    """Whether the environment's Python exists, and runs with these arguments."""
    command = [str(PYTHON), "-I", *arguments]  # -I: the checkout itself must not count as installed
    return PYTHON.exists() and subprocess.run(command, capture_output=True).returncode == 0


def set_up() -> None:
    """Do what is left of the installation, so that an interrupted one is taken up again."""
    if succeeds("-c", "import anywidget, cvxpy, jupyterlab, sklearn, svmqp"):
        return
    print(f"Installing the course in {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    if not succeeds("-m", "pip", "--version"):
        subprocess.run([sys.executable, "-m", "venv", str(ENVIRONMENT)], check=True)
    subprocess.run([str(PYTHON), "-m", "pip", "install", "-e", ".[course]"], cwd=ROOT, check=True)


def main(arguments: list[str]) -> int:
    """Set up, and then run JupyterLab until it is shut down."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("The course needs Python 3.11 or later. Run this file with a newer Python.")
    try:
        set_up()
    except subprocess.CalledProcessError:
        sys.exit("The installation failed, for the reason above. Fix that, and run this again.")
    command = [str(PYTHON), "-m", "jupyterlab", *arguments, *WELCOME]
    lab = subprocess.Popen(command, cwd=ROOT / "notebooks")
    while True:
        try:
            return lab.wait()
        except KeyboardInterrupt:  # JupyterLab gets the Ctrl-C too, and asks before it stops
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
