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

    No right assignment is left out, unless neither program has a feasible point.
    With `any_multiple`, the objectives may differ in scale.
    """
    arithmetic, count = few.arithmetic, len(few.readouts)
    if count > len(many.readouts) or not (few.is_convex and many.is_convex):
        return
    values = few.optimum[0], many.optimum[0]
    is_finite = np.inf not in map(abs, values)
    if not arithmetic.agree(*values) and not (is_finite and any_multiple):
        return
    # A partner with the same optimal value is likeliest, or else one with the same cost.
    mine, yours = (_at_optimum(each) if is_finite else _costs(each) for each in (few, many))
    is_empty, idle = values[0] == np.inf, _idle(many) & (not _idle(few).any())
    is_linear = not any(each.Q[:-1, :-1].any() for each in (few, many))
    if (
        is_empty
    ):  # its rows must be the same one by one, and without their constants they have points
        few, many = few.cone, many.cone
    elif not is_finite and is_linear and not any_multiple:
        few, many = few.sublevel_set, many.sublevel_set
    elif not is_finite:
        few, many = few.feasible_set, many.feasible_set
    elif any_multiple and count == len(many.readouts) and (factor := _multiple(few, many)):
        many = many.fitted_to(few, factor)
    elif any_multiple:
        few, many = few.optimal_set, many.optimal_set
    targets = generic_numbers(arithmetic, count)

    def envelope(program: LiftedProgram, *picks: Pick) -> Any:
        return program.envelope(picks, targets[: len(picks)])[0]

    def extended(chosen: list[Pick]) -> Iterator[list[Pick]]:
        i, used = len(chosen), {index for index, _ in chosen}
        if i == count:
            yield chosen
            return
        start, sign = chosen[-1] if chosen else (-1, 1)  # most people keep our order
        places = np.roll(range(len(many.readouts)), -start - 1).tolist()
        picks = product(places, sorted(signs, key=lambda s: s != sign))
        is_likely = {(j, s): arithmetic.agree(mine[i], s * yours[j]) for j, s in picks}
        for pick in sorted(is_likely, key=lambda each: not is_likely[each]):
            is_other_row = is_empty and not (any_multiple or is_likely[pick])
            if pick[0] in used or idle[pick[0]] or is_other_row:
                continue
            if arithmetic.agree(envelope(few, (i, 1)), envelope(many, pick)):
                together = envelope(few, *((j, 1) for j in range(i + 1)))
                if arithmetic.agree(together, envelope(many, *chosen, pick)):
                    yield from extended([*chosen, pick])

    yield from extended([])


def _at_optimum(program: LiftedProgram) -> np.ndarray:
    return program.reduced.readouts @ program.optimum[1]


def _costs(program: LiftedProgram) -> np.ndarray:
    return program.readouts[:, :-1] @ program.Q[-1, :-1]


def _idle(program: LiftedProgram) -> np.ndarray:
    """A mask of the readouts that stand nowhere, as x does in the dual of a linear program."""
    is_used = (np.vstack([program.Q, program.inequalities, program.equalities]) != 0).any(axis=0)
    return ~(program.readouts[:, is_used] != 0).any(axis=1)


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
