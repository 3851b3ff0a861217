"""From a guess of the active set, through its linear system, to the solution."""

from collections.abc import Iterator

import numpy as np

from svmqp.exact.clock import Clock
from svmqp.exact.elimination import reduce_rows
from svmqp.exact.scaled import ZERO, Scaled
from svmqp.language.blocks import spans
from svmqp.worked.arithmetic import Arithmetic
from svmqp.worked.instance import Instance, Row, at
from svmqp.worked.notation import joined, math
from svmqp.worked.optima import TIME_LIMIT
from svmqp.worked.page import Display, Item, named, say, say_all, show
from svmqp.worked.symbolic import partial


def solving(instance: Instance, write: Arithmetic, z: np.ndarray) -> Iterator[Item]:
    """The steps that arrive at the optimum z."""
    active = [row for row in instance.rows if at(row.slack, z) == 0]
    idle = [row for row in instance.rows if at(row.slack, z) != 0]
    yield from _guess(instance, write, active, idle)

    kept = np.ones(len(z) + 1, dtype=int)
    kept[[row.multiplier for row in idle]] = 0
    labelled = [(partial(write.names[j]), row * kept) for j, row in enumerate(instance.gradient)]
    labelled += [(row.name, row.slack * kept) for row in active]
    sources = ["each variable, from stationarity"] * bool(instance.gradient)
    sources += ["each active constraint"] * bool(active)
    yield say(
        f"There is an equation for {', and one for '.join(sources)}.", title="The linear system"
    )
    yield Display([named(label, write.equation(row)) for label, row in labelled])

    general, free = _general_solution(np.array([row for _, row in labelled]), kept)
    if free:
        yield from _choice(write, general, free, active, idle)
        yield say_all("We take {}, which gives", [write.assignments(z, [j]) for j in free])
    else:
        yield say("The system has exactly one solution.", title="Its solution")
    yield assignments(instance, write, z)


def assignments(
    instance: Instance, write: Arithmetic, z: np.ndarray, wanted: range | None = None
) -> Display:
    """The values of the unknowns, or of the wanted ones, with a line for each block."""
    places = (range(span.start, span.stop) for _, span in spans(instance.blocks))
    return show(*(write.assignments(z, p) for p in places if wanted is None or p[0] in wanted))


def _guess(
    instance: Instance, write: Arithmetic, active: list[Row], idle: list[Row]
) -> Iterator[Item]:
    tight = [row for row in active if row.sign != "="]
    if not (tight or idle):
        return
    text = (
        "If we knew which inequalities are active, the KKT conditions would be linear equations. "
        "So we guess, from a sketch or a solver. It is only a guess until the checks below confirm "
        "it. "
    )
    if tight:
        yield say(text + "We take these to be active:", title="The active set")
        yield show(joined(",  ", (row.name.unbroken() for row in tight)))
    else:
        yield say(text + "We take none to be active.", title="The active set")
    if idle:
        other = "other " * bool(tight)
        yield say(f"By complementary slackness, every {other}inequality has the multiplier 0:")
        yield show(joined(" = ", [*(write.names[row.multiplier] for row in idle), math("0")]))


def _general_solution(system: np.ndarray, kept: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Each unknown as a row in those that the system leaves free, and which these are."""
    form, pivots = reduce_rows(Scaled.of(system + ZERO).integers, Clock(TIME_LIMIT))
    size = len(kept) - 1
    free = [j for j in range(size) if kept[j] and j not in pivots]
    general = np.full((size + 1, size + 1), ZERO)
    general[[*free, size], [*free, size]] += 1
    for j, row in zip(pivots, (form.integers + ZERO) / form.denominator, strict=True):
        general[j] = -row
        general[j, j] = ZERO
    return general, free


def _choice(
    write: Arithmetic, general: np.ndarray, free: list[int], active: list[Row], idle: list[Row]
) -> Iterator[Item]:
    """The solutions of a singular system, and the inequalities that narrow them down."""
    names = write.names
    bound = [j for j in range(len(names)) if j not in free and general[j, :-1].any()]
    text = "The system is singular: it leaves {} free."
    text += " These unknowns depend on that choice:" * bool(bound)
    yield say_all(text, [names[j] for j in free], "Its solutions")
    if bound:
        yield show(*(math("{} = {}", names[j], write.side(general[j])) for j in bound))
    conditions = [(row.name, row.slack @ general) for row in idle]
    signed = (row.multiplier for row in active if row.sign != "=")
    conditions += [(math("{} ≥ 0", names[j]), general[j]) for j in signed]
    lines = [
        named(label, write.equation(row / abs(next(filter(None, row))), "≥"))
        for label, row in conditions
        if row[:-1].any()
    ]
    if lines:
        yield say("The inequalities that we have not used yet limit the choice:")
        yield Display(lines)
    else:
        yield say("No inequality limits the choice.")
