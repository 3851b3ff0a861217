"""A student's matrices, read without judging their shapes or their convexity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_finite, as_floats, as_number
from svmqp.errors import InputError
from svmqp.formats.from_cvxpy import Conversion, is_cvxpy_problem
from svmqp.grading import typed
from svmqp.grading.equivalence.program import LiftedProgram
from svmqp.matrices import Matrices, as_sparse
from svmqp.qp.problem import QP

_KEYS = ("P", "c", "q", "d", "G", "h", "A", "k", "b", "lb", "ub")


@dataclass(frozen=True, eq=False)
class Submission:
    """`letters` has the student's name for each block. `lb` and `ub` may be empty.

    Rows and columns are named by their numbers, unless they come from a cvxpy `conversion`.
    """

    matrices: Matrices
    letters: dict[str, str]
    lb: np.ndarray
    ub: np.ndarray
    variable_names: Sequence[str]
    inequality_names: Sequence[str]
    equality_names: Sequence[str]
    conversion: Conversion | None = None
    states_constant: bool = True  # solvers take no d, so matrices often leave it out

    def program(self) -> LiftedProgram | None:
        """The work with its stated variables as readouts, or None if its shapes do not fit."""
        P, c, d, G, h, A, k = self.matrices
        n = c.size
        shapes = [P.shape == (n, n), c.ndim == 1, n > 0]
        shapes += [
            b.shape == M.shape[:1] and M.shape in ((0, 0), (b.size, n)) for M, b in ((G, h), (A, k))
        ]
        if not all(shapes) or any(b.shape not in ((0,), (1,), (n,)) for b in (self.lb, self.ub)):
            return None
        G = G.toarray().reshape(-1, n)
        for sign, bounds in ((-1, self.lb), (1, self.ub)):
            if bounds.size:
                G, h = np.vstack([G, sign * np.eye(n)]), np.append(h, sign * bounds * np.ones(n))
        program = LiftedProgram.of(Matrices(P, c, d, G[np.isfinite(h)], h[np.isfinite(h)], A, k))
        stated = n if self.conversion is None else self.conversion.stated
        return replace(program, readouts=program.readouts[:stated])

    def with_P(self, P: sp.csr_array) -> "Submission":
        """The same work with another P."""
        return replace(self, matrices=self.matrices._replace(P=sp.csr_array(P)))


def read_submission(qp: Any) -> Submission:
    """Take a QP, a cvxpy Problem, or a mapping in our letters or those of CVXOPT."""
    letters = {name: name for name in "PcGhAk"}
    if isinstance(qp, QP):
        work = _numbered(qp.sparse, letters, np.zeros(0), np.zeros(0))
        return replace(work, states_constant=qp.d != 0)
    if is_cvxpy_problem(qp):
        return _from_cvxpy(Conversion(qp), letters)
    if not isinstance(qp, Mapping):
        raise InputError(
            f"Expected a text, a QP or a mapping, not {type(qp).__name__}. "
            "Give the matrices as dict(P=P, q=q, G=G, h=h), with A and b if there are "
            "equalities, or give a cvxpy Problem."
        )
    if unknown := [key for key in qp if key not in _KEYS]:
        raise InputError(
            f"The matrices have the unknown key {unknown[0]!r}. Use P, c (or q) and d for the "
            "objective, G and h for Gx ≤ h, A and k (or b) for Ax = k, and lb and ub for bounds."
        )
    given = {
        key: _typed(value, key)
        for key, value in qp.items()
        if value is not None and not has_identity(value)
    }
    n = np.size(given.get("c", given.get("q", ())))
    given |= {
        key: typed.shaped(value, key, (n, n)) for key, value in qp.items() if has_identity(value)
    }
    for ours, theirs in (("c", "q"), ("k", "b")):
        if ours in given and theirs in given:
            raise InputError(f"{ours} and {theirs} are two names for one vector. Give only one.")
        letters[ours] = theirs if theirs in given else ours
    P, G, A = (_matrix(given.get(name, ()), name) for name in "PGA")
    c, h, k, lb, ub = (
        _vector(given.get(name, ()), name) for name in (letters["c"], "h", letters["k"], "lb", "ub")
    )
    d = as_number(as_finite(given.get("d", 0), "d"), "d")
    if c.size == 1 and (c.any() or P.count_nonzero()):  # with one variable, "1; 1" is a column
        G, A = (sp.csr_array(M.T) if M.shape[0] == 1 and P.shape[1] <= 1 else M for M in (G, A))
    # A lone 0 stands for a block of zeros.
    if c.size <= 1 and not c.any():
        c = np.zeros(max(c.size, P.shape[0], G.shape[1], A.shape[1]))
    if max(P.shape) <= 1 and not P.count_nonzero():
        P = sp.csr_array((c.size, c.size))
    h, k = (np.zeros(M.shape[0]) if b.tolist() == [0] else b for M, b in ((G, h), (A, k)))
    work = _numbered(Matrices(P, c, d, G, h, A, k), letters, lb, ub)
    return replace(work, states_constant="d" in given)


def _numbered(M: Matrices, letters: dict[str, str], lb: np.ndarray, ub: np.ndarray) -> Submission:
    counts = (max(*M.P.shape, M.c.size, M.G.shape[1], M.A.shape[1]), M.G.shape[0], M.A.shape[0])
    variables, inequalities, equalities = ([*map(str, range(1, count + 1))] for count in counts)
    return Submission(M, letters, lb, ub, variables, inequalities, equalities)


def _from_cvxpy(conversion: Conversion, letters: dict[str, str]) -> Submission:
    found, none = conversion.arguments, np.zeros(0)
    names = (found[f"{kind}_names"] for kind in ("variable", "inequality", "equality"))
    M = Matrices(*(found[name] for name in Matrices._fields))
    return Submission(M, letters, none, none, next(names), next(names), next(names), conversion)


def has_identity(value: Any) -> bool:
    """Whether it is text such as "-I", whose size is that of the variables."""
    return isinstance(value, str) and value.strip().endswith("I")


def _typed(values: Any, name: str) -> Any:
    return typed.floats(values, name) if isinstance(values, str | list | tuple) else values


def _from_cvxopt(values: Any) -> Any:
    if not all(hasattr(values, name) for name in ("V", "I", "J", "typecode")):
        return values  # a dense cvxopt matrix converts by itself
    entries, rows, columns = (np.array(list(part)) for part in (values.V, values.I, values.J))
    return sp.coo_array((entries, (rows.astype(int), columns.astype(int))), shape=values.size)


def _matrix(values: Any, name: str) -> sp.csr_array:
    matrix = as_sparse(_from_cvxopt(values), name)
    return sp.csr_array((0, 0)) if 0 in matrix.shape else matrix


def _vector(values: Any, name: str) -> np.ndarray:
    """Flat if it is a row or a column. An infinite bound is no bound, and is let through."""
    array = as_floats(_from_cvxopt(values), name)
    no_bound = {"h": np.inf, "ub": np.inf, "lb": -np.inf}.get(name, 0.0)
    as_finite(np.where(array == no_bound, 0.0, array), name)
    return array.ravel() if array.size in (0, max(array.shape, default=1)) else array
