"""MPS and QPS files, in the free or the fixed format.

ROWS names each row and gives its type: N for the objective, and L, G or E for ≤, ≥ or =. COLUMNS
lists the entries of each variable, RHS the right sides, RANGES the second side of a row, BOUNDS the
bounds, and QUADOBJ one triangle of P. Where solvers read a line in different ways, it is refused.

HiGHS has a reader too, but it skips unknown headings, merges sets of right sides, and adds
variables for misspelled names, all without a warning. The tests compare the two on sound files.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import TypeAlias

import numpy as np
import scipy.sparse as sp

from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.formats.bounded_form import BoundedForm, not_continuous
from svmqp.formats.imported import ImportedQP
from svmqp.formats.mps_sections import MpsLine, sections_of

_NUMBER = re.compile(r"(?i)[+-]?((\d++\.?\d*+|\.\d++)([ed][+-]?\d++)?|inf(inity)?)")
_SENSE = re.compile(r"(?i)(min|max)(imi[sz]e|imum)?")
_WITHOUT_VALUE = {"FR": (-np.inf, np.inf), "MI": (-np.inf, None), "PL": (None, np.inf)}
_NOT_CONTINUOUS = ("BV", "LI", "UI", "SC", "SI")

Entries: TypeAlias = dict[tuple[int, int], float]


def read_mps(text: str) -> ImportedQP:
    """The QP in the text, with its names and in its order."""
    sections = sections_of(text)
    try:
        return _MpsFile(sections, fixed=False).imported()
    except InputError as error:
        data = (sections[heading] for heading in ("ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS"))
        lines = [line for section in data for line in section]
        spaces = any(line.fields(fixed=True) != line.fields(fixed=False) for line in lines)
        if not (spaces and all(line.fits_fixed_format() for line in lines)):
            raise
        try:
            return _MpsFile(sections, fixed=True).imported()
        except InputError:
            if all(len(line.fields(fixed=True)) == 2 for line in sections["ROWS"]):
                raise
            raise error from None


class _MpsFile:
    """Rows and variables are numbered in the order in which they first appear."""

    def __init__(self, sections: dict[str, list[MpsLine]], fixed: bool) -> None:
        self.sections, self.fixed = sections, fixed
        self.rows: dict[str, int] = {}
        self.types: list[str] = []
        self.columns: dict[str, int] = {}

    def imported(self) -> ImportedQP:
        self._read_rows()
        matrix = _sparse(self._read_columns(), len(self.rows), len(self.columns))
        sides, ranges = self._vector("RHS"), self._vector("RANGES")
        free = [name for name, i in self.rows.items() if self.types[i] == "N"]
        self._check_objective(free[:1])
        objective = [self.rows[name] for name in free[:1]]
        kept = {name: i for name, i in self.rows.items() if self.types[i] != "N"}
        limits = [_limits(self.types[i], sides.get(i, 0.0), ranges.get(i)) for i in kept.values()]
        lower, upper = np.reshape(limits, (-1, 2)).T
        lb, ub = self._bounds()
        remarks = []
        if free[1:]:
            others = listing("row", free[1:])
            remarks.append(f"The objective is {free[0]}. Left out: the {others}, also of type N.")
        return BoundedForm(
            maximises=self._maximises(),
            P=_sparse(self._quadratic(), len(self.columns), len(self.columns)),
            c=matrix[objective].sum(axis=0),
            d=-sum(sides.get(i, 0.0) for i in objective),
            rows=matrix[list(kept.values())],
            lower=lower,
            upper=upper,
            lb=lb,
            ub=ub,
            names=list(self.columns),
            row_names=list(kept),
        ).imported("MPS", *remarks)

    def _lines(self, heading: str) -> Iterator[tuple[MpsLine, list[str]]]:
        return ((line, line.fields(self.fixed)) for line in self.sections[heading])

    def _maximises(self) -> bool:
        senses = set()
        for line in self.sections["OBJSENSE"]:
            if not (match := _SENSE.fullmatch(line.text.strip())):
                raise line.fault(f"has {line.text.strip()!r:.40} under OBJSENSE. Write MIN or MAX.")
            senses.add(match[1].upper())
            if len(senses) > 1:
                raise line.fault("makes the file say both MIN and MAX. Keep one of them.")
        return "MAX" in senses

    def _check_objective(self, first: list[str]) -> None:
        for line in self.sections["OBJNAME"]:
            if [line.text.strip()] != first:
                raise line.fault(
                    "chooses another objective than the first row of the type N. Put that row "
                    "first under ROWS."
                )
        for line in self.sections["QSECTION row"]:
            if [line.text] != first:
                raise line.fault("begins a quadratic constraint. A QP has linear constraints only.")

    def _read_rows(self) -> None:
        for line, fields in self._lines("ROWS"):
            if len(fields) != 2 or fields[0].upper() not in ("N", "L", "G", "E"):
                raise line.fault("is not a row. Give N, L, G or E and a name, as in ' L wood'.")
            if fields[1] in self.rows:
                raise line.fault(f"names the row {fields[1]!r:.40} again. Give it another name.")
            self.rows[fields[1]] = len(self.rows)
            self.types.append(fields[0].upper())

    def _read_columns(self) -> Entries:
        entries: Entries = {}
        is_integer = False
        for line, (name, *pairs) in self._lines("COLUMNS"):
            if pairs[:1] in (["'MARKER'"], ["MARKER"]) and pairs[0] not in self.rows:
                is_integer = "END" not in pairs[-1].upper()
                continue
            if is_integer:
                raise not_continuous([name])
            j = self.columns.setdefault(name, len(self.columns))
            for i, value in _pairs(line, pairs, self.rows, "ROWS"):
                _set_once(entries, (i, j), value, line)
        return entries

    def _vector(self, heading: str) -> dict[int, float]:
        """RHS or RANGES. A line may begin with the name of its set."""
        values: dict[int, float] = {}
        sets: set[str] = set()
        for line, fields in self._lines(heading):
            named = len(fields) % 2
            for i, value in _pairs(line, fields[named:], self.rows, "ROWS"):
                _require_one_set(sets, fields[:named], heading, line)
                _set_once(values, i, value, line)
        return values

    def _bounds(self) -> tuple[np.ndarray, np.ndarray]:
        lower: dict[int, float] = {}
        upper: dict[int, float] = {}
        sets: set[str] = set()
        for line, (kind, *fields) in self._lines("BOUNDS"):
            kind = kind.upper()
            if kind not in ("UP", "LO", "FX", *_WITHOUT_VALUE, *_NOT_CONTINUOUS) or not fields:
                raise line.fault("is not a bound. Begin it with UP, LO, FX, FR, MI or PL.")
            has_value = fields[-1] not in self.columns and _NUMBER.fullmatch(fields[-1])
            if kind in (*_WITHOUT_VALUE, "BV") and len(fields) < 3 and not has_value:
                fields.append("0")  # these types need no value, but may have one
            ((j, value),) = _pairs(line, fields[-2:], self.columns, "COLUMNS")
            if kind in _NOT_CONTINUOUS:
                raise not_continuous([fields[-2]])
            if len(fields) > 3:
                raise line.fault("has too many fields. Give each bound a line of its own.")
            _require_one_set(sets, fields[:-2], "BOUNDS", line)
            limits = {"UP": (None, value), "LO": (value, None), "FX": (value, value)}
            for side, limit in zip((lower, upper), (limits | _WITHOUT_VALUE)[kind], strict=True):
                if limit is not None and side.get(j) != limit:
                    _set_once(side, j, limit, line)
        for name, j in self.columns.items():
            if upper.get(j, 0) < 0 and j not in lower:
                raise InputError(
                    f"The variable {name!r} has a negative upper bound and no lower bound. Some "
                    "solvers then use 0, and others −inf. Add a line MI or LO for it under BOUNDS."
                )
        every = self.columns.values()
        lb, ub = [lower.get(j, 0.0) for j in every], [upper.get(j, np.inf) for j in every]
        return np.array(lb), np.array(ub)

    def _quadratic(self) -> Entries:
        entries: Entries = {}
        for heading in ("QUADOBJ", "QSECTION", "QMATRIX"):
            for line, (name, *pairs) in self._lines(heading):
                i = _index(line, name, self.columns, "COLUMNS")
                for j, value in _pairs(line, pairs, self.columns, "COLUMNS"):
                    if (i, j) in entries:
                        raise line.fault(
                            "repeats an entry of P. QUADOBJ holds one triangle of P, and QMATRIX "
                            "holds both. Give each entry once."
                        )
                    entries[i, j] = value
                    if heading != "QMATRIX":
                        entries[j, i] = value
        names = list(self.columns)
        for (i, j), value in entries.items():
            if entries.get((j, i), 0) != value:
                raise InputError(
                    f"QMATRIX is not symmetric in {names[i]!r} and {names[j]!r}. Give both "
                    "triangles of P, or call the section QUADOBJ if it holds only one."
                )
        return entries


def _pairs(
    line: MpsLine, fields: list[str], known: dict[str, int], heading: str
) -> Iterator[tuple[int, float]]:
    """Names that were declared under the heading, each with the number that follows it."""
    if not fields or len(fields) % 2 or not _NUMBER.fullmatch(fields[-1]):
        raise line.fault(
            f"ends in {line.text.split()[-1]!r:.40}. It needs a name and then a number, such as "
            "wood 2.5, for each entry."
        )
    for name, value in zip(fields[::2], fields[1::2], strict=True):
        if not _NUMBER.fullmatch(value):
            raise line.fault(f"has {value!r:.40} where it needs a number, such as 2.5.")
        yield _index(line, name, known, heading), float(value.lower().replace("d", "e"))


def _index(line: MpsLine, name: str, known: dict[str, int], heading: str) -> int:
    if name not in known:
        raise line.fault(
            f"has {name!r:.40}, which is not defined under {heading}. Check its spelling and its "
            "capital letters, or add it there."
        )
    return known[name]


def _set_once(values: dict, key: object, value: float, line: MpsLine) -> None:
    if key in values:
        raise line.fault("gives a second value for an entry that has one. Keep one of them.")
    values[key] = value


def _require_one_set(sets: set[str], name: list[str], heading: str, line: MpsLine) -> None:
    sets.update(name)
    if len(sets) > 1:
        raise line.fault(
            f"begins a second set under {heading}, called {name[0]!r:.40}. Some solvers use only "
            "the first set, and others merge them. Keep one set, or give all lines the same name."
        )


def _limits(kind: str, side: float, width: float | None) -> tuple[float, float]:
    """The two sides of a row. A range reaches down from L, up from G, and by its sign from E."""
    if width is None:
        return -np.inf if kind == "L" else side, np.inf if kind == "G" else side
    if kind != "E":
        width = abs(width) if kind == "G" else -abs(width)
    other = side + width
    if np.isfinite(other):  # in decimals, since 0.3 − 0.1 is not 0.2 in floats
        other = float(Decimal(repr(side)) + Decimal(repr(width)))
    return min(side, other), max(side, other)


def _sparse(entries: Entries, rows: int, columns: int) -> sp.csr_array:
    i, j = np.array(list(entries), dtype=int).reshape(-1, 2).T
    return sp.csr_array((list(entries.values()), (i, j)), shape=(rows, columns), dtype=float)
