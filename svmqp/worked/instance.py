"""A small problem as single equations in named unknowns, with Fractions for coefficients."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from svmqp.language.blocks import Block, spans
from svmqp.language.expressions import Expression, Objective, Relation
from svmqp.language.formulation import Constraint, Formulation
from svmqp.worked.notation import Math, as_letter, is_clipped, letter, math, words
from svmqp.worked.subject import Subject


class Row(NamedTuple):
    """One constraint. Each side holds a coefficient for each unknown, and then a constant."""

    name: Math
    left: np.ndarray
    sign: str
    right: np.ndarray
    multiplier: int  # its place among the unknowns

    @property
    def slack(self) -> np.ndarray:
        """The side that is larger, minus the other."""
        return self.left - self.right if self.sign == "≥" else self.right - self.left


@dataclass(frozen=True, eq=False)
class Instance:
    """The unknowns z are the variables and then the multipliers, under their `names`.

    With a kernel, w = Σβᵢφ(xᵢ) is put in everywhere and is no unknown. `gradient` has the
    derivative of L in each variable. `aliases` holds the user's names that a letter stands for.
    """

    subject: Subject
    first_index: int
    blocks: tuple[Block, ...]
    names: list[Math]
    aliases: list[tuple[Math, Math]]
    objective: Objective
    rows: list[Row]
    gradient: list[np.ndarray]

    def values(self, z: np.ndarray) -> dict[str, Any]:
        """Each block of unknowns under its name."""
        return {b.name: z[at][0] if b.items is None else z[at] for b, at in spans(self.blocks)}

    def vector(self, values: dict[str, Any]) -> np.ndarray:
        """z from its blocks."""
        return np.concatenate([np.ravel(values[block.name]) for block in self.blocks])


def instance_of(subject: Subject, first_index: int) -> Instance:
    """Multiply the subject's formulas out."""
    w, derivation = subject.eliminated, subject.derivation
    variables = tuple(block for block in subject.primal.variables if block != w)
    blocks = (*variables, *(constraint.multiplier.block for constraint in subject.constraints))

    def without_w(formula: Any) -> Any:
        return formula.substitute(w, derivation.recovery[w.name]) if w else formula

    given = subject.names(first_index)
    rows: list[Row] = []
    labels, n = iter(given.inequality_names + given.equality_names), sum(b.size for b in variables)
    for constraint in subject.constraints:
        left, sign, right = constraint.relation
        for sides in zip(*(affine(without_w(side), blocks) for side in (left, right)), strict=True):
            rows.append(Row(_label(next(labels)), sides[0], sign, sides[1], n + len(rows)))
    gradients = (without_w(step.gradient) for step in derivation.steps if step.variable != w)
    gradient = [row for each in gradients for row in affine(each, blocks)]
    names, aliases = letters(blocks, first_index), []
    if subject.qp is not None:
        own = [as_letter(name) or words(name) for name in given.variable_names]
        is_distinct = len({name.text for name in own + names[n:]}) == len(names)
        if is_distinct and all(map(_reads_as_one_name, given.variable_names)):
            names[:n] = own
        else:
            aliases = [*zip(names, map(words, given.variable_names), strict=False)]
    objective = without_w(subject.primal.objective)
    return Instance(subject, first_index, blocks, names, aliases, objective, rows, gradient)


def letters(blocks: Iterable[Block], first_index: int) -> list[Math]:
    """The name of each unknown in these blocks."""
    return [
        letter(block.symbol, "" if block.items is None else str(first_index + i))
        for block in blocks
        for i in range(block.size)
    ]


def affine(expression: Expression, blocks: Sequence[Block]) -> np.ndarray:
    """A row for each entry of the expression: its coefficients, and then its constant."""
    rows = Block("rows", "{}", range(expression.size or 1))
    stated = Constraint(rows, Relation(expression, "≤", Expression((), expression.size)))
    arrays = Formulation(Objective(), tuple(blocks), (stated,)).arrays(exact=True)
    return np.column_stack([arrays["G"], -arrays["h"]])


def at(row: np.ndarray, z: np.ndarray) -> Fraction:
    """The value of a row where the unknowns are z."""
    return row[:-1] @ z + row[-1]


def _reads_as_one_name(name: str) -> bool:
    """Whether it can stand in a formula, as "2", "a + b" or a very long name cannot."""
    return name[:1].isalpha() and not is_clipped(name * 2) and not set(name) & set("+-−=<>≤≥/·,")


def _label(name: str) -> Math:
    """The name of a row. One such as "ξ1 ≥ 0" is mathematics."""
    first, *rest = name.split(" ")
    symbol = as_letter(first)
    if symbol and len(rest) == 2 and rest[0] in ("≤", "≥") and rest[1] in ("0", "C"):
        return math(f"{{}} {rest[0]} {rest[1]}", symbol)
    return words(name)
