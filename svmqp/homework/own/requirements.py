"""What a lecturer may `require` of a draw. A draw that fails is discarded."""

from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from svmqp.data.wording import listed, quoted
from svmqp.errors import InputError
from svmqp.grading.parts import usual_parts
from svmqp.homework.planting.variant import MAX_DENOMINATOR, Variant, require

_STATUSES = ("optimal", "infeasible", "unbounded", "any")


@dataclass(frozen=True)
class Requirements:
    """`tidy` is True or the largest denominator. `active` and `support` are a set, or its size.

    `variants` is the fewest different problems that must be left.
    """

    status: str
    unique: bool = False
    tidy: int = False
    active: list[int | str] | int | None = None
    support: list[int] | int | None = None
    variants: int | None = None

    def __post_init__(self) -> None:
        require(self.status in _STATUSES, f"require.status must be one of {listed(_STATUSES)}.")
        require(isinstance(self.unique, bool), "require.unique must be true or false.")
        require(
            isinstance(self.tidy, int) and self.tidy >= 0,
            "require.tidy must be true, or the largest denominator.",
        )
        require(
            self.variants is None or (type(self.variants) is int and self.variants > 0),
            "require.variants must be a whole number, from 1.",
        )
        for name, wanted in (("active", self.active), ("support", self.support)):
            items = wanted if isinstance(wanted, list) else [wanted or 0]
            kinds = (int, str) if isinstance(wanted, list) else (int,)
            require(
                all(type(item) in kinds for item in items),
                f"require.{name} must be a list, such as [1, 3], or how many there are.",
            )

    def failure(self, variant: Variant) -> str:
        """Why the draw is discarded, or else nothing."""
        status = variant.part("status").model()
        if self.status not in (status, "any"):
            return f"the status {status}"
        if status != "optimal":
            return ""
        for name, wanted in (("active", self.active), ("support", self.support)):
            if wanted is not None and not _has(variant, name, wanted):
                return f"another {name} set"
        parts = [*map(variant.part, [*usual_parts(variant.problem), "objective"])]
        most = MAX_DENOMINATOR if self.tidy is True else self.tidy
        values = (value for part in parts for value in part.values())
        if most and not all(
            isinstance(v, Fraction | int) and v.denominator <= most for v in values
        ):
            return f"a denominator above {most}"
        if self.unique and not all(part.is_unique() for part in parts):
            return "several optima, or several sets of multipliers"
        return ""


def read_requirements(table: Any, *, asks_status: bool) -> Requirements:
    """Unless the status is asked for, a draw must have an optimum."""
    require(isinstance(table, dict), "require must be a table, as in require = { tidy = true }.")
    known = [field.name for field in fields(Requirements)]
    for name in table:
        require(name in known, f"require has no {quoted(name)}. Choose from {', '.join(known)}.")
    return Requirements(**{"status": "any" if asks_status else "optimal"} | table)


def _has(variant: Variant, name: str, wanted: Any) -> bool:
    flags = variant.part(name).values()
    members = {i for i, flag in enumerate(flags, start=1) if flag}
    if isinstance(wanted, int):
        return len(members) == wanted
    numbers: set[int] = set()
    for item in wanted:
        numbers |= _numbered(variant, item) if isinstance(item, str) else {item}
    if not numbers <= set(range(1, len(flags) + 1)):
        raise InputError(f"require.{name} must name some of the numbers 1 to {len(flags)}.")
    return members == numbers


def _numbered(variant: Variant, label: str) -> set[int]:
    """The numbers of the inequalities with this label."""
    labels = variant.inequalities
    if label not in labels:
        raise InputError(f"No inequality is called {quoted(label)}. Choose from {listed(labels)}.")
    return {i for i, other in enumerate(labels, start=1) if other == label}
