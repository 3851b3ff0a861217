"""make: from the roster to the sheets and the key."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from svmqp.data.wording import counted, listed
from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.homework.assignment import Assignment, read_assignment
from svmqp.homework.batch.roster import Roster, Student, read_roster
from svmqp.homework.batch.tables import as_csv, as_xlsx
from svmqp.homework.folder import Folder, Issued, file_stem
from svmqp.homework.own.template import Template
from svmqp.homework.papers.key import GENERAL, general_latex, key_latex, key_row
from svmqp.homework.papers.latex import document, sheet_pages
from svmqp.homework.papers.moodle import Cloze, cloze, moodle_bank
from svmqp.homework.papers.notebook import sheet_notebook
from svmqp.homework.papers.sheet import Sheet
from svmqp.homework.papers.webpage import sheet_html
from svmqp.homework.workers import for_each


def make(path: Path, *, redraw: bool = False) -> list[str]:
    """Write the sheets, the table for answers and the key."""
    assignment, roster, folder = opened(path)
    with progress("Making the sheets"):
        assignment.check_supply(len(roster.students))
        jobs = [(s, key, roster.identifiers[s]) for s, key in roster.keys.items()]
        made = for_each(partial(_papers, assignment), jobs)
        issued = {
            key: papers.issued for key, papers in zip(roster.keys.values(), made, strict=True)
        }
        changed = [k for k, new in issued.items() if folder.sheets.get(k, new).code != new.code]
        if changed and not redraw:
            raise InputError(
                f"The seed or the questions have changed, so {listed(changed, 3)} would get other "
                "problems than before. If no sheet has been handed out yet, add --redraw."
            )
        files = {name: text for papers in made for name, text in papers.files.items()}
        header = [roster.column, "name", *assignment.fields]
        blank = [header, *([*s, *[""] * len(assignment.fields)] for s in roster.students)]
        key = [header, *(papers.key_row for papers in made)]
        files["answers.xlsx"], files["answers.csv"] = as_xlsx({"answers": blank}), as_csv(blank)
        files["key/key.xlsx"], files["key/key.csv"] = as_xlsx({"key": key}), as_csv(key)
        files["class.tex"] = document(papers.pages for papers in made).encode()
        example = Sheet(assignment, Student("", ""), assignment.variants("preview 0"))
        files[f"key/{GENERAL}"] = general_latex(example).encode()
        files["key/moodle.xml"], moodle = moodle_bank(assignment, [p.clozes for p in made])
    notes = [*roster.notes, *moodle]
    for question in assignment.questions:
        picks = {repr(one.picks.get(question.name.lower())) for one in issued.values()}
        if isinstance(question.structure, Template) and len(picks) < len(issued):
            notes.append(f"{question.name} has {counted(len(picks), 'variant')} in this class.")
    if gone := [key for key in folder.sheets if key not in issued]:
        notes.append(f"No longer on the roster: {listed(gone)}.")
    return [
        *notes,
        *folder.write(files, ("sheets/", "key/"), sheets=issued),
        f"Made sheets for {counted(len(made), 'student')}, with "
        f"{counted(len(assignment.questions), 'question')} each.",
        f"To hand out: {path / 'sheets'}. To print: {path / 'class.tex'}.",
        f"To keep secret: {path / 'key'} and {path / 'assignment.toml'}.",
    ]


class _Papers(NamedTuple):
    """One student's own files, and their share of those for the whole class."""

    issued: Issued
    files: dict[str, bytes]
    pages: str
    key_row: list[str]
    clozes: list[Cloze]


def _papers(assignment: Assignment, job: tuple[Student, str, list[str]]) -> _Papers:
    student, key, identifiers = job
    sheet = Sheet(assignment, student, assignment.variants(key))
    for variant in sheet.variants:
        variant.prove()
    stem, pages = file_stem(student.id), sheet_pages(sheet)
    texts = {
        f"sheets/{stem}.html": sheet_html(sheet),
        f"sheets/{stem}.ipynb": sheet_notebook(sheet),
        f"sheets/{stem}.tex": document([pages]),
        f"key/{stem}.tex": key_latex(sheet),
    }
    picks = {question.name.lower(): [*v.picks] for question, v in sheet if v.picks}
    return _Papers(
        Issued(sheet.code, identifiers, picks),
        {name: text.encode() for name, text in texts.items()},
        pages,
        [*student, *key_row(sheet)],
        [cloze(question, variant, assignment.decimals) for question, variant in sheet],
    )


def opened(path: Path) -> tuple[Assignment, Roster, Folder]:
    """What an assignment's folder holds."""
    assignment = read_assignment(path / "assignment.toml")
    roster, folder = read_roster(path / assignment.roster, assignment.id_column), Folder(path)
    roster.keep_keys({key: issued.identifiers for key, issued in folder.sheets.items()})
    return assignment, roster, folder
