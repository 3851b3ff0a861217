"""Sums, products and inverses of scalars, vectors and matrices, with entries of any type.

A vector is a column, and its transpose is a `RowVector`. I and 1ᵀ take whatever size fits.
"""

from typing import Any, NamedTuple

import numpy as np

from svmqp.language.mistakes import TextError


class RowVector(NamedTuple):
    """xᵀ. With a scalar for its `entries` it is that number in every place, as 1ᵀ is."""

    entries: Any


class Identity(NamedTuple):
    """`scale` times I."""

    scale: Any

    def of_size(self, size: int) -> np.ndarray:
        """The matrix."""
        return diagonal([self.scale] * size)


def diagonal(entries: Any) -> np.ndarray:
    """The matrix with these entries on its diagonal."""
    matrix = np.full((len(entries),) * 2, entries[0] * 0, dtype=object)
    matrix[np.diag_indices(len(entries))] = entries
    return matrix


def shape_of(value: Any) -> tuple[int, ...]:
    """The shape of an array, and () for anything else."""
    return value.shape if isinstance(value, np.ndarray) else ()


def described(shape: tuple[int, ...]) -> str:
    """A shape in words."""
    if len(shape) > 1:
        return f"a {' × '.join(map(str, shape))} matrix"
    return f"a vector of length {shape[0]}" if shape else "a number"


def misfit(verb: str, left: tuple[int, ...], right: tuple[int, ...]) -> TextError:
    """The error for two shapes that do not go together."""
    return TextError(
        f"The sizes do not fit: this {verb} {described(left)} and {described(right)}. "
        "Check the data, and the transposes."
    )


def plain(value: Any) -> Any:
    """A row as a vector."""
    return value.entries if isinstance(value, RowVector) else value


def paired(left: Any, right: Any, verb: str) -> tuple[Any, Any]:
    """Two values that can be taken entry by entry."""
    left, right = plain(left), plain(right)
    if isinstance(left, Identity) != isinstance(right, Identity):
        size = max(shape_of(left) + shape_of(right), default=1)
        left, right = (x.of_size(size) if isinstance(x, Identity) else x for x in (left, right))
    shapes = shape_of(left), shape_of(right)
    if all(shapes) and shapes[0] != shapes[1]:
        raise misfit(verb, *shapes)
    return left, right


def add(left: Any, right: Any) -> Any:
    """The sum. A scalar is added to each entry."""
    a, b = paired(left, right, "adds")
    if isinstance(a, Identity):
        return Identity(a.scale + b.scale)
    is_row = isinstance(left, RowVector) or isinstance(right, RowVector)
    return RowVector(a + b) if is_row else a + b


def transpose(value: Any) -> Any:
    """The transpose."""
    if isinstance(value, RowVector | Identity):
        return plain(value)
    return value.T if len(shape_of(value)) == 2 else RowVector(value)


def multiply(left: Any, right: Any, sign: str = "") -> Any:
    """The product. Two vectors go entry by entry, unless the `sign` is · or the first is a row."""
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Identity):
            is_scalar = not isinstance(other, np.ndarray | RowVector | Identity)
            return Identity(one.scale * other) if is_scalar else multiply(one.scale, other)
    a, b = plain(left), plain(right)
    shapes = shape_of(a), shape_of(b)
    is_row, is_outer = isinstance(left, RowVector), isinstance(right, RowVector)
    if is_row and not shapes[0] and shapes[1]:
        a = np.full(shapes[1][0], a, dtype=object)
    elif len(shapes[0]) == 2 and not shapes[1] and shapes[0][1] == 1 and sign == "·":
        return a[:, 0] * b
    elif not all(shapes):
        return RowVector(a * b) if (is_row and shapes[0]) or (is_outer and not shapes[0]) else a * b
    if sign == "∘" or (a.ndim == b.ndim == 1 and not (sign or is_row or is_outer)):
        a, b = paired(a, b, "multiplies")
        return a * b
    if is_outer and not is_row and a.ndim == 1 and not sign:
        return np.outer(a, b)
    if a.shape[-1] != b.shape[0]:
        raise misfit("multiplies", a.shape, b.shape)
    return RowVector(a @ b) if a.ndim < b.ndim else a @ b


def inverse(matrix: np.ndarray) -> np.ndarray:
    """The inverse, by Gauss–Jordan elimination. Floats pivot on the largest entry."""
    size = len(matrix)
    table = np.hstack([matrix, diagonal([matrix[0, 0] * 0 + 1] * size)])
    for j in range(size):
        rows = [i for i in range(j, size) if table[i, j] != 0]
        if not rows:
            raise TextError("This matrix has no inverse. Check its entries.")
        if all(isinstance(table[i, j], float) for i in rows):
            rows.sort(key=lambda i: -abs(table[i, j]))
        table[[j, rows[0]]] = table[[rows[0], j]]
        table[j] = table[j] / table[j, j]
        for i in range(size):
            if i != j and table[i, j] != 0:
                table[i] = table[i] - table[j] * table[i, j]
    return table[:, size:]
