"""Problems with answers known from outside the library, shared by the tests."""

import csv
import json
import os
from dataclasses import dataclass, field
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from sklearn import datasets

import svmqp
from svmqp.kernels import Kernel, Linear, Polynomial, Precomputed, Sigmoid

BACKENDS = svmqp.available_backends()
FORMS = ("primal", "dual")


@dataclass(frozen=True)
class Exact:
    """A problem solved by hand. b is a pair for an interval, and alpha is None if not unique."""

    X: list
    y: list
    C: F | None
    w: list | None
    b: object
    alpha: list | None
    objective: F
    kernel: Kernel = field(default_factory=Linear)

    @property
    def b_interval(self):
        return self.b if isinstance(self.b, tuple) else (self.b, self.b)

    def svm(self):
        return svmqp.soft_margin(self.X, self.y, self.C or np.inf, kernel=self.kernel)


HALF = F(1, 2)
XOR = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1]
EXACT = {
    "two points": Exact([1, 3], [-1, 1], None, [1], -2, [HALF, HALF], HALF),
    "triangle": Exact(
        [[0, 0], [2, 0], [0, 2]], [-1, 1, 1], None, [1, 1], -1, [1, HALF, HALF], F(1)
    ),
    "idle point": Exact(
        [[0, 0], [2, 0], [2, 1]], [-1, 1, 1], None, [1, 0], -1, [HALF, HALF, 0], HALF
    ),
    "many alphas": Exact(
        [[0, 0], [2, -1], [2, 0], [2, 1]], [-1, 1, 1, 1], None, [1, 0], -1, None, HALF
    ),
    "interval": Exact(
        [-1, 1, 2], [-1, 1, 1], F(1, 8), [F(1, 4)], (HALF, F(3, 4)), [F(1, 8), F(1, 8), 0], F(7, 32)
    ),
    "w zero": Exact([0, 1, 2], [1, -1, 1], F(1), [0], 1, [HALF, 1, HALF], F(2)),
    "at C": Exact(
        [[1, 1], [1, -1], [-1, 0]],
        [1, 1, -1],
        F(3, 10),
        [F(3, 5), 0],
        F(2, 5),
        [F(3, 20), F(3, 20), F(3, 10)],
        F(21, 50),
    ),
    "xor": Exact(*XOR, F(1), [0, 0], (-1, 1), [1, 1, 1, 1], F(4)),
    "xor kernel": Exact(*XOR, None, None, 0, [F(1, 8)] * 4, F(1, 4), Polynomial(degree=2)),
}

CASE_FOLDER = Path(__file__).parent / "cases"
CASES = {case["file"][:-4]: case for case in json.loads((CASE_FOLDER / "index.json").read_text())}
REFUSALS = {
    "kernel_not_psd": svmqp.NotConvexError,
    "not_separable": svmqp.NotSeparableError,
    "single_class": svmqp.InputError,
    "C_not_positive": svmqp.InputError,
}


def case_svm(name):
    """The problem of one of the hard cases."""
    case = CASES[name]
    with (CASE_FOLDER / case["file"]).open() as file:
        table = np.array(list(csv.reader(file))[1:], dtype=float)
    kernels = {"linear": Linear, "poly": Polynomial, "sigmoid": Sigmoid, "precomputed": Precomputed}
    X, y = table[:, :-1].astype(case.get("dtype", float)), table[:, -1]
    C = np.inf if case["C"] is None else case["C"]
    return svmqp.soft_margin(X, y, C, kernel=kernels[case["kernel"]](**case["params"]))


def assert_solves_case(name, solve):
    """`solve(svm)` gives the model, or the refusal, that the case expects."""
    expected = CASES[name]["expected"]
    if "refusal" in expected:
        with pytest.raises(REFUSALS[expected["refusal"]]):
            solve(case_svm(name))
        return
    model = solve(case_svm(name))
    assert model.report.passed
    assert model.objective == pytest.approx(expected["objective"], rel=1e-7, abs=0)
    interval = expected.get("b_interval") or [expected["b"]] * 2
    assert model.b_interval == pytest.approx(interval, rel=1e-6, abs=1e-8)
    assert model.on_margin.tolist() == expected["rows_on_margin"]
    if "w" in expected:
        assert model.w == pytest.approx(expected["w"], rel=1e-6, abs=1e-10)


def blobs(m=40, n=2, gap=6.0, seed=0):
    """Two Gaussian clouds, `gap` apart. The default is separable, and a gap of 1.5 is not."""
    rng = np.random.default_rng(seed)
    y = np.where(np.arange(m) % 5 < 2, 1.0, -1.0)
    return rng.normal(size=(m, n)) + y[:, None] * gap / 2 / np.sqrt(n), y


def awkward_problems():
    """Each kind of input that upsets a plain solver, by name."""
    X, y = blobs()
    mixed, _ = blobs(gap=1.5)
    wine, cancer = datasets.load_wine(), datasets.load_breast_cancer()
    lone = np.vstack([blobs(500, gap=0)[0], [[4, 4]]]), np.arange(501) == 500
    problems = {
        "cancer": (cancer.data, cancer.target, 1),
        "wine": (wine.data, wine.target == 1, 1),
        "wine hard": (wine.data, wine.target == 1, np.inf),
        "duplicates": (np.tile(mixed, (3, 1)), np.tile(y, 3), 1),
        "both labels": (np.vstack([X, X[0]]), np.append(y, -y[0]), 1),
        "constant columns": (np.column_stack([mixed, np.full((40, 2), [0, 1e5 / 3])]), y, 1),
        "wide": (*blobs(10, 200, gap=1), np.inf),
        "one against 500": (*lone, 1),
        "one against 500 hard": (*lone, np.inf),
    }
    for C in (np.inf, 1):
        problems[f"shifted, C={C}"] = (X + 1e6, y, C)
        for scale in (1e-6, 1e-3, 1e3, 1e6):
            problems[f"times {scale:g}, C={C}"] = (X * scale, y, C)
    for C in (1e-6, 1e-3, 1e4, 1e8):
        problems[f"separable, C={C:g}"] = (X, y, C)
        problems[f"overlapping, C={C:g}"] = (mixed, y, C)
    return {name: svmqp.soft_margin(*problem) for name, problem in problems.items()}


def public_data(relative):
    """The path of a public data file. The test is skipped where it is absent."""
    path = Path(os.environ.get("SVMQP_DATA", "SVMQP_DATA")) / relative
    if not path.exists():
        pytest.skip(f"needs {relative} in the folder that SVMQP_DATA names")
    return path
