"""The problem that a run is about, from the user's file or from the command line."""

import io
import os
import re
from argparse import Namespace
from dataclasses import dataclass, field
from typing import Any

from svmqp.data import Dataset, read
from svmqp.data.source import load, name_of
from svmqp.data.wording import options_as_flags
from svmqp.files import decode
from svmqp.formats import is_typed, naming, qp_format, read_qp
from svmqp.problems.conversion import as_problem
from svmqp.problems.matrix_problem import MatrixProblem
from svmqp.verify.arguments import PROBLEM_OPTIONS, READER_OPTIONS, refuse_options
from svmqp.verify.learning import check_problem_options, learning_problem, target_of


@dataclass
class Subject:
    """Filled in as the file is read, so that an error can be shown with what is known by then.

    `data` are the points that the `problem` learns from, and `notes` say how the file was read.
    """

    name: str = ""
    notes: list[str] = field(default_factory=list)
    problem: Any = None
    data: Dataset | None = None


def read_subject(args: Namespace, subject: Subject) -> None:
    """Read the file once, since it may be a pipe, and tell its kind by its content."""
    for_points = [*READER_OPTIONS, *PROBLEM_OPTIONS]
    if is_typed(args.file.encode(errors="replace")) and not _may_be_a_path(args.file):
        subject.name = "the problem on the command line"
        refuse_options(args, for_points, "is for a file of points. Leave it out.")
        return _read_typed(args.file, subject)
    subject.name = name = name_of(args.file)
    with naming(name):
        content = load(args.file, subject.notes)
    if is_typed(content, name):
        for_points.remove("encoding")
        refuse_options(
            args, for_points, f"is for a file of points, not for {name!r}. Leave it out."
        )
        with naming(name):
            return _read_typed(decode(content, args.encoding)[0], subject)
    kind = qp_format(content, name)
    # Whoever names the array of labels has points, whatever the arrays are called.
    if kind is None or (args.label is not None and kind in ("npz", "MAT")):
        check_problem_options(args)
        file = io.BytesIO(content)
        file.name = name
        options = {key: vars(args)[key] for key in READER_OPTIONS if vars(args)[key] is not None}
        with options_as_flags():
            subject.data = read(file, target=target_of(args), **options)
        subject.notes += subject.data.notes
        subject.problem = learning_problem(subject.data, args, subject.notes)
        return
    for_points.append("offset")
    if kind not in ("npz", "MAT"):
        for_points.remove("encoding")
    refuse_options(
        args, for_points, f"is for a file of points, and {name!r} is a QP. Leave it out."
    )
    statement = read_qp(content, name, kind, args.encoding)
    subject.notes += statement.notes
    with naming(name):
        subject.problem = MatrixProblem.imported(statement)


def _may_be_a_path(text: str) -> bool:
    """A name such as max_flow.mps is a file, even if it is missing."""
    return os.path.exists(text) or bool(re.fullmatch(r"[\w./\\-]+|.*\.[A-Za-z]{2,4}", text))  # noqa: PTH110


def _read_typed(text: str, subject: Subject) -> None:
    subject.problem = as_problem(text)
    subject.notes += ["The problem was read as:", *str(subject.problem).splitlines()]
