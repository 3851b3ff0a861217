"""LIBSVM's format: a label, then index:value for each feature that is not 0.

scikit-learn reads it too, but cannot name the line of a fault, nor stop at a limit.
"""

import re
from array import array
from itertools import islice

import numpy as np

from svmqp.data.assemble import from_matrix, without
from svmqp.data.cells import plain
from svmqp.data.dataset import Dataset
from svmqp.data.limits import MAX_COLUMNS, check_shape
from svmqp.data.options import Options, find_columns
from svmqp.data.table import JOINT, Column
from svmqp.data.wording import option, quoted
from svmqp.errors import InputError

_SHAPE = re.compile(r"[^\s:,;]++((?:\s++(?:qid|-?[0-9]++):[^\s:,;]*+)*+)")
_PAIR = re.compile(
    r"(?i)([0-9]++):([+-]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[+-]?[0-9]++)?|nan))"
)


def is_libsvm(lines: list[str]) -> bool:
    """Whether most of the first lines are a label and index:value pairs."""
    sample = islice(filter(None, map(_content, lines)), 50)
    matches = [_SHAPE.fullmatch(line) for line in sample]
    shaped = [match for match in matches if match]
    return 2 * len(shaped) >= len(matches) and any(match[1] for match in shaped)


def _content(line: str) -> str:
    return "" if line.startswith("```") else plain(line.partition("#")[0]).strip()


def read_libsvm(name: str, lines: list[str], options: Options, notes: list[str]) -> Dataset:
    """The data set in a LIBSVM file. The label is column 0, and index j is column j."""
    if options.label not in (None, 0, "0", "label"):
        options.refuse("a LIBSVM file, whose labels come first", "label")
    labels, numbers, sizes = list[str](), list[int](), list[int]()
    indices, values = array("i"), array("d")
    largest = 0
    for number, line in enumerate(map(_content, lines), start=1):
        if not line:
            continue
        label, row = _point(line, number)
        largest = max(largest, max(row, default=0))
        if options.n_features is not None and largest > options.n_features:
            raise InputError(
                f"Line {number} has the index {largest}, past "
                f"{option('n_features', options.n_features)}. Raise that number."
            )
        check_shape(len(labels) + 1, options.n_features or largest, f"By line {number}, the file")
        labels.append(label)
        numbers.append(number)
        sizes.append(len(row))
        indices.extend(row)
        values.extend(row.values())

    first = 0 if 0 in indices else 1
    n = options.n_features or largest + 1 - first
    if largest >= first + n:
        raise InputError(
            f"The indices run from 0 to {largest}, past {option('n_features', n)}. "
            "Raise that number."
        )
    X = np.zeros((len(labels), n))
    X[np.repeat(np.arange(len(labels)), sizes), np.asarray(indices) - first] = values
    notes.append(f"The indices count from {first}, and a feature that is left out is 0.")
    names = [f"x{index}" for index in range(first, first + n)]
    if first == 0 and n == len(X) + 1 and (X[:, 0] == np.arange(1, n)).all():
        notes.append("Left out: index 0, which numbers the rows of a precomputed kernel.")
        X, names, first = X[:, 1:], names[1:], 1

    dropped = find_columns(options.drop, ["label"] * first + names, "drop")
    if first and 0 in dropped:
        raise InputError(f"Column 0 holds the labels. Give {option('drop')} an index, from 1.")
    X, names = without(X, names, {j - first for j in dropped}, notes)
    column = Column("label", "label", JOINT.join(labels), np.array(numbers))
    return from_matrix(name, X, names, column, options, notes)


def _point(line: str, number: int) -> tuple[str, dict[int, float]]:
    label, *pairs = line.split(maxsplit=MAX_COLUMNS + 2)
    if ":" in label:
        raise InputError(f"Line {number} begins with {quoted(label)}. Put the label first.")
    row: dict[int, float] = {}
    for pair in pairs:
        if pair.startswith("qid:"):  # the query of a ranking problem
            continue
        match = _PAIR.fullmatch(pair)
        if not match:
            raise InputError(
                f"Line {number} holds {quoted(pair)}, where LIBSVM's format has an index and a "
                "number, as in 3:0.5. Correct it."
            )
        if len(match[1]) > 20 or (index := int(match[1])) > MAX_COLUMNS:
            raise InputError(
                f"Line {number} holds {quoted(pair)}, past the limit of {MAX_COLUMNS:,} for an "
                "index. The points are stored densely, so keep fewer features."
            )
        if index in row:
            raise InputError(f"Line {number} gives the index {index} twice. Keep one value.")
        row[index] = float(match[2])
    return label, row
