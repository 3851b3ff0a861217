"""Which solver gave an answer, with its status, iterations and time."""

from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SolverStats:
    """`status` is the back-end's own claim, and `seconds` its time, without polish or check."""

    backend: str
    status: str
    iterations: int | None = None
    seconds: float = 0.0


def stats_of(source: SolverStats) -> dict[str, Any]:
    """These fields alone, to build a solution or a model from."""
    return {field.name: getattr(source, field.name) for field in fields(SolverStats)}
