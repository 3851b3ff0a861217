"""Sharing kernel work among the cores.

BLAS would spread a matrix product but not the exponentials after it, and the separate thread pools
of NumPy and SciPy get in each other's way on small matrices. So each of our threads takes whole
tiles, with BLAS held to one thread meanwhile. There are as many as BLAS was allowed.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

Result = TypeVar("Result")


class _Hold:
    """BLAS's limit belongs to the whole process: the first holder sets it, the last restores it."""

    lock = threading.Lock()
    holders = 0
    threads = 1
    limiter: Any = None
    pool: Any = None


@contextmanager
def serial_blas() -> Iterator[int]:
    """Hold BLAS to one thread, and yield the number that it had."""
    from concurrent.futures import ThreadPoolExecutor  # slow to import

    with _Hold.lock:
        if _Hold.holders == 0:
            _Hold.threads = min((pool["num_threads"] or 1 for pool in _blas().info()), default=1)
            _Hold.limiter = _blas().limit(limits=1)
            _Hold.pool = ThreadPoolExecutor(_Hold.threads)  # it starts threads only when used
        _Hold.holders += 1
    try:
        yield _Hold.threads
    finally:
        with _Hold.lock:
            _Hold.holders -= 1
            if _Hold.holders == 0:
                _Hold.limiter.restore_original_limits()
                _Hold.pool.shutdown(cancel_futures=True)


def spread(work: Callable[[slice], Result], parts: Sequence[slice], threaded: bool) -> list[Result]:
    """`work` on each part, in order of the parts. Ctrl-C waits only for the parts under way."""
    if not threaded or len(parts) < 2:
        return [work(part) for part in parts]
    with serial_blas() as threads:
        if threads == 1:
            return [work(part) for part in parts]
        context = copy_context()  # carries NumPy's error state
        return list(_Hold.pool.map(lambda part: context.copy().run(work, part), parts))


def slices(length: int, most: int) -> list[slice]:
    """range(length) in nearly equal parts, each at most `most` long."""
    count = -(-length // most)
    return [slice(i * length // count, (i + 1) * length // count) for i in range(count)]


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
