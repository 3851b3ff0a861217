"""Leave-one-out, and the bound on the expected risk that follows from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from svmqp.arrays import ArrayLike, ReadOnly, frozen
from svmqp.display.progress import progress
from svmqp.display.table import Displayed, Table
from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.solving.fit import fit
from svmqp.svm.model import Model
from svmqp.svm.problem import hard_margin
from svmqp.theory.counts import as_count
from svmqp.theory.perceptron import perceptron

Sampler = Callable[[int, np.random.Generator], tuple[ArrayLike, ArrayLike]]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LeaveOneOut(Displayed, ReadOnly):
    """`errors` are the points that the others misclassify. Only those in `refitted` can be.

    `rate` is their share of all `n_points`.

    >>> from svmqp import fit, hard_margin
    >>> leave_one_out(fit(hard_margin([-4, -3, 1, 6], [-1, -1, 1, 1]), "smo")).rate
    0.25
    """

    errors: np.ndarray
    refitted: np.ndarray
    n_points: int

    @property
    def rate(self) -> float:
        """The share of the points that are errors."""
        return len(self.errors) / self.n_points

    def blocks(self) -> Sequence[str | Table]:
        which = f" ({listing('point', self.errors + 1)})" if len(self.errors) else ""
        return [
            f"Leave-one-out errors: {len(self.errors)} of {self.n_points:,}{which}. "
            f"Points that needed a refit: {len(self.refitted)}."
        ]


def leave_one_out(model: Model) -> LeaveOneOut:
    """Classify each point by the SVM of all the others, refitting only where that SVM can differ.

    `model` is the SVM of all the points. Under a hard margin these are the essential support
    vectors. Under a soft margin they are the support vectors, and if none of those is free, the
    next point of each class, which may bound the interval of b. A sample of one class predicts that
    class.

    >>> from svmqp import fit, hard_margin
    >>> leave_one_out(fit(hard_margin([-4, -3, 1, 6], [-1, -1, 1, 1])))
    Leave-one-out errors: 1 of 4 (point 3). Points that needed a refit: 2.
    """
    if not (isinstance(model, Model) and model.report.passed):
        raise InputError("leave_one_out needs a model that passed its checks. Use svmqp.fit(svm).")
    refitted = model.essential_support if model.svm.is_hard else _may_move_soft_margin(model)
    with progress("Leaving out one point at a time"):
        wrong = np.array([_errs_without(model, i) for i in refitted], dtype=bool)
    return LeaveOneOut(errors=frozen(refitted[wrong]), refitted=refitted, n_points=len(model.yf))


def _may_move_soft_margin(model: Model) -> np.ndarray:
    points = model.support
    if len(model.at_bound) == len(model.support):
        for sign in (-1, 1):
            idle = np.setdiff1d(np.flatnonzero(model.svm.y == sign), model.support)
            points = np.union1d(points, idle[np.argsort(model.yf[idle])[:1]])
    return frozen(points)


def _errs_without(model: Model, i: int) -> bool:
    svm = model.svm
    others = np.arange(len(svm.y)) != i
    if svm.y[i] not in svm.y[others]:
        return True
    point = svm.X[[i]][:, others] if isinstance(svm.kernel, Precomputed) else svm.X[[i]]
    f = fit(svm.subset(others), model.backend, form=model.form).decision_function(point)[0]
    return bool((f > 0) != (svm.y[i] > 0))


def simulate_risk(
    draw: Sampler,
    sizes: Sequence[int],
    *,
    trials: int = 100,
    test_points: int = 2000,
    seed: int = 0,
    backend: str | None = None,
) -> Table:
    """Estimate both sides of E[risk after ℓ points] ≤ E[K of ℓ + 1 points]/(ℓ + 1).

    `draw(m, rng)` returns m independent points and their labels, from a distribution that a plane
    separates. K counts the essential support vectors of the hard margin. A sample of one class
    predicts that class and has K = 0. The perceptron learns from the same ℓ points. Each of the
    `trials` fits on `backend`, and measures the risk on `test_points` new ones. `seed` makes the
    run repeat. The bound is in Vapnik, Statistical Learning Theory (1998).

    The table has a row for each ℓ in `sizes`. "bound", "SVM" and "perceptron" are means over the
    trials, each followed by its standard error, as "bound ±". "unconverged" counts the trials in
    which the perceptron reached its limit of updates, and was tested as it then stood.

    >>> def draw(m, rng):
    ...     x = rng.uniform(-1, 1, (m, 1))
    ...     return x, x[:, 0] > 0
    >>> table = simulate_risk(draw, [19], trials=2, backend="smo")
    >>> table["bound"]  # on a line, K = 2
    [0.1]
    """
    sizes = [as_count(size, "A size", 1, 100_000) for size in np.ravel(sizes).tolist()]
    trials = as_count(trials, "trials", 2, 10**6)
    test_points = as_count(test_points, "test_points", 1, 10**6)
    rng, rows = np.random.default_rng(as_count(seed, "seed", 0, 2**63)), []
    with progress("Simulating") as update:
        for size in sizes:
            update(f"ℓ = {size}")
            outcomes = [_trial(draw, size, test_points, rng, backend) for _ in range(trials)]
            *estimates, unconverged = np.transpose(outcomes)
            figures = [
                float(figure)
                for values in estimates
                for figure in (values.mean(), values.std(ddof=1) / np.sqrt(trials))
            ]
            rows.append((size, *figures, int(unconverged.sum())))
    names = [name + mark for name in ("bound", "SVM", "perceptron") for mark in ("", " ±")]
    title = f"Expected risk: means of {trials:,} trials, with their standard errors"
    return Table(("ℓ", *names, "unconverged"), tuple(rows), title)


def _trial(
    draw: Sampler, size: int, test_points: int, rng: np.random.Generator, backend: str | None
) -> tuple[float, float, float, bool]:
    """K/(ℓ + 1), the risks of the SVM and of the perceptron, and whether the latter gave up."""
    (X, y), (X_test, y_test) = _drawn(draw, size + 1, rng), _drawn(draw, test_points, rng)
    larger = fit(hard_margin(X, y), backend) if _has_both_classes(y) else None
    bound = 0.0 if larger is None else len(larger.essential_support) / (size + 1)
    X, y = X[:size], y[:size]
    if larger is None or not _has_both_classes(y):
        risk = float(np.mean(y_test != y[0]))
        return bound, risk, risk, False
    # Without a point that is not essential, the hard margin stays as it is.
    model = fit(hard_margin(X, y), backend) if size in larger.essential_support else larger
    rival = perceptron(X, y)
    risks = [float(np.mean(learner.predict(X_test) != y_test)) for learner in (model, rival)]
    return bound, risks[0], risks[1], not rival.converged


def _drawn(draw: Sampler, m: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    sample = draw(m, rng) if callable(draw) else None
    if not (isinstance(sample, tuple) and len(sample) == 2 and np.asarray(sample[1]).shape == (m,)):
        raise InputError("draw(m, rng) must return (X, y): m points, and a label for each.")
    return np.asarray(sample[0]), np.asarray(sample[1])


def _has_both_classes(y: np.ndarray) -> bool:
    return bool(np.any(y != y[0]))
