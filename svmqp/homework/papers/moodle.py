"""The variants as a bank in Moodle XML: a category for each question, of "cloze" questions.

Moodle marks each box by itself, and draws it as wide as its longest stored answer. So a box whose
answer is 0 has no weight, a set has one box, and every box also stores one long wrong answer.
"""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from svmqp.display.text import number, printable
from svmqp.homework.assignment import Assignment
from svmqp.homework.papers.markup import as_mathjax
from svmqp.homework.papers.statement import statement
from svmqp.homework.planting.variant import FORMS, Variant
from svmqp.homework.question import Question

_WEIGHT = 1000  # of a whole question. Moodle's weights are whole, and add up to below 100,000.
_LONG_NUMBER = "-987654321.12345"  # Moodle stores 14 digits, and drops zeros at either end


class Cloze(NamedTuple):
    """One variant's `html`, which asks for the `parts` that Moodle can mark."""

    html: str
    parts: tuple[str, ...]


def cloze(question: Question, variant: Variant, decimals: int) -> Cloze:
    """The variant, with a box for each number."""
    asked = [variant.part(name) for name, n in question.marks.items() if n and name not in FORMS]
    parts = [p for p in asked if p.sort in ("number", "vector", "set") and p.is_unique()]
    worth = sum(question.marks[part.name] for part in parts)
    found = [*statement(variant, question.marks), f"Give each number to {decimals} decimal places."]
    found = [*map(as_mathjax, found)]
    for part in parts:
        weight, values = _WEIGHT * question.marks[part.name] / worth, [*map(float, part.values())]
        if part.sort == "set":
            boxes = f"Type them in increasing order, as in 1,3. {_set_box(values, weight)}"
        else:
            boxes = " ".join(_number_boxes(values, weight, decimals))
        found.append(f"{as_mathjax(f'Give {part.prompt}.')} {boxes}")
    return Cloze("".join(f"<p>{text}</p>" for text in found), tuple(part.name for part in parts))


def moodle_bank(
    assignment: Assignment, students: Sequence[Sequence[Cloze]]
) -> tuple[bytes, list[str]]:
    """The bank, and sentences on what each question is worth and on what Moodle cannot mark."""
    quiz, lacking, worths = Element("quiz"), [], []
    for question, variants in zip(assignment.questions, zip(*students, strict=True), strict=True):
        # All the variants of a category must ask for the same.
        parts = max((variant.parts for variant in variants), key=len)
        lacking += [
            f"{question.name}.{p}" for p, n in question.marks.items() if n and p not in parts
        ]
        if not parts:
            continue
        worth = number(sum(question.marks[part] for part in parts))
        worths.append(f"{question.name} {worth}")
        title = printable(assignment.title).replace("/", "//")  # one / would begin a category
        category = SubElement(quiz, "question", type="category")
        _text(category, "category", f"$course$/top/{title.strip('/')}/{question.name}")
        _text(category, "info", f"In the quiz, set its maximum mark to {worth}.", format="html")
        for i, html in enumerate(dict.fromkeys(v.html for v in variants if v.parts == parts), 1):
            element = SubElement(quiz, "question", type="cloze")
            _text(element, "name", f"{question.name}, variant {i}")
            _text(element, "questiontext", html, format="html")
            _text(element, "generalfeedback", "", format="html")
    indent(quiz)
    notes = [f"In a Moodle quiz, set these maximum marks: {', '.join(worths)}."] if worths else []
    if lacking:
        notes.append(f"The Moodle bank lacks {', '.join(lacking)}: it marks only unique numbers.")
    return tostring(quiz, "UTF-8", xml_declaration=True), notes


def _number_boxes(values: list[float], weight: float, decimals: int) -> list[str]:
    tolerance = 10.0**-decimals
    counted = [abs(value) > tolerance for value in values]
    counted = counted if any(counted) else [True] * len(values)
    share, width = max(round(weight / sum(counted)), 1), len(_LONG_NUMBER)
    return [
        f"{{{share if counts else 0}:NUMERICAL:={value + 0.0:0{width}.{decimals + 3}f}"
        f":{tolerance:.{decimals}f}~%0%{_LONG_NUMBER}:0}}"
        for value, counts in zip(values, counted, strict=True)
    ]


def _set_box(flags: list[float], weight: float) -> str:
    members = [str(i) for i, flag in enumerate(flags, start=1) if flag] or ["none"]
    spellings = dict.fromkeys(joint.join(members) for joint in (",", ", ", " "))
    answers = "~".join(f"={spelling}" for spelling in spellings)
    return f"{{{max(round(weight), 1)}:SHORTANSWER:{answers}~%0%{'x' * 4 * (len(flags) + 1)}}}"


def _text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text
