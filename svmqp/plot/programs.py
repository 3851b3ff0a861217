"""A QP in two variables, and the forces that balance at its optimum."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmqp.arrays import as_finite
from svmqp.errors import InputError
from svmqp.plot import marks, style
from svmqp.plot.strokes import draw_arrow, draw_line, draw_optimum
from svmqp.plot.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, VERMILION, figure_of, weight
from svmqp.problems.solution import Solution


def quadratic_program(
    solution: Solution,
    *,
    ax: Axes | None = None,
    path: Iterable[Any] | None = None,
    limits: Any = None,
    legend: bool = True,
) -> Axes:
    """Contours, the feasible region, the optimum, and the terms of ∇f + Gᵀλ + Aᵀν = 0 as arrows.

    `path` adds an algorithm's iterates, and `limits` is ((left, right), (bottom, top)). `solution`
    is what `solve` gave for a QP in two variables. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import QP, solve
    >>> qp = QP(P=[[2, 0], [0, 2]], c=[-2, -4], G=[[1, 1]], h=[1])
    >>> quadratic_program(solve(qp, "active-set"), ax=Figure().add_subplot()).get_title()
    'Objective −3 at (0, 1)'
    """
    require_solution(solution)
    qp, x = solution.qp, solution.x
    if len(x) != 2:
        raise InputError(
            f"This QP has {len(x)} variables. Give one with two, or use plot.matrices."
        )
    iterates = np.empty((0, 2)) if path is None else as_finite(list(path), "path")
    if iterates.shape[1:] != (2,):
        raise InputError(f"path has the shape {iterates.shape}. Give points of two coordinates.")
    limits = _window(solution, iterates) if limits is None else as_finite(limits, "limits")
    if limits.shape != (2, 2) or np.any(limits[:, 0] >= limits[:, 1]):
        raise InputError("limits is not a window. Give ((left, right), (bottom, top)).")
    ax = style.axes(ax)
    _draw_contours(ax, solution, limits)
    if len(qp.h):
        region = _clipped(limits, qp.G, qp.h)
        name = "Gx ≤ h" if len(qp.k) else "feasible region"
        ax.fill(*region.T, color=GREEN, alpha=0.18, linewidth=0, label=name, gid="feasible")
    for normal, level in zip(qp.G, qp.h, strict=True):
        draw_line(ax, normal, -level, limits, GREEN, 1.1, "inequality")
    for index, (normal, level) in enumerate(zip(qp.A, qp.k, strict=True)):
        draw_line(ax, normal, -level, limits, PURPLE, 2.2, "equality", "Ax = k" * (index == 0))
    if len(iterates):
        trail = ax.plot(*iterates.T, "o-", color=ORANGE, label="iterates", gid="path", zorder=5)
        trail[0].set(markersize=weight(4), linewidth=weight(1.5))
    _draw_gradients(ax, solution, limits)
    draw_optimum(ax, x, "optimum" if solution.report else "answer, not certified")
    shown = np.where(abs(x) > 1e-9 * np.ptp(limits, axis=1), x, 0)
    title = f"Objective {figure_of(solution.objective)} at ({', '.join(map(figure_of, shown))})"
    marks.set_window(ax, limits, [style.words(name) for name in qp.variable_names], title)
    style.add_legend(ax, show=legend)
    return ax


def require_solution(solution: Any) -> None:
    """Refuse anything but a QP's solution in finite numbers."""
    if not isinstance(solution, Solution):
        raise InputError(
            f"Expected a solution, not {type(solution).__name__}. Give svmqp.solve(qp)."
        )
    if not all(np.isfinite(part).all() for part in (solution.x, solution.lam, solution.nu)):
        raise InputError("This solution is not finite. Solve the QP on another back-end.")


def _draw_contours(ax: Axes, solution: Solution, limits: np.ndarray) -> None:
    qp = solution.qp
    grid = marks.mesh(limits, 200)
    u, v = grid[..., 0], grid[..., 1]
    f = 0.5 * np.sum(grid @ qp.P * grid, axis=-1) + grid @ qp.c + qp.d
    if f.min() == f.max():
        return
    # Squares space the contours of a bowl evenly.
    spacing = np.linspace(0, 1, 12)[1:-1] ** (2 if qp.P.any() else 1)
    levels = f.min() + np.ptp(f) * spacing
    ax.contour(
        u, v, f, levels, colors=[style.tint(GREY, 0.6)], linewidths=weight(0.7), linestyles="-"
    )
    ax.plot([], [], color=style.tint(GREY, 0.6), linewidth=weight(0.9), label="contours of f")
    if f.min() < solution.objective < f.max():
        touching = ax.contour(u, v, f, [solution.objective], colors=INK, linestyles="-")
        touching.set(linewidth=weight(1.3), gid="optimal contour")


def _draw_gradients(ax: Axes, solution: Solution, limits: np.ndarray) -> None:
    """All arrows share one scale, so that they add up to 0 on the page as well."""
    qp, x = solution.qp, solution.x
    forces = {
        ("gradient", VERMILION, "gradient ∇f"): (qp.P @ x + qp.c)[None],
        ("inequality force", BLUE, "λᵢ × row i of G"): solution.lam[:, None] * qp.G,
        ("equality force", PURPLE, "νᵢ × row i of A"): solution.nu[:, None] * qp.A,
    }
    spans = np.ptp(limits, axis=1)
    longest = abs(np.vstack(list(forces.values())) / spans).max()
    # At an optimum inside the region, all that is left of the terms is rounding.
    if longest <= 1e-7 * ((abs(qp.P) @ (abs(x) + spans) + abs(qp.c)) / spans).max():
        return
    for (gid, colour, label), terms in forces.items():
        visible = terms[abs(terms / spans).max(axis=1) > 1e-4 * longest]
        for term in visible:
            draw_arrow(ax, x, 0.24 * term / longest, colour, gid)
        if len(visible):
            ax.plot([], [], color=colour, linewidth=weight(2), label=label)


def _window(solution: Solution, iterates: np.ndarray) -> np.ndarray:
    """Round the optimum, the free minimum and the nearest corners of the feasible region."""
    qp, x = solution.qp, solution.x
    free = x - np.linalg.lstsq(qp.P, qp.P @ x + qp.c)[0]
    normals, levels = np.vstack([qp.A, qp.G]), np.append(qp.k, qp.h)
    lengths = np.linalg.norm(normals, axis=1)
    lines = np.flatnonzero(lengths)
    lines = lines[np.argsort(abs(normals @ x - levels)[lines] / lengths[lines])][:12]
    corners = []
    for pair in map(list, combinations(lines, 2)):
        if abs(np.linalg.det(normals[pair])) > 1e-3 * lengths[pair].prod():
            corner = np.linalg.solve(normals[pair], levels[pair])
            if np.all(qp.G @ corner - qp.h <= 1e-9 * (abs(qp.G) @ abs(corner) + abs(qp.h))):
                corners.append(corner)
    corners.sort(key=lambda corner: np.linalg.norm(corner - x))
    sights = np.vstack([x, free, *corners[:5], iterates])
    reach = np.ptp(sights, axis=0).max()
    if reach <= 1e-9 * abs(x).max() or reach == 0:
        reach = abs(x).max() or 1.0
    room = reach * (0.15 if len(iterates) and not len(levels) else 0.5)  # for the arrows
    return marks.window(np.vstack([sights, x - room, x + room]), 0.12)


def _clipped(limits: np.ndarray, G: np.ndarray, h: np.ndarray) -> np.ndarray:
    """The corners of the part of the window where Gx ≤ h, cutting off one half-plane at a time."""
    (left, right), (bottom, top) = limits
    polygon = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    for normal, level in zip(G, h, strict=True):
        kept = []
        for p, q in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
            at_p, at_q = normal @ p - level, normal @ q - level
            if at_p <= 0:
                kept.append(p)
            if min(at_p, at_q) < 0 < max(at_p, at_q):
                kept.append(p + (q - p) * at_p / (at_p - at_q))
        polygon = np.reshape(kept, (-1, 2))
    return polygon
