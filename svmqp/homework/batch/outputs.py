"""The table of marks, each student's feedback, and the lecturer's page."""

from collections import Counter
from collections.abc import Iterator
from html import escape
from statistics import mean, median
from typing import Any

from svmqp.data.wording import counted
from svmqp.display.page import html_page
from svmqp.display.table import Table, as_html
from svmqp.display.text import number, printable
from svmqp.grading import HINTS
from svmqp.homework.batch.ledger import OVERRIDE
from svmqp.homework.batch.results import BY_HAND, MARKED, Batch, Flag, Result
from svmqp.homework.batch.tables import as_csv, as_xlsx
from svmqp.homework.batch.upload import upload
from svmqp.homework.folder import file_stem
from svmqp.homework.marking.marks import BLANK, FOLLOWS, RIGHT, UNREADABLE, WRONG
from svmqp.homework.papers.markup import plain_html
from svmqp.tolerances import NEGLIGIBLE

_VERDICTS = (RIGHT, FOLLOWS, WRONG, BLANK, UNREADABLE)
_BANDS = 10
_STYLE = "table { max-height: none }"


def outputs(batch: Batch) -> tuple[dict[str, bytes], str]:
    """Each file's name and content, and a sentence on the upload."""
    rows, assignment = [*_rows(batch)], batch.assignment
    totals = {result.student: result.total for result in batch.results}
    sheet, said = upload(
        batch.roster, totals, assignment.out_of, assignment.title, assignment.upload_column
    )
    return {
        "marks.csv": as_csv(rows),
        "marks.xlsx": as_xlsx({"marks": rows, "to look at": [Flag._fields, *batch.flags]}),
        "upload.csv": sheet,
        "class.html": _page(batch).encode(),
        **{
            f"feedback/{file_stem(result.student.id)}.txt": _feedback(batch, result).encode()
            for result in batch.results
            if result.status in (MARKED, BY_HAND)
        },
    }, said


def summary(batch: Batch) -> str:
    """How many were marked, and how they did."""
    totals = _totals(batch)
    marked = sum(result.status in (MARKED, BY_HAND) for result in batch.results)
    text = f"Marked {marked} of {counted(len(batch.results), 'student')}."
    if not totals:
        return text
    out_of = batch.assignment.out_of
    return (
        f"{text} Out of {number(out_of)}, the mean is {mean(totals):.1f} and the median "
        f"{number(median(totals))}; the marks run from {number(min(totals))} to "
        f"{number(max(totals))}."
    )


def _totals(batch: Batch) -> list[float]:
    return [result.total for result in batch.results if result.total is not None]


def _parts(batch: Batch) -> list[tuple[str, str]]:
    return [(q.name, part) for q in batch.assignment.questions for part in q.marks]


def _rows(batch: Batch) -> Iterator[list[Any]]:
    parts, assignment = _parts(batch), batch.assignment
    columns = [*map(".".join, parts), *assignment.by_hand]
    yield ["id", "name", "status", "total", "out of", *columns, OVERRIDE, "notes"]
    for result in batch.results:
        earned = [
            result.marks[name].parts[part]
            if name in result.marks and f"{name}.{part}" not in result.held
            else None
            for name, part in parts
        ]
        earned += map(result.by_hand.get, [*assignment.by_hand, OVERRIDE])
        own = " ".join(flag.reason for flag in result.flags)
        yield [*result.student, result.status, result.total, assignment.out_of, *earned, own]


def _feedback(batch: Batch, result: Result) -> str:
    assignment = batch.assignment
    lines = [printable(assignment.title), printable(" ".join(result.student).strip())]
    if result.total is None:
        lines.append("There is no total yet, because some parts are still to be marked by hand.")
    else:
        lines.append(f"Total: {number(result.total)} of {number(assignment.out_of)}")
    if OVERRIDE in result.by_hand:
        lines.append("Your lecturer set this total.")
    for question in assignment.questions:
        if not (marks := result.marks.get(question.name)):
            continue
        given = {part: result.by_hand.get(f"{question.name}.{part}") for part in question.by_hand}
        earned = marks.total + sum(filter(None, given.values()))
        lines += ["", f"{question.name}: {number(earned)} of {number(question.out_of)}"]
        worth = [f" ({number(marks.parts[p])} of {number(marks.points[p])})" for p in marks.parts]
        said = marks.feedback.splitlines()
        lines += [
            f"  {line}{points}"
            for line, points in zip(said, worth + [""] * len(said), strict=False)
        ]
        for part, value in given.items():
            state = "not marked yet. (?" if value is None else f"marked by hand. ({number(value)}"
            lines.append(f"  {part}: {state} of {number(question.by_hand[part])})")
    return "\n".join(lines) + "\n"


def _page(batch: Batch) -> str:
    marked = [result for result in batch.results if result.status in (MARKED, BY_HAND)]
    mistakes = Counter(
        (name, mistake)
        for result in marked
        for name, marks in result.marks.items()
        for mistake in marks.mistakes
    )
    common = [
        (f"{name}, {counted(n, 'student')}:", f"{HINTS[mistake]} ({mistake})")
        for (name, mistake), n in mistakes.most_common()
    ]
    flags = [
        (f"{student or '?'}, {status}:", f"{reason} ({source})" if source else reason)
        for student, status, source, reason in batch.flags
    ]
    counts = {
        f"{name}.{part}": Counter(r.marks[name].verdicts[part] for r in marked if name in r.marks)
        for name, part in _parts(batch)
    }
    by_part = tuple((part, *(count[v] for v in _VERDICTS)) for part, count in counts.items())
    sections = {
        "The spread of marks": _histogram(batch),
        "The most common mistakes": _list(common),
        "Part by part": as_html([Table(("part", *_VERDICTS), by_part)], len(by_part)),
        "To look at": _list(flags),
    }
    body = [f"<p>{escape(summary(batch))}</p>", *(f"<h2>{h}</h2>{x}" for h, x in sections.items())]
    return html_page(f"Marks: {batch.assignment.title}", "\n".join(body), _STYLE)


def _list(items: list[tuple[str, str]]) -> str:
    """Sentences wrap on a phone, where the cells of a table do not."""
    lines = (f"<p><b>{plain_html(head)}</b> {plain_html(text)}</p>" for head, text in items)
    return "\n".join(lines) or "<p>None.</p>"


def _histogram(batch: Batch) -> str:
    out_of = batch.assignment.out_of or 1
    bands = Counter(min(int(_BANDS * t / out_of + NEGLIGIBLE), _BANDS - 1) for t in _totals(batch))
    tallest, shapes = max(bands.values(), default=1), []
    for band in range(_BANDS + 1):
        x, height = 20 + 60 * band, 160 * bands[band] / tallest
        shapes.append(f'<text x="{x}" y="205">{number(out_of * band / _BANDS, 3)}</text>')
        if height:
            shapes.append(
                f'<rect x="{x + 1}" y="{185 - height:.1f}" width="58" height="{height:.1f}" '
                f'fill="#0072b2"/><text x="{x + 30}" y="{179 - height:.1f}">{bands[band]}</text>'
            )
    return (
        '<svg viewBox="0 0 640 230" style="max-width:640px" text-anchor="middle" font-size="18" '
        'fill="currentColor" role="img" '
        'aria-label="The number of students in each tenth of the marks">'
        f'{"".join(shapes)}<path d="M20 185H620" stroke="currentColor"/>'
        '<text x="320" y="225">total mark</text></svg>'
    )
