"""The form that MPS and LP files share: lower ≤ Rx ≤ upper and lb ≤ x ≤ ub."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from svmqp.display.text import listing, number, printable
from svmqp.errors import InputError
from svmqp.formats.imported import (
    ImportedConstraint,
    ImportedQP,
    ImportedVariable,
    Sign,
    constraints_between,
    two_sided_rows,
)
from svmqp.formats.letters import NO_BOUND


@dataclass(frozen=True)
class BoundedForm:
    """Minimise or maximise ½xᵀPx + cᵀx + d, with lower ≤ rows·x ≤ upper and lb ≤ x ≤ ub."""

    maximises: bool
    P: sp.csr_array
    c: np.ndarray
    d: float
    rows: sp.csr_array
    lower: np.ndarray
    upper: np.ndarray
    lb: np.ndarray
    ub: np.ndarray
    names: list[str]
    row_names: list[str]

    def imported(self, kind: str, *remarks: str) -> ImportedQP:
        """The QP that minimises, from a file of the format `kind`."""
        if not self.names:
            raise InputError(f"It has no variables. Check that it is a whole {kind} file.")
        lower, lb = (np.where(side <= -NO_BOUND, -np.inf, side) for side in (self.lower, self.lb))
        upper, ub = (np.where(side >= NO_BOUND, np.inf, side) for side in (self.upper, self.ub))
        sign = -1 if self.maximises else 1
        arguments = {"P": sign * self.P, "c": sign * self.c, "d": sign * self.d + 0.0}
        arguments |= {"lb": lb, "ub": ub, "variable_names": self.names}
        arguments |= two_sided_rows(self.rows, lower, upper, self.row_names)
        constraints = dict(constraints_between(lower, upper, self.row_names))
        constraints |= self._bounds({"≥": lb, "≤": ub}, len(arguments["h"]))
        return ImportedQP(
            arguments,
            (
                f"Read as {kind}. In this format, a variable is at least 0 unless it has other "
                "bounds.",
                *map(printable, (*remarks, *self._notes())),
            ),
            "max" if self.maximises else "min",
            {name: ImportedVariable((), np.array([j])) for j, name in enumerate(self.names)},
            constraints,
        )

    def _bounds(self, sides: dict[Sign, np.ndarray], first: int) -> dict[str, ImportedConstraint]:
        """The rows that `QP` makes of lb and ub, which follow the `first` rows of G."""
        bounds: dict[str, ImportedConstraint] = {}
        for sign, limits in sides.items():
            for j in np.flatnonzero(np.isfinite(limits)):
                row = ImportedConstraint(sign, (), np.array([first + len(bounds)]), is_bound=True)
                bounds[f"{self.names[j]} {sign} {number(limits[j])}"] = row
        return bounds

    def _notes(self) -> list[str]:
        notes = []
        if self.maximises:
            notes.append("The objective is maximised.")
        used = (self.c != 0) | (abs(self.P).sum(axis=0) + abs(self.rows).sum(axis=0) > 0)
        if idle := [self.names[j] for j in np.flatnonzero(~used)]:
            notes.append(f"Neither the objective nor a row has the {listing('variable', idle)}.")
        spellings = defaultdict(list)
        for name in self.names:
            spellings[name.casefold()].append(name)
        for alike in [names for names in spellings.values() if len(names) > 1][:5]:
            notes.append(
                f"{alike[0]} and {alike[1]} are two variables, because capital letters count."
            )
        return notes


def not_continuous(names: list[str]) -> InputError:
    """The refusal of integer variables."""
    return InputError(
        f"It makes the {printable(listing('variable', names))} integer or semi-continuous, and a "
        "QP has no such variables. Remove those declarations to solve the relaxation."
    )
