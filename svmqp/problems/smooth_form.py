"""Any small problem in SymPy's expressions, under the names and signs that it was written with."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import sympy
from sympy import Expr, Symbol

from svmqp.display.letters import spelled
from svmqp.errors import InputError
from svmqp.language.algebra import plain
from svmqp.language.arithmetic import Arithmetic, symbolic
from svmqp.language.evaluation import Evaluator
from svmqp.language.from_sympy import text_of
from svmqp.language.mistakes import located
from svmqp.language.statement import Statement
from svmqp.language.tree import Call, Iterated, Node, Norm, Power, Quotient, walk
from svmqp.problems.problem import Problem
from svmqp.qp.problem import exact_matrices
from svmqp.smooth.convexity import Convexity
from svmqp.smooth.problem import SmoothConstraint, SmoothProblem
from svmqp.smooth.search import MAX_CONSTRAINTS, MAX_VARIABLES, is_large, require_size


def smooth_form(problem: Problem) -> SmoothProblem:
    """The problem with one symbol for each variable, and one row for each scalar constraint.

    A convex QP with |·| or max gets its helper variables.
    """
    statement = problem.statement
    if problem.is_convex_qp:
        is_typed = (
            statement is not None and problem.points is None and not problem.lists_every_block
        )
        needs_matrices = not is_typed or any(map(_is_corner, walk(statement.program)))
        qp = problem.primal()
        if problem.is_rounded and (needs_matrices or is_large(len(qp.c), len(qp.h) + len(qp.k))):
            raise InputError(
                "An irrational number such as √2 is kept exactly only in a problem with up to "
                f"{MAX_VARIABLES} variables and {MAX_CONSTRAINTS} constraints, and without "
                "absolute values, maxima or points. Use solve or certify, which work in floats."
            )
        if needs_matrices:
            return _from_matrices(problem)
    with located(statement.text):
        return _from_statement(statement)


def _is_corner(node: object) -> bool:
    match node:
        case Call("abs" | "max" | "min") | Iterated("max" | "min") | Norm(order="1" | "∞"):
            return True
    return False


def _from_matrices(problem: Problem) -> SmoothProblem:
    qp = problem.primal()
    n, count = len(qp.c), len(qp.h) + len(qp.k)
    require_size(n, count)
    columns, names = (
        _distinct(qp.variable_names),
        _distinct(qp.inequality_names + qp.equality_names),
    )
    indices, vectors, turned = np.arange(n + count), {}, set()
    placed = [(b, problem.places[b.name]) for b in problem.variables if b.name in problem.places]
    for block, place in placed:
        if block.items is not None:
            vectors[block.name] = tuple(columns[i] for i in indices[place])
    for row in problem.rows:
        own = (indices[row.place] - n).tolist()
        if row.block.items is None and len(own) == 1:
            names[own[0]] = row.name
        else:
            vectors[row.name] = tuple(names[i] for i in own)
        turned |= set(own) if row.sign == "≥" else set()
    bare = SmoothProblem.of_matrices(exact_matrices(qp), columns, names)
    rows = tuple(
        SmoothConstraint(row.name, -row.left, "≥", -row.right) if i in turned else row
        for i, row in enumerate(bare.constraints)
    )
    objective = bare.objective if problem.sense == "min" else -bare.objective
    return SmoothProblem(problem.sense, objective, bare.variables, rows, vectors)


def _distinct(names: tuple[str, ...]) -> list[str]:
    counts = (names[: i + 1].count(name) for i, name in enumerate(names))
    return [name if k == 1 else f"{name} ({k})" for name, k in zip(names, counts, strict=True)]


def _from_statement(statement: Statement) -> SmoothProblem:
    require_size(sum(int(np.prod(shape)) for shape in statement.unknowns.values()), 0)
    values, variables, vectors = statement.values(), [], {}
    for name, shape in statement.unknowns.items():
        entries = [Symbol(name + "".join(str(i + 1) for i in at)) for at in np.ndindex(shape)]
        values[name] = np.array(entries, dtype=object).reshape(shape)[()]
        variables += entries
        if shape or spelled(name) != name:
            vectors[spelled(name)] = tuple(entry.name for entry in entries) if shape else name
    # |u| is √(u²), so a corner is one more place where a root has no derivative.
    functions: dict[str, Any] = {
        "abs": _absolute,
        "max": _larger,
        "min": lambda a, b: a + b - _larger(a, b),
    }
    arithmetic = symbolic()._replace(functions={**symbolic().functions, **functions})
    evaluator = _Recording(values, arithmetic)
    constraints: list[SmoothConstraint] = []
    for name, link in statement.links():
        rows = list(evaluator.instances(link))
        require_size(len(variables), len(constraints) + len(rows))
        names = [name] if len(rows) == 1 else [f"{name}, row {i + 1}" for i in range(len(rows))]
        constraints += [SmoothConstraint(n, *row) for n, row in zip(names, rows, strict=True)]
        if len(rows) != 1:
            vectors[name] = tuple(names)
    objective = np.ravel(plain(evaluator.value(statement.program.objective)))[0]
    finite = tuple(row for row in constraints if row.is_equality or not _is_no_limit(row))
    sense, parts = statement.program.sense, tuple(evaluator.parts)
    found = SmoothProblem(sense, objective, tuple(variables), finite, vectors, parts)
    _require_one_reading(found)
    return found


class _Recording(Evaluator):
    """Keeps each root, log and quotient before SymPy can cancel it, and its domain with it."""

    def __init__(self, values: Mapping[str, Any], arithmetic: Arithmetic) -> None:
        super().__init__(values, arithmetic)
        self.parts: dict[Expr, None] = {}

    def value(self, node: Node) -> Any:
        value = super().value(node)
        if isinstance(node, Call | Power | Quotient):
            part = 1 / plain(self.value(node.bottom)) if isinstance(node, Quotient) else value
            self.parts |= dict.fromkeys(
                e for e in np.ravel(plain(part)) if getattr(e, "free_symbols", None)
            )
        return value


def _is_no_limit(row: SmoothConstraint) -> bool:
    low, high = (row.left, row.right) if row.sign == "≤" else (row.right, row.left)
    return low == -sympy.oo or high == sympy.oo


def _absolute(u: Expr) -> Expr:
    return abs(u) if u.is_number else sympy.sqrt(u**2)


def _larger(a: Expr, b: Expr) -> Expr:
    return (a + b + _absolute(a - b)) / 2


def _require_one_reading(problem: SmoothProblem) -> None:
    """Refuse what has no real value, and an odd root of what may be negative."""
    if any(f.has(sympy.I, sympy.oo, -sympy.oo, sympy.zoo, sympy.nan) for f in problem.functions):
        raise InputError(
            "A number in this problem is not real and finite. Check each root and log."
        )
    if any(f.has(sympy.sign) for f in problem.functions):
        raise InputError("sign(…) jumps, and the KKT conditions need continuous functions.")
    if strict := [row.name for row in problem.constraints if row.sign not in "≤≥="]:
        raise InputError(f"{strict[0]} is not allowed: a constraint has ≤, ≥ or =.")
    powers = reduce(set.union, (function.atoms(sympy.Pow) for function in problem.functions))
    for power in sorted(powers, key=str):
        if power.exp.is_Rational and power.exp.q > 1 and power.exp.q % 2 and power.free_symbols:
            linear = tuple(row for row in problem.constraints if problem.degree(row.excess) <= 1)
            bare = replace(problem, objective=sympy.S.Zero, constraints=linear, parts=())
            if not Convexity(bare).is_nonnegative(power.base):
                base = text_of(power.base)
                raise InputError(
                    f"Books differ on whether {text_of(power)} has a value for {base} < 0. "
                    f"Add the constraint {base} ≥ 0."
                )
