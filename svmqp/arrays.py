"""Turning what a user passes into private, read-only float64 arrays."""

import math
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError

MAX_DENSE_BYTES = 2**30

_Array = TypeVar("_Array", bound=np.ndarray)


def frozen(array: _Array) -> _Array:
    """The same array, made read-only."""
    array.flags.writeable = False
    return array


def as_floats(values: Any, name: str) -> np.ndarray:
    """A read-only float64 copy. Integers are converted first, so that no product overflows."""
    if sp.issparse(values):
        if 8 * math.prod(values.shape) > MAX_DENSE_BYTES:
            raise InputError(
                f"{name} has the shape {values.shape}, which is past the limit of 1 GiB as a "
                "dense array. Use fewer rows or columns."
            )
        values = values.toarray()
    if np.ma.is_masked(values):
        values = values.astype(float).filled(np.nan)
    if values is None or isinstance(values, Mapping):
        raise InputError(f"{name} is {values!r:.40}. Give a number or an array of numbers.")
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"it holds {array.dtype} values")
        return frozen(np.array(array, dtype=float, order="C"))
    except (TypeError, ValueError, OverflowError) as error:
        if isinstance(values, str):
            raise InputError(f"{name} is the text {values!r}. Give a number.") from error
        raise InputError(
            f"{name} is not an array of real numbers ({error}). "
            "Give rows of equal length, with words encoded and missing values filled in."
        ) from error


def as_finite(values: Any, name: str) -> np.ndarray:
    """As `as_floats`, and NaN or infinity is refused with its place."""
    array = as_floats(values, name)
    finite = np.isfinite(array)
    if not finite.all():
        place = np.unravel_index(finite.argmin(), array.shape)
        raise not_finite(name, array[place].item(), *place)
    return array


def not_finite(name: str, value: float, *place: Any) -> InputError:
    """The error for a NaN or an infinity at (row, column)."""
    where = ",".join(
        f" {axis} {index}" for axis, index in zip(("in row", "column"), place, strict=False)
    )
    kind = "NaN" if np.isnan(value) else "an infinite value"
    return InputError(f"{name} has {kind}{where}. Replace it by a finite number, or drop the row.")


def as_vector(values: Any, name: str, length: int, meaning: str) -> np.ndarray:
    """A vector of the given length. A row or a column is flattened; NaN is left to the checks."""
    array = as_floats(values, name)
    if array.size != length or (length > 0 and max(array.shape, default=1) != length):
        raise InputError(
            f"{name} has the shape {array.shape}. It needs the length {length}, {meaning}."
        )
    return array.reshape(length)


def as_number(value: Any, name: str) -> float:
    """One number, which may come wrapped in an array."""
    array = as_floats(value, name)
    if array.size != 1:
        raise InputError(f"{name} has the shape {array.shape}. Give one number.")
    return array.item()


def as_positive(value: Any, name: str) -> float:
    """One finite number above 0."""
    number = as_number(value, name)
    if not 0 < number < np.inf:
        raise InputError(f"{name} must be positive and finite, not {value}. Choose {name} > 0.")
    return number


def as_points(X: Any, name: str = "X") -> np.ndarray:
    """An m × n matrix with one point in each row. A flat list is m points on a line."""
    points = as_finite(X, name)
    if points.ndim == 1:
        points = points[:, None]
    if points.ndim != 2:
        raise InputError(f"{name} has the shape {points.shape}. Give one row for each point.")
    if points.size == 0:
        missing = "rows" if len(points) == 0 else "columns"
        raise InputError(f"{name} has no {missing}. Give one row of numbers for each point.")
    return points
