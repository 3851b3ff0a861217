"""marks/ledger.json: what was handed in so far, and the marks that the lecturer gave by hand.

Every run of `mark` marks all the work in the ledger. So a late batch adds to the marks, and a
change in what a part is worth reaches everybody.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from svmqp.data.wording import quoted
from svmqp.display.text import number
from svmqp.errors import InputError
from svmqp.homework.batch.roster import Roster, Student
from svmqp.homework.batch.submissions import HandIn
from svmqp.homework.batch.tables import TextTable, read_grid
from svmqp.homework.folder import Folder, digest

FORMAT = 1
LEDGER = "marks/ledger.json"
OVERRIDE = "override"

HandMarks = dict[str, dict[str, float]]  # by a student's key, and then by column


class Ledger:
    """`work` has each student's submissions, with the batch that they came in.

    `strays` has those of each batch that belong to nobody on the roster.
    """

    def __init__(self, folder: Folder, roster: Roster, *, is_empty: bool = False) -> None:
        self.folder, self.roster = folder, roster
        stored: Any = {"format": FORMAT, "work": {}, "strays": {}, "by_hand": {}, "tables": {}}
        try:
            if not is_empty and (folder.path / LEDGER).exists():
                stored = json.loads((folder.path / LEDGER).read_bytes())
            if stored["format"] != FORMAT:
                raise ValueError(f"it has format {stored['format']!r}, and needs a later svmqp")
            self.work: dict[str, tuple[str, list[HandIn]]] = {
                key: (entry["batch"], [*map(_submission, entry["submissions"])])
                for key, entry in stored["work"].items()
            }
            self.strays = {name: [*map(_submission, s)] for name, s in stored["strays"].items()}
            self.by_hand: HandMarks = dict(stored["by_hand"])
            self._tables: dict[str, Any] = dict(stored["tables"])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"Cannot use {LEDGER}: {error}. Put it back, or delete it and mark every batch "
                "again."
            ) from None

    def submissions(self, student: Student) -> list[HandIn]:
        """All that counts for the student."""
        _, stored = self.work.get(self.roster.keys[student], ("", []))
        return [replace(one, student=student) for one in stored]

    def add(self, batch: str, new: Mapping[Student, list[HandIn]]) -> dict[Student, str]:
        """Enter a batch. Say of each student whose earlier answers it replaced, or could not."""
        remarks = {}
        moved = [(o.source, o.answers, self._code(s)) for s, own in new.items() for o in own]
        for student in self.roster.students:
            key = self.roster.keys[student]
            earlier, old = self.work.get(key, ("", []))
            # A row of a table does not say which sheet it answers, and the sheets may be redrawn.
            code = self._code(student)
            own = [replace(one, sheet=one.sheet or code) for one in new.get(student, [])]
            good = [one for one in old if _is_usable(one)]
            if earlier == batch:  # it was mended: a fault is gone, or work has found its owner
                is_reread = {o.source for o in own} & {o.source for o in good if not o.table}
                elsewhere = [(source, answers) for source, answers, c in moved if c != code]
                good = [o for o in good if not is_reread and (o.source, o.answers) not in elsewhere]
                old = good
            if old and not any(o.answers or o.fault or o.is_attachment for o in own):
                self.work[key] = (earlier, old)  # an empty row is no news
                continue
            if any(map(_is_usable, own)) or not good:
                if good and earlier != batch and good[-1].answers not in [o.answers for o in own]:
                    remarks[student] = f"This replaces the answers in {earlier}."
                self.work[key] = (batch, own) if own else (earlier, old)
            elif troubles := [o for o in own if (o.fault or o.doubt) and not o.is_attachment]:
                remarks[student] = (
                    f"The answers in {earlier} still count, because {troubles[0].source} cannot be "
                    f"used. {troubles[0].fault or troubles[0].doubt}"
                )
        return remarks

    def read_hand_marks(self, most: Mapping[str, float]) -> list[str]:
        """Take in what was typed into the tables of marks. Name the files with no other edits."""
        changes: dict[tuple[str, str], tuple[float | None, str]] = {}
        absorbed = []
        for name in filter(self.folder.is_edited, self._table_names()):
            before = self._tables.get(name, {"by_hand": {}, "rest": ""})
            try:
                grid = _table(self.folder.path / name)
            except InputError:  # it is something else now, and is kept as it is
                continue
            now = self._contents(grid, most, name)
            for key, marks in now["by_hand"].items():
                for column in most.keys() & set(grid.header):
                    value = marks.get(column)
                    if value == before["by_hand"].get(key, {}).get(column):
                        continue
                    other, source = changes.setdefault((key, column), (value, name))
                    if other != value:
                        raise InputError(
                            f"{source} and {name} give {key} different marks for {column}. "
                            "Make them agree."
                        )
            if now["rest"] == before["rest"]:
                absorbed.append(name)
            self._tables[name] = before | {"by_hand": now["by_hand"]}
        for (key, column), (value, _) in changes.items():
            self.by_hand.setdefault(key, {}).pop(column, None)
            if value is not None:
                self.by_hand[key][column] = value
        return absorbed

    def note_tables(self, most: Mapping[str, float]) -> None:
        """Remember what the tables of marks say, so that the lecturer's next edits are seen."""
        for name in self._table_names():
            if (self.folder.path / name).exists() and not self.folder.is_edited(name):
                self._tables[name] = self._contents(_table(self.folder.path / name), most, name)

    def to_json(self) -> bytes:
        """The file."""
        work = {
            key: {"batch": batch, "submissions": [asdict(one) | {"student": None} for one in own]}
            for key, (batch, own) in self.work.items()
            if own
        }
        strays = {name: [*map(asdict, own)] for name, own in self.strays.items() if own}
        stored: dict[str, Any] = {"format": FORMAT, "work": work, "strays": strays}
        stored |= {"by_hand": self.by_hand, "tables": self._tables}
        return json.dumps(stored, indent=1).encode()

    def _code(self, student: Student) -> str:
        issued = self.folder.sheets.get(self.roster.keys[student])
        return issued.code if issued else ""

    def _table_names(self) -> list[str]:
        pattern = r"marks/marks( \(new\))*\.(csv|xlsx)"
        return [name for name in self.folder.files if re.fullmatch(pattern, name)]

    def _contents(self, grid: TextTable, most: Mapping[str, float], name: str) -> dict[str, Any]:
        """The marks by hand, and a digest of the rest, however it was sorted or saved."""
        by_hand: HandMarks = {}
        rest = []
        for row in grid.rows:
            cells = dict(zip(grid.header, row.cells, strict=False))
            found = self.roster.identified(identifier := cells.pop("id"))
            typed = {column: text for column in most if (text := cells.pop(column, ""))}
            if len(found) == 1:
                identifier = self.roster.keys[min(found)]
                by_hand[identifier] = {
                    column: _hand_mark(text, most[column], f"{name}, line {row.line}: {column}")
                    for column, text in typed.items()
                }
            elif typed:
                raise InputError(
                    f"{name}, line {row.line}, has marks for {quoted(identifier)}, who is not on "
                    "the roster. Correct the identifier, or delete the row."
                )
            rest.append(repr((identifier, [re.sub(r"[.,]", "", cell) for cell in cells.values()])))
        return {"by_hand": by_hand, "rest": digest("".join(sorted(rest)).encode())}


def _table(path: Path) -> TextTable:
    grid = read_grid(path, lambda headings: {"id", OVERRIDE} <= set(headings), "the marks.")
    return grid._replace(header=["id" if c.lower() == "id" else c for c in grid.header])


def _hand_mark(text: str, most: float, where: str) -> float:
    if re.fullmatch(r"\d*[.,]?\d+", text) and (value := float(text.replace(",", "."))) <= most:
        return value
    raise InputError(f"{where} is {quoted(text)}. Give a mark from 0 to {number(most)}.")


def _is_usable(one: HandIn) -> bool:
    return bool(one.answers) and one.is_sure and not one.fault


def _submission(stored: dict[str, Any]) -> HandIn:
    return replace(HandIn(**stored), attempt=tuple(stored["attempt"]))
