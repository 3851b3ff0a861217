"""Find the KKT points case by case, check each one, and say which are global optima.

A point is called global for one of four reasons. The problem is convex. Or the objective is its
value there plus squares. Or an optimum exists, the list of candidates is complete, and none is
better. Or the point minimises a convex Lagrangian.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, cmp_to_key

import sympy
from sympy import Expr

from svmqp.arrays import as_positive
from svmqp.errors import InputError, SolverError
from svmqp.smooth.algebraic import over_the_reals
from svmqp.smooth.cases import Case, cases
from svmqp.smooth.convexity import Convexity
from svmqp.smooth.equations import Continuum
from svmqp.smooth.existence import is_infeasible, why_an_optimum_exists
from svmqp.smooth.numbers import coincide, decimal, sign
from svmqp.smooth.points import KKTPoint, KKTPoints
from svmqp.smooth.problem import Point, SmoothProblem
from svmqp.smooth.qualification import has_dependent_linear_rows, irregular_sets
from svmqp.smooth.second_order import local_kind
from svmqp.smooth.time_limit import OutOfTime, time_limit
from svmqp.smooth.wording import shown

MAX_VARIABLES = 6
MAX_CONSTRAINTS = 10


def find_kkt_points(problem: SmoothProblem, seconds: float = 30.0) -> KKTPoints:
    """All that `svmqp.kkt_points` gives, for a problem in SymPy's expressions."""
    seconds = seconds if seconds == float("inf") else as_positive(seconds, "time_limit")
    require_size(len(problem.variables), len(problem.constraints))
    search = Search(problem)
    try:
        with time_limit(seconds):
            search.run()
    except OutOfTime:
        if search.result is None:
            raise SolverError(
                f"The search for KKT points reached its time limit of {seconds:g} s. Use fewer "
                "variables, fewer constraints or lower powers, or raise time_limit."
            ) from None
        note = f"The time limit of {seconds:g} s ended the search for a proof of a global optimum."
        return replace(search.result, notes=(*search.result.notes, note), ran_out_of_time=True)
    assert search.result is not None
    return search.result


def is_large(variables: int, constraints: int) -> bool:
    """Whether a problem of this size has too many cases."""
    return variables > MAX_VARIABLES or constraints > MAX_CONSTRAINTS


def require_size(variables: int, constraints: int) -> None:
    """Refuse a problem that has too many cases."""
    if is_large(variables, constraints):
        raise InputError(
            f"KKT points are found by cases for up to {MAX_VARIABLES} variables and "
            f"{MAX_CONSTRAINTS} constraints, and this problem has more. A larger problem must be "
            "a convex quadratic program."
        )


class Search:
    """The steps for one problem. `result` is right at each stage, and later stages add to it."""

    def __init__(self, problem: SmoothProblem) -> None:
        self.problem = problem
        self.result: KKTPoints | None = None
        self.knows_irregular = False

    def run(self) -> None:
        """List the points with their local kinds, and then look for the global ones."""
        self.result = self._listed()
        self._prove_optima(self.result)
        opposite = "local maximum" if self.problem.sense == "min" else "local minimum"
        singles = (point for point in self.result.irregular if point.curve is None)
        if any(point.kind in (opposite, "undecided") for point in (*self.result, *singles)):
            self._prove_opposite(self.result)

    @cached_property
    def _convexity(self) -> Convexity:
        return Convexity(self.problem)

    def _listed(self) -> KKTPoints:
        problem, found = self.problem, tuple(cases(self.problem))
        points, (irregular, self.knows_irregular) = _kkt_points(found), _irregular_points(problem)
        for point in (*points, *irregular):
            if not point.report.passed:
                raise SolverError(f"A point failed its check by substitution.\n{point.report}")
        for i, point in enumerate(points):
            is_regular = not any(_covers(other, point) for other in irregular)
            kind, reason = local_kind(problem, point.point, is_regular and self.knows_irregular)
            if point.curve is not None:
                kind, reason = "undecided", "The kind may change from one of them to another."
            points[i] = replace(point, kind=kind, reason=reason)
        unknown = "It is not known at which points the constraint qualification fails."
        return KKTPoints(
            problem=problem,
            points=_best_first(points),
            irregular=_best_first(irregular),
            cases=found,
            complete=all(case.complete or _is_redundant(case) for case in found),
            status="undecided",
            notes=() if self.knows_irregular else (unknown,),
        )

    def _prove_optima(self, listed: KKTPoints) -> None:
        problem, candidates = self.problem, _best_first([*listed, *listed.irregular])
        word = "minimum" if problem.sense == "min" else "maximum"
        if not candidates:
            if is_infeasible(problem):
                note = "No point satisfies all the constraints."
                self.result = replace(listed, status="infeasible", notes=(note,))
            elif listed.complete and self.knows_irregular:
                note = f"Every {word} would be on this list, so the problem has none."
                self.result = replace(listed, notes=(note,))
            return
        best, reason, complete = candidates[0], None, listed.complete
        if listed.points and self._convexity.holds_for_the_problem():
            best, reason = listed[0], f"The problem is convex, so a KKT point is a global {word}."
            complete = complete or self._convexity.is_convex(problem.cost, strictly=True)
        elif _is_plain_bound(problem, best):
            side = "below" if problem.sense == "min" else "above"
            reason = f"By its form, the objective is never {side} {shown(best.objective)}."
        elif complete and self.knows_irregular and best.kind in ("undecided", f"local {word}"):
            exists = why_an_optimum_exists(problem, _cost(best))
            if exists is not None:
                reason = f"A {word} exists, since {exists}. It is on this list, and none is better."
        if reason is None and not best.cause and self._minimises_lagrangian(best):
            shape = "convex" if problem.sense == "min" else "concave"
            reason = f"With these multipliers L is {shape}, so no feasible point is better."
        if reason is None:
            self.result = replace(listed, notes=(*listed.notes, f"No global {word} is proved."))
            return
        listed = replace(listed, complete=complete, status="optimal")
        self.result = _marked(listed, best.objective, f"global {word}", reason)

    def _prove_opposite(self, listed: KKTPoints) -> None:
        """The list of a minimum may hold the maximum. That is the minimum of another problem."""
        other = Search(self.problem.opposite())
        other.result = other._listed()
        worst = _best_first([*other.result, *other.result.irregular])[:1]
        mine = (*listed, *listed.irregular)
        if worst and any(sign(point.objective - worst[0].objective) == 0 for point in mine):
            other._prove_optima(other.result)
            for proved in other.result.optima[:1]:
                reason = proved.reason.replace("The problem is", "The opposite problem is")
                self.result = _marked(listed, proved.objective, proved.kind, reason)

    def _minimises_lagrangian(self, best: KKTPoint) -> bool:
        multipliers = {symbol: best.point[symbol] for symbol in self.problem.multipliers.values()}
        L = self.problem.lagrangian.xreplace(multipliers)
        if L.has(sympy.CRootOf, sympy.Float):
            return False  # SymPy is slow to factor with such numbers
        return self._convexity.is_convex(sympy.expand_mul(L if self.problem.sense == "min" else -L))


def _is_plain_bound(problem: SmoothProblem, best: KKTPoint) -> bool:
    """Whether the cost is its value at this point plus something like a sum of squares."""
    return best.objective.is_Rational and over_the_reals(problem.cost - _cost(best)).is_nonnegative


def _is_redundant(case: Case) -> bool:
    """Multipliers for dependent linear rows can be traded until one is 0, which is another case."""
    problem, equalities = case.problem, case.problem.equalities
    if has_dependent_linear_rows(problem, equalities):
        return False
    return has_dependent_linear_rows(problem, [*case.active, *equalities])


def _kkt_points(found: tuple[Case, ...]) -> list[KKTPoint]:
    """Each point and each curve once, though several cases may give it."""
    problem = found[0].problem
    curves: list[tuple[KKTPoint, Case, Continuum]] = []
    singles = []
    for case in found:
        singles += [(c.point, True) for c in case.candidates if c.holds]
        for continuum in case.continua:
            for group in _by_objective(problem, continuum.samples):
                point = KKTPoint(problem=problem, point=_own(problem, group[0] | case.zeros))
                level = problem.objective - point.objective
                if not continuum.is_infinite(problem.variables, level):
                    singles += [(_own(problem, p | case.zeros), True) for p in group]
                    if continuum.variety.fixes(problem.variables):
                        singles.append((point.point, False))
                    continue
                is_whole = len(group) == len(continuum.samples)
                equations = (*continuum.equations, *case.zeros, *([] if is_whole else [level]))
                curves.append((replace(point, curve=equations), case, continuum))
    points: list[KKTPoint] = []
    for point, case, continuum in sorted(curves, key=lambda each: -each[2].variety.dimension):
        if not any(_includes(other, continuum, case.zeros, point) for other in points):
            points.append(point)
    for place, is_only in singles:
        point = KKTPoint(problem=problem, point=place)
        same = next((i for i, other in enumerate(points) if _covers(other, point)), None)
        if same is None:
            points.append(point)
        elif not is_only or not coincide(points[same].point, place, list(place)):
            points[same] = replace(points[same], multipliers_are_unique=False)
    return points


def _irregular_points(problem: SmoothProblem) -> tuple[list[KKTPoint], bool]:
    """The irregular points, with the best of each curve, and whether none is missing."""
    points: list[KKTPoint] = []
    complete = True
    for cause, found in irregular_sets(problem):
        complete &= found.complete
        new = [KKTPoint(problem=problem, point=point, cause=cause) for point in found.points]
        for continuum in found.continua:
            places = (_own(problem, sample) for sample in continuum.samples)
            samples = _best_first([KKTPoint(problem=problem, point=p, cause=cause) for p in places])
            if samples and continuum.is_infinite(problem.variables):
                tied = [p for p in samples[1:] if sign(p.objective - samples[0].objective) == 0]
                samples = (replace(samples[0], curve=tuple(continuum.equations)), *tied)
            new += samples
        for point in new:
            alike = (p for p in points if point.curve in (None, p.curve))
            if not any(_covers(p, point) and sign(_cost(point) - _cost(p)) != -1 for p in alike):
                points.append(point)
    return points, complete


def _covers(listed: KKTPoint, point: KKTPoint) -> bool:
    """Whether `point` is the listed one, or lies on its curve."""
    if listed.curve is None:
        return coincide(listed.point, point.point, listed.problem.variables)
    return all(sign(equation, point.point) == 0 for equation in listed.curve)


def _includes(listed: KKTPoint, continuum: Continuum, zeros: Point, point: KKTPoint) -> bool:
    """Whether the listed curve holds the whole of another, which `point` stands for."""
    equations = [equation.xreplace(zeros) for equation in listed.curve or ()]
    return _covers(listed, point) and all(map(continuum.variety.satisfies, equations))


def _by_objective(problem: SmoothProblem, samples: list[Point]) -> Iterator[list[Point]]:
    """The objective is constant on a connected set of KKT points, so its values part them."""
    while samples:
        level = problem.objective - problem.objective.xreplace(samples[0])
        yield [sample for sample in samples if sign(level, sample) == 0]
        samples = [sample for sample in samples if sign(level, sample) != 0]


def _own(problem: SmoothProblem, point: Point) -> Point:
    """The point without the unknowns that stood for roots and quotients."""
    symbols = (*problem.variables, *problem.multipliers.values())
    return {symbol: point[symbol] for symbol in symbols if symbol in point}


def _cost(point: KKTPoint) -> Expr:
    return point.objective if point.problem.sense == "min" else -point.objective


def _best_first(points: list[KKTPoint]) -> tuple[KKTPoint, ...]:
    """In order of the objective. In a tie, the point with the larger coordinates comes first."""
    points = sorted(points, key=lambda p: [-decimal(p.point[x], 15) for x in p.problem.variables])

    def order(a: KKTPoint, b: KKTPoint) -> int:
        return sign(_cost(a) - _cost(b)) or 0

    return tuple(sorted(points, key=cmp_to_key(order)))


def _marked(listed: KKTPoints, objective: Expr, kind: str, reason: str) -> KKTPoints:
    """The list with this kind for each point that has this objective, and is not yet global."""

    def marked(point: KKTPoint) -> KKTPoint:
        if "global" in point.kind or sign(point.objective - objective) != 0:
            return point
        return replace(point, kind=kind, reason=reason)

    points, irregular = (tuple(map(marked, each)) for each in (listed.points, listed.irregular))
    return replace(listed, points=points, irregular=irregular)
