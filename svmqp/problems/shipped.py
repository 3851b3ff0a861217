"""How a named problem is stated: as a text, with data that its own function has checked.

The QP in symbols depends only on the text and on the shapes of the data. So it is worked out once
with blank symbols, and each problem puts its own symbols in their places.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple, NoReturn

import numpy as np

from svmqp.language.expressions import Expression, Objective
from svmqp.language.formulation import Formulation
from svmqp.language.lifting import Lifting, Naming
from svmqp.language.reading import read_problem
from svmqp.language.statement import Statement
from svmqp.language.symbols import Symbol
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
    data, results = dict(data) | ({"X": points.typed} if points else {}), results or {}
    symbols = symbols_of(data, points) | ({"norms": points.norms} if points else {})
    texts = (each for each in (*results.values(), *formulas.values()) if isinstance(each, str))
    shapes = tuple((name, symbol.shape) for name, symbol in symbols.items())
    blank = _with_blanks(text, shapes, naming, tuple(texts))
    own = {blank.symbols[name]: symbol for name, symbol in symbols.items()}
    found = {each: formula.with_symbols(own) for each, formula in blank.formulas.items()}
    return TypedProblem(
        replace(blank.statement, data=data),
        description=description,
        formulation=blank.formulation.with_symbols(own),
        results={name: found[r] if isinstance(r, str) else r for name, r in results.items()},
        points=points,
        classes=classes,
        **{name: found[formula] for name, formula in formulas.items()},
    )


class _Template(NamedTuple):
    symbols: Mapping[str, Symbol]
    statement: Statement
    formulation: Formulation
    formulas: Mapping[str, Expression | Objective]


@lru_cache(32)
def _with_blanks(
    text: str,
    shapes: tuple[tuple[str, tuple[int, ...]], ...],
    naming: Naming,
    formulas: tuple[str, ...],
) -> _Template:
    """Lifting looks only at the sign of a weight such as C, so ones can stand for the data."""
    symbols = {name: Symbol(name, s, np.broadcast_to(1.0, s), _no_value) for name, s in shapes}
    data = {name: symbol.given for name, symbol in symbols.items() if name != "norms"}
    statement = stated(text, _read(text, tuple(data)), data, symbols)
    lifting = Lifting(statement, symbols, symbols.get("norms"), naming)
    found = {formula: lifting.formula(formula) for formula in formulas}
    return _Template(symbols, statement, lifting.formulation, found)


def _no_value() -> NoReturn:
    raise AssertionError("This text computes with its data. Give the result as data instead.")
