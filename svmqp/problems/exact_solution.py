"""`ExactProblemSolution`: the answer to any problem, in fractions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmqp.display.table import Table
from svmqp.errors import InputError
from svmqp.exact.scaled import in_full, shown
from svmqp.exact.solution import ExactQPSolution, Fractions
from svmqp.problems.prediction import Predictor
from svmqp.problems.values import values_of
from svmqp.qp.report import to_json

_PARTS = ("x", "lam", "nu")

PROVED = "PROVED: every KKT condition holds exactly, and the duality gap is 0."
ABRIDGED = "≈ marks a fraction too long to show; to_dict() has every digit."


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ExactProblemSolution(Predictor):
    """What `solve_exact` gives: an optimum of `problem` in Fractions, and tuples of them.

    It has `values`, `multipliers` and `prices` by name, as a `Solution` has. The `report` proves
    that the `objective` is optimal, with a `gap` of exactly 0.

    >>> from svmqp import problems, solve_exact
    >>> exact = solve_exact(problems.lasso([1, 2], [2, 4], penalty=5))
    >>> exact.w, exact.to_dict()["objective"]
    ((Fraction(1, 1),), '15/2')
    """

    is_exact = True

    objective: Fraction
    gap: Fraction
    _solution: ExactQPSolution | None = None
    _extras: Mapping[str, Any] = field(default_factory=dict)  # such as the interval of b

    @cached_property
    def solution(self) -> ExactQPSolution:
        """The same optimum as that of a QP: the primal, or with a kernel the dual."""
        assert self._solution is not None
        return self._solution

    @cached_property
    def x_is_unique(self) -> bool:
        """Whether the variables that were written have no other optimal values."""
        return self._is_unique([block.name for block in self.problem.variables], "x")

    @cached_property
    def lam_is_unique(self) -> bool:
        """Whether the inequalities that were written have no other optimal multipliers."""
        return self._is_unique(self._multiplier_names(equalities=False), "lam")

    @cached_property
    def nu_is_unique(self) -> bool:
        """Whether the equalities that were written have no other optimal multipliers."""
        return self._is_unique(self._multiplier_names(equalities=True), "nu")

    def range_of(self, part: str, index: int = 0) -> tuple[Any, Any]:
        """The least and the greatest value of the entry `index` of `part`, over all optima.

        `part` is the name of a variable or of a row, or else "x", "lam" or "nu". An end is a
        Fraction, or −inf or inf.

        >>> from svmqp import QP, solve_exact
        >>> print(*solve_exact(QP(c=[1, 2], G=[[-1, -2]], h=[-1], lb=0)).range_of("x", 1))
        0 1/2
        """
        problem = self.problem
        of_rows = {
            row.name: row.block.multiplier.name for row in problem.rows if row.block.multiplier
        }
        name = part if part in problem.places else of_rows.get(part)
        if part in _PARTS and (name is None or problem.came_as_qp) and not problem.has_kernel:
            entries: Sequence[int] = self._entries_of_part[part]
        elif name is not None:
            entries = self._entries(name)
        else:
            known = ", ".join([*(block.name for block in problem.variables), *of_rows][:20])
            raise InputError(f"A solution has no part {part!r}. Choose from {known}.")
        if index not in range(len(entries)):
            raise InputError(f"{part} has no entry {index!r}. Give an index below {len(entries)}.")
        return self.solution.range_of(entries[index])

    def optimum_with(
        self,
        *,
        x: Mapping[int, Any] | None = None,
        lam: Mapping[int, Any] | None = None,
        nu: Mapping[int, Any] | None = None,
    ) -> tuple[Fractions, Fractions, Fractions] | None:
        """An optimal (x, λ, ν) of `solution` with the given entries, or None if there is none.

        Each of `x`, `lam` and `nu` maps an index to a number, or to a range (low, high).

        >>> from svmqp import QP, solve_exact
        >>> edge = solve_exact(QP(c=[1, 1], G=[[-1, -1]], h=[-1], lb=0))
        >>> print(*edge.optimum_with(x={0: 0.25})[0], edge.optimum_with(x={0: 2}))
        1/4 3/4 None
        """
        wanted: dict[int, Any] = {}
        for name, given in zip(_PARTS, (x or {}, lam or {}, nu or {}), strict=True):
            entries = self._entries_of_part[name]
            if not isinstance(given, Mapping) or any(i not in range(len(entries)) for i in given):
                raise InputError(
                    f"{name} must map indices below {len(entries)} to values, as {{0: 1}}."
                )
            wanted |= {entries[i]: value for i, value in given.items()}
        z = self.solution.optimum_with(wanted)
        return None if z is None else self.solution.split(z)

    def to_dict(self) -> dict[str, Any]:
        """The solution as JSON values, with each fraction as a string such as "3/20"."""
        figures: dict[str, Any] = {"problem": self.problem.name}
        if self.problem.lists_every_block:
            figures |= self.values
        else:
            figures |= dict(zip(_PARTS, self._vectors, strict=True))
        if self.problem.points is None and not self.problem.lists_every_block:
            figures |= {f"{part}_is_unique": getattr(self, f"{part}_is_unique") for part in _PARTS}
        figures |= {key: getattr(self, key) for key in ("values", "multipliers", "prices")}
        figures |= {"objective": self.objective, "gap": self.gap}
        return _written(figures) | {"report": self.report.to_dict()}

    def blocks(self) -> Sequence[str | Table]:
        figures = f"objective = {shown(self.objective)}, gap = {self.gap}"
        if self.problem.lists_every_block or self.problem.points is not None:
            body: list[str | Table] = [f"{self.summary()}, {figures}", *self._multipliers_shown()]
        else:
            body = [figures, *self.tables(), self._uniqueness()]
        cells = (str(part.rows) if isinstance(part, Table) else part for part in body)
        abridged = [ABRIDGED] if any("≈" in text for text in cells) else []
        return [self.report.title, *body, *abridged, *self.notes, PROVED]

    def _multipliers_shown(self) -> list[str | Table]:
        blocks = (row.block.multiplier for row in self.problem.rows)
        shares = [f"{b.symbol} = {self._shown(self._everything[b.name])}" for b in blocks if b]
        return [", ".join(shares)] if shares else []

    def _uniqueness(self) -> str:
        text = (
            "The optimal point is unique." if self.x_is_unique else "Other points are optimal too."
        )
        if not (self.lam_is_unique and self.nu_is_unique):
            return f"{text} The multipliers are not unique."
        return f"{text} The multipliers are unique." if self.problem.rows else text

    def _multiplier_names(self, equalities: bool) -> list[str]:
        rows = (row.block for row in self.problem.rows if (row.sign == "=") == equalities)
        return [row.multiplier.name for row in rows if row.multiplier]

    def _is_unique(self, names: list[str], part: str) -> bool:
        if self.problem.has_kernel:
            # The others follow from those that the dual has, and w is always unique.
            names = [name for name in names if name in self._solved_places]
        elif getattr(self.solution, f"{part}_is_unique"):
            return True
        elif sum(len(self._entries(name)) for name in names) == len(getattr(self.solution, part)):
            return False
        entries = (i for name in names for i in self._entries(name))
        return all(len({*self.solution.range_of(i)}) == 1 for i in entries)

    def _entries(self, name: str) -> list[int]:
        if name not in self._solved_places:
            raise InputError(f"With a kernel only the dual is solved, and {name} is not in it.")
        return np.arange(len(self.solution.z))[self._solved_places[name]].tolist()

    @cached_property
    def _entries_of_part(self) -> dict[str, Sequence[Any]]:
        indices = self.solution.split(np.arange(len(self.solution.z)).astype(object))
        return dict(zip(_PARTS, indices, strict=True))

    @cached_property
    def _solved_places(self) -> dict[str, Any]:
        problem = self.problem
        return problem.derivation.dual.layout.places() if problem.has_kernel else problem.places

    @cached_property
    def _everything(self) -> Mapping[str, Any]:
        problem = self.problem
        if problem.has_kernel:
            unknowns = problem.derivation.recover(self.solution.z, problem.weights)
        else:
            unknowns = problem.unknowns(self.solution.z)
        return values_of(problem, unknowns, exact=True) | dict(self._extras)

    @property
    def _vectors(self) -> tuple[Any, Any, Any]:
        if not self.problem.has_kernel:
            return self.solution.x, self.solution.lam, self.solution.nu
        _, *kinds = self.problem.formulation.layout  # w has no coordinates, so there is no x
        lam, nu = (
            tuple(
                v
                for b in rows
                if b.multiplier
                for v in np.ravel(self._everything[b.multiplier.name])
            )
            for rows in kinds
        )
        return None, lam, nu


def _written(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _written(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return [*map(_written, value)]
    return in_full(value) if isinstance(value, Fraction) else to_json(value)
