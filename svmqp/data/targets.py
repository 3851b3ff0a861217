"""From the column of labels to y, and to the label that is +1."""

from typing import Any

import numpy as np

from svmqp.data.cells import folded, is_number, number, tidy, unquoted
from svmqp.data.columns import Column
from svmqp.data.features import mostly_distinct
from svmqp.data.limits import MAX_LABEL_LENGTH
from svmqp.data.wording import counted, listed, option, quoted
from svmqp.errors import InputError


def to_numbers(column: Column, y: np.ndarray, notes: list[str]) -> np.ndarray:
    """The targets of a regression."""
    if column.words is not None:
        row = next((i for i, cell in enumerate(column.cells) if not is_number(cell)), 0)
        raise InputError(
            f"{column.at(row)}, but the target must be numbers. Correct it, or name another "
            f"column with {option('label')}."
        )
    notes.append(f"The target is {column.title}, from {y.min():g} to {y.max():g}.")
    return y


def to_classes(
    column: Column, y: np.ndarray, positive: object, notes: list[str]
) -> tuple[np.ndarray, str | float | None]:
    """The labels of the rows that are kept, and the positive one."""
    values, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    whole = (values == np.rint(values)).all() and np.abs(values).max() <= 2**53
    classes = (values.astype(np.int64) if whole else values).tolist()
    if column.words:
        classes = [column.words[k] for k in classes]
        if len(longest := max(classes, key=len)) > MAX_LABEL_LENGTH:
            row = (column.values == column.words.index(longest)).argmax()
            raise InputError(
                f"{column.at(row)}, past the limit of {MAX_LABEL_LENGTH} characters for a label. "
                f"Shorten it, or name the column of labels with {option('label')}."
            )
    title = column.title
    if positive is None and len(classes) > 2:
        if not column.categorical and (not whole or mostly_distinct(len(classes), len(y))):
            raise InputError(
                f"The labels are taken from {title}, but its {len(classes):,} values "
                f"({listed(classes, 4)}) do not look like classes. Name the column of labels with "
                f"{option('label')}. If this is it, choose a class with {option('positive')}, "
                f"or read it for a regression with {option('target', 'numbers')}."
            )
        notes.append(
            f"The label is {title}, with {len(classes)} classes: {listed(classes, 10)}. "
            f"To set one against the rest, use {option('positive')}."
        )
        return np.array(classes)[codes], None

    k = _position(positive, classes, title)
    others = classes[:k] + classes[k + 1 :]
    plus = f"The label is {title}: +1 is {quoted(classes[k])} ({counted(sizes[k], 'row')})"
    rows = counted(len(y) - sizes[k], "row")
    if len(others) > 1:
        chosen = str(classes[k])
        rest = "others" if folded(chosen) == "rest" else "rest"
        notes.append(f"{plus} and -1 is {rest!r} ({rows}: {listed(others, 10)}).")
        return np.where(codes == k, chosen, rest), chosen
    minus = (
        f" and -1 is {quoted(others[0])} ({rows})" if others else ", and there is no other class"
    )
    notes.append(f"{plus}{minus}.")
    return np.array(classes)[codes], classes[k]


def _position(positive: object, classes: list[Any], title: str) -> int:
    """The class that is +1. The user may type "+1" for 1, and "adelie" for "Adelie"."""
    names = [folded(str(label)) for label in classes]
    if positive is None:  # the last, except that "+" is spelled before "-", as in "(+1)" or "+ve"
        return 0 if names[0].replace("+", "-") == names[-1] != names[0] else len(names) - 1
    text = tidy(unquoted(str(positive)))
    if text in classes:
        return classes.index(text)
    value = float(positive) if isinstance(positive, bool) else number(text)
    value = number(text, ",") if value is None else value
    for k, name in enumerate(names):
        if name == folded(text) or (value is not None and value == number(name)):
            return k
    raise InputError(
        f"{option('positive', positive)} is not a label in {title}. Choose from "
        f"{listed(classes, 10)}, or name another column with {option('label')}."
    )
