"""What each named problem takes, read from the signature of its function."""

import inspect
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from svmqp.problems.problem import Problem


class Entry(NamedTuple):
    """`target` is what it learns from beside X, as `data.read` calls it. None: it takes no X.

    `parameters` are its other arguments, each with its default, or with None where it has none.
    """

    function: Callable[..., Problem]
    target: Literal["classes", "numbers", "none"] | None
    parameters: dict[str, Any]


def entry(function: Callable[..., Problem]) -> Entry:
    """A problem learns from labels if it takes y, and from numbers if it takes t."""
    arguments = inspect.signature(function).parameters
    parameters = {
        name: None if argument.default is argument.empty else argument.default
        for name, argument in arguments.items()
        if name not in ("X", "y", "t")
    }
    if "X" not in arguments:
        return Entry(function, None, parameters)
    if "y" in arguments:
        return Entry(function, "classes", parameters)
    return Entry(function, "numbers" if "t" in arguments else "none", parameters)
