"""The results as lines of a Markdown table."""

from collections.abc import Callable, Iterator, Mapping

from benchmarks.measure import Measurement, measure_in_turns

COLUMNS = ("work", "solver", "time", "runs", "its time / ours", "gap", "memory", "errors")


def line(*cells: str) -> str:
    """One line, padded to all the columns."""
    return "| " + " | ".join([*cells, *[""] * (len(COLUMNS) - len(cells))]) + " |"


def header() -> str:
    return line(*COLUMNS) + "\n" + line(*["---"] * len(COLUMNS))


def side_by_side(title: str, calls: Mapping[str, Callable[[], object]]) -> Iterator[str]:
    """Time each call, in turns and in this process. The first is ours, and the rest are peers."""
    (name, ours), *peers = zip(calls, measure_in_turns(*calls.values()), strict=True)
    yield measured_line(title, name, ours)
    for name, theirs in peers:
        yield measured_line("", name, theirs, ours)


def measured_line(
    title: str, solver: str, result: Measurement, ours: Measurement | None = None
) -> str:
    """A line for `result`. A peer's line is given `ours`, and shows the ratio of the times."""
    ratio = "" if ours is None else f"{result.seconds / ours.seconds:.3g}"
    gap = "" if result.gap is None else f"{result.gap:.0e}"
    memory = "" if result.memory is None else f"{result.memory / 1e9:.2f} GB"
    errors = ""
    if result.errors is not None and result.tested:
        errors = f"{result.errors} ({100 - 100 * result.errors / result.tested:.5g}% right)"
    time = _duration(result.seconds)
    return line(title, solver, time, str(result.runs), ratio, gap, memory, errors)


def _duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
