"""Whatever a user hands to `check`, read as (w, b, ξ, α)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.grading import typed
from svmqp.grading.optima import Values
from svmqp.kernels import Polynomial
from svmqp.kernels.spaces import FeatureSpace
from svmqp.svm.problem import SVM, space_of

KEYS = ("w", "b", "alpha", "xi")


@dataclass(frozen=True, kw_only=True, eq=False)
class Answer:
    """The numbers that were given, for f = w·x + b."""

    w: np.ndarray | None = None
    b: float | None = None
    alpha: np.ndarray | None = None
    xi: np.ndarray | None = None

    @classmethod
    def of(cls, values: Values) -> "Answer":
        """The answer with these parts."""
        b = values["b"].item() if "b" in values else None
        return cls(w=values.get("w"), b=b, alpha=values.get("alpha"), xi=values.get("xi"))

    def values(self) -> Values:
        """The parts that were given, each as a vector."""
        return {name: np.atleast_1d(v) for name, v in vars(self).items() if v is not None}


def offset_sign(offset: str) -> int:
    """The sign that b has in the user's f(x)."""
    if offset not in ("plus", "minus"):
        raise InputError(
            f"offset={offset!r} is unknown. Choose 'plus' for w·x + b, or 'minus' for w·x − b."
        )
    return 1 if offset == "plus" else -1


def read_answer(svm: SVM, given: Mapping[str, Any], sign: int, tol: float) -> Answer:
    """Check the shapes of the parts that were given."""
    m, space, values = len(svm.y), space_of(svm), {}
    if "w" in given:
        if not isinstance(space, FeatureSpace):
            raise InputError(f"{svm.kernel} has no explicit w here. Give alpha and b instead.")
        values["w"] = _weights(svm, given["w"], space.Phi.shape[1])
    for key in given.keys() & {"alpha", "xi"}:
        values[key] = typed.vector(given[key], key, m, "one for each point, with the zeros")
    if svm.is_hard and not np.all(abs(values.pop("xi", np.zeros(m))) <= tol):
        raise InputError("A hard margin has no slack. Leave xi out, or use soft_margin.")
    b = sign * typed.number(given["b"], "b") if "b" in given else None
    return Answer(w=values.get("w"), b=b, alpha=values.get("alpha"), xi=values.get("xi"))


def feature_listing(svm: SVM) -> str:
    """The names of a polynomial kernel's features, in a phrase. Other kernels have none."""
    if not isinstance(svm.kernel, Polynomial):
        return ""
    return listing("", svm.kernel.feature_names(svm.X.shape[1]), most=20)


def _weights(svm: SVM, w: Any, size: int) -> np.ndarray:
    names = feature_listing(svm)
    # The constant feature has the weight Σαy = 0, so many leave it out.
    if names and getattr(svm.kernel, "coef0", 0) > 0 and typed.floats(w, "w").size == size - 1:
        return np.append(0.0, typed.vector(w, "w", size - 1))
    return typed.vector(w, "w", size, "one for each feature" + (names and f" ({names})"))
