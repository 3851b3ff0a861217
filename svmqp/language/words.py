"""Where one name ends and the next begins: xy is x times y, and bread is one name."""

import re
from collections.abc import Iterable

from svmqp.display.letters import GREEK, SPELLINGS, symbol_of

_GREEK = "".join(GREEK.values())
WORD = re.compile(rf"[{_GREEK}]|[^\W\d_{_GREEK}ℝℤᵀᵢⱼₖₗₘₙₚₜ⁰¹²³⁴-⁹₀-₉½ⁱᵐⁿ]+")

FUNCTIONS = {
    **{name: name for name in ("sqrt", "log", "exp", "abs", "max", "min", "diag", "sum", "norm")},
    **{name: name for name in ("hinge", "inv", "dot", "sum_squares", "norm1", "quad_form")},
    **{"sign": "sign", "sgn": "sign"},
    **{"ln": "log", "pos": "hinge", "maximum": "max", "minimum": "min", "transpose": "transpose"},
}
FUNCTION_LETTERS = {*"LgfhqWDFJKkφΦθ"}  # L(x, λ) is a function, and y(w + b) a product
KEYWORDS = {
    **dict.fromkeys(("st", "with", "where", "given", "let"), "WHERE"),
    **dict.fromkeys(("and", "so", "hence", "thus", "therefore", "then"), "SEPARATOR"),
    **dict.fromkeys(("if", "for", "when", "provided", "whenever"), "IF"),
    **dict.fromkeys(("otherwise", "else", "elsewhere"), "OTHERWISE"),
    **{"or": "OR", "in": "_IN"},
}
_NO_NAME = re.compile(r"_\w|(?<=\d)[eE](?=[-+]?\d)")  # an index, or the e of 1e-3
_USUAL_UNKNOWNS = set("xyz")
_LONGEST_PRODUCT = 12  # letters


class Vocabulary:
    """The names that are `known`, and those that stand alone somewhere in the text.

    >>> words = Vocabulary("4xy + 2 bread + Aw", known=["A"])
    >>> words.splits("xy"), words.splits("bread"), words.splits("Aw")
    ([['x', 'y']], [['bread']], [['A', 'w']])
    """

    def __init__(self, text: str, known: Iterable[str] = ()) -> None:
        self.known = {symbol_of(name) for name in known} | {*re.findall("Σ(?= *=)", text)}
        self.stems = self.known | {name.rstrip("0123456789*⁺⁻") for name in self.known}
        words = {SPELLINGS.get(word, word) for word in WORD.findall(_NO_NAME.sub(" ", text))}
        self.letters = self.stems | {word for word in words if len(word) == 1}

    def splits(self, word: str) -> list[list[str]]:
        """Each way to read a run of letters as names. More than one is an ambiguity."""
        if word in self.stems or word in SPELLINGS or not 1 < len(word) <= _LONGEST_PRODUCT:
            return [[word if word in self.stems else SPELLINGS.get(word, word)]]
        if ways := self._ways(word):
            fewest = min(map(len, ways))
            return [way for way in ways if len(way) == fewest]
        if len(word) == 2 and word.isascii():  # one of its letters occurs nowhere else, as in Ax
            is_matrix = word[0].isupper() and word[1].islower() and self.letters & {*word}
            if is_matrix or word[0] in self.stems or re.fullmatch("[^o][xyz]", word):
                return [[*word]]
        return [[word]]

    def _ways(self, word: str) -> list[list[str]]:
        if not word:
            return [[]]
        ways = []
        for end in range(1, len(word) + 1):
            piece = SPELLINGS.get(word[:end], word[:end])
            if piece in self.letters or piece in _USUAL_UNKNOWNS:
                ways += [[piece, *rest] for rest in self._ways(word[end:])]
        return ways
