"""Data to learn from: your own files, the lecture sets, and four real data sets.

Read reader.py first: it tells the format of a file, and passes it on.
"""

from svmqp.data.dataset import Dataset
from svmqp.data.images import deskew, shift, virtual_support_vectors
from svmqp.data.mnist import load_mnist
from svmqp.data.public import Proteins, load_digits, load_proteins, load_usps
from svmqp.data.reader import read
from svmqp.data.synthetic import (
    circles,
    degenerate,
    moons,
    outlier,
    overlapping,
    quadratic,
    separable,
    xor,
)

__all__ = [
    "Dataset",
    "Proteins",
    "circles",
    "degenerate",
    "deskew",
    "load_digits",
    "load_mnist",
    "load_proteins",
    "load_usps",
    "moons",
    "outlier",
    "overlapping",
    "quadratic",
    "read",
    "separable",
    "shift",
    "virtual_support_vectors",
    "xor",
]
