"""How a command ends. Nothing slow is imported here, since Ctrl-C may come before NumPy loads."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import FrameType

INTERRUPTED = 130


def say_interrupted() -> int:
    """Say that Ctrl-C stopped the run, and return the exit status."""
    with reader_may_leave():
        print("Interrupted.", file=sys.stderr, flush=True)
    return INTERRUPTED


def collect_seldom() -> None:
    """For a process of our own. Python's default spends a tenth of a short run seeking garbage."""
    gc.set_threshold(100_000)


def run_command(
    module: str, argv: list[str], while_loading: Callable[[], int] = say_interrupted
) -> int:
    """Prepare for Ctrl-C, and only then import the module and call its `main`."""
    stdout = sys.stdout

    def on_ctrl_c(number: int, frame: FrameType | None) -> None:
        # A module that is loading may swallow KeyboardInterrupt, or turn it into ImportError.
        while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
            frame = frame.f_back
        if frame is None:
            raise KeyboardInterrupt
        sys.stdout = stdout
        os._exit(while_loading())

    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, on_ctrl_c)
    collect_seldom()
    try:
        return import_module(module).main(argv)
    except KeyboardInterrupt:
        return say_interrupted()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # all is said, and Python is closing down
        gc.freeze()  # or it would first search every module for garbage
        with reader_may_leave():
            sys.stdout.flush()  # argparse leaves the text of --help in the buffer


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
