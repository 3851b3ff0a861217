"""The SVM problem: points, labels, a kernel and the price C of slack."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, cast

import numpy as np

from svmqp.arrays import (
    ArrayLike,
    as_floats,
    as_fraction,
    as_fractions,
    as_positive,
    as_vector,
    frozen,
    unrounded,
)
from svmqp.display.text import for_console, listing, number, vector
from svmqp.errors import InputError, NotConvexError
from svmqp.kernels import Kernel, Linear, Precomputed
from svmqp.kernels.given import KernelLike, as_kernel
from svmqp.kernels.mercer import centred, gram_matrix, noise_of, precision_remarks
from svmqp.kernels.projected import project
from svmqp.kernels.spaces import FeatureSpace, Space, space_for
from svmqp.labelled import labels_of
from svmqp.language.expressions import Expression, constant, unknown
from svmqp.language.formulation import Formulation
from svmqp.linalg import is_definite, lowest_eigenpair, pivoted_cholesky
from svmqp.problems.gram import gram_symbol
from svmqp.problems.labels import column_names, encode_labels, matched, with_columns
from svmqp.problems.points import Points, with_features
from svmqp.problems.problem import Problem
from svmqp.problems.sizes import require_explicit_size
from svmqp.qp.convexity import Curvature
from svmqp.qp.problem import QP, ConvexQP
from svmqp.svm.formulations import (
    Variables,
    dual_qp,
    dual_variables,
    primal_formulation,
    primal_variables,
)
from svmqp.tolerances import LEAST_PARAMETER, MOST_PARAMETER

_LINEAR = Linear()

MAX_POINTS_WITH_COORDINATES = 20


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SVM(Problem):
    """The classifier f(x) = w·φ(x) + b to be found. `hard_margin` and `soft_margin` build one.

    The points are the rows of X, and `kernel` gives φ. `y` is ±1, and `classes` holds the labels of
    −1 and +1. `C` has an entry for each point, which is inf for a hard margin. Every report on the
    problem repeats its `remarks`.

    >>> svm = hard_margin([1, 3], ["no", "yes"])
    >>> svm.y, svm.classes.tolist(), svm.C
    (array([-1.,  1.]), ['no', 'yes'], array([inf, inf]))
    """

    X: np.ndarray
    y: np.ndarray
    C: np.ndarray
    kernel: Kernel
    classes: np.ndarray
    remarks: tuple[str, ...] = ()
    _columns: tuple[Any, ...] | None = None  # of a DataFrame
    _rows: Any = None  # its index
    # X and C before they became float64, where that may have lost digits. Exact proofs use them.
    _given: dict[str, np.ndarray] = field(default_factory=dict)
    _as_read: str = field(default="", init=False)  # of a typed list of points. A copy has none

    description = "SVM"
    lists_every_block = True

    @property
    def sense(self) -> Literal["min"]:
        return "min"

    @property
    def name(self) -> str:
        return "hard_margin" if self.is_hard else "soft_margin"

    @property
    def title(self) -> str:
        margin = "Hard margin"
        if not self.is_hard:
            low, high = number(self.C.min()), number(self.C.max())
            margin = "Soft margin, " + (f"C = {low}" if low == high else f"C from {low} to {high}")
        return f"{margin}, {len(self.y):,} points, kernel {self.kernel}"

    @property
    def has_kernel(self) -> bool:
        return not isinstance(self.kernel, Linear)

    @cached_property
    def points(self) -> Points:  # type: ignore[override]
        """The points with their features Φ. They are formed only for an explicit QP."""
        space, (X, _) = space_of(self), as_given(self)
        if isinstance(space, FeatureSpace):
            require_explicit_size(*space.Phi.shape)
            Phi, gram = space.Phi, gram_symbol(self.kernel, X)
        else:
            K, semidefinite = self._convex_gram()
            noise = noise_of(K, self.kernel) / 16
            Phi, _ = pivoted_cholesky(K if semidefinite else centred(K), noise)
            gram = gram_symbol(self.kernel, X, K) if semidefinite else gram_symbol(_LINEAR, Phi)
        explicit = isinstance(space, FeatureSpace)
        return with_features(self.X, X, self.kernel, Phi, gram, explicit, self._columns)

    @cached_property
    def formulation(self) -> Formulation:
        return primal_formulation(self.points.features, self.y, as_given(self)[1])

    @cached_property
    def decision(self) -> Expression:  # type: ignore[override]
        """f = Φw + b."""
        w, b, *_ = map(unknown, self.formulation.variables)
        return self.points.features @ w + b

    @cached_property
    def target(self) -> Expression:  # type: ignore[override]
        """The labels y."""
        return constant("y", self.y)

    @cached_property
    def arguments(self) -> dict[str, Any]:  # type: ignore[override]
        """The arguments of `soft_margin` that give this problem."""
        (X, C), labels = as_given(self), self.classes[(self.y > 0).astype(int)]
        C = C if np.any(C[0] != C) else C.tolist()[0]
        positive = self.classes.tolist()[1]
        return {"X": X, "y": labels, "C": C, "kernel": self.kernel, "positive": positive}

    @property
    def function(self) -> Callable[..., "SVM"]:  # type: ignore[override]
        """`soft_margin`, which gives the hard margin for C = inf."""
        return soft_margin

    @property
    def is_hard(self) -> bool:
        """Whether no slack is allowed."""
        return self.C.item(0) == np.inf

    def primal(self) -> QP:
        """minimise ½‖w‖² + Σ Cᵢξᵢ  subject to  yᵢ(w·φ(xᵢ) + b) ≥ 1 − ξᵢ, ξ ≥ 0.

        x = (w, b, ξ), and a hard margin has no ξ. For a kernel without explicit features, the
        rows φ(xᵢ) are those of a factor of K, or of the centred K if only that has one.

        >>> soft_margin([1, 3], [-1, 1], C=5).primal().c  # the prices of (w, b, ξ₁, ξ₂)
        array([0., 0., 5., 5.])
        """
        return self._primal

    def dual(self) -> QP:
        """minimise −W(α) = ½ΣΣ αᵢαⱼyᵢyⱼK(xᵢ, xⱼ) − Σαᵢ  subject to  0 ≤ α ≤ C, Σαᵢyᵢ = 0.

        >>> hard_margin([1, 3], [-1, 1]).dual().P
        array([[ 1., -3.],
               [-3.,  9.]])
        """
        K, semidefinite = self._convex_gram()
        X, C = as_given(self)
        return dual_qp(gram_symbol(self.kernel, X, K), self.y, C, ConvexQP if semidefinite else QP)

    def from_primal(self, x: ArrayLike, lam: ArrayLike) -> Variables:
        """(w, b, ξ, α) from a solution of `primal()`: x = (w, b, ξ) and `lam` = (α, C − α).

        >>> svm = hard_margin([1, 3], [-1, 1])
        >>> svm.from_primal(x=[1, -2], lam=[0.5, 0.5]).b
        -2.0
        """
        matrices = self.primal().sparse
        x, (lam, _) = matrices.as_point(x), matrices.as_multipliers(lam, None)
        variables = primal_variables(x, lam, len(self.y))
        if isinstance(space_of(self), FeatureSpace):
            return variables
        K, semidefinite = self._convex_gram()
        shift = 0.0 if semidefinite else float((variables.alpha * self.y) @ K.mean(axis=1))
        return variables._replace(w=None, b=variables.b - shift)

    def from_dual(self, x: ArrayLike, lam: ArrayLike, nu: ArrayLike) -> Variables:
        """(w, b, ξ, α) from a solution of `dual()`: α = x, w = Σαyφ(x), b = `nu`, ξ from `lam`.

        >>> svm = hard_margin([1, 3], [-1, 1])
        >>> svm.from_dual(x=[0.5, 0.5], lam=[0, 0], nu=[-2]).w
        array([1.])
        """
        m, space = len(self.y), space_of(self)
        variables = dual_variables(
            as_vector(x, "x", m, "one for each point"),
            as_vector(lam, "lam", m if self.is_hard else 2 * m, "one for each row of G"),
            as_vector(nu, "nu", 1, "the multiplier of Σαy = 0"),
            m,
        )
        if isinstance(space, FeatureSpace):
            return variables._replace(w=space.combine(variables.alpha * self.y))
        return variables

    def subset(self, rows: ArrayLike) -> "SVM":
        """The same problem on the points `rows`, given as indices or as a mask.

        >>> hard_margin([1, 3, 5], [-1, 1, 1]).subset([0, 2]).X.tolist()
        [[1.0], [5.0]]
        """
        rows = np.arange(len(self.y))[cast(np.ndarray, rows)]
        if len(set(self.y[rows])) < 2:
            raise InputError("These rows hold one class or none. Keep points of both classes.")
        pick = {
            "X": np.ix_(rows, rows) if isinstance(self.kernel, Precomputed) else rows,
            "C": rows,
        }
        columns = self._columns
        if columns and isinstance(self.kernel, Precomputed):
            columns = tuple(columns[i] for i in rows)
        return replace(
            self,
            _columns=columns,
            _rows=None if self._rows is None else self._rows[rows],
            X=frozen(self.X[pick["X"]]),
            y=frozen(self.y[rows]),
            C=frozen(self.C[rows]),
            _given={name: values[pick[name]] for name, values in self._given.items()},
        )

    def projected(self) -> "SVM":
        """A different, convex problem: the centred K loses its negative eigenvalues.

        That is the nearest such matrix in the Frobenius norm. Every report on it says so.

        >>> from svmqp import fit, kernels
        >>> svm = soft_margin([1, 2, 4], [-1, 1, 1], kernel=kernels.Sigmoid())
        >>> fit(svm.projected(), "smo").report.passed
        True
        """
        kernel = project(self.kernel, self.X)
        if len(kernel.eigenvalues) == 0:
            return self
        remark = (
            "The kernel matrix was projected onto the nearest positive semidefinite one: "
            f"its negative eigenvalues ({len(kernel.eigenvalues)}), down to "
            f"{number(kernel.eigenvalues[0])}, were set to 0. This solves the projected problem."
        )
        problem = replace(self, kernel=kernel, remarks=(*self.remarks, remark))
        if isinstance(self.kernel, Precomputed):
            K = frozen(gram_matrix(kernel, self.X))
            return replace(problem, X=K, kernel=self.kernel, _given={})
        return problem

    def __repr__(self) -> str:
        return for_console(self._as_read) or self.title

    def _convex_gram(self) -> tuple[np.ndarray, bool]:
        """K for an explicit QP, and whether it is semidefinite even before it is centred."""
        require_explicit_size(len(self.y), None)
        require_convex(self)
        K = gram_matrix(self.kernel, self.X)
        return K, self.kernel.is_mercer or is_definite(K, noise_of(K, self.kernel))

    @cached_property
    def _space(self) -> Space:
        return space_for(self.kernel, self.X)

    @cached_property
    def _curvature(self) -> Curvature | None:
        if self.kernel.is_mercer:
            return None
        K = gram_matrix(self.kernel, self.X)
        noise, K = noise_of(K, self.kernel), centred(K)
        if is_definite(K, noise):
            return None
        eigenvalue, v = lowest_eigenpair(K)
        return Curvature(eigenvalue, frozen(v)) if eigenvalue < -noise else None


def hard_margin(
    X: ArrayLike, y: ArrayLike, *, kernel: KernelLike = _LINEAR, positive: Hashable = None
) -> SVM:
    """The widest margin with no point inside it: minimise ½‖w‖² subject to yᵢf(xᵢ) ≥ 1.

    The points xᵢ are the rows of X, and f(x) = w·φ(x) + b, where `kernel` gives φ (Boser, Guyon and
    Vapnik, 1992). y holds any two labels. `positive` names the +1 class; by default it is the one
    that sorts last.

    >>> hard_margin([1, 3], [-1, 1]).primal().G
    array([[ 1.,  1.],
           [-3., -1.]])
    """
    return soft_margin(X, y, np.inf, kernel=kernel, positive=positive)


def soft_margin(
    X: ArrayLike,
    y: ArrayLike,
    C: ArrayLike = 1.0,
    *,
    kernel: KernelLike = _LINEAR,
    positive: Hashable = None,
) -> SVM:
    """minimise ½‖w‖² + Σ Cᵢξᵢ subject to yᵢf(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0.

    C is a number, or one for each point; inf gives the hard margin. X, y, `kernel` and `positive`
    are as in `hard_margin`. The problem is that of Cortes and Vapnik (1995).

    >>> from svmqp import solve_exact
    >>> print(*solve_exact(soft_margin([-1, 1], [-1, 1], C=0.25)).w)  # w = min(2C, 1)
    1/2
    """
    X, y, C, _ = matched({"X": X, "y": y, "C": C, "kernel": kernel}).values()
    kernel = as_kernel(kernel, X)
    points = kernel.as_points(X)
    signs, classes = encode_labels(y, positive)
    if len(signs) != len(points):
        raise InputError(
            f"X has {len(points)} rows and y has {len(signs)} labels. "
            "Give one row of X and one label for each point."
        )
    prices = _prices(C, len(points))
    given = {"X": unrounded(X, points), "C": unrounded(C, prices)}
    return SVM(
        X=points,
        y=frozen(signs),
        C=prices,
        kernel=kernel,
        classes=frozen(classes),
        remarks=precision_remarks(kernel),
        _columns=column_names(X, kernel),
        _rows=labels_of(X),
        _given={name: values for name, values in given.items() if values is not None},
    )


def named_points(svm: SVM, rows: Sequence[int] | np.ndarray) -> str:
    """A phrase such as "points 1 (0, 0) and 3 (2, 1)". Only a small problem gives coordinates."""
    X = svm.X
    is_small = X.ndim == 2 and len(X) <= MAX_POINTS_WITH_COORDINATES and X.shape[1] <= 3
    if not is_small or isinstance(svm.kernel, Precomputed):
        return listing("point", [i + 1 for i in rows])
    return listing("point", [f"{i + 1} {vector(X[i])}" for i in rows])


def with_C(svm: SVM, C: Any) -> SVM:
    """The same problem with this C as its least price. The others keep their ratios to it."""
    as_positive(C, "C")
    if svm.C.min() < svm.C.max():
        weights = as_fractions(as_given(svm)[1])
        C = weights * (as_fraction(C) / weights.min())
    prices = _prices(C, len(svm.y))
    given = svm._given | {"C": unrounded(C, prices)}
    return replace(svm, C=prices, _given={k: v for k, v in given.items() if v is not None})


def space_of(svm: SVM) -> Space:
    """The feature space in which w lives."""
    return svm._space


def as_queries(svm: SVM, X: Any) -> np.ndarray:
    """New points, checked against the training points and the names of their columns."""
    return svm.kernel.as_queries(with_columns(X, svm._columns), svm.X)


def as_given(svm: SVM) -> tuple[np.ndarray, np.ndarray]:
    """X and C in the types that the user gave, such as Fractions, integers or float32."""
    return svm._given.get("X", svm.X), svm._given.get("C", svm.C)


def negative_curvature(svm: SVM) -> Curvature | None:
    """The lowest eigenpair of the centred K, if it makes the problem non-convex."""
    return svm._curvature


def require_convex(svm: SVM) -> None:
    """Raise NotConvexError unless the centred K is positive semidefinite."""
    if curvature := negative_curvature(svm):
        raise NotConvexError(
            f"The problem is not convex: the kernel {svm.kernel} is not positive semidefinite on "
            f"these points. Its centred Gram matrix has the eigenvalue "
            f"{number(curvature.eigenvalue)} along {vector(curvature.direction)}. Choose another "
            "kernel, or solve the nearest convex problem with svm.projected().",
            curvature,
        )


def require_svm(svm: Any) -> None:
    """Refuse anything but an SVM problem, with the likely remedy."""
    if not isinstance(svm, SVM):
        raise InputError(
            f"Expected an SVM problem, not {type(svm).__name__}. Build one with "
            "svmqp.soft_margin(X, y) or svmqp.hard_margin(X, y)."
        )


def _prices(C: Any, m: int) -> np.ndarray:
    if isinstance(C, int | float) and LEAST_PARAMETER <= C <= MOST_PARAMETER:
        return frozen(np.full(m, float(C)))  # the usual case, which needs no search for faults
    given = as_floats(C, "C")
    prices = as_vector(given if given.ndim else np.full(m, given), "C", m, "one for each point")
    wrong = ~((prices >= LEAST_PARAMETER) & (prices <= MOST_PARAMETER))
    if wrong.any() and not np.all(prices == np.inf):
        name = f"C[{wrong.argmax()}]" if given.ndim else "C"
        value = as_positive(prices[wrong.argmax()], name)
        raise InputError(f"{name} = {value:g} is too extreme for float64. Keep to 1e-100 to 1e100.")
    return prices
