"""Stars, lines and arrows."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from svmqp.plot.style import INK, weight

# Behind words that stand on a line.
BACKING = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}


def draw_optimum(ax: Axes, at: Any, label: str) -> None:
    """A star at a point, or at each row of points."""
    star = ax.plot(*np.atleast_2d(at).T, "*", color=INK, label=label, gid="optimum", zorder=8)
    star[0].set(markersize=weight(15), markeredgecolor="white", markeredgewidth=weight(0.6))


def draw_line(
    ax: Axes,
    w: np.ndarray,
    b: float,
    limits: np.ndarray,
    colour: str,
    width: float,
    gid: str,
    label: str = "",
    dashes: str = "-",
) -> None:
    """The line w·x + b = 0 across the window, at any slope."""
    if w.any():
        centre, reach = limits.mean(axis=1), np.hypot(*np.ptp(limits, axis=1))
        foot, along = centre - (w @ centre + b) * w / (w @ w), np.array([-w[1], w[0]])
        ends = foot + np.outer([-reach, reach], along / np.hypot(*w))
        ax.plot(*ends.T, dashes, color=colour, lw=weight(width), gid=gid, label=label, zorder=3)


def draw_arrow(ax: Axes, start: np.ndarray, step: np.ndarray, colour: str, gid: str) -> None:
    """An arrow whose tip is exactly at start + step."""
    arrow = FancyArrowPatch(tuple(start), tuple(start + step), shrinkA=0, shrinkB=0)
    arrow.set(arrowstyle="-|>", mutation_scale=weight(14), linewidth=weight(2), color=colour)
    ax.add_patch(arrow).set(zorder=7, gid=gid)
