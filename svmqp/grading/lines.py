"""A verdict for each line of a student's working, or for each step of a method."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from svmqp.display.table import Table
from svmqp.grading.hints import HINTS
from svmqp.qp.report import Report, measure


@dataclass(frozen=True, kw_only=True)
class CheckedLine:
    """One line of working, or one step.

    Attributes:
        number: Its place, counted from 1. The start of a method is step 0.
        text: What the student wrote.
        verdict: "right", "wrong", "unchecked", or "follows" for a line that is right only if an
            earlier wrong one is.
        reading: How the text was read.
        reason: Why it has that verdict. This may show figures of the right answer.
        mistake: The name of a known mistake, from `svmqp.grading.HINTS`, or "".

    >>> CheckedLine(number=1, text="x = 2", verdict="right").verdict
    'right'
    """

    number: int
    text: str
    verdict: Literal["right", "wrong", "follows", "unchecked"]
    reading: str = ""
    reason: str = ""
    mistake: str = ""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LineReport(Report):
    """A report with a verdict for each of its `lines`. `noun` is "line" or "step".

    Working passes if some line is right and none is wrong. Steps pass only if all are right.

    >>> from svmqp.grading.lines import CheckedLine, line_report
    >>> line = CheckedLine(number=1, text="x = 2", verdict="wrong", reason="It breaks x ≤ 1.")
    >>> report = line_report("Your working", [line])
    >>> report.passed, report.first_wrong.number
    (False, 1)
    """

    lines: tuple[CheckedLine, ...]
    noun: str = "line"

    @property
    def first_wrong(self) -> CheckedLine | None:
        """The first line that is wrong, if there is one."""
        return next((line for line in self.lines if line.verdict == "wrong"), None)

    @property
    def undecided(self) -> bool:
        """Whether no step is wrong, but one between the right ones could not be checked."""
        return self.noun == "step" and {each.verdict for each in self.lines} == {
            "right",
            "unchecked",
        }

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"lines": [asdict(line) for line in self.lines]}

    def blocks(self) -> Sequence[str | Table]:
        rows = tuple(
            (line.number, line.reading or line.text, line.verdict, line.reason)
            for line in self.lines
        )
        table = Table((self.noun, "read as", "verdict", "reason"), rows, self.title)
        others = self._opening() if len(self.parts) > 1 else []
        hints = [f"Hint: {hint}" for hint in self.hints]
        ending = "PASSED." if self.passed else "UNDECIDED." if self.undecided else "FAILED."
        return [self._summary(), table, *others, *self.notes, *hints, ending]

    def _summary(self) -> str:
        if wrong := self.first_wrong:
            return f"{self.noun.capitalize()} {wrong.number} is wrong. {wrong.reason}".strip()
        if not any(line.verdict == "right" for line in self.lines):
            return f"No {self.noun} could be checked."
        if any(line.verdict == "unchecked" for line in self.lines):
            return f"Every {self.noun} that could be checked is right."
        return f"Every {self.noun} is right."


def line_report(title: str, lines: Iterable[CheckedLine], noun: str = "line") -> LineReport:
    """The report on these lines, with a hint for each known mistake in them."""
    lines = tuple(lines)
    verdicts = [line.verdict for line in lines]
    is_checked = "right" in verdicts and (noun == "line" or "unchecked" not in verdicts)
    faults = verdicts.count("wrong") or not is_checked
    mistakes = tuple(dict.fromkeys(line.mistake for line in lines if line.mistake))
    return LineReport(
        title=title,
        checks=(measure(f"{noun}s", f"every {noun} is right", float(faults), 1.0, 0.0),),
        lines=lines,
        noun=noun,
        mistakes=mistakes,
        hints=tuple(HINTS[name] for name in mistakes),
    )
