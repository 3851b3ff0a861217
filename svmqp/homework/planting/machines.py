"""Support vector machines and regression, built outwards from their support vectors.

Each point has a sign s and a level: it lies on its edge where f(x) = level. For a classifier both
are the label, and for regression the level is t − sε. With β = sα, the free points stand on their
edges and Σβ = 0, which is a linear system for their β and for b. If its solution is tidy and
strictly inside the box, the other points are put where they change nothing. KKT then holds with
strict complementarity and a regular system, so the optimum is unique.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple

from svmqp.homework.planting.draws import Draws
from svmqp.homework.planting.variant import MAX_DENOMINATOR, Variant, dot, echelon, is_tidy, require
from svmqp.kernels import Polynomial
from svmqp.problems import svr
from svmqp.svm.problem import hard_margin, soft_margin

_ZERO = Fraction(0)
_TRIES_FOR_A_POINT = 60


class Point(NamedTuple):
    """`target` is the label, or the t of a regression."""

    x: tuple[int, ...]
    sign: int
    target: int
    beta: Fraction = _ZERO


@dataclass(frozen=True)
class Machine:
    """The structure that a lecturer asks for. No C is a hard margin, and no ε a classifier."""

    kind: str
    points: int
    dimension: int
    free: int
    at_C: int
    degenerate: bool
    C: Fraction | None = None
    degree: int = 1
    epsilon: Fraction | None = None

    def __post_init__(self) -> None:
        free, word = self.free, "support" if self.kind == "hard_margin" else "free"
        most = self.dimension + 1 if self.degree == 1 else (3, 5, 5)[self.dimension - 1]
        require(self.C or not self.at_C, "A hard margin has no multiplier at C. Give a C.")
        if free == 0 and self.C:
            require(
                self.degenerate and self.at_C and self.at_C % 2 == 0,
                "Without a free support vector b is not unique, and Σαy = 0 pairs off those at C. "
                "Give degenerate=True and an even at_C, or give free=2.",
            )
        else:
            require(free >= 2, f"Σαy = 0 rules out {word}={free}. Give 2 or more.")
        require(
            free <= most,
            f"{word}={free} is too many for a unique, tidy α in dimension {self.dimension}. "
            f"Give at most {most}.",
        )
        needed = free + self.at_C + bool(self.degenerate and free)
        require(self.points >= needed, f"This structure needs {needed} points. Raise points.")

    def attempt(self, draws: Draws) -> Variant | None:
        """A problem, or None if this choice of support vectors leads to no tidy one."""
        support = self._support(draws)
        if len({p.x for p in support}) < len(support) or any(abs(p.target) > 12 for p in support):
            return None
        solved = self._solved(support)
        if solved is None:
            return None
        support, b = solved
        xi = [-self._gap(p, support, b) for p in support[self.free :]]
        norm = sum((p.beta * self._f(p.x, support, _ZERO) for p in support), _ZERO)
        objective = norm / 2 + (self.C or 0) * sum(xi)
        w = tuple(
            dot((p.beta for p in support), x) for x in zip(*(p.x for p in support), strict=True)
        )
        # With b = 0, a student's other sign convention would go unnoticed.
        if not (norm and b and min(xi, default=1) > 0 and is_tidy([b, objective, *xi, *w])):
            return None
        points = list(support)
        while len(points) < self.points:
            on_edge = self.degenerate and self.free > 0 and len(points) == len(support)
            other = self._twin(draws, support, b) if on_edge else self._idle(draws, points, b)
            if other is None:
                return None
            points.append(other)
        answer = {"b": b, "objective": objective, "norm²": norm}
        return self._variant(
            draws.shuffled(points), answer | ({"w": w} if self.degree == 1 else {})
        )

    def _support(self, draws: Draws) -> list[Point]:
        signs = self._signs(draws)
        # Points that are close together keep the determinant, and so the denominators, small.
        centre = draws.point(self.dimension, 2 if self.degree == 1 else 0)
        slope = draws.point(self.dimension, 12 // self.dimension) if self.epsilon else ()
        support = []
        for i, sign in enumerate(signs):
            step, target = draws.point(self.dimension, 3 if self.dimension == 1 else 2), sign
            if self.epsilon:  # near an edge of some tube, or beyond it
                beyond = draws.between(-1, 1) + 2 * (i >= self.free)
                target = dot(slope, step) // 2 + sign * (self.epsilon // 1 + beyond)
            support.append(Point(tuple(map(sum, zip(centre, step, strict=True))), sign, target))
        return support

    def _signs(self, draws: Draws) -> list[int]:
        """Signs with which Σβ can be 0."""
        while True:
            signs = [draws.choice((-1, 1)) for _ in range(self.free + self.at_C)]
            free, excess = signs[: self.free], sum(signs[self.free :])
            if -free.count(1) < excess < free.count(-1) or not (free or excess):
                return signs

    def _solved(self, support: list[Point]) -> tuple[list[Point], Fraction] | None:
        """The support vectors with their β, and b."""
        free, bound, C = support[: self.free], support[self.free :], self.C or _ZERO
        if not free:
            bound = [p._replace(beta=p.sign * C) for p in bound]
            ends = [(p.sign, self._level(p) - self._f(p.x, bound, _ZERO)) for p in bound]
            low, high = max(t for s, t in ends if s < 0), min(t for s, t in ends if s > 0)
            return bound, (low + high) / 2
        epsilon = self.epsilon or _ZERO
        unit = lcm(C.denominator, epsilon.denominator)
        price, band = (v.numerator * unit // v.denominator for v in (C, epsilon))
        rows = [[unit] * len(free) + [0, -price * sum(q.sign for q in bound)]]
        for p in free:
            pull = price * sum(q.sign * self._K(p.x, q.x) for q in bound)
            row = [unit * self._K(p.x, q.x) for q in free]
            rows.append([*row, unit, unit * p.target - p.sign * band - pull])
        (form, det), pivots = echelon(rows)
        if pivots != list(range(len(rows))):
            return None
        *betas, b = form[:, -1]
        for p, beta in zip(free, betas, strict=True):
            inside = p.sign * beta > 0 and (not C or abs(beta) * unit < price * det)
            if not inside or det // gcd(det, beta) > MAX_DENOMINATOR:
                return None
        for q in bound:  # most choices fail here, so this is done in integers too
            f = unit * (b + dot(betas, (self._K(q.x, p.x) for p in free)))
            f += det * price * sum(p.sign * self._K(q.x, p.x) for p in bound)
            if q.sign * (f - det * (unit * q.target - q.sign * band)) >= 0:
                return None
        free = [p._replace(beta=Fraction(v, det)) for p, v in zip(free, betas, strict=True)]
        return [*free, *(p._replace(beta=p.sign * C) for p in bound)], Fraction(b, det)

    def _idle(self, draws: Draws, points: list[Point], b: Fraction) -> Point | None:
        """A new point strictly beyond its edge, in the smaller class if there is room."""
        wanted = -1 if sum(p.sign for p in points) > 0 else 1
        for tries in range(_TRIES_FOR_A_POINT):
            x = self._anywhere(draws)
            if any(x == p.x for p in points):
                continue
            f = self._f(x, points, b)
            if self.epsilon is not None:
                t = f // 1 + draws.between(0, 1)
                if abs(t - f) < self.epsilon and abs(t) <= 12:
                    return Point(x, 1, t)
            elif f * wanted > 1 or (abs(f) > 1 and tries > _TRIES_FOR_A_POINT // 2):
                return Point(x, 1, 1) if f > 0 else Point(x, -1, -1)
        return None

    def _twin(self, draws: Draws, support: list[Point], b: Fraction) -> Point:
        """A point on an edge that the free ones span, so that it can take over some of their α."""
        free = support[: self.free]
        for _ in range(_TRIES_FOR_A_POINT):
            x, sign = self._anywhere(draws), draws.choice((-1, 1))
            t = self._f(x, support, b) + sign * (self.epsilon or 0)
            fits = t == sign if self.epsilon is None else t.denominator == 1 and abs(t) <= 12
            if fits and all(x != p.x for p in support):
                xs = [x, *(p.x for p in free)]
                if len(echelon([[self._K(u, v) + 1 for v in xs] for u in xs])[1]) < len(xs):
                    return Point(x, sign, int(t))
        return draws.choice(free)._replace(beta=_ZERO)

    def _variant(self, points: list[Point], answer: dict[str, Any]) -> Variant:
        slack = [max(_ZERO, -self._gap(p, points, answer["b"])) * bool(p.beta) for p in points]
        data: dict[str, Any] = {"X": [list(p.x) for p in points]}
        data["y" if self.epsilon is None else "t"] = [p.target for p in points]
        answer["support"] = tuple(i for i, p in enumerate(points) if p.beta)
        if self.C:
            data["C"] = self.C
        if self.epsilon is None:
            answer |= {"alpha": tuple(abs(p.beta) for p in points), "xi": tuple(slack)}
            if self.degree > 1:
                data["kernel"] = Polynomial(degree=self.degree, gamma=1, coef0=1)
            build = soft_margin if self.C else hard_margin
            return Variant(self.kind, build, data, answer, not self.degenerate)
        for star, sign in (("", 1), ("_star", -1)):
            answer["alpha" + star] = tuple(max(_ZERO, sign * p.beta) for p in points)
            answer["xi" + star] = tuple(
                v * (p.sign == sign) for v, p in zip(slack, points, strict=True)
            )
        return Variant(
            self.kind, svr, data | {"epsilon": self.epsilon}, answer, not self.degenerate
        )

    def _anywhere(self, draws: Draws) -> tuple[int, ...]:
        reach = 6 if self.dimension == 1 else 5 if self.degree == 1 else 3
        return draws.point(self.dimension, max(reach, self.points // 2 * (self.dimension == 1)))

    def _K(self, x: tuple[int, ...], z: tuple[int, ...]) -> int:
        return dot(x, z) if self.degree == 1 else (1 + dot(x, z)) ** self.degree

    def _f(self, x: tuple[int, ...], points: list[Point], b: Fraction) -> Fraction:
        return sum((p.beta * self._K(p.x, x) for p in points if p.beta), b)

    def _level(self, point: Point) -> Fraction:
        return point.target - point.sign * (self.epsilon or _ZERO)

    def _gap(self, point: Point, points: list[Point], b: Fraction) -> Fraction:
        return point.sign * (self._f(point.x, points, b) - self._level(point))
