"""One job for each student, shared out among the processors if the class is large."""

import os
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

from svmqp.process import collect_seldom

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A worker takes as long to start as this many students take.
STUDENTS_FOR_A_WORKER = 20
_MOST_WORKERS = 4


def for_each(job: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The results, in order."""
    workers = min(os.cpu_count() or 1, _MOST_WORKERS, len(items) // STUDENTS_FOR_A_WORKER)
    if workers < 2:
        return [*map(job, items)]
    with ProcessPoolExecutor(workers, get_context("spawn"), _prepare) as pool:
        return list(pool.map(job, items, chunksize=2))


def _prepare() -> None:
    # Ctrl-C is left to the parent, which then drops the jobs that have not begun.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The matrices are tiny, and each processor has a worker already. NumPy is not loaded yet.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    collect_seldom()
