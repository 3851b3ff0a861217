"""The targets of a `Problem`, and the report on work that is compared with them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmqp.display.text import listing
from svmqp.grading.deadline import Undecided
from svmqp.grading.equivalence.program import MAX_EXACT_VARIABLES, LiftedProgram
from svmqp.grading.equivalence.targets import (
    Outcome,
    Target,
    dual_target,
    primal_target,
    textbook_dual_target,
)
from svmqp.matrices import Matrices, numbered
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP, convex_matrices, exact_matrices, has_semidefinite_P

MAX_COMPARED_UNKNOWNS = 1_500  # variables and multipliers

FAULTS = {
    "different": "This is not the {form} of the problem, in any order of your variables.",
    "too wide": "Your constraints allow points that the {form} does not allow.",
    "too narrow": "Your constraints forbid points that the {form} allows.",
    "other rows": "The {form} has no feasible point, so your constraints were compared with its "
    "constraints one by one. They differ.",
    "objective": "Your constraints are right, but your objective is not that of the {form}.",
}


def target_of(problem: Problem, form: str, sign: int = 1) -> Target:
    """The program that counts as the "primal" or the "dual". `sign` is that of b in f(x)."""
    qp = problem.dual() if problem.has_kernel and form == "dual" else problem.primal()
    if len(qp.c) + len(qp.h) + len(qp.k) > MAX_COMPARED_UNKNOWNS:
        raise Undecided(f"The problem has over {MAX_COMPARED_UNKNOWNS:,} variables and rows.")
    if form == "primal":
        rows = qp.inequality_names + qp.equality_names
        readouts = {name: sign * R if name == "b" else R for name, R in decisions(problem).items()}
        return primal_target(_matrices(qp), readouts, rows)
    if problem.has_kernel:  # its features are irrational, but K may not be
        return textbook_dual_target(_matrices(qp), qp.variable_names)
    M = _matrices(qp) if has_semidefinite_P(qp) else convex_matrices(qp)
    return with_differences(dual_target(M, unknown_names(problem), bound_mistake(problem)), M)


def bound_mistake(problem: Problem) -> str:
    """What it is called to forget the inequality that a variable with a sign leaves in the dual."""
    return "upper_bound_missing" if "xi" in problem.places else "constraint_missing"


def with_differences(target: Target, M: Matrices) -> Target:
    """The two sides of a tube share one multiplier in many books: β = α − α* is a readout too."""
    primal = LiftedProgram.of(M)
    n, G = len(M.c), primal.inequalities[:, :-1]
    is_sign = (G != 0).sum(axis=1) == 1
    shared = G[:, (G[~is_sign] != 0).sum(axis=0) > 1]  # without the slack of each row
    places = {tuple(row): i for i, row in enumerate(shared) if row.any() and not is_sign[i]}
    pairs = [(i, j) for row, i in places.items() if (j := places.get(tuple(-shared[i]), -1)) > i]
    R, names = target.program.readouts, target.names
    readouts = np.vstack([R, *(R[n + i] - R[n + j] for i, j in pairs)])
    more = [f"{names[n + i]} − {names[n + j]}" for i, j in pairs]
    return replace(
        target, program=replace(target.program, readouts=readouts), names=[*names, *more]
    )


def unknown_names(problem: Problem) -> list[str]:
    """The name of each entry of z = (x, λ, ν)."""
    qp = problem.primal()
    names = [*qp.variable_names, *numbered("λ{}", len(qp.h)), *numbered("ν{}", len(qp.k))]
    for block, place in problem.layout:
        for at, name in zip(np.arange(len(names))[place].ravel(), block.names(), strict=True):
            names[at] = name
    return names


def decisions(problem: Problem) -> dict[str, np.ndarray]:
    """The variables that a primal must have: those that were written, but for slacks such as ξ."""
    qp = problem.primal()
    n, readouts = len(qp.c), problem.readouts()
    results = [name for name in problem.results if name in readouts]
    within = {column for name in results for column in readouts[name].indices}
    rows = np.vstack([qp.G, qp.A]) != 0
    uses = rows[rows.sum(axis=1) > 1].sum(axis=0)
    written: dict[str, np.ndarray] = {}
    needed: dict[str, np.ndarray] = {}
    for block in problem.variables:
        R = readouts[block.name][:, :n].toarray()
        written |= (entries := dict(zip(block.names(), R, strict=True)))
        is_slack = block.items is not None and not block.per_feature and (R @ uses == 1).all()
        if not is_slack and not within & set(R.nonzero()[1]):
            needed |= entries
    for name in results:
        R = readouts[name][:, :n].toarray()
        needed |= dict(zip(numbered(name + "{}", len(R)) if len(R) > 1 else [name], R, strict=True))
    return needed or written


def pinned(target: Target, names: Sequence[str]) -> list[tuple[int, int]] | None:
    """A primal that uses the problem's own names has to mean the same by them."""
    if target.is_dual or not set(target.names) <= set(names):
        return None
    return [(names.index(name), 1) for name in target.names]


def pairing(target: Target, outcome: Outcome, names: Sequence[str]) -> str:
    """A sentence on which variable is which."""
    if not outcome.picks:
        return "Two of your variables were read as the two parts of one multiplier."
    few, many = (names, target.names) if target.is_dual else (target.names, names)
    pairs = []
    for name, (index, factor) in zip(few, outcome.picks, strict=True):
        partner = f"({many[index]})" if " " in many[index] and factor != 1 else many[index]
        times = {1: "", -1: "−"}.get(factor, f"{factor}·")
        pairs.append(f"{name} as {times}{partner}" if target.is_dual else f"{partner} as {name}")
    return f"Your variables were read as follows: {listing('', pairs, 12)}."


def _matrices(qp: QP) -> Matrices:
    return exact_matrices(qp) if len(qp.c) <= MAX_EXACT_VARIABLES else qp.sparse
