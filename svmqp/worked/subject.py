"""An SVM, a QP and a named problem in one form, so that one text serves them all."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from svmqp.errors import InputError
from svmqp.kernels import Linear, Precomputed
from svmqp.language.blocks import Block, Names
from svmqp.language.duality import Derivation, derive_dual, is_separable
from svmqp.language.expressions import (
    Matrix,
    Objective,
    constant,
    half_square,
    matrix,
    total,
    unknown,
    variable,
)
from svmqp.language.formulation import Constraint, Formulation, minimise, rows
from svmqp.language.symbols import Symbol
from svmqp.problems.gram import feature_matrix, gram_symbol, is_rational
from svmqp.problems.points import Points
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP, exact_matrices, has_semidefinite_P, names_of
from svmqp.svm.formulations import primal_formulation
from svmqp.svm.problem import SVM, as_given, require_convex
from svmqp.worked.formulas import Writer

# The most that is written out in numbers.
MAX_VARIABLES = 30
MAX_CONSTRAINTS = 48
MAX_KERNEL_POINTS = 12

NUDGE = 1e-13

_MAX_INVERTED = 500  # a larger P is not tested for an inverse


@dataclass(frozen=True, eq=False)
class Subject:
    """A `problem` and the `derivation` of its dual. `qp` or `svm` is what was given, if one was."""

    problem: Problem
    derivation: Derivation
    qp: QP | None = None
    svm: SVM | None = None

    @property
    def primal(self) -> Formulation:
        """The problem as it is stated."""
        return self.problem.formulation

    @property
    def constraints(self) -> list[Constraint]:
        """The blocks of constraints, in the order of their multipliers in (λ, ν)."""
        return sorted(self.primal.constraints, key=lambda constraint: constraint.is_equality)

    @property
    def eliminated(self) -> Block | None:
        """w, where a kernel leaves it without coordinates."""
        return self.problem.weights if self.problem.has_kernel else None

    @property
    def has_dual(self) -> bool:
        """Whether L is convex in the variables, which the rules for the dual rely on."""
        return bool(self.constraints) and (self.qp is None or has_semidefinite_P(self.qp))

    @property
    def is_rational(self) -> bool:
        """Whether its kernel, if it has one, keeps fractions."""
        return self.problem.points is None or is_rational(self.problem.points.kernel)

    @cached_property
    def writer(self) -> Writer:
        """The notation for its formulas."""
        curved = (v for s in self.primal.objective.squares for _, v in s.expression.terms if v)
        return Writer(
            self.problem.points,
            frozenset(constraint.multiplier.block for constraint in self.constraints),
            frozenset(block for block in curved if block.per_feature),
        )

    def names(self, first_index: int) -> Names:
        """The names of the variables and the rows."""
        if self.qp is not None:
            return names_of(self.qp, first_index)
        return self.primal.layout.names(first_index)

    def excess(self) -> str:
        """What makes it too large to write out in numbers, or nothing."""
        variables = sum(block.size for block in self.primal.variables if block != self.eliminated)
        points = len(self.problem.points or ()) if self.eliminated else 0
        return _excess(variables, sum(each.rows.size for each in self.constraints), points)


def subject_of(problem: Any) -> Subject:
    """The subject for whatever `derive` was given."""
    if isinstance(problem, SVM):
        return _of_svm(problem)
    if isinstance(problem, QP):
        return _of_qp(problem, "Quadratic program" if problem.sparse.P.nnz else "Linear program")
    if not isinstance(problem, Problem):
        raise InputError(
            f"Expected an SVM, a QP or a named problem, not {type(problem).__name__}. "
            "Build one with svmqp.soft_margin(X, y), svmqp.QP(P=..., c=...) or svmqp.problems."
        )
    if not is_separable(problem.formulation):
        return _of_qp(problem.primal(), problem.description)
    is_small = sum(block.size for block in problem.formulation.variables) <= MAX_VARIABLES
    # Testing a large matrix for an inverse in fractions would take minutes.
    return Subject(problem, problem.derivation if is_small else derive_dual(problem.formulation))


def nudged(subject: Subject) -> Subject:
    """The subject with NUDGE added to K(x, x), for a K that only rounding has made indefinite."""
    points = subject.problem.points
    assert points is not None
    K = points.gram.floats + NUDGE * (points.X[:, None] == points.X).all(axis=2)
    if svm := subject.svm:
        given = _of_svm(replace(svm, X=K, kernel=Precomputed(), _given={}))
    else:
        given = subject_of(subject.problem.with_arguments(X=K, kernel=Precomputed()))
    assert given.problem.points is not None
    as_stated = replace(given.problem.points, X=points.X, kernel=points.kernel)
    return replace(given, problem=given.problem._with(points=as_stated))


def _of_svm(svm: SVM) -> Subject:
    (X, C), m = as_given(svm), len(svm.y)
    gram = Symbol("K", (m, m))  # symbols alone need no values
    if m <= MAX_CONSTRAINTS:
        require_convex(svm)
        gram = gram_symbol(svm.kernel, X)
    is_linear = isinstance(svm.kernel, Linear)
    features = feature_matrix(X, gram) if is_linear else Matrix(Symbol("Φ", (m, 1), gram=gram))
    primal = primal_formulation(features, svm.y, C)
    w, b = map(unknown, primal.variables[:2])
    norms = Symbol("‖x‖²", (m,), None, np.diagonal, (gram,))
    problem = Problem(
        f"{'Hard' if svm.is_hard else 'Soft'}-margin SVM",
        primal,
        points=Points(X, svm.kernel, features, gram, norms, is_linear, None),
        decision=features @ w + b,
        target=constant("y", svm.y),
        classes=svm.classes,
    )
    return Subject(problem, problem.derivation, svm=svm)


def _of_qp(qp: QP, title: str) -> Subject:
    n, is_small = len(qp.c), not _excess(len(qp.c), len(qp.h) + len(qp.k), 0)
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
    return Subject(Problem(title, primal), derive_dual(primal, is_small, n <= _MAX_INVERTED), qp)


def _excess(variables: int, constraints: int, kernel_points: int) -> str:
    sizes = [
        (kernel_points, MAX_KERNEL_POINTS, "points with a kernel"),
        (constraints, MAX_CONSTRAINTS, "constraints"),
        (variables, MAX_VARIABLES, "variables"),
    ]
    past = (
        f"{size:,} {what}, and the limit is {most}" for size, most, what in sizes if size > most
    )
    return next(past, "")
