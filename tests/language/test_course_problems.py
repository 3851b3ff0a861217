"""Exercises that courses set, typed as they stand, with the answers that the courses give."""

from fractions import Fraction as F

import numpy as np
import pytest

import svmqp
from svmqp import parse, solve, solve_exact

X9, Y9 = [[0, 0], [2, 0], [0, 2], [3, 3]], [-1, 1, 1, 1]
KERNEL = "hard margin, K = (1 + x·z)²: "

SVMS = {
    "SVM: (1,2)+, (2,2)+, (0,0)−, (−2,3)−, C = 1": {
        "alpha": [F(26, 49), 0, F(18, 49), F(8, 49)],
        "w": [F(6, 7), F(4, 7)],
        "b": -1,
    },
    "hard margin: 0+, 1−, 2−": {"w": [-2], "b": 1, "alpha": [2, 2, 0]},
    "hard margin: (0,0)−, (2,0)+, (0,2)+": {"w": [1, 1], "b": -1},
    "hard margin: (2,2)+, (4,4)+, (4,0)+, (0,0)−, (2,0)−, (0,2)−": {"w": [1, 1], "b": -3},
    KERNEL + "(1,1)+, (−1,−1)+, (1,−1)−, (−1,1)−": {"alpha": [F(1, 8)] * 4, "b": 0},
    "soft margin: (1,1)+, (1,−1)+, (−1,0)−": {"w": [1, 0]},
}
PROGRAMS = [
    (
        "min ½‖w‖² + (C/2)Σξᵢ² with yᵢ(w·xᵢ + b) = 1 − ξᵢ",
        {"X": X9, "y": Y9, "C": 1},
        {"w": [F(5, 21)] * 2, "b": F(-2, 21), "objective": F(19, 21)},
    ),
    ("min 2x + y with |x| ≤ 1, x + y ≥ 0, y ≥ 0", {}, {"x": -1, "y": 1, "objective": -1}),
    (
        "max 8x − x² + 4y − y² with x + y ≤ 2 and x, y ≥ 0",
        {},
        {"x": 2, "y": 0, "objective": 12, "lam1": 4},
    ),
    (
        "max x₁ + x₂ with x₁ + 2x₂ ≤ 4, 3x₁ + x₂ ≤ 6, x ≥ 0",
        {},
        {"x1": F(8, 5), "x2": F(6, 5), "objective": F(14, 5), "lam1": F(2, 5), "lam2": F(1, 5)},
    ),
    ("min x₁ + x₃ with x₁ + 2x₂ ≤ 5, x₁ + 2x₃ = 6, x ≥ 0", {}, {"x1": 0, "x3": 3, "objective": 3}),
    (
        "min ½‖x − a‖² with ‖x‖₁ ≤ 1, a = (1, ½, −¼)",
        {},
        {"x": [F(3, 4), F(1, 4), 0], "lam1": F(1, 4)},
    ),
    ("min x² + 2y² with x + y ≥ 3", {}, {"x": 2, "y": 1, "lam1": 4, "objective": 6}),
    (
        "min ½‖x − t‖² with x₁ ≤ x₂ ≤ x₃ ≤ x₄, t = (1, 4, 2, 6)",
        {},
        {"x": [1, 3, 3, 6], "objective": 1},
    ),
    ("min ½‖x − t‖² + Σ|xᵢ₊₁ − xᵢ|", {"t": (1, 4, 2, 6)}, {"x": [2, 3, 3, 5], "objective": 5}),
    (
        "min ½‖Xw − t‖² + ‖w‖₁ + ½‖w‖², X = [1 0; 1 1; 1 2], t = (1, 2, 2)",
        {},
        {"w": [F(3, 5), F(8, 15)], "objective": F(59, 30)},
    ),
]
EVERY = [(text, {}, expected) for text, expected in SVMS.items()] + PROGRAMS
BACKENDS = [name for name in svmqp.available_backends() if name not in ("smo", "ipm")]


@pytest.mark.parametrize(("text", "data", "expected"), EVERY)
def test_the_exact_answer_is_the_courses(text, data, expected):
    answer = solve_exact(parse(text, **data))
    for name, value in expected.items():
        assert np.array(getattr(answer, name)).tolist() == value


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("text", "data", "expected"), EVERY)
def test_every_backend_gives_it(text, data, expected, backend):
    for form in ("primal", "dual") if backend == "active-set" else ("primal",):
        answer = svmqp.fit(parse(text, **data), backend, form=form)
        for name, value in expected.items():
            assert getattr(answer, name) == pytest.approx(np.array(value, float), abs=1e-6)


@pytest.mark.parametrize(("text", "data", "expected"), PROGRAMS)
def test_what_is_printed_is_the_same_problem(text, data, expected):
    problem = parse(text, **data)
    for printed in (str(problem), problem.to_latex()):
        again = parse(printed)
        assert str(again) == str(problem)
        for name in "PcdGhAk":
            assert np.array_equal(getattr(again.primal(), name), getattr(problem.primal(), name))


def test_the_support_vectors_of_seven_points():
    svm = parse(KERNEL + "(1,0)−, (0,1)−, (0,−1)−, (−1,0)+, (0,2)+, (0,−2)+, (−2,0)+")
    margins = solve_exact(svm).decision_function(svm.X) * svm.y
    assert np.count_nonzero(margins == 1) == 5


def test_an_infeasible_program_has_an_unbounded_dual():
    problem = parse("min x₁ + x₃ with x₁ + 2x₂ ≤ −5, x₁ + 2x₃ = 6, x ≥ 0")
    with pytest.raises(svmqp.InfeasibleError):
        solve(problem, "active-set")
    with pytest.raises(svmqp.UnboundedError):
        solve_exact(problem.dual())


def test_the_dual_of_squared_slacks_has_q_plus_i_over_c():
    text = "min ½‖w‖² + (C/2)Σξᵢ² with yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ"
    dual, signed = parse(text, X=X9, y=Y9, C=4).dual(), np.array(X9) * np.c_[Y9]
    assert dual.variable_names == ("α1", "α2", "α3", "α4")
    assert np.array_equal(dual.P, signed @ signed.T + np.eye(4) / 4)


def test_the_dual_of_a_definite_qp_has_the_inverse():
    Q, A, b, c = np.array([[2, 1], [1, 1]]), np.array([[1, 2], [3, -1], [0, 1]]), [1, 2, 3], [1, -4]
    dual = parse("min ½xᵀQx + cᵀx with Ax ≤ b", Q=Q, A=A, b=b, c=c).dual()
    assert pytest.approx(A @ np.linalg.inv(Q) @ A.T) == dual.P
    assert dual.c == pytest.approx(b + A @ np.linalg.solve(Q, c))
