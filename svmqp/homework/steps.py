"""init, make and mark. Each returns what is to be printed."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path

from svmqp.data.wording import counted, listed
from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.homework.assignment import Assignment, read_assignment, template
from svmqp.homework.batch.ledger import LEDGER, OVERRIDE, Ledger
from svmqp.homework.batch.outputs import outputs, summary
from svmqp.homework.batch.results import BY_HAND, MARKED, Batch
from svmqp.homework.batch.roster import SAMPLE, Roster, read_roster
from svmqp.homework.batch.submissions import Submission, read_submissions
from svmqp.homework.batch.tables import as_csv, as_xlsx
from svmqp.homework.folder import Folder, digest, file_stem, save
from svmqp.homework.papers.key import key_latex, key_row
from svmqp.homework.papers.moodle import moodle_bank
from svmqp.homework.papers.notebook import sheet_notebook
from svmqp.homework.papers.sheet import Sheet, sheet_latex
from svmqp.homework.workers import for_each

_MOST_FLAGS = 30


def init(path: Path) -> list[str]:
    """Write assignment.toml, and a sample roster unless there is one."""
    settings, roster = path / "assignment.toml", path / "roster.csv"
    if settings.exists():
        raise InputError(
            f"{str(settings)!r} exists, and its seed cannot be made again. Name another folder."
        )
    if not roster.exists():
        save(roster, SAMPLE.encode())
    save(settings, template().encode())
    return [
        f"Wrote {settings}. Keep it secret, and choose the questions in it.",
        f"Put your class in {roster}, and then run:",
        f"python -m svmqp.homework make {shlex.quote(str(path))}",
    ]


def make(path: Path, *, redraw: bool = False) -> list[str]:
    """Write the sheets, the table for answers and the key."""
    assignment, roster, folder = _open(path)
    with progress("Making the sheets"):
        sheets = [
            Sheet(assignment, s, assignment.variants(roster.keys[s])) for s in roster.students
        ]
        codes = {roster.keys[sheet.student]: sheet.code for sheet in sheets}
        changed = [key for key, code in codes.items() if folder.sheets.get(key, code) != code]
        if changed and not redraw:
            raise InputError(
                f"The seed or the questions have changed, so {listed(changed, 3)} would get other "
                "problems than before. If no sheet has been handed out yet, add --redraw."
            )
        files = {name: text for own in for_each(_papers, sheets) for name, text in own.items()}
        header = [roster.column, "name", *assignment.fields]
        blank = [header, *([*s, *[""] * len(assignment.fields)] for s in roster.students)]
        key = [header, *([*sheet.student, *key_row(sheet)] for sheet in sheets)]
        files["answers.xlsx"], files["answers.csv"] = as_xlsx({"answers": blank}), as_csv(blank)
        files["key/key.xlsx"], files["key/key.csv"] = as_xlsx({"key": key}), as_csv(key)
        files["key/moodle.xml"], left_out = moodle_bank(sheets)
    notes = [*roster.notes, *left_out]
    if gone := [key for key in folder.sheets if key not in codes]:
        notes.append(f"No longer on the roster: {listed(gone)}.")
    record = {key: (codes[key], roster.identifiers[s]) for s, key in roster.keys.items()}
    return [
        *notes,
        *folder.write(files, ("sheets/", "key/"), sheets=record),
        f"Made sheets for {counted(len(sheets), 'student')}, with "
        f"{counted(len(assignment.questions), 'question')} each.",
        f"To hand out: {path / 'sheets'}. For answers on paper: {path / 'answers.xlsx'}.",
        f"To keep secret: {path / 'key'} and {path / 'assignment.toml'}.",
    ]


def mark_class(path: Path, answers: Path | None, *, last: bool = False) -> tuple[list[str], bool]:
    """Add the answers to those marked before. Also say whether nothing is left for a person."""
    assignment, roster, folder = _open(path)
    if any(not name.startswith("marks/") for name in folder.unfinished):
        raise InputError("make was stopped while it wrote the sheets. Run it again first.")
    if not folder.sheets:
        raise InputError("There is no record of any sheets. Run make first.")
    has_ledger = (path / LEDGER).exists()
    if answers is None and not has_ledger:
        raise InputError("Nothing has been marked yet. Name the answers after the folder.")
    name = Path(os.path.relpath(answers.resolve(), path.resolve())).as_posix() if answers else ""
    # The key is nobody's work, so its marks are not remembered, and replace no real ones.
    is_trial = name.startswith("key/")
    room = "key/trial/" if is_trial and has_ledger else "marks/"
    ledger = Ledger(folder, roster, is_empty=is_trial)
    most = assignment.by_hand | {OVERRIDE: assignment.out_of}
    absorbed = [] if is_trial else ledger.read_hand_marks(most)
    batch = Batch(assignment, ledger)
    with progress("Marking"):
        batch.mark(name, _handed_in(path, answers, batch) if answers else [], last=last)
        files, about_upload = outputs(batch)
    notes = [*roster.notes[1:], *_flags(batch)]
    if is_trial:
        notes.append("This was a trial with the key. The next run of mark does not count it.")
    else:
        _set_aside(folder, absorbed)
        save(path / LEDGER, ledger.to_json())
    named = {room + file: content for file, content in files.items()}
    if not has_ledger and not is_trial and (lost := _unknown_marks(folder, named)):
        _set_aside(folder, lost)
        notes.append("The marks that were there before are now in marks/earlier.")
    notes += folder.write(named, (room,), replacing=absorbed)
    if not is_trial:
        ledger.note_tables(most)
        save(path / LEDGER, ledger.to_json())
    is_waiting = any(result.status == BY_HAND for result in batch.results)
    return [
        *notes,
        summary(batch),
        about_upload,
        f"See marks.xlsx, upload.csv, class.html and feedback, in {path / room}.",
    ], (is_trial or not is_waiting) and all(flag.status == MARKED for flag in batch.flags)


def _handed_in(path: Path, answers: Path, batch: Batch) -> list[Submission]:
    if path.resolve().is_relative_to(answers.resolve()):
        raise InputError(
            "ANSWERS holds the assignment and its key. Give them a folder of their own."
        )
    found = read_submissions(answers, batch.roster, batch.assignment.fields)
    work = [one for one in found if not one.source.endswith((".ipynb", ".tex", ".html"))]
    if not any(one.student and (one.answers or one.fault or one.is_attachment) for one in work):
        faults = [f" {one.source}: {one.fault}" for one in found if one.fault]
        advice = faults[0] if faults else " Check the name, and the identifiers in it."
        raise InputError(f"{str(answers)!r} holds no answers from anybody on the roster.{advice}")
    return found


def _flags(batch: Batch) -> list[str]:
    lines = []
    # Those who sent nothing come last, so that they do not hide the rest.
    for student, status, source, reason in sorted(batch.flags, key=lambda f: f.status == "missing"):
        lines.append(f"{student or '?'}: {status}. {reason}" + (f" ({source})" if source else ""))
    if len(lines) > _MOST_FLAGS:
        lines[_MOST_FLAGS:] = [f"{len(lines) - _MOST_FLAGS} more are listed in class.html."]
    if waiting := sum(result.status == BY_HAND for result in batch.results):
        lines.append(
            f"Marks by hand are still needed for {counted(waiting, 'student')}. Fill in "
            f"{listed([*batch.assignment.by_hand])} in marks.xlsx, and run mark again."
        )
    return lines


def _unknown_marks(folder: Folder, new: dict[str, bytes]) -> list[str]:
    """The files of marks that no ledger knows, if somebody's feedback would now be lost."""
    old = [n for n in folder.files if n.startswith("marks/") and (folder.path / n).exists()]
    return old if set(old) - set(new) else []


def _set_aside(folder: Folder, names: Iterable[str]) -> None:
    """Keep copies in marks/earlier. A workbook may hold comments and colours that we do not see."""
    for name in map(Path, names):
        content = (folder.path / name).read_bytes()
        copy = name.with_stem(f"{name.stem}-{digest(content)[:6]}").name
        save(folder.path / "marks/earlier" / copy, content)


def _papers(sheet: Sheet) -> dict[str, bytes]:
    for variant in sheet.variants:
        variant.prove()
    stem = file_stem(sheet.student.id)
    return {
        f"sheets/{stem}.ipynb": sheet_notebook(sheet).encode(),
        f"sheets/{stem}.tex": sheet_latex(sheet).encode(),
        f"key/{stem}.tex": key_latex(sheet).encode(),
    }


def _open(path: Path) -> tuple[Assignment, Roster, Folder]:
    assignment = read_assignment(path / "assignment.toml")
    roster, folder = read_roster(path / assignment.roster, assignment.id_column), Folder(path)
    roster.keep_keys(folder.identifiers)
    return assignment, roster, folder
