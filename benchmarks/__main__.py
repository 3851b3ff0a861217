"""Run svmqp and its peers side by side, and print a Markdown table.

The public data sets are read from the folder that SVMQP_DATA names.
"""

import argparse
import os
import platform
import time
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, version

from threadpoolctl import threadpool_info

from benchmarks import playground, table
from benchmarks.measure import Measurement, measure, measure_imports
from benchmarks.rows import ROWS, Row

DRAG_EVENTS = 100
PACKAGES = ("numpy", "scipy", "cvxpy", "clarabel", "scikit-learn", "scikit-learn-intelex")


def main() -> None:
    extras = {"import": import_lines, "playground": playground_lines}
    names = [*ROWS, *extras]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(names)}")
    parser.add_argument("--all-mnist", action="store_true", help="add the row on all of MNIST")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in names]:
        parser.error(f"there is no row {unknown[0]!r}. Choose among {', '.join(names)}.")
    chosen = set(arguments.rows) or set(names) - {"mnist"}
    chosen |= {"mnist"} if arguments.all_mnist else set()

    started = time.perf_counter()
    print(f"{machine()}\n\n{table.header()}", flush=True)
    for name in filter(chosen.__contains__, names):
        for line in extras[name]() if name in extras else row_lines(ROWS[name]):
            print(line, flush=True)
    print(f"\nThe run took {time.perf_counter() - started:.0f} s.")


def row_lines(row: Row) -> Iterator[str]:
    try:
        ours = measure(row.work, row.solve)
    except FileNotFoundError as error:
        yield table.line(row.title, f"skipped: {error}")
        return
    yield table.our_line(row, ours)
    for peer in row.peers:
        try:
            theirs = measure(peer.work or row.work, peer.solve)
        except ModuleNotFoundError:
            yield table.line("", f"{peer.name} is not installed")
        else:
            yield table.peer_line(peer.name, theirs, ours, peer.speedup)


def import_lines() -> Iterator[str]:
    statements = "import svmqp", "import scipy.linalg, scipy.sparse"
    ours, theirs = measure_imports(*statements)
    yield table.measured_line(f"`{statements[0]}`", "svmqp", ours, "", "")
    yield table.peer_line(f"`{statements[1]}`", theirs, ours, 1 / 1.5)


def playground_lines() -> Iterator[str]:
    for timing in playground.measure(events=DRAG_EVENTS):
        target = f"95% under {playground.TARGET_MS} ms ({timing.percentile_95:.3g} ms)"
        verdict = table.verdict(target, timing.meets_target)
        result = Measurement(timing.median / 1000, DRAG_EVENTS)
        yield table.measured_line(f"playground, {timing.case}", "svmqp", result, "", verdict)


def machine() -> str:
    """The hardware, the BLAS and the versions, in a sentence."""
    parts = [f"{os.cpu_count()} cores ({platform.machine()})"]
    for pool in [pool for pool in threadpool_info() if pool["user_api"] == "blas"][:1]:
        kernels = pool.get("architecture", "its own")
        parts.append(
            f"{pool['internal_api']} with {kernels} kernels on {pool['num_threads']} threads"
        )
    parts.append(f"Python {platform.python_version()}")
    for package in PACKAGES:
        try:
            parts.append(f"{package} {version(package)}")
        except PackageNotFoundError:
            continue
    return ", ".join(parts) + "."


if __name__ == "__main__":
    main()
