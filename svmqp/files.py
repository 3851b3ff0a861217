"""Writing a file whole or not at all, and reading an npz archive without trusting it."""

import math
import os
import secrets
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO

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
            size = sum(_declared_bytes(archive, member, name) for member in members)
            if size > max_bytes:
                raise InputError(
                    f"{name!r} unpacks to {size / 2**20:,.0f} MiB, past the limit of "
                    f"{max_bytes / 2**20:,.0f} MiB. Save a smaller part of it."
                )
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
