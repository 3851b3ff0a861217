"""How long the playground takes from an event to its new state: python -m benchmarks.playground

One of 100 points is dragged round a circle. An update is the event, the solve with its checks, the
contours, and the scene's JSON. `fit` alone is timed on the same problems, for comparison. "CPU" is
the median processor time of an update, which other work on the machine disturbs less.
"""

import argparse
import json
import time
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

import svmqp
from svmqp import data
from svmqp.kernels import RBF, Kernel, Linear, Polynomial, Sigmoid
from svmqp.playground.board import Board, Setup
from svmqp.playground.controls import Controls
from svmqp.playground.points import own_points

POINTS = 100
TARGET_MS = 50

CASES = {
    "linear": (data.overlapping, 1.0, Linear()),
    "polynomial": (data.moons, 1.0, Polynomial()),
    "RBF": (data.moons, 1.0, RBF()),
    "sigmoid, refused as not convex": (data.moons, 1.0, Sigmoid()),
    "RBF, hard margin": (data.moons, np.inf, RBF()),
    "linear, hard margin, hulls meet": (data.overlapping, np.inf, Linear()),
}


@dataclass(frozen=True)
class Timing:
    """Milliseconds for one case, and the verdicts that appeared during the drag."""

    case: str
    median: float
    percentile_95: float
    cpu: float
    fit_alone: float
    verdicts: tuple[str, ...]

    @property
    def meets_target(self) -> bool:
        """Whether 95 in 100 updates took less than the target."""
        return self.percentile_95 < TARGET_MS


def measure(*, events: int = 100, backend: str | None = None) -> list[Timing]:
    """A timing for each case."""
    return [
        _drag(case, *generate(m=POINTS), C, kernel, backend, events)
        for case, (generate, C, kernel) in CASES.items()
    ]


def _drag(
    case: str, X: np.ndarray, y: np.ndarray, C: float, kernel: Kernel, backend: str, events: int
) -> Timing:
    points = own_points(X, y)
    board = Board(Setup(points, Controls.first(X, C, kernel, backend)), time_limit=5)
    updates, cpu, fits, verdicts = [], [], [], set()
    for angle in np.linspace(0, 2 * np.pi, events, endpoint=False):
        at = points.window.to_drawing(1.5 * np.array([np.cos(angle), np.sin(angle)]))
        started, cpu_started = time.perf_counter(), time.process_time()
        board.handle([{"type": "move", "key": points.keys[0], "at": at.tolist()}])
        json.dumps(board.scene, allow_nan=False)
        updates.append(1000 * (time.perf_counter() - started))
        cpu.append(1000 * (time.process_time() - cpu_started))
        verdicts.add(board.scene["verdict"]["headline"].partition(":")[0])

        svm = svmqp.soft_margin(board.setup.points.X, y, C, kernel=kernel)
        started = time.perf_counter()
        with suppress(svmqp.SvmqpError):
            svmqp.fit(svm, backend, time_limit=5)
        fits.append(1000 * (time.perf_counter() - started))
    median, high = np.percentile(updates, [50, 95]).tolist()
    cpu_median, fit_median = np.median([cpu, fits], axis=1).tolist()
    return Timing(case, median, high, cpu_median, fit_median, tuple(sorted(verdicts)))


def main() -> int:
    """Print the table. The exit status is 1 if a case misses the target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend")
    backend = parser.parse_args().backend
    timings = measure(backend=backend)
    print(f"{POINTS} points on {backend}, in ms. Target: 95% of updates under {TARGET_MS} ms.")
    print(f"{'case':32}{'median':>8}{'95%':>8}{'CPU':>8}{'fit alone':>11}  target  verdict")
    for t in timings:
        print(
            f"{t.case:32}{t.median:8.1f}{t.percentile_95:8.1f}{t.cpu:8.1f}{t.fit_alone:11.1f}  "
            f"{'met' if t.meets_target else 'MISSED':8}{', '.join(t.verdicts)}"
        )
    return 0 if all(t.meets_target for t in timings) else 1


if __name__ == "__main__":
    raise SystemExit(main())
