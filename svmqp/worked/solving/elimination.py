"""Solve as a person does: guess which constraints are active, eliminate, and solve what is left."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from svmqp.display.text import listing
from svmqp.language.products import multiply
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.instance import Instance, Row
from svmqp.worked.numbers.linear import at, general_solution, identity, involved, solve_for
from svmqp.worked.page.items import Display, DisplayLine, Item, Part, say, show
from svmqp.worked.page.trees import ZERO, equal


def elimination(instance: Instance, write: Numerals, z: np.ndarray | None) -> Iterator[Item]:
    """The steps from the active set of z to z itself."""
    if z is None:
        return
    n, size = len(instance.gradient), len(z)
    active = [row for row in instance.rows if at(row.slack, z) == 0]
    idle = [row for row in instance.rows if at(row.slack, z) != 0]
    yield from _guess(instance, write, z, active, idle)

    # Each unknown as a row in those that are not yet eliminated.
    units, known = identity(size), identity(size)
    zeros = [row.multiplier for row in idle] + [involved(r.slack)[0] for r in active if r.is_sign]
    known[zeros] = Fraction(0)
    slopes, solved = [*_put_in(instance.gradient, known)], list[int]()
    for row in slopes:  # as C − α = 0
        if len(unknowns := involved(row)) == 1 and unknowns[0] not in solved:
            solve_for(unknowns[0], row, known)
            solved += unknowns
    for row in _put_in(slopes, known):  # as w − Σαyx = 0
        if len(unknowns := involved(row[: n + 1])) == 1 and unknowns[0] not in solved:
            solve_for(unknowns[0], row, known)
            solved += unknowns
    text, title = "", "Elimination"
    if solved:
        yield say("With that, stationarity gives", title=title)
        yield show([equal(write.names[j], write.side(known[j])) for j in sorted(solved)])
        title = ""

    labelled: list[tuple[Part, np.ndarray]] = [
        *(("stationarity", row) for row in _put_in(slopes, known)),
        *zip(
            [r.label(write) for r in active], _put_in([r.slack for r in active], known), strict=True
        ),
    ]
    labelled = [(label, row) for label, row in labelled if row.any()]
    # An equation can wait if it is the only one with some slack, or the multiplier of a sign.
    uses = Counter(j for _, row in labelled for j in involved(row))
    signs = [j for r in instance.rows if r.is_sign for j in (r.multiplier, *involved(r.slack))]
    core = [
        (label, row) for label, row in labelled if not any(row[j] and uses[j] == 1 for j in signs)
    ]
    unknowns = sorted({j for _, row in core for j in involved(row)})
    if core:
        text = (
            "Put these into the other equations. What is left for {} is"
            if solved
            else "The equations for {} are"
        )
        yield say(text, [write.names[j] for j in unknowns], title=title)
        yield Display(
            [DisplayLine([write.equation(row)], note=["(", label, ")"]) for label, row in core]
        )
        title = ""

    # Row reduction leaves the last unknowns free, and those should not be slacks.
    order = [*sorted(range(size), key=lambda j: j not in signs), size]
    system = [row[order] for row in (*slopes, *(row.slack for row in active), *units[zeros])]
    solution, back = general_solution(system, size), np.argsort(order)
    assert solution is not None  # z is one
    general, free = solution[0][back][:, back], [order[j] for j in solution[1]]
    if free:
        yield from _choice(instance, write, general, free, unknowns, title)
        yield say("We take {}. Then", write.values(z, free))
    elif len(unknowns) == size:
        yield say("Their solution is")
    elif core:
        yield say("Their solution is {}. Altogether,", write.values(z, unknowns))
    else:
        yield say("The other equations have one unknown each. Altogether,", title=title)
    yield show(*(write.values(z, span) for span in _lines(instance)))


def _lines(instance: Instance) -> list[list[int]]:
    """The variables share a line, and so do the multipliers, unless a block is long."""
    lines: list[list[int]] = []
    for span in instance.spans.values():
        if lines and len(lines[-1]) + len(span) <= 5 and span[0] != len(instance.gradient):
            lines[-1] += span
        else:
            lines.append([*span])
    return lines


def _put_in(rows: list[np.ndarray], known: np.ndarray) -> np.ndarray:
    return multiply(np.array(rows), known) if rows else np.array([])


def _guess(
    instance: Instance, write: Numerals, z: np.ndarray, active: list[Row], idle: list[Row]
) -> Iterator[Item]:
    if not instance.inequalities:
        return
    stated, zeros = instance.stated, [write.names[row.multiplier] for row in idle]
    margins = [row for row in instance.inequalities if not row.is_sign]
    text = (
        "Once we know which inequalities are active, the KKT conditions are linear equations. "
        "We guess them, from a picture if there is one. The check below shows that we are right."
    )
    if stated.classes is None or len(margins) != len(stated.points or ()):
        yield say(text, title="The active set")
        tight = [row.label(write) for row in active if row.sign != "="]
        yield say("We take {} to be active." if tight else "We take none to be active.", tight)
    else:
        yield say(text, title="The roles of the points")
        slacks = [j for b, s in instance.spans.items() if b.items and not b.per_feature for j in s]
        roles: dict[str, list[int]] = {}
        for i, row in enumerate(margins, instance.first_index):
            is_short = any(z[j] and row.slack[j] for j in slacks if j < len(instance.gradient))
            role = "inside the margin or on the wrong side" if is_short else "on the margin"
            roles.setdefault("beyond the margin" if at(row.slack, z) else role, []).append(i)
        phrases = [f"{listing('point', at, len(at))} to lie {role}" for role, at in roles.items()]
        yield say("We take {}.", ", and ".join(phrases))
        zeros += [write.names[involved(row.slack)[0]] for row in active if row.is_sign]
    if zeros:
        yield say(
            "By complementary slackness, {}.",
            equal(*zeros, ZERO) if len(zeros) < 13 else [equal(name, ZERO) for name in zeros],
        )


def _choice(
    instance: Instance,
    write: Numerals,
    general: np.ndarray,
    free: list[int],
    unknowns: list[int],
    title: str,
) -> Iterator[Item]:
    """The solutions of a singular system, and the inequalities that narrow them down."""
    yield say("The equations leave {} free.", [write.names[j] for j in free], title=title)
    if bound := [j for j in unknowns if j not in free]:
        yield show([equal(write.names[j], write.side(general[j])) for j in bound])
    rows = instance.inequalities
    limits = [
        *_put_in([row.slack for row in rows], general),
        *(general[r.multiplier] for r in rows),
    ]
    scaled = (row / abs(row[involved(row)[0]]) for row in limits if involved(row))
    tightest: dict[tuple, np.ndarray] = {}
    for row in sorted(scaled, key=lambda row: -row[-1]):
        tightest[tuple(row[:-1])] = row
    if tightest:
        yield say(
            "The inequalities require {}.", [write.equation(row, "≥") for row in tightest.values()]
        )
