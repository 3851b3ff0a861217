"""A sheet as a notebook. It needs nothing but Python, and its last cell saves the answers."""

import json
from base64 import b64encode
from typing import Any

from svmqp.display.text import printable
from svmqp.homework.batch.submissions import FORMAT
from svmqp.homework.folder import file_stem
from svmqp.homework.papers.sheet import Sheet, worth
from svmqp.homework.papers.sketch import sketch
from svmqp.homework.papers.statement import request, statement

_SAVE = """\
import json


def plain(value):
    if isinstance(value, set):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else "" if value is ... else str(value)


answers = {{{answers}}}
work = {{"format": {format}, "student": {student!r}, "sheet": {code!r}, "answers": answers}}
text = json.dumps(work, default=plain, indent=1)
with open({file!r}, "w") as file:
    file.write(text)
print("Saved {file}. Hand in that file.")
for name, value in json.loads(text)["answers"].items():
    print(f"  {{name}} = {{value}}" if value != "" else f"  {{name}} is blank")"""


def sheet_notebook(sheet: Sheet) -> str:
    """The notebook's JSON, in nbformat 4.5."""
    assignment, student = sheet.assignment, sheet.student
    opening = [
        f"# {_words(assignment.title)}",
        _words(" ".join(student)),
        _words(assignment.instructions),
        f"{sheet.how_to_answer} Type each answer between its quotes. Then run all the cells: the "
        "last one saves the file to hand in.",
    ]
    cells = [("markdown", "\n\n".join(filter(None, opening)))]
    for question, variant in sheet:
        text = [f"## {question.name} ({worth(sum(question.marks.values()))})", *statement(variant)]
        if drawn := sketch(variant):
            image = b64encode(drawn[0].to_svg().encode()).decode()
            text += [f"![The plot of {question.name}](data:image/svg+xml;base64,{image})", drawn[1]]
        asked = [f"- `{p}`: {request(variant, p)} ({worth(n)})" for p, n in question.marks.items()]
        boxes = "".join(f'    "{box}": "",\n' for box in question.fields)
        cells.append(("markdown", "\n\n".join([*text, "\n".join(asked)])))
        cells.append(("code", f"answers_{question.name} = {{\n{boxes}}}"))
    save = _SAVE.format(
        answers=", ".join(f"**answers_{question.name}" for question, _ in sheet),
        format=FORMAT,
        student=student.id,
        code=sheet.code,
        file=f"answers-{file_stem(student.id)}.json",
    )
    cells += [("markdown", "## Save your answers"), ("code", save)]
    notebook = {
        "cells": [_cell(i, *cell) for i, cell in enumerate(cells)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _cell(index: int, kind: str, source: str) -> dict[str, Any]:
    cell = {"cell_type": kind, "id": f"cell-{index}", "metadata": {}}
    run: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return cell | run | {"source": source.splitlines(keepends=True)}


def _words(text: str) -> str:
    """Text that neither Markdown, HTML nor MathJax acts on."""
    text = printable(" ".join(text.split()))
    spelled = "".join(c if c.isalnum() or c in " ,.'" else f"&#{ord(c)};" for c in text)
    plain = '<span class="tex2jax_ignore mathjax_ignore">{}</span>'
    return plain.format(spelled) if {"$", "\\"} & set(text) else spelled
