"""An LP file, rewritten in the part of the format that HiGHS reads without fault.

HiGHS takes a variable called st for a heading, and refuses names such as x[0] and rows with two
sides. So each name gets a plain alias, and such a row becomes two.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from svmqp.errors import InputError

_HEADINGS = {
    "min": r"min(imi[sz]e|imum)?",
    "max": r"max(imi[sz]e|imum)?",
    "st": r"subject\s+to|such\s+that|st\.?|s\.t\.?",
    "bounds": r"bounds?",
    "general": r"gen(erals?)?|integers?",
    "binary": r"bin(ary|aries)?",
    "semi": r"semi-continuous|semis?",
    "sos": r"sos",
    "end": r"end",
}
_HEADING = re.compile("|".join(f"(?P<{key}>{words})" for key, words in _HEADINGS.items()), re.I)
_TOKEN = re.compile(
    r"""(?P<name>(?:subject\s++to|such\s++that|semi-continuous))(?:\s*+:|(?!\S))
    | (?<!\S)(?P<label>[^\s:<>=]++)\s*+:(?!:)
    | (?P<number>(?:\d++\.?\d*+|\.\d++)(?:e[+-]?\d++)?|inf(?:inity)?(?![^\s<>=]))
    | (?P<comparison>[<>=]++)
    | (?P<sign>[+-])
    | (?P<operator>\]\s*+/|[][*^:])
    | (?P<word>(?:[^][\s+*^<>=:(-]|\([^\s()]*+\)|\(|\[[^][*^<>=]*+\])++)""",
    re.I | re.X,
)
_COMMENT = re.compile(r"\\.*|/\*(?s:.*?)(\*/|\Z)")
_LONGEST_NAME = 1000
_SYMBOLS = str.maketrans({"≤": "<=", "≥": ">="})


class LpToken(NamedTuple):
    """A word, number or sign. Its `kind` is a group of the pattern above, or "heading"."""

    kind: str
    text: str
    line: int


class AliasedText:
    """`text` is for HiGHS, and `restored` puts the user's names back into what it says.

    `origins` has, for each line of `text`, the number of the user's line.
    """

    def __init__(self, text: str) -> None:
        self._aliases: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._row_names: set[str] = set()
        self._rows = 0
        text = "\n".join(text.translate(_SYMBOLS).splitlines())
        lines = _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text).split("\n")
        _refuse_lp_solve(lines)
        tokens = [
            LpToken(kind.replace("word", "name"), match[kind], number)
            for number, line in enumerate(lines, 1)
            for match in _TOKEN.finditer(line)
            if (kind := match.lastgroup)
        ]
        self.origins: list[int] = []
        written: list[list[str]] = []
        for heading, body in _sections(tokens):
            if heading.text == "st":
                body = [token for row in _rows(body) for token in self._one_sided(row)]
            for before, token in zip([heading, heading, *body], [heading, *body], strict=False):
                same_line = before.line == token.line and before.kind != "heading"
                if not same_line or token.kind == "label":
                    written.append([])
                    self.origins.append(token.line)
                is_free = heading.text == "bounds" and same_line and before.kind == "name"
                is_free = is_free and token.text.lower() == "free"
                written[-1].append(token.text if is_free else self._written(token))
        self.text = "".join(" ".join(words) + "\n" for words in written)

    def restored(self, text: str) -> str:
        """The text with the user's name in place of each alias."""
        return re.sub(r"\bn\d+_", lambda match: self._names.get(match[0], match[0]), text)

    def _written(self, token: LpToken) -> str:
        if token.kind not in ("name", "label"):
            return token.text
        if token.kind == "name" and token.text not in self._aliases:
            _refuse_formula(token)
        alias = self._aliases.setdefault(token.text, f"n{len(self._aliases)}_")
        self._names[alias] = token.text
        return f"{alias}:" if token.kind == "label" else alias

    def _one_sided(self, row: list[LpToken]) -> list[LpToken]:
        """The row with a label. A row such as 2 <= x + y <= 5 becomes two."""
        self._rows += 1
        name, line = f"row {self._rows}", row[0].line
        if row[0].kind == "label":
            name, row = row[0].text, row[1:]
        if name in self._row_names:
            raise InputError(f"Line {line} names the row {name!r:.40} again. Give it another name.")
        self._row_names.add(name)
        at = [i for i, token in enumerate(row) if token.kind == "comparison"]
        if len(at) != 2:
            return [LpToken("label", name, line), *row]
        first, middle, last = row[: at[0]], row[at[0] + 1 : at[1]], row[at[1] + 1 :]
        directions = {row[i].text.strip("=") for i in at}
        if directions not in ({"<"}, {">"}):
            raise InputError(
                f"Line {line} has a row with two comparisons that do not point the same way. "
                "Write it as in 2 <= x + y <= 5."
            )
        low, high = (first, last) if directions == {"<"} else (last, first)
        sides = [(f"{name} (lower)", ">=", low), (f"{name} (upper)", "<=", high)]
        if [token.text for token in low] == [token.text for token in high]:
            sides = [(name, "=", low)]
        return [
            token._replace(line=line)
            for label, sign, side in sides
            for token in (
                LpToken("label", label, 0),
                *middle,
                LpToken("comparison", sign, 0),
                *side,
            )
        ]


def _sections(tokens: list[LpToken]) -> list[tuple[LpToken, list[LpToken]]]:
    """Each heading with its tokens. A word such as st is a name unless it can begin a section."""
    sections: list[tuple[LpToken, list[LpToken]]] = []
    seen: set[str] = set()
    candidates = {
        i: match.lastgroup
        for i, token in enumerate(tokens)
        if token.kind in ("name", "label") and (match := _HEADING.fullmatch(token.text))
    }
    last_alone = {key: i for i, key in candidates.items() if _is_alone(tokens, i)}
    for i, token in enumerate(tokens):
        if "end" in seen:
            raise InputError(f"Line {token.line} comes after End. Move End to the end of the file.")
        key = candidates.get(i)
        if key and key not in seen and (i == 0 or _begins_section(tokens, i, key, last_alone)):
            seen |= {key, "min", "max"}
            sections.append((LpToken("heading", key, token.line), []))
        elif sections:
            sections[-1][1].append(token)
        else:
            raise InputError(
                f"Line {token.line} has {token.text!r:.40}, but an LP file begins with Minimize or "
                "Maximize. A comment begins with \\."
            )
    return sections


def _begins_section(
    tokens: list[LpToken], i: int, key: str, last_alone: dict[str | None, int]
) -> bool:
    token, before = tokens[i], tokens[i - 1]
    if len(token.text.split()) > 1:
        return True
    if before.kind in ("sign", "comparison") or before.text == "*":
        return False
    ends_row = any(other.kind == "comparison" for other in tokens[max(i - 3, 0) : i - 1])
    if before.line == token.line and before.kind in ("number", "label") and not ends_row:
        return False  # it has a coefficient, or it begins a row
    after = tokens[i + 1] if i + 1 < len(tokens) and tokens[i + 1].line == token.line else None
    if after and (after.kind == "comparison" or after.text.lower() in ("free", "*", "^")):
        return False
    if key in ("st", "bounds"):
        # Of several such words, the heading is one that stands alone on its line.
        names_a_row = key == "bounds" and token.kind == "label" and after is not None
        return not names_a_row and last_alone.get(key, 0) <= i
    return token.kind != "label" and not (after and after.kind == "sign")


def _is_alone(tokens: list[LpToken], i: int) -> bool:
    return sum(token.line == tokens[i].line for token in tokens[i - 1 : i + 2]) == 1


def _rows(tokens: list[LpToken]) -> Iterator[list[LpToken]]:
    """A row ends with the number that follows a comparison, once it has had a variable."""
    row: list[LpToken] = []
    has_variable = is_right_side = False
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        if token.kind == "label" and row:
            yield row
            row, has_variable, is_right_side = [], False, False
        row.append(token)
        has_variable = has_variable or token.kind == "name"
        is_right_side = is_right_side or (has_variable and token.kind == "comparison")
        if is_right_side and token.kind in ("name", "number"):
            goes_on = after and after.line == token.line and after.kind != "label"
            if token.kind == "name" or goes_on:
                raise InputError(
                    f"Line {token.line} has more than one number on the right side of a row. Put "
                    "the variables on the left and one decimal on the right, as in x - y <= 0.5."
                )
            yield row
            row, has_variable, is_right_side = [], False, False
    if row:
        yield row


def _refuse_lp_solve(lines: list[str]) -> None:
    ends = any(re.search(r";\s*+(//|$)", line) for line in lines)
    if ends and any(re.match(r"(?i)\s*+(min|max)\w*+\s*+:", line) for line in lines):
        raise InputError(
            "This is lp_solve's dialect of LP, with 'max:' and semicolons. svmqp reads CPLEX's "
            "dialect, which has the headings Maximize, Subject To and End, and no semicolons. "
            "Rewrite the file so, or save it from lp_solve as MPS."
        )


def _refuse_formula(name: LpToken) -> None:
    """LP allows most signs in a name, so that x/2, x² and 2(x + y) would make new variables."""
    if len(name.text) > _LONGEST_NAME:
        raise InputError(
            f"Line {name.line} has a name that is past the limit of {_LONGEST_NAME:,} characters. "
            "Shorten it."
        )
    outside = re.sub(r"[(\[{].*[)\]}]", "", name.text[1:])  # as in x(1,2), which is a name
    if re.search(r"[(),;/²³·×–½]", name.text[:1] + outside):
        raise InputError(
            f"On line {name.line}, {name.text!r:.60} would be the name of one variable. Write each "
            "term as a decimal and a name, such as 0.5 x, and the quadratic terms as "
            "[ 2 x^2 + 4 x * y ] / 2."
        )
