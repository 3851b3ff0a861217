"""Whether two programs have the same cost function: the same domain, and the same values on it.

Each program is rewritten in its readouts. The variables that remain are helpers, such as the ξ of
one point, and fall into small groups that have nothing to do with each other. The least cost of a
group is a piecewise quadratic function, with a piece for each set of active rows. Groups that bend
in the same directions are subtracted piece by piece, and usually cancel.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from svmqp.grading.deadline import CLOCK, Undecided
from svmqp.grading.equivalence.arithmetic import ExactArithmetic
from svmqp.grading.equivalence.polyhedra import (
    affine_hull,
    has_interior,
    implied,
    normalised,
    projected,
    stated_plane,
)
from svmqp.grading.equivalence.program import LiftedProgram, generic_numbers

MAX_ACTIVE_SETS = 300


class Region(NamedTuple):
    """A quadratic function, which applies where the rows of `region` are ≤ 0."""

    region: np.ndarray
    Q: np.ndarray


class CostFunction:
    """The cost of a convex program in its readouts alone: a `domain`, and a sum of `terms`."""

    def __init__(self, program: LiftedProgram) -> None:
        self.arithmetic = arithmetic = program.arithmetic
        n, k = len(program.Q) - 1, len(program.readouts)
        # The unknowns are (v, readouts, 1). The equalities are solved for entries of v first.
        wide = arithmetic.array(np.delete(np.eye(n + k + 1, dtype=int), range(n, n + k), axis=0))
        links = arithmetic.product(np.vstack([program.equalities, program.readouts]), wide)
        links[len(program.equalities) :, n:-1] = arithmetic.array(-np.eye(k, dtype=int))
        form, pivots = arithmetic.echelon(links)
        solved = [j for j in pivots if j < n]
        T = wide.copy()
        T[solved] -= form[: len(solved)]
        T, self._count = np.delete(T, solved, axis=1), n - len(solved)
        self._Q = arithmetic.substituted(program.Q, T)
        self._rows = arithmetic.product(program.inequalities, T)
        self._own = list(range(self._count, len(self._Q)))
        equalities, plain = form[len(solved) :, n:], self._rows[~self._has(range(self._count))]
        domain = [equalities, -equalities, plain[:, self._own]]
        for helpers, rows in self._groups():
            domain.append(projected(arithmetic, rows, [*range(len(helpers))])[:, len(helpers) :])
        self.domain = normalised(np.vstack(domain))

    def terms(self) -> Iterator[list[Region]]:
        """The pieces of each term."""
        yield [Region(self.domain[:0], self._Q[np.ix_(self._own, self._own)])]
        for helpers, rows in self._groups():
            Q = self._Q[np.ix_(helpers + self._own, helpers + self._own)]
            Q[len(helpers) :, len(helpers) :] *= 0
            if Q.any():
                yield list(_pieces(self.arithmetic, Q, rows, len(helpers)))

    def _has(self, helpers: Sequence[int]) -> np.ndarray:
        return (self._rows[:, list(helpers)] != 0).any(axis=1)

    def _groups(self) -> Iterator[tuple[list[int], np.ndarray]]:
        """Helpers that share a row or a product, and their rows in (these helpers, readouts, 1)."""
        used = (self._rows[:, : self._count] != 0).astype(float)
        linked = used.T @ used + (self._Q[: self._count, : self._count] != 0)
        count, labels = connected_components(linked) if self._count else (0, None)
        for label in range(count):
            helpers = np.flatnonzero(labels == label).tolist()
            yield helpers, self._rows[used[:, helpers].any(axis=1)][:, helpers + self._own]


def difference(
    ours: LiftedProgram, theirs: LiftedProgram, *, any_multiple: bool = False
) -> str | None:
    """None for the same cost. Or else one of the `FAULTS`, said of `theirs`.

    With `any_multiple`, the objective may be multiplied by a positive number, and shifted.
    """
    arithmetic, yours = ours.arithmetic, CostFunction(theirs)
    mine = CostFunction(ours)
    if not implied(arithmetic, yours.domain, mine.domain):
        return "too wide"
    if not implied(arithmetic, mine.domain, yours.domain):
        return "too narrow"
    region = mine.domain
    if (T := affine_hull(arithmetic, region)) is None:  # any two empty sets would be equal
        region, T = region[:0], stated_plane(arithmetic, region)
        T = arithmetic.array(np.eye(region.shape[1], dtype=int)) if T is None else T
        if not _have_same_rows(arithmetic, mine.domain, yours.domain, T):
            return "other rows"
    factor = multiple(ours, theirs) if any_multiple else 1
    if not factor > 0 or not theirs.is_convex:
        return "objective"
    terms = [
        [
            Region(arithmetic.product(rows, T), arithmetic.substituted(weight * Q, T))
            for rows, Q in t
        ]
        for weight, function in ((factor, mine), (-1, yours))
        for t in function.terms()
    ]
    if not all(terms):  # some helper has no least cost
        return "objective"
    terms = _folded(arithmetic, terms)
    sums = _sums(arithmetic, terms, arithmetic.product(region, T))
    shift = None
    for Q in sums:
        if any_multiple and shift is None:
            shift = Q[-1, -1]
        if Q[:-1].any() or not arithmetic.agree(Q[-1, -1], shift or 0):
            return "objective"
    return None


def _have_same_rows(
    arithmetic: ExactArithmetic, mine: np.ndarray, yours: np.ndarray, T: np.ndarray
) -> bool:
    """Whether they state the same equalities, and the same inequalities on the plane T of those."""
    planes = (stated_plane(arithmetic, rows) for rows in (mine, yours))
    rows = (normalised(arithmetic.product(each, T)) for each in (mine, yours))
    return all(
        one is other if one is None or other is None else _entries(one) == _entries(other)
        for one, other in (planes, rows)
    )


def _entries(rows: np.ndarray) -> set[tuple[str, ...]]:
    return {tuple(f"{float(entry) + 0:.9g}" for entry in row) for row in rows}


def multiple(ours: LiftedProgram, theirs: LiftedProgram) -> Any:
    """The factor between two costs with one domain, if they are multiples of each other."""
    arithmetic, feasible = ours.arithmetic, ours.feasible_set
    picks, costs = [(i, 1) for i in range(len(ours.readouts))], []
    for seed in range(8):
        targets = generic_numbers(arithmetic, len(picks), seed // 2) * (-1) ** seed
        if (point := feasible.envelope(picks, targets)[1]) is None:
            break
        costs.append((ours.cost(point), theirs.cost(point) if theirs.is_convex else -np.inf))
        (first, your_first), (last, your_last) = costs[0], costs[-1]
        if np.inf in (abs(last), abs(your_last)):
            costs.pop()
        elif not arithmetic.agree(first, last):
            return (your_last - your_first) / (last - first)
    return 1


def _pieces(
    arithmetic: ExactArithmetic, Q: np.ndarray, rows: np.ndarray, s: int
) -> Iterator[Region]:
    """The least of Q over its first s variables. Each set of active rows gives a KKT system."""
    sizes = range(min(s, len(rows)) + 1)
    if sum(comb(len(rows), size) for size in sizes) > MAX_ACTIVE_SETS:
        raise Undecided("Too many helper variables depend on each other.")
    for active in (list(each) for size in sizes for each in combinations(range(len(rows)), size)):
        a, held = len(active), rows[active]
        system = np.block([[held[:, :s].T, Q[:s]], [arithmetic.array(np.zeros((a, a), int)), held]])
        form, pivots = arithmetic.echelon(system)  # in (multipliers, helpers, readouts, 1)
        if any(j >= a + s for j in pivots):
            continue
        T = arithmetic.array(np.eye(system.shape[1], dtype=int))[:, a + s :]
        T[pivots] = -form[:, a + s :]
        region = np.vstack([-T[:a], arithmetic.product(rows, T[a:])])
        if not any(row[-1] > 0 and not row[:-1].any() for row in region):
            yield Region(normalised(region), arithmetic.substituted(Q, T[a:]))


def _folded(arithmetic: ExactArithmetic, terms: list[list[Region]]) -> list[list[Region]]:
    """The same sum. Terms that add up to one quadratic function have become one piece."""
    alike = defaultdict(list)
    for term in terms:
        normals = np.vstack([piece.region for piece in term])[:, :-1]
        directions, _ = arithmetic.echelon(normals)
        alike[tuple(f"{float(entry) + 0:.6g}" for entry in directions.flat)].append(term)
    everywhere = terms[0][0].region[:0]
    folded, left = [], []
    for group in alike.values():
        sums = _sums(arithmetic, group, everywhere)
        first = next(sums, None)
        if first is not None and not any(arithmetic.sum(first, -Q).any() for Q in sums):
            folded.append([Region(everywhere, first)])
        else:
            left += group
    return folded + left


def _sums(
    arithmetic: ExactArithmetic, terms: list[list[Region]], region: np.ndarray
) -> Iterator[np.ndarray]:
    """The sum of the terms on each cell of the region in which none of them bends."""
    stack = [(0, Region(region, 0 * terms[0][0].Q))]
    while stack:
        CLOCK.check()
        done, (rows, total) = stack.pop()
        if done == len(terms):
            yield total
            continue
        for more, Q in terms[done]:
            cell = np.vstack([rows, more])
            if len(more) == 0 or has_interior(arithmetic, cell):
                stack.append((done + 1, Region(cell, arithmetic.sum(total, Q))))
