"""The quadratic program: its matrices, in floats and as they were given.

The methods that belong to other jobs are short. `lagrangian.py` and `language/duality.py` have the
two duals, `files.py` the files, and `printing.py` the text.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, overload

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import MAX_UNROUNDED, ArrayLike, MatrixLike, NumberLike, ReadOnly, as_fractions
from svmqp.display.matrix import LabelledMatrix
from svmqp.errors import InputError
from svmqp.labelled import Axis, by_labels, matched_matrices, row_names
from svmqp.language.blocks import Layout, Names, runs
from svmqp.language.duality import Derivation, derive_dual, is_separable
from svmqp.language.formulation import Formulation
from svmqp.matrices import (
    Matrices,
    as_dense,
    checked_matrices,
    checked_names,
    in_fractions,
    without_infinity,
)
from svmqp.qp.bounds import with_bounds
from svmqp.qp.convexity import convex_equivalent, is_semidefinite
from svmqp.qp.files import Exchangeable
from svmqp.qp.lagrangian import dual_arguments, dual_function
from svmqp.qp.partition import partition
from svmqp.qp.printing import Listing, ruled_sizes

# A QP derived from exact numbers shows and saves them up to this many entries in P, G and A.
MAX_DERIVED_FRACTIONS = 100_000

Kind = TypeVar("Kind", bound="QP")


@dataclass(frozen=True, init=False, repr=False, eq=False)
class QP(Exchangeable, ReadOnly):
    """minimise ½xᵀPx + cᵀx + d  subject to  Gx ≤ h, Ax = k.

    P must be symmetric, and positive semidefinite on the null space of A. P, c and d are 0 if they
    are left out, and a pair that is left out has no rows. The bounds lb ≤ x ≤ ub, each a number or
    a vector, become rows after those of G: lb first, then ub. An infinite bound gives no row. A row
    with inf in h keeps its place and its multiplier, which is 0. Integers, Fractions and Decimals
    are kept for exact work. `variable_names`, `inequality_names` and `equality_names` label the
    columns and the rows. pandas objects are matched by their labels.

    `qp.P`, `qp.G` and `qp.A` are NumPy arrays. `qp.sparse.P` and so on are sparse and finite: a row
    with inf in h reads 0 ≤ 1 there.

    >>> qp = QP(P=[[2]], c=[0], G=[[-1]], h=[-1])  # minimise x² subject to x ≥ 1
    >>> qp.objective([1]), qp.dual_function([1]), qp.dual_function([2])
    (1.0, 0.75, 1.0)
    >>> QP(c=[1, 1], lb=0, ub=[np.inf, 3]).inequality_names
    ('x1 ≥ 0', 'x2 ≥ 0', 'x2 ≤ 3')
    """

    variable_names: tuple[str, ...]
    inequality_names: tuple[str, ...]
    equality_names: tuple[str, ...]
    _stated: Matrices  # with inf in h
    _finite: Matrices
    _unrounded: dict[str, np.ndarray]  # the arrays that float64 may have changed
    _equivalent: Matrices | None  # a convex form, where P is not semidefinite
    _formulation: Formulation | None = None  # the symbols that the matrices were made of
    _layout: Layout | None = None

    def __init__(
        self,
        *,
        P: MatrixLike | None = None,
        c: ArrayLike | None = None,
        d: NumberLike = 0.0,
        G: MatrixLike | None = None,
        h: ArrayLike | None = None,
        A: MatrixLike | None = None,
        k: ArrayLike | None = None,
        lb: ArrayLike | None = None,
        ub: ArrayLike | None = None,
        variable_names: Sequence[str] | None = None,
        inequality_names: Sequence[str] | None = None,
        equality_names: Sequence[str] | None = None,
    ) -> None:
        given = {"P": P, "c": c, "G": G, "h": h, "A": A, "k": k, "lb": lb, "ub": ub}
        columns = Axis()
        P, c, G, h, A, k, lb, ub = matched_matrices(given, columns).values()
        M, exact = checked_matrices(P, c, d, G, h, A, k)
        if variable_names is None and len(columns) == len(M.c):
            variable_names = columns.names
        inequality_names = row_names(G) if inequality_names is None else inequality_names
        equality_names = row_names(A) if equality_names is None else equality_names
        variables = checked_names(variable_names, "variable_names", "x{}", len(M.c))
        bounds: tuple[str, ...]
        p, bounds = len(M.h), ()
        if lb is not None or ub is not None:
            M, exact, bounds = with_bounds(M, exact, lb, ub, variables)
        if inequality_names is not None and len(inequality_names) == len(M.h):
            p, bounds = len(M.h), ()
        finite = without_infinity(M)
        vars(self).update(
            variable_names=variables,
            inequality_names=checked_names(inequality_names, "inequality_names", "inequality {}", p)
            + bounds,
            equality_names=checked_names(equality_names, "equality_names", "equality {}", len(M.k)),
            _stated=M,
            _finite=finite,
            _unrounded=exact,
            _equivalent=self._convex_equivalent(finite),
        )

    @staticmethod
    def _convex_equivalent(M: Matrices) -> Matrices | None:
        return None if is_semidefinite(M.P) else convex_equivalent(M.as_sparse())

    @cached_property
    def sparse(self) -> Matrices:
        """All seven arrays, with P, G and A in compressed rows."""
        return self._finite.as_sparse()

    @cached_property
    def P(self) -> np.ndarray:
        """The quadratic term."""
        return as_dense(self._stated.P, "P")

    @cached_property
    def G(self) -> np.ndarray:
        """The rows of Gx ≤ h."""
        return as_dense(self._stated.G, "G")

    @cached_property
    def A(self) -> np.ndarray:
        """The rows of Ax = k."""
        return as_dense(self._stated.A, "A")

    @cached_property
    def _names(self) -> Names:  # type: ignore[override]
        return Names(self.variable_names, self.inequality_names, self.equality_names)

    @cached_property
    def _fractions(self) -> Matrices:
        if self._formulation is None:
            return in_fractions(self._stated, self._unrounded)
        return in_fractions(self._stated, self._formulation.arrays(exact=True))

    @cached_property
    def _originals(self) -> dict[str, np.ndarray]:  # type: ignore[override]
        if self._formulation is None or not has_fractions(self):
            return self._unrounded
        return self._fractions._asdict() | {"d": np.array(self._fractions.d)}

    @property
    def c(self) -> np.ndarray:
        """The linear term."""
        return self._stated.c

    @property
    def d(self) -> float:
        """The constant term."""
        return self._stated.d

    @property
    def h(self) -> np.ndarray:
        """The right side of Gx ≤ h."""
        return self._stated.h

    @property
    def k(self) -> np.ndarray:
        """The right side of Ax = k."""
        return self._stated.k

    def objective(self, x: ArrayLike) -> float:
        """½xᵀPx + cᵀx + d, at the point x.

        >>> QP(P=[[2]], c=[1], d=5).objective([3])
        17.0
        """
        x = as_point(self, x)
        return float(0.5 * x @ (self._finite.P @ x) + self.c @ x + self.d)

    def lagrangian(
        self, x: ArrayLike, lam: ArrayLike | None = None, nu: ArrayLike | None = None
    ) -> float:
        """L(x, λ, ν) = ½xᵀPx + cᵀx + d + λᵀ(Gx − h) + νᵀ(Ax − k).

        `lam` is λ and `nu` is ν.

        >>> qp = QP(P=[[2]], G=[[-1]], h=[-1])  # minimise x² subject to x ≥ 1
        >>> qp.lagrangian([3], lam=[2])  # 9 + 2(1 − 3)
        5.0
        """
        _, _, _, G, h, A, k = self._finite
        x, (lam, nu) = as_point(self, x), as_multipliers(self, lam, nu)
        return float(self.objective(x) + lam @ (G @ x - h) + nu @ (A @ x - k))

    def dual_function(self, lam: ArrayLike | None = None, nu: ArrayLike | None = None) -> float:
        """g(λ, ν) = inf L(x, λ, ν) over all x. For λ ≥ 0 it is a lower bound on the optimum.

        It is −inf unless q = c + Gᵀλ + Aᵀν lies in the range of P, to 1e-9 of the terms of q. `lam`
        is λ and `nu` is ν.

        >>> qp = QP(P=[[2]], G=[[-1]], h=[-1])  # minimise x² subject to x ≥ 1
        >>> qp.dual_function(lam=[1])  # λ − λ²/4
        0.75
        """
        lam, nu = as_multipliers(self, lam, nu)
        if self._equivalent is not None:
            return -np.inf
        return dual_function(self.sparse, lam, nu)

    @overload
    def dual(self, *, reduced: Literal[True]) -> "ReducedDual": ...
    @overload
    def dual(self, *, reduced: bool = False) -> "QP": ...
    def dual(self, *, reduced: bool = False) -> "QP":
        """The Lagrangian dual, as a QP in (u, λ, ν) whose minimum is minus this QP's minimum:

            minimise ½uᵀPu + hᵀλ + kᵀν − d  subject to  Pu + Gᵀλ + Aᵀν = −c, λ ≥ 0.

        u is the x that minimises L. Keeping it as a variable needs no inverse of P. Where P is
        semidefinite only on the null space of A, this is the dual of the equivalent convex QP.

        `reduced` gives the dual as a textbook prints it. A block of u with a definite P is solved
        for, one without curvature leaves an equality, and the multiplier of its sign constraint
        is dropped. `to_primal` maps a solution of that dual back.

        >>> dual = QP(c=[2, 3], G=[[-1, -1]], h=[-1], lb=0).dual(reduced=True)
        >>> dual.variable_names, dual.c, dual.G.T, dual.h
        (('λ1',), array([-1.]), array([[-1.,  1.,  1.]]), array([0., 2., 3.]))
        """
        if reduced:
            return _reduced_dual(self)
        size = len(self.c) + len(self.h) + len(self.k)
        exact = not self._equivalent and size**2 <= MAX_UNROUNDED and self._originals
        M = self._fractions if exact else convex_matrices(self)
        return ConvexQP(**dual_arguments(M, self.variable_names))

    def to_latex(self, *, first_index: int | None = None, elide: bool = True) -> str:
        """LaTeX for a slide, to be set as displayed mathematics with amsmath.

        `first_index=0` numbers variables and rows from 0, as Python does. A long block loses its
        middle, unless `elide` is False.

        >>> "x_{0}" in QP(P=[[2]]).to_latex(first_index=0)
        True
        """
        return _listing(self, first_index).latex(elide)

    def __repr__(self) -> str:
        return _listing(self).text()

    def _repr_latex_(self) -> str:
        return f"$$\n{self.to_latex()}\n$$"


class ConvexQP(QP):
    """A QP whose P is semidefinite by the way it was built, so that the costly test is skipped."""

    @staticmethod
    def _convex_equivalent(M: Matrices) -> None:
        return None


class ReducedDual(ConvexQP):
    """The textbook dual of the QP `primal`. `derivation` holds the rule that took each block."""

    primal: QP
    derivation: Derivation
    _places: Mapping[str, Any]  # of each block of the primal's unknowns, in its (x, λ, ν)

    def to_primal(self, x: Any, lam: Any = None, nu: Any = None) -> tuple[np.ndarray, ...]:
        """The primal's (x, λ, ν) from a solution of this dual. Fractions give Fractions.

        >>> dual = QP(P=[[2]], c=[0], G=[[-1]], h=[-1]).dual(reduced=True)
        >>> dual.to_primal([2], [0])[:2]
        (array([1.]), array([2.]))
        """
        z = np.concatenate([self._finite.as_point(x), *self._finite.as_multipliers(lam, nu)])
        given = np.concatenate(
            [np.ravel(part) for part in (x, lam, nu) if np.size(part) and part is not None]
        )
        if given.dtype == object and has_semidefinite_P(self.primal):
            z = as_fractions(given)
        P, c, _, G, h, A, k = M = self.primal._finite
        found = np.empty(len(c) + len(h) + len(k), z.dtype)
        for name, values in self.derivation.recover(z).items():
            found[self._places[name]] = values
        x, lam, nu = M.split(found)
        if not has_semidefinite_P(self.primal):  # the gradient differs by a mix of the rows of A
            nu = np.linalg.lstsq(as_dense(A, "A").T, -(P @ x + c + lam @ G))[0]
        return x, lam, nu


def qp_of(formulation: Formulation, kind: type[Kind] = ConvexQP) -> Kind:  # type: ignore[assignment]
    """The matrices of a formulation. Its fractions are worked out when they are first needed."""
    qp = kind(**formulation.arrays(), **formulation.layout.names()._asdict())
    vars(qp).update(_formulation=formulation, _layout=formulation.layout)
    return qp


def dual_of(primal: QP, derivation: Derivation) -> ReducedDual:
    """The dual that a derivation from the formulation of `primal` arrives at."""
    dual = qp_of(derivation.dual, ReducedDual)
    vars(dual).update(
        primal=primal, derivation=derivation, _places=derivation.primal.layout.places()
    )
    return dual


def formulation_of(qp: QP) -> Formulation | None:
    """The symbols that the QP was made of, or None if it was given as matrices."""
    return qp._formulation if qp._layout else None


def names_of(qp: QP, first_index: int | None = None) -> Names:
    """The names of its variables and rows, numbered from `first_index` if that is given."""
    names = qp._names
    if first_index is None:
        return names
    if first_index not in (0, 1):
        raise InputError(f"first_index={first_index!r} is not possible. Choose 0 or 1.")
    first_index = int(first_index)
    return qp._layout.names(first_index) if qp._layout else names.renumbered(first_index)


def augmented(qp: QP) -> list[LabelledMatrix]:
    """[P | c], [G | h] and [A | k] with their names and blocks, but for any that has no rows."""
    return _listing(qp).augmented()


def float_matrices(qp: QP) -> Matrices:
    """The finite matrices in the form that is quickest: NumPy arrays if small, and else sparse."""
    return qp._finite


def stated_matrices(qp: QP) -> Matrices:
    """The same with inf left in h, to print or to save."""
    return qp._stated


def given_matrices(qp: QP) -> Matrices:
    """The same, but each array that came in exact numbers is dense and holds those."""
    M = qp._stated._replace(**qp._originals)
    return M._replace(d=np.asarray(M.d).item())


def exact_matrices(qp: QP) -> Matrices:
    """The finite matrices as dense Fractions. A float is read as the decimal that it prints as."""
    return qp._fractions


def as_point(qp: QP, x: Any) -> np.ndarray:
    """x, checked for its length. A pandas Series is matched with the names of the variables."""
    return qp._finite.as_point(by_labels("x", x, qp.variable_names) if hasattr(x, "iloc") else x)


def as_multipliers(qp: QP, lam: Any, nu: Any) -> tuple[np.ndarray, np.ndarray]:
    """The same for λ and ν, with the names of the rows."""
    if hasattr(lam, "iloc") or hasattr(nu, "iloc"):  # a derived QP writes its names only on demand
        lam, nu = by_labels("lam", lam, qp.inequality_names), by_labels("nu", nu, qp.equality_names)
    return qp._finite.as_multipliers(lam, nu)


def has_fractions(qp: QP) -> bool:
    """Whether the QP was given in exact numbers: with a Fraction or a Decimal, or all whole."""
    if qp._formulation is not None:
        return _entries(qp) <= MAX_DERIVED_FRACTIONS and qp._formulation.is_exact
    if any(values.dtype == object for values in qp._unrounded.values()):
        return True
    parts: tuple[Any, ...] = qp._finite
    entries = (part.data if sp.issparse(part) else part for part in parts)
    return all(np.array_equal(values, np.round(values)) for values in entries)


def convex_matrices(qp: QP) -> Matrices:
    """The sparse matrices of `qp`, or of an equivalent problem if its P is not semidefinite."""
    return qp._equivalent or qp.sparse


def has_semidefinite_P(qp: QP) -> bool:
    """Whether the objective is convex everywhere, and not only where Ax = k."""
    return qp._equivalent is None


def require_qp(qp: Any) -> None:
    """Refuse anything but a QP, with the likely remedy."""
    if not isinstance(qp, QP):
        raise InputError(
            f"Expected a QP, not {type(qp).__name__}. "
            "Build one with svmqp.QP(P=..., c=...), problem.primal() or problem.dual()."
        )


def _entries(qp: QP) -> int:
    return len(qp.c) * (len(qp.c) + len(qp.h) + len(qp.k))


def _listing(qp: QP, first_index: int | None = None) -> Listing:
    names = names_of(qp, first_index)
    told = qp._layout and [*map(ruled_sizes, qp._layout)]
    return Listing(given_matrices(qp), names, told or [*map(runs, names)], has_fractions(qp))


def _reduced_dual(qp: QP) -> ReducedDual:
    exact = _entries(qp) <= MAX_DERIVED_FRACTIONS and not qp._equivalent and has_fractions(qp)
    formulation = formulation_of(qp)
    if formulation and is_separable(formulation) and not qp._equivalent:
        return dual_of(qp, derive_dual(formulation, exact))
    M = qp._fractions if exact else qp._equivalent or qp._finite
    formulation, places = partition(M, qp.variable_names, exact)
    derivation = derive_dual(formulation, exact)
    size = sum(block.size for block in derivation.dual.variables)
    # An inverse that is exact first and rounded afterwards keeps all its digits.
    arrays = derivation.dual.arrays(exact and size**2 <= MAX_DERIVED_FRACTIONS)
    dual = ReducedDual(**arrays, **derivation.dual.layout.names()._asdict())
    vars(dual).update(primal=qp, derivation=derivation, _places=places)
    if not dual._unrounded:
        vars(dual).update(_formulation=derivation.dual)
    return dual
