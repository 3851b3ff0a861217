"""A kernel on sequences, which are not vectors."""

from collections.abc import Iterable

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import MAX_DENSE_BYTES
from svmqp.errors import InputError
from svmqp.theory.counts import as_count

MAX_WORD_LENGTH = 100


def spectrum_kernel(
    sequences: Iterable[str],
    others: Iterable[str] | None = None,
    *,
    k: int = 3,
    normalise: bool = True,
) -> np.ndarray:
    """The matrix of K(s, t) = Σᵤ countᵤ(s)·countᵤ(t), over all words u of k letters.

    It has a row for each of `sequences`, and a column for each of `others`, which are the same by
    default. With `normalise`, K(s, t) is divided by √(K(s, s)K(t, t)), so that length does not
    count. A sequence shorter than k has no words, and K = 0 with everything.

    The kernel is that of Leslie, Eskin and Noble (2002).

    >>> spectrum_kernel(["ABAB", "BABB"], k=2, normalise=False)
    array([[5., 3.],
           [3., 3.]])
    """
    k = as_count(k, "k", 1, MAX_WORD_LENGTH)
    rows = _as_sequences(sequences, "sequences")
    columns = rows if others is None else _as_sequences(others, "others")
    if 8 * len(rows) * len(columns) > MAX_DENSE_BYTES:
        raise InputError(
            f"A matrix of {len(rows):,} × {len(columns):,} is past the limit of 1 GiB. "
            "Use fewer sequences."
        )
    counts = _word_counts(rows if others is None else rows + columns, k)
    left, right = counts[: len(rows)], counts[-len(columns) :]
    K = (left @ right.T).toarray()
    if normalise:
        K /= np.outer(_lengths(left), _lengths(right))
    return K


def _word_counts(sequences: list[str], k: int) -> sp.csr_array:
    """Φ, with a column only for each word that occurs."""
    column_of: dict[str, int] = {}
    rows, columns = [], []
    for row, sequence in enumerate(sequences):
        for start in range(len(sequence) - k + 1):
            rows.append(row)
            columns.append(column_of.setdefault(sequence[start : start + k], len(column_of)))
    shape = (len(sequences), len(column_of))
    return sp.csr_array((np.ones(len(rows)), (rows, columns)), shape)  # repeats are summed


def _lengths(counts: sp.csr_array) -> np.ndarray:
    """‖φ(s)‖ for each row, and 1 for a sequence without words."""
    return np.sqrt((counts**2).sum(axis=1)).clip(min=1)


def _as_sequences(values: Iterable[str], name: str) -> list[str]:
    sequences = list(values) if np.iterable(values) and not isinstance(values, str) else []
    if not sequences or not all(isinstance(sequence, str) for sequence in sequences):
        raise InputError(f"{name} must be a list of strings, as in ['MKV', 'MLRA'].")
    return sequences
