"""The entry point of `python -m svmqp.verify`."""

import os
import signal
import sys
from types import FrameType

from svmqp.verify.status import interrupted


def run(argv: list[str]) -> int:
    """Prepare the process, and only then import the command."""
    as_json = "--json" in argv
    if as_json:
        # Compiled solvers write to descriptor 1, so the JSON gets a descriptor of its own.
        sys.stdout = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
    stdout = sys.stdout

    def on_ctrl_c(number: int, frame: FrameType | None) -> None:
        # A module that is loading may swallow KeyboardInterrupt, or turn it into ImportError.
        while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
            frame = frame.f_back
        if frame is None:
            raise KeyboardInterrupt
        sys.stdout = stdout
        os._exit(interrupted(as_json, []))

    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, on_ctrl_c)
    try:
        from svmqp.verify.command import main

        return main(argv)
    except KeyboardInterrupt:  # while the result is printed, and too late for a second document
        return interrupted(False, [])
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # all is said, and Python is closing down


if __name__ == "__main__":
    sys.exit(run(sys.argv[1:]))
