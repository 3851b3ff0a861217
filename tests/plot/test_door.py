import numpy as np
import pytest
from numpy.testing import assert_allclose

import svmqp
from svmqp import QP, InputError, plot, problems, theory
from tests.plot.drawn import arrows, artists, coordinates, legend, new_axes

BAKERY = """
    max 3 bread + 2 cake
    flour: 2 bread + cake <= 10
    oven: bread + 3 cake <= 15
    bread, cake >= 0
"""


def drawn(given):
    return plot.problem(given, ax=new_axes())


def forces(ax):
    found = np.vstack(
        [arrows(ax, gid) for gid in ("gradient", "inequality force", "equality force")]
    )
    return found[:, 1] - found[:, 0]


@pytest.mark.parametrize("verb", [svmqp.parse, svmqp.solve, svmqp.solve_exact, svmqp.certify, str])
def test_a_maximum_stays_as_written(verb):
    ax = drawn(verb(BAKERY))
    assert (ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) == (
        "Maximum 17 at (3, 4)",
        "bread",
        "cake",
    )
    assert {"flour", "oven"} < {text.get_text() for text in artists(ax, "row")}
    assert_allclose(forces(ax)[0] / forces(ax)[0, 1], [1.5, 1])
    assert_allclose(forces(ax).sum(axis=0), 0, atol=1e-9)


@pytest.mark.parametrize("verb", [svmqp.solve, svmqp.solve_exact])
@pytest.mark.parametrize(
    ("problem", "gid"),
    [
        (svmqp.hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1]), "boundary"),
        (QP(P=np.eye(3), c=[1, 2, 3]), "coefficients"),
        (problems.svr([0, 1, 2], [0, 1, 4], 1, 0.5), "tube"),
    ],
)
def test_each_kind_goes_through_one_door(verb, problem, gid):
    assert artists(drawn(verb(problem)), gid)


def test_a_cvxpy_problem():
    cp = pytest.importorskip("cvxpy")
    a, b = cp.Variable(name="a"), cp.Variable(name="b")
    ax = drawn(cp.Problem(cp.Maximize(5 * a + 4 * b), [a + b <= 5, b >= 3]))
    assert (ax.get_title(), ax.get_xlabel()) == ("Maximum 22 at (2, 3)", "a")


@pytest.mark.parametrize("verb", [svmqp.kkt_points, svmqp.certify])
def test_a_curved_region_and_its_gradients(verb):
    ax = drawn(verb("min x + 2y st x^2 + y^2 <= 1"))
    assert_allclose(np.hypot(*coordinates(ax, "feasible").T), 1, atol=1e-3)
    assert_allclose(coordinates(ax, "optimum"), [np.array([-1, -2]) / 5**0.5])
    assert len(forces(ax)) == 2
    assert_allclose(forces(ax).sum(axis=0), 0, atol=1e-9)


def test_helper_variables_are_not_drawn():
    ax = drawn("min 2x + y st |x| <= 1; x + y >= 0; y >= 0")
    assert ax.get_title() == "Objective −1 at (−1, 1)" and len(forces(ax)) == 3


def test_a_circle_of_optima():
    ax = drawn("min x^2 + y^2 st x^2 + y^2 >= 1")
    assert_allclose(np.hypot(*coordinates(ax, "optimal curve").T), 1, atol=1e-3)


def test_one_variable_gets_its_dual_function():
    lam, g = coordinates(drawn("min x^2 - 5x + 4 st x^2 - 10x + 24 <= 0"), "dual").T
    assert_allclose(g, 4 + 24 * lam - (5 + 10 * lam) ** 2 / (4 + 4 * lam), atol=1e-3)
    lam, g = coordinates(drawn("max 8x - x^2 st x <= 2"), "dual").T
    assert_allclose(g, (8 - lam) ** 2 / 4 + 2 * lam, atol=1e-3)


def test_a_problem_without_an_optimum_is_still_drawn():
    assert (
        drawn("min x + y st x + y >= 3; x <= 1; y <= 1").get_title() == "The problem is infeasible"
    )
    assert drawn("max x + y st x, y >= 0").get_title() == "The problem is unbounded"
    assert "saddle" in legend(drawn("min xy"))
    with pytest.raises(InputError, match="one or two variables"):
        drawn("min x^4 + y^4 + z^4")
    with pytest.raises(InputError, match="Expected a problem"):
        drawn([1, 2])


def test_a_path_is_drawn_with_its_formulas():
    path = theory.path(BAKERY, "flour")
    ax = plot.path(path, ax=new_axes())
    t, value = coordinates(ax, "curve").T
    assert_allclose(value, np.minimum(np.minimum(2 * t, 1.4 * t + 3), 45))
    assert {"infeasible", "2t  for 0 ≤ t ≤ 5"} < {*legend(ax)}
    assert {*coordinates(plot.path(path, "flour", ax=new_axes()), "curve")[:, 1]} == {2, 1.4, 0}
    with pytest.raises(InputError, match="no 'milk'"):
        plot.path(path, "milk", ax=new_axes())
