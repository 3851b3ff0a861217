"""The dual in symbols: from the primal, by way of the Lagrangian, to the kernel.

A formulation always minimises. For a maximum, the objective, L and g are shown with the other sign.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from svmqp.language import tree
from svmqp.language.duality import Rule, Step, slope
from svmqp.language.expressions import Objective
from svmqp.language.tree import Comparison, Name, Node
from svmqp.problems.problem import Problem
from svmqp.worked.page.items import Display, DisplayLine, Item, aside, program, say, show
from svmqp.worked.page.trees import ZERO, dual_function, equal, letter, partial, relation
from svmqp.worked.page.words import WORDS
from svmqp.worked.symbols.slackness import capped_multipliers, slackness
from svmqp.worked.symbols.stated import has_dual, lifting
from svmqp.worked.symbols.terms import WHOLE, Product, Writer, for_all, plus_first, summed

_BY_RULE = {
    Rule.SUBSTITUTE: "$L$ is quadratic in {}, and we can solve for it:",
    Rule.KEEP: "To solve for {} we would need an inverse. Instead we keep this equation as a "
    "constraint of the dual, with a new letter for the unknown:",
    Rule.EQUALITY: "$L$ is linear in {}, so it is unbounded unless the slope is 0. That is a "
    "constraint on the multipliers:",
    Rule.INEQUALITY: "$L$ is linear in {}, so the slope must be 0. That fixes {}, and since this "
    "multiplier is not negative, an inequality remains:",
}


def in_symbols(problem: Problem) -> Iterator[Item]:
    """Every step that needs no numbers."""
    writer, steps, words = Writer(problem), problem.derivation.steps, WORDS[problem.sense]
    yield from _primal(writer)
    if not problem.formulation.constraints:
        text = "With no constraints, the Lagrangian $L$ is the objective. It is {}, so it is {} "
        yield say(text + "where its gradient is 0.", words.shape, words.best, title="Stationarity")
        yield show(*(_gradient(writer, step) for step in steps))
        return
    yield from _lagrangian(writer)
    if has_dual(problem):
        yield from _stationarity(writer)
        yield from _substitution(writer)
        yield from _dual(writer)
        yield from _kernel(writer)
    else:
        yield say(
            "The objective is convex only where the equalities hold, so $L$ has no least value and "
            "gives no useful dual. The KKT conditions still decide the optimum, and the first is "
            "that the gradient of $L$ is 0.",
            title="Stationarity",
        )
        yield show(*(_gradient(writer, step) for step in steps))
    yield from slackness(writer)


def _as_written(writer: Writer, products: Sequence[Product]) -> Node:
    return summed(products if writer.problem.sense == "min" else [-each for each in products])


def _g(writer: Writer, expand: bool = True) -> Node:
    terms = writer.objective(writer.problem.derivation.dual.objective, expand)
    return summed(plus_first(terms if writer.problem.sense == "max" else [-each for each in terms]))


def _primal(writer: Writer) -> Iterator[Item]:
    problem, primal = writer.problem, writer.problem.formulation
    text = "The unknown is {}." if len(primal.variables) == 1 else "The unknowns are {}."
    if is_lifted := lifting(problem):
        text = f"{is_lifted} {text}"
    if writer.points is not None:
        text += " The indices $i$ and $j$ run over the $m$ points"
        indices = {writer.index(block) for block in primal.variables}
        text += ", and $k$ over their coordinates." if "k" in indices else "."
        if problem.has_kernel:
            text += " The map $φ$ gives the features of a point."
    elif any(not c.is_equality and c.rows.items for c in primal.constraints):
        text += " An inequality between vectors holds entry by entry."
    names = [writer.unknown(block, WHOLE) for block in primal.variables]
    yield say(text, names, title="Lifting" if is_lifted else "The primal")
    lines = []
    for constraint in primal.constraints:
        index = writer.index(constraint.multiplier.block)
        lines.append(DisplayLine([for_all(writer.relation(constraint.relation, index), index)]))
    yield program(problem.sense, _as_written(writer, writer.objective(primal.objective)), lines)


def _lagrangian(writer: Writer) -> Iterator[Item]:
    primal, lines, terms = writer.problem.formulation, [], []
    for constraint in primal.constraints:
        block, excess = constraint.multiplier.block, constraint.relation.excess
        side, name = writer.expression(excess, writer.index(block)), writer.unknown(block)
        if constraint.is_equality:
            lines.append(DisplayLine([equal(side, ZERO)], note=["with ", name, " of either sign"]))
        else:
            note = ("with ", relation(name, "≥", ZERO))
            lines.append(DisplayLine([relation(side, "≤", ZERO)], note=note))
        terms.append(writer.inner(block, excess))
    yield say("Move each constraint to one side, and give it a multiplier.", title="Multipliers")
    yield Display(lines)
    text = (
        "Add each left side, times its multiplier, to the objective. At a feasible point none of "
        "these terms is positive, so there $L$ is at most the objective."
    )
    if primal.sense == "max":
        text = text.replace("Add", "Subtract").replace(" to ", " from ").replace("most", "least")
    yield say(text, title="The Lagrangian")
    yield show(equal(Name("L"), _as_written(writer, [*writer.objective(primal.objective), *terms])))


def _gradient(writer: Writer, step: Step) -> Comparison:
    index = writer.index(step.variable)
    name = partial(writer.unknown(step.variable), not index and step.variable.items is not None)
    return equal(name, _as_written(writer, writer.products(step.gradient.terms, index)), ZERO)


def _stationarity(writer: Writer) -> Iterator[Item]:
    words, before = WORDS[writer.problem.sense], None
    yield say(
        "The dual function $g$ is the {} value of $L$ over the unknowns, with the multipliers held "
        "fixed. $L$ is {}, so we set its gradient to 0.",
        words.best,
        words.shape,
        title="Stationarity",
    )
    for step in writer.problem.derivation.steps:
        index, results = writer.index(step.variable), []
        names = [writer.unknown(block) for block in (step.variable, step.solved) if block]
        if step.solved and step.solution:
            solution = writer.expression(step.solution, index)
            results.append(equal(writer.unknown(step.solved, index), solution))
        if step.constraint:
            results.append(writer.relation(step.constraint.relation, index))
        yield say("The same goes for {}:" if step.rule is before else _BY_RULE[step.rule], *names)
        before = step.rule
        yield Display([DisplayLine([_gradient(writer, step), *results], implies=True)])


def _substitution(writer: Writer) -> Iterator[Item]:
    primal, steps = writer.problem.formulation, writer.problem.derivation.steps
    constraints, objective = list(primal.constraints), primal.objective
    slopes = {block: slope(objective.linear, constraints, block) for block in primal.variables}
    linear = {block: writer.inner(block, q) for block, q in slopes.items() if q.terms}
    rest = writer.products(slope(objective.linear, constraints, None).terms, WHOLE)
    squares = writer.objective(Objective(objective.squares))
    yield say("Collect the terms of $L$ by unknown.", title="The dual function")
    yield show(equal(Name("L"), _as_written(writer, [*squares, *linear.values(), *rest])))
    flat = [step for step in steps if step.rule in (Rule.EQUALITY, Rule.INEQUALITY)]
    if flat:
        names = [writer.unknown(step.variable, WHOLE) for step in flat]
        yield say("If the slope is 0 for {}, that part of $L$ vanishes.", names)
    # Where Wv + q = 0, the linear term qᵀv is −vᵀWv.
    folded = [
        equal(summed([linear[v]]), summed([Product(Fraction(-2)).times(square)]))
        for square, (inside, _) in zip(squares, objective.squares, strict=True)
        if len(inside.terms) == 1 and (v := inside.terms[0].variable) in linear
    ]
    if folded:
        yield say("By stationarity, {}.", folded)
    curved = [writer.unknown(step.variable, WHOLE) for step in steps if step not in flat]
    yield say("Substituting for {} leaves", curved) if curved else say("That leaves")
    domain = []
    for step in steps:
        index = writer.index(step.variable)
        if step.rule is Rule.INEQUALITY:
            domain.append(for_all(equal(*_gradient(writer, step).sides[1:]), index))
        elif step.constraint:
            domain.append(for_all(writer.relation(step.constraint.relation, index), index))
    domain.sort(key=lambda condition: bool(condition.ranges))
    yield show(dual_function(_g(writer, expand=False), domain, primal.sense))


def _dual_constraints(writer: Writer) -> Iterator[DisplayLine]:
    capped = capped_multipliers(writer.problem).items()
    limits = {block: step.constraint.relation.right for block, step in capped if step.constraint}
    for constraint in writer.problem.derivation.dual.constraints:
        (left, sign, right), index = constraint.relation, writer.index(constraint.multiplier.block)
        formula = writer.relation(constraint.relation, index)
        block = left.terms[0].variable if len(left.terms) == 1 else None
        if block in limits and not right.terms and sign == "≥":
            limit = writer.expression(limits[block], index)
            formula = relation(ZERO, "≤", writer.unknown(block), "≤", limit)
        elif block in limits and right is limits[block]:
            continue
        yield DisplayLine([for_all(formula, index)])


def _dual(writer: Writer) -> Iterator[Item]:
    words, dual = WORDS[writer.problem.sense], writer.problem.derivation.dual
    yield say(
        "Each value of $g$ is {} on the {}. The dual looks for the best bound, over {}.",
        words.bound,
        words.optimum,
        [writer.unknown(block, WHOLE) for block in dual.variables],
        title="The dual",
    )
    yield program(words.dual_sense, _g(writer), _dual_constraints(writer))._replace(kind="dual")


def _kernel(plain: Writer) -> Iterator[Item]:
    problem, writer = plain.problem, replace(plain, kernel=True)
    if problem.points is not None and problem.weights is None:
        yield say(
            "This dual needs the coordinates of the points, and not only their inner products. So "
            "no kernel can take their place.",
            title="No kernel",
        )
    if writer.points is None or problem.weights is None:
        return
    text = "The points enter the dual only through the inner products {}. "
    if problem.has_kernel:
        text += "The kernel gives these as {}, so we never need $φ$ itself."
    else:
        text += "Any kernel {} can take their place."
    lines = [_g(writer)]
    if problem.decision is not None:
        solution = problem.derivation.recovery[problem.weights.name]
        f = writer.expression(problem.decision.substitute(problem.weights, solution), "i")
        lines.append(equal(tree.Call("f", (letter("x", "i"),)), f))
    text += " The dual's objective" + (" and the function $f$ become" if lines[1:] else " becomes")
    yield say(text, plain.gram("i", "j"), writer.gram("i", "j"), title="The kernel")
    yield aside(*lines)
