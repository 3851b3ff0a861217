"""Sharing kernel work among the cores.

BLAS would spread a matrix product but not the exponentials after it, and the separate thread pools
of NumPy and SciPy get in each other's way on small matrices. So each of our threads takes whole
tiles, with BLAS held to one thread meanwhile. There are as many as BLAS was allowed. Where no
thread can start, as in a browser, the caller does all the work.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, ClassVar, TypeVar

Part = TypeVar("Part")

# Work that is already spread keeps every core busy, so its own parts stay in their thread.
_is_spread = ContextVar("is_spread", default=False)


class _Hold:
    """BLAS's limit belongs to the whole process: the first holder sets it, the last restores it."""

    lock = threading.Lock()
    holders = 0
    limits: ClassVar[dict[Any, int]] = {}


@contextmanager
def serial_blas() -> Iterator[int]:
    """Hold BLAS to one thread, and yield the number that it had."""
    with _Hold.lock:
        if _Hold.holders == 0:
            _Hold.limits = {library: library.num_threads or 1 for library in _blas_libraries()}
            for library in _Hold.limits:
                library.set_num_threads(1)
        _Hold.holders += 1
    try:
        yield min(_Hold.limits.values()) if _Hold.limits else _allowed_cores()
    finally:
        with _Hold.lock:
            _Hold.holders -= 1
            if _Hold.holders == 0:
                for library, limit in _Hold.limits.items():
                    library.set_num_threads(limit)


def spread(work: Callable[[Part], None], parts: Sequence[Part], threaded: bool = True) -> None:
    """`work` on each part. An error or Ctrl-C waits only for the parts under way."""
    if not threaded or len(parts) < 2 or _is_spread.get():
        for part in parts:
            work(part)
        return
    waiting, errors, helpers = deque(parts), [], []

    def take_parts() -> None:
        _is_spread.set(True)
        while True:
            try:
                part = waiting.popleft()
            except IndexError:
                return
            try:
                work(part)
            except BaseException as error:
                errors.append(error)
                waiting.clear()

    with serial_blas() as threads:
        try:
            with suppress(RuntimeError):  # no thread can start
                for _ in range(min(threads, len(parts)) - 1):
                    # The context carries NumPy's error state.
                    helper = threading.Thread(target=copy_context().run, args=(take_parts,))
                    helper.start()
                    helpers.append(helper)
            copy_context().run(take_parts)
        finally:
            waiting.clear()
            for helper in helpers:
                helper.join()
    if errors:
        raise errors[0]


def _allowed_cores() -> int:
    """The threads to use beside a BLAS that threadpoolctl cannot see, such as Apple's."""
    for name in ("VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"):  # joblib sets both in its workers
        if (limit := os.environ.get(name, "")).isdecimal():
            return max(1, int(limit))
    return os.cpu_count() or 1


@cache
def _blas_libraries() -> list[Any]:
    try:
        from threadpoolctl import ThreadpoolController
    except ImportError:
        return []
    return ThreadpoolController().select(user_api="blas").lib_controllers
