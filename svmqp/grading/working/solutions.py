"""Where a claim may hold: at the optima, or at the solutions of one case of the KKT conditions.

Complementary slackness gives each inequality two branches: its multiplier is 0, or it is active. A
case that is not the right one ends in a contradiction, from which anything would follow. So a case
keeps only the equations, as a student does until the contradiction shows.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol

from svmqp.exact.kkt_point import NoKKTPoint, kkt_point
from svmqp.grading.deadline import CLOCK, Undecided, watched
from svmqp.grading.formulas.claims import (
    NOTHING,
    Solved,
    StatedRelation,
    degree,
    expanded,
    ratio,
)
from svmqp.grading.formulas.regions import is_possible
from svmqp.grading.formulas.setting import Setting
from svmqp.language.arithmetic import symbolic
from svmqp.smooth.equations import real_solutions
from svmqp.smooth.numbers import decimal
from svmqp.smooth.search import find_kkt_points

MAX_BRANCHES = 200


class Solutions(NamedTuple):
    """The points that satisfy the `solved` equations and the `bounds`, such as the `sample`."""

    solved: Solved
    bounds: Sequence[StatedRelation] = ()
    sample: Mapping[Symbol, Expr] | None = None
    is_global: bool = False  # they are proved to be optimal

    def always(self, claim: StatedRelation) -> bool:
        """Whether the equations alone make the claim true."""
        formula = self.solved.reduced(claim.formula)
        if formula.free_symbols:
            return claim.sign == "=" and any(ratio(formula, each) for each in self.solved.left)
        return claim._replace(formula=formula).holds()

    def somewhere(self, claims: Sequence[StatedRelation]) -> bool | None:
        """Whether one point satisfies all the claims. It is None if that cannot be decided."""
        if self.sample and all(_holds_at(claim, self.sample) for claim in claims):
            return True
        exact = [
            c.formula for c in claims if c.sign == "=" and not c.slack and degree(c.formula) <= 1
        ]
        if (solved := self.solved.given(exact)) is None:
            return False
        reduced = [c._replace(formula=solved.reduced(c.formula)) for c in (*claims, *self.bounds)]
        if not all(claim.holds() for claim in reduced if not claim.formula.free_symbols):
            return False
        open_ = [claim for claim in reduced if claim.formula.free_symbols]
        if solved.left or any(degree(claim.formula) > 1 or claim.sign == "≠" for claim in open_):
            return None
        return is_possible(open_)


def _holds_at(claim: StatedRelation, point: Mapping[Symbol, Expr]) -> bool:
    value = claim.formula.xreplace(point)
    return not value.free_symbols and claim._replace(formula=value).holds()


def optima(setting: Setting) -> tuple[list[Solutions], bool]:
    """The optima, or a curved problem's KKT points, and whether those are all."""
    if setting.is_qp:
        return [*_of_qp(setting)], True
    if not setting.is_smooth:
        return [], False
    points, found = find_kkt_points(setting.smooth), []
    for each in points:
        values = {symbol: _as_number(value) for symbol, value in each.point.items()}
        found.append(
            Solutions(NOTHING, setting.feasibility, values)
            if each.curve
            else Solutions(Solved(values))
        )
        found[-1] = found[-1]._replace(is_global=any(each is best for best in points.optima))
    return found, points.complete and not any(each.curve for each in points)


def _as_number(value: Expr) -> Expr:
    return value if value.is_Rational else sympy.Rational(decimal(value, 60))


def _of_qp(setting: Setting) -> Iterator[Solutions]:
    """All optima have the same Px, and one optimum shows which branch each row can be put on."""
    M, number = setting.matrices, symbolic().number
    try:
        z = kkt_point(M, CLOCK)
    except NoKKTPoint:
        return
    point, x = dict(zip(setting.unknowns, map(number, z), strict=True)), setting.smooth.variables
    gradient = [expanded(setting.smooth.cost.diff(each)) for each in x]
    equations = [each - each.xreplace(point) for each in gradient]
    for multiplier, (excess, sign, _) in zip(setting.multipliers, setting.feasibility, strict=True):
        if sign == "=" or point[multiplier] > 0:
            equations.append(excess)
        elif excess.xreplace(point) < 0:
            equations.append(multiplier)
    solved = NOTHING.given([*equations, *setting.stationarity])
    assert solved is not None
    yield Solutions(solved, [*setting.feasibility, *setting.signs], point, is_global=True)


def equations_of(setting: Setting, case: Sequence[StatedRelation]) -> Solved | None:
    """Stationarity, the equality constraints and the equations of the case, solved."""
    equations = [c.formula for c in (*case, *setting.feasibility) if c.sign == "="]
    return NOTHING.given([*equations, *setting.stationarity], setting.smooth.variables)


def of_case(setting: Setting, case: Sequence[StatedRelation]) -> list[Solutions]:
    """The solutions of each branch that the case allows.

    A row that the case says nothing of is taken as active only where its multiplier is then ≥ 0.
    """
    if (start := equations_of(setting, case)) is None:
        return []
    strict = [claim.formula for claim in case if claim.sign in "<≠"]
    branches: list[tuple[Solved, list[StatedRelation]]] = [(start, [])]
    for multiplier, excess, sign in zip(
        setting.multipliers, setting.excesses, setting.signs, strict=False
    ):
        if start.reduced(multiplier) == 0 or start.reduced(excess) == 0:
            continue
        options = [each for each in (multiplier, excess) if not any(ratio(each, s) for s in strict)]
        branches = [
            (more, [*signs, sign] if len(options) == 2 else signs)
            for solved, signs in branches
            for each in (
                [multiplier] if solved.reduced(multiplier) == 0 and options[1:] else options
            )
            if (more := solved.given([each])) is not None
        ]
        if len(branches) > MAX_BRANCHES:
            raise Undecided("This case leaves too many constraints open.")
    found = [(each, signs) for solved, signs in branches for each in _points(solved)]
    kept = [
        each
        for each, signs in found
        if not any(each.always(StatedRelation(-s.formula, "<")) for s in signs)
    ]
    return kept or [each for each, _ in found]


def _points(solved: Solved) -> Iterator[Solutions]:
    if not solved.left:
        yield Solutions(solved)
        return
    unknowns = sorted(set().union(*(each.free_symbols for each in solved.left)), key=str)
    with watched():
        found = real_solutions(solved.left, unknowns)
    for point in found.points:
        numbers = {symbol: _as_number(value) for symbol, value in point.items()}
        yield Solutions(
            Solved({s: v.xreplace(numbers) for s, v in solved.values.items()} | numbers)
        )
    if found.continua or not found.complete:
        yield Solutions(solved)


def follows(claims: Sequence[StatedRelation], wrong: Sequence[Expr], right: Sequence[Expr]) -> bool:
    """Whether the claims follow from some wrong equations together with some right ones.

    All of them together contradict each other. So they are taken in several orders, and an equation
    that contradicts those before it is passed over.
    """
    latest = [*wrong[::-1][:12]]
    for first in (latest, latest[::-1], *([each] for each in latest[:4])):
        base = consistent(NOTHING, first)
        for shift in range(min(len(right), 8) or 1):
            solved = base
            for equation in [None, *right[shift:], *right[:shift]]:
                solved = solved if equation is None else consistent(solved, [equation])
                if all(Solutions(solved).always(claim) for claim in claims):
                    return True
                if not any(solved.reduced(claim.formula).free_symbols for claim in claims):
                    break
    return False


def consistent(solved: Solved, equations: Sequence[Expr]) -> Solved:
    """The same with each equation that does not contradict those before it."""
    for equation in equations:
        solved = solved.given([equation]) or solved
    return solved
