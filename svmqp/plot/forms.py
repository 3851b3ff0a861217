"""A quadratic form in the plane, and Lagrange's method on the unit circle."""

import numpy as np
from matplotlib.axes import Axes

from svmqp.arrays import ArrayLike
from svmqp.language.from_sympy import tree_of
from svmqp.language.printing import to_text
from svmqp.plot import style
from svmqp.plot.any_problem import problem
from svmqp.plot.style import BLUE, GREEN, VERMILION, figure_of, weight
from svmqp.theory.lagrange import as_quadratic_form, circle_stationary_points, on_the_circle

_ANGLES = np.linspace(0, 2 * np.pi, 241)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_KINDS = {"minimum": (BLUE, "o", "minima"), "maximum": (VERMILION, "^", "maxima")}


def surface(M: ArrayLike, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """The graph of xᵀMx in 3D, and on it the curve above the unit circle.

    M is 2 × 2. `ax` needs projection="3d", and is a new figure's by default. `legend=False` hides
    the legend.

    >>> from matplotlib.figure import Figure
    >>> surface([[1, 0], [0, 2]], ax=Figure().add_subplot(projection="3d")).get_title()
    'f = x² + 2y²'
    """
    M, stationary = as_quadratic_form(M), circle_stationary_points(M)
    space = style.axes_3d(ax)
    disc = np.linspace(0, 1.15, 11)[:, None, None] * _CIRCLE[::5]
    heights = _form(M, disc)
    bowl = space.plot_surface(disc[..., 0], disc[..., 1], heights, shade=False, gid="surface")
    bowl.set(facecolor=style.tint(style.SKY, 0.5), edgecolor=style.tint(BLUE, 0.45))
    bowl.set(alpha=0.45, linewidth=weight(0.3))
    space.plot(*_CIRCLE.T, heights.min(), "--", color=GREEN, lw=weight(1.3), label="unit circle")
    curve = space.plot(*_CIRCLE.T, _form(M, _CIRCLE), color=GREEN, gid="curve", zorder=4)[0]
    curve.set(linewidth=weight(2.6), label="f on the circle")
    for kind, (colour, marker, name) in _KINDS.items():
        at = np.array([(*point.x, point.value) for point in stationary if point.kind == kind])
        dots = space.plot(
            *at.T, marker, color=colour, mec="white", ms=weight(9), zorder=5, gid=kind
        )
        dots[0].set_label(f"{name}, f = {figure_of(at[0, 2])}")
        for x, y, value in at:
            space.plot([x, x], [y, y], [heights.min(), value], ":", color=colour, lw=weight(1.3))
    style.name_axes(space, "x", "y", f"f = {_formula(M)}")
    space.set_zlabel("f")
    space.view_init(17, -52)
    style.add_legend(space, show=legend)
    return space


def circle(M: ArrayLike, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """The contours of xᵀMx that touch the unit circle, where ∇f is normal to the circle.

    M is 2 × 2. It draws on `ax`, or on a new figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> circle([[1, 0], [0, 2]], ax=Figure().add_subplot()).get_title()
    'Contours of f = x² + 2y²'
    """
    window = ((-2.1, 2.1), (-1.85, 1.85))
    lowest, *_, highest = circle_stationary_points(M)
    ax = problem(on_the_circle(M), ax=ax, limits=window, legend=False)
    for line in ax.lines:
        if point := {"optimum": lowest, "global maximum": highest}.get(line.get_gid() or ""):
            name = _KINDS[point.kind][2]
            line.set_label(f"{name}: f = {figure_of(point.value)}, ν = {figure_of(point.nu)}")
    style.add_legend(ax, show=legend)
    style.set_title(ax, f"Contours of f = {_formula(as_quadratic_form(M))}")
    return ax


def _form(M: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.sum(x @ M * x, axis=-1)


def _formula(M: np.ndarray) -> str:
    import sympy  # slow to import

    v = sympy.Matrix(sympy.symbols("x y"))
    form = sympy.expand((v.T * sympy.Matrix(M) * v)[0])
    return to_text(tree_of(form, digits=3))
