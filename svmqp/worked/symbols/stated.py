"""The problem in the letters that a course uses for it."""

from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np

from svmqp.errors import InputError
from svmqp.kernels.mercer import gram_matrix
from svmqp.language.duality import derive_dual
from svmqp.language.expressions import (
    Matrix,
    Objective,
    Relation,
    constant,
    half_square,
    matrix,
    total,
    unknown,
    variable,
)
from svmqp.language.formulation import minimise, rows
from svmqp.language.symbols import Symbol
from svmqp.problems.gram import feature_matrix, gram_symbol, is_rational
from svmqp.problems.matrix_problem import MatrixProblem
from svmqp.problems.points import Points
from svmqp.problems.problem import Problem
from svmqp.qp.problem import exact_matrices, has_semidefinite_P
from svmqp.svm.formulations import primal_formulation
from svmqp.svm.problem import SVM, as_given, require_convex

# The most that is written out in numbers.
MAX_VARIABLES = 30
MAX_CONSTRAINTS = 48

_MAX_INVERTED = 500  # a larger P is not tested for an inverse


@singledispatch
def in_letters(problem: Problem) -> Problem:
    """The same problem, with a formulation that is quick to make however large its data are."""
    if sum(block.size for block in problem.formulation.variables) <= MAX_VARIABLES:
        return problem
    # Testing a large matrix for an inverse in fractions would take minutes.
    return problem._with(derivation=derive_dual(problem.formulation))


@in_letters.register
def _(svm: SVM) -> Problem:
    (X, C), m = as_given(svm), len(svm.y)
    gram = Symbol("K", (m, m))  # symbols alone need no values
    if m <= MAX_CONSTRAINTS:
        require_convex(svm)
        K = None if is_rational(svm.kernel) else gram_matrix(svm.kernel, svm.X)
        gram = gram_symbol(svm.kernel, X, K)
    features = Matrix(Symbol("Φ", (m, 1), gram=gram)) if svm.has_kernel else feature_matrix(X, gram)
    primal = primal_formulation(features, svm.y, C)
    w, b = map(unknown, primal.variables[:2])
    norms = Symbol("‖x‖²", (m,), None, np.diagonal, (gram,))
    return Problem(
        f"{'Hard' if svm.is_hard else 'Soft'}-margin SVM",
        primal,
        points=Points(X, svm.kernel, features, gram, norms, not svm.has_kernel, None),
        decision=features @ w + b,
        target=constant("y", svm.y),
        classes=svm.classes,
    )


@in_letters.register
def _(problem: MatrixProblem) -> Problem:
    qp = problem.primal()
    n = len(qp.c)
    is_small = n <= MAX_VARIABLES and len(qp.h) + len(qp.k) <= MAX_CONSTRAINTS
    P, c, d, G, h, A, k = exact_matrices(qp) if is_small else qp.sparse
    x, objective, constraints = variable("x", n), Objective(), []
    if qp.sparse.P.count_nonzero():
        objective += half_square(x, matrix("P", P))
    if c.any() or not objective.squares:
        objective += total(constant("c", c) * x)
    if d:
        objective += constant("d", d)
    # A dual has variables called λ, and its own multipliers need other letters.
    taken = {name[:1] for name in qp.variable_names}
    lam, nu = (next((s for s in spare if s not in taken), spare[0]) for spare in ("λμβ", "νρδ"))
    if len(h):
        relation = matrix("G", G) @ x <= constant("h", h)
        constraints.append(rows("inequality {}", relation, "lam", symbol=lam))
    if len(k):
        relation = (matrix("A", A) @ x).equals(constant("k", k))
        constraints.append(rows("equality {}", relation, "nu", symbol=nu))
    primal = minimise(objective, [x], constraints)
    derivation = derive_dual(primal, is_small, n <= _MAX_INVERTED)
    return Problem(problem.title, primal)._with(derivation=derivation, _primal=qp, came_as_qp=True)


def has_dual(stated: Problem) -> bool:
    """Whether there are multipliers, and L is convex in the variables, as the rules need."""
    is_convex = not stated.came_as_qp or has_semidefinite_P(stated.primal())
    return bool(stated.formulation.constraints) and is_convex


def lifting(stated: Problem) -> str:
    """How the problem as it was typed became a QP, or nothing if it was one."""
    primal, sentences = stated.formulation, []
    names = {block.symbol for block in primal.variables}
    for w in sorted(name[:-1] for name in names if name[-1] == "⁺" and f"{name[:-1]}⁻" in names):
        sentences.append(
            f"Write ${w}$ as ${w}⁺$ minus ${w}⁻$, where neither is negative. At the optimum, the "
            f"1-norm of ${w}$ is the sum of all their entries."
        )
    added = {each.is_equality for each in primal.constraints if each.rows.is_helper}
    if False in added:
        sentences.append(
            "A new variable takes the place of each absolute value, maximum or minimum, and linear "
            "inequalities keep it beyond each argument. That does not change the optimum."
        )
    if True in added:
        sentences.append("What stands inside a square becomes a new variable, with an equality.")
    return " ".join(sentences)


def with_signs_changed(stated: Problem, symbols: frozenset[str]) -> Problem:
    """The problem with −b in the place of b, for each offset among these symbols."""
    offsets = {block.symbol: block for block in stated.offsets}
    used = {block.symbol for block, _ in stated.formulation.layout.unknowns()}
    if others := sorted(symbols & used - offsets.keys()):
        raise InputError(
            f"notation cannot change the sign of {others[0]}. It does that only for the offset of "
            'a function that is learnt from points, as in {"b": "-b"}.'
        )
    if not symbols & offsets.keys():
        return stated

    def changed(formula: Any) -> Any:
        for symbol in symbols & offsets.keys():
            formula = formula.substitute(offsets[symbol], -unknown(offsets[symbol]))
        return formula

    primal = stated.formulation
    constraints = tuple(
        each._replace(relation=Relation(changed(left), sign, changed(right)))
        for each in primal.constraints
        for left, sign, right in [each.relation]
    )
    return Problem(
        stated.description,
        replace(primal, objective=changed(primal.objective), constraints=constraints),
        points=stated.points,
        decision=stated.decision and changed(stated.decision),
        target=stated.target,
        classes=stated.classes,
    )._with(statement=stated.statement)
