"""The verdict that a problem is unbounded, in the words that the problem was written in."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.display.text import number, vector
from svmqp.errors import UnboundedError
from svmqp.exact.scaled import shown, shown_vector
from svmqp.problems.problem import Problem


@contextmanager
def in_its_own_words(problem: Problem) -> Iterator[None]:
    """The primal minimises, and has helpers. Its ray is told for the sense and names as written."""
    try:
        yield
    except UnboundedError as error:
        if error.certificate is not None and not (problem.came_as_qp and problem.sense == "min"):
            start, direction = (
                _by_name(problem, x) for x in (error.certificate.point, error.certificate.direction)
            )
            change = "increases" if problem.sense == "max" else "decreases"
            error.args = (
                f"The problem is unbounded: the objective {change} without limit if you start at "
                f"the feasible point {start} and move in the direction {direction}. "
                "Look for a missing constraint or a wrong sign.",
            )
        raise


def _by_name(problem: Problem, x: Any) -> str:
    x, parts = np.asarray(x), []
    for block in problem.variables[:6]:
        entries = x[problem.places[block.name]].tolist()
        exact = isinstance(entries[0], Fraction)
        if block.items is None:
            text = shown(entries[0]) if exact else number(entries[0])
        else:
            text = shown_vector(entries) if exact else vector(entries)
        parts.append(f"{block.symbol} = {text}")
    return f"({', '.join(parts)}{', …' if problem.variables[6:] else ''})"
