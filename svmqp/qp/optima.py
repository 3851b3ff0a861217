"""All the optima of a convex QP, in floats. `svmqp.exact.optima` does the same in fractions.

One optimum gives all the others. Every optimal x has the same Px, and keeps each row with λ > 0
active. Every optimal (λ, ν) has the same Gᵀλ + Aᵀν, and λ is 0 on the rows that are not active
(Mangasarian, 1988, "A simple characterization of solution sets of convex programs"). So the optima
form a polyhedron, and each question about them is a linear program.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.errors import SolverError
from svmqp.matrices import Matrices
from svmqp.qp.problem import QP, convex_matrices
from svmqp.tolerances import (
    LEAST_SHARE,
    LP_NOISE,
    LP_TOL,
    NEGLIGIBLE,
    SOLVE_ROUNDING,
    STEP_ROUNDING,
    TINY,
)

# Up to this many entries, it pays to find out first whether a system has only the solution 0.
_MOST_DENSE_ENTRIES = 10**7


class Varying(NamedTuple):
    """A vector such as w or λ. At the optimum v it is `centre` + `moves` @ v.

    An error in an entry counts against its `scale`.
    """

    centre: np.ndarray
    scale: np.ndarray
    moves: sp.csr_array

    def at(self, v: np.ndarray) -> np.ndarray:
        """Its value at the optimum v."""
        return self.centre + (self.moves @ v if len(v) else 0.0)


def varying(centre: Any, unit: Any, moves: Any) -> Varying:
    """A vector whose entries are judged against their own size, or near 0 against their `unit`.

    The unit is the size at which an entry would matter. A large one is taken at a hundredth, so
    that a large term beside an entry does not excuse it. `moves` may be a count of unused columns.
    """
    centre = np.atleast_1d(np.asarray(centre, dtype=float))
    unit = np.where((unit > 0) & (unit < np.inf), unit, 1.0)
    moves = sp.csr_array((len(centre), moves) if isinstance(moves, int) else moves)
    moves.eliminate_zeros()
    return Varying(centre, np.maximum(abs(centre), np.clip(1.0, unit / 100, unit)), moves)


@dataclass(frozen=True, eq=False)
class Optima:
    """The points z + `moves` @ v, for every v with Ev = 0 and Fv ≤ `room`.

    z is one optimum, so v = 0 is always allowed. `unit` is as in `varying`.
    """

    z: np.ndarray
    unit: np.ndarray
    moves: sp.csr_array
    E: sp.csr_array
    F: sp.csr_array
    room: np.ndarray

    @classmethod
    def one_point(cls, z: np.ndarray) -> "Optima":
        """The set that holds only z."""
        empty = sp.csr_array((0, 0))
        return cls(z, np.ones(len(z)), sp.csr_array((len(z), 0)), empty, empty, np.zeros(0))

    @property
    def size(self) -> int:
        """The number of entries in v."""
        return self.moves.shape[1]

    def linear(self, R: sp.csr_array) -> Varying:
        """The vector Rz."""
        return varying(R @ self.z, abs(R) @ self.unit, R @ self.moves if self.size else 0)

    def affine(self, function: Callable[[np.ndarray], np.ndarray], unit: Any) -> Varying:
        """The vector that an affine function gives of z."""
        centre = function(self.z)
        moves = np.zeros((len(centre), self.size))
        for j in range(self.size):
            moves[:, j] = function(self.z + self.moves[:, [j]].toarray().ravel()) - centre
        return varying(centre, unit, np.where(abs(moves.T) > STEP_ROUNDING * unit, moves.T, 0).T)

    def nearest(self, targets: Sequence[tuple[Varying, np.ndarray, np.ndarray]]) -> np.ndarray:
        """The v whose largest error is least. A target is a vector, its values and their widths."""
        moving = [target for target in targets if target[0].moves.nnz]
        if not moving:
            return np.zeros(self.size)
        errors = np.concatenate([(values - own.centre) / widths for own, values, widths in moving])
        if not SOLVE_ROUNDING < abs(errors).max() < 1e100:
            return np.zeros(self.size)
        shares = sp.vstack([sp.diags_array(1 / widths) @ own.moves for own, _, widths in moving])
        # One bound on the error of each vector, and a last one on them all.
        each = sp.block_diag([np.ones((len(values), 1)) for _, values, _ in moving])
        bounds = [None, sp.eye_array(len(moving)), -np.ones((len(moving), 1))]
        rows = sp.block_array([[shares, -each, None], [-shares, -each, None], bounds])
        limits = np.concatenate([errors, -errors, np.zeros(len(moving))])
        cost = np.concatenate([np.zeros(self.size), np.full(len(moving), LEAST_SHARE), [1]])
        v = self.minimiser(cost, rows, limits)
        return np.zeros(self.size) if v is None else v

    def is_zero(self, vector: Varying, v: np.ndarray) -> np.ndarray:
        """A mask of the entries that are 0 at the optimum v."""
        noise = LP_NOISE if v.any() else NEGLIGIBLE
        return abs(vector.at(v)) <= noise * vector.scale

    def with_zeros(self, vector: Varying, zeros: np.ndarray) -> np.ndarray | None:
        """The v of an optimum at which just these entries of the vector are 0, if there is one."""
        v, moves = np.zeros(self.size), np.diff(vector.moves.indptr) > 0
        wrong = self.is_zero(vector, v) != zeros
        if not wrong.any() or wrong[~moves].any():
            return None if wrong.any() else v
        shares, start = (
            sp.diags_array(1 / vector.scale) @ vector.moves,
            vector.centre / vector.scale,
        )
        held = zeros & moves
        rows, limits = (
            sp.vstack([shares[held], -shares[held]]),
            np.append(-start[held], start[held]),
        )
        if (found := self.minimiser(np.zeros(self.size), rows, limits)) is None:
            return None
        # Each other entry must leave 0 somewhere. Then all do so at a point in between.
        points = [found]
        for i in np.flatnonzero(~zeros).tolist():
            if all(self.is_zero(vector, point)[i] for point in points):
                ends = (self._pushed(vector, i, sign, rows, limits) for sign in (1, -1))
                found = next((end for end in ends if not self.is_zero(vector, end)[i]), None)
                if found is None:
                    return None
                points.append(found)
        return np.average(points, axis=0, weights=np.sqrt(2 + np.arange(len(points))))

    def zeros(self, vector: Varying) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the entries that are 0 in every optimum, and of those that are 0 in some."""
        always = self.is_zero(vector, np.zeros(self.size))
        sometimes = always.copy()
        for i in np.flatnonzero(np.diff(vector.moves.indptr)).tolist():
            share = vector.centre[i] / vector.scale[i]
            for change in (1, -1) if always[i] else (-share,):  # away from 0, or else towards it
                if always[i] or not sometimes[i]:
                    seen = self.is_zero(vector, self._pushed(vector, i, change))
                    always, sometimes = always & seen, sometimes | seen
        return always, sometimes

    def is_fixed(self, vector: Varying) -> bool:
        """Whether all optima agree on the vector. If not, a mix of its entries varies as well."""
        if not vector.moves.nnz:
            return True
        mix = np.sqrt(2 + np.arange(len(vector.centre))) / vector.scale
        total = varying(0.0, 1.0, sp.csr_array(mix[None] @ vector.moves))
        return all(self.is_zero(total, self._pushed(total, 0, sign))[0] for sign in (1, -1))

    def minimiser(self, cost: np.ndarray, rows: Any = None, limits: Any = ()) -> np.ndarray | None:
        """The v that minimises cost·(v, t) with rows @ (v, t) ≤ limits, or None if there is none.

        t ≥ 0 are further variables, as many as `cost` has room for.
        """
        from scipy.optimize import linprog  # slow to import

        extra = len(cost) - self.size

        def padded(matrix: sp.csr_array) -> sp.csr_array:
            return sp.hstack([matrix, sp.csr_array((matrix.shape[0], extra))])

        try:
            found = linprog(
                cost,
                padded(self.F) if rows is None else sp.vstack([padded(self.F), rows]),
                np.append(self.room, limits),
                padded(self.E),
                np.zeros(self.E.shape[0]),
                bounds=[(None, None)] * self.size + [(0, None)] * extra,
                options={"primal_feasibility_tolerance": LP_TOL},
            ).x
        except ValueError as error:
            raise SolverError(
                f"The optima could not be searched ({error}). Scale the data."
            ) from None
        return None if found is None else found[: self.size]

    def _pushed(
        self, vector: Varying, i: int, change: float, rows: Any = None, limits: Any = ()
    ) -> np.ndarray:
        """The v that moves entry i by `change` times its scale, or as far as it can go."""
        row = np.sign(change) * vector.moves[[i]] / vector.scale[i]
        rows = row if rows is None else sp.vstack([rows, row])
        v = self.minimiser(-row.toarray().ravel(), rows, np.append(limits, abs(change)))
        if v is None:
            raise SolverError("The linear program over the optima failed. Scale the data.")
        return v


def optima_at(
    qp: QP, z: np.ndarray, slack: np.ndarray | None = None, is_unique: bool = False
) -> Optima:
    """All optimal (x, λ, ν), from the optimum z.

    A solve in fractions may have told `slack`, which is h − Gx, and that z `is_unique`.
    """
    M, is_exact = convex_matrices(qp), slack is not None
    n, p, q = len(M.c), len(M.h), len(M.k)
    slack, binding = _slacks(qp.sparse, z) if slack is None else (slack, z[n : n + p] > 0)
    active = (slack == 0) | binding
    unit = _units(qp.sparse, z, active, is_exact)
    if is_unique:
        return replace(Optima.one_point(z), unit=unit)
    scale = varying(z, unit, 0).scale
    priced = np.concatenate([np.flatnonzero(active), p + np.arange(q)])
    systems = [
        (np.arange(n), sp.vstack([M.P, M.A, M.G[binding]])),
        (n + priced, sp.vstack([qp.sparse.G, M.A], format="csr")[priced].T),
    ]
    # v moves the entries of z that are not fixed, each in its own scale.
    scaled = [(at, _unit_rows(E @ sp.diags_array(scale[at]))[0]) for at, E in systems]
    loose = [(at, E) for at, E in scaled if not _has_one_solution(E)]
    moving = np.concatenate([np.zeros(0, int), *(at for at, _ in loose)])
    moves = sp.csr_array(sp.diags_array(scale).tocsr()[:, moving])
    E = sp.block_diag([E for _, E in loose] or [sp.csr_array((0, 0))], format="csr")
    F, sizes = _unit_rows(sp.vstack([M.G @ moves[:n], -moves[n : n + p]]))
    return Optima(z, unit, moves, E, F, np.concatenate([slack, z[n : n + p]]).clip(min=0) / sizes)


def extreme_moves(M: Matrices, z: np.ndarray, j: int) -> list[np.ndarray | None]:
    """The moves of x to the optima with the least and the greatest xⱼ. None: there is no end.

    M is sparse, and z is a polished optimum. Every fit asks this about b, so it leaves out the
    multipliers, and the variables that P curves or that an equality holds by itself.
    """
    x, lam, _ = M.split(z)
    slack = (M.h - M.G @ x).clip(min=0)
    slack[slack <= NEGLIGIBLE * (abs(M.G) @ abs(x) + abs(M.h))] = 0
    active = (lam > NEGLIGIBLE * lam.max(initial=0)) & (slack == 0)
    equalities = sp.vstack([M.G[active], M.A], format="csr")
    moving = M.P.diagonal() == 0
    pattern = (equalities != 0).astype(float)
    while moving[j] and (alone := pattern @ moving == 1).any():
        moving &= alone @ pattern == 0
    if not moving[j]:
        return [np.zeros(len(x)), np.zeros(len(x))]
    room = slack[~active]
    unit = np.median(room[room > 0]) if room.any() else 1.0
    moves = unit * sp.eye_array(len(x), format="csr")[:, moving]
    E, F = equalities[:, moving], M.G[~active][:, moving]
    optima = Optima(x, np.full(len(x), unit), moves, E, F, room / unit)
    ends = (optima.minimiser(sign * (np.flatnonzero(moving) == j)) for sign in (1, -1))
    return [None if v is None else moves @ v for v in ends]


def _slacks(M: Matrices, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """h − Gx without its rounding, and a mask of the rows whose λ is more than rounding."""
    x, lam, nu = M.split(z)
    slack = M.h - M.G @ x
    slack[slack <= NEGLIGIBLE * (abs(M.G) @ (abs(x) + LEAST_SHARE * abs(x).max()) + abs(M.h))] = 0
    gradient = abs(M.P) @ abs(x) + abs(M.c) + abs(lam) @ abs(M.G) + abs(nu) @ abs(M.A)
    share = lam * (abs(M.G) @ (1 / (gradient + LEAST_SHARE * gradient.max() + TINY)))
    return slack, share > NEGLIGIBLE


def _units(M: Matrices, z: np.ndarray, active: np.ndarray, is_exact: bool) -> np.ndarray:
    """For each entry of z, the least size at which it outweighs one of its KKT equations."""
    system, right = M.kkt_system()
    terms, n, q = abs(system) @ abs(z) + abs(right), len(M.c), len(M.k)
    terms[n : len(terms) - q] *= active
    if not is_exact:
        for kind in (terms[:n], terms[n:]):
            kind[kind < STEP_ROUNDING * kind.max(initial=0)] = 0
    weights = np.divide(1, terms, out=np.zeros(len(terms)), where=terms > TINY**2)
    shares = (abs(system) * weights).max(axis=1).toarray().ravel()
    return np.divide(1, shares, out=np.ones(len(terms)), where=shares > TINY**2)


def _has_one_solution(E: sp.csr_array) -> bool:
    """Whether Ev = 0 only for v = 0. A row with one entry fixes that entry at once."""
    fixed = E.indices[E.indptr[:-1][np.diff(E.indptr) == 1]]
    rest = E[np.diff(E.indptr) > 1][:, np.setdiff1d(np.arange(E.shape[1]), fixed)]
    rows, columns = rest.shape
    if columns == 0 or rows < columns or rows * columns > _MOST_DENSE_ENTRIES:
        return columns == 0
    return bool(np.linalg.matrix_rank(rest.toarray(), SOLVE_ROUNDING) == columns)


def _unit_rows(matrix: sp.csr_array) -> tuple[sp.csr_array, np.ndarray]:
    """The matrix with each row divided by its size, and those sizes."""
    sizes = np.asarray(abs(matrix).sum(axis=1)).ravel()
    sizes[sizes == 0] = 1
    scaled = sp.csr_array(sp.diags_array(1 / sizes) @ matrix)
    scaled.eliminate_zeros()
    return scaled, sizes
