"""The processor time of one check, for each right and wrong answer to the course's exercises."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

import svmqp
from benchmarks import table
from tests.grading.test_course_problems import EXERCISES


def timed_checks() -> Iterator[tuple[float, str]]:
    """The seconds of each check, with its name. Each has a new problem, so nothing is cached."""
    svmqp.check("min x^2 st x >= 1", dual="max l - l^2/4 st l >= 0")  # this pays for the imports
    for number, (build, answers) in EXERCISES.items():
        for part, (right, wrong) in answers.items():
            for kind, answer in (("right", right), ("wrong", wrong)):
                yield _seconds(build(), part, answer), f"a {kind} `{part}` for exercise {number}"


def _seconds(problem: Any, part: str, answer: Any) -> float:
    started = time.process_time()
    svmqp.check(problem, {part: answer})
    return time.process_time() - started


def lines() -> Iterator[str]:
    times = sorted(timed_checks())
    median, (longest, name) = statistics.median(each for each, _ in times), times[-1]
    note = f"{len(times)} checks: median {median:.2f} s, longest {longest:.2f} s ({name})"
    yield table.line("check of one answer", note)


LINES = {"check": lines}
