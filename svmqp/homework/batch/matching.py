"""Whose work is it? Every clue is heard: each identifier, the name, the file and its folder."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from svmqp.data.wording import quoted
from svmqp.homework.batch.roster import (
    Roster,
    Student,
    Students,
    identifier_columns,
    is_small,
    name_columns,
)
from svmqp.homework.batch.tables import TextTable, heading

_TIME = re.compile(r".*\d[-/.] ?\d.*\b\d\d?[:.]\d\d\b.*")


class Clue(NamedTuple):
    """`where` holds `text`, which fits these `students`.

    A name that was typed `is_weak`: alone it proves nothing, and one that fits nobody is no fault.
    """

    where: str
    text: str
    students: Students
    is_weak: bool = False

    def __str__(self) -> str:
        who = " or ".join(student.id for student in sorted(self.students)) or "nobody on the roster"
        said = f"{self.where} is {quoted(self.text)}"
        return said if who == self.text else f"{said} ({who})"


class Match(NamedTuple):
    """The `students` who may have handed it in. Unless it `is_sure`, none of them is credited."""

    students: tuple[Student, ...]
    is_sure: bool
    doubt: str = ""


def matched(clues: Sequence[Clue]) -> Match:
    """Sure if the clues that fit anybody agree on one student, and are more than a typed name."""
    fitting = [clue for clue in clues if clue.students]
    if not fitting:
        return Match((), False)
    heard = [clue for clue in clues if clue.students or not clue.is_weak]
    said = ", and ".join(map(str, heard))
    said = f"{said[0].upper()}{said[1:]}."
    common = frozenset.intersection(*(clue.students for clue in fitting))
    if len(common) == 1 and not all(clue.is_weak for clue in fitting):
        return Match(tuple(common), True, said if len(heard) > len(fitting) else "")
    everybody = common or frozenset.union(*(clue.students for clue in fitting))
    return Match(tuple(sorted(everybody)), False, said)


def row_clues(
    grid: TextTable, roster: Roster, answers: Collection[int]
) -> Callable[[list[str]], list[Clue]]:
    """What a row's cells say of its student. `answers` are the columns that hold no clue."""
    headings = ["" if j in answers else heading(cell) for j, cell in enumerate(grid.header)]
    columns = [[row.cells[j] for row in grid.rows if row.cells[j]] for j in range(len(headings))]
    headed, names = identifier_columns(headings, roster.column), name_columns(headings)
    # Under a heading in another language, identifiers are known by being on the roster.
    unheaded = [
        j
        for j, cells in enumerate(columns)
        if j not in (*answers, *headed, *names)
        and sum(not is_small(c) and bool(roster.identified(c, exactly=True)) for c in cells)
        > len(cells) / 2
    ]
    known = [j for j in headed + unheaded if any(map(roster.identified, columns[j]))]
    times = [j for j, cells in enumerate(columns) if cells and all(map(_TIME.fullmatch, cells))]

    def is_running_number(j: int) -> bool:
        """A form numbers its responses under "ID", before their times and its own questions."""
        if headings[j] != "id" or not all(re.fullmatch(r"[1-9]\d{0,3}", c) for c in columns[j]):
            return False
        if heading(roster.column) == "id" and not times:
            return False
        return (bool(times) and j < times[0]) or len({*headed, *unheaded} - {*names}) > 1

    known = [j for j in known if not is_running_number(j)]
    # With nobody found, the best column still says what each row claims.
    known = known or [j for j in headed if j not in names and not is_running_number(j)][:1]

    def clues(cells: list[str]) -> list[Clue]:
        found = [
            Clue(f"its {grid.header[j][:40]}", cells[j], roster.identified(cells[j]))
            for j in known
            if cells[j]
        ]
        if name := " ".join(cells[j] for j in names if j not in known).strip():
            found.append(Clue("its name", name, roster.named(name), is_weak=True))
        return found

    return clues
