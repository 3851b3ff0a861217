"""Linear and piecewise-linear expressions as matrices, with a new variable for each kink.

A convex max(f, g) becomes a variable t with f ≤ t and g ≤ t. Where a smaller t is never worse,
that leaves the optimum as it was (Boyd and Vandenberghe, 2004, section 4.1.3). cvxpy's own verdict
on convexity can be wrong, so we prove this from the matrices: each such t must have a coefficient
of at least 0 wherever it is used. Under |·| or a square, the argument must have one sign too.
"""

import re
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError
from svmqp.formats.from_cvxpy import atoms
from svmqp.formats.from_cvxpy.atoms import is_a, not_a_qp

# The matrix M of an expression that equals M @ (1, x). Later variables have no columns yet.
Affine: TypeAlias = sp.csr_array


class NamedRows(NamedTuple):
    """Constraints `matrix` @ (1, x) ≤ 0, or = 0, with a name for each."""

    matrix: Affine
    names: list[str]


class Linearisation:
    """The variables so far, the user's first, and the rows that define the others."""

    def __init__(self, variables: Sequence[Any]) -> None:
        self.names: list[str] = []
        self.rows: list[NamedRows] = []
        self.labels: dict[int, str] = {}
        self._known: dict[int, tuple[Any, Affine]] = {}
        self._rules: list[Callable[[np.ndarray], np.ndarray]] = []
        self._taken: set[str] = set()
        # For each entry of (1, x): bounds that hold at every feasible point, and whether it stands
        # for a maximum.
        self._lower, self._upper, self._is_maximum = np.ones(1), np.ones(1), np.zeros(1)
        for variable in variables:
            self.labels[variable.id] = self._unused(variable.name())
        self._variables = {
            v.id: self._new(self.labels[v.id], v.shape, *bounds_of(v)) for v in variables
        }

    def of(self, expression: Any) -> Affine:
        """The matrix of an expression. One that is used twice keeps its variables."""
        if id(expression) not in self._known:
            self._known[id(expression)] = expression, self._read(expression)
        return self.widened(self._known[id(expression)][1])

    def widened(self, M: Affine) -> Affine:
        """The matrix with a column for each variable so far."""
        M = sp.csr_array(M)
        return sp.csr_array((M.data, M.indices, M.indptr), (M.shape[0], 1 + len(self.names)))

    def completed(self, x: np.ndarray) -> np.ndarray:
        """The user's variables, followed by the value that each new one takes with them."""
        point = np.append(1.0, x)
        for rule in self._rules:
            point = np.append(point, rule(point))
        return point[1:]

    def convex_entries(self, M: Affine) -> np.ndarray:
        """Whether each entry is proved convex: it subtracts no maximum."""
        return (self.widened(M) < 0) @ self._is_maximum == 0

    def is_affine(self, M: Affine) -> bool:
        """Whether no entry holds a maximum."""
        return bool(self.convex_entries(M).all() and self.convex_entries(-M).all())

    def least(self, M: Affine) -> np.ndarray:
        """A lower bound on each entry."""
        M = self.widened(M)
        rising, falling = M.maximum(0), M.minimum(0)
        for part in (rising, falling):
            part.eliminate_zeros()  # 0 × inf is no number
        return rising @ self._lower + falling @ self._upper

    def oriented(self, e: Any, M: Affine) -> Affine:
        """±M in each entry, so that it is affine, or else convex and at least 0.

        Then the function e, which grows with the absolute value of each entry, is convex too.
        """
        convex, concave = self.convex_entries(M), self.convex_entries(-M)
        keep = convex & (concave | (self.least(M) >= 0))
        if not (keep | (concave & (self.least(-M) >= 0))).all():
            raise not_a_qp(
                e,
                "need not be convex, because its argument is not linear and may change sign. "
                "For example, (abs(x) - 2)**2 is not convex, but pos(abs(x) - 2)**2 is.",
            )
        return sp.diags_array(np.where(keep, 1.0, -1.0)) @ self.widened(M)

    def largest(
        self, name: str, shape: tuple[int, ...], pieces: list[tuple[Affine, Any]], floor: Any = None
    ) -> Affine:
        """A new t with M ≤ St for each convex piece (M, S). Each row of S picks one entry of t.

        `floor` is a lower bound on t that the pieces imply together.
        """
        size, first = int(np.prod(shape)), len(self.names)

        def maxima(values: Callable[[Affine], np.ndarray]) -> np.ndarray:
            t = np.full(size, -np.inf)
            for M, picks in pieces:
                np.maximum.at(t, sp.csr_array(picks).indices, values(M))
            return t

        lower = maxima(self.least).clip(min=-np.inf if floor is None else floor)
        self._rules.append(lambda point: maxima(lambda M: M @ point[: M.shape[1]]))
        t = self._new(label := self._unused(name), shape, lower, np.inf)
        self._is_maximum[1 + first :] = 1
        for i, (M, picks) in enumerate(pieces, 1):
            names = row_names(f"piece {i} of {label}", M.shape[:1] if M.shape[0] > 1 else ())
            self.rows.append(NamedRows(self.widened(M) - picks @ t, names))
        return t

    def defined(self, name: str, shape: tuple[int, ...], rule: Callable[..., Any]) -> Affine:
        """A new free variable. `rule` gives its best value from (1, x) of those before it."""
        self._rules.append(rule)
        return self._new(self._unused(name), shape, -np.inf, np.inf)

    def size_of(self, e: Any, M: Affine, picks: Any = None, name: str = "abs") -> Affine:
        """A new t ≥ |M| for the atom e, entry by entry or in the groups that `picks` makes."""
        M = self.oriented(e, M)
        negated = -sp.diags_array(self.convex_entries(-M) * 1.0) @ M  # the others are at least 0
        picks = sp.eye_array(M.shape[0], format="csr") if picks is None else picks
        shape = picks.shape[1:] if picks.shape[1] > 1 else ()
        return self.largest(name, shape, [(M, picks), (negated, picks)], floor=0)

    def _read(self, e: Any) -> Affine:
        if atoms.is_constant(e):
            return sp.csr_array(atoms.value_of(e).reshape(-1, 1))
        if is_a(e, "Variable"):
            return self._variables[e.id]
        if atoms.is_linear(e):
            terms = [J @ self.of(arg) for arg, J in atoms.jacobians(e)]
            return sum(map(self.widened, terms[1:]), self.widened(terms[0]))
        if atoms.exponent(e) == 1:
            return self.of(e.args[0])
        if is_a(e, "maximum", "minimum", "max", "min"):
            return self._extreme(e)
        if is_a(e, "abs"):
            return self.size_of(e, self.of(e.args[0]))
        if is_a(e, "norm_inf"):
            return self.size_of(e, self.of(e.args[0]), atoms.groups(e), "norm_inf")
        if is_a(e, "norm1") or (is_a(e, "Pnorm") and e.p == 1):
            return atoms.groups(e).T @ self.size_of(e, self.of(e.args[0]))
        if is_a(e, "sum_largest") and e.size == 1:
            return self._sum_largest(self._convex(e, self.of(e.args[0])), e.k)
        raise _not_linear(e)

    def _convex(self, e: Any, M: Affine) -> Affine:
        if not self.convex_entries(M).all():
            raise not_a_qp(
                e,
                "need not be convex or concave. A maximum needs convex arguments, and a minimum "
                "needs concave ones.",
            )
        return M

    def _extreme(self, e: Any) -> Affine:
        """A maximum, or a minimum as −max(−f, −g)."""
        sign = 1 if is_a(e, "maximum", "max") else -1
        if is_a(e, "max", "min"):
            pieces = [(self.of(e.args[0]), atoms.groups(e))]
        else:
            same = sp.eye_array(e.size, format="csr")
            pieces = [(atoms.spread(a.shape, e.shape) @ self.of(a), same) for a in e.args]
        pieces = [(self._convex(e, sign * M), picks) for M, picks in pieces]
        return sign * self.largest(type(e).__name__, e.shape, pieces)

    def _sum_largest(self, M: Affine, k: float) -> Affine:
        """The least of kt + Σ max(M − t, 0), which the k-th largest entry attains."""
        size, k, floor = M.shape[0], min(k, M.shape[0]), self.least(M).min()
        t = self.defined("level", (), lambda x: np.sort(M @ x[: M.shape[1]])[-int(np.ceil(k))])
        same, above = sp.eye_array(size, format="csr"), self.widened(M) - t[[0] * size]
        excess = self.largest("excess", (size,), [(above, same), (0 * above, same)])
        total = k * self.widened(t) + sp.csr_array(np.ones((1, size))) @ excess
        if floor == -np.inf:
            return total
        # The level has no bound, so a variable of its own must carry the bound on the sum.
        return self.largest("sum_largest", (), [(total, sp.eye_array(1, format="csr"))], k * floor)

    def _new(self, label: str, shape: tuple[int, ...], lower: Any, upper: Any) -> Affine:
        names = entry_names(label, shape)
        if shape and self._taken.intersection(names):  # x has an entry x1, and x1 is a variable
            names = entry_names(label, shape, brackets=True)
        first, size = 1 + len(self.names), len(names)
        self.names += names
        self._taken.update(names)
        self._lower = np.append(self._lower, np.broadcast_to(lower, size))
        self._upper = np.append(self._upper, np.broadcast_to(upper, size))
        self._is_maximum = np.append(self._is_maximum, np.zeros(size))
        return sp.eye_array(size, first + size, k=first, format="csr")

    def _unused(self, name: str) -> str:
        labels = (name if i == 1 else f"{name}_{i}" for i in count(1))
        self._taken.add(label := next(label for label in labels if label not in self._taken))
        return label


def bounds_of(variable: Any) -> tuple[np.ndarray, np.ndarray]:
    """The bounds that a variable was declared with, for each entry."""
    attributes = variable.attributes
    sides = []
    for bound, default in zip(attributes.get("bounds") or (None, None), (-1, 1), strict=True):
        bound = atoms.value_of(bound) if is_a(bound, "Expression") else bound
        bound = default * np.inf if bound is None else bound
        sides.append(np.broadcast_to(bound, variable.shape).astype(float).ravel())
    lower, upper = sides
    if attributes["nonneg"] or attributes["pos"]:
        lower = lower.clip(min=0)
    if attributes["nonpos"] or attributes["neg"]:
        upper = upper.clip(max=0)
    return lower, upper


def entry_names(label: str, shape: tuple[int, ...], *, brackets: bool = False) -> list[str]:
    """Names such as b, w1 or W(1, 2), row by row. They count from 1, so none has cvxpy's [ ]."""
    if not shape:
        return [label]
    if len(shape) == 1 and not brackets and not re.search(r"\d$", label):
        return [f"{label}{i + 1}" for i in range(shape[0])]
    return [f"{label}({', '.join(str(i + 1) for i in index)})" for index in np.ndindex(shape)]


def row_names(label: str, shape: tuple[int, ...]) -> list[str]:
    """Names such as "budget" or "constraint 2, entry 1"."""
    return entry_names(f"{label}, entry ", shape) if shape else [label]


def _not_linear(e: Any) -> InputError:
    if is_a(e, "Pnorm") and e.p == 2:
        return not_a_qp(
            e,
            "is a norm without a square. If it is your whole objective, minimise its square, which "
            "has the same minimiser: write sum_squares(w) for norm(w). In a sum or in a "
            "constraint, such a norm needs a cone solver.",
        )
    return not_a_qp(
        e,
        "is neither linear, piecewise linear nor a quadratic term of the objective. A QP has "
        "linear constraints, and squares such as sum_squares in its objective only.",
    )
