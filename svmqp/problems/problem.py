"""`Problem`: the one kind of problem that every function of svmqp works on.

A problem has two sides. One is the problem *as it was written*: a minimum or a maximum, with named
`variables` and `rows`. The other is `primal()`, the QP that it becomes: that always minimises, has
only ≤ and = rows, and may have helper variables. An answer to the QP is one vector z = (x, λ, ν),
and `places` says where each written name lies in it.
"""

from collections.abc import Callable, Mapping
from dataclasses import FrozenInstanceError, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import ReadOnly
from svmqp.display.text import for_console
from svmqp.errors import InputError
from svmqp.kernels import Linear
from svmqp.language import formulas
from svmqp.language.blocks import Block
from svmqp.language.duality import Derivation, derive_dual
from svmqp.language.expressions import Expression, Objective, Term
from svmqp.language.formulation import Formulation
from svmqp.language.printing import to_text
from svmqp.problems.points import Points
from svmqp.problems.sizes import require_explicit_size
from svmqp.qp.problem import QP, dual_of, has_fractions, qp_of

# A formula in the variables, or a function of the values found so far, by name.
Result = Expression | Objective | Callable[[Mapping[str, Any]], Any]

# Some entries of z = (x, λ, ν).
Place = slice | np.ndarray


class WrittenRow(NamedTuple):
    """One constraint as it was written, which may stand for a `block` of rows.

    Its multipliers lie at `place` in z. `price_sign` times a multiplier is the price: the change of
    the optimal value for each unit that is added to the right side.
    """

    block: Block
    sign: Literal["≤", "≥", "="]
    place: Place
    price_sign: int

    @property
    def name(self) -> str:
        """Its label, such as "flour"."""
        return self.block.name


def price_sign(sense: str, sign: str) -> int:
    """A larger right side of ≥ makes a minimum larger, and one of ≤ makes it smaller."""
    return 1 if (sense == "min") == (sign == "≥") else -1


class Problem(ReadOnly):
    """An optimization problem. `svmqp.parse`, `hard_margin` and `svmqp.problems` make one.

    Its matrices, dual, checks and fractions follow from the `formulation`. `description` is its
    name in words, and `results` are further attributes of its answers. A problem that learns from
    `points` has the `decision` function f, and its labels ±1 or its numbers as the `target`. It
    predicts one of two `classes` by the sign of f, or else f itself. A picture draws the lines at
    ± `band` beside f. `function(**arguments)` builds the problem again.

    >>> from svmqp.problems import portfolio
    >>> problem = portfolio([[1, 0], [0, 2]], [1, 2], target=1.5)
    >>> problem.sense, [(row.name, row.sign) for row in problem.rows]
    ('min', [('return', '≥'), ('x ≥ 0', '≥'), ('budget', '=')])
    >>> problem.primal().variable_names, problem.dual().c.shape
    (('x1', 'x2'), (4,))
    """

    description: str = "Problem"
    results: Mapping[str, Result] = MappingProxyType({})
    points: Points | None = None
    decision: Expression | None = None
    target: Expression | None = None
    classes: np.ndarray | None = None
    band: Expression | None = None
    function: Callable[..., "Problem"] | None = None
    arguments: Mapping[str, Any] = MappingProxyType({})

    statement: Any = None  # the syntax tree of a problem that was typed, with its data
    objective_name: str | None = None  # the word profit in "max profit = 3x"
    is_convex_qp: bool = True  # if not, it has no formulation and no matrices
    is_rounded: bool = False  # its text has a number such as √2, which its matrices cannot hold
    remarks: tuple[str, ...] = ()  # every report on the problem repeats these
    lists_every_block: bool = False  # in an answer's `values`: multipliers and helpers too
    came_as_qp: bool = False  # if so, an answer's x is the whole vector, whatever is named x

    def __init__(
        self,
        description: str,
        formulation: Formulation,
        results: Mapping[str, Result] | None = None,
        *,
        points: Points | None = None,
        decision: Expression | None = None,
        target: Expression | None = None,
        classes: np.ndarray | None = None,
        band: Expression | None = None,
    ) -> None:
        vars(self).update(
            description=description,
            formulation=formulation,
            results=dict(results or {}),
            points=points,
            decision=decision,
            target=target,
            classes=classes,
            band=band,
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"A problem cannot be changed, so {name} cannot be set.")

    @cached_property
    def formulation(self) -> Formulation:
        """The primal in symbols. A subclass works it out on first use."""
        raise NotImplementedError

    @property
    def sense(self) -> Literal["min", "max"]:
        """Whether the problem was written as a minimum or as a maximum."""
        return self.formulation.sense

    @property
    def name(self) -> str:
        """The name of its function, such as "svr"."""
        return self.function.__name__ if self.function else self.description

    @property
    def title(self) -> str:
        """The description, with the number of points and the kernel."""
        if self.points is None:
            return self.description
        title = f"{self.description}, {len(self.points):,} points"
        return title if self.weights is None else f"{title}, kernel {self.points.kernel}"

    def with_arguments(self, **changes: object) -> "Problem":
        """The same problem with the `changes` made to its arguments.

        >>> from svmqp.problems import lasso
        >>> problem = lasso([1, 2], [2, 4], penalty=5)
        >>> problem.with_arguments(penalty=1).arguments["penalty"]
        1
        """
        if unknown := [name for name in changes if name not in self.arguments]:
            known = ", ".join(self.arguments)
            advice = f"Choose from {known}." if known else "It has no data under a name."
            raise InputError(f"{self.name} takes no {unknown[0]}. {advice}")
        return self.function(**{**self.arguments, **changes}) if self.function else self

    def primal(self) -> QP:
        """The QP that the problem becomes. The maximum of f becomes the minimum of −f."""
        return self._primal

    def dual(self) -> QP:
        """The textbook dual, as a QP whose minimum is minus that of `primal()`."""
        if self.points is not None and self.weights is not None:
            require_explicit_size(len(self.points), None, "Use primal().dual(), which has no K.")
        return self._dual

    @cached_property
    def derivation(self) -> Derivation:
        """The rule that takes each block of variables, and the dual in symbols."""
        weights = (weight for _, weight in self.formulation.objective.squares)
        needs_a_test = not all(weight.is_diagonal for weight in weights)
        return derive_dual(self.formulation, needs_a_test and has_fractions(self.primal()))

    @cached_property
    def layout(self) -> tuple[tuple[Block, Place], ...]:
        """Each block of variables and of multipliers, with its place in z. Helpers are included."""
        return tuple(self.formulation.layout.unknowns())

    @cached_property
    def places(self) -> dict[str, Any]:
        """The same places, by the name of the block."""
        return {block.name: place for block, place in self.layout}

    @property
    def variables(self) -> tuple[Block, ...]:
        """The blocks of variables that were written."""
        return tuple(block for block in self.formulation.variables if not block.is_helper)

    @cached_property
    def rows(self) -> tuple[WrittenRow, ...]:
        """The constraints that were written, in their order."""
        return tuple(
            WrittenRow(rows, sign, self.places[rows.multiplier.name], price_sign(self.sense, sign))
            for rows, (_, sign, _) in self.formulation.constraints
            if rows.multiplier and not rows.is_helper
        )

    def unknowns(self, z: np.ndarray) -> dict[str, Any]:
        """Each block of z under its name, with a scalar as a number."""
        return {block.name: entries_of(block, z[place]) for block, place in self.layout}

    def readouts(self) -> dict[str, sp.csr_array]:
        """For each block, and each result that is linear in them, the R with part = Rz."""
        qp = self.primal()
        identity = sp.eye_array(len(qp.c) + len(qp.h) + len(qp.k), format="csr")
        readouts = {name: identity[place] for name, place in self.places.items()}
        for name, result in self.results.items():
            if isinstance(result, Expression) and all(term.variable for term in result.terms):
                columns = self.formulation.coefficients(result)
                readouts[name] = sp.csr_array(columns) @ identity[: columns.shape[1]]
        return readouts

    def data(self, letter: str) -> Any:
        """The floats of the primal's symbol `letter`, such as "C"."""
        return {symbol.text: symbol for symbol in self.formulation.symbols()}[letter].floats

    @property
    def has_kernel(self) -> bool:
        """Whether the features are other than the points themselves."""
        return self.points is not None and not isinstance(self.points.kernel, Linear)

    @cached_property
    def weights(self) -> Block | None:
        """The block w that the dual gives as Σβᵢφ(xᵢ). With it, the points enter only through K."""
        if self.points is None:
            return None
        for step in self.derivation.steps:
            if step.solved == step.variable and step.solution and not step.variable.is_helper:
                firsts = {
                    M.factors[0].symbol if M.factors else None for M, _ in step.solution.terms
                }
                if firsts == {self.points.features.symbol}:
                    return step.variable
        return None

    @property
    def coefficients(self) -> Expression:
        """That β, in terms of the multipliers."""
        assert self.points is not None and self.weights is not None
        terms = self.derivation.recovery[self.weights.name].terms
        stripped = (Term(replace(M, factors=M.factors[1:]), v) for M, v in terms)
        return Expression(tuple(stripped), len(self.points))

    @property
    def offsets(self) -> list[Block]:
        """The scalars of a problem on points, such as b, which may be optimal over an interval."""
        if self.points is None:
            return []
        return [block for block in self.variables if block.items is None]

    def __repr__(self) -> str:
        return for_console(f"{self.title}\n{to_text(formulas.program(self.formulation))}")

    def _with(self, **attributes: Any) -> Self:
        """A copy with other attributes. None of them may change the matrices."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self) | attributes)
        return copy

    @cached_property
    def _primal(self) -> QP:
        return qp_of(self.formulation)

    @cached_property
    def _dual(self) -> QP:
        return dual_of(self.primal(), self.derivation)


def entries_of(block: Block, entries: np.ndarray) -> Any:
    """The entries of a block, or the one number of a scalar."""
    return entries.item() if block.items is None else entries
