"""The exact optima of an instance, in its own unknowns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from svmqp.errors import InfeasibleError, InputError, UnboundedError
from svmqp.exact import ExactQPSolution, solve_qp
from svmqp.language.blocks import spans
from svmqp.qp.certificates import Ray
from svmqp.qp.problem import qp_of
from svmqp.worked.instance import Instance

_PARTS = ("x", "lam", "nu")
TIME_LIMIT = 20.0  # seconds


class Contradiction(NamedTuple):
    """A weight for each constraint, under which they add up to something false."""

    weights: np.ndarray


@dataclass(frozen=True, eq=False)
class Optima:
    """All optima, from the `solution` of the primal, or with a kernel of the dual."""

    instance: Instance
    solution: ExactQPSolution

    @cached_property
    def chosen(self) -> np.ndarray:
        """The z that is shown. As in `solve_exact`, an offset is in the middle of its range."""
        offsets = self.instance.subject.problem.offsets
        for block, place in spans(self.instance.blocks):
            ends = [end for end in self.ranges.get(place.start, ()) if abs(end) != np.inf]
            if block in offsets and ends:
                return self.with_value(place.start, sum(ends) / len(ends))
        return self._unknowns(self.solution.x, self.solution.lam, self.solution.nu)

    @cached_property
    def ranges(self) -> dict[int, tuple[Any, Any]]:
        """The least and the greatest optimal value of each unknown that has several.

        With a kernel, a multiplier that the dual has dropped follows from the others.
        """
        found = {j: self.solution.range_of(*place) for j, place in self._places.items()}
        return {j: (low, high) for j, (low, high) in found.items() if low != high}

    def with_value(self, j: int, value: Any) -> np.ndarray:
        """An optimal z whose entry j has this value of its range."""
        part, index = self._places[j]
        optimum = self.solution.optimum_with(**{part: {index: value}})
        assert optimum is not None
        return self._unknowns(*optimum)

    def other_than(self, j: int) -> np.ndarray:
        """An optimum that differs from the chosen one in entry j."""
        low, high = self.ranges[j]
        here = self.chosen[j]
        end = high if here != high else low
        return self.with_value(j, end if abs(end) != np.inf else here + (1 if end > 0 else -1))

    @cached_property
    def _places(self) -> dict[int, tuple[str, int]]:
        """For each unknown, which of x, λ and ν of the solved QP holds it, and where."""
        subject = self.instance.subject
        entries = [(part, i) for part in _PARTS for i in range(len(getattr(self.solution, part)))]
        if not subject.eliminated:
            return dict(enumerate(entries))
        places = subject.derivation.dual.layout.places()
        return {
            j: entry
            for block, span in spans(self.instance.blocks)
            if block.name in places
            for j, entry in enumerate(entries[places[block.name]], span.start)
        }

    def _unknowns(self, *parts: tuple[Any, ...]) -> np.ndarray:
        subject, z = self.instance.subject, np.array(sum(parts, ()), dtype=object)
        if not subject.eliminated:
            return z
        return self.instance.vector(subject.derivation.recover(z, subject.eliminated))


Verdict = Optima | Contradiction | Ray


def verdict_on(instance: Instance) -> Verdict:
    """The optima, or else the proof that it is infeasible or unbounded."""
    subject = instance.subject
    if not subject.eliminated:
        try:
            qp = subject.qp or subject.problem.primal()
            return Optima(instance, solve_qp(qp, time_limit=TIME_LIMIT))
        except InfeasibleError as error:
            return Contradiction(np.array([*error.certificate.lam, *error.certificate.nu]))
        except UnboundedError as error:
            return error.certificate
    dual = subject.derivation.dual
    try:
        return Optima(instance, solve_qp(qp_of(dual), time_limit=TIME_LIMIT))
    except InfeasibleError:
        raise InputError("Its dual is infeasible, so it has no optimum.") from None
    except UnboundedError as error:
        # A ray of the dual weighs the primal's rows into a contradiction.
        size = max(place.stop for place in dual.layout.places().values())
        ray = np.append(
            error.certificate.direction, [0] * (size - len(error.certificate.direction))
        )
        far, near = (
            instance.vector(subject.derivation.recover(z, subject.eliminated))
            for z in (ray, 0 * ray)
        )
        return Contradiction((far - near)[len(instance.gradient) :])
