"""The cases of complementary slackness. In each, the KKT conditions of a QP are linear."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from svmqp.language.tree import Node, names
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.instance import Instance, Row
from svmqp.worked.numbers.linear import at, feasible_point, general_solution, identity
from svmqp.worked.page.items import Item, Paragraph, aside, say, show
from svmqp.worked.page.trees import ZERO, equal, product, relation


def opening(products: Sequence[Node]) -> Iterator[Item]:
    """Why there are cases. Each of the `products` is a multiplier times its slack."""
    if products:
        yield say("For each inequality, the multiplier times the slack is 0:", title="The cases")
        yield show([equal(each, ZERO) for each in products])
        yield say(
            "So the inequality is active, which means that it holds with =, or its multiplier is "
            f"0. That makes {2 ** len(products)} cases. A case gives a KKT point if its solution "
            "satisfies the other inequalities, and no inequality has a negative multiplier."
        )


def case(number: int, conditions: Sequence[Node], equations: Sequence[Node]) -> Iterator[Item]:
    """The start of one case: what it supposes, and its equations."""
    if conditions:
        text = "Suppose that {}." + (" The other equations are" if equations else "")
        yield say(text, conditions, title=f"Case {number}")._replace(supposes=conditions)
    else:
        yield say("There are no inequalities, so the KKT conditions are", title="The equations")
    if equations:
        is_false = any(not names(each) for each in equations)  # as 0 = 1
        yield aside(equations) if is_false else show(equations)


def verdict(broken: Sequence[Node], negative: Sequence[Node]) -> Paragraph:
    """Why a solution fails, or that it holds."""
    faults = ["violates {}"] if broken else []
    faults += ["has {}"] if negative else []
    if not faults:
        return say("This satisfies every condition, so it is a KKT point.")
    reasons = [parts for parts in (broken, negative) if parts]
    return say(f"This {' and '.join(faults)}, so it is not a KKT point.", *reasons)


def cases(instance: Instance, write: Numerals, z: np.ndarray | None) -> Iterator[Item]:
    """Every case, those with fewer active rows first."""
    rows, holding = instance.inequalities, []
    yield from opening([product([write.names[r.multiplier], write.side(r.slack)]) for r in rows])
    choices = (c for size in range(len(rows) + 1) for c in combinations(range(len(rows)), size))
    for number, choice in enumerate(choices, 1):
        active = [rows[i] for i in choice]
        idle = [row for i, row in enumerate(rows) if i not in choice]
        items, holds = _solved(instance, write, number, active, idle, z)
        holding += [str(number)] if holds else []
        yield from items
    if z is None:
        yield say("No case gives a KKT point, so there is no optimum.", title="The result")
        return
    text = "The problem is convex, so every KKT point is an optimum. "
    if rows:
        text += "Cases {} hold. " if holding[1:] else "Only case {} holds. "
    yield say(text + "We take", holding, title="The result")
    yield show(write.values(z, range(len(z))))


def _solved(
    instance: Instance,
    write: Numerals,
    number: int,
    active: list[Row],
    idle: list[Row],
    z: np.ndarray | None,
) -> tuple[list[Item], bool]:
    size, zeros = len(write.names), [row.multiplier for row in idle]
    units, kept = identity(size), np.array([j not in zeros for j in range(size + 1)], dtype=object)
    slopes = [row * kept for row in instance.gradient]
    conditions = [row.written(write, "=") for row in active]
    conditions += [equal(write.names[j], ZERO) for j in zeros]
    equations = [write.equation(row) for row in slopes if row.any()]
    equations += [row.written(write) for row in instance.equalities]
    items = [*case(number, conditions, equations)]
    system = [*slopes, *(row.slack for row in active + instance.equalities), *units[zeros]]
    if (solution := general_solution(system, size)) is None:
        return [*items, say("The equations of this case have no solution.")], False
    general, free = solution
    unknowns, point = [j for j in range(size) if j not in zeros], general[:-1, -1]
    if free:
        limits = [*(row.slack for row in idle), *(units[row.multiplier] for row in active)]
        is_met = z is not None and not any(at(row, z) for row in system)
        found = z if is_met else feasible_point(system, limits)
        items.append(say("They leave {} free.", [write.names[j] for j in free]))
        if bound := [j for j in unknowns if j not in free]:
            items.append(show([equal(write.names[j], write.side(general[j])) for j in bound]))
        if found is None:
            return [
                *items,
                say("No choice satisfies all the inequalities, so this case fails."),
            ], False
        point = found
    values = write.values(point, unknowns)
    items.append(say("One choice is {}." if free else "Their solution is {}.", values))
    broken = [row.written(write) for row in idle if at(row.slack, point) < 0]
    below = [row.multiplier for row in active if point[row.multiplier] < 0]
    negative = [relation(write.names[j], "<", ZERO) for j in below]
    return [*items, verdict(broken, negative)], not (broken or negative)
