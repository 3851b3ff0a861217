"""A classifier in the plane: its regions, boundary, margins and slack."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.contour import ContourSet
from scipy.spatial import KDTree

from svmqp.kernels import Function, Linear
from svmqp.plot.marks import CROWD, optimal_offsets
from svmqp.plot.style import BLUE, GREEN, INK, SIDES, VERMILION, tint, weight
from svmqp.svm.model import Model

# From f < −1 to f > 1. The street between the margins is the paler part.
TINTS = (tint(VERMILION, 0.17), tint(VERMILION, 0.06), tint(BLUE, 0.06), tint(BLUE, 0.17))
BOUNDARY, MARGINS, SLACK = "boundary, f = 0", "margins, f = ±1", "slack, ξ > 0"

# More segments than this would hide the points.
MOST_SLACKS = 300


def draw_regions(ax: Axes, model: Model, limits: np.ndarray) -> None:
    """Everything but the points, inside the window `limits`."""
    if model.margin == np.inf:
        ax.fill_between(limits[0], *limits[1], color=constant_tint(model), gid="regions")
        return
    u, v = (_grid_lines(model, axis, *limits[axis]) for axis in (0, 1))
    grid = np.stack(np.meshgrid(u, v), axis=-1)
    f = model.decision_function(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    beyond = 2 * max(abs(f).max(), 1)
    ax.contourf(u, v, f, [-beyond, -1, 0, 1, beyond], colors=TINTS, zorder=0).set_gid("regions")

    low, high = optimal_offsets(model)
    if low < high:  # with b + δ in place of b, the boundary is where f = −δ
        shade = [(GREEN, 0.25)]
        ax.contourf(u, v, f, [model.b - high, model.b - low], colors=shade).set_gid("b interval")
        ax.fill([], [], color=GREEN, alpha=0.25, linewidth=0, label="other optimal boundaries")

    def level(value: int, colour: str, width: float, style: str, gid: str) -> ContourSet | None:
        if not f.min() < value < f.max():
            return None
        line = ax.contour(u, v, f, [value], colors=colour, linewidths=width, linestyles=style)
        line.set(gid=gid, zorder=3 if len(model.alpha) <= CROWD else 6)
        return line

    if level(0, INK, weight(1.9), "solid", "boundary"):
        ax.plot([], [], color=INK, linewidth=weight(1.9), label=BOUNDARY)
    margins = [level(s.sign, s.colour, weight(1.2), "dashed", f"{s.name} margin") for s in SIDES]
    if any(margins):
        ax.plot([], [], "--", color=INK, linewidth=weight(1.2), label=MARGINS)
    draw_slack(ax, model, model.svm.X, _feet(model, margins))


def constant_tint(model: Model) -> tuple[float, float, float] | str:
    """The colour of the one region where w = 0: none if the optimal b have both signs."""
    low, high = optimal_offsets(model)
    return TINTS[3] if low > 0 else TINTS[0] if high < 0 else "white"


def draw_slack(ax: Axes, model: Model, at: np.ndarray, feet: np.ndarray) -> None:
    """A segment from each point with ξ > 0 to its foot on its own margin."""
    rows = np.flatnonzero((model.xi > 0) & (model.yf < 1 - 1e-6) & np.isfinite(feet).all(axis=1))
    if not 0 < len(rows) <= MOST_SLACKS:
        return
    width = weight(1.1 if len(rows) <= 60 else 0.5)
    colours = [BLUE if sign > 0 else VERMILION for sign in model.svm.y[rows]]
    segments = list(np.stack([at[rows], feet[rows]], axis=1))
    lines = LineCollection(segments, colors=colours, linewidths=width, alpha=0.75, gid="slack")
    ax.add_collection(lines, autolim=False)
    ax.plot([], [], color=INK, alpha=0.75, linewidth=weight(0.9), label=SLACK)


def _feet(model: Model, margins: list[ContourSet | None]) -> np.ndarray:
    """The nearest point of each point's own margin, or NaN where none is in view."""
    X, y, w = model.svm.X, model.svm.y, model.w
    if isinstance(model.svm.kernel, Linear) and w is not None:
        return X + np.outer(y * (1 - model.yf), w / (w @ w))
    feet = np.full(X.shape, np.nan)
    for side, margin in zip(SIDES, margins, strict=True):
        if margin is not None:
            curve, members = np.vstack(margin.allsegs[0]), y == side.sign
            feet[members] = curve[KDTree(curve).query(X[members])[1]]
    return feet


def _grid_lines(model: Model, axis: int, low: float, high: float) -> np.ndarray:
    """Grid lines, as many as the cost of evaluating f allows."""
    kernel, X = model.svm.kernel, model.svm.X
    if isinstance(kernel, Linear):
        return np.array([low, high])  # interpolation is exact
    evaluations = 5e5 if isinstance(kernel, Function) and not kernel.vectorised else 1e8
    count = int(np.clip(np.sqrt(evaluations / (1 + np.sum(model.alpha != 0))), 30, 320))
    # Lines through the points keep a narrow kernel's islands from falling between the nodes.
    through = X[:, axis] if len(X) <= count else np.empty(0)
    return np.union1d(np.linspace(low, high, count), through)
