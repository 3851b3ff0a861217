"""The place that has been reached in a text, the tokens before it, and the brackets left open."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from svmqp.language.mistakes import MAX_NESTING, TextError, two_readings
from svmqp.language.scanning.shorthand import named_indices
from svmqp.language.scanning.spelling import Source
from svmqp.language.words import Vocabulary

# Spaces separate the entries of a "list", and only the factors of "numbers".
Mode = Literal["problem", "formula", "numbers", "list"]

SEPARATORS = {"SEPARATOR", "WHERE", "OR"}
_CLOSING = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "|": "|", "‖": "‖"}
_ENDS_OPERAND = {"NUMBER", "NAME", "_CLOSE", "_CLOSE_BAR", "'", "MARK"}
_STARTS_OPERAND = {"NUMBER", "NAME", "OPEN", "OPEN_BAR", "FUNCTION", "PREFIX", "FRACTION", "ROOT"}

_compiled = cache(re.compile)


class Lexeme(NamedTuple):
    """A token of this `kind`, which starts `at` a place of the text, after a space or not."""

    kind: str
    text: str
    at: int
    spaced: bool = False


class Scanner:
    """The token that is being read has its `start` in the `text`, and has been taken up to `at`."""

    def __init__(self, source: Source, known: Iterable[str], mode: Mode) -> None:
        self.source, self.text, self.mode = source, source.text, mode
        self.words = Vocabulary(self.text, known)
        self.indices = {*"ijklmn", *named_indices(self.text)}
        self.found: list[Lexeme] = []
        self.open: list[tuple[Lexeme, bool]] = []  # each open bracket, and if it holds a list
        self.clause: set[str] = set()  # the kinds of the tokens since the last separator
        self.at = self.start = 0
        self.spaced = self.has_sense = False

    @property
    def last(self) -> str:
        """The kind of the token before."""
        return self.found[-1].kind if self.found else "SEPARATOR"

    @property
    def after_operand(self) -> bool:
        """Whether a formula could end here."""
        return self.last in _ENDS_OPERAND

    @property
    def starts_clause(self) -> bool:
        """Whether a constraint could begin here."""
        return self.last in SEPARATORS and not self.open

    @property
    def in_list(self) -> bool:
        """Whether a space separates two entries here."""
        return self.open[-1][1] if self.open else self.mode == "list"

    @property
    def before(self) -> str:
        """The last few characters that have been taken."""
        return self.text[max(self.at - 40, 0) : self.at]

    @property
    def place(self) -> int:
        """Where the token starts in the text as it was typed."""
        return self.source.places[self.start]

    def sees(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        """The match of the pattern at this place."""
        compiled = _compiled(pattern) if isinstance(pattern, str) else pattern
        return compiled.match(self.text, self.at)

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        """The same, and go past it."""
        if match := self.sees(pattern):
            self.at = match.end()
        return match

    def error(self, reason: str) -> TextError:
        """A mistake at this token."""
        return TextError(reason, self.place)

    def two_readings(self, first: str, second: str) -> TextError:
        """The error for a token that could mean either."""
        return two_readings(first, second, self.place)

    def add(self, kind: str, text: str = "") -> None:
        """One more token. Of several separators in a row, the one that says most is kept."""
        token = Lexeme(kind, text or kind, self.place, self.spaced)
        if self.in_list and self.spaced and self.after_operand and self._starts_entry(kind):
            self.found.append(token._replace(kind="," if self.open else "SEPARATOR", text=" "))
        if not (kind in SEPARATORS and self.last in SEPARATORS):
            self.found.append(token)
        elif self.found and (kind != "SEPARATOR" or (text != "," and self.last == kind)):
            self.found[-1] = token
        if kind in SEPARATORS or kind == "IF":
            self.clause = set()
        elif not self.open or kind == "OPEN":
            self.clause.add(kind)
        self.spaced = False

    def begin_clause_with(self, kind: str, text: str) -> None:
        """A token that was written after its clause, as a label may be."""
        start = len(self.found)
        while start and self.found[start - 1].kind not in SEPARATORS:
            start -= 1
        self.found.insert(start, Lexeme(kind, text, self.place))
        self.clause.add(kind)

    def _starts_entry(self, kind: str) -> bool:
        """As in MATLAB, [1 -2] has two entries, while [1 - 2] and [1-2] have one."""
        if kind == "SIGN":
            return not self.sees(" ")
        after_name = kind == "NAME" and self.last == "NAME"  # the words of a label
        return kind in _STARTS_OPERAND and not after_name

    def opening(self, sign: str, kind: str = "OPEN") -> None:
        """A bracket or a bar that opens."""
        if len(self.open) == MAX_NESTING:
            raise self.error(f"Brackets are nested past the limit of {MAX_NESTING}. Simplify this.")
        holds_numbers = sign == "[" and self.sees(r"[-+\d\s.,;/\[⌹{}e]*\]")
        is_list = bool(holds_numbers or (self.mode == "list" and sign in "([⟨"))
        is_index = self.last == "_"
        is_row = sign == "[" and self.mode == "problem" and not (is_list or is_index)
        if is_row and self.sees(r"-?[\w.]+(?: +-?[\w.]+)+ *[\];]"):
            raise self.two_readings("a list, with commas", "one formula, in round brackets")
        self.add(kind, sign)
        self.open.append((self.found[-1], is_list and not is_index))

    def closing(self, sign: str) -> None:
        """A bracket or a bar that closes."""
        if not self.open:
            raise self.error(f"This {sign} closes no bracket. Leave it out, or add the other one.")
        bracket = self.open.pop()[0]
        if _CLOSING[bracket.text] != sign:
            raise self.error(f"{_CLOSING[bracket.text]} is needed here, to close {bracket.text}.")
        if self.last in (",", ";"):  # (3,) is a vector of one entry
            self.found[-1] = self.found[-1]._replace(kind="LAST_COMMA")
        self.add(bracket.kind.replace("OPEN", "_CLOSE"), sign)

    def finished(self) -> list[Lexeme]:
        """The tokens, at the end of the text."""
        if self.open:
            bracket = self.open[-1][0]
            reason = f"This bracket is never closed. Add {_CLOSING[bracket.text]}."
            raise TextError(reason, bracket.at)
        while self.found and self.last in SEPARATORS:
            self.found.pop()
        between = {token.text for token in self.found if token.kind in (",", "SEPARATOR")}
        if self.mode == "list" and {",", " "} <= between:
            raise TextError("This has both commas and spaces between entries. Use only commas.")
        return self.found
