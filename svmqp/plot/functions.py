"""The function f that a named problem learns: its boundary, its region or its tube."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from svmqp.errors import InputError
from svmqp.kernels import Function, Precomputed
from svmqp.plane.window import mesh
from svmqp.plot import marks, style
from svmqp.plot.regions import BOUNDARY, MOST_SLACKS, TINTS
from svmqp.plot.style import GREEN, GREY, INK, SIDES, VERMILION, figure_of, weight
from svmqp.problems import ProblemModel
from svmqp.tolerances import NEGLIGIBLE


def draw(
    model: ProblemModel, ax: Axes | None, feature_names: Sequence[str] | None, legend: bool
) -> Axes:
    """The view that the kind of target and the number of features allow."""
    picture = _Picture(model)
    n = picture.dimension()
    given = picture.points.columns if feature_names is None else feature_names
    names = marks.axis_names(picture.points, given) if n else []
    ax = style.axes(ax)
    if model.problem.classes is None:
        picture.tube(ax, names[0] if n == 1 else None)
    elif n == 2:
        picture.plane(ax, names)
    else:
        picture.graph(ax, names[0] if n else None)
    style.set_title(ax, title_of(model, picture.figure()))
    style.add_legend(ax, show=legend)
    return ax


def title_of(model: ProblemModel, figure: str) -> str:
    """The problem and one figure of its answer."""
    problem = model.problem
    name = problem.title if problem.points is None else problem.description
    return f"{'' if model.report else 'Not certified. '}{name}: {figure}"


class _Picture:
    def __init__(self, model: ProblemModel) -> None:
        problem = model.problem
        assert problem.points is not None
        self.model, self.problem, self.points = model, problem, problem.points
        self.X, self.f = self.points.X, model.decision_function(self.points.X)
        self.target = problem.target.value({}) if problem.target else None
        self.band = float(problem.band.value(model.values)) if problem.band else 0.0

    def dimension(self) -> int | None:
        """1 or 2 if f can be drawn between and around the points, and otherwise None."""
        X = self.X
        if X.ndim == 1 or X.shape[1] > 2 or isinstance(self.points.kernel, Precomputed):
            return None
        try:
            with np.errstate(all="ignore"):  # a kernel such as √(xz) has a domain
                around = self.model.decision_function(self._window().T)
        except (InputError, ArithmeticError):
            return None
        return X.shape[1] if np.isfinite(around).all() else None

    def figure(self) -> str:
        values = self.model.values
        if "radius" in values:
            return f"radius {figure_of(values['radius'])}"
        if self.target is None:
            return f"{np.sum(self.model.predict(self.X) < 0):,} of {len(self.X):,} points outside"
        return f"{len(self._support()):,} support vectors"

    def plane(self, ax: Axes, names: list[str]) -> None:
        limits, kernel = self._window(), self.points.kernel
        budget = 5e5 if isinstance(kernel, Function) and not kernel.vectorised else 1e8
        grid = mesh(limits, int(np.clip(np.sqrt(budget / (1 + len(self._support()))), 30, 260)))
        f = self.model.decision_function(grid.reshape(-1, 2)).reshape(grid.shape[:2])
        u, v, beyond = grid[..., 0], grid[..., 1], 2 * max(abs(f).max(), self.band) or 1.0
        if self.band > NEGLIGIBLE * beyond:
            ax.contourf(
                u, v, f, [-beyond, -self.band, 0, self.band, beyond], colors=TINTS, zorder=0
            )
            for side in (side for side in SIDES if f.min() < side.sign * self.band < f.max()):
                line = ax.contour(
                    u, v, f, [side.sign * self.band], colors=side.colour, linestyles="--"
                )
                line.set(linewidth=weight(1.2), gid=f"{side.name} margin")
            ax.plot([], [], "--", color=INK, linewidth=weight(1.2), label=self._margins())
        elif f.any():
            outside = "white" if self.target is None else TINTS[0]
            ax.contourf(u, v, f, [-beyond, 0, beyond], colors=[outside, TINTS[-1]], zorder=0)
        if f.min() < 0 < f.max():
            ax.contour(u, v, f, [0], colors=INK, linewidths=weight(1.9)).set_gid("boundary")
            ax.plot([], [], color=INK, linewidth=weight(1.9), label=BOUNDARY)
        if self._is_round():
            ax.plot(*self.model.centre, "P", color=INK, ms=weight(9), label="centre", gid="centre")
        self._draw_points(ax, self.X)
        marks.set_window(ax, limits, names)

    def graph(self, ax: Axes, name: str | None) -> None:
        """f at each point, against the one feature or else against the number of the point."""
        x = self.X[:, 0] if name else np.arange(len(self.f)) + 1
        if name:
            ax.plot(*self._curve(), color=GREY, linewidth=weight(1.6), label="f(x)", gid="f")
        ax.axhline(0, color=INK, linewidth=weight(1.9), label=BOUNDARY, gid="boundary")
        for side in SIDES if self.band else ():
            ax.axhline(side.sign * self.band, color=side.colour, ls="--", lw=weight(1.2))
        if self.band:
            ax.plot([], [], "--", color=INK, linewidth=weight(1.2), label=self._margins())
        self._draw_points(ax, np.column_stack([x, self.f]))
        style.open_frame(ax)
        style.name_axes(ax, name or "point", "f(x)")

    def tube(self, ax: Axes, name: str | None) -> None:
        """The targets round f ± ε, against the one feature or else against f."""
        t, epsilon = np.asarray(self.target), self.band
        at = np.column_stack([self.X[:, 0] if name else self.f, t])
        x, f = self._curve() if name else [marks.window(self.f[:, None])[0]] * 2
        tube = ax.fill_between(x, f - epsilon, f + epsilon, color=GREEN, alpha=0.2, gid="tube")
        tube.set_label(f"tube, f ± {figure_of(epsilon)}")
        ax.plot(x, f, color=INK, linewidth=weight(1.9), label="f(x)", gid="f")
        edge = t.clip(self.f - epsilon, self.f + epsilon)
        out = abs(t - edge) > NEGLIGIBLE * abs(t).max()
        if 0 < out.sum() <= MOST_SLACKS:
            slack = ax.vlines(at[out, 0], edge[out], t[out], VERMILION, lw=weight(1), gid="slack")
            slack.set_label("slack, ξ > 0")
        marks.draw_side(ax, SIDES[0], at, len(at), "target t")
        self._draw_support(ax, at)
        ax.set_xlim(x[0], x[-1])
        style.open_frame(ax)
        style.name_axes(ax, name or "prediction f(x)", "target t")

    def _draw_points(self, ax: Axes, at: np.ndarray) -> None:
        signs = self.model.predict(self.X) if self.target is None else self.target
        for side in (side for side in SIDES if np.any(signs == side.sign)):
            place = "in the region" if side.sign > 0 else "outside"
            label = place if self.target is None else marks.class_name(self.problem, side)
            marks.draw_side(ax, side, at[signs == side.sign], len(at), label)
        self._draw_support(ax, at)

    def _draw_support(self, ax: Axes, at: np.ndarray) -> None:
        if len(rows := self._support()) and self.model.report:
            area = marks.mark_area(ax, len(at))
            across, up = at[rows].T
            rings = ax.scatter(across, up, s=3.5 * area, c="none", zorder=5, gid="support")
            rings.set(edgecolor=INK, linewidth=0.14 * area**0.5)
            ax.plot([], [], "o", color=INK, mfc="none", ms=weight(10), label="support vector")

    def _support(self) -> np.ndarray:
        if "support" in self.model.values:
            return self.model.support
        alpha = self.model.values.get("alpha", np.zeros(1))
        return np.flatnonzero(alpha > NEGLIGIBLE * alpha.max())

    def _curve(self) -> tuple[np.ndarray, np.ndarray]:
        low, high = self._window()[0]
        x = np.union1d(np.linspace(low, high, 600), self.X[:500])
        return x, self.model.decision_function(x)

    def _window(self) -> np.ndarray:
        if not self._is_round():
            return marks.window(self.X, 0.05 if self.problem.classes is None else 0.15)
        centre, radius = self.model.centre, self.model.radius
        return marks.window(np.vstack([self.X, centre - radius, centre + radius]), 0.06)

    def _is_round(self) -> bool:
        return "radius" in self.model.values and not self.problem.has_kernel

    def _margins(self) -> str:
        return f"margins, f = ±{figure_of(self.band)}"
