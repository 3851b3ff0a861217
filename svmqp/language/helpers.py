"""Lifting: a helper variable u takes the place of |e|, of a norm, of a max or of a min.

Linear rows keep u above what it stands for, as e ≤ u and −e ≤ u do for |e|. That is the same
problem wherever a smaller u is never worse: in a minimum, or on the small side of ≤. For a min it
is the other way round. Anywhere else the problem is not convex.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from svmqp.display.letters import spelled, symbol_of
from svmqp.language.blocks import Block, numbered_block
from svmqp.language.expressions import Expression, Relation, total, unknown
from svmqp.language.formulation import Constraint
from svmqp.language.polynomials import NotQuadratic
from svmqp.language.printing import to_text
from svmqp.language.symbols import Coefficient
from svmqp.language.tree import Node


class Helper(NamedTuple):
    """The `block` that stands for a `node`, and the `relations` that tie it to that.

    `side` is 1 if it lies above a convex function, −1 if below a concave one, and 0 if it is equal.
    """

    block: Block
    node: Node | None
    relations: tuple[Relation, ...]
    side: int
    is_nonnegative: bool = False


class Helpers:
    """The helpers of one problem, under letters that are not `taken`."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = {symbol_of(name).rstrip("0123456789*⁺⁻") for name in taken}
        self.found: list[Helper] = []
        self.split: dict[object, Expression] = {}  # w⁺ + w⁻, under the terms of w⁺ − w⁻
        self._matrices = count(1)

    def mark(self) -> int:
        """The state to go back to by `undo`."""
        return len(self.found)

    def undo(self, mark: int) -> None:
        """Forget the helpers that were added since."""
        self.taken -= {each.block.symbol for each in self.found[mark:]}
        del self.found[mark:]

    def letter(self, wanted: str) -> str:
        """The first of these letters that is free, or else the first with a number."""
        numbered = (f"{wanted[0]}_{word}" for word in map(_as_letters, count(1)))
        letter = next(each for each in chain(wanted, numbered) if each not in self.taken)
        self.taken.add(letter)
        return letter

    def matrix_letter(self) -> str:
        """A name for numbers that the text has no letter for."""
        return f"M{next(self._matrices)}"

    def variable(self, letters: str, size: int | None) -> Expression:
        """A new block."""
        letter = self.letter(letters)
        return unknown(
            replace(numbered_block(spelled(letter), size, symbol=letter), is_helper=True)
        )

    def absolute(self, inside: Expression, node: Node) -> Expression:
        """|e|, entry by entry."""
        if inside.terms in self.split:
            return self.split[inside.terms]
        return self._bound("max", [inside, -inside], inside.size, node, True)

    def norm(self, inside: Expression, order: str, node: Node) -> Expression:
        """‖e‖₁ or ‖e‖∞."""
        if order == "∞":
            return self._bound("max", [inside, -inside], None, node, True)
        return total(self.absolute(inside, node))

    def extreme(
        self, function: str, parts: Sequence[Expression], of_all: bool, node: Node
    ) -> Expression:
        """The max or the min: `of_all` entries, or else entry by entry."""
        size = None if of_all else next((part.size for part in parts if part.size), None)
        is_hinge = function == "max" and any(not part.terms for part in parts)
        return self._bound(function, parts, size, node, is_hinge)

    def residual(self, inside: Expression) -> Expression:
        """r = e, so that the square of e holds one block."""
        r = self.variable("rsqpd", inside.size)
        self.found.append(Helper(r.block, None, (Relation(inside, "=", r),), 0))
        return r

    def constraints(self) -> list[Constraint]:
        """The rows of all helpers, each with a multiplier of its own."""
        rows = []
        for block, _, relations, _, _ in self.found:
            for position, relation in enumerate(relations, 1):
                letter = self.letter("νηζ" if relation.sign == "=" else "μβγδκστω")
                size = relation.left.size
                price = numbered_block(spelled(letter), size, symbol=letter)
                name = f"definition of {block.symbol}"
                name = name if len(relations) == 1 else f"bound {position} of {block.symbol}"
                label = name if size is None else f"{name}, row {{}}"
                named = Block(name, label, price.items, False, replace(price, is_helper=True), True)
                rows.append(Constraint(named, relation))
        return rows

    def require_convex(self, smaller_is_better: Expression, is_equality: bool = False) -> None:
        """Refuse a helper that this expression would push the wrong way."""
        helpers = {each.block: each for each in self.found if each.side}
        for M, v in smaller_is_better.terms:
            if v in helpers and (is_equality or not is_nonnegative(M, helpers[v].side)):
                raise not_convex(helpers[v])

    def require_convex_rows(self) -> None:
        """The same for one helper inside another, as in max(0, |x| − 1)."""
        for helper in self.found:
            for relation in helper.relations:
                others = tuple(t for t in relation.excess.terms if t.variable != helper.block)
                self.require_convex(Expression(others, None), relation.sign == "=")

    def _bound(
        self, function: str, parts: Sequence[Expression], size: int | None, node: Node, plus: bool
    ) -> Expression:
        u, side = self.variable("uvszqp", size), 1 if function == "max" else -1
        relations = tuple(
            Relation(u.spread(part.size), "≥" if side > 0 else "≤", part.spread(size))
            for part in parts
        )
        self.found.append(Helper(u.block, node, relations, side, plus))
        return u


def is_nonnegative(coefficient: Coefficient, sign: int = 1) -> bool:
    """Whether `sign` times each entry is ≥ 0."""
    value = coefficient.value() * sign
    return bool(np.min(value.data if hasattr(value, "nnz") else value, initial=0) >= 0)


def not_convex(helper: Helper) -> NotQuadratic:
    """The reason that a helper cannot stand where it does."""
    assert helper.node is not None
    goal, sign = ("minimised", "<=") if helper.side > 0 else ("maximised", ">=")
    return NotQuadratic(
        f"{to_text(helper.node):.60} makes this problem non-convex. It can be {goal}, or stand on "
        f"the left of {sign}, with a positive factor.",
        helper.node.at,
    )


def _as_letters(number: int) -> str:
    """a, b, …, h, aa, ab, …: a subscript that cannot be taken for an index."""
    before, last = divmod(number - 1, 8)
    return (_as_letters(before) if before else "") + "abcdefgh"[last]
