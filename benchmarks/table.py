"""The results as lines of a Markdown table."""

from benchmarks.measure import Measurement
from benchmarks.rows import Row

COLUMNS = ("work", "solver", "time", "runs", "its time / ours", "gap", "memory", "errors", "target")
MAX_GAP = 1e-8


def line(*cells: str) -> str:
    """One line, padded to all the columns."""
    return "| " + " | ".join([*cells, *[""] * (len(COLUMNS) - len(cells))]) + " |"


def header() -> str:
    return line(*COLUMNS) + "\n" + line(*["---"] * len(COLUMNS))


def our_line(row: Row, ours: Measurement) -> str:
    targets = []
    if row.seconds:
        targets.append(verdict(f"under {_duration(row.seconds)}", ours.seconds < row.seconds))
    if row.gigabytes and ours.memory:
        targets.append(verdict(f"under {row.gigabytes} GB", ours.memory < row.gigabytes * 1e9))
    if row.errors and ours.errors is not None:
        low, high = row.errors
        wanted = f"{low} errors" if low == high else f"{low} to {high} errors"
        targets.append(verdict(wanted, low <= ours.errors <= high))
    if ours.gap is not None and not ours.gap <= MAX_GAP:
        targets.append(verdict(f"gap under {MAX_GAP}", False))
    return measured_line(row.title, "svmqp", ours, "", "; ".join(targets))


def peer_line(name: str, theirs: Measurement, ours: Measurement, speedup: float | None) -> str:
    ratio = theirs.seconds / ours.seconds
    target = "" if speedup is None else verdict(f"at least {speedup:.2g}", ratio >= speedup)
    return measured_line("", name, theirs, f"{ratio:.3g}", target)


def measured_line(title: str, solver: str, result: Measurement, ratio: str, target: str) -> str:
    gap = "" if result.gap is None else f"{result.gap:.0e}"
    memory = "" if result.memory is None else f"{result.memory / 1e9:.2f} GB"
    errors = ""
    if result.errors is not None and result.tested:
        errors = f"{result.errors} ({100 - 100 * result.errors / result.tested:.5g}% right)"
    time = _duration(result.seconds)
    return line(title, solver, time, str(result.runs), ratio, gap, memory, errors, target)


def _duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"
