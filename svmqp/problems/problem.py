"""A named problem: its primal in symbols, and what its answer means."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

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
from svmqp.problems.points import Points
from svmqp.problems.sizes import require_explicit_size
from svmqp.qp.problem import QP, ReducedDual, dual_of, has_fractions, qp_of

# A formula in the variables, or a function of the values found so far, by name.
Result = Expression | Objective | Callable[[Mapping[str, Any]], Any]


@dataclass(frozen=True, repr=False, eq=False)
class Problem(ReadOnly):
    """A problem of `svmqp.problems`. Its dual, checks and fractions follow from `formulation`.

    `description` is its name in words, and `results` are further attributes of its answers. A
    problem that learns from `points` has the `decision` function f, and its labels ±1 or its
    numbers as the `target`. It predicts one of two `classes` by the sign of f, or else f itself. A
    picture draws the lines at ± `band` beside f. `function(**arguments)` builds the problem again.

    >>> from svmqp.problems import lasso
    >>> problem = lasso([1, 2], [2, 4], penalty=5)
    >>> problem.primal().variable_names, problem.dual().variable_names
    (('w⁺1', 'w⁻1', 'r0', 'r1'), ('ν0', 'ν1'))
    """

    description: str
    formulation: Formulation
    results: Mapping[str, Result] = field(default_factory=dict)
    points: Points | None = None
    decision: Expression | None = None
    target: Expression | None = None
    classes: np.ndarray | None = None
    band: Expression | None = None
    function: Callable[..., "Problem"] | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """The name of its function, such as "svr"."""
        return self.function.__name__ if self.function else self.description

    def with_arguments(self, **changes: Any) -> "Problem":
        """The same problem with the `changes` made to its arguments.

        >>> from svmqp.problems import lasso
        >>> problem = lasso([1, 2], [2, 4], penalty=5)
        >>> problem.with_arguments(penalty=1).arguments["penalty"]
        1
        """
        assert self.function is not None
        if unknown := [name for name in changes if name not in self.arguments]:
            raise InputError(
                f"{self.name} takes no {unknown[0]}. Choose from {', '.join(self.arguments)}."
            )
        return self.function(**{**self.arguments, **changes})

    def primal(self) -> QP:
        """The problem as it is stated. For a kernel, the rows φ(xᵢ) may be a factor of K."""
        return self._primal

    def dual(self) -> ReducedDual:
        """The textbook dual, as a QP whose minimum is minus that of the primal."""
        if self.points is not None and self.weights is not None:
            require_explicit_size(len(self.points), None, "Use primal().dual(), which has no K.")
        return self._dual

    @property
    def title(self) -> str:
        """The description, with the number of points and the kernel."""
        if self.points is None:
            return self.description
        kernel = f", kernel {self.points.kernel}" * (self.weights is not None)
        return f"{self.description}, {len(self.points):,} points{kernel}"

    @cached_property
    def derivation(self) -> Derivation:
        """The rule that takes each block of variables, and the dual in symbols."""
        weights = (weight for _, weight in self.formulation.objective.squares)
        needs_a_test = not all(weight.is_diagonal for weight in weights)
        return derive_dual(self.formulation, needs_a_test and has_fractions(self.primal()))

    @property
    def places(self) -> dict[str, slice]:
        """Where each variable and multiplier lies in z = (x, λ, ν) of the primal."""
        return self.formulation.layout.places()

    def readouts(self) -> dict[str, sp.csr_array]:
        """For each block, and each result that is linear in them, the R with part = Rz."""
        size = max(place.stop for place in self.places.values())
        identity = sp.eye_array(size, format="csr")
        readouts = {name: identity[place] for name, place in self.places.items()}
        for name, result in self.results.items():
            if isinstance(result, Expression) and all(term.variable for term in result.terms):
                columns = self.formulation.coefficients(result)
                readouts[name] = sp.csr_array(columns) @ identity[: columns.shape[1]]
        return readouts

    def data(self, letter: str) -> Any:
        """The floats of the primal's symbol `letter`, such as "C"."""
        return {symbol.text: symbol for symbol in self.formulation.symbols()}[letter].floats

    @cached_property
    def weights(self) -> Block | None:
        """The block w that the dual gives as Σβᵢφ(xᵢ). With it, the points enter only through K."""
        for step in self.derivation.steps:
            if step.solved == step.variable and step.solution and self.points is not None:
                firsts = {M.factors[0].symbol for M, _ in step.solution.terms if M.factors}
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
        """The scalar variables, such as b and ρ, whose optimal values can form an interval."""
        return [block for block in self.formulation.variables if block.items is None]

    def unknowns(self, z: np.ndarray) -> dict[str, Any]:
        """Each block of z = (x, λ, ν) of the primal under its name, with a scalar as a number."""
        return {
            block.name: z[place].item() if block.items is None else z[place]
            for block, place in self.formulation.layout.unknowns()
        }

    @property
    def has_kernel(self) -> bool:
        """Whether the features are other than the points themselves."""
        return self.points is not None and not isinstance(self.points.kernel, Linear)

    def __repr__(self) -> str:
        return for_console(f"{self.title}\n{formulas.statement(self.formulation)}")

    @cached_property
    def _primal(self) -> QP:
        return qp_of(self.formulation)

    @cached_property
    def _dual(self) -> ReducedDual:
        return dual_of(self.primal(), self.derivation)
