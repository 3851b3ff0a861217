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

    It passes if no line is wrong, and each step or the last formula of the working is right.

    >>> from svmqp.grading.lines import CheckedLine, line_report
    >>> line = CheckedLine(number=1, text="x = 2", verdict="wrong", reason="It violates x ≤ 1.")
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
        """Whether nothing is wrong, but too little could be checked. A start alone just fails."""
        verdicts = [line.verdict for line in self.lines]
        is_start = self.noun == "step" and len(verdicts) == 1
        is_own_fault = [each.name for each in self.failures] == [f"{self.noun}s"]
        return is_own_fault and not (is_start or {"wrong", "follows"} & {*verdicts})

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
        if self.undecided:
            return f"No {self.noun} is wrong, but an important one could not be checked."
        if any(line.verdict == "unchecked" for line in self.lines):
            return f"Every {self.noun} that could be checked is right."
        return f"Every {self.noun} is right."


def line_report(
    title: str, lines: Iterable[CheckedLine], noun: str = "line", *, is_open: bool = False
) -> LineReport:
    """The report on these lines, with their hints. If it `is_open`, it cannot pass."""
    lines = tuple(lines)
    verdicts = [line.verdict for line in lines]
    faults = verdicts.count("wrong") or is_open or "follows" in verdicts or "right" not in verdicts
    mistakes = tuple(dict.fromkeys(line.mistake for line in lines if line.mistake))
    return LineReport(
        title=title,
        checks=(measure(f"{noun}s", f"every {noun} is right", float(faults), 1.0, 0.0),),
        lines=lines,
        noun=noun,
        mistakes=mistakes,
        hints=tuple(HINTS[name] for name in mistakes),
    )
