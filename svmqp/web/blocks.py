"""What the page can show, as JSON values. site/solve/blocks.js draws each kind of block."""

import re
from collections.abc import Iterable
from typing import Any

from svmqp.display.table import Table
from svmqp.language.mistakes import TextError
from svmqp.playground.wording import explain, without_code

# Its kind, and its content
Block = tuple[str, Any]

MOST_ROWS = 100


def verdict(tone: str, words: str) -> Block:
    """A headline, whose tone is "passed", "failed" or "open"."""
    return "verdict", {"tone": tone, "words": words}


def shown(parts: Iterable[str | Table]) -> list[Block]:
    """The sentences and tables with which a result shows itself."""
    return [_table(p) if isinstance(p, Table) else ("text", without_code(p)) for p in parts if p]


def mistake(error: Exception) -> Block:
    """An error. One in the text comes with its line, in three pieces round the place."""
    if not (isinstance(error, TextError) and error.text is not None and error.at is not None):
        return "mistake", {"words": explain(error), "line": None}
    before = error.text[: error.at].rpartition("\n")[2][-60:]
    rest = error.text[error.at :].partition("\n")[0][:40]
    place = (re.match(r"\w+|.", rest) or " ")[0]
    words = f"Line {error.line}: {without_code(error.reason)}"
    return "mistake", {"words": words, "line": [before, place, rest[len(place) :]]}


def _table(table: Table) -> Block:
    return "table", {"title": table.title, "columns": table.columns, "rows": table.cells(MOST_ROWS)}
