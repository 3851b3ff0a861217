"""From a cvxpy Problem to the seven arrays, with a map back to its variables and constraints."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError
from svmqp.formats.from_cvxpy import atoms
from svmqp.formats.from_cvxpy.atoms import is_a, not_a_qp
from svmqp.formats.from_cvxpy.linear import Affine, Linearisation, NamedRows, bounds_of, row_names
from svmqp.formats.from_cvxpy.quadratic import objective_of
from svmqp.formats.imported import ImportedConstraint, ImportedQP, ImportedVariable, Sign

_UNDERSTOOD = ("nonneg", "nonpos", "pos", "neg", "bounds", "symmetric")


def read_cvxpy(problem: Any) -> ImportedQP:
    """The QP of a cvxpy Problem.

    The user's variables come first, in the order in which they were made. So do the user's rows,
    followed by those of attributes such as nonneg=True, and then those of piecewise-linear atoms.
    """
    if not atoms.is_cvxpy_problem(problem):
        raise InputError(
            f"Expected a cvxpy Problem, not {type(problem).__name__}. "
            "Give cp.Problem(objective, constraints)."
        )
    try:
        return _converted(problem)
    except RecursionError:
        raise InputError("An expression is nested too deeply. Write it with arrays.") from None


def _converted(problem: Any) -> ImportedQP:
    variables = sorted(problem.variables(), key=lambda variable: variable.id)
    if not variables:
        raise InputError("This cvxpy Problem has no variables. Use a cp.Variable in it.")
    linear = Linearisation(variables)
    columns = {
        linear.labels[v.id]: ImportedVariable(v.shape, linear.of(v).indices - 1, v)
        for v in variables
    }
    stated = len(linear.names)
    inequalities: list[NamedRows] = []
    equalities: list[NamedRows] = []
    constraints: dict[str, ImportedConstraint] = {}

    def add(name: str, sign: Sign, shape: tuple[int, ...], rows: NamedRows, source: Any) -> None:
        blocks = equalities if sign == "=" else inequalities
        at = sum(len(block.names) for block in blocks) + np.arange(len(rows.names))
        constraints[name] = ImportedConstraint(sign, shape, at, source, is_bound=source is None)
        blocks.append(rows)

    for i, constraint in enumerate(problem.constraints, 1):
        name = getattr(constraint, "label", None) or f"constraint {i}"
        while name in constraints or name in columns:
            name = f"{name} ({i})"
        sign, M = _rows_of(constraint, linear)
        shape = constraint.expr.shape
        add(name, sign, shape, NamedRows(M, row_names(name, shape)), constraint)
    for variable in variables:
        for name, sign, rows in _attribute_rows(variable, linear):
            whole = len(rows.names) == variable.size
            add(name, sign, variable.shape if whole else (len(rows.names),), rows, None)
    written_rows = sum(len(block.names) for block in inequalities)
    maximises = is_a(problem.objective, "Maximize")
    P, c, d = objective_of(problem.objective.args[0], -1 if maximises else 1, linear)
    G, h, inequality_names = _stacked([*inequalities, *linear.rows], linear)
    A, k, equality_names = _stacked(equalities, linear)
    return ImportedQP(
        {
            **{"P": P, "c": c, "d": d, "G": G, "h": h, "A": A, "k": k},
            "variable_names": linear.names,
            "inequality_names": inequality_names,
            "equality_names": equality_names,
        },
        sense="max" if maximises else "min",
        variables=columns,
        constraints=constraints,
        helper_columns=range(stated, len(c)),
        helper_rows=range(written_rows, len(h)),
        completed=linear.completed,
    )


class Place(NamedTuple):
    """A variable or a constraint of the user, and its entries or multipliers in z = (x, λ, ν)."""

    source: Any
    entries: np.ndarray


class Conversion:
    """What `read_cvxpy` gives, with places in z = (x, λ, ν). `sign` is −1 for a maximum."""

    def __init__(self, problem: Any) -> None:
        self.linear = found = read_cvxpy(problem)
        self.arguments, self.stated = found.arguments, found.helper_columns.start
        self.sign = -1 if found.sense == "max" else 1
        self.variables = {name: Place(v.source, v.columns) for name, v in found.variables.items()}
        n, p = len(found.arguments["c"]), len(found.arguments["h"])
        self.constraints = {
            name: Place(row.source, row.rows + (n + p if row.sign == "=" else n))
            for name, row in found.constraints.items()
            if not row.is_bound
        }


def _stacked(
    blocks: list[NamedRows], linear: Linearisation
) -> tuple[sp.csr_array, np.ndarray, list[str]]:
    matrices = [sp.csr_array((0, 1)), *(block.matrix for block in blocks)]
    M = sp.vstack([*map(linear.widened, matrices)], format="csr")
    M.eliminate_zeros()
    names = [name for block in blocks for name in block.names]
    return M[:, 1:], 0.0 - M[:, [0]].toarray().ravel(), names


def _rows_of(constraint: Any, linear: Linearisation) -> tuple[Sign, Affine]:
    if not is_a(constraint, "Inequality", "NonPos", "NonNeg", "Equality", "Zero"):
        raise not_a_qp(constraint, "is not a linear constraint. Use only <=, >= and ==.")
    M = linear.of(constraint.expr)
    M = -M if is_a(constraint, "NonNeg") else M
    if is_a(constraint, "Equality", "Zero"):
        if not linear.is_affine(M):
            raise not_a_qp(constraint, "is an equality whose sides are not linear.")
        return "=", M
    if not linear.convex_entries(M).all():
        raise not_a_qp(
            constraint,
            "does not describe a convex set. The smaller side must be convex and the larger side "
            "concave, as in abs(x) <= 1.",
        )
    # cvxpy keeps a >= b as b <= a. Only a constant on the left shows that it was turned round.
    turned = is_a(constraint, "Inequality") and atoms.is_constant(constraint.args[0])
    return "≥" if turned or is_a(constraint, "NonNeg") else "≤", M


def _attribute_rows(variable: Any, linear: Linearisation) -> Iterator[tuple[str, Sign, NamedRows]]:
    label = linear.labels[variable.id]
    for name, value in variable.attributes.items():
        if name not in _UNDERSTOOD and value is not None and value is not False:
            raise not_a_qp(label, f"is declared with {name}. Use a plain real variable.")
    M = linear.of(variable)
    names = [linear.names[j - 1] for j in M.indices]
    lower, upper = bounds_of(variable)
    sides: list[tuple[str, Sign, np.ndarray]] = [("lower", "≥", lower), ("upper", "≤", upper)]
    for word, sign, limits in sides:
        if len(at := np.flatnonzero(np.isfinite(limits))):
            rows = M[at] - linear.widened(sp.csr_array(limits[at, None]))
            each = [f"{word} bound of {names[i]}" for i in at]
            yield f"{word} bound of {label}", sign, NamedRows(-rows if sign == "≥" else rows, each)
    if variable.attributes["symmetric"] and variable.size > 1:
        entries = np.arange(variable.size).reshape(variable.shape)
        i, j = np.triu_indices(variable.shape[-1], 1)
        above, below = entries[..., i, j].ravel(), entries[..., j, i].ravel()
        each = [f"symmetry at {names[entry]}" for entry in above]
        yield f"symmetry of {label}", "=", NamedRows(M[above] - M[below], each)
