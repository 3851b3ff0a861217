"""Linear and piecewise-linear expressions as matrices, with a new variable for each kink.

A convex max(f, g) becomes a variable t with f ≤ t and g ≤ t. Where a smaller t is never worse,
that leaves the optimum as it was (Boyd and Vandenberghe, 2004, section 4.1.3).
"""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy.sparse as sp

from svmqp.formats.from_cvxpy import atoms
from svmqp.formats.from_cvxpy.atoms import is_a, not_a_qp

# The matrix M of an expression that equals M @ (1, x). Later variables have no columns yet.
Affine: TypeAlias = sp.csr_array

_NOT_LINEAR = (
    "is neither linear, piecewise linear nor a quadratic term of the objective. A QP has linear "
    "constraints, and squares such as sum_squares in its objective only."
)


class Rows(NamedTuple):
    """Constraints `matrix` @ (1, x) ≤ 0, or = 0, with a name for each."""

    matrix: Affine
    names: list[str]


class Linearisation:
    """The variables so far, the user's first, and the rows that define the others."""

    def __init__(self, variables: Sequence[Any]) -> None:
        self.names: list[str] = []
        self.rows: list[Rows] = []
        self.labels: dict[int, str] = {}
        self._known: dict[int, tuple[Any, Affine]] = {}
        self._rules: list[Callable[[np.ndarray], np.ndarray]] = []
        self._variables = {}
        for variable in variables:
            label = self.labels[variable.id] = self._unused(variable.name())
            self._variables[variable.id] = self._new(label, variable.shape)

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

    def largest(
        self, name: str, shape: tuple[int, ...], pieces: list[tuple[Affine, Any]]
    ) -> Affine:
        """A new t with M ≤ St for each piece (M, S). Each row of S picks one entry of t."""
        label, size = self._unused(name), int(np.prod(shape))

        def rule(point: np.ndarray) -> np.ndarray:
            t = np.full(size, -np.inf)
            for M, picks in pieces:
                np.maximum.at(t, sp.csr_array(picks).indices, M @ point[: M.shape[1]])
            return t

        t = self.defined(label, shape, rule)
        for i, (M, picks) in enumerate(pieces):
            names = [f"piece {i} of {label}[{j}]" for j in range(M.shape[0])]
            self.rows.append(Rows(self.widened(M) - picks @ t, names))
        return t

    def defined(self, name: str, shape: tuple[int, ...], rule: Callable[..., Any]) -> Affine:
        """A new variable. `rule` gives its best value from (1, x) of those before it."""
        self._rules.append(rule)
        return self._new(self._unused(name), shape)

    def size_of(self, M: Affine, name: str = "abs") -> Affine:
        """A new t ≥ |M|."""
        same = sp.eye_array(M.shape[0], format="csr")
        return self.largest(name, M.shape[:1], [(M, same), (-M, same)])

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
        name = type(e).__name__
        if is_a(e, "maximum", "minimum"):
            sign, same = 1 if is_a(e, "maximum") else -1, sp.eye_array(e.size, format="csr")
            pieces = [(sign * atoms.spread(a.shape, e.shape) @ self.of(a), same) for a in e.args]
            return sign * self.largest(name, e.shape, pieces)
        if is_a(e, "max", "min", "norm_inf"):
            M, signs = self.of(e.args[0]), {"max": [1], "min": [-1], "norm_inf": [1, -1]}[name]
            return signs[0] * self.largest(name, e.shape, [(s * M, atoms.groups(e)) for s in signs])
        if is_a(e, "abs"):
            return self.size_of(self.of(e.args[0]))
        if is_a(e, "norm1") or (is_a(e, "Pnorm") and e.p == 1):
            return atoms.groups(e).T @ self.size_of(self.of(e.args[0]))
        if is_a(e, "sum_largest") and e.size == 1:
            return self._sum_largest(self.of(e.args[0]), e.k)
        raise not_a_qp(e, _NOT_LINEAR)

    def _sum_largest(self, M: Affine, k: float) -> Affine:
        """The least of kt + Σ max(M − t, 0), which the k-th largest entry attains."""
        size, k = M.shape[0], min(k, M.shape[0])
        t = self.defined("level", (), lambda x: np.sort(M @ x[: M.shape[1]])[-int(np.ceil(k))])
        same, above = sp.eye_array(size, format="csr"), self.widened(M) - t[[0] * size]
        excess = self.largest("excess", (size,), [(above, same), (0 * above, same)])
        return k * self.widened(t) + sp.csr_array(np.ones((1, size))) @ excess

    def _new(self, label: str, shape: tuple[int, ...]) -> Affine:
        first = 1 + len(self.names)
        self.names += entry_names(label, shape)
        return sp.eye_array(1 + len(self.names) - first, 1 + len(self.names), k=first, format="csr")

    def _unused(self, name: str) -> str:
        taken = {entry.partition("[")[0] for entry in self.names}
        return next(n for i in count(1) if (n := name if i == 1 else f"{name}_{i}") not in taken)


def entry_names(label: str, shape: tuple[int, ...]) -> list[str]:
    """Names such as b, w[0] or W[0, 1], row by row."""
    return [f"{label}{list(index)}" if index else label for index in np.ndindex(shape)]
