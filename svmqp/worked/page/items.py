"""What a worked solution is made of. Words are strings, and every formula is a syntax tree."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from svmqp.display.canvas import Canvas
from svmqp.language.tree import Node, Program, named

Part = str | Node


class Heading(NamedTuple):
    """The title, at level 0, or the heading of a section."""

    words: str
    level: int = 1


class Paragraph(NamedTuple):
    """Words and short formulas. One with a `title` begins a numbered step.

    A step that is a case `supposes` some conditions, which hold until the next step.
    """

    parts: Sequence[Part]
    title: str = ""
    supposes: Sequence[Node] = ()


class DisplayLine(NamedTuple):
    """Formulas side by side, with a `label` to their left and a `note` to their right.

    If the first formula `implies` the others, ⇒ stands after it.
    """

    formulas: Sequence[Node]
    label: Sequence[Part] = ()
    note: Sequence[Part] = ()
    implies: bool = False


class Display(NamedTuple):
    """Lines, one below another.

    A "claim" follows from the KKT conditions or holds at the optimum, and a "dual" is that whole
    problem. An "aside" is neither: it is data, or a step of an algorithm.
    """

    lines: Sequence[DisplayLine]
    kind: Literal["claim", "dual", "aside"] = "claim"


class Grid(NamedTuple):
    """A table whose first row and first column are its headings. A `foot` is ruled off."""

    cells: Sequence[Sequence[Part]]
    foot: bool = False


Item = Heading | Paragraph | Display | Grid | Canvas


def say(template: str, *parts: Part | Sequence[Part], title: str = "") -> Paragraph:
    """A paragraph, with letters between dollar signs and the `parts` in the places of {}.

    A list of parts reads "a, b and c". Users' words are always parts, and never in the template.
    """
    rest, found = iter(parts), list[Part]()
    for piece in filter(None, re.split(r"(\{\}|\$.*?\$)", template)):
        if piece != "{}":
            found.append(named(piece[1:-1]) if piece[0] == "$" else piece)
        elif isinstance(part := next(rest), str | Node):
            found.append(part)
        else:
            for k, each in enumerate(part):
                found += [" and " if k == len(part) - 1 else ", ", each] if k else [each]
    return Paragraph(found, title)


def show(*lines: Node | Sequence[Node]) -> Display:
    """Claims without labels. A list of formulas shares a line."""
    return Display(
        [DisplayLine([line] if isinstance(line, Node) else line) for line in lines if line]
    )


def aside(*lines: Node | Sequence[Node]) -> Display:
    """The same, for formulas that claim nothing about the optimum."""
    return show(*lines)._replace(kind="aside")


def program(sense: str, objective: Node, constraints: Iterable[DisplayLine]) -> Display:
    """An objective above its constraints."""
    lines = [DisplayLine([objective], ["minimise" if sense == "min" else "maximise"]), *constraints]
    lines[1:2] = [line._replace(label=["subject to"]) for line in lines[1:2]]
    return Display(lines, "aside")


def as_typed(statement: Program) -> Display:
    """A problem as it was read."""
    lines = (DisplayLine([each]) for each in (*statement.constraints, *statement.declarations))
    return program(statement.sense, statement.objective, lines)


def with_formulas(item: Item, change: Callable[[Node], Node]) -> Item:
    """The item with `change` applied to each of its formulas."""

    def each(parts: Sequence[Part]) -> list:
        return [part if isinstance(part, str) else change(part) for part in parts]

    match item:
        case Paragraph(parts, title, supposes):
            return Paragraph(each(parts), title, each(supposes))
        case Display(lines, kind):
            return Display(
                [DisplayLine(each(f), each(a), each(b), to) for f, a, b, to in lines], kind
            )
        case Grid(cells, foot):
            return Grid([*map(each, cells)], foot)
    return item
