"""From a path, standard input or an open file to bytes, and from bytes to lines of text."""

import codecs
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
from svmqp.files import PathLike

Source = PathLike | IO[bytes] | IO[str]

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
_SAVE_AS = "Save the data as CSV, xlsx or npz."
_FOREIGN = {
    rb"\xd0\xcf\x11\xe0": f"This is an old or password-protected Excel file. {_SAVE_AS}",
    rb"\x80[\x02-\x05]": f"This is a pickle, which could run code and is never loaded. {_SAVE_AS}",
    rb"\x93NUMPY": "This is an npy file. Save it with numpy.savez(file, X=X, y=y).",
    rb"BZh\d1AY|\xfd7zXZ|\x1f\x8b": "This is packed with bzip2 or xz, or twice. Unpack it first.",
    rb"MATLAB \d\.\d MAT|PAR1\x15|%PDF-|\{\\rtf": f"This format cannot be read. {_SAVE_AS}",
    rb"(?i)\s*<(!doctype|html|\?xml)": f"This is a web page or XML, and no table. {_SAVE_AS}",
    rb'\s*(\{\s*"|\[\s*[\[{])': f"This is JSON or a printed array, and no table. {_SAVE_AS}",
}
# NUL, the end-of-file mark of DOS, a byte-order mark, and marks of no width from web pages.
_INVISIBLE = "\0\x1a\ufeff\u200b\u200e\u200f"


def name_of(source: Source) -> str:
    """What to call the source in notes and messages."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else Path(source).name or str(source)
    name = getattr(source, "name", None)
    return Path(name).name if isinstance(name, str) else "open file"


def load(source: Source, notes: list[str]) -> bytes:
    """The content of the source, unpacked if it was gzipped."""
    try:
        content = _content(source)
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(f"{error}. Give its path, or open it with mode 'rb'.") from error
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read it: {error}. Check the name and the folder.") from error
    if content.startswith(b"\x1f\x8b"):
        notes.append("Unpacked with gzip.")
        return _gunzip(content)
    return content


def _content(source: Source) -> bytes:
    if isinstance(source, str) and source == "-":
        source = getattr(sys.stdin, "buffer", sys.stdin)
    if isinstance(source, str | os.PathLike):
        path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises on "~$book.xlsx")
        check_bytes(path.stat().st_size, "The file")
        with path.open("rb") as stream:
            return b"".join(_chunks(stream, "The file"))
    if not hasattr(source, "read"):
        raise InputError(
            f"A {type(source).__name__} is not a file. Give a path, '-' or an open file."
        )
    return b"".join(_chunks(source, "The input"))


def _chunks(stream: IO[bytes] | IO[str] | gzip.GzipFile, what: str) -> Iterator[bytes]:
    size = 0
    while chunk := stream.read(2**20):
        chunk = chunk.encode() if isinstance(chunk, str) else chunk
        size += len(chunk)
        check_bytes(size, what)
        yield chunk


def _gunzip(packed: bytes) -> bytes:
    try:
        # The size that gzip records may be false, so measure first and keep nothing.
        for _ in _chunks(gzip.GzipFile(fileobj=io.BytesIO(packed)), "Unpacked, the file"):
            pass
        return gzip.GzipFile(fileobj=io.BytesIO(packed)).read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The gzip file is damaged: {error}. Fetch or pack it again.") from error


def text_lines(content: bytes, encoding: str | None) -> tuple[list[str], str]:
    """The lines of a text file, whatever its line ends, and the name of its encoding."""
    for signature, message in _FOREIGN.items():
        if re.match(signature, content[:200]):
            raise InputError(message)
    text, encoding = _decode(content, encoding)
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


def _decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    encoding = encoding or _unicode_encoding(content)
    try:
        if encoding:
            return content.decode(encoding), encoding
        try:
            return content.decode("UTF-8"), "UTF-8"
        except UnicodeDecodeError:
            return content.removeprefix(codecs.BOM_UTF8).decode("cp1252"), "Windows-1252"
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"Cannot decode the text: {error}. Save it as UTF-8, or name its encoding with "
            f"{option('encoding')}."
        ) from error


def _unicode_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in digits and separators: every other byte is 0.
    start = content[:4096]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 20:
        return "UTF-16-BE" if even > odd else "UTF-16-LE"
    return None
