"""MPS, QPS and CPLEX's LP format, parsed by HiGHS."""

import math
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.display.text import listing, number, printable
from svmqp.errors import InputError
from svmqp.formats.doubts import refuse_doubtful_mps, refuse_formulas_as_names
from svmqp.formats.imported import (
    ImportedConstraint,
    ImportedQP,
    ImportedVariable,
    Sign,
    constraints_between,
    two_sided_rows,
)

# HiGHS reads on after most faults, and leaves a part of the problem out. So each warning is a
# refusal, except these, which lose nothing.
_HARMLESS = re.compile(r"fixed format|with spaces|inconsistent bounds|summed|more than once")
# HiGHS takes some spellings of a maximum for a minimum. The comment is how PuLP writes the sense.
_MAXIMUM = re.compile(r"(?im)^[ \t]*(OBJSENSE\s+|\*SENSE:)MAX")
_OPTIONS = {"log_to_console": False, "small_matrix_value": 1e-12, "large_matrix_value": np.inf}


def read_program(text: str, suffix: str) -> ImportedQP:
    """The QP in a text of the format "mps" or "lp", with its names and in its order."""
    text = "\n".join([*text.replace("−", "-").replace("\xa0", " ").splitlines(), ""])
    model = _parse(text, suffix)
    lp, hessian = model.lp_, model.hessian_
    n, names = lp.num_col_, lp.col_names_
    if n == 0:
        raise InputError(f"It has no variables. Check that it is a whole {suffix.upper()} file.")
    if whole := [names[j] for j, kind in enumerate(lp.integrality_) if kind.name != "kContinuous"]:
        raise InputError(
            f"It makes the {printable(listing('variable', whole))} integer or semi-continuous, and "
            "a QP has no such variables. Remove those declarations to solve the relaxation."
        )
    rows = _columns(lp.a_matrix_, lp.num_row_, n).tocsr()
    P = _columns(hessian, n, n)
    if hessian.format_.name == "kTriangular":
        P = P + sp.tril(P, -1).T
    lower, upper = np.array(lp.row_lower_), np.array(lp.row_upper_)
    lb, ub = np.array(lp.col_lower_), np.array(lp.col_upper_)
    if suffix == "mps":
        _restore_ranges(lower, upper)
        refuse_doubtful_mps(text, (names[j] for j in np.flatnonzero((lb == 0) & (ub < 0))))
    else:
        refuse_formulas_as_names(names)

    maximises = lp.sense_.name == "kMaximize" or (suffix == "mps" and bool(_MAXIMUM.search(text)))
    sign = -1 if maximises else 1
    c = np.array(lp.col_cost_)
    arguments = {"P": sign * P, "c": sign * c, "d": sign * lp.offset_ + 0.0, "lb": lb, "ub": ub}
    row_names = [
        f"row {i}" if name.startswith("HiGHS_R") else name or f"row {i}"
        for i, name in enumerate(lp.row_names_ or [""] * lp.num_row_, 1)
    ]
    arguments |= two_sided_rows(rows, lower, upper, row_names) | {"variable_names": names}
    notes = [f"Read as {suffix.upper()}, where a variable is at least 0 unless its bounds differ."]
    if maximises:
        notes.append(
            "It maximises f, so the QP minimises −f: the objectives below are those of −f."
        )
    used = (c != 0) | (abs(P).sum(axis=0) + abs(rows).sum(axis=0) > 0)
    if idle := [names[j] for j in np.flatnonzero(~used)]:
        notes.append(f"Neither the objective nor a row has the {listing('variable', idle)}.")
    variables = {name: ImportedVariable((), np.array([j])) for j, name in enumerate(names)}
    constraints = dict(constraints_between(lower, upper, row_names))
    constraints |= _bounds(names, lb, ub, len(arguments["h"]))
    return ImportedQP(
        arguments, tuple(notes), "max" if maximises else "min", variables, constraints
    )


def _bounds(
    names: list[str], lb: np.ndarray, ub: np.ndarray, first: int
) -> dict[str, ImportedConstraint]:
    """The rows that `QP` makes of lb and ub, which follow the `first` rows of G."""
    bounds: dict[str, ImportedConstraint] = {}
    sides: dict[Sign, np.ndarray] = {"≥": lb, "≤": ub}
    for sign, limits in sides.items():
        for j in np.flatnonzero(np.isfinite(limits)):
            row = ImportedConstraint(sign, (), np.array([first + len(bounds)]), is_bound=True)
            bounds[f"{names[j]} {sign} {number(limits[j])}"] = row
    return bounds


def _parse(text: str, suffix: str) -> Any:
    try:
        import highspy
    except ImportError as error:
        raise InputError("MPS and LP files need HiGHS. Run: pip install highspy") from error
    highs, log = highspy.Highs(), []
    for option, value in _OPTIONS.items():
        highs.setOptionValue(option, value)
    highs.cbLogging.subscribe(lambda event: log.append(event.message))
    with TemporaryDirectory() as folder:  # HiGHS takes a path, and goes by its suffix
        path = Path(folder, f"file.{suffix}")
        path.write_text(text, encoding="utf-8")
        try:
            failed = highs.readModel(str(path)) == highspy.HighsStatus.kError
        except (UnicodeError, ValueError, IndexError, RuntimeError) as error:
            failed = True
            log.append(f"ERROR: {error}")
    faults = [
        line for line in log if line.startswith(("WARNING", "ERROR")) and not _HARMLESS.search(line)
    ]
    if failed or faults:
        reason = _sentence(faults[0].replace(str(path), "the file")) if faults else "it gave up"
        raise InputError(
            f"It cannot be read whole as {suffix.upper()}. HiGHS's parser says: {reason}. "
            "Mend that, or save the QP as JSON."
        )
    return highs.getModel()


def _sentence(message: str) -> str:
    """One line from HiGHS's message, which may draw the place of the fault below it."""
    words = message.partition(":")[2].strip().splitlines()[0].rstrip(".")
    if place := re.search(r"(?m)^ *(\d+) \| (.*)", message):
        words += f", in line {place[1]}: {place[2].strip()!r:.80}"
    if advice := re.search(r"= help: (.*)", message):
        words += f" ({advice[1]})"
    return printable(words[:400])


def _columns(matrix: Any, rows: int, columns: int) -> sp.csc_array:
    if not len(matrix.value_):
        return sp.csc_array((rows, columns))
    return sp.csc_array((matrix.value_, matrix.index_, matrix.start_), shape=(rows, columns))


def _restore_ranges(lower: np.ndarray, upper: np.ndarray) -> None:
    """One side of a range was added up in floats, where 0.3 − 0.1 is not the 0.2 that is meant."""
    for i in np.flatnonzero(np.isfinite(lower) & np.isfinite(upper) & (lower < upper)):
        places = 14 - math.floor(math.log10(max(-lower[i], upper[i])))
        for side in (lower, upper):
            if float(f"{side[i]:.15g}") != side[i]:
                side[i] = round(float(side[i]), places)
