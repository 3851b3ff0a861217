"""Slides on Lagrange multipliers, the QPs and their checks."""

from matplotlib.figure import Figure

import svmqp
from svmqp import data, plot
from svmqp.figures.panels import retitle, shared_legend

_BOWL = ((1, 0), (0, 2))  # x² + 2y²


def surface(figure: Figure) -> None:
    """The surface x^2 + 2y^2 over the unit circle."""
    plot.surface(_BOWL, ax=figure.add_subplot(projection="3d"))


def circle(figure: Figure) -> None:
    """Its contours touching the unit circle."""
    plot.circle(_BOWL, ax=figure.subplots())


def quadratic_program(figure: Figure) -> None:
    """A QP in two variables, and the gradients that balance."""
    qp = svmqp.QP(
        P=[[2, 0.5], [0.5, 2]],
        c=[-8.5, -7.75],
        G=[[1, 3], [3, 1], [-1, 0], [0, -1]],
        h=[8, 8, 0, 0],
        variable_names=["x₁", "x₂"],
    )
    plot.quadratic_program(svmqp.solve(qp), ax=figure.subplots(), limits=((-0.8, 5.4), (-0.6, 4.4)))


def saddle(figure: Figure) -> None:
    """The saddle of the Lagrangian."""
    ax = plot.saddle(_parabola(), ax=figure.add_subplot(projection="3d"))
    retitle(ax, "Minimise x² subject to x ≥ 1:  L = x² + λ(1 − x)")


def dual_function(figure: Figure) -> None:
    """The dual function under the primal objective."""
    ax = plot.dual_function(_parabola(), ax=figure.subplots())
    retitle(ax, "Minimise x² subject to x ≥ 1")


def primal_matrices(figure: Figure) -> None:
    """The soft-margin primal of three points, as matrices."""
    plot.matrices(_three_points().primal(), ax=figure.subplots())


def dual_matrices(figure: Figure) -> None:
    """Its dual, as matrices."""
    plot.matrices(_three_points().dual(), ax=figure.subplots())


def slackness(figure: Figure) -> None:
    """The staircase of complementary slackness, kept and broken."""
    model, panels = svmqp.fit(_overlapping()), figure.subplots(1, 2, sharey=True)
    # Two points of one class trade multipliers, which keeps Σαy = 0 and the box.
    alpha, pair = model.alpha.copy(), [model.yf[::2].argmin() * 2, model.yf[::2].argmax() * 2]
    alpha[pair] = alpha[pair[::-1]]
    traded = svmqp.check(model.svm, w=model.w, b=model.b, alpha=alpha)
    retitle(plot.slackness(model, ax=panels[0], legend=False), "The optimum")
    retitle(plot.slackness(traded, ax=panels[1], legend=False), "Two multipliers swapped")
    panels[1].label_outer()
    shared_legend(figure, panels)


def residuals(figure: Figure) -> None:
    """Each residual of a certificate against its tolerance."""
    ax = plot.residuals(svmqp.certify(_overlapping()), ax=figure.subplots(), legend=False)
    shared_legend(figure, [ax], 2)


def backends(figure: Figure) -> None:
    """The installed back-ends side by side, unpolished."""
    comparison = svmqp.compare_backends(_overlapping(), polish=False)
    retitle(plot.backends(comparison, ax=figure.subplots()), "Each back-end, before polishing")


def _parabola() -> svmqp.Solution:
    return svmqp.solve(svmqp.QP(P=[[2]], c=[0], G=[[-1]], h=[-1]))


def _three_points() -> svmqp.SVM:
    return svmqp.soft_margin([(1, 1), (3, 2), (2, 4)], [-1, 1, 1], C=5)


def _overlapping() -> svmqp.SVM:
    return svmqp.soft_margin(*data.overlapping(m=40), C=1)
