"""From columns to a Dataset: what is left out, what is missing, and what is one-hot encoded."""

from collections.abc import Callable
from itertools import takewhile

import numpy as np

from svmqp.data.classes import to_classes
from svmqp.data.dataset import Dataset
from svmqp.data.decimals import decimal_marks, mark_notes
from svmqp.data.limits import check_shape
from svmqp.data.options import Options, find_column, find_columns
from svmqp.data.suspects import is_index, refuse_suspect
from svmqp.data.table import Column
from svmqp.data.values import Values, as_words, parse, spelling_notes
from svmqp.data.wording import counted, listed, option, places
from svmqp.errors import InputError


def from_columns(
    name: str,
    columns: list[Column],
    options: Options,
    notes: list[str],
    *,
    has_header: bool,
    separator: str | None,
) -> Dataset:
    """The data set in a table of text."""
    names = [column.name for column in columns]
    dropped = find_columns(options.drop, names, "drop")
    categorical = find_columns(options.categorical, names, "categorical")
    numeric = find_columns(options.numeric, names, "numeric")
    if options.target == "none":
        if options.label is not None:
            dropped.add(find_column(options.label, names, "label"))
        label, columns = len(columns), [*columns, one_class(columns[0].lines)]
    else:
        label = label_position(names, dropped, options)
    if dropped:
        notes.append(f"Left out: {listed([names[j] for j in sorted(dropped)])}.")
    if has_header:
        index = set(takewhile(lambda j: is_index(columns[j]), range(len(columns) - 1)))
        for j in sorted(index - dropped - categorical - numeric - {label}):
            notes.append(f"Left out: {columns[j].title}, an index with no name.")
            dropped.add(j)
    wanted = [j for j in range(len(columns)) if j not in dropped and j != label]
    _need_features(len(wanted))

    free = [j for j in [*wanted, label] if j not in categorical]
    marks = decimal_marks([columns[j] for j in free], options.decimal, separator)
    mark = dict(zip(free, marks, strict=True))
    parsed = {}
    for j in [*wanted, label]:
        if j in categorical:
            keep_missing = j != label and not options.drop_missing
            parsed[j] = as_words(columns[j], as_written=True, keep_missing=keep_missing)
        else:
            parsed[j] = parse(columns[j], mark[j], is_label=j == label)
        _check_column(parsed[j], is_numeric=j in numeric)
        if j != label and j not in categorical and j not in numeric:
            refuse_suspect(parsed[j], alone=len(wanted) == 1)
    numbers = [j for j in free if parsed[j].words is None]
    notes.extend(mark_notes([columns[j] for j in numbers], [mark[j] for j in numbers]))

    read = list(parsed.values())
    missing = np.column_stack([np.isnan(values.values) for values in read])
    kept = _complete_rows(
        missing, lambda i, j: read[j].column.at(i), columns[label], options, notes
    )
    X, feature_names = _encode([parsed[j] for j in wanted], kept, notes)
    return _dataset(
        name, X, feature_names, parsed[label], kept, options, notes, label in categorical
    )


def from_matrix(
    name: str, X: np.ndarray, names: list[str], labels: Column, options: Options, notes: list[str]
) -> Dataset:
    """The data set in a matrix of numbers, whose labels stand apart."""
    _need_features(len(names))
    if options.target == "none":
        labels = one_class(labels.lines, labels.unit)
    parsed = parse(labels, ".", is_label=True)

    def at(i: int, j: int) -> str:
        if j == len(names):
            return labels.at(i)
        return f"On {labels.unit} {labels.lines[i]}, column {names[j]!r} holds {X[i, j]}"

    if (infinite := np.isinf(X)).any():
        cell = at(*divmod(int(infinite.argmax()), len(names)))
        raise InputError(f"{cell}, which is not a finite number. Correct it, or remove the row.")
    missing = np.column_stack([np.isnan(X), np.isnan(parsed.values)])
    kept = _complete_rows(missing, at, labels, options, notes)
    return _dataset(name, X if kept.all() else X[kept], names, parsed, kept, options, notes, False)


def without(
    X: np.ndarray, names: list[str], dropped: set[int], notes: list[str]
) -> tuple[np.ndarray, list[str]]:
    """A matrix and its names, less the columns that the user dropped."""
    if not dropped:
        return X, names
    notes.append(f"Left out: {listed([names[j] for j in sorted(dropped)])}.")
    kept = [j for j in range(len(names)) if j not in dropped]
    return X[:, kept], [names[j] for j in kept]


def label_position(names: list[str], dropped: set[int], options: Options) -> int:
    """The column that the user named, or else the last one that is not dropped."""
    if options.label is None:
        return max(set(range(len(names))) - dropped, default=0)
    label = find_column(options.label, names, "label")
    if label in dropped:
        raise InputError(
            f"{option('label', options.label)} is also named by {option('drop')}. "
            "The labels are never a feature, so there is no need to drop them."
        )
    return label


def one_class(lines: np.ndarray, unit: str = "line") -> Column:
    """The labels of points that have none: +1 for each."""
    return Column("", "", "\0".join("1" * len(lines)), lines, unit)


def _need_features(count: int) -> None:
    if count == 0:
        raise InputError("No column is left for the features. Keep one beside the label.")


def _check_column(parsed: Values, *, is_numeric: bool) -> None:
    column, missing = parsed.column, np.isnan(parsed.values)
    if missing.all():
        raise InputError(
            f"{column.at(0)}, and has no value on any other line. Fill it in, or leave it out "
            f"with {option('drop', column.key)}."
        )
    if is_numeric and parsed.words is not None:
        raise InputError(
            f"{column.at(int(missing.argmin()))} and is read as words, so "
            f"{option('numeric', column.key)} cannot apply. Rewrite it as plain numbers."
        )


def _complete_rows(
    missing: np.ndarray,
    at: Callable[[int, int], str],
    labels: Column,
    options: Options,
    notes: list[str],
) -> np.ndarray:
    """Which rows have no missing cell. The others are dropped only if the user said so."""
    gaps = np.asarray(missing.any(axis=1))
    if not gaps.any():
        return ~gaps
    cell = at(*divmod(int(missing.argmax()), missing.shape[1]))
    if gaps.all():
        raise InputError(
            f"{cell}, and every other row has a missing value too. Fill them in, or leave out "
            f"the columns with gaps with {option('drop')}."
        )
    rows = counted(int(gaps.sum()), "row")
    where = places(labels.lines[gaps].tolist(), labels.unit)
    if not options.drop_missing:
        raise InputError(
            f"{cell}: the value is missing. Fill in the gaps, or drop {rows} of {len(gaps):,} "
            f"({where}) with {option('drop_missing', True)}."
        )
    notes.append(f"Dropped {rows} with missing values: {where}.")
    return ~gaps


def _encode(
    features: list[Values], kept: np.ndarray, notes: list[str]
) -> tuple[np.ndarray, list[str]]:
    """X and its names. A column of k words becomes k columns of 0 and 1."""
    levels = [None if f.words is None else np.unique(f.values[kept]) for f in features]
    shape = int(kept.sum()), sum(1 if found is None else len(found) for found in levels)
    check_shape(*shape, "One-hot encoded, the table")
    X, names = np.empty(shape), list[str]()
    for feature, found in zip(features, levels, strict=True):
        column, values, j = feature.column, feature.values[kept], len(names)
        if found is None or feature.words is None:
            X[:, j] = values
            names.append(column.name)
            continue
        words = [feature.words[int(k)] for k in found]
        X[:, j : j + len(words)] = values[:, None] == found
        names.extend(f"{column.name}={word}" for word in words)
        notes.extend(spelling_notes(feature))
        notes.append(
            f"One-hot encoded {column.title} as {counted(len(words), 'feature')}: {listed(words)}."
        )
    return X, names


def _dataset(
    name: str,
    X: np.ndarray,
    names: list[str],
    labels: Values,
    kept: np.ndarray,
    options: Options,
    notes: list[str],
    trusted: bool,
) -> Dataset:
    notes.append(f"{counted(len(X), 'row')} and {counted(len(names), 'feature')}: {listed(names)}.")
    y, positive = labels.values[kept], None
    if options.target == "classes":
        y, positive = to_classes(labels, kept, options.positive, notes, trusted=trusted)
    elif labels.words is not None:
        raise InputError(
            f"{labels.column.at(0)}, but the target must be numbers. Name its column with "
            f"{option('label')}."
        )
    elif options.target == "numbers":
        notes.append(f"The target is {labels.column.title}, from {y.min():g} to {y.max():g}.")
    return Dataset(
        X=np.ascontiguousarray(X),
        y=y,
        positive=positive,
        feature_names=tuple(names),
        label_name=labels.column.name,
        lines=labels.column.lines[kept],
        notes=tuple(notes),
        name=name,
    )
