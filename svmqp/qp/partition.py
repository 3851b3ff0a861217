"""Plain matrices as a formulation: the variables are sorted into the blocks that a rule takes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.language.blocks import Block
from svmqp.language.expressions import (
    Expression,
    Objective,
    constant,
    half_square,
    matrix,
    total,
    unknown,
)
from svmqp.language.formulation import Constraint, Formulation
from svmqp.language.products import MAX_DENSE_ENTRIES, has_inverse
from svmqp.matrices import Matrices

# R: regular, with a definite P. K: kept, with a singular P. F: free. S: with a sign constraint.
_KINDS = "RKFS"


def partition(
    M: Matrices, names: Sequence[str], exact: bool
) -> tuple[Formulation, Mapping[str, np.ndarray]]:
    """The QP in blocks, and the indices in z = (x, λ, ν) of each block of unknowns.

    `exact` decides in Fractions where P is definite, and M must then hold them.
    """
    n, p, q = len(M.c), len(M.h), len(M.k)
    kinds = _kinds_by_curvature(M.P, exact)
    signed, sign_rows = _sign_constraints(M, kinds == "F")
    kinds[signed] = "S"
    columns = {kind: np.flatnonzero(kinds == kind) for kind in _KINDS if kind in kinds}
    mark = {kind: f"_{kind}" if len(columns) > 1 else "" for kind in columns}
    x = {kind: unknown(_block(f"x{mark[kind]}", names, at)) for kind, at in columns.items()}
    places = {x[kind].block.name: at for kind, at in columns.items()}

    objective = Objective() + constant("d", M.d) if M.d else Objective()
    for kind, at in columns.items():
        if kind in "RK":
            objective += half_square(x[kind], _weight(f"P{mark[kind]}", M.P[at][:, at]))
        if M.c[at].any():
            objective += total(constant(f"c{mark[kind]}", M.c[at]) * x[kind])

    def left_side(letter: str, rows: Any) -> Expression:
        parts = {kind: rows[:, at] for kind, at in columns.items()}
        used = (kind for kind, part in parts.items() if _pattern(part).nnz)
        terms = (matrix(letter + mark[kind], parts[kind]) @ x[kind] for kind in used)
        return sum(terms, Expression((), rows.shape[0]))

    constraints = []
    if len(others := np.setdiff1d(np.arange(p), sign_rows)):
        relation = left_side("G", M.G[others]) <= constant("h", M.h[others])
        constraints.append(Constraint(_rows("inequality", "lam", "λ{}", others), relation))
        places["lam"] = n + others
    if len(signed):
        relation = constant("g", M.G[sign_rows, signed]) * x["S"] <= 0
        constraints.append(Constraint(_rows("sign", "mu", "λ{}", sign_rows), relation))
        places["mu"] = n + sign_rows
    if q:
        relation = left_side("A", M.A).equals(constant("k", M.k))
        constraints.append(Constraint(_rows("equality", "nu", "ν{}", np.arange(q)), relation))
        places["nu"] = n + p + np.arange(q)
    return Formulation(objective, tuple(v.block for v in x.values()), tuple(constraints)), places


def _kinds_by_curvature(P: Any, exact: bool) -> np.ndarray:
    """R, K or F for each variable. Those that P couples, however indirectly, share their kind."""
    from scipy.sparse.csgraph import connected_components  # slow to import

    pattern = _pattern(P)
    kinds = np.where(np.diff(pattern.indptr) > 0, "R", "F")
    groups = connected_components(pattern, directed=False)[1]
    coupled = np.flatnonzero(np.bincount(groups) > 1)
    if len(coupled) and np.count_nonzero(kinds == "R") ** 2 > MAX_DENSE_ENTRIES:
        kinds[np.isin(groups, coupled)] = "K"  # the inverse would be too large to hold
        return kinds
    for at in (np.flatnonzero(groups == group) for group in coupled):
        part = P[at][:, at]
        if not has_inverse(part if exact else part.astype(float)):
            kinds[at] = "K"
    return kinds


def _sign_constraints(M: Matrices, flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The variables without curvature that have a row gxⱼ ≤ 0, and the first such row of each."""
    pattern = _pattern(M.G)
    rows = np.flatnonzero((np.diff(pattern.indptr) == 1) & (M.h == 0))
    rows = rows[flat[pattern.indices[pattern.indptr[rows]]]]
    variables, first = np.unique(pattern.indices[pattern.indptr[rows]], return_index=True)
    return variables, rows[first]


def _pattern(part: Any) -> sp.csr_array:
    return sp.csr_array(part != 0)


def _weight(letter: str, P: Any) -> Any:
    is_diagonal = _pattern(P).nnz == P.shape[0]
    return constant(letter, P.diagonal()) if is_diagonal else matrix(letter, P)


def _block(name: str, names: Sequence[str], at: np.ndarray) -> Block:
    return Block(name, "{}", tuple(names[j] for j in at))


def _rows(name: str, multiplier: str, label: str, at: np.ndarray) -> Block:
    items = tuple(at.tolist())
    return Block(name, name + " {}", items, multiplier=Block(multiplier, label, items))
