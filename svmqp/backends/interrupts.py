"""Making Ctrl-C work while a compiled solver runs."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import Any


def interruptible(solve: Callable[[], Any], may_be_long: bool, drops_ctrl_c: bool = False) -> Any:
    """The raw result of `solve()`, or KeyboardInterrupt as soon as the user asks.

    OSQP, ECOS and SCS catch the signal and only report it in a status. Clarabel and HiGHS never
    look for it, so a long solve runs in a thread, which an interrupt abandons to its time limit.
    """
    raw = _in_thread(solve, drops_ctrl_c) if may_be_long else solve()
    if _caught_ctrl_c(raw):
        raise KeyboardInterrupt
    return raw


def _in_thread(solve: Callable[[], Any], drops_ctrl_c: bool) -> Any:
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


def _caught_ctrl_c(raw: Any) -> bool:
    info = raw.get("info") if isinstance(raw, dict) else getattr(raw, "info", None)
    if isinstance(info, dict):
        return info.get("exitFlag") == -4 or info.get("status_val") == -5  # ECOS, SCS
    return getattr(info, "status", None) == "interrupted"  # OSQP
