"""The parts that an answer to a problem can have: how each is read, and whether it is right."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from svmqp.errors import InputError
from svmqp.grading import optima_of, typed
from svmqp.grading.optima import Part
from svmqp.grading.qp.optimum import WHOLE
from svmqp.kernels import Linear
from svmqp.svm.problem import SVM

FORMS = ("primal", "dual")
SETS = ("support", "active")

_LABELS = {
    **{"alpha": "α", "alpha_star": "α*", "xi": "ξ", "xi_star": "ξ*", "lam": "λ", "nu": "ν"},
    **{"rho": "ρ", "support": "support vectors", "active": "active set"},
    **{form: f"matrices of the {form}" for form in FORMS},
}
_ALIASES = {label: name for name, label in _LABELS.items()} | {"lambda": "lam"}
_EMPTY_SET = re.compile(r"(?i)\s*(none|empty|∅|\{\s*\}|\[\s*\]|\(\s*\)|set\(\))\s*")


def label(name: str) -> str:
    """What a student calls the part."""
    return _LABELS.get(name, name)


def canonical(key: Any) -> Any:
    """The name of the part that is meant by "α", "lambda" or "support_vectors"."""
    return _ALIASES.get(key.replace("_", " "), key) if isinstance(key, str) else key


class Parts:
    """`lengths` has the number of entries in each part; for a set, the number to choose from."""

    def __init__(self, problem: Any) -> None:
        self.problem, optima = problem, optima_of(problem)
        parts = dict(optima.parts)
        if "alpha_star" in parts:  # a regression's support vectors lie on either edge of the tube
            one, other = parts["alpha"], parts["alpha_star"]
            parts["support"] = Part(one.centre + other.centre, one.scale, one.moves + other.moves)
        elif "alpha" in parts:
            parts["support"] = parts["alpha"]
        if "slack" in parts:
            parts["active"] = parts["slack"]
        self.optima = replace(optima, parts=parts)
        self.lengths = {
            name: len(part.centre)
            for name, part in parts.items()
            if name not in (WHOLE, "slack", "yf") and len(part.centre)
        }
        self.names = [*self.lengths, *FORMS]

    @property
    def usual(self) -> list[str]:
        """The parts that are marked unless the lecturer names others."""
        has_kernel = isinstance(self.problem, SVM) and not isinstance(self.problem.kernel, Linear)
        wanted = ("x", "centre", "w", "b", "rho", "alpha", "alpha_star", "lam", "nu")
        return [
            name for name in wanted if name in self.lengths and (name, has_kernel) != ("w", True)
        ]

    def named(self, values: Mapping[Any, Any], where: str) -> dict[str, Any]:
        """The mapping under the parts' own names. A misspelt one must not pass for a blank."""
        if not isinstance(values, Mapping):
            raise InputError(f"{where} must map parts to values, as in {{{self.usual[0]!r}: 1}}.")
        found = {}
        for key, value in values.items():
            if (name := canonical(key)) not in self.names:
                raise InputError(
                    f"{where} names {key!r:.40}, which is no part of this problem. "
                    f"Choose from {', '.join(self.names)}."
                )
            if name in found:
                raise InputError(f"{where} gives {name} twice. Keep one.")
            found[name] = value
        return found

    def read(self, name: str, value: Any, first_index: int) -> np.ndarray:
        """The part in floats. A set becomes a vector with 1 for each member."""
        length = self.lengths[name]
        if name not in SETS:
            return typed.vector(value, label(name), length)
        if isinstance(value, str) and _EMPTY_SET.fullmatch(value):
            value = []
        members = typed.floats(list(value) if isinstance(value, set | frozenset) else value, "It")
        if not np.array_equal(members, members.round()):
            raise InputError("It holds a number that is not whole.")
        chosen = np.isin(np.arange(length) + first_index, members)
        # A number that names nothing makes the set wrong, whatever else it holds.
        return chosen * 1.0 if chosen.sum() == len(np.unique(members)) else np.full(length, -1.0)

    def is_right(self, name: str, values: np.ndarray, decimals: int) -> bool:
        """Whether some optimum has the part."""
        if name in SETS:
            positive = np.flatnonzero(values == (name == "support")).tolist()
            return bool(values.min() >= 0) and self.optima.has_support(name, positive)
        if not values.any():  # zeros are no rounding of an answer, however small that is
            return self.optima.distance({name: values}) <= 1e-6
        return self.optima.has(decimals=decimals, **{name: values})


@lru_cache(maxsize=16)  # a class may hand in many answers to one problem
def parts_of(problem: Any) -> Parts:
    """The parts of an SVM, a QP or a named problem."""
    return Parts(problem)
