"""A typed problem means what its formulas say, and its dual has the same optimum."""

import random

import numpy as np
import pytest

from svmqp import QP, InfeasibleError, UnboundedError, parse, solve, solve_exact
from svmqp.language.duality import derive_dual
from svmqp.language.evaluation import HOLDS, evaluate, instances
from svmqp.language.expressions import constant, half_square, matrix, variable
from svmqp.language.formulation import minimise, nonnegative
from svmqp.qp.problem import dual_of, qp_of

DATA = {
    "A": [[2, 1, 0], [1, 3, -1], [0, 1, 1], [1, 0, 2]],
    "Q": [[2, 1, 0], [1, 2, 1], [0, 1, 2]],
    "N": [[2, 3, 0], [-1, 2, 0], [0, 0, 0]],
    "b": [3, -2, 1, 2],
    "c": [1, -2, 3],
    "d": [2, 0, 1],
    "p": 2,
    "o": 0,
}
# Each is convex in the vector x and the scalars s and v.
TERMS = [
    "1/2 ||x||^2",
    "||A x - b||^2",
    "p ||c - x||^2",
    "o ||x||^2",
    "x'Qx",
    "x'N x",
    "1/2 x'(Q + I/p)x",
    "(x - c)' Q^-1 (x - c)",
    "(c + Q x)'(x + d)",
    "sum_i d_i x_i^2",
    "sum(d .* (x - c)^2)",
    "sum_i sum_j Q_ij x_i x_j",
    "sum_i (a_i·x - b_i)^2",
    "sum_i (x[i+1] - x[i])^2",
    "||sum_i b_i s a_i - x||^2",
    "(c'x - s)^2",
    "x1^2 + x1 x2 + x2^2",
    "s^2 + s v + v^2",
    "(2s - 1)^2 + s^2",
    "(s - v)^2",
    "(1 + p) v^2/p",
    "||x||_1",
    "||A x - b||_inf",
    "||x||_1^2",
    "p |s - 1|",
    "max(s, v, 1 - s)",
    "max_i (x_i - c_i)",
    "-min(x)",
    "sum max(0, 1 - A x)",
    "sum_i max(0, b_i - a_i'x)^2",
    "max(0, |v| - 1)",
    "sum_{i=2}^{3} i |x_i|",
    "c'x",
    "b'A x + ||c||^2",
    "c·d s - 1'x",
    "3 - v",
]
ROWS = [
    "x >= 0",
    "d .* x <= 0",
    "c .* x >= 0",
    "s, v >= 0",
    "2s <= 0",
    "A x <= b + 5",
    "sum(x) = 1",
    "x1 <= x2 <= x3",
    "x[i] <= x[i+1] + 1 for i = 1..2",
    "sum_j A_ij x_j <= 4 + s for all i",
    "a_i·x >= -3 - v",
    "||x - d||_1 <= 3",
    "|s| + |v| <= 2",
    "min(s, v) >= -1",
    "(s, v) <= (1, 2)",
    "s + v = c'x",
    "s - s <= 1",
]
BOX = "-4 <= x <= 4; -4 <= s <= 4; -4 <= v <= 4; x in R^3; s, v in R"


def typed(terms, rows):
    text = f"min {' + '.join(terms)} st {'; '.join([*rows, BOX])}"
    used = {name: value for name, value in DATA.items() if name in text.replace("a_", "A")}
    while True:  # a letter such as b may be only a part of a word
        try:
            return parse(text, **used)
        except ValueError as error:
            if "does not use" not in str(error):
                raise
            del used[str(error).split()[5].rstrip(".")]


def is_right(problem):
    """The tree, evaluated without any lifting, agrees with the QP, and nothing near is better."""
    answer, program = solve_exact(problem), problem.statement.program

    def value(point):
        values = problem.statement.values() | point
        found = (each for row in program.constraints for each in instances(row, values))
        if all(HOLDS[sign](left, right) for left, sign, right in found):
            return evaluate(program.objective, values)
        return np.inf

    best, draw = dict(answer.values), random.Random(0)
    assert value(best) == answer.objective
    for _ in range(3):
        step = answer.objective * 0 + draw.choice([1, 2]) / type(answer.objective)(4)
        x = [each + step * draw.randint(-1, 1) for each in best["x"]]
        s, v = (best[name] + step * draw.randint(-1, 1) for name in "sv")
        assert value({"x": x, "s": s, "v": v}) >= answer.objective
    for substitute in (True, False):
        dual = dual_of(problem.primal(), derive_dual(problem.formulation, True, substitute))
        found = solve_exact(dual)
        assert found.objective == -answer.objective
        x, _, _ = dual.to_primal(found.x, found.lam, found.nu)
        assert problem.primal().objective(x.astype(float)) == pytest.approx(answer.objective)
    assert solve_exact(problem.dual()).objective == -answer.objective


@pytest.mark.parametrize("term", TERMS)
def test_each_term(term):
    is_right(typed([term, "c'x + s - v"], []))


@pytest.mark.parametrize("row", ROWS)
def test_each_row(row):
    is_right(typed(["c'x - s + v"], [row]))


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 50))]
)
def test_random_problems(seed):
    draw = random.Random(seed)
    problem = typed(draw.sample(TERMS, 3), draw.sample(ROWS, 2))
    try:
        is_right(problem)
    except InfeasibleError:
        with pytest.raises(UnboundedError):
            solve_exact(problem.dual())


def test_least_squares_with_signs_has_the_right_dual():
    X, t = np.array([[2, 1], [1, 3]]), np.array([3, -2])
    problem = parse("min 1/2 ||X w - t||^2 st w >= 0", X=X, t=t)
    assert solve(problem.dual(), "active-set").objective == pytest.approx(-4.9)
    w = variable("w", 2)
    square = half_square(matrix("X", X) @ w - constant("t", t))
    unlifted = minimise(square, [w], [nonnegative(w, "mu")])
    assert solve(qp_of(derive_dual(unlifted).dual), "active-set").objective == pytest.approx(-4.9)


def test_cross_terms_give_the_matrix_of_the_books():
    qp = parse("min x^2 + x y + 2y^2 - 3x + 7 st x + y >= 1").primal()
    expected = QP(P=[[2, 1], [1, 4]], c=[-3, 0], d=7, G=[[-1, -1]], h=[-1])
    for name in "PcdGh":
        assert np.array_equal(getattr(qp, name), getattr(expected, name))


def test_a_matrix_of_unknowns():
    text = "min sum_ij c_ij x_ij st sum_j x_ij <= s_i; sum_i x_ij = d_j; x >= 0"
    answer = solve_exact(parse(text, c=[[1, 4], [2, 3]], s=[3, 5], d=[4, 2]))
    assert [answer.values[f"x{at}"] for at in (11, 12, 21, 22)] == [3, 0, 1, 2]
