"""mark: from what was handed in to the marks."""

import os
from collections.abc import Iterable
from pathlib import Path

from svmqp.data.wording import counted, listed
from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.homework.batch.ledger import LEDGER, OVERRIDE, Ledger
from svmqp.homework.batch.outputs import outputs, summary
from svmqp.homework.batch.results import BY_HAND, MARKED, Batch
from svmqp.homework.batch.submissions import HandIn, read_submissions
from svmqp.homework.folder import Folder, digest, save
from svmqp.homework.steps.make import opened

_MOST_FLAGS = 30


def mark_class(path: Path, answers: Path | None, *, last: bool = False) -> tuple[list[str], bool]:
    """Add the answers to those marked before. Also say whether nothing is left for a person."""
    assignment, roster, folder = opened(path)
    if any(not name.startswith("marks/") for name in folder.unfinished):
        raise InputError("make was stopped while it wrote the sheets. Run it again first.")
    if not folder.sheets:
        raise InputError("There is no record of any sheets. Run make first.")
    ledger, has_ledger = Ledger(folder, roster), (path / LEDGER).exists()
    if answers is None and not ledger.work:
        raise InputError(
            "No answers have been marked yet. Give them too, as in: mark hw1 answers.zip"
        )
    name = _batch_name(path, answers) if answers else ""
    # The key is nobody's work, so its answers are not remembered, and replace no real marks.
    is_trial = name.startswith("key/")
    if is_apart := is_trial and bool(ledger.work):
        ledger = Ledger(folder, roster, is_empty=True)
    room, most = "key/trial/" if is_apart else "marks/", assignment.by_hand
    most[OVERRIDE] = assignment.out_of
    absorbed = [] if is_apart else ledger.read_hand_marks(most)
    batch = Batch(assignment, ledger)
    with progress("Marking"):
        batch.mark(name, _handed_in(path, answers, batch) if answers else [], last=last)
        files, about_upload = outputs(batch)
    notes, named = [*roster.notes[1:], *_flags(batch)], {room + n: c for n, c in files.items()}
    if is_trial:
        ledger.work, ledger.strays = {}, {}
        notes.append("This was a trial with the key. The next run of mark does not count it.")
    elif answers and batch.carried_over:
        notes.append(f"Earlier answers still count for {counted(batch.carried_over, 'student')}.")
    if not has_ledger and (lost := _unknown_marks(folder, {} if is_trial else named)):
        _set_aside(folder, lost)
        notes.append("The marks that were there before are now in marks/earlier.")
    _set_aside(folder, absorbed)
    if not is_apart:  # first, so that Ctrl-C loses no mark that was given by hand
        save(path / LEDGER, ledger.to_json())
    notes += folder.write(named, (room,), replacing=absorbed)
    if not is_apart:
        ledger.note_tables(most)
        save(path / LEDGER, ledger.to_json())
    is_waiting = any(result.status == BY_HAND for result in batch.results)
    return [
        *notes,
        summary(batch),
        about_upload,
        f"See marks.xlsx, upload.csv, class.html and feedback, in {path / room}.",
    ], (is_trial or not is_waiting) and all(flag.status == MARKED for flag in batch.flags)


def _batch_name(path: Path, answers: Path) -> str:
    """Where the answers are, in a form that still holds if the assignment is moved with them."""
    try:
        return Path(os.path.relpath(answers.resolve(), path.resolve())).as_posix()
    except ValueError:  # on Windows, another drive
        return answers.resolve().as_posix()


def _handed_in(path: Path, answers: Path, batch: Batch) -> list[HandIn]:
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
