"""How a run ends. Nothing slow is imported here, since Ctrl-C may come before NumPy has loaded."""

import json
from typing import Any

from svmqp.process import reader_may_leave, say_interrupted

JSON_FORMAT = 1
JSON_FORMAT_OF_A_MAXIMUM = 2  # format 1 gave the objectives of a maximum with the other sign
PASSED, FAILED, BAD_INPUT, NO_SOLUTION = 0, 1, 2, 3


def print_json(passed: bool, document: dict[str, Any]) -> None:
    """The one document of --json. Fractions become strings such as "1/3"."""
    print(json.dumps({"format": JSON_FORMAT, "passed": passed, **document}, indent=2, default=str))


def interrupted(as_json: bool, notes: list[str]) -> int:
    """Say that Ctrl-C stopped the run, and return the exit status."""
    with reader_may_leave():
        if as_json:
            error = {"kind": "KeyboardInterrupt", "message": "Interrupted."}
            print_json(False, {"input": notes, "error": error})
    return say_interrupted()
