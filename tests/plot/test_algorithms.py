import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmqp import InputError, data, fit, hard_margin, plot, soft_margin
from svmqp.train import smo_steps
from tests.plot.drawn import artists, coordinates, new_axes

SVM = soft_margin(*data.overlapping(m=20))


@pytest.mark.parametrize("svm", [SVM, hard_margin(*data.outlier(m=11))], ids=["soft", "hard"])
@pytest.mark.parametrize("run", [smo_steps, lambda svm: fit(svm, "ipm")], ids=["smo", "ipm"])
def test_the_objectives_close_on_the_optimum_from_both_sides(svm, run):
    ax, optimum = plot.convergence(run(svm), ax=new_axes()), fit(svm).objective
    primal, dual = coordinates(ax, "primal")[:, 1], coordinates(ax, "dual")[:, 1]
    assert dual.max() - 1e-9 <= optimum <= np.nanmin(primal) + 1e-9
    assert_allclose([primal[-1], dual[-1]], optimum, rtol=1e-6)
    assert ax.get_ylim()[0] < optimum < ax.get_ylim()[1]


def test_the_gap_is_the_difference_of_the_objectives():
    model = fit(SVM, "ipm")
    ax = plot.gap(model, ax=new_axes())
    expected = [point.primal_objective - point.dual_objective for point in model.history]
    assert_allclose(coordinates(ax, "duality gap")[:, 1], expected)
    assert ax.get_yscale() == "log"


def test_a_run_of_one_exact_step_can_be_drawn():
    ax = plot.gap(smo_steps(hard_margin([1, 3], [-1, 1])), ax=new_axes())
    ax.figure.draw_without_rendering()
    assert np.isnan(coordinates(ax, "duality gap")[:, 1]).all()


def test_a_step_marks_its_pair_and_every_positive_alpha():
    step = list(smo_steps(SVM))[3]
    ax = plot.smo_step(SVM, step, ax=new_axes())
    assert_allclose(coordinates(ax, "pair"), SVM.X[list(step.pair)])
    assert len(coordinates(ax, "free")) + len(coordinates(ax, "at C")) == np.sum(step.alpha > 0)
    assert_allclose(coordinates(ax, "boundary") @ step.w + step.b, 0, atol=1e-12)


def test_the_box_shows_each_step_from_where_the_last_one_ended():
    alpha = np.zeros(20)
    for step in smo_steps(SVM, max_steps=6):
        ax, pair = plot.smo_box(SVM, step, ax=new_axes(), legend=False), list(step.pair)
        assert_allclose(coordinates(ax, "before"), [alpha[pair]], atol=1e-12)
        assert_allclose(
            coordinates(ax, "line") @ SVM.y[pair], alpha[pair] @ SVM.y[pair], atol=1e-12
        )
        alpha = step.alpha


def test_a_clipped_step_shows_the_peak_outside_the_box():
    svm = soft_margin([1, 3], [-1, 1], C=0.25)
    ax = plot.smo_box(svm, next(smo_steps(svm)), ax=new_axes())
    assert_allclose(coordinates(ax, "after"), [(0.25, 0.25)])
    assert_allclose(coordinates(ax, "maximum of W"), [(0.5, 0.5)])


def test_the_central_path_ends_at_the_optimal_multipliers():
    ax = plot.central_path(fit(SVM, "ipm"), ax=new_axes())
    ends = np.array([curve[-1] for curve in artists(ax, "positive")[0].get_segments()])
    assert_allclose(ends[:, 1], fit(SVM).alpha[SVM.y > 0], atol=1e-5)
    assert ax.get_xlim()[1] < ends[0, 0] < 1e-8 and 0 < ax.get_ylim()[0] < ends[:, 1].min()


@pytest.mark.parametrize("draw", [plot.convergence, plot.gap, plot.central_path])
def test_a_model_without_a_history_is_refused(draw):
    with pytest.raises(InputError, match="ipm"):
        draw(fit(SVM))


def test_a_step_of_another_problem_is_refused():
    with pytest.raises(InputError, match="smo_steps"):
        plot.smo_box(SVM, next(smo_steps(hard_margin([1, 3], [-1, 1]))))
