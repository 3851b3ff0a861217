import copy
import subprocess
import sys
from fractions import Fraction as F
from itertools import pairwise

import numpy as np
import pytest

from svmqp import (
    InputError,
    NotConvexError,
    SolverError,
    data,
    fit,
    hard_margin,
    soft_margin,
    solve_exact,
)
from svmqp.kernels import RBF, Linear, Polynomial, Precomputed, Sigmoid
from svmqp.svm.problem import with_C
from svmqp.theory import path_C


def grid(seed):
    """Few distinct points, so that repeats, ties and empty margins abound."""
    random = np.random.default_rng(seed)
    m = random.integers(3, 13)
    X = random.integers(-2, 3, (m, random.integers(1, 4)))
    y = np.where(X.sum(axis=1) + random.normal(size=m) * random.choice([0, 1, 5]) > 0, 1, -1)
    y[:2] = 1, -1
    C = [1, np.where(y > 0, 3, 2), random.integers(1, 4, m)][seed % 3]
    return soft_margin(X, y, C, kernel=Linear() if seed % 4 else Polynomial(degree=2))


def places(svm, exact):
    """Where each point is, from a solution that knows nothing of the path."""
    X = svm.X.astype(int).astype(object)
    K = X @ X.T if isinstance(svm.kernel, Linear) else (X @ X.T + 1) ** 2
    y = svm.y.astype(int)
    yf = y * (K @ (y * np.array(exact.alpha)) + exact.b)
    return ["inside" if v < 1 else "outside" if v > 1 else "margin" for v in yf]


def test_the_problem_with_a_multiplier_at_C():
    path = path_C(soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1]), exact=True)
    assert path.breakpoints == (F(1, 2),) and path.hard_from == F(1, 2)
    assert path.events[0].moves == ((2, "inside", "margin"),)
    assert (path.events[0].entered, path.events[0].left) == ((2,), ())
    assert path.alpha == ((F(1, 4), F(1, 4), F(1, 2)),)
    for C in (F(1, 1000), F(3, 10), F(1, 2)):
        assert (path.at(C).w, path.at(C).b) == ((2 * C, 0), 1 - 2 * C)
    assert path.at(10**30).w == (1, 0)
    assert "From C = 1/2 on" in repr(path) and "point 3: inside" in path._repr_html_()


def test_an_empty_margin_gives_the_interval_of_b():
    svm = soft_margin([-1, 1, 2], [-1, 1, 1])
    assert path_C(svm, exact=True).at(F(1, 8)).b_interval == (F(1, 2), F(3, 4))
    assert path_C(svm).at(0.125).b_interval == pytest.approx((0.5, 0.75))
    assert path_C(svm).events[0].entered == (0, 1)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("X", "y", "objective"),
    [
        ([0, 1, 2], [1, -1, 1], 2),
        ([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, 0, 0], 4),
        ([3, 3], [0, 1], 2),
    ],
)
def test_where_w_is_always_0_nothing_happens(X, y, objective, exact):
    path = path_C(soft_margin(X, y), exact=exact)
    assert (len(path.breakpoints), path.hard_from, path.up_to) == (0, None, np.inf)
    assert path.at(50).objective == pytest.approx(50 * objective)
    assert "not separable" in repr(path)


@pytest.mark.parametrize(
    "seed", [*range(6), 40, 70, *(pytest.param(s, marks=pytest.mark.slow) for s in range(6, 30))]
)
def test_degenerate_grids_against_separate_exact_solves(seed):
    svm = grid(seed)
    exact, floats = path_C(svm, exact=True), path_C(svm)
    assert [event.moves for event in floats.events] == [event.moves for event in exact.events]
    assert floats.breakpoints == pytest.approx(np.array(exact.breakpoints, float), rel=1e-9)
    ends = [F(0), *exact.breakpoints, 1000 * max([F(1), *exact.breakpoints])]
    seen = []
    for low, high in pairwise(ends):
        # Both ends of a piece look alike, so no breakpoint is missing between them.
        both = [low + (high - low) * share for share in (F(1, 10**6), 1 - F(1, 10**6))]
        answers = [solve_exact(with_C(svm, C)) for C in both]
        assert places(svm, answers[0]) == places(svm, answers[1])
        seen.append(places(svm, answers[0]))
        ours = exact.at(both[0])
        assert (ours.objective, ours.b) == (answers[0].objective, answers[0].b)
    for event, (before, after) in zip(exact.events, pairwise(seen), strict=True):
        moves = [(i, a, b) for i, (a, b) in enumerate(zip(before, after, strict=True)) if a != b]
        assert list(event.moves) == moves != []
        expected = float(exact.at(event.breakpoint).objective)
        assert floats.at(float(event.breakpoint)).objective == pytest.approx(expected, rel=1e-9)
    assert (exact.hard_from is None) == ("inside" in seen[-1])


@pytest.mark.parametrize(
    ("kind", "columns", "kernel", "weight"),
    [
        (0, [0, 1], Linear(), 1),
        (1, [0, 1], Linear(), 2),
        (2, [2, 3], Linear(), 1),
        (2, [0, 1, 2, 3], Polynomial(degree=2), 1),
        (1, [2, 3], RBF(gamma=0.5), 0.3),
    ],
)
def test_iris_against_fit(kind, columns, kernel, weight):
    X, y = pytest.importorskip("sklearn.datasets").load_iris(return_X_y=True)
    svm = soft_margin(X[:, columns], y == kind, np.where(y == kind, weight, 1), kernel=kernel)
    path = path_C(svm, up_to=100)
    assert (np.diff(path.breakpoints) > 0).all() and len(path.alpha) == len(path.events) > 10
    for C in (1e-4, *path.breakpoints[[0, 7, -1]], 0.3, 100):
        ours, theirs = path.at(C), fit(with_C(svm, C), "smo")
        assert (ours.raw or ours).report.passed  # so polishing has repaired nothing
        assert ours.primal_objective == pytest.approx(theirs.primal_objective, rel=1e-7)
        assert ours.yf == pytest.approx(theirs.yf, abs=1e-4)


@pytest.mark.slow
def test_iris_in_floats_has_the_events_of_iris_in_fractions():
    X, y = pytest.importorskip("sklearn.datasets").load_iris(return_X_y=True)
    svm = soft_margin(X[50:, 2:], y[50:])
    exact, floats = path_C(svm, exact=True), path_C(svm)
    assert [event.moves for event in floats.events] == [event.moves for event in exact.events]
    assert floats.breakpoints == pytest.approx(np.array(exact.breakpoints, float), rel=1e-9)


@pytest.mark.parametrize("kernel", [Linear(), RBF(gamma=20)])
def test_the_soft_margin_is_the_hard_one_from_the_largest_hard_multiplier(kernel):
    X, y = data.separable(m=90)
    svm = hard_margin(X, y, kernel=kernel)
    path, hard = path_C(svm), fit(svm)
    assert path.hard_from == pytest.approx(hard.alpha.max())
    assert path.at(1e6).alpha == pytest.approx(hard.alpha, abs=1e-7)
    assert path.at(0.99 * path.hard_from).xi.max() > 0


@pytest.mark.parametrize("exact", [False, True])
def test_up_to_cuts_the_path_and_keeps_a_breakpoint_on_the_cut(exact):
    svm = soft_margin([-3, -1, 0, 1, 2, 5], [0, 0, 0, 1, 1, 1])
    whole = path_C(svm, np.inf, exact)
    cut = path_C(svm, whole.breakpoints[1], exact)
    assert list(cut.breakpoints) == list(whole.breakpoints[:2]) and cut.hard_from is None
    assert cut.at(cut.up_to).objective == pytest.approx(whole.at(cut.up_to).objective)
    with pytest.raises(InputError, match="larger up_to"):
        cut.at(1)
    early = path_C(svm, 1e-9, exact)
    assert early.events == () and early.at(1e-9).w[0] == pytest.approx(12e-9, rel=1e-9, abs=0)


def test_the_units_and_the_origin_only_rescale_C():
    X, y = data.overlapping(m=30)
    plain = path_C(soft_margin(X, y)).breakpoints
    assert path_C(soft_margin(1e6 * X + 1e9, y)).breakpoints * 1e12 == pytest.approx(plain)
    assert path_C(soft_margin(X @ X.T, y, kernel=Precomputed())).breakpoints == pytest.approx(plain)


def test_a_path_that_float64_cannot_finish_says_so():
    svm = soft_margin(*data.overlapping(m=60), kernel=RBF(gamma=0.001))
    path = path_C(svm)
    assert path.up_to < np.inf and path.hard_from is None and "float64" in repr(path)
    assert path.at(path.up_to).report.passed
    with pytest.raises(SolverError, match="smaller up_to"):
        path_C(svm, 1e30)


@pytest.mark.parametrize("seed", range(6))
def test_validation_errors_are_those_of_the_models(seed):
    random = np.random.default_rng(seed)
    svm = grid(seed) if seed else soft_margin(*data.moons(m=12), kernel=RBF(gamma=1))
    X, y = 2 * random.normal(size=(12, svm.X.shape[1])), random.choice(svm.classes, 12)
    path = path_C(svm)
    table = path.validation_errors(X, y)
    assert table["from"][0] == 0 and table["to"][-1] == np.inf
    for low, high, errors in table.rows:
        for share in (1e-4, 1 - 1e-4):
            model = path.at(low + share * (min(high, 3 * low + 1) - low))
            assert np.sum(model.predict(X) != y) == errors


def test_a_copy_stays_read_only():
    path = copy.deepcopy(path_C(soft_margin([-1, 1], [-1, 1])))
    assert not path.alpha.flags.writeable and path.at(0.25).w == pytest.approx([0.5])


TWO = soft_margin([1, 3], ["a", "b"])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: path_C(TWO.dual()), "Expected an SVM"),
        (lambda: path_C(TWO, 0), "up_to"),
        (lambda: path_C(TWO, np.nan), "up_to"),
        (lambda: path_C(TWO, [1, 2]), "up_to"),
        (lambda: path_C(TWO).at(-1), "C must be positive"),
        (lambda: path_C(TWO).validation_errors([1], ["c"]), "'a' and 'b'"),
        (lambda: path_C(TWO).validation_errors([1, 2], ["a"]), "one label for each"),
        (lambda: path_C(soft_margin([1, 3], [0, 1], kernel=RBF()), exact=True), "linear, poly"),
        (lambda: path_C(soft_margin(np.arange(2600), np.arange(2600) % 2)), "2,500 points"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_a_kernel_that_is_not_convex_is_refused():
    with pytest.raises(NotConvexError):
        path_C(soft_margin(*data.moons(m=20), kernel=Sigmoid(gamma=2, coef0=1)))


@pytest.mark.slow
def test_the_paths_need_neither_cvxpy_nor_threads():
    code = """
import sys, threading
sys.modules["cvxpy"] = threading.Thread.start = None
from svmqp import problems, soft_margin, theory
for exact in (False, True):
    assert theory.path_C(soft_margin([0, 1, 2], [0, 1, 1]), exact=exact).at(1).report.passed
    assert theory.path_lasso(problems.lasso([[1]], [2]), exact).at(1).report.passed
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=300)
