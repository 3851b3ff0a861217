"""Slides and animations of the algorithms at work."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import svmqp
from svmqp import data, plot, theory, train
from svmqp.figures.panels import retitle, shared_legend


def coordinate_ascent(figure: Figure) -> None:
    """Coordinate ascent on a quadratic."""
    P, c = np.array([[2, 1.5], [1.5, 2]]), np.array([3.5, 3.5])
    peak = svmqp.solve(svmqp.QP(P=P, c=-c, variable_names=["x₁", "x₂"]))
    path = train.coordinate_ascent(P, c, (-1, 3.5))
    retitle(
        plot.quadratic_program(peak, path=path, ax=figure.subplots()), "One coordinate at a time"
    )


def smo_step(figure: Figure) -> None:
    """One step of SMO, clipped to the box."""
    svm, (left, right) = _small_problem(), figure.subplots(1, 2)
    step = list(train.smo_steps(svm))[10]
    plot.smo_step(svm, step, ax=left, legend=False)
    plot.smo_box(svm, step, ax=right, legend=False)
    shared_legend(figure, [left, right])


def convergence(figure: Figure) -> None:
    """The primal and dual objectives of SMO closing on each other."""
    steps, (left, right) = list(train.smo_steps(_small_problem())), figure.subplots(1, 2)
    retitle(plot.convergence(steps, ax=left), "SMO brackets the optimum")
    plot.gap(steps, ax=right)


def central_path(figure: Figure) -> None:
    """The central path of the interior-point method."""
    model, (left, right) = svmqp.fit(_small_problem(), "ipm"), figure.subplots(1, 2)
    plot.central_path(model, ax=left)
    plot.gap(model, ax=right)


def smo_animation(figure: Figure) -> Iterator[float]:
    """SMO, one pair at a time (GIF)."""
    svm = _small_problem()
    steps = list(train.smo_steps(svm, tol=1e-3))
    key = plot.smo_step(svm, steps[1], ax=Figure().subplots())  # one legend for all the frames
    for count, step in enumerate(steps, start=1):
        left, right = _fixed_panels(figure)
        plot.smo_step(svm, step, ax=left, legend=False)
        retitle(plot.convergence(steps, ax=right, legend=False), f"Step {count} of {len(steps)}")
        right.axvline(count, color="black")
        shared_legend(figure, [key, right])
        yield 3.0 if step is steps[-1] else 0.9


def sweep_animation(figure: Figure) -> Iterator[float]:
    """The margin narrowing as C grows (GIF)."""
    sweep = theory.sweep_C(svmqp.soft_margin(*data.outlier()), np.logspace(-2, 1.6, 25))
    key = plot.classifier(sweep.models[0], ax=Figure().subplots())  # one legend for all the frames
    for C, model in zip(sweep.C, sweep.models, strict=True):
        left, right = _fixed_panels(figure)
        plot.classifier(model, ax=left, legend=False)
        retitle(plot.margin_against_C(sweep, ax=right), f"C = {C:.3g}")
        right.axvline(C, color="black")
        shared_legend(figure, [key])
        yield 2.0 if C in sweep.C[[0, -1]] else 0.35


def _fixed_panels(figure: Figure) -> tuple[Axes, Axes]:
    """Two axes in fixed places, so that nothing jumps from frame to frame."""
    return figure.add_axes((0.07, 0.28, 0.47, 0.64)), figure.add_axes((0.64, 0.28, 0.33, 0.64))


def _small_problem() -> svmqp.SVM:
    return svmqp.soft_margin(*data.overlapping(m=20), C=1)
