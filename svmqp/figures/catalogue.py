"""Every figure by name, in the order of a course."""

from collections.abc import Callable

from svmqp.figures import algorithms, duality, kernels, margins
from svmqp.figures.writing import Animation, Still


def _name(draw: Callable) -> str:
    return draw.__name__.replace("_", "-").lower()


STILLS: dict[str, Still] = {
    _name(draw): draw
    for draw in (
        margins.gaussians,
        margins.separators,
        margins.distance,
        margins.directions,
        margins.hard_margin,
        margins.hulls,
        duality.surface,
        duality.circle,
        duality.quadratic_program,
        duality.saddle,
        duality.dual_function,
        duality.primal_matrices,
        duality.dual_matrices,
        margins.classifier,
        margins.outlier,
        margins.sweep,
        margins.multipliers,
        margins.degenerate,
        duality.slackness,
        duality.residuals,
        duality.backends,
        kernels.lift,
        kernels.kernels,
        kernels.gram,
        kernels.not_mercer,
        algorithms.coordinate_ascent,
        algorithms.smo_step,
        algorithms.convergence,
        algorithms.central_path,
        kernels.three_points,
        kernels.four_points,
        kernels.cross_validation,
        kernels.complexity,
        kernels.digits,
        kernels.many_features,
    )
}
ANIMATIONS: dict[str, Animation] = {
    _name(draw): draw for draw in (algorithms.smo_animation, algorithms.sweep_animation)
}


def describe(draw: Callable) -> str:
    """A figure's line in the help, which is its docstring: plain ASCII, for any console."""
    return (draw.__doc__ or "").rstrip(".")
