"""Complementary slackness in symbols, and the rules that follow from it."""

from collections.abc import Iterator

import numpy as np

from svmqp.language.blocks import Block
from svmqp.language.duality import Rule, Step
from svmqp.language.expressions import ONE, Expression, Relation
from svmqp.language.formulation import Constraint
from svmqp.language.tree import Indexed, Name, Node
from svmqp.problems.problem import Problem
from svmqp.worked.page.items import Display, DisplayLine, Item, say, show
from svmqp.worked.page.trees import FLIPPED, ZERO, equal, relation
from svmqp.worked.symbols.terms import WHOLE, Writer, bracketed, of, summed

_STRICT = {"≤": "<", "≥": ">"}


def slackness(writer: Writer) -> Iterator[Item]:
    """Each product that must be 0, and what follows from it."""
    problem = writer.problem
    inequalities = [each for each in problem.formulation.constraints if not each.is_equality]
    if not inequalities:
        return
    yield say(
        "At the optimum $L$ equals the objective, so each term with a multiplier is 0. An "
        "inequality is therefore active, which means that it holds with equality, or its "
        "multiplier is 0.",
        title="Complementary slackness",
    )
    yield show(*(_product(writer, constraint) for constraint in inequalities))
    capped = capped_multipliers(problem)
    signs = {step.solved: step for step in problem.derivation.steps if step.rule is Rule.INEQUALITY}
    for constraint in inequalities:
        block = constraint.multiplier.block
        if block in capped:
            yield from _three_cases(writer, constraint, capped[block])
        elif block not in signs:
            yield say("For {} that gives two rules:", _entry(writer, block))
            yield _two_cases(writer, block, constraint.relation)
        elif (step := signs[block]) not in capped.values() and constraint.relation.sign == "≥":
            assert step.constraint is not None
            text = "With the formula for {} from stationarity, that gives two rules for {}:"
            yield say(text, _entry(writer, block), _entry(writer, step.variable))
            yield _two_cases(writer, step.variable, step.constraint.relation)


def capped_multipliers(problem: Problem) -> dict[Block, Step]:
    """Each multiplier α ≥ 0 with the step that leaves α ≤ C, for a constant C > 0.

    The variable of such a step is the slack of α's constraint.
    """
    signed = {c.multiplier.block for c in problem.formulation.constraints if not c.is_equality}
    capped = {}
    for step in problem.derivation.steps:
        if step.constraint is None or step.sign is None or step.sign.relation.sign != "≥":
            continue
        left, _, right = step.constraint.relation
        if len(left.terms) == 1 and not any(term.variable for term in right.terms):
            ((M, block),) = left.terms
            if block and block in signed and M == ONE and np.all(right.value({}) > 0):
                capped[block] = step
    return capped


def _three_cases(writer: Writer, constraint: Constraint, step: Step) -> Iterator[Item]:
    assert step.solved and step.solution and step.constraint
    (left, sign, right), index = constraint.relation, writer.index(step.variable)
    zero, block = Expression((), left.size), constraint.multiplier.block
    bare = Relation(
        left.substitute(step.variable, zero), sign, right.substitute(step.variable, zero)
    )
    name, slack = _entry(writer, block), _entry(writer, step.variable)
    limit = _side(writer, block, step.constraint.relation.right)
    since = equal(writer.unknown(step.solved), writer.expression(step.solution, index))
    yield say("Since {}, there are three cases for {}:", since, name)
    cases = [
        (equal(name, ZERO), "=", sign),
        (relation(ZERO, "<", name, "<", limit), "=", "="),
        (equal(name, limit), "≥", FLIPPED[sign]),
    ]
    lines = [
        [case, relation(slack, to, ZERO), _row(writer, block, bare, so)] for case, to, so in cases
    ]
    yield Display([DisplayLine(line, implies=True) for line in lines], "aside")


def _two_cases(writer: Writer, block: Block, stated: Relation) -> Display:
    """What follows where `block` ≥ 0 times the slack of the relation is 0."""
    name = _entry(writer, block)
    active, idle = (_row(writer, block, stated, sign) for sign in ("=", _STRICT[stated.sign]))
    lines = [[relation(name, ">", ZERO), active], [idle, equal(name, ZERO)]]
    return Display([DisplayLine(line, implies=True) for line in lines], "aside")


def _product(writer: Writer, constraint: Constraint) -> Node:
    block, (left, sign, right) = constraint.multiplier.block, constraint.relation
    slack = left - right if sign == "≥" else right - left
    if _is_picked(writer, block, slack):
        entry = of(_side(writer, block, slack))
    else:
        entry = bracketed(writer.products(slack.terms, _index(writer, block)))
    return equal(summed([of(_entry(writer, block)).times(entry)]), ZERO)


def _row(writer: Writer, block: Block, stated: Relation, sign: str) -> Node:
    """One row of the relation, with this sign."""
    if writer.points is not None or block.items is None:
        return writer.relation(stated, writer.index(block), sign)
    return relation(_side(writer, block, stated.left), sign, _side(writer, block, stated.right))


def _side(writer: Writer, block: Block, side: Expression) -> Node:
    if _is_picked(writer, block, side):
        return Indexed(writer.expression(side, WHOLE), (Name("i"),))
    return writer.expression(side, _index(writer, block))


def _is_picked(writer: Writer, block: Block, side: Expression) -> bool:
    """Whether an entry of this side, in matrix notation, must be written as (Gx)ᵢ."""
    is_whole = writer.points is None and block.items is not None
    factors = (term.coefficient.factors for term in side.terms)
    return is_whole and any(f and not (f[0].is_ones and not f[0].transposed) for f in factors)


def _index(writer: Writer, block: Block) -> str:
    return WHOLE if block.items is None else writer.index(block) or "i"


def _entry(writer: Writer, block: Block) -> Node:
    return writer.unknown(block, _index(writer, block))
