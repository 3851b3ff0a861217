"""The parts of the website, a module for each. site/build.py puts them together."""

import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent
ROOT = SOURCES.parent


class BuildError(Exception):
    """A reason why there is no site, with the next step."""


def run(module: str, *arguments: str, cwd: Path | None = None) -> str:
    """Run a tool of this Python environment, and return what it wrote to stderr."""
    return run_program(sys.executable, "-m", module, *arguments, cwd=cwd)


def run_program(*command: str, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        output = done.stdout[-2000:] + done.stderr[-4000:]
        raise BuildError(f"This command failed: {subprocess.list2cmdline(command)}\n{output}")
    return done.stderr
