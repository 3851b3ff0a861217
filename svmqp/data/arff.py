"""Weka's ARFF format.

SciPy reads the header. The rows are split as any table's are, because SciPy cannot name a line,
drops extra cells silently, and refuses strings and accents.
"""

import io
import re
from itertools import islice

from svmqp.data.assemble import from_table
from svmqp.data.dataset import Dataset
from svmqp.data.delimited import split
from svmqp.data.limits import check_shape
from svmqp.data.options import Options
from svmqp.data.table import transposed
from svmqp.data.wording import listed, quoted
from svmqp.errors import InputError

_BARE = str.maketrans("", "", "\\'\" ")  # SciPy leaves some quotes and escapes in the categories


def is_arff(lines: list[str]) -> bool:
    """Whether an attribute is declared at the top, below any comments."""
    top = islice((line for line in lines if line.strip()[:1] not in "%"), 10)
    return any(re.match(r"(?i)\s*@attribute\s", line) for line in top)


def read_arff(lines: list[str], options: Options, notes: list[str]) -> Dataset:
    """The data set in an ARFF file. A nominal attribute is one-hot encoded, even {1, 2, 3}."""
    from scipy.io import arff

    options.refuse("an ARFF file", "header separator decimal sheet n_features")
    lines = ["" if line.lstrip().startswith("%") else line.strip() for line in lines]
    end = next((i + 1 for i, line in enumerate(lines) if line.lower().startswith("@data")), 0)
    if not end:
        raise InputError("The ARFF header does not end. Put the line @data above the points.")
    check_shape(1, sum(map(bool, lines[:end])) - 2, "The header")
    names, categories = [], []
    for i, line in enumerate(lines[:end], 1):
        if not (match := re.match(r"""(?i)@attribute\s*('.*?'|".*?"|[^\s{]*)(.*)""", line)):
            continue
        kind = re.sub(r"(?i)^(string|date|int).*", "numeric", match[2].strip())  # told by the cells
        try:
            _, declared = arff.loadarff(io.StringIO(f"@attribute a {kind}\n@data\n"))
        except Exception as error:  # SciPy's reader raises errors of many kinds
            raise InputError(
                f"Line {i} declares the type {quoted(kind)}. Give numeric, string, date, or "
                "categories in braces, as in {no, yes}."
            ) from error
        names.append(match[1].strip("'\""))
        categories.append(declared["a"][1])
    lines[:end] = [""] * end
    if sparse := next((i for i, line in enumerate(lines, 1) if line.startswith("{")), 0):
        raise InputError(f"Line {sparse} is sparse ARFF. Save the data as dense ARFF or as LIBSVM.")
    separator = "," if any("," in line for line in lines) else " "
    rows = split(lines, separator)
    columns = transposed(rows, names, len(names), max(len(names), 1))
    for column, allowed in zip(columns, categories, strict=False):
        column.nominal = bool(allowed)
        known = {word.translate(_BARE) for word in [*(allowed or ()), "?", ""]}
        if allowed and (other := {c for c in set(column.cells) if c.translate(_BARE) not in known}):
            row = next(i for i, cell in enumerate(column.cells) if cell in other)
            raise InputError(
                f"{column.at(row)}, but declares {listed(allowed)}. Correct one of them."
            )
    return from_table(columns, options, notes, separator, named=False)
