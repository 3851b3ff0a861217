"""The optimum as a function of one parameter, piece by piece. Its formulas need SymPy."""

from collections.abc import Iterator
from typing import Any

from svmqp.language.from_sympy import tree_of
from svmqp.language.tree import Call, Comparison, Node, Vector, named
from svmqp.problems.problem import Problem
from svmqp.solving.path import Path, Piece
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.data import points_table
from svmqp.worked.page.items import Display, DisplayLine, Item, as_typed, aside, say
from svmqp.worked.page.trees import FLIPPED, equal, relation

_MOST_PIECES = 20
_MOST_ENTRIES = 24  # of a vector, and of the points


def along(path: Path, stated: Problem) -> Iterator[Item]:
    """Each piece with its active set and its formulas, and then the optimal value."""
    letter = named(path.pieces[0].letter)
    pieces = [piece for piece in path.pieces if piece.status != "not allowed"]
    if len(pieces) > _MOST_PIECES or len(stated.points or ()) > _MOST_ENTRIES:
        yield say("This path is too long to write out. To follow it, use svmqp.theory.path.")
        return
    text = "We solve the problem for every value of {}"
    text += "." if letter == named(path.parameter) else ", which stands for the {}."
    yield say(text, letter, path.parameter, title="The parameter")
    if stated.statement is not None:
        yield as_typed(stated.statement.program)
    if stated.points is not None and stated.target is not None:
        target = {"t" if stated.classes is None else "y": stated.target.value({}, exact=True)}
        yield points_table(path.problem, stated, Numerals(False, ()), target, 1)
    yield say(
        "While the active set stays the same, the KKT conditions are linear equations, so their "
        "solution is linear in {}. A piece ends where a slack or a multiplier reaches 0.",
        letter,
    )
    value = path.optimal_value()
    for number, (piece, branch) in enumerate(zip(pieces, value.branches, strict=True), 1):
        where = _letter_first(branch.conditions[0], letter) if branch.conditions else "every value"
        if piece.objective is None:
            yield say("For {}, the problem is {}.", where, piece.status, title=f"Piece {number}")
            continue
        active = "these are active: {}." if piece.active else "no inequality is active."
        yield say("For {}, " + active, where, [*piece.active], title=f"Piece {number}")
        yield from _formulas(piece, path.problem.lists_every_block)
    yield say("The optimal value is", title="The answer")
    yield aside(equal(Call("f", (letter,)), value))


def _letter_first(condition: Comparison, letter: Node) -> Comparison:
    if condition.sides[-1] != letter:
        return condition
    return relation(letter, FLIPPED[condition.signs[0]], condition.sides[0])


def _formulas(piece: Piece, has_multipliers: bool) -> Iterator[Item]:
    def trees(formulas: dict[str, Any]) -> Iterator[tuple[str, Node]]:
        for name, value in formulas.items():
            if not isinstance(value, tuple):
                yield name, tree_of(value)
            elif len(value) <= _MOST_ENTRIES:
                yield name, Vector(tuple(map(tree_of, value)))

    if values := [equal(named(name), formula) for name, formula in trees(piece.values)]:
        yield aside(values)
    lines = [DisplayLine([formula], [name]) for name, formula in trees(piece.multipliers)]
    if lines and not has_multipliers:
        yield say("The multipliers are")
        yield Display(lines, "aside")
