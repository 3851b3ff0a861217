"""Short ways to build the syntax trees that a page is made of."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from svmqp.language import tree
from svmqp.language.tree import Comparison, Name, Negative, Node, Number, Times

ZERO, ONE, TWO = (Number(Fraction(n)) for n in range(3))
FLIPPED = {"≤": "≥", "≥": "≤", "=": "=", "<": ">", ">": "<"}


def letter(symbol: str, *indices: str | int) -> Node:
    """A symbol with its subscripts, such as ξᵢ or x₂."""
    below = tuple(Name(i) if isinstance(i, str) else tree.numeral(i) for i in indices if i != "")
    return tree.Indexed(Name(symbol), below) if below else tree.named(symbol)


def relation(*chain: Node | str) -> Comparison:
    """A comparison from its sides and signs in turn, as in relation(x, "≤", y)."""
    return Comparison(chain[::2], chain[1::2])  # type: ignore[arg-type]


def equal(*sides: Node) -> Comparison:
    """a = b = c. A side that repeats the one before it is left out, unless there are only two."""
    kept = [side for k, side in enumerate(sides) if k == 0 or side != sides[k - 1]]
    kept = kept if kept[1:] else [*sides[:2]]
    return Comparison(tuple(kept), ("=",) * (len(kept) - 1))


def product(factors: Iterable[Node]) -> Node:
    """The factors side by side, with no brackets round one that is itself a product."""
    found = None
    for factor in factors:
        if found is not None and isinstance(factor, Times):
            found = Times(product([found, factor.left]), factor.right, factor.sign)
        else:
            found = factor if found is None else Times(found, factor)
    return found or ONE


def signed_sum(terms: Iterable[tuple[bool, Node]]) -> Node:
    """The sum of terms, each given as (is it subtracted, its size)."""
    return tree.added(Negative(term) if minus else term for minus, term in terms)


def squared(base: Node) -> Node:
    """base²."""
    return tree.Power(base, TWO)


def partial(variable: Node, is_vector: bool = False) -> Node:
    """∂L/∂ξᵢ, or the gradient of L in a vector."""
    return tree.Derivative(Name("L"), variable, is_vector)


def dual_function(value: Node, domain: Sequence[Comparison], sense: str) -> Comparison:
    """g = the `value` on the `domain`. Elsewhere it is −∞, or ∞ for the sense "max"."""
    if domain:
        outside = tree.Branch(Negative(tree.INFINITY) if sense == "min" else tree.INFINITY, ())
        value = tree.Piecewise((tree.Branch(value, tuple(domain)), outside))
    return equal(Name("g"), value)
