"""init, copy and preview: writing the questions."""

import shlex
from pathlib import Path

from svmqp.data.wording import listed
from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.files import decode
from svmqp.homework.assignment import read_assignment, template
from svmqp.homework.batch.roster import SAMPLE
from svmqp.homework.folder import save
from svmqp.homework.own.shipped import questions, source
from svmqp.homework.papers.preview import previewed

_MOST_PREVIEWS, _USUAL_CLASS = 50, 10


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
        f"To see some variants: python -m svmqp.homework preview {shlex.quote(str(path))}",
        f"Put your class in {roster}, and then run:",
        f"python -m svmqp.homework make {shlex.quote(str(path))}",
    ]


def copy(path: Path | None, names: list[str]) -> list[str]:
    """Add some of the questions that come with svmqp to assignment.toml, or else list them."""
    if path is None or not names:
        listing = [f"{name}: {summary}" for name, summary in questions().items()]
        return [*listing, "To add some: python -m svmqp.homework copy FOLDER NAME..."]
    settings = path / "assignment.toml"
    taken = [question.name.lower() for question in read_assignment(settings).questions]
    text = decode(settings.read_bytes())[0].rstrip()
    for name in names:
        if name in taken:
            raise InputError(f"The assignment has a question {name} already. Rename that first.")
        text += f"\n\n{source(name).rstrip()}"
        taken.append(name)
    save(settings, f"{text}\n".encode())
    return [f"Added {listed(names)} to {settings}, where you can change anything."]


def preview(path: Path, count: int) -> list[str]:
    """Show a few variants of each question with their answers, and typeset them in key/."""
    if not 1 <= count <= _MOST_PREVIEWS:
        raise InputError(f"Ask for 1 to {_MOST_PREVIEWS} variants.")
    assignment = read_assignment(path / "assignment.toml")
    with progress("Drawing"):
        assignment.check_supply(_USUAL_CLASS)
        drawn = [assignment.variants(f"preview {i}") for i in range(count)]
        lines, page = previewed(assignment, drawn)
    save(path / "key/preview.html", page.encode())
    return [*lines, f"To see them typeset, open {path / 'key/preview.html'}."]
