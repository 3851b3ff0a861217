"""A problem in SymPy's symbols, with the letters that a formula about it may use."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import sympy
from sympy import Expr, Symbol

from svmqp.display.letters import symbol_of
from svmqp.grading.deadline import Undecided
from svmqp.grading.equivalence.arithmetic import EXACT
from svmqp.grading.equivalence.polyhedra import projected
from svmqp.grading.equivalence.problems import unknown_names
from svmqp.grading.formulas.claims import (
    NOTHING,
    Solved,
    StatedRelation,
    System,
    degree,
    expanded,
    formula_of,
    quadratic_of,
    rows_of,
)
from svmqp.grading.formulas.data import letters_of, workable
from svmqp.language.arithmetic import symbolic
from svmqp.language.evaluation import evaluate, instances
from svmqp.matrices import Matrices, numbered
from svmqp.problems.problem import Problem
from svmqp.qp.problem import exact_matrices
from svmqp.smooth.problem import SmoothConstraint, SmoothProblem

MAX_UNKNOWNS = 120  # variables and multipliers


@dataclass(frozen=True, eq=False)
class Setting:
    """`smooth` has the formulas of a `problem`, and `names` the name of each row's multiplier.

    `variables` and `data` hold the value of each letter, in symbols and in fractions. If the
    setting `stands_in` for a problem that is too large or irrational, its numbers mean nothing.
    """

    problem: Problem
    smooth: SmoothProblem
    names: Sequence[str]
    variables: Mapping[str, Any]
    data: Mapping[str, Any]
    stands_in: bool = False
    given: Problem | None = None  # what the student was asked about

    @cached_property
    def rows(self) -> list[SmoothConstraint]:
        """The inequalities, and then the equalities."""
        return [*self.smooth.inequalities, *self.smooth.equalities]

    @cached_property
    def excesses(self) -> list[Expr]:
        """What each row keeps ≤ 0, or = 0."""
        return [expanded(row.excess) for row in self.rows]

    @cached_property
    def multipliers(self) -> list[Symbol]:
        """Our symbol for the multiplier of each row."""
        return [self.smooth.multipliers[row] for row in self.rows]

    @cached_property
    def unknowns(self) -> list[Symbol]:
        """z = (x, λ, ν)."""
        return [*self.smooth.variables, *self.multipliers]

    @cached_property
    def objective(self) -> Expr:
        """As it was written."""
        return expanded(self.smooth.objective)

    @cached_property
    def lagrangian(self) -> Expr:
        """L, with the signs of the manual."""
        return expanded(self.smooth.lagrangian)

    @cached_property
    def stationarity(self) -> list[Expr]:
        """The derivative of L by each variable."""
        terms = sympy.Add.make_args(self.lagrangian)
        return [
            expanded(sympy.Add(*(term.diff(x) for term in terms if x in term.free_symbols)))
            for x in self.smooth.variables
        ]

    @cached_property
    def stationary(self) -> Solved:
        """Stationarity, solved for the variables where that is possible."""
        return NOTHING.given(self.stationarity, self.smooth.variables) or NOTHING

    @cached_property
    def feasibility(self) -> list[StatedRelation]:
        """The constraints."""
        pairs = zip(self.rows, self.excesses, strict=True)
        return [StatedRelation(excess, "=" if row.is_equality else "≤") for row, excess in pairs]

    @cached_property
    def signs(self) -> list[StatedRelation]:
        """λ ≥ 0."""
        return [
            StatedRelation(-each, "≤") for each in self.multipliers[: len(self.smooth.inequalities)]
        ]

    @cached_property
    def conditions(self) -> System:
        """The KKT conditions but for complementary slackness."""
        gradient = (StatedRelation(each, "=") for each in self.stationarity)
        return System([*gradient, *self.signs, *self.feasibility])

    @cached_property
    def with_wrong_half(self) -> dict[str, Expr]:
        """The objective with a ½ lost from its squares, and with one too many, if it has any."""
        terms = sympy.Add.make_args(self.objective)
        squares = sympy.Add(*(term for term in terms if degree(term) == 2))
        wrong = {"half_lost": self.objective + squares, "half_extra": self.objective - squares / 2}
        return wrong if squares != 0 else {}

    @cached_property
    def slackness(self) -> list[Expr]:
        """Multiplier × excess, for each inequality."""
        count = len(self.smooth.inequalities)
        return [expanded(self.multipliers[i] * self.excesses[i]) for i in range(count)]

    @cached_property
    def sign_rows(self) -> dict[int, Symbol]:
        """The rows such as x ≥ 0, each with its variable."""
        alone = (excess.as_coeff_Mul()[1] for excess in self.excesses[: len(self.signs)])
        return {i: variable for i, variable in enumerate(alone) if variable.is_Symbol}

    def split(self, formula: Expr) -> Expr:
        """The formula with log x + log y for log(xy), and with √x√y for √(xy)."""
        if degree(formula) < np.inf:
            return formula
        return sympy.expand(formula.xreplace(self._positive), force=True)

    @cached_property
    def _positive(self) -> dict[Symbol, Symbol]:
        """A positive symbol for each variable that stands alone under a root or a logarithm."""
        L = self.lagrangian
        roots = (each.base for each in L.atoms(sympy.Pow) if not each.exp.is_integer)
        inside = {*roots, *(each.args[0] for each in L.atoms(sympy.log))}
        return {x: Symbol(x.name, positive=True) for x in self.smooth.variables if x in inside}

    @cached_property
    def is_qp(self) -> bool:
        """Whether the objective is quadratic and convex, and the rows are linear."""
        is_quadratic = degree(self.objective) <= 2 and all(degree(e) <= 1 for e in self.excesses)
        try:
            return is_quadratic and EXACT.is_convex(self._cost)
        except Undecided:  # it has numbers such as √2
            return False

    @cached_property
    def is_smooth(self) -> bool:
        """Whether it has no |·| and no max."""
        return not any(f.has(sympy.Abs, sympy.Max, sympy.Min) for f in self.smooth.functions)

    @cached_property
    def _cost(self) -> np.ndarray:
        return quadratic_of(expanded(self.smooth.cost), self.smooth.variables)

    @cached_property
    def matrices(self) -> Matrices:
        """Those of a QP, in fractions."""
        Q, rows, p = self._cost, rows_of(self.excesses, self.smooth.variables), len(self.signs)
        sides = (rows[:p, :-1], -rows[:p, -1], rows[p:, :-1], -rows[p:, -1])
        return Matrices(Q[:-1, :-1], Q[-1, :-1], Q[-1, -1] / 2, *sides)

    @cached_property
    def blocks(self) -> dict[str, list[int]]:
        """The rows whose multipliers share a letter."""
        found: dict[str, list[int]] = {}
        for i, name in enumerate(self.names):
            found.setdefault(re.sub(r"\d+$", "", name), []).append(i)
        return found


@lru_cache(maxsize=32)  # a class hands in many answers to one problem
def settings_of(given: Problem) -> tuple[Setting, ...]:
    """The problem as it was written, and the other ways to write |·| and squares with rows."""
    problem, stands_in = workable(given)
    data, found = letters_of(problem, given), []
    if problem.statement is not None:
        found.append(_as_typed(problem, data, stands_in))
    if problem.is_convex_qp:
        lifted = _of_matrices(problem, data, stands_in)
        has_helpers = len(lifted.smooth.variables) > sum(b.size for b in problem.variables)
        if not found or has_helpers or not found[0].is_smooth:
            found += [*_without_helpers(lifted), lifted] if has_helpers else [lifted]
    return tuple(replace(each, given=given) for each in found)


def with_sign_of_b(setting: Setting, sign: int) -> Setting:
    """The setting in which the letter b means the offset of w·x + `sign`·b."""
    if sign > 0 or "b" not in setting.variables:
        return setting
    turned = {setting.variables["b"]: -setting.variables["b"]}
    rows = tuple(
        replace(row, left=row.left.xreplace(turned), right=row.right.xreplace(turned))
        for row in setting.smooth.constraints
    )
    objective = setting.smooth.objective.xreplace(turned)
    return replace(setting, smooth=replace(setting.smooth, objective=objective, constraints=rows))


def symbols(name: str, shape: tuple[int, ...], **assumptions: bool) -> Any:
    """One symbol, or an array of them such as w1, w2."""
    if int(np.prod(shape)) > MAX_UNKNOWNS:
        raise Undecided(f"{name} has more than {MAX_UNKNOWNS} entries.")
    found = np.empty(shape, dtype=object)
    for at in np.ndindex(shape):
        found[at] = Symbol(name + "_".join(str(i + 1) for i in at), **assumptions)
    return found[()]


def _as_typed(problem: Problem, data: Mapping[str, Any], stands_in: bool) -> Setting:
    statement = problem.statement
    variables = {name: symbols(name, s, real=True) for name, s in statement.unknowns.items()}
    values, program = statement.values() | variables, statement.program
    rows: list[SmoothConstraint] = []
    labels = []
    for comparison in program.constraints:
        found = instances(comparison, values, symbolic())
        for k, (left, sign, right) in enumerate(found, 1):
            rows.append(SmoothConstraint(f"row {len(rows) + 1}", left, sign, right))
            label = symbol_of(comparison.label or "")
            labels.append((label + str(k) if found[1:] else label) if len(label) == 1 else "")
    x = tuple(entry for each in variables.values() for entry in np.ravel(each))
    _require_few(len(x) + len(rows))
    objective = np.ravel(evaluate(program.objective, values, symbolic()))[0]
    smooth = SmoothProblem(program.sense, objective, x, tuple(rows))
    order = sorted(range(len(rows)), key=lambda i: rows[i].is_equality)
    names = [labels[i] or smooth.multipliers[rows[i]].name for i in order]
    if problem.is_convex_qp and len(problem.primal().c) == len(x):
        known = unknown_names(problem)[len(x) :]
        names = known if len(known) == len(names) else names
    return Setting(problem, smooth, names, variables, data, stands_in)


def _of_matrices(problem: Problem, data: Mapping[str, Any], stands_in: bool) -> Setting:
    qp, names = problem.primal(), unknown_names(problem)
    _require_few(len(names))
    n, M = len(qp.c), exact_matrices(qp)
    labels = names[:n] if len(set(names[:n])) == n else numbered("x{}", n)
    smooth = SmoothProblem.of_matrices(M, labels, numbered("row {}", len(names) - n), real=True)
    smooth = (
        smooth if problem.sense == "min" else replace(smooth.opposite(), objective=-smooth.cost)
    )
    z = np.array([*smooth.variables, *[None] * (len(names) - n)], dtype=object)
    variables = {
        symbol_of(name): value
        for name, value in problem.unknowns(z).items()
        if all(entry is not None for entry in np.ravel(value))
    }
    if problem.came_as_qp:
        variables.setdefault("x", z[:n])
    return Setting(problem, smooth, names[n:], variables, data, stands_in)


def _without_helpers(lifted: Setting) -> Iterator[Setting]:
    """|x| ≤ 1 as x ≤ 1 and −x ≤ 1, if no helper variable has a cost or stands in an equality."""
    problem, smooth = lifted.problem, lifted.smooth
    kept = {symbol_of(b.name): lifted.variables[symbol_of(b.name)] for b in problem.variables}
    written = {entry for each in kept.values() for entry in np.ravel(each)}
    helpers = [j for j, each in enumerate(smooth.variables) if each not in written]
    others = (smooth.objective, *(row.excess for row in smooth.equalities))
    if any(formula.free_symbols - written for formula in others):
        return
    try:
        given = rows_of(lifted.excesses[: len(lifted.signs)], smooth.variables)
        rows = projected(EXACT, given, helpers)
    except Undecided:
        return
    # Rows that were written keep their scale, and so their multipliers.
    own = {tuple(row / abs(row).max()): row for row in given if row.any()}
    excesses = [
        formula_of(np.array(own.get(tuple(row), row)), [*smooth.variables, 1]) for row in rows
    ]
    split = [SmoothConstraint(f"part {i}", e, "≤", sympy.S.Zero) for i, e in enumerate(excesses, 1)]
    variables = tuple(each for each in smooth.variables if each in written)
    smooth = replace(smooth, variables=variables, constraints=(*split, *smooth.equalities))
    names = [symbol.name for symbol in smooth.multipliers.values()]
    yield replace(lifted, smooth=smooth, names=names, variables=kept)


def _require_few(count: int) -> None:
    if count > MAX_UNKNOWNS:
        raise Undecided(f"Formulas are checked for up to {MAX_UNKNOWNS} variables and constraints.")
