"""The syntax tree: what a formula, a comparison or a problem is once it has been read.

Nodes are frozen, and equal if they have the same parts. Brackets leave no node. A Greek name is
its letter, and x1, x_1, x₁ and x[1] are all `Indexed(Name("x"), (Number(1),))`.
"""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeVar

from svmqp.display.letters import symbol_of


@dataclass(frozen=True)
class Node:
    """Any part of the tree. `at` is where it starts in the text, if it was read from one."""

    at: int | None = field(default=None, compare=False, repr=False, kw_only=True)

    def _parts(self) -> list[Any]:
        fields: tuple[str, ...] = self.__match_args__
        return [getattr(self, name) for name in fields]

    @cached_property
    def _children(self) -> tuple["Node", ...]:
        groups = (part if isinstance(part, tuple) else (part,) for part in self._parts())
        return tuple(item for group in groups for item in group if isinstance(item, Node))

    @cached_property
    def _names(self) -> tuple[str, ...]:
        if name := name_of(self):
            return () if name in ("∞", "π") else (name,)
        if isinstance(self, Indexed):
            return self.base._names
        if isinstance(self, Range | Declaration):
            return ()
        indices = [each.index for each in self._children if isinstance(each, Range)]
        found = {name: None for child in self._children for name in child._names}
        return tuple(name for name in found if name not in indices)


@dataclass(frozen=True)
class Number(Node):
    """A number ≥ 0. One that was typed as a `decimal`, such as "0.50", keeps those digits."""

    value: Fraction
    decimal: str | None = field(default=None, compare=False)

    @property
    def places(self) -> int | None:
        """The digits after the point: 2 for 0.50, 4 for 1.5e-3, and None for 1/2 or 3."""
        return None if self.decimal is None else -int(Decimal(self.decimal).as_tuple().exponent)


@dataclass(frozen=True)
class Name(Node):
    """x, bread, λ or ξ*. Infinity is the name ∞."""

    text: str


@dataclass(frozen=True)
class Indexed(Node):
    """x₁, xᵢ₊₁ or Kᵢⱼ. Indices count from 1."""

    base: Node
    indices: tuple[Node, ...]


@dataclass(frozen=True)
class Negative(Node):
    """−x."""

    inside: Node


@dataclass(frozen=True)
class Sum(Node):
    """a + b − c, whose last term is `Negative`."""

    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Times(Node):
    """A product. Of two vectors, "·" is the inner product, and "∘" goes entry by entry."""

    left: Node
    right: Node
    sign: str = ""
    is_spaced: bool = field(default=False, compare=False, repr=False)  # typed as in "x y"
    is_after_row: bool = field(default=False, compare=False, repr=False)  # as in [1 2] x


@dataclass(frozen=True)
class Quotient(Node):
    """a/b. A quotient of two whole numbers is a `Number`."""

    top: Node
    bottom: Node


@dataclass(frozen=True)
class Power(Node):
    """x², or Q⁻¹."""

    base: Node
    exponent: Node


@dataclass(frozen=True)
class Transpose(Node):
    """Aᵀ."""

    inside: Node


@dataclass(frozen=True)
class Call(Node):
    """abs, sqrt, log, exp, max, min or diag, or a function such as L(x, λ) or K(xᵢ, xⱼ)."""

    function: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Norm(Node):
    """‖x‖, of the `order` "1", "2" or "∞"."""

    inside: Node
    order: str = "2"


@dataclass(frozen=True)
class Vector(Node):
    """(1, 2). A matrix is a vector of its rows."""

    entries: tuple[Node, ...]


@dataclass(frozen=True)
class Range(Node):
    """i = first, …, last. An end that is None follows from the lengths of what i indexes."""

    index: str
    first: Node | None = None
    last: Node | None = None


@dataclass(frozen=True)
class Iterated(Node):
    """Σᵢ or maxᵢ or minᵢ of the `body`. A Σ without `ranges` adds the entries of a vector."""

    operator: str
    ranges: tuple[Range, ...]
    body: Node


@dataclass(frozen=True)
class Derivative(Node):
    """∂L/∂x, or the gradient ∇ₓL. `by` is None for ∇L and for g′(λ)."""

    of: Node
    by: Node | None
    is_gradient: bool = False


@dataclass(frozen=True)
class Comparison(Node):
    """a ≤ b, or a chain a ≤ b ≤ c, for each value of the indices in `ranges`.

    The `signs` are among ≤ ≥ = < > ≠ ≈, and there is one fewer than there are `sides`.
    """

    sides: tuple[Node, ...]
    signs: tuple[str, ...]
    ranges: tuple[Range, ...] = ()
    label: str | None = None


@dataclass(frozen=True)
class Either(Node):
    """x = 0 or λ = 0. It is also what x = ±1 becomes."""

    options: tuple[Node, ...]


@dataclass(frozen=True)
class Branch(Node):
    """A `value` if all the `conditions` hold. "Otherwise" has none."""

    value: Node
    conditions: tuple[Comparison, ...]


@dataclass(frozen=True)
class Piecewise(Node):
    """A formula with a domain, or with several cases. The first branch that applies counts."""

    branches: tuple[Branch, ...]


@dataclass(frozen=True)
class Declaration(Node):
    """x ∈ ℝ³. The `size` is 0 for x ∈ ℝ, and None for "x free"."""

    name: Node
    size: Node | None = None


@dataclass(frozen=True)
class Program(Node):
    """A whole problem. Its `definitions` are the data in the text, such as a = (1, 2).

    `listed` has the names that are written below the min or max. `name` is the z of max z = 3x.
    """

    sense: Literal["min", "max"]
    objective: Node
    constraints: tuple[Comparison, ...] = ()
    declarations: tuple[Declaration, ...] = ()
    definitions: tuple[Comparison, ...] = ()
    listed: tuple[str, ...] = field(default=(), compare=False)
    name: str | None = field(default=None, compare=False)


INFINITY = Name("∞")
AnyNode = TypeVar("AnyNode", bound=Node)


def numeral(value: Fraction | int | float, digits: int = 6) -> Node:
    """The node for any number. A float becomes a decimal of so many significant `digits`."""
    if value < 0:
        return Negative(numeral(-value, digits))
    if not isinstance(value, float):
        return Number(Fraction(value))
    if value == float("inf"):
        return INFINITY
    typed = f"{abs(value):.{digits}g}"
    return Number(Fraction(typed), None if typed.isdigit() else typed)


def named(name: str) -> Node:
    """The node for a name such as "bread", "lam" or "x1"."""
    match = re.fullmatch(r"(.*[^\d_])([1-9][0-9]{0,8}|0)", symbol := symbol_of(name))
    return Indexed(Name(match[1]), (Number(Fraction(match[2])),)) if match else Name(symbol)


def added(terms: Iterable[Node]) -> Node:
    """The sum of any number of terms."""
    terms = tuple(terms)
    return Sum(terms) if len(terms) > 1 else terms[0] if terms else Number(Fraction(0))


def unsigned_terms(node: Node) -> list[Node]:
    """The terms of a sum, each without its minus. Any other node is its own only term."""
    terms = node.terms if isinstance(node, Sum) else (node,)
    return [term.inside if isinstance(term, Negative) else term for term in terms]


def factors(node: Node) -> list[Node]:
    """The factors of a product, from the left. Any other node is its own only factor."""
    return [*factors(node.left), node.right] if isinstance(node, Times) else [node]


def name_of(node: Node) -> str | None:
    """ "x" for x and "x1" for x₁. Any other node has None."""
    if isinstance(node, Indexed) and isinstance(node.base, Name):
        numbers = [str(index.value) for index in node.indices if isinstance(index, Number)]
        if len(numbers) == len(node.indices):
            return node.base.text + ("" if max(map(len, numbers)) == 1 else "_").join(numbers)
    return node.text if isinstance(node, Name) else None


def children(node: Node) -> tuple[Node, ...]:
    """The nodes directly below this one, in the order of the text."""
    return node._children


def walk(node: Node) -> Iterator[Node]:
    """This node and all that are below it."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += node._children[::-1]


def with_children(node: AnyNode, change: Callable[[Node], Node]) -> AnyNode:
    """The node with `change` applied to each node directly below it."""
    new = [change(child) for child in node._children]
    if all(map(operator.is_, new, node._children)):
        return node
    rest = iter(new)

    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        return next(rest) if isinstance(value, Node) else value

    return type(node)(*map(changed, node._parts()), at=node.at)


def names(node: Node) -> list[str]:
    """The names that need a value, in the order of the text: "x1" for x₁, and "x" for xᵢ.

    Indices, their limits, ∞ and π are left out.
    """
    return list(node._names)
