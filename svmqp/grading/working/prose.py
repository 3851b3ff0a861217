"""A line as a student types it: words, perhaps an assumption, and formulas between them.

Words can change what a formula means, as "x = 4 is not feasible" shows. So a formula is read only
if the words around it are ones that merely introduce it.
"""

import re
from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple

from svmqp.display.letters import SPELLINGS, symbol_of
from svmqp.errors import InputError
from svmqp.language.words import FUNCTIONS, KEYWORDS, Vocabulary

MAX_LINES = 300
MAX_CHARACTERS = 30_000

_INTRODUCING = (
    "adding also and answer are at becomes by complementary conclusion condition conditions dual "
    "either equation equations feasibility final finally find follows for from function get gives "
    "giving has have hence here into is it its kkt lagrangian maximum minimum need now obtain of "
    "optimal optimum our point primal problem result slackness so solution solving stationarity "
    "substituting subtracting symmetry that the then therefore this thus using value we which with "
    "yields"
)
_SHORT_WORDS = {"an", "as", "at", "be", "by", "do", "is", "it", "no", "of", "on", "to", "we"}
_OF_FORMULAS = {*FUNCTIONS, *KEYWORDS, *SPELLINGS, "all", "inf", "infinity", "subject", "oo"}

_EQUATION_NUMBER = r"(?:\(\d{1,2}\)(?=[,:]| +[a-z]{2})[ ,:]*)?"  # as in "from (3), x = 2"
_LAST_NUMBER = re.compile(
    r"(?<=[\w)])(?:(?P<dots> {0,9}(?:[.-]{2,40}|…) {0,9})|\s{1,80})[(\[](?P<number>\d{1,2})[)\]]$"
)
_LEAD_IN = re.compile(
    rf"(?i)(?:(?:{'|'.join(_INTRODUCING.split())})\b(?!\s*=)[ ,:]*{_EQUATION_NUMBER})+"
)
_BULLET = re.compile(r"\s*(?:\(?\d{1,2}\)|(?:\d{1,2}\.|\(?(?:[a-h]|[iv]{1,4})\)|[•*])(?=\s))?\s*")
_LABEL = re.compile(r"[^=<>≤≥:]*:(?!=)\s*")
_CASE = re.compile(
    r"(?i)(case|suppose|assume|try|guess|if)\b(?: +that)?"
    r"(?: *(?:\d+|[a-c]|i+) *(?:[:.)]|(?=\([^()]*\):)))?[ :]*"
)
_AFTER_CASE = re.compile(r":(?!=)|[,.]? +then\b|⇒|=>|->|\. ")
_REMARK = re.compile(r"(?:[,;.:] *| +\(| +-+ +)(?=(?:a )?[A-Za-z]{2})[^=<>≤≥]*$| *[✓✗] *$")
_REJECTION = re.compile(
    r"(?i)contradict|impossible|infeasible|violat|reject|clip|fails|false|\bnot?\b|✗"
)
_PROGRAM = re.compile(r"(?i)\W*(?:min|max)(?:imi[sz]e)?(?:\b|_)(?! *[(=])|\W*m(?:in|ax)\w* +\(")
_SUBJECT_TO = re.compile(r"(?i)\W*(?:subject +to|s\.? ?t\b|such +that)")
_RELATION = re.compile(r"[=<>≤≥≈≠]|\\[lg]e|\\approx")

_CONCLUSION = re.compile(
    r"(?i)\b(?:final|answer|optim|conclu|best\b|(?:min|max)(?:im|\b)(?!.*[<>≤≥]))"
)
_DERIVATIVE = re.compile(
    r"\b([Lf])['′’]?_?\{?(\\?[^\W\d_]+)(_?[\dij₀-₉]*)\}?(?:\([^()=]*\))?(?= *=)"
)
# In "x(λ) = λ/2" the bracket holds an argument. Only in "x(λ) = 0" may it hold a factor.
_NAME = r"\\?[^\W\d_]+_?[\d₀-₉]*"
_ARGUMENTS = re.compile(
    rf"((?:^|[,;⇒>]|and ) *({_NAME})(?:\^?\*)?)\({_NAME}(?:, *{_NAME})*\)(?= *=(?! *0$))"
)

# "corner (4, 0):" or "at x = 4, y = 0:" says where the rest of the line is meant.
_PLACE_WORDS = r"(?:(?:at|in|for|the|corner|vertex|point|candidate|[A-Z](?![\w(]*[\w=]))\b *)*"
_AT_POINT = re.compile(
    rf"(?i:{_PLACE_WORDS})(?:[A-EOP]\d? *=? *)?(\((?:[^()A-Za-z]|sqrt\([\d.]+\))+\))"
    r" *(?:[:,]|->|→|=>|⇒|gives|has|(?=[fzZ] *=)|$) *"
)
_AT_VALUES = re.compile(r"(?i)(?:(?:at|for|when) +)?([^:]*=[^:]*):(?!=) *")
_POINT_AND_VALUE = re.compile(r"((?:\w+ *= *[-\d./]+ *, *){2,})([fzZ] *=[^,]*)")
_OF_A_PLACE = re.compile(
    r"(?i)\b(?:corner|vertex|candidate|iteration|tableau|(?:in)?active|binding)\b.*:$"
)

# Other ways to write L, g, a comma and the optimal value.
_SPELLINGS = {
    r"\\(?:mathcal|mathscr|cal) *\{? *L *\}?|[ℒ𝓛]|\bL_\{?[Pp]\}?(?= *[=(])": "L",
    r"\bL_\{?[Dd]\}?(?= *[=(])": "g",
    r"\b[fzZ]_\{?(?:min|max|opt)\b\}?(?= *=)": "value",
    r",? *\bi\.e\.,?": ",",
    r"(?i)\b(?:min|max)(?: +[fz](?:\([\w, ]*\))?)? *=(?=[^A-Za-z]*$)": "value =",
}


class TypedLine(NamedTuple):
    """The `formula` of a line is "" if it has none that can be read.

    `opens` is "case", "suppose" or "if" where the line makes an `assumption`. A line that
    `rejects` says that its formula cannot be so, and one that `concludes` speaks of the optimum.
    One that `is_qualified` has a label that may change its meaning, such as "corner A:".
    """

    number: int
    text: str
    formula: str = ""
    opens: str = ""
    assumption: str = ""
    rejects: bool = False
    concludes: bool = False
    is_qualified: bool = False

    @property
    def starts_program(self) -> bool:
        """Whether it begins with min or max."""
        return bool(_PROGRAM.match(self.formula))

    def continues(self, before: "TypedLine") -> bool:
        """Whether it plainly belongs to the problem that the line before has begun."""
        indent, earlier = (len(each.text) - len(each.text.lstrip()) for each in (self, before))
        return bool(_SUBJECT_TO.match(self.text)) or indent > earlier


def lines_of(text: str, known: Collection[str], unknowns: Collection[str]) -> list[TypedLine]:
    """The lines that are not blank. `known` holds the problem's names, its `unknowns` too."""
    rows = text.replace("\\\\\n", "\n").splitlines()
    if len(text) > MAX_CHARACTERS or len(rows) > MAX_LINES:
        raise InputError(
            f"The working is past the limit of {MAX_LINES} lines or {MAX_CHARACTERS:,} characters. "
            "Leave out some steps."
        )
    words = Vocabulary(text, known)
    lines, count = list[TypedLine](), 0
    for number, row in enumerate(rows, 1):
        # "x + y = 3 (2)" has no factor 2 if the equations are numbered, and this is the next.
        tag = _LAST_NUMBER.search(row := row.rstrip())
        is_tag = tag and (tag["dots"] or count < int(tag["number"]) <= len(lines) + 1)
        if tag and is_tag:
            count = int(tag["number"])
            lines.append(_line(number, row[: tag.start()], words)._replace(text=row))
        elif row:
            lines.append(_line(number, row, words))
    plain = partial(_ARGUMENTS.sub, partial(_without_arguments, unknowns))
    lines = [line._replace(formula=plain(line.formula)) for line in lines]
    for k, line in enumerate(lines[1:], 1):
        head, has_equation, _ = lines[k - 1].formula.partition("=")
        if line.formula.startswith("=") and has_equation and not _RELATION.search(head):
            lines[k] = line._replace(formula=head + line.formula)  # it goes on from the line above
    # Of several lines such as "x = 5, y = 0, z = 15", only the last gives the answer.
    corners = [k for k, line in enumerate(lines) if _is_corner(line, words)]
    for k in corners[:-1]:
        point, value = _POINT_AND_VALUE.fullmatch(lines[k].formula).groups()  # type: ignore[union-attr]
        lines[k] = lines[k]._replace(opens="suppose", assumption=point.rstrip(", "), formula=value)
    if corners[1:]:
        lines[corners[-1]] = lines[corners[-1]]._replace(concludes=True)
    # Inside a case, "the solution" may be that of its equations. In the last line it is the answer.
    if lines and not lines[-1].rejects and re.search(r"(?i)solution|\w\* *=", lines[-1].text):
        lines[-1] = lines[-1]._replace(concludes=True)
    return lines


def _is_corner(line: TypedLine, words: Vocabulary) -> bool:
    """Whether the line only gives a point, and the objective there."""
    match = _POINT_AND_VALUE.fullmatch(line.formula)
    return bool(match and match[2][0] not in words.known and not (line.opens or line.concludes))


def _line(number: int, text: str, words: Vocabulary) -> TypedLine:
    rest, opens, assumption = _after(_BULLET, " ".join(text.split())), "", ""
    for pattern, spelling in _SPELLINGS.items():
        rest = re.sub(pattern, spelling, rest)
    rest = re.sub(
        r"(?i)\b(?:answer|solution|optimum)(?: is(?: at)?|:) *(?=\()(?![^=]*=)", "point = ", rest
    )
    rest, is_qualified = _DERIVATIVE.sub(partial(_as_derivative, words), rest), False
    if not words.known & {"z", "f"}:  # z(4, 0) is the objective there
        rest = re.sub(r"\b[zZ](?=\([^()]*,)", "f", rest)
    is_case = _CASE.match(_without_lead_in(rest))
    if (
        not is_case
        and (match := _AT_POINT.match(rest))
        and "," in match[1]
        and (rest[match.end() :] or rest.endswith(":"))
    ):
        opens, assumption, rest = "suppose", f"point = {match[1]}", rest[match.end() :]
    elif not is_case and (match := _AT_VALUES.match(rest)):
        opens, assumption, rest = "suppose", _formula(match[1], words), rest[match.end() :]
    elif not is_case and _OF_A_PLACE.search(rest):
        opens, rest = "suppose", ""
    elif not is_case and (match := _LABEL.match(rest)):
        is_qualified, rest = not _only_introduces(match[0]), rest[match.end() :]
    if not opens and (match := _CASE.match(rest := _without_lead_in(rest))):
        opens = {"case": "case", "if": "if"}.get(match[1].lower(), "suppose")
        assumption, rest = [*_AFTER_CASE.split(rest[match.end() :], maxsplit=1), ""][:2]
        assumption = _formula(re.sub(r"^\(([^()]*)\) *$", r"\1", assumption), words)
    rejects = bool(_REJECTION.search(text))
    concludes = bool(_CONCLUSION.search(text)) and not rejects
    return TypedLine(
        number, text, _formula(rest, words), opens, assumption, rejects, concludes, is_qualified
    )


def _as_derivative(words: Vocabulary, match: re.Match[str]) -> str:
    """∂L/∂y for L_y, Ly or L'y."""
    name = match[2].lstrip("\\")
    is_name = name in words.stems or name in SPELLINGS or len(name) == 1
    is_own_word = match[0] in words.stems
    return f"∂{match[1]}/∂{match[2]}{match[3]}" if is_name and not is_own_word else match[0]


def _without_arguments(unknowns: Collection[str], match: re.Match[str]) -> str:
    """x for x(λ), if x is an unknown."""
    stem = symbol_of(match[2].lstrip("\\").rstrip("_0123456789₀₁₂₃₄₅₆₇₈₉"))
    return match[1] if stem in {name.rstrip("0123456789") for name in unknowns} else match[0]


def _only_introduces(label: str) -> bool:
    """Whether a label is like "Step 2:", "Final answer:" or "∂L/∂x:"."""
    rest = re.sub(rf"(?i)\b(?:{'|'.join(_INTRODUCING.split())}|step \d+|wrt|for \w)\b", "", label)
    return bool(re.fullmatch(r"[\s:.,]*|\s*[∂d]L */ *[∂d]\S+ *:\s*", rest))


def _formula(text: str, words: Vocabulary) -> str:
    text = re.sub(r" +\((?:a |the )?m(?:in|ax)(?:imum)?\)\W*$", "", _without_lead_in(text.strip()))
    if (remark := _REMARK.search(text)) and (
        remark[0].strip() in "✓✗" or any(_prose(remark[0], words))
    ):
        text = text[: remark.start()]
    text = re.sub(r"^(?:⇒|=>|->|∴)\s*|(?<!\.)[.,;:]$", "", text).strip()
    text = re.sub(
        r"(?i)\b(?:with )?(?:the )?(?:optimal )?value (?:is |of )?(?=[-−\d])", ", value = ", text
    )
    text = re.sub(r", *,", ",", text).lstrip(", ")
    if _PROGRAM.match(text) or _SUBJECT_TO.match(text):
        bare = _after(_SUBJECT_TO, _after(_PROGRAM, text))
        return "" if any(_prose(re.sub(r"subject +to|such +that", "", bare), words)) else text
    return text if _RELATION.search(text) and not any(_prose(text, words)) else ""


def _without_lead_in(text: str) -> str:
    rest = _after(_LEAD_IN, text)
    says_value = re.search(
        r"(?i)\b(?:value|minimum|maximum)(?: is|:)? *$", text[: len(text) - len(rest)]
    )
    return f"value = {rest}" if says_value and rest and not _RELATION.search(rest) else rest


def _after(pattern: re.Pattern[str], text: str) -> str:
    return text[match.end() :] if (match := pattern.match(text)) else text


def _prose(text: str, words: Vocabulary) -> Iterator[str]:
    """The words that are no names, and no products of names."""
    for word in re.findall(r"(?<![\\_^A-Za-z{])[A-Za-z]{2,}", text):
        if (
            word in words.stems
            or word in _OF_FORMULAS
            or (re.fullmatch(r"d[A-Za-z]\w*", word) and "/" in text)
        ):
            continue
        if (word.lower() in _SHORT_WORDS and word not in ("by", "Ax")) or words.splits(word) == [
            [word]
        ]:
            yield word
