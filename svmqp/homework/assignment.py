"""assignment.toml: the questions, what their parts are worth, and the secret seed."""

import hmac
import secrets
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import fsum
from pathlib import Path
from typing import Any

from svmqp.data.cells import folded
from svmqp.errors import InputError
from svmqp.files import decode
from svmqp.homework.marking.marks import check_settings
from svmqp.homework.own.shipped import source
from svmqp.homework.own.template import Template
from svmqp.homework.papers.markup import check_escapes, check_formulas
from svmqp.homework.planting.kinds import plant
from svmqp.homework.planting.variant import Variant, require
from svmqp.homework.question import Question, read_question

FORMAT = 2  # format 1 had only the built-in kinds
_SETTINGS = {"title": "Homework", "roster": "roster.csv", "instructions": ""}
_SETTINGS |= {"id_column": "", "upload_column": ""}
_NUMBERS = {"follow_through": 0.5, "decimals": 3}
_SHORTEST_SEED = 16

_TEMPLATE = """\
format = {format}
title = "Homework 1"
instructions = "Work by hand, and keep your working."

# Keep this file from the students: each one's problems follow from the seed and their identifier.
seed = "{seed}"

# CSV or xlsx, as your learning platform exports it.
roster = "roster.csv"
# id_column = "ID number"   # if the column of identifiers is not found by itself
# upload_column = "HW1"     # the roster's column for these marks, if the title does not name it

follow_through = 0.5   # the share for a part that follows from the student's own earlier mistake
decimals = 3           # a number may be a fraction, or have this many places

# A question of a built-in kind is made up afresh for each student.
# kind          options                                     some of its parts
# hard_margin   points dimension support                    w b alpha margin support classifier
# soft_margin   points dimension free at_C C                w b alpha margin support xi
# kernel        points dimension free at_C C degree         b alpha margin support
# regression    points dimension free at_C C epsilon        w b alpha alpha_star xi xi_star support
# qp, lp        variables inequalities active equalities    x lam nu active lagrangian
# projection    variables inequalities active equalities    x lam nu active
# Every kind has the parts objective, primal and dual (the matrices), and takes degenerate = true.

[[question]]
name = "q1"   # its problems follow from its name, so keep that if you move it
kind = "hard_margin"
points = 6    # data points; what the parts are worth is in marks
support = 3
marks = {{ w = 3, b = 2, margin = 1, support = 1, alpha = 3 }}

[[question]]
name = "q2"
kind = "qp"
inequalities = 3
active = 1
marks = {{ x = 4, active = 2, lam = 3, objective = 1 }}

# A question of your own. To see more of them: python -m svmqp.homework copy
{own}# by_hand = {{ sketch = 2 }}   # a column of marks.xlsx that you fill in yourself
"""


@dataclass(frozen=True, kw_only=True, repr=False)
class Assignment:
    """The settings of assignment.toml."""

    title: str
    instructions: str
    seed: str
    roster: str
    id_column: str
    upload_column: str
    follow_through: float
    decimals: int
    questions: tuple[Question, ...]

    @property
    def fields(self) -> list[str]:
        """The boxes of all the questions."""
        return [field for question in self.questions for field in question.fields]

    @property
    def by_hand(self) -> dict[str, float]:
        """What each column that the lecturer fills in, such as "q1.sketch", is worth."""
        return {f"{q.name}.{part}": n for q in self.questions for part, n in q.by_hand.items()}

    @property
    def out_of(self) -> float:
        """What the whole assignment is worth."""
        return fsum(question.out_of for question in self.questions)

    def variants(self, key: str, picks: Mapping[str, list[int]] | None = None) -> list[Variant]:
        """One student's problems. They depend on nobody else, and do not give the seed away.

        With the `picks` that were recorded, an own question need not be drawn again.
        """
        variants = []
        for question in self.questions:
            name, structure = question.name.lower(), question.structure
            seed = hmac.digest(self.seed.encode(), f"{name} {folded(key)}".encode(), "sha256").hex()
            with _about(question.name):
                if picks is not None and isinstance(structure, Template):
                    variants.append(structure.variant(tuple(picks.get(name, ()))))
                else:
                    variants.append(plant(structure, seed))
        return variants

    def check_supply(self, students: int) -> None:
        """Refuse an own question that has too few different problems for so many students."""
        for question in self.questions:
            if isinstance(question.structure, Template):
                with _about(question.name):
                    question.structure.check_supply(students)


def template() -> str:
    """A commented file with a fresh seed."""
    return _TEMPLATE.format(format=FORMAT, seed=secrets.token_hex(16), own=source("bakery"))


def read_assignment(path: Path) -> Assignment:
    """The assignment, with every setting checked."""
    if not path.is_file():
        raise InputError(f"There is no {str(path)!r}. Name the folder that init wrote.")
    try:
        return _assignment(tomllib.loads(decode(path.read_bytes())[0]))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path.name} is not valid TOML: {error}. Text and fractions need straight quotes, "
            "as in C = '1/2'. Text with a backslash needs 'single quotes'."
        ) from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _assignment(document: dict[str, Any]) -> Assignment:
    version, seed = document.pop("format", None), document.pop("seed", None)
    require(version is not None, f"It has no format. Begin it with format = {FORMAT}.")
    require(version in (1, FORMAT), f"It has format {version!r}, not {FORMAT}. Upgrade svmqp.")
    require(
        isinstance(seed, str) and len(seed) >= _SHORTEST_SEED,
        f"The seed must be text of at least {_SHORTEST_SEED} characters, or a student could guess "
        "it. Put back the one that init wrote.",
    )
    tables, settings = document.pop("question", None), _SETTINGS | _NUMBERS
    for key, value in document.items():
        require(key in settings, f"There is no setting {key!r}. Use {', '.join(settings)}.")
        require(key in _NUMBERS or isinstance(value, str), f"{key} is no text. Put it in quotes.")
    values: dict[str, Any] = settings | document
    check_settings(values["follow_through"], values["decimals"])
    require(
        isinstance(tables, list) and tables and all(isinstance(table, dict) for table in tables),
        "It has no questions. Begin each with [[question]], in two pairs of brackets.",
    )
    questions = []
    for number, table in enumerate(tables, start=1):
        name = table.pop("name", f"q{number}")
        with _about(name):
            questions.append(question := read_question(name, table))
            if isinstance(question.structure, Template):
                check_escapes(question.structure.text)
                check_formulas(question.structure.sample().text)
    check_escapes(values["instructions"])
    check_formulas(values["instructions"])
    names = {question.name.lower() for question in questions}
    require(len(names) == len(questions), "Two questions have one name. Give each its own.")
    return Assignment(seed=seed, questions=tuple(questions), **values)


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Question {name}: {error}") from None
