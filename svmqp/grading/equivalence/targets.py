"""The primal or the dual that a student's program has to equal, and the usual mistakes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from svmqp.grading.deadline import Undecided, limited
from svmqp.grading.equivalence.matching import Pick, assignments
from svmqp.grading.equivalence.program import (
    MAX_EXACT_VARIABLES,
    LiftedProgram,
    generic_numbers,
    in_one_arithmetic,
)
from svmqp.grading.equivalence.proof import difference
from svmqp.matrices import Matrices
from svmqp.tolerances import DEFAULT_TOL

# Up to this many rows, each is tried by itself as the one that is missing or turned round.
_FEW_ROWS = 12
_DIAGNOSIS_SECONDS = 2.0

_IS_DIAGNOSING = ContextVar("is_diagnosing", default=True)

# For each mistake in an objective, what undoes it: a factor for its squares, and one for the rest.
REPAIRS: dict[str, list[tuple[Fraction | int, Fraction | int]]] = {
    "min_for_max": [(-1, -1)],
    "half_lost": [(Fraction(1, 2), 1)],
    "half_extra": [(2, 1)],
    "term_sign": [(-1, 1), (1, -1)],
    "dual_scaled": [(2, 2), (Fraction(1, 2), Fraction(1, 2))],
}


class Omission(NamedTuple):
    """Constraints that are often forgotten together, and the name of that mistake."""

    mistake: str
    inequalities: Iterable[int] = ()
    equalities: Sequence[int] = ()
    multipliers: Sequence[int] = ()  # the readouts that are then 0


class Outcome(NamedTuple):
    """`fault` is None for right work. `picks` then says which variable is which."""

    fault: str | None
    picks: Sequence[Pick] = ()


@dataclass(frozen=True, eq=False)
class Target:
    """A `program` whose readouts have these `names`.

    In a dual, each of the student's variables is plus or minus one readout. In a primal, each
    readout is one of the student's variables, and the objective may be scaled and shifted.
    """

    program: LiftedProgram
    names: Sequence[str]
    is_dual: bool
    omissions: Sequence[Omission] = field(default_factory=tuple)

    def compare(
        self,
        work: LiftedProgram,
        picks: Sequence[Pick] | None = None,
        *,
        tol: float = DEFAULT_TOL,
        any_constant: bool = False,
    ) -> Outcome:
        """Judge the work, under the given `picks` or else under any. It may raise `Undecided`."""
        ours, theirs = in_one_arithmetic([self.program, work], tol)
        if any_constant:
            theirs = theirs.fitted_to(ours)
        few, many = (theirs, ours) if self.is_dual else (ours, theirs)
        free = not self.is_dual
        found = assignments(few, many, (1, -1) if self.is_dual else (1,), any_multiple=free)
        fault = "different"
        for each in found if picks is None else [picks]:
            pair = (many.reading(each), few) if self.is_dual else (few, many.reading(each))
            if (difference_ := difference(*pair, any_multiple=free)) is None:
                return Outcome(None, each)
            fault = fault if picks is None else difference_
        if self.is_dual and picks is None and theirs.without_splits is not theirs:
            # An equality may be written as two inequalities, with a multiplier for each.
            return Outcome(self.compare(theirs.without_splits, tol=tol).fault)
        return Outcome(fault)

    def mistake(
        self,
        work: LiftedProgram,
        picks: Sequence[Pick] | None = None,
        *,
        tol: float = DEFAULT_TOL,
        any_constant: bool = False,
    ) -> str:
        """The usual mistake without which the work would be right, or "" if there is none."""
        size = max(len(work.Q), len(self.program.Q))
        if size > MAX_EXACT_VARIABLES or not _IS_DIAGNOSING.get():
            return ""
        ours, work = in_one_arithmetic([self.program, work], tol)
        # Without an optimum, few repairs are refuted quickly. The work is wrong in any case.
        has_optimum = ours.is_convex and ours.optimum[1] is not None
        with (
            suppress(Undecided),
            limited(_DIAGNOSIS_SECONDS if has_optimum else _DIAGNOSIS_SECONDS / 8),
        ):
            for name, target, repaired in replace(self, program=ours)._repairs(work):
                shifts = any_constant or name == "constant_wrong"
                is_likely = shifts or not self.is_dual or target._may_equal(repaired, picks)
                if is_likely and not target.compare(repaired, picks, any_constant=shifts).fault:
                    return name
        return ""

    def _may_equal(self, work: LiftedProgram, picks: Sequence[Pick] | None) -> bool:
        """Whether two duals have the same envelope at one point. A proof takes much longer."""
        if picks is None or not work.is_convex:
            return work.is_convex
        targets = generic_numbers(work.arithmetic, len(picks))
        theirs = work.envelope([(i, 1) for i in range(len(picks))], targets)[0]
        return work.arithmetic.agree(self.program.envelope(picks, targets)[0], theirs)

    def _repairs(self, work: LiftedProgram) -> Iterator[tuple[str, "Target", LiftedProgram]]:
        tried = [work.Q]
        for name, factors in REPAIRS.items():
            for squares, rest in work.arithmetic.array(factors):
                Q = work.Q * rest
                Q[:-1, :-1] = work.Q[:-1, :-1] * squares
                if not any(np.array_equal(Q, each) for each in tried):  # an LP has no squares
                    tried.append(Q)
                    yield name, self, replace(work, Q=Q)
        counts = [
            len(each.inequalities) + 2 * len(each.equalities) for each in (work, self.program)
        ]
        may_lack_rows = self.is_dual or counts[0] < counts[1]
        for name, inequalities, equalities, zeros in self.omissions if may_lack_rows else ():
            G = np.delete(self.program.inequalities, list(inequalities), axis=0)
            A = np.delete(self.program.equalities, list(equalities), axis=0)
            A = np.vstack([A, self.program.readouts[list(zeros)]])
            fewer = replace(self.program, inequalities=G, equalities=A)
            if equalities or zeros or len(work.inequalities) < len(self.program.inequalities):
                yield name, replace(self, program=fewer), work
        rows, is_sign = work.inequalities, work.is_sign_row
        singles = np.eye(len(rows), dtype=bool) if len(rows) <= _FEW_ROWS else ()
        for turned in (is_sign, ~is_sign, *singles):
            if turned.any():
                others = np.where(turned[:, None], -rows, rows)
                yield "inequality_reversed", self, replace(work, inequalities=others)
        if self.is_dual:
            yield "constant_wrong", self, work


@contextmanager
def without_diagnosis() -> Iterator[None]:
    """A block that needs only verdicts. The search for a mistake takes most of the time."""
    before = _IS_DIAGNOSING.set(False)
    try:
        yield
    finally:
        _IS_DIAGNOSING.reset(before)


def primal_target(M: Matrices, readouts: Mapping[str, np.ndarray], rows: Sequence[str]) -> Target:
    """The QP as a function of the `readouts`, each a row that multiplies x. `rows` are names."""
    program, p = LiftedProgram.of(M), len(M.h)
    R = np.array([[*row, 0] for row in readouts.values()])
    omissions = [
        Omission("constraint_missing", [i for i in at if i < p], [i - p for i in at if i >= p])
        for at in _groups(rows)
    ]
    return Target(replace(program, readouts=R), list(readouts), False, omissions)


def dual_target(M: Matrices, names: Sequence[str], bound: str = "constraint_missing") -> Target:
    """Wolfe's dual of a QP, in z = (x, λ, ν) with these `names`. Every other form is part of it.

    It minimises ½xᵀPx + hᵀλ + kᵀν − d, subject to Px + c + Gᵀλ + Aᵀν = 0 and λ ≥ 0. `bound` names
    the mistake of forgetting what a variable with a sign leaves, such as α ≤ C.
    """
    primal = LiftedProgram.of(M)
    n, p, rows = len(M.c), len(M.h), np.vstack([primal.inequalities, primal.equalities])
    size = n + len(rows)
    Q = np.zeros((size + 1, size + 1), np.result_type(primal.Q, rows))
    Q[:n, :n], Q[-1, -1] = primal.Q[:n, :n], -primal.Q[-1, -1]
    Q[-1, n:-1] = Q[n:-1, -1] = -rows[:, -1]
    stationarity = np.hstack([primal.Q[:n, :n], rows[:, :-1].T, primal.Q[:n, -1:]])
    identity = np.eye(size, size + 1, dtype=int)
    program = replace(
        primal, Q=Q, inequalities=-identity[n : n + p], equalities=stationarity, readouts=identity
    )
    G = primal.inequalities[:, :-1] != 0
    has_sign, is_flat = G[G.sum(axis=1) == 1].any(axis=0), ~(Q[:n, :n] != 0).any(axis=0)
    omissions = [
        Omission(bound if has_sign[at].all() else "equality_missing", equalities=at)
        for at in _groups(names[:n])
        if is_flat[at].all()
    ]
    omissions += [Omission("lower_bound_missing", at) for at in _groups(names[n : n + p])]
    if primal.is_sign_row.any():  # the multipliers of x ≥ 0 are seldom written
        omissions.append(Omission("lower_bound_missing", np.flatnonzero(~primal.is_sign_row)))
        signs = (n + np.flatnonzero(primal.is_sign_row)).tolist()
        omissions.append(Omission("signs_ignored", multipliers=signs))
    return Target(program, names, True, omissions)


def textbook_dual_target(M: Matrices, names: Sequence[str]) -> Target:
    """A dual that is given by its matrices. The slack of each of its rows is a multiplier too."""
    program = LiftedProgram.of(M)
    rows, is_sign = program.inequalities, program.is_sign_row
    omissions = [
        Omission("equality_missing", equalities=range(len(M.k))),
        Omission("upper_bound_missing", np.flatnonzero(~is_sign).tolist()),
        Omission("lower_bound_missing", np.flatnonzero(is_sign).tolist()),
    ]
    readouts = np.vstack([program.readouts, -rows[~is_sign]])
    slacks = [f"μ{i + 1}" for i in range(len(readouts) - len(names))]
    return Target(replace(program, readouts=readouts), [*names, *slacks], True, omissions)


def _groups(names: Sequence[str]) -> list[list[int]]:
    """The places of names that differ only in their digits, and of each one if they are few."""
    alike: dict[str, list[int]] = {}
    for i, name in enumerate(names):
        alike.setdefault(re.sub(r"\d+", "", name), []).append(i)
    singles = [[i] for i in range(len(names))] if len(names) <= _FEW_ROWS else []
    return [*alike.values(), *(each for each in singles if each not in alike.values())]
