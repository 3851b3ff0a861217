"""The class list, as a learning platform exports it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from svmqp.data.cells import folded, tidy
from svmqp.data.header import FileRow
from svmqp.data.wording import listed, quoted
from svmqp.errors import InputError
from svmqp.homework.batch.tables import TextTable, heading, read_grid

SAMPLE = "ID number,Name\n001,Student One\n002,Student Two\n007,Student Seven\n"

# Names for a column of identifiers, best first. Problems are drawn from the best one that a roster
# has, so a new name goes at the end.
_IDENTIFIERS = (
    r"id ?number|(student|sis user|org ?defined) ?(id|number|no)|matri[ck]\w+( number)?",
    r"(student )?identifier|user ?(name|id)|(sis )?login( id)?",
    r"id",
    r"e ?mail( address)?",
    r"(what is|enter|please enter)? ?your (student )?(id|number|identifier)( number)?",
    r"student",
    r"sid|id ?\d|integration id|id ?nummer|e ?mail ?adresse",
)
_FULL_NAME = r"(full |student |your )?name|student"
_NAMES = (r"(first|given) ?names?|forenames?|vorname", r"(last|family|sur) ?name|nachname")
_PARTICIPANT = re.compile(r"(?i)participant (\d+)")
_FILLER = re.compile(r"points possible|(class )?(total|average|mean)\b.*")
_TEST_STUDENT = re.compile(r"student, test|test student|.*_previewuser|(zz)?demo (zz)?student")
_STAFF = re.compile(
    r"(?i)instructor|teach|lecturer|professor|tutor|grader|reader|observer|designer|manager|"
    r"admin|builder|staff|\bta\b"
)


class Student(NamedTuple):
    """`name` may be empty."""

    id: str
    name: str


Students = frozenset[Student]


class Roster:
    """The `students`, the `grid` as it was exported, and the `notes` on how it was read.

    `keys` has the text from which each student's problems are drawn, `identifiers` all by which a
    student is known, and `on_line` the student in each row.
    """

    def __init__(self, grid: TextTable, at: int) -> None:
        self.grid, self.column, self._at = grid, grid.header[at], at
        self.keys: dict[Student, str] = {}
        self.identifiers: dict[Student, list[str]] = {}
        self.on_line: dict[int, Student] = {}
        self._index: dict[tuple[str, str], set[Student]] = defaultdict(set)
        self._headings = [*map(heading, grid.header)]
        self._names = [j for j in name_columns(self._headings) if j != at]
        self._others = [
            j
            for j in dict.fromkeys([*identifier_columns(self._headings), *_address_columns(grid)])
            if j != at and j not in self._names
        ]
        self._remarks: dict[str, list[str]] = defaultdict(list)
        for row in grid.rows:
            self._add(row)
        self.students = list(self.keys)
        self.notes = [f"Students are identified by the roster's column {quoted(self.column)}."]
        for remark, names in self._remarks.items():
            self.notes.append(f"{remark}: {listed(names, len(names))}.")

    def identified(self, text: str, *, exactly: bool = False) -> Students:
        """Who has this identifier. Unless `exactly`, the 7 that a spreadsheet made finds 007."""
        key = _bare(text)
        found = self._found("id", key) or self._found("other", key)
        return found if found or exactly else self._found("number", _without_zeros(key))

    def named(self, text: str) -> Students:
        """Who has this name, with its words in either order and with or without accents."""
        return self._found("name", "".join(_words(text)))

    def numbered(self, number: str) -> Students:
        """Who has this number inside the platform."""
        return self._found("platform", number)

    def with_login(self, text: str) -> Students:
        """Who has this identifier, or an e-mail address that begins with it."""
        return self.identified(text, exactly=True) or self._found("login", folded(text))

    def keep_keys(self, earlier: Mapping[str, Sequence[str]]) -> None:
        """Let students keep the sheets that they have, though the roster's columns have changed."""
        taken = set(self.keys.values())
        for key, identifiers in earlier.items():
            found = {s for text in (key, *identifiers) for s in self.identified(text, exactly=True)}
            if key not in taken and len(found) == 1 and self.keys[min(found)] not in earlier:
                self.keys[min(found)] = key

    def _found(self, sort: str, key: str) -> Students:
        return frozenset(self._index.get((sort, key), ()) if key else ())

    def _add(self, row: FileRow) -> None:
        if self.grid.is_ragged(row):
            raise InputError(
                f"Line {row.line} has more cells than the header ({listed(row.cells)}). "
                "Put quotes round a name that holds the separator."
            )
        cells = [*map(tidy, row.cells)]
        name = tidy(" ".join(cells[j] for j in self._names))
        # A small number under "ID" counts the rows, and could be another student's identifier.
        counters = [cells[j] for j in self._others if self._headings[j] == "id"]
        others = [cells[j] for j in self._others if self._headings[j] != "id"]
        others = [text for text in others + [c for c in counters if not is_small(c)] if text]
        key = next(filter(None, [cells[self._at], *others, name]), "")
        if reason := self._why_left_out(cells, key, name):
            self._remarks[f"Left out, as {reason}"].append(name or key or next(filter(None, cells)))
            return
        if re.fullmatch(r"(?i)\d[.,]\d+e\+\d+", key):
            raise InputError(
                f"A spreadsheet has rounded the identifier on line {row.line} to {key}. "
                "Export the roster again, and do not save it from a spreadsheet."
            )
        shown = key.removeprefix("#") or key  # Brightspace puts # before each identifier
        is_canvas = any(text.startswith("sis ") for text in self._headings)
        numbers = (
            [cells[self._headings.index("id")]] if is_canvas and "id" in self._headings else []
        )
        if participant := _PARTICIPANT.fullmatch(key):  # Moodle does not tell students this number
            shown, numbers = next(iter(others), key), [participant[1]]
        student = Student(shown, name)
        if same := self._found("id", _bare(shown)):
            if folded(min(same).name) != folded(name):
                raise InputError(
                    f"{quoted(min(same).name)} and {quoted(name)} on line {row.line} both have "
                    f"the identifier {quoted(shown)}. Give each their own."
                )
            self._remarks["Listed twice, and given one sheet"].append(name or shown)
            self.on_line[row.line] = min(same)
            return
        if not cells[self._at]:
            remark = "Identified in another way, because that column is empty for them"
            self._remarks[remark].append(f"{name} ({shown})" if name not in ("", shown) else shown)
        self.keys[student], self.on_line[row.line] = folded(key), student
        self.identifiers[student] = [*dict.fromkeys(map(_bare, [key, *others]))]
        self._enter(student, numbers)

    def _why_left_out(self, cells: list[str], key: str, name: str) -> str:
        roles = [c for c, h in zip(cells, self._headings, strict=False) if h in ("role", "roles")]
        has_own = bool(cells[self._at]) and self._headings[self._at] != "id"
        if not key or (key == name and _FILLER.fullmatch(folded(name))):
            return "rows that name no student"
        if folded(key).endswith("_previewuser") or (
            _TEST_STUDENT.fullmatch(folded(name))
            and (not has_own or {"sis login id", "username"} & set(self._headings))
        ):
            return "the platform's test student"
        if any(_STAFF.search(role) and "student" not in folded(role) for role in roles):
            return "staff"
        return ""

    def _enter(self, student: Student, numbers: list[str]) -> None:
        words, identifiers = _words(student.name), self.identifiers[student]
        entries = {
            "id": [_bare(student.id)],
            "other": identifiers,
            "number": [*map(_without_zeros, identifiers)],
            "login": [text.partition("@")[0] for text in identifiers],
            "platform": numbers,
            "name": ["".join(words[i:] + words[:i]) for i in range(len(words))],
        }
        for sort, keys in entries.items():
            for key in keys:
                self._index[sort, key].add(student)


def identifier_columns(headings: list[str], named: str = "") -> list[int]:
    """The columns that may hold identifiers, best first."""
    patterns = [re.escape(heading(named)), *_IDENTIFIERS] if named else _IDENTIFIERS
    found = [j for p in patterns for j, text in enumerate(headings) if re.fullmatch(p, text)]
    return list(dict.fromkeys(found))


def name_columns(headings: list[str]) -> list[int]:
    """The columns that together give a person's name."""
    first, last, full = (
        [j for j, text in enumerate(headings) if re.fullmatch(pattern, text)][:1]
        for pattern in (*_NAMES, _FULL_NAME)
    )
    return first + last if first and last else first + full + last


def is_small(cell: str) -> bool:
    """Whether the cell could be a count, or the number of a row."""
    return bool(re.fullmatch(r"(0|[1-9]\d{0,2})(\.0)?", cell))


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
        for at in columns([*map(heading, grid.header)]):
            if any(row.cells[at] for row in grid.rows) and (roster := Roster(grid, at)).students:
                return roster
        raise InputError("No student has an identifier. Export it again.")
    except InputError as error:
        raise InputError(f"The roster {quoted(path.name)}: {error}") from None


def _address_columns(grid: TextTable) -> list[int]:
    """E-mail addresses are known by their form, in whatever language the heading is."""
    columns = ([row.cells[j] for row in grid.rows if row.cells[j]] for j in range(len(grid.header)))
    return [
        j
        for j, cells in enumerate(columns)
        if cells and all(re.fullmatch(r"[^\s@]+@\S+", cell) for cell in cells)
    ]


def _bare(identifier: str) -> str:
    return folded(identifier).removeprefix("#") or folded(identifier)


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(c for c in letters if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain)


def _without_zeros(identifier: str) -> str:
    match = re.fullmatch(r"0*([0-9]+)(\.0)?", identifier)
    return match[1] if match else identifier
