"""What stands beside a constraint and is no part of it: a label, an equation number or a bullet.

In brackets, each of these could also be a factor. Words are a label if they name no unknown. A
number is one if the text counts on from it, as (1.2) and (1.3) do. A doubtful case is refused.
"""

import re
from functools import cached_property
from itertools import pairwise

from svmqp.display.letters import symbol_of
from svmqp.language.scanning.prose import CLAUSE_END, GAP
from svmqp.language.scanning.scanner import Scanner
from svmqp.language.words import FUNCTIONS, KEYWORDS, WORD

_NUMBER = r"[1-9]\d{0,2}(?:\.\d{1,3}){0,2}"
_NO_KEYWORD = rf"(?!(?:{'|'.join(KEYWORDS.keys() - {'in'})}|except|unless|not)\b)"
_WORDS = r"[^\W\d_]{2}(?:[\w ,.'^\a]|(?<=[^\W\d]{2})[-/](?=[^\W\d]{2})){0,80}?"
_TAG = (
    rf"[(\[]{GAP}({_NUMBER}[a-z]?|\w{{1,40}}|\w_\{{\w+\}}|[*^†]+|{_NO_KEYWORD}{_WORDS}){GAP}[)\]]"
)
_ENDS = rf"(?=(?:{GAP}[(\[][^()\[\]\n]*[)\]])?{GAP}{CLAUSE_END})"  # another tag may follow
_AFTER = re.compile(rf"(?P<leader>[-….]{{1,80}} ?)?{_TAG}{_ENDS}")
_BEFORE = re.compile(
    rf"(?:{_TAG}|({_NUMBER}(?=\.[^\d])|{_NUMBER}(?=[):])"
    r"|[A-Za-z](?=\))|[ivx]+|II+|IV|I(?=\. ))[.):])"
)
_COLON = re.compile(
    r"([^\W\d][\w*]*(?:[ -]\w+(?:\.\w+)*){0,5})(_\{\w+\}|\^\{[-+*]\})?"
    rf"(?: \([\w ]+\))?{GAP}:"
)
_OTHER_FACTORS = re.compile(r"[^\n;,]*?[-+] *(?:[(\[]-?[\d.]+[)\]]|\d+\.) *[^\W\d]")
_LINE_NUMBERS = re.compile(r"1- .*\n *2- |1 +[^\W_].*\n *2 +[^\W_].*\n *3 +[^\W_]")
_MOST_WORDS = 6  # of a label. More are a remark, which is left out


class Labels:
    """The rules for the labels of the text that the `scanner` reads."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner

    def read(self) -> bool:
        """Take a label, if one starts here."""
        scanner = self.scanner
        if scanner.open or scanner.mode not in ("problem", "formula"):
            return False
        if scanner.starts_clause and self._with_colon():
            return True
        if scanner.mode != "problem":
            return False
        if scanner.starts_clause:
            return bool(scanner.take(_AFTER)) or self._bullet() or self._before()
        is_complete = scanner.after_operand or scanner.last in ("FREE", "REALS")
        return is_complete and (self._after() or self._multiplier())

    def _with_colon(self) -> bool:
        """flour: 2x + y ≤ 10."""
        match = self.scanner.sees(_COLON)
        if not match or match[1].split()[0].lower() in KEYWORDS:
            return False
        if not self.scanner.has_sense and match[1].split()[0] in ("min", "max"):
            return False
        self.scanner.at = match.end()
        suffix = (match[2] or "").strip("_^{}").replace("+", "⁺").replace("-", "⁻")
        name = match[1].removesuffix("_i")
        name += "" if suffix in self.scanner.indices else suffix
        self.scanner.add("LABEL", symbol_of(name))
        return True

    def _bullet(self) -> bool:
        """A dash is a minus sign, unless it starts each line as the dashes of a list do."""
        scanner = self.scanner
        is_first = scanner.has_sense and all(
            token.kind != "RELATION" for token in scanner.found[-9:]
        )
        starts_line = scanner.before.rstrip(" ").endswith("\n")
        if scanner.source.typed[scanner.place] in "-–" and starts_line:
            in_list = r"(?:- [^\n]*\n *){2}- |- [^\n]*\n *- [^\n]*\s*$"
            if scanner.sees(in_list) or (is_first and scanner.sees(r"- [^\n]*\s*$")):
                raise scanner.two_readings("a list, without the dashes", "minus signs, as in -x")
        if starts_line and scanner.sees(_LINE_NUMBERS):
            raise scanner.two_readings('a label, as in "1) …"', "a number in the formula")
        return bool(scanner.take(r"[*·] "))

    def _before(self) -> bool:
        """(1) x ≤ 4, and likewise [1], (a), (flour), 1., 1) and ii."""
        scanner = self.scanner
        match = scanner.sees(_BEFORE)
        follows = match and re.compile(r"(:?)( *)([-\w\a(|‖⌹∑])").match(scanner.text, match.end())
        if not (match and follows) or (scanner.found and scanner.found[-1].text == ","):
            return False
        tag, is_spaced = match[1] or match[2], bool(follows[2])
        if follows[1] or (match[2] and match[0][-1] != "."):
            is_label = True
        elif tag[0].isdigit():
            is_label = self._is_number(match, is_spaced, follows[3])
        elif is_label := is_spaced and self._is_new(tag):
            pass
        elif is_spaced and match[1] and follows[3] != "-" and "," not in tag:
            raise scanner.two_readings(f'a label, as in "{tag}: …"', f"a factor, as in {tag}*…")
        if is_label:
            scanner.at = match.end() + len(follows[1])
            if not scanner.sees(rf"{GAP}{_COLON.pattern}"):
                self._name_row(tag)
        return is_label

    def _is_number(self, match: re.Match[str], is_spaced: bool, following: str) -> bool:
        """Whether the (2) in "(2) x + y ≤ 1" is the number of the row, and does not multiply x."""
        scanner, tag = self.scanner, match[1] or match[2]
        has_factors, is_counted = bool(scanner.sees(_OTHER_FACTORS)), tag in self._counted
        if has_factors != is_counted:
            return is_counted
        is_no_factor = (
            following.isdigit() or tag.count(".") > 1 or (tag == "1" and following != "-")
        )
        if is_no_factor or (not has_factors and is_spaced and match[2]):
            return True
        raise scanner.two_readings('a label, as in "c1: …"', f"a factor, as in {tag}*…")

    def _after(self) -> bool:
        """x ≤ 4 (flour), and likewise (1), [1], (*) and … (1)."""
        scanner, match = self.scanner, self.scanner.sees(_AFTER)
        if not match or not {"RELATION", "SENSE", "FREE", "REALS"} & scanner.clause:
            return False
        tag, is_objective = match[2], "SENSE" in scanner.clause
        if re.search(r"\b(?:free|unrestricted)$", tag):
            raise scanner.error('Write this after a comma, as in "x >= 0, y free".')
        if re.fullmatch(f"{_NUMBER}[a-z]?", tag):
            is_label = self._is_number_after(match)
        elif not WORD.search(tag):
            is_label = not tag.isdigit()
        else:
            is_label = self._is_word_after(match, is_objective)
        if is_label:
            scanner.at = match.end()
            if "RELATION" in scanner.clause and not re.fullmatch(_NUMBER, tag):
                self._name_row(tag)
        return is_label

    def _is_word_after(self, match: re.Match[str], is_objective: bool) -> bool:
        """Whether the (u) in "x ≤ 4 (u)" is the label of the row, and does not multiply 4."""
        scanner, tag, leader = self.scanner, match[2], match["leader"]
        if leader == "-" or not (scanner.spaced or scanner.last == "NUMBER"):
            return False
        is_term = not (scanner.spaced or leader) or (is_objective and tag.islower())
        if is_term and re.fullmatch(r"\d*[^\W\d]\d*", tag):
            return False
        if self._is_new(tag):
            return True
        if not is_objective and scanner.spaced and scanner.last == "NUMBER" and "," not in tag:
            raise scanner.two_readings(f'a label, as in "{tag}: …"', f"a factor, as in *{tag}")
        return False

    def _is_number_after(self, match: re.Match[str]) -> bool:
        """Whether the (2) in "x ≤ 4 (2)" is the number of the row, and does not multiply 4."""
        scanner, tag, leader = self.scanner, match[2], (match["leader"] or "").strip()
        if leader == "-" and tag not in self._counted:
            if not scanner.spaced or match["leader"] != "-":
                return False
            raise scanner.two_readings("an equation number", f"a term, as in - {tag}")
        is_no_factor = tag == "1" or tag.count(".") > 1 or scanner.found[-1].text == "0"
        is_apart = scanner.before.endswith("  ") or not scanner.after_operand
        if leader or (scanner.spaced and (is_no_factor or is_apart or tag in self._counted)):
            return True
        if tag[-1].isalpha():
            return scanner.spaced and self._is_new(tag)
        if scanner.spaced or scanner.last == "NUMBER":
            raise scanner.two_readings("an equation number", f"a factor, as in *{tag}")
        return False

    def _multiplier(self) -> bool:
        """x ≤ 4 : λ. After a wide gap, λ could also be a factor."""
        scanner = self.scanner
        is_row = "RELATION" in scanner.clause and "SENSE" not in scanner.clause
        match = is_row and scanner.take(rf":{GAP}(?!\d)(\w+|\w_\{{\w+\}})(?={GAP}(?:$|[\n;]))")
        if match:
            self._name_row(match[1])
        elif is_row and scanner.last == "NUMBER" and scanner.before.endswith("  "):
            alone = scanner.sees(rf"(?!st\b)([^\W\d]\w*(?:\{{\w+\}})?){GAP}(?:$|\n)")
            if alone and scanner.text.count(alone[1]) == 1 and alone[1] not in scanner.words.known:
                raise scanner.two_readings(f'a label, as in "{alone[1]}: …"', "a factor, after a *")
        return bool(match)

    def _name_row(self, tag: str) -> None:
        words = re.findall(r"\w+(?:[-.]\w+)*", re.sub(r"_\{?(\w+)\}?$", _index_or_name, tag))
        is_free = not {"SENSE", "LABEL"} & self.scanner.clause
        if self.scanner.has_sense and is_free and 0 < len(words) < _MOST_WORDS:
            if words[0][0].isdigit() or words[0].lower() in KEYWORDS:
                words.insert(0, "constraint")
            self.scanner.begin_clause_with("LABEL", symbol_of(" ".join(words)))

    @cached_property
    def _counted(self) -> set[str]:
        """The numbers at the start or the end of a clause that go up by one."""
        start, tag = r"(?:^|[\n;:]|\bst\b)[ \a]*", rf"({_NUMBER}[a-z]?)"
        patterns = rf"{start}[(\[]?{tag}(?:[)\]]|\.(?!\d))", rf"[(\[]{tag}[)\]]{_ENDS}"
        found = (re.findall(pattern, self.scanner.text) for pattern in patterns)
        pairs = (pair for tags in found for pair in pairwise(tags) if pair[1] == _next(pair[0]))
        return {tag for pair in pairs for tag in pair}

    def _is_new(self, tag: str) -> bool:
        """Whether some name in these brackets occurs nowhere else, so that they hold a label."""
        splits = self.scanner.words.splits
        return any({*splits(word)[0]} - self._names for word in WORD.findall(tag))

    @cached_property
    def _names(self) -> set[str]:
        """The names that are known, or occur outside all that could be a label."""
        rest = re.sub(rf"(?<=[ \d\a…-]){_TAG}{_ENDS}", " ", self.scanner.text)
        rest = re.sub(rf"(?:^|(?<=[\n;.:])|(?<=\bst))[ \a]*{_BEFORE.pattern}", " ", rest)
        words = (word for word in WORD.findall(rest) if word.lower() not in KEYWORDS | FUNCTIONS)
        found = {name for word in words for name in self.scanner.words.splits(word)[0]}
        return self.scanner.words.stems | found


def _next(tag: str) -> str:
    """1.3 for 1.2, and 2b for 2a."""
    if tag[-1].isalpha():
        return tag[:-1] + chr(ord(tag[-1]) + 1)
    return re.sub(r"\d+$", lambda last: str(int(last[0]) + 1), tag)


def _index_or_name(match: re.Match[str]) -> str:
    """The label αᵢ is α, and λ₁ is λ1."""
    return "" if match[1] in ("i", "j", "k") else f"_{match[1]}"
