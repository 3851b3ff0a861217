"""The data of a problem under its letters, and the same problem with other data.

A formula in letters must hold for any data of the same shape. Otherwise 0 ≤ α ≤ 1 would pass for
0 ≤ α ≤ C wherever C is 1. So it is also tried on seeded data of the same kind.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_fractions
from svmqp.display.letters import symbol_of
from svmqp.errors import InputError
from svmqp.kernels import Linear, Precomputed
from svmqp.problems.gram import is_rational
from svmqp.problems.matrix_problem import MatrixProblem
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP, exact_matrices

# A problem with more points or features than this is checked in letters only, on a sample.
MAX_POINTS, MAX_FEATURES = 12, 8

_SEEDS = (1, 2)
_SAMPLE = 6

# Other letters for a QP's matrices, and the letters that stand for the points or the labels too.
_ALIASES = {"Q": "P", "q": "c", "A": "G", "b": "h"}
_IMPLY = {"x": "X", "K": "X", "Φ": "X", "Q": "XyP", "q": "c", "A": "G", "b": "hk"}


def workable(problem: Problem) -> tuple[Problem, bool]:
    """A small problem in fractions with the same formulas, and whether its numbers are others."""
    X, stands_in = problem.arguments.get("X"), False
    if X is None or np.ndim(X) != 2 or not problem.is_convex_qp:
        return problem, False
    if np.shape(X)[0] > MAX_POINTS or np.shape(X)[1] > max(MAX_FEATURES, _width(problem)):
        problem, stands_in = _sample(problem), True
    if problem.has_kernel:
        assert problem.points is not None
        is_exact = is_rational(problem.points.kernel) and problem.points.gram.is_exact
        features = _features(problem.points.gram.fractions) if is_exact else None
        if features is None:
            features = as_fractions(problem.points.features.symbol.floats.round(3))
            stands_in = True
        problem = problem.with_arguments(X=features, kernel=Linear())
    return problem, stands_in


def letters_of(problem: Problem, given: Problem) -> dict[str, Any]:
    """The data in fractions. `problem` is the workable form of the problem that was `given`."""
    if problem.statement is not None:
        data = problem.statement.values()
    elif problem.function is None:
        M = exact_matrices(problem.primal())._asdict()
        return {name: value for name, value in M.items() if np.size(value)}
    else:
        symbols = problem.formulation.symbols()
        data = {symbol_of(s.text): s.fractions[()] for s in symbols if s.text.isalpha()}
    if np.ndim(X := data.get("X")) == 2:
        data = {"K": X @ X.T, "Φ": X} | data
        if np.shape(y := data.get("y")) == (len(X),):
            data.setdefault("Q", np.outer(y, y) * data["K"])
        if given.has_kernel and given.statement is None:  # here xᵢ is a point, and φ(xᵢ) is not
            points = as_fractions(given.points.X[: len(X), :MAX_FEATURES])  # type: ignore[union-attr]
            data["X"] = points
    return data


def usable(problem: Problem, data: dict[str, Any], used: set[str]) -> dict[str, Any]:
    """The letters that are data in this text. A QP's c and h are so only beside a matrix."""
    if problem.function is not None or problem.statement is not None:
        return data
    if not used & {*"PQGA"}:
        return {}
    aliases = _ALIASES | ({"b": "k"} if "A" in data else {})
    return {alias: data[name] for alias, name in aliases.items() if name in data} | data


def variations(problem: Problem, data: dict[str, Any], used: Iterable[str]) -> list[Problem]:
    """The problems on which a text with these names must hold too.

    All data changes if the text is wholly in letters. If it has only letters such as C, those do.
    """
    letters = set(used) & {*data, "x"}
    letters |= {other for name in letters for other in _IMPLY.get(name, "")}
    arrays = {name for name, value in data.items() if np.ndim(value) and np.any(value)}
    if problem.function is None and "G" in data and not np.any(data["h"]):
        arrays -= {"G"} if np.all((data["G"] != 0).sum(axis=1) == 1) else set()
    needed = arrays - {*"KΦQ"} - ({"A", "b", "q"} if problem.function is None else set())
    if needed and needed <= letters and (arrays & set(used) or "X" in needed):
        return _varied(problem, True)
    return _varied(problem, False) if letters & (data.keys() - arrays) else []


@lru_cache(maxsize=32)
def _varied(problem: Problem, with_arrays: bool) -> list[Problem]:
    found: list[Problem] = []
    if workable(problem)[1] and not problem.has_kernel:
        problem = workable(problem)[0]
    for rng in map(np.random.default_rng, _SEEDS):
        if problem.function is None:
            M = exact_matrices(problem.primal())._asdict()
            new = {name: _other(v, rng) if np.any(v) else v for name, v in M.items()}
            is_sign = ((M["G"] != 0).sum(axis=1) == 1) & (M["h"] == 0)  # x ≥ 0 stays as it is
            new["G"] = np.where(is_sign[:, None], M["G"], new["G"])
            new["h"] = np.where(is_sign, 0, new["h"])
            qp = QP(**new)
            found += (
                [MatrixProblem(qp, problem.sense)] if with_arrays and problem.came_as_qp else []
            )
            continue
        changes = {
            name: _other(value, rng)
            for name, value in problem.arguments.items()
            if name not in ("kernel", "positive") and value is not None
            if with_arrays or not np.ndim(value)
        }
        try:
            other = problem.with_arguments(**changes)
        except InputError:  # a number such as a length cannot change
            continue
        found += [other] if other.is_convex_qp == problem.is_convex_qp else []
    return found


def _other(value: Any, rng: np.random.Generator) -> Any:
    """Other data of the same shape and kind: labels, a positive number, a definite matrix."""
    if not np.ndim(value):
        if not isinstance(value, Real) or not 0 < abs(float(value)) < np.inf:
            return value
        return as_fractions(value)[()] * Fraction(int(rng.integers(4, 11)), 11)
    array = np.asarray(value.toarray() if sp.issparse(value) else value)
    entries = set(array.ravel().tolist())
    if array.ndim == 1 and (
        entries in ({-1, 1}, {0, 1}) or not all(isinstance(e, Real) for e in entries)
    ):
        return rng.permutation(array)
    fresh = rng.integers(1, 10, array.shape)
    if array.ndim == 1 and np.all(array > 0):
        return fresh
    fresh = fresh * rng.choice([-1, 1], array.shape)
    if array.ndim == 2 and np.array_equal(array, array.T):
        rank = np.linalg.matrix_rank(array.astype(float))
        return fresh[:, :rank] @ fresh[:, :rank].T + (rank == len(array)) * np.eye(
            len(array), dtype=int
        )
    return fresh


def _width(problem: Problem) -> int:
    """A Gram matrix has a column for each point."""
    return MAX_POINTS if isinstance(problem.arguments.get("kernel"), Precomputed) else 0


def _sample(problem: Problem) -> Problem:
    """The problem on a few of its points and features, rounded to one decimal."""
    arguments = problem.arguments
    m, n = np.shape(arguments["X"])
    order = np.argsort(np.asarray(arguments["y"])) if "y" in arguments else np.arange(m)
    rows = order[np.unique(np.linspace(0, m - 1, _SAMPLE).astype(int))]
    changes = {
        name: np.asarray(value)[rows]
        for name, value in arguments.items()
        if np.shape(value) == (m,)
    }
    X = np.random.default_rng(0).integers(-9, 10, (len(rows), min(n, 3)))
    return problem.with_arguments(**changes, X=X @ X.T if _width(problem) else X)


def _features(K: np.ndarray) -> np.ndarray | None:
    """Fractions Φ with ΦΦᵀ = K. In K = LDLᵀ, each entry of D is a sum of four squares."""
    from sympy.solvers.diophantine.diophantine import sum_of_four_squares

    columns = []
    for j in range(len(K)):
        if (pivot := K[j, j]) < 0:
            return None
        if pivot:
            roots = sum_of_four_squares(pivot.numerator * pivot.denominator)
            columns += [K[j] * Fraction(int(root), pivot.numerator) for root in roots if root]
            K = K - np.outer(K[j], K[j]) / pivot
    return np.column_stack(columns) if columns and not K.any() else None
