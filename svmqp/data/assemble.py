"""From columns to a Dataset: which is the target, which are left out, and which rows have gaps."""

from itertools import takewhile

import numpy as np

from svmqp.data.cells import is_number
from svmqp.data.columns import Column, decimal_marks, read_values, read_words
from svmqp.data.dataset import Dataset
from svmqp.data.features import check_feature, is_index, one_hot
from svmqp.data.options import Options, find_column
from svmqp.data.targets import to_classes, to_numbers
from svmqp.data.wording import counted, listed, option, places
from svmqp.errors import InputError


def from_table(
    columns: list[Column], options: Options, notes: list[str], separator: str | None, named: bool
) -> Dataset:
    """The data set in columns of text, which are `named` if the table has a header."""
    names = [column.name for column in columns]
    numeric = [columns[j] for j in options.columns("numeric", names)]
    for j in options.columns("categorical", names):
        columns[j].categorical = True
    features, target = _features_and_target(columns, options, notes)
    for column in takewhile(is_index, columns[:-1] if named else []):
        if column in features and not column.categorical and column not in numeric:
            notes.append(f"Left out: {column.title}, an index with no name.")
            features.remove(column)
    used = [*features, target] if target else features
    free = [column for column in used if not column.categorical]
    marks = [options.decimal] * len(free) if options.decimal else decimal_marks(free, separator)
    for column, mark in zip(free, marks, strict=True):
        # ARFF declares the classes {-1, 1} as it declares words.
        numbers = column is target or column in numeric
        if column.nominal and not (numbers and all(map(is_number, set(column.cells) - {"?"}))):
            column.categorical = True
        else:
            read_values(column, mark, notes, is_label=column is target)
    if any(m == "," and m in c.text and not c.words for c, m in zip(free, marks, strict=True)):
        notes.append("Commas are read as decimal marks.")
    for column in used:
        if column.categorical:
            keep_missing = column is not target and not options.drop_missing
            read_words(column, notes, as_written=True, keep_missing=keep_missing)
        if np.isnan(column.values).all():
            raise InputError(
                f"{column.at(0)}, and has no value on any other line. Fill it in, or leave it out "
                f"with {option('drop', column.key)}."
            )
        if column in numeric and column.words:
            raise InputError(
                f"{column.at(np.isnan(column.values).argmin())} and is read as words, so "
                f"{option('numeric', column.key)} cannot apply. Rewrite it as plain numbers."
            )
        if column is not target and column not in numeric and not column.categorical:
            check_feature(column, alone=len(features) == 1)
    X = np.array([column.values for column in features]).T
    return _dataset(X, features, target, options, notes)


def from_matrix(
    X: np.ndarray, names: list[str], rows: Column, options: Options, notes: list[str]
) -> Dataset:
    """The data set in a matrix. `rows` numbers its rows, and holds the labels if it has a name."""
    columns = [Column(name, name, "", rows.lines, rows.unit) for name in names]
    for column, values in zip(columns, X.T, strict=True):
        column.values = values
    features, target = _features_and_target(columns, options, notes, rows if rows.name else None)
    if target is rows:
        read_values(rows, ".", notes, is_label=True)
    if len(features) < len(columns):
        X = X[:, np.isin(list(map(id, columns)), list(map(id, features)))]
    return _dataset(X, features, target, options, notes)


def _features_and_target(
    columns: list[Column], options: Options, notes: list[str], target: Column | None = None
) -> tuple[list[Column], Column | None]:
    """The target is the column that the user named, or else the last that is not dropped."""
    names = [column.name for column in columns]
    dropped = options.columns("drop", names)
    features = [column for j, column in enumerate(columns) if j not in dropped]
    left_out = [names[j] for j in sorted(dropped)]
    if target is None and options.label is not None:
        target = columns[find_column(options.label, names, "label")]
        if target not in features:
            raise InputError(
                f"{option('label', options.label)} is also named by {option('drop')}. "
                "The labels are never a feature, so there is no need to drop them."
            )
        features.remove(target)
    elif target is None and features and options.target != "none":
        target = features.pop()
    if target and options.target == "none":
        left_out, target = [*left_out, target.name], None
    if left_out:
        notes.append(f"Left out: {listed(left_out)}.")
    return features, target


def _dataset(
    X: np.ndarray, features: list[Column], target: Column | None, options: Options, notes: list[str]
) -> Dataset:
    if not features:
        raise InputError("No column is left for the features. Keep one beside the label.")
    y, positive = target.values if target else np.ones(len(X)), None
    gaps = ~np.column_stack([np.isfinite(X), np.isfinite(y)])
    lines = features[0].lines
    if gaps.any():
        kept = _complete_rows(gaps, features, target, options, notes)
        X, y, lines = X[kept], y[kept], lines[kept]
    X, names = one_hot(X, features, notes)
    notes.append(f"{counted(len(X), 'row')} and {counted(len(names), 'feature')}: {listed(names)}.")
    if target is None:
        notes.append("No column is read as labels.")
    elif options.target == "numbers":
        y = to_numbers(target, y, notes)
    else:
        y, positive = to_classes(target, y, options.positive, notes)
    label_name = target.name if target else ""
    X = np.ascontiguousarray(X)
    return Dataset(X, y, positive, tuple(names), label_name, lines, tuple(notes), name="")


def _complete_rows(
    gaps: np.ndarray,
    features: list[Column],
    target: Column | None,
    options: Options,
    notes: list[str],
) -> np.ndarray:
    """Which rows have no missing cell. The others are dropped only if the user said so."""
    columns, counts = [*features, target or features[0]], gaps.sum(axis=0)
    for column in (columns[j] for j in np.flatnonzero(counts)):
        if (infinite := np.isinf(column.values)).any():
            cell = column.at(infinite.argmax())
            raise InputError(
                f"{cell}, which is not a finite number. Correct it, or remove the row."
            )
    lost, j = np.asarray(gaps.any(axis=1)), counts.argmax()
    worst, rows = columns[j], counted(lost.sum(), "row")
    where = places(worst.lines[lost].tolist(), worst.unit)
    saved = np.sum(gaps[:, j] & (gaps.sum(axis=1) == 1))
    way = f"Leaving it out with {option('drop', worst.key)} would keep {saved:,} of these rows."
    if worst is target:
        way = f"It is read as the labels. Name another column with {option('label')}."
    elif not saved:
        way = f"Columns with missing values can be left out, as with {option('drop', worst.key)}."
    cost = f"Most missing values are in {worst.title}: {counts[j]:,}. {way}"
    is_costly = 10 * counts[j] > len(lost) and counts[j] > 1
    if options.drop_missing and not lost.all():
        dropped = f"Dropped {rows} with missing values: {where}."
        notes.append(f"{dropped} {cost}" if is_costly else dropped)
        return ~lost
    cause = f"{worst.at(gaps[:, j].argmax())}: the value is missing."
    if lost.all():
        raise InputError(f"{cause} Every row has a missing value. {cost} Or fill them in.")
    drop = f"drop {rows} of {len(lost):,} ({where}) with {option('drop_missing', True)}."
    if is_costly:
        raise InputError(f"{cause} {rows} are incomplete. {cost} Otherwise fill them in, or {drop}")
    raise InputError(f"{cause} Fill it in, or {drop}")
