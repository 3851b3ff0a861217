"""The entry point of `python -m svmqp.verify`."""

import os
import sys

from svmqp.process import run_command
from svmqp.verify.status import interrupted


def run(argv: list[str]) -> int:
    """Prepare the process, and only then import the command."""
    as_json = "--json" in argv
    if as_json:
        # Compiled solvers write to descriptor 1, so the JSON gets a descriptor of its own.
        sys.stdout = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
    return run_command("svmqp.verify.command", argv, lambda: interrupted(as_json, []))


if __name__ == "__main__":
    sys.exit(run(sys.argv[1:]))
