"""What a back-end is asked, and what it claims."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svmqp.arrays import as_positive
from svmqp.errors import InputError

DEFAULT_TIME_LIMIT = 300.0


@dataclass(frozen=True)
class Settings:
    """One tolerance and one time limit for any solver, and options in the solver's own words."""

    solver_tol: float | None = None
    time_limit: float = DEFAULT_TIME_LIMIT
    solver_options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.solver_tol is not None:
            as_positive(self.solver_tol, "solver_tol")
        if self.time_limit != np.inf:
            as_positive(self.time_limit, "time_limit")
        if not isinstance(self.solver_options, Mapping):
            raise InputError("solver_options is not a dictionary. Write it as {'max_iter': 50}.")


@dataclass(frozen=True, eq=False)
class Claim:
    """A back-end's unchecked claim. `z` is (x, λ, ν) in one vector, or None if it gave no point."""

    z: np.ndarray | None
    status: str
    iterations: int | None = None
