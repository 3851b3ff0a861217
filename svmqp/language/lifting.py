"""A typed problem as a `Formulation`: blocks of variables, an objective, and named rows.

`translation` makes a polynomial of each formula, `helpers` takes out norms, and `squares`
sorts the objective. Here the blocks and the rows get their names.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from types import MappingProxyType
from typing import Any, NamedTuple, cast

from svmqp.display.letters import spelled
from svmqp.language.blocks import Block, numbered_block
from svmqp.language.expressions import Expression, Objective, Relation, unknown
from svmqp.language.formulation import Constraint, Formulation, nonnegative
from svmqp.language.helpers import Helpers
from svmqp.language.mistakes import TextError, two_readings
from svmqp.language.polynomials import NotQuadratic, TermByTerm
from svmqp.language.printing import to_text
from svmqp.language.reading import read_line
from svmqp.language.squares import objective_of
from svmqp.language.statement import Statement, formula_of
from svmqp.language.symbols import Coefficient, Symbol
from svmqp.language.translation import MAX_TERMS, Translator
from svmqp.language.tree import (
    Comparison,
    Indexed,
    Name,
    Node,
    Range,
    Times,
    Vector,
    factors,
    name_of,
    numeral,
    walk,
)

_read_line = lru_cache(64)(read_line)


class Naming(NamedTuple):
    """The documented names of a shipped problem, which is known to be convex.

    `rows` names each row of a label or a multiplier, as in {"α": "margin of point {}"}. `blocks`
    has the attribute for a letter. The `split` vector w is w⁺ − w⁻, and not a block itself.
    """

    rows: Mapping[str, str]
    blocks: Mapping[str, str] = MappingProxyType({})
    split: str | None = None

    def __hash__(self) -> int:
        return hash((*self.rows, self.split))


class Link(NamedTuple):
    """One sign of a constraint with its two sides, as a tree and as expressions."""

    name: str
    written: Comparison
    relation: Relation


class Lifting:
    """The `formulation` of a statement whose data are the `symbols`.

    It raises `NotQuadratic` for a problem that is no convex QP. `norms` is given if the rows of X
    are points.
    """

    def __init__(
        self,
        statement: Statement,
        symbols: Mapping[str, Symbol],
        norms: Symbol | None = None,
        naming: Naming | None = None,
    ) -> None:
        self.statement, self.naming, program = statement, naming, statement.program
        labels = [each.label for each in program.constraints if each.label]
        self.helpers = Helpers([*statement.unknowns, *statement.data, *statement.rows, *labels])
        self.variables: list[Block] = []
        self.signs: list[Constraint] = []  # of a vector that is split
        unknowns = dict(self._unknowns())
        symbols = dict(symbols) | {row: symbols[name] for row, name in statement.rows.items()}
        self.translator = Translator(symbols, unknowns, statement.unknowns, self.helpers, norms)
        try:
            self.formulation = self._formulation(has_points=norms is not None)
        except TermByTerm:
            raise NotQuadratic("A sum of squares is added to a vector here.", program.at) from None

    def formula(self, text: str) -> Expression | Objective:
        """A further formula in the same letters. One in an index has an entry for each value."""
        (stated,) = _read_line(f"{text} = 0", (*self.statement.unknowns, *self.statement.data))
        assert isinstance(stated, Comparison)
        if stated.ranges:
            return self._sides(stated)[0][0]
        value = self.translator.vector(stated.sides[0])
        return (
            objective_of(value, self.helpers, is_checked=True) if value.products else value.affine
        )

    def _formulation(self, has_points: bool) -> Formulation:
        program, helpers = self.statement.program, self.helpers
        function = self.translator.vector(program.objective).total()
        links = list(self._links())
        if program.sense == "max":
            function = function.scaled(Coefficient(Fraction(-1)))
        try:
            objective = objective_of(function, helpers, is_checked=bool(self.naming))
        except NotQuadratic as error:
            at = program.objective.at if error.at is None else error.at
            raise NotQuadratic(error.reason, at) from None
        for _, _, relation in links:
            helpers.require_convex(relation.excess, relation.sign == "=")
        helpers.require_convex_rows()
        written = list(self._named(links, has_points))
        written[1:1] = self.signs  # after the margins, and before ξ ≥ 0
        variables = (*self.variables, *(each.block for each in helpers.found))
        constraints = tuple(map(self._documented, (*written, *helpers.constraints())))
        return Formulation(objective, variables, constraints, program.sense)

    def _block(self, symbol: str, size: int | None, per_feature: bool = False) -> Block:
        name = self.naming.blocks.get(symbol) if self.naming else None
        return numbered_block(name or spelled(symbol), size, per_feature, symbol)

    def _unknowns(self) -> Iterator[tuple[str, Expression]]:
        def variable(symbol: str, size: int | None, per_feature: bool = False) -> Expression:
            self.variables.append(self._block(symbol, size, per_feature))
            return unknown(self.variables[-1])

        for name, shape in self.statement.unknowns.items():
            size, per_feature = shape[0] if shape else None, name in self.statement.features
            if len(shape) > 2 or (len(shape) == 2 and shape[0] * shape[1] > MAX_TERMS):
                raise TextError(f"{name} can have two indices, and {MAX_TERMS:,} entries.", 0)
            if len(shape) == 2:
                for at in product(*(range(1, length + 1) for length in shape)):
                    entry = name_of(Indexed(Name(name), tuple(map(numeral, at)))) or ""
                    yield entry, variable(entry, None)
            elif self.naming and name == self.naming.split:
                plus, minus = (variable(name + mark, size, per_feature) for mark in "⁺⁻")
                self.helpers.split[(plus - minus).terms] = plus + minus
                self.signs += [nonnegative(plus, "s_plus"), nonnegative(minus, "s_minus")]
                yield name, plus - minus
            else:
                yield name, variable(name, size, per_feature)

    def _links(self) -> Iterator[Link]:
        for name, link in self.statement.links():
            if rows := self._sides(self._by_entries(link)):
                left, right = (self.translator.stack(side) for side in zip(*rows, strict=True))
                if not self.translator.has_unknown(link):
                    raise TextError("This constraint has no unknown. Leave it out.", link.at)
                self._require_clear(link, left.size)
                yield Link(name, link, Relation(left, cast(Any, link.signs[0]), right))

    def _sides(self, link: Comparison) -> list[tuple[Expression, Expression]]:
        """The two sides, for each group of the values of the indices."""

        def build() -> list[Expression]:
            return [self.translator.affine(side, "a constraint") for side in link.sides]

        found = self.translator.over(link.ranges, link, build) if link.ranges else [(build(), None)]
        return [
            (left.spread(count or right.size), right.spread(count or left.size))
            for (left, right), count in found
        ]

    def _by_entries(self, link: Comparison) -> Comparison:
        """x ≥ 0 as xᵢⱼ ≥ 0 for all i and j, if x is a matrix of unknowns."""

        def entry(side: Node) -> Node:
            is_matrix = len(self.statement.unknowns.get(name_of(side) or "", ())) == 2
            return Indexed(side, (Name("i"), Name("j")), at=side.at) if is_matrix else side

        sides = tuple(map(entry, link.sides))
        ranges = link.ranges if sides == link.sides else (Range("i"), Range("j"))
        return replace(link, sides=sides, ranges=ranges)

    def _require_clear(self, link: Comparison, size: int | None) -> None:
        """With two vectors, a x ≤ 1 may be one row or a row for each entry."""
        shapes = {name: each.shape for name, each in self.translator.symbols.items()}
        shapes |= self.statement.unknowns

        def is_vector(node: Node) -> bool:
            is_listed = isinstance(node, Vector) and not isinstance(node.entries[0], Vector)
            return is_listed or len(shapes.get(name_of(node) or "", ())) == 1

        for term in walk(link) if size and size > 1 else ():
            if isinstance(term, Times) and not term.sign:
                pair = factors(term.left)[-1], term.right
                if all(map(is_vector, pair)) and self.translator.has_unknown(Times(*pair)):
                    a, x = map(to_text, pair)
                    raise two_readings(f"{a}'{x}", f"{a} .* {x}, entry by entry", term.at)

    def _named(self, links: list[Link], has_points: bool) -> Iterator[Constraint]:
        """A label names a row and its multiplier. A row without one is named by its formula."""
        symbols = dict(self._multipliers(links, has_points))
        taken = {block.name for block in self.variables}
        for name, written, relation in links:
            label, size, symbol = written.label, relation.left.size, symbols[name]
            price = self._block(symbol, size)
            if self.naming:
                name, label = formula_of(written), None
            else:  # an answer's lam and nu stay the vectors of all multipliers
                own = name if label else price.name + ("1" if symbol in "λν" and not size else "")
                price = replace(price, name=f"multiplier of {own}" if own in taken else own)
            if label and size:
                pattern = f"{label}{{}}" if label == symbol else f"{label} {{}}"
            else:
                pattern = label or _pattern(name, relation)
            yield Constraint(Block(name, pattern, price.items, multiplier=price), relation)

    def _multipliers(self, links: list[Link], has_points: bool) -> Iterator[tuple[str, str]]:
        """λ1, λ2, … for single rows. Where there are blocks of rows, each has a letter."""
        spare = {False: "αμβδγκστω" if has_points else "λμβδγκστω", True: "νηζθ"}
        for is_equality, letters in spare.items():
            own = [link for link in links if (link.relation.sign == "=") == is_equality]
            others = {}
            for number, (name, written, relation) in enumerate(own, 1):
                if written.label and self._is_letter(written.label):
                    yield name, written.label
                else:
                    others[name] = None if relation.left.size else number
            if len(others) < 2 or None in others.values():
                yield from ((name, self.helpers.letter(letters)) for name in others)
            else:
                letter = self.helpers.letter(letters)
                yield from ((name, f"{letter}{number}") for name, number in others.items())

    def _is_letter(self, label: str) -> bool:
        """Whether a label can be the symbol of its multiplier too, as α or u1 can."""
        is_free = label not in self.statement.unknowns and label not in self.statement.data
        return is_free and len(label.rstrip("0123456789*⁺⁻")) == 1

    def _documented(self, constraint: Constraint) -> Constraint:
        rows, price = constraint.rows, constraint.rows.multiplier
        pattern = self.naming.rows.get(price.symbol) if self.naming and price else None
        if not pattern:
            return constraint
        name = pattern.replace(" of point {}", "").replace(" {}", "")
        return constraint._replace(rows=replace(rows, name=name, label=pattern))


def _pattern(name: str, relation: Relation) -> str:
    """The name of each row: ξ3 ≥ 0, or else the formula and the number of the row."""
    if relation.left.size is None:
        return name
    terms = relation.excess.terms
    alone = [v for M, v in terms if v and not M.factors]
    if len(alone) == 1 and all(v == alone[0] or M.factors[0].is_ones for M, v in terms):
        found = re.search(rf"(?<![^\W\d]){re.escape(alone[0].symbol)}[ᵢⱼₖₗ]?(?!\w)", name)
        if found:
            return name[: found.start()] + alone[0].label + name[found.end() :]
    return f"{name}, row {{}}"
