"""One student's sheet, in words and formulas. Each kind of paper lays out what is here."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from svmqp.display.text import number
from svmqp.homework.assignment import Assignment
from svmqp.homework.batch.roster import Student
from svmqp.homework.folder import file_stem, sheet_code
from svmqp.homework.papers.markup import paragraphs
from svmqp.homework.papers.statement import matrices_prompt
from svmqp.homework.planting.variant import FORMS, Variant
from svmqp.homework.question import Question


class Prompt(NamedTuple):
    """One part of a question: its `name`, such as "q1.w", its `words` and its `boxes`.

    `lines` is the room that an answer needs.
    """

    name: str
    words: str
    boxes: list[str]
    lines: int


@dataclass(frozen=True)
class Sheet:
    """A student, and their variant of each question."""

    assignment: Assignment
    student: Student
    variants: list[Variant]

    def __iter__(self) -> Iterator[tuple[Question, Variant]]:
        return zip(self.assignment.questions, self.variants, strict=True)

    @cached_property
    def code(self) -> str:
        """The digest of these problems."""
        return sheet_code([question.name for question, _ in self], self.variants)

    @property
    def answer_file(self) -> str:
        """The name of the file that the student hands in."""
        return f"answers-{file_stem(self.student.id)}.json"

    @property
    def instructions(self) -> list[str]:
        """The lecturer's paragraphs, and one on the notation that is marked."""
        text = (
            f"Give each number as a fraction, or to {self.assignment.decimals} decimal places, and "
            "put commas between the entries of a vector."
        )
        fields = [(v, *field) for question, v in self for field in question.fields.values()]
        if any(letter for _, _, letter in fields):
            text += " Put semicolons between the rows of a matrix, and leave out one that is empty."
        if any(v.part(part).sort in ("formula", "lines") for v, part, k in fields if not k):
            text += " A formula is typed as in 3 lambda - x1^2/2, with <= for $\\le$."
        return [*paragraphs(self.assignment.instructions), text]


def heading(question: Question) -> str:
    """As in "q1 (10 marks)"."""
    return f"{question.name} ({_worth(question.out_of)})"


def requests(question: Question, variant: Variant) -> Iterator[Prompt]:
    """What the question asks for. A part that is marked by hand has no box."""
    for part, points in question.marks.items():
        boxes = [box for box, (own, _) in question.fields.items() if own == part]
        if len(boxes) > 1:
            prompt, lines = matrices_prompt(variant, part), 5
        else:
            asked = variant.part(part)
            is_long = asked.sort == "lines" or part in FORMS
            prompt, lines = asked.prompt, 5 if is_long else 1
        yield Prompt(f"{question.name}.{part}", f"Give {prompt}. ({_worth(points)})", boxes, lines)
    for part, points in question.by_hand.items():
        words = f"Hand this in with your working. It is marked by hand. ({_worth(points)})"
        yield Prompt(f"{question.name}.{part}", words, [], 5)


def _worth(points: float) -> str:
    return "1 mark" if points == 1 else f"{number(points)} marks"
