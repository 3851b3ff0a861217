"""A QP in a file, and under the argument names of other tools."""

from typing import IO, TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import MAX_DENSE_BYTES
from svmqp.errors import InputError
from svmqp.files import PathLike, atomic_path, read_npz

if TYPE_CHECKING:
    from svmqp.qp.problem import QP

FORMAT = 1

_NAMES = ("variable_names", "inequality_names", "equality_names")
_PARTS = ("data", "indices", "indptr")
_RIGHT_SIDES = {"P": "c", "G": "h", "A": "k"}


def save(qp: "QP", path: PathLike) -> None:
    """Write an npz archive: `format`, c, d, h, k, the names, and P, G and A in compressed rows."""
    arrays: dict[str, Any] = {"format": FORMAT}
    arrays |= {name: np.array(getattr(qp, name), dtype=str) for name in _NAMES}
    for name, value in qp.sparse._asdict().items():
        if name in _RIGHT_SIDES:
            arrays |= {f"{name}_{part}": getattr(value, part) for part in _PARTS}
        else:
            arrays[name] = value
    if sum(np.size(a) * max(np.asarray(a).itemsize, 8) for a in arrays.values()) > MAX_DENSE_BYTES:
        raise InputError("This QP is past the limit of 1 GiB for a file. Save its data instead.")
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)


def load(file: IO[bytes], path: str) -> dict[str, Any]:
    """The arguments of `QP`, from what `save` wrote to `path`."""
    arrays = read_npz(file, path, MAX_DENSE_BYTES)
    if (version := arrays["format"].tolist()) != FORMAT:
        raise InputError(
            f"{path!r} has the format {version!r}, and this svmqp reads format {FORMAT}. "
            "Upgrade svmqp."
        )
    try:
        arguments: dict[str, Any] = {name: arrays[name] for name in "cdhk"}
        arguments |= {name: list(arrays[name]) for name in _NAMES}
        for name, right in _RIGHT_SIDES.items():
            parts = tuple(arrays[f"{name}_{part}"] for part in _PARTS)
            matrix = sp.csr_array(parts, shape=(len(arrays[right]), len(arrays["c"])))
            matrix.check_format()  # an index out of range would otherwise reach compiled code
            if np.any(np.diff(matrix.indptr) < 0):
                raise ValueError(f"the rows of {name} overlap")
            arguments[name] = matrix.astype(float, casting="same_kind")
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path!r} is damaged ({error!r}). Save the QP again.") from error
    return arguments


def save_mat(qp: "QP", path: PathLike) -> None:
    """Write P, c, d, G, h, A and k for MATLAB. A matrix past a million entries stays sparse."""
    from scipy.io import savemat

    variables: dict[str, Any] = {"svmqp_format": FORMAT}
    for name, value in qp.sparse._asdict().items():
        if name in _RIGHT_SIDES:
            variables[name] = value.toarray() if np.prod(value.shape) <= 10**6 else value.tocsc()
        else:
            variables[name] = np.reshape(value, (-1, 1))
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        savemat(file, variables, do_compression=True)


def common_letters(qp: "QP", sparse: bool) -> dict[str, Any]:
    """Writable copies as P, q, G, h, A and b. A pair without rows is left out."""
    arguments: dict[str, Any] = {}
    for name, letter in (("P", "q"), ("G", "h"), ("A", "b")):
        right = getattr(qp, _RIGHT_SIDES[name])
        if len(right):
            matrix = sp.csc_matrix(getattr(qp.sparse, name)) if sparse else getattr(qp, name)
            arguments |= {name: matrix.copy(), letter: right.copy()}
    return arguments


def cvxopt_arguments(qp: "QP") -> dict[str, Any]:
    """The same as CVXOPT's own matrices."""
    try:
        import cvxopt
    except ImportError as error:
        raise InputError("CVXOPT is not installed. Run: pip install cvxopt") from error
    return {name: cvxopt.matrix(value) for name, value in common_letters(qp, False).items()}
