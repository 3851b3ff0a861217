"""What the students handed in. It is data, and nothing in it is ever run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from svmqp.data.wording import listed, quoted
from svmqp.errors import InputError
from svmqp.files import decode
from svmqp.formats import parse_object
from svmqp.homework.batch.roster import Roster, Student, identifier_columns
from svmqp.homework.batch.tables import heading, read_grid

FORMAT = 1
MAX_ANSWER_BYTES = 200_000
MAX_TABLE_BYTES = 20 * 2**20

_TABLES = (".csv", ".tsv", ".xlsx", ".txt")
_GREEK = {"α": "alpha", "ξ": "xi", "λ": "lam", "lambda": "lam", "ν": "nu", "*": " star"}
_NOT_ANSWERS = {
    ".ipynb": "A notebook is never run. Ask for the file that its last cell saves.",
    ".zip": "This is an archive. Unpack it.",
}


@dataclass(frozen=True)
class Submission:
    """`source` is where it stands. `student` is None if nobody on the roster has `claimed`.

    `answers` has each box that was filled in, and `fault` says why they cannot be used.
    """

    source: str
    student: Student | None
    claimed: str = ""
    answers: dict[str, Any] = field(default_factory=dict)
    sheet: str = ""
    fault: str = ""
    table: str = ""  # the file, if this is one of its rows
    is_attachment: bool = False  # such as a scan or a notebook, which may come with the answers


def read_submissions(path: Path, roster: Roster, fields: list[str]) -> list[Submission]:
    """The rows of a table, or all that is in a folder and the folders inside it."""
    if not path.exists():
        raise InputError(f"There is no {str(path)!r}. Name a folder of answers, or a table.")
    if not path.is_dir() and path.suffix.lower() not in (".json", *_NOT_ANSWERS):
        try:
            return [*_rows(path, path.name, roster, fields)]
        except InputError as error:
            raise InputError(f"The answers {quoted(path.name)}: {error}") from None
    found: list[Submission] = []
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        source = file.relative_to(path if path.is_dir() else path.parent)
        # Editors and systems leave such files behind.
        if not file.is_dir() and not any(p.startswith((".", "~$", "__MAC")) for p in source.parts):
            found += _file(file, source.as_posix(), roster, fields)
    return found


def _file(path: Path, source: str, roster: Roster, fields: list[str]) -> list[Submission]:
    suffixes = [suffix.lower() for suffix in path.suffixes]
    is_json = ".json" in suffixes[-2:]  # Notepad adds .txt
    is_data = is_json or path.suffix.lower() in _TABLES
    try:
        if not is_data or not path.is_file():
            raise InputError(_NOT_ANSWERS.get(path.suffix.lower(), "This is no answer file."))
        if is_json:
            return [_saved(path, source, roster, fields)]
        return [*_rows(path, source, roster, fields)]
    except (InputError, OSError) as error:
        owner = _named_in(source, roster)
        is_other = not is_json and (not is_data or path.suffix.lower() == ".txt")
        return [Submission(source, owner, fault=str(error), is_attachment=is_other)]


def _named_in(source: str, roster: Roster) -> Student | None:
    """The one student whose identifier stands in the path."""
    text = re.sub(r" ?\(\d+\)", "", source).casefold()  # a browser numbers its downloads so
    named = [
        student
        for student in roster.students
        if student.id.casefold() in text
        and re.search(rf"(?<![^\W_]){re.escape(student.id.casefold())}(?![^\W_])", text)
    ]
    return named[0] if len(named) == 1 else None


def _saved(path: Path, source: str, roster: Roster, fields: list[str]) -> Submission:
    if path.stat().st_size > MAX_ANSWER_BYTES:
        raise InputError(f"It is past the limit of {MAX_ANSWER_BYTES:,} bytes for an answer file.")
    try:
        document = parse_object(decode(path.read_bytes())[0], parse_constant=str)
    except ValueError as error:
        raise InputError(f"It is not valid JSON: {error}. Ask for it to be saved again.") from None
    claimed, answers = document.get("student"), document.get("answers")
    if not isinstance(claimed, str | int) or not isinstance(answers, dict):
        raise InputError(
            "It lacks the student or the answers. Ask for the file that a sheet saves."
        )
    claimed, version = str(claimed), document.get("format")
    names = {_box(name): name for name in fields}
    given = {names.get(_box(key)): value for key, value in answers.items()}
    fault = ""
    if str(version) != str(FORMAT):
        fault = f"It has format {quoted(version)}, and this svmqp reads {FORMAT}."
    elif unknown := [key for key in answers if _box(key) not in names]:
        fault = f"It answers {listed(unknown)}, which the sheet does not ask for."
    elif len(given) < len(answers):
        fault = "It gives one answer twice, in two spellings."
    elif any(_is_deep(value) for value in answers.values()):
        fault = "An answer in it is nested too deeply. Ask for it to be saved again."
    given = given if not fault else {}
    filled = {name: value for name, value in given.items() if name and value not in (None, "")}
    sheet = str(document.get("sheet") or "")
    return Submission(source, roster.find(claimed), claimed, filled, sheet, fault)


def _rows(path: Path, source: str, roster: Roster, fields: list[str]) -> Iterator[Submission]:
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise InputError(f"It is past the limit of {MAX_TABLE_BYTES >> 20} MiB for a table.")
    names = {_box(name): name for name in fields}
    advice = f"the parts, such as {fields[0]!r}. Head the columns as in answers.xlsx."
    grid = read_grid(path, lambda cells: sum(_box(cell) in names for cell in cells), advice)
    boxes, headings = [*map(_box, grid.header)], [*map(heading, grid.header)]
    if absent := [name for box, name in names.items() if boxes.count(box) != 1]:
        raise InputError(f"There must be one column for each of {listed(absent)}. Mend the header.")
    candidates = identifier_columns(headings, roster.column)
    if "completion time" in headings:  # Microsoft Forms calls the number of a response its ID
        candidates = [j for j in candidates if headings[j] != "id"]
    if not candidates:
        raise InputError(f"No column says whose each row is. Head one {quoted(roster.column)}.")
    at = max(candidates, key=lambda j: sum(bool(roster.find(r.cells[j])) for r in grid.rows))
    for row in grid.rows:
        cells = {name: row.cells[boxes.index(box)] for box, name in names.items()}
        sheet = row.cells[headings.index("sheet")] if "sheet" in headings else ""
        fault = "It has more cells than the header: an answer with commas needs quotes."
        yield Submission(
            f"{source}, line {row.line}",
            roster.find(row.cells[at]),
            row.cells[at],
            {name: cell for name, cell in cells.items() if cell},
            sheet,
            fault * grid.is_ragged(row),
            table=source,
        )


def _is_deep(value: Any, room: int = 4) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(room == 0 or _is_deep(item, room - 1) for item in inner)


def _box(name: str) -> str:
    text = heading(name)
    for letter, spelled in _GREEK.items():
        text = text.replace(letter, spelled)
    return text
