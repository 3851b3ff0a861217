"""Matching pandas objects by their labels, so that their order does not change the problem."""

from collections.abc import Mapping
from typing import Any

from svmqp.display.text import listing
from svmqp.errors import InputError


class Axis:
    """One dimension that several arguments share, such as the points or the variables.

    The first argument that has labels sets their order, and the later ones are put in that order.
    A list or a NumPy array has no labels, and is taken by position.

    >>> import pandas as pd
    >>> assets = Axis()
    >>> _ = assets.match("risk", pd.Series({"b": 2, "a": 1}))
    >>> assets.match("returns", pd.Series({"a": 10, "b": 20})).tolist()
    [20, 10]
    """

    def __init__(self) -> None:
        self.labels: Any = None
        self.source = ""

    def match(self, name: str, values: Any, axis: int = 0) -> Any:
        """`values` with its rows (`axis` 0) or its columns (1 or −1) in the order of this axis."""
        if not hasattr(values, "iloc") or axis >= values.ndim:
            return values
        axis %= values.ndim
        is_row = values.ndim == 2 and values.shape[0] == 1 < values.shape[1] == len(self)
        if axis == 0 and is_row:
            axis = 1  # a vector that is written as a row
        own = values.axes[axis]
        if self.labels is None or len(own) != len(self):  # a wrong length has its own message
            if self.labels is None:
                self.labels, self.source = own, name
            return values
        if own.equals(self.labels):
            return values
        is_reordered = own.is_unique and self.labels.is_unique and own.isin(self.labels).all()
        if _is_default(own) or _is_default(self.labels):
            if not is_reordered:  # one of the two has no labels of its own
                if _is_default(self.labels):
                    self.labels, self.source = own, name
                return values
            cause = "one is numbered 0, 1, 2, … and the other has these numbers in another order"
        elif is_reordered:
            return values.take(own.get_indexer(self.labels), axis=axis)
        elif len(extra := own.difference(self.labels, sort=False)):
            cause = f"only {name} has {listing('the label', [*map(repr, extra.tolist())])}"
        else:
            cause = "their order differs, and a label is repeated"
        raise InputError(
            f"The labels of {name} cannot be matched with those of {self.source}: {cause}. "
            f"Give both the same labels, or use {name}.to_numpy() to match them by position."
        )

    def match_square(self, name: str, values: Any) -> Any:
        """A matrix that has this axis both down and across, as a covariance has."""
        return self.match(name, self.match(name, values), 1)

    @property
    def names(self) -> list[str] | None:
        """The labels, if they are words."""
        is_named = self.labels is not None and all(isinstance(each, str) for each in self.labels)
        return list(self.labels) if is_named else None

    def __len__(self) -> int:
        return 0 if self.labels is None else len(self.labels)


def by_labels(name: str, values: Any, labels: Any, axis: int = -1) -> Any:
    """`values` in the order of a problem's `labels`, if it is a pandas object with just those.

    >>> import pandas as pd
    >>> by_labels("x", pd.Series({"b": 2, "a": 1}), ("a", "b")).tolist()
    [1, 2]
    """
    if labels is None or not hasattr(values, "iloc") or set(values.axes[axis]) != set(labels):
        return values
    import pandas as pd  # it is loaded already

    known = Axis()
    known.labels, known.source = pd.Index(labels), "the problem"
    return known.match(name, values, axis)


def labels_of(values: Any) -> Any:
    """The index of a pandas object, and None for anything else."""
    return values.index if hasattr(values, "iloc") else None


def row_names(matrix: Any) -> list[str] | None:
    """The index of a DataFrame, if it holds a different word for each row."""
    labels: Any = matrix.index if hasattr(matrix, "columns") else None
    is_named = labels is not None and labels.is_unique and labels.inferred_type == "string"
    return list(labels) if is_named else None


def matched_matrices(arguments: Mapping[str, Any], variables: Axis) -> dict[str, Any]:
    """Those of P, c, G, h, A, k, lb and ub that are among the `arguments`, each in one order."""
    found = {name: arguments.get(name) for name in ("P", "c", "G", "h", "A", "k", "lb", "ub")}
    found["P"] = variables.match_square("P", found["P"])
    found["c"] = variables.match("c", found["c"])
    for left, right in ("Gh", "Ak"):
        found[left], rows = variables.match(left, found[left], -1), Axis()
        if getattr(found[left], "ndim", 1) == 2:
            found[left] = rows.match(left, found[left])
            found[right] = rows.match(right, found[right])
    found |= {name: variables.match(name, found[name]) for name in ("lb", "ub")}
    return {name: value for name, value in found.items() if name in arguments}


def _is_default(labels: Any) -> bool:
    return labels.tolist() == list(range(len(labels)))
