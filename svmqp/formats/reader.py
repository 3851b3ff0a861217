"""Telling a QP's file from a file of points, and passing it to the reader of its format."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import MAX_DENSE_BYTES, check_sparse_shape
from svmqp.errors import InputError
from svmqp.files import PathLike, decode, read_mat, read_npz
from svmqp.formats import exchange
from svmqp.formats.imported import ImportedQP
from svmqp.formats.json_file import read_json
from svmqp.formats.letters import NAMES, from_letters, is_remark, names_a_qp
from svmqp.formats.lp import read_lp
from svmqp.formats.mps import read_mps

MAX_TEXT_BYTES = 64 * 2**20
MAT_FORMAT = 1

_SUFFIXES = {"json": "JSON", "mps": "MPS", "qps": "MPS", "lp": "LP"}
_OPENINGS = {
    "JSON": rb'\A\s*\{\s*["}]',
    "MPS": rb"(?im)^ROWS[ \t]*\n(\*.*\n|[ \t]*\n)*+[ \t]*[NLGE][ \t]",
    "LP": rb"(?im)\A(\s|\\.*\n)*+(min|max)(imi[sz]e|imum)?[\s:](?s:.*?)"
    rb"^[ \t]*(subject to|such that|st|s\.t\.|bounds|end)(\s|:|\Z)",
}
_TYPED = (
    rb"(?i)(\s|[#%].*\n|[$&]|\\\[|\\begin\{[^}]*\}|\\(text|underset|operatorname)\*?\{(\w*\}\{)?)*+"
    rb"(\\?(min|max)(imi[sz]e|imum)?(?![a-z,;\t])|(svm|(hard|soft)[ -]margin)\b.*:)"
)


def read_file(path: PathLike) -> ImportedQP:
    """The QP in a file, which may be gzipped."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{path!r:.60} is not the name of a file. Give a string or a Path.")
    name = str(path)
    try:
        with Path(path).open("rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            if os.fstat(file.fileno()).st_size > MAX_DENSE_BYTES:
                raise _too_large(name, MAX_DENSE_BYTES)
            limit = MAX_TEXT_BYTES if packed else MAX_DENSE_BYTES
            content = _at_most(gzip.GzipFile(fileobj=file) if packed else file, limit, name)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {name!r}: {error}. Check the name.") from error
    kind = _container(content) or qp_format(content, name)
    if kind is None:
        raise InputError(
            f"{name!r} is not a QP in npz, JSON, MAT, MPS, QPS or LP. "
            "For labelled points, use svmqp.data.read."
        )
    return read_qp(content, name, kind)


def qp_format(content: bytes, name: str) -> str | None:
    """The format of a file that is meant to hold a QP, or None for any other file."""
    if container := _container(content):
        return container if names_a_qp(_array_names(content, container)) else None
    start = _ascii_start(content)
    found = (kind for kind, opening in _OPENINGS.items() if re.search(opening, start))
    return next(found, _SUFFIXES.get(Path(name.lower().removesuffix(".gz")).suffix[1:]))


def is_typed(content: bytes, name: str = "") -> bool:
    """Whether this is a problem as it is typed on paper, such as "min x^2 st x >= 1".

    An LP file begins in the same way, but its variables are at least 0 unless it says otherwise. It
    is told apart by its name, or by its last line `End`. A table may have "min" in its header.
    """
    suffix = Path(name.lower().removesuffix(".gz")).suffix[1:]
    start = _ascii_start(content)
    if suffix in (*_SUFFIXES, "csv", "tsv") or re.search(rb"(?im)^[ \t]*end[ \t]*$", start):
        return False
    is_table = len(re.findall(rb"(?m)^[ \t]*[-+.\d][^<>=\\\n(\x80-\xff]*$", start[: 2**16])) > 1
    has_relation = re.search(rb"[<>=\\\x80-\xff]", start[: 2**16])
    return bool(re.match(_TYPED, start) and (has_relation or not is_table))


def read_qp(content: bytes, name: str, kind: str, encoding: str | None = None) -> ImportedQP:
    """The QP in the content of the file `name`, which has the format `kind`."""
    if kind == "npz" and "format" in _array_names(content, kind):
        return ImportedQP(exchange.load(io.BytesIO(content), name), ("Read as a saved QP.",))
    if kind in ("npz", "MAT"):
        read = read_npz if kind == "npz" else read_mat
        arrays = read(io.BytesIO(content), name, MAX_DENSE_BYTES)
        with naming(name):
            if kind == "npz":
                return from_letters(arrays, "an npz archive")
            return from_letters(_matlab_arrays(arrays), "a MAT file")
    if len(content) > MAX_TEXT_BYTES:
        raise _too_large(name, MAX_TEXT_BYTES)
    with naming(name):
        text, _ = decode(content, encoding)
        if not text.strip():
            raise InputError("The file is empty. Save the QP again.")
        if kind == "JSON":
            return read_json(text)
        text = text.replace("−", "-").replace("\xa0", " ")  # as copied from a web page
        return read_mps(text) if kind == "MPS" else read_lp(text)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name before a complaint about its content."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name!r}: {error}") from error.__cause__


def _ascii_start(content: bytes) -> bytes:
    """The keywords are ASCII, so that they are found in UTF-16 as well."""
    start = content[: 2**22].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return start.replace(b"\r", b"\n")


def _at_most(file: IO[bytes] | gzip.GzipFile, limit: int, name: str) -> bytes:
    content = io.BytesIO()
    while piece := file.read(2**20):
        if content.write(piece) and content.tell() > limit:
            raise _too_large(name, limit)
    return content.getvalue()


def _too_large(name: str, limit: int) -> InputError:
    return InputError(
        f"{name!r} is past the limit of {limit // 2**20:,} MiB for a QP in this format. "
        "Build the QP from sparse matrices in Python."
    )


def _container(content: bytes) -> str | None:
    if content.startswith(b"PK"):
        return "npz" if content[2:4] in (b"\x03\x04", b"\x05\x06") else None
    return "MAT" if re.match(rb"MATLAB \d\.\d MAT", content) else None


def _array_names(content: bytes, container: str) -> list[str]:
    """No array is unpacked. A damaged file has no names, and its reader says what is wrong."""
    try:
        if container == "npz":
            members = zipfile.ZipFile(io.BytesIO(content)).namelist()
            return [member[:-4] for member in members if member.endswith(".npy")]
        from scipy.io import whosmat

        return [name for name, _, _ in whosmat(io.BytesIO(content))]
    except Exception:  # both libraries raise errors of many kinds
        return []


def _matlab_arrays(variables: dict[str, Any]) -> dict[str, Any]:
    version = np.ravel(variables.pop("svmqp_format", MAT_FORMAT)).tolist()
    if version != [MAT_FORMAT]:
        raise InputError(
            f"It has the format {version!r:.40}, and this svmqp reads format {MAT_FORMAT}. "
            "Upgrade svmqp."
        )
    arrays = {key: value for key, value in variables.items() if not is_remark(key)}
    for key, value in arrays.items():
        if key in NAMES:  # a cell array, or a matrix of characters that is padded with spaces
            arrays[key] = ["".join(map(str, np.ravel(cell))).rstrip() for cell in np.ravel(value)]
        elif sp.issparse(value):
            _check_sparse(key, value)
        elif np.asarray(value).dtype.kind in "OV":
            raise InputError(
                f"{key!r} is a cell array or a struct. Save each matrix as a variable of its own, "
                "as save(file, '-struct', 'problem') does."
            )
    return arrays


def _check_sparse(key: str, matrix: Any) -> None:
    check_sparse_shape(matrix, key)
    try:
        if matrix.format == "csc":
            matrix.check_format()  # an index out of range would otherwise reach compiled code
            if np.any(np.diff(matrix.indptr) < 0):
                raise ValueError("its columns overlap")
    except ValueError as error:
        raise InputError(f"{key} is damaged: {error}. Save it again.") from error
