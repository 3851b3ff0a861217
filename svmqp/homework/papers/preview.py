"""A few variants of each question with their answers, for the lecturer who is writing them."""

from collections.abc import Iterator, Sequence
from typing import Any

from svmqp.display.page import html_page
from svmqp.homework.assignment import Assignment
from svmqp.homework.papers.key import typed_answer, typeset_answers
from svmqp.homework.papers.markup import as_html, paragraphs, plain_html
from svmqp.homework.papers.sheet import requests
from svmqp.homework.papers.webpage import STYLE, statement_html
from svmqp.homework.planting.variant import Variant


def previewed(assignment: Assignment, drawn: Sequence[list[Variant]]) -> tuple[list[str], str]:
    """Lines for a terminal, and a web page. `drawn` has one variant of each question in a row."""
    lines, body = [], []
    for question, variants in zip(assignment.questions, zip(*drawn, strict=True), strict=True):
        for i, variant in enumerate(dict.fromkeys(variants), start=1):
            title = f"{question.name}, variant {i}"
            lines += [title, *(f"  {line}" for line in _in_words(variant))]
            for box, (part, letter) in question.fields.items():
                first, *rest = typed_answer(variant, part, letter).splitlines() or [""]
                lines += [f"  {box}: {first}", *(f"    {line}" for line in rest)]
            lines.append("")
            body += [f"<h2>{title}</h2>", *statement_html(question, variant, solved=True)]
            answers = dict(typeset_answers(question, variant))
            for name, words, boxes, _ in requests(question, variant):
                body.append(f"<p><code>{plain_html(name)}</code> {as_html(words)}</p>")
                for box in (box for box in boxes if box in answers):
                    answer = "<br>".join(map(as_html, answers[box]))
                    body.append(f"<p><b>{plain_html(box)}:</b> {answer}</p>")
    return lines, html_page(f"Preview: {assignment.title}", "\n".join(body), STYLE)


def _in_words(variant: Variant) -> Iterator[str]:
    yield from paragraphs(variant.text)
    data = variant.data
    if "text" in data:
        yield from str(variant.problem).splitlines()
    else:
        yield from (f"{name} = {_plain(value)}" for name, value in data.items())


def _plain(value: Any) -> str:
    return f"({', '.join(map(_plain, value))})" if isinstance(value, list) else str(value)
