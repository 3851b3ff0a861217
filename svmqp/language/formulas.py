"""A formulation as text, in matrix notation."""

from svmqp.language.expressions import ONE, Expression, Objective, Relation, Square
from svmqp.language.formulation import Formulation
from svmqp.language.symbols import Coefficient, Factor


def statement(formulation: Formulation) -> str:
    """The whole problem in a line."""
    constraints = ", ".join(relation(each.relation) for each in formulation.constraints)
    return f"minimise {objective(formulation.objective)}" + (
        constraints and f"  subject to  {constraints}"
    )


def objective(function: Objective) -> str:
    """As ½‖w‖² + CΣξ."""
    return _sum([*map(_square, function.squares), *_terms(function.linear)])


def relation(stated: Relation) -> str:
    """As α ≤ C."""
    return f"{expression(stated.left)} {stated.sign} {expression(stated.right)}"


def expression(affine: Expression) -> str:
    """As Xw + b."""
    return _sum(_terms(affine))


def _terms(affine: Expression) -> list[str]:
    return [_product(M, v.symbol if v else "") for M, v in affine.terms]


def _sum(terms: list[str]) -> str:
    return " + ".join(terms).replace("+ −", "− ") or "0"


def _square(square: Square) -> str:
    inside, W = square
    half = Coefficient(W.number / 2, W.scalars)
    if not W.factors:
        return _product(half, f"‖{expression(inside)}‖²")
    alone = [term.coefficient for term in inside.terms] == [ONE]
    e = expression(inside) if alone else f"({expression(inside)})"
    return _product(half, f"{e}ᵀ{''.join(map(_factor, W.factors))}{e}")


def _product(M: Coefficient, last: str) -> str:
    if last and [(f.symbol.text, f.transposed) for f in M.factors] == [("y", True)]:
        M, last = Coefficient(M.number, M.scalars), f"Σ{last}y"
    top, bottom = abs(M.number.numerator), M.number.denominator
    above = [str(top)] * (top != 1) + [f.symbol.text for f in M.scalars if not f.inverted]
    below = [str(bottom)] * (bottom != 1) + [f.symbol.text for f in M.scalars if f.inverted]
    if below == ["2"] and not above:
        above, below = ["½"], []
    words = [word + "·" * (len(word) > 2) for word in above]  # a word, such as "penalty"
    text = ("".join([*words, *map(_factor, M.factors), last]) or "1").rstrip("·")
    divisor = f"/({''.join(below)})" if len(below) > 1 else "".join(f"/{b}" for b in below)
    return "−" * (M.number < 0) + text + divisor


def _factor(factor: Factor) -> str:
    if factor.is_ones:
        return "Σ" * factor.transposed
    text = f"diag({factor.symbol.text})" if factor.diagonal else factor.symbol.text
    return text + "⁻¹" * factor.inverted + "ᵀ" * (factor.transposed and not factor.inverted)
