"""From the user's two labels to y = ±1."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.labelled import Axis, by_labels, matched_matrices


def label_order(label: Any) -> tuple[int, float, str]:
    """A sort key: numbers, numeric strings, "+" and "-" by value, then words by spelling."""
    text = label.strip().replace("−", "-") if isinstance(label, str) else label
    try:
        value = float(text + "1" if text in ("+", "-") else text)
    except (TypeError, ValueError):
        value = np.nan
    return (1, 0.0, str(label)) if np.isnan(value) else (0, value, str(label))


def encode_labels(labels: ArrayLike, positive: Any = None) -> tuple[np.ndarray, np.ndarray]:
    """Return y = ±1 and the two classes, the negative one first."""
    values = _label_column(labels)
    classes = sorted(set(values.tolist()), key=label_order)
    if len(classes) == 1:
        raise InputError(
            f"There is only one class: every label is {classes[0]!r}. "
            "An SVM separates two, so add points of the other class."
        )
    if len(classes) > 2:
        shown = ", ".join(map(repr, classes[:5])) + (", ..." if len(classes) > 5 else "")
        raise InputError(
            f"There are {len(classes)} classes ({shown}), and an SVM separates two. "
            f"Set one against the rest, as in y == {classes[0]!r}, or use svmqp.SVC."
        )
    if positive is not None and positive not in classes:
        raise InputError(
            f"positive={positive!r} is not a label. Choose {classes[0]!r} or {classes[1]!r}."
        )
    if positive is not None and positive == classes[0]:
        classes.reverse()
    if values.dtype.kind in "biuf":
        is_positive = values == classes[1]
    else:
        is_positive = np.array([value == classes[1] for value in values.tolist()])
    return np.where(is_positive, 1.0, -1.0), values[[is_positive.argmin(), is_positive.argmax()]]


def _label_column(labels: ArrayLike) -> np.ndarray:
    try:
        values = np.asarray(labels)
    except ValueError as error:
        raise InputError("y is ragged. Give one label for each point.") from error
    if values.dtype.kind == "U" and not isinstance(labels, np.ndarray):
        # NumPy turns the numbers of a mixed list, NaN too, into words.
        mixed = np.asarray(labels, dtype=object)
        values = values if all(isinstance(value, str) for value in mixed.flat) else mixed
    if values.ndim == 2 and 1 in values.shape:
        values = values.ravel()
    if values.ndim != 1 or values.size == 0:
        raise InputError(f"y has the shape {values.shape}. Give one label for each point.")
    if values.dtype.kind in "fO":
        for row, value in enumerate(values.tolist(), 1):
            if _is_missing(value):
                raise InputError(f"The label in row {row} is {value}. Fill it in or drop the row.")
    return values


def _is_missing(value: Any) -> bool:
    try:
        hash(value)
        return bool(value is None or value != value or value in (np.inf, -np.inf))
    except TypeError:  # pandas.NA has no truth value, and a list is no label
        return True


def column_names(X: Any, kernel: Any = None) -> tuple[Any, ...] | None:
    """The names of the columns of a DataFrame. Those of a kernel matrix may be numbers."""
    names = tuple(getattr(X, "columns", ()))
    if isinstance(kernel, Precomputed) and all(isinstance(name, int) for name in names):
        return None if names == tuple(range(len(names))) else names
    return names if any(isinstance(name, str) for name in names) else None


def with_columns(X: Any, columns: tuple[Any, ...] | None) -> Any:
    """New points with their columns in the order of training. Other columns are refused."""
    names = column_names(X := by_labels("X", X, columns))
    if names and columns and names != columns:
        given, known = (listing("the column", [*map(repr, each)]) for each in (names, columns))
        raise InputError(
            f"These points have {given}, and the training points have {known}. "
            "Give the same columns."
        )
    return X


def matched(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of a named problem, with those that are pandas objects in one order."""
    found, points, variables = dict(arguments), Axis(), Axis()
    if not any(hasattr(value, "iloc") for value in found.values()):
        return found
    if isinstance(found.get("kernel"), Precomputed):
        found["X"] = points.match_square("X", found["X"])
    if "covariance" in found:
        found["covariance"] = variables.match_square("covariance", found["covariance"])
    for axis, names in ((points, ("X", "y", "t", "C")), (variables, ("returns", "point"))):
        found |= {name: axis.match(name, found[name]) for name in names if name in found}
    return found | matched_matrices(found, variables)
