from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

import svmqp
from svmqp import problems
from svmqp.kernels import RBF
from svmqp.problems import ProblemModel
from tests.named.examples import EXAMPLES, X


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_model_comes_back_with_its_fractions(name, tmp_path):
    problem, expected = EXAMPLES[name]
    svmqp.fit(problem, "active-set").save(tmp_path / "model")
    model = ProblemModel.load(tmp_path / "model")
    assert model.objective == pytest.approx(expected["objective"])
    assert svmqp.solve_exact(model.problem).objective == expected["objective"]


def test_labels_columns_and_a_kernel_of_ones_own(tmp_path):
    table = pytest.importorskip("pandas").DataFrame(X, columns=["a", "b"])
    words, path = ["z", "y", "y", "y"], tmp_path / "model"

    def kernel(x, z):
        return np.exp(-abs(x - z).sum())

    svmqp.fit(problems.squared_hinge(table, words, 9, kernel=kernel, positive="y")).save(path)
    with pytest.raises(svmqp.InputError, match="Give it again"):
        ProblemModel.load(path)
    with pytest.raises(svmqp.SolverError, match="fails its checks"):
        ProblemModel.load(path, kernel=RBF())
    with pytest.raises(svmqp.InputError, match=r"ProblemModel\.load"):
        svmqp.Model.load(path)
    model = ProblemModel.load(path, kernel=kernel)
    assert model.predict(table).tolist() == words
    assert model.predict(table[["b", "a"]]).tolist() == words
    with pytest.raises(svmqp.InputError, match="columns"):
        model.predict(table.rename(columns={"b": "c"}))


def test_a_stored_model_of_format_1_opens():
    model = ProblemModel.load(Path(__file__).parent / "svr_format_1.npz")
    assert model.problem.arguments["epsilon"] == F(1, 2)
    assert model.predict([5]) == pytest.approx([5])
