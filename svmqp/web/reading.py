"""The text in the box as a problem, and that problem typeset as it was read."""

import re
from functools import lru_cache, singledispatch
from pathlib import Path
from tempfile import TemporaryDirectory

from svmqp.data.reader import read
from svmqp.display.table import Table
from svmqp.display.text import number
from svmqp.errors import InputError
from svmqp.kernels import RBF, Kernel, Polynomial
from svmqp.language.listed import is_listed
from svmqp.language.mistakes import MAX_CHARACTERS
from svmqp.problems.labels import encode_labels
from svmqp.problems.problem import Problem
from svmqp.problems.typed import TypedProblem, parse
from svmqp.svm.problem import SVM
from svmqp.web.blocks import Block, shown

# Two or more cells, with a digit in one of them, and nothing that a formula or a list would have.
_ROW = re.compile(r"(?=.*\d)(?!.*(?:[()\[\]<>=≤≥^:]|\d[-+−](?!\d)))\s*\S+?[\t,; ]+\S.*")
_SENSE = re.compile(r"\s*(min|max)[a-z]*\b[^\t]*", re.IGNORECASE)


@lru_cache(maxsize=4)
def problem_in(text: str) -> Problem:
    """What `parse` reads, or the SVM for rows that were pasted from a spreadsheet."""
    if not text.strip():
        raise InputError("Type a problem first, such as: min x^2 st x >= 1")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is longer than {MAX_CHARACTERS:,} characters. Shorten it.")
    lines = [line for line in text.splitlines() if line.strip()]
    heading = lines.pop(0) if is_listed(lines[0]) else ""
    is_table = len(lines) > 1 and all(map(_ROW.fullmatch, lines[1:]))
    if is_table and not any(map(_SENSE.fullmatch, lines)):
        return _from_table(heading or "hard margin", text.replace(heading, "", 1))
    return parse(text)


def _from_table(heading: str, rows: str) -> Problem:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "rows.txt")).write_text(rows, encoding="utf-8")
        try:
            table = read(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "The pasted table")) from None
    points = (
        f"({', '.join(map(repr, x))}){'+' if y > 0 else '-'}"
        for x, y in zip(table.X.tolist(), encode_labels(table.y, table.positive)[0], strict=True)
    )
    return parse(f"{heading}\n{', '.join(points)}")


@singledispatch
def reading_of(problem: Problem) -> list[Block]:
    """How the text was read."""
    assert isinstance(problem, TypedProblem)
    kind = problem.description.lower() if problem.is_convex_qp else "curved or non-convex problem"
    return [("caption", f"Read as a {kind}:"), ("formula", problem.to_latex())]


@reading_of.register
def _(svm: SVM) -> list[Block]:
    rows = (
        (i, f"({', '.join(number(value, 12) for value in x)})", "+1" if y > 0 else "−1")
        for i, (x, y) in enumerate(zip(svm.X.tolist(), svm.y.tolist(), strict=True), 1)
    )
    words = "a hard-margin SVM" if svm.is_hard else f"a soft-margin SVM with C = {svm.C[0]:g}"
    table = Table(("point", "x", "y"), tuple(rows))
    return [("caption", f"Read as {words}{_with_kernel(svm.kernel)}:"), *shown([table])]


def _with_kernel(kernel: Kernel) -> str:
    match kernel:
        case Polynomial(degree=degree, gamma=gamma, coef0=constant):
            scale = "" if gamma == 1 else f"{number(gamma)} "
            return f", K(x, z) = ({number(constant)} + {scale}x·z)^{degree}"
        case RBF(gamma=gamma):
            return f", K(x, z) = exp(−γ‖x − z‖²) and γ = {number(gamma)}"
    return ""
