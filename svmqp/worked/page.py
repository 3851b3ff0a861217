"""What a worked solution is made of: headings, sentences, displayed lines and tables."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from svmqp.worked.notation import Math, atom, math

NOTHING = Math()
COLON = atom(":", r"\text{:}", 0.3)
INDENT = atom("   ", r"\quad {}", 1.0)


class Heading(NamedTuple):
    """The title, at level 0, or the heading of a part."""

    words: str
    level: int = 1


class Paragraph(NamedTuple):
    """Words and short formulas. One with a `title` begins a numbered step."""

    parts: tuple[str | Math, ...]
    title: str = ""


class Line(NamedTuple):
    """A displayed formula, with a `label` to its left and a `note` to its right."""

    formula: Math
    label: Math = NOTHING
    note: Math = NOTHING


class Display(NamedTuple):
    """Formulas, one below another."""

    lines: Sequence[Line]

    def rows(self, room: float, measure: Callable[[Math], float], gap: float) -> Iterator[Line]:
        """The lines, with each formula broken to fit beside the labels and the notes."""
        _, labels, notes = zip(*self.lines, strict=True)
        room -= sum(gap + max(map(measure, side)) for side in (labels, notes) if any(side))
        for formula, label, note in self.lines:
            first, *rest = broken(formula, room, measure)
            yield Line(first, label, note)
            yield from map(Line, rest)


class Grid(NamedTuple):
    """A table whose first row and first column are its headings."""

    cells: Sequence[Sequence[Math]]

    def parts(self, room: float, measure: Callable[[Math], float], gap: float) -> Iterator["Grid"]:
        """As many tables as it takes to fit the room. Each repeats the first column."""
        widths = [gap + max(map(measure, column)) for column in zip(*self.cells, strict=True)]
        start = 1
        for end in range(2, len(widths) + 1):
            if end == len(widths) or widths[0] + sum(widths[start : end + 1]) > room:
                yield Grid([[row[0], *row[start:end]] for row in self.cells])
                start = end


Item = Heading | Paragraph | Display | Grid


def say(template: str, *parts: str | Math, title: str = "") -> Paragraph:
    """A paragraph, with our notation between dollar signs and the parts in the places of {}."""
    rest = iter(parts)
    pieces = (piece for piece in re.split(r"(\{\}|\$.*?\$)", template) if piece)
    found = (next(rest) if p == "{}" else math(p[1:-1]) if p[0] == "$" else p for p in pieces)
    return Paragraph(tuple(found), title)


def say_all(template: str, names: Sequence[Math], title: str = "") -> Paragraph:
    """A paragraph with "a, b and c" in the place of its one {}."""
    places = ", ".join(["{}"] * (len(names) - 1)) + " and " * (len(names) > 1) + "{}"
    return say(template.replace("{}", places), *names, title=title)


def named(name: Math, formula: Math, note: Math = NOTHING) -> Line:
    """A formula after its name, unless the name is that very formula."""
    return Line(formula, NOTHING if name.text == formula.text else name + COLON, note)


def show(*formulas: Math) -> Display:
    """Formulas without labels."""
    return Display([*map(Line, formulas)])


def broken(formula: Math, room: float, measure: Callable[[Math], float]) -> list[Math]:
    """Lines that fit the room, broken outside brackets where that leaves one a fifth full."""
    lines: list[Math] = []
    rest = list(formula.pieces())
    while rest:
        used = measure(INDENT) * bool(lines)  # all but the first are indented
        ends: list[tuple[bool, int, int]] = []
        for end, (_, piece) in enumerate(rest, 1):
            used += measure(piece)
            if used > room and ends:
                break
            depth = rest[end][0] if end < len(rest) else -1
            ends.append((used > room / 5 or depth < 0, -depth, end))
        end = max(ends)[-1]
        line = sum((piece for _, piece in rest[:end]), NOTHING)
        lines.append(INDENT + line if lines else line)
        rest = rest[end:]
    return lines
