from fractions import Fraction as F

import numpy as np
import pytest

import svmqp
from svmqp import InputError, NotConvexError, problems
from svmqp.kernels import RBF, Sigmoid
from tests.named.examples import X, Y

V, MU = np.diag([1, 2, 4]), [1, 2, 3]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: problems.nu_svm(X, Y, 0.6), "0 < nu ≤ 1/2"),
        (lambda: problems.nu_svm(X, Y, 0), "0 < nu ≤ 1/2"),
        (lambda: problems.one_class(X, 1.5), "0 < nu ≤ 1"),
        (lambda: problems.one_class(X, np.nan), "0 < nu ≤ 1"),
        (lambda: problems.enclosing_ball(X, 0.2), "C ≥ 1/4"),
        (lambda: problems.enclosing_ball(X, [0.1] * 4), "sum is at least 1"),
        (lambda: problems.portfolio(V, MU, 3.1), "target ≤ 3"),
        (lambda: problems.portfolio(V, MU[:2], 1), "length 3"),
        (lambda: problems.portfolio([[1, 1], [0, 1]], [1, 2], 1), "covariance is not symmetric"),
        (lambda: problems.squared_hinge(X, Y, 0), "C > 0"),
        (lambda: problems.l1_svm(X, Y, [1, 1, -1, 1]), r"C\[2\] = -1"),
        (lambda: problems.svr(X, Y, 1, -0.1), "epsilon ≥ 0"),
        (lambda: problems.svr(X, [1, 2, np.nan, 4]), "t has NaN in row 3"),
        (lambda: problems.lasso(X, Y, -1), "penalty ≥ 0"),
        (lambda: problems.lasso(X, Y[:3]), "one target for each point"),
        (lambda: problems.origin_svm(X, Y[:3]), "4 rows and y has 3"),
        (lambda: problems.projection([1, 2], G=[[1, 2, 3]], h=1), "2 columns"),
        (lambda: problems.one_class(np.arange(5001), kernel=RBF()), "5,000 points"),
        (lambda: problems.lasso(*[np.ones(200_001)] * 2), "200,000 points"),
        (lambda: problems.one_class(np.arange(5001)).dual(), "5,000 points"),
        (lambda: svmqp.solve_exact(problems.one_class(np.arange(2000))), "600 variables"),
        (lambda: svmqp.fit(problems.lasso(X, Y), "smo"), "structure of an SVM"),
        (lambda: svmqp.fit(problems.lasso(X, Y), working_set=True), "for an SVM"),
    ],
)
def test_a_sentence_says_what_is_possible(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_what_is_not_convex_is_refused():
    with pytest.raises(NotConvexError, match="the mix"):
        problems.portfolio([[1, 2], [2, 1]], [1, 2], 1)
    with pytest.raises(NotConvexError, match="Choose another kernel"):
        problems.one_class([1, 2], kernel=Sigmoid())


@pytest.mark.parametrize(
    ("problem", "objective"),
    [
        (problems.nu_svm([0, 2, 3], [-1, 1, 1], 2 / 3), F(2, 9)),  # α = (1, 1, 0)/3
        (problems.one_class([1, 3], 1), 2),  # w is the mean
        (problems.enclosing_ball([0, 1, 2], 1 / 3), F(2, 3)),  # the variance
        (problems.portfolio(V, MU, 3), 2),
        (problems.portfolio([[1, 1], [1, 1]], [1, 2], 1.5), F(1, 2)),
        (problems.lasso([1, 2], [1, 1], 0), F(1, 10)),
        (problems.projection([1, 2]), 0),
        (problems.projection([1, 2], G=np.eye(2), h=[np.inf, 1]), F(1, 2)),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_end_of_a_range_is_possible(problem, objective):
    exact, report = svmqp.solve_exact(problem), svmqp.certify(problem)
    assert abs(exact.objective) == objective
    assert report.passed
    assert report.primal_objective == pytest.approx(exact.objective)


def test_an_offset_without_an_upper_end_takes_its_lower_one():
    for solver in (svmqp.fit, svmqp.solve_exact):
        answer = solver(problems.one_class([1, 3], 1))
        assert (answer.rho, *answer.rho_interval) == pytest.approx((6, 6, np.inf))
        assert "ρ is not unique" in str(answer)
