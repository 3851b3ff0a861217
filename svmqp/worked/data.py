"""The data of a small problem, and the problem with them put in."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from svmqp.arrays import as_fractions
from svmqp.kernels import Precomputed
from svmqp.language.symbols import Symbol
from svmqp.worked.arithmetic import Arithmetic
from svmqp.worked.formulas import WHOLE
from svmqp.worked.instance import Instance, letters
from svmqp.worked.notation import Math, joined, letter, math, words
from svmqp.worked.page import Display, Grid, Item, named, say, show

MOST_COORDINATES = 30


def the_data(instance: Instance, write: Arithmetic) -> Iterator[Item]:
    """The value of each symbol of the primal. A plain QP is its own data."""
    problem, points = instance.subject.problem, instance.subject.problem.points
    if instance.subject.qp is not None:
        return
    hidden = (points.features.symbol, points.gram, points.norms) if points else ()
    symbols = [s for s in problem.formulation.symbols() if s.text != "1" and s not in hidden]
    columns = [s for s in symbols if points and s.shape == (len(points),)]
    short = [s for s in symbols if s not in columns and len(s.shape) < 2]
    yield say("We are given", title="The data")
    if points:
        yield _table(instance, write, sorted(columns, key=lambda symbol: symbol.text.isupper()))
    for symbol in symbols:
        if len(symbol.shape) == 2:
            yield _matrix(instance, write, symbol)
    if short:
        pairs = (math("{} = {}", letter(s.text), _value(write, s)) for s in short)
        yield show(joined(",  ", pairs))
    if points and instance.subject.eliminated:
        yield say("The kernel {} gives the matrix of all $K(xᵢ,xⱼ)$:", str(points.kernel))
        yield _matrix(instance, write, points.gram)


def written_out(instance: Instance, write: Arithmetic) -> Iterator[Item]:
    """The objective, and each constraint beside its multiplier."""
    subject, title = instance.subject, "The problem written out"
    variables = instance.names[: len(instance.gradient)]
    if instance.aliases:
        yield say("We write a letter for each variable.", title=title)
        yield Display([named(short, name) for short, name in instance.aliases])
        yield say("Multiplied out, we minimise")
    elif subject.qp is not None and variables != letters(instance.blocks[:1], instance.first_index):
        yield say("With the entries of $x$ called", title=title)
        yield show(joined(", ", variables))
        yield say("we minimise")
    elif w := subject.eliminated:
        yield say(
            "We have no coordinates for {}, so we put {} in its place. We then minimise",
            letter(w.symbol),
            subject.writer.expression(subject.derivation.recovery[w.name], WHOLE),
            title=title,
        )
    else:
        yield say("With these data, we minimise", title=title)
    yield show(write.polynomial(instance.objective, instance.blocks))
    if instance.rows:
        yield say("subject to these constraints, each with its multiplier in brackets:")
        yield Display(
            [
                named(row.name, write.constraint(row), math("[{}]", write.names[row.multiplier]))
                for row in instance.rows
            ]
        )
    if subject.qp is not None and np.isinf(subject.qp.h).any():
        yield say("A row with an infinite bound always holds, so it is written as $0 ≤ 1$.")


def _value(write: Arithmetic, symbol: Symbol) -> Math:
    value: Any = symbol.fractions
    return write.vector(value) if symbol.shape else write.number(as_fractions(value).item())


def _table(instance: Instance, write: Arithmetic, columns: Sequence[Symbol]) -> Grid:
    problem, points = instance.subject.problem, instance.subject.problem.points
    assert points is not None
    table = [[letter("i"), *_numbers(instance, len(points))]]
    if not isinstance(points.kernel, Precomputed) and points.X.shape[1] <= MOST_COORDINATES:
        X = as_fractions(points.gram.inputs[0].given if instance.subject.is_rational else points.X)
        for k, column in enumerate(X.T, instance.first_index):
            name = letter("x", "i" if X.shape[1] == 1 else f"i{k}")
            table.append([name, *map(write.number, column)])
    table += [[letter(s.text, "i"), *map(write.number, s.fractions)] for s in columns]
    if problem.classes is not None and problem.target is not None:
        classes = problem.classes.tolist()
        if classes != [-1, 1]:
            signs = problem.target.value({})
            table.append([words("class"), *(words(str(classes[int(y > 0)])) for y in signs)])
    return Grid([*zip(*table, strict=True)])


def _matrix(instance: Instance, write: Arithmetic, symbol: Symbol) -> Grid:
    down, across = (_numbers(instance, size) for size in symbol.shape)
    rows = ([i, *map(write.number, row)] for i, row in zip(down, symbol.fractions, strict=True))
    return Grid([[letter(symbol.text), *across], *rows])


def _numbers(instance: Instance, size: int) -> list[Math]:
    return [math(str(instance.first_index + i)) for i in range(size)]
