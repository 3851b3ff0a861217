"""The iterations of `train.active_set_steps`, written out."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from svmqp.errors import InfeasibleError, UnboundedError
from svmqp.language.tree import Name, Node
from svmqp.train import ActiveSetStep, active_set_steps
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.instance import Instance
from svmqp.worked.page.items import Grid, Item, Part, aside, say
from svmqp.worked.page.trees import equal

_MOST_ITERATIONS = 60


def active_set(instance: Instance, write: Numerals, z: np.ndarray | None) -> Iterator[Item]:
    """Each direction with its ratio test, and each set of multipliers."""
    steps: list[ActiveSetStep] = []
    with suppress(InfeasibleError, UnboundedError):  # the proof of either follows
        steps.extend(islice(active_set_steps(instance.qp), _MOST_ITERATIONS))
    if not steps:
        return
    p = next((n for n in map(Name, "pdq") if n not in write.names), Name("direction"))
    yield say(
        "We start at a feasible point. The working set holds the inequalities that are treated as "
        "equalities. In each iteration, {} is the best step that keeps them and the equalities. If "
        "the objective has no curvature along it, only its direction counts.",
        p,
        title="The active-set method",
    )
    rows, n = instance.inequalities, len(instance.gradient)
    for number, step in enumerate(steps, 1):
        held = [rows[i].written(write) for i in step.working_set]
        yield say(
            "At {} the objective is {}. The working set " + ("holds {}." if held else "is empty."),
            write.values(step.x, range(n)),
            write.number(instance.flip * step.objective),
            held,
            title=f"Iteration {number}",
        )
        if step.lam is None or step.nu is None:
            yield from _move(instance, write, step, p)
            continue
        found = np.concatenate([step.x, step.lam, step.nu])
        if tight := [*(rows[i] for i in step.working_set), *instance.equalities]:
            yield say("The best step is 0, so we solve stationarity for the multipliers:")
            yield aside(write.values(found, [row.multiplier for row in tight]))
        if step.dropped is None:
            instance.require_optimal(found)
            reason = "No inequality has a negative multiplier" if tight else "The gradient is 0"
            yield say(f"{reason}, so this point is optimal.")
        else:
            text, row = "{} is negative, so {} leaves the working set.", rows[step.dropped]
            yield say(text, write.names[row.multiplier], row.written(write))
    if z is not None and not steps[-1].is_optimal:
        yield say(
            f"We stop after {_MOST_ITERATIONS} iterations, and go on with the exact solution."
        )


def _move(instance: Instance, write: Numerals, step: ActiveSetStep, p: Node) -> Iterator[Item]:
    rows, n = instance.inequalities, len(step.x)
    table: list[list[Part]] = [["constraint", "slack", "loss per step", "ratio"]]
    for row in rows:
        slack, loss = row.slack[:n] @ step.x + row.slack[-1], -row.slack[:n] @ step.direction
        if loss > 0:
            table.append([row.label(write), *map(write.number, (slack, loss, slack / loss))])
    text = "The step is {}." + (" These inequalities lose slack along it:" if table[1:] else "")
    yield say(text, equal(p, write.vector(step.direction)))
    if table[1:]:
        yield Grid(table)
    if step.blocking is not None:
        text = "The least ratio is {}, so we go that multiple of {}, and {} joins the working set."
        yield say(text, write.number(step.length), p, rows[step.blocking].written(write))
    elif step.length == np.inf:
        yield say("No inequality stops it.")
    else:
        yield say("No inequality stops it sooner, so we take the whole step.")
