"""Whether 1,234 is a little over one or over a thousand: the decimal mark of each column."""

import re

from svmqp.data.cells import NUMBER, OTHER_MARK, number, plain
from svmqp.data.table import JOINT, Column
from svmqp.data.wording import option
from svmqp.errors import InputError

# A cell that is a number with this mark and none with the other, such as 0,5 or 1.234,5.
_PROOF = {
    mark: re.compile(rf"\0(?!{NUMBER[other].pattern}\0){NUMBER[mark].pattern}\0")
    for mark, other in OTHER_MARK.items()
}
_THOUSANDS = {
    mark: re.compile(rf"\0[+-]?[1-9][0-9]{{0,2}}[{other}' ][0-9]{{3}}[^\0]*")
    for mark, other in OTHER_MARK.items()
}


def decimal_marks(columns: list[Column], given: str | None, separator: str | None) -> list[str]:
    """A mark for each column: by its own cells if they prove one, else by the other columns."""
    if given or not any("," in plain(c.text) or _pads_with_zeros(c) for c in columns):
        return [given or "."] * len(columns)
    proofs = [_proven_marks(column) for column in columns]
    in_file = set().union(*proofs)
    marks = []
    for column, proven in zip(columns, proofs, strict=True):
        if proven:
            marks.append(_commoner_mark(column) if len(proven) == 2 else min(proven))
        elif len(in_file) == 1:
            marks.append(min(in_file))
        elif (doubt := _first_doubt(column)) is None:
            marks.append(".")
        elif separator == ";" and not in_file and "," in column.text:
            marks.append(",")  # the reason why spreadsheets write semicolons
        else:
            raise InputError(
                f"{column.at(doubt)}, where the mark could set off decimals or thousands. Name "
                f"the decimal mark, with {option('decimal', ',')} or {option('decimal', '.')}."
            )
    return marks


def mark_notes(columns: list[Column], marks: list[str]) -> list[str]:
    """Notes on columns of numbers that were not written as Python writes them."""
    notes = []
    pairs = list(zip(columns, marks, strict=True))
    if any(mark == "," and "," in column.text for column, mark in pairs):
        notes.append("Commas are read as decimal marks.")
    for column, mark in pairs:
        text = _framed(column)
        if any(c in text for c in OTHER_MARK[mark] + "' ") and (
            found := _THOUSANDS[mark].search(text)
        ):
            cell = found[0][1:]
            notes.append(f"In {column.title}, {cell!r} is read as {number(cell, mark)}.")
    return notes


def _framed(column: Column) -> str:
    return JOINT + plain(column.text) + JOINT


def _proven_marks(column: Column) -> set[str]:
    text = _framed(column)
    return {mark for mark, proof in _PROOF.items() if proof.search(text)}


def _commoner_mark(column: Column) -> str:
    return "," if column.text.count(",") > column.text.count(".") else "."


def _pads_with_zeros(column: Column) -> bool:
    """Whether it has both 5.000 and 4: whoever wrote that may well have meant five thousand."""
    text = _framed(column)
    padded = re.search(r"\0[+-]?[1-9][0-9]{0,2}\.[0-9]{2}0\0", text)
    return bool(padded and re.search(r"\0[+-]?[0-9]++\0", text))


def _first_doubt(column: Column) -> int | None:
    mark = "." if _pads_with_zeros(column) else ","
    cells = enumerate(column.cells)
    return next((i for i, cell in cells if mark in plain(cell) and number(cell) is not None), None)
