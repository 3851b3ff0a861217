import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import svmqp
from svmqp import InputError, Model, SolverError, data, fit, hard_margin, soft_margin
from svmqp.kernels import RBF, Linear, Polynomial, Precomputed, Sigmoid

TRIANGLE = [[0, 0], [2, 0], [0, 2]]
STORED = Path(__file__).with_name("model_format_1.npz")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.npz"


def rewritten(path, **changes):
    with np.load(STORED) as archive:
        arrays = dict(archive)
    values = json.loads(arrays["values"].item())
    for name, value in changes.items():
        (arrays if name in arrays else values)[name] = value
    np.savez(path, **arrays | {"values": json.dumps(values)})
    return path


def test_the_stored_example_opens():
    model = Model.load(STORED)
    assert (*model.w, model.b, *model.alpha) == pytest.approx((1, 1, -1, 1, 0.5, 0.5))
    assert model.predict([[0, 0], [3, 3]]).tolist() == ["no", "yes"]
    assert model.report.passed and model.svm.is_hard and model.backend == "smo"


@pytest.mark.parametrize("form", ["primal", "dual"])
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(degree=2), RBF(gamma=0.7), Sigmoid()])
def test_a_model_comes_back_bit_for_bit(path, kernel, form):
    X, y = data.moons(m=20)
    svm = soft_margin(X, y, np.where(y > 0, 2, 3), kernel=kernel).projected()
    model = fit(svm, form=form)
    model.save(path)
    loaded = Model.load(path)
    assert np.array_equal(loaded.decision_function(X + 0.1), model.decision_function(X + 0.1))
    assert np.array_equal(loaded.alpha, model.alpha) and str(loaded) == str(model)


@pytest.mark.parametrize(
    "y",
    [
        [True, False, False],
        [7, 2, 2],
        ["é", "<b>", "<b>"],
        pd.Series(["a", 1, 1]),
        np.array([b"a", b"b", b"b"]),
    ],
)
def test_labels_and_columns_come_back(path, y):
    X = pd.DataFrame(TRIANGLE, columns=["height", "age"])
    fit(hard_margin(X, y, positive=y[0]), "smo").save(path)
    model = Model.load(path)
    assert model.predict(X).tolist() == list(y) and model.w == pytest.approx([-1, -1])
    with pytest.raises(InputError, match="same columns"):
        model.predict(X.rename(columns={"age": "weight"}))


def test_fractions_stay_exact(path):
    fit(hard_margin([Fraction(1, 3), 1], [-1, 1]), "smo").save(path)
    assert svmqp.solve_exact(Model.load(path).svm).b == -2


def test_a_gram_matrix_comes_back(path):
    fit(hard_margin([[1, 3], [3, 9]], [-1, 1], kernel=Precomputed()), "smo").save(path)
    assert Model.load(path).decision_function([4, 12]) == pytest.approx([2])


def test_a_kernel_of_ones_own_is_asked_for_and_checked(path):
    def shared_letters(a, b):
        return len(set(a) & set(b))

    fit(hard_margin(["ab", "cd"], [-1, 1], kernel=shared_letters), "smo").save(path)
    with pytest.raises(InputError, match=r"shared_letters.*kernel="):
        Model.load(path)
    assert Model.load(path, kernel=shared_letters).predict(["c"]).tolist() == [1]
    with pytest.raises(SolverError, match="fails its checks"):
        Model.load(path, kernel=lambda a, b: 2 * shared_letters(a, b))
    with pytest.raises(InputError, match="Leave out kernel"):
        Model.load(STORED, kernel=RBF())


@pytest.mark.parametrize(
    "change", [{"w": [1, 2]}, {"b": -0.5}, {"alpha": [1, 1, 0]}, {"X": np.multiply(TRIANGLE, 2)}]
)
def test_an_altered_answer_fails_its_check(path, change):
    with pytest.raises(SolverError, match="strict=False"):
        Model.load(rewritten(path, **change))
    assert not Model.load(path, strict=False).report.passed


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"model_format": 2}, "Upgrade"),
        ({"alpha": [1, 2]}, "alpha"),
        ({"w": [np.nan, 1]}, "NaN"),
        ({"y": [0, 1, 1]}, "damaged"),
        ({"kernel": {"kind": "Function"}}, "damaged"),
        ({"kernel": None}, "damaged"),
        ({"b": {"fraction": [1, 0]}}, "damaged"),
        ({"classes": np.array([{}, {}])}, "pickled"),
    ],
)
def test_a_damaged_file_is_refused(path, change, reason):
    with pytest.raises(InputError, match=reason):
        Model.load(rewritten(path, **change))


def test_other_files_are_refused(path):
    with pytest.raises(InputError, match="Check the name"):
        Model.load(path)
    hard_margin([1, 3], [-1, 1]).primal().save(path)
    with pytest.raises(InputError, match=r"QP\.load"):
        Model.load(path)


def test_a_label_that_needs_a_pickle_leaves_the_old_file(path):
    path.write_text("kept")
    with pytest.raises(InputError, match="without a pickle"):
        fit(hard_margin([1, 3], [Path("a"), Path("b")]), "smo").save(path)
    assert path.read_text() == "kept"
