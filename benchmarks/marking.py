"""The processor time of one check, on the answers and derivations that the tests hold."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

import svmqp
from benchmarks import table


def answers() -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Each right and wrong answer, with a name and its problem."""
    from tests.grading import test_course_problems, test_formulas, test_working  # they need pytest

    for number, (build, parts) in test_course_problems.EXERCISES.items():
        for part, pair in parts.items():
            yield from ((f"`{part}` of exercise {number}", build(), {part: each}) for each in pair)
    for problem, part, text, *_ in (*test_formulas.RIGHT, *test_formulas.WRONG):
        yield f"`{part}` {text!s:.40}", problem, {part: text}
    for name, (problem, marked) in test_working.DERIVATIONS.items():
        rows = (row.lstrip()[2:] for row in marked.strip().splitlines())
        yield f"working: {name}", problem, {"working": "\n".join(rows)}


def timed_checks() -> Iterator[tuple[float, str]]:
    """The seconds of each check, with its name. The first pays for the imports, and is left out."""
    svmqp.check("min x^4 st x^2 >= 1", x=1, stationarity="4x^3 = 2 l x")
    for name, problem, answer in answers():
        started = time.process_time()
        svmqp.check(problem, answer)
        yield time.process_time() - started, name


def lines() -> Iterator[str]:
    times = sorted(timed_checks())
    median, (longest, name) = statistics.median(each for each, _ in times), times[-1]
    note = f"{len(times)} checks: median {median:.2f} s, longest {longest:.2f} s ({name})"
    yield table.line("check of one answer", note)


LINES = {"check": lines}
