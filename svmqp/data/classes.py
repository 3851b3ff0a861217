"""From the column of labels to y, and to the label that is +1."""

import numpy as np

from svmqp.data.cells import folded, number, tidy
from svmqp.data.limits import MAX_LABEL_LENGTH
from svmqp.data.suspects import mostly_distinct
from svmqp.data.values import Values, spelling_notes
from svmqp.data.wording import counted, listed, option, quoted
from svmqp.errors import InputError

Label = str | float


def to_classes(
    labels: Values, kept: np.ndarray, positive: object, notes: list[str], *, trusted: bool = False
) -> tuple[np.ndarray, Label | None]:
    """The labels of the rows that are kept, and the positive one.

    Labels that look like measurements are refused, unless they are `trusted`.
    """
    values, codes, sizes = np.unique(labels.values[kept], return_inverse=True, return_counts=True)
    classes = _named(labels, values)
    title = labels.column.title
    fractional = isinstance(classes[0], float) and len(classes) > 2
    if (
        positive is None
        and not trusted
        and (fractional or mostly_distinct(len(classes), len(codes)))
    ):
        raise InputError(
            f"The labels are taken from {title}, but its {len(classes):,} values "
            f"({listed(classes, 4)}) do not look like classes. Name the column of labels with "
            f"{option('label')}. If this is it, choose a class with {option('positive')}."
        )
    notes.extend(spelling_notes(labels))
    if positive is None and len(classes) > 2:
        notes.append(
            f"The label is {title}, with {len(classes)} classes: {listed(classes, 10)}. "
            f"To set one against the rest, use {option('positive')}."
        )
        return np.array(classes)[codes], None

    k = len(classes) - 1 if positive is None else _position(positive, classes, title)
    others = classes[:k] + classes[k + 1 :]
    plus = f"The label is {title}: +1 is {quoted(classes[k])} ({counted(sizes[k], 'row')})"
    minus = counted(len(codes) - sizes[k], "row")
    if len(others) > 1:
        chosen = str(classes[k])
        rest = "others" if folded(chosen) == "rest" else "rest"
        notes.append(f"{plus} and -1 is {rest!r} ({minus}: {listed(others, 10)}).")
        return np.where(codes == k, chosen, rest), chosen
    notes.append(
        f"{plus} and -1 is {quoted(others[0])} ({minus})."
        if others
        else f"{plus}, and there is no other class."
    )
    return np.array(classes)[codes], classes[k]


def _named(labels: Values, values: np.ndarray) -> list[Label]:
    if labels.words is None:
        whole = (values == np.rint(values)).all() and np.abs(values).max() <= 2**53
        return (values.astype(np.int64) if whole else values).tolist()
    words: list[Label] = [labels.words[int(k)] for k in values]
    lengths = np.array([len(str(word)) for word in words])
    if lengths.max() > MAX_LABEL_LENGTH:
        row = int((labels.values == values[lengths.argmax()]).argmax())
        raise InputError(
            f"{labels.column.at(row)}, past the limit of "
            f"{MAX_LABEL_LENGTH} characters for a label. Shorten it, or name the column of "
            f"labels with {option('label')}."
        )
    return words


def _position(positive: object, classes: list[Label], title: str) -> int:
    """The class that the user named, who may type "+1" for 1 and "adelie" for "Adelie"."""
    text = tidy(str(positive))
    if text in classes:
        return classes.index(text)
    value = float(positive) if isinstance(positive, bool) else number(text)
    value = number(text, ",") if value is None else value
    for k, label in enumerate(classes):
        if folded(str(label)) == folded(text) or (
            value is not None and value == number(str(label))
        ):
            return k
    raise InputError(
        f"{option('positive', positive)} is not a label in {title}. Choose from "
        f"{listed(classes, 10)}, or name another column with {option('label')}."
    )
