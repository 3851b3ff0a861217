"""`problem`: any problem or answer, in the picture that suits it."""

from collections.abc import Sequence
from functools import singledispatch
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from matplotlib.axes import Axes

from svmqp.arrays import ArrayLike
from svmqp.errors import InfeasibleError, InputError, UnboundedError
from svmqp.plane.scene import (
    Scene,
    count_of,
    is_drawable,
    scene_of,
    scene_of_points,
    scene_of_solution,
)
from svmqp.plot import functions, marks, style
from svmqp.plot.annotations import draw_line
from svmqp.plot.answers import Drawable, as_model, coefficients, frontier
from svmqp.plot.one_variable import draw_graph
from svmqp.plot.programs import draw_plane
from svmqp.plot.style import INK, ORANGE
from svmqp.problems import ProblemModel, portfolio
from svmqp.problems.conversion import as_problem
from svmqp.solving.smooth import kkt_points
from svmqp.svm.conditions import SVMReport
from svmqp.tolerances import NEGLIGIBLE

if TYPE_CHECKING:
    from svmqp.smooth.points import KKTPoints

Names = Sequence[str] | None


def problem(
    model: "Drawable | KKTPoints",
    *,
    ax: Axes | None = None,
    feature_names: Sequence[str] | None = None,
    limits: ArrayLike | None = None,
    legend: bool = True,
) -> Axes:
    """Draw any problem, or what `solve`, `fit`, `certify`, `solve_exact` or `kkt_points` gave.

    Two variables get contours, the feasible region and the gradients that balance. One variable
    gets the objective and the dual function, and more get a bar each. A problem that learns from
    points gets its boundary or its tube. `model` is the problem or the result, `feature_names` name
    the columns of its X, and `limits` is ((left, right), (bottom, top)) for two variables. It draws
    on `ax`, or on a new figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> problem("max x + y st x^2 + y^2 <= 2", ax=Figure().add_subplot()).get_title()
    'Maximum 2 at (1, 1)'
    """
    if hasattr(model, "irregular"):  # the KKT points, whose class is not imported before it must be
        return _draw_scene(scene_of_points(cast("KKTPoints", model)), ax, limits, legend)
    if isinstance(model, SVMReport):  # the numbers that were judged, right or wrong
        return draw_answer(marks.as_model(model), ax, feature_names, limits, legend)
    stated = model.problem if hasattr(model, "problem") else as_problem(model)
    if not stated.is_convex_qp:
        return problem(kkt_points(stated), ax=ax, limits=limits, legend=legend)
    try:
        answer = as_model(model if hasattr(model, "problem") else stated)
    except (InfeasibleError, UnboundedError) as error:
        if stated.decision or not is_drawable(stated):
            raise
        ax = _draw_scene(scene_of(stated), ax, limits, legend)
        verdict = "infeasible" if isinstance(error, InfeasibleError) else "unbounded"
        style.set_title(ax, f"The problem is {verdict}")
        return ax
    return draw_answer(answer, ax, feature_names, limits, legend)


@singledispatch
def draw_answer(
    model: ProblemModel, ax: Axes | None, names: Names, limits: Any, legend: bool
) -> Axes:
    """The picture of an answer. A kind of model may register its own."""
    stated = model.problem
    if stated.function is portfolio:
        return frontier(model, ax=ax, legend=legend)
    if stated.decision and (stated.classes is not None or stated.band):
        return functions.draw(model, ax, names, legend)
    if stated.points or not is_drawable(stated):
        return coefficients(model, ax=ax, feature_names=names, legend=legend)
    ax = _draw_scene(scene_of_solution(model), ax, limits, False)
    if "normal" in stated.results and count_of(stated) == 2:
        x, normal = model.point.x, model.normal
        ends = np.column_stack([x + normal, x])
        ax.plot(*ends, ":o", color=INK, markevery=[0], label="the point p", gid="point")
        window = np.array([ax.get_xlim(), ax.get_ylim()])
        if abs(normal).max() > NEGLIGIBLE * np.ptp(window):
            draw_line(
                ax, normal, -normal @ x, window, ORANGE, 2.2, "plane", "separating plane", "--"
            )
    style.add_legend(ax, show=legend)
    return ax


def _draw_scene(scene: Scene, ax: Axes | None, limits: Any, legend: bool) -> Axes:
    if len(scene.names) > 2:
        raise InputError(
            f"A curved problem is drawn in one or two variables, and this has {len(scene.names)}. "
            "Print svmqp.kkt_points(problem) instead."
        )
    return (
        draw_plane(scene, ax, None, limits, legend)
        if scene.names[1:]
        else draw_graph(scene, ax, legend)
    )
