"""A class of 200 with three questions each, from start to exit."""

import csv
import subprocess
import sys
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import table
from svmqp import InputError, homework
from svmqp.grading import typed
from svmqp.homework.own.shipped import source
from svmqp.homework.planting.kinds import KINDS

STUDENTS = 200


# Each has hundreds of variants, so that few students share one. The second asks for two formulas.
OWN = ("diet", "lagrangian", "street")


def a_class() -> Iterator[str]:
    kinds = ("hard_margin", "soft_margin", "qp")
    parts = (
        "w = 1, b = 1, margin = 1, support = 1, alpha = 1",
        "alpha = 1, w = 1, b = 1, xi = 1, objective = 1",
        "x = 1, active = 1, lam = 1, objective = 1",
    )
    text = "".join(
        f'[[question]]\nkind = "{kind}"\nmarks = {{ {marks} }}\n'
        for kind, marks in zip(kinds, parts, strict=True)
    )
    yield from _timed("three built-in questions", text)


def own_questions() -> Iterator[str]:
    yield from _timed("three own questions, with formulas", "".join(map(source, OWN)))


def _timed(what: str, questions: str) -> Iterator[str]:
    with TemporaryDirectory() as folder:
        settings = f'format = 2\nseed = "the benchmark\'s own seed"\n{questions}'
        Path(folder, "assignment.toml").write_text(settings, encoding="utf-8")
        roster = "".join(f"{i:03d},Student {i}\n" for i in range(STUDENTS))
        Path(folder, "roster.csv").write_text(f"ID number,Name\n{roster}")
        title = f"homework for {STUDENTS} students, {what}"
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
            if (i + j * (1 + i % 3)) % 5 >= 2 or row[j].startswith("{"):
                continue
            try:
                values = typed.exact(row[j].lstrip("'")).ravel()
            except InputError:  # a formula
                row[j] = row[j].replace("2", "3", 1)
            else:
                spoiled = (-values, 2 * values, values + Fraction(1, 3))[(i // 5 + j) % 3]
                row[j] = ", ".join(map(str, spoiled))
    with (folder / "handed_in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return folder / "handed_in.csv"


def _seconds(*words: str) -> str:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "svmqp.homework", *words], stdout=subprocess.PIPE)
    if done.returncode != 1:  # 1 says that something is flagged, as some wrong answers are
        done.check_returncode()
    assert b"Made sheets" in done.stdout or b"Marked" in done.stdout
    return f"{time.perf_counter() - started:.3g} s"


LINES = {"homework": a_class, "homework-own": own_questions, "homework-seeds": seeds}
