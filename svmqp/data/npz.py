"""NumPy's npz archives: an array of points and one of labels, or a single table."""

import io
import math
import re

import numpy as np

from svmqp.data import limits
from svmqp.data.assemble import from_matrix, label_position, one_class, without
from svmqp.data.dataset import Dataset
from svmqp.data.options import Options, find_columns
from svmqp.data.table import JOINT, Column
from svmqp.data.wording import listed, option, quoted
from svmqp.errors import InputError
from svmqp.files import read_npz

_LABELS = re.compile(r"(?i)(y|labels?|targets?)(_?train)?")
_SAVE = "Save the points and their labels with numpy.savez(file, X=X, y=y)."


def read_arrays(name: str, content: bytes, options: Options, notes: list[str]) -> Dataset:
    """The data set in an npz archive. Its rows are numbered from 0, as NumPy numbers them."""
    arrays = read_npz(io.BytesIO(content), name, limits.MAX_BYTES)
    is_table = len(arrays) == 1
    label_key = None if is_table else _label_array(arrays, options)
    key = next(iter(arrays)) if label_key is None else _point_array(arrays, label_key)
    X = _matrix(key, arrays[key])
    names = _feature_names(arrays.get("feature_names"), X.shape[1])
    dropped = find_columns(options.drop, names, "drop")
    notes.append(f"Read as an npz archive, with the points in {quoted(key)}.")
    if unused := [other for other in arrays if other not in (key, label_key, "feature_names")]:
        notes.append(f"Not read: {listed(unused)}. {option('label')} names other labels.")

    if label_key is None and options.target == "none" and options.label is None:
        labels = one_class(np.arange(len(X)), "row")
    elif label_key is None:
        j = label_position(names, dropped, options)
        labels = _column(names[j], X[:, j])
        X, names = np.delete(X, j, axis=1), names[:j] + names[j + 1 :]
        dropped = {k - (k > j) for k in dropped - {j}}
    else:
        labels = _column(label_key, arrays[label_key])
    X, names = without(X, names, dropped, notes)
    return from_matrix(name, X, names, labels, options, notes)


def _label_array(arrays: dict[str, np.ndarray], options: Options) -> str:
    vectors = [key for key, a in arrays.items() if a.ndim and 0 < a.size == max(a.shape)]
    if options.label is not None:
        found = [key for key in vectors if key == options.label]
    else:
        found = [key for key in vectors if _LABELS.fullmatch(key)] or vectors
    if len(found) != 1:
        raise InputError(
            f"Cannot tell which of the arrays {listed(list(arrays))} holds the labels. "
            f"Name a vector with {option('label')}. {_SAVE}"
        )
    return found[0]


def _point_array(arrays: dict[str, np.ndarray], label_key: str) -> str:
    m = arrays[label_key].size
    fitting = [key for key, a in arrays.items() if key != label_key and a.shape[:1] == (m,)]
    # X_test goes with y_test, and is the only array that does.
    partner = [key for key in arrays if key.lower() == "x" + label_key.lower()[1:] != label_key]
    found = partner or [key for key in fitting if arrays[key].ndim > 1] or fitting
    if len(found) != 1 or found[0] not in fitting:
        shapes = ", ".join(f"{quoted(key)} {a.shape}" for key, a in list(arrays.items())[:8])
        raise InputError(
            f"Exactly one array must have a row for each of the {m:,} labels in "
            f"{quoted(label_key)}, but the shapes are {shapes}. {_SAVE}"
        )
    return found[0]


def _matrix(key: str, array: np.ndarray) -> np.ndarray:
    if array.dtype.kind not in "biuf" or array.ndim == 0 or array.size == 0:
        raise InputError(
            f"{quoted(key)} has the shape {array.shape} and the type {quoted(str(array.dtype))}, "
            f"and is no matrix of real numbers. {_SAVE}"
        )
    shape = len(array), math.prod(array.shape[1:])  # an image becomes one row
    limits.check_shape(*shape, quoted(key))
    with np.errstate(all="ignore"):  # what is not finite is reported with its row
        return array.reshape(shape).astype(float, copy=False)


def _feature_names(given: np.ndarray | None, n: int) -> list[str]:
    if given is not None and given.dtype.kind == "U" and given.shape == (n,):
        return _strings("feature_names", given)
    return [f"x{j + 1}" for j in range(n)]


def _column(key: str, labels: np.ndarray) -> Column:
    if labels.dtype.kind not in "biufSU":
        raise InputError(f"The labels in {quoted(key)} are neither numbers nor words. {_SAVE}")
    cells = _strings(key, labels.ravel())
    return Column(key, key, JOINT.join(cells), np.arange(len(cells)), unit="row")


def _strings(key: str, vector: np.ndarray) -> list[str]:
    if vector.dtype.kind == "U" and vector.itemsize:
        codes = np.frombuffer(vector.tobytes(), dtype=vector.dtype.byteorder + "u4")
        if codes.max() > 0x10FFFF:  # NumPy stores any number as a character, but Python does not
            raise InputError(f"The words in {quoted(key)} are damaged. Save them again.")
    items = (
        v.decode(errors="backslashreplace") if isinstance(v, bytes) else v for v in vector.tolist()
    )
    return [str(item).replace(JOINT, "").strip() for item in items]
