"""A problem in two variables: contours, the feasible region, and the gradients that balance."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes

from svmqp.arrays import ArrayLike, as_finite
from svmqp.errors import InputError
from svmqp.plot import marks, style
from svmqp.plot.annotations import BACKING, draw_arrow, draw_line, draw_optimum
from svmqp.plot.fonts import as_plain_text
from svmqp.plot.scene import Field, MarkedPoint, Scene, count_of, is_drawable, scene_of
from svmqp.plot.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, VERMILION, figure_of, weight
from svmqp.problems.solution import Solution
from svmqp.tolerances import DEFAULT_TOL, NEGLIGIBLE

_GRID = 241
_MOST_NAMED = 12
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
    return scene_of(solution.problem, solution)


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
    limits = _window(scene, iterates) if limits is None else as_finite(limits, "limits")
    if limits.shape != (2, 2) or np.any(limits[:, 0] >= limits[:, 1]):
        raise InputError("limits is not a window. Give ((left, right), (bottom, top)).")
    ax, grid = style.axes(ax), marks.mesh(limits, _GRID)
    _draw_contours(ax, scene, grid)
    _draw_constraints(ax, scene, grid, limits)
    if len(iterates):
        trail = ax.plot(*iterates.T, "o-", color=ORANGE, label="iterates", gid="path", zorder=5)
        trail[0].set(markersize=weight(4), linewidth=weight(1.5))
    tips = _draw_gradients(ax, scene, limits)
    for zero in (point.curve for point in scene.points if point.curve):
        for curve in _level_curves(zero, grid):
            inside = scene.is_feasible(curve, np.ptp(limits) / _GRID)
            line = ax.plot(*np.where(inside[:, None], curve, np.nan).T, color=ORANGE, zorder=4)[0]
            line.set(linewidth=weight(4), gid="optimal curve", label="all of these are optimal")
    draw_points(ax, scene, [point.x for point in scene.points])
    _name_rows(ax, scene, grid, limits, [*tips, *iterates, *(point.x for point in scene.points)])
    names = [style.words(name) for name in scene.names]
    marks.set_window(ax, limits, names, title_of(scene, np.ptp(limits, axis=1)))
    style.add_legend(ax, show=legend)
    return ax


def title_of(scene: Scene, spans: Any) -> str:
    """The optimal value, and where it is reached."""
    if not scene.is_solved:
        return f"No global {'minimum' if scene.sense == 'min' else 'maximum'} was found"
    x = scene.points[0].x
    x = np.where(abs(x) > NEGLIGIBLE * spans, x, 0)
    value, size = (
        float(scene.objective(x)),
        np.nanmax([0, *abs(scene.objective(x + np.diag(spans)))]),
    )
    place = ", ".join(map(figure_of, x))
    place = f"({place})" if len(x) > 1 else f"{style.words(scene.names[0])} = {place}"
    value = value if abs(value) > NEGLIGIBLE * size else 0.0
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


def _level_curves(function: Field, grid: np.ndarray, level: float = 0) -> list[np.ndarray]:
    values = np.ma.masked_invalid(function(grid))
    return list(contour_generator(grid[..., 0], grid[..., 1], values).lines(level))  # type: ignore[arg-type]


def _draw_contours(ax: Axes, scene: Scene, grid: np.ndarray) -> None:
    u, v, f = grid[..., 0], grid[..., 1], scene.objective(grid)
    finite = f[np.isfinite(f)]
    if len(finite) == 0 or finite.min() == finite.max():
        return
    # Levels by area space the contours evenly, whatever the function is.
    shares = np.linspace(0, 1, 13)[1:-1] ** 1.3
    levels = np.unique(np.quantile(finite, shares if scene.sense == "min" else 1 - shares))
    colour = style.tint(GREY, 0.6)
    ax.contour(u, v, f, levels, colors=[colour], linewidths=weight(0.7), linestyles="-")
    ax.plot([], [], color=colour, linewidth=weight(0.9), label="contours of f")
    values = {f"{scene.objective(point.x):.9g}": point for point in scene.points[3::-1]}
    for text, point in values.items():
        if finite.min() < float(text) < finite.max():
            is_best = scene.is_solved and point is scene.points[0]
            touching = ax.contour(
                u, v, f, [float(text)], colors=INK, linestyles="-" if is_best else "--"
            )
            touching.set(linewidth=weight(1.3 if is_best else 0.8))
            touching.set_gid("optimal contour" if is_best else f"{point.kind} contour")


def _draw_constraints(ax: Axes, scene: Scene, grid: np.ndarray, limits: np.ndarray) -> None:
    inequalities = [row for row in scene.rows if not row.is_equality]
    name = "feasible region" if len(inequalities) == len(scene.rows) else "the inequalities hold"
    look: dict[str, Any] = {"color": GREEN, "alpha": 0.18, "linewidth": 0, "label": name}
    is_defined = np.isfinite(scene.objective(grid))
    if inequalities and all(row.line for row in inequalities) and is_defined.all():
        lines = [row.line for row in inequalities if row.line]
        if len(region := _clipped(limits, lines)):
            ax.fill(*region.T, **look, gid="feasible")
        elif not scene.points:  # no point is on the right side of all the lines
            look.update(alpha=0.08, label="")
            for side in filter(len, (_clipped(limits, [line]) for line in lines)):
                ax.fill(*side.T, **look, gid="side")
            ax.fill([], [], **look)[0].set_label("where one inequality holds")
    elif inequalities:
        worst = np.max([row.excess(grid) for row in inequalities], axis=0)
        worst[~is_defined] = np.nan
        if (worst < 0).any():
            levels, u, v = [2 * np.nanmin(worst), 0], grid[..., 0], grid[..., 1]
            ax.contourf(u, v, worst, levels, colors=[(GREEN, 0.18)]).set_gid("feasible")
            ax.fill([], [], **look)
    for row in scene.rows:
        colour, width, gid = (
            (PURPLE, 2.2, "equality") if row.is_equality else (GREEN, 1.1, "inequality")
        )
        if row.line:
            draw_line(ax, row.line[0], -row.line[1], limits, colour, width, gid)
        for curve in () if row.line else _boundary(row.excess, grid):
            ax.plot(*curve.T, color=colour, linewidth=weight(width), gid=gid, zorder=3)
    if len(inequalities) < len(scene.rows):
        ax.plot([], [], color=PURPLE, linewidth=weight(2.2), label="equality constraint")


def _boundary(excess: Field, grid: np.ndarray) -> Iterator[np.ndarray]:
    """Where the excess is 0. A pole changes its sign too, and is left out."""
    typical = np.nanmedian(abs(excess(grid)))
    for curve in _level_curves(excess, grid):
        yield np.where(abs(excess(curve))[:, None] <= typical / 2, curve, np.nan)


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
    corners = abs(scene.gradient(marks.mesh(limits, 4)) / spans)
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


def _name_rows(ax: Axes, scene: Scene, grid: np.ndarray, limits: np.ndarray, taken: list) -> None:
    """Each constraint's name on its line, as far as can be from all else that is there."""
    centre, half = limits.mean(axis=1), np.ptp(limits, axis=1) / 2
    taken = [(x - centre) / half for x in taken] or [np.zeros(2)]
    for row in scene.rows if len(scene.rows) <= _MOST_NAMED else ():
        name = style.words(row.name, 24)
        spots = (
            np.vstack([np.empty((0, 2)), *_boundary(row.excess, grid[::3, ::3])]) - centre
        ) / half
        spots = spots[(abs(spots) <= (0.95 - 0.022 * len(name), 0.9)).all(axis=1)]
        if len(spots):
            gaps = np.linalg.norm((spots[:, None] - taken) * (0.6, 1), axis=-1).min(axis=1)
            taken.append(
                spot := spots[np.argmax(gaps.clip(max=0.5) + 0.05 * abs(spots).max(axis=1))]
            )
            across, up = centre + half * spot
            text = ax.text(across, up, name, ha="center", va="center", zorder=4, gid="row")
            text.set(color=PURPLE if row.is_equality else GREEN, bbox=BACKING, in_layout=False)
            text.set_fontsize(0.85 * style.font_size())
            as_plain_text(text)


def _window(scene: Scene, iterates: np.ndarray) -> np.ndarray:
    """Round the marked points, the free minimum, and the nearest parts of the feasible region."""
    marked = [point.x for point in scene.points]
    x = marked[0] if marked else np.zeros(2)
    corners = sorted(_corners(scene, x), key=lambda corner: np.linalg.norm(corner - x))
    sights = np.vstack([x, *marked, *scene.sights, *corners[:5], iterates])
    reach = np.ptp(sights, axis=0).max()
    if reach <= NEGLIGIBLE * abs(x).max() or reach == 0:
        reach = abs(x).max() or 1.0
    around = marks.mesh(x[:, None] + np.array([-5, 5]) * reach, 101)
    for row in (row for row in scene.rows if not row.line):
        closed = (c for c in _level_curves(row.excess, around) if np.array_equal(c[0], c[-1]))
        sights = np.vstack([sights, *closed])
    reach = max(reach, np.ptp(sights, axis=0).max())
    room = reach * (0.15 if len(iterates) and not scene.rows else 0.5 if len(marked) < 2 else 0.3)
    spots = np.array(marked or [x])
    return marks.window(np.vstack([sights, spots - room, spots + room]), 0.12)  # for the arrows


def _corners(scene: Scene, x: np.ndarray) -> Iterator[np.ndarray]:
    """Where the lines nearest to x meet. In a solved problem, only feasible corners count."""
    lines = [
        row.line for row in scene.rows if row.line and row.line[0].any() and row.line[1] < np.inf
    ]
    lines.sort(key=lambda line: abs(line[0] @ x - line[1]) / np.linalg.norm(line[0]))
    if not scene.points:
        yield from (a * b / (a @ a) for a, b in lines[:12])
    for (a, b), (c, d) in combinations(lines[:12], 2):
        if abs(np.linalg.det([a, c])) > 1e-3 * np.linalg.norm(a) * np.linalg.norm(c):
            corner = np.linalg.solve([a, c], [b, d])
            if not scene.points or scene.is_feasible(corner, NEGLIGIBLE * (1 + abs(corner).max())):
                yield corner


def _clipped(limits: np.ndarray, lines: list[tuple[np.ndarray, float]]) -> np.ndarray:
    """The corners of the part of the window where each a·x ≤ b, one half-plane at a time."""
    (left, right), (bottom, top) = limits
    polygon = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    for normal, level in lines:
        kept = []
        for p, q in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
            at_p, at_q = normal @ p - level, normal @ q - level
            if at_p <= 0:
                kept.append(p)
            if min(at_p, at_q) < 0 < max(at_p, at_q):
                kept.append(p + (q - p) * at_p / (at_p - at_q))
        polygon = np.reshape(kept, (-1, 2))
    return polygon
