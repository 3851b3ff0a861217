import io

import numpy as np
import pytest
from numpy.testing import assert_allclose

import svmqp
from svmqp import InputError, data, fit, hard_margin, plot, soft_margin
from svmqp.kernels import Precomputed
from tests.plot.drawn import artists, assert_fits, coordinates, legend, new_axes


def false_optimum():
    """Its gap is 0, and only α ≥ 0 fails, at point 2."""
    svm = hard_margin([(0, 0), (2, 0), (3, 1)], [-1, 1, 1])
    return svmqp.check(svm, w=[1, -1], b=-1, alpha=[1, 2, -1])


@pytest.mark.parametrize(
    "svm",
    [
        hard_margin(*data.separable()),
        soft_margin(*data.overlapping(), C=2),
        soft_margin(*data.overlapping(), C=np.linspace(0.5, 3, 60)),
        soft_margin(*data.separable(), C=1e4),
    ],
    ids=["hard", "soft", "a C for each point", "C out of reach"],
)
def test_every_point_of_an_optimum_is_on_the_staircase(svm):
    ax = plot.slackness(fit(svm), ax=new_axes())
    corners = coordinates(ax, "staircase")
    low, high = np.minimum(corners[:-1], corners[1:]), np.maximum(corners[:-1], corners[1:])
    points = np.vstack([coordinates(ax, "positive"), coordinates(ax, "negative")])[:, None]
    assert len(points) == len(svm.y)
    assert abs(points - points.clip(low, high)).max(axis=2).min(axis=1).max() < 1e-7
    assert points[..., 1].max() > ax.get_ylim()[1] / 5
    assert not artists(ax, "offenders")


def test_offenders_are_marked_and_numbered():
    ax = plot.slackness(false_optimum(), ax=new_axes())
    assert_allclose(coordinates(ax, "offenders"), [(1, -1)])
    assert "3" in [text.get_text() for text in ax.texts]


def test_each_residual_stands_on_its_side_of_the_tolerance():
    report = false_optimum()
    ax = plot.residuals(report, ax=new_axes())
    names = [label.get_text() for label in ax.get_yticklabels()]
    x = dict(zip(names, coordinates(ax, "residual")[:, 0], strict=True))
    verdicts = dict(zip(names, (text.get_text() for text in artists(ax, "verdict")), strict=True))
    assert_allclose(coordinates(ax, "tolerance")[:, 0], 1e-6)
    assert x["dual feasibility"] == report["dual_feasibility"].relative
    assert [name for name in names if x[name] > 1e-6] == ["dual feasibility"]
    assert [name for name in names if verdicts[name] == "FAIL"] == ["dual feasibility"]


def test_backends_stand_side_by_side_even_if_one_gave_no_answer():
    comparison = svmqp.compare_backends(soft_margin(*data.overlapping()), ["scs"], polish=False)
    comparison.results["osqp"] = svmqp.SolverError("It stopped.")
    ax = plot.backends(comparison, ax=new_axes())
    expected = [check.relative for check in comparison.results["scs"].report.checks]
    assert_allclose(coordinates(ax, "scs")[:, 0], expected, atol=1e-17)
    assert legend(ax) == ["scs", "osqp: no answer", "tolerance"]


def hopeless(value):
    return svmqp.check(soft_margin(*data.separable(m=4)), alpha=[value, 1, 1, 1])


@pytest.mark.parametrize(
    ("result", "verdict"),
    [
        (lambda: svmqp.certify(soft_margin(*data.overlapping())), "PASSED"),
        (lambda: fit(soft_margin(np.eye(3), [1, 1, -1], kernel=Precomputed())), "PASSED"),
        (false_optimum, "NOT PASSED"),
        (lambda: svmqp.check(hard_margin([1, 3], [-1, 1]), alpha=[0, 0]), "NOT PASSED"),
        (lambda: hopeless(np.nan), "NOT PASSED"),
        (lambda: hopeless(1e120), "NOT PASSED"),
        (lambda: hopeless(1e300), "NOT PASSED"),
    ],
)
@pytest.mark.slow
def test_the_overview_draws_any_result(result, verdict):
    figure = plot.overview(result())
    assert len(figure.axes) == 3 and figure.canvas.manager is None
    assert figure.get_suptitle().startswith(verdict)
    assert_fits(figure)


def test_the_users_words_stay_text():
    X, y = data.separable(m=6)
    model = fit(hard_margin(X, np.where(y > 0, "_a", r"$\nope$")))
    figure = plot.overview(model, feature_names=["$x_1$", "<script>\x1b"])
    figure.savefig(svg := io.StringIO(), format="svg")  # parsing \nope would raise
    ax = figure.axes[0]
    assert legend(ax)[:2] == ["class _a (y = +1)", r"class $\nope$ (y = −1)"]
    assert (ax.get_xlabel(), ax.xaxis.label.get_parse_math()) == ("$x_1$", False)
    assert ax.get_ylabel() == r"<script>\x1b"
    assert "<script>" not in svg.getvalue()


@pytest.mark.parametrize("draw", [plot.slackness, plot.residuals, plot.backends, plot.overview])
def test_a_problem_is_not_a_result(draw):
    with pytest.raises(InputError, match="Give"):
        draw(hard_margin([1, 3], [-1, 1]))
