"""The cases of complementary slackness, in symbols."""

from collections.abc import Iterator

import numpy as np

from svmqp.language.blocks import Block
from svmqp.language.duality import Rule, Step
from svmqp.language.expressions import ONE, Expression, Relation
from svmqp.language.formulation import Constraint
from svmqp.worked.formulas import FLIPPED, WHOLE, Writer, bracketed, of, summed
from svmqp.worked.notation import Math, letter, math
from svmqp.worked.page import Display, Item, Line, say, show
from svmqp.worked.subject import Subject

_STRICT = {"≤": "<", "≥": ">"}


def cases(subject: Subject) -> Iterator[Item]:
    """Each product that must be 0, and what follows from it."""
    writer, steps = subject.writer, subject.derivation.steps
    inequalities = [each for each in subject.primal.constraints if not each.is_equality]
    if not inequalities:
        return
    yield say(
        "At the optimum $L$ equals the objective, so each term that we added is 0. An inequality "
        "is therefore active, which means that it holds with equality, or its multiplier is 0.",
        title="Complementary slackness",
    )
    yield show(*(_product(writer, constraint) for constraint in inequalities))
    limited = capped_prices(subject)
    signs = {step.solved: step for step in steps if step.rule is Rule.INEQUALITY}
    for constraint in inequalities:
        price = constraint.multiplier.block
        if price in limited:
            yield from _three_cases(writer, constraint, limited[price])
        elif price in signs:
            if signs[price] not in limited.values():
                yield from _sign_cases(writer, signs[price])
        else:
            yield say("For {} that gives two rules:", _entry(writer, price))
            yield _two_cases(writer, price, constraint.relation)


def capped_prices(subject: Subject) -> dict[Block, Step]:
    """Each multiplier α ≥ 0 with the step that leaves α ≤ C, for a constant C > 0.

    The variable of such a step is the slack of α's constraint.
    """
    signed = {each.multiplier.block for each in subject.constraints if not each.is_equality}
    capped = {}
    for step in subject.derivation.steps:
        if step.constraint is None or step.sign is None or step.sign.relation.sign != "≥":
            continue
        left, _, right = step.constraint.relation
        if len(left.terms) == 1 and not any(term.variable for term in right.terms):
            ((M, price),) = left.terms
            if price and price in signed and M == ONE and np.all(right.value({}) > 0):
                capped[price] = step
    return capped


def _three_cases(writer: Writer, constraint: Constraint, step: Step) -> Iterator[Item]:
    assert step.solved and step.solution and step.constraint
    (left, sign, right), index = constraint.relation, writer.index(step.variable)
    zero = Expression((), left.size)
    bare = Relation(
        left.substitute(step.variable, zero), sign, right.substitute(step.variable, zero)
    )
    price, slack = writer.unknown(constraint.multiplier.block), writer.unknown(step.variable)
    limit = writer.expression(step.constraint.relation.right, index)
    yield say(
        "Since {}, there are three cases for {}:",
        math("{} = {}", writer.unknown(step.solved), writer.expression(step.solution, index)),
        price,
    )
    rows = [
        (math("{} = 0", price), "=", sign),
        (math("0 < {} < {}", price, limit), "=", "="),
        (math("{} = {}", price, limit), "≥", FLIPPED[sign]),
    ]
    yield Display(
        [
            Line(math(f" ⇒ {{}} {to} 0,  {{}}", slack, writer.relation(bare, index, so)), case)
            for case, to, so in rows
        ]
    )


def _sign_cases(writer: Writer, step: Step) -> Iterator[Item]:
    assert step.constraint and step.solved and step.sign
    if step.sign.relation.sign == "≥":
        text = "Stationarity gave us {}, which turns its condition into two rules for {}:"
        yield say(text, _entry(writer, step.solved), _entry(writer, step.variable))
        yield _two_cases(writer, step.variable, step.constraint.relation)


def _two_cases(writer: Writer, block: Block, relation: Relation) -> Display:
    """What follows where `block` ≥ 0 times the slack of the relation is 0."""
    name = _entry(writer, block)
    active, idle = (_row(writer, block, relation, s) for s in ("=", _STRICT[relation.sign]))
    return show(math("{} > 0 ⇒ {}", name, active), math("{} ⇒ {} = 0", idle, name))


def _product(writer: Writer, constraint: Constraint) -> Math:
    block, (left, sign, right) = constraint.multiplier.block, constraint.relation
    slack = left - right if sign == "≥" else right - left
    if _needs_brackets(writer, block, slack):
        entry = of(_picked(writer.expression(slack, WHOLE)))
    else:
        entry = bracketed(writer.products(slack.terms, _index(writer, block)))
    return math("{} = 0", summed([of(_entry(writer, block)).times(entry)]))


def _row(writer: Writer, block: Block, relation: Relation, sign: str) -> Math:
    """One row of the relation, with this sign."""
    if writer.points is not None or block.items is None:
        return writer.relation(relation, writer.index(block), sign)
    left, right = (
        _picked(writer.expression(side, WHOLE))
        if _needs_brackets(writer, block, side)
        else writer.expression(side, "i")
        for side in (relation.left, relation.right)
    )
    return math(f"{{}} {sign} {{}}", left, right)


def _needs_brackets(writer: Writer, block: Block, side: Expression) -> bool:
    """Whether an entry of this side, in matrix notation, must be written as (Gx)ᵢ."""
    is_whole = writer.points is None and block.items is not None
    return is_whole and any(term.coefficient.factors for term in side.terms)


def _picked(vector: Math) -> Math:
    return math("{}ᵢ" if len(vector.atoms) == 1 else "({})ᵢ", vector)


def _index(writer: Writer, block: Block) -> str:
    return WHOLE if block.items is None else writer.index(block) or "i"


def _entry(writer: Writer, block: Block) -> Math:
    return letter(block.symbol, _index(writer, block))
