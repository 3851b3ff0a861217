"""Habits that only the whole text can explain: a label in brackets, and xi for xᵢ."""

import re
from functools import cached_property

from svmqp.display.letters import GREEK
from svmqp.language.words import FUNCTIONS, KEYWORDS, WORD, Vocabulary

CLAUSE_END = r"(?:$|[\n;,]|\.(?!\d)|(?i:st|s\. ?t|s/t|subj\w*|such|and|with|where)\b)"
_TAG = (
    r"[(\[][ \a]*((?:[^\W\d_]{2,}[- ](?=[^\W\d_]{2}|[A-Z]\b)|[^\W\d_]{2,} (?=\d))*\w+)[ \a]*[)\]]"
)
TAG_AFTER = re.compile(rf"{_TAG}(?=[ \a]*{CLAUSE_END})")
TAG_BEFORE = re.compile(rf"{_TAG}(?::| +(?=-?[\w(|‖⌹∑]))")
_LETTER = f"[A-Za-z{''.join(GREEK.values())}]"
INDEXED = re.compile(rf"({_LETTER})([ijk]|ij)(?![A-Za-z0-9_\[])")
_NAMED_INDEX = re.compile(
    r"(?:[∑Σ]|sum)_\{?([ijk])|(?:∀|\bfor(?: all| each| every)?) *([ijk])\b"
    r"|\b([ijk]) *= *\d+ *[,…]"
)


class Habits:
    """What the `text` of a problem, in its plain spelling, shows about its names."""

    def __init__(self, text: str, words: Vocabulary) -> None:
        self.text, self.words = text, words

    @cached_property
    def names(self) -> set[str]:
        """The names that are known, or occur outside all that could be a label."""
        rest = re.sub(rf"(?<= ){TAG_AFTER.pattern}|(?<=\d){TAG_AFTER.pattern}", " ", self.text)
        rest = re.sub(rf"(?:^|(?<=[\n;.:t])) *{TAG_BEFORE.pattern}", " ", rest)
        return self.words.stems | self._names_in(rest)

    def _names_in(self, text: str) -> set[str]:
        words = (word for word in WORD.findall(text) if word.lower() not in KEYWORDS | FUNCTIONS)
        return {name for word in words for name in self.words.splits(word)[0]}

    def is_new(self, tag: str) -> bool:
        """Whether some name in these brackets occurs nowhere else, so that they hold a label."""
        words = WORD.findall(tag)
        return any({*self.words.splits(word)[0]} - self.names for word in words)

    def is_indexed(self, letter: str, indices: str) -> bool:
        """Whether xj means xⱼ, and xi means xᵢ and not ξ."""
        word = letter + indices
        if word in self.words.stems or re.search(rf"\b{word}[_\d\[]", self.text):
            return False
        if word == "xi" and ("ξ" in self.text or "X" in self.words.stems):
            return False
        named = {"".join(groups) for groups in _NAMED_INDEX.findall(self.text)}
        if {*indices} <= named and not re.search(rf"(?<![∑Σm])[_\[]\{{?[{indices}]", self.text):
            return True
        is_name = any(re.search(rf"\b{index}\b", self.text) for index in {*indices} - named)
        if word == "pi" or letter not in self.names or is_name:
            return False
        if word != "xi":
            return bool(named) or letter == "x" or bool(re.search(rf"{letter}_?\{{?\d", self.text))
        # A slack ξ stands beside other unknowns somewhere.
        clauses = (each for each in re.split(CLAUSE_END, self.text) if re.search(r"\bxi\b", each))
        allowed = self.words.stems | {"ξ", "i", "all", "to", "that", "Σ"}
        return all(self._names_in(each.rpartition(":")[2]) <= allowed for each in clauses)
