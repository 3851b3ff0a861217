"""What every function of svmqp.plot promises."""

from functools import cache

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import svmqp
from svmqp import data, plot, theory, train
from svmqp.kernels import RBF, Polynomial
from tests.plot.drawn import assert_fits


@cache
def arguments():
    X, y = data.separable(m=8)
    svm = svmqp.hard_margin(X, y)
    model, step = svmqp.fit(svm, "ipm"), next(train.smo_steps(svm))
    solution = svmqp.solve(svmqp.hard_margin([1, 3], [-1, 1]).primal())
    groups = {
        "classifier slackness directions convergence gap central_path": (model,),
        "validation_against_C": (theory.path_C(svm), svm.X, svm.classes[(svm.y > 0) * 1]),
        "alpha_against_C margin_against_C errors_against_C": (theory.sweep_C(svm, [0.1, 1]),),
        "quadratic_program saddle dual_function": (solution,),
        "smo_step smo_box": (svm, step),
        "active_set": (solution.qp,),
        "circle surface": ([[1, 0], [0, 2]],),
        "coefficients": (theory.path_lasso(svmqp.problems.lasso(X, y)),),
        "frontier problem": (svmqp.problems.portfolio(np.diag([1, 2, 4]), [1, 2, 3], 2.8),),
        "path": (theory.path("min x^2 st x >= u", "u"),),
        "points": (svm,),
        "hulls": (svm, model),
        "residuals": (model.report,),
        "backends": (svmqp.compare_backends(svm, ["clarabel"]),),
        "matrices": (svm.dual(),),
        "separators": (model, [(1, 1)]),
        "distance": ((1, 1), (1, 0), 0),
        "discriminant": (svm, theory.gaussian_discriminant(X, y)),
        "shattering": (theory.shatter(X[:2]),),
        "validation_map": ([1, 2], [1, 2], np.eye(2)),
        "complexity": ([1, 2], [0.2, 0.1], [0.3, 0.4]),
        "gram": (RBF()(X),),
        "lift": (svmqp.fit(svmqp.soft_margin(X, y, kernel=Polynomial(degree=2, coef0=0))),),
        "digits": (np.eye(4),),
    }
    return {name: values for names, values in groups.items() for name in names.split()}


@pytest.mark.parametrize("name", [name for name in plot.__all__ if name != "overview"])
@pytest.mark.slow
def test_a_new_figure_is_known_to_pyplot_labelled_whole_and_changes_no_setting(name):
    pyplot.switch_backend("agg")
    settings, figures = dict(mpl.rcParams), pyplot.get_fignums()
    ax = getattr(plot, name)(*arguments()[name])
    try:
        assert pyplot.get_fignums() == [*figures, ax.figure.number]
        assert dict(mpl.rcParams) == settings
        assert ax.get_xlabel() or name in ("matrices", "shattering", "gram", "digits")
        assert_fits(ax.figure)
    finally:
        pyplot.close(ax.figure)


@pytest.mark.parametrize("layout", [None, "constrained"])
@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 3), (2, 2)])
@pytest.mark.slow
def test_on_the_callers_axes_no_legend_is_cut_off_or_covers_a_neighbour(layout, rows, columns):
    figure = Figure(figsize=(2 + 4.4 * columns, 4.8 * rows), layout=layout)
    panels, figures = figure.subplots(rows, columns, squeeze=False), pyplot.get_fignums()
    for ax, name in zip(panels.flat, ("slackness", "classifier", "hulls", "gap"), strict=False):
        assert getattr(plot, name)(*arguments()[name], ax=ax) is ax
    assert pyplot.get_fignums() == figures
    assert_fits(figure)


@pytest.mark.filterwarnings("error:Glyph")
def test_a_letter_that_the_default_font_lacks_comes_from_another():
    svm = svmqp.hard_margin([1, 3], ["の", "b"])  # matplotlib ships this one letter, in STIX
    ax = plot.points(svm, feature_names=["の"], ax=Figure().subplots())
    ax.figure.draw_without_rendering()
    assert len(ax.xaxis.label.get_fontfamily()) == 2
