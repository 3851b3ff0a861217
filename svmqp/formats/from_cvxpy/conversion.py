"""From a cvxpy Problem to the seven arrays, with a map back to its variables and constraints."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError
from svmqp.formats.from_cvxpy import atoms
from svmqp.formats.from_cvxpy.atoms import is_a, not_a_qp
from svmqp.formats.from_cvxpy.linear import Affine, Linearisation, Rows, entry_names
from svmqp.formats.from_cvxpy.quadratic import objective_of

_UNDERSTOOD = ("nonneg", "nonpos", "pos", "neg", "bounds", "symmetric")


class Place(NamedTuple):
    """A variable or a constraint of the user, and its entries or multipliers in z = (x, λ, ν)."""

    source: Any
    entries: np.ndarray


class Conversion:
    """`arguments` are those of `QP`. To maximise f is to minimise −f, and `sign` is then −1.

    The user's variables come first, in the order in which they were made. So do the user's rows,
    followed by those of attributes such as nonneg=True, and then those of piecewise-linear atoms.
    """

    def __init__(self, problem: Any) -> None:
        if not atoms.is_cvxpy_problem(problem):
            raise InputError(
                f"Expected a cvxpy Problem, not {type(problem).__name__}. "
                "Give cp.Problem(objective, constraints)."
            )
        variables = sorted(problem.variables(), key=lambda variable: variable.id)
        if not variables:
            raise InputError("This cvxpy Problem has no variables. Use a cp.Variable in it.")
        self.linear = linear = Linearisation(variables)
        self.stated = len(linear.names)
        self.sign = -1 if is_a(problem.objective, "Maximize") else 1
        self.variables = {
            linear.labels[v.id]: Place(v, linear.of(v).indices - 1) for v in variables
        }
        rows: dict[bool, list[Rows]] = {False: [], True: []}  # by whether they are equalities
        places: dict[str, tuple[Any, bool, np.ndarray]] = {}
        try:
            for i, constraint in enumerate(problem.constraints):
                name = getattr(constraint, "label", None)
                name = (
                    name if name and name not in (*places, *self.variables) else f"constraint {i}"
                )
                is_equality, M = _rows_of(constraint, linear)
                first = sum(len(block.names) for block in rows[is_equality])
                places[name] = constraint, is_equality, first + np.arange(M.shape[0])
                rows[is_equality].append(Rows(M, entry_names(name, constraint.expr.shape)))
            for variable in variables:
                for is_equality, block in _attribute_rows(variable, linear):
                    rows[is_equality].append(block)
            inner = linear.rows.copy()
            linear.rows.clear()
            P, c, d = objective_of(problem.objective.args[0], self.sign, linear)
        except RecursionError:
            raise InputError("An expression is nested too deeply. Write it with arrays.") from None
        G, h, inequalities = self._stacked([*rows[False], *inner, *linear.rows])
        A, k, equalities = self._stacked(rows[True])
        self.constraints = {
            name: Place(constraint, len(c) + is_equality * len(h) + at)
            for name, (constraint, is_equality, at) in places.items()
        }
        self.arguments: dict[str, Any] = {
            **{"P": P, "c": c, "d": d, "G": G, "h": h, "A": A, "k": k},
            "variable_names": linear.names,
            "inequality_names": inequalities,
            "equality_names": equalities,
        }

    def _stacked(self, blocks: list[Rows]) -> tuple[sp.csr_array, np.ndarray, list[str]]:
        matrices = [sp.csr_array((0, 1)), *(block.matrix for block in blocks)]
        M = sp.vstack([*map(self.linear.widened, matrices)], format="csr")
        M.eliminate_zeros()
        names = [name for block in blocks for name in block.names]
        return M[:, 1:], 0.0 - M[:, [0]].toarray().ravel(), names


def _rows_of(constraint: Any, linear: Linearisation) -> tuple[bool, Affine]:
    if not is_a(constraint, "Inequality", "NonPos", "NonNeg", "Equality", "Zero"):
        raise not_a_qp(constraint, "is a cone constraint. Use only <=, >= and ==.")
    M = linear.of(constraint.expr)
    if not constraint.is_dcp():
        raise not_a_qp(constraint, "does not describe a convex set. Check its direction.")
    return is_a(constraint, "Equality", "Zero"), -M if is_a(constraint, "NonNeg") else M


def _attribute_rows(variable: Any, linear: Linearisation) -> Iterator[tuple[bool, Rows]]:
    attributes, label = variable.attributes, linear.labels[variable.id]
    for name, value in attributes.items():
        if name not in _UNDERSTOOD and value is not None and value is not False:
            raise not_a_qp(label, f"is declared with {name}. Use a plain real variable.")
    M, names = linear.of(variable), entry_names(label, variable.shape)
    lower, upper = attributes.get("bounds") or (None, None)
    for sign, word, bound in (
        (-1, "lower", 0 if attributes["nonneg"] or attributes["pos"] else None),
        (1, "upper", 0 if attributes["nonpos"] or attributes["neg"] else None),
        (-1, "lower", lower),
        (1, "upper", upper),
    ):
        if bound is not None:
            bound = atoms.value_of(bound) if is_a(bound, "Expression") else bound
            limits = np.broadcast_to(bound, variable.shape).astype(float).ravel()
            at = np.flatnonzero(np.isfinite(limits))
            rows = sign * (M[at] - linear.widened(sp.csr_array(limits[at, None])))
            yield False, Rows(rows, [f"{word} bound of {names[i]}" for i in at])
    if attributes["symmetric"]:
        entries = np.arange(variable.size).reshape(variable.shape)
        above, below = (side[np.triu_indices(len(entries), 1)] for side in (entries, entries.T))
        yield True, Rows(M[above] - M[below], [f"symmetry at {names[i]}" for i in above])
