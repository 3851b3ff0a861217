"""What a part of an answer is, and how it is judged. `check` and `homework.mark` share this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from svmqp.qp.report import Report
from svmqp.tolerances import DEFAULT_TOL

NEEDS_MARKING_BY_HAND = "It could not be checked, so it needs marking by hand."

# "formula" is one line of text, and "lines" are several.
Sort = Literal["number", "vector", "set", "word", "formula", "lines"]


@dataclass(frozen=True, kw_only=True)
class Submitted:
    """A student's whole answer, and the rules by which it is judged.

    Attributes:
        answers: Each part that is not blank, under its own name and as it was typed.
        offset: "minus" if the course writes f(x) = w·x − b.
        tol: The relative error that is allowed.
        decimals: The places to which a number may be rounded. `check` allows no rounding.
        first_index: The number of the first point or row, in a set.
    """

    answers: Mapping[str, Any] = field(default_factory=dict)
    offset: str = "plus"
    tol: float = DEFAULT_TOL
    decimals: int | None = None
    first_index: int = 1


@dataclass(frozen=True)
class Judgement:
    """The verdict on one part.

    Attributes:
        is_right: Whether the part is right.
        mistakes: Names from `HINTS`. Their sentences hold no figure from the key.
        reason: A sentence on what is wrong. It may show the key, so `mark` leaves it out.
        reading: How the student's text was read.
        follows_from: A wrong part of the student's, if this wrong one is right given that.
        report: The part's own full report, which `check` returns if this is the only part.
        place: Where the first mistake is in the student's text, such as "line 3".
    """

    is_right: bool
    mistakes: tuple[str, ...] = ()
    reason: str = ""
    reading: str = ""
    follows_from: str = ""
    report: Report | None = None
    place: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class AnswerPart:
    """One thing that can be asked about a problem, such as "x", "price of flour" or "dual".

    Attributes:
        name: Its key in an answer.
        label: What feedback calls it, such as "α" or "support vectors".
        prompt: What a sheet asks for, after the word "Give". Formulas stand between $ signs.
        sort: The form of an answer.
        judge: Gives the verdict on what was typed. It raises InputError if it cannot read that.
        model: Gives a right answer, as a student would type it.
        values: For a number or a vector, gives the entries of that answer, as Fractions where they
            are known exactly. For a set, it gives 1 for each member and 0 for each other item.
        is_unique: Says whether every right answer has those values.
    """

    name: str
    label: str
    prompt: str
    sort: Sort
    judge: Callable[[Any, Submitted], Judgement]
    model: Callable[[], str]
    values: Callable[[], tuple[Any, ...]] = tuple
    is_unique: Callable[[], bool] = bool
