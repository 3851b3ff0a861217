"""Real sets that polynomial equations and inequalities describe: are they empty, finite, bounded?

This is the critical point method. On each connected part of a closed set, the distance from the
origin has a minimum. There either an inequality is tight, or the gradient of the distance is a
combination of those of the equations. Both leave a smaller dimension, so the search ends in
finitely many points, among which is one of every part.

Basu, Pollack and Roy, "Algorithms in Real Algebraic Geometry".
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import sympy
from sympy import Expr, Symbol
from sympy.polys.matrices import DomainMatrix

from svmqp.smooth.numbers import decimal_at, fraction_between, sign
from svmqp.smooth.polynomials import Variety, varieties
from svmqp.smooth.problem import Point


class Unproved(Exception):
    """The method cannot decide, since the equations describe a set twice over."""


def samples(
    variety: Variety, conditions: Sequence[Expr], by: Expr | None = None
) -> Iterator[Point]:
    """Real points with every condition ≥ 0: at least one from each connected part.

    Every local minimum and maximum of the polynomial `by` has its value at one of them.
    """
    seen = []
    functions = _distances(variety) if by is None else [by, *_distances(variety)]
    for point in _critical_points(variety, list(conditions), functions):
        if point not in seen:
            seen.append(point)
            if all(sign(condition, point) in (0, 1) for condition in conditions):
                yield point


def is_empty(equations: list[Expr], conditions: list[Expr], unknowns: Sequence[Symbol]) -> bool:
    """Whether no real point has all equations = 0 and all conditions ≥ 0."""
    return not any(any(samples(each, conditions)) for each in varieties(equations, unknowns))


def inner_samples(variety: Variety, conditions: Sequence[Expr]) -> Iterator[Point]:
    """Points from every connected part that is more than a single point, and from no other.

    On such a part the distance takes a value between or beyond those that it has at the samples.
    That fails only if the part lies on a sphere, which it cannot do for each of the centres.
    """
    is_line = len(variety.unknowns) - len(variety.solved) == 1  # where a sphere is two points
    for distance in _distances(variety)[: 1 if is_line else None]:
        for level in _levels(variety, conditions, distance):
            for part in varieties([*variety.equations, distance - level], variety.unknowns):
                yield from samples(part, conditions)


def is_bounded(variety: Variety, conditions: Sequence[Expr]) -> bool:
    """Whether the real points with every condition ≥ 0 are a bounded set."""
    distance = _distances(variety)[0]
    if variety.dimension == 0 or not (levels := _levels(variety, conditions, distance)):
        return True
    return is_empty([*variety.equations, distance - levels[-1]], [*conditions], variety.unknowns)


def minors(rows: list[list[Expr]], size: int) -> list[Expr]:
    """The determinants of all square parts of this size. They are 0 where the rank is less."""
    if size > min(len(rows), len(rows[0])):
        return []
    matrix = sympy.Matrix(rows)
    if not all(entry.is_polynomial() for entry in matrix):
        return [matrix[r, c].det(method="berkowitz") for r, c in _squares(matrix.shape, size)]
    exact = DomainMatrix.from_Matrix(matrix).to_dense()
    parts = (exact.extract(r, c) for r, c in _squares(matrix.shape, size))
    return [exact.domain.to_sympy(part.det()) for part in parts]


def _squares(shape: tuple[int, int], size: int) -> Iterator[tuple[list[int], list[int]]]:
    for rows in combinations(range(shape[0]), size):
        for columns in combinations(range(shape[1]), size):
            yield list(rows), list(columns)


def _critical_points(
    variety: Variety, conditions: list[Expr], functions: list[Expr]
) -> Iterator[Point]:
    if variety.dimension == 0:
        yield from variety.real_points
        return
    if not functions:
        raise Unproved
    solved, unknowns = variety.solved, variety.unknowns
    conditions = [sympy.expand(condition.xreplace(solved)) for condition in conditions]
    if any(condition.is_negative for condition in conditions if condition.is_number):
        return
    conditions = [c for c in conditions if not c.is_number and not variety.satisfies(c)]
    free = [symbol for symbol in unknowns if symbol not in solved]
    rest = [equation for equation in variety.equations if equation.free_symbols <= set(free)]
    gradients = [[f.diff(v) for v in free] for f in (*rest, functions[0].xreplace(solved))]
    dependent = minors(gradients, len(free) - variety.dimension + 1)
    for part in varieties([*variety.equations, *dependent], unknowns):
        # Where the dimension stays, the function is constant, and the next one takes over.
        remaining = functions[1:] if part.dimension == variety.dimension else functions
        yield from _critical_points(part, conditions, remaining)
    for i, condition in enumerate(conditions):
        for part in varieties([*variety.equations, condition], unknowns):
            yield from _critical_points(part, conditions[i + 1 :], functions)


def _distances(variety: Variety) -> list[Expr]:
    """The squared distances from the origin and from each unit point. They fix a point."""
    free = [symbol for symbol in variety.unknowns if symbol not in variety.solved]
    squared = sympy.Add(*(symbol**2 for symbol in free))
    return [squared, *(squared - 2 * symbol + 1 for symbol in free)]


def _levels(variety: Variety, conditions: Sequence[Expr], distance: Expr) -> list[Expr]:
    """A fraction between each two critical values of the distance, and one beyond them all."""
    values = sorted(decimal_at(distance, p) for p in samples(variety, conditions, distance))
    gaps = [(a, b) for a, b in pairwise(values) if b - a > abs(b) / 10**40]
    levels = [fraction_between(a + (b - a) / 4, b - (b - a) / 4) for a, b in gaps]
    return [*levels, sympy.floor(values[-1]) + 2] if values else []
