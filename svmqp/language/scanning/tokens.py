"""Text as the tokens of the grammar.

What a sign means can depend on its neighbours: a bar opens or closes, a space in [1 -2] separates
two entries, and a new line ends a constraint unless the formula plainly goes on.
"""

import re
from collections.abc import Iterable

from svmqp.display.text import printable
from svmqp.language.mistakes import MAX_CHARACTERS, TextError
from svmqp.language.scanning import prose, shorthand
from svmqp.language.scanning.labels import Labels
from svmqp.language.scanning.names import add_function, read_subscript, read_word
from svmqp.language.scanning.numerals import read_number
from svmqp.language.scanning.prose import CLAUSE_END, END, GAP, HAS_RELATION, SENSE
from svmqp.language.scanning.scanner import Lexeme, Mode, Scanner
from svmqp.language.scanning.spelling import Source

_KINDS = {
    **dict.fromkeys("+-", "SIGN"),
    **dict.fromkeys("*·∘", "TIMES"),
    **dict.fromkeys("≤≥=<>≠≈", "RELATION"),
    **{sign: sign for sign in "/^'"},
    **{"∞": "NAME", "⌹": "FRACTION", "∂": "PREFIX", "∇": "NABLA", "∈": "_IN"},
}
_NEEDS_MORE = {"SIGN", "TIMES", "RELATION", "/", "LABEL", "SENSE"}
_REALS = re.compile(
    rf"(?:[ℝR](?:\^?[\dmnd]{END})??(?=[_^]*\{{?[+≥]|{END})|reals?\b)"
    r"((?:\^\{?\w+\}?)?(?:[_^]?\+(?!\+)|[_^]\{(?:\+|≥ *0)\}))?"
)
_TRANSPOSE = re.compile(r"\^ *(?:\{[ \a]*[Tt'][ \a]*\}|\a?[T']|t(?![a-z]{2}))|\.T\b")
_MARK = re.compile(
    r"[\^_](?:\{([-+*])\}|([*+])(?![\d.])|(-)(?= |$|[,_)]))"
    r"|(\*)(?= *(?:$|[\n=≤≥≈∈,;)_^'/|‖]|[-+] ))"  # a star that no factor follows
)
_IS = r"(?:(?:is|are) +)?"
_FREE = re.compile(
    rf"(?:{_IS}(?:free|unrestricted|unconstrained|arbitrary|real|urs|u\.r\.s)(?: in sign)?|≷ *0)"
    rf"(?={GAP}(?:\(|{CLAUSE_END}))"
)
_SIGN_IN_WORDS = re.compile(
    rf"{_IS}(non-? ?(?:neg|pos)(?:ative|itive)?|positive|negative)(?={GAP}(?:\(|{CLAUSE_END}))",
    re.I,
)
_ALL = re.compile(
    r"(?:all|both)(?: the)?( +(?:variables|vars|unknowns)\b| +(?=(?:are )?non-? ?(?:neg|pos)))?"
    r"(?(1)| +(?=[^\W\d]))",
    re.I,
)
_DERIVATIVE = re.compile(r"d([LgfW])( */ *|\}\{)d(?=[^\W\d])")
# Two constraints side by side, with a wide gap in the place of a comma.
_TWO_COLUMNS = re.compile(
    r"[≤≥=][ \t]*-?[\d.]+ *\t[ \t]*(?=[^\W\d](?:(?!\bfor\b)[^\n;,:≤≥=])*[≤≥=])"
)


def tokens(text: str, known: Iterable[str] = (), mode: Mode = "formula") -> list[Lexeme]:
    """The tokens of a "problem", of a "formula", of "numbers", or of a "list" of numbers."""
    if len(text) > MAX_CHARACTERS:
        raise TextError(
            f"The text is past the limit of {MAX_CHARACTERS:,} characters. Give data as arrays."
        )
    scanner = Scanner(_rewritten(text, known, mode), known, mode)
    labels = Labels(scanner)
    while scanner.at < len(scanner.text):
        scanner.start = scanner.at
        if scanner.text[scanner.at] in " \a":
            scanner.spaced = scanner.spaced or scanner.text[scanner.at] == " "
            scanner.at += 1
        elif not (labels.read() or _phrase(scanner) or read_number(scanner) or read_word(scanner)):
            _sign(scanner)
    return scanner.finished()


def _rewritten(text: str, known: Iterable[str], mode: Mode) -> Source:
    source = Source(prose.without_comments(text) if mode == "problem" else text)
    if mode == "problem":
        source.replace(r"[\s\a]{2,}", _one_gap)
        source.replace(_TWO_COLUMNS, lambda match: f"{match[0]};")
    source.replace("\t", "  " if mode == "problem" else " ")
    if mode in ("problem", "formula"):
        source.replace(_DERIVATIVE, lambda match: f"∂{match[1]}{match[2]}∂")
        prose.reword_formula(source)
        shorthand.rewrite_ranges(source)
    if mode == "problem":
        prose.reword_problem(source, known)
        shorthand.rewrite_problem(source, known)
    return source


def _one_gap(match: re.Match[str]) -> str:
    """A run of empty lines or of gaps as one, which keeps the patterns after it quick."""
    gap = match[0]
    if "\n" in gap:
        return "\n"
    return gap if len(gap) < 5 else "\t" if gap.strip("\a") else "\a"


def _phrase(scanner: Scanner) -> bool:
    """Take what is more than one word or sign, such as "for all i" or "is free"."""
    first, is_problem = scanner.text[scanner.at], scanner.mode == "problem"
    if scanner.mode in ("numbers", "list") or not (first.isalpha() or first in "∀≷"):
        return False
    if is_problem and scanner.starts_clause and not scanner.has_sense and _sense(scanner):
        return True
    if scanner.after_operand and scanner.take(_FREE):
        scanner.add("FREE")
    elif scanner.after_operand and (match := scanner.take(_SIGN_IN_WORDS)):
        signs = "≥≤" if match[1].lower().startswith("non") else "<>"
        scanner.add("RELATION", signs["pos" in match[1].lower()])
        scanner.add("NUMBER", "0")
    elif is_problem and (match := scanner.take(_ALL)):
        if match[1]:  # "all variables ≥ 0", while "all xᵢ ≥ 0" needs no word
            scanner.add("NAME", "all")
    elif match := scanner.take(r"∀([a-z](?:,[i-nt])*)(=(?=[^\n;]{1,20}…))?"):
        _quantifier(scanner, match[1], has_range=bool(match[2]))
    elif scanner.last == "_IN" and (match := scanner.take(_REALS)):
        scanner.add("REALS", "+" if match[1] else "ℝ")
        if not match[1] and (size := re.fullmatch(r"[ℝR]\^?(\w)", match[0])):  # R3 and Rn
            scanner.add("^")
            scanner.add("NUMBER" if size[1].isdigit() else "NAME", size[1])
    else:
        return False
    return True


def _sense(scanner: Scanner) -> bool:
    if match := scanner.take(GAP + SENSE):
        scanner.begin_clause_with("SENSE", match[1].lower())
        scanner.has_sense = True
    return bool(match)


def _quantifier(scanner: Scanner, indices: str, has_range: bool) -> None:
    is_index = [token.kind for token in scanner.found[-2:]] == ["_", "OPEN"]
    if scanner.last == "OPEN" and len(scanner.open) == 1 and not is_index:  # x ≥ 0 (∀i)
        scanner.found.pop()
        scanner.open.pop()
        if (end := scanner.text.find(")", scanner.at)) >= 0:
            scanner.text = f"{scanner.text[:end]} {scanner.text[end + 1 :]}"
    if not scanner.open:
        scanner.add("SEPARATOR", ",")
    scanner.add("FOR_ALL", indices)
    if has_range:
        scanner.add("_FROM")


def _sign(scanner: Scanner) -> None:
    is_power = scanner.sees(r"\^\{?t") and re.search(r"(?:\be|(?<![\w_])\d+)$", scanner.before)
    if scanner.after_operand and not is_power and scanner.take(_TRANSPOSE):
        return scanner.add("'")
    if scanner.after_operand and (match := scanner.take(_MARK)):
        return scanner.add("MARK", match[match.lastindex or 0])
    if not scanner.open and scanner.take(r"\.(?= |\n|$)"):  # a full stop
        return scanner.add("SEPARATOR", ";")
    sign = scanner.text[scanner.at]
    scanner.at += 1
    if sign in "|‖":
        _bar(scanner, sign)
    elif sign in "([{⟨":
        scanner.opening(sign)
    elif sign in ")]}⟩":
        scanner.closing(sign)
    elif sign in ",;":
        scanner.add(sign if scanner.open else "SEPARATOR", sign)
    elif sign == "\n":
        _new_line(scanner)
    elif sign == "_":
        read_subscript(scanner)
    elif sign in "√∑":
        add_function(scanner, "sqrt" if sign == "√" else "Σ")
    elif sign == "⇒":
        _arrow(scanner)
    elif sign == ":" and not scanner.open and {"SENSE", "FOR_ALL"} & scanner.clause:
        scanner.add("SEPARATOR", ",")  # as in ∀i: xᵢ ≥ 0
    elif sign == "…":
        if "_FROM" not in [token.kind for token in scanner.found[-10:]]:
            raise scanner.error(
                "Dots cannot stand for terms. Write each one, or a sum as in sum_i x_i."
            )
        scanner.add(sign)
    elif sign in _KINDS:
        scanner.add(_KINDS[sign], sign)
    else:
        command = scanner.sees("[A-Za-z]{1,20}") if sign == "\\" else None
        shown = printable(sign + (command[0] if command else ""))
        raise scanner.error(
            f'"{shown}" has no meaning here. Leave it out, or write it another way.'
        )
    return None


def _arrow(scanner: Scanner) -> None:
    """An arrow leads to the next step, except in "3x → max", and in x => 0."""
    is_problem = scanner.mode == "problem"
    if is_problem and not scanner.has_sense and _sense(scanner):
        return scanner.add("SEPARATOR", ";")
    before, after = "RELATION" in scanner.clause, bool(scanner.sees(HAS_RELATION))
    is_step = before or after
    if is_problem:
        goes_on = after or bool(scanner.sees(r"[^\n;]*[≤≥=]"))
        is_step = (before and goes_on) or "SENSE" in scanner.clause
    is_sign = scanner.source.typed.startswith("=>", scanner.place)
    if is_sign and scanner.mode in ("problem", "formula") and scanner.after_operand and not is_step:
        return scanner.add("RELATION", "≥")
    return scanner.add("SEPARATOR", "⇒")


def _bar(scanner: Scanner, sign: str) -> None:
    inner = scanner.open[-1][0].text if scanner.open and scanner.after_operand else ""
    if sign == "|" and inner != "|" and scanner.take(r"\|"):
        sign = "‖"
    if sign == inner:
        scanner.closing(sign)
    else:
        scanner.opening(sign, "OPEN_BAR")


def _new_line(scanner: Scanner) -> None:
    if scanner.open and scanner.in_list and scanner.after_operand:
        scanner.spaced = False
        scanner.add(";")
    elif scanner.open or scanner.last in _NEEDS_MORE or _goes_on(scanner):
        scanner.spaced = True
    else:
        scanner.add("SEPARATOR", ";")


def _goes_on(scanner: Scanner) -> bool:
    """Whether the next line starts with a sign, and is no constraint of its own."""
    if scanner.mode != "problem":
        return bool(scanner.sees(rf"{GAP}(?:[≤≥=]|\+ )"))
    if not scanner.sees(r"[\s\a]*[-+]"):
        return bool(scanner.sees(r"[\s\a]*[≤≥=]"))
    is_complete = {"RELATION", "SENSE", "FREE", "REALS", "FOR_ALL"} & scanner.clause
    compares = scanner.sees(r"[\s\a]*(?:(?!\bst\b|_\{)[^\n;]|_\{[^{}]*\})*?(?:[≤≥=<>]|\n *[≤≥=])")
    return scanner.after_operand and not (is_complete and compares)
