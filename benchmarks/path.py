"""The whole path over C, with its check, beside fits on a grid."""

from collections.abc import Iterator

import numpy as np
from sklearn.svm import SVC

import svmqp
from benchmarks import table, workloads
from svmqp import theory
from svmqp.kernels import RBF


def path_lines() -> Iterator[str]:
    work = workloads.moons(500, 1)
    X, y = work.X, work.y
    yield from table.side_by_side(
        "moons, 500, RBF, C up to 1,000",
        {
            "path_C, every C": lambda: theory.path_C(
                svmqp.soft_margin(X, y, kernel=RBF(gamma=1)), up_to=1000
            ),
            "scikit-learn, 100 fits": lambda: [
                SVC(C=C, gamma=1).fit(X, y) for C in np.logspace(-3, 3, 100)
            ],
        },
    )


LINES = {"path": path_lines}
