"""Writing a file whole or not at all, and reading text and arrays without trusting them."""

import io
import math
import os
import secrets
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from svmqp.errors import InputError

PathLike = str | os.PathLike[str]

_DAMAGED = (
    OSError,
    ValueError,
    EOFError,
    RuntimeError,
    SyntaxError,
    TypeError,
    TokenError,
    zipfile.BadZipFile,
    zlib.error,
)
# Almost any bytes pass for UTF-16 with no mark, so it is offered only where there are zero bytes.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_WITH_ZEROS = [*_ENCODINGS, "utf_32", "utf_16_le", "utf_16_be"]


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text in UTF-8, UTF-16, UTF-32, Windows-1252 or the given encoding, and which it was.

    >>> decode("Zoë;1".encode("cp1252"))
    ('Zoë;1', 'Windows-1252')
    """
    from charset_normalizer import from_bytes

    def share_of_separators(text: str) -> tuple[float, int]:
        return sum(map(text.count, ",;|\t\r\n ")) / max(len(text), 1), -len(text)

    try:
        if encoding:
            return content.decode(encoding).removeprefix("\ufeff"), encoding
        offered = _WITH_ZEROS if 0 in content[:4096] else _ENCODINGS
        fits = from_bytes(content, cp_isolation=offered, threshold=math.inf)
        if not fits:
            raise ValueError("it is neither Unicode nor Windows-1252")
        # The library's own ranking is for prose. A wrong encoding dilutes a table's separators.
        best = max(fits, key=lambda fit: share_of_separators(str(fit)))
        return str(best), best.encoding.upper().replace("_", "-").replace("CP", "Windows-")
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"Cannot decode the text: {error}. Save it as UTF-8.") from error


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` once it is written."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{path!r} is not the name of a file. Give a string or a Path.")
    target = Path(path)
    scratch = target.parent / f".{secrets.token_hex(8)}{target.suffix}"
    try:
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {str(target)!r}: {error.strerror or error}. "
            "Name a file in a folder that exists and that you may write to."
        ) from error


def read_npz(source: PathLike | IO[bytes], name: str, max_bytes: int) -> dict[str, np.ndarray]:
    """The arrays of an npz archive. Sizes are judged from the headers, and nothing is unpickled."""
    try:
        with zipfile.ZipFile(source) as archive:
            members = [member for member in archive.namelist() if member.endswith(".npy")]
            _check_size(sum(_declared_bytes(archive, m, name) for m in members), name, max_bytes)
            arrays = {}
            for member in members:
                with archive.open(member) as stream:
                    arrays[member[:-4]] = np.lib.format.read_array(stream, allow_pickle=False)
            return arrays
    except InputError:
        raise
    except _DAMAGED as error:
        raise InputError(
            f"Cannot read {name!r} as an npz archive: {error}. Check the name, or save it again."
        ) from error


def _declared_bytes(archive: zipfile.ZipFile, member: str, name: str) -> int:
    with archive.open(member) as stream:
        if np.lib.format.read_magic(stream) == (1, 0):
            shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        else:
            shape, _, dtype = np.lib.format.read_array_header_2_0(stream)
    if dtype.hasobject:
        raise InputError(
            f"{member[:-4]!r} in {name!r} holds pickled Python objects, which could run code. "
            "Save it as numbers or strings, with astype(float) or astype(str)."
        )
    # Numbers are used as float64, whatever they were stored as.
    return abs(math.prod(shape)) * max(dtype.itemsize, 8)


def read_mat(source: PathLike | IO[bytes], name: str, max_bytes: int) -> dict[str, Any]:
    """The variables of a MAT file, as `scipy.io.loadmat` gives them. Sizes are judged first."""
    from scipy.io import loadmat, whosmat

    try:
        if isinstance(source, str | os.PathLike):
            _check_size(Path(source).stat().st_size, name, max_bytes)
            source = io.BytesIO(Path(source).read_bytes())
        content = source.read()
        if content.startswith(b"MATLAB 7.3"):
            raise InputError(
                f"{name!r} is a MAT file of version 7.3, which SciPy does not read. "
                "Save it again with save(file, '-v7')."
            )
        size = len(content)
        _check_size(size, name, max_bytes)
        for piece in _inflated(content):  # cells and structs do not declare what they hold
            size += len(piece)
            _check_size(size, name, max_bytes)
        dense = (shape for _, shape, kind in whosmat(io.BytesIO(content)) if kind != "sparse")
        _check_size(8 * sum(abs(math.prod(shape)) for shape in dense), name, max_bytes)
        variables = loadmat(io.BytesIO(content))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # SciPy's reader raises errors of many kinds
        raise InputError(
            f"Cannot read {name!r} as a MAT file: {error}. Check the name, or save it again with "
            "save(file, '-v7')."
        ) from error
    return {key: value for key, value in variables.items() if not key.startswith("__")}


def _inflated(mat: bytes) -> Iterator[bytes]:
    """The compressed variables, a piece at a time. Each has a tag: its type, 15, and its length."""
    order, at = {b"IM": "<", b"MI": ">"}.get(mat[126:128]), 128
    while order and at + 8 <= len(mat):
        kind, length = struct.unpack_from(order + "II", mat, at)
        start, at = at + 8, at + 8 + length
        if kind == 15:
            inflate = zlib.decompressobj().decompress
            yield from (inflate(mat[i : min(i + 4096, at)]) for i in range(start, at, 4096))


def _check_size(size: int, name: str, max_bytes: int) -> None:
    if size > max_bytes:
        raise InputError(
            f"{name!r} unpacks to {size / 2**20:,.0f} MiB or more, past the limit of "
            f"{max_bytes / 2**20:,.0f} MiB. Save a smaller part of it."
        )
