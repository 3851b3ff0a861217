"""What HiGHS reads without a warning, although the writer of the file may mean something else."""

import re
from collections import defaultdict
from collections.abc import Iterable

from svmqp.errors import InputError

_HEADING = re.compile(
    r"(?i)\s*(ROWS|COLUMNS|RHS|RANGES|BOUNDS|QUADOBJ|QMATRIX|ENDATA)\s*|(OBJNAME|QSECTION)\b(.*)"
)
_NUMBER = re.compile(r"(?i)[+-]?((\d+\.?\d*|\.\d+)([ed][+-]?\d+)?|inf(inity)?)|'INT(ORG|END)'")

Line = tuple[int, list[str]]


def refuse_doubtful_mps(text: str, below_zero: Iterable[str]) -> None:
    """`below_zero` are the variables that were read with the bounds 0 ≤ x ≤ u for some u < 0."""
    sections = _sections(text)
    for heading in ("COLUMNS", "RHS", "RANGES", "QUADOBJ", "QMATRIX", "QSECTION"):
        for number, words in sections[heading]:
            if not _NUMBER.fullmatch(words[-1]):
                raise InputError(f"Line {number} ends in {words[-1]!r:.40}. Add its value.")
    if sections["ENDATA"]:
        number = sections["ENDATA"][0][0]
        raise InputError(f"Line {number} comes after ENDATA. Move ENDATA to the end of the file.")
    first = next((words[1:] for _, words in sections["ROWS"] if words[0].upper() == "N"), [])
    for number, words in sections["OBJNAME"]:
        if words != first:
            raise InputError(
                f"Line {number} chooses another objective than the first row of the type N. "
                "Put that row first under ROWS."
            )
    seen = set()
    for number, words in sections["QUADOBJ"] + sections["QSECTION"]:
        if (pair := frozenset(words[:-1])) in seen:
            raise InputError(
                f"Line {number} repeats an entry of P, of which this section holds one triangle. "
                "Give each pair once, or call the section QMATRIX if it holds both triangles."
            )
        seen.add(pair)
    stated = {words[-2] for _, words in sections["BOUNDS"] if words[0].upper() == "LO"}
    for name in below_zero:
        if name not in stated:
            raise InputError(
                f"The variable {name!r} has a negative upper bound and no lower one, which some "
                "solvers take for 0 and others for −inf. Add a line MI or LO for it under BOUNDS."
            )


def refuse_formulas_as_names(names: Iterable[str]) -> None:
    """LP allows most signs in a name, so that x/2, x² and 2(x + y) would make new variables."""
    for name in names:
        outside = re.sub(r"[(\[{].*[)\]}]", "", name[1:])  # as in x(1,2), which is a name
        if re.search(r"[(),/²³·×–½]", name[:1] + outside):
            raise InputError(
                f"{name!r:.60} would be the name of one variable. Write each term as a decimal and "
                "a name, such as 0.5 x, and the quadratic terms as [ 2 x^2 + 4 x * y ] / 2."
            )


def _sections(text: str) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = defaultdict(list)
    heading = ""
    for number, line in enumerate(text.splitlines(), 1):
        if match := _HEADING.fullmatch(line):
            heading = (match[1] or match[2]).upper()
            line = match[3] if heading == "OBJNAME" else ""
        elif re.match(r"(?i)(OBJSENSE\s*\w*\s*$|\*)", line) or line.strip().upper() in (
            "MAX",
            "MIN",
        ):
            continue
        if words := line.partition(" $")[0].replace("\x1a", "").split():
            sections[heading].append((number, words))
    return sections
