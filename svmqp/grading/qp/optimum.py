"""All the optima of a QP, from one of them.

Every optimal x has the same Px and keeps each row with λ > 0 active, and every optimal (λ, ν) has
the same Gᵀλ + Aᵀν (Mangasarian, 1988, "A simple characterization of solution sets of convex
programs").
"""

from functools import cached_property

import numpy as np
import scipy.sparse as sp

from svmqp.errors import NotConvexError, SolverError
from svmqp.exact import ExactQPSolution, solve_qp
from svmqp.grading.optima import NOISE, Optima, part
from svmqp.grading.qp.unknowns import Unknowns
from svmqp.qp.problem import QP, convex_matrices, exact_matrices, has_fractions
from svmqp.solving.solve import solve

# Up to this many variables and rows, even an answer that meets its conditions is compared with the
# optimum, which is found in fractions if the data allow.
FEW_UNKNOWNS = 120

# The name of the part that is all of z.
WHOLE = "(x, λ, ν)"

# Up to this many entries, it pays to find out first whether a system has only the solution 0.
_MOST_DENSE_ENTRIES = 10**7


class Reference:
    """The optimum, found on first use. That may raise what `solve` raises."""

    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns, self.qp = unknowns, unknowns.qp
        self.is_small = is_small(self.qp)

    @cached_property
    def exact(self) -> ExactQPSolution | None:
        """The solution in fractions, if the QP is small and its numbers are meant exactly."""
        return _exact(self.qp) if self.is_small else None

    @cached_property
    def z(self) -> np.ndarray:
        """One optimal (x, λ, ν)."""
        if self.unknowns.solver and not self.exact:
            return self.unknowns.solver()
        found = self.exact or solve(self.qp)
        return np.array([*found.x, *found.lam, *found.nu], dtype=float)

    @cached_property
    def optima(self) -> Optima:
        """v moves those entries of z that are not fixed, each in its own scale."""
        M, z, (slack, binding, active) = convex_matrices(self.qp), self.z, self._rows
        n, p, q = len(M.c), len(M.h), len(M.k)
        unit = self._units(active)
        scale = part(z, unit, 0).scale
        priced = np.concatenate([np.flatnonzero(active), p + np.arange(q)])
        columns = sp.vstack([self.qp.sparse.G, M.A], format="csr")[priced].T
        systems = [
            (np.arange(n), sp.vstack([M.P, M.A, M.G[binding]])),
            (n + priced, columns),
        ]
        scaled = [(at, _unit_rows(E @ sp.diags_array(scale[at]))[0]) for at, E in systems]
        loose = [(at, E) for at, E in scaled if not self._has_one_solution(E)]
        moving = np.concatenate([np.zeros(0, int), *(at for at, _ in loose)])
        moves = sp.csr_array(sp.diags_array(scale).tocsr()[:, moving])
        E = sp.block_diag([E for _, E in loose] or [sp.csr_array((0, 0))], format="csr")
        F, sizes = _unit_rows(sp.vstack([M.G @ moves[:n], -moves[n : n + p]]))
        room = np.concatenate([slack, z[n : n + p]]).clip(min=0) / sizes

        parts = {WHOLE: part(z, unit, moves)}
        parts["slack"] = part(slack, abs(M.G) @ scale[:n], -M.G @ moves[:n])
        for name, R in self.unknowns.readouts.items():
            parts[name] = part(R @ z, abs(R) @ unit, R @ moves)
        terms = abs(z[:n]) @ (abs(M.P) @ abs(z[:n]) + abs(M.c))
        for name, figure in self.unknowns.figures.items():
            value = figure(z)
            parts[name] = part(
                value, terms if abs(value) <= NOISE * terms else abs(value), len(moving)
            )
        return Optima(parts, E, F, room)

    @property
    def active(self) -> np.ndarray:
        """A mask of the rows of G that are active at `z`."""
        return self._rows[2]

    @cached_property
    def _rows(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The slack of each row of G, a mask of those with λ > 0, and one of the active ones."""
        M = self.qp.sparse
        x, lam, nu = M.split(self.z)
        if exact := self.exact:
            fractions = exact_matrices(self.qp)
            slack = (fractions.h - fractions.G @ np.array(exact.x, dtype=object)).astype(float)
            return slack, lam > 0, slack == 0
        slack = M.h - M.G @ x
        slack[slack <= NOISE * (abs(M.G) @ (abs(x) + 1e-3 * abs(x).max()) + abs(M.h))] = 0
        gradient = abs(M.P) @ abs(x) + abs(M.c) + abs(lam) @ abs(M.G) + abs(nu) @ abs(M.A)
        share = lam * (abs(M.G) @ (1 / (gradient + 1e-3 * gradient.max() + 1e-100)))
        return slack, share > NOISE, (slack == 0) | (share > NOISE)

    def _units(self, active: np.ndarray) -> np.ndarray:
        """For each entry of z, the least size at which it outweighs one of its KKT equations."""
        system, right = self.qp.sparse.kkt_system()
        terms, (n, q) = abs(system) @ abs(self.z) + abs(right), (len(self.qp.c), len(self.qp.k))
        terms[n : len(terms) - q] *= active
        if not self.exact:
            for kind in (terms[:n], terms[n:]):
                kind[kind < 1e-12 * kind.max(initial=0)] = 0
        weights = np.divide(1, terms, out=np.zeros(len(terms)), where=terms > 1e-200)
        shares = (abs(system) * weights).max(axis=1).toarray().ravel()
        return np.divide(1, shares, out=np.ones(len(terms)), where=shares > 1e-200)

    def _has_one_solution(self, E: sp.csr_array) -> bool:
        """Whether Ev = 0 only for v = 0. A row with one entry fixes that entry at once."""
        fixed = E.indices[E.indptr[:-1][np.diff(E.indptr) == 1]]
        rest = E[np.diff(E.indptr) > 1][:, np.setdiff1d(np.arange(E.shape[1]), fixed)]
        rows, columns = rest.shape
        if columns == 0 or rows < columns or rows * columns > _MOST_DENSE_ENTRIES:
            return columns == 0
        return bool(np.linalg.matrix_rank(rest.toarray(), 1e-13) == columns)


def _exact(qp: QP) -> ExactQPSolution | None:
    # A float with all its digits, such as 1/3, was rounded. Read exactly, it could break a tie or
    # make a row infeasible, and a right answer to the problem that was meant would be blamed.
    entries = np.concatenate([np.ravel(a.data if sp.issparse(a) else a) for a in qp.sparse])
    if not (has_fractions(qp) or all(float(f"{v:.14g}") == v for v in np.unique(entries))):
        return None
    try:
        return solve_qp(qp, time_limit=10)
    except (NotConvexError, SolverError):
        return None


def is_small(qp: QP) -> bool:
    """Whether solving the QP costs little more than checking an answer."""
    return len(qp.c) + len(qp.h) + len(qp.k) <= FEW_UNKNOWNS


def _unit_rows(matrix: sp.csr_array) -> tuple[sp.csr_array, np.ndarray]:
    """The matrix with each row divided by its size, and those sizes."""
    sizes = np.asarray(abs(matrix).sum(axis=1)).ravel()
    sizes[sizes == 0] = 1
    scaled = sp.csr_array(sp.diags_array(1 / sizes) @ matrix)
    scaled.eliminate_zeros()
    return scaled, sizes
