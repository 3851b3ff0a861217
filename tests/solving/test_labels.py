"""pandas arguments are matched by label, so their order does not change the answer."""

import numpy as np
import pandas as pd
import pytest

import svmqp
from svmqp import QP, InputError, problems
from svmqp.kernels import Precomputed

X = pd.DataFrame({"u": [0, 2, 0, 3], "v": [0, 0, 2, 3]}, index=list("pqrs"))
Y = pd.Series([-1, 1, 1, 1], index=X.index)
ORDER = list("srpq")


def test_a_portfolio_matches_its_assets():
    covariance = pd.DataFrame(np.diag([0.01, 0.04, 0.09]), index=list("cab"), columns=list("cab"))
    returns = pd.Series({"a": 0.06, "b": 0.10, "c": 0.02})
    for matrix in (covariance, covariance[list("abc")]):
        assert svmqp.fit(problems.portfolio(matrix, returns, 0.08)).variance == pytest.approx(
            0.0325
        )


@pytest.mark.parametrize(
    "build",
    [
        svmqp.soft_margin,
        problems.squared_hinge,
        problems.svr,
        lambda X, t, C: problems.lasso(X, t),
        lambda X, y, C: svmqp.soft_margin((X @ X.T)[ORDER], y, C, kernel=Precomputed()),
    ],
)
def test_labels_targets_and_prices_follow_the_points(build):
    C = pd.Series([0.1, 0.2, 0.3, 0.4], index=X.index)
    plain = svmqp.fit(build(X, Y.to_numpy(), C.to_numpy())).objective
    assert svmqp.fit(build(X, Y[ORDER], C[ORDER[::-1]])).objective == pytest.approx(plain)


def test_a_qp_matches_its_variables_and_rows():
    G = pd.DataFrame({"cake": [1, 3], "bread": [2, 1]}, index=["flour", "oven"])
    c, h = pd.Series({"bread": -3, "cake": -2}), pd.Series({"oven": 15, "flour": 10})
    qp = QP(c=c, G=G, h=h, lb=0, ub=pd.Series({"cake": 100, "bread": 3.5}))
    assert svmqp.solve_exact(qp).values == {"bread": 3, "cake": 4}
    nearest = problems.projection(-c, G=G, h=h - 10)  # 2 bread + cake ≤ 0
    assert svmqp.fit(nearest).x == pytest.approx([-0.2, 0.4])


def test_labels_that_cannot_be_matched_are_refused():
    with pytest.raises(InputError, match=r"only y has the label 't'.*to_numpy"):
        svmqp.hard_margin(X, Y.rename({"s": "t"}))
    shuffled = X.reset_index(drop=True).iloc[[2, 0, 1, 3]]
    with pytest.raises(InputError, match="another order"):
        svmqp.hard_margin(shuffled, pd.Series([1, -1, 1, 1]))


def test_a_series_without_labels_of_its_own_goes_by_position():
    assert svmqp.hard_margin(X, pd.Series([-1, 1, 1, 1])).y.tolist() == [-1, 1, 1, 1]
