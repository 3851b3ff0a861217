"""What the students handed in. It is data, and nothing in it is ever run."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from svmqp.data.wording import listed, quoted
from svmqp.display.letters import spelled
from svmqp.errors import InputError
from svmqp.files import decode
from svmqp.formats import parse_object
from svmqp.homework.batch.downloads import Download, File, Origin, TooMuch
from svmqp.homework.batch.matching import Clue, matched, row_clues, row_order
from svmqp.homework.batch.roster import Roster, Student
from svmqp.homework.batch.tables import heading, read_grid
from svmqp.homework.papers.markup import EATEN_BACKSLASH

FORMAT = 1
MAX_ANSWER_BYTES = 200_000
MAX_TABLE_BYTES = 20 * 2**20

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".txt")


@dataclass(frozen=True)
class HandIn:
    """`source` is where it stands. `student` is None if nobody on the roster has `claimed`.

    `answers` has each box that was filled in, and `fault` says why they cannot be used. Work that
    may be either of two students' is listed for each, with the `doubt`, and not `is_sure`.
    """

    source: str
    student: Student | None = None
    claimed: str = ""
    answers: dict[str, Any] = field(default_factory=dict)
    sheet: str = ""
    fault: str = ""
    doubt: str = ""
    is_sure: bool = True
    attempt: tuple[int, ...] = ()  # a later one is larger
    table: str = ""  # the file, if this is one of its rows
    is_attachment: bool = False  # such as a scan, a receipt or a notebook


def read_submissions(path: Path, roster: Roster, fields: list[str]) -> list[HandIn]:
    """The rows of a table, or all that is in a folder or a zip."""
    if not path.exists():
        raise InputError(f"There is no {str(path)!r}. Name a folder or zip of answers, or a table.")
    try:
        download = Download(path, roster)
        if path.is_file() and path.suffix.lower() in _TABLES and ".json" not in path.suffixes:
            return [
                s for file in download.files for s in _rows(file, Origin([], ()), roster, fields)
            ]
        origins = [download.origin(file.source) for file in download.files]
        uploaders = [c for origin in origins for c in origin.clues if c.where == "the uploader"]
        if not any(clue.students for clue in uploaders):  # then this roster cannot tell them
            origins = [o._replace(clues=[c for c in o.clues if c.students]) for o in origins]
        found = [
            one
            for file, origin in zip(download.files, origins, strict=True)
            for one in _file(file, origin, roster, fields)
        ]
    except (InputError, TooMuch) as error:
        raise InputError(f"The answers {quoted(path.name)}: {error}") from None
    return _with_owners(found)


def _file(file: File, origin: Origin, roster: Roster, fields: list[str]) -> list[HandIn]:
    name = PurePosixPath(file.source.lower())
    is_json = ".json" in name.suffixes[-2:]  # Notepad adds .txt
    one = HandIn(file.source, attempt=origin.attempt, is_attachment=True)
    try:
        if is_json:
            return _saved(file, origin, roster, fields)
        if name.suffix in _TABLES:
            return [*_rows(file, origin, roster, fields)]
    except InputError as error:
        # A table that has no answers in it is somebody's working.
        is_attachment = not is_json or "answer" not in name.name
        is_plain = name.suffix == ".txt" and not is_json
        one = replace(one, fault="" if is_plain else str(error), is_attachment=is_attachment)
    if name.suffix == ".ipynb":
        one = replace(one, fault="A notebook is never run. Ask for the file that it saves.")
    return _credited(one, origin.clues)


def _credited(one: HandIn, clues: list[Clue]) -> list[HandIn]:
    """The submission, once for each student whose it may be."""
    students, is_sure, doubt = matched(clues)
    # A mistyped identifier is a slip. An uploader who is not on the roster is somebody else.
    is_sure = is_sure and all(clue.students for clue in clues if clue.where == "the uploader")
    one = replace(one, claimed=next((clue.text for clue in clues), ""))
    return [replace(one, student=s, is_sure=is_sure, doubt=doubt) for s in students] or [one]


def _with_owners(found: list[HandIn]) -> list[HandIn]:
    """A file that names nobody belongs to the one student whose answers are in its folder."""
    owners = defaultdict(set)
    for one in found:
        if one.student:
            owners[PurePosixPath(one.table or one.source).parent].add(one.student)
    owners.pop(PurePosixPath(), None)
    for i, one in enumerate(found):
        beside = owners.get(PurePosixPath(one.source).parent, set())
        if one.is_attachment and not one.student and not one.claimed and len(beside) == 1:
            found[i] = replace(one, student=min(beside))
    return [one for one in found if one.student or not one.source.endswith("index.html")]


def _saved(file: File, origin: Origin, roster: Roster, fields: list[str]) -> list[HandIn]:
    content = file.read(MAX_ANSWER_BYTES)
    try:
        document = parse_object(decode(content)[0], parse_constant=str)
    except ValueError as error:
        raise InputError(f"It is not valid JSON: {error}. Ask for it to be saved again.") from None
    claimed, answers = document.get("student"), document.get("answers")
    if not isinstance(claimed, str | int) or not isinstance(answers, dict):
        raise InputError(
            "It lacks the student or the answers. Ask for the file that a sheet saves."
        )
    claimed, version = str(claimed), document.get("format")
    names = box_names(fields)
    given = {names.get(key) or names.get(box_key(key)): value for key, value in answers.items()}
    fault = ""
    if str(version) != str(FORMAT):
        fault = f"It has format {quoted(version)}, and this svmqp reads {FORMAT}."
    elif unknown := [key for key in answers if key not in names and box_key(key) not in names]:
        fault = f"It answers {listed(unknown)}, which the sheet does not ask for."
    elif len(given) < len(answers):
        fault = "It gives one answer twice, in two spellings."
    elif any(_is_deep(value) for value in answers.values()):
        fault = "An answer in it is nested too deeply. Ask for it to be saved again."
    one = HandIn(
        file.source,
        answers={
            name: _with_backslashes(value)
            for name, value in given.items()
            if name and not fault and value is not None and str(value).strip()
        },
        sheet=str(document.get("sheet") or ""),
        fault=fault,
        attempt=origin.attempt,
    )
    claim = Clue("the student in it", claimed, roster.identified(claimed))
    return _credited(one, [claim, *origin.clues])


def _with_backslashes(value: Any) -> Any:
    r"""Python and JSON read the \f of \frac as a form feed. No answer holds one, so put it back.

    >>> print(_with_backslashes("\frac{1}{2} \times \alpha"))
    \frac{1}{2} \times \alpha
    """
    if not isinstance(value, str):
        return value
    letters = dict(zip("\a\b\f\v\t\r\n", "abfvtrn", strict=True))
    return EATEN_BACKSLASH.sub(lambda match: "\\" + letters[match[0]], value)


def _rows(file: File, origin: Origin, roster: Roster, fields: list[str]) -> Iterator[HandIn]:
    names = box_names(fields)
    advice = f"the parts, such as {fields[0]!r}. Head the columns as in answers.xlsx."
    content = io.BytesIO(file.read(MAX_TABLE_BYTES))
    keys = {*map(box_key, fields)}
    grid = read_grid(content, lambda cells: sum(box_key(cell) in keys for cell in cells), advice)
    # A Google quiz follows each question with "… [Score]" and "… [Feedback]".
    added = {
        j
        for j, cell in enumerate(grid.header)
        if cell.endswith("]") and cell.rpartition(" [")[0] in grid.header[:j]
    }
    boxes = [
        None if j in added else names.get(cell) or names.get(box_key(cell))
        for j, cell in enumerate(grid.header)
    ]
    if absent := [name for name in fields if boxes.count(name) != 1]:
        raise InputError(
            f"There must be one column for each of {listed(absent)}. Correct the header."
        )
    answers = added | {j for j, box in enumerate(boxes) if box}
    clues = row_clues(grid, roster, answers)
    if grid.rows and not origin.clues and not any(clues(row.cells) for row in grid.rows):
        raise InputError(
            f"No column says whose answers these are. Add the column {quoted(roster.column)}."
        )
    headings = [*map(heading, grid.header)]
    for row, rank in zip(grid.rows, row_order(grid, answers), strict=True):
        one = HandIn(
            f"{file.source}, line {row.line}",
            answers={
                box: cell for box, cell in zip(boxes, row.cells, strict=False) if box and cell
            },
            sheet=row.cells[headings.index("sheet")] if "sheet" in headings else "",
            attempt=(*origin.attempt, rank),
            table=file.source,
        )
        if grid.is_ragged(row):
            fault = "It has more cells than the header: an answer with commas needs quotes."
            one = replace(one, fault=fault)
        yield from _credited(one, clues(row.cells) + origin.clues)


def _is_deep(value: Any, room: int = 4) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(room == 0 or _is_deep(item, room - 1) for item in inner)


def box_names(fields: list[str]) -> dict[str, str]:
    """Each box under its own name, and under its `box_key` unless another box shares that."""
    keys = [*map(box_key, fields)]
    loose = {key: name for key, name in zip(keys, fields, strict=True) if keys.count(key) == 1}
    return loose | {name: name for name in fields}


def box_key(name: str) -> str:
    """What the spellings of a box's name, such as "Q1: α" and "q1.alpha", have in common."""
    return "".join(map(spelled, heading(name).replace("lambda", "λ").replace("*", " star")))
