"""The Lagrangian, the dual function with its domain, and the dual, all in numbers.

Stationarity is linear in the variables and the multipliers. Solve it for as many variables as it
fixes, and put these into L. The equations that are left have multipliers alone. They are the domain
of g: where one fails, L falls without limit.
"""

from collections.abc import Iterator

import numpy as np

from svmqp.language.products import multiply
from svmqp.language.tree import Comparison, Name
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.data import objective_of
from svmqp.worked.numbers.instance import Instance
from svmqp.worked.numbers.linear import identity, involved, reduced
from svmqp.worked.page.items import DisplayLine, Item, program, say, show
from svmqp.worked.page.trees import (
    ZERO,
    dual_function,
    equal,
    partial,
    product,
    relation,
    signed_sum,
)
from svmqp.worked.page.words import WORDS
from svmqp.worked.symbols.stated import has_dual

_MOST_TERMS = 100  # a longer dual is not multiplied out


def lagrangian_in_numbers(instance: Instance, write: Numerals) -> Iterator[Item]:
    """L and its derivatives. For points, L is left to the section in symbols."""
    flip, text, title = instance.flip, "Set each derivative of $L$ to 0:", "Stationarity"
    if instance.stated.points is None:
        terms = []
        for row in instance.rows:
            side = -row.slack
            is_turned = row.is_sign and side.sum() < 0  # − λx, and not + λ(−x)
            factors = [write.names[row.multiplier], write.side(-side if is_turned else side)]
            terms.append(((flip < 0) != is_turned, product(factors)))
        objective = objective_of(instance, write)
        first = getattr(objective, "terms", (objective,)) if objective != ZERO or not terms else ()
        yield say(lagrangian_rule(instance.problem.sense, bool(terms)), title="The Lagrangian")
        yield show(equal(Name("L"), signed_sum([*((False, term) for term in first), *terms])))
        title = ""
    if not instance.gradient:
        return
    slopes = [
        equal(partial(name), write.side(flip * row), ZERO)
        for name, row in zip(write.names, instance.gradient, strict=False)
    ]
    yield say(text, title=title)
    if len(slopes) <= 4 or title == "":
        yield show(*slopes)
    else:
        spans = (span for span in instance.spans.values() if span[0] < len(slopes))
        yield show(*([slopes[j] for j in span] for span in spans))


def lagrangian_rule(sense: str, has_constraints: bool) -> str:
    """How L is made, in a sentence."""
    if not has_constraints:
        return "With no constraints, the Lagrangian is the objective."
    verb, to = ("add", "to") if sense == "min" else ("subtract", "from")
    return (
        f"Write each constraint with 0 on the right of ≤ or =, and {verb} its left side, times its "
        f"multiplier, {to} the objective."
    )


def eliminated(instance: Instance) -> tuple[dict[int, np.ndarray], list[np.ndarray], np.ndarray]:
    """The variables that stationarity fixes, as rows. Then the domain of g, and its matrix."""
    n, size = len(instance.gradient), len(instance.names)
    domain = [row for row in instance.gradient if not row[:n].any() and row.any()]
    pivots = reduced([row for row in instance.gradient if row[:n].any()])
    domain += [row for j, row in pivots.items() if j >= n]
    # Each variable from its own equation alone, so that g is concave outside its domain too.
    pivots, T = reduced([instance.gradient[j] for j in pivots if j < n]), identity(size)
    for j in range(n):
        T[j] = T[j] - pivots[j] if j in pivots else 0 * T[j]
    solved = {j: T[j].copy() for j in pivots}
    T[:, :n] *= 0  # on the domain, L does not depend on a variable that is left free
    return solved, domain, multiply(T.T, multiply(instance.lagrangian, T))


def dual_in_numbers(instance: Instance, write: Numerals) -> Iterator[Item]:
    """g with its domain, and the whole dual. For points, the dual alone."""
    if not has_dual(instance.stated):
        return
    (solved, domain, g), words = eliminated(instance), WORDS[instance.problem.sense]
    if np.count_nonzero(np.triu(g)) > _MOST_TERMS:
        yield say(f"The dual has more than {_MOST_TERMS} terms, so we do not multiply it out.")
        return
    value, text, title = write.polynomial(instance.flip * g, True), "", "The dual function"
    if instance.stated.points is None:
        if solved:
            formulas = [equal(write.names[j], write.side(row)) for j, row in solved.items()]
            yield say("Solve for the variables, and put them into $L$:", title=title)
            yield show(formulas)
            title = ""
        if domain:
            text = "If an equation without variables does not hold, $L$ {} without limit. "
        text += f"So the {words.best} value of $L$ is"
        yield say(text, words.improves, title=title)
        conditions = [*map(write.equation, domain)]
        yield show(dual_function(value, conditions, instance.problem.sense))
        text = f"Each value of $g$ is {words.bound} on the {words.optimum}. We look for the best."
    else:
        text = "Put these equations into $L$, and keep those that contain only multipliers."
    lines, dropped = _constraints(instance, write, domain, g)
    if dropped:
        text += " We leave out {}. Such a multiplier of a sign constraint occurs in one equation "
        text += "only, which becomes an inequality."
    yield say(text, [write.names[j] for j in dropped], title="The dual")
    yield program(words.dual_sense, value, lines)._replace(kind="dual")


def _constraints(
    instance: Instance, write: Numerals, domain: list[np.ndarray], g: np.ndarray
) -> tuple[list[DisplayLine], list[int]]:
    """The dual's constraints, and the multipliers that are only its slack variables."""
    signs = [row.multiplier for row in instance.rows if row.is_sign]
    spare = [j for j in signs if not g[j].any() and sum(bool(row[j]) for row in domain) == 1]
    spare = spare if len(spare) < len(instance.rows) else []
    signed = [row.multiplier for row in instance.inequalities]
    lines, dropped, boxes = [], [], dict[int, Comparison]()
    for row in domain:
        if (j := next((j for j in spare if row[j]), None)) is None:
            lines.append(DisplayLine([write.equation(row)]))
            continue
        dropped.append(j)
        rest = -row / row[j]
        rest[j] = 0
        i, *others = involved(rest) or [-1]
        if i in signed and not others and rest[i] < 0 and i not in boxes:
            boxes[i] = relation(ZERO, "≤", write.names[i], "≤", write.number(-rest[-1] / rest[i]))
        elif i < 0 or others:
            lines.append(DisplayLine([write.equation(rest, "≥")]))
        elif not (i in signed and rest[i] > 0 and rest[-1] == 0):  # that is there already
            lines.append(DisplayLine([write.equation(rest / abs(rest[i]), "≥")]))
    bounds = [boxes.get(j, relation(write.names[j], "≥", ZERO)) for j in signed if j not in dropped]
    return [*lines, DisplayLine(bounds)] if bounds else lines, dropped
