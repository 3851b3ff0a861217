"""The proof that a solution is optimal: the KKT conditions, and both objectives."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.errors import SolverError
from svmqp.language.duality import Rule
from svmqp.language.expressions import Objective
from svmqp.worked.arithmetic import Arithmetic
from svmqp.worked.formulas import summed
from svmqp.worked.instance import Instance, at, letters
from svmqp.worked.notation import Math, joined, letter, math, signed_sum, words
from svmqp.worked.page import Display, Grid, Item, named, say, show
from svmqp.worked.symbolic import dual_function, partial

MOST_DUAL_VARIABLES = 8  # a larger dual is not multiplied out


def kkt_conditions(instance: Instance, write: Arithmetic, z: np.ndarray) -> Iterator[Item]:
    """Each condition, with the numbers in it."""
    require_optimal(instance, z)
    title, pairs = "The KKT conditions", [*zip(write.names, instance.gradient, strict=False)]
    if w := instance.subject.eliminated:
        text = "Stationarity in {} holds, because we built it into the equations."
        text += " With the solution put in, each other derivative of $L$ is 0 too." * bool(pairs)
        yield say(text, letter(w.symbol), title=title)
    else:
        text = "Stationarity holds: with the solution put in, each derivative of $L$ is 0."
        yield say(text, title=title)
    if pairs:
        yield Display(
            [named(partial(v), math("{} = 0", write.filled_in(row, z))) for v, row in pairs]
        )
    if not instance.rows:
        return
    has_inequalities = any(row.sign != "=" for row in instance.rows)
    yield say(
        "The table shows the other three. Each constraint holds (primal feasibility), no "
        "inequality has a negative multiplier (dual feasibility), and each slack times its "
        "multiplier is 0 (complementary slackness)."
        if has_inequalities
        else "Each constraint holds too. With equalities alone, there is no other condition."
    )
    table = [[*map(words, ("constraint", "holds", "slack", "multiplier", "product"))]]
    for row in instance.rows:
        sides = joined(
            f" {row.sign} ", (write.number(at(side, z)) for side in (row.left, row.right))
        )
        slack, j = at(row.slack, z), row.multiplier
        figures = write.number(slack), write.assignments(z, [j]), write.number(slack * z[j])
        table.append([row.name, sides, *figures])
    yield Grid(table)
    yield say(
        "That confirms the guess. " * has_inequalities
        + "The problem is convex, so a point that meets the KKT conditions is optimal."
    )


def objectives(instance: Instance, write: Arithmetic, z: np.ndarray) -> Iterator[Item]:
    """The primal's value and the dual's, each from its own formula."""
    subject, values = instance.subject, instance.values(z)
    formula = summed(subject.writer.objective(subject.primal.objective))
    primal = _parts(instance.objective, values)
    lines = [named(words("primal"), _evaluated(write, formula, primal))]
    if not subject.has_dual:
        yield say("The least value of the objective is", title="The objective")
        yield show(lines[0].formula)
        return
    dual, kept = subject.derivation.dual, _kept(instance, values)
    parts = [-part for part in _parts(dual.objective, values | kept)]
    if sum(parts) != sum(primal):
        raise SolverError("The worked solution failed its own check of the gap. Use certify.")
    title, names = "Both objectives", letters(dual.variables, instance.first_index)
    if len(names) <= MOST_DUAL_VARIABLES and not instance.aliases:
        yield say("With our numbers, the dual function is", title=title)
        g = Arithmetic(write.exact, names).polynomial(dual.objective, dual.variables, -1)
        yield show(math("g = {}", g))
        title = ""
    where = ", where the dual's new letter is the primal's unknown again" * bool(kept)
    yield say(f"At the solution{where}, the two objectives are", title=title)
    parts.sort(key=lambda part: part < 0)
    g = dual_function(subject, subject.writer, expand=False)
    yield Display([*lines, named(words("dual"), _evaluated(write, g, parts))])
    yield say("They are equal, so the duality gap is 0: no feasible point can do better.")


def require_optimal(instance: Instance, z: np.ndarray) -> None:
    """Check the very rows that are printed, so that no sentence says what is not so."""
    holds = not any(at(row, z) for row in instance.gradient)
    for row in instance.rows:
        slack, price = at(row.slack, z), z[row.multiplier]
        holds &= slack == 0 if row.sign == "=" else min(slack, price) == 0
    if not holds:
        raise SolverError("The worked solution failed its own check of KKT. Use certify.")


def _kept(instance: Instance, values: dict[str, Any]) -> dict[str, Any]:
    """The value of each variable u of the dual that stands for one of the primal."""
    derivation = instance.subject.derivation
    kept = (step.variable for step in derivation.steps if step.rule is Rule.KEEP)
    return {
        u.name: values[v.name]
        - derivation.recovery[v.name].value({v.name: 0 * values[v.name]}, True)
        for v, u in zip(kept, derivation.dual.variables, strict=False)
    }


def _parts(objective: Objective, values: dict[str, Any]) -> list[Fraction]:
    """The value of each square, and of all the rest."""
    parts = [Objective((square,)).value(values, True) for square in objective.squares]
    return parts + [objective.linear.value(values, True)] * bool(objective.linear.terms)


def _evaluated(write: Arithmetic, formula: Math, parts: list[Fraction]) -> Math:
    terms = signed_sum((part < 0, write.number(abs(part))) for part in parts)
    return math("{} = {}", formula, _chain(terms, write.number(sum(parts))))


def _chain(terms: Math, total: Math) -> Math:
    return total if terms.text == total.text else math("{} = {}", terms, total)
