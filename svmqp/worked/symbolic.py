"""The dual in symbols: from the primal, by way of the Lagrangian, to the kernel."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from svmqp.language.duality import Rule, Step, slope
from svmqp.language.expressions import Objective
from svmqp.worked.formulas import WHOLE, Product, Writer, plus_first, summed
from svmqp.worked.notation import Math, atom, joined, letter, math, words
from svmqp.worked.page import Display, Item, Line, say, say_all, show
from svmqp.worked.slackness import capped_prices, cases
from svmqp.worked.subject import Subject


def in_symbols(subject: Subject) -> Iterator[Item]:
    """Every step that needs no numbers."""
    yield from _primal(subject)
    if not subject.constraints:
        yield from _unconstrained(subject)
        return
    yield from _lagrangian(subject)
    yield from _stationarity(subject)
    if subject.has_dual:
        yield from _substitution(subject)
        yield from _dual(subject)
        yield from _kernel(subject)
    yield from cases(subject)


def _program(verb: str, objective: Math, constraints: list[Math]) -> Display:
    """An objective above its constraints."""
    first = [Line(formula, words("subject to")) for formula in constraints[:1]]
    return Display([Line(objective, words(verb)), *first, *map(Line, constraints[1:])])


def dual_function(subject: Subject, writer: Writer, expand: bool = True) -> Math:
    """g, which is minus the objective of the dual as a QP."""
    objective = subject.derivation.dual.objective
    terms = [-product for product in writer.objective(objective, expand)]
    return summed(plus_first(terms))


def partial(name: Math, is_vector: bool = False) -> Math:
    """∂L/∂ξᵢ, or the gradient in a vector."""
    if is_vector:
        return atom(f"∂L/∂{name.text}", rf"\nabla_{{{name.latex}}} L", name.width + 1.6)
    return math("∂L/∂{}", name)


def _for_all(formula: Math, index: str) -> Math:
    return math("{},  {}{}", formula, words("for all "), letter(index)) if index else formula


def _primal(subject: Subject) -> Iterator[Item]:
    writer, primal = subject.writer, subject.primal
    text = "The unknown is {}." if len(primal.variables) == 1 else "The unknowns are {}."
    if subject.problem.points is not None:
        text += " The indices $i$ and $j$ run over the $m$ points"
        indices = {writer.index(block) for block in primal.variables}
        text += ", and $k$ over their coordinates." if "k" in indices else "."
        text += (
            " The kernel maps each point $xᵢ$ to its features $φ(xᵢ)$." * subject.problem.has_kernel
        )
    elif any(not c.is_equality and c.rows.items for c in primal.constraints):
        text += " An inequality between vectors holds entry by entry."
    yield say_all(text, [letter(block.symbol) for block in primal.variables], "The primal")
    lines = []
    for constraint in primal.constraints:
        index = writer.index(constraint.multiplier.block)
        lines.append(_for_all(writer.relation(constraint.relation, index), index))
    yield _program("minimise", summed(writer.objective(primal.objective)), lines)


def _unconstrained(subject: Subject) -> Iterator[Item]:
    yield say(
        "With no constraints there are no multipliers, and the Lagrangian $L$ is the objective. It "
        "is convex, so it is least exactly where its gradient is 0.",
        title="Stationarity",
    )
    yield show(*(_gradient(subject.writer, step) for step in subject.derivation.steps))


def _lagrangian(subject: Subject) -> Iterator[Item]:
    writer, lines, terms = subject.writer, [], []
    for constraint in subject.primal.constraints:
        block, excess = constraint.multiplier.block, constraint.relation.excess
        side, price = writer.expression(excess, writer.index(block)), writer.unknown(block)
        if constraint.is_equality:
            lines.append(
                Line(math("{} = 0", side), note=words("with ") + price + words(" of either sign"))
            )
        else:
            lines.append(Line(math("{} ≤ 0", side), note=words("with ") + math("{} ≥ 0", price)))
        terms.append(writer.inner(block, excess))
    yield say(
        "Move each constraint to one side, and give it a multiplier: the price of breaking it.",
        title="The multipliers",
    )
    yield Display(lines)
    yield say(
        "Add each left side, times its multiplier, to the objective. At a feasible point no added "
        "term is positive, so there $L$ is at most the objective.",
        title="The Lagrangian",
    )
    yield _equation("L", summed([*writer.objective(subject.primal.objective), *terms]))


def _gradient(writer: Writer, step: Step) -> Math:
    index = writer.index(step.variable)
    name = partial(writer.unknown(step.variable), not index and step.variable.items is not None)
    return math("{} = {} = 0", name, writer.expression(step.gradient, index))


def _stationarity(subject: Subject) -> Iterator[Item]:
    writer, title = subject.writer, "Stationarity"
    if not subject.has_dual:
        yield say(
            "The objective is convex only where the equalities hold, so $L$ has no least value and "
            "gives no useful dual. The KKT conditions still decide the optimum, and the first is "
            "that the gradient of $L$ is 0.",
            title=title,
        )
        yield show(*(_gradient(writer, step) for step in subject.derivation.steps))
        return
    yield say(
        "The dual function $g$ is the least value of $L$ over the unknowns, with the multipliers "
        "held fixed. $L$ is convex, so we set its gradient to 0.",
        title=title,
    )
    said = set()
    for step in subject.derivation.steps:
        name, index = writer.unknown(step.variable), writer.index(step.variable)
        results = []
        if step.solved and step.solution:
            solution = writer.expression(step.solution, index)
            results.append(math("{} = {}", writer.unknown(step.solved, index), solution))
        if step.constraint:
            results.append(writer.relation(step.constraint.relation, index))
        if step.rule is Rule.SUBSTITUTE:
            yield say("$L$ is quadratic in {}, and we can solve for it:", name)
        elif step.rule is Rule.KEEP:
            yield say(
                "To solve for {} we would need an inverse. Instead we keep this equation as a "
                "constraint of the dual, with a new letter for the unknown:",
                name,
            )
        elif step.rule is Rule.EQUALITY:
            yield say(
                "$L$ is linear in {}, so it falls without limit unless the slope is 0. That is a "
                "constraint on the multipliers:",
                name,
            )
        elif step.rule in said:
            yield say("The same goes for {}:", name)
        else:
            assert step.solved is not None
            yield say(
                "$L$ is linear in {}, so its slope must be 0. That fixes {}, and all that remains "
                "of {} is an inequality:",
                name,
                writer.unknown(step.solved),
                math("{} ≥ 0", writer.unknown(step.solved)),
            )
        said.add(step.rule)
        yield Display([Line(_gradient(writer, step)), *(Line(math(" ⇒ ") + r) for r in results)])


def _substitution(subject: Subject) -> Iterator[Item]:
    writer, primal, steps = subject.writer, subject.primal, subject.derivation.steps
    constraints = list(primal.constraints)
    slopes = {
        block: slope(primal.objective.linear, constraints, block) for block in primal.variables
    }
    linear = {block: writer.inner(block, q) for block, q in slopes.items() if q.terms}
    rest = writer.products(slope(primal.objective.linear, constraints, None).terms, WHOLE)
    squares = writer.objective(Objective(primal.objective.squares))
    yield say("Collect the terms of $L$ by unknown.", title="Substitution")
    yield _equation("L", summed([*squares, *linear.values(), *rest]))
    flat, curved = (
        [letter(step.variable.symbol) for step in steps if step.rule in rules]
        for rules in ((Rule.EQUALITY, Rule.INEQUALITY), (Rule.SUBSTITUTE, Rule.KEEP))
    )
    if flat:
        yield say_all("The slope is 0 for {}, so that part of $L$ vanishes.", flat)
    # Where Wv + q = 0, the linear term qᵀv is −vᵀWv.
    folded = [
        math("{} = {}", summed([linear[v]]), summed([Product(Fraction(-2)).times(square)]))
        for square, (inside, _) in zip(squares, primal.objective.squares, strict=True)
        if len(inside.terms) == 1 and (v := inside.terms[0].variable) in linear
    ]
    if folded:
        yield say("By stationarity,")
        yield show(*folded)
    yield say_all("Substituting for {} then leaves", curved) if curved else say("That leaves")
    yield _equation("g", dual_function(subject, writer, expand=False))


def _dual(subject: Subject) -> Iterator[Item]:
    writer, derivation = subject.writer, subject.derivation
    limits = {
        price: step.constraint.relation.right
        for price, step in capped_prices(subject).items()
        if step.constraint
    }
    lines = []
    for constraint in derivation.dual.constraints:
        (left, _, right), index = constraint.relation, writer.index(constraint.multiplier.block)
        formula = writer.relation(constraint.relation, index)
        block = left.terms[0].variable if len(left.terms) == 1 else None
        if block in limits and not right.terms and constraint.relation.sign == "≥":
            formula = math(
                "0 ≤ {} ≤ {}", writer.unknown(block), writer.expression(limits[block], index)
            )
        elif block in limits and right is limits[block]:
            continue
        lines.append(_for_all(formula, index))
    yield say_all(
        "Each value of $g$ is a lower bound on the primal's minimum. The dual looks for the best "
        "bound, over {}, under the conditions that we met on the way.",
        [letter(block.symbol) for block in derivation.dual.variables],
        "The dual",
    )
    yield _program("maximise", dual_function(subject, writer), lines)


def _kernel(subject: Subject) -> Iterator[Item]:
    problem, writer = subject.problem, replace(subject.writer, kernel=True)
    if problem.points is None:
        return
    if problem.weights is None:
        yield say(
            "This dual needs the coordinates of the points, and not only their inner products. So "
            "no kernel can take their place.",
            title="No kernel",
        )
        return
    yield say(
        "The dual sees the points only through the inner products {}. "
        + (
            "The kernel gives these as $K(xᵢ,xⱼ)$, so we never need $φ$ itself."
            if problem.has_kernel
            else "Any kernel $K(xᵢ,xⱼ)$ can take their place."
        )
        + " The same holds for the function $f$ that we learn." * (problem.decision is not None),
        joined("·", map(writer.point, "ij")),
        title="The kernel",
    )
    lines = [math("g = {}", dual_function(subject, writer))]
    if problem.decision is not None:
        solution = subject.derivation.recovery[problem.weights.name]
        f = problem.decision.substitute(problem.weights, solution)
        lines.append(math("f(xᵢ) = {}", writer.expression(f, "i")))
    yield show(*lines)


def _equation(name: str, formula: Math) -> Display:
    return show(math("{} = {}", letter(name), formula))
