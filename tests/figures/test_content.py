"""What each slide shows, against hand calculations and scikit-learn on the points that it draws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import SVC

from svmqp import data
from svmqp.figures.catalogue import STILLS
from svmqp.figures.writing import projector, slide
from tests.plot.drawn import arrows, artists, assert_fits, coordinates, texts

HARD = 1e4  # above every α of the separable slides
CONTENT = {}


def content(check):
    """Register the check of the slide with this name. It takes the figure's axes."""
    CONTENT[check.__name__.replace("_", "-")] = check
    return check


def test_every_slide_has_a_check():
    assert set(CONTENT) == set(STILLS)


@pytest.mark.slow
@pytest.mark.filterwarnings("error:Glyph", "error:constrained_layout")
@pytest.mark.parametrize("name", STILLS)
def test_each_slide_is_whole_and_true(name):
    with projector():
        figure = slide(STILLS[name])
        assert_fits(figure)
    CONTENT[name](*figure.axes)


def points(ax):
    positive, negative = coordinates(ax, "positive"), coordinates(ax, "negative")
    return np.vstack([positive, negative]), np.repeat([1, -1], [len(positive), len(negative)])


def libsvm(X, y, C=HARD, kernel="linear", **options):
    return SVC(C=C, kernel=kernel, tol=1e-7, **options).fit(X, y)


def width(reference):
    return 1 / np.linalg.norm(reference.coef_)


def optimum(reference):
    """W(α) of a linear SVC."""
    return abs(reference.dual_coef_).sum() - width(reference) ** -2 / 2


def heights(ax, gid):
    return coordinates(ax, gid)[:, 1]


def multipliers_drawn(ax):
    """A row for each point, along the horizontal axis."""
    curves = [each.get_segments() for gid in ("positive", "negative") for each in artists(ax, gid)]
    return np.concatenate(curves)[:, :, 1]


def entries(ax, name):
    return [float(text.get_text().replace("−", "-")) for text in artists(ax, name)]


def assert_classifier(ax, **options):
    """The three curves and the marked support vectors are LIBSVM's. Gives its classifier."""
    X, y = points(ax)
    reference = libsvm(X, y, **options)
    for gid, level in [("boundary", 0), ("positive margin", 1), ("negative margin", -1)]:
        f = reference.decision_function(coordinates(ax, gid))
        assert np.median(abs(f - level)) < 0.01  # a contour is interpolated on a grid
    marked = np.vstack([coordinates(ax, "free"), coordinates(ax, "at C")])
    assert set(map(tuple, marked)) == set(map(tuple, X[reference.support_]))
    return reference


@content
def gaussians(ax):
    reference = LinearDiscriminantAnalysis().fit(*points(ax))
    assert_allclose(reference.decision_function(coordinates(ax, "boundary")), 0, atol=1e-6)


@content
def separators(ax):
    X, y = points(ax)

    def margin(start, end):
        normal = (end - start)[::-1] * [1, -1] / np.linalg.norm(end - start)
        signed = y * ((X - start) @ normal)
        return max(signed.min(), -signed.max())

    widest = margin(*coordinates(ax, "boundary"))
    assert widest == pytest.approx(width(libsvm(X, y)), rel=1e-4)
    rivals = [margin(*line) for line in coordinates(ax, "rival").reshape(3, 2, 2)]
    assert all(0 < rival < widest and f"margin {rival:.3g}" in texts(ax) for rival in rivals)


@content
def distance(ax):
    assert_allclose(sorted(coordinates(ax, "distance").tolist()), [(1.2, 1.6), (3, 4)])
    assert "distance (w·x + b)/‖w‖ = 3" in texts(ax)


@content
def directions(ax):
    widest = width(libsvm(*data.separable()))
    assert heights(ax, "optimum") == pytest.approx(widest, rel=1e-4)
    assert widest - 0.01 < heights(ax, "rho").max() <= heights(ax, "optimum")[0] + 1e-9


@content
def hard_margin(ax):
    assert ax.get_title() == f"Margin {width(assert_classifier(ax)):.3g}; 3 support vectors"


@content
def hulls(apart, meeting):
    link = np.linalg.norm(np.subtract(*coordinates(apart, "nearest")))
    assert link == pytest.approx(2 * width(libsvm(*points(apart))), rel=1e-4)
    assert meeting.get_title() == "The hulls meet: not separable"
    assert len(coordinates(meeting, "shared")) == 1


@content
def surface(ax):
    x, y, f = artists(ax, "curve")[0].get_data_3d()
    assert_allclose([x**2 + y**2, x**2 + 2 * y**2], [np.ones(len(f)), f])
    assert {"minima, f = 1", "maxima, f = 2"} <= set(texts(ax))


@content
def circle(ax):
    assert_allclose(abs(coordinates(ax, "optimum")), [(1, 0)] * 2, atol=1e-9)
    assert_allclose(abs(coordinates(ax, "global maximum")), [(0, 1)] * 2, atol=1e-9)
    assert "maxima: f = 2, ν = −2" in texts(ax)


@content
def quadratic_program(ax):
    assert ax.get_title() == "Objective −22.5 at (2, 2)"
    forces = np.vstack([arrows(ax, "gradient"), arrows(ax, "inequality force")])
    assert len(forces) == 3
    assert_allclose(np.diff(forces, axis=1).sum(axis=0), 0, atol=1e-6)


@content
def saddle(ax):
    for gid in ("over x", "over λ"):
        x, lam, L = artists(ax, gid)[0].get_data_3d()
        assert_allclose(L, x**2 + lam * (1 - x))
    assert_allclose(np.ravel(artists(ax, "optimum")[0].get_data_3d()), [1, 2, 1])


@content
def dual_function(ax):
    g = heights(ax, "dual")
    assert g.max() == pytest.approx(1, abs=1e-3) and np.all(np.diff(g, 2) < 0)
    assert "optimum, 1" in texts(ax)


@content
def primal_matrices(ax):
    margins = [[1, 1, 1], [-3, -2, -1], [-2, -4, -1]]
    G = np.block([[np.array(margins), -np.eye(3)], [np.zeros((3, 3)), -np.eye(3)]])
    assert entries(ax, "P") == list(np.diag([1, 1, 0, 0, 0, 0]).flat)
    assert entries(ax, "G") == list(G.flat)
    assert (entries(ax, "c"), entries(ax, "h")) == ([0, 0, 0, 5, 5, 5], [-1, -1, -1, 0, 0, 0])


@content
def dual_matrices(ax):
    assert entries(ax, "P") == [2, -5, -6, -5, 13, 14, -6, 14, 20]
    assert (entries(ax, "A"), entries(ax, "h")) == ([-1, 1, 1], [0, 0, 0, 5, 5, 5])


@content
def classifier(ax):
    assert_classifier(ax, C=3, kernel="rbf", gamma=0.4)


@content
def outlier(hard, soft):
    assert hard.get_title() == f"Hard: margin {width(assert_classifier(hard)):.2f}"
    assert soft.get_title() == f"Soft, C = 1: margin {width(assert_classifier(soft, C=1)):.2f}"


@content
def sweep(left, right):
    X, y = data.overlapping()
    for (C, margin), wrong in zip(
        coordinates(left, "margin")[::6], heights(right, "misclassified")[::6], strict=True
    ):
        reference = libsvm(X, y, C)
        assert margin == pytest.approx(width(reference), rel=1e-3)
        assert wrong == np.sum(reference.predict(X) != y)


@content
def multipliers(ax):
    alpha, C = multipliers_drawn(ax), heights(ax, "bound")
    assert alpha[:, 0].max() == pytest.approx(C[0]) and alpha[:, -1].max() < C[-1]
    hard = abs(libsvm(*data.separable(m=12)).dual_coef_[0])
    assert_allclose(np.sort(alpha[:, -1])[-len(hard) :], np.sort(hard), rtol=1e-3)


@content
def degenerate(interval, flat):
    assert interval.get_title() == "Margin 2.67; b in [−0.25, 0.25]"
    assert flat.get_title() == "w = 0, b = 1: no boundary"
    assert_allclose(heights(flat, "f"), 1)


@content
def slackness(kept, broken):
    def off_the_staircase(ax):
        yf, alpha = points(ax)[0].T
        return np.sum((alpha * (yf - 1) > 1e-6) | ((1 - alpha) * (1 - yf) > 1e-6))

    assert (off_the_staircase(kept), off_the_staircase(broken)) == (0, 2)
    assert (len(coordinates(kept, "offenders")), len(coordinates(broken, "offenders"))) == (0, 2)


@content
def residuals(ax):
    assert ax.get_title() == "Every check holds"
    tolerance = coordinates(ax, "tolerance")[:, 0].min()
    for solve in ("The primal solve", "The dual solve"):
        assert coordinates(ax, solve)[:, 0].max() < tolerance


@content
def backends(ax):
    # Unpolished, an interior point is never exact.
    clarabel, highs = (coordinates(ax, name)[:, 0].max() for name in ("clarabel", "highs"))
    assert 1e-13 < clarabel < 1e-6 and highs < 1e-6
    assert {"clarabel", "osqp", "scs", "highs"} <= {line.get_gid() for line in ax.lines}


@content
def lift(flat, space, _):
    assert_classifier(flat, kernel="poly", degree=2, gamma=1)
    assert artists(space, "plane") and len(coordinates(space, "positive")) == 30


@content
def kernels(linear, *curved):
    assert_classifier(linear, C=10)
    for ax, degree in zip(curved[:2], (2, 3), strict=True):
        assert ax.get_title() == f"Polynomial, degree {degree}"
        assert_classifier(ax, C=10, kernel="poly", degree=degree, gamma=1, coef0=1)
    for ax, gamma in zip(curved[2:], (0.1, 1, 10), strict=True):
        assert ax.get_title() == f"RBF, γ = {gamma}"
        assert_classifier(ax, C=10, kernel="rbf", gamma=gamma)


def assert_gram(ax, K):
    """The picture holds K, in some order of the points. Gives the title over its eigenvalues."""
    matrix, spectrum = [panel for panel in ax.child_axes if hasattr(panel, "get_title")][:2]
    shown = np.asarray(artists(matrix, "K")[0].get_array())
    assert_allclose(np.linalg.eigvalsh(shown), np.linalg.eigvalsh(K), atol=1e-9)
    return spectrum.get_title()


@content
def gram(ax):
    assert assert_gram(ax, rbf_kernel(data.moons(m=40)[0], gamma=0.5)) == "None is below 0"


@content
def not_mercer(ax):
    X, _ = data.moons(m=40)
    K = np.tanh(X @ X.T)
    values = np.linalg.eigvalsh(K)
    assert assert_gram(ax, K) == f"{sum(values < 0)} below 0, down to −{-values[0]:.3g}"


@content
def coordinate_ascent(ax):
    path = coordinates(ax, "path")
    assert np.all(np.count_nonzero(np.diff(path, axis=0), axis=1) <= 1)
    assert_allclose([path[0], path[-1]], [(-1, 3.5), (1, 1)], atol=1e-6)


@content
def smo_step(plane, box):
    before, after, peak = (coordinates(box, gid)[0] for gid in ("before", "after", "maximum of W"))
    assert len(coordinates(plane, "pair")) == 2
    assert abs(after - 0.5).max() == pytest.approx(0.5) and abs(peak - 0.5).max() > 0.5
    assert np.ptp(abs(after - before)) < 1e-12 < np.ptp((after, before), axis=0).min()


@content
def convergence(bounds, gap):
    primal, dual = heights(bounds, "primal"), heights(bounds, "dual")
    best = optimum(libsvm(*data.overlapping(m=20), C=1))
    assert np.all(np.diff(dual) > 0) and np.all(primal > best - 1e-5)
    assert_allclose([primal[-1], dual[-1]], best, atol=1e-5)
    assert_allclose(heights(gap, "duality gap")[:-1], (primal - dual)[:-1])


@content
def central_path(path, gap):
    alpha = multipliers_drawn(path)
    exact = abs(libsvm(*data.overlapping(m=20), C=1).dual_coef_[0])
    assert np.all((alpha > 0) & (alpha <= 1))
    assert_allclose(np.sort(alpha[:, -1])[-len(exact) :], np.sort(exact), atol=1e-4)
    assert np.nanmin(heights(gap, "duality gap")) < 1e-6


def inseparable(ax):
    """The positive points of each panel that says so. Every other line must separate."""
    found = []
    for panel in ax.child_axes:
        X, y = points(panel)
        if "not separable" in texts(panel):
            found.append(sorted(X[y > 0].tolist()))
        elif len(set(y)) == 2:
            start, end = coordinates(panel, "boundary")
            assert abs(np.sign((X - start) @ ((end - start)[::-1] * [1, -1])) @ y) == len(y)
    return sorted(found)


@content
def three_points(ax):
    assert ax.get_title() == "8 of 8 labellings are separable: shattered"
    assert len(ax.child_axes) == 8 and inseparable(ax) == []


@content
def four_points(ax):
    assert ax.get_title() == "14 of 16 labellings are separable: not shattered"
    assert inseparable(ax) == [[[0, 0], [3, 1]], [[0, 1], [3, 0]]]


@content
def cross_validation(ax, _):
    folds, moons = StratifiedKFold(4, shuffle=True, random_state=0), data.moons(m=120, noise=0.45)
    errors = artists(ax, "errors")[0].get_array()
    for row, column, C, gamma in [(4, 2, 100, 0.1), (2, 5, 1, 100), (3, 0, 10, 0.001)]:
        scores = cross_val_score(SVC(C=C, gamma=gamma, tol=1e-7), *moons, cv=folds)
        assert errors[row, column] == pytest.approx(1 - scores.mean())
    assert ax.get_title() == f"Lowest error: {errors.min():.1%} at C = 100, γ = 0.1"


@content
def complexity(ax):
    training, validation = heights(ax, "training"), heights(ax, "validation")
    assert training[-1] == 0 and min(validation[[0, -1]]) > 1.5 * validation.min()
    gamma, least = coordinates(ax, "optimum")[0]
    reference = libsvm(*data.moons(m=120, noise=0.45), C=10, kernel="rbf", gamma=gamma)
    assert least == pytest.approx(1 - reference.score(*data.moons(m=2000, noise=0.45, seed=1)))


def three_against_eight():
    train, test = (
        (s.X[np.isin(s.y, (3, 8))], s.y[np.isin(s.y, (3, 8))]) for s in data.load_digits()
    )
    return libsvm(*train, C=0.02), test


@content
def digits(ax):
    reference, (X, y) = three_against_eight()
    wrong = np.sum(reference.predict(X) != y)
    assert ax.get_title() == f"3 against 8: {wrong} mistakes in {len(y)} test digits"
    assert len(artists(ax, "wrong")) == wrong


@content
def many_features(ax):
    reference, _ = three_against_eight()
    count = len(reference.support_)
    assert ax.get_title() == f"Margin {width(reference):.3g}; {count} support vectors"
