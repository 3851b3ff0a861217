"""The command from start to exit: on three points, and on an LP that it proves in fractions."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import table
from benchmarks.workloads import data_path


def three_points() -> Iterator[str]:
    with TemporaryDirectory() as folder:
        points = Path(folder, "points.csv")
        points.write_text("x,y,class\n0,0,no\n2,0,yes\n0,2,yes\n")
        # An installed package has its bytecode and a checkout may not, so a first turn writes it.
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        commands = {
            "`python -m svmqp.verify`": ["-m", "svmqp.verify", str(points)],
            '`python -c "import cvxpy"`': ["-c", "import cvxpy"],
        }
        yield from table.side_by_side(
            "the command on three points",
            {
                name: partial(subprocess.check_output, [sys.executable, *words], env=env)
                for name, words in commands.items()
            },
        )


def stocfor1() -> Iterator[str]:
    command = [sys.executable, "-m", "svmqp.verify", str(data_path("netlib/stocfor1.mps.gz"))]
    yield from table.side_by_side(
        "the command on stocfor1",
        {
            "with `--exact`": partial(subprocess.check_output, [*command, "--exact"]),
            "in floats": partial(subprocess.check_output, command),
        },
    )


LINES = {"command": three_points, "stocfor1": stocfor1}
