"""`solve_exact` on an exercise, on the small Maros-Mészáros QPs and on SVMs, beside `solve`."""

import json
import os
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np

import svmqp
from benchmarks import table
from svmqp.kernels import Linear, Polynomial


def exercise() -> svmqp.QP:
    """Five variables, a dense P, three inequalities, one equality and x ≥ 0."""
    random = np.random.default_rng(0)
    B, G = random.integers(-3, 4, (5, 5)), random.integers(-3, 4, (3, 5))
    c = [Fraction(int(value), 3) for value in random.integers(-30, 10, 5)]
    return svmqp.QP(P=B.T @ B, c=c, G=G, h=[1, 2, 3], A=[[1] * 5], k=[4], lb=0)


def exercise_lines() -> Iterator[str]:
    yield from table.side_by_side(
        "a five-variable exercise, built and solved",
        {
            "solve_exact": lambda: svmqp.solve_exact(exercise()),
            "solve_exact, with uniqueness": lambda: svmqp.solve_exact(exercise()).to_dict(),
            "solve, in floats": lambda: svmqp.solve(exercise()),
        },
    )


def maros_meszaros_lines() -> Iterator[str]:
    folder = Path(os.environ.get("SVMQP_DATA", "")) / "maros_meszaros"
    for name in json.loads((folder / "optima.json").read_text()):
        qp = svmqp.QP.load(folder / f"{name}.npz")
        if len(qp.c) <= 100:
            calls = {
                "solve_exact, with uniqueness": lambda qp=qp: svmqp.solve_exact(qp).to_dict(),
                "solve, in floats": partial(svmqp.solve, qp),
            }
            yield from table.side_by_side(f"{name}, {len(qp.c)} variables", calls)


def svm_lines() -> Iterator[str]:
    y = np.resize([-1, 1], 200)
    X = np.random.default_rng(0).normal(size=(200, 10)) + 0.2 * y[:, None]
    for kernel in (Linear(), Polynomial(degree=2)):
        svm = svmqp.soft_margin(X, y, kernel=kernel)
        calls = {"solve_exact": partial(svmqp.solve_exact, svm), "fit": partial(svmqp.fit, svm)}
        yield from table.side_by_side(f"200 points of ten 17-digit floats, {kernel}", calls)


LINES = {
    "exact-exercise": exercise_lines,
    "exact-maros-meszaros": maros_meszaros_lines,
    "exact-svm": svm_lines,
}
