"""A verdict on each line of a student's working, without any figure of the answer."""

from svmqp import check
from svmqp.errors import InputError
from svmqp.grading import HINTS
from svmqp.grading.lines import CheckedLine
from svmqp.playground.wording import without_code
from svmqp.problems.problem import Problem
from svmqp.web.blocks import Block, verdict

_WORDS = {
    "right": "Right.",
    "wrong": "Not right.",
    "follows": "This follows from an earlier mistake.",
    "unchecked": "Not checked.",
}


def marks(problem: Problem, working: str) -> list[Block]:
    """A headline, and then each line with its verdict."""
    if not working.strip():
        raise InputError("Write some working first, such as x = 2.")
    lines = check(problem, working=working).lines
    verdicts = [line.verdict for line in lines]
    if "wrong" in verdicts:
        headline = verdict("failed", f"Look again at line {lines[verdicts.index('wrong')].number}")
    elif "right" not in verdicts:
        headline = verdict("open", "No line could be checked")
    elif "unchecked" in verdicts:
        headline = verdict("open", "Every line that could be checked is right")
    else:
        headline = verdict("passed", "Every line is right")
    return [headline, *map(_line, lines)]


def sample(problem: Problem) -> str:
    """What may be written about this problem, for the empty box."""
    return "L = …\nx = …\nobjective = …"


def _line(line: CheckedLine) -> Block:
    # The reason for a wrong line may quote the right answer. A known mistake's hint does not.
    hint = line.reason if line.verdict == "unchecked" else HINTS.get(line.mistake, "")
    return "line", {
        "verdict": line.verdict,
        "words": _WORDS[line.verdict],
        "text": line.text,
        "reading": "" if line.reading == line.text.strip() else line.reading,
        "hint": without_code(hint),
    }
