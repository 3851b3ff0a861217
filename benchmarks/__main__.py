"""Run svmqp and its peers side by side, and print a Markdown table.

The public data sets are read from the folder that SVMQP_DATA names.
"""

import argparse
import os
import pkgutil
import platform
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version

from threadpoolctl import threadpool_info

import benchmarks
from benchmarks import table

PACKAGES = ("numpy", "scipy", "cvxpy", "clarabel", "scikit-learn", "scikit-learn-intelex")

# These take minutes each, and run only when they are asked for.
LONG = {"mnist", "mnist-virtual", "mnist-record", "auto-grid"}


def main() -> None:
    rows = all_rows()
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(rows)}")
    parser.add_argument("--all-mnist", action="store_true", help="add the rows on all of MNIST")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in rows]:
        parser.error(f"there is no row {unknown[0]!r}. Choose among {', '.join(rows)}.")
    chosen = set(arguments.rows) or set(rows) - LONG
    chosen |= {"mnist", "mnist-virtual"} if arguments.all_mnist else set()

    started = time.perf_counter()
    print(f"{machine()}\n\n{table.header()}", flush=True)
    for name in filter(chosen.__contains__, rows):
        try:
            for line in rows[name]():
                print(line, flush=True)
        except FileNotFoundError as error:
            print(table.line(name, f"skipped: {error}"))
    print(f"\nThe run took {time.perf_counter() - started:.0f} s.")


def all_rows() -> dict[str, Callable[[], Iterable[str]]]:
    """Any module here may have `LINES`, from a row's name to a function that yields its lines."""
    names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    rows = {}
    for name in ["rows", *(name for name in names if name != "__main__")]:
        rows |= getattr(import_module(f"benchmarks.{name}"), "LINES", {})
    return rows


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
