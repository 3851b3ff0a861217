"""The variants as a bank in Moodle XML: a category for each question, of "cloze" questions."""

import re
from html import escape
from math import lcm
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from svmqp.display.text import printable
from svmqp.homework.assignment import Question
from svmqp.homework.marking.parts import FORMS, SETS
from svmqp.homework.papers.sheet import Sheet
from svmqp.homework.papers.statement import request, statement
from svmqp.homework.planting.variant import Variant


def moodle_bank(sheets: list[Sheet]) -> tuple[bytes, list[str]]:
    """The bank, and a sentence on each thing that Moodle cannot mark."""
    assignment, quiz, notes = sheets[0].assignment, Element("quiz"), []
    for i, question in enumerate(assignment.questions):
        parts = [part for part, points in question.marks.items() if points and part not in FORMS]
        if question.structure.degenerate or not parts:
            notes.append(f"The Moodle bank lacks {question.name}, which has no one right number.")
            continue
        if question.marks.keys() & FORMS:
            notes.append(f"The Moodle bank lacks the matrices of {question.name}.")
        title = printable(assignment.title).replace("/", "//")  # one / would begin a category
        category = SubElement(quiz, "question", type="category")
        _text(category, "category", f"$course$/top/{title.strip('/')}/{question.name}")
        for number, sheet in enumerate(sheets, start=1):
            cloze = SubElement(quiz, "question", type="cloze")
            _text(cloze, "name", f"{question.name}, variant {number}")
            html = _cloze(question, sheet.variants[i], parts, assignment.decimals)
            _text(cloze, "questiontext", html, format="html")
            _text(cloze, "generalfeedback", "", format="html")
    indent(quiz)
    return tostring(quiz, "UTF-8", xml_declaration=True), notes


def _cloze(question: Question, variant: Variant, parts: list[str], decimals: int) -> str:
    values = {part: _entries(variant, part) for part in parts}
    # Moodle marks each box, and its weights are whole numbers.
    boxes = lcm(*map(len, values.values()))
    scale = boxes * (1 if all(question.marks[part].is_integer() for part in parts) else 100)
    paragraphs = [*statement(variant), f"Give each number to {decimals} decimal places."]
    for part, entries in values.items():
        weight = max(round(question.marks[part] * scale / len(entries)), 1)
        tolerance = f"{10.0**-decimals:.{decimals}f}"
        gaps = " ".join(
            f"{{{weight}:NUMERICAL:={v:.{decimals + 3}f}:{tolerance}}}" for v in entries
        )
        asked = {
            "support": "for each point, 1 if it is a support vector and 0 if not",
            "active": "for each inequality, 1 if it holds with equality and 0 if not",
        }.get(part) or request(variant, part)
        paragraphs.append(f"Give {asked}: {gaps}")
    html = "".join(f"<p>{escape(paragraph, quote=False)}</p>" for paragraph in paragraphs)
    return re.sub(r"\$(.+?)\$", r"\\(\1\\)", re.sub(r"\$\$(.+?)\$\$", r"\\[\1\\]", html))


def _entries(variant: Variant, part: str) -> list[float]:
    answer = variant.answer
    if part in SETS:
        return [float(i in answer[part]) for i in range(len(answer.get("alpha") or answer["lam"]))]
    value = answer["norm²"] ** -0.5 if part == "margin" else answer[part]
    return [*map(float, value if isinstance(value, tuple) else [value])]


def _text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text
