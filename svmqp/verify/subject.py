"""The problem that a run is about, from the user's file."""

import io
from argparse import Namespace
from dataclasses import dataclass, field
from typing import Any

from svmqp.data import Dataset, read
from svmqp.data.source import load, name_of
from svmqp.data.wording import options_as_flags
from svmqp.formats import naming, qp_format, read_qp
from svmqp.qp.problem import QP
from svmqp.verify.arguments import PROBLEM_OPTIONS, READER_OPTIONS, refuse_options
from svmqp.verify.learning import check_problem_options, learning_problem, target_of


@dataclass
class Subject:
    """Filled in as the file is read, so that an error can be shown with what is known by then.

    `problem` is an SVM, a QP or a named problem, and `data` are the points that it learns from.
    `notes` say how the file was read. If the file `maximises` f, the problem minimises −f.
    """

    name: str = ""
    notes: list[str] = field(default_factory=list)
    problem: Any = None
    data: Dataset | None = None
    maximises: bool = False


def read_subject(args: Namespace, subject: Subject) -> None:
    """Read the file once, since it may be a pipe, and tell a QP from points by its content."""
    subject.name = name = name_of(args.file)
    with naming(name):
        content = load(args.file, subject.notes)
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
    for_points = [*READER_OPTIONS, *PROBLEM_OPTIONS, "offset"]
    if kind not in ("npz", "MAT"):
        for_points.remove("encoding")
    refuse_options(
        args, for_points, f"is for a file of points, and {name!r} is a QP. Leave it out."
    )
    statement = read_qp(content, name, kind, args.encoding)
    subject.notes += statement.notes
    subject.maximises = statement.sense == "max"
    with naming(name):
        subject.problem = QP(**statement.arguments)
