from fractions import Fraction as F

import numpy as np
import pytest
import sympy

import svmqp
from svmqp import QP, InfeasibleError, InputError, UnboundedError, problems, solve_exact, theory
from svmqp.kernels import RBF, Polynomial

u, C = sympy.symbols("u C")


def verdict(problem):
    try:
        return solve_exact(problem).objective
    except InfeasibleError:
        return "infeasible"
    except UnboundedError:
        return "unbounded"


def probes(piece):
    """The ends of a piece, points near them, and points far out."""
    low, high = max(piece.start, F(-(10**5))), min(piece.end, F(10**5))
    inner = [low + (high - low) * share for share in (F(1, 10**7), F(1, 3), 1 - F(1, 10**7))]
    return [low, *inner, high] if piece.status == "optimal" else inner


def compare(follow, build):
    """Each formula gives the optimum of a separate solve, and floats find the same pieces."""
    exact, floats = follow(exact=True), follow(exact=False)
    for piece in exact.pieces:
        for t in probes(piece):
            if piece.status != "optimal":
                assert verdict(build(t)) == piece.status
                continue
            expected = verdict(build(t))
            assert piece.objective.subs(sympy.Symbol(piece.letter), t) == expected
            assert exact.at(t).objective == expected
        if piece.status == "optimal":
            t = piece.inside()[1]
            assert floats.at(float(t)).objective == pytest.approx(
                float(verdict(build(t))), abs=1e-8
            )
    assert {piece.status for piece in floats.pieces} == {piece.status for piece in exact.pieces}
    if len({piece.objective for piece in exact.pieces}) > 1:  # or else the optimum is not unique
        assert floats.breakpoints == pytest.approx(np.array(exact.breakpoints, float), abs=1e-8)
    return exact


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 40))]
)
def test_degenerate_programs_against_separate_solves(seed):
    random = np.random.default_rng(seed)
    n, p = random.integers(1, 4), random.integers(1, 5)
    B, G, A = (random.integers(-2, 3, (rows, n)) for rows in (random.integers(3), p, 1))
    data = {"P": B.T @ B, "c": random.integers(-2, 3, n), "G": G, "h": random.integers(-1, 4, p)}
    data |= {"A": A, "k": [1]} if seed % 3 == 2 or seed % 5 == 0 else {}
    data |= {"lb": 0} if seed % 2 else {}
    array, name = [("c", "cost of x1"), ("h", "inequality 1"), ("k", "equality 1")][seed % 3]

    def build(t):
        return QP(**data | {array: [t, *map(int, data[array][1:])]})

    compare(lambda exact: theory.path(QP(**data), name, exact=exact), build)


def test_the_tube_of_a_regression():
    X, t = [0, 1, 2, 3], [0, 1, 1, 4]
    path = theory.path(problems.svr(X, t, 1, 0.5), "epsilon")
    assert path.exact and path.pieces[0].start == 0 and path.at(0.5).objective == F(3, 2)
    # From half the range of the targets on, a flat line fits in the tube.
    assert (path.pieces[-1].start, path.pieces[-1].objective) == (2, 0)
    for piece in path.pieces:
        for epsilon in piece.inside():
            expected = solve_exact(problems.svr(X, t, 1, epsilon))
            assert piece.values["w"][0].subs(piece.letter, epsilon) == expected.w[0]


def test_a_kernel_is_followed_in_floats():
    X, t = [0, 1, 2, 3], [0, 1, 1, 4]
    path = theory.path(problems.svr(X, t, 1, 0.5, kernel=RBF(gamma=1)), "C")
    expected = svmqp.fit(problems.svr(X, t, 0.7, 0.5, kernel=RBF(gamma=1))).objective
    assert float(path.piece_at(0.7).objective.subs(C, 0.7)) == pytest.approx(expected)


def test_w_as_a_function_of_C():
    path = theory.path(svmqp.soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1]), "C")
    first, second = path.pieces
    assert (first.start, first.end, second.end) == (0, F(1, 2), np.inf)
    assert (first.values["w"], first.values["b"]) == ((2 * C, 0), 1 - 2 * C)
    assert (first.objective, second.objective) == (2 * C - 2 * C**2, F(1, 2))
    assert second.values["w"] == (1, 0) and "w = (2C, 0)" in str(path.table().rows)


@pytest.mark.parametrize("seed", [0, 4, *(pytest.param(s, marks=pytest.mark.slow) for s in (1, 5))])
def test_the_formulas_of_an_svm_pass_its_check(seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(-2, 3, (6, 2)), np.array([1, -1, 1, 1, -1, random.choice([1, -1])])
    kernel = {"kernel": Polynomial(degree=2)} if seed == 5 else {}
    for piece in theory.path(svmqp.soft_margin(X, y, **kernel), "C", exact=seed != 4).pieces:
        for t in piece.inside():
            at = {
                k: np.array(sympy.Array(v).subs(C, t), float)
                for k, v in piece.values.items()
                if k != "b"
            }
            svm = svmqp.soft_margin(X, y, float(t), **kernel)
            assert svmqp.check(svm, b=float(piece.values["b"].subs(C, t)), **at).passed
            assert float(piece.objective.subs(C, t)) == pytest.approx(svmqp.fit(svm).objective)


@pytest.mark.parametrize(
    ("problem", "name", "words"),
    [
        (problems.squared_hinge([0, 1], [0, 1], 1), "C", "quadratic term P"),
        (problems.one_class([1, 2], 0.5), "nu", "not linear in nu"),
        (problems.lasso([1, 2], [1, 2]), "t", "not one number"),
        (problems.lasso([1, 2], [1, 2]), "lambda", "such as 'penalty'"),
        (problems.lasso([1, 2], [1, 2]), 3, "must be a text"),
    ],
)
def test_a_number_without_a_path_gets_a_sentence(problem, name, words):
    with pytest.raises(InputError, match=words):
        theory.path(problem, name)


def test_a_name_that_the_text_leaves_open():
    path = theory.path("min x^2 + 2y^2 st demand: x + y >= u; cap: x <= 4", "u")
    assert path.breakpoints == (0, 6) and path.at(5).objective == F(50, 3)
    values = [0, 2 * u**2 / 3, sympy.expand(16 + 2 * (u - 4) ** 2)]
    assert [piece.objective for piece in path.pieces] == values
    assert [piece.active for piece in path.pieces] == [(), ("demand",), ("demand", "cap")]
    assert path.pieces[1].values == {"x": 2 * u / 3, "y": u / 3}
    assert path.pieces[2].prices == {"demand": 4 * u - 16, "cap": 24 - 4 * u}
    assert path.table()["range"] == ["u ≤ 0", "0 ≤ u ≤ 6", "u ≥ 6"]
    assert r"\frac{2u^{2}}{3}" in path.to_latex()


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("min u x st x >= 0; y >= 0; y <= u + 1", ["infeasible", "unbounded", "optimal"]),
        ("max x st x <= 1; x >= u", ["optimal", "infeasible"]),
        ("min (x - u)^2 + u st x >= 0", ["optimal", "optimal"]),
        ("min u x", ["unbounded", "optimal", "unbounded"]),
        ("min x st x = u; x = 2", ["infeasible", "optimal", "infeasible"]),
        ("min x st x <= u", ["unbounded"]),
        ("min x + u st x <= 0; x >= 1", ["infeasible"]),
    ],
)
def test_ranges_without_an_optimum(text, statuses):
    path = compare(
        lambda exact: theory.path(text, "u", exact=exact), lambda t: svmqp.parse(text, u=t)
    )
    assert [piece.status for piece in path.pieces] == statuses


def test_a_weight_is_followed_only_where_the_problem_is_convex():
    path = theory.path("min (x - 3)^2 + (1 - p)|x|", "p")
    assert [(p.end, p.status) for p in path.pieces] == [
        (-5, "optimal"),
        (1, "optimal"),
        (np.inf, "not allowed"),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("min x^2 st u x >= 1", "matrix of the constraints"),
        ("min x^2 st x >= |u|", "not linear in u"),
        ("min x^2 st x >= max(u, 100)", "not linear in u"),
        ("min x^2 + u^3", "not linear in u"),
        ("min x^4 st x >= u", "quadratic"),
    ],
)
def test_a_text_without_a_path_gets_a_sentence(text, words):
    with pytest.raises(InputError, match=words):
        theory.path(text, "u")


def test_the_ranges_of_a_sensitivity_report():
    # The optimum (2, 6) is where rows two and three meet. The ranges follow from that corner.
    text = "max 3x + 5y st one: x <= 4; two: 2y <= 12; three: 3x + 2y <= 18; x, y >= 0"
    assert theory.ranges(text).rows == (
        ("right side of one", 4, 0, 2, np.inf),
        ("right side of two", 12, F(3, 2), 6, 18),
        ("right side of three", 18, 1, 12, 24),
        ("cost of x", 3, 2, 0, F(15, 2)),
        ("cost of y", 5, 6, 2, np.inf),
    )
    answer = theory.path(text, "two").at(14)
    assert (answer.objective, answer.values["y"], answer.prices["two"]) == (39, 7, F(3, 2))
    with pytest.raises(InfeasibleError):
        theory.path(text, "two").at(-1)
