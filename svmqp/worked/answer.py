"""What the solution means, and whether there are others."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from svmqp.display.text import listing
from svmqp.problems.values import values_of
from svmqp.worked.active import assignments
from svmqp.worked.arithmetic import Arithmetic
from svmqp.worked.checks import require_optimal
from svmqp.worked.instance import Instance
from svmqp.worked.notation import Math, as_letter, joined, letter, math, numeral, words
from svmqp.worked.optima import Optima
from svmqp.worked.page import NOTHING, Item, say, show


def uniqueness(optima: Optima, write: Arithmetic) -> Iterator[Item]:
    """That the optimum is the only one, or else a second one and the range of each unknown."""
    instance, ranges, title = optima.instance, optima.ranges, "Other optima"
    n, size = len(instance.gradient), len(instance.names)
    if not ranges:
        text = "No other values of the variables" + " or the multipliers" * (size > n)
        yield say(text + " meet all of these conditions.", title="The optimum is unique")
        return
    for wanted, text in (
        (
            range(n),
            "The solution is not unique. The point below meets the KKT conditions with the same "
            "multipliers, so it has the same objective, and so has every point between the two.",
        ),
        (
            range(n, size),
            "The multipliers are not unique, because the gradients of the active constraints are "
            "linearly dependent. These meet the KKT conditions too, at the same point:",
        ),
    ):
        if moving := [j for j in ranges if j in wanted]:
            other = optima.chosen.copy()
            other[wanted] = optima.other_than(moving[0])[wanted]
            require_optimal(instance, other)
            yield say(text, title=title)
            yield assignments(instance, write, other, wanted)
            yield say("Over all optima, the ranges are")
            yield show(joined(",  ", (_range(write, j, *ranges[j]).unbroken() for j in moving)))
            title = ""


def meaning(instance: Instance, write: Arithmetic, z: np.ndarray) -> Iterator[Item]:
    """The problem's own results, its support vectors, and the function that it has learnt."""
    problem = instance.subject.problem
    values = values_of(problem, instance.values(z), exact=True)
    lines = [_result(write, name, values[name]) for name in problem.results]
    if function := _function(instance, write, values):
        lines.append(function)
    text = "With $z$ for a new point, the solution gives" if function else "The solution gives"
    text *= bool(lines)
    if len(support := values.get("support", ())):
        points = listing("point", [i + instance.first_index for i in support], len(support))
        assert problem.weights is not None
        start = f"The support vectors are the points with a share in {{}}: {points}. "
        yield say((start + text).strip(), letter(problem.weights.symbol), title="The answer")
    elif lines:
        yield say(text, title="The answer")
    if lines:
        yield show(*lines)


def _range(write: Arithmetic, j: int, low: Fraction, high: Fraction) -> Math:
    above, below = ("<" if abs(end) == np.inf else "≤" for end in (low, high))
    return math(
        f"{{}} {above} {{}} {below} {{}}", write.number(low), write.names[j], write.number(high)
    )


def _result(write: Arithmetic, name: str, value: Fraction | float | tuple) -> Math:
    label = as_letter(name) or words(name.replace("_", " "))
    if isinstance(value, float):
        return math("{} ≈ {}", label, numeral(value, exact=False))
    figure = write.vector(value) if isinstance(value, tuple) else write.number(value)
    return math("{} = {}", label, figure)


def _function(instance: Instance, write: Arithmetic, values: dict) -> Math:
    """f at a new point z, if it is an inner product with that point plus a constant."""
    problem, first = instance.subject.problem, instance.first_index
    if problem.decision is None or problem.points is None:
        return NOTHING
    slope, offset = 0, 0
    for M, v in problem.decision.terms:
        if v is None or len(M.factors) != 1:
            return NOTHING
        factor = M.without_factors().value(True)
        if M.factors[0].is_ones:
            offset += factor * values[v.name]
        elif M.factors[0].symbol is problem.points.features.symbol:
            slope += factor * np.array(values["beta" if problem.has_kernel else v.name])
        else:
            return NOTHING
    template, name = ("K({},z)", "x") if problem.has_kernel else ("{}", "z")
    terms = [
        (c, math(template, letter(name, str(k)))) for k, c in enumerate(np.ravel(slope), first)
    ]
    return math("f(z) = {}", write.combination([*terms, (offset, NOTHING)]))
