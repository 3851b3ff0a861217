"""The class list, as a learning platform exports it."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from svmqp.data.cells import folded, tidy
from svmqp.data.wording import listed, places, quoted
from svmqp.errors import InputError
from svmqp.homework.batch.tables import Grid, heading, read_grid

SAMPLE = "ID number,Name\n001,Student One\n002,Student Two\n007,Student Seven\n"

# Names for a column of identifiers, best first. A bare "ID" may be the platform's own counter.
_IDENTIFIERS = (
    r"id ?number|(student|sis user|org ?defined) ?(id|number|no)|matri[ck]\w+( number)?",
    r"(student )?identifier|user ?(name|id)|(sis )?login( id)?",
    r"id",
    r"e ?mail( address)?",
    r"(what is|enter|please enter)? ?your (student )?(id|number|identifier)( number)?",
    r"student",
)
_FULL_NAME = r"(full |student )?name|student"
_NAMES = (r"(first|given) ?names?|forenames?|vorname", r"(last|family|sur) ?name|nachname")


class Student(NamedTuple):
    """`name` may be empty."""

    id: str
    name: str


class Roster:
    """The students, and the `notes` on how they were read."""

    def __init__(self, students: Iterable[Student], column: str, notes: list[str]) -> None:
        self.students, self.column, self.notes = list(students), column, notes
        self._by_id = {folded(student.id): student for student in self.students}
        self._by_number: dict[str, list[Student]] = {}
        for key, student in self._by_id.items():
            self._by_number.setdefault(_without_zeros(key), []).append(student)

    def find(self, identifier: str) -> Student | None:
        """The student, even if a spreadsheet has made 7 of 007, unless that fits two."""
        alike = self._by_number.get(_without_zeros(key := folded(identifier)), [])
        return self._by_id.get(key) or (alike[0] if len(alike) == 1 else None)


def identifier_columns(headings: list[str], named: str = "") -> list[int]:
    """The columns that may hold identifiers, best first."""
    patterns = [re.escape(heading(named))] * bool(named) + list(_IDENTIFIERS)
    found = [j for p in patterns for j, text in enumerate(headings) if re.fullmatch(p, text)]
    return list(dict.fromkeys(found))


def read_roster(path: Path, id_column: str = "") -> Roster:
    """The students in a CSV or xlsx file."""

    def columns(headings: list[str]) -> list[int]:
        if id_column:
            return [j for j, text in enumerate(headings) if text == heading(id_column)]
        return identifier_columns(headings)

    wanted = f"the id_column {quoted(id_column)}." if id_column else "a column of identifiers."
    try:
        advice = "Head one 'ID number', or name yours as id_column in assignment.toml."
        grid = read_grid(path, lambda headings: bool(columns(headings)), f"{wanted} {advice}")
        headings = [*map(heading, grid.header)]
        for at in columns(headings):
            if any(row.cells[at] for row in grid.rows):
                return _roster(grid, headings, at)
        raise InputError("No student has an identifier. Export it again.")
    except InputError as error:
        raise InputError(f"The roster {quoted(path.name)}: {error}") from None


def _roster(grid: Grid, headings: list[str], at: int) -> Roster:
    def named(pattern: str) -> list[int]:
        return [j for j, text in enumerate(headings) if j != at and re.fullmatch(pattern, text)][:1]

    first, last = map(named, _NAMES)
    name_columns = first + last if first and last else first + named(_FULL_NAME) + last
    students: dict[str, Student] = {}
    nameless, repeated = [], []
    for row in grid.rows:
        student = Student(tidy(row.cells[at]), tidy(" ".join(row.cells[j] for j in name_columns)))
        if grid.is_ragged(row):
            raise InputError(
                f"Line {row.line} has more cells than the header ({listed(row.cells)}). "
                "Put quotes round a name that holds the separator."
            )
        if re.fullmatch(r"(?i)\d[.,]\d+e\+\d+", student.id):
            raise InputError(
                f"A spreadsheet has rounded the identifier on line {row.line} to {student.id}. "
                "Export the roster again, and do not save it from a spreadsheet."
            )
        if not student.id:
            nameless.append(row.line)
        elif (other := students.get(folded(student.id))) is None:
            students[folded(student.id)] = student
        elif folded(other.name) == folded(student.name):
            repeated.append(row.line)
        else:
            raise InputError(
                f"{quoted(other.name)} and {quoted(student.name)} on line {row.line} both have "
                f"the identifier {quoted(student.id)}. Give each their own."
            )
    notes = [f"Students are identified by the roster's column {quoted(grid.header[at])}."]
    if nameless:
        notes.append(f"Left out, with no identifier: {places(nameless)} of the roster.")
    if repeated:
        notes.append(f"Left out, as repeats: {places(repeated)} of the roster.")
    return Roster(students.values(), grid.header[at], notes)


def _without_zeros(identifier: str) -> str:
    match = re.fullmatch(r"0*([0-9]+)(\.0)?", identifier)
    return match[1] if match else identifier
