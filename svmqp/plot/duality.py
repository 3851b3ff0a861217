"""The Lagrangian's saddle, and the dual function under the primal objective."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmqp.errors import InputError
from svmqp.plot import style
from svmqp.plot.programs import require_solution
from svmqp.plot.strokes import draw_optimum
from svmqp.plot.style import BLUE, GREY, VERMILION, figure_of, weight
from svmqp.problems.solution import Solution
from svmqp.theory.lagrange import bounding_multipliers

# Each point of the dual function costs a least-squares solve of this size.
MAX_VARIABLES = 500


class _Line(NamedTuple):
    """The vectors origin + t·direction, for t from `first` to `last`."""

    name: str
    origin: np.ndarray
    direction: np.ndarray
    optimum: float
    first: float
    last: float

    def steps(self, count: int) -> np.ndarray:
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

    @np.vectorize
    def L(s: float, t: float) -> float:
        multipliers = np.split(dual.at(t), [len(solution.lam)])
        return solution.qp.lagrangian(primal.at(s), *multipliers)

    space = style.axes_3d(ax)
    s, t = primal.steps(25), dual.steps(25)
    S, T = np.meshgrid(s, t)
    surface = space.plot_surface(S, T, L(S, T), color=style.tint(style.SKY, 0.5), shade=False)
    surface.set(alpha=0.6, edgecolor=style.tint(BLUE, 0.45), linewidth=weight(0.3), gid="L")
    for x, y, colour, label, gid in (
        (s, np.full(len(s), dual.optimum), BLUE, "L(x, λ*): least at x*", "over x"),
        (np.full(len(t), primal.optimum), t, VERMILION, "L(x*, λ): never higher", "over λ"),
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
    stretch = dual.reach / primal.reach

    def to_t(s: ArrayLike) -> np.ndarray:
        return dual.optimum + (np.asarray(s) - primal.optimum) * stretch

    def to_s(t: ArrayLike) -> np.ndarray:
        return primal.optimum + (np.asarray(t) - dual.optimum) / stretch

    s, t = primal.steps(201), dual.steps(101)
    X = np.array([primal.at(step) for step in s])
    f = np.array([qp.objective(x) for x in X])
    _, _, _, G, h, A, k = qp.sparse
    below = (X @ G.T - h <= 1e-9 * (abs(X) @ abs(G.T) + abs(h))).all(axis=1)
    feasible = below & (abs(X @ A.T - k) <= 1e-9 * (abs(X) @ abs(A.T) + abs(k))).all(axis=1)
    g = np.array([qp.dual_function(*np.split(dual.at(step), [len(h)])) for step in t])

    ax.plot(to_t(s), np.where(feasible, f, np.nan), color=BLUE, lw=weight(2.4), gid="primal")
    ax.lines[-1].set_label("objective f(x), x feasible")
    if not feasible.all():
        ax.plot(to_t(s), f, ":", color=BLUE, lw=weight(1.1), label="f(x), x infeasible", zorder=1)
    finite = np.isfinite(g)
    label = "dual function g" if finite.all() else "dual function g, elsewhere −∞"
    ax.plot(
        t, np.where(finite, g, np.nan), color=VERMILION, lw=weight(2.4), label=label, gid="dual"
    )
    ax.axhline(best, color=GREY, linestyle="--", linewidth=weight(1), zorder=1)
    draw_optimum(ax, (dual.optimum, best), f"optimum, {figure_of(best)}")
    if ax.get_ylim()[0] < best - 3 * np.ptp(f) < best:  # a steep g would flatten f
        ax.set_ylim(best - 2 * np.ptp(f), f.max() + 0.1 * np.ptp(f))
    style.open_frame(ax)
    style.name_axes(ax, dual.name, "value")
    ax.xaxis.label.set_color(VERMILION)
    top = ax.secondary_xaxis("top", (to_s, to_t))
    top.set_xlabel(primal.name, color=BLUE, parse_math=False)
    top.locator_params("x", nbins=5)
    style.add_legend(ax, show=legend)
    return ax


def _lines(solution: Solution) -> tuple[_Line, _Line]:
    """The lines of variables and of multipliers to draw along. The second keeps λ ≥ 0."""
    require_solution(solution)
    if not solution.report.passed:
        raise InputError("This solution failed its checks, so it is no saddle. Solve the QP again.")
    if len(solution.x) > MAX_VARIABLES:
        raise InputError(
            f"This QP has {len(solution.x):,} variables. Give at most {MAX_VARIABLES}."
        )
    multipliers = np.append(solution.lam, solution.nu)
    if len(multipliers) == 0:
        raise InputError("This QP has no constraint, and so no multiplier to draw. Add one.")
    names = solution.qp.variable_names
    x = "x" if names == ("x0",) else style.words(names[0])
    primal = _line(solution.x, x, "x", "s")
    symbol = (
        "(λ, ν)" if len(solution.lam) and len(solution.nu) else "ν" if len(solution.nu) else "λ"
    )
    dual = _line(multipliers, symbol, symbol, "t")
    if len(multipliers) > 1 and (start := bounding_multipliers(solution.qp)).any():
        name = f"t, from another feasible {symbol} at 0 to the optimal one at 1"
        dual = _Line(name, start, multipliers - start, 1.0, 0.0, 2.0)
    if count := len(solution.lam):
        lam, slope = dual.origin[:count], dual.direction[:count]
        falling = slope < -1e-9 * abs(slope).max()
        last = max(dual.optimum, (lam[falling] / -slope[falling]).min(initial=dual.last))
        dual = dual._replace(first=max(dual.first, 0.0), last=last)
    return primal, dual


def _line(optimum: np.ndarray, name: str, symbol: str, step: str) -> _Line:
    """A line through 0 and the optimum."""
    zero, ones = np.zeros(len(optimum)), np.ones(len(optimum))
    if len(optimum) == 1:
        value, reach = float(optimum[0]), abs(float(optimum[0])) or 1.0
        return _Line(name, zero, ones, value, value - reach, value + reach)
    if not optimum.any():
        return _Line(f"each entry of {symbol}", zero, ones, 0.0, -1.0, 1.0)
    return _Line(f"{step}, where {symbol} = {step}·{symbol}*", zero, optimum, 1.0, 0.0, 2.0)
