"""Homework for a class: a tidy problem for each student, marked part by part.

`python -m svmqp.homework` takes a roster to sheets, and answers to marks. Read
`assignment.py` first, and then `steps/`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from svmqp.homework.marking.marks import Marks, mark
    from svmqp.homework.own.shipped import PracticeQuestion, practice, questions
    from svmqp.homework.planting.kinds import generate

__all__ = ["Marks", "PracticeQuestion", "generate", "mark", "practice", "questions"]

# Imported on first use, so that the command can prepare for Ctrl-C before NumPy loads.
_HOMES = {"Marks": "marking.marks", "mark": "marking.marks", "generate": "planting.kinds"}
_HOMES |= dict.fromkeys(("PracticeQuestion", "practice", "questions"), "own.shipped")


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
