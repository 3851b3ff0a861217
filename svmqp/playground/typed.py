"""A constraint that is typed into the playground, as rows of G and h."""

import numpy as np

from svmqp.errors import InputError
from svmqp.language.mistakes import TextError
from svmqp.language.reading import read_line
from svmqp.language.tree import Comparison, names
from svmqp.problems.typed import parse

_EXAMPLE = "Type a linear inequality, such as x1 + 2 x2 <= 4."


def rows_of(text: str) -> np.ndarray:
    """A row (G₁, G₂, h) for each inequality. The variables are x1 and x2, or x and y.

    >>> rows_of("1 <= x + 2y <= 4").tolist()
    [[-1.0, -2.0, -1.0], [1.0, 2.0, 4.0]]
    """
    try:
        first, second = _variables(text)
        problem = parse(f"min {first}^2 + {second}^2 st {text}")
    except TextError as error:
        raise InputError(error.reason) from None
    if not problem.is_convex_qp or len((qp := problem.primal()).c) != 2:
        raise InputError(f"This is not linear. {_EXAMPLE}")
    if len(qp.k):
        raise InputError("The playground draws only inequalities. Type <= and >= in place of =.")
    return np.column_stack([qp.G, qp.h]) + 0.0


def _variables(text: str) -> tuple[str, str]:
    stated = read_line(text)
    if not all(isinstance(each, Comparison) for each in stated):
        raise InputError(f"This is not an inequality. {_EXAMPLE}")
    used = {name for each in stated for name in names(each)}
    if used and used <= {"x1", "x2"}:
        return "x1", "x2"
    if used in ({"x", "y"}, {"y"}):  # x alone could also be the whole point, as it is on screen
        return "x", "y"
    raise InputError(f"The variables are x1 and x2. {_EXAMPLE}")
