"""Which readout of one program is which of another, whatever their names, order and signs.

To try every assignment would take too long. But if some readouts are matched rightly, the two
programs have the same envelope in those readouts. That is one solve each, and it rules out nearly
every wrong partner at once. An assignment that survives is then proved.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from svmqp.grading.equivalence.program import LiftedProgram, generic_numbers

# A readout, and the factor that it is multiplied by.
Pick = tuple[int, Any]


def assignments(
    few: LiftedProgram, many: LiftedProgram, signs: Sequence[int], *, any_multiple: bool = False
) -> Iterator[list[Pick]]:
    """Each likely way to give every readout of `few` its own readout of `many`, times a sign.

    No right assignment is left out. With `any_multiple`, the objectives may differ in scale.
    """
    arithmetic, count = few.arithmetic, len(few.readouts)
    if count > len(many.readouts) or not (few.is_convex and many.is_convex):
        return
    values = few.optimum[0], many.optimum[0]
    is_finite = np.inf not in map(abs, values)
    if not arithmetic.agree(*values) and not (is_finite and any_multiple):
        return
    is_linear = not any(each.Q[:-1, :-1].any() for each in (few, many))
    if not is_finite and is_linear and not any_multiple:
        few, many = few.sublevel_set, many.sublevel_set
    elif not is_finite:
        few, many = few.feasible_set, many.feasible_set
    elif any_multiple and count == len(many.readouts) and (factor := _multiple(few, many)):
        many = many.fitted_to(few, factor)
    elif any_multiple:
        few, many = few.optimal_set, many.optimal_set
    targets, mine, yours = generic_numbers(arithmetic, count), _at_optimum(few), _at_optimum(many)

    def envelope(program: LiftedProgram, *picks: Pick) -> Any:
        return program.envelope(picks, targets[: len(picks)])[0]

    def extended(chosen: list[Pick]) -> Iterator[list[Pick]]:
        i, used = len(chosen), {index for index, _ in chosen}
        if i == count:
            yield chosen
            return
        # A partner with the same optimal value is likeliest, and most people keep our order.
        start, sign = chosen[-1] if chosen else (-1, 1)
        places = (
            j for j in np.roll(range(len(many.readouts)), -start - 1).tolist() if j not in used
        )
        picks = product(places, sorted(signs, key=lambda s: s != sign))
        for pick in sorted(picks, key=lambda p: not arithmetic.agree(mine[i], p[1] * yours[p[0]])):
            if arithmetic.agree(envelope(few, (i, 1)), envelope(many, pick)):
                together = envelope(few, *((j, 1) for j in range(i + 1)))
                if arithmetic.agree(together, envelope(many, *chosen, pick)):
                    yield from extended([*chosen, pick])

    yield from extended([])


def _at_optimum(program: LiftedProgram) -> np.ndarray:
    point = program.optimum[1]
    return 0 * program.readouts[:, 0] if point is None else program.reduced.readouts @ point


def _multiple(one: LiftedProgram, other: LiftedProgram) -> Any:
    """The factor between the costs, from points that no order of the readouts changes, or 0."""
    picks = [(i, 1) for i in range(len(one.readouts))]
    for target in generic_numbers(one.arithmetic, 4):
        targets = np.full(len(picks), target)
        costs = [each.cost(each.feasible_set.envelope(picks, targets)[1]) for each in (one, other)]
        if np.inf not in costs and not any(
            map(one.arithmetic.agree, costs, (one.optimum[0], other.optimum[0]))
        ):
            return (costs[1] - other.optimum[0]) / (costs[0] - one.optimum[0])
    return 0
