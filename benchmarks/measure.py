"""Timing one contender in a process of its own, so that its memory and threads are its alone."""

import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

from benchmarks.contenders import Answer, true_gap
from benchmarks.workloads import Work

# Runs are repeated until they have taken enough time, and at least 3 times unless one is long.
ENOUGH_SECONDS = 2.0
LONG_SECONDS = 15.0


@dataclass(frozen=True)
class Measurement:
    """The median of `runs` times, and the peak memory of the whole process, in bytes."""

    seconds: float
    runs: int
    memory: float | None = None
    gap: float | None = None
    errors: int | None = None
    tested: int | None = None


def measure(load: Callable[[], Work], solve: Callable[[Work], Answer]) -> Measurement:
    """Load the work and time `solve` on it, in a fresh process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, load, solve).result()


def measure_in_turns(*calls: Callable[[], object]) -> list[Measurement]:
    """The time of each call, in this process. Taking turns, they meet the same disturbances."""
    turns: list[list[float]] = []
    while len(turns) < 4 or sum(map(sum, turns[1:])) < ENOUGH_SECONDS:
        turns.append([timeit.timeit(call, number=1) for call in calls])
    times = turns[1:]  # the first turn pays for the imports
    return [
        Measurement(statistics.median(column), len(times)) for column in zip(*times, strict=True)
    ]


def measure_imports(*statements: str, runs: int = 15) -> list[Measurement]:
    """The time of each import statement in a fresh interpreter, taking turns."""
    script = "import time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"
    with tempfile.TemporaryDirectory() as bytecode:
        # An installed package has its bytecode and a checkout may not, so a first turn writes it.
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        commands = [[sys.executable, "-c", script.format(statement)] for statement in statements]
        _, *times = (
            [float(subprocess.check_output(command, env=env)) for command in commands]
            for _ in range(1 + runs)
        )
    return [Measurement(statistics.median(column), runs) for column in zip(*times, strict=True)]


def _measure(load: Callable[[], Work], solve: Callable[[Work], Answer]) -> Measurement:
    work = load()
    # A small sample first, so that no timed run pays for an import.
    step = 1 + len(work.y) // 300
    solve(replace(work, X=work.X[::step].copy(), y=work.y[::step]))
    times: list[float] = []
    while not times or sum(times) < ENOUGH_SECONDS or (len(times) < 3 and times[0] < LONG_SECONDS):
        answer = None  # frees the last one
        started = time.perf_counter()
        answer = solve(work)
        times.append(time.perf_counter() - started)
    memory = _peak_memory()
    tested = None if work.test is None else len(work.test[1])
    gap = true_gap(work, answer)
    return Measurement(statistics.median(times), len(times), memory, gap, answer.errors, tested)


def _peak_memory() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
