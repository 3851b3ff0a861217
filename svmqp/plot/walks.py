"""The walk of the active-set method over a QP in two variables."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmqp.errors import InputError
from svmqp.plot import style
from svmqp.plot.programs import quadratic_program
from svmqp.plot.strokes import draw_arrow
from svmqp.plot.style import GREEN, ORANGE, weight
from svmqp.problems.degeneracy import settled
from svmqp.problems.door import as_problem
from svmqp.problems.solution import Solution
from svmqp.qp.kkt import check_kkt
from svmqp.qp.problem import QP
from svmqp.train.active_set import ActiveSetStep, active_set_steps

_MOST_ROWS = 20
_BACKING = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}


def active_set(
    steps: Iterable[ActiveSetStep] | QP,
    *,
    start: Any = None,
    ax: Axes | None = None,
    limits: Any = None,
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
    if start is not None and not isinstance(steps, QP):
        raise InputError("These steps have their start already. Give start only with a QP.")
    given = active_set_steps(steps, start) if isinstance(steps, QP) else steps
    walk = list(given) if isinstance(given, Iterable) else []
    if not walk or not all(isinstance(step, ActiveSetStep) for step in walk):
        raise InputError("Expected a QP, or the steps of svmqp.train.active_set_steps(qp).")
    solution, points = _optimum(walk[-1]), np.array([step.x for step in walk], float)
    ax = quadratic_program(solution, ax=ax, path=points, limits=limits, legend=legend)
    for here, there in pairwise(points):
        if np.any(here != there):
            draw_arrow(ax, here, 0.55 * (there - here), ORANGE, "move")
    _number_rows(ax, solution.qp)
    sets = defaultdict(list)
    for k, (step, point) in enumerate(zip(walk, points, strict=True)):
        sets[tuple(point)].append(f"{k}: W = {{{', '.join(map(str, step.working_set))}}}")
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
            bbox=_BACKING,
            gid="working set",
            zorder=6,
            in_layout=False,
        )
    return ax


def _number_rows(ax: Axes, qp: QP) -> None:
    """Each row's number on its line, where that leaves the window."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    centre, half = np.array([[left + right, bottom + top], [right - left, top - bottom]]) / 2
    taken: list[np.ndarray] = []
    for i, (row, level) in enumerate(zip(qp.G[:_MOST_ROWS], qp.h, strict=False)):
        normal, offset = row * half, level - row @ centre  # where the window is [−1, 1]²
        ends = [
            np.roll([edge, (offset - normal[j] * edge) / normal[1 - j]], j)
            for j in np.flatnonzero(normal[::-1])
            for edge in (0.88, -0.88)
        ]
        for end in ends:
            if abs(end).max() <= 0.88 and all(abs(end - other).max() > 0.15 for other in taken):
                across, up = centre + half * end
                text = ax.text(across, up, f"row {i}", ha="center", va="center")
                text.set(color=GREEN, fontsize=0.8 * style.font_size(), bbox=_BACKING, gid="row")
                taken.append(end)
                break


def _optimum(last: ActiveSetStep) -> Solution:
    """Where the walk ends, or would end if it went on."""
    if not last.is_optimal:
        *_, last = active_set_steps(last.qp, last.x, last.working_set)
    x, lam, nu = (np.array(part, float) for part in (last.x, last.lam, last.nu))
    report = check_kkt(last.qp, x, lam, nu)
    fields = settled(as_problem(last.qp), np.concatenate([x, lam, nu]), report, move=False)
    return Solution(**fields, backend="active-set", status="optimal")
