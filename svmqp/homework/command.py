"""The steps of `python -m svmqp.homework`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from svmqp.display.terminal import show
from svmqp.errors import SvmqpError
from svmqp.homework.steps.make import make
from svmqp.homework.steps.mark import mark_class
from svmqp.homework.steps.prepare import copy, init, preview
from svmqp.process import reader_may_leave

DONE, NEEDS_A_PERSON, BAD_INPUT = 0, 1, 2


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    args, is_settled = _parse(argv), True
    try:
        folder = args.folder
        if folder and folder.name == "assignment.toml":
            folder = folder.parent
        if args.step == "init":
            blocks = init(folder)
        elif args.step == "copy":
            blocks = copy(folder, args.names)
        elif args.step == "preview":
            blocks = preview(folder, args.variants)
        elif args.step == "make":
            blocks = make(folder, redraw=args.redraw)
        else:
            blocks, is_settled = mark_class(folder, args.answers, last=args.last)
    except (SvmqpError, OSError) as error:
        with reader_may_leave():
            show(f"error: {error}".splitlines(), sys.stderr)
        return BAD_INPUT
    with reader_may_leave():
        show(blocks)
    return DONE if is_settled else NEEDS_A_PERSON


def _parse(argv: list[str]) -> Namespace:
    parser = ArgumentParser(
        "python -m svmqp.homework",
        description="A different problem for each student, marked part by part.",
        epilog="Exit status: 0 done, 1 marked but some submissions need a person, 2 bad input.",
    )
    steps = parser.add_subparsers(dest="step", required=True)

    def step(name: str, summary: str, nargs: str | None = None) -> ArgumentParser:
        added = steps.add_parser(name, help=summary, description=summary)
        added.add_argument(
            "folder", type=Path, nargs=nargs, metavar="FOLDER", help="the assignment's folder"
        )
        return added

    step("init", "write assignment.toml with a fresh secret seed, and a sample roster")
    step("copy", "list the questions that come with svmqp, or add some", "?").add_argument(
        "names", nargs="*", metavar="NAME", help="a question to add to assignment.toml"
    )
    step("preview", "show a few variants of each question, with their answers").add_argument(
        "--variants", type=int, default=3, metavar="N", help="how many (default: 3)"
    )
    step("make", "write the sheets, a table for answers, the key and a Moodle bank").add_argument(
        "--redraw",
        action="store_true",
        help="go ahead though students who already have a sheet get other problems",
    )
    marking = step("mark", "write the marks, each student's feedback and a page for you")
    marking.add_argument(
        "answers",
        type=Path,
        nargs="?",
        metavar="ANSWERS",
        help="a platform's download, a folder of answer files, or a table with a row for each "
        "student; leave it out to take in the marks that you gave by hand",
    )
    marking.add_argument(
        "--last", action="store_true", help="where a student made several attempts, mark the last"
    )
    return parser.parse_args(argv)
