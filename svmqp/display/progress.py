"""A progress line for work that turns out to be long."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context

from svmqp.display.text import for_console, printable

DELAY = 2.0
_REFRESH = 0.25

# Work inside other work, such as one pair of a many-class fit, shows no line of its own.
_showing = threading.Lock()


@contextmanager
def progress(task: str) -> Iterator[Callable[[str], None]]:
    """Yield `update(status)`. After `DELAY` seconds, a terminal or a notebook shows the status.

    The line is removed when the work ends, also by Ctrl-C. A pipe or a file gets nothing.
    """
    status = [""]
    if not (_in_notebook() or _in_terminal()) or not _showing.acquire(blocking=False):
        yield lambda _: None
        return
    started, done = time.perf_counter(), threading.Event()

    def line() -> str:
        seconds = time.perf_counter() - started
        return for_console(printable(f"{task}, {seconds:.0f} s{status[0] and ': '}{status[0]}"))

    # A thread, because a single call to a solver or to BLAS can outlast the delay.
    watcher = threading.Thread(target=copy_context().run, args=(_watch, line, done), daemon=True)
    try:
        with suppress(RuntimeError):  # a browser has no threads, and so no line
            watcher.start()
        yield lambda text: status.__setitem__(0, text)
    finally:
        done.set()
        _showing.release()
        if watcher.is_alive():
            watcher.join()


def _watch(line: Callable[[], str], done: threading.Event) -> None:
    if done.wait(DELAY):
        return
    if _in_notebook():
        from IPython.display import display

        handle = display({"text/plain": line()}, raw=True, display_id=True)
        while not done.wait(_REFRESH):
            handle.update({"text/plain": line()}, raw=True)
        handle.update({"text/plain": ""}, raw=True)
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    with Live(console=Console(stderr=True), transient=True, redirect_stdout=False) as live:
        live.update(Text(line()))
        while not done.wait(_REFRESH):
            live.update(Text(line()))


def _in_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
