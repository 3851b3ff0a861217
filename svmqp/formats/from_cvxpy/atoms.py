"""cvxpy's atoms: what kind each one is, and the matrix of a linear one.

An array stands for its entries row by row.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError

_PRODUCTS = ("MulExpression", "multiply", "DivExpression", "kron", "conv", "convolve")
_REARRANGEMENTS = (
    *("index", "special_index", "reshape", "transpose", "Promote", "broadcast_to", "Wrap"),
    *("Hstack", "Vstack", "Concatenate", "diag_vec", "diag_mat", "upper_tri"),
)


def is_a(thing: Any, *names: str) -> bool:
    """Whether it belongs to a class of cvxpy with one of these names."""
    classes = type(thing).__mro__
    return any(c.__name__ in names and c.__module__.startswith("cvxpy.") for c in classes)


def is_cvxpy_problem(thing: Any) -> bool:
    """Whether it is a `cvxpy.Problem`."""
    return is_a(thing, "Problem")


def not_a_qp(expression: Any, reason: str) -> InputError:
    """The refusal, which names the expression."""
    text = " ".join(str(expression).split())
    shown = text if len(text) <= 120 else f"{text[:70]} … {text[-45:]}"
    return InputError(f"This is not a convex QP: {shown} {reason}")


def value_of(constant: Any, *, sparse: bool = False) -> Any:
    """The real numbers of an expression without variables."""
    for parameter in constant.parameters():
        if parameter.value is None:
            raise InputError(f"The parameter {parameter.name()} has no value. Set its .value.")
    value = constant.value
    if np.iscomplexobj(value):
        raise not_a_qp(constant, "is complex. Write its real and imaginary parts apart.")
    if sp.issparse(value):
        return value if sparse else value.toarray()
    return np.asarray(value, dtype=float).reshape(constant.shape)


def is_constant(expression: Any) -> bool:
    """Whether it has no variables."""
    return not expression.variables()


def is_linear(atom: Any) -> bool:
    """Whether the atom is linear in those of its arguments that vary."""
    if is_a(atom, "DivExpression"):
        return is_constant(atom.args[1])
    if is_a(atom, *_PRODUCTS):
        return any(map(is_constant, atom.args))
    return is_a(atom, "AffAtom") and atom.is_atom_affine()


def exponent(atom: Any) -> float | None:
    """The p of a power."""
    return float(getattr(atom.p, "value", atom.p)) if is_a(atom, "power", "Power") else None


def jacobians(atom: Any) -> Iterator[tuple[Any, sp.csr_array]]:
    """Arguments with their matrices J, such that a linear atom is the sum of J @ argument."""
    args = atom.args
    if is_a(atom, "AddExpression", "NegExpression"):
        sign = 1 if is_a(atom, "AddExpression") else -1
        yield from ((arg, sign * spread(arg.shape, atom.shape)) for arg in args)
    elif is_a(atom, "multiply", "DivExpression"):
        varying, fixed = args if is_constant(args[1]) else args[::-1]
        factors = np.broadcast_to(value_of(fixed), atom.shape).ravel()
        if is_a(atom, "DivExpression") and not factors.all():
            raise not_a_qp(atom, "divides by 0.")
        factors = factors if is_a(atom, "multiply") else 1 / factors
        yield varying, sp.diags_array(factors) @ spread(varying.shape, atom.shape)
    elif is_a(atom, "MulExpression") and all(arg.ndim in (1, 2) for arg in args):
        left, right = args
        if is_constant(left):
            M = sp.csr_array(value_of(left, sparse=True).reshape(-1, left.shape[-1]))
            yield right, sp.kron(M, sp.eye_array(right.size // M.shape[1]), "csr")
        else:
            M = sp.csr_array(value_of(right, sparse=True).reshape(right.shape[0], -1))
            yield left, sp.kron(sp.eye_array(left.size // M.shape[0]), M.T, "csr")
    elif is_a(atom, "Sum"):
        yield args[0], groups(atom).T
    elif is_a(atom, *_REARRANGEMENTS):
        yield from _by_labels(atom)
    else:
        yield from _by_trial(atom)


def spread(shape: tuple[int, ...], wider: tuple[int, ...]) -> sp.csr_array:
    """The matrix that broadcasts an array to a wider shape."""
    entries = np.arange(int(np.prod(shape))).reshape(shape)
    return sp.eye_array(entries.size, format="csr")[np.broadcast_to(entries, wider).ravel()]


def groups(atom: Any) -> sp.csr_array:
    """For an atom that reduces along an axis: a 1 for the result that each entry goes into."""
    shape, axis = atom.args[0].shape, getattr(atom, "axis", None)
    return spread(np.zeros(shape).sum(axis=axis, keepdims=True).shape, shape)


def _by_labels(atom: Any) -> Iterator[tuple[Any, sp.csr_array]]:
    """Number the entries of the arguments, and see where each number ends up."""
    ends = np.cumsum([arg.size for arg in atom.args])
    ranges = [np.arange(end - arg.size, end) for arg, end in zip(atom.args, ends, strict=True)]
    labels = [at.reshape(arg.shape) + 1.0 for arg, at in zip(atom.args, ranges, strict=True)]
    picks = sp.eye_array(ends[-1] + 1, format="csr")[_apply(atom, labels).astype(int)][:, 1:]
    yield from ((arg, picks[:, at]) for arg, at in zip(atom.args, ranges, strict=True))


def _by_trial(atom: Any) -> Iterator[tuple[Any, sp.csr_array]]:
    """Apply the atom to one unit vector after another."""
    fixed = [is_a(atom, *_PRODUCTS) and is_constant(arg) for arg in atom.args]
    values = [
        value_of(a) if f else np.zeros(a.shape) for a, f in zip(atom.args, fixed, strict=True)
    ]
    _require_odd(atom, values, fixed)
    for arg, value, is_fixed in zip(atom.args, values, fixed, strict=True):
        columns = []
        for i in range(0 if is_fixed else arg.size):
            value.flat[i] = 1
            columns.append(sp.csr_array(_apply(atom, values)[None]))
            value.flat[i] = 0
        if columns:
            yield arg, sp.csr_array(sp.vstack(columns).T)


def _require_odd(atom: Any, zeros: list[np.ndarray], fixed: list[bool]) -> None:
    """cvxpy calls the atom linear. Test that f(−2u) = −2f(u), since we do not know this atom."""
    rng = np.random.default_rng(0)
    u = [rng.normal(size=value.shape) for value in zeros]
    at_u, at_multiple = (
        _apply(atom, [v if f else factor * w for v, f, w in zip(zeros, fixed, u, strict=True)])
        for factor in (1, -2)
    )
    if np.iscomplexobj(at_u) or not np.allclose(at_multiple, -2 * at_u):
        raise not_a_qp(atom, "is not linear.")


def _apply(atom: Any, values: list[np.ndarray]) -> np.ndarray:
    result = atom.numeric(values)
    return np.ravel(result.toarray() if sp.issparse(result) else result)
