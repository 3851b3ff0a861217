"""Ways to write an index, a range or an inner product that plain text and PDF files lead to.

Each range becomes "∀i = 1…m". In a problem, yi and y(i) become y_{i}, and cT x becomes c'x.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

from svmqp.display.letters import GREEK
from svmqp.language.mistakes import TextError, two_readings
from svmqp.language.scanning.prose import CLAUSE_END, END, GAP
from svmqp.language.scanning.spelling import Source
from svmqp.language.words import FUNCTION_LETTERS, FUNCTIONS, KEYWORDS, WORD, Vocabulary

_LETTER = f"[A-Za-z{''.join(GREEK.values())}]"
_ALL = r"(?:∀|\bfor +(?:all|each|every|any)\b)"
_FOR = rf"(?:(?P<word>{_ALL}|\bfor\b){GAP}|(?<![\w^'.\\]))"
_INDICES = r"(?P<indices>[a-z](?: *, *[i-n]){0,3})"
_IN = rf"{GAP}(?:=|∈|\bin\b){GAP}"
_LIMIT = r"-?\w{1,9}(?: *[-+] *\w{1,9})?"
_STOP = rf"(?![ ,]*…)(?={GAP}(?:{CLAUSE_END}|[:)}}(]|∀|for\b))"
_RANGE_WITH_DOTS = re.compile(
    rf"{_FOR}{_INDICES}{_IN}(?P<open>[({{\[] *)?(?P<listed>{_LIMIT}(?: *, *\d{{1,9}}){{0,3}})"
    r"(?:[ ,]*…[ ,]*| +to +|:(?=\w))(?(open)(?P<last>[^()\[\]{}]{1,20})[)}\]])"
)
# These could also be constraints, so their letter must be used as an index.
_OTHER_RANGES = [
    re.compile(f"{_FOR}{form}{_STOP}")
    for form in (
        rf"{_INDICES}{_IN}(?P<open>[({{])?(?P<listed>\d{{1,9}}(?: *, *\d{{1,9}})+)(?(open)[)}}])",
        rf"{_INDICES}{_IN}\[(?P<last>\w+)\]",
        rf"{_INDICES}{_IN}(?P<listed>[12])-(?P<last>\w+)",
        rf"{_INDICES}{_IN}\\overline\{{(?P<listed>\d+), *(?P<last>{_LIMIT})\}}",
        rf"(?<![-+] )(?P<listed>\d+) *≤ *{_INDICES} *≤ *(?P<last>{_LIMIT})",
    )
]
_GLUED = re.compile(rf"({_LETTER})(ij|[ijk])")
_GLUED_RUN = re.compile(rf"(?<![A-Za-z_])(?<!_\{{)(?:{_GLUED.pattern})+(?![A-Za-z0-9_\[])")
_NAMED_INDEX = re.compile(r"(?:[∑Σ]|sum)_?\{?([a-z])(?:\b|_)|∀([a-z,]+)")
_TRANSPOSED = rf"(?:(?<=\))|(?<={_LETTER})(?<![A-Za-z]{{2}}))T"
_MOST_LISTED = 100  # names that x1, …, x9 may stand for


def named_indices(text: str) -> set[str]:
    """The letters that a Σ or a ∀ names."""
    return {letter for groups in _NAMED_INDEX.findall(text) for letter in "".join(groups)} - {","}


def rewrite_ranges(source: Source) -> None:
    """Each range in one form, and the limits of a sum in one order."""
    text, script = source.text, r"(?:\{[^{}]*\}|\w)"
    source.replace(rf"(?<=[∑Σ])(\^{script})(_{script})", lambda match: match[2] + match[1])
    source.replace(r"(?:(?<=[∑Σ]_)|(?<=sum_))[a-z]=\d+(?=\^)", lambda match: f"{{{match[0]}}}")
    scripts = re.findall(r"_\a?([a-z]+)|[_^]\{([^{}=≤∈]*)\}|\w\[([^\[\]]*)\]", text)
    used = {*"".join(map("".join, scripts)), *"".join(re.findall(r"\b\w([ijk]+)\b", text))}

    def one_form(match: re.Match[str]) -> str:
        parts, has_dots = match.groupdict(), match.re is _RANGE_WITH_DOTS
        indices = parts["indices"].replace(" ", "")
        listed = (parts.get("listed") or "1").replace(" ", "").split(",")
        is_number = listed[0].isdigit()
        if not (parts["word"] or (is_number and (has_dots or indices[-1] in used & {*"ijklmnt"}))):
            return match[0]
        if not (has_dots or indices[-1] in used):  # as in "λ/2 for 0 ≤ c ≤ 1"
            return match[0]
        if listed[1:] and (not is_number or any(int(b) - int(a) != 1 for a, b in pairwise(listed))):
            reason = "An index goes up in steps of 1. Write each of these constraints by itself."
            raise TextError(reason, source.places[match.start()])
        return f"∀{indices}={listed[0]}…{parts.get('last') or ('' if has_dots else listed[-1])}"

    for pattern in (*_OTHER_RANGES, _RANGE_WITH_DOTS) if used or "…" in text else ():
        source.replace(pattern, one_form)
    source.replace(
        rf"{_ALL}{GAP}([a-z](?: *, *[i-nt](?![_\w]| *[≤≥]))*){END}",
        lambda match: "∀" + match[1].replace(" ", ""),
    )


def rewrite_problem(source: Source, known: Iterable[str]) -> None:
    """What only a whole problem can explain, because its letters show what is a name."""
    words = Vocabulary(source.text, known)
    _transposes(source, words)
    source.replace(r"<(?=[^\W\d])([^<>≤≥=,\n]+,[^<>≤≥=,\n]+)>", lambda match: f"⟨{match[1]}⟩")
    source.replace(rf"(?<={_LETTER})(?<![A-Za-z]{{2}})\.(?={_LETTER}{END}(?!\.| *≥ *0))(?!T)", "·")
    source.replace(r"(?<=[a-zα-ω])\a+1\a(?![\^'])", "")  # b1, with a bold 1, is b in each entry
    source.replace(
        rf"\b({_LETTER})_?\{{?(\d{{1,3}})\}}?(?:, *\1_?\{{?\d+\}}?)?,? *… *,? *\1_?\{{?(\w+)\}}?"
        r"(?= *[≤≥])",
        _listed,
    )
    source.replace(
        rf"(?<![^\W\d])({_LETTER})\(((?:\d+|[ijk](?:[-+]\d)?)(?:,(?:\d+|[ijk]))?)\)",
        lambda match: match[0] if match[1] in FUNCTION_LETTERS else f"{match[1]}_{{{match[2]}}}",
    )
    source.replace(rf"\b({_LETTER})_?\{{?(\d(?:, ?\d)+)\}}?(?= *[≤≥])", _shared_letter)
    _require_clear_neighbours(source)
    runs = {match[0] for match in _GLUED_RUN.finditer(source.text)} - words.stems
    pieces = {piece for run in runs for piece in _GLUED.findall(run)}
    indexed = {(x, i) for x, i in pieces if _is_indexed(x, i, source.text, words)}
    is_point = "ξ" in source.text or ("x", "j") in indexed  # then ξ would not be spelled out
    if indexed and is_point and not re.search("xi_|_i", source.text):
        indexed.add(("x", "i"))
    source.replace(
        _GLUED_RUN,
        lambda match: (
            _GLUED.sub(r"\1_{\2}", match[0]) if {*_GLUED.findall(match[0])} <= indexed else match[0]
        ),
    )


def _transposes(source: Source, words: Vocabulary) -> None:
    """cT x, if T is no name and a factor follows each such T."""
    before_factor = rf"{_TRANSPOSED}(?= ?(?:\(|(?!st\b|in\b){_LETTER}{{1,2}}(?![A-Za-z])))"
    alone = re.findall(rf"{_TRANSPOSED}(?![A-Za-z])", source.text)
    followed = re.findall(rf"{before_factor}(?![A-Za-z])", source.text)
    if "T" not in words.letters and len(alone) == len(followed):
        source.replace(rf"(?<!\bS){before_factor}(?![A-Z]{{1,2}}\b)", "'")


def _require_clear_neighbours(source: Source) -> None:
    """Beside x_i, the 1 of x_i+1 may belong to the index."""
    for match in re.finditer(rf"({_LETTER})_?([ijkt])([-+]\d)(?![\w.(])", source.text):
        x, i, shift = match.groups()
        before = re.split(CLAUSE_END + "(?!$)", source.text[: match.start()][-80:])[-1]
        after = re.split(CLAUSE_END, source.text[match.end() :][:80])[0]
        if re.search(rf"{x}_?{i}\b", f"{before} {after}"):
            readings = f"{x}_{{{i}{shift}}}", f"{x}_{i} {shift[0]} {shift[1]}"
            raise two_readings(*readings, source.places[match.start()])


def _listed(match: re.Match[str]) -> str:
    """x1, …, x4 as its four names, and x1, …, xn as xᵢ."""
    letter, first, last = match[1], int(match[2]), match[3]
    if last.isdigit() and len(last) < 4 and 0 < int(last) - first < _MOST_LISTED:
        return ", ".join(f"{letter}_{{{k}}}" for k in range(first, int(last) + 1))
    return f"{letter}_{{i}}" if first == 1 and last in ("m", "n", "N") else match[0]


def _shared_letter(match: re.Match[str]) -> str:
    """x₁,₂ as x₁ and x₂, if those are names."""
    letter, numbers = match[1], re.findall(r"\d", match[2])
    if all(re.search(rf"{letter}_?\{{?{k}(?!,? ?\d)", match.string) for k in numbers):
        return ", ".join(f"{letter}_{{{k}}}" for k in numbers)
    return match[0]


def _is_indexed(letter: str, indices: str, text: str, words: Vocabulary) -> bool:
    """Whether xj means xⱼ, and xi means xᵢ and not ξ."""
    word, named = letter + indices, named_indices(text)
    if word in words.stems or re.search(rf"\b{word}[_\d\[]", text):
        return False
    if word == "xi" and ("ξ" in text or "X" in words.stems):
        return False
    if letter == "Σ" or (
        {*indices} <= named and not re.search(rf"(?<![∑Σm])[_\[]\{{?[{indices}]", text)
    ):
        return True
    is_name = any(re.search(rf"\b{index}\b", text) for index in {*indices} - named)
    if word == "pi" or letter not in words.letters | {*"xyz"} or is_name:
        return False
    if word != "xi":
        is_vector = letter in {"x", *words.stems, *GREEK.values()}
        return bool(named or is_vector or re.search(rf"{letter}_?\{{?\d", text))
    # A slack ξ stands beside other unknowns somewhere.
    clauses = (each for each in re.split(CLAUSE_END, text) if re.search(r"\bxi\b", each))
    beside = {word for each in clauses for word in WORD.findall(each.rpartition(":")[2])}
    return beside <= {*words.stems, *KEYWORDS, *FUNCTIONS, "xi", "i", "all", "Σ"}
