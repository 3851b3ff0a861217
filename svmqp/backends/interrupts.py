"""Making Ctrl-C work while a compiled solver runs."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import Any


def interruptible(solve: Callable[[], Any], drops_ctrl_c: bool = False) -> Any:
    """The result of a long `solve()`, or KeyboardInterrupt as soon as the user asks.

    Clarabel and HiGHS never look for the signal. So the solve runs in a thread, which an interrupt
    abandons to its time limit.
    """
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            outcome.set_result(solve())
        except BaseException as error:  # a panic in Clarabel is not an Exception
            outcome.set_exception(error)

    worker = threading.Thread(target=copy_context().run, args=(work,), daemon=True)
    try:
        worker.start()
    except RuntimeError:  # a browser has no threads
        return solve()
    handler = signal.getsignal(signal.SIGINT)
    take_back = drops_ctrl_c and threading.current_thread() is threading.main_thread()
    while worker.is_alive():
        if take_back and callable(handler):
            signal.signal(signal.SIGINT, handler)
        worker.join(0.02)  # on Windows, a wait without a timeout cannot be interrupted
    return outcome.result()
