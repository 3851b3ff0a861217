"""A problem in one variable: the graph of its objective, and the dual function beside it."""

import numpy as np
from matplotlib.axes import Axes

from svmqp.plane.scene import Scene
from svmqp.plane.window import sights
from svmqp.plot import style
from svmqp.plot.duality import Section, draw_duality, draw_objective
from svmqp.plot.programs import draw_points, title_of
from svmqp.tolerances import NEGLIGIBLE


def draw_graph(scene: Scene, ax: Axes | None, legend: bool) -> Axes:
    """f where x is feasible. With an optimum and its multipliers, g(λ) is drawn against it."""
    ax, marked = style.axes(ax), np.array([point.x[0] for point in scene.points])
    held = sights(scene)
    x = np.union1d(np.linspace(held.min(), held.max(), 801), marked)
    f, feasible = scene.objective(x[:, None]), scene.is_feasible(x[:, None], NEGLIGIBLE)
    slopes = scene.gradient(x[:, None])[:, 0]
    # Across a pole, f jumps against its slope on both sides.
    is_jump = (np.diff(f) * slopes[1:] < 0) & (np.diff(f) * slopes[:-1] < 0)
    f[1:][is_jump & ~np.isin(x[1:], marked)] = np.nan
    if any(row.is_equality for row in scene.rows):
        feasible = np.isin(x, marked)
    name, values = style.words(scene.names[0]), scene.objective(marked[:, None])
    multipliers = scene.points[0].multipliers if scene.is_solved else None
    if multipliers is None or len(multipliers) == 0:
        draw_objective(ax, x, f, feasible)
        style.name_axes(ax, name, "value")
        places = marked
    else:
        kinds = sorted({"ν" if row.is_equality else "λ" for row in scene.rows})
        dual = Section.through(multipliers, kinds[0] if len(kinds) == 1 else "(λ, ν)", "t")
        dual = dual._replace(first=max(dual.first, 0.0)) if "λ" in kinds else dual
        primal = Section(name, np.zeros(1), np.ones(1), marked[0], x[0], x[-1])
        g = np.array([_dual_function(scene, x, dual.at(t)) for t in dual.steps()])
        places = draw_duality(ax, primal, x, f, feasible, dual, g, scene.sense)(marked)
    draw_points(ax, scene, np.column_stack([places, values]))
    low, high = np.nanquantile(f, [0.1, 0.9]) if np.isfinite(f).any() else (0, 0)
    if high > low:  # a pole would flatten all the rest
        bottom, top = ax.get_ylim()
        low, high = min([low, *values]), max([high, *values])
        ax.set_ylim(max(bottom, low - 1.5 * (high - low)), min(top, high + 1.5 * (high - low)))
    style.set_title(ax, title_of(scene, np.array([np.ptp(x)])))
    style.add_legend(ax, show=legend)
    return ax


def _dual_function(scene: Scene, near: np.ndarray, multipliers: np.ndarray) -> float:
    """The best value of L on a fine grid that reaches far out, or ∞ if that is at its end."""
    sign, far = 1 if scene.sense == "min" else -1, np.ptp(near) * np.geomspace(1e-3, 1e6, 2000)
    x = np.concatenate([near[0] - far[::-1], near, near[-1] + far])[:, None]
    terms = [
        sign * scene.objective(x),
        *(m * row.excess(x) for m, row in zip(multipliers, scene.rows, strict=True)),
    ]
    L, noise = np.sum(terms, axis=0), NEGLIGIBLE * np.sum(np.abs(terms), axis=0)
    best, inner = int(np.nanargmin(L + noise)), L[1000:-1000]
    is_falling = best in (0, len(x) - 1) and L[best] < np.nanmin(inner) - 1 - abs(np.nanmin(inner))
    return -sign * np.inf if is_falling else sign * float(L[best])
