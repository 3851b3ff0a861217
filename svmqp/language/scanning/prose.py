"""The English around the formulas of a problem, put into the few words that the grammar has.

"Find the maximum value of z = 3x over x, under the constraints …" becomes "max_{x} z = 3x st …".
Only words that are listed here are left out. Any other word might change the problem.
"""

import re
from collections.abc import Iterable
from itertools import accumulate

from svmqp.language.mistakes import STRICT, TextError, two_readings
from svmqp.language.scanning.spelling import Source
from svmqp.language.words import FUNCTION_LETTERS, KEYWORDS

GAP = r"[ \a]*"
END = r"(?![^\W_])"
CLAUSE_END = r"(?:$|[\n;,]|\.(?!\d)|(?i:st|and|with|where)\b)"
HAS_RELATION = re.compile(rf"(?:(?!{CLAUSE_END})[^⇒])*?[≤≥=<>≠≈∈]")
SENSE = rf"(?i:(?:arg ?)?(min|max)(?:imi[sz]e|imum)?){END}(?:\.(?!\d))?"

_SPACE = r"[\s\a]*"
_CONSTRAINTS = r"(?:the +)?(?:following +)?(?:constraints?|conditions?|restrictions?)\b"
_CONSTRAINTS += r"(?! [\w. \a]{1,20}:)"  # which would be a label
_SUBJECT_TO = re.compile(
    r"(?<![^\W\d])(?:s\. ?t\b\.?|s/t\b|(?:s\. ?|sub(?:j|ject|jected)?\.? +)to\b"
    rf"|(?:such|given|provided) +that\b)(?:{_SPACE}{_CONSTRAINTS})?(?:{GAP}:)?",
    re.I,
)
_HEADING = re.compile(
    rf"\b(?:under|with) +{_CONSTRAINTS}:?|\bso +that\b"
    rf"|(?<![^\n;.]){GAP}(?:(?:constraints|bounds){GAP}(?::|(?=\n))|end\s*$)",
    re.I,
)
_OPENING_WORDS = (
    "solve|find|determine|compute|consider|we|want|to|the|following|linear|quadratic|programming"
    "|program|programme|optimi[sz]ation|problem|exercise|question|example|objective|function|goal"
    "|primal|dual|LP|LPP|QP"
)
_NUMBER = r"\d{1,3}(?:\.\d{1,3})*"
_TITLE = rf"(?i:{_OPENING_WORDS})\b(?: {_NUMBER})?[.:]?|{_NUMBER}[.:)]|[(\[][\w. \a]{{1,20}}[)\]]:?"
_LETTER = r"\a?[^\W\d_]\a?(?:_?\d+|_\{\w+\})?"
_REALS = rf"(?:{GAP}(?:∈|in) *[ℝR](?:\^?\w|\^\{{\w+\}})?)"
_LETTERS = rf"{_LETTER}{_REALS}?(?:(?:,| and|, and) *{_LETTER}{_REALS}?){{0,20}}"
_BELOW = r"_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\([^()]*\))"
_HEAD = re.compile(
    rf"(?<![^\n;.])(?:{_SPACE}(?:{_TITLE})){{0,12}}{_SPACE}"
    rf"(?:[^\W\d](?:\^?\*|\^\{{\*\}}) *={GAP})?(?:{SENSE}|(inf|sup)(?=_))\a?"
)
_OVER = r"(?:over|with respect to|w\.?r\.?t\.?|(?:with|in)(?: the)? variables?)"
_NO_KEYWORD = rf"(?!(?:{'|'.join(KEYWORDS)})\b)"
_WORD = rf"{_NO_KEYWORD}[^\W\d_]{{3,}}"
_NAME_OF_OBJECTIVE = re.compile(
    rf"{_SPACE}:?(?:{_SPACE}(?:the|value|of|objective|function)\b(?! *[-+=]))*{_SPACE}"
    rf"(?:(?:{_WORD} ){{0,3}}{_WORD}{GAP}:(?![^\n;,]*[≤≥])"  # profit:
    rf"|(?:{_WORD} ){{1,3}}(?=\w+ *=)"  # the word profit in: profit P =
    rf"|(?:\\[a-z]+\{{\w\}}|\w+(?:_\{{\w+\}})?)(\([\w\a ,{{}}]+\)) *=|=)?{_SPACE}"  # f(x, y) =
)
_SECOND_SENSE = re.compile(rf"{_SPACE}m(?:in|ax)_\{{?([a-z])(?![\s\S]*[_\[,]\{{?\1)")  # no index
_ASIDE = re.compile(  # as in x + y ≤ 4 (both non-negative)
    rf"(\b0{GAP})?\(((?:{_LETTERS}|(?:all|both)[a-z ]{{0,20}}) (?:is |are )?"
    r"(?:free|unrestricted[a-z ]*|(non-? ?negative|positive)))\)"
)
_LOST_SUBSCRIPT = re.compile(r" +([a-z]) +(?:[(|‖⌹∑](?:(?! st )[^\n;])*?(?<![a-z]))?\1(?![^\W\d])")
_WHOLE = re.compile(
    r"ℤ|\b(?:integers?|integral|binary|int|bin|(?:whole|natural) numbers?)\b|(?:∈|\bin) *[ZN]\b"
    r"|(?:∈|\bin) *\{ *-?\d+ *,|= *0(?: or |, *)1(?= *(?:$|[\n;]))"
)
_INTERVAL = re.compile(r"(∈|\bin) *([(\[])([^()\[\],]+),([^()\[\],]+)([)\]])")
ONE_OBJECTIVE = (
    "A problem has one objective. List all its unknowns as in min_{x, y}, and write the function "
    "as in max(x, y)."
)
_INTEGER = (
    "An integer variable makes the problem non-convex, and svmqp solves problems in real numbers "
    "only. Leave this out to solve the relaxation, or for 0 or 1 write 0 <= x <= 1."
)


def without_comments(typed: str) -> str:
    """A problem without comments as LaTeX, C and LINDO have them, and with & as a comma."""
    is_latex = "\\" in typed

    def blank(match: re.Match[str]) -> str:
        if match[0][0] == "%" and re.search(r"\d ?$", typed[: match.start()][-2:]):
            is_tight = typed[match.start() - 1] != " "
            if is_tight and not is_latex:
                return match[0]
            if is_tight or not is_latex:
                raise two_readings("per cent, as in 0.05", "a comment, after a #", match.start())
        return " " * len(match[0])

    typed = re.sub(r"#.*|(?<!\\)%.*|// *[^\W\d]{2}.*|/\*.{0,200}?\*/|(?<!\S)! .*", blank, typed)
    return typed if is_latex else re.sub(r"&(?! *[<>=≤≥]|[a-z]{2,5};)", ",", typed)


def reword_formula(source: Source) -> None:
    """Each way to write "subject to" as "st"."""
    source.replace(_SUBJECT_TO, " st ")


def reword_problem(source: Source, known: Iterable[str]) -> None:
    """The same for the other words of a problem."""
    source.replace(_HEADING, " st ")
    source.replace(rf"(?<=[\w)] )(?<!min )(?<!max )(?<!i[sz]e )over(?= +{_LETTERS} *[≤≥])", "st")
    if len(re.findall(r"\b[st]\b", source.text)) == 2:  # so neither letter is an unknown
        source.replace(r"\bs t\b", " st ")
    source.replace(r"= *(?=m(?:in|ax)!)", "⇒")
    source.replace(r"(?<=min|max)!", "")
    source.replace(_ASIDE, _as_clause)
    if not re.search(r"≥[ \a]*0|0[ \a]*≤|[ℝR]\S*\+", source.text):
        source.refuse("(?i)non-? ?negativity", "Write these constraints out, as in x, y >= 0.")
    source.replace(r"(?:^|(?<=[\n;])) *var +(\w+ *;)?", " ")  # as in AMPL
    source.replace(
        r"(?<=[\n;]) *(?i:free) +(\w+(?:, *\w+)*)(?= *(?:$|[\n;]))", lambda m: f"{m[1]} free"
    )
    source.refuse(_WHOLE, _INTEGER)
    source.replace(_INTERVAL, lambda match: _closed(match, source))
    source.replace(  # (x, y) ∈ ℝ² says that each is a number
        rf"\(({_LETTERS})\) *(?:∈|in) *[ℝR]\^(?:\d|\{{\d\}})",
        lambda match: f"{match[1]} ∈ ℝ" if "," in match[1] else match[0],
    )
    if head := _HEAD.search(source.text):
        sense = head[1] or {"inf": "min", "sup": "max"}[head[2]]
        source.edit(head.start(), head.end(), f" {sense.lower()}")
        start = _after_unknowns(source, head.start() + len(" min"), known)
        if second := _SECOND_SENSE.match(source.text, start):
            raise TextError(ONE_OBJECTIVE, source.places[second.start(1)])
        name = _NAME_OF_OBJECTIVE.match(source.text, start)
        assert name is not None  # each of its parts may be missing
        source.edit(start, name.end(), f" φ{name[1]} = " if name[1] else " ")
        _open_set(source, start + 1)


def _as_clause(aside: re.Match[str]) -> str:
    """A statement in brackets is a constraint, unless it only puts the ≥ 0 before it into words."""
    return aside[0] if aside[1] and aside[3] else f"{aside[1] or ''};{aside[2]}"


def _closed(match: re.Match[str], source: Source) -> str:
    """An interval may be open only at ∞."""
    word, opening, low, high, closing = match.groups()
    place = source.places[match.start(2)]
    if source.typed[place] == "\\":  # \{0, 1\}
        raise TextError(_INTEGER, source.places[match.start()])
    for bracket, end in ((opening, low), (closing, high)):
        if bracket in "()" and not re.search("∞|inf", end):
            raise TextError(f"{STRICT} Write a closed interval, as in [0, 1].", place)
    return f"{word} [{low},{high}]" if opening + closing != "[]" else match[0]


def _after_unknowns(source: Source, start: int, known: Iterable[str]) -> int:
    """Where the objective starts. Its unknowns are put below the min, however they were listed."""
    text = source.text
    if below := re.compile(_BELOW).match(text, start):
        return below.end()
    before = (
        rf"_({_LETTERS})(?=\s)"
        rf"|\s*{_OVER}{GAP}({_LETTERS}){GAP}(?::|of\b|(?=\s))"
        rf"|\s+(?=\w+(?:,|{_REALS})|\w *\n)({_LETTERS})\s+(?=[\w(‖|⌹∑])"  # as a PDF is pasted
    )
    listed = re.compile(before).match(text, start)
    if listed and listed[3] and not _is_objective(text, listed.end()):
        listed = None
    listed = listed or re.search(rf"\b{_OVER}{GAP}({_LETTERS})(?={GAP}{CLAUSE_END})", text)
    if not listed:
        twice = _LOST_SUBSCRIPT.match(text, start)
        if twice and "\\" not in source.typed and twice[1] not in {*FUNCTION_LETTERS, *known}:
            readings = f"min_{twice[1]}", f"a factor, as in {twice[1]}*…"
            raise two_readings(*readings, source.places[twice.start(1)])
        return start
    unknowns = "_{" + re.sub(",? and", ",", listed[listed.lastindex or 0]) + "}"
    source.edit(listed.start(), listed.end(), " ")
    source.edit(start, start, unknowns)
    return start + len(unknowns)


def _is_objective(text: str, start: int) -> bool:
    """Whether a formula starts here that is no constraint."""
    line = re.compile(rf"{_NO_KEYWORD}(?:(?!\bst\b)[^\n;])+").match(text, start)
    return bool(line and not re.search(r"[≤≥=<>∈]|\bfree\b", re.sub(_BELOW, "", line[0])))


def _open_set(source: Source, start: int) -> None:
    """min {f | x ≥ 0} and "st {x ≥ 0, y ≥ 0}" lose their brackets, and the bar becomes "st"."""
    last = len(source.text.rstrip(" \a\n.")) - 1
    rows = re.compile(rf"\bst{_SPACE}(?=[({{])").search(source.text, start)
    for first in (start, rows.end()) if rows else (start,):
        depths = accumulate((c in "([{") - (c in ")]}") for c in source.text[first:last])
        if re.search("[≤≥=]", source.text[first:last]) and all(depths):
            if source.text[last] in ")}":
                source.edit(last, last + 1, " ")
                source.edit(first, first + 1, " ")
            break
    if source.text.count("|") % 2:
        bars = [match.start() for match in re.finditer(r"\|", source.text)][::2]
        if lone := [at for at in bars if source.text[at - 1 : at + 2] == " | "][:1]:
            source.edit(lone[0], lone[0] + 1, "st")
