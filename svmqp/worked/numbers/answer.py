"""The check of a solution, whether there are others, and what it means."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, factorial, isqrt, prod
from typing import Any

import numpy as np

from svmqp.arrays import as_fraction
from svmqp.display.canvas import Canvas
from svmqp.display.text import listing
from svmqp.errors import SolverError
from svmqp.kernels import Polynomial
from svmqp.language import tree
from svmqp.language.tree import Call, Name, Node, Quotient
from svmqp.plane.scene import count_of, is_drawable, scene_of
from svmqp.plane.sketch import Learnt, sketch_points, sketch_region
from svmqp.problems.problem import Problem
from svmqp.problems.values import values_of
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.data import coordinates_of
from svmqp.worked.numbers.dual import eliminated
from svmqp.worked.numbers.instance import Instance, value_of
from svmqp.worked.numbers.linear import at
from svmqp.worked.numbers.optimum import Optimum
from svmqp.worked.page.items import Grid, Item, Paragraph, Part, aside, say, show
from svmqp.worked.page.trees import ONE, equal, letter, product, relation
from svmqp.worked.page.words import WORDS
from svmqp.worked.symbols.stated import has_dual, lifting

_MOST_MONOMIALS = 35


def picture(problem: Problem, instance: Instance, optimum: Optimum | None) -> Canvas | None:
    """A problem in the plane, with its solution if it has one."""
    if problem.points is not None:
        return sketch_points(
            problem, _learnt(instance.problem, _values(optimum)) if optimum else None
        )
    if count_of(problem) != 2 or not is_drawable(problem):
        return None
    return sketch_region(scene_of(problem, optimum.z[:2] if optimum else None))


def _values(optimum: Optimum) -> dict[str, Any]:
    """The problem's own results, whatever signs the notation has changed."""
    instance = optimum.instance
    values = instance.values(optimum.signs * optimum.z)
    return values if instance.stated.came_as_qp else values_of(instance.problem, values, exact=True)


def checks(optimum: Optimum, write: Numerals, method: str) -> Iterator[Item]:
    """The conditions that a guess has not used, the duality gap, and the other optima."""
    instance, z, text = optimum.instance, optimum.z, ""
    if method == "elimination":
        idle = [row for row in instance.rows if at(row.slack, z) and not row.is_sign]
        if idle:
            parts: list[Part] = ["The inequalities that we have not used hold too: "]
            for row in idle:
                left, right = (write.number(at(side, z)) for side in (row.left, row.right))
                parts += [relation(left, row.sign, right), " (", row.label(write), ")", ", "]
            yield Paragraph([*parts[:-1], "."], "The check")
        text = "The sign constraints hold. " if any(row.is_sign for row in instance.rows) else ""
        if instance.inequalities:
            text += "No inequality has a negative multiplier, so the guess was right. "
        text += "All KKT conditions hold, and the problem is convex, so this is an optimum. "
    title, value = "The check" if method != "elimination" or not idle else "", instance.objective(z)
    if has_dual(instance.stated):
        if instance.flip * value_of(eliminated(instance)[2], z) != value:
            raise SolverError("The worked solution failed its own check of the gap. Use certify.")
        text += "The objective is {}, and the dual's objective at these multipliers is {} too. "
        yield say(text + "So the duality gap is 0.", *[write.number(value)] * 2, title=title)
    elif text:
        yield say(text.strip(), title=title)
    yield from _other_optima(optimum, write)


def _other_optima(optimum: Optimum, write: Numerals) -> Iterator[Item]:
    instance, ranges, title = optimum.instance, optimum.ranges, "Other optima"
    n, signs = len(instance.gradient), {row.multiplier for row in instance.rows if row.is_sign}
    if not ranges:
        yield say(
            "The optimum is unique" + (", and so are its multipliers." if instance.rows else ".")
        )
    multipliers = [j for j in ranges if j >= n]
    for moving, text in (
        ([j for j in ranges if j < n], "The solution is not unique."),
        (
            [j for j in multipliers if j not in signs] or multipliers,
            "The multipliers are not unique, because the gradients of the active constraints are "
            "linearly dependent.",
        ),
    ):
        if moving:
            yield say(text + " Over all optima, the ranges are", title=title)
            yield show([_range(write, j, *ranges[j]) for j in moving])
            title = ""


def _range(write: Numerals, j: int, low: Any, high: Any) -> Node:
    above, below = ("<" if abs(end) == np.inf else "≤" for end in (low, high))
    return relation(write.number(low), above, write.names[j], below, write.number(high))


def answer(problem: Problem, optimum: Optimum, write: Numerals) -> Iterator[Item]:
    """The variables and the value. Then the prices, or what was learnt from the points."""
    instance, z = optimum.instance, optimum.z
    stated, n = instance.stated, len(instance.gradient)
    written = [j for b, span in instance.spans.items() if not b.is_helper for j in span if j < n]
    if stated.came_as_qp:
        places = (np.arange(n)[problem.places[block.name]] for block in problem.variables)
        written = [j for place in places for j in place]
    best = WORDS[problem.sense].optimum, write.number(instance.objective(z))
    if stated.points is not None:
        written = [j for b, span in instance.spans.items() for j in span if j in written
                   if b.items is None or b.per_feature]  # fmt: skip
    if stated.has_kernel:
        written = [*range(n, len(z))][: len(stated.points or ())] + written
    text = "The {} is {}, at" if written else "The {} is {}."
    yield say(text, *best, title="The answer")
    values = _values(optimum)
    if written:
        yield show(write.values(z, written))
    if results := [_result(write, name, values[name]) for name in instance.problem.results]:
        yield aside(results)
    if stated.points is not None:
        yield from _of_points(problem, instance, write, values)
        return
    table: list[list[Part]] = [["constraint", "multiplier", "price"]]
    for row in problem.rows:
        for j in np.arange(len(z))[row.place]:
            if not (each := instance.rows[j - n]).is_sign:
                price = write.number(row.price_sign * z[j])
                name = each.name if lifting(stated) else each.label(write)
                table.append([name, *write.values(z, [j]), price])
    if table[1:]:
        text = "The price of a constraint is the rate at which the {} changes with its right side."
        if max(optimum.ranges, default=0) >= n:
            text += (
                " Here the multipliers are not unique, so a rise and a fall may have other rates."
            )
        yield say(text, best[0])
        yield Grid(table)


def _result(write: Numerals, name: str, value: Any) -> Node:
    if isinstance(value, float):
        return relation(letter(name), "≈", tree.numeral(value))
    return equal(letter(name), write.vector(np.ravel(value)))


def _of_points(
    problem: Problem, instance: Instance, write: Numerals, values: dict
) -> Iterator[Item]:
    """The support vectors, the margin and the function f."""
    given, points = instance.problem, instance.stated.points
    assert points is not None
    if len(support := values.get("support", ())):
        named = listing("point", [i + instance.first_index for i in support], len(support))
        yield say(
            "The support vectors are {}." if support[1:] else "The support vector is {}.", named
        )
    if given.classes is not None and given.weights is not None:
        beta, w = np.array(values["beta"]), tree.Norm(letter(given.weights.symbol))
        band = given.band.value(values, True) if given.band else Fraction(1)
        if (square := beta @ points.gram.fractions @ beta) > 0 and band > 0:
            half, full = (
                _root(Quotient(write.number(k * band), w), (k * band) ** 2 / square, write)
                for k in (1, 2)
            )
            yield say("The margin is {}, and its full width is {}.", half, full)
    if f := _learnt(given, values):
        function = _forms(problem, f, write, instance.first_index)
        yield say("At a new point $x$, the function that we have learnt is")
        yield aside(equal(Call("f", (Name("x"),)), *function))


def _root(name: Node, square: Fraction, write: Numerals) -> Node:
    """name = √square, with square factors taken out, and then as a decimal."""
    inside, outside = square.numerator * square.denominator, Fraction(1, square.denominator)
    decimal = tree.numeral(float(square) ** 0.5)
    if not write.exact or inside > 10**10:
        return relation(name, "≈", decimal)
    factor = next(k for k in range(isqrt(inside), 0, -1) if inside % (k * k) == 0)
    inside, outside = inside // factor**2, outside * factor
    if inside == 1:
        return equal(name, write.number(outside))
    root = write.combination([(outside.numerator, Call("sqrt", (tree.numeral(inside),)))])
    root = root if outside.denominator == 1 else Quotient(root, tree.numeral(outside.denominator))
    return relation(name, "=", root, "≈", decimal)


def _learnt(given: Problem, values: dict[str, Any]) -> Learnt | None:
    """f, if it is an inner product with the point plus a constant."""
    if given.decision is None or given.points is None:
        return None
    slope: Any = 0
    offset = Fraction(0)
    for M, v in given.decision.terms:
        if v is None or len(M.factors) != 1:
            return None
        factor = M.without_factors().value(True)
        if M.factors[0].is_ones:
            offset += factor * values[v.name]
        elif M.factors[0].symbol is given.points.features.symbol:
            slope += factor * np.array(values["beta" if given.has_kernel else v.name])
        else:
            return None
    band = given.band.value(values, True) if given.band else int(given.classes is not None)
    return Learnt(np.ravel(slope).tolist(), offset, band)


def _forms(problem: Problem, f: Learnt, write: Numerals, first: int) -> list[Node]:
    """f as it follows from the solution, and with a polynomial kernel multiplied out."""
    (X, kernel), slope, offset = coordinates_of(problem), np.array(f.weights), f.offset

    def coordinates(n: int) -> list[Node]:
        return [letter("x", first + k) for k in range(n)] if n > 1 else [Name("x")]

    if not problem.has_kernel:
        return [
            write.combination([*zip(slope, coordinates(len(slope)), strict=True), (offset, ONE)])
        ]
    centres = (
        [letter("x", first + i) for i in range(len(slope))] if X is None else map(write.vector, X)
    )
    terms = [(c, Call("K", (x, Name("x")))) for c, x in zip(slope, centres, strict=True)]
    forms = [write.combination([*terms, (offset, ONE)])]
    if X is None or not isinstance(kernel, Polynomial):
        return forms
    if comb(X.shape[1] + kernel.degree, kernel.degree) <= _MOST_MONOMIALS:
        monomials = _multiplied_out(kernel, X, slope, coordinates(X.shape[1]))
        monomials[ONE] += offset
        forms.append(write.combination((c, name) for name, c in monomials.items()))
    return forms


def _multiplied_out(
    kernel: Polynomial, X: np.ndarray, beta: np.ndarray, names: list[Node]
) -> dict[Node, Fraction]:
    """Σβᵢ(γxᵢ·x + r)ᵈ by the multinomial theorem, with r as one more coordinate."""
    terms = np.column_stack([as_fraction(kernel.gamma) * X, [as_fraction(kernel.coef0)] * len(X)])
    found = {}
    for picks in combinations_with_replacement(range(len(names) + 1), kernel.degree):
        powers = Counter(picks)
        ways = factorial(kernel.degree) // prod(map(factorial, powers.values()))
        factors = (
            names[k] if p == 1 else tree.Power(names[k], tree.numeral(p))
            for k, p in powers.items()
            if k < len(names)
        )
        found[product(factors)] = ways * (beta @ terms[:, picks].prod(axis=1))
    return found
