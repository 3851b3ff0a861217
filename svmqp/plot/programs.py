"""A problem in two variables: contours, the feasible region, and the gradients that balance."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmqp.arrays import ArrayLike, as_finite
from svmqp.errors import InputError
from svmqp.plane.outlines import Outlines, runs
from svmqp.plane.scene import MarkedPoint, Scene, count_of, is_drawable, scene_of_solution
from svmqp.plane.window import mesh, sights
from svmqp.plot import marks, style
from svmqp.plot.annotations import BACKING, draw_arrow, draw_optimum
from svmqp.plot.fonts import as_plain_text
from svmqp.plot.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, VERMILION, figure_of, weight
from svmqp.problems.solution import Solution
from svmqp.tolerances import DEFAULT_TOL

_UNSEEN = 1e-7  # of the window: the title writes a smaller number as 0
_GRID = 241
_MOST_NAMED = 12
_SIZE_IN_LETTERS = np.array([28, 22])
_LOOKS = {"minimum": (BLUE, "o"), "maximum": (VERMILION, "^"), "saddle": (GREY, "X")}


def quadratic_program(
    solution: Solution,
    *,
    ax: Axes | None = None,
    path: Iterable[Any] | None = None,
    limits: ArrayLike | None = None,
    legend: bool = True,
) -> Axes:
    """Contours, the feasible region, the optimum, and the terms of ∇L = 0 as arrows.

    `path` adds an algorithm's iterates, and `limits` is ((left, right), (bottom, top)). `solution`
    is what `solve` gave for a QP in two variables. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import QP, solve
    >>> qp = QP(P=[[2, 0], [0, 2]], c=[-2, -4], G=[[1, 1]], h=[1])
    >>> quadratic_program(solve(qp, "active-set"), ax=Figure().add_subplot()).get_title()
    'Objective −3 at (0, 1)'
    """
    return draw_plane(plane_of(solution), ax, path, limits, legend)


def plane_of(solution: Solution) -> Scene:
    """The scene of a solved QP in two variables."""
    require_solution(solution)
    if (count := count_of(solution.problem)) != 2 or not is_drawable(solution.problem):
        count = len(solution.qp.c) if count == 2 else count
        raise InputError(f"This QP has {count} variables. Give one with two, or use plot.problem.")
    return scene_of_solution(solution)


def require_solution(solution: Any) -> None:
    """Refuse anything but a QP's solution in finite numbers."""
    if not isinstance(solution, Solution):
        raise InputError(
            f"Expected the solution of a QP, not {type(solution).__name__}. Give svmqp.solve(qp), "
            "or use plot.problem, which draws any problem."
        )
    if not np.isfinite(np.concatenate(solution.point)).all():
        raise InputError("This solution is not finite. Solve the QP on another back-end.")


def draw_plane(
    scene: Scene, ax: Axes | None, path: Iterable[Any] | None, limits: Any, legend: bool
) -> Axes:
    """Draw a scene in two variables."""
    iterates = np.empty((0, 2)) if path is None else as_finite(list(path), "path")
    if iterates.shape[1:] != (2,):
        raise InputError(f"path has the shape {iterates.shape}. Give points of two coordinates.")
    limits = marks.window(sights(scene, iterates), 0.12) if limits is None else limits
    limits = as_finite(limits, "limits")
    if limits.shape != (2, 2) or np.any(limits[:, 0] >= limits[:, 1]):
        raise InputError("limits is not a window. Give ((left, right), (bottom, top)).")
    ax, outlines = style.axes(ax), Outlines(scene, limits, _GRID)
    _draw_contours(ax, outlines)
    _draw_constraints(ax, outlines)
    if len(iterates):
        trail = ax.plot(*iterates.T, "o-", color=ORANGE, label="iterates", gid="path", zorder=5)
        trail[0].set(markersize=weight(4), linewidth=weight(1.5))
    tips = _draw_gradients(ax, scene, limits)
    for zero in (point.curve for point in scene.points if point.curve):
        for curve in outlines.zeros(zero):
            for piece in runs(curve, scene.is_feasible(curve, np.ptp(limits) / _GRID)):
                line = ax.plot(*piece.T, color=ORANGE, zorder=4, linewidth=weight(4))[0]
                line.set(gid="optimal curve", label="all of these are optimal")
    draw_points(ax, scene, [point.x for point in scene.points])
    _name_rows(ax, outlines, [*tips, *iterates, *(point.x for point in scene.points)])
    names = [style.words(name) for name in scene.names]
    marks.set_window(ax, limits, names, title_of(scene, np.ptp(limits, axis=1)))
    style.add_legend(ax, show=legend)
    return ax


def title_of(scene: Scene, spans: Any) -> str:
    """The optimal value, and where it is reached."""
    if not scene.is_solved:
        return f"No global {'minimum' if scene.sense == 'min' else 'maximum'} was found"
    x = scene.points[0].x
    x = np.where(abs(x) > _UNSEEN * spans, x, 0)
    value, size = (
        float(scene.objective(x)),
        np.nanmax([0, *abs(scene.objective(x + np.diag(spans)))]),
    )
    place = ", ".join(map(figure_of, x))
    place = f"({place})" if len(x) > 1 else f"{style.words(scene.names[0])} = {place}"
    value = value if abs(value) > _UNSEEN * size else 0.0
    return f"{'Objective' if scene.sense == 'min' else 'Maximum'} {figure_of(value)} at {place}"


def draw_points(ax: Axes, scene: Scene, places: Iterable[Any]) -> None:
    """A star for each optimum, and a mark of its kind for each other point."""
    kinds = [point.kind for point in scene.points]
    for kind in dict.fromkeys(kinds):
        at = np.array([place for place, k in zip(places, kinds, strict=True) if k == kind])
        if scene.is_solved and kind.split(",")[0] == kinds[0].split(",")[0]:
            draw_optimum(ax, at, kind)
            continue
        colour, marker = next((look for w, look in _LOOKS.items() if w in kind), (INK, "s"))
        dots = ax.plot(*at.T, marker, color=colour, label=kind, gid=kind, zorder=8)[0]
        dots.set(markersize=weight(8), markerfacecolor=colour if "global" in kind else "white")


def _draw_contours(ax: Axes, outlines: Outlines) -> None:
    scene, f, (u, v) = outlines.scene, outlines.objective, np.moveaxis(outlines.grid, -1, 0)
    if len(levels := outlines.levels(11)) == 0:
        return
    colour = style.tint(GREY, 0.6)
    ax.contour(u, v, f, levels, colors=[colour], linewidths=weight(0.7), linestyles="-")
    ax.plot([], [], color=colour, linewidth=weight(0.9), label="contours of f")
    values = {f"{scene.objective(point.x):.9g}": point for point in scene.points[3::-1]}
    for text, point in values.items():
        if np.nanmin(f) < float(text) < np.nanmax(f):
            is_best = scene.is_solved and point is scene.points[0]
            touching = ax.contour(
                u, v, f, [float(text)], colors=INK, linestyles="-" if is_best else "--"
            )
            touching.set(linewidth=weight(1.3 if is_best else 0.8))
            touching.set_gid("optimal contour" if is_best else f"{point.kind} contour")


def _draw_constraints(ax: Axes, outlines: Outlines) -> None:
    scene = outlines.scene
    has_equality = len(scene.inequalities) < len(scene.rows)
    name, alpha, gid = (
        "the inequalities hold" if has_equality else "feasible region",
        0.18,
        "feasible",
    )
    if not (polygons := outlines.region()) and not scene.points:
        polygons = [side for row in scene.inequalities for side in outlines.region([row])]
        name, alpha, gid = "where one inequality holds", 0.08, "side"
    for i, polygon in enumerate(polygons):
        ax.fill(*polygon.T, color=GREEN, alpha=alpha, linewidth=0, gid=gid, label="" if i else name)
    for row, curves in zip(scene.rows, outlines.boundaries, strict=True):
        colour, width, gid = (
            (PURPLE, 2.2, "equality") if row.is_equality else (GREEN, 1.1, "inequality")
        )
        for curve in curves:
            ax.plot(*curve.T, color=colour, linewidth=weight(width), gid=gid, zorder=3)
    if has_equality:
        ax.plot([], [], color=PURPLE, linewidth=weight(2.2), label="equality constraint")


def _draw_gradients(ax: Axes, scene: Scene, limits: np.ndarray) -> list[np.ndarray]:
    """All arrows share one scale, so that they add up to 0 on the page. Returns where they lie."""
    spans, sign = np.ptp(limits, axis=1), "" if scene.sense == "min" else "−"
    looks = {
        "gradient": (VERMILION, "gradient ∇f"),
        "inequality force": (BLUE, f"{sign}λ × gradient of an inequality"),
        "equality force": (PURPLE, f"{sign}ν × gradient of an equality"),
    }
    terms = [(point.x, *term) for point in scene.points for term in _terms(scene, point)]
    longest = max((abs(term / spans).max() for _, _, term in terms), default=0)
    # At an optimum inside the region, all that is left of the terms is rounding.
    corners = abs(scene.gradient(mesh(limits, 4)) / spans)
    if longest <= DEFAULT_TOL / 10 * np.median(np.nan_to_num(corners.max(axis=-1))):
        return []
    terms = [each for each in terms if abs(each[2] / spans).max() > 1e-4 * longest]
    length = (0.24 if len(scene.points) == 1 else 0.16) / longest
    for x, gid, term in terms:
        draw_arrow(ax, x, length * term, looks[gid][0], gid)
    for gid in (gid for gid in looks if any(gid == each[1] for each in terms)):
        ax.plot([], [], color=looks[gid][0], linewidth=weight(2), label=looks[gid][1])
    return [x + share * length * term for x, _, term in terms for share in (0.5, 1)]


def _terms(scene: Scene, point: MarkedPoint) -> list[tuple[str, np.ndarray]]:
    """The terms of ∇L at the point. There are none where a function has a corner."""
    terms, sign = [("gradient", scene.gradient(point.x))], 1 if scene.sense == "min" else -1
    for row, value in zip(
        scene.rows, () if point.multipliers is None else point.multipliers, strict=False
    ):
        if value:
            gid = "equality force" if row.is_equality else "inequality force"
            terms.append((gid, sign * value * row.gradient(point.x)))
    vectors = np.array([term for _, term in terms])
    is_balanced = abs(vectors.sum(axis=0)).max() <= 1e-3 * abs(vectors).max()
    is_shown = is_balanced or point.multipliers is None or "not certified" in point.kind
    return terms if is_shown and np.isfinite(vectors).all() else []


def _name_rows(ax: Axes, outlines: Outlines, taken: list[np.ndarray]) -> None:
    """Each constraint's name on its line."""
    if len(rows := outlines.scene.rows) > _MOST_NAMED:
        return
    names = [style.words(row.name, 24) for row in rows]
    for (across, up), name, row in outlines.places(names, taken, _SIZE_IN_LETTERS):
        text = ax.text(across, up, name, ha="center", va="center", zorder=4, gid="row")
        text.set(color=PURPLE if row.is_equality else GREEN, bbox=BACKING, in_layout=False)
        text.set_fontsize(0.85 * style.font_size())
        as_plain_text(text)
