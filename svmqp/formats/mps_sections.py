"""The lines of an MPS file, sorted under their headings and split into fields."""

import re
from collections import defaultdict
from typing import NamedTuple

from svmqp.errors import InputError

_QUADRATIC_ROWS = ("QCMATRIX", "CSECTION")
_WITH_A_VALUE = ("NAME", "OBJSENSE", "OBJNAME", "QSECTION", *_QUADRATIC_ROWS)
_ALONE = ("ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", "QUADOBJ", "QMATRIX", "ENDATA")
# Where the fields of the fixed format begin and end. Only there may a name hold a space.
_FIELDS = ((1, 3), (4, 12), (14, 22), (24, 36), (39, 47), (49, 61))


class MpsLine(NamedTuple):
    """One line, with its number in the file."""

    number: int
    text: str

    def fields(self, fixed: bool) -> list[str]:
        """Its names and numbers, by their columns if the format is `fixed`, and else by spaces."""
        if not fixed:
            return self.text.split()
        return [field for start, end in _FIELDS if (field := self.text[start:end].strip())]

    def fits_fixed_format(self) -> bool:
        """Whether all its text stands inside the fields."""
        return " ".join(self.fields(fixed=True)).split() == self.text.split()

    def fault(self, sentence: str) -> InputError:
        """The error that begins with the number of this line."""
        return InputError(f"Line {self.number} {sentence}")


def sections_of(text: str) -> dict[str, list[MpsLine]]:
    """The lines under each heading. A value beside a heading counts as its first line."""
    sections: dict[str, list[MpsLine]] = defaultdict(list)
    heading = ""
    for number, content in enumerate(text.replace("\x1a", "").splitlines(), 1):
        if sense := re.match(r"(?i)\s*\*SENSE:(\w+)", content):  # as PuLP writes it
            sections["OBJSENSE"].append(MpsLine(number, sense[1]))
        line = MpsLine(number, content.partition(" $")[0])
        if not (words := line.text.split()) or words[0].startswith("*"):
            continue
        if heading == "ENDATA":
            raise line.fault("comes after ENDATA. Move ENDATA to the end of the file.")
        first, in_header = words[0].upper(), heading in ("", "NAME", "OBJSENSE", "OBJNAME")
        # Further down, a variable may be called "name". Its lines have three fields or more.
        if first in _WITH_A_VALUE and (in_header or len(words) <= 2):
            heading = first
            if heading in _QUADRATIC_ROWS:
                raise line.fault("begins a quadratic constraint. A QP has linear constraints only.")
            if len(words) > 1:
                key = "QSECTION row" if heading == "QSECTION" else heading
                sections[key].append(MpsLine(number, " ".join(words[1:])))
        elif first in _ALONE and len(words) == 1:
            heading = first
        elif heading in ("", "NAME") or (len(words) == 1 and not in_header):
            raise line.fault(
                f"has {words[0]!r:.40}, which is not a heading that svmqp reads. The headings are "
                f"NAME, OBJSENSE, {', '.join(_ALONE)}. A comment begins with *."
            )
        else:
            sections[heading].append(line)
    if heading != "ENDATA":
        raise InputError("It does not end with ENDATA, so a part may be missing. Save it again.")
    return sections
