"""init, make and mark. Each returns what is to be printed."""

import shlex
from pathlib import Path

from svmqp.data.cells import folded
from svmqp.data.wording import counted, listed
from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.homework.assignment import Assignment, read_assignment, template
from svmqp.homework.batch.outputs import outputs, summary
from svmqp.homework.batch.results import MARKED, Batch
from svmqp.homework.batch.roster import SAMPLE, Roster, read_roster
from svmqp.homework.batch.submissions import read_submissions
from svmqp.homework.batch.tables import as_csv, as_xlsx
from svmqp.homework.folder import Folder, file_stem, save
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
        sheets = [Sheet(assignment, s, assignment.variants(s.id)) for s in roster.students]
        codes = {folded(sheet.student.id): sheet.code for sheet in sheets}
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
    folder.sheets = codes
    return [
        *notes,
        *folder.write(files, ("sheets/", "key/")),
        f"Made sheets for {counted(len(sheets), 'student')}, with "
        f"{counted(len(assignment.questions), 'question')} each.",
        f"To hand out: {path / 'sheets'}. For answers on paper: {path / 'answers.xlsx'}.",
        f"To keep secret: {path / 'key'} and {path / 'assignment.toml'}.",
    ]


def mark_class(path: Path, answers: Path, *, last: bool = False) -> tuple[list[str], bool]:
    """Write the marks. Also say whether nothing is left for a person to look at."""
    assignment, roster, folder = _open(path)
    if not folder.sheets:
        raise InputError("There is no record of any sheets. Run make first.")
    if path.resolve().is_relative_to(answers.resolve()):
        raise InputError(
            "ANSWERS holds the assignment and its key. Give them a folder of their own."
        )
    batch = Batch(assignment, roster, folder.sheets)
    with progress("Marking"):
        submissions = read_submissions(answers, roster, assignment.fields)
        handed_in = [one for one in submissions if not one.is_attachment]
        if not any(one.student and (one.answers or one.fault) for one in handed_in):
            faults = [f" {one.source}: {one.fault}" for one in submissions if one.fault]
            advice = faults[0] if faults else " Check the name, and the identifiers in it."
            raise InputError(
                f"{str(answers)!r} holds no answers from anybody on the roster.{advice}"
            )
        batch.mark(submissions, last=last)
    flags = [
        f"{flag.student or '?'}: {flag.status}. {flag.reason}"
        + f" ({flag.source})" * bool(flag.source)
        for flag in batch.flags
    ]
    if len(flags) > _MOST_FLAGS:
        flags[_MOST_FLAGS:] = [f"{len(flags) - _MOST_FLAGS} more are listed in class.html."]
    return [
        *roster.notes[1:],
        *flags,
        *folder.write(outputs(batch), ("marks/",)),
        summary(batch),
        f"See marks.xlsx, marks.csv, class.html and feedback, in {path / 'marks'}.",
    ], all(flag.status == MARKED for flag in batch.flags)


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
    return assignment, read_roster(path / assignment.roster, assignment.id_column), Folder(path)
