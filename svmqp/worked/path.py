"""The optimum as a function of one parameter, piece by piece. Its formulas need SymPy."""

from collections.abc import Iterator

from svmqp.language.from_sympy import tree_of
from svmqp.language.tree import Call, Vector, named
from svmqp.solving.path import Path, Piece
from svmqp.worked.page.items import Display, Item, Line, as_typed, aside, say
from svmqp.worked.page.trees import equal

_MOST_PIECES = 20
_MOST_ENTRIES = 30


def along(path: Path) -> Iterator[Item]:
    """Each piece with its active set and its formulas, and then the optimal value."""
    letter = named(path.pieces[0].letter)
    pieces = [piece for piece in path.pieces if piece.status != "not allowed"]
    if len(pieces) > _MOST_PIECES:
        text = f"This path has {len(pieces):,} pieces, and at most {_MOST_PIECES} are written out. "
        yield say(text + "To follow it, use svmqp.theory.path.")
        return
    yield say(
        "While the active set stays the same, the KKT conditions are linear equations, so their "
        "solution is linear in {}. A piece ends where a slack or a multiplier reaches 0.",
        letter,
        title="The parameter",
    )
    if path.problem.statement is not None:
        yield as_typed(path.problem.statement.program)
    value = path.optimal_value()
    for number, (piece, branch) in enumerate(zip(pieces, value.branches, strict=True), 1):
        where, title = [*branch.conditions] or ["every value"], f"Piece {number}"
        if piece.objective is None:
            yield say("For {}, the problem is {}.", where, piece.status, title=title)
            continue
        active = "the active inequalities are {}." if piece.active else "no inequality is active."
        yield say("For {}, " + active, where, [*piece.active], title=title)
        yield from _formulas(piece)
    yield say("The optimal value is", title="The answer")
    yield aside(equal(Call("f", (letter,)), value))


def _formulas(piece: Piece) -> Iterator[Item]:
    def tree(value: object) -> Vector:
        return Vector(tuple(map(tree_of, value))) if isinstance(value, tuple) else tree_of(value)  # type: ignore[arg-type, return-value]

    def is_short(value: object) -> bool:
        return not isinstance(value, tuple) or len(value) <= _MOST_ENTRIES

    if values := [equal(named(n), tree(v)) for n, v in piece.values.items() if is_short(v)]:
        yield aside(values)
    if lines := [Line([tree(v)], [name]) for name, v in piece.multipliers.items() if is_short(v)]:
        yield say("The multipliers are")
        yield Display(lines, "aside")
