"""A live picture of an SVM or a QP, which is solved and checked again after every change.

Read board.py first: it turns the browser's events into the next scene. playground.js draws that
scene. `Playground` puts both in a notebook, and needs anywidget, from the extra `course`.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from svmqp.playground.widget import Playground

__all__ = ["Playground"]


def __getattr__(name: str) -> object:
    # Only the widget needs anywidget, so the rest of this package imports without it.
    if name == "Playground":
        from svmqp.playground.widget import Playground

        return Playground
    raise AttributeError(f"module 'svmqp.playground' has no attribute {name!r}")
