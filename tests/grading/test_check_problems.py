"""check on the named problems. The optima are exact ones, found apart from this library."""

import numpy as np
import pytest

import svmqp
from svmqp import check, problems
from svmqp.grading import optima_of
from svmqp.kernels import RBF

A = [[0, 0], [2, 0], [0, 2], [3, 3]], [-1, 1, 1, 1]
KNOWN = {
    "squared_hinge": (
        (*A, 1),
        {"w": "(8, 8)/11", "b": "-7/11", "alpha": "(8, 4, 4, 0)/11", "objective": "8/11"},
    ),
    "origin_svm": (
        ([[1, 0], [0, 2], [3, 3]], [-1, 1, 1], np.inf),
        {"w": "(-1, 4/3)", "alpha": "(7/3, 0, 4/9)"},
    ),
    "nu_svm": ((*A, 0.25), {"w": "(1, 1)/8", "b": "-1/8", "rho": "1/8"}),
    "l1_svm": (([[0, 0], [2, 1], [3, 3]], [-1, 1, 1], 2), {"w": [1, 0], "b": -1}),
    "svr": (([0, 1, 2, 3], [0, 1, 1, 4], 1, 0.5), {"w": 1, "b": 0.3, "objective": 1.5}),
    "one_class": (([[1, 2], [2, 1], [3, 3], [4, 2]], 0.25), {"w": [1.5, 1.5]}),
    "enclosing_ball": (
        ([[0, 0], [4, 0], [1, 3], [2, 1]],),
        {"centre": [2, 1], "radius": "sqrt(5)", "alpha": "(1/4, 5/12, 1/3, 0)"},
    ),
    "lasso": (([[1, 0], [1, 1], [1, 2]], [1, 2, 2], 4), {"w": [0, 0.4]}),
    "portfolio": ((np.diag([1, 2, 4]), [1, 2, 3], 2.8), {"x": "(0, 1, 4)/5", "price": "14/5"}),
}


@pytest.mark.parametrize("name", KNOWN)
def test_a_wrong_part_is_blamed_alone(name):
    arguments, answer = KNOWN[name]
    problem = getattr(problems, name)(*arguments)
    assert check(problem, answer).parts == dict.fromkeys(answer, True)
    assert check(problem, svmqp.solve_exact(problem)) and optima_of(problem).has(**answer)
    for part, value in answer.items():
        report = check(problem, answer | {part: svmqp.grading.typed.floats(value) + 0.83})
        assert not report and report.parts == {key: key != part for key in answer}


def test_the_general_mistakes_are_named_by_block():
    arguments, answer = KNOWN["squared_hinge"]
    problem = problems.squared_hinge(*arguments)
    assert check(problem, answer | {"b": "7/11"}).mistakes == ("sign_of_b",)
    assert check(problem, answer | {"b": "7/11"}, offset="minus")
    assert check(problem, answer | {"alpha": "(4, 2, 2, 0)/11"}).mistakes == ("multipliers_halved",)
    assert check(problem, w=[0.727, 0.727], b=-0.636).mistakes == ("rounded",)


def test_a_kernel_has_no_w_to_check():
    x = np.linspace(0, 3, 12)
    problem = problems.svr(x, np.sin(2 * x), C=2, kernel=RBF(gamma=1))
    model = svmqp.fit(problem, form="dual")
    assert check(problem, model) and "w" not in check(problem, model).parts
    report = check(problem, alpha=model.alpha, alpha_star=model.alpha_star, b=model.b + 1)
    assert report.parts == {"b": False, "alpha": True, "alpha_star": True}
