"""A problem that is curved or not convex, by the cases of `kkt_points`. It needs SymPy."""

from collections.abc import Collection, Iterator, Sequence

from sympy import Expr, Symbol

from svmqp.language.from_sympy import tree_of
from svmqp.language.tree import Name, Node, numeral
from svmqp.plane.scene import scene_of_points
from svmqp.plane.sketch import sketch_region
from svmqp.problems.problem import Problem
from svmqp.smooth.cases import Case
from svmqp.smooth.numbers import decimal
from svmqp.smooth.points import KKTPoints
from svmqp.smooth.problem import Point, SmoothConstraint, SmoothProblem
from svmqp.smooth.wording import is_short
from svmqp.solving.smooth import kkt_points, smooth_form
from svmqp.worked.numbers.dual import lagrangian_rule
from svmqp.worked.page.items import DisplayLine, Grid, Item, Part, program, say, show
from svmqp.worked.page.trees import ZERO, equal, partial, product, relation, signed_sum
from svmqp.worked.page.words import WORDS
from svmqp.worked.solving.cases import case, opening, verdict


def curved(problem: Problem, sections: Collection[str]) -> Iterator[Item]:
    """The Lagrangian, each case, and the kind of each KKT point."""
    points = kkt_points(problem) if "solution" in sections else None
    smooth = points.problem if points is not None else smooth_form(problem)
    statement = problem.statement
    is_plain = not (statement.data or any(statement.unknowns.values()))
    is_plain &= len(statement.unknowns) == len(smooth.variables)  # there is no helper variable
    yield from _conditions(smooth, statement.program.objective if is_plain else None)
    if points is None:
        return
    rows = smooth.inequalities
    yield from opening(
        [product([tree_of(smooth.multipliers[r]), tree_of(-r.excess)]) for r in rows]
    )
    for number, each in enumerate(points.cases, 1):
        yield from _case(number, each)
    yield from _comparison(points)
    if canvas := sketch_region(scene_of_points(points)):
        yield canvas


def _conditions(problem: SmoothProblem, typed: Node | None) -> Iterator[Item]:
    symbols, objective = problem.multipliers, typed or tree_of(problem.objective)
    text = "Each constraint has a multiplier, which is shown in brackets."
    yield say(text if symbols else "There are no constraints.", title="The problem")
    lines = (DisplayLine([_row(r)], note=["[", tree_of(m), "]"]) for r, m in symbols.items())
    yield program(problem.sense, objective, lines)
    terms = [(False, term) for term in getattr(objective, "terms", (objective,))]
    for row, symbol in symbols.items():
        is_turned = not row.excess.is_Add and row.excess.could_extract_minus_sign()
        factors = [tree_of(symbol), tree_of(-row.excess if is_turned else row.excess)]
        terms.append(((problem.sense == "max") != is_turned, product(factors)))
    yield say(lagrangian_rule(problem.sense, bool(symbols)), title="The Lagrangian")
    yield show(equal(Name("L"), signed_sum(terms)))
    yield say("Set each derivative of $L$ to 0:")
    pairs = zip(problem.variables, problem.stationarity, strict=True)
    yield show(*(equal(partial(tree_of(x)), tree_of(slope), ZERO) for x, slope in pairs))


def _case(number: int, found: Case) -> Iterator[Item]:
    problem = found.problem
    conditions = [_row(row, "=") for row in found.active]
    conditions += [equal(tree_of(symbol), ZERO) for symbol in found.zeros]
    slopes = found.equations[: len(problem.variables)]
    equations = [equal(tree_of(left), ZERO) for left, _ in slopes if left != 0]
    yield from case(number, conditions, [*equations, *map(_row, problem.equalities)])
    unknowns = [
        *problem.variables,
        *(m for m in problem.multipliers.values() if m not in found.zeros),
    ]
    is_alone = len(found.candidates) == 1 and found.complete and not found.continua
    for k, candidate in enumerate(found.candidates):
        start = "Their solution" if is_alone else "Another solution" if k else "One solution"
        yield say(f"{start} is {{}}.", _values(candidate.point, unknowns))
        below = (tree_of(problem.multipliers[row]) for row in candidate.negative)
        yield verdict([*map(_row, candidate.violates)], [relation(m, "<", ZERO) for m in below])
    for continuum in found.continua:
        reduced = [equal(tree_of(zero), ZERO) for zero in continuum.equations]
        yield say("They hold wherever {}." if reduced else "They hold everywhere.", reduced)
        if continuum.samples:
            text = "One such KKT point is {}."
            yield say(text, _values(continuum.samples[0], unknowns))
        else:
            yield say("None of these real solutions satisfies all the inequalities.")
    if not found.complete:
        yield say("The equations may have solutions that we have not found.")
    elif not (found.candidates or found.continua):
        yield say("The equations of this case have no real solution.")


def _comparison(points: KKTPoints) -> Iterator[Item]:
    problem, listed = points.problem, (*points, *points.irregular)
    text = "The problem has no KKT point."
    if len(points):
        text = "These are all the KKT points." if points.complete else "These are KKT points."
    if not points.complete:
        text = f"{text if len(points) else 'We found no KKT point.'} There may be others."
    if points.irregular:
        text += " We also list the feasible points where an optimum need not be a KKT point."
    yield say(text, title="The kind of each point")
    table: list[list[Part]] = [["point", *map(tree_of, problem.variables), "objective", "kind"]]
    reasons: dict[str, list[str]] = {}
    for k, point in enumerate(listed, 1):
        figures = (*(point.point[x] for x in problem.variables), point.objective)
        table.append([str(k), *map(_number, figures), point.kind])
        reasons.setdefault(" ".join(point.remarks()), []).append(str(k))
    if listed:
        yield Grid(table)
    for reason, numbers in reasons.items():
        yield say("Points {}: {} " if numbers[1:] else "Point {}: {} ", numbers, reason)
    yield from (say("{}", note) for note in points.notes)
    word = WORDS[problem.sense].optimum
    if not points.optima:
        text = (
            "The problem is infeasible."
            if points.status == "infeasible"
            else "No point is proved to be a global {}."
        )
        yield say(text, word, title="The answer")
        return
    best = points.optima[0].objective
    text = "The {} is {}, at" if is_short(best) else "The {} is about {}, at"
    yield say(text, word, _number(best), title="The answer")
    yield show(*(_values(point.point, problem.variables) for point in points.optima))


def _row(row: SmoothConstraint, sign: str = "") -> Node:
    return relation(tree_of(row.left), sign or row.sign, tree_of(row.right))


def _number(number: Expr) -> Node:
    return tree_of(number) if is_short(number) else numeral(float(decimal(number)), 8)


def _values(point: Point, symbols: Sequence[Symbol]) -> list[Node]:
    return [
        relation(tree_of(x), "=" if is_short(point[x]) else "≈", _number(point[x])) for x in symbols
    ]
