"""Long formulas are broken and wide tables are split, so that they fit the page."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from svmqp.display.text import for_console, latex_text, printable
from svmqp.language.printing import to_latex, to_text
from svmqp.language.tree import Comparison, Node, Piecewise
from svmqp.worked.page.items import Display, DisplayLine, Grid, Part

LONGEST_LABEL = 28  # characters

# Where a line may break, the best place first.
_BREAKS = re.compile(
    r"(?P<list>(?<=,  )|(?<=,\\quad )| (?=⇒|\\Rightarrow))"
    r"|(?P<relation> (?=[=<>≤≥≈] |\\(?:le|ge|approx) ))|(?P<term> (?=[-+−] )|(?<=, ))"
    r"|(?P<opens>\(|(?<!\\)\{|\\begin)|(?P<closes>\)|(?<!\\)\}|\\end)"
)
_WIDTHS = {r"\sum": 1.4, r"\quad": 1.0, r"\le": 1.4, r"\ge": 1.4, r"\approx": 1.4, "=": 1.4}
_WIDTHS |= {r"\Rightarrow": 1.6, r"\times": 1.3, "+": 1.25, "-": 1.25, "<": 1.4, ">": 1.4}
_WIDTHS |= dict.fromkeys([r"\text", r"\left", r"\right", r"\begin", r"\end", "{", "}"], 0.0)
_WIDTHS |= {" ": 0.1} | dict.fromkeys("(),.:iljtfr", 0.4) | dict.fromkeys("MWmw", 0.9)


class Medium(NamedTuple):
    """How formulas and words are spelled and measured, and what sets them apart."""

    formula: Callable[[Node], str]
    words: Callable[[str], str]
    measure: Callable[[str], float]
    gap: float
    comma: str
    arrow: str
    indent: str

    def spelled(self, parts: Sequence[Part]) -> str:
        """Words and formulas in a row. A very long label loses its middle."""
        return "".join(
            self.words(clipped(p)) if isinstance(p, str) else self.formula(p) for p in parts
        )


def clipped(words: str) -> str:
    """A user's label, short enough to stand beside a formula."""
    words = printable(words)
    keep = 6 if sum(map(str.isupper, words)) > len(words) / 2 else LONGEST_LABEL // 2 - 2
    return words if len(words) <= 2 * keep + 4 else f"{words[:keep]}...{words[-keep:]}"


@lru_cache(maxsize=1024)
def latex_width(latex: str) -> float:
    """About how wide LaTeX sets it, in em, and rather too much than too little."""
    if cases := re.search(r"\\begin\{(?:cases|bmatrix)\}(.*?)\\end\{\w+\}", latex):
        rest = latex.replace(cases[0], "", 1)
        return latex_width(rest) + 2 + max(map(latex_width, cases[1].split(r"\\")))
    latex = re.sub(r"[_^]\{(\\?)([^{}]*)\}", lambda m: "." * (1 if m[1] else len(m[2])), latex)
    latex = re.sub(
        r"\\t?frac\{([^{}]*)\}\{([^{}]*)\}", lambda m: "." + max(m[1], m[2], key=len) + " ", latex
    )
    tokens = re.findall(r"\\[A-Za-z]+|\\?.", latex)
    return sum(
        _WIDTHS.get(t, 0.8 if t.isupper() or t > "ſ" else 0.62 if t[1:] else 0.52) for t in tokens
    )


TEXT = Medium(to_text, str, lambda text: len(for_console(text)), 3, ",  ", " ⇒ ", "   ")
# The braces keep a last \$ apart from the $ that ends a formula in Markdown.
LATEX = Medium(
    to_latex, lambda words: f"{{{latex_text(words)}}}", latex_width, 1.5, r",\quad ",
    r" \Rightarrow ", r"\quad {}",
)  # fmt: skip


def rows(display: Display, medium: Medium, room: float) -> Iterator[tuple[str, str, str]]:
    """The label, the formula and the note of each row."""
    labels, notes = ([medium.spelled(line[k]) for line in display.lines] for k in (1, 2))  # type: ignore[arg-type]
    room -= sum(medium.gap + max(map(medium.measure, s)) for s in (labels, notes) if any(s))
    for line, label, note in zip(display.lines, labels, notes, strict=True):
        first, *rest = (
            row for part in _parts(line, medium, room) for row in _broken(part, medium, room)
        )
        yield label, first, note
        yield from (("", medium.indent + row, "") for row in rest)


def tables(grid: Grid, medium: Medium, room: float) -> Iterator[list[list[str]]]:
    """As many tables as it takes to fit the room. Each repeats the first column."""
    cells = [[medium.spelled([cell]) for cell in row] for row in grid.cells]
    gap = 1.0 if medium is LATEX else medium.gap
    widths = [gap + max(map(medium.measure, column)) for column in zip(*cells, strict=True)]
    start = 1
    for end in range(2, len(widths) + 1):
        if end == len(widths) or widths[0] + sum(widths[start : end + 1]) > room:
            yield [[row[0], *row[start:end]] for row in cells]
            start = end


def whole(line: DisplayLine, medium: Medium = TEXT) -> str:
    """The formulas of a line, unbroken."""
    first, *rest = map(medium.formula, line.formulas)
    if line.implies:
        return first + medium.arrow + medium.comma.join(rest)
    return medium.comma.join([first, *rest])


def _parts(line: DisplayLine, medium: Medium, room: float) -> list[str]:
    """The line, or if it is a wide distinction of cases, its values and their conditions."""
    text, node = whole(line, medium), line.formulas[0]
    cases = node.sides[-1] if isinstance(node, Comparison) else None
    if medium.measure(text) <= room or not isinstance(cases, Piecewise):
        return [text]
    parts = []
    for branch in cases.branches:
        value, conditions = medium.formula(branch.value), branch.conditions
        if conditions:
            where = f"{whole(DisplayLine(conditions), medium)};"
            both = value + medium.words(" if ") + where
            is_short = medium.measure(both) < 0.7 * room
            parts += [both] if is_short else [value, medium.words("if ") + where]
        else:
            parts.append(value + medium.words(" otherwise"))
    parts[0] = f"{medium.formula(node.sides[0])} = {parts[0]}"  # type: ignore[attr-defined]
    return parts


def _broken(text: str, medium: Medium, room: float) -> Iterator[str]:
    """Rows that fit. Each ends at the best place that leaves it a quarter full."""
    if medium.measure(text) <= room:
        yield text
        return
    # \left and \right cannot stand in different rows.
    text = text.replace(r"\left", r"\Bigl").replace(r"\right", r"\Bigr")
    places, opened = [], list[str]()
    for match in _BREAKS.finditer(text):
        if match["opens"]:
            opened.append(match[0])
        elif match["closes"]:
            opened = opened[:-1]
        elif {*opened} <= {"("}:
            rank = 3 * len(opened) + ("list", "relation", "term").index(str(match.lastgroup))
            places.append((match.start(), rank))
    places.append((len(text), -1))
    start = 0
    while start < len(text):
        used, last, choices = medium.measure(medium.indent), start, list[tuple[bool, int, int]]()
        for end, rank in (place for place in places if place[0] > start):
            used, last = used + medium.measure(text[last:end]), end
            if used > room and choices:
                break
            choices.append((used > room / 4 or rank < 0, -rank, end))
        end = max(choices)[-1]
        yield text[start:end].strip().removesuffix(r"\quad")
        start = end
