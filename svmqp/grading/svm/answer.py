"""An answer to an SVM, as (w, b, ξ, α)."""

from dataclasses import dataclass

import numpy as np

from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.grading.quantities import Values
from svmqp.kernels import Polynomial
from svmqp.svm.problem import SVM


@dataclass(frozen=True, kw_only=True, eq=False)
class SVMAnswer:
    """The numbers that were given, for f = w·x + b."""

    w: np.ndarray | None = None
    b: float | None = None
    alpha: np.ndarray | None = None
    xi: np.ndarray | None = None

    @classmethod
    def of(cls, values: Values) -> "SVMAnswer":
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


def feature_listing(svm: SVM) -> str:
    """The names of a polynomial kernel's features, in a phrase. Other kernels have none."""
    if not isinstance(svm.kernel, Polynomial):
        return ""
    return listing("", svm.kernel.feature_names(svm.X.shape[1]), most=20)
