"""A word: a keyword, a function, or names with their indices and marks, as in x1, x[i+1] and ξ*."""

import re

from svmqp.display.letters import GREEK, symbol_of
from svmqp.language.scanning.prose import GAP, ONE_OBJECTIVE
from svmqp.language.scanning.scanner import Lexeme, Scanner
from svmqp.language.words import FUNCTION_LETTERS, FUNCTIONS, KEYWORDS, WORD

_ARGUMENTS = re.compile(r"'?\((?:[^-+()]|(?<=[(,])-|, -|\([^-+()]*\))*\)")
_TOTAL = re.compile(r" *[\w{}]+ *[≤≥=] *[1-9]")


def read_word(scanner: Scanner) -> bool:
    """Take a word, if one starts here."""
    if not (match := scanner.take(r"sum_squares|quad_form|norm1") or scanner.take(WORD)):
        return False
    word, lower = match[0], match[0].lower()
    if scanner.mode == "problem" and (rest := scanner.sees(r"-([a-z]{4,})")):
        _require_no_hyphen(scanner, word, rest[1])
    if word == "Σ" in scanner.words.stems and scanner.starts_clause and scanner.sees(_TOTAL):
        raise scanner.two_readings("a sum, as in sum(x)", "the matrix, as in Σ*x")
    if word in scanner.words.stems and not (lower in FUNCTIONS and scanner.sees(r"\(")):
        _name(scanner, word)
    elif lower in KEYWORDS:
        _keyword(scanner, lower)
    elif lower in FUNCTIONS or word == "Σ":
        add_function(scanner, FUNCTIONS.get(lower, "Σ"))
    elif lower in ("inf", "infinity", "infty", "oo"):
        scanner.add("NAME", "∞")
    else:
        first, *others = scanner.words.splits(word)
        if others:
            raise scanner.two_readings(" ".join(first), " ".join(others[0]))
        for piece in first[:-1]:
            scanner.add("NAME", piece)
        _name(scanner, first[-1])
    return True


def _require_no_hyphen(scanner: Scanner, first: str, second: str) -> None:
    """t-shirts is meant as one name, if it is repeated and "shirts" never stands alone."""
    if scanner.text.count(second) == scanner.text.count(f"{first}-{second}") > 1:
        raise scanner.two_readings(f"one name, as in {first}{second}", f"{first} - {second}")


def _keyword(scanner: Scanner, word: str) -> None:
    kind = KEYWORDS[word]
    scanner.take(" *:")
    if kind == "IF" and "SENSE" in scanner.clause:  # min x² for x ≥ 1
        kind = "WHERE"
    is_suffix = kind == "IF" or (kind == "OTHERWISE" and scanner.sees(r"[ \a.]*(?:$|\n)"))
    if is_suffix and scanner.found and scanner.last == "SEPARATOR":  # −∞, otherwise
        scanner.found.pop()
    elif kind == "OTHERWISE" and not is_suffix and scanner.last != "SEPARATOR":
        scanner.add("SEPARATOR", ",")
    scanner.add(kind, word)


def add_function(scanner: Scanner, name: str) -> None:
    """The token of a function depends on what follows: sum_i x_i, sum(x) or log x."""
    if name in ("sum", "Σ") and not (name == "sum" and scanner.sees(r"\(")):
        scanner.add("ITERATED", "Σ")
    elif name in ("max", "min") and scanner.sees(r"\a?_"):
        scanner.add("ITERATED", name)
    elif name == "log" and (base := scanner.sees(r"(2|10) +(?!st\b)[^\W\d]")):
        raise scanner.two_readings(f"log(…)/log({base[1]})", f"log({base[1]})*…")
    elif name == "sqrt" and scanner.sees(r"\["):
        scanner.add("ROOT")
    elif scanner.sees(rf"{GAP}[({{\[]"):
        scanner.add("FUNCTION", name)
    elif name in ("max", "min") and scanner.has_sense:
        raise scanner.error(ONE_OBJECTIVE)
    else:
        scanner.add("PREFIX", name)


def _name(scanner: Scanner, name: str) -> None:
    words = scanner.words
    while (match := scanner.sees(r"\a?_\a?(?:([^\W\d_]+)|\{\a?([^\W\d_]+)\a?\})")) and (
        f"{name}_{match[1] or match[2]}" in words.stems
        or not _is_index(scanner, match[1] or match[2], match.end())
    ):
        name, scanner.at = symbol_of(f"{name}_{match[1] or match[2]}"), match.end()
    if f"{name}*" in words.known and scanner.take(r"\*(?![\w(])"):
        name += "*"
    if name in FUNCTION_LETTERS:
        is_free = name not in words.stems or name in "φΦ"
        # g₁(x) = x − 1 ≤ 0 needs no number, because its formula follows.
        head = scanner.sees(r"(?:_?\d+|_\{\d+\})(?=\([\w ,{}]+\) *=[^\n;,]*[≤≥=])")
        start = head.end() if head and is_free and scanner.mode == "problem" else scanner.at
        arguments = _ARGUMENTS.match(scanner.text, start)
        if arguments and (is_free or "," in arguments[0]):
            scanner.at = start
            scanner.add("FUNCTION", name + "'" if scanner.take("'") else name)
            return
    scanner.add("NAME", name)
    if match := scanner.take(r"[0-9]+(?![0-9]*\.[0-9])"):
        _subscript(scanner, [match[0]])
    elif match := scanner.sees(r"\[([-+\w ,]+)\]"):
        if {*re.findall(r"[^\W\d]+", match[1])} <= scanner.indices:
            scanner.add("_")
    elif match := scanner.take(r"\^\{\(([a-z]|\d+)\)\}"):
        _subscript(scanner, [match[1]])


def _is_index(scanner: Scanner, letters: str, end: int) -> bool:
    """Whether these letters after _ begin with an index, as in x_i, K_ij and α_iy_i."""
    goes_on = scanner.text[end : end + 1] == "_" or {*letters[1:]} <= scanner.words.letters
    goes_on = goes_on or letters[1] in GREEK.values()
    return letters[0] in scanner.indices and (goes_on or {*letters} <= scanner.indices)


def read_subscript(scanner: Scanner) -> None:
    """What follows a _, where it has no braces or several indices share them."""
    if scanner.take(r"inf(?:ty|inity)?\b|∞"):
        _subscript(scanner, ["∞"])
    elif match := scanner.take(r"[0-9]+"):
        _subscript(scanner, [match[0]])
    elif (match := scanner.sees(r"\{([a-z]{2,3})\}")) and {*match[1]} <= scanner.indices:
        scanner.at = match.end()
        _subscript(scanner, [*match[1]])
    elif match := scanner.sees(WORD):
        word = match[0]
        if scanner.last != "NABLA" and word[0] in scanner.indices:
            word = word[:2] if word[1:2] in scanner.indices else word[0]
            _subscript(scanner, [*word])
        else:
            word = word if symbol_of(word) != word or word in scanner.words.stems else word[0]
            _subscript(scanner, [symbol_of(word)])
        scanner.at += len(word)
    else:
        scanner.add("_")


def _subscript(scanner: Scanner, indices: list[str]) -> None:
    scanner.add("_")
    scanner.found.append(Lexeme("OPEN", "{", scanner.place))
    for index in indices:
        kind = "NUMBER" if index.isdigit() else "NAME"
        scanner.found += [Lexeme(kind, index, scanner.place), Lexeme(",", "", 0)]
    scanner.found[-1] = Lexeme("_CLOSE", "}", scanner.place)
