"""The dual as a textbook prints it: set the gradient of the Lagrangian to 0, block by block.

Write L = Σᵥ (½(v − p)ᵀW(v − p) + qᵥᵀv) + r, where v runs over the blocks of variables, and the
slope qᵥ and the rest r are affine in the multipliers. One of four rules then takes each block.

For the Lagrangian dual, see Boyd and Vandenberghe (2004), Convex Optimization, chapter 5.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.language import formulas
from svmqp.language.blocks import Block
from svmqp.language.expressions import ONE, Expression, Objective, Relation, Square, Term, unknown
from svmqp.language.formulation import Constraint, Formulation, nonnegative
from svmqp.language.printing import to_text
from svmqp.language.products import has_inverse
from svmqp.language.symbols import Coefficient

_MINUS_HALF = Coefficient(Fraction(-1, 2))


class Rule(Enum):
    """What becomes of a block v when the gradient W(v − p) + q is set to 0."""

    SUBSTITUTE = 1  # W is definite: v = p − W⁻¹q goes back into L
    EQUALITY = 2  # there is no W: q = 0 is a constraint on the multipliers
    INEQUALITY = 3  # as 2, but v has a sign constraint, whose multiplier is dropped
    KEEP = 4  # W is singular: u = v − p stays as a variable, with Wu + q = 0


@dataclass(frozen=True, eq=False)
class Step:
    """One block of the primal's variables, and the rule that takes it.

    `gradient` is that of L in this block. It is 0 where the block `solved` equals `solution`:
    that is the variable itself under rule 1, and the multiplier of the `sign` constraint under
    rule 3. Rules 2 to 4 leave a `constraint` in the dual, whose multiplier is the variable again.
    """

    variable: Block
    rule: Rule
    gradient: Expression
    solved: Block | None = None
    solution: Expression | None = None
    sign: Constraint | None = None
    constraint: Constraint | None = None


@dataclass(frozen=True, eq=False)
class Derivation:
    """From the `primal` to the `dual` by these `steps`. The dual minimises −g(multipliers).

    `recovery` holds each variable and multiplier of the primal, in terms of those of the dual.
    """

    primal: Formulation
    steps: tuple[Step, ...]
    dual: Formulation
    recovery: Mapping[str, Expression]

    def recover(self, z: np.ndarray, without: Block | None = None) -> dict[str, Any]:
        """The primal's unknowns by name, from the dual's (x, λ, ν) in floats or in Fractions."""
        values = {name: z[place] for name, place in self.dual.layout.places().items()}
        wanted = (name for name in self.recovery if without is None or name != without.name)
        return {name: self.recovery[name].value(values, z.dtype == object) for name in wanted}


def is_separable(primal: Formulation) -> bool:
    """Whether each square is of one block less a constant, and no block is in two of them."""
    return not _tied_squares(primal)


def _tied_squares(primal: Formulation) -> list[Square]:
    """The squares that are not separable. Their blocks all stay in the dual, by rule 4."""
    squares = primal.objective.squares
    uses = Counter(v for inside, _ in squares for _, v in inside.terms if v)
    return [
        square
        for square in squares
        if [(M, uses[v]) for M, v in square.expression.terms if v] != [(ONE, 1)]
    ]


def derive_dual(primal: Formulation, exact: bool = False, substitute: bool = True) -> Derivation:
    """Apply the rules to each block. `exact` decides in Fractions if W is definite.

    Without `substitute`, rule 4 stands in for rule 1. That dual is larger, but forms no Q, which
    would square the condition number.
    """
    tied = _tied_squares(primal)
    curved = {v for inside, _ in tied for _, v in inside.terms}
    curvature = {
        v: (W, -_part(inside, False))
        for inside, W in primal.objective.squares
        for _, v in inside.terms
        if v and v not in curved
    }
    plan = [
        (block, Rule.KEEP, None)
        if block in curved
        else (block, *_choose(primal, block, curvature.get(block, (None,))[0], exact, substitute))
        for block in primal.variables
    ]
    dropped = {sign.rows.name for _, _, sign in plan if sign}
    if len(dropped) == len(primal.constraints) and all(rule != Rule.KEEP for _, rule, _ in plan):
        # No variable would be left, and a QP needs one.
        plan, dropped = [(block, Rule.KEEP, None) for block in primal.variables], set()
    kept = [c for c in primal.constraints if c.rows.name not in dropped]
    kept.sort(key=lambda constraint: constraint.is_equality)

    recovery = {c.multiplier.block.name: c.multiplier for c in kept}
    objective = Objective(linear=-slope(primal.objective.linear, kept, None))
    steps: list[Step] = []
    remaining = [block for block, rule, _ in plan if rule is Rule.KEEP]
    stand_ins = {block: _stand_in(block, primal, block is remaining[0]) for block in remaining}
    for inside, weight in tied:
        # With e = Mu + k, the least value of L has −½(Mu)ᵀW(Mu) + ½kᵀWk from this square.
        moved, fixed = _in_terms_of(_part(inside, True), stand_ins), _part(inside, False)
        halves = (Term(_MINUS_HALF.times(M)) for _, M, _ in Square(fixed, weight).products())
        objective += Objective((Square(moved, weight),), Expression(tuple(halves), None))
    for block, rule, sign in plan:
        v, q = unknown(block), slope(primal.objective.linear, kept, block)
        W, p = curvature.get(block, (None, Expression((), v.size)))
        pull = _gradient(tied, block)
        gradient = pull + slope(primal.objective.linear, list(primal.constraints), block)
        step = Step(block, rule, (v - p).after(W, v.size) + gradient if W else gradient, sign=sign)
        for centre, _ in p.terms:
            objective -= q.after(centre.T, None)
        if rule is Rule.SUBSTITUTE and W:
            objective += Objective((Square(_leading_plus(q), W.inverse()),))
            recovery[block.name] = p - q.after(W.inverse(), v.size)
            step = replace(step, solved=block, solution=recovery[block.name])
        elif sign:
            # The sign constraint is gv ≤ 0, and so q + gμ = 0.
            factor = -sign.relation.excess.terms[0].coefficient.inverse()
            price = recovery[sign.multiplier.block.name] = q.after(factor, v.size)
            constraint = _stationarity(block, _balanced(-price, "≤"))
            recovery[block.name] = v.after(factor, v.size)
            step = replace(
                step, solved=sign.multiplier.block, solution=price, constraint=constraint
            )
        else:
            if rule is Rule.KEEP:
                u, q = stand_ins[block], _in_terms_of(pull, stand_ins) + q
                if W:
                    objective, q = objective + Objective((Square(u, W),)), u.after(W, v.size) + q
            recovery[block.name] = v + p
            step = replace(step, constraint=_stationarity(block, _balanced(-q, "=")))
        steps.append(step)

    signed = [c.multiplier for c in kept if not c.is_equality]
    signs = [nonnegative(each, f"slack of {each.block.symbol}") for each in signed]
    dual = Formulation(
        objective,
        (*(u.block for u in stand_ins.values()), *(c.multiplier.block for c in kept)),
        (*signs, *(step.constraint for step in steps if step.constraint)),
    )
    return Derivation(primal, tuple(steps), dual, recovery)


def _choose(
    primal: Formulation, block: Block, W: Coefficient | None, exact: bool, substitute: bool
) -> tuple[Rule, Constraint | None]:
    """The rule for this block, and under rule 3 its sign constraint."""
    if W:
        if W.is_diagonal or not substitute:
            definite = substitute and _has_no_zero(W)
        else:  # a product of matrices is not inverted factor by factor
            definite = len(W.factors) == 1 and W.number > 0 and has_inverse(W.value(exact))
        return Rule.SUBSTITUTE if definite else Rule.KEEP, None
    for constraint in primal.constraints:
        terms = constraint.relation.excess.terms
        alone = len(terms) == 1 and terms[0].variable == block and terms[0].coefficient.is_diagonal
        if alone and not constraint.is_equality and _has_no_zero(terms[0].coefficient):
            return Rule.INEQUALITY, constraint
    return Rule.EQUALITY, None


def _has_no_zero(diagonal: Coefficient) -> bool:
    return diagonal.number != 0 and all(np.all(each.floats) for each in diagonal.symbols())


def _part(expression: Expression, variable: bool) -> Expression:
    """The terms that have a variable, or those that have none."""
    terms = (term for term in expression.terms if (term.variable is not None) == variable)
    return Expression(tuple(terms), expression.size)


def _gradient(squares: list[Square], block: Block) -> Expression:
    """That of the squares in this block: MᵀWe for each term Mv of each e."""
    gradient = Expression((), unknown(block).size)
    for inside, W in squares:
        for M, v in inside.terms:
            if v == block:
                gradient += inside.after(M.T.times(W), gradient.size)
    return gradient


def _in_terms_of(expression: Expression, stand_ins: Mapping[Block, Expression]) -> Expression:
    terms = (Term(M, v and stand_ins[v].block) for M, v in expression.terms)
    return Expression(tuple(terms), expression.size)


def slope(linear: Expression, constraints: list[Constraint], block: Block | None) -> Expression:
    """q, which multiplies this block in L. For None it is r, the terms that have no variable."""
    terms = [Term(M.T) for M, v in linear.terms if v == block]
    for constraint in constraints:
        excess = constraint.relation.excess
        terms += [Term(M.T, constraint.rows.multiplier) for M, v in excess.terms if v == block]
    return Expression(tuple(terms), unknown(block).size if block else None)


def _stationarity(block: Block, relation: Relation) -> Constraint:
    """The rows that a block leaves in the dual, named by their formula where that is short."""
    name, label = f"stationarity in {block.symbol}", f"stationarity in {block.label}"
    rows, (left, _, right) = replace(block, name=name, label=label, multiplier=block), relation
    unknowns = [(M, v) for M, v in left.terms + right.terms if v]
    if block.items is None:
        rows = replace(rows, label=to_text(formulas.relation(relation)))
    elif len(unknowns) == 1 and unknowns[0][0].is_diagonal and block.items == range(block.size):
        one = unknowns[0][1]
        rows = replace(
            rows, label=to_text(formulas.relation(relation)).replace(one.symbol, one.label, 1)
        )
    return Constraint(rows, relation)


def _stand_in(block: Block, primal: Formulation, is_first: bool) -> Expression:
    """The variable u of the dual, for a block that no other rule takes."""
    if is_first and block.label == "x{}" and "u" not in primal.layout.places():
        return unknown(replace(block, name="u", label="u{}"))
    return unknown(replace(block, name=f"u({block.symbol})", label=f"u({block.label})"))


def _leading_plus(expression: Expression) -> Expression:
    """The expression or its negative, whichever starts without a minus sign."""
    terms = expression.terms
    return -expression if terms and terms[0].coefficient.number < Fraction(0) else expression


def _balanced(excess: Expression, sign: Any) -> Relation:
    """excess ≤ 0 or excess = 0, with each negative term moved to the right: α ≤ C."""
    left, right = (
        Expression(tuple(t for t in excess.terms if side * t.coefficient.number > 0), excess.size)
        for side in (1, -1)
    )
    return Relation(left, sign, -right)
