"""A sheet as one web page. It needs no network, keeps a draft, and saves the answer file."""

from collections.abc import Iterator
from importlib.resources import files

from svmqp.display.page import html_page
from svmqp.homework.batch.submissions import FORMAT
from svmqp.homework.papers.markup import as_html, plain_html
from svmqp.homework.papers.sheet import Sheet, heading, requests
from svmqp.homework.papers.sketch import sketch
from svmqp.homework.papers.statement import statement
from svmqp.homework.planting.variant import Variant
from svmqp.homework.question import Question

STYLE, _SCRIPT = (
    files(__package__).joinpath(name).read_text("utf-8") for name in ("webpage.css", "webpage.js")
)
# A phone would otherwise turn "lambda" into "Lambada".
_AS_TYPED = 'autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"'


def sheet_html(sheet: Sheet) -> str:
    """The page."""
    identifier, name = map(plain_html, sheet.student)
    body = [f"<p><code>{identifier}</code> {name}</p>"]
    body += [f"<p>{as_html(paragraph)}</p>" for paragraph in sheet.instructions]
    body.append(
        f'<form data-format="{FORMAT}" data-student="{identifier}" data-sheet="{sheet.code}" '
        f'data-file="{sheet.answer_file}">'
    )
    for question, variant in sheet:
        body += [f"<h2>{heading(question)}</h2>", *statement_html(question, variant)]
        body += _boxes(question, variant)
    body += [
        '<p><button type="button">Save my answers</button></p><p role="status"></p></form>',
        "<noscript>To save your answers, open this file in a browser with JavaScript.</noscript>",
        f"<details><summary>No file was saved?</summary><p>Copy this text into a file called "
        f"{sheet.answer_file}.</p><pre></pre></details>",
        f"<script>{_SCRIPT}</script>",
    ]
    return html_page(sheet.assignment.title, "\n".join(body), STYLE)


def statement_html(question: Question, variant: Variant, *, solved: bool = False) -> list[str]:
    """The statement and the plot."""
    found = [f"<p>{as_html(paragraph)}</p>" for paragraph in statement(variant, question.marks)]
    if drawn := sketch(variant, solved=solved):
        caption = f"<figcaption>{as_html(drawn.caption)}</figcaption>"
        found.append(f"<figure>{drawn.to_svg()}{caption}</figure>")
    return found


def _boxes(question: Question, variant: Variant) -> Iterator[str]:
    for name, words, boxes, lines in requests(question, variant):
        asked = f"<code>{plain_html(name)}</code> {as_html(words)}"
        if len(boxes) != 1:
            yield f"<p>{asked}</p>"
        for box in boxes:
            label = asked if len(boxes) == 1 else f"<code>{plain_html(box)}</code>"
            field = f'<input name="{plain_html(box)}" {_AS_TYPED}>'
            if len(boxes) == 1 and lines > 1:
                field = f'<textarea name="{plain_html(box)}" rows="{lines}" {_AS_TYPED}></textarea>'
            yield f"<label>{label}{field}</label>"
