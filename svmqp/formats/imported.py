"""What a reader returns: the arguments of `QP`, and how the problem was written.

A QP minimises, and its inequalities are Gx ≤ h. So a maximum and each ≥ row are negated on the way
in. The record keeps what is needed to undo that when an answer is shown.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError

Sign: TypeAlias = Literal["≤", "≥", "="]


class ImportedVariable(NamedTuple):
    """A variable of the user. `columns` are its entries in x, row by row.

    `source` is the cvxpy Variable, if there is one.
    """

    shape: tuple[int, ...]
    columns: np.ndarray
    source: Any = None


class ImportedConstraint(NamedTuple):
    """A constraint of the user. `rows` are rows of A if the sign is "=", and otherwise of G.

    `source` is the cvxpy Constraint, if there is one. `is_bound` marks a bound that was declared
    with its variable.
    """

    sign: Sign
    shape: tuple[int, ...]
    rows: np.ndarray
    source: Any = None
    is_bound: bool = False


@dataclass(frozen=True)
class ImportedQP:
    """`QP(**arguments)` minimises. If the `sense` is "max", it minimises minus the objective.

    `variables` and `constraints` are by name, in the order of the source. The user's columns and
    rows come first; any after them are helpers, such as t ≥ x and t ≥ −x for |x|. `completed` maps
    the user's part of x to all of x. Both mappings are empty if the source is only matrices.
    `notes` say how a file was read.
    """

    arguments: dict[str, Any]
    notes: tuple[str, ...] = ()
    sense: Literal["min", "max"] = "min"
    variables: Mapping[str, ImportedVariable] = field(default_factory=dict)
    constraints: Mapping[str, ImportedConstraint] = field(default_factory=dict)
    helper_columns: range = range(0)
    helper_rows: range = range(0)  # of G
    completed: Callable[[np.ndarray], np.ndarray] = np.asarray


def constraints_between(
    lower: np.ndarray, upper: np.ndarray, names: Sequence[str]
) -> Iterator[tuple[str, ImportedConstraint]]:
    """Each row that `two_sided_rows` makes, with its name and its sign as written."""
    counts = {False: 0, True: 0}  # by whether it is an equality
    for name, low, high in zip(names, lower.tolist(), upper.tolist(), strict=True):
        sides: dict[str, Sign] = {}
        if low == high:
            sides = {name: "="}
        elif low > -np.inf and high < np.inf:
            sides = {f"{name} (lower)": "≥", f"{name} (upper)": "≤"}
        elif low > -np.inf or high < np.inf:
            sides = {name: "≥" if low > -np.inf else "≤"}
        for side, sign in sides.items():
            yield side, ImportedConstraint(sign, (), np.array([counts[sign == "="]]))
            counts[sign == "="] += 1


def two_sided_rows(
    rows: sp.csr_array, lower: np.ndarray, upper: np.ndarray, names: Sequence[str]
) -> dict[str, Any]:
    """lower ≤ rows·x ≤ upper as Gx ≤ h and Ax = k, each in the order of the rows.

    Equal sides make an equality. Two other finite sides make two rows of G, the lower one first.
    """
    if (void := ~((lower < np.inf) & (upper > -np.inf))).any():
        i = int(void.argmax())
        raise InputError(
            f"The row {names[i]!r} must lie between {lower[i]} and {upper[i]}, which is "
            "impossible. Give it a finite side, or leave it out."
        )
    equal = np.flatnonzero(lower == upper)
    finite = np.isfinite([lower, upper]).T & (lower != upper)[:, None]
    index, side = np.nonzero(finite)
    sign = 2.0 * side - 1
    written = list(constraints_between(lower, upper, names))
    return {
        "G": sp.diags_array(sign) @ rows[index] if len(index) else rows[index],
        "h": sign * np.where(side, upper[index], lower[index]),
        "A": rows[equal],
        "k": upper[equal],
        "inequality_names": [name for name, row in written if row.sign != "="],
        "equality_names": [name for name, row in written if row.sign == "="],
    }
