"""Finding a public file: in SVMQP_DATA, then in the cache, then on the web."""

import io
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from svmqp.errors import InputError

T = TypeVar("T")

MAX_DOWNLOAD_BYTES = 32 * 2**20
TIMEOUT_SECONDS = 30.0


@dataclass(frozen=True)
class Remote:
    """A public file. `digest` is the SHA-256 of its parsed content, whatever its line ends."""

    path: str  # below SVMQP_DATA or the cache
    url: str
    digest: str


def fetch(remote: Remote, parse: Callable[[Path], tuple[T, str]]) -> T:
    """The checked content of a public file. `parse` returns a file's content and its digest."""

    def checked(path: Path) -> T:
        content, digest = parse(path)
        if digest != remote.digest:
            raise InputError("Its content differs from the published data.")
        return content

    folder = os.environ.get("SVMQP_DATA")
    own = Path(folder).expanduser() / remote.path if folder else None
    if own is not None and own.is_file():
        try:
            return checked(own)
        except InputError as error:
            raise InputError(
                f"Cannot use {str(own)!r}. {error} Replace it with {remote.url}, or remove it."
            ) from error

    try:
        import pooch
    except ImportError as error:  # as in a browser
        raise InputError(
            f"Without pooch, {remote.url} cannot be downloaded. Save it as {remote.path!r} in a "
            "folder that the environment variable SVMQP_DATA names."
        ) from error

    cache = Path(os.environ.get("SVMQP_CACHE") or pooch.os_cache("svmqp")).expanduser()
    cached = cache / remote.path

    def download(url: str, scratch: str, _: object) -> None:
        # pooch limits no size, and its own check is of bytes, in which the copies differ.
        received = _Capped()
        pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=2**16)(url, received, None)
        Path(scratch).write_bytes(received.getvalue())
        try:
            checked(Path(scratch))
        except InputError:  # whose advice, about a scratch file, would mislead
            raise InputError("What arrived is not the published data.") from None

    if cached.is_file():
        with suppress(InputError):
            return checked(cached)
    try:
        cached.unlink(missing_ok=True)  # if it is there, it is broken
        store = pooch.Pooch(cache, "", {remote.path: None}, urls={remote.path: remote.url})
        return checked(Path(store.fetch(remote.path, downloader=download)))
    except (OSError, ValueError) as error:  # the errors of requests are OSErrors
        offline = type(error).__name__ == "ConnectionError"
        reason = "There is no connection to the server" if offline else str(error).rstrip(".")
        raise InputError(
            f"Cannot get {remote.url}. {reason}. Download it in another way and save it as "
            f"{str(own or cached)!r}, or as {remote.path!r} in a folder that the environment "
            "variable SVMQP_DATA names."
        ) from error


class _Capped(io.BytesIO):
    def write(self, chunk: bytes) -> int:  # type: ignore[override]
        if self.tell() + len(chunk) > MAX_DOWNLOAD_BYTES:
            raise InputError("The server sends far more than the published data.")
        return super().write(chunk)
