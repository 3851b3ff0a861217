"""Whatever a user hands to `check`, read as (w, b, ξ, α)."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.arrays import as_floats, as_number, as_vector
from svmqp.errors import InputError
from svmqp.svm.problem import SVM, space_of
from svmqp.svm.spaces import FeatureSpace

KEYS = ("w", "b", "alpha", "xi")


@dataclass(frozen=True, kw_only=True, eq=False)
class Answer:
    """The numbers that were given, for f = w·x + b. At least one of w and α is there."""

    w: np.ndarray | None = None
    b: float | None = None
    alpha: np.ndarray | None = None
    xi: np.ndarray | None = None


def offset_sign(offset: str) -> int:
    """The sign that b has in the user's f(x)."""
    if offset not in ("plus", "minus"):
        raise InputError(
            f"offset={offset!r} is unknown. Choose 'plus' for w·x + b, or 'minus' for w·x − b."
        )
    return 1 if offset == "plus" else -1


def read_answer(svm: SVM, given: Mapping[Any, Any], sign: int, tol: float) -> Answer:
    """Check the keys and the shapes. None stands for a value that is left out."""
    if unknown := [key for key in given if key not in KEYS]:
        raise InputError(
            f"The answer has the unknown key {unknown[0]!r}. Use only w, b, alpha and xi."
        )
    values = {key: _numbers(value, key) for key, value in given.items() if value is not None}
    if "w" not in values and "alpha" not in values:
        raise InputError("There is too little to check. Give alpha, or w and b, or all three.")
    m, space = len(svm.y), space_of(svm)
    if "w" in values:
        if not isinstance(space, FeatureSpace):
            raise InputError(f"{svm.kernel} has no explicit w here. Give alpha and b instead.")
        values["w"] = as_vector(values["w"], "w", space.Phi.shape[1], "one for each feature")
    for key in values.keys() & {"alpha", "xi"}:
        values[key] = as_vector(values[key], key, m, "one for each point, with the zeros")
    if svm.is_hard and not np.all(abs(values.pop("xi", np.zeros(m))) <= tol):
        raise InputError("A hard margin has no slack. Leave xi out, or use soft_margin.")
    b = sign * as_number(values["b"], "b") if "b" in values else None
    return Answer(w=values.get("w"), b=b, alpha=values.get("alpha"), xi=values.get("xi"))


def _numbers(value: Any, name: str) -> np.ndarray:
    """Floats. JSON has no fractions, so they may come as text such as "3/20"."""
    try:
        return as_floats(_with_fractions(value), name)
    except RecursionError:
        raise InputError(f"{name} is nested too deeply. Give a flat list of numbers.") from None


def _with_fractions(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_with_fractions(item) for item in value]
    if isinstance(value, str) and "/" in value:
        try:
            return Fraction(value)
        except (ValueError, ZeroDivisionError):
            pass  # as_floats refuses it, by name
    return value
