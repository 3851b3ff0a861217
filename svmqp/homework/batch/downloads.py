"""The files in a folder or a zip, and what a platform's bulk download says of each by its path."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from svmqp.errors import InputError
from svmqp.files import decode
from svmqp.homework.batch.matching import Clue
from svmqp.homework.batch.roster import Roster, Students
from svmqp.homework.folder import file_stem

MAX_FILES = 20_000
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_INNER_ZIP_BYTES = 50 * 2**20

_METADATA = "submission_metadata.yml"
_DAMAGED = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)

_CANVAS = re.compile(r"([^\W_]*)_(?:(?i:late)_)?(\d+)_(\d+|text|link)(?:_(.*)|\.html)")
_MOODLE = re.compile(r"(.*)_(\d+)_assignsubmission_[a-z]+_?(.*)")
_BLACKBOARD = re.compile(r"(.*)_attempt_(\d{4}(?:-\d\d){5})(?:_(.*)|\.txt)")
_BRIGHTSPACE = re.compile(r"\d+-\d+ - (.+?) ?- ([^-]*\d{4}[^-]*?)(?: - (.*))?")
_GRADESCOPE = re.compile(r"submission_(\d+)(\.pdf)?")
_COPY = re.compile(r"(.*?) ?\((\d{1,6})\)")  # a browser numbers its downloads so


class TooMuch(Exception):
    """The download is past a limit. Unlike one bad file, this stops the batch."""


class File(NamedTuple):
    """`source` is its path inside the download. `read` takes the most bytes that are allowed."""

    source: str
    read: Callable[[int], bytes]


class Origin(NamedTuple):
    """What a file's path says of who sent it. A later `attempt` compares as larger."""

    clues: list[Clue]
    attempt: tuple[int, ...]


class Download:
    """The `files` of a folder, a zip or one file. Nothing is unpacked to the disk."""

    def __init__(self, path: Path, roster: Roster) -> None:
        self._roster, self._room, self._count = roster, MAX_UNPACKED_BYTES, 0
        self._stems = {file_stem(s.id).casefold(): frozenset([s]) for s in roster.students}
        self._submitters: dict[str, Students] = {}
        found = [*self._on_disk(path)]
        self.files = [file for file in found if not file.source.endswith(_METADATA)]
        for file in found:
            if file.source.endswith(_METADATA):
                self._read_submitters(decode(file.read(MAX_INNER_ZIP_BYTES))[0])

    def origin(self, source: str) -> Origin:
        """The clues in each part of the path."""
        clues, attempt = [], []
        for part in PurePosixPath(source).parts:
            uploader, order, rest = self._platform(part)
            if uploader is not None:
                clues.append(Clue("the uploader", part, uploader))
                attempt.append(order)
            stem = re.sub(r"(\.[A-Za-z]\w{1,4}){1,2}$", "", rest)
            if copy := _COPY.fullmatch(stem):
                stem = copy[1]
            if named := self._named_in(stem) or self._named_in(rest):
                clues.append(Clue("the name of its file or folder", rest, named))
        return Origin(clues, (*attempt, int(copy[2]) if copy else 0))

    def _platform(self, part: str) -> tuple[Students | None, int, str]:
        """The uploader if a platform gave this name, the attempt, and the student's own name."""
        roster, nobody = self._roster, Students()
        if match := _MOODLE.fullmatch(part):
            return self._uploader(match[1], match[2]), 0, match[3]
        if match := _BLACKBOARD.fullmatch(part):  # the title and the user name may both hold a _
            words = match[1].split("_")
            logins = (roster.with_login("_".join(words[i:])) for i in range(1, len(words)))
            when = int(match[2].replace("-", ""))
            return next(filter(None, logins), nobody), when, match[3] or ""
        if match := _BRIGHTSPACE.fullmatch(part):
            return roster.named(match[1]), _time(match[2]), match[3] or ""
        if (match := _GRADESCOPE.fullmatch(part)) and self._submitters:
            return self._submitters.get(match[1], nobody), int(match[1]), ""
        if (match := _CANVAS.fullmatch(part)) and not part.lower().startswith("answers"):
            order = int(match[3]) if match[3].isdigit() else 0
            if (found := self._uploader(match[1], match[2])) or len(match[2]) > 4:
                return found, order, match[4] or ""
        return None, 0, part

    def _uploader(self, name: str, number: str) -> Students:
        """The name comes first, since Moodle gives a student a new number for each assignment."""
        named, numbered = self._roster.named(name), self._roster.numbered(number)
        return named & numbered or named or numbered

    def _named_in(self, text: str) -> Students:
        """The student whom the text names, alone or among other words."""
        roster, text = self._roster, text.casefold()
        if saved := re.fullmatch(r"answers-(.+?)(-\d{1,2})?", text):  # Canvas numbers repeats
            for stem in (text.removeprefix("answers-"), saved[1]):
                # "answers-1.json" is more often a second upload than the file of student 1.
                if stem in self._stems and not re.fullmatch(r"\d", stem):
                    return self._stems[stem]
        if found := roster.named(text) or self._stems.get(text):
            return found
        words = {*re.split(r"[\s_,()]+", text), *re.split(r"[\W_]+", text)}
        named = {s for w in words if len(w) > 2 for s in roster.identified(w, exactly=True)}
        return frozenset(named if len(named) == 1 else ())

    def _read_submitters(self, text: str) -> None:
        """Gradescope's list of who sent each submission. Its few fields need no YAML reader."""
        for number, block in re.findall(r"(?m)^submission_(\d+).*\n((?:[ \t-].*\n?)*)", text):
            fields = re.findall(r"(?m)^[ -]{0,4}:(?:sid|email): *['\"]?([^'\"\r\n]+)", block)
            self._submitters[number] = frozenset().union(*map(self._roster.identified, fields))

    def _on_disk(self, path: Path) -> Iterator[File]:
        if not path.is_dir() and path.suffix.lower() == ".zip":
            try:
                yield from self._in_zip(path, "", depth=2)
            except _DAMAGED as error:
                raise InputError(f"The zip is damaged: {error}. Download it again.") from None
            return
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            source = file.relative_to(path if path.is_dir() else path.parent).as_posix()
            if file.is_file():
                yield from self._entry(source, partial(io.FileIO, file), depth=2, on_disk=file)

    def _in_zip(self, packed: Path | IO[bytes], prefix: str, depth: int) -> Iterator[File]:
        archive = zipfile.ZipFile(packed)
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            name = member.filename.replace("\\", "/").lstrip("/")
            with suppress(UnicodeError):  # some programs write UTF-8, and do not say so
                name = name if member.flag_bits & 0x800 else name.encode("cp437").decode()
            if name and not name.endswith("/"):
                yield from self._entry(prefix + name, partial(archive.open, member), depth - 1)

    def _entry(
        self, source: str, opened: Callable[[], IO[bytes]], depth: int, on_disk: Path | None = None
    ) -> Iterator[File]:
        """The file, or what is in it if a student zipped their work."""
        self._count += 1
        if self._count > MAX_FILES:
            raise TooMuch(f"It holds more than {MAX_FILES:,} files. Mark it in several batches.")
        # Editors and systems leave such files behind.
        if any(re.match(r"\.[^.]|~\$|__MAC", part) for part in source.split("/")):
            return
        file, inside = File(source, partial(self._read, opened)), []
        if depth and source.lower().endswith(".zip"):
            count = self._count
            try:
                packed = on_disk or io.BytesIO(file.read(MAX_INNER_ZIP_BYTES))
                inside = [*self._in_zip(packed, f"{source}/", depth)]
            except (InputError, TooMuch, *_DAMAGED):  # then it is an attachment
                self._count = count
        yield from inside or [file]

    def _read(self, opened: Callable[[], IO[bytes]], most: int) -> bytes:
        """The sizes that a zip records may be false, so the bytes are counted as they come."""
        try:
            with opened() as stream:
                content = stream.read(most + 1)
        except _DAMAGED as error:
            raise InputError(f"It cannot be read: {error}.") from None
        self._room -= len(content)
        if self._room < 0:
            raise TooMuch(
                f"Its answers and tables unpack to more than {MAX_UNPACKED_BYTES >> 20} MiB. "
                "Mark it in several batches."
            )
        if len(content) > most:
            raise InputError(f"It is past the limit of {most:,} bytes for such a file.")
        return content


def _time(text: str) -> int:
    """Brightspace's "Oct 5, 2026 900 AM" as a number that grows, or 0 for another form."""
    text = re.sub(r"(\d\d?)[:_]?(\d\d)( [AP]M)?$", r"\1:\2\3", text.replace(",", "").strip())
    for day in ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"):
        for hour in ("%I:%M %p", "%H:%M"):
            with suppress(ValueError):
                return int(f"{datetime.strptime(text, f'{day} {hour}'):%Y%m%d%H%M}")
    return 0
