"""From submissions to each student's marks. Whatever cannot be marked is listed, and is no 0."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from svmqp.data.cells import folded
from svmqp.data.wording import quoted
from svmqp.errors import InputError, SvmqpError
from svmqp.homework.assignment import Assignment
from svmqp.homework.batch.roster import Roster, Student
from svmqp.homework.batch.submissions import Submission
from svmqp.homework.folder import sheet_code
from svmqp.homework.marking.marks import UNREADABLE, Marks, mark
from svmqp.homework.workers import for_each

MARKED = "marked"

# What spreadsheets make of 1/2 or -3/4: dates in figures or in words, a date's serial number, a
# time, or an error. As arithmetic, several of these would be read as a wrong number.
_MONTH = r"[^\W\d_]{3,9}\.?"  # in any language
_SPOILED = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?)([ T].*)?"
    rf"|\d\d?(-|\. ?|/| ){_MONTH}([-/ ]\d+)?|{_MONTH}[-/ ]\d+(,? \d+)?|\d+[月월] ?\d+[日일]"
    r"|[34]\d{4}|\d\d?:\d\d.*|#[A-Z/0]+[!?]?|#+"
)
_NO_MONTH = re.compile(r"(?i)sqrt|root|inf|point|row|line")
_ONE_NUMBER = ("b", "margin", "objective")


class Flag(NamedTuple):
    """Something for a person to look at."""

    student: str
    status: str
    source: str
    reason: str


@dataclass
class Result:
    """`held` names the parts, such as "q1.b", that wait for a person. Until then, no total."""

    student: Student
    status: str = MARKED
    marks: dict[str, Marks] = field(default_factory=dict)
    held: set[str] = field(default_factory=set)
    flags: list[Flag] = field(default_factory=list)

    @property
    def total(self) -> float | None:
        """The points earned, if they are known."""
        return sum(marks.total for marks in self.marks.values()) if self.status == MARKED else None


class Batch:
    """The `results` in the order of the roster, and the `flags`."""

    def __init__(self, assignment: Assignment, roster: Roster, sheets: dict[str, str]) -> None:
        self.assignment, self.roster, self.sheets = assignment, roster, sheets
        self.results: list[Result] = []
        self.flags: list[Flag] = []

    def mark(self, submissions: list[Submission], *, last: bool) -> None:
        """Mark the class. With `last`, a student's last row in a table replaces the others."""
        by_student = defaultdict(list)
        for one in submissions:
            by_student[one.student].append(one)
        work = [(student, by_student[student]) for student in self.roster.students]
        self.results = for_each(partial(self._result, last=last), work)
        self.flags = [flag for result in self.results for flag in result.flags]
        for one in by_student[None]:
            if one.fault and not one.claimed:
                self.flags.append(Flag("", "damaged", one.source, one.fault))
            else:
                reason = f"Nobody on the roster has the identifier {quoted(one.claimed)}."
                self.flags.append(Flag(one.claimed[:80], "unknown", one.source, reason))

    def _result(self, work: tuple[Student, list[Submission]], last: bool) -> Result:
        result = Result(work[0])
        if chosen := self._chosen(result, work[1], last):
            self._mark(result, chosen)
        return result

    def _chosen(self, result: Result, own: list[Submission], last: bool) -> Submission | None:
        files = [one for one in own if not one.is_attachment] or own
        # The table for answers has a row for everybody, and an empty one is no attempt.
        own = [one for one in files if one.answers or one.fault]
        if last and len({one.table for one in own}) == 1 and own[0].table:
            own = own[-1:]
        sources = "; ".join(one.source for one in own or files)
        if not own:
            reason = "Every answer is blank." if files else "Nothing was handed in."
            self._flag(result, "missing", sources, reason)
        elif faults := [one for one in own if one.fault]:
            for one in faults:
                self._flag(result, "damaged", one.source, one.fault)
        elif any((one.answers, one.sheet) != (own[0].answers, own[0].sheet) for one in own):
            advice = "Keep one" + ", or give --last" * all(one.table for one in own)
            self._flag(result, "repeated", sources, f"These submissions differ. {advice}.")
        else:
            if len(own) > 1:
                self._flag(result, MARKED, sources, "These are the same, and were marked once.")
            return own[0]
        return None

    def _mark(self, result: Result, submission: Submission) -> None:
        assignment, student, source = self.assignment, result.student, submission.source
        made = self.sheets.get(folded(student.id))
        if made is None:
            return self._flag(result, "no sheet", source, "make has written no sheet for them.")
        variants = assignment.variants(student.id)
        if sheet_code([question.name for question in assignment.questions], variants) != made:
            raise InputError(
                "The seed or a question in assignment.toml has changed since the sheets were made, "
                "so the answers are to other problems. Change it back."
            )
        if submission.sheet not in ("", made):
            reason = "It answers another sheet: an earlier one, or somebody else's."
            return self._flag(result, "other sheet", source, reason)
        for question, variant in zip(assignment.questions, variants, strict=True):
            answers: dict[str, Any] = {}
            for box, (part, letter) in question.fields.items():
                value = submission.answers.get(box)
                if submission.table and _is_spoiled(value or ""):
                    result.held.add(f"{question.name}.{part}")
                    reason = f"{box} is {quoted(value)}: a spreadsheet has changed what was typed."
                    self._flag(result, "date", source, f"{reason} Type it again, as text.")
                elif letter:
                    answers.setdefault(part, {})[letter] = value
                elif part in _ONE_NUMBER and re.fullmatch(r"[-−]?\d+,\d+", str(value)):
                    answers[part] = str(value).replace(",", ".")  # it can only be a decimal comma
                else:
                    answers[part] = value
            try:
                result.marks[question.name] = marks = mark(
                    variant.problem,
                    answers,
                    question.marks,
                    follow_through=assignment.follow_through,
                    decimals=assignment.decimals,
                    first_index=1,
                )
            except SvmqpError as error:
                self._flag(result, "damaged", source, f"{question.name}: {error}")
                continue
            for part in [part for part, v in marks.verdicts.items() if v == UNREADABLE]:
                typed = f"{question.name}.{part} is {answers[part]!r:.80}"
                reason = f"{typed}, which cannot be read as that part. It earned nothing."
                result.flags.append(Flag(student.id, UNREADABLE, source, reason))
        return None

    def _flag(self, result: Result, status: str, source: str, reason: str) -> None:
        result.status = status
        result.flags.append(Flag(result.student.id, status, source, reason))


def _is_spoiled(cell: str) -> bool:
    return bool(_SPOILED.fullmatch(cell)) and not _NO_MONTH.search(cell)
