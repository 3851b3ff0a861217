"""npz archives and MAT files: an array of points and one of labels, or a single table."""

import io
import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from svmqp.data import limits
from svmqp.data.assemble import from_matrix
from svmqp.data.cells import JOINT, joined
from svmqp.data.columns import Column
from svmqp.data.dataset import Dataset
from svmqp.data.options import FOR_TABLES, Options
from svmqp.data.wording import listed, option, quoted
from svmqp.errors import InputError
from svmqp.files import read_mat, read_npz

_SAVE = "Save the points and their labels as arrays named X and y."


def read_arrays(name: str, content: bytes, options: Options, notes: list[str]) -> Dataset:
    """The data set in an npz archive or a MAT file."""
    is_mat = not content.startswith(b"PK")
    kind = "a MAT file" if is_mat else "an npz archive"
    options.refuse(kind, f"encoding sheet n_features {FOR_TABLES}")
    arrays = (read_mat if is_mat else read_npz)(io.BytesIO(content), name, limits.MAX_BYTES)
    if is_mat:
        arrays = {key: _from_matlab(key, value) for key, value in arrays.items()}
    given = arrays.pop("feature_names", np.empty(0))
    label = None if len(arrays) == 1 else _label_array(arrays, options)
    key = _point_array(arrays, label, is_mat)
    X = arrays[key]
    if X.dtype.kind not in "biuf" or X.ndim == 0 or X.size == 0:
        raise InputError(
            f"{quoted(key)} has the shape {X.shape} and the type {quoted(str(X.dtype))}, "
            f"and is not a matrix of real numbers. {_SAVE}"
        )
    notes.append(f"Read as {kind}, with the points in {quoted(key)}.")
    if unused := [other for other in arrays if other not in (key, label)]:
        notes.append(f"Not read: {listed(unused)}. For other labels, use {option('label')}.")
    if label is not None and len(X) != arrays[label].size:
        notes.append(f"Each column of {quoted(key)} is a point.")
        X = X.T
    m, n = len(X), math.prod(X.shape[1:])  # an image becomes one row
    limits.check_shape(m, n, quoted(key))
    with np.errstate(all="ignore"):  # what is not finite is reported with its row
        X = X.reshape(m, n).astype(float, copy=False)
    named = given.dtype.kind == "U" and given.shape == (n,)
    names = _strings("feature_names", given) if named else [f"x{j + 1}" for j in range(n)]
    cells = [] if label is None else _strings(label, arrays[label].ravel())
    rows = Column(label or "", label or "", joined(cells), np.arange(m) + 1, "row")
    data = from_matrix(X, names, rows, options, notes)
    return data if is_mat else replace(data, lines=data.lines - 1)  # these index the array


def _from_matlab(key: str, value: Any) -> np.ndarray:
    if hasattr(value, "toarray"):
        limits.check_shape(max(value.shape), min(value.shape), quoted(key))
        return value.toarray()
    value = np.asarray(value)
    if value.dtype == object and all(np.size(cell) == 1 for cell in value.flat):  # {'no', 'yes'}
        return np.array([str(np.asarray(cell).item()) for cell in value.flat])
    return value


def _label_array(arrays: dict[str, np.ndarray], options: Options) -> str | None:
    vectors = [key for key, a in arrays.items() if a.ndim and 0 < a.size == max(a.shape)]
    usual = [key for key in vectors if re.fullmatch(r"(?i)(y|labels?|targets?)(_?train)?", key)]
    found = usual or [key for key in vectors if key == "t"] or vectors
    if options.label is not None:
        found = [key for key in vectors if key == options.label]
    elif options.target == "none" and not usual:
        return None
    if len(found) != 1:
        raise InputError(
            f"Cannot tell which of the arrays ({listed(list(arrays))}) holds the labels. "
            f"Name a vector with {option('label')}. {_SAVE}"
        )
    return found[0]


def _point_array(arrays: dict[str, np.ndarray], label: str | None, is_mat: bool) -> str:
    fitting = [key for key in arrays if key != label]
    if label is not None:
        m = arrays[label].size  # MATLAB's users often keep a point in each column
        fitting = [key for key in fitting if m in arrays[key].shape[: 1 + is_mat]]
    # X_test goes with y_test, and is the only array that does.
    partner = [key for key in arrays if key.lower() == "x" + (label or "y").lower()[1:] != label]
    found = partner or [key for key in fitting if arrays[key].ndim > 1] or fitting
    if len(found) != 1 or found[0] not in fitting:
        shapes = ", ".join(f"{quoted(key)} {a.shape}" for key, a in list(arrays.items())[:8])
        each = "point" if label is None else f"of the {m:,} labels in {quoted(label)}"
        raise InputError(
            f"Exactly one array must have a row for each {each}, but the shapes are "
            f"{shapes or 'none'}. {_SAVE}"
        )
    return found[0]


def _strings(key: str, vector: np.ndarray) -> list[str]:
    if vector.dtype.kind not in "biufSU":
        raise InputError(f"The labels in {quoted(key)} are neither numbers nor words. {_SAVE}")
    if vector.dtype.kind == "U" and vector.itemsize:
        codes = np.frombuffer(vector.tobytes(), dtype=vector.dtype.byteorder + "u4")
        if codes.max() > 0x10FFFF:  # NumPy stores any number as a character, but Python does not
            raise InputError(f"The words in {quoted(key)} are damaged. Save them again.")
    items = vector.tolist()
    if vector.dtype.kind == "S":
        items = [item.decode(errors="backslashreplace") for item in items]
    return [str(item).replace(JOINT, "").strip() for item in items]
