"""A class of 200 with the three questions that `init` writes, from start to exit."""

import csv
import subprocess
import sys
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import table
from svmqp import homework
from svmqp.grading import typed
from svmqp.homework.planting.kinds import KINDS

STUDENTS = 200


def a_class() -> Iterator[str]:
    with TemporaryDirectory() as folder:
        _seconds("init", folder)
        roster = "".join(f"{i:03d},Student {i}\n" for i in range(STUDENTS))
        Path(folder, "roster.csv").write_text(f"ID number,Name\n{roster}")
        title = f"homework for {STUDENTS} students, three questions each"
        yield table.line(title, "`make`", _seconds("make", folder), "1")
        answers = str(with_mistakes(Path(folder)))
        yield table.line("", "`mark`", _seconds("mark", folder, answers), "1")


def seeds() -> Iterator[str]:
    for kind in KINDS:
        started = time.perf_counter()
        for seed in range(STUDENTS):
            homework.generate(kind, seed=seed)
        seconds = f"{time.perf_counter() - started:.3g} s"
        yield table.line(f"{STUDENTS} seeds of {kind}, each proved", "`generate`", seconds, "1")


def with_mistakes(folder: Path) -> Path:
    """The key with two parts in five spoiled, since a wrong answer takes longer to diagnose."""
    with (folder / "key/key.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    for i, row in enumerate(rows):
        for j in range(2, len(row)):
            if (i + j * (1 + i % 3)) % 5 < 2 and not row[j].startswith("{"):
                values = typed.exact(row[j].lstrip("'")).ravel()
                spoiled = (-values, 2 * values, values + Fraction(1, 3))[(i // 5 + j) % 3]
                row[j] = ", ".join(map(str, spoiled))
    with (folder / "handed_in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return folder / "handed_in.csv"


def _seconds(*words: str) -> str:
    started = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "svmqp.homework", *words])
    return f"{time.perf_counter() - started:.3g} s"


LINES = {"homework": a_class, "homework-seeds": seeds}
