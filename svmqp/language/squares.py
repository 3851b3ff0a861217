"""The products in an objective as squares ½eᵀWe, or the finding that it is not convex.

The rules of the dual want each square to hold one block. So the square of a vector such as Xw − t
gets a helper r = Xw − t. What is left is multiplied out, and its matrix P must be semidefinite.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
import scipy.sparse as sp

from svmqp.language.blocks import Block, spans
from svmqp.language.derived import picking, summed, unit, width_of
from svmqp.language.expressions import ONE, Expression, Objective, Square, Term, unknown
from svmqp.language.formulation import Piece
from svmqp.language.helpers import Helpers, is_nonnegative, not_convex
from svmqp.language.polynomials import Bilinear, NotQuadratic, Quadratic, collected
from svmqp.language.products import is_semidefinite, require_dense
from svmqp.language.symbols import Coefficient, ones

_TWO = Coefficient(Fraction(2))
_MOST_EXACT = 40  # rows of a P whose convexity is decided in fractions

# uᵀMv
Pair = tuple[Block, Coefficient, Block]


def objective_of(function: Quadratic, helpers: Helpers, is_checked: bool = False) -> Objective:
    """The function as squares and an affine part. If it `is_checked`, it is known to be convex."""
    helpers.require_convex(function.affine)
    for product in function.products:
        _require_rising(product, helpers)
    mark = helpers.mark()
    try:
        return _objective(function, helpers, is_checked, lift=True)
    except NotQuadratic:  # a square that was lifted may be what makes the rest convex
        helpers.undo(mark)
        return _objective(function, helpers, is_checked, lift=False)


def _require_rising(product: Bilinear, helpers: Helpers) -> None:
    """A helper may be squared only where the square grows with it, as max(0, z)² does."""
    found = {each.block: each for each in helpers.found}
    terms = product.left.terms + product.right.terms
    if inside := [found[v] for _, v in terms if v in found]:
        is_rising = product.left is product.right and is_nonnegative(product.weight)
        for M, v in terms:
            is_positive = v is None or (v in found and found[v].is_nonnegative)
            if not (is_rising and is_positive and is_nonnegative(M)):
                raise not_convex(inside[0])


def _objective(function: Quadratic, helpers: Helpers, is_checked: bool, lift: bool) -> Objective:
    squares, rest = [], []
    for product in function.products:
        weight, inside, other = product
        if not (lift and inside is other and is_nonnegative(weight)):
            rest.append(product)
        elif block := _alone(inside):
            is_negated = any(M.number < 0 for M, v in inside.terms if v)
            squares.append((block, Square(-inside if is_negated else inside, weight), product))
        elif inside.size and not _has_helper(inside):
            r = helpers.residual(inside)
            squares.append((r.block, Square(r, weight), product))
        else:
            rest.append(product)
    uses = Counter(block for block, _, _ in squares)
    uses.update(v for _, left, right in rest for _, v in left.terms + right.terms if v)
    kept = [Square(e, _TWO.times(W)) for block, (e, W), _ in squares if uses[block] == 1]
    rest += [product for block, _, product in squares if uses[block] > 1]
    pairs, linear = _multiplied_out(rest)
    terms = collected((*function.affine.terms, *linear))
    return Objective((*kept, *_squares(pairs, helpers, is_checked)), Expression(terms, None))


def _alone(inside: Expression) -> Block | None:
    """The block v, if the expression is ±v plus a constant."""
    terms = [term for term in inside.terms if term.variable]
    return terms[0].variable if [M for M, _ in terms] in ([ONE], [-ONE]) else None


def _has_helper(inside: Expression) -> bool:
    return any(v.is_helper for _, v in inside.terms if v)


def _multiplied_out(products: Sequence[Bilinear]) -> tuple[list[Pair], list[Term]]:
    pairs, linear = [], []
    for weight, left, right in products:
        for A, u in left.terms:
            for B, v in right.terms:
                M = A.T.times(weight).times(B)
                if u and v:
                    pairs.append((u, M, v))
                else:
                    linear.append(Term(M.T, u) if u else Term(M, v))
    return pairs, linear


def _squares(pairs: list[Pair], helpers: Helpers, is_checked: bool) -> Iterator[Square]:
    """One square for each block that no product ties to another, and one for all the rest."""
    tied = dict.fromkeys(block for u, _, v in pairs if u != v for block in (u, v))
    groups = [[u] for u in dict.fromkeys(u for u, _, _ in pairs) if u not in tied]
    for blocks in (*groups, [*tied]) if tied else groups:
        places = dict(spans(blocks))
        own = [(places[u], places[v], M) for u, M, v in pairs if u in places]
        size = sum(block.size for block in blocks) if blocks[1:] else width_of(blocks[0])
        W = _weight(own, size, helpers, is_checked)
        if not (is_checked or _is_semidefinite(W, size)):
            raise NotQuadratic(_not_convex(blocks, pairs))
        if W.number:
            yield Square(_end_to_end(places, size, helpers), W)


def _weight(
    pieces: list[Piece], size: int | None, helpers: Helpers, is_checked: bool
) -> Coefficient:
    """The symmetric W with ½vᵀWv = Σ vᵀMv. It keeps the letter Q of ½xᵀQx, if Q is symmetric."""
    (down, _, first), *others = pieces
    is_alone = not others and down.stop - down.start == (size or 1) and len(first.factors) <= 1
    if is_alone and (is_checked or first.is_diagonal or not abs((Q := first.value()) - Q.T).max()):
        return _TWO.times(first.T)
    is_whole = all(place == slice(0, size) for piece in pieces for place in piece[:2])
    if size and is_whole and all(M.is_diagonal for _, _, M in pieces):
        column = [
            (slice(0, size), slice(0, 1), _TWO.times(M).times(ones(size))) for _, _, M in pieces
        ]
        entries = summed(helpers.matrix_letter(), column, (size, None)).factors[0]
        return Coefficient(factors=(entries._replace(diagonal=True),))
    mirrored = pieces + [(across, down, M.T) for down, across, M in pieces]
    return summed(helpers.letter("PH") if size else helpers.matrix_letter(), mirrored, (size, size))


def _is_semidefinite(W: Coefficient, size: int | None) -> bool:
    if W.is_diagonal:
        return is_nonnegative(W)
    value = W.value((size or 1) <= _MOST_EXACT and all(each.is_exact for each in W.symbols()))
    if sp.issparse(value):
        require_dense(*value.shape)
        value = value.toarray()
    return is_semidefinite(np.atleast_2d(value))


def _end_to_end(places: dict[Block, slice], size: int | None, helpers: Helpers) -> Expression:
    if size is None or len(places) == 1:
        return unknown(*places)
    terms = []
    for block, place in places.items():
        entries = range(place.start + 1, place.stop + 1)
        is_scalar = block.items is None
        E = (
            unit(entries[0], size)
            if is_scalar
            else picking(helpers.matrix_letter(), entries, size).T
        )
        terms.append(Term(E, block))
    return Expression(tuple(terms), size)


def _not_convex(blocks: list[Block], pairs: list[Pair]) -> str:
    reason = "The objective curves the wrong way: a minimum must be convex, and a maximum concave."
    for u, _, v in pairs:
        if u != v and u in blocks:
            return (
                f"{reason} It has a product of the unknowns {u.symbol} and {v.symbol}. "
                "If one of them is data, give its value."
            )
    return f"{reason} Check the signs of the squares in {blocks[0].symbol}."
