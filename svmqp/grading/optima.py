"""All the optima of a problem, and how far an answer is from the nearest of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError, SolverError
from svmqp.grading import typed

Values = dict[str, np.ndarray]

# A share of a part's scale that is below this is rounding.
NOISE = 1e-9


class Part(NamedTuple):
    """A vector such as w or λ, which is `centre` + `moves` @ v. Errors count against `scale`."""

    centre: np.ndarray
    scale: np.ndarray
    moves: sp.csr_array


@dataclass(frozen=True, eq=False)
class Optima:
    """The optima of a convex QP form a polyhedron: here, the v with Ev = 0 and Fv ≤ `room`.

    >>> from svmqp import QP
    >>> from svmqp.grading import optima_of
    >>> edge = optima_of(QP(c=[1, 1], G=[[-3, -3]], h=[-1], lb=0))  # x0 + x1 = 1/3
    >>> edge.has(x="(1/4, 1/12)"), edge.has(x=[0.25, 0.083]), edge.has(x=[0.25, 0.08])
    (True, True, False)
    """

    parts: Mapping[str, Part]
    E: sp.csr_array
    F: sp.csr_array
    room: np.ndarray

    def has(self, *, decimals: int = 3, **parts: Any) -> bool:
        """Whether one optimum has all these parts, exactly or rounded or cut to `decimals` places.

        Each part may be typed as `svmqp.grading.typed` reads it.
        """
        given = {name: self.read(name, value) for name, value in parts.items()}
        if not _is_moderate(given):
            return False
        # Cutting off digits moves a number towards 0 by up to a whole unit of the last place.
        unit, middles, widths = 10.0**-decimals, {}, {}
        for name, values in given.items():
            cut = np.sign(values) * (abs(values.round(decimals) - values) <= 1e-15 * abs(values))
            middles[name] = values + cut * unit * 0.249995
            widths[name] = (0.5 + 0.249995 * abs(cut)) * unit * (1 + NOISE) + 1e-14 * abs(values)
        nearest = self.nearest(middles, widths)
        return all(np.all(abs(nearest[name] - middles[name]) <= widths[name]) for name in given)

    def has_support(self, name: str, entries: Iterable[int]) -> bool:
        """Whether, in some optimum, these entries of a part are positive and the others are 0.

        For "alpha" they are the support vectors, and for "slack" the rows that are not active.
        """
        centre, scale, moves = self._part(name)
        entries = set(entries)
        if not entries <= set(range(len(centre))):
            return False
        positive = np.isin(np.arange(len(centre)), list(entries))
        if moves.nnz:  # raise the least of the positive entries, and keep the others at 0
            shares = sp.diags_array(1 / scale) @ moves
            rows = sp.block_array(
                [[-shares[positive], np.ones((len(entries), 1))], [shares[~positive], None]]
            )
            limits = np.concatenate([(centre / scale)[positive], -(centre / scale)[~positive]])
            v = self._minimiser(-np.ones(1), rows, limits, most=1.0)
            centre = centre if v is None else centre + moves @ v
        return bool(np.array_equal(centre > NOISE * scale, positive))

    def read(self, name: str, value: Any) -> np.ndarray:
        """A typed part, as floats of the right length."""
        return typed.vector(value, name, len(self._part(name).centre))

    def nearest(self, given: Values, widths: Values | None = None) -> Values:
        """Every part of an optimum whose largest error against `given`, in `widths`, is least."""
        widths = widths or {name: self.parts[name].scale for name in given}
        moving = [name for name in given if self.parts[name].moves.nnz]
        v = None
        if moving and _is_moderate(given):
            shares = sp.vstack(
                [sp.diags_array(1 / widths[n]) @ self.parts[n].moves for n in moving]
            )
            errors = np.concatenate([(given[n] - self.parts[n].centre) / widths[n] for n in moving])
            # One bound on the error of each part, and a last one on them all.
            own = sp.block_diag([np.ones((len(given[name]), 1)) for name in moving])
            bounds = [None, sp.eye_array(len(moving)), -np.ones((len(moving), 1))]
            rows = sp.block_array([[shares, -own, None], [-shares, -own, None], bounds])
            limits = np.concatenate([errors, -errors, np.zeros(len(moving))])
            if abs(errors).max() > 1e-13:
                v = self._minimiser(np.append(np.full(len(moving), 1e-3), 1), rows, limits)
        return {
            name: centre if v is None else centre + moves @ v
            for name, (centre, _, moves) in self.parts.items()
        }

    def distance(self, given: Values) -> float:
        """The largest relative error of any entry, against the optimum that makes it least."""
        if not _is_moderate(given):
            return np.inf
        nearest = self.nearest(given)
        errors = (abs(given[name] - nearest[name]) / self.parts[name].scale for name in given)
        return float(max((error.max(initial=0) for error in errors), default=0))

    def _part(self, name: str) -> Part:
        if name not in self.parts:
            raise InputError(f"This problem has no part {name!r}. Choose from {list(self.parts)}.")
        return self.parts[name]

    def _minimiser(
        self, cost: np.ndarray, rows: Any, limits: np.ndarray, most: float | None = None
    ) -> np.ndarray | None:
        """The v of an optimum that minimises cost·t subject to rows @ (v, t) ≤ limits, if any."""
        from scipy.optimize import linprog  # slow to import

        def padded(matrix: sp.csr_array) -> sp.csr_array:
            return sp.hstack([matrix, sp.csr_array((matrix.shape[0], len(cost)))])

        size = self.F.shape[1]
        try:
            found = linprog(
                np.append(np.zeros(size), cost),
                sp.vstack([padded(self.F), rows]),
                np.append(self.room, limits),
                padded(self.E),
                np.zeros(self.E.shape[0]),
                bounds=[(None, None)] * size + [(0, most)] * len(cost),
                options={"primal_feasibility_tolerance": 1e-10},
            ).x
        except ValueError as error:
            raise SolverError(
                f"The optima could not be searched ({error}). Scale the data."
            ) from None
        return None if found is None else found[:size]


def part(centre: Any, unit: Any, moves: Any) -> Part:
    """A part whose entries are judged against their own size, or near 0 against their `unit`.

    The unit is the size at which an entry would matter. A large one is taken at a hundredth, so
    that a large term beside an entry does not excuse it. `moves` may be a count of unused columns.
    """
    centre = np.atleast_1d(np.asarray(centre, dtype=float))
    unit = np.where((unit > 0) & (unit < np.inf), unit, 1.0)
    moves = sp.csr_array((len(centre), moves) if isinstance(moves, int) else moves)
    moves.eliminate_zeros()
    return Part(centre, np.maximum(abs(centre), np.clip(1.0, unit / 100, unit)), moves)


def _is_moderate(given: Values) -> bool:
    return all(np.all(abs(values) < 1e100) for values in given.values())
