"""Turning what a user passes into private, read-only arrays, of float64 or of fractions."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational
from typing import Any, TypeAlias, TypeVar

import numpy as np
import numpy.typing as npt
import scipy.sparse as sp

from svmqp.errors import InputError

MAX_DENSE_BYTES = 2**30
MAX_UNROUNDED = 4 * 10**6  # entries, which is far past what exact arithmetic accepts
MAX_SPARSE_SIDE = 4 * 10**6  # a sparse matrix can declare any size in a few bytes
MAX_DIGITS = 4000  # and the largest exponent, since a fraction writes all its zeros out

# What a user may pass. A pandas object is an ArrayLike, and so are lists of fractions or strings.
NumberLike: TypeAlias = float | Fraction | Decimal | np.floating | np.integer
ArrayLike: TypeAlias = npt.ArrayLike | NumberLike | Sequence[object]
MatrixLike: TypeAlias = ArrayLike | sp.sparray | sp.spmatrix

_Array = TypeVar("_Array", bound=np.ndarray)


def frozen(array: _Array) -> _Array:
    """The same array, made read-only."""
    array.flags.writeable = False
    return array


def slices(length: int, most: int) -> list[slice]:
    """range(length) in nearly equal parts, each at most `most` long."""
    count = -(-length // most)
    return [slice(i * length // count, (i + 1) * length // count) for i in range(count)]


class ReadOnly:
    """A base whose arrays stay read-only in a copy or a pickle, where NumPy would unlock them."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _freeze(state)


def _freeze(value: Any) -> None:
    if isinstance(value, np.ndarray):
        frozen(value)
    elif sp.issparse(value):
        frozen(value.data)
    elif isinstance(value, tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _freeze(item)


def as_fraction(value: Any) -> Fraction:
    """The number itself. A float is read as the decimal that it prints as.

    >>> as_fraction(0.1), as_fraction(np.float32(0.1))
    (Fraction(1, 10), Fraction(1, 10))
    """
    if isinstance(value, np.ndarray):
        value = value.flat[0]
    if type(value) is Fraction:
        return value
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, bytes):
        value = value.decode()
    if isinstance(value, str | Decimal):
        _check_digits(value, "The input")
    return Fraction(bool(value)) if isinstance(value, np.bool_) else Fraction(str(value))


def _check_digits(number: str | bytes | Decimal, name: str) -> None:
    """Refuse a number such as 1e-999999999, which is short to write but vast as a fraction."""
    text = number.decode(errors="replace") if isinstance(number, bytes) else str(number)
    for part in text.split("/"):
        try:
            exponent = Decimal(part).adjusted()
        except InvalidOperation:  # the exponent is past Decimal's own limit, or it is no number
            exponent = MAX_DIGITS + 1 if re.search(r"(?i)\de[+-]?[\d_]{9}", part) else 0
        if abs(exponent) > MAX_DIGITS or len(part) > MAX_DIGITS:
            raise InputError(
                f"{name} holds {text[:40]!r}, which is past the limit of {MAX_DIGITS:,} digits "
                "when it is written out. Round it, or write 0 or inf in its place."
            )


def check_sparse_shape(matrix: Any, name: str) -> None:
    """Refuse a sparse matrix with so many rows or columns that its vectors would fill memory."""
    if max(matrix.shape) > MAX_SPARSE_SIDE:
        raise InputError(
            f"{name} has the shape {matrix.shape}, past the limit of {MAX_SPARSE_SIDE:,} rows or "
            "columns. Give a smaller problem."
        )


def as_fractions(values: Any) -> np.ndarray:
    """A dense array of Fractions, each read as by `as_fraction`."""
    array = np.asarray(values.toarray() if sp.issparse(values) else values)
    if array.dtype == object:
        return np.array([*map(as_fraction, array.flat)], dtype=object).reshape(array.shape)
    distinct, places = np.unique(array, return_inverse=True)  # most matrices repeat a few numbers
    fractions = np.array([*map(as_fraction, distinct)], dtype=object)
    return fractions[places.ravel()].reshape(array.shape)


def unrounded(values: Any, rounded: np.ndarray) -> np.ndarray | None:
    """`values` in their own types and the shape of `rounded`, if float64 may have changed them."""
    if rounded.size > MAX_UNROUNDED or values is None or sp.issparse(values):
        return None
    if isinstance(values, float) or (isinstance(values, np.ndarray) and values.dtype == float):
        return None
    original = np.array(values)
    if original.dtype.kind in "biu" or original.dtype == float:
        if not abs(rounded).max(initial=0, where=np.isfinite(rounded)) >= 2**53:
            return None
        original = np.array(values, dtype=object)
        if all(isinstance(value, float) for value in original.flat):
            return None
    if original.size not in (1, rounded.size):
        return None
    return frozen(np.resize(original, rounded.shape))


def as_floats(values: Any, name: str) -> np.ndarray:
    """A read-only float64 copy. Integers are converted first, so that no product overflows."""
    if 8 * math.prod(shape := _unstored_shape(values)) > MAX_DENSE_BYTES:
        raise InputError(
            f"{name} has the shape {shape}, which is past the limit of 1 GiB as a dense array. "
            "Use fewer rows or columns."
        )
    if sp.issparse(values):
        values = values.toarray()
    if np.ma.is_masked(values):
        values = values.astype(float).filled(np.nan)
    if values is None or isinstance(values, Mapping):
        raise InputError(f"{name} is {values!r:.40}. Give a number or an array of numbers.")
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"it holds {array.dtype} values")
        if array.dtype.kind in "OSUT":
            for entry in array.flat:
                if isinstance(entry, str | bytes | Decimal):
                    _check_digits(entry, name)
        return frozen(np.array(array, dtype=float, order="C"))
    except InputError:
        raise
    except MemoryError:
        raise InputError(f"{name} does not fit in memory. Use fewer rows or columns.") from None
    except (TypeError, ValueError, OverflowError) as error:
        if isinstance(values, str):
            raise InputError(f"{name} is the text {values!r}. Give a number.") from error
        raise InputError(
            f"{name} is not an array of real numbers ({error}). "
            "Give rows of equal length, with words encoded and missing values filled in."
        ) from error


def _unstored_shape(values: Any) -> tuple[int, ...]:
    """The shape of what stands for an array without holding its entries, and otherwise ()."""
    if isinstance(values, np.ndarray):
        return values.shape if 0 in values.strides else ()  # as from np.broadcast_to
    if isinstance(values, range):
        return (max((values.stop - values.start) // values.step, 0),)
    return values.shape if sp.issparse(values) else ()


def as_finite(values: Any, name: str) -> np.ndarray:
    """As `as_floats`, and NaN or infinity is refused with its place."""
    array = as_floats(values, name)
    finite = np.isfinite(array)
    if not finite.all():
        place = np.unravel_index(finite.argmin(), array.shape)
        raise not_finite(name, array[place].item(), *place)
    return array


def not_finite(name: str, value: float, *place: Any) -> InputError:
    """The error for a NaN or an infinity at (row, column). Its message counts from 1."""
    where = ",".join(
        f" {axis} {index + 1}" for axis, index in zip(("in row", "column"), place, strict=False)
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
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**53):
        return float(value)  # the usual case, for which NumPy is slow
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
