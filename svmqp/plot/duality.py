"""The Lagrangian's saddle, and the dual function under the primal objective."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from svmqp.arrays import ArrayLike
from svmqp.errors import InputError
from svmqp.plot import style
from svmqp.plot.annotations import draw_optimum
from svmqp.plot.programs import require_solution
from svmqp.plot.style import BLUE, GREY, VERMILION, figure_of, weight
from svmqp.problems.solution import Solution
from svmqp.theory.lagrange import bounding_multipliers
from svmqp.tolerances import NEGLIGIBLE

# Each point of the dual function costs a least-squares solve of this size.
MAX_VARIABLES = 500


class Section(NamedTuple):
    """The vectors origin + t·direction, for t from `first` to `last`."""

    name: str
    origin: np.ndarray
    direction: np.ndarray
    optimum: float
    first: float
    last: float

    @classmethod
    def through(cls, optimum: np.ndarray, symbol: str, step: str) -> "Section":
        """The line through 0 and the optimum of the vector that is called `symbol`."""
        zero, ones = np.zeros(len(optimum)), np.ones(len(optimum))
        if len(optimum) == 1:
            value, reach = float(optimum[0]), abs(float(optimum[0])) or 1.0
            return cls(symbol, zero, ones, value, value - reach, value + reach)
        if not optimum.any():
            return cls(f"each entry of {symbol}", zero, ones, 0.0, -1.0, 1.0)
        return cls(f"{step}, where {symbol} = {step}·{symbol}*", zero, optimum, 1.0, 0.0, 2.0)

    def steps(self, count: int = 101) -> np.ndarray:
        return np.union1d(np.linspace(self.first, self.last, count), [self.optimum])

    def at(self, t: float) -> np.ndarray:
        return self.origin + t * self.direction

    @property
    def reach(self) -> float:
        return max(self.optimum - self.first, self.last - self.optimum)


def saddle(solution: Solution, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """The surface L(x, λ) in 3D. At the optimum no x is lower, and no λ ≥ 0 is higher.

    Several variables, or several multipliers, are drawn along a line through the optimum.
    `solution` is what `solve` gave. `ax` needs projection="3d", and is a new figure's by default.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import QP, solve
    >>> solution = solve(QP(P=[[2]], G=[[-1]], h=[-1]), "active-set")  # x², with x ≥ 1
    >>> saddle(solution, ax=Figure().add_subplot(projection="3d")).get_title()
    'The saddle of the Lagrangian'
    """
    primal, dual = _lines(solution)
    is_minimum = solution.problem.sense == "min"
    best, beyond = ("least", "higher") if is_minimum else ("greatest", "lower")

    @np.vectorize
    def L(s: float, t: float) -> float:
        multipliers = np.split(dual.at(t), [len(solution.point.lam)])
        return (1 if is_minimum else -1) * solution.qp.lagrangian(primal.at(s), *multipliers)

    space = style.axes_3d(ax)
    s, t = primal.steps(25), dual.steps(25)
    S, T = np.meshgrid(s, t)
    surface = space.plot_surface(S, T, L(S, T), color=style.tint(style.SKY, 0.5), shade=False)
    surface.set(alpha=0.6, edgecolor=style.tint(BLUE, 0.45), linewidth=weight(0.3), gid="L")
    for x, y, colour, label, gid in (
        (s, np.full(len(s), dual.optimum), BLUE, f"L(x, λ*): {best} at x*", "over x"),
        (np.full(len(t), primal.optimum), t, VERMILION, f"L(x*, λ): never {beyond}", "over λ"),
    ):
        space.plot(
            x, y, L(x, y), color=colour, linewidth=weight(2.6), label=label, gid=gid, zorder=4
        )
    draw_optimum(space, (primal.optimum, dual.optimum, solution.objective), "saddle point")
    style.name_axes(space, primal.name, dual.name, "The saddle of the Lagrangian")
    space.set_zlabel("L")
    space.view_init(24, -62)
    style.add_legend(space, show=legend)
    return space


def dual_function(solution: Solution, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """g(λ) below the objective f(x) of the feasible points. They touch at the optimum.

    λ runs along the bottom and x along the top, on the same lines as in `saddle`. `solution` is
    what `solve` gave. It draws on `ax`, or on a new figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import QP, solve
    >>> solution = solve(QP(P=[[2]], G=[[-1]], h=[-1]), "active-set")  # x², with x ≥ 1
    >>> dual_function(solution, ax=Figure().add_subplot()).get_xlabel()
    'λ'
    """
    primal, dual = _lines(solution)
    qp, best, ax = solution.qp, solution.objective, style.axes(ax)
    sense, s = solution.problem.sense, primal.steps(201)
    sign, X = 1 if sense == "min" else -1, np.array([primal.at(step) for step in s])
    f = sign * np.array([qp.objective(x) for x in X])
    _, _, _, G, h, A, k = qp.sparse
    below = X @ G.T - h <= NEGLIGIBLE * (abs(X) @ abs(G.T) + abs(h))
    equal = abs(X @ A.T - k) <= NEGLIGIBLE * (abs(X) @ abs(A.T) + abs(k))
    g = sign * np.array([qp.dual_function(*np.split(dual.at(t), [len(h)])) for t in dual.steps()])
    draw_duality(ax, primal, s, f, below.all(axis=1) & equal.all(axis=1), dual, g, sense)
    draw_optimum(ax, (dual.optimum, best), f"optimum, {figure_of(best)}")
    style.add_legend(ax, show=legend)
    return ax


def draw_objective(ax: Axes, at: np.ndarray, f: np.ndarray, feasible: np.ndarray) -> None:
    """The graph of f, which is dotted where x is not feasible."""
    line = ax.plot(at, np.where(feasible, f, np.nan), color=BLUE, lw=weight(2.4), gid="primal")[0]
    line.set_label("objective f(x), x feasible")
    if not feasible[np.isfinite(f)].all():
        ax.plot(at, f, ":", color=BLUE, lw=weight(1.1), label="f(x), x infeasible", zorder=1)
    style.open_frame(ax)


def draw_duality(
    ax: Axes,
    primal: Section,
    s: np.ndarray,
    f: np.ndarray,
    feasible: np.ndarray,
    dual: Section,
    g: np.ndarray,
    sense: str,
) -> Callable[[ArrayLike], np.ndarray]:
    """f at the steps s along the top, and g along the bottom. Returns the map from s to there."""
    stretch, best = dual.reach / primal.reach, f[s == primal.optimum][0]

    def to_t(s: ArrayLike) -> np.ndarray:
        return dual.optimum + (np.asarray(s) - primal.optimum) * stretch

    def to_s(t: ArrayLike) -> np.ndarray:
        return primal.optimum + (np.asarray(t) - dual.optimum) / stretch

    draw_objective(ax, to_t(s), f, feasible)
    finite, label = np.isfinite(g), "dual function g"
    if not finite.all():
        label += ", elsewhere " if finite.any() else " = "
        label += "−∞" if sense == "min" else "∞"
    line = ax.plot(dual.steps(), np.where(finite, g, np.nan), color=VERMILION, gid="dual")[0]
    line.set(linewidth=weight(2.4), label=label)
    ax.axhline(best, color=GREY, linestyle="--", linewidth=weight(1), zorder=1)
    if 0 < (height := np.nanmax(f) - np.nanmin(f)) < np.ptp(ax.get_ylim()) / 4:
        bottom, top = ax.get_ylim()  # a steep g would flatten f
        ax.set_ylim(max(bottom, best - 2 * height), min(top, best + 2 * height))
    style.name_axes(ax, dual.name, "value")
    ax.xaxis.label.set_color(VERMILION)
    upper = ax.secondary_xaxis("top", (to_s, to_t))
    upper.set_xlabel(primal.name, color=BLUE, parse_math=False)
    upper.locator_params("x", nbins=5)
    return to_t


def _lines(solution: Solution) -> tuple[Section, Section]:
    """The lines of variables and of multipliers to draw along. The second keeps λ ≥ 0."""
    require_solution(solution)
    if not solution.report.passed:
        raise InputError(
            "This solution failed its checks, so it is not a saddle point. Solve it again."
        )
    x, lam, nu = solution.point
    if len(x) > MAX_VARIABLES:
        raise InputError(f"This QP has {len(x):,} variables. Give at most {MAX_VARIABLES}.")
    multipliers = np.append(lam, nu)
    if len(multipliers) == 0:
        raise InputError("This QP has no constraint, and so no multiplier to draw. Add one.")
    names = solution.qp.variable_names
    primal = Section.through(
        x, "x" if names[1:] or names == ("x1",) else style.words(names[0]), "s"
    )
    symbol = "(λ, ν)" if len(lam) and len(nu) else "ν" if len(nu) else "λ"
    dual = Section.through(multipliers, symbol, "t")
    if len(multipliers) > 1 and (start := bounding_multipliers(solution.qp)).any():
        name = f"t, from another feasible {symbol} at 0 to the optimal one at 1"
        dual = Section(name, start, multipliers - start, 1.0, 0.0, 2.0)
    if count := len(lam):
        lam, slope = dual.origin[:count], dual.direction[:count]
        falling = slope < -NEGLIGIBLE * abs(slope).max()
        last = max(dual.optimum, (lam[falling] / -slope[falling]).min(initial=dual.last))
        dual = dual._replace(first=max(dual.first, 0.0), last=last)
    return primal, dual
