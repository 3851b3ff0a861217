"""Whether `SVC(kernel="linear")` picks the quicker of smo and ipm."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product

import sklearn.svm

import svmqp
from benchmarks import table, workloads
from benchmarks.workloads import Work

SHAPES = (300, 10), (300, 1000), (1000, 100), (1500, 700), (4000, 30), (4000, 300), (20_000, 100)
PRICES = 0.001, 0.1, 10


def words() -> Iterator[str]:
    work = workloads.bag_of_words(4000, 1900, C=0.1)
    fits = {"svmqp": svmqp.SVC, "scikit-learn SVC": sklearn.svm.SVC}
    return table.side_by_side(
        "bag of words, 4,000 × 1,900, `auto`",
        {
            name: partial(kind(kernel="linear", C=work.C).fit, work.X, work.y)
            for name, kind in fits.items()
        },
    )


def grid() -> Iterator[str]:
    """A line for the case in which the method not chosen does best."""
    kinds = {"dense": workloads.linear, "bag of words": workloads.bag_of_words}
    cases = []
    for kind, (m, n), C in product(kinds, SHAPES, PRICES):
        work = kinds[kind](m, n, C)
        ours, chosen = _best_time(work, "auto")
        other = {"smo": "ipm", "ipm": "smo"}[chosen]
        theirs, _ = _best_time(work, other, time_limit=2 * ours)
        cases.append((theirs / ours, f"{other} on {kind}, {m:,} × {n:,}, C = {C}"))
    ratio, case = min(cases)
    title = f"`auto` at its worst, of {len(cases)} linear problems"
    yield table.line(title, case, "", "", f"{ratio:.3g}")


def _best_time(work: Work, backend: str, time_limit: float | None = None) -> tuple[float, str]:
    """The least of up to 5 times, and the back-end that ran. One that is cut short has lost."""
    classifier = svmqp.SVC(kernel="linear", C=work.C, backend=backend, time_limit=time_limit)
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.5:
        started = time.perf_counter()
        with suppress(*[svmqp.SolverError] if time_limit else []):
            classifier.fit(work.X, work.y)
        times.append(time.perf_counter() - started)
    return min(times), getattr(classifier, "backend_", backend)


LINES = {"auto": words, "auto-grid": grid}
