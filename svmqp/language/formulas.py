"""The way back: a formulation as a tree, in matrix notation, which `printing` then writes."""

from fractions import Fraction
from functools import reduce

from svmqp.language import tree
from svmqp.language.expressions import Expression, Objective, Relation, Square
from svmqp.language.formulation import Formulation
from svmqp.language.symbols import Coefficient, Factor
from svmqp.language.tree import Iterated, Name, Negative, Node, Times, added, named, numeral


def program(formulation: Formulation) -> tree.Program:
    """The whole problem, as the minimum that it is held as."""
    constraints = tuple(relation(each.relation) for each in formulation.constraints)
    return tree.Program("min", objective(formulation.objective), constraints)


def objective(function: Objective) -> Node:
    """As ½‖w‖² + CΣξ."""
    return added([*map(_square, function.squares), *_terms(function.linear)])


def relation(stated: Relation) -> tree.Comparison:
    """As α ≤ C."""
    return tree.Comparison((expression(stated.left), expression(stated.right)), (stated.sign,))


def expression(affine: Expression) -> Node:
    """As Xw + b."""
    return added(_terms(affine))


def _terms(affine: Expression) -> list[Node]:
    return [_term(M, [named(v.symbol)] if v else []) for M, v in affine.terms]


def _square(square: Square) -> Node:
    (inside, W), e = square, expression(square.expression)
    half = Coefficient(W.number / 2, W.scalars)
    if W.factors:
        return _term(half, [tree.Transpose(e), *map(_factor, W.factors), e])
    return _term(half, [tree.Power(tree.Norm(e) if inside.size else e, numeral(2))])


def _term(M: Coefficient, last: list[Node]) -> Node:
    for factor in M.factors[::-1]:
        if factor.is_ones:  # 1 repeats a scalar, and 1ᵀ adds up
            last = [Iterated("Σ", (), _product(last))] if factor.transposed else last
        elif last and (factor.symbol.text, factor.transposed) == ("y", True):
            last = [Iterated("Σ", (), _product([*last, Name("y")]))]
        else:
            last = [_factor(factor), *last]
    above, below = (
        [named(f.symbol.text) for f in M.scalars if f.inverted == side] for side in (False, True)
    )
    size = abs(M.number)
    if below or (size.denominator > 1 and (above or size != Fraction(1, 2) or not last)):
        top = _product([*_whole(size.numerator), *above, *last])
        term: Node = tree.Quotient(top, _product([*_whole(size.denominator), *below]))
    else:
        term = _product([*_whole(size), *above, *last])
    return Negative(term) if M.number < 0 else term


def _whole(number: Fraction | int) -> list[Node]:
    return [] if number == 1 else [numeral(number)]


def _product(factors: list[Node]) -> Node:
    return reduce(Times, factors) if factors else numeral(1)


def _factor(factor: Factor) -> Node:
    node = named(factor.symbol.text)
    node = tree.Call("diag", (node,)) if factor.diagonal else node
    if factor.inverted:
        return tree.Power(node, numeral(-1))
    return tree.Transpose(node) if factor.transposed else node
