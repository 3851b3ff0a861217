"""The data of a small problem, and the problem with them put in."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from svmqp.arrays import as_fraction, as_fractions
from svmqp.kernels import RBF, Kernel, Polynomial, Precomputed, Sigmoid
from svmqp.language import tree
from svmqp.language.tree import Call, Name, Node, Times
from svmqp.problems.problem import Problem
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.instance import Instance
from svmqp.worked.page.items import DisplayLine, Grid, Item, Part, as_typed, aside, program, say
from svmqp.worked.page.trees import ONE, equal, letter, squared
from svmqp.worked.symbols.stated import lifting
from svmqp.worked.symbols.terms import WHOLE, Writer, summed

_MOST_COORDINATES = 30


def the_data(problem: Problem, instance: Instance, write: Numerals) -> Iterator[Item]:
    """The value of each letter of the problem. A plain QP is its own data."""
    stated, points = instance.stated, instance.stated.points
    if stated.came_as_qp:
        return
    if problem.statement is not None:
        data = {n: v for n, v in problem.statement.data.items() if not (points and n == "X")}
        data = {name: as_fractions(value) for name, value in data.items()}
    else:
        hidden = (points.features.symbol, points.gram, points.norms) if points else ()
        symbols = (s for s in stated.formulation.symbols() if s.text != "1" and s not in hidden)
        data = {symbol.text: as_fractions(symbol.fractions) for symbol in symbols}
    columns = {n: v for n, v in data.items() if points and v.shape == (len(points),)}
    short = [
        equal(letter(name), write.vector(value.ravel()))
        for name, value in data.items()
        if name not in columns and value.ndim < 2
    ]
    if short and not points and all(value.ndim < 2 for value in data.values()):
        yield say("We are given", title="The data")
        yield aside(short)
    elif points or data:
        yield say("We are given {} and" if short else "We are given", short, title="The data")
    if points:
        yield points_table(problem, stated, write, columns, instance.first_index)
    yield from (matrix_table(instance, write, n, v) for n, v in data.items() if v.ndim == 2)
    if points and stated.has_kernel:
        pair = Call("K", (letter("x", "i"), letter("x", "j")))
        if formula := kernel_formula(coordinates_of(problem)[1], Name("x"), Name("z")):
            kernel = equal(Call("K", (Name("x"), Name("z"))), formula)
            yield say("The kernel is {}. The matrix of all {} is", kernel, pair)
        else:
            yield say("The kernel gives the matrix of all {}:", pair)
        yield matrix_table(instance, write, "K", points.gram.fractions)


def coordinates_of(problem: Problem) -> tuple[np.ndarray | None, Kernel]:
    """The points in Fractions, unless they have no coordinates to show, and their kernel."""
    points = problem.points
    assert points is not None
    X, kernel = points.X, points.kernel
    if isinstance(kernel, Precomputed) or X.ndim != 2 or X.dtype.kind != "f":
        return None, kernel
    given = np.asarray(problem.arguments.get("X", X))
    X = given.reshape(X.shape) if given.dtype == object and given.size == X.size else X
    return as_fractions(X) if X.shape[1] <= _MOST_COORDINATES else None, kernel


def kernel_formula(kernel: Kernel, x: Node, z: Node) -> Node | None:
    """K(x, z), if the kernel has a formula."""

    def combination(*terms: tuple[Any, Node]) -> Node:
        is_short = all(as_fraction(number).denominator < 1000 for number, _ in terms)
        return Numerals(is_short, ()).combination((as_fraction(c), node) for c, node in terms)

    if isinstance(kernel, RBF):
        distance = squared(tree.Norm(tree.Sum((x, tree.Negative(z)))))
        return Call("exp", (combination((-kernel.gamma, distance)),))
    if isinstance(kernel, Polynomial | Sigmoid):
        inside = combination((kernel.coef0, ONE), (kernel.gamma, Times(x, z, "·")))
        if isinstance(kernel, Sigmoid):
            return Times(Name("tanh"), inside)
        return inside if kernel.degree == 1 else tree.Power(inside, tree.numeral(kernel.degree))
    return None


def objective_of(instance: Instance, write: Numerals) -> Node:
    """The objective as it was typed, if it has numbers alone, and else multiplied out."""
    stated, statement = instance.stated, instance.problem.statement
    if statement and not (statement.data or lifting(stated) or any(statement.unknowns.values())):
        return statement.program.objective
    if stated.has_kernel:  # w has no coordinates
        terms = Writer(stated).objective(stated.formulation.objective)
        return summed(terms if instance.flip > 0 else [-term for term in terms])
    return write.polynomial(instance.flip * instance.cost)


def written_out(instance: Instance, write: Numerals, is_stated: bool) -> Iterator[Item]:
    """The objective, and each constraint beside its multiplier.

    A problem that `is_stated` in an earlier section is not shown as it was typed again.
    """
    problem, stated, statement = instance.problem, instance.stated, instance.problem.statement
    text, parts = "Each constraint has a multiplier, which is shown in brackets.", list[Node]()
    objective, title, lifted = objective_of(instance, write), "The problem", lifting(stated)
    if stated.came_as_qp and sum(b.size for b in problem.variables) < len(instance.gradient):
        lifted = "New variables take the place of absolute values, norms and maxima."
    if statement is not None and objective is not statement.program.objective and not is_stated:
        yield say("As it is written, the problem is", title=title)
        yield as_typed(statement.program)
        title = "The problem written out"
    if lifted and (stated.came_as_qp or not is_stated):
        text, title = f"{lifted} {text}", "Lifting"
    if stated.has_kernel and (w := stated.weights):
        text = (
            "We have no coordinates for {}, so we put {} in its place in the constraints. " + text
        )
        parts = [
            letter(w.symbol),
            Writer(stated).expression(stated.derivation.recovery[w.name], WHOLE),
        ]
    if not instance.rows:
        text = "There are no constraints."
    yield say(text, *parts, title=title)
    signs = [row for row in instance.rows if row.is_sign]
    signs = signs if len(signs) > 2 and len(signs) < len(instance.rows) else []
    lines = []
    for row in instance.rows:
        if not any(row is each for each in signs):
            name = [": ", row.name] if isinstance(row.label(write), str) else []
            lines.append(
                DisplayLine(
                    [row.written(write)], note=["[", write.names[row.multiplier], *name, "]"]
                )
            )
    yield program(problem.sense, objective, lines)
    if signs:
        multipliers = [write.names[row.multiplier] for row in signs]
        yield say(
            "Also {}, with the multipliers {}.", [r.written(write) for r in signs], multipliers
        )
    for j, alias in instance.aliases.items():
        yield say("{} stands for {}.", write.names[j], alias)
    if stated.came_as_qp and np.isinf(stated.primal().h).any():
        yield say("A row with an infinite bound always holds, so it is written as 0 ≤ 1.")


def points_table(
    problem: Problem, stated: Problem, write: Numerals, columns: dict[str, np.ndarray], first: int
) -> Grid:
    """Each point with its coordinates, and with its entry of each of the `columns`."""
    X, _ = coordinates_of(problem)
    table: list[list[Part]] = [[letter("i"), *_numbers(first, len(stated.points or ()))]]
    if X is not None and X.shape[1] <= 3:
        table.append([letter("x", "i"), *map(write.vector, X)])
    elif X is not None:
        for k, column in enumerate(X.T, first):
            table.append([letter("x", "i", k), *map(write.number, column)])
    for name in sorted(columns, key=str.isupper):
        table.append([letter(name, "i"), *map(write.number, columns[name])])
    if stated.classes is not None and stated.target is not None:
        classes = stated.classes.tolist()
        if classes != [-1, 1]:
            table.append(["class", *(str(classes[int(y > 0)]) for y in stated.target.value({}))])
    return Grid(table)


def matrix_table(instance: Instance, write: Numerals, name: str, matrix: np.ndarray) -> Grid:
    """A matrix, with its rows and columns numbered."""
    down, across = (_numbers(instance.first_index, size) for size in matrix.shape)
    rows = ([i, *map(write.number, row)] for i, row in zip(down, matrix, strict=True))
    return Grid([[letter(name), *across], *rows])


def _numbers(first: int, size: int) -> Sequence[Node]:
    return [tree.numeral(first + i) for i in range(size)]
