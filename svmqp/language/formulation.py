"""A QP in symbols, from which both its matrices and its formulas are made.

The variables are stacked into one vector x. The objective is a sum of weighted squares and linear
terms. A square ½‖Rx + r‖² adds RᵀR to P, Rᵀr to c and ½‖r‖² to d. Each constraint gives a block of
rows of Gx ≤ h or of Ax = k, and a ≥ constraint is multiplied by −1 first.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.language.blocks import Block, Layout, numbered_block, spans
from svmqp.language.expressions import Expression, Objective, Relation, unknown
from svmqp.language.products import require_dense
from svmqp.language.symbols import Coefficient, Symbol

# Up to this many entries, a full array is quicker to fill than a sparse one.
_SMALL = 20_000

# A coefficient, with the rows and the columns that it fills.
Piece = tuple[slice, slice, Coefficient]


class Constraint(NamedTuple):
    """A block of rows and the relation that they state."""

    rows: Block
    relation: Relation

    @property
    def multiplier(self) -> Expression:
        """Its block of multipliers."""
        assert self.rows.multiplier is not None
        return unknown(self.rows.multiplier)

    @property
    def is_equality(self) -> bool:
        """Whether these are rows of A, and not of G."""
        return self.relation.sign == "="


def rows(label: str, relation: Relation, multiplier: str, *, symbol: str = "") -> Constraint:
    """A block of constraints. `label` names each row, with {} for its number."""
    price = numbered_block(multiplier, relation.left.size, symbol=symbol)
    name = re.sub(r"( of \w+)? ?\{\}", "", label)  # "margin", from "margin of point {}"
    return Constraint(Block(name, label, price.items, multiplier=price), relation)


def nonnegative(variable: Expression, multiplier: str) -> Constraint:
    """variable ≥ 0."""
    block = variable.block
    price = numbered_block(multiplier, variable.size, block.per_feature)
    named = replace(block, name=f"{block.symbol} ≥ 0", label=f"{block.label} ≥ 0", multiplier=price)
    return Constraint(named, variable >= 0)


@dataclass(frozen=True, eq=False)
class Formulation:
    """minimise `objective` over the `variables`, subject to the `constraints`.

    Where the `sense` is "max", the problem as it was written maximises minus this objective.

    >>> from svmqp.language.expressions import half_square, variable
    >>> x = variable("x")
    >>> formulation = minimise(half_square(x, 2), [x], [rows("floor", x >= 1, "lam")])
    >>> formulation.arrays()["G"], formulation.layout.places()
    (array([[-1.]]), {'x': slice(0, 1, None), 'lam': slice(1, 2, None)})
    """

    objective: Objective
    variables: tuple[Block, ...]
    constraints: tuple[Constraint, ...]
    sense: Literal["min", "max"] = "min"

    @cached_property
    def layout(self) -> Layout:
        """The blocks, without their formulas."""
        return Layout(
            self.variables,
            tuple(c.rows for c in self.constraints if not c.is_equality),
            tuple(c.rows for c in self.constraints if c.is_equality),
        )

    def symbols(self) -> list[Symbol]:
        """The data that the matrices are made of, each symbol once."""
        terms = [term for c in self.constraints for term in c.relation.excess.terms]
        coefficients = [term.coefficient for term in (*self.objective.linear.terms, *terms)]
        coefficients += [M for square in self.objective.squares for _, M, _ in square.products()]
        return list(dict.fromkeys(s for coefficient in coefficients for s in coefficient.symbols()))

    def with_symbols(self, new: Mapping[Symbol, Symbol]) -> "Formulation":
        """The same problem, with `new` symbols in the place of some."""
        constraints = tuple(
            Constraint(rows, Relation(left.with_symbols(new), sign, right.with_symbols(new)))
            for rows, (left, sign, right) in self.constraints
        )
        return replace(self, objective=self.objective.with_symbols(new), constraints=constraints)

    @cached_property
    def is_exact(self) -> bool:
        """Whether all of its data was given in exact numbers."""
        return all(symbol.is_exact for symbol in self.symbols())

    def coefficients(self, expression: Expression) -> Any:
        """The matrix R with expression = Rx + a constant."""
        place = {block.name: span for block, span in spans(self.variables)}
        down = slice(0, expression.size or 1)
        pieces = [(down, place[v.name], M) for M, v in expression.terms if v]
        return _assemble(pieces, (down.stop, sum(block.size for block in self.variables)), False)

    def arrays(self, exact: bool = False) -> dict[str, Any]:
        """P, c, d, G, h, A and k: in floats, sparse where they are large, or else in Fractions."""
        n, one = sum(block.size for block in self.variables), slice(0, 1)
        place = {block.name: span for block, span in spans(self.variables)}
        half = Coefficient(Fraction(1, 2))
        P, c, d = [], [], []
        for u, M, v in (each for square in self.objective.squares for each in square.products()):
            if u and v:
                P.append((place[u.name], place[v.name], M))
            elif v:  # its mirror image has u and no v, and is the other half
                c.append((one, place[v.name], M))
            elif not u:
                d.append((one, one, half.times(M)))
        for M, v in self.objective.linear.terms:
            (c if v else d).append((one, place[v.name] if v else one, M))
        arrays = {
            "P": _assemble(P, (n, n), exact),
            "c": filled(c, (1, n), exact)[0],
            "d": filled(d, (1, 1), exact)[0, 0],
        }
        if not exact and not all(weight.is_diagonal for _, weight in self.objective.squares):
            arrays["P"] = (arrays["P"] + arrays["P"].T) / 2  # an inverse rounds unevenly
        for left, right, equality in (("G", "h", False), ("A", "k", True)):
            chosen = [each for each in self.constraints if each.is_equality == equality]
            height, terms = sum(each.rows.size for each in chosen), list(_terms(chosen))
            pieces = [(span, place[v.name], M) for span, M, v in terms if v]
            arrays[left] = _assemble(pieces, (height, n), exact)
            constants = [(span, one, -M) for span, M, v in terms if not v]
            arrays[right] = filled(constants, (height, 1), exact)[:, 0]
        return arrays


def minimise(
    objective: Objective | Expression,
    variables: Sequence[Expression],
    constraints: Sequence[Constraint],
) -> Formulation:
    """The problem with x made of these variables, and the rows in this order."""
    blocks = tuple(variable.block for variable in variables)
    return Formulation(Objective() + objective, blocks, tuple(constraints))


def _terms(constraints: list[Constraint]) -> Iterator[tuple[slice, Coefficient, Block | None]]:
    places = spans([constraint.rows for constraint in constraints])
    for constraint, (_, span) in zip(constraints, places, strict=True):
        for coefficient, variable in constraint.relation.excess.terms:
            yield span, coefficient, variable


def filled(pieces: list[Piece], shape: tuple[int, int], exact: bool) -> np.ndarray:
    """The sum of the pieces, as a full array."""
    require_dense(*shape)
    array = np.full(shape, Fraction(0) if exact else 0.0)
    for down, across, coefficient in pieces:
        value, window = coefficient.value(exact), array[down, across]
        if getattr(value, "ndim", 0) == 2:
            window += value.toarray() if sp.issparse(value) else value
        else:
            diagonal = np.arange(len(window))
            window[diagonal, diagonal] += value
    return array


def _assemble(pieces: list[Piece], shape: tuple[int, int], exact: bool) -> Any:
    """The same, but sparse if it is large."""
    if exact or shape[0] * shape[1] <= _SMALL:
        return filled(pieces, shape, exact)
    total = sp.csr_array(shape)
    for down, across, coefficient in pieces:
        value, height = coefficient.value(), down.stop - down.start
        if getattr(value, "ndim", 0) < 2:
            value = sp.diags_array(np.full(height, value), shape=(height, height))
        part = sp.csr_array(value)
        ends = np.pad(part.indptr, (down.start, shape[0] - down.stop), mode="edge")
        placed = sp.csr_array((part.data, part.indices + across.start, ends), shape)
        total = total + placed if total.nnz else placed
    return total
