"""What each named problem takes, read from the signature of its function."""

import copy
import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, NamedTuple, ParamSpec

from svmqp.problems.labels import matched
from svmqp.problems.problem import Problem

Arguments = ParamSpec("Arguments")


class Entry(NamedTuple):
    """`target` is what it learns from beside X, as `data.read` calls it. None: it takes no X.

    `parameters` are its other arguments, each with its default, or with None where it has none.
    """

    function: Callable[..., Problem]
    target: Literal["classes", "numbers", "none"] | None
    parameters: dict[str, Any]


CATALOGUE: dict[str, Entry] = {}


def named(function: Callable[Arguments, Problem]) -> Callable[Arguments, Problem]:
    """Enter a function in the catalogue. Its problems remember it, and a copy of its arguments."""
    signature = inspect.signature(function)

    @wraps(function)
    def build(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Problem:
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        bound.arguments.update(matched(bound.arguments))
        problem = function(*bound.args, **bound.kwargs)
        kept = {
            name: value if name == "kernel" else copy.deepcopy(value)
            for name, value in bound.arguments.items()
        }
        return problem._with(function=build, arguments=kept, lists_every_block=True)

    CATALOGUE[function.__name__] = _entry(build)
    return build


def _entry(function: Callable[..., Problem]) -> Entry:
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
