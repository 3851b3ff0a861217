"""pandas arguments are matched by label, so their order does not change the answer."""

import numpy as np
import pandas as pd
import pytest

import svmqp
import svmqp.homework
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


# By hand, the hard margin on these points has w = (1, 1/2), b = −1 and α = (5, 4, 1, 0)/8.
TALL = X.assign(v=[0, 0, 4, 3])
F = [-1, 1, 1, 3.5]


def test_an_answer_to_a_qp_is_matched_with_its_variables_and_rows():
    G = pd.DataFrame({"a": [-1, 0], "b": [0, -1]}, index=["low a", "low b"])
    qp = QP(P=np.diag([2, 4]), G=G, h=[-1, -3])
    x, lam = pd.Series({"b": 3, "a": 1}), pd.Series({"low b": 12, "low a": 2})
    assert svmqp.check_kkt(qp, x, lam) and svmqp.check(qp, x=x, lam=lam)
    assert qp.objective(x) == qp.lagrangian(x, lam) == pytest.approx(qp.dual_function(lam)) == 19


@pytest.mark.parametrize("build", [svmqp.soft_margin, problems.origin_svm])
def test_multipliers_are_matched_with_the_points(build):
    problem = build(TALL, Y, 10)
    alpha = pd.Series(svmqp.fit(problem).alpha, index=X.index)[ORDER]
    assert svmqp.homework.mark(problem, {"alpha": alpha}, {"alpha": 1}).total == 1
    assert not svmqp.check(problem, alpha=alpha.to_numpy())


@pytest.mark.parametrize("index", [list("pqrs"), [7, 3, 9, 4]])
def test_new_kernel_values_are_matched_with_the_training_points(index, tmp_path):
    K = (TALL @ TALL.T).set_axis(index).set_axis(index, axis=1)
    svmqp.fit(svmqp.hard_margin(K, Y.to_numpy(), kernel=Precomputed())).save(tmp_path / "m.npz")
    assert svmqp.Model.load(tmp_path / "m.npz").decision_function(K.iloc[:, ::-1]) == pytest.approx(
        F
    )
    regression = svmqp.fit(problems.svr(K, F, 100, 0, kernel=Precomputed()))
    assert regression.predict(K.iloc[:, ::-1]) == pytest.approx(F)


def test_new_points_are_matched_with_the_features():
    swapped, svm, theory = TALL[["v", "u"]], svmqp.hard_margin(TALL, Y), svmqp.theory
    for model in (svmqp.fit(svm), svmqp.solve_exact(svm)):
        assert model.decision_function(swapped) == pytest.approx(F)
    assert svmqp.fit(svm).decision_function(swapped.loc["r"]) == pytest.approx([1])
    for model in (theory.perceptron(TALL, Y), theory.gaussian_discriminant(TALL, Y)):
        assert model.decision_function(swapped) == pytest.approx(
            TALL.to_numpy() @ model.w + model.b
        )
    distances = theory.signed_distance(TALL, pd.Series({"v": 0.5, "u": 1}), -1)
    assert distances == pytest.approx(np.divide(F, 1.25**0.5))
    assert svmqp.kernels.RBF(gamma=1)(TALL, swapped).diagonal().tolist() == [1] * 4
    path = theory.path_C(svmqp.soft_margin(TALL, Y))
    assert path.validation_errors(swapped, Y[::-1])["errors"][-1] == 0


@pytest.mark.parametrize("verb", [svmqp.solve, svmqp.solve_exact])
def test_an_entry_of_a_result_is_found_by_its_name(verb):
    assert verb(problems.lasso(np.eye(2), [1, 2], 0.5)).values["w2"] == pytest.approx(1.5)
