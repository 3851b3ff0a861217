"""MNIST with deskewing and virtual support vectors, after DeCoste and Schölkopf (2002)."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
from scipy.ndimage import gaussian_filter
from sklearn.preprocessing import normalize

import svmqp
from benchmarks import table, workloads
from benchmarks.contenders import Answer
from benchmarks.measure import Measurement, measure
from benchmarks.workloads import Work
from svmqp.data import deskew, virtual_support_vectors

FOUR = [(-1, 0), (1, 0), (0, -1), (0, 1)]
EIGHT = [*FOUR, *product((-1, 1), repeat=2)]
SHIFTS = {4: FOUR, 8: EIGHT, 12: [*EIGHT, *((2 * down, 2 * right) for down, right in FOUR)]}

# A trial trains on the first of these training images, and counts its errors on the second.
TRAINED_ON, HELD_OUT = slice(15_000), slice(40_000, None)


@dataclass(frozen=True)
class Recipe:
    """The kernel is (½ + ½x·z)^degree, and `blur` is the σ of a Gaussian, in pixels."""

    degree: int = 9
    shifts: int = 4
    blur: float = 0

    def __str__(self) -> str:
        return f"degree {self.degree}, {self.shifts} shifts" + f", blur {self.blur}" * (
            self.blur > 0
        )

    def prepared(self, X: np.ndarray) -> np.ndarray:
        images = deskew(X).reshape(-1, 28, 28)
        gaussian_filter(images, (0, self.blur, self.blur), output=images, mode="constant")
        return normalize(images.reshape(len(X), -1), copy=False)


def train_twice(work: Work, recipe: Recipe) -> Answer:
    """Fit, and fit again on the support vectors and their shifts. `SVC` checks every pair."""
    assert work.test is not None
    classifier = svmqp.SVC(kernel="poly", degree=recipe.degree, gamma=0.5, coef0=0.5, C=2)
    X = recipe.prepared(work.X)
    first = classifier.fit(X, work.y).reports_
    X, y = virtual_support_vectors(X, work.y, classifier.support_, SHIFTS[recipe.shifts])
    second = classifier.fit(X, y).reports_
    wrong = classifier.predict(recipe.prepared(work.test[0])) != work.test[1]
    return Answer(errors=int(wrong.sum()), gap=max(r.relative_gap for r in (*first, *second)))


def on_test_set(recipe: Recipe) -> Iterator[str]:
    (result,) = measure(workloads.mnist, partial(train_twice, recipe=recipe))
    yield table.measured_line(f"all of MNIST, virtual support vectors, {recipe}", "svmqp", result)


def record() -> Iterator[str]:
    """The recipe that errs least on held-out training images meets the test set, once."""
    errors = {}
    for recipe, result in _trials():
        errors[recipe] = result.errors
        yield table.measured_line(f"held-out training images, {recipe}", "svmqp", result)
    yield from on_test_set(min(errors, key=errors.get))


def _trials() -> Iterator[tuple[Recipe, Measurement]]:
    full = workloads.mnist()
    held_out = full.X[HELD_OUT], full.y[HELD_OUT]
    work = replace(full, X=full.X[TRAINED_ON], y=full.y[TRAINED_ON], test=held_out)
    for changes in ({}, {"blur": 0.75}, {"degree": 5}, {"shifts": 8}, {"shifts": 12}):
        recipe, started = Recipe(**changes), time.perf_counter()
        answer = train_twice(work, recipe)
        seconds = time.perf_counter() - started
        yield recipe, Measurement(seconds, 1, None, answer.gap, answer.errors, len(held_out[1]))


LINES = {"mnist-virtual": partial(on_test_set, Recipe()), "mnist-record": record}
