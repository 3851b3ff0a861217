"""The assignment's folder, and the record by which a lecturer's edits are told from our files."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, is_dataclass
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from svmqp.errors import InputError
from svmqp.files import atomic_path
from svmqp.homework.planting.variant import Variant

FORMAT = 2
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
    return f"{letters}-{digest(identifier.encode())[:8]}"


def sheet_code(names: Sequence[str], variants: Sequence[Variant]) -> str:
    """A digest of what a sheet prints, by which answers to another sheet are noticed."""

    def printed(variant: Variant, value: Any) -> Any:
        if variant.answer:  # a built-in kernel is known by its degree
            return getattr(value, "degree", value)
        if is_dataclass(value) and not isinstance(value, type):
            return [type(value).__name__, *astuple(value)]
        return "".join(value.split()) if isinstance(value, str) else value

    problems = {
        name.lower(): [v.kind, {key: printed(v, x) for key, x in v.data.items()}]
        for name, v in zip(names, variants, strict=True)
    }
    return digest(json.dumps(problems, default=str, sort_keys=True).encode())[:10]


class Issued(NamedTuple):
    """A student's sheet: its `code`, their `identifiers` then, and each own question's `picks`."""

    code: str
    identifiers: list[str]
    picks: dict[str, list[int]]


class Folder:
    """`sheets` has what was issued to each student, and `files` the digest of what was written.

    `unfinished` has the digests that were about to be written, if a run was killed.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        record: Any = {"format": FORMAT, "sheets": {}, "files": {}}
        try:
            if (path / RECORD).exists():
                record = json.loads((path / RECORD).read_bytes())
            if record["format"] not in (1, FORMAT):
                raise ValueError(f"it has format {record['format']!r}, and needs a later svmqp")
            self.sheets = {
                key: Issued(entry, [], {}) if record["format"] == 1 else Issued(**entry)
                for key, entry in record["sheets"].items()
            }
            self.files: dict[str, str] = dict(record["files"])
            self.unfinished: dict[str, str] = dict(record.get("unfinished", {}))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"Cannot use {RECORD}: {error}. Put it back, or delete it and run make again."
            ) from None

    def is_edited(self, name: str) -> bool:
        """Whether the file is there, and is not as we wrote it."""
        return self._on_disk(name) not in (None, self.files.get(name), self.unfinished.get(name))

    def write(
        self,
        files: Mapping[str, bytes],
        rooms: tuple[str, ...],
        *,
        replacing: Collection[str] = (),
        sheets: dict[str, Issued] | None = None,
    ) -> list[str]:
        """Write all the files or none, and remove our others from `rooms`. Say what was kept.

        An edited file is kept, unless it is among `replacing`. New `sheets` are recorded only
        once the last file is written.
        """
        notes: list[str] = []
        changes: dict[str, bytes | None] = {}
        kept = {n for item in files.items() for n in self._place(*item, replacing, changes, notes)}
        for name in sorted({*self.files, *self.unfinished} - kept):
            if name.startswith(rooms) and ".." not in PurePosixPath(name).parts:
                if self.is_edited(name) and name not in replacing:
                    notes.append(f"{name} is out of date, but you edited it, so it was kept.")
                else:
                    changes[name] = None
        digests = {name: digest(new) for name, new in changes.items() if new is not None}
        before = {RECORD: self._content(RECORD)}
        try:
            self._save_record(self.unfinished | digests)
            for name, new in changes.items():
                if (old := self._content(name)) != new:
                    before[name] = old
                    self._set(name, new)
        except BaseException:  # Ctrl-C too: old and new sheets must not be mixed
            for name, old in reversed(before.items()):
                self._set(name, old)
            raise
        self.files = {name: d for name, d in self.files.items() if name not in changes} | digests
        if sheets is not None:
            self.sheets = sheets
        self.unfinished = {}
        self._save_record({})
        return notes

    def _place(
        self,
        name: str,
        content: bytes,
        replacing: Collection[str],
        changes: dict[str, bytes | None],
        notes: list[str],
    ) -> list[str]:
        """Enter the file in `changes`, beside an edited one. Return the names that stay in use."""
        if name in replacing or not self.is_edited(name) or self._content(name) == content:
            changes[name] = content
            return [name]
        if digest(content) == self.files.get(name):  # there is nothing new to say
            return [name]
        path = PurePosixPath(name)
        other = str(path.with_stem(f"{path.stem} (new)"))
        beside = self._place(other, content, replacing, changes, [])
        notes.append(f"{name} was edited, so it was kept. The new one is {beside[-1]}.")
        return [name, *beside]

    def _save_record(self, unfinished: dict[str, str]) -> None:
        sheets = {key: issued._asdict() for key, issued in self.sheets.items()}
        record = {"format": FORMAT, "sheets": sheets, "files": self.files, "unfinished": unfinished}
        save(self.path / RECORD, json.dumps(record, indent=1, sort_keys=True).encode())

    def _set(self, name: str, content: bytes | None) -> None:
        if content is None:
            (self.path / name).unlink(missing_ok=True)
        elif content != self._content(name):
            save(self.path / name, content)

    def _content(self, name: str) -> bytes | None:
        path = self.path / name
        return path.read_bytes() if path.exists() else None

    def _on_disk(self, name: str) -> str | None:
        content = self._content(name)
        return None if content is None else digest(content)


def save(path: Path, content: bytes) -> None:
    """Write a file whole, with the folders that it needs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(path) as scratch:
        scratch.write_bytes(content)


def digest(content: bytes) -> str:
    """A short fingerprint of the bytes."""
    return sha256(content).hexdigest()[:32]
