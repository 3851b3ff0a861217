"""Slides on the geometry of hard and soft margins."""

import numpy as np
from matplotlib.figure import Figure

import svmqp
from svmqp import data, plot, theory
from svmqp.figures.panels import retitle, shared_legend
from svmqp.kernels import RBF


def gaussians(figure: Figure) -> None:
    """Two Gaussians with their discriminant."""
    X, y = data.overlapping(m=100)
    fitted = theory.gaussian_discriminant(X, y)
    plot.discriminant(svmqp.soft_margin(X, y), fitted, ax=figure.subplots())


def separators(figure: Figure) -> None:
    """Several separating lines against the widest."""
    ax = plot.separators(_widest(), [(1, 0.15), (1, 0.45), (1, 2.6)], ax=figure.subplots())
    retitle(ax, "Many lines separate the classes; one is widest")


def distance(figure: Figure) -> None:
    """The distance of a point from the plane."""
    plot.distance((3, 4), w=(3, 4), b=-10, ax=figure.subplots())


def directions(figure: Figure) -> None:
    """The best margin in each direction."""
    plot.directions(_widest(), ax=figure.subplots())


def hard_margin(figure: Figure) -> None:
    """The widest margin and its support vectors."""
    plot.classifier(_widest(), ax=figure.subplots())


def hulls(figure: Figure) -> None:
    """Convex hulls that are apart, and hulls that meet."""
    negative = np.array([(0, 0.6), (0.4, 2.6), (1.5, 3.1), (2.4, 1.2), (1.3, 0), (1.1, 1.5)])
    positive = np.array([(2.9, 3.3), (4.1, 0.8), (5.3, 1.4), (5.4, 3), (4.2, 3.9), (4.4, 2.4)])
    panels = figure.subplots(1, 2)
    for ax, shift in zip(panels, ((0, 0), (-2.2, -0.7)), strict=True):
        svm = svmqp.hard_margin(np.vstack([negative, positive + shift]), np.repeat([-1, 1], 6))
        try:
            plot.hulls(svm, svmqp.fit(svm), ax=ax, legend=False)
        except svmqp.NotSeparableError as error:
            plot.hulls(svm, error, ax=ax, legend=False)
        ax.set(xlim=(-0.5, 5.9), ylim=(-0.7, 4.5))
    shared_legend(figure, panels, 3)


def classifier(figure: Figure) -> None:
    """A soft margin with an RBF kernel."""
    svm = svmqp.soft_margin(*data.moons(m=56, noise=0.4, seed=133), C=3, kernel=RBF(gamma=0.4))
    plot.classifier(svmqp.fit(svm), ax=figure.subplots())


def outlier(figure: Figure) -> None:
    """One outlier under a hard and a soft margin."""
    (X, y), panels = data.outlier(), figure.subplots(1, 2, sharey=True)
    problems = {"Hard": svmqp.hard_margin(X, y), "Soft, C = 1": svmqp.soft_margin(X, y, C=1)}
    for ax, (name, svm) in zip(panels, problems.items(), strict=True):
        model = svmqp.fit(svm)
        plot.classifier(model, ax=ax, legend=False)
        retitle(ax, f"{name}: margin {model.margin:.2f}")
        ax.label_outer()
    shared_legend(figure, panels[1:])


def sweep(figure: Figure) -> None:
    """The margin and the errors against C."""
    models = theory.sweep_C(svmqp.soft_margin(*data.overlapping()), np.logspace(-2.5, 2, 37))
    left, right = figure.subplots(1, 2)
    plot.margin_against_C(models, ax=left)
    plot.errors_against_C(models, ax=right, legend=False)
    shared_legend(figure, [right])


def multipliers(figure: Figure) -> None:
    """The multipliers against C, on separable points."""
    models = theory.sweep_C(svmqp.soft_margin(*data.separable(m=12)), np.logspace(-2.3, 0.7, 76))
    ax = plot.alpha_against_C(models, ax=figure.subplots())
    retitle(ax, "Once no α is at C, the margin is hard")


def degenerate(figure: Figure) -> None:
    """An interval of b, and w = 0."""
    panels = figure.subplots(1, 2)
    problems = (
        svmqp.soft_margin([-2, -1, 1, 2], [-1, -1, 1, 1], C=1 / 16),
        svmqp.soft_margin([0, 1, 2], [1, -1, 1], C=1),
    )
    for ax, svm in zip(panels, problems, strict=True):
        plot.classifier(svmqp.fit(svm), ax=ax, legend=False)
    shared_legend(figure, panels, 3)


def _widest() -> svmqp.Model:
    return svmqp.fit(svmqp.hard_margin(*data.separable()))
