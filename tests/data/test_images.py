"""The image transformations, and MNIST."""

from urllib.error import URLError

import numpy as np
import pytest

import svmqp
from svmqp import data
from svmqp.data import mnist
from tests.problems import public_data


def stroke(slant, row, column):
    r, c = np.mgrid[:28, :28]
    return np.exp(-(((r - row) / 4) ** 2) - ((c - column - slant * (r - row)) / 2) ** 2)


@pytest.mark.parametrize(("paper", "ink"), [(0, 1), (-1, 2), (0, 255)])
def test_deskewing_gives_the_upright_stroke_in_the_middle(paper, ink):
    X = np.array([stroke(0.6, 12, 16), stroke(-0.4, 15, 11)]).reshape(2, -1)
    upright = (data.deskew(paper + ink * X) - paper) / ink
    assert abs(upright - stroke(0, 13.5, 13.5).ravel()).max() < 0.08


def test_deskewing_a_blank_and_a_level_line():
    images = np.zeros((2, 3, 3))
    images[1, 0] = 1
    assert data.deskew(images) == pytest.approx(np.roll(images, 1, axis=1))


def test_a_shift_fills_with_paper_and_wraps_nothing():
    image = [[-1, 2, 3, 4, 5, 6, 7, 8, 9]]
    assert data.shift(image, down=1, right=-1).tolist() == [[-1, -1, -1, 2, 3, -1, 5, 6, -1]]
    assert data.shift(image, down=-5).tolist() == data.shift(image, right=4).tolist() == [[-1] * 9]


def test_virtual_support_vectors_teach_the_shift():
    X, y = np.array([stroke(0.5, 14, 14), stroke(-0.5, 14, 14)]).reshape(2, -1), ["\\", "/"]
    more, labels = data.virtual_support_vectors(X, y, [False, True])
    assert labels.tolist() == ["/"] * 5 and np.array_equal(more[0], X[1])
    places = [(13, 14), (15, 14), (14, 13), (14, 15)]
    assert more[1:] == pytest.approx(np.array([stroke(-0.5, *p).ravel() for p in places]), abs=1e-4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: data.deskew(np.ones((3, 257))), "not square"),
        (lambda: data.deskew([[np.nan]]), "NaN"),
        (lambda: data.shift(np.ones((1, 4)), 0.5), "whole numbers"),
        (lambda: data.virtual_support_vectors(np.ones((2, 4)), [1], [0]), "1 labels"),
        (lambda: data.virtual_support_vectors(np.ones((2, 4)), [1, 2], [2]), "support"),
        (lambda: data.virtual_support_vectors(np.ones((2, 4)), [1, 2], [0], (1, 0)), "not a shift"),
    ],
)
def test_bad_input_is_explained(call, cause):
    with pytest.raises(svmqp.InputError, match=cause):
        call()


@pytest.mark.slow
def test_mnist_has_the_published_counts():
    public_data("mnist.npz")
    train, test = data.load_mnist()
    assert train.X.shape == (60_000, 784) and (train.X.min(), train.X.max()) == (0, 1)
    assert np.bincount(test.y).tolist() == [980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009]


def test_mnist_comes_from_openml_where_there_is_no_file(monkeypatch, tmp_path):
    def offline(*_, **__):
        raise URLError("no route")

    monkeypatch.setenv("SVMQP_DATA", str(tmp_path))
    monkeypatch.setattr(mnist, "TRAIN", 2)
    served = np.full((3, 784), 255), np.array(["5", "0", "7"], dtype=object)
    monkeypatch.setattr("sklearn.datasets.fetch_openml", lambda *_, **__: served)
    train, test = data.load_mnist()
    assert (train.y.tolist(), test.y.tolist(), test.X.max()) == ([5, 0], [7], 1)
    monkeypatch.setattr("sklearn.datasets.fetch_openml", offline)
    with pytest.raises(svmqp.InputError, match=r"mnist\.npz.*SVMQP_DATA"):
        data.load_mnist()


def test_a_wrong_mnist_file_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("SVMQP_DATA", str(tmp_path))
    X, path = np.zeros((1, 28, 28)), tmp_path / "mnist.npz"
    np.savez(path, x_train=X, y_train=[1], x_test=X, y_test=[1])
    with pytest.raises(svmqp.InputError, match="differs"):
        data.load_mnist()
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(svmqp.InputError, match="Cannot read"):
        data.load_mnist()
