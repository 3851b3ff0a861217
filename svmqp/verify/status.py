"""How a run ends. Nothing slow is imported here, since Ctrl-C may come before NumPy has loaded."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

JSON_FORMAT = 1
PASSED, FAILED, BAD_INPUT, NO_SOLUTION, INTERRUPTED = 0, 1, 2, 3, 130


def print_json(passed: bool, document: dict[str, Any]) -> None:
    """The one document of --json. Fractions become strings such as "1/3"."""
    print(json.dumps({"format": JSON_FORMAT, "passed": passed, **document}, indent=2, default=str))


def interrupted(as_json: bool, notes: list[str]) -> int:
    """Say that Ctrl-C stopped the run, and return the exit status."""
    with reader_may_leave():
        if as_json:
            error = {"kind": "KeyboardInterrupt", "message": "Interrupted."}
            print_json(False, {"input": notes, "error": error})
        print("Interrupted.", file=sys.stderr, flush=True)
    return INTERRUPTED


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """Print to a reader such as head, which may stop reading. That does not change the verdict."""
    try:
        yield
        sys.stdout.flush()
    except (BrokenPipeError, SystemExit):  # rich turns the first into the second
        nowhere = os.open(os.devnull, os.O_WRONLY)
        for stream in (sys.stdout, sys.stderr):  # or Python fails as it flushes them at exit
            os.dup2(nowhere, stream.fileno())
