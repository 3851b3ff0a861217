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
    views, targets = _views(few, many, any_multiple), generic_numbers(arithmetic, count)

    def agree(own: Sequence[int], picks: Sequence[Pick], at: np.ndarray = targets) -> bool:
        return all(
            arithmetic.agree(
                one.envelope([(i, 1) for i in own], at[: len(own)])[0],
                other.envelope(picks, at[: len(own)])[0],
            )
            for one, other in views
        )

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
            if agree([i], [pick]) and agree(range(i + 1), [*chosen, pick]):
                yield from extended([*chosen, pick])

    # With one target for all readouts, their order does not matter. That settles most wrong work.
    is_reordered, as_given = len(signs) == 1 and count == len(yours), [(i, 1) for i in range(count)]
    if not is_reordered or all(agree(range(count), as_given, 0 * targets + t) for t in targets[:2]):
        yield from extended([])


def _views(
    few: LiftedProgram, many: LiftedProgram, any_multiple: bool
) -> list[tuple[LiftedProgram, LiftedProgram]]:
    """Programs made from the two, which have an optimum and are the same if the two are."""
    sets = few.feasible_set, many.feasible_set
    if few.optimum[0] == np.inf:  # the rows must then be the same one by one
        return [(few.cone, many.cone)]
    if few.optimum[0] == -np.inf:
        is_linear = not (any_multiple or few.Q[:-1, :-1].any() or many.Q[:-1, :-1].any())
        return [(few.sublevel_set, many.sublevel_set) if is_linear else sets]
    if not any_multiple:
        return [(few, many)]
    if len(few.readouts) == len(many.readouts) and (factor := _multiple(few, many)):
        return [sets, (few, many.fitted_to(few, factor))]
    return [sets, (few.optimal_set, many.optimal_set)]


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
