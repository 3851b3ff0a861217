"""The answer of `solve_exact`, in the unknowns of an instance."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from svmqp.errors import InfeasibleError, InputError, NotSeparableError, UnboundedError
from svmqp.exact import ExactQPSolution
from svmqp.kernels import Precomputed
from svmqp.problems.problem import Problem
from svmqp.qp.certificates import Ray
from svmqp.solving.exact import shown_optimum
from svmqp.worked.numbers.instance import Instance


class Contradiction(NamedTuple):
    """A weight for each constraint, under which they add up to something false."""

    weights: np.ndarray


@dataclass(frozen=True, eq=False)
class Optimum:
    """z, from the `solution` of the primal, or with a kernel of the dual.

    `signs` is −1 for an unknown whose sign the notation has changed.
    """

    instance: Instance
    solution: ExactQPSolution
    signs: np.ndarray
    z: np.ndarray

    @cached_property
    def ranges(self) -> dict[int, list[Any]]:
        """The least and the greatest optimal value of each unknown that has several.

        With a kernel, a multiplier that the dual has dropped follows from the others.
        """
        instance, places = self.instance, {j: j for j in range(len(self.z))}
        if instance.stated.has_kernel:
            dual = instance.stated.derivation.dual.layout.places()
            kept = (
                (span, dual[b.name].start) for b, span in instance.spans.items() if b.name in dual
            )
            places = {j: at for span, start in kept for at, j in enumerate(span, start)}
        ends = {j: self.solution.range_of(at) for j, at in places.items()}
        return {j: sorted(self.signs[j] * v for v in e) for j, e in ends.items() if e[0] != e[1]}


Verdict = Optimum | Contradiction | Ray


def verdict_on(instance: Instance, negated: frozenset[str]) -> Verdict:
    """The optimum, or else the proof that the problem is infeasible or unbounded."""
    problem, stated = instance.problem, instance.stated
    signs = [-1 if b.symbol in negated else 1 for b in instance.blocks for _ in range(b.size)]
    turn = np.array(signs, dtype=object)
    try:
        answer = shown_optimum(problem)
    except NotSeparableError as error:
        return Contradiction(np.array(error.certificate.weights))
    except InfeasibleError as error:
        weights = np.array([*error.certificate.lam, *error.certificate.nu])
        if len(weights) != len(instance.rows) or (
            stated.has_kernel and _proves_nothing(instance, weights)
        ):
            raise InputError("It has no optimum.") from None
        return Contradiction(weights)
    except UnboundedError as error:
        if stated.has_kernel:
            raise InputError("It has no optimum.") from None
        ray, turn = error.certificate, turn[: len(instance.gradient)]
        return replace(ray, point=turn * ray.point, direction=turn * ray.direction)
    solution = answer.solution
    z = np.array([*solution.x, *solution.lam, *solution.nu], dtype=object)
    if stated.has_kernel:
        values = problem.derivation.recover(z, problem.weights)
        z = np.concatenate([np.ravel(values[block.name]) for block in instance.blocks])
    instance.require_optimal(turn * z)
    return Optimum(instance, solution, turn, turn * z)


def with_matrix(problem: Problem, K: np.ndarray) -> Problem:
    """The problem with the matrix K in the place of its points and their kernel."""
    return problem.with_arguments(X=K, kernel=Precomputed())


def _proves_nothing(instance: Instance, weights: np.ndarray) -> bool:
    """Whether the weights fail to prove anything, as those of an infeasible dual do."""
    return (weights @ np.array([row.slack for row in instance.rows]))[:-1].any()
