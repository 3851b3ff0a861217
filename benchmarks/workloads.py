"""The data and the parameters of each benchmark."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.preprocessing import MinMaxScaler


@dataclass(frozen=True)
class Work:
    """A γ of None means the linear kernel. Where there is a test set, predicting it is timed."""

    X: np.ndarray
    y: np.ndarray
    C: float
    gamma: float | None = None
    test: tuple[np.ndarray, np.ndarray] | None = None


def linear(m: int, n: int = 30, C: float = 1) -> Work:
    X, y = datasets.make_classification(m, n, n_informative=n // 3, flip_y=0.03, random_state=0)
    return Work(X, y, C=C)


def bag_of_words(m: int, n: int, C: float) -> Work:
    """Which of n words occur in texts of 40. Two topics bend Zipf's law, and 3% are mislabelled."""
    random = np.random.default_rng(0)
    y, rates = random.integers(2, size=m), random.lognormal(0, 0.5, (2, n)) / np.arange(2, n + 2)
    X = random.poisson(40 * (rates / rates.sum(axis=1, keepdims=True))[y]) > 0
    return Work(X.astype(float), y ^ (random.random(m) < 0.03), C=C)


def moons(m: int, gamma: float | None) -> Work:
    return Work(*datasets.make_moons(m, noise=0.25, random_state=0), C=10, gamma=gamma)


def mnist_parity() -> Work:
    X, digits = _mnist("train", 10_000)
    return Work(X, digits % 2, C=10, gamma=0.02)


def mnist() -> Work:
    return Work(*_mnist("train"), C=10, gamma=0.02, test=_mnist("test"))


def a9a() -> Work:
    return Work(*_libsvm("a9a"), C=1, gamma=0.05)


def usps() -> Work:
    train, test = (np.loadtxt(data_path(f"usps/zip.{part}.gz")) for part in ("train", "test"))
    return Work(train[:, 1:], train[:, 0], C=10, gamma=1 / 128, test=(test[:, 1:], test[:, 0]))


def svmguide1(scaled: bool, C: float, gamma: float) -> Work:
    (X, y), (Z, labels) = _libsvm("svmguide1"), _libsvm("svmguide1.t")
    if scaled:
        scaler = MinMaxScaler((-1, 1)).fit(X)
        X, Z = scaler.transform(X), scaler.transform(Z)
    return Work(X, y, C=C, gamma=gamma, test=(Z, labels))


def _mnist(part: str, m: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    with np.load(data_path("mnist.npz")) as file:
        return file[f"X_{part}"][:m].reshape(-1, 784) / 255, file[f"y_{part}"][:m]


def _libsvm(name: str) -> tuple[np.ndarray, np.ndarray]:
    X, y = datasets.load_svmlight_file(data_path(f"libsvm/{name}"))
    return X.toarray(), y


def data_path(relative: str) -> Path:
    """A file of the public data."""
    path = Path(os.environ.get("SVMQP_DATA", "SVMQP_DATA")) / relative
    if not path.exists():
        raise FileNotFoundError(f"needs {relative} in the folder that SVMQP_DATA names")
    return path
