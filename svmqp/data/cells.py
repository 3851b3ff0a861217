"""What one cell holds: a number, a word, or nothing."""

import re
import unicodedata

# Joins the cells of a column into one string, which takes a fraction of the memory of a list.
JOINT = "\0"
# Full-width digits and letters, dashes typed for a minus, and the marks between thousands.
# Unicode's own NFKC is no use here: it would turn 10² into 102.
_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "\u2212\u2010\u2011\u2012\u2013"), ord("-"))
    | dict.fromkeys(map(ord, "\u00a0\u2009\u202f"), ord(" "))
    | {0x2019: ord("'")}
)
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"}
_MISSING |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
# Among words these may be categories, and "-" is a common label.
_MISSING_AMONG_NUMBERS = _MISSING | {"-", "--", "\u2014", ".", "none", "missing", "n.a.", "-nan"}
# 'a', “a”, the b'a' that Python prints for bytes, and the '+1 that keeps Excel from reading a sum.
_QUOTED = re.compile(r"""b?['"‘’“”„«](.*)['"‘’“”»]|'([-+−]?[\d.,]+)""", re.DOTALL)

OTHER_MARK = {".": ",", ",": "."}
NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:[0-9]++|[1-9][0-9]{{0,2}}(?:[{other}' ][0-9]{{3}})++)(?:[{mark}][0-9]*+)?"
        rf"|[{mark}][0-9]++)(?:[eE][+-]?[0-9]++)?"
    )
    for mark, other in OTHER_MARK.items()
}
_TO_PYTHON = {mark: str.maketrans(mark, ".", other + "' ") for mark, other in OTHER_MARK.items()}


def plain(text: str) -> str:
    """The text with typographic digits, signs and spaces replaced by ASCII ones."""
    return text if text.isascii() else text.translate(_PLAIN)


def tidy(cell: str) -> str:
    """A word without stray spaces, and with its accents in one form."""
    return " ".join(unicodedata.normalize("NFC", cell).split())


def folded(cell: str) -> str:
    """What the spellings of one word have in common."""
    return plain(tidy(cell)).casefold()


def unquoted(cell: str) -> str:
    """The cell without the spaces and the quotation marks around it."""
    match = _QUOTED.fullmatch(cell := cell.strip())
    return (match[1] or match[2] or "").strip() if match else cell


def joined(cells: list[str] | tuple[str, ...]) -> str:
    """The text of a column."""
    text = JOINT.join(map(str.strip, cells))
    has_quotes = "'" in text or '"' in text or not text.isascii()
    return JOINT.join(map(unquoted, cells)) if has_quotes else text


def number(cell: str, mark: str = ".") -> float | None:
    """The float64 nearest to the cell, read with this decimal mark, or None for a word.

    >>> number("−1.234,5", ","), number("1e-3"), number("1_000")
    (-1234.5, 0.001, None)
    """
    text = plain(cell).strip()
    if NUMBER[mark].fullmatch(text):
        return float(text.translate(_TO_PYTHON[mark]))
    return float("inf") if re.fullmatch(r"(?i)[+-]?(inf|infinity|∞)", text) else None


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return number(cell, ".") is not None or number(cell, ",") is not None


def is_missing(cell: str, *, among_numbers: bool = False) -> bool:
    """Whether the cell is empty, or one of the marks that stand for no value."""
    return folded(cell) in (_MISSING_AMONG_NUMBERS if among_numbers else _MISSING)
