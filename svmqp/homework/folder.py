"""The assignment's folder, and the record by which a lecturer's edits are told from our files."""

import json
import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path, PurePosixPath

from svmqp.errors import InputError
from svmqp.files import atomic_path
from svmqp.homework.planting.variant import Variant

FORMAT = 1
RECORD = "record.json"
_RESERVED = r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?"  # on Windows, these are devices


def file_stem(identifier: str) -> str:
    """The identifier, if it is a harmless name on every system, and else one made from it.

    >>> file_stem("007"), file_stem("../x")
    ('007', 'x-d6b96a97')
    """
    plain = re.fullmatch(r"[A-Za-z0-9][\w.@+-]{0,79}", identifier, re.ASCII)
    if plain and not re.fullmatch(_RESERVED, identifier) and not identifier.endswith("."):
        return identifier
    letters = "-".join(re.findall(r"[A-Za-z0-9]+", identifier))[:40] or "student"
    return f"{letters}-{_digest(identifier.encode())[:8]}"


def sheet_code(names: Sequence[str], variants: Sequence[Variant]) -> str:
    """A digest of what a sheet prints, by which answers to another sheet are noticed."""
    printed = {
        name.lower(): [v.kind, {key: getattr(x, "degree", x) for key, x in v.data.items()}]
        for name, v in zip(names, variants, strict=True)
    }
    return _digest(json.dumps(printed, default=str, sort_keys=True).encode())[:10]


class Folder:
    """`sheets` has the code of each student's sheet, and `files` the digest of what was written."""

    def __init__(self, path: Path) -> None:
        self.path, record = path, {"format": FORMAT, "sheets": {}, "files": {}}
        try:
            if (path / RECORD).exists():
                record = json.loads((path / RECORD).read_bytes())
            if record["format"] != FORMAT:
                raise ValueError(f"it has format {record['format']!r}, and needs a later svmqp")
            self.sheets: dict[str, str] = dict(record["sheets"])  # type: ignore[call-overload]
            self.files: dict[str, str] = dict(record["files"])  # type: ignore[call-overload]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"Cannot use {RECORD}: {error}. Put it back, or delete it and run make again."
            ) from None

    def write(self, files: dict[str, bytes], rooms: tuple[str, ...]) -> list[str]:
        """Write the files, and remove our others from `rooms`. Say which were kept for an edit."""
        notes: list[str] = []
        try:
            current = {name for item in files.items() for name in self._put(*item, notes)}
            for name in self.files.keys() - current:
                parts = PurePosixPath(name).parts
                if name.startswith(rooms) and ".." not in parts and (self.path / name).exists():
                    if self._on_disk(name) == self.files[name]:
                        (self.path / name).unlink()
                        del self.files[name]
                    else:
                        notes.append(f"{name} is out of date, but you edited it, so it was kept.")
        finally:
            record = {"format": FORMAT, "sheets": self.sheets, "files": self.files}
            save(self.path / RECORD, json.dumps(record, indent=1, sort_keys=True).encode())
        return notes

    def _put(self, name: str, content: bytes, notes: list[str]) -> list[str]:
        found, ours, new = self._on_disk(name), self.files.get(name), _digest(content)
        if found not in (None, ours, new):
            if new == ours:  # there is nothing new to say
                return [name]
            path = PurePosixPath(name)
            beside = self._put(str(path.with_stem(f"{path.stem} (new)")), content, [])
            notes.append(f"{name} was edited, so it was kept. The new one is {beside[-1]}.")
            return [name, *beside]
        if found != new:
            save(self.path / name, content)
        self.files[name] = new
        return [name]

    def _on_disk(self, name: str) -> str | None:
        path = self.path / name
        return _digest(path.read_bytes()) if path.exists() else None


def save(path: Path, content: bytes) -> None:
    """Write a file whole, with the folders that it needs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(path) as scratch:
        scratch.write_bytes(content)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]
