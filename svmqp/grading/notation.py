"""The grammar of a typed answer, read by recursive descent. Nothing is handed to `eval`.

rows    = row {(";" | new line) row}
row     = sum {("," | space) sum}
sum     = product {("+" | "-") product}
product = signed {["*" | "/"] signed}
signed  = {"+" | "-"} atom ["^" signed | "'"]
atom    = number | "pi" | "inf" | "sqrt" atom | "frac" atom atom | "(" rows ")"
"""

import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

MAX_CHARACTERS = 50_000
MAX_DEPTH = 30
MAX_BITS = 4_000  # of a numerator or a denominator
MAX_OPERATIONS = 50_000

Number = Fraction | float

# Other spellings of the same thing: from word processors, LaTeX, NumPy and MATLAB, in this order.
_SPELLINGS = (
    ("[−–—]", "-"),
    (r"[·⋅×]|\\cdot|\\times", "*"),
    ("[÷⁄]", "/"),
    (r"√|\\sqrt|\b(?:np|numpy|math)\.sqrt", "sqrt"),
    (r"π|\\pi|\b(?:np|numpy|math)\.pi", "pi"),
    (r"∞|\\infty|\b(?:np|numpy|math)\.inf", "inf"),
    ("²", "^2"),
    ("³", "^3"),
    (r"ᵀ|’|\^\{?(?:t|\\top)\}?|\.t\b", "'"),
    (r"\\begin\{[pb]?matrix\}|⟨", "["),
    (r"\\end\{[pb]?matrix\}|⟩", "]"),
    (r"\\\\", ";"),
    ("&", ","),
    (r"\\[dt]?frac(\d)(\d)", r"frac{\1}{\2}"),
    (r"\\[dt]?frac", "frac"),
    (r"\$|\\left|\\right|\\[, ]", ""),
    (r"\*\*", "^"),
    (r"\b(?:np\.|numpy\.)?(?:array|float64|int64)(?=\()", ""),
    (r"\bfraction\((-?\d{1,999}), ?(\d{1,999})\)", r"(\1/\2)"),
    (r"^[^\W\d][\w*]{0,20} *[=≈]|^\\\w{1,20} *=|^[=≈]", ""),  # the "w =" of "w = (1, 2)"
)
_VULGAR = {"½": (1, 2), "⅓": (1, 3), "⅔": (2, 3), "¼": (1, 4), "¾": (3, 4), "⅛": (1, 8)}
_TOKEN = re.compile(r"([^\S\n]*)((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|[a-z]+|\S|\n)")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_CONSTANTS = {"pi": math.pi, "inf": math.inf} | {k: Fraction(*v) for k, v in _VULGAR.items()}
_FACTORS = ("sqrt", "pi", "frac", *_CLOSING)  # what may follow a number without a "*"


class Unreadable(Exception):
    """Why the text is no answer, and what to write instead."""


class _Token(NamedTuple):
    text: str
    spaced: bool  # whether a space comes before it


def parse(text: str) -> np.ndarray:
    """An object array of Fractions, with a float wherever the value is irrational."""
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"it is past the limit of {MAX_CHARACTERS:,} characters. Give an array")
    text = re.sub(r"[^\S\n]+", " ", text.strip().lower())
    for pattern, plain in _SPELLINGS:
        text = re.sub(pattern, plain, text)
    if re.search(r"\d,0\d", text):
        raise Unreadable("a comma separates entries. Write decimals with a point, as in 0.05")
    tokens = [_Token(word, bool(space)) for space, word in _TOKEN.findall(text.strip())]
    try:
        return np.asarray(_Parser(tokens).rows(""), dtype=object)
    except ZeroDivisionError:
        raise Unreadable("it divides by 0. Check each denominator") from None
    except OverflowError:
        raise Unreadable("a number in it is too large or too long. Use fewer digits") from None


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self.tokens, self.at = [*tokens, _Token("", False), _Token("", False)], 0
        self.depth = self.operations = 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.at]

    def take(self, *texts: str) -> str | None:
        if self.next.text not in texts:
            return None
        self.at += 1
        return self.tokens[self.at - 1].text

    def rows(self, closing: str) -> Any:
        rows = []
        while self.next.text != closing:
            if not self.take(";", "\n"):
                rows.append(self.row(closing))
        self.at += 1
        return _joined(rows)

    def row(self, closing: str) -> Any:
        entries, separators = [self.sum()], set()
        while self.next.text not in (closing, ";", "\n"):
            if self.take(","):
                while self.take("\n"):
                    pass
                if self.next.text == closing:
                    return np.array(_stacked(entries), dtype=object)
                separators.add(",")
            elif self.next.spaced:
                separators.add(" ")
            else:
                raise self.unexpected()
            entries.append(self.sum())
        if len(separators) > 1:
            raise Unreadable(
                "it has both commas and spaces between entries. Put a comma between each two, "
                "and write decimals with a point"
            )
        return _joined(entries)

    def sum(self) -> Any:
        value = self.product()
        # As in MATLAB, "1 -2" is two entries, while "1 - 2" and "1-2" are one.
        while not (self.next.spaced and not self.tokens[self.at + 1].spaced):
            if not (sign := self.take("+", "-")):
                break
            value = self.apply(operator.add if sign == "+" else operator.sub, value, self.product())
        return value

    def product(self) -> Any:
        value, divided = self.signed(), False
        while True:
            if symbol := self.take("*", "/"):
                divided = symbol == "/"
                operation = operator.truediv if divided else operator.mul
                value = self.apply(operation, value, self.signed())
                continue
            if self.next.text not in _FACTORS or np.ndim(value):
                return value
            start, spaced = self.at, self.next.spaced
            factor = self.signed()
            if spaced and not np.ndim(factor):  # "1 sqrt(2)" is two entries, "1/2 (1, 3)" is one
                self.at = start
                return value
            if divided and not np.ndim(factor):
                raise Unreadable("a/bc may be (a/b)c or a/(bc). Add brackets")
            value = self.apply(operator.mul, value, factor)

    def signed(self) -> Any:
        sign = 1
        while symbol := self.take("+", "-"):
            sign *= -1 if symbol == "-" else 1
        value = self.atom()
        if self.take("^"):
            value = self.apply(_power, value, self.nested(self.signed))
        elif self.take("'"):
            value = np.transpose(value) if np.ndim(value) else value
        return value if sign > 0 else self.apply(operator.mul, value, -1)

    def atom(self) -> Any:
        if opening := self.take(*_CLOSING):
            return self.nested(lambda: self.rows(_CLOSING[opening]))
        if self.take("sqrt"):
            return self.apply(_power, self.nested(self.atom), Fraction(1, 2))
        if self.take("frac"):
            return self.apply(operator.truediv, self.nested(self.atom), self.nested(self.atom))
        if name := self.take(*_CONSTANTS):
            return _CONSTANTS[name]
        if not re.match(r"\.?[0-9]", text := self.next.text):
            raise self.unexpected()
        if len(text) > MAX_BITS // 4 or abs(int(text.partition("e")[2] or 0)) > 400:
            raise OverflowError
        self.at += 1
        self.count(1)
        return _limited(Fraction(text))

    def nested(self, read: Callable[[], Any]) -> Any:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable("it is nested too deeply. Work it out further")
        self.count(1)
        value = read()
        self.depth -= 1
        return value

    def apply(self, operation: Callable[[Any, Any], Number], left: Any, right: Any) -> Any:
        """Arithmetic on numbers. A vector may only be multiplied or divided by a number."""
        scaling = operation is operator.mul or (
            operation is operator.truediv and not np.ndim(right)
        )
        if (np.ndim(left) > 0) + (np.ndim(right) > 0) > scaling:
            raise Unreadable("it does arithmetic on vectors. Work out each entry")
        self.count(np.size(left) * np.size(right))
        return np.frompyfunc(lambda a, b: _limited(operation(a, b)), 2, 1)(left, right)

    def count(self, operations: int) -> None:
        self.operations += operations
        if self.operations > MAX_OPERATIONS:
            raise Unreadable("it holds too much arithmetic. Work it out further")

    def unexpected(self) -> Unreadable:
        if not self.next.text:
            return Unreadable("it ends too soon. Close each bracket, and finish the last number")
        return Unreadable(
            f"{self.next.text[:20]!r} is out of place. Give a number such as -7/3, 0.25 or "
            "sqrt(2)/2, or a list such as (1, 1/2)"
        )


def _stacked(items: list[Any]) -> list[Any]:
    if len({np.shape(item) for item in items}) > 1:
        raise Unreadable(
            "its rows differ in length. Give rows of equal length, and write decimals with a point"
        )
    return items


def _joined(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else np.array(_stacked(items), dtype=object)


def _limited(value: Number) -> Number:
    if isinstance(value, Fraction):
        if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
            raise OverflowError
        float(value)  # raises past the range of float64
    elif math.isnan(value):
        raise Unreadable("it has no value. Give a number")
    return value


def _power(base: Number, exponent: Number) -> Number:
    """Exact wherever the result is a whole power of the base, or of its rational square root."""
    if not -400 <= exponent <= 400:
        raise OverflowError
    if base < 0 and exponent != int(exponent):
        raise Unreadable("it takes the root of a negative number. Check the signs")
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        if (base.numerator * base.denominator).bit_length() * abs(exponent) > 2 * MAX_BITS:
            raise OverflowError
        if exponent.denominator == 2:
            root = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator))
            if root * root == base:
                return root**exponent.numerator
    return base**exponent
