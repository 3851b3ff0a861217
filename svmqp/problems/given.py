"""The data of a typed problem: checked, copied, and with pandas objects matched by their labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_finite, as_floats, check_sparse_shape, frozen
from svmqp.display.letters import symbol_of
from svmqp.errors import InputError
from svmqp.labelled import Axis
from svmqp.language.evaluation import evaluate
from svmqp.language.mistakes import TextError
from svmqp.language.shapes import Inference
from svmqp.language.tree import Name, Program, Times, name_of, names, walk
from svmqp.problems.labels import encode_labels
from svmqp.problems.points import as_typed


def given_data(program: Program, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The data under its letters. A keyword takes the place of a definition in the text."""
    data: dict[str, Any] = {}
    for definition in program.definitions:
        if (name := name_of(definition.sides[0]) or "") in data:
            raise TextError(f"{name} is given twice. Leave one out.", definition.at)
        data[name] = evaluate(definition.sides[1], {})
    symbols = {symbol_of(name): value for name, value in keywords.items()}
    if len(symbols) < len(keywords):
        raise InputError("Two keywords spell the same letter, as lam and λ do. Give only one.")
    data |= symbols
    used = {name_of(node) for node in walk(program)}
    for name in keywords:
        if not {symbol_of(name), name.lower()} & used:
            raise InputError(f"The text does not use {name}. Check its spelling, or leave it out.")
    return data


def checked(value: Any, name: str, is_points: bool = False) -> Any:
    """A private copy of a number, a vector or a matrix. A column or a row is a vector."""
    if sp.issparse(value):
        check_sparse_shape(value, name)
        matrix = sp.csr_array(value, dtype=float, copy=True)
        as_finite(matrix.data, name)
        return matrix
    rounded = as_finite(value, name)
    if rounded.ndim > 2 or rounded.size == 0:
        raise InputError(f"{name} has the shape {rounded.shape}. Give a number, vector or matrix.")
    array = as_typed(value, rounded)
    if is_points and array.ndim == 1:
        return array[:, None]
    is_vector = array.ndim == 2 and 1 in array.shape and not name[0].isupper()
    return frozen(array.ravel()) if is_vector else array


def has_labels(program: Program, data: Mapping[str, Any]) -> bool:
    """Whether y holds two classes, and multiplies a formula in the points as in y(Xw + b)."""
    products = (node for node in walk(program) if isinstance(node, Times))
    if not any({"y"} < {*names(n)} and {"X", "x"} & {*names(n)} and _has_y(n) for n in products):
        return False
    try:
        return len(np.unique(as_floats(data["y"], "y"))) == 2
    except InputError:  # words, which `encode_labels` checks
        return True


def signs_and_classes(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """y = ±1, and the labels of −1 and +1."""
    signs, classes = encode_labels(y)
    if classes.dtype == object and classes.tolist() == [-1, 1]:
        classes = classes.astype(int)
    return frozen(signs), frozen(classes)


def in_one_order(data: Mapping[str, Any], found: Inference) -> dict[str, Any]:
    """The data with each pandas object in the order of the others that share an axis with it."""
    axes: dict[object, Axis] = {}
    matched = dict(data)
    for name, value in data.items():
        if hasattr(value, "iloc"):
            for position, length in enumerate(found.axes[name]):
                axis = axes.setdefault(length.root, Axis())
                matched[name] = axis.match(name, matched[name], position)
    return matched


def _has_y(product: Times) -> bool:
    factors = (getattr(each, "base", each) for each in (product.left, product.right))
    return any(each == Name("y") or (isinstance(each, Times) and _has_y(each)) for each in factors)
