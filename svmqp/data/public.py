"""Real data sets: two of handwritten digits, and one of protein sequences."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from svmqp.arrays import ReadOnly, frozen
from svmqp.data.dataset import Dataset
from svmqp.data.download import Remote, fetch
from svmqp.data.reader import read
from svmqp.data.source import load, text_lines

_ESL = "https://hastie.su.domains/ElemStatLearn/datasets/"
_PROTR = (
    "https://raw.githubusercontent.com/cran/protr/"
    "64e9940fc9d1f054e096374932f152243700ec37/inst/protseq/"
)
REMOTES = {
    "train": Remote(
        "usps/zip.train.gz",
        _ESL + "zip.train.gz",
        "cd7791e70e70474a5b44a4eb8110bb783c1dc79481339af2a17b5e082750a588",
    ),
    "test": Remote(
        "usps/zip.test.gz",
        _ESL + "zip.test.gz",
        "e8f9c71feee19e5e6bb403a737b14f190a979bb214fe9e4a034ef80fc65aab0a",
    ),
    "extracellular": Remote(
        "protein/extracell.fasta",
        _PROTR + "extracell.fasta",
        "3c069e2dc9e051052029a0e2df5197c427e9ce8c61e94867a39bb205b23deba0",
    ),
    "mitochondrial": Remote(
        "protein/mitochondrion.fasta",
        _PROTR + "mitochondrion.fasta",
        "3bbcaa4ae010f834c92c5a11bac87ddbac5e79e0b407171d2267bbbc95a8f0b9",
    ),
}
_USPS_CREDIT = "Le Cun et al., AT&T; distributed with The Elements of Statistical Learning."
_DIGITS_CREDIT = "Alpaydin and Kaynak, UCI Machine Learning Repository; shipped with scikit-learn."
_PROTEINS_CREDIT = "Chou and Shen (2008), from the R package protr (BSD-3)."
_DIGITS_TRAIN = 1347  # three quarters


@dataclass(frozen=True, eq=False, repr=False)
class Proteins(ReadOnly):
    """Protein sequences, labelled by where in the cell they are found.

    Attributes:
        sequences: One string of amino acids for each protein.
        y: +1 for an extracellular protein, and −1 for a mitochondrial one.
        name: The name of the data set.
        credit: Whom to credit for it.

    >>> len(load_proteins().sequences)  # doctest: +SKIP
    632
    """

    sequences: tuple[str, ...]
    y: np.ndarray
    name: str
    credit: str

    def __repr__(self) -> str:
        return (
            f"{self.name}\n  +1 is extracellular ({np.sum(self.y > 0)} sequences) and -1 is "
            f"mitochondrial ({np.sum(self.y < 0)}).\n  Credit: {self.credit}"
        )


def load_usps() -> tuple[Dataset, Dataset]:
    """The USPS postal digits: 7,291 to train and 2,007 to test, 16 × 16 grey values in [−1, 1].

    The files are looked for in the folder SVMQP_DATA, then in a cache, and are then downloaded.
    Without a network, an `InputError` says which file to put where.

    >>> train, test = load_usps()  # doctest: +SKIP
    >>> train.X.shape, test.X.shape  # doctest: +SKIP
    ((7291, 256), (2007, 256))
    """

    def part(which: str) -> Dataset:
        data = fetch(REMOTES[which], _parse_usps)
        return _digits(f"USPS digits ({which})", data.X, data.y, data.lines, _USPS_CREDIT)

    return part("train"), part("test")


def load_digits() -> tuple[Dataset, Dataset]:
    """The 8 × 8 digits that scikit-learn ships, scaled to [−1, 1]: a stand-in for USPS offline.

    The first 1,347 are to train, and the last 450 to test.

    >>> train, test = load_digits()
    >>> train.X.shape, test.X.shape
    ((1347, 64), (450, 64))
    """
    from sklearn import datasets

    counts, y = datasets.load_digits(return_X_y=True)  # each pixel counts from 0 to 16
    X, lines = counts / 8 - 1, np.arange(1, len(y) + 1)

    def part(which: str, rows: slice) -> Dataset:
        return _digits(f"8x8 digits ({which})", X[rows], y[rows], lines[rows], _DIGITS_CREDIT)

    return part("train", slice(_DIGITS_TRAIN)), part("test", slice(_DIGITS_TRAIN, None))


def load_proteins() -> Proteins:
    """325 extracellular (+1) and 307 mitochondrial (−1) human proteins, found as `load_usps` is.

    >>> proteins = load_proteins()  # doctest: +SKIP
    >>> len(proteins.sequences), int(proteins.y.sum())  # doctest: +SKIP
    (632, 18)
    """
    outside = fetch(REMOTES["extracellular"], _parse_fasta)
    inside = fetch(REMOTES["mitochondrial"], _parse_fasta)
    y = frozen(np.repeat([1.0, -1.0], [len(outside), len(inside)]))
    return Proteins(outside + inside, y, "Human proteins", _PROTEINS_CREDIT)


def _digits(name: str, X: np.ndarray, y: np.ndarray, lines: np.ndarray, credit: str) -> Dataset:
    side = round(X.shape[1] ** 0.5)
    return Dataset(
        X=X,
        y=y,
        positive=None,
        feature_names=tuple(f"pixel {i},{j}" for i in range(side) for j in range(side)),
        label_name="digit",
        lines=lines,
        notes=(
            f"{len(X):,} images of {side} x {side} pixels, row by row, from -1 (paper) to 1 (ink).",
            "The label is the digit.",
        ),
        name=name,
        credit=credit,
    )


def _parse_usps(path: Path) -> tuple[Dataset, str]:
    data = read(path, label=0)
    # Copies differ in spaces and in how they write a number. Adding 0 turns −0 into 0.
    numbers = np.column_stack([data.y, data.X]) + 0.0 if data.y.dtype.kind == "i" else data.X
    return data, hashlib.sha256(numbers.astype("<f8").tobytes()).hexdigest()


def _parse_fasta(path: Path) -> tuple[tuple[str, ...], str]:
    lines, _ = text_lines(load(path, []), None)
    # In these files a header may stand in the middle of a line, and a sequence may hold spaces.
    records = " ".join(lines).split(">")[1:]
    sequences = tuple("".join(record.split()[1:]) for record in records)
    return sequences, hashlib.sha256("\n".join(sequences).encode()).hexdigest()
