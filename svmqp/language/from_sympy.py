"""A SymPy expression as a tree, so that the one printer shows it and the one reader reads it."""

from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from svmqp.language.printing import to_text
from svmqp.language.tree import (
    INFINITY,
    Call,
    Name,
    Negative,
    Node,
    Power,
    Quotient,
    Sum,
    Times,
    named,
    numeral,
)

if TYPE_CHECKING:
    from sympy import Expr

_FUNCTIONS = {"log": "log", "exp": "exp", "Abs": "abs", "Max": "max", "Min": "min"}


def text_of(expression: "Expr") -> str:
    """The expression in Unicode.

    >>> import sympy
    >>> x = sympy.Symbol("x")
    >>> text_of(3 - x**2 / 8), text_of(-sympy.sqrt(5) / 2)
    ('3 − x²/8', '−√5/2')
    """
    return to_text(tree_of(expression))


def tree_of(expression: "Expr", digits: int = 6) -> Node:
    """The tree of an expression. A number that has no formula in it gets so many `digits`."""
    import sympy  # slow to import

    def tree(part: "Expr") -> Node:
        if part.is_Symbol:
            return named(part.name)
        if part.is_Rational:
            return numeral(Fraction(part.p, part.q))
        if part in (constants := {sympy.pi: Name("π"), sympy.E: Name("e"), sympy.oo: INFINITY}):
            return constants[part]
        if part.is_Add:
            terms = part.as_ordered_terms()
            if len(part.free_symbols) == 1 and terms[0].could_extract_minus_sign():
                terms.reverse()  # 1 + x − x², and not x − x² + 1
            first = next((t for t in terms if not t.could_extract_minus_sign()), terms[0])
            return Sum(tuple(map(tree, [first, *(term for term in terms if term is not first)])))
        if part.could_extract_minus_sign():
            return Negative(tree(-part))
        if part.is_Mul or (part.is_Pow and part.exp.is_negative):
            return product(part)
        if part.is_Pow:
            if part.exp == sympy.S.Half:
                return Call("sqrt", (tree(part.base),))
            return Power(tree(part.base), tree(part.exp))
        if name := _FUNCTIONS.get(type(part).__name__):
            return Call(name, tuple(map(tree, part.args)))
        return numeral(float(part), digits)

    def product(part: "Expr") -> Node:
        top, bottom = [], []
        for factor in part.as_ordered_factors():
            if factor.is_Rational:
                top += [sympy.Integer(factor.p)] if factor.p != 1 else []
                bottom += [sympy.Integer(factor.q)] if factor.q != 1 else []
            elif factor.is_Pow and factor.exp.is_negative:
                bottom.append(sympy.Pow(factor.base, -factor.exp, evaluate=factor.exp == -1))
            elif not (factor.is_Float and f"{float(factor):.{digits}g}" == "1"):
                top.append(factor)
        above = reduce(Times, map(tree, top)) if top else numeral(1)
        return Quotient(above, reduce(Times, map(tree, bottom))) if bottom else above

    return tree(sympy.S.One * expression)
