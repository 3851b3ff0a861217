"""A small problem as single equations in named unknowns, with Fractions for coefficients."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmqp.arrays import frozen
from svmqp.errors import SolverError
from svmqp.language.blocks import Block, spans
from svmqp.language.expressions import Expression, Objective, Relation
from svmqp.language.formulation import Constraint, Formulation
from svmqp.language.products import multiply
from svmqp.language.tree import Comparison, Node, named
from svmqp.language.words import FUNCTIONS, KEYWORDS
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP, names_of
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.linear import at, involved
from svmqp.worked.page.items import Part
from svmqp.worked.page.trees import letter, relation

_NAME = re.compile(r"(?=.{1,14}$)([^\W\d_]+(?:_[^\W\d_]+)*)[*⁺⁻]?(?:0|[1-9]\d{0,3})?")


@dataclass(frozen=True, eq=False)
class Row:
    """One constraint, with each side as a row of coefficients."""

    name: str
    left: np.ndarray
    sign: str
    right: np.ndarray
    multiplier: int  # its place among the unknowns

    @cached_property
    def slack(self) -> np.ndarray:
        """The side that is larger, minus the other."""
        larger, smaller = (self.left, self.right) if self.sign == "≥" else (self.right, self.left)
        return frozen(np.subtract(larger, smaller, out=larger.copy(), where=smaller.astype(bool)))

    @cached_property
    def is_sign(self) -> bool:
        """Whether it is as x ≥ 0."""
        return self.sign != "=" and len(np.flatnonzero(slack := self.slack)) == 1 and not slack[-1]

    def written(self, write: Numerals, sign: str = "") -> Comparison:
        """The constraint, or its sides with another `sign`."""
        return relation(write.side(self.left), sign or self.sign, write.side(self.right))

    def label(self, write: Numerals) -> Part:
        """Its name. A row without one, or with one such as "ξ1 ≥ 0", is typeset."""
        return self.written(write) if re.search("[≤≥=]|^$", self.name) else self.name


@dataclass(frozen=True, eq=False)
class Instance:
    """The `problem`, which is `stated` in letters, multiplied out.

    The unknowns z are the variables and then the multipliers, under their `names`. `aliases` holds
    the user's names that a letter stands for. With a kernel, w = Σβᵢφ(xᵢ) is put in everywhere and
    is no unknown. What is minimised is ½zᵀ`cost` z, with a last entry 1 in z. `gradient` has the
    derivative of its Lagrangian in each variable.
    """

    problem: Problem
    stated: Problem
    first_index: int
    blocks: tuple[Block, ...]
    names: list[Node]
    aliases: dict[int, str]
    cost: np.ndarray
    rows: list[Row]
    gradient: list[np.ndarray]

    @property
    def flip(self) -> int:
        """The objective as it was written is this times the cost."""
        return 1 if self.problem.sense == "min" else -1

    @property
    def inequalities(self) -> list[Row]:
        """The rows with ≤ or ≥."""
        return [row for row in self.rows if row.sign != "="]

    @property
    def equalities(self) -> list[Row]:
        """The rows with =."""
        return [row for row in self.rows if row.sign == "="]

    @cached_property
    def spans(self) -> dict[Block, range]:
        """The places of each block in z."""
        return {block: range(span.start, span.stop) for block, span in spans(self.blocks)}

    @cached_property
    def lagrangian(self) -> np.ndarray:
        """The matrix of L, as `cost` is that of the objective."""
        L = self.cost.copy()
        for row in self.rows:
            used = np.flatnonzero(row.slack)  # fractions are slow, and most entries are 0
            L[row.multiplier, used] -= row.slack[used]
            L[used, row.multiplier] -= row.slack[used]
        return L

    @cached_property
    def qp(self) -> QP:
        """The same in matrices of Fractions. There must be no kernel."""
        n, arrays = len(self.gradient), dict[str, Any]()
        for M, v, rows in (("G", "h", self.inequalities), ("A", "k", self.equalities)):
            slacks = np.array([row.slack for row in rows], object).reshape(-1, len(self.cost))
            arrays |= {M: -slacks[:, :n], v: slacks[:, -1]}
        names = names_of(self.problem.primal()).variable_names
        P, c, d = self.cost[:n, :n], self.cost[:n, -1], self.cost[-1, -1] / 2
        return QP(P=P, c=c, d=d, **arrays, variable_names=names)

    def values(self, z: np.ndarray) -> dict[str, Any]:
        """Each block of unknowns under its name."""
        return {b.name: z[at[0]] if b.items is None else z[at] for b, at in self.spans.items()}

    def objective(self, z: np.ndarray) -> Fraction:
        """Its value, in the problem's own sense."""
        return self.flip * value_of(self.cost, z)

    def require_optimal(self, z: np.ndarray) -> None:
        """Check the very rows that are printed, so that no sentence says what is not so."""
        holds = not any(at(row, z) for row in self.gradient)
        for row in self.rows:
            slack = at(row.slack, z)
            holds &= slack == 0 if row.sign == "=" else min(slack, z[row.multiplier]) == 0
        if not holds:
            raise SolverError("The worked solution failed its own check of KKT. Use certify.")


def value_of(H: np.ndarray, z: np.ndarray) -> Fraction:
    """½zᵀHz, with a last entry 1 in z."""
    column = np.array([*z, Fraction(1)], object)[:, None]
    return multiply(column.T, multiply(H, column)).item() / 2


def instance_of(problem: Problem, stated: Problem, first_index: int) -> Instance:
    """Multiply the formulas of the problem out."""
    primal, derivation = stated.formulation, stated.derivation
    w = stated.weights if stated.has_kernel else None
    constraints = sorted(primal.constraints, key=lambda constraint: constraint.is_equality)
    variables = tuple(block for block in primal.variables if block != w)
    blocks = (*variables, *(constraint.multiplier.block for constraint in constraints))

    def without_w(formula: Any) -> Any:
        return formula.substitute(w, derivation.recovery[w.name]) if w else formula

    n, given = sum(block.size for block in variables), primal.layout.names(first_index)
    names = [name for block in blocks for name in block.names(first_index)]
    turned: set[int] = set()
    if stated.came_as_qp:
        given = names_of(problem.primal(), None if first_index == 1 else first_index)
        names[:n] = given.variable_names
        turned = {j for row in problem.rows if row.sign == "≥" for j in np.ravel(row.place)}  # type: ignore[arg-type]
    rows, labels = list[Row](), iter(given.inequality_names + given.equality_names)
    for constraint in constraints:
        left, sign, right = constraint.relation
        for a, b in zip(*(affine(without_w(side), blocks) for side in (left, right)), strict=True):
            row = Row(next(labels), a, sign, b, n + len(rows))
            row = replace(row, name="") if constraint.rows.is_helper else row
            is_floor = stated.came_as_qp and len(involved(a)) == 1 and a.sum() < 0  # −x ≤ 0
            if sign == "≤" and (is_floor or row.multiplier in turned):
                row = replace(row, left=-a, sign="≥", right=-b)
            rows.append(row)
    gradients = (without_w(step.gradient) for step in derivation.steps if step.variable != w)
    gradient = [row for each in gradients for row in affine(each, blocks)]
    M = Formulation(without_w(primal.objective), blocks, ()).arrays(exact=True)
    cost = np.vstack([np.column_stack([M["P"], M["c"]]), np.append(M["c"], 2 * M["d"])])
    letters, aliases = _letters(names, n, first_index)
    return Instance(problem, stated, first_index, blocks, letters, aliases, cost, rows, gradient)


def affine(expression: Expression, blocks: Sequence[Block]) -> np.ndarray:
    """A row for each entry of the expression: its coefficients, and then its constant."""
    rows = Block("rows", "{}", range(expression.size or 1))
    stated = Constraint(rows, Relation(expression, "≤", Expression((), expression.size)))
    arrays = Formulation(Objective(), tuple(blocks), (stated,)).arrays(exact=True)
    return np.column_stack([arrays["G"], -arrays["h"]])


def _letters(names: list[str], n: int, first_index: int) -> tuple[list[Node], dict[int, str]]:
    """A variable gets a letter if its name cannot stand in a formula, as "2" or "a + b" cannot."""
    nodes, aliases = [*map(named, names)], {}
    for j, name in enumerate(names[:n]):
        match = _NAME.fullmatch(name)
        if not match or match[1].lower() in KEYWORDS | FUNCTIONS or nodes.count(nodes[j]) > 1:
            aliases[j] = name
    taken = {name.rstrip("0123456789") for j, name in enumerate(names) if j not in aliases}
    spare = next((each for each in "xuvzpq" if each not in taken), "unknown")
    for number, j in enumerate(aliases, first_index):
        nodes[j] = letter(spare, number)
    return nodes, aliases
