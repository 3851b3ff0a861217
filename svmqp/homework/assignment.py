"""assignment.toml: the questions, what their parts are worth, and the secret seed."""

import hmac
import re
import secrets
import tomllib
from dataclasses import dataclass
from math import fsum
from pathlib import Path
from typing import Any

from svmqp.data.cells import folded
from svmqp.errors import InputError
from svmqp.files import decode
from svmqp.homework.marking.marks import check_settings, checked_points
from svmqp.homework.marking.parts import FORMS, canonical
from svmqp.homework.planting.kinds import plan, plant
from svmqp.homework.planting.machines import Machine
from svmqp.homework.planting.programs import Program
from svmqp.homework.planting.variant import Variant, require

FORMAT = 1
_SETTINGS = {
    "title": "Homework",
    "roster": "roster.csv",
    "id_column": "",
    "instructions": "",
    "upload_column": "",
}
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

follow_through = 0.5   # the share for a part that follows from the student's own earlier mistake
decimals = 3           # a number may be a fraction, or have this many places

# kind          options                                     parts
# hard_margin   points dimension support                    w b alpha margin support
# soft_margin   points dimension free at_C C                w b alpha margin support xi
# kernel        points dimension free at_C C degree         b alpha margin support
# regression    points dimension free at_C C epsilon        w b alpha alpha_star xi xi_star support
# qp, lp        variables inequalities active equalities    x lam nu active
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
kind = "soft_margin"
points = 6
free = 2
at_C = 1
C = 1
marks = {{ alpha = 4, w = 2, b = 2, xi = 1, objective = 1 }}

[[question]]
name = "q3"
kind = "qp"
inequalities = 3
active = 1
marks = {{ x = 4, active = 2, lam = 3, objective = 1 }}
"""


@dataclass(frozen=True)
class Question:
    """`marks` has the points for each part, in the order of the sheet."""

    name: str
    structure: Machine | Program
    marks: dict[str, float]
    by_hand: dict[str, float]

    @property
    def out_of(self) -> float:
        """What the whole question is worth."""
        return fsum([*self.marks.values(), *self.by_hand.values()])

    @property
    def fields(self) -> dict[str, tuple[str, str]]:
        """Each box to fill in, such as "q1.w" or "q1.dual.P", with its part and its letter."""
        return {
            ".".join(filter(None, (self.name, part, letter))): (part, letter)
            for part in self.marks
            for letter in ("PcGhAk" if part in FORMS else [""])
        }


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

    def variants(self, identifier: str) -> list[Variant]:
        """One student's problems. They depend on nobody else, and do not give the seed away."""
        variants = []
        for question in self.questions:
            message = f"{question.name.lower()} {folded(identifier)}".encode()
            seed = hmac.digest(self.seed.encode(), message, "sha256").hex()
            try:
                variants.append(plant(question.structure, seed))
            except InputError as error:
                raise InputError(f"Question {question.name}: {error}") from None
        return variants


def template() -> str:
    """A commented file with a fresh seed."""
    return _TEMPLATE.format(format=FORMAT, seed=secrets.token_hex(16))


def read_assignment(path: Path) -> Assignment:
    """The assignment, with every setting checked."""
    if not path.is_file():
        raise InputError(f"There is no {str(path)!r}. Name the folder that init wrote.")
    try:
        return _assignment(tomllib.loads(decode(path.read_bytes())[0]))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path.name} is not valid TOML: {error}. Text and fractions need straight quotes, "
            'as in C = "1/2", and a path needs / between its folders.'
        ) from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _assignment(document: dict[str, Any]) -> Assignment:
    version, seed = document.pop("format", None), document.pop("seed", None)
    require(version is not None, f"It has no format. Begin it with format = {FORMAT}.")
    require(version == FORMAT, f"It has format {version!r}, not {FORMAT}. Upgrade svmqp.")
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
        try:
            questions.append(_question(name, table))
        except InputError as error:
            raise InputError(f"Question {name}: {error}") from None
    names = {question.name.lower() for question in questions}
    require(len(names) == len(questions), "Two questions have one name. Give each its own.")
    return Assignment(seed=seed, questions=tuple(questions), **values)


def _question(name: Any, table: dict[str, Any]) -> Question:
    require(
        isinstance(name, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9]{0,19}", name),
        "Its name heads columns, so give a letter and then letters or digits, as in 'q1'.",
    )
    marks, kind = table.pop("marks", None), table.pop("kind", None)
    require(
        isinstance(marks, dict) and not isinstance(table.get("points"), dict),
        "Say what its parts are worth, as in marks = { w = 2, b = 1 }.",
    )
    by_hand = table.pop("by_hand", {})
    structure = plan(kind, table)
    marks, parts = {canonical(key): value for key, value in marks.items()}, _parts(structure)
    for part in marks:
        require(part in parts, f"It has no part {part!r}. Choose from {', '.join(parts)}.")
    return Question(name, structure, checked_points(marks), by_hand and checked_points(by_hand))


def _parts(s: Machine | Program) -> list[str]:
    if isinstance(s, Program):
        own = "x" + " lam active" * bool(s.inequalities) + " nu" * bool(s.equalities)
    elif s.epsilon:
        own = "w b alpha alpha_star xi xi_star support"
    else:
        own = "w " * (s.degree == 1) + "b alpha margin support" + " xi" * bool(s.C)
    return [*own.split(), "objective", *FORMS]
