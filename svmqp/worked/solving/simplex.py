"""The tableaux of `train.simplex_steps`, each with its ratio test, and the dual from the last."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from svmqp.errors import InfeasibleError, UnboundedError
from svmqp.language import tree
from svmqp.language.tree import Indexed, Name, Node
from svmqp.train import SimplexStep, simplex_steps
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.instance import Instance
from svmqp.worked.page.items import Grid, Item, Part, aside, say, show
from svmqp.worked.page.trees import equal

_MOST_TABLEAUX = 60


def simplex(instance: Instance, write: Numerals, z: np.ndarray | None) -> Iterator[Item]:
    """Every tableau of both phases."""
    steps: list[SimplexStep] = []
    with suppress(InfeasibleError, UnboundedError):  # the last tableau shows either
        steps.extend(islice(simplex_steps(instance.qp), _MOST_TABLEAUX))
    columns = replace(write, names=_columns(write, steps[0]))
    yield from _standard_form(instance, write, columns, steps[0])
    for number, step in enumerate(steps, 1):
        title = f"Tableau {number}" + (", phase I" if step.phase == 1 else "")
        if step.phase == 1:
            text = "The artificial variables sum to {}."
            yield say(text, write.number(step.objective), title=title)
        else:
            text = "The vertex is {}, and the objective is {}."
            value = write.number(instance.flip * step.objective)
            yield say(text, write.values(step.x, range(len(step.x))), value, title=title)
        yield _tableau(columns, step)
        yield _pivot(columns, step)
    if (last := steps[-1]).is_optimal:
        assert last.lam is not None and last.nu is not None
        found = np.concatenate([last.x, last.lam, last.nu])
        instance.require_optimal(found)
        text = "The last row holds the solution of the dual. The multiplier of an inequality "
        text += "stands under its slack variable, and that of a sign constraint under its variable."
        if instance.equalities:
            text += " That of an equality stands under its artificial variable"
            text += (
                ", with the other sign if the row was multiplied by −1."
                if -1 in last.form.signs
                else "."
            )
        if instance.rows:
            yield say(text, title="The dual from the last tableau")
            yield show(write.values(found, range(len(last.x), len(found))))
    elif last.row is not None:
        yield say(f"We stop after {_MOST_TABLEAUX} tableaux, and go on with the exact solution.")


def _columns(write: Numerals, step: SimplexStep) -> list[Node]:
    form, names = step.form, []
    for column, (j, sign) in enumerate(form.parts):
        name, mark = write.names[j], "⁻" if sign < 0 else "⁺" if form.is_split(column) else ""
        base = name.base if isinstance(name, Indexed) else name
        marked = Name(f"{tree.name_of(base)}{mark}")
        names.append(replace(name, base=marked) if isinstance(name, Indexed) else marked)
    return [*names, *map(tree.named, step.tableau.columns[len(names) :])]


def _standard_form(
    instance: Instance, write: Numerals, columns: Numerals, step: SimplexStep
) -> Iterator[Item]:
    form, text, parts = step.form, "Every variable of a tableau is at least 0. ", []
    for j in range(len(step.x)):
        terms = [(s, columns.names[c]) for c, (i, s) in enumerate(form.parts) if i == j]
        parts += [equal(write.names[j], write.combination(terms))] if terms[-1][0] < 0 else []
    text += "So we put {}. " if parts else ""
    if any(instance.rows[i].sign == "≥" for i in form.rows):
        text += "A row with ≥ is multiplied by −1, to give one with ≤. "
    text += "Each inequality gets a slack variable. " if form.slacks else ""
    if -1 in form.signs:
        text += "If a right side is then negative, its row is multiplied by −1. "
    if form.artificials:
        text += (
            "A row whose slack cannot start in the basis gets an artificial variable, and phase I "
            "minimises the sum of these. "
        )
    yield say(text.strip(), parts, title="The standard form")
    if rows := [*step.tableau.entries[:-1]]:
        yield aside(*(equal(columns.side(np.append(r[:-1], 0)), write.number(r[-1])) for r in rows))
    text = "The last row of a tableau holds the reduced costs, and then minus what is minimised."
    if instance.flip < 0:
        text += " To maximise the objective, we minimise its negative."
    yield say(
        f"{text} The ratio test divides each right side by its entry in the column of the entering "
        "variable, if that entry is positive."
    )


def _tableau(write: Numerals, step: SimplexStep) -> Grid:
    tableau, ratios = step.tableau, step.ratios
    heads: list[Part] = [*(write.names[j] for j in tableau.basis), "cost"]
    table: list[list[Part]] = [["basis", *write.names[: len(tableau.columns)], "right side"]]
    table += [[h, *map(write.number, row)] for h, row in zip(heads, tableau.entries, strict=True)]
    for i, row in enumerate(table if ratios else (), -1):
        row.append("ratio" if i < 0 else write.number(ratios[i]) if i in ratios else "")
    return Grid(table, foot=True)


def _pivot(write: Numerals, step: SimplexStep) -> Item:
    if step.column is None:
        if step.is_optimal:
            aside_from = " outside the artificial columns" if step.tableau.artificial else ""
            return say(f"No reduced cost is negative{aside_from}, so this vertex is optimal.")
        if step.objective == 0:
            return say("The sum is 0, so this vertex is feasible. Phase II starts from it.")
        return say("No reduced cost is negative, so the sum cannot fall to 0.")
    entering = write.names[step.column]
    if step.row is None:
        text = "{} has a negative reduced cost and no positive entry, so it can rise without limit."
        return say(text, entering)
    leaving = write.names[step.tableau.basis[step.row]]
    pivot = write.number(step.tableau.entries[step.row, step.column])
    if step.rule is None:
        return say("{} is 0 but still basic, so {} takes its place.", leaving, entering)
    return say(
        "{} enters, because it has the {} negative reduced cost. The least ratio is {}, so {} "
        "leaves, and the pivot is {}.",
        entering,
        "first" if step.rule == "bland" else "most",
        write.number(step.ratios[step.row]),
        leaving,
        pivot,
    )
