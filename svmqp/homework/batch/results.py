"""From submissions to each student's marks. Whatever cannot be marked is listed, and is no 0."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from math import fsum
from typing import Any, NamedTuple

from svmqp.data.wording import listed, quoted
from svmqp.errors import InputError, SvmqpError
from svmqp.grading.judgement import NEEDS_MARKING_BY_HAND
from svmqp.homework.assignment import Assignment
from svmqp.homework.batch.copying import Attempt, comparable, lookalikes, model_value
from svmqp.homework.batch.ledger import OVERRIDE, Ledger
from svmqp.homework.batch.roster import Student
from svmqp.homework.batch.submissions import HandIn
from svmqp.homework.folder import Issued, sheet_code
from svmqp.homework.marking.marks import RIGHT, UNREADABLE, Marks, mark
from svmqp.homework.planting.variant import Variant
from svmqp.homework.question import Question
from svmqp.homework.workers import for_each

MARKED, BY_HAND, RESUBMITTED = "marked", "by hand", "resubmitted"

# What spreadsheets make of 1/2 or -3/4: dates in figures or in words, a date's serial number, a
# time, or an error. As arithmetic, several of these would be read as a wrong number.
_MONTH = r"[^\W\d_]{3,9}\.?"  # in any language
_SPOILED = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?)([ T].*)?"
    rf"|\d\d?(-|\. ?|/| ){_MONTH}([-/ ]\d+)?|{_MONTH}[-/ ]\d+(,? \d+)?|\d+[月월] ?\d+[日일]"
    r"|[34]\d{4}|\d\d?:\d\d.*|#[A-Z/0]+[!?]?|#+"
)
_NO_MONTH = re.compile(r"(?i)sqrt|root|inf|point|row|line")


class Flag(NamedTuple):
    """Something for a person to look at."""

    student: str
    status: str
    source: str
    reason: str


@dataclass
class Result:
    """`held` names the parts, such as "q1.b", that wait for a person. Until then, no total.

    `by_hand` has the lecturer's own marks, and perhaps an override of the total.
    """

    student: Student
    by_hand: dict[str, float]
    status: str = MARKED
    marks: dict[str, Marks] = field(default_factory=dict)
    held: set[str] = field(default_factory=set)
    flags: list[Flag] = field(default_factory=list)
    attempts: dict[str, Attempt] = field(default_factory=dict)

    @property
    def total(self) -> float | None:
        """The points earned, if they are known."""
        if OVERRIDE in self.by_hand or self.status != MARKED:
            return self.by_hand.get(OVERRIDE)
        return fsum([*(marks.total for marks in self.marks.values()), *self.by_hand.values()])

    def flag(self, status: str, source: str, reason: str, *, holds: bool = True) -> None:
        """List something to look at. If it `holds` the total back, it becomes the status."""
        self.status = status if holds else self.status
        self.flags.append(Flag(self.student.id, status, source, reason))


class Work(NamedTuple):
    """What a worker needs to mark one student: `key` seeds their problems, which were `made`."""

    result: Result
    key: str
    made: Issued | None
    submissions: list[HandIn]


class Batch:
    """The `results` in the order of the roster, and the `flags`."""

    def __init__(self, assignment: Assignment, ledger: Ledger) -> None:
        self.assignment, self.ledger, self.roster = assignment, ledger, ledger.roster
        self.results: list[Result] = []
        self.flags: list[Flag] = []
        self.carried_over = 0  # students whose answers came only in an earlier run

    def mark(self, name: str, submissions: list[HandIn], *, last: bool) -> None:
        """Add the batch of that name to the ledger, and mark the whole class.

        With `last`, a student's last attempt replaces their others.
        """
        by_student = defaultdict(list)
        for one in submissions:
            if one.student:
                by_student[one.student].append(one)
        new = {student: _last(own) if last else own for student, own in by_student.items()}
        remarks = self.ledger.add(name, new)
        self.ledger.strays[name] = [one for one in submissions if not one.student]
        is_new = {student: any(one.answers for one in own) for student, own in new.items()}
        self.carried_over = sum(
            not is_new.get(student) and any(one.answers for one in self.ledger.submissions(student))
            for student in self.roster.students
        )
        work = [self._work(student) for student in self.roster.students]
        self.results = for_each(partial(_result, self.assignment), work)
        attempts = {result.student: result.attempts for result in self.results}
        alike = lookalikes(attempts, self.assignment.decimals)
        for result in self.results:
            if result.student in remarks:
                result.flag(RESUBMITTED, name, remarks[result.student], holds=False)
            if result.student in alike:
                others, questions = alike[result.student]
                result.flag(
                    "other problem",
                    "",
                    f"The answers to {', '.join(questions)} are wrong for this student's problem, "
                    f"and right for that of {listed([other.id for other in others], 3)}.",
                )
            if result.status == MARKED and self.assignment.by_hand.keys() - result.by_hand.keys():
                result.status = BY_HAND
            if OVERRIDE in result.by_hand:  # a person has looked
                result.status = MARKED
                result.flags = [flag._replace(status=MARKED) for flag in result.flags]
        self.flags = [flag for result in self.results for flag in result.flags]
        self.flags += [_stray(one) for own in self.ledger.strays.values() for one in own]

    def _work(self, student: Student) -> Work:
        key, ledger = self.roster.keys[student], self.ledger
        columns = (*self.assignment.by_hand, OVERRIDE)
        by_hand = {c: value for c, value in ledger.by_hand.get(key, {}).items() if c in columns}
        made = ledger.folder.sheets.get(key)
        return Work(Result(student, by_hand), key, made, ledger.submissions(student))


def _last(own: list[HandIn]) -> list[HandIn]:
    """Without the earlier attempts. Those in different tables, or of one time, have no order."""
    attempts = [o for o in own if o.is_sure and not o.is_attachment and (o.answers or o.fault)]
    if not attempts or len({(o.table, len(o.attempt)) for o in attempts}) > 1:
        return own
    latest = max(one.attempt for one in attempts)
    return [one for one in own if one not in attempts or one.attempt == latest]


def _stray(one: HandIn) -> Flag:
    if one.claimed:
        reason = f"Nobody on the roster has the identifier {quoted(one.claimed)}."
        return Flag(one.claimed[:80], "unknown", one.source, reason)
    if one.fault:
        return Flag("", "damaged", one.source, one.fault)
    return Flag("", "unknown", one.source, "Nothing says whose this is.")


def _result(assignment: Assignment, work: Work) -> Result:
    result = work.result
    chosen = _chosen(result, work.submissions)
    if work.made is None:
        if chosen:
            result.flag("no sheet", chosen.source, "make has written no sheet for them.")
        return result
    variants = assignment.variants(work.key, work.made.picks)
    if sheet_code([question.name for question in assignment.questions], variants) != work.made.code:
        raise InputError(
            "The seed or a question in assignment.toml has changed since the sheets were made, "
            "so the answers are to other problems. Change it back."
        )
    if chosen and chosen.sheet not in ("", work.made.code):
        reason = "It answers another sheet: an earlier one, or somebody else's."
        result.flag("other sheet", chosen.source, reason)
        chosen = None
    for question, variant in zip(assignment.questions, variants, strict=True):
        answers = _mark(result, assignment, question, variant, chosen) if chosen else {}
        result.attempts[question.name] = _attempt(result, question, variant, answers)
    return result


def _chosen(result: Result, own: list[HandIn]) -> HandIn | None:
    """The submission to mark, if there is just one."""
    # The table for answers has a row for everybody, and an empty one is no attempt.
    attempts = [one for one in own if not one.is_attachment and (one.answers or one.fault)]
    sure = [one for one in attempts if one.is_sure]
    for one in attempts:
        if one.doubt:
            outcome = "It was marked as theirs." if one.is_sure else "It was credited to nobody."
            result.flag("doubtful", one.source, f"{one.doubt} {outcome}", holds=not sure)
    sources = "; ".join(one.source for one in sure or own)
    if not attempts:
        if notebooks := [one for one in own if one.source.endswith(".ipynb")]:
            result.flag("damaged", sources, notebooks[0].fault)
        elif attached := [one for one in own if one.is_attachment]:
            faults = "".join(f" {one.fault}" for one in attached)
            result.flag("attachment", sources, f"No answer file came, but other files did.{faults}")
        else:
            reason = "Every answer is blank." if own else "Nothing was handed in."
            result.flag("missing", sources, reason)
    elif faults_in := [one for one in sure if one.fault]:
        for one in faults_in:
            result.flag("damaged", one.source, one.fault)
    elif any((one.answers, one.sheet) != (sure[0].answers, sure[0].sheet) for one in sure):
        advice = "Keep one, or give --last" if len(_last(sure)) < len(sure) else "Keep one"
        result.flag("repeated", sources, f"These submissions differ. {advice}.")
    elif sure:
        if len(sure) > 1:
            result.flag(MARKED, sources, "These are the same, and were marked once.", holds=False)
        return sure[0]
    return None


def _mark(
    result: Result, assignment: Assignment, question: Question, variant: Variant, one: HandIn
) -> dict[str, Any]:
    """Mark one question, and return the answer to each part."""
    answers: dict[str, Any] = {}
    for box, (part, letter) in question.fields.items():
        value = one.answers.get(box)
        if letter:
            answers.setdefault(part, {})[letter] = value
        elif variant.part(part).sort == "number" and re.fullmatch(r"[-−]?\d+,\d+", str(value)):
            answers[part] = str(value).replace(",", ".")  # it can only be a decimal comma
        else:
            answers[part] = value
    try:
        result.marks[question.name] = marks = mark(
            variant.as_problem,
            answers,
            question.marks,
            follow_through=assignment.follow_through,
            decimals=assignment.decimals,
            first_index=1,
        )
    except SvmqpError as error:
        result.flag("damaged", one.source, f"{question.name}: {error}")
        return {}
    for box, (part, letter) in question.fields.items():
        value = one.answers.get(box) or ""
        is_numbers = letter or variant.part(part).sort in ("number", "vector", "set")
        if one.table and is_numbers and marks.verdicts[part] != RIGHT and _is_spoiled(value):
            result.held.add(f"{question.name}.{part}")
            reason = f"{box} is {quoted(value)}: a spreadsheet has changed what was typed."
            result.flag("date", one.source, f"{reason} Type it again, as text.")
    in_boxes = dict(question.fields.values())  # matrices have a box for each letter
    for (part, verdict), said in zip(
        marks.verdicts.items(), marks.feedback.splitlines(), strict=False
    ):
        name = f"{question.name}.{part}"
        # A person can often read a formula that we cannot, such as 1/2u^2.
        is_formula = variant.part(part).sort in ("formula", "lines") and not in_boxes[part]
        if verdict == UNREADABLE and (NEEDS_MARKING_BY_HAND in said or is_formula):
            result.held.add(name)
            reason = f"{name} is {answers[part]!r:.200}, which {said.partition(': ')[2]}"
            result.flag("undecided", one.source, f"{reason} Give the total under {OVERRIDE}.")
        elif verdict == UNREADABLE and name not in result.held:
            reason = f"{name} is {answers[part]!r:.80}, which cannot be read as that part."
            result.flag(UNREADABLE, one.source, f"{reason} It earned nothing.", holds=False)
    return answers


def _attempt(
    result: Result, question: Question, variant: Variant, answers: dict[str, Any]
) -> Attempt:
    parts = [part for part, letter in question.fields.values() if not letter]
    verdicts = result.marks[question.name].verdicts if answers else {}
    sorts = {part: variant.part(part).sort for part in parts}
    # A formula's model answer is slow to find, and a classmate's right one serves as well.
    numeric = [part for part in parts if sorts[part] in ("number", "vector", "set")]
    return Attempt(
        key={part: model_value(variant.part(part)) for part in numeric},
        given={p: comparable(answers[p], sorts[p]) for p in parts if answers.get(p) is not None},
        right=frozenset(part for part, verdict in verdicts.items() if verdict == RIGHT),
        sets=frozenset(part for part in parts if sorts[part] == "set"),
    )


def _is_spoiled(cell: str) -> bool:
    return bool(_SPOILED.fullmatch(cell)) and not _NO_MONTH.search(cell)
