"""How a named problem is stated: as a text, with data that its own function has checked."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from svmqp.language.lifting import Lifting, Naming
from svmqp.language.reading import read_problem
from svmqp.problems.points import Points
from svmqp.problems.problem import Problem
from svmqp.problems.typed import TypedProblem, stated, symbols_of

MARGINS = {"α": "margin of point {}"}

_read = cache(read_problem)


def shipped(
    description: str,
    text: str,
    data: Mapping[str, Any],
    naming: Naming,
    *,
    points: Points | None = None,
    results: Mapping[str, str | Callable[[Mapping[str, Any]], Any]] | None = None,
    classes: np.ndarray | None = None,
    **formulas: str,
) -> Problem:
    """The problem of this `text`. The `formulas` are its decision, its target and its band.

    Each of the `results` is a formula, or a function of the values before it.
    """
    if np.ndim(data.get("C", 0)):  # each point has a C of its own
        text = text.replace("CΣ", "ΣC")
    data = dict(data) | ({"X": points.typed} if points else {})
    symbols = symbols_of(data, points)
    statement = stated(text, _read(text, tuple(data)), data, symbols)
    lifting = Lifting(statement, symbols, points.norms if points else None, naming)
    found = {
        name: lifting.formula(result) if isinstance(result, str) else result
        for name, result in (results or {}).items()
    }
    return TypedProblem(
        statement,
        description=description,
        formulation=lifting.formulation,
        results=found,
        points=points,
        classes=classes,
        **{name: lifting.formula(formula) for name, formula in formulas.items()},
    )
