"""The walk of the active-set method over a QP in two variables."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmqp.arrays import ArrayLike
from svmqp.errors import InputError
from svmqp.plot import style
from svmqp.plot.annotations import BACKING, draw_arrow
from svmqp.plot.programs import draw_plane, plane_of
from svmqp.plot.style import ORANGE, weight
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.degeneracy import settled
from svmqp.problems.solution import Solution
from svmqp.qp.kkt import check_kkt
from svmqp.train.active_set import ActiveSetStep, active_set_steps


def active_set(
    steps: Iterable[ActiveSetStep] | ProblemLike,
    *,
    start: ArrayLike | None = None,
    ax: Axes | None = None,
    limits: ArrayLike | None = None,
    legend: bool = True,
) -> Axes:
    """`quadratic_program` with an arrow for each move, and the working sets at each point.

    Give the steps of `active_set_steps`, or the first few of them, or a QP and its `start`.
    `limits` is ((left, right), (bottom, top)). It draws on `ax`, or on a new figure. `legend=False`
    hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import QP
    >>> qp = QP(P=[[2, 0], [0, 2]], c=[-2, -4], G=[[1, 1]], h=[1])
    >>> active_set(qp, start=[0, 0], ax=Figure().add_subplot()).get_title()
    'Objective −3 at (0, 1)'
    """
    are_steps = isinstance(steps, Iterable) and not isinstance(steps, str)
    if start is not None and are_steps:
        raise InputError("These steps have their start already. Give start only with a QP.")
    given: Any = steps
    walk = list(given if are_steps else active_set_steps(as_problem(given).primal(), start))
    if not walk or not all(isinstance(step, ActiveSetStep) for step in walk):
        raise InputError("Expected a QP, or the steps of svmqp.train.active_set_steps(qp).")
    solution, points = _optimum(walk[-1]), np.array([step.x for step in walk], float)
    scene = plane_of(solution)
    rows = [
        row if row.is_equality else row._replace(name=f"row {i}")
        for i, row in enumerate(scene.rows, 1)
    ]
    ax = draw_plane(replace(scene, rows=rows), ax, points, limits, legend)
    for here, there in pairwise(points):
        if np.any(here != there):
            draw_arrow(ax, here, 0.55 * (there - here), ORANGE, "move")
    sets = defaultdict(list)
    for k, (step, point) in enumerate(zip(walk, points, strict=True)):
        sets[tuple(point)].append(f"{k}: W = {{{', '.join(str(i + 1) for i in step.working_set)}}}")
    for point, lines in sets.items():
        side = np.where(np.array(point) < np.median(points, axis=0), -1, 1)  # away from the walk
        ax.annotate(
            "\n".join(lines if len(lines) <= 4 else [*lines[:2], "⋮", lines[-1]]),
            point,
            tuple(weight(7) * side),
            textcoords="offset points",
            ha="left" if side[0] > 0 else "right",
            va="bottom" if side[1] > 0 else "top",
            multialignment="left",
            fontsize=0.8 * style.font_size(),
            bbox=BACKING,
            gid="working set",
            zorder=6,
            in_layout=False,
        )
    return ax


def _optimum(last: ActiveSetStep) -> Solution:
    """Where the walk ends, or would end if it went on."""
    if not last.is_optimal:
        *_, last = active_set_steps(last.qp, last.x, last.working_set)
    x, lam, nu = (np.array(part, float) for part in (last.x, last.lam, last.nu))
    report = check_kkt(last.qp, x, lam, nu)
    fields = settled(as_problem(last.qp), np.concatenate([x, lam, nu]), report, move=False)
    return Solution(**fields, backend="active-set", status="optimal")
