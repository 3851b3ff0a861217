"""Whose work is it? All clues are compared: each identifier, the name, the file and its folder."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from svmqp.data.wording import quoted
from svmqp.errors import InputError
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
_DATE_AND_TIME = re.compile(
    r"(?i)\b(\d{1,4})[-/.] ?(\d\d?)[-/.] ?(\d{1,4})[.,]?[ T]+"
    r"(\d\d?)[:.](\d\d)(?:[:.](\d\d))?\s*(?:([ap])\.? ?m)?"
)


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

    def name_in(cells: list[str]) -> str:
        return " ".join(cells[j] for j in names if j not in known).strip()

    def is_contradicted(j: int) -> bool:
        """Whether the other clues name somebody else in most rows."""
        votes = []
        for _, cells in grid.rows:
            others = [roster.identified(cells[i]) for i in known if i not in counters]
            if students := roster.named(name_in(cells)).union(*others):
                votes.append(not students & roster.identified(cells[j]))
        return sum(votes) > len(votes) / 2

    # Under any heading, 1, 2, 3, … may count the rows, or may be the class in its order.
    counters = [j for j in known if _counts_rows(columns[j])]
    if known and known == counters and not names:
        for j in set(range(len(headings))) - {*answers, *known}:
            students = {*map(roster.identified, columns[j])} - {frozenset()}
            if len(students) > max(len(grid.rows) / 2, 1) and not _counts_rows(columns[j]):
                raise InputError(
                    f"Both {quoted(grid.header[known[0]])} and {quoted(grid.header[j])} could hold "
                    "the identifiers. Name the right column 'ID number', and delete the other."
                )
    ignored = [j for j in counters if is_contradicted(j)]
    known = [j for j in known if j not in ignored]
    headed = [j for j in headed if j not in ignored]
    # With nobody found, the best column still says what each row claims.
    known = known or [j for j in headed if j not in names and not is_running_number(j)][:1]

    def clues(cells: list[str]) -> list[Clue]:
        found = [
            Clue(f"its {grid.header[j][:40]}", cells[j], roster.identified(cells[j]))
            for j in known
            if cells[j]
        ]
        if name := name_in(cells):
            found.append(Clue("its name", name, roster.named(name), is_weak=True))
        return found

    return clues


def row_order(grid: TextTable, answers: Collection[int]) -> list[int]:
    """A number for each row, which is larger for a later one. A form's times decide, if it has any.

    The table may have been sorted, and a response that is edited keeps its row.
    """
    lines = [row.line for row in grid.rows]
    for j in sorted(set(range(len(grid.header))) - set(answers), reverse=True):
        if readings := _readings_of_times([row.cells[j] for row in grid.rows]):
            # 2/3 may be in February or in March. The rows are usually in one order or the other.
            monotone = [r for r in readings if r in (sorted(r), sorted(r, reverse=True))]
            ranks = {_ranks(times, lines) for times in monotone or readings}
            return list(ranks.pop()) if len(ranks) == 1 else [0] * len(lines)
    return lines


def _readings_of_times(cells: list[str]) -> list[list[tuple[int, ...]]]:
    """The cells as (year, month, day, hour, minute, second), in each way that they can be read."""
    matches = [match for cell in cells if (match := _DATE_AND_TIME.search(cell))]
    if not cells or len(matches) < len(cells):
        return []
    readings = []
    for places in [(1, 2, 3)] if len(matches[0][1]) == 4 else [(3, 2, 1), (3, 1, 2)]:
        times = []
        for match in matches:
            hour, half = int(match[4]), (match[7] or "").lower()
            hour = hour % 12 + (12 if half == "p" else 0) if half else hour
            times.append(
                (*(int(match[i]) for i in places), hour, int(match[5]), int(match[6] or 0))
            )
        if all(time[1] <= 12 for time in times):
            readings.append(times)
    return readings


def _ranks(times: list[tuple[int, ...]], lines: list[int]) -> tuple[int, ...]:
    direction = -1 if times[0] > times[-1] else 1  # for rows of the same minute
    keys = [(time, direction * line) for time, line in zip(times, lines, strict=True)]
    rank = {key: i for i, key in enumerate(sorted(keys))}
    return tuple(rank[key] for key in keys)


def _counts_rows(cells: list[str]) -> bool:
    numbers, count = [cell.lstrip("0") for cell in cells], [*map(str, range(1, len(cells) + 1))]
    return len(cells) > 1 and numbers in (count, count[::-1])
