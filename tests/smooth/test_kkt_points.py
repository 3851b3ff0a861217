import copy
import json
import subprocess
import sys

import numpy as np
import pytest
import sympy
from sympy import Rational, log, sqrt

import svmqp
from svmqp import QP, InfeasibleError, InputError, SolverError, kkt_points
from svmqp.smooth.check import check_point

x, y = sympy.symbols("x y")
CUSP = "min -x st y <= (1 - x)^3; x >= 0; y >= 0"


def listed(points):
    return [(*point.values.values(), point.kind) for point in points]


def test_the_circle_has_two_minima_and_two_maxima():
    points = kkt_points("min x^2 + 2y^2 st circle: x^2 + y^2 = 1")
    assert points.complete and [p.multipliers["circle"] for p in points] == [-1, -1, -2, -2]
    assert listed(points) == [
        (1, 0, "global minimum"),
        (-1, 0, "global minimum"),
        (0, 1, "global maximum"),
        (0, -1, "global maximum"),
    ]
    assert "closed and bounded" in " ".join(str(points).split())


@pytest.mark.parametrize(
    ("text", "values", "multipliers", "objective", "reason"),
    [
        (
            "min x + 2y st x^2 + y^2 <= 1",
            [-1 / sqrt(5), -2 / sqrt(5)],
            [sqrt(5) / 2],
            -sqrt(5),
            "convex",
        ),
        ("min x^2 - 5x + 4 st x^2 - 10x + 24 <= 0", [4], [Rational(3, 2)], 0, "convex"),
        ("max xyz st x + 2y + 3z = 18; x, y, z >= 0", [6, 3, 2], [6, 0, 0, 0], 36, "bounded"),
        (
            "min -log(1 + x) - log(2 + y) - log(5 + z) st x + y + z = 3; x, y, z >= 0",
            [2, 1, 0],
            [Rational(1, 3), 0, 0, Rational(2, 15)],
            -log(45),
            "convex",
        ),
        (
            "min 2(x1 - 1)^2 - x2^2 - 4x1x2 st x2 - x1 = 1; x1 + x2 <= 3; x >= 0",
            [1, 2],
            [0, 8, 0, 0],
            -12,
            "bounded",
        ),
        ("max 8x - x^2 + 4y - y^2 st x + y <= 2; x, y >= 0", [2, 0], [4, 0, 0], 12, "convex"),
        ("min x + 1/x st x >= 0", [1], [0], 2, "convex"),
        ("min 100(y - x^2)^2 + (1 - x)^2", [1, 1], [], 0, "never below 0"),
        ("max log(x) + log(y) st x^2 + y^2 = 1", [1 / sqrt(2)] * 2, [1], -log(2), "L is concave"),
        (
            "min x log(x) + y log(y) st x + y = 1",
            [Rational(1, 2)] * 2,
            [log(2) - 1],
            -log(2),
            "convex",
        ),
        ("min exp(x) + exp(y) st x + y = 2", [1, 1], [-sympy.E], 2 * sympy.E, "convex"),
        ("max sqrt(x) + sqrt(y) st x + y <= 2", [1, 1], [Rational(1, 2)], 2, "convex"),
    ],
)
def test_optima_that_are_known(text, values, multipliers, objective, reason):
    points = kkt_points(text)
    (best,) = points.optima
    assert points.complete and best is points[0] and reason in best.reason
    assert [*best.values.values()] == values and [*best.multipliers.values()] == multipliers
    assert best.objective == objective


def test_an_optimum_without_multipliers():
    points = kkt_points(CUSP)
    assert len(points) == 0 and points.complete
    assert listed(points.irregular) == [(1, 0, "global minimum")]
    assert "linearly dependent" in points.irregular[0].cause
    assert svmqp.solve(CUSP).values == {"x": 1, "y": 0} and svmqp.solve(CUSP).multipliers == {}


def test_roots_that_have_no_real_radicals():
    points = kkt_points("min (x - 1/4)^2 + (y - 3)^2 st y = x^2")
    assert [p.kind for p in points] == ["global minimum", "local minimum", "local maximum"]
    found = [float(point.values["x"]) for point in points]
    assert found == pytest.approx([1.6055697, -1.5555195, -0.0500502], abs=1e-7)
    (point,) = kkt_points("min x^6/6 - x^2/2 + x")
    assert sympy.minimal_polynomial(point.values["x"], x) == x**5 - x + 1


def test_a_whole_circle_of_minima():
    points = kkt_points("min x^2 + y^2 st outside: x^2 + y^2 >= 1")
    (circle,) = points.curves
    assert len(points) == 1 and x**2 + y**2 - 1 in circle.curve
    assert (circle.multipliers, circle.kind) == ({"outside": 1}, "global minimum")


def test_an_edge_of_a_linear_program_includes_its_ends():
    (edge,) = kkt_points("min x + y st x + y >= 1; x, y >= 0")
    assert x + y - 1 in edge.curve and edge.objective == 1


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("min x^3 + y^3 - 3xy", ["local minimum", "saddle"]),
        ("min x^3", ["undecided"]),
        ("min x + 1/x", ["local maximum", "local minimum"]),
        ("min x^2 + y^2 (1 - x)^3", ["local minimum"]),  # the only one, and yet not global
        ("min x^2 - log(x^2) + x", ["global minimum", "local minimum"]),
        ("max x exp(-x) st x >= 0", ["global maximum"]),
        ("min (x^2 + 1/2) exp(-x)", ["local minimum", "local maximum"]),  # it falls to 0 far out
        ("min x/x + x^4", []),
        ("min x^2 + 1/x", ["local minimum"]),
        ("min y - x^2 st y >= 0", ["saddle"]),
        ("min xy st x, y >= 0; x + y <= 0", ["global minimum"]),
    ],
)
def test_global_is_not_said_without_a_proof(text, kinds):
    assert [point.kind for point in kkt_points(text)] == kinds


@pytest.mark.slow
def test_a_numerical_search_is_not_called_complete():
    text = "min exp(x) + exp(y) + x^4 + xy + y^2"
    points = kkt_points(text)
    assert not points.complete and not points.optima and points[0].is_rounded
    assert "not proved that none is missing" in str(points)


@pytest.mark.slow
def test_a_root_in_lamberts_function():
    assert svmqp.solve_exact("min exp(x) + x^2").values["x"] == -sympy.LambertW(Rational(1, 2))


def test_a_corner_is_a_candidate():
    answer = svmqp.solve_exact("min 2|x| + x + y st x^2 + y^2 <= 1")
    assert answer.values == {"x": 0, "y": -1} and "corner" in answer.notes[0]
    assert svmqp.solve_exact("min max(x^4, (x - 2)^4)").values == {"x": 1}


def test_a_root_that_cancels_keeps_its_domain():
    assert svmqp.solve_exact("min sqrt(x)^2 + x^4 st x <= inf").values == {"x": 0}


def test_each_case_gives_its_reason():
    cases = kkt_points("min (x - 2)^2 st low: x >= 0; high: x <= 1").cases
    assert [[row.name for row in case.active] for case in cases] == [
        [],
        ["low"],
        ["high"],
        ["low", "high"],
    ]
    assert [case.reason for case in cases] == [
        "x = 2 violates high.",
        "x = 0 has λ1 = −4 < 0.",
        "x = 1, λ2 = 2 is a KKT point.",
        "The equations have no real solution.",
    ]


def test_a_qp_and_an_svm_have_the_points_that_solve_exact_finds():
    qp = QP(P=[[2, 0], [0, 4]], c=[-1, 0], G=[[-1, -1]], h=[-3])
    assert kkt_points(qp)[0].values["x"] == svmqp.solve_exact(qp).x
    (point,) = kkt_points(svmqp.hard_margin([1, 3], [-1, 1]))
    assert point.values == {"w": (1,), "b": -2}


def test_vectors_and_data():
    problem = svmqp.parse("max c'v st ball: ||v||^2 <= r", c=[3, 4], r=4)
    answer = svmqp.solve(problem)
    assert answer.v == pytest.approx([1.2, 1.6]) and answer.objective == 10
    assert answer.prices == {"ball": 1.25}  # the derivative of 5√r


def test_the_check_fails_a_wrong_point():
    best = kkt_points("min x + 2y st x^2 + y^2 <= 1")[0]
    lam = sympy.Symbol("λ")
    for change, failed in [
        ({x: best.point[x] * (1 + Rational(1, 10**20))}, "primal_feasibility"),
        ({lam: 1}, "stationarity"),
        ({symbol: -value for symbol, value in best.point.items()}, "dual_feasibility"),
        ({x: 0}, "complementary_slackness"),
    ]:
        assert not check_point(best.problem, best.point | change)[failed]


def test_the_verbs_agree():
    text = "max x + 2y st disc: x^2 + y^2 <= 1"
    assert svmqp.solve_exact(text).objective == sqrt(5)
    assert svmqp.solve(text).multipliers["disc"] == pytest.approx(5**0.5 / 2)
    report = svmqp.certify(text)
    assert report.passed and "convex" in report.notes[0]
    assert json.loads(json.dumps(copy.deepcopy(report.primal).to_dict()))["objective"] == 5**0.5


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("min x^3 - 3x", SolverError, "No point is proved to be a global minimum"),
        ("min exp(x)", SolverError, "no KKT point"),
        ("min x st x^2 + y^2 <= 1; x + y >= 2", InfeasibleError, "infeasible"),
        ("min a^4 + b + c + d + f + g + h", InputError, "up to 6 variables"),
        ("min sign(x) + x^4", InputError, "continuous"),
        ("min x^(1/3) st x >= -8", InputError, "Add the constraint x ≥ 0"),
    ],
)
def test_no_answer_is_guessed(text, error, words):
    with pytest.raises(error, match=words):
        svmqp.solve(text)


def test_the_time_limit_ends_a_long_search():
    before = sys.gettrace()
    text = "min x^7 y^3 + y^5 z^4 + z^6 w^2 + w x st x^6 + y^6 + z^6 + w^6 + xyzw = 1"
    with pytest.raises(SolverError, match=r"time limit of 0\.2 s"):
        kkt_points(text, time_limit=0.2)
    assert sys.gettrace() is before and len(kkt_points("min x^4")) == 1


@pytest.mark.slow
def test_neither_threads_nor_signals_are_needed_and_a_qp_needs_no_sympy():
    code = """
import signal, sys, threading
sys.modules["cvxpy"] = threading.Thread.start = signal.alarm = signal.setitimer = None
import svmqp
svmqp.solve("min x^2 st x >= 1")
assert "sympy" not in sys.modules
assert svmqp.solve("min x st x^2 <= 4").objective == -2
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=300)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 10))]
)
def test_random_problems_against_a_dense_search(seed):
    from scipy.optimize import minimize

    random = np.random.default_rng(seed)
    terms = ["x", "y", "x^2", "x y", "y^2", "x^3", "x y^2"][: 5 + 2 * (seed % 2)]
    f, g = (
        random.integers(-3, 4, len(terms)),
        random.integers(-2, 3, 5) * (np.arange(5) < 2 + seed % 3 * 2),
    )
    sums = [" + ".join(f"({a}) {term}" for a, term in zip(w, terms, strict=False)) for w in (f, g)]
    points = kkt_points(f"min {sums[0]} st x^2 + y^2 <= 4; {sums[1]} <= 1")

    def value(weights, p):
        u, v = p
        return sum(
            a * t
            for a, t in zip(weights, [u, v, u * u, u * v, v * v, u**3, u * v * v], strict=False)
        )

    def slacks(p):
        return np.array([4 - p[0] ** 2 - p[1] ** 2, 1 - value(g, p)])

    grid = np.reshape(np.meshgrid(*[np.linspace(-2, 2, 401)] * 2), (2, -1))
    grid = grid[:, slacks(grid).min(axis=0) >= 0]
    assert points.complete
    assert -1e-9 <= value(f, grid).min() - float(points.optima[0].objective) < 0.5
    # Wherever a local search from a feasible start comes to rest, the list has a point.
    everything = (*points, *points.irregular)
    for start in random.permutation(grid.T)[:12]:
        rows = {"type": "ineq", "fun": slacks}
        end = minimize(lambda p: value(f, p), start, method="SLSQP", constraints=rows, tol=1e-12)
        if end.success:
            assert min(abs(float(p.objective) - end.fun) for p in everything) < 1e-5
    # A small circle of feasible points bears out each kind.
    turn = np.linspace(0, 2 * np.pi, 20001)
    for point in (p for p in points if p.curve is None and p.kind != "undecided"):
        centre = np.array([[float(v)] for v in point.values.values()])
        around = centre + 0.01 * np.array([np.cos(turn), np.sin(turn)])
        change = value(f, around[:, slacks(around).min(axis=0) >= 0]) - value(f, centre)
        expected = {"minimum": (False, True), "maximum": (True, False), "saddle": (True, True)}
        assert (change.min() < 0, change.max() > 0) == expected[point.kind.split()[-1]]
