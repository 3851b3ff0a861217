"""Timing contenders in turns, so that a change in the machine's speed meets them all."""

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
from contextlib import ExitStack
from dataclasses import dataclass, replace
from types import SimpleNamespace

from benchmarks.contenders import Answer, true_gap
from benchmarks.workloads import Work

# Runs are repeated until they have taken enough time, and at least RUNS times unless one is long.
RUNS, ENOUGH_SECONDS, LONG_SECONDS = 5, 2.0, 15.0
TURN_SECONDS = 0.2

# What the process of one contender keeps between its turns.
_own = SimpleNamespace()


@dataclass(frozen=True)
class Measurement:
    """The median of `runs` times, and the peak memory of the whole process, in bytes."""

    seconds: float
    runs: int
    memory: float | None = None
    gap: float | None = None
    errors: int | None = None
    tested: int | None = None


def measure(load: Callable[[], Work], *solvers: Callable[[Work], Answer]) -> list[Measurement]:
    """The time of each solver, in a fresh process whose memory and threads are its alone."""
    with ExitStack() as stack:
        spawn = multiprocessing.get_context("spawn")
        pools = [stack.enter_context(ProcessPoolExecutor(1, spawn)) for _ in solvers]
        for pool, solve in zip(pools, solvers, strict=True):
            pool.submit(_prepare, load, solve).result()
        times: list[list[float]] = [[] for _ in solvers]
        while not all(map(_is_enough, times)):
            for pool, own in zip(pools, times, strict=True):
                if not own or own[0] < LONG_SECONDS:
                    own += pool.submit(_take_turn).result()
        return [pool.submit(_finish, own).result() for pool, own in zip(pools, times, strict=True)]


def measure_in_turns(
    *calls: Callable[[], object], seconds: float = ENOUGH_SECONDS
) -> list[Measurement]:
    """The time of each call, in this process. Taking turns, they meet the same disturbances."""
    turns: list[list[float]] = []
    while len(turns) < 4 or sum(map(sum, turns[1:])) < seconds:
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


def _is_enough(times: list[float]) -> bool:
    return sum(times) >= ENOUGH_SECONDS and (len(times) >= RUNS or times[0] >= LONG_SECONDS)


def _prepare(load: Callable[[], Work], solve: Callable[[Work], Answer]) -> None:
    work = _own.work = load()
    _own.solve = solve
    # A small sample first, so that no timed run pays for an import.
    step = 1 + len(work.y) // 300
    solve(replace(work, X=work.X[::step].copy(), y=work.y[::step]))


def _take_turn() -> list[float]:
    time.sleep(TURN_SECONDS)  # the threads of the last contender spin for a while
    times: list[float] = []
    while sum(times) < TURN_SECONDS:
        _own.answer = None  # frees the last one
        started = time.perf_counter()
        _own.answer = _own.solve(_own.work)
        times.append(time.perf_counter() - started)
    return times


def _finish(times: list[float]) -> Measurement:
    memory, work, answer = _peak_memory(), _own.work, _own.answer
    tested = None if work.test is None else len(work.test[1])
    gap = true_gap(work, answer)
    return Measurement(statistics.median(times), len(times), memory, gap, answer.errors, tested)


def _peak_memory() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
