"""marks/upload.csv: the roster in its platform's own layout, with the marks filled in."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from svmqp.data.wording import listed, quoted
from svmqp.display.text import number
from svmqp.errors import InputError
from svmqp.homework.batch.roster import Roster, Student
from svmqp.homework.batch.tables import TextTable, as_csv, heading


class Platform(NamedTuple):
    """A platform is known by a `sign` among its headings.

    `assignment` matches the heading of a column of marks, with its `title` and perhaps the `most`
    that it is worth. `new` is the heading for a column that we add.
    """

    sign: str
    assignment: str
    new: str = "{}"


_PLATFORMS = (
    Platform("SIS Login ID|SIS User ID", r"(?P<title>.*) \(\d+\)"),  # Canvas
    Platform("Maximum [Gg]rade", r"(?P<title>Grade)"),  # Moodle's worksheet
    Platform(  # Brightspace
        "End-of-Line Indicator",
        r"(?P<title>.*) Points Grade( <.*?MaxPoints:(?P<most>[\d.]+).*)?",
        "{} Points Grade",
    ),
    Platform(  # Blackboard
        r".*\[Total Pts:.*",
        r"(?!(Weighted )?Total \[)(?P<title>.*) \[Total Pts: (?P<most>[\d.]+).*",
    ),
    Platform("", r"(?!Course total)(\w+: )?(?P<title>.*) \((Real|Percentage|Letter)\)"),  # Moodle
)


def upload(
    roster: Roster, totals: Mapping[Student, float | None], out_of: float, title: str, named: str
) -> tuple[bytes, str]:
    """The file, and a sentence on its column. `named` is the lecturer's choice of column, if any.

    Other assignments' columns are left out, since importing them could undo later changes.
    """
    grid = roster.grid
    platform = next(
        (one for one in _PLATFORMS[:-1] if any(re.fullmatch(one.sign, c) for c in grid.header)),
        _PLATFORMS[-1],
    )
    matches = {
        j: m for j, c in enumerate(grid.header) if (m := re.fullmatch(platform.assignment, c))
    }
    at = _column(roster, matches, title, named)
    most = out_of if at is None else _most(grid, at, matches.get(at)) or out_of
    header, kept = list(grid.header), [j for j in range(len(grid.header)) if j not in matches]
    if at is None:
        header.append(platform.new.format(title))
        at = len(header) - 1
        kept.insert(len(kept) - (header[kept[-1]] == "End-of-Line Indicator"), at)
    else:
        kept = sorted({*kept, at})
    rows = [header]
    for row in grid.rows:
        cells = [*row.cells[: len(grid.header)], ""]
        if student := roster.on_line.get(row.line):
            total = totals.get(student)
            cells[at] = "" if total is None else f"{round(total * most / (out_of or 1), 2):.10g}"
        elif cells[0] == "Points Possible":
            cells[0], cells[at] = "    Points Possible", cells[at] or f"{most:.10g}"
        rows.append(cells)
    said = f"upload.csv has the marks under {quoted(header[at])}"
    if most != out_of:
        said += f", scaled from {number(out_of)} to the {number(most)} that it is worth there"
    if at == len(grid.header) and matches:
        said += ", a new column. To fill one of the roster's, name it as upload_column"
    # Only Moodle is known to expect a byte-order mark, and Excel needs one for accents.
    content = as_csv([[cells[j] for j in kept] for cells in rows])
    is_marked = "Maximum" in platform.sign or not (platform.sign or content[3:].isascii())
    return content if is_marked else content[3:], f"{said}."


def _column(
    roster: Roster, matches: dict[int, re.Match[str]], title: str, named: str
) -> int | None:
    """The column with that name, or else the only assignment if it has no marks yet."""
    header = roster.grid.header
    titles = {j: match["title"] for j, match in matches.items()}
    for texts in (dict(enumerate(header)), titles):
        for j, text in texts.items():
            if text == (named or title) or (texts is titles and _same(text, named or title)):
                return j
    if named:
        raise InputError(
            f"The roster has no upload_column {quoted(named)}. Choose from {listed(header, 30)}."
        )
    if len(matches) != 1:
        return None
    (at,) = matches
    marks = {row.cells[at] for row in roster.grid.rows if row.line in roster.on_line}
    return at if header[at] == "Grade" or marks <= {"", "-", "Needs Grading"} else None


def _same(one: str, other: str) -> bool:
    return heading(one.replace("(", " ")) == heading(other.replace("(", " "))


def _most(grid: TextTable, at: int, match: re.Match[str] | None) -> float | None:
    """What the platform says that the assignment is worth."""
    stated = [match.groupdict().get("most") if match else None]
    stated += [row.cells[at] for row in grid.rows if row.cells[0] == "Points Possible"]
    for j, cell in enumerate(grid.header):
        if heading(cell) == "maximum grade":
            stated += [row.cells[j] for row in grid.rows]
    numbers = (text for text in stated if text and re.fullmatch(r"\d+([.,]\d+)?", text))
    return next((float(text.replace(",", ".")) for text in numbers), None)
