"""LIBSVM's format: a label, then index:value for each feature that is not 0.

scikit-learn reads it too, but cannot name the line of a fault, nor stop at a limit.
"""

import re
from array import array
from dataclasses import replace
from itertools import islice

import numpy as np

from svmqp.data.assemble import from_matrix
from svmqp.data.cells import joined, plain
from svmqp.data.columns import Column
from svmqp.data.dataset import Dataset
from svmqp.data.limits import MAX_COLUMNS, check_shape
from svmqp.data.options import FOR_TABLES, Options
from svmqp.data.wording import option, quoted
from svmqp.errors import InputError

_LINE = re.compile(r"[^\s:,;]++((?:\s++(?:qid|-?[0-9]++):[^\s:,;]*+)*+)")
_PAIR = re.compile(
    r"(?i)([0-9]++):([+-]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[+-]?[0-9]++)?|nan))"
)
_LIKE_A_PAIR = re.compile(r"(?<!\S)\d++:[-+.\d]")
# Neither a time, such as 9:15 or 9:15.5, nor a class at the end of the line, such as 2:1.
_SURE_PAIR = re.compile(r"(?<!\S)(?!\d\d?:[0-5]\d(?!\d))\d++:(?:-\d|\d*+\.\d|[+\d]\S*+\s)")


def is_libsvm(lines: list[str], options: Options) -> bool:
    """Whether the first lines are mostly a label and index:value pairs, or all have a pair."""
    sample = list(islice(filter(None, map(_content, lines)), 50))
    sound = [match for match in map(_LINE.fullmatch, sample) if match]
    if 2 * len(sound) >= len(sample) and any(match[1] for match in sound):
        return True
    # Pairs among stray tokens are a fault in such a file, unless the user speaks of columns.
    faulty = [line for line in sample if not _LINE.fullmatch(line)]
    of_columns = options.drop or options.categorical or options.label or options.header is not None
    paired = all(map(_LIKE_A_PAIR.search, faulty)) and any(map(_SURE_PAIR.search, faulty))
    return paired and not of_columns


def _content(line: str) -> str:
    return "" if line.startswith("```") else plain(line.partition("#")[0]).strip()


def read_libsvm(lines: list[str], options: Options, notes: list[str]) -> Dataset:
    """The data set in a LIBSVM file. The label is column 0, and index j is column j."""
    options.refuse("a LIBSVM file", f"sheet {FOR_TABLES}")
    if options.label not in (None, 0, "0", "label"):
        options.refuse("a LIBSVM file, whose labels come first", "label")
    labels, numbers, sizes = list[str](), list[int](), list[int]()
    indices, values = array("i"), array("d")
    first, last = 1, 0
    for number, line in enumerate(map(_content, lines), start=1):
        if not line:
            continue
        label, row = _point(line, number)
        first, last = 0 if 0 in row else first, max(last, max(row, default=0))
        n = options.n_features or last + 1 - first
        if last >= first + n:
            raise InputError(
                f"Line {number} takes the indices from {first} to {last}, past "
                f"{option('n_features', n)}. Raise that number."
            )
        check_shape(len(labels) + 1, options.n_features or last, f"By line {number}, the file")
        labels.append(label)
        numbers.append(number)
        sizes.append(len(row))
        indices.extend(row)
        values.extend(row.values())

    X = np.zeros((len(labels), n))
    X[np.repeat(np.arange(len(labels)), sizes), np.asarray(indices) - first] = values
    notes.append(f"The indices count from {first}, and a feature that is left out is 0.")
    if first == 0 and n == len(X) + 1 and (X[:, 0] == np.arange(1, n)).all():
        notes.append("Left out: index 0, which numbers the rows of a precomputed kernel.")
        X, first = X[:, 1:], 1
    names = [f"x{first + j}" for j in range(X.shape[1])]
    dropped = tuple(j - first for j in options.columns("drop", ["label"] * first + names))
    if -1 in dropped:
        raise InputError(f"The labels cannot be dropped. Give {option('drop')} a feature's index.")
    column = Column("label", "label", joined(labels), np.array(numbers))
    return from_matrix(X, names, column, replace(options, drop=dropped), notes)


def _point(line: str, number: int) -> tuple[str, dict[int, float]]:
    label, *pairs = line.split(maxsplit=MAX_COLUMNS + 2)
    if ":" in label:
        raise InputError(
            f"Line {number} begins with {quoted(label)}. In LIBSVM's format the label comes "
            "first, and then a space."
        )
    row: dict[int, float] = {}
    for pair in pairs:
        if pair.startswith("qid:"):  # the query of a ranking problem
            continue
        if not (match := _PAIR.fullmatch(pair)):
            is_query = pair.isdigit() and not row
            query = f" If it is the number of a query, write qid:{pair[:20]}." if is_query else ""
            raise InputError(
                f"Line {number} holds {quoted(pair)}, where LIBSVM's format has an index and a "
                f"number, as in 3:0.5. Correct it or remove it.{query}"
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
