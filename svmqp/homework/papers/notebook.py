"""A sheet as a notebook, which needs nothing but Python.

One cell both holds the answers and saves them, so the file always has what that cell shows.
"""

import json
from base64 import b64encode
from typing import Any

from svmqp.homework.batch.submissions import FORMAT
from svmqp.homework.papers.markup import as_markdown, plain_markdown
from svmqp.homework.papers.sheet import Sheet, heading, requests
from svmqp.homework.papers.sketch import sketch
from svmqp.homework.papers.statement import statement

_SAVE = """\
answers = {{
{boxes}}}

# Do not change anything below this line.
import json


def plain(value):
    if isinstance(value, set):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else "" if value is ... else str(value)


work = {{"format": {format}, "student": {student!r}, "sheet": {code!r}, "answers": answers}}
text = json.dumps(work, default=plain, indent=1)
with open({file!r}, "w") as file:
    file.write(text)
print("Saved {file}. Hand in that file.")
for name, value in json.loads(text)["answers"].items():
    print(f"  {{name}} = {{value}}" if str(value).strip() else f"  {{name}} is blank")"""


def sheet_notebook(sheet: Sheet) -> str:
    """The notebook's JSON, in nbformat 4.5."""
    student, boxes = sheet.student, []
    opening = [f"# {plain_markdown(sheet.assignment.title)}", plain_markdown(" ".join(student))]
    texts = [[*opening, *map(as_markdown, sheet.instructions), "Answer in the last cell."]]
    for question, variant in sheet:
        text = [f"## {heading(question)}", *map(as_markdown, statement(variant, question.marks))]
        if drawn := sketch(variant, solved=False):
            image = b64encode(drawn.to_svg().encode()).decode()
            text.append(f"![The plot of {question.name}](data:image/svg+xml;base64,{image})")
            text.append(as_markdown(drawn.caption))
        asked = [*requests(question, variant)]
        texts.append(
            [*text, "\n".join(f"- `{one.name}`: {as_markdown(one.words)}" for one in asked)]
        )
        for one in asked:  # the r keeps Python from reading the \f of \frac as a form feed
            quotes = 'r"""\n    """' if len(one.boxes) == 1 and one.lines > 1 else 'r""'
            boxes += [
                f"    {json.dumps(box, ensure_ascii=False)}: {quotes},\n" for box in one.boxes
            ]
    texts.append(
        [
            "## Your answers",
            "Type each answer between its quotes. Then run the cell, which saves the file to hand "
            "in. Run it again after every change.",
        ]
    )
    save = _SAVE.format(
        boxes="".join(boxes),
        format=FORMAT,
        student=student.id,
        code=sheet.code,
        file=sheet.answer_file,
    )
    cells = [*(("markdown", "\n\n".join(text)) for text in texts), ("code", save)]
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
