"""A live SVM for the lecture hall. `Playground` needs anywidget, from the extra `course`."""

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
