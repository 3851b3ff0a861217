"""A cvxpy objective as a sum of products of affine expressions."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.formats.from_cvxpy import atoms
from svmqp.formats.from_cvxpy.atoms import is_a, not_a_qp
from svmqp.formats.from_cvxpy.linear import Affine, Linearisation

_ONE = sp.csr_array([[1.0]])


def objective_of(
    expression: Any, sign: int, linear: Linearisation
) -> tuple[sp.csr_array, np.ndarray, float]:
    """P, c and d of sign · expression."""
    products = list(_products(expression, np.full(1, float(sign)), linear))
    H: Any = sum(linear.widened(left).T @ linear.widened(right) for left, right in products)
    H = sp.csr_array(H + H.T)  # the objective is ½(1, x)ᵀH(1, x)
    return H[1:, 1:], H[[0]].toarray()[0, 1:], float(H[0, 0]) / 2


def _products(
    e: Any, weights: np.ndarray, linear: Linearisation
) -> Iterator[tuple[Affine, Affine]]:
    """Pairs (L, R), such that the weighted sum of the entries of e is the sum of all L·R."""
    if atoms.is_constant(e) or is_a(e, "Variable"):
        yield _ONE, sp.csr_array(weights[None]) @ linear.of(e)
    elif atoms.is_linear(e):
        for arg, J in atoms.jacobians(e):
            yield from _products(arg, weights @ J, linear)
    elif is_a(e, "multiply", "MulExpression"):
        left, right = (_affine_factor(e, arg, linear) for arg in e.args)
        if is_a(e, "multiply"):
            L, R = (atoms.spread(arg.shape, e.shape) for arg in e.args)
            yield L @ left, sp.diags_array(weights) @ R @ right
        elif e.size == 1:
            yield left, weights[0] * right
        else:
            raise not_a_qp(e, "multiplies matrices of variables. Write it with sum_squares.")
    elif is_a(e, "QuadForm") and atoms.is_constant(e.args[1]):
        M = _affine_factor(e, e.args[0], linear)
        yield M, weights[0] * sp.csr_array(atoms.value_of(e.args[1], sparse=True)) @ M
    elif squared := _squared(e, weights):
        arg, each = squared
        M = linear.oriented(e, linear.of(arg))
        _require_convex(e, (each >= 0) | linear.convex_entries(-M))
        yield M, sp.diags_array(each) @ M
    elif is_a(e, "huber", "HuberAtom") and len(e.args) == 1:  # the least of (x − s)² + 2·limit·|s|
        _require_convex(e, weights >= 0)
        M, limit = linear.oriented(e, linear.of(e.args[0])), atoms.value_of(e.M).item()

        def beyond(point: np.ndarray) -> np.ndarray:
            values = M @ point[: M.shape[1]]
            return values - values.clip(-limit, limit)

        s = linear.defined("huber", e.shape, beyond)
        within = linear.widened(M) - s
        yield within, sp.diags_array(weights) @ within
        yield _ONE, sp.csr_array(2 * limit * weights[None]) @ linear.size_of(e, s)
    else:
        M = sp.csr_array(weights[None]) @ linear.of(e)
        _require_convex(e, linear.convex_entries(M))
        yield _ONE, M


def _affine_factor(e: Any, factor: Any, linear: Linearisation) -> Affine:
    if not linear.is_affine(M := linear.of(factor)):
        raise not_a_qp(e, "multiplies terms that are not linear. Write a square as sum_squares.")
    return M


def _squared(e: Any, weights: np.ndarray) -> tuple[Any, np.ndarray] | None:
    """If e is made of squares: the expression that is squared, and the weight of each entry."""
    if is_a(e, "quad_over_lin") and atoms.is_constant(e.args[1]):
        if not (divisor := atoms.value_of(e.args[1]).item()) > 0:
            raise not_a_qp(e, "divides by a number that is not positive.")
        return e.args[0], atoms.groups(e) @ weights / divisor
    if atoms.exponent(e) != 2:
        return None
    base = e.args[0]
    if is_a(base, "Pnorm") and base.p == 2:
        return base.args[0], atoms.groups(base) @ weights
    return (base.args[0] if is_a(base, "abs") else base), weights


def _require_convex(e: Any, proved: np.ndarray) -> None:
    if not proved.all():
        raise not_a_qp(
            e,
            "has the wrong sign here. Minimize needs convex terms, such as abs(x), and Maximize "
            "needs concave terms, such as -abs(x).",
        )
