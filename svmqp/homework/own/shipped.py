"""The questions that come with svmqp, to copy into an assignment or to practise on."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from svmqp.errors import InputError
from svmqp.homework.papers.statement import statement
from svmqp.homework.planting.kinds import plant
from svmqp.homework.question import Question, read_question
from svmqp.problems.problem import Problem


@dataclass(frozen=True)
class PracticeQuestion:
    """One draw of a question that comes with svmqp.

    Attributes:
        text: The question in Markdown, with formulas between dollar signs.
        problem: Its problem.
        prompts: For each part, what is asked for, in words that follow "Give".
        points: What each part is worth, as `mark` takes it.

    >>> question = practice("bakery", seed=1)
    >>> question.problem.sense, question.points["price of flour"]
    ('max', 2.0)
    """

    text: str
    problem: Problem
    prompts: dict[str, str]
    points: dict[str, float]


def questions() -> dict[str, str]:
    """The name of each question that comes with svmqp, with a line on what it practises.

    >>> questions()["bakery"]
    'A linear program in words, with a shadow price and the dual.'
    """
    return {name: text.splitlines()[0].lstrip("# ") for name, text in _sources().items()}


def practice(name: str, *, seed: int | str) -> PracticeQuestion:
    """One of the `questions()`, with fresh numbers and a tidy answer.

    Args:
        name: The question's name.
        seed: A whole number, or any text. The same seed gives the same numbers.

    >>> from svmqp.homework import mark
    >>> question = practice("bakery", seed=1)
    >>> mark(question.problem, {"x": 100}, question.points).total
    0.0
    """
    question = _question(name)
    variant = plant(question.structure, seed)
    return PracticeQuestion(
        "\n\n".join(statement(variant, question.marks)),
        variant.problem,
        {part: variant.part(part).prompt for part in question.marks},
        dict(question.marks),
    )


def source(name: str) -> str:
    """The question as it stands in assignment.toml."""
    if not isinstance(name, str) or name not in _sources():
        raise InputError(f"There is no question {name!r}. Choose from {', '.join(_sources())}.")
    return _sources()[name]


@cache
def _sources() -> dict[str, str]:
    found = sorted(files(__package__).joinpath("questions").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".toml"): file.read_text("utf-8") for file in found}


@cache
def _question(name: str) -> Question:
    (table,) = tomllib.loads(source(name))["question"]
    return read_question(table.pop("name"), table)
