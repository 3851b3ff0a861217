"""The Lagrangian's saddle, and the dual function under the primal objective."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmqp.backends.solve import Solution
from svmqp.errors import InputError
from svmqp.plot import style
from svmqp.plot.programs import require_solution
from svmqp.plot.strokes import draw_optimum
from svmqp.plot.style import BLUE, GREY, VERMILION, figure_of, weight

# Each point of the dual function costs a least-squares solve of this size.
MAX_VARIABLES = 500


class _Line(NamedTuple):
    """The vectors t·direction, for t from optimum − reach to optimum + reach."""

    name: str
    direction: np.ndarray
    optimum: float
    reach: float

    def steps(self, count: int, least: float = -np.inf) -> np.ndarray:
        t = np.linspace(max(self.optimum - self.reach, least), self.optimum + self.reach, count)
        return np.union1d(t, [self.optimum])


def saddle(solution: Solution, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """The surface L(x, λ) in 3D. At the optimum no x is lower, and no λ ≥ 0 is higher.

    Several variables, or multipliers, are drawn along the multiples of their optimal values.
    """
    primal, dual, least = _lines(solution)

    @np.vectorize
    def L(s: float, t: float) -> float:
        multipliers = np.split(t * dual.direction, [len(solution.lam)])
        return solution.qp.lagrangian(s * primal.direction, *multipliers)

    space = style.axes_3d(ax)
    s, t = primal.steps(25), dual.steps(25, least)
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

    λ runs along the bottom and x along the top, on the same lines as in `saddle`.
    """
    primal, dual, least = _lines(solution)
    qp, best, ax = solution.qp, solution.objective, style.axes(ax)
    stretch = dual.reach / primal.reach

    def to_t(s: ArrayLike) -> np.ndarray:
        return dual.optimum + (np.asarray(s) - primal.optimum) * stretch

    def to_s(t: ArrayLike) -> np.ndarray:
        return primal.optimum + (np.asarray(t) - dual.optimum) / stretch

    s, t = primal.steps(201), dual.steps(101, least)
    X = np.outer(s, primal.direction)
    f = np.array([qp.objective(x) for x in X])
    _, _, _, G, h, A, k = qp.sparse
    below = (X @ G.T - h <= 1e-9 * (abs(X) @ abs(G.T) + abs(h))).all(axis=1)
    feasible = below & (abs(X @ A.T - k) <= 1e-9 * (abs(X) @ abs(A.T) + abs(k))).all(axis=1)
    multipliers = np.split(np.outer(t, dual.direction), [len(solution.lam)], axis=1)
    g = np.array([qp.dual_function(lam, nu) for lam, nu in zip(*multipliers, strict=True)])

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
    style.open_frame(ax)
    style.name_axes(ax, dual.name, "value")
    ax.xaxis.label.set_color(VERMILION)
    top = ax.secondary_xaxis("top", (to_s, to_t))
    top.set_xlabel(primal.name, color=BLUE, parse_math=False)
    top.locator_params("x", nbins=5)
    style.add_legend(ax, show=legend)
    return ax


def _lines(solution: Solution) -> tuple[_Line, _Line, float]:
    """The lines of variables and of multipliers to draw along, and the least t that keeps λ ≥ 0."""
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
    return primal, dual, 0.0 if len(solution.lam) else -np.inf


def _line(optimum: np.ndarray, name: str, symbol: str, step: str) -> _Line:
    if len(optimum) == 1:
        return _Line(name, np.ones(1), float(optimum[0]), abs(float(optimum[0])) or 1.0)
    if not optimum.any():  # its multiples would all be the same point
        return _Line(f"each entry of {symbol}", np.ones(len(optimum)), 0.0, 1.0)
    return _Line(f"{step}, where {symbol} = {step}·{symbol}*", optimum, 1.0, 1.0)
