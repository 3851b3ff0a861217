"""Text as the tokens of the grammar.

What a character means can depend on its neighbours: a bar opens or closes, a space in [1 -2]
separates two entries, and a new line ends a constraint unless the formula plainly goes on.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from svmqp.display.letters import GREEK, symbol_of
from svmqp.display.text import printable
from svmqp.language.habits import CLAUSE_END, INDEXED, TAG_AFTER, TAG_BEFORE, Habits
from svmqp.language.mistakes import MAX_CHARACTERS, MAX_NESTING, TextError, two_readings
from svmqp.language.spelling import plain
from svmqp.language.words import FUNCTIONS, KEYWORDS, WORD, Vocabulary

_CLOSING = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "|": "|", "‖": "‖"}
_KINDS = {
    **dict.fromkeys("+-", "SIGN"),
    **dict.fromkeys("*·∘", "TIMES"),
    **dict.fromkeys("≤≥=<>≠≈", "RELATION"),
    **{sign: sign for sign in "/^'…"},
    **{"∞": "NAME", "⌹": "FRACTION", "∂": "PREFIX", "∇": "NABLA"},
    "∈": "_IN",
}
_ENDS_OPERAND = {"NUMBER", "NAME", "_CLOSE", "_CLOSE_BAR", "'", "MARK"}
_STARTS_OPERAND = {"NUMBER", "NAME", "OPEN", "OPEN_BAR", "FUNCTION", "PREFIX", "FRACTION", "ROOT"}
_OF_NUMBERS = ("numbers", "list")
_NEEDS_MORE = {"SIGN", "TIMES", "RELATION", "/", "LABEL", "SENSE"}
_SEPARATORS = {"SEPARATOR", "WHERE", "OR"}
_FUNCTION_LETTERS = {*"LgfhqWDFJKkφΦθ"}
_GAP = r"[ \a]*"
_END = r"(?![^\W_])"

_NUMBER = re.compile(r"(?:[0-9]+(?:\.[0-9]+|\.(?=[ ,\]]|e[-+]?\d))?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_SENSE = re.compile(rf"(?:arg ?)?(min|max)(?:imi[sz]e|imum)?(?: of)?{_END}\.?(?:{_GAP}:)?", re.I)
_SUBJECT_TO = re.compile(rf"(?:s\. ?t\b\.?|s/t\b|subj(?:ect|\.) +to\b|such +that\b){_GAP}:?", re.I)
_LABEL = re.compile(rf"([^\W\d][\w*]*(?:[ -]\w+){{0,5}})(_\{{\w+\}}|\^\{{[-+*]\}})?{_GAP}:")
_FOR_ALL = re.compile(
    rf"(?:∀|for +(?:all|each|every|any)\b){_GAP}([a-z](?: *, *[a-z])*){_END}"
    rf"|for\b{_GAP}([a-z]){_END}(?={_GAP}(?:=|∈|in\b)[^;\n≤≥=]{{1,20}}(?:…|:| to ))"
    rf"|([a-z])(?= *(?:=|∈) *[({{]? *\d+(?: *, *\d+)?[ ,]*…)"
)
_LISTED_RANGE = re.compile(r"(?:for +)?([i-n]) *= *(\d{1,9}(?: *, *\d{1,9})+)(?= *(?:$|[\n;.]))")
_FROM = re.compile(rf"{_GAP}(?:=|∈|in\b){_GAP}([({{\[])?")
_DOTS = re.compile(r"(?:, *\d+ *)?,? *… *,?|:|to\b")
_REALS = re.compile(rf"(?:ℝ|R{_END}|reals?\b)((?:\^\{{?\w+\}}?)?_\{{?\+\}}?)?")
_WHOLE = re.compile(r"ℤ|(?:integers?|integral|binary|int|bin)\b|(?:∈|in) *(?:[ZN]\b|[({] *\d+ *,)")
_TRANSPOSE = re.compile(r"\^ *(?:\{\a?[Tt']\a?\}|\a?[T']|t(?![a-z]))|\.T\b")
_MARK = re.compile(
    r"[\^_](?:\{([-+*])\}|([*+])(?![\d.])|(-)(?= |$|[,_)]))"
    r"|(\*)(?= *(?:$|[\n=≤≥≈∈,;)_^'/|‖]|[-+] ))"  # a star that no factor follows
)
_SIGN_IN_WORDS = re.compile(
    rf"(?:is |are )?non-? ?(neg|pos)(?:ative|itive)?(?={_GAP}(?:\(|{CLAUSE_END}))", re.I
)
_ALL = re.compile(
    r"(?:all|both)(?: the)?( +(?:variables|vars|unknowns)\b| +(?=(?:are )?non-? ?(?:neg|pos)))?"
    r"(?(1)| +(?=[^\W\d]))",
    re.I,
)
_HAS_RELATION = re.compile(rf"(?:(?!{CLAUSE_END})[^⇒])*?[≤≥=<>≠≈∈]")
_DERIVATIVE = re.compile(r"d([LgfW])(?= */ *d[^\W\d]|\}\{d[^\W\d])")


_compiled = cache(re.compile)


class Lexeme(NamedTuple):
    """A token of this `kind`, which starts `at` a place of the text, after a space or not."""

    kind: str
    text: str
    at: int
    spaced: bool = False


def tokens(text: str, known: Iterable[str] = (), mode: str = "formula") -> list[Lexeme]:
    """The tokens of a "problem", of a "formula", of "numbers", or of a "list" of numbers."""
    if len(text) > MAX_CHARACTERS:
        raise TextError(
            f"The text is past the limit of {MAX_CHARACTERS:,} characters. Give data as arrays."
        )
    return _Scanner(text, known, mode).scan()


def _counts_up(numbers: str) -> bool:
    return all(b == a + 1 for a, b in pairwise(map(int, numbers.split(","))))


class _Scanner:
    def __init__(self, text: str, known: Iterable[str], mode: str) -> None:
        if mode == "problem" and "\\" not in text:  # outside LaTeX, & means "and"
            text = re.sub(r"&(?! *[<>=≤≥])", ",", text)
        self.typed = text
        self.text, self.places = plain(text)
        self.words, self.mode = Vocabulary(self.text, known), mode
        self.habits = Habits(self.text, self.words)
        named = re.findall(r"(?:[∑Σ]|sum)_\{?([a-z])|(?:∀|for(?: all)?) *([a-z])\b", self.text)
        self.indices = {*"ijklmn", *(first or second for first, second in named)}
        self.found: list[Lexeme] = []
        self.open: list[tuple[Lexeme, bool]] = []  # each open bracket, and if it holds a list
        self.at = self.start = 0
        self.spaced = self.in_range = self.in_derivative = self.has_sense = False

    def scan(self) -> list[Lexeme]:
        while self.at < len(self.text):
            self.start = self.at
            if self.text[self.at] in " \a":
                self.spaced = self.spaced or self.text[self.at] == " "
                self.at += 1
            elif not (
                self.numbering() or self.tag() or self.phrase() or self.number() or self.word()
            ):
                self.sign()
        if self.open:
            bracket = self.open[-1][0]
            reason = f"This bracket is never closed. Add {_CLOSING[bracket.text]}."
            raise TextError(reason, bracket.at)
        while self.found and self.last in _SEPARATORS:
            self.found.pop()
        between = {token.text for token in self.found if token.kind in (",", "SEPARATOR")}
        if self.mode == "list" and {",", " "} <= between:
            raise TextError("This has both commas and spaces between entries. Use only commas.")
        return self.found

    @property
    def last(self) -> str:
        return self.found[-1].kind if self.found else "SEPARATOR"

    @property
    def needs_more(self) -> bool:
        """Whether the text cannot end here, as after + or after min_{w, b}."""
        if self.last == "_CLOSE":
            below = [
                token.kind for token in self.found[-40:] if token.kind in ("SENSE", "_", "_CLOSE")
            ]
            starts = [a.kind + b.kind for a, b in pairwise(self.found[-40:])]
            return below[-3:] == ["SENSE", "_", "_CLOSE"] and "SENSE_" in starts
        return self.last in _NEEDS_MORE

    @property
    def clause(self) -> list[str]:
        """The kinds of the tokens since the last separator."""
        kinds = (token.kind for token in reversed(self.found))
        return [*takewhile(lambda kind: kind not in {*_SEPARATORS, "IF"}, kinds)][::-1]

    def begin_clause_with(self, kind: str, text: str) -> None:
        self.found.insert(len(self.found) - len(self.clause), Lexeme(kind, text, self.place))

    @property
    def in_list(self) -> bool:
        return self.open[-1][1] if self.open else self.mode == "list"

    @property
    def place(self) -> int:
        """Where the token that is being read starts, in the text as it was typed."""
        return self.places[self.start]

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        if match := self.sees(pattern):
            self.at = match.end()
        return match

    def sees(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        return (_compiled(pattern) if isinstance(pattern, str) else pattern).match(
            self.text, self.at
        )

    def error(self, reason: str) -> TextError:
        return TextError(reason, self.place)

    def add(self, kind: str, text: str = "") -> None:
        token = Lexeme(kind, text or kind, self.place, self.spaced)
        if self.in_list and self.spaced and self.last in _ENDS_OPERAND and self.starts_entry(kind):
            self.found.append(token._replace(kind="," if self.open else "SEPARATOR", text=" "))
        if kind in _SEPARATORS:
            self.in_range = False
        if kind in ("IF", "OTHERWISE") and self.last == "SEPARATOR" and self.found:
            is_suffix = kind == "IF" or self.sees(r"[ \a.]*(?:$|\n)")
            self.found = self.found[:-1] if is_suffix else self.found
        elif kind == "OTHERWISE" and not self.sees(r"[ \a.]*(?:$|\n)"):
            self.add("SEPARATOR", ",")
        if kind in _SEPARATORS and self.last in _SEPARATORS:
            if self.found and (kind != "SEPARATOR" or (text != "," and self.last == kind)):
                self.found[-1] = token
        else:
            self.found.append(token)
        self.spaced = False

    def starts_entry(self, kind: str) -> bool:
        """As in MATLAB, [1 -2] has two entries, while [1 - 2] and [1-2] have one."""
        if kind == "SIGN":
            return not self.sees(" ")
        after_name = kind == "NAME" and self.last == "NAME"  # the words of a label
        return kind in _STARTS_OPERAND and not after_name

    def numbering(self) -> bool:
        """The (1) or 1. before a constraint is its label, and one after it is left out."""
        if self.mode != "problem" or self.open or self.text[self.at] not in "(-0123456789":
            return False
        if self.last in _ENDS_OPERAND:
            ends = CLAUSE_END if "RELATION" in self.clause else r"(?:$|\n)"
            return self.spaced and bool(self.take(rf"\(\d{{1,3}}(?:\.\d+)?\)(?= *{ends})"))
        if self.last not in _SEPARATORS or (self.found and self.found[-1].text == ","):
            return False
        if self.sees(r"- [^\n]*\n *- [^\n]*\n *- ") or self.sees(r"- [^\n]*\n *- [^\n]*\s*$"):
            raise two_readings("a list, without the dashes", "minus signs, as in -x", self.place)
        if self.has_sense and self.is_bracketed_factor():
            return False
        if match := self.take(r"(?:\(?(\d{1,3})\)|(\d{1,3})\.) +(?=[-\w(|‖⌹∑])(?![-+] )"):
            if self.has_sense:
                self.add("LABEL", f"constraint {match[1] or match[2]}")
            return True
        return False

    def is_bracketed_factor(self) -> bool:
        """Whether the (2) in "(2) x + (-1) y ≤ 1" multiplies x. A label has a neighbour, as (1)."""
        match = self.sees(r"\((\d{1,3})\) +(?=[^\W\d]|[(|‖∑])")
        if not match or match[1] == "1" or not self.sees(_HAS_RELATION):
            return False
        number = int(match[1])
        neighbour = rf"[^-+* ] *\((?:{number - 1}|{number + 1})\) "
        has_neighbour = bool(re.search(neighbour, self.text))
        has_factors = bool(self.sees(r"[^\n;,]*?[-+] *\(-?[\d.]+\) *[^\W\d]"))
        if has_factors == has_neighbour:
            raise two_readings(
                f'a label, as in "c{number}: …"', f"a factor, as in {number}*…", self.place
            )
        return has_factors

    def tag(self) -> bool:
        """The (protein) or (C1) before or after a constraint is its label."""
        if self.mode != "problem" or self.open or self.text[self.at] not in "([":
            return False
        is_after = self.last in _ENDS_OPERAND | {"FREE", "REALS"} and not self.needs_more
        if is_after and (self.spaced or self.last == "NUMBER"):
            match = self.sees(TAG_AFTER)
        else:
            match = self.sees(TAG_BEFORE) if self.last in _SEPARATORS else None
        if not match or not WORD.search(label := match[1]):
            return False
        clause, is_letter = self.clause, bool(re.fullmatch(r"\d*[^\W\d]\d*", label))
        is_objective = clause[:1] == ["SENSE"]
        if is_after and is_letter and (not self.spaced or (is_objective and label.islower())):
            return False
        if not self.habits.is_new(label):
            if is_objective or (is_after and (self.last != "NUMBER" or not self.spaced)):
                return False
            raise two_readings(
                f'a label, as in "{label}: …"', f"a factor, as in *{label}", self.place
            )
        self.at = match.end()
        is_row = not is_after or ("RELATION" in clause and "LABEL" not in clause)
        if self.has_sense and is_row and not is_objective:
            label = f"constraint {label}" if label[0].isdigit() else label
            self.begin_clause_with("LABEL", symbol_of(label))
        return True

    def phrase(self) -> bool:
        """Read what is more than one word or sign, such as "subject to" or a label."""
        starts_clause = self.last in _SEPARATORS and not self.open
        first = self.text[self.at]
        if self.mode in _OF_NUMBERS or not (first.isalpha() or first in "∀∈" or self.in_range):
            return False
        if (
            self.mode == "problem"
            and not self.has_sense
            and starts_clause
            and (match := self.take(_SENSE))
        ):
            self.add("SENSE", match[1].lower())
            self.has_sense = True
        elif self.take(r"(?:is |are )?(?:free|unrestricted)(?: in sign)?\b(?=[ \a]*(?:$|[\n,;.]))"):
            self.add("FREE")
        elif self.last in _ENDS_OPERAND and (match := self.take(_SIGN_IN_WORDS)):
            self.add("RELATION", "≥" if match[1].lower() == "neg" else "≤")
            self.add("NUMBER", "0")
        elif self.mode == "problem" and not self.sees(_LABEL) and (match := self.take(_ALL)):
            if match[1]:  # "all variables ≥ 0", while "all xᵢ ≥ 0" needs no word
                self.add("NAME", "all")
        elif self.take(_SUBJECT_TO):
            self.add("WHERE", "subject to")
        elif self.mode == "problem" and self.sees(_WHOLE):
            raise self.error(
                "An integer variable makes the problem non-convex, and svmqp solves problems in "
                "real numbers only. Leave this out to solve the relaxation, or for 0 or 1 write "
                "0 <= x <= 1."
            )
        elif (match := self.sees(_LISTED_RANGE)) and _counts_up(match[2]):
            self.at, numbers = match.end(), match[2].replace(" ", "").split(",")
            self.add("SEPARATOR", ",")
            kinds = ("FOR_ALL", "_FROM", "NUMBER", "…", "NUMBER")
            for kind, text in zip(
                kinds, (match[1], "=", numbers[0], "…", numbers[-1]), strict=True
            ):
                self.add(kind, text)
        elif match := self.take(_FOR_ALL):
            self.quantifier(match[1] or match[2] or match[3])
        elif self.in_range and self.take(_DOTS):
            self.add("…")
            self.in_range = False
        elif self.last == "_IN" and (match := self.take(_REALS)):
            self.add("REALS", "+" if match[1] else "ℝ")
        elif starts_clause and (match := self.sees(_LABEL)) and not self.is_keyword(match[1]):
            self.at = match.end()
            suffix = (match[2] or "").strip("_^{}").replace("+", "⁺").replace("-", "⁻")
            name = match[1].removesuffix("_i")
            self.add("LABEL", symbol_of(name if suffix in self.indices else name + suffix))
        elif match := self.take(_DERIVATIVE):
            self.add("PREFIX", "∂")
            self.add("NAME", match[1])
            self.in_derivative = True
        elif self.in_derivative and self.take("d"):
            self.add("PREFIX", "∂")
            self.in_derivative = False
        else:
            return False
        return True

    def is_keyword(self, label: str) -> bool:
        return label.split()[0].lower() in KEYWORDS

    def quantifier(self, indices: str) -> None:
        if self.last == "OPEN" and len(self.open) == 1:  # x ≥ 0 (i = 1, …, m)
            self.found.pop()
            self.open.pop()
            end = self.text.find(")", self.at)
            self.text = self.text if end < 0 else f"{self.text[:end]} {self.text[end + 1 :]}"
        if not self.open:
            self.add("SEPARATOR", ",")
        self.add("FOR_ALL", indices.replace(" ", ""))
        if match := self.take(_FROM):
            self.add("_FROM")
            self.in_range = True
            if match[1]:
                self.opening(match[1], "_OPEN_RANGE")
        elif self.take(" *:"):
            self.add("SEPARATOR", ",")

    def number(self) -> bool:
        if not (match := self.take(_NUMBER)):
            return False
        digits, _, power = match[0].lower().partition("e")
        is_whole = digits.isdigit() and not power.lstrip("+-").startswith("0")
        if power and is_whole and "e" in self.words.letters and "e^" not in self.text:
            raise two_readings(f"{digits}*10^{power}", f"{digits} e{power}", self.place)
        if self.mode not in _OF_NUMBERS and (decimals := self.after_decimal_comma(match[0])):
            self.add("NUMBER", f"{match[0]}.{decimals}")
            return True
        if (
            self.mode not in _OF_NUMBERS
            and not self.open
            and self.sees(r",\d+(?![\d.]* *[+*/≤≥=-])")
        ):
            raise self.error("Write a decimal with a point, as in 0.5, or a space after the comma.")
        self.add("NUMBER", match[0])
        return True

    def after_decimal_comma(self, whole: str) -> str | None:
        """The 5 of 0,5, if the comma cannot separate two constraints or two entries."""
        match = self.sees(r",(\d+)(?![\d…]|[.,]\d|,…)")
        if not match or not whole.isdigit() or self.in_range:
            return None
        has_factor = bool(re.match(r" ?[^\W\d]|[(‖|]", self.text[match.end() :][:2]))
        if self.open and self.open[-1][0].kind != "OPEN_BAR":
            start = self.found.index(self.open[-1][0])
            inside = {token.kind for token in self.found[start:]}
            is_plain = self.found[start].text == "(" and self.found[start - 1].kind != "FUNCTION"
            if self.mode != "problem" or not is_plain or "," in inside:
                return None
            if not (has_factor or "NAME" in inside):
                return None
            if whole != "0" or self.last != "SIGN":  # nobody writes the entry x − 0
                raise two_readings(f"{whole}.{match[1]}", f"{whole}, {match[1]}", self.place)
        elif not self.open:
            is_complete = {"RELATION", "SENSE"} & {*self.clause}
            if is_complete and _HAS_RELATION.match(self.text, match.end()):
                return None
            if self.mode != "problem" and not (
                has_factor or (self.last == "SIGN" and whole == "0")
            ):
                return None  # x = 1,2 may list two values
        if len(match[1]) == 3 and whole != "0":
            raise two_readings(whole + match[1], f"{whole}.{match[1]}0", self.place)
        self.at = match.end()
        return match[1]

    def word(self) -> bool:
        indexed = self.sees(INDEXED) if self.mode == "problem" else None
        if indexed and self.habits.is_indexed(indexed[1], indexed[2]):
            self.at = indexed.end()
            self.add("NAME", indexed[1])
            self.subscript([*indexed[2]])
            return True
        if not (match := self.take(r"sum_squares|quad_form|norm1") or self.take(WORD)):
            return False
        word, lower = match[0], match[0].lower()
        if word in self.words.stems and not (lower in FUNCTIONS and self.sees(r"\(")):
            self.name(word)
        elif lower in KEYWORDS:
            self.take(" *:")
            self.add("_IN" if lower == "in" else KEYWORDS[lower], lower)
        elif lower in FUNCTIONS or word == "Σ":
            self.function(FUNCTIONS.get(lower, "Σ"))
        elif lower in ("inf", "infinity", "infty", "oo"):
            self.add("NAME", "∞")
        else:
            first, *others = self.words.splits(word)
            if others:
                raise two_readings(" ".join(first), " ".join(others[0]), self.place)
            for piece in first[:-1]:
                self.add("NAME", piece)
            self.name(first[-1])
        return True

    def function(self, name: str) -> None:
        if name in ("sum", "Σ") and not (name == "sum" and self.sees(r"\(")):
            self.add("ITERATED", "Σ")
        elif name in ("max", "min") and self.sees(r"\a?_"):
            self.add("ITERATED", name)
        elif name == "sqrt" and self.sees(r"\["):
            self.add("ROOT")
        else:
            self.add("FUNCTION" if self.sees(rf"{_GAP}[({{\[]") else "PREFIX", name)

    def name(self, name: str) -> None:
        """A name, with what is attached to it: x1, x_max, x[i+1], ξ*, or the ( of L(x, λ)."""
        while (match := self.sees(r"\a?_\a?(?:([^\W\d_]+)|\{\a?([^\W\d_]+)\a?\})")) and (
            f"{name}_{match[1] or match[2]}" in self.words.stems
            or not self.is_index(match[1] or match[2], match.end())
        ):
            name, self.at = symbol_of(f"{name}_{match[1] or match[2]}"), match.end()
        if f"{name}*" in self.words.known and self.take(r"\*(?![\w(])"):
            name += "*"
        arguments = self.sees(r"'?\((?:[^-+()]|(?<=[(,])-|, -|\([^-+()]*\))*\)")
        is_free = name not in self.words.stems or name in "φΦ"
        if name in _FUNCTION_LETTERS and arguments and (is_free or "," in arguments[0]):
            self.add("FUNCTION", name + "'" if self.take("'") else name)
            return
        self.add("NAME", name)
        if match := self.take(r"[0-9]+(?![0-9]*\.[0-9])"):
            self.subscript([match[0]])
        elif (match := self.sees(r"\[([-+\w ,]+)\]")) and self.are_indices(match[1]):
            self.add("_")
        elif match := self.take(r"\^\{\(([a-z]|\d+)\)\}"):
            self.subscript([match[1]])

    def is_index(self, letters: str, end: int) -> bool:
        """Whether these letters after _ begin with an index, as in x_i, K_ij and α_iy_i."""
        goes_on = self.text[end : end + 1] == "_" or {*letters[1:]} <= self.words.letters
        goes_on = goes_on or letters[1] in GREEK.values()
        return letters[0] in self.indices and (goes_on or {*letters} <= self.indices)

    def are_indices(self, text: str) -> bool:
        return all(word in self.indices for word in re.findall(r"[^\W\d]+", text))

    def subscript(self, indices: list[str]) -> None:
        self.add("_")
        self.found.append(Lexeme("OPEN", "{", self.place))
        for index in indices:
            kind = "NUMBER" if index.isdigit() else "NAME"
            self.found += [Lexeme(kind, index, self.place), Lexeme(",", "", 0)]
        self.found[-1] = Lexeme("_CLOSE", "}", self.place)

    def after_underscore(self) -> None:
        if match := self.take(r"inf(?:ty|inity)?\b|∞"):
            self.subscript(["∞"])
        elif match := self.take(r"[0-9]+"):
            self.subscript([match[0]])
        elif (match := self.sees(r"\{([a-z]{2,3})\}")) and {*match[1]} <= self.indices:
            self.at = match.end()
            self.subscript([*match[1]])
        elif match := self.sees(WORD):
            word = match[0]
            if self.last != "NABLA" and word[0] in self.indices:
                is_pair = len(word) > 1 and word[1] in self.indices
                self.at += 2 if is_pair else 1
                self.subscript([*self.text[match.start() : self.at]])
            else:
                word = word if symbol_of(word) != word or word in self.words.stems else word[0]
                self.at += len(word)
                self.subscript([symbol_of(word)])
        else:
            self.add("_")

    def sign(self) -> None:
        if self.last in _ENDS_OPERAND and self.take(_TRANSPOSE):
            return self.add("'")
        if self.last in _ENDS_OPERAND and (match := self.take(_MARK)):
            return self.add("MARK", match[match.lastindex or 0])
        if not self.open and self.take(r"\.(?= |\n|$)"):  # a full stop
            return self.add("SEPARATOR", ";")
        sign = self.text[self.at]
        self.at += 1
        if sign in "|‖":
            self.bar(sign)
        elif sign in "([{⟨":
            self.opening(sign)
        elif sign in ")]}⟩":
            self.closing(sign)
        elif sign in ",;\n":
            self.separator(sign)
        elif sign == "_":
            self.after_underscore()
        elif sign in "√∑":
            self.function("sqrt" if sign == "√" else "Σ")
        elif sign == "⇒":
            self.arrow()
        elif sign == "…":
            raise self.error(
                "Dots cannot stand for terms. Write each one, or a sum as in sum_i x_i."
            )
        elif sign in _KINDS:
            self.add(_KINDS[sign], sign)
        else:
            command = self.sees("[A-Za-z]{1,20}") if sign == "\\" else None
            shown = printable(sign + (command[0] if command else ""))
            raise self.error(
                f'"{shown}" has no meaning here. Leave it out, or write it another way.'
            )
        return None

    def arrow(self) -> None:
        """An arrow leads to the next step, except in "3x → max", and in x => 0."""
        clause, is_problem = self.clause, self.mode == "problem"
        if (
            is_problem
            and not self.has_sense
            and (match := self.take(rf"(?i){_GAP}{_SENSE.pattern}"))
        ):
            self.begin_clause_with("SENSE", match[1].lower())
            self.has_sense = True
            return self.add("SEPARATOR", ";")
        before, after = "RELATION" in clause, bool(self.sees(_HAS_RELATION))
        is_step = (before and after) or "SENSE" in clause if is_problem else before or after
        if is_problem and before and self.sees(r"[^\n;]*[≤≥=]"):
            is_step = True
        is_sign = self.typed.startswith("=>", self.place) and self.mode not in _OF_NUMBERS
        if is_sign and self.last in _ENDS_OPERAND and not is_step:
            return self.add("RELATION", "≥")
        return self.add("SEPARATOR", "⇒")

    def bar(self, sign: str) -> None:
        inner = self.open[-1][0].text if self.open and self.last in _ENDS_OPERAND else ""
        if sign == "|" and inner != "|" and self.take(r"\|"):
            sign = "‖"
        if sign == inner:
            self.closing(sign)
        else:
            self.opening(sign, "OPEN_BAR")

    def opening(self, sign: str, kind: str = "OPEN") -> None:
        if len(self.open) == MAX_NESTING:
            raise self.error(f"Brackets are nested past the limit of {MAX_NESTING}. Simplify this.")
        holds_numbers = sign == "[" and self.sees(r"[-+\d\s.,;/\[⌹{}e]*\]")
        self.add(kind, sign)
        is_list = holds_numbers or (
            self.mode == "list" and self.last != "FUNCTION" and sign in "([⟨"
        )
        self.open.append((self.found[-1], bool(is_list) and self.found[-2:][0].kind != "_"))

    def closing(self, sign: str) -> None:
        if not self.open:
            raise self.error(f"This {sign} closes no bracket. Leave it out, or add the other one.")
        bracket = self.open.pop()[0]
        if _CLOSING[bracket.text] != sign:
            raise self.error(f"{_CLOSING[bracket.text]} is needed here, to close {bracket.text}.")
        if self.last in (",", ";"):  # (3,) is a vector of one entry
            self.found[-1] = self.found[-1]._replace(kind="LAST_COMMA")
        self.add(bracket.kind.lstrip("_").replace("OPEN", "_CLOSE"), sign)

    def separator(self, sign: str) -> None:
        if sign != "\n" and self.open:
            self.add(sign)
        elif sign != "\n":
            self.add("SEPARATOR", sign)
        elif self.open and self.in_list and self.last in _ENDS_OPERAND:
            self.spaced = False
            self.add(";")
        elif self.open or self.needs_more or self.sees(r"[ \a]*(?:[≤≥=]|\+ )"):
            self.spaced = True
        else:
            self.add("SEPARATOR", ";")
