"""CPLEX's LP format, as Gurobi, JuMP, PuLP and Pyomo write it too. HiGHS parses it."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.display.text import printable
from svmqp.errors import InputError
from svmqp.formats.bounded_form import BoundedForm, not_continuous
from svmqp.formats.imported import ImportedQP
from svmqp.formats.lp_syntax import AliasedText

OLDEST_HIGHS = (1, 16, 1)  # earlier versions misread some LP files without a warning

# HiGHS reads on after most faults, and leaves a part of the problem out. So each warning is a
# refusal, except these, which lose nothing.
_HARMLESS = re.compile(r"inconsistent bounds|summed|more than once")
_OPTIONS = {"log_to_console": False, "small_matrix_value": 1e-12, "large_matrix_value": np.inf}


def read_lp(text: str) -> ImportedQP:
    """The QP in the text, with its names and in its order."""
    aliased = AliasedText(text)
    model = _parse(aliased, text.splitlines())
    lp, hessian, n = model.lp_, model.hessian_, model.lp_.num_col_
    names = [aliased.restored(alias) for alias in lp.col_names_]
    if whole := [names[j] for j, kind in enumerate(lp.integrality_) if kind.name != "kContinuous"]:
        raise not_continuous(whole)
    P = _columns(hessian, n, n)
    if hessian.format_.name == "kTriangular":
        P = P + sp.tril(P, -1).T
    return BoundedForm(
        maximises=lp.sense_.name == "kMaximize",
        P=sp.csr_array(P),
        c=np.array(lp.col_cost_),
        d=lp.offset_,
        rows=_columns(lp.a_matrix_, lp.num_row_, n).tocsr(),
        lower=np.array(lp.row_lower_),
        upper=np.array(lp.row_upper_),
        lb=np.array(lp.col_lower_),
        ub=np.array(lp.col_upper_),
        names=names,
        row_names=[aliased.restored(alias) for alias in lp.row_names_],
    ).imported("LP")


def _highspy() -> Any:
    needed = ".".join(map(str, OLDEST_HIGHS))
    advice = "Run pip install --upgrade highspy, or give the problem as text, MPS or JSON."
    try:
        import highspy
    except ImportError as error:
        raise InputError(f"LP files need highspy {needed} or later. {advice}") from error
    version = highspy.Highs().version()
    if tuple(map(int, re.findall(r"\d+", version))) < OLDEST_HIGHS:
        raise InputError(
            f"LP files need highspy {needed} or later. This is highspy {version}, which can "
            f"misread them. {advice}"
        )
    return highspy


def _parse(aliased: AliasedText, lines: list[str]) -> Any:
    highspy = _highspy()
    highs, log = highspy.Highs(), []
    for option, value in _OPTIONS.items():
        highs.setOptionValue(option, value)
    highs.cbLogging.subscribe(lambda event: log.append(event.message))
    with TemporaryDirectory() as folder:  # HiGHS takes a path, and goes by its suffix
        path = Path(folder, "file.lp")
        path.write_text(aliased.text, encoding="utf-8")
        try:
            failed = highs.readModel(str(path)) == highspy.HighsStatus.kError
        except (UnicodeError, ValueError, IndexError, RuntimeError) as error:
            failed = True
            log.append(f"ERROR: {error}")
    faults = [
        line for line in log if line.startswith(("WARNING", "ERROR")) and not _HARMLESS.search(line)
    ]
    if failed or faults:
        reason = faults[0].replace(str(path), "the file") if faults else "ERROR: no reason"
        raise _refusal(aliased.restored(reason), aliased.origins, lines)
    return highs.getModel()


def _refusal(message: str, origins: list[int], lines: list[str]) -> InputError:
    """One sentence from HiGHS's message, which may draw the place of the fault below it."""
    words = message.partition(":")[2].strip().splitlines()[0].rstrip(".")
    if place := re.search(r"(?m)^ *(\d+) \| ", message):
        number = origins[min(int(place[1]), len(origins)) - 1]
        words += f", in line {number}: {lines[number - 1].strip()!r:.80}"
    if advice := re.search(r"= help: (.*)", message):
        words += f" ({advice[1]})"
    return InputError(
        f"It cannot be read as an LP file. The parser says: {printable(words[:400])}. "
        "Correct that, and load it again."
    )


def _columns(matrix: Any, rows: int, columns: int) -> sp.csc_array:
    if not len(matrix.value_):
        return sp.csc_array((rows, columns))
    return sp.csc_array((matrix.value_, matrix.index_, matrix.start_), shape=(rows, columns))
