"""A QP in a file, and under the argument names of other tools."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import IO, Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import MAX_DENSE_BYTES, MAX_UNROUNDED, as_fraction
from svmqp.errors import InputError
from svmqp.files import PathLike, atomic_path, read_npz
from svmqp.language.blocks import Names
from svmqp.matrices import Matrices

FORMAT = 2
MAT_FORMAT = 1

_PARTS = ("data", "indices", "indptr")
_RIGHT_SIDES = {"P": "c", "G": "h", "A": "k"}
_FRACTION = re.compile(r"(-?\d{1,100000})/(\d{1,100000})")


def arrays_of(M: Matrices, originals: Mapping[str, np.ndarray], names: Names) -> dict[str, Any]:
    """A saved QP: `format`, c, d, h, k, the names, and P, G and A in compressed rows.

    An array with exact numbers also has, as `c_fractions` does, each finite entry other than 0 in
    ASCII as "1/3", with spaces between them, and their flat indices in `c_places`.
    """
    arrays: dict[str, Any] = {"format": FORMAT}
    arrays |= {name: np.array(words, dtype=str) for name, words in names._asdict().items()}
    for name, value in M.as_sparse()._asdict().items():
        if name in _RIGHT_SIDES:
            arrays |= {f"{name}_{part}": getattr(value, part) for part in _PARTS}
        else:
            arrays[name] = value
    for name, original in originals.items():
        entries = np.ravel(original)
        places = arrays[f"{name}_places"] = np.flatnonzero((entries != 0) & (entries != np.inf))
        # str() refuses an integer of more than 4,300 digits, and Decimal does not.
        fractions = map(as_fraction, entries[places])
        text = " ".join(f"{Decimal(f.numerator)}/{Decimal(f.denominator)}" for f in fractions)
        arrays[f"{name}_fractions"] = np.frombuffer(text.encode(), np.uint8)
    return arrays


def save(M: Matrices, originals: Mapping[str, np.ndarray], names: Names, path: PathLike) -> None:
    """Write them as an npz archive."""
    arrays = arrays_of(M, originals, names)
    if sum(np.size(a) * max(np.asarray(a).itemsize, 8) for a in arrays.values()) > MAX_DENSE_BYTES:
        raise InputError("This QP is past the limit of 1 GiB for a file. Save its data instead.")
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)


def load(file: IO[bytes], path: str) -> dict[str, Any]:
    """The arguments of `QP`, from what `save` wrote to `path`."""
    return arguments_in(read_npz(file, path, MAX_DENSE_BYTES), path)


def arguments_in(arrays: Mapping[str, np.ndarray], path: str) -> dict[str, Any]:
    """The same from its members. Format 1 has no fractions."""
    if (version := arrays["format"].tolist()) not in (1, FORMAT):
        raise InputError(
            f"{path!r} has the format {version!r}, and this svmqp reads formats 1 and {FORMAT}. "
            "Upgrade svmqp."
        )
    try:
        arguments: dict[str, Any] = {name: arrays[name] for name in "cdhk"}
        arguments |= {name: list(arrays[name]) for name in Names._fields}
        for name, right in _RIGHT_SIDES.items():
            parts = tuple(arrays[f"{name}_{part}"] for part in _PARTS)
            matrix = sp.csr_array(parts, shape=(len(arrays[right]), len(arrays["c"])))
            matrix.check_format()  # an index out of range would otherwise reach compiled code
            if np.any(np.diff(matrix.indptr) < 0):
                raise ValueError(f"the rows of {name} overlap")
            arguments[name] = matrix.astype(float, casting="same_kind")
        for name in Matrices._fields:
            if {f"{name}_places", f"{name}_fractions"} & set(arrays):
                places, text = arrays[f"{name}_places"], arrays[f"{name}_fractions"].tobytes()
                arguments[name] = _with_fractions(arguments[name], places, text.decode().split())
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path!r} is damaged ({error!r}). Save the QP again.") from error
    return arguments


def save_mat(M: Matrices, path: PathLike) -> None:
    """Write P, c, d, G, h, A and k for MATLAB. A matrix past a million entries stays sparse."""
    from scipy.io import savemat

    variables: dict[str, Any] = {"svmqp_format": MAT_FORMAT}
    for name, value in M.as_sparse()._asdict().items():
        if name in _RIGHT_SIDES:
            variables[name] = value.toarray() if np.prod(value.shape) <= 10**6 else value.tocsc()
        else:
            variables[name] = np.reshape(value, (-1, 1))
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        savemat(file, variables, do_compression=True)


def common_letters(M: Matrices) -> dict[str, Any]:
    """Writable copies as P, q, G, h, A and b. A pair without rows is left out."""
    arguments: dict[str, Any] = {}
    for name, letter in (("P", "q"), ("G", "h"), ("A", "b")):
        matrix, right = getattr(M, name), getattr(M, _RIGHT_SIDES[name])
        if len(right):
            copy = sp.csc_matrix(matrix, copy=True) if sp.issparse(matrix) else matrix.copy()
            arguments |= {name: copy, letter: right.copy()}
    return arguments


def cvxopt_arguments(arguments: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """The same as CVXOPT's own matrices."""
    try:
        import cvxopt
    except ImportError as error:
        raise InputError("CVXOPT is not installed. Run: pip install cvxopt") from error
    return {name: cvxopt.matrix(value) for name, value in arguments.items()}


def _with_fractions(rounded: Any, places: np.ndarray, words: list[str]) -> np.ndarray:
    if np.prod(rounded.shape) > MAX_UNROUNDED:
        raise ValueError("too many fractions")
    floats = rounded.toarray() if sp.issparse(rounded) else np.asarray(rounded)
    exact = floats.astype(object)
    exact[floats == 0] = Fraction(0)
    for place, word in zip(places, words, strict=True):
        if not (parts := _FRACTION.fullmatch(word)):
            raise ValueError(f"{word:.20} is no fraction")
        exact.flat[place] = Fraction(*(int(Decimal(part)) for part in parts.groups()))
    return exact
