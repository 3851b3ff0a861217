"""The MNIST digits."""

import hashlib
import os
from pathlib import Path

import numpy as np

from svmqp.data.dataset import Dataset
from svmqp.errors import InputError

TRAIN = 60_000
CREDIT = "LeCun, Cortes and Burges."

# The SHA-256 of the 70,000 images and then of their labels, a byte for each value.
DIGEST = "c2069063c1105f2bf96266aef1ff68c6e13bdda7a54e37bf19c16f1db24efc83"

_FORM = "X_train, y_train, X_test and y_test, with grey values from 0 to 255"


def load_mnist() -> tuple[Dataset, Dataset]:
    """MNIST: 60,000 digits to train and 10,000 to test, 28 × 28 grey values from 0 to 1 (ink).

    It is read from mnist.npz in the folder SVMQP_DATA. Failing that, scikit-learn fetches it from
    OpenML, once. Without a network, an `InputError` says which file to put where.

    >>> train, test = load_mnist()  # doctest: +SKIP
    >>> train.X.shape, test.y[:3]  # doctest: +SKIP
    ((60000, 784), array([7, 2, 1]))
    """
    folder = os.environ.get("SVMQP_DATA")
    own = Path(folder).expanduser() / "mnist.npz" if folder else None
    pixels, digits = _read(own) if own and own.is_file() else _download()

    def part(which: str, rows: slice) -> Dataset:
        y = digits[rows].astype(int)
        return Dataset(
            X=pixels[rows] / 255,
            y=y,
            positive=None,
            feature_names=tuple(f"pixel {i},{j}" for i in range(28) for j in range(28)),
            label_name="digit",
            lines=np.arange(len(y)),
            notes=(
                f"{len(y):,} images of 28 x 28 pixels, row by row, from 0 (paper) to 1 (ink).",
                "The label is the digit.",
            ),
            name=f"MNIST ({which})",
            credit=CREDIT,
        )

    return part("train", slice(TRAIN)), part("test", slice(TRAIN, None))


def _read(path: Path) -> tuple[np.ndarray, np.ndarray]:
    advice = f"Replace it with an archive of {_FORM}, or remove it."
    try:
        with path.open("rb") as stream, np.load(stream) as file:
            names = {name.lower(): name for name in file}  # Keras writes x_train
            X, y = (
                np.concatenate([file[names[f"{letter}_{part}"]] for part in ("train", "test")])
                for letter in "xy"
            )
        X, y = X.reshape(-1, 784), y.ravel()
        digest = hashlib.sha256(X.astype(np.uint8).tobytes() + y.astype(np.uint8).tobytes())
    except Exception as error:  # NumPy, zipfile and zlib each have their own
        raise InputError(f"Cannot read {str(path)!r}: {error!r}. {advice}") from error
    if digest.hexdigest() != DIGEST:
        raise InputError(f"{str(path)!r} differs from the published MNIST. {advice}")
    return X, y


def _download() -> tuple[np.ndarray, np.ndarray]:
    from sklearn.datasets import fetch_openml

    try:
        return fetch_openml(
            "mnist_784",
            version=1,
            data_home=os.environ.get("SVMQP_CACHE") or None,
            return_X_y=True,
            as_frame=False,
            n_retries=1,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot get MNIST from OpenML: {error}. Get it in another way, and save it as "
            f"mnist.npz in a folder that the environment variable SVMQP_DATA names. "
            f"It holds {_FORM}."
        ) from error
