"""From a path, standard input or an open file to bytes, and from bytes to lines of text."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from svmqp.data.limits import check_bytes, check_shape
from svmqp.data.wording import option
from svmqp.errors import InputError
from svmqp.files import PathLike, decode

Source = PathLike | IO[bytes] | IO[str]

_SAVE_AS = "Save the data as CSV, xlsx or npz."
_FOREIGN = {
    rb"\xd0\xcf\x11\xe0": f"This is an old or password-protected Excel file. {_SAVE_AS}",
    rb"\x80[\x02-\x05]": f"This is a pickle, which could run code and is never loaded. {_SAVE_AS}",
    rb"\x93NUMPY": "This is an npy file. Save it with numpy.savez(file, X=X, y=y).",
    rb"BZh\d1AY|\xfd7zXZ|\x1f\x8b": "This is packed with bzip2 or xz, or twice. Unpack it first.",
    rb"PAR1\x15|%PDF-|\{\\rtf": f"This format cannot be read. {_SAVE_AS}",
    rb"(?i)\s*<(!doctype|html|\?xml)": f"This is a web page or XML, and not a table. {_SAVE_AS}",
    rb'\s*(\{\s*"|\[\s*[\[{])': f"This is JSON or a printed array, and not a table. {_SAVE_AS}",
}
# NUL, the end-of-file mark of DOS, a byte-order mark, and marks of no width from web pages.
_INVISIBLE = [*"\0\x1a\ufeff\u200b\u200e\u200f", "ï»¿"]


def name_of(source: Source) -> str:
    """What to call the source in notes and messages."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else Path(source).name or str(source)
    name = getattr(source, "name", None)
    return Path(name).name if isinstance(name, str) else "open file"


def load(source: Source, notes: list[str]) -> bytes:
    """The content of the source, unpacked if it was gzipped."""
    if isinstance(source, str) and source == "-":
        source = getattr(sys.stdin, "buffer", sys.stdin)
    try:
        if isinstance(source, str | os.PathLike):
            path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises on "~$a.xlsx")
            check_bytes(path.stat().st_size, "The file")
            with path.open("rb") as stream:
                return load(stream, notes)
        if not hasattr(source, "read"):
            raise InputError(
                f"A {type(source).__name__} is not a file. Give a path or an open file."
            )
        content = b"".join(_chunks(source, "The input"))
        if not content.startswith(b"\x1f\x8b"):
            return content
        notes.append("Unpacked with gzip.")
        # The size that gzip records may be false, so measure first and keep nothing.
        for _ in _chunks(gzip.GzipFile(fileobj=io.BytesIO(content)), "Unpacked, the file"):
            pass
        return gzip.GzipFile(fileobj=io.BytesIO(content)).read()
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(f"{error}. Give its path, or open it with mode 'rb'.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"The gzip file is damaged: {error}. Fetch or pack it again.") from error
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read it: {error}. Check the name and the folder.") from error


def _chunks(stream: IO[bytes] | IO[str] | gzip.GzipFile, what: str) -> Iterator[bytes]:
    size = 0
    while chunk := stream.read(2**20):
        chunk = chunk.encode() if isinstance(chunk, str) else chunk
        size += len(chunk)
        check_bytes(size, what)
        yield chunk


def text_lines(content: bytes, encoding: str | None) -> tuple[list[str], str]:
    """The lines of a text file, whatever its line ends, and the name of its encoding."""
    for signature, message in _FOREIGN.items():
        if re.match(signature, content[:200]):
            raise InputError(message)
    if content.startswith(b"# Created by Octave") and content.count(b"\n# name: ") > 1:
        raise InputError("This is Octave's text format. Save it again with save -v7 file X y.")
    try:
        text, encoding = decode(content, encoding)
    except InputError as error:
        raise InputError(f"{error} Or name its encoding with {option('encoding')}.") from error
    controls = re.findall(r"[\x01-\x08\x0e-\x19\x1c-\x1f]", text[:4096])
    if len(controls) > 0.02 * len(text[:4096]):
        raise InputError(f"This is not a text file. {_SAVE_AS}")
    for mark in _INVISIBLE:
        text = text.replace(mark, "")
    # csv.writer on Windows ends a line with \r\r\n, unless the file was opened with newline="".
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")
    check_shape(text.count("\n"), 1, "The file")
    if not text or text.isspace():
        raise InputError("The file is empty. Save the data again.")
    return text.split("\n"), encoding
